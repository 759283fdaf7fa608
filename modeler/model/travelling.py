"""What a model tells without a run about its single units, and about the places at which tokens can be."""

from collections import defaultdict, deque
from collections.abc import Collection

from modeler.expressions.catalogue import UNIT
from modeler.model.elements.base import Request
from modeler.model.elements.blocks import Block, Conveyor, Decide, Source, Subprocess, Transport, Unbatch
from modeler.model.elements.flows import Flow
from modeler.model.elements.places import PLACE
from modeler.model.elements.resources import Resource
from modeler.model.equipment import resources_of, resources_remembered_as
from modeler.model.fields import Part, Path, Value, value_at
from modeler.model.fixed_values import fixed
from modeler.model.model import Model
from modeler.model.ways import place_name

NO_PLACE, ANY_PLACE = "", None
Places = set[str | None]
"""Names of places, with `NO_PLACE` for a token that has none, and `ANY_PLACE` for one that only a run can tell."""


def travelling_resources(model: Model) -> dict[str, Resource]:
    return {resource.name: resource for resource in model.resources if resource.speed is not None}


def count_of_units(model: Model, resource: Resource) -> float:
    """The units of all its pools as the run starts. Not a number where only a run can tell."""
    return sum(fixed(model, each) for each in (resource.own_units, *(pool.units for pool in resource.allocations)))


def labels_of_units(resource: Resource) -> list[tuple[Value, ...]]:
    """The values of each unit's labels, as far as all lists go. One row for all if no label has a list."""
    columns = resource.unit_labels.values()
    count = min((len(values) for values in columns if isinstance(values, tuple)), default=1)
    return [tuple(values[at] if isinstance(values, tuple) else values for values in columns) for at in range(count)]


def labelled_home(resource: Resource, index: int) -> str:
    """The name of the place where a unit starts, if its home is one of its labels, as in `unit.room`. Else empty."""
    holder, _, name = (resource.home or "").partition(".")
    values = resource.unit_labels.get(name, ()) if holder == UNIT else ()
    own = values[index : index + 1] if isinstance(values, tuple) else (values,)
    return place_name(own[0]) if own else ""


def resources_read_as_unit(model: Model, owner: Part, path: Path) -> list[Resource] | None:
    """The resources whose units a field reads as `unit`. None where that name has no such meaning."""
    if isinstance(owner, Resource) and path in (("speed",), ("home",)):
        return [owner]
    if path[-1] not in ("where", "order_by") or not isinstance(part := value_at(owner, path[:-1]), Request | Transport):
        return None
    requests = (part,) if isinstance(part, Request) else part.resources
    named = (model.by_name.get(name) for request in requests for name in resources_of(model, request))
    return [each for each in named if isinstance(each, Resource)]


def resources_read_by(model: Model, owner: Part, path: Path, holder: str) -> list[Resource] | None:
    """The resources whose units a field reads as `holder.NAME`. None unless that is `unit` or a remembered unit."""
    if holder == UNIT and (resources := resources_read_as_unit(model, owner, path)) is not None:
        return resources
    named = map(model.by_name.get, resources_remembered_as(model, holder))
    return [each for each in named if isinstance(each, Resource)] or None


def places_on_arrival(model: Model, setters: Collection[str], only_certain: bool) -> dict[str, Places]:
    """The places at which tokens arrive at each block, by its name.

    `setters` are the ids of the elements that set the label themselves. With `only_certain`, tokens are not followed
    through a choice by conditions, which may keep those at some place from going that way.
    """
    arriving: dict[str, Places] = defaultdict(set)
    for start in model.blocks:
        if not model.flows_to[start.name]:
            arriving[start.name].add(NO_PLACE if isinstance(start, Source) else ANY_PLACE)
    pending = deque((name, place) for name, places in arriving.items() for place in places)
    while pending:
        name, place = pending.popleft()
        block, flows = model.by_name[name], model.flows_from[name]
        assert isinstance(block, Block)
        is_choice = any(flow.when is not None for flow in flows) or (isinstance(block, Decide) and block.go_to)
        for flow in () if only_certain and is_choice else flows:
            if (after := _place_after(model, setters, block, flow, place)) not in arriving[flow.to]:
                arriving[flow.to].add(after)
                pending.append((flow.to, after))
    return arriving


def _place_after(model: Model, setters: Collection[str], block: Block, flow: Flow, before: str | None) -> str | None:
    if block.id in setters or flow.id in setters or isinstance(block, Subprocess | Unbatch) or flow.outlet == "dropped":
        return ANY_PLACE
    own = getattr(block, PLACE, None)
    if isinstance(block, Transport | Conveyor):
        own = (block.to if flow.outlet == "out" else None) or getattr(block, "from_", None)
    if own is None:
        return ANY_PLACE if getattr(block, "collect", None) else before
    return own if own in model.place_named else ANY_PLACE
