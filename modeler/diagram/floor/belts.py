"""Where each conveyor starts and ends. An end that names no place is taken from the blocks before and after it."""

from typing import NamedTuple

from modeler.model.elements.blocks import Block, Conveyor
from modeler.model.model import Model


class Ends(NamedTuple):
    """The keys of the spots at which a conveyor starts and ends. The key of a place is its name."""

    start: str
    end: str


def spot_of(model: Model, block: Block) -> str:
    """The key of a block's spot: its own place, else that of a conveyor's end beside it, else a key of its own."""
    named = (
        getattr(block, "place", None),
        *(each.to for each in _before(model, block) if isinstance(each, Conveyor)),
        *(each.from_ for each in _after(model, block) if isinstance(each, Conveyor)),
    )
    return next((str(name) for name in named if name in model.place_named), f"block:{block.name}")


def ends_of(model: Model, conveyor: Conveyor) -> Ends:
    """It starts at the one block that feeds it and ends at the one that it feeds. Conveyors in a row meet."""
    start, after = _start_of(model, conveyor), _after(model, conveyor)
    if conveyor.to and conveyor.to in model.place_named:
        return Ends(start, conveyor.to)
    ends = {_start_of(model, each) if isinstance(each, Conveyor) else spot_of(model, each) for each in after}
    return Ends(start, ends.pop() if len(ends) == 1 and start not in ends else f"end:{conveyor.name}")


def _start_of(model: Model, conveyor: Conveyor) -> str:
    if conveyor.from_ and conveyor.from_ in model.place_named:
        return conveyor.from_
    before = _before(model, conveyor)
    places = {each.to for each in before if isinstance(each, Conveyor) and each.to and each.to in model.place_named}
    starts = places or {spot_of(model, each) for each in before if not isinstance(each, Conveyor)}
    return starts.pop() if len(starts) == 1 else f"start:{conveyor.name}"


def _before(model: Model, block: Block) -> list[Block]:
    return _blocks(model, [flow.from_ for flow in model.flows_to.get(block.name, ()) if flow.outlet != "timeout"])


def _after(model: Model, block: Block) -> list[Block]:
    return _blocks(model, [flow.to for flow in model.flows_from.get(block.name, ()) if flow.outlet != "timeout"])


def _blocks(model: Model, names: list[str]) -> list[Block]:
    return [block for name in names if isinstance(block := model.by_name.get(name), Block)]
