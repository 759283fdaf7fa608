"""Tokens and activations as plain data, for the window's inspector and tables."""

from __future__ import annotations

from dataclasses import dataclass
from heapq import heappop, heappush, nsmallest
from math import isinf

from modeler.engine.blocks.activity.activity import Activity
from modeler.engine.building.run_context import RunContext
from modeler.engine.core.activations import TYPE_NAMES, TYPE_SHIFT, WORK, Activation, Event
from modeler.engine.core.fixed_point import in_ones
from modeler.engine.evaluation.values import format_value
from modeler.engine.queues.wait_queue import WaitQueue
from modeler.engine.reporting.paused_run import PausedRun
from modeler.engine.reporting.short_numbers import shortened
from modeler.engine.tokens.relations import children_of, family_of, outermost_carrier, parent_of
from modeler.engine.tokens.token import MOVING, STATE_NAMES, Token
from modeler.model.figure_specs import CASE_TIME_PARTS


@dataclass(frozen=True)
class TokenReport:
    """The state of one token, as plain data for display."""

    id: int
    case: int
    block: str
    state: str
    created: float
    arrived: float
    labels: dict[str, str]
    holdings: list[tuple[str, float]]
    """The name of the pool and the number of units, for each holding."""
    zones: dict[str, list[str]]
    """The zones that it is in, each with its subsets there and any partitions of those."""
    parent: int | None
    children: list[int]
    family: list[int]
    times: dict[str, float]
    """Its work, resource_wait, blocked and inactive so far."""
    cost: float


@dataclass(frozen=True)
class ActivationReport:
    """One active or suspended activation, as plain data for display."""

    time: float | None
    """When it is due; None while it is suspended."""
    type: str
    element: str
    token: int | None
    case: int | None
    priority: float | None
    suspendable: bool


def labels_of(run: RunContext, token: Token) -> dict[str, str]:
    values = {name: label.find(token) for name, label in run.labels.items() if not name.startswith("[")}
    return {
        name: format_value(shortened(value) if isinstance(value, float) else value)
        for name, value in values.items()
        if value is not None
    }


def times_of(run: RunContext, token: Token) -> dict[str, float]:
    """Returns the token's work, resource wait, blocked and inactive time, up to the latest activation."""
    total, carrier = Token(0, 0, 0.0, 0), token
    total.add_times(token, 1.0)
    while (relations := carrier.relations()) and relations.carrier:
        total.add_times(carrier := relations.carrier, 1.0)
    if carrier.block and carrier.state < MOVING:
        carrier.block.accrue_time_to(total, carrier)
    return {part: run.kernel.in_units(getattr(total, part)) for part in CASE_TIME_PARTS}


def report_token(run: RunContext, token: Token) -> TokenReport:
    holdings, holding = [], token.holdings
    while holding:
        holdings.append((holding.pool.name, in_ones(holding.amount)))
        holding = holding.next
    zones, membership = {}, token.memberships
    while membership:
        zones[membership.zone.name] = [part.title() for part in membership.parts()]
        membership = membership.next
    block, parent, family = outermost_carrier(token).block, parent_of(token), family_of(token)
    return TokenReport(
        id=token.id,
        case=token.case,
        block=block.name if block else "",
        state=STATE_NAMES[token.state],
        created=run.kernel.in_units(token.created),
        arrived=run.kernel.in_units(outermost_carrier(token).arrived),
        labels=labels_of(run, token),
        holdings=holdings[::-1],
        zones=zones,
        parent=parent.id if parent else None,
        children=[child.id for child in children_of(token)],
        family=[member.id for member in family.members()] if family else [],
        times=times_of(run, token),
        cost=token.cost,
    )


def report_activation(run: RunContext, activation: Activation) -> ActivationReport:
    token = activation if isinstance(activation, Token) else activation.token if isinstance(activation, Event) else None
    owner = activation.handler if isinstance(activation, Event) else token and token.block
    is_active = activation.slot >= 0
    return ActivationReport(
        time=run.kernel.in_units(float(activation.time)) if is_active else None,
        type=TYPE_NAMES[activation.order >> TYPE_SHIFT if is_active else WORK],
        element=owner.name if owner else "",
        token=(token and token.id) or None,
        case=(token and token.case) or None,
        priority=None if isinf(activation.priority) else activation.priority,
        suspendable=token is activation and getattr(owner, "suspendable", False),
    )


def active_activations(run: RunContext, most: int) -> list[ActivationReport]:
    """Reports the first `most` activations to be due. It walks down the heap, so the rest cost nothing."""
    event_list, found = run.kernel.event_list, list[ActivationReport]()
    frontier: list[tuple[int, float, int, int]] = []
    children = [0]
    while len(found) < most:
        for index in children:
            if index < event_list.size:
                due = event_list.at(index)
                heappush(frontier, (due.time, -due.priority, due.order, index))
        if not frontier:
            break
        index = heappop(frontier)[-1]
        found.append(report_activation(run, event_list.at(index)))
        children = [2 * index + 1, 2 * index + 2]
    return found


def suspended_activations(paused: PausedRun, most: int) -> list[ActivationReport]:
    """Reports the first `most` tokens that wait for resources or materials or are paused, by priority and then time."""
    queues: list[WaitQueue] = [
        queue for request_class in paused.run.request_classes.classes.values() for queue in request_class.queues[:1]
    ]
    queues += [
        each.interruptions.paused for each in paused.run.waiters if isinstance(each, Activity) and each.interruptions
    ]
    entries = [entry for queue in queues for entry in queue.entries(most)]
    first = nsmallest(most, entries, key=lambda entry: (entry.rank, entry.arrival()))
    return [report_activation(paused.run, entry.token) for entry in first]
