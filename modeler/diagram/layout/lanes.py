"""Which lane each block is drawn in, and the lanes' own boxes."""

from collections import deque
from collections.abc import Sequence

from msgspec.structs import replace

from modeler.diagram.geometry import Box, union
from modeler.diagram.layout.blocks import neighbours
from modeler.diagram.layout.free_space import FreeSpace
from modeler.diagram.rendering.shapes import LANE_HEADER, box_of, footprint
from modeler.model.elements.blocks import Block
from modeler.model.elements.resources import Lane
from modeler.model.model import Model


def lane_numbers(model: Model, blocks: Sequence[Block], lanes: Sequence[Lane]) -> dict[str, int]:
    """The index of each block's lane, by the block's name.

    It is the lane that the block names, else the one that it lies in, else that of the nearest block before or after
    it.
    """
    numbers = {lane.name: number for number, lane in enumerate(lanes)}
    drawn = [(box_of(lane), numbers[lane.name]) for lane in lanes if lane.position]
    found: dict[str, int] = {}
    for block in blocks if lanes else ():
        around = (number for box, number in drawn if block.position and box.holds(block.position))
        if (number := numbers.get(getattr(block, "lane", None) or "", next(around, None))) is not None:
            found[block.name] = number
    names = {block.name for block in blocks}
    for onward_only in (True, False):
        pending = deque(found)
        while pending:
            name = pending.popleft()
            for other in [flow.to for flow in model.flows_from[name]] if onward_only else neighbours(model, name):
                if other in names and other not in found:
                    found[other] = found[name]
                    pending.append(other)
    return found


def with_box(lane: Lane, box: Box) -> Lane:
    return replace(lane, position=box.centre, size=(box.width, box.height))


def across(content: Box, top: float, bottom: float) -> Box:
    left = round(content.left - LANE_HEADER - 30, -1)
    return Box(left, top, max(round(content.right + 40, -1), left + 400), bottom)


def place_lanes(room: FreeSpace, loose: Sequence[Lane]) -> None:
    """Places lanes around their blocks, which have positions already. An empty lane goes below everything."""
    content = union([footprint(shape) for shape in room.shapes.values() if isinstance(shape, Block)] or [room.bounds()])
    for lane in loose:
        own = [footprint(shape) for shape in room.shapes.values() if getattr(shape, "lane", None) == lane.name]
        lanes = [box_of(shape) for shape in room.shapes.values() if isinstance(shape, Lane)]
        if own:
            box = across(content, union(own).top - 25, union(own).bottom + 25)
        elif lanes:
            box = union(lanes)._replace(top=union(lanes).bottom, bottom=union(lanes).bottom + 150)
        else:
            box = across(content, room.bounds().bottom + 30, room.bounds().bottom + 180)
        room.put(with_box(lane, box))
