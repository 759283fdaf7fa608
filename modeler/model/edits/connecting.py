"""Drawing flows, and putting blocks into them."""

from msgspec.structs import replace

from modeler.model.acquired_units import AcquiredUnits
from modeler.model.edits.elements import added, replaced
from modeler.model.edits.queue_limits import with_queue_limits
from modeler.model.elements.base import Element
from modeler.model.elements.blocks import (
    Activity,
    Block,
    Conveyor,
    Decide,
    EnterZone,
    Outlet,
    ProcessStart,
    Receive,
    Source,
    Split,
    Store,
)
from modeler.model.elements.flows import Flow
from modeler.model.equipment import resources_that_scrap
from modeler.model.model import Model
from modeler.model.problems import describe
from modeler.model.pulling import pulls_in
from modeler.model.waiting_for_output import is_fed_only_by_waiting, waits_for_output


def why_not_connect(model: Model, source: Element, target: Element, outlet: Outlet = "out") -> str | None:
    if not isinstance(source, Block) or not isinstance(target, Block):
        return f"Flows join blocks. {describe(target if isinstance(source, Block) else source)} is not one."
    if not source.outlets:
        return f'Tokens end at "{source.name}", so no flow can leave it.'
    if outlet not in source.outlets:
        return f'"{source.name}" has no {outlet} outlet.'
    if isinstance(target, Source | ProcessStart):
        return f"Nothing can flow into a {'source' if isinstance(target, Source) else 'process start'}."
    if source.page != target.page:
        return "A flow cannot lead to another page."
    if source is target and not isinstance(source, Activity):
        return "Only an activity can lead back to itself, as no time would pass."
    if any(flow.to == target.name and flow.outlet == outlet for flow in model.flows_from[source.name]):
        return f'"{source.name}" already leads to "{target.name}".'
    return None


def next_outlet(model: Model, block: Block) -> Outlet:
    """The outlet that a new flow most likely means: the first that tokens will use and that has no flow yet."""
    zone = model.by_name.get(block.zone) if isinstance(block, EnterZone) else None
    is_released = any(pull.from_ == block.name and pull.then == "release" for pull in pulls_in(model))
    in_use: dict[Outlet, bool] = {
        "out": not _waits_for_events(block) and (is_released or not isinstance(block, Store)),
        "timeout": getattr(block, "max_wait", None) is not None or (is_released and not isinstance(block, Store)),
        "full": getattr(block, "queue_limit", None) is not None and _may_turn_away(model, block),
        "preempted": getattr(block, "on_preempt", None) == "leave",
        "expired": getattr(block, "deadline", getattr(zone, "max_stay", None)) is not None,
        "scrapped": isinstance(block, Activity) and _may_be_scrapped(model, block),
        "dropped": True,
    }
    served = {flow.outlet for flow in model.flows_from[block.name]}
    unserved = (outlet for outlet in block.outlets if in_use.get(outlet) and outlet not in served)
    return next(unserved, "event" if _waits_for_events(block) else "out")


def _may_turn_away(model: Model, block: Block) -> bool:
    return not (model.flows_to[block.name] and is_fed_only_by_waiting(model, block))


def _waits_for_events(block: Block) -> bool:
    return isinstance(block, Receive) and not block.message


def _may_be_scrapped(model: Model, activity: Activity) -> bool:
    acquired = AcquiredUnits(model)
    scrapping = (each.name for each in model.resources if any(stop.scraps for stop in each.failures))
    is_held = any(activity in acquired.activities_holding(name) for name in scrapping)
    return bool(resources_that_scrap(model, activity)) or (is_held and activity.suspendable)


def connect(model: Model, source: Block, target: Block, outlet: Outlet = "out") -> Model:
    """Adds a flow, as the model's last. Where tokens would have no way to choose, the flows get equal chances."""
    flow = Flow(from_=source.name, to=target.name, outlet=outlet)
    rivals = [other for other in model.flows_from[source.name] if other.outlet == outlet]
    is_drawn = isinstance(source, Conveyor) and (outlet != "out" or any(other.chance is not None for other in rivals))
    if (
        outlet == "event"
        or (_chooses_itself(source) and not is_drawn)
        or not rivals
        or any(other.when is not None for other in rivals)
    ):
        return with_queue_limits(model, added(model, flow), target.name)
    weights = [other.chance for other in rivals if isinstance(other.chance, int | float)]
    chance = round(sum(weights) / len(weights), 4) if weights else 50
    after = replaced(model, [replace(other, chance=chance) for other in rivals if other.chance is None])
    return with_queue_limits(model, added(after, replace(flow, chance=chance)), target.name)


def reconnect(model: Model, flow: Flow, source: Block, target: Block) -> Model:
    if source.name != flow.from_ and flow.outlet not in source.outlets:
        flow = replace(flow, outlet="out", after=None, message=None, interrupts=True, repeats=False, limit=None)
    moved = replaced(model, [replace(flow, from_=source.name, to=target.name, bends=())])
    return with_queue_limits(model, moved, target.name, flow.to)


def can_follow(element: Element) -> bool:
    return isinstance(element, Block) and not isinstance(element, Source | ProcessStart)


def can_pass_through(element: Element) -> bool:
    return isinstance(element, Block) and bool(element.outlets) and can_follow(element)


def insert(model: Model, block: Block, flow: Flow) -> Model:
    """Puts a block into a flow, which keeps its settings and now ends at the block. A plain flow goes on from it."""
    after = added(replaced(model, [replace(flow, to=block.name, bends=())]), Flow(from_=block.name, to=flow.to))
    return with_queue_limits(model, after, block.name, flow.to)


def flow_to_extend(model: Model, block: Block) -> Flow | None:
    """The flow into which a block that is appended belongs, if it should not start a new one."""
    flows = [flow for flow in model.flows_from[block.name] if flow.outlet == "out"]
    branches = isinstance(block, Decide | Split) or next_outlet(model, block) != "out"
    return flows[0] if len(flows) == 1 and not branches else None


def without_stale_chances(before: Model, after: Model) -> Model:
    """Removes the equal chances that `connect` gave, once a block is first told another way to choose."""
    told: set[tuple[str, str]] = set()
    for element in (*after.flows, *after.blocks):
        was = before.by_id.get(element.id)
        if isinstance(element, Flow) and isinstance(was, Flow) and element.when is not None and was.when is None:
            told.add((element.from_, element.outlet))
        elif isinstance(element, Flow) and isinstance(was, Flow) and element.outlet == "event" != was.outlet:
            after = replaced(after, [replace(element, chance=None)])
            left = [flow for flow in after.flows_from[element.from_] if flow.outlet == was.outlet]
            told |= {(element.from_, was.outlet)} if len(left) == 1 else set()
        elif was is not element and was and _chooses_itself(element) and not _chooses_itself(was):
            told.add((element.name, "out"))
    for name, outlet in told:
        rivals = [flow for flow in after.flows_from[name] if flow.outlet == outlet]
        if len({flow.chance for flow in rivals}) == 1:
            after = replaced(after, [replace(flow, chance=None) for flow in rivals if flow.chance is not None])
    return after


def _chooses_itself(block: Element) -> bool:
    return isinstance(block, Split) or waits_for_output(block) or bool(getattr(block, "go_to", None))
