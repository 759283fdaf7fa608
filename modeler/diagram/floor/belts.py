"""What stands at the ends of each conveyor, for a floor plan on which nobody has drawn that."""

from typing import NamedTuple

from modeler.model.elements.blocks import Block, Conveyor
from modeler.model.model import Model


class Ends(NamedTuple):
    """The keys of the spots at which a conveyor starts and ends: each a place's name, or else from `spot_of`."""

    start: str
    end: str


def spot_of(model: Model, block: Block) -> str:
    """The key of a block's spot: the name of its place if it has a fixed one, else a key of its own."""
    place = getattr(block, "place", None)
    return str(place) if place in model.place_named else f"block:{block.name}"


def ends_of(model: Model, conveyor: Conveyor) -> Ends:
    """It starts at the one block that feeds it and ends at the one that it feeds. Conveyors in a row meet."""
    after = _only(model, [flow.to for flow in model.flows_from[conveyor.name] if flow.outlet == "out"])
    end = _start_of(model, after) if isinstance(after, Conveyor) else after and spot_of(model, after)
    start = _start_of(model, conveyor)
    return Ends(start, end if end and end != start else f"end:{conveyor.name}")


def _start_of(model: Model, conveyor: Conveyor) -> str:
    before = _only(model, [flow.from_ for flow in model.flows_to[conveyor.name]])
    if not isinstance(before, Conveyor):
        return spot_of(model, before or conveyor)
    return f"end:{before.name}"


def _only(model: Model, names: list[str]) -> Block | None:
    block = model.by_name.get(names[0]) if len(set(names)) == 1 else None
    return block if isinstance(block, Block) else None
