"""Which resources travel, and the places at which tokens can be, as far as the model tells without a run."""

from collections import defaultdict, deque
from collections.abc import Collection

from modeler.model.elements.blocks import Block, Conveyor, Decide, Source, Subprocess, Transport, Unbatch
from modeler.model.elements.flows import Flow
from modeler.model.elements.places import PLACE
from modeler.model.elements.resources import Resource
from modeler.model.model import Model

NO_PLACE, ANY_PLACE = "", None
Places = set[str | None]
"""Names of places, with `NO_PLACE` for a token that has none, and `ANY_PLACE` for one that only a run can tell."""


def travelling_resources(model: Model) -> dict[str, Resource]:
    return {resource.name: resource for resource in model.resources if resource.speed is not None}


def places_on_arrival(model: Model, setters: Collection[str], only_certain: bool) -> dict[str, Places]:
    """The places at which tokens arrive at each block, by its name.

    `setters` are the ids of the elements that set the label themselves. With `only_certain`, tokens are not followed
    through a choice by conditions, which may keep those at some place from going that way.
    """
    arriving: dict[str, Places] = defaultdict(set)
    for block in model.blocks:
        if not model.flows_to[block.name]:
            arriving[block.name].add(NO_PLACE if isinstance(block, Source) else ANY_PLACE)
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
