"""Tokens and activations as plain data, for the window's inspector and tables."""

from __future__ import annotations

from dataclasses import dataclass
from heapq import heappop, heappush, nsmallest
from math import isinf

from modeler.engine.building.run_context import Plan
from modeler.engine.core.activations import TYPE_NAMES, TYPE_SHIFT, WORK, Activation, Event
from modeler.engine.core.fixed_point import in_ones
from modeler.engine.evaluation.values import spell
from modeler.engine.reporting.waits import Moment
from modeler.engine.tokens.relations import children_of, family_of, outermost_carrier, parent_of
from modeler.engine.tokens.token import MOVING, REQUESTING, STATE_NAMES, Token


@dataclass(frozen=True)
class TokenReport:
    id: int
    case: int
    block: str
    state: str
    created: float
    arrived: float
    labels: dict[str, str]
    holdings: list[tuple[str, float]]
    """The pool, and the units."""
    zones: dict[str, list[str]]
    """With the subsets that it is in, each with its partition if it has one."""
    parent: int | None
    children: list[int]
    family: list[int]
    times: dict[str, float]
    """Its work, resource_wait, blocked and inactive so far."""
    cost: float


@dataclass(frozen=True)
class ActivationReport:
    time: float | None
    """None while it is suspended."""
    type: str
    element: str
    token: int | None
    case: int | None
    priority: float | None
    suspendable: bool


def labels_of(plan: Plan, token: Token) -> dict[str, str]:
    values = {name: label.find(token) for name, label in plan.labels.items() if not name.startswith("[")}
    return {name: spell(value) for name, value in values.items() if value is not None}


def times_of(plan: Plan, token: Token) -> dict[str, float]:
    """Up to the latest activation."""
    total, carrier = Token(0, 0, 0.0, 0), token
    total.add_times(token, 1.0)
    while (kin := carrier.kin()) and kin.carrier:
        total.add_times(carrier := kin.carrier, 1.0)
    if carrier.block and carrier.state < MOVING:
        carrier.block.spend_for(total, carrier)
    return {
        part: plan.kernel.in_units(getattr(total, part)) for part in ("work", "resource_wait", "blocked", "inactive")
    }


def report_token(plan: Plan, token: Token) -> TokenReport:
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
        created=plan.kernel.in_units(token.created),
        arrived=plan.kernel.in_units(outermost_carrier(token).arrived),
        labels=labels_of(plan, token),
        holdings=holdings[::-1],
        zones=zones,
        parent=parent.id if parent else None,
        children=[child.id for child in children_of(token)],
        family=[member.id for member in family.members()] if family else [],
        times=times_of(plan, token),
        cost=token.cost,
    )


def report_activation(plan: Plan, activation: Activation) -> ActivationReport:
    token = activation if isinstance(activation, Token) else activation.token if isinstance(activation, Event) else None
    owner = activation.actor if isinstance(activation, Event) else token and token.block
    is_active = activation.slot >= 0
    return ActivationReport(
        time=plan.kernel.in_units(float(activation.time)) if is_active else None,
        type=TYPE_NAMES[activation.order >> TYPE_SHIFT if is_active else WORK],
        element=owner.name if owner else "",
        token=(token and token.id) or None,
        case=(token and token.case) or None,
        priority=None if isinf(activation.priority) else activation.priority,
        suspendable=token is activation and getattr(owner, "suspendable", False),
    )


def active_activations(plan: Plan, most: int) -> list[ActivationReport]:
    """The first to be due. It walks down the heap, so the rest cost nothing."""
    agenda, found = plan.kernel.agenda, list[ActivationReport]()
    frontier: list[tuple[int, float, int, int]] = []
    children = [0]
    while len(found) < most:
        for index in children:
            if index < agenda.size:
                due = agenda.at(index)
                heappush(frontier, (due.time, -due.priority, due.order, index))
        if not frontier:
            break
        index = heappop(frontier)[-1]
        found.append(report_activation(plan, agenda.at(index)))
        children = [2 * index + 1, 2 * index + 2]
    return found


def suspended_activations(moment: Moment, most: int) -> list[ActivationReport]:
    """By priority, then in the order of their requests."""
    queues = [queue for crowd in moment.plan.market.crowds.values() for queue in crowd.queues[:1]]
    tickets = [ticket for queue in queues for ticket in queue.tickets(most) if ticket.token.state == REQUESTING]
    first = nsmallest(most, tickets, key=lambda ticket: (ticket.rank, ticket.arrival()))
    return [report_activation(moment.plan, ticket.token) for ticket in first]
