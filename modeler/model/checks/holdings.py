"""Zones and resources: requests that could block each other, and ways to a sink that never give back what they took."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from graphlib import CycleError, TopologicalSorter

from msgspec.structs import replace

from modeler.model.checks.faults import error, quoted, setting, warning
from modeler.model.checks.known_names import KnownNames, requested
from modeler.model.checks.pages import called_from
from modeler.model.checks.queue_rules import order_of, queues_of
from modeler.model.edits.elements import Names, added, replaced
from modeler.model.elements.blocks import (
    AFTER_START,
    Acquire,
    Activity,
    Block,
    EnterZone,
    ExitZone,
    Release,
    Sink,
    Source,
    Split,
    Subprocess,
)
from modeler.model.elements.flows import Flow
from modeler.model.losses import sends_reminders
from modeler.model.model import Model
from modeler.model.problems import Fix, Problem
from modeler.model.reachability import reached

_BLOCK_SPACING = 160


def problems(known: KnownNames) -> Iterator[Problem]:
    yield from _clashing_orders(known.model)
    yield from _ignored_priorities(known)
    yield from _leaks(known)
    yield from _second_exits(known)


def _clashing_orders(model: Model) -> Iterator[Problem]:
    strict = [r for r in model.resources if r.enforce_order or any(each.enforce_order for each in r.allocations)]
    has_several = len(strict) + sum(material.enforce_order for material in model.materials) > 1
    for element in (*model.blocks, *model.flows) if has_several else ():
        if not isinstance(element, Activity | Acquire | Flow):
            continue
        names = (*requested(element.resources), *(portion.material for portion in element.consumes))
        queues = queues_of(model, names, getattr(element, "lane", None))
        rules = {queue.asset.name: order_of(queue.part.queue) for queue in queues if queue.part.enforce_order}
        if len(set(rules.values())) > 1:
            message = (
                f"{quoted(rules, ' and '.join)} enforce their order (enforce_order) with different queue rules, "
                "so requests for them together could block each other for ever."
            )
            yield error(element, ("resources" if element.resources else "consumes",), message)


def _ignored_priorities(known: KnownNames) -> Iterator[Problem]:
    model = known.model
    if "priority" in known.labels_set or any(isinstance(block, Source) and block.priority for block in model.blocks):
        for zone in model.zones:
            has_queue = zone.max_content is not None or zone.constraints or zone.custom_check is not None
            if has_queue and zone.queue == "fifo":
                fix = setting("Let high priority in first", {zone.id: {("queue",): "ORDER BY priority DESC"}})
                message = "The model sets priorities, but this zone has no queue strategy, so it ignores them."
                yield warning(zone, ("queue",), message, fix)


def _taken(known: KnownNames, block: Block) -> list[str]:
    if isinstance(block, EnterZone) and block.for_ is None and block.zone in known.names["zones"]:
        return [block.zone]
    return list(requested(block.resources)) if isinstance(block, Acquire) else []


def _given_back(known: KnownNames, bits: dict[str, int]) -> dict[str, int]:
    """By the name of a block, the bits of what it may give back."""
    of_resources = sum(bit for name, bit in bits.items() if name not in known.names["zones"])
    of_expressions = sum(bit for name, bit in bits.items() if name not in known.model.by_name)
    masks: dict[str, int] = {}
    on_page: dict[str | None, int] = {}

    def of_zone(name: str) -> int:
        return bits.get(name, 0) if name in known.names["zones"] else sum(bits.values()) - of_resources

    for block in known.model.blocks:
        if isinstance(block, ExitZone):
            masks[block.name] = of_zone(block.zone)
        elif isinstance(block, Activity) and block.leaves_zone:
            masks[block.name] = of_zone(block.leaves_zone)
        elif isinstance(block, Release):
            names = {holding.resource for holding in block.resources}
            are_known = names and names <= known.names["resources"]
            masks[block.name] = sum(bits.get(name, 0) for name in names) | of_expressions if are_known else of_resources
        else:
            continue
        on_page[block.page] = on_page.get(block.page, 0) | masks[block.name]
    calls = called_from(known.model)
    with suppress(CycleError):
        for process in TopologicalSorter(calls).static_order():
            for called in calls[process]:
                on_page[process] = on_page.get(process, 0) | on_page.get(called, 0)
    return masks | {b.name: on_page.get(b.process, 0) for b in known.model.blocks if isinstance(b, Subprocess)}


def _leaks(known: KnownNames) -> Iterator[Problem]:
    """Warns where tokens can end while in a zone or holding a resource.

    It follows all zones and resources through the flows at once, each as a bit.
    """
    takers = {block.name: names for block in known.model.blocks if (names := _taken(known, block))}
    if not takers:
        return
    bits = {name: 1 << i for i, name in enumerate(dict.fromkeys(name for names in takers.values() for name in names))}
    given_back = _given_back(known, bits)
    held: dict[str, int] = {}
    carried: dict[str, int] = {}
    pending = deque(takers)
    while pending:
        block = known.blocks[pending.popleft()]
        kept = held.get(block.name, 0) & ~given_back.get(block.name, 0)
        taken = sum({bits[name] for name in takers.get(block.name, ())})
        for flow, target in known.onward(block):
            mask = kept | taken if flow.outlet == "out" else kept
            if flow.outlet == "dropped":
                continue  # The carrier, which keeps what it holds, doesn't go this way.
            if isinstance(block, EnterZone) and flow.outlet == "expired" and sends_reminders(known.model, block):
                continue  # A copy goes this way, which holds nothing.
            if isinstance(block, Activity) and flow.outlet not in AFTER_START:
                mask = held.get(block.name, 0)
            carried[flow.id] = mask
            if mask & ~held.get(target.name, 0):
                held[target.name] = held.get(target.name, 0) | mask
                pending.append(target.name)
            if isinstance(block, Split) and flow.when is None:
                break  # The original, which keeps what it holds, takes the first flow that applies.
    names = list(bits)
    for sink in known.model.blocks:
        mask = held.get(sink.name, 0) if isinstance(sink, Sink) else 0
        for _ in range(min(mask.bit_count(), 10)):
            bit = mask & -mask
            mask ^= bit
            flow_ids = {flow.id for flow in known.model.flows_to[sink.name] if carried.get(flow.id, 0) & bit}
            yield _leak_warning(known, sink, names[bit.bit_length() - 1], flow_ids)


def _second_exits(known: KnownNames) -> Iterator[Problem]:
    """Warns of an Exit zone block that would stop the run, because an activity before it has let the token out."""
    for activity in known.model.blocks:
        if isinstance(activity, Activity) and (zone := activity.leaves_zone):
            first = [target.name for flow, target in known.onward(activity) if flow.outlet in AFTER_START]
            for name in sorted(reached(first, partial(_onward_outside, known, zone))):
                block = known.blocks[name]
                if isinstance(block, ExitZone) and (block.zone, block.non_member) == (zone, "error"):
                    message = (
                        f'Tokens that come from "{activity.name}" have left "{zone}" there, and would stop the run.'
                    )
                    fix = setting("Let them pass", {block.id: {("non_member",): "ignore"}})
                    yield warning(block, ("non_member",), message, fix)


def _onward_outside(known: KnownNames, zone: str, name: str) -> list[str]:
    """The blocks that follow this one, unless it may let a token into the zone."""
    block = known.blocks[name]
    may_enter = isinstance(block, Subprocess) or (isinstance(block, EnterZone) and block.zone == zone)
    return [] if may_enter else [target.name for _, target in known.onward(block)]


def _leak_warning(known: KnownNames, sink: Block, name: str, flow_ids: set[str]) -> Problem:
    if name in known.names["zones"]:
        block: ExitZone | Release = ExitZone(name=f"Exit {name}", zone=name, non_member="ignore")
        title, lapse = "Add an Exit zone block", f'leaving the zone "{name}"'
    else:
        block, title, lapse = Release(name="Release"), "Add a Release block", f'releasing "{name}"'
    fix = Fix(title, partial(_put_before, sink.name, block, flow_ids))
    return warning(sink, (), f"Tokens can end here without {lapse}.", fix)


def _put_before(sink_name: str, block: ExitZone | Release, flow_ids: set[str], model: Model) -> Model:
    """Puts a block into these flows to a sink. It takes the sink's place, and the sink moves to the right."""
    sink = next(other for other in model.blocks if other.name == sink_name)
    block = replace(Names(model).fresh(block), position=sink.position, page=sink.page)
    moved = replace(sink, position=sink.position and (sink.position[0] + _BLOCK_SPACING, sink.position[1]))
    led_there = (replace(flow, to=block.name) for flow in model.flows if flow.id in flow_ids)
    return added(replaced(model, [moved, *led_there]), block, Flow(from_=block.name, to=sink_name))
