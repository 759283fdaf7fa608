"""Fields of one part that need or exclude each other."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from modeler.model.checks.faults import Fault
from modeler.model.checks.schedules import schedule_faults
from modeler.model.checks.values import known_value
from modeler.model.elements.base import Request
from modeler.model.elements.blocks import Rates, Send, Source, Withdraw
from modeler.model.elements.collections import Batch, Gate, Gathering, Group, Join
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Failure, Material, Resource
from modeler.model.elements.run_settings import Run
from modeler.model.elements.schedules import Schedule
from modeler.model.elements.zones import Subset, Zone
from modeler.model.fields import Part, parts_in
from modeler.model.model import Model, Table
from modeler.model.problems import suggest

ARRIVAL_KINDS = ("every", "rates", "appointments", "rows", "file", "population")


def combination_faults(part: Part, unit_seconds: int) -> Iterator[Fault]:
    """Yields the faults in how the fields of a part, and of the parts inside it, go together."""
    for steps, inner in parts_in(part):
        if rule := _RULES.get(type(inner)):
            yield from (((*steps, *path), message) for path, message in rule(inner, unit_seconds))


def _named_once(section: str, key: str, names: Iterable[str]) -> Iterator[Fault]:
    seen: Counter[str] = Counter()
    for index, name in enumerate(names):
        seen[name] += 1
        if key == "name" and not name.strip():
            yield (section, index, key), "It needs a name."
        elif seen[name] == 2:
            yield (section, index, key), f'"{name}" is there twice.'


def _model(model: Model, _unit: int) -> Iterator[Fault]:
    try:
        _ = model.start_time
    except ValueError:
        yield ("start",), f'"{model.start}" is not a date and time such as 2024-01-01T08:00.'


def _run(run: Run, _unit: int) -> Iterator[Fault]:
    if run.until is not None and run.warmup > 0 and run.warmup >= run.until:
        yield ("warmup",), f"The warm-up ({run.warmup:g}) must end before the run does (until {run.until:g})."


def _source(source: Source, _unit: int) -> Iterator[Fault]:
    given = [kind for kind in ARRIVAL_KINDS if getattr(source, kind) is not None]
    if not given:
        yield ("every",), f"Say how tokens arrive, with one of: {', '.join(ARRIVAL_KINDS)}."
    elif len(given) > 1:
        yield (given[1],), f"A source has one kind of arrival, and this has {' and '.join(given)}."
    elif source.first is not None and source.every is None:
        yield ("first",), 'A first arrival goes only with "every".'


def _rates(rates: Rates, _unit: int) -> Iterator[Fault]:
    if rates.counts and rates.file is not None:
        yield ("file",), "Give the counts or a file, not both."


def _withdraw(withdraw: Withdraw, _unit: int) -> Iterator[Fault]:
    if withdraw.for_ is None:
        yield ("for_",), 'Say which tokens to call away, such as tokens_at("Queue").'


def _send(send: Send, _unit: int) -> Iterator[Fault]:
    if not send.message.strip():
        yield ("message",), "Give the message a name."


def _event(flow: Flow, unit_seconds: int) -> Iterator[Fault]:
    if flow.outlet != "event":
        return
    if flow.after is None and not flow.message:
        yield ("after",), "Say when the event happens: after a time, or when a message comes."
    elif flow.after is not None and flow.message:
        yield ("message",), "An event has a time or a message, not both. Draw a flow for each."
    if flow.chance is not None:
        yield ("chance",), "An event has no chance. For one that happens to some, use a condition such as chance(0.1)."
    if flow.repeats and flow.interrupts:
        yield ("repeats",), "An event that interrupts cannot repeat, since the token has left."
    elif flow.limit is not None and not flow.repeats:
        yield ("limit",), "Only an event that repeats has a limit."
    elif flow.repeats and flow.limit is None and known_value(flow.after, unit_seconds) == 0:
        yield ("after",), "It would repeat for ever, and no time would pass."


def _request(request: Request, _unit: int) -> Iterator[Fault]:
    if request.resource is not None and request.any_of:
        yield ("any_of",), "Ask for one resource or for any of several, not both."
    elif request.resource is None and not request.any_of and request.same_as is None:
        yield ("resource",), "Choose a resource."
    if request.same_as is not None and request.same_as == request.different_from:
        yield ("different_from",), f'No unit is both the same as "{request.same_as}" and different from it.'


def _gathering(gathering: Gathering, unit_seconds: int) -> Iterator[Fault]:
    conditions = (gathering.size, gathering.max_wait, gathering.min_size, gathering.when, gathering.schedule)
    if all(condition is None for condition in conditions):
        yield ("size",), "Say when it is complete: give a size, a smallest size, a wait, a condition or a schedule."
    size, least = known_value(gathering.size, unit_seconds), known_value(gathering.min_size, unit_seconds)
    if size is not None and gathering.amount is None and size % 1:
        yield ("size",), f"A number of tokens must be whole, not {size:g}."
    if size is not None and least is not None and least > size:
        yield ("min_size",), f"The smallest size ({least:g}) is more than the size ({size:g})."
    if gathering.enough is not None and gathering.max_wait is None:
        yield ("enough",), "It spares a wait, and none is set. Give a wait, or use the smallest size instead."
    if size is not None and (enough := known_value(gathering.enough, unit_seconds)) is not None and enough > size:
        yield ("enough",), f"It can never have {enough:g}, as its size is {size:g}."


def _join(join: Join, _unit: int) -> Iterator[Fault]:
    if join.match is not None and join.by != "flows":
        yield ("match",), "Only a join by flows can match tokens by a key."
    if join.first is not None and join.by != "family":
        yield ("first",), "Only a join by family can go on after the first few."


def _gate(gate: Gate, _unit: int) -> Iterator[Fault]:
    if gate.open is None and gate.schedule is None:
        yield ("open",), "Say when the gate is open, with a condition or a schedule."


def _resource(resource: Resource, _unit: int) -> Iterator[Fault]:
    return _named_once("allocations", "lane", (allocation.lane for allocation in resource.allocations))


def _failure(failure: Failure, _unit: int) -> Iterator[Fault]:
    for index, request in enumerate(failure.resources):
        for name in ("as_", "same_as", "different_from"):
            if getattr(request, name) is not None:
                yield ("resources", index, name), "A repair has no token, so it cannot remember a unit."


def _material(material: Material, unit_seconds: int) -> Iterator[Fault]:
    sizes = [name for name in ("order_quantity", "order_up_to") if getattr(material, name) is not None]
    if len(sizes) == 2:
        yield ("order_up_to",), "Give an order quantity or a level to order up to, not both."
    if material.reorder_at is not None and not sizes:
        yield ("order_quantity",), "A reorder point needs an order quantity, or a level to order up to."
    if material.reorder_at is None and (sizes or material.review_every is not None):
        yield ("reorder_at",), "Nothing is ordered without a reorder point."
    point, level, stock, room = (
        known_value(value, unit_seconds)
        for value in (material.reorder_at, material.order_up_to, material.stock, material.capacity)
    )
    if point is not None and level is not None and level <= point:
        yield ("order_up_to",), f"It must be above the reorder point (reorder_at {point:g}), and is {level:g}."
    if stock is not None and room is not None and stock > room:
        yield ("stock",), f"The stock ({stock:g}) is more than the capacity ({room:g})."


def _subset(subset: Subset, _unit: int) -> Iterator[Fault]:
    return _named_once("calculations", "name", (calculation.name for calculation in subset.calculations))


def _zone(zone: Zone, _unit: int) -> Iterator[Fault]:
    yield from _named_once("subsets", "name", (subset.name for subset in zone.subsets))
    if zone.repeat_after is not None and (zone.interrupts or zone.max_stay is None):
        yield ("repeat_after",), "Only a max stay that does not interrupt can repeat."
    elif zone.most_repeats is not None and zone.repeat_after is None:
        yield ("most_repeats",), "Say after how long it repeats."
    totals = {subset.name: [calculation.name for calculation in subset.calculations] for subset in zone.subsets}
    for index, constraint in enumerate(zone.constraints):
        subset, total = constraint.subset, constraint.calculation
        if subset not in totals:
            yield ("constraints", index, "subset"), f'The zone has no subset "{subset}".{suggest(subset, totals)}'
        elif total is not None and total not in totals[subset]:
            message = f'The subset "{subset}" has no calculation "{total}".{suggest(total, totals[subset])}'
            yield ("constraints", index, "calculation"), message


def _table(table: Table, _unit: int) -> Iterator[Fault]:
    if table.file is not None and table.rows:
        yield ("file",), "Give the rows or a file, not both."
    if table.file is None and not table.columns:
        yield ("columns",), "A table needs headings, or a file."
    elif uneven := next((i + 1 for i, row in enumerate(table.rows) if len(row) != len(table.columns)), None):
        yield ("rows", uneven - 1), f"It has {len(table.rows[uneven - 1])} values for {len(table.columns)} headings."


_RULES: dict[type[Part], Callable[[Any, int], Iterator[Fault]]] = {
    Model: _model,
    Run: _run,
    Source: _source,
    Rates: _rates,
    Withdraw: _withdraw,
    Send: _send,
    Flow: _event,
    Request: _request,
    Batch: _gathering,
    Group: _gathering,
    Join: _join,
    Gate: _gate,
    Resource: _resource,
    Failure: _failure,
    Material: _material,
    Subset: _subset,
    Zone: _zone,
    Table: _table,
    Schedule: schedule_faults,
}
