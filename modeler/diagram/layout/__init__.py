"""Automatic layout: from left to right, with few crossings, in lanes, and with nothing overlapping."""

from collections.abc import Sequence

from msgspec.structs import replace

from modeler.diagram.layout.assets_and_notes import place_extras
from modeler.diagram.layout.blocks import arrange, neighbours
from modeler.diagram.layout.free_space import FreeSpace
from modeler.diagram.layout.lanes import across, lane_numbers, place_lanes, with_box
from modeler.diagram.page import shapes_on
from modeler.diagram.rendering.shapes import box_of, size_of
from modeler.model.edits.elements import replaced, with_unique_ids
from modeler.model.elements.base import Shape
from modeler.model.elements.blocks import Block
from modeler.model.elements.resources import Lane
from modeler.model.model import Model, Process

_FEW = 4


def lay_out(model: Model) -> Model:
    """Gives a position to each shape that has none, and leaves the others where they are."""
    model = with_unique_ids(model)
    loose = {shape.page for shape in model.elements() if isinstance(shape, Shape) and shape.position is None}
    for page in dict.fromkeys(name if isinstance(model.by_name.get(name or ""), Process) else None for name in loose):
        model = _lay_out_page(model, page, afresh=False)
    return model


def tidy(model: Model, page: str | None) -> Model:
    """Lays out a whole page again."""
    return _lay_out_page(model, page, afresh=True)


def _lay_out_page(model: Model, page: str | None, afresh: bool) -> Model:
    shapes = list(shapes_on(model, page))
    blocks = [shape for shape in shapes if isinstance(shape, Block)]
    lanes = [shape for shape in shapes if isinstance(shape, Lane)]
    loose = [block for block in blocks if afresh or block.position is None]
    if loose and len(loose) == len(blocks):
        room = FreeSpace(())
        _place_all(model, room, blocks, sorted(lanes, key=lambda lane: box_of(lane).top if lane.position else 1e9))
        for shape in () if afresh else shapes:
            if shape.position and not isinstance(shape, Block | Lane):
                room.put_near(shape, shape.position)
    else:
        room = FreeSpace(shapes)
        _place_some(model, room, loose)
        place_lanes(room, [lane for lane in lanes if lane.position is None])
    place_extras(room, [shape for shape in shapes if shape.name not in room.shapes])
    placed = {shape.id: shape for shape in room.shapes.values()}
    # Shapes that share a name, which the check reports, still need a place each.
    others = [room.put_near(shape, (0, 0)) for shape in shapes if shape.id not in placed and shape.position is None]
    moved = {block.name for block in loose}
    straight = [replace(flow, bends=()) for flow in model.flows if flow.bends and moved & {flow.from_, flow.to}]
    return replaced(model, [*placed.values(), *others, *straight])


def _place_all(model: Model, room: FreeSpace, blocks: Sequence[Block], lanes: Sequence[Lane]) -> None:
    centres, lane_spans = arrange(model, blocks, lane_numbers(model, blocks, lanes), len(lanes))
    for block in blocks:
        room.put(replace(block, position=centres[block.name]))
    content = room.bounds()
    for lane, span in zip(lanes, lane_spans, strict=True):
        room.put(with_box(lane, across(content, *span)))


def _place_some(model: Model, room: FreeSpace, loose: Sequence[Block]) -> None:
    """Places blocks on a page that has others. A few go beside their neighbours, and many below what is there."""
    if not loose:
        return
    centres, bounds = arrange(model, loose, {}, 0).centres, room.bounds()
    for block in sorted(loose, key=lambda block: centres[block.name]):
        x, y = centres[block.name][0] + bounds.left + 60, centres[block.name][1] + bounds.bottom + 100
        beside = next((room.shapes[name] for name in neighbours(model, block.name) if name in room.shapes), None)
        if beside and len(loose) <= _FEW:
            box, is_before = box_of(beside), any(flow.from_ == beside.name for flow in model.flows_to[block.name])
            reach = size_of(block)[0] / 2 + 50
            x, y = box.right + reach if is_before else box.left - reach, box.centre[1]
        lane = room.shapes.get(getattr(block, "lane", None) or "")
        if isinstance(lane, Lane):
            room.put_near(block, (x, y if box_of(lane).holds((x, y)) else box_of(lane).centre[1]), (60, 0))
        else:
            room.put_near(block, (x, y))
