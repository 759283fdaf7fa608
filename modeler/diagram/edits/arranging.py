"""Edits that move shapes."""

from collections.abc import Iterable, Mapping
from typing import Literal

from msgspec.structs import replace

from modeler.diagram.geometry import Box, union
from modeler.diagram.layout.lanes import with_box
from modeler.diagram.page import shapes_on
from modeler.diagram.rendering.shapes import box_of, footprint
from modeler.model.edits.elements import replaced
from modeler.model.elements.base import Element, Shape
from modeler.model.elements.blocks import Acquire, Activity, Transport
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Lane
from modeler.model.fields import Point
from modeler.model.model import Model

Edge = Literal["left", "centre", "right", "top", "middle", "bottom"]


def moved(model: Model, shifts: Mapping[str, Point]) -> Model:
    """Moves each shape, by id, that far. Corners that were placed by hand follow."""
    changed: list[Element] = []
    blocks: dict[str, tuple[Box, Point]] = {}
    for key, (dx, dy) in shifts.items():
        if (dx or dy) and isinstance(shape := model.by_id[key], Shape):
            x, y = (box := box_of(shape)).centre
            changed.append(replace(shape, position=(round(x + dx, 1), round(y + dy, 1))))
            blocks[shape.name] = (box, (dx, dy))
    changed += [
        _following(flow, blocks) for flow in model.flows if flow.bends and blocks.keys() & {flow.from_, flow.to}
    ]
    return replaced(model, changed)


def _following(flow: Flow, blocks: Mapping[str, tuple[Box, Point]]) -> Flow:
    start, end = blocks.get(flow.from_), blocks.get(flow.to)
    if start and end and start[1] == end[1]:
        return replace(flow, bends=tuple((x + start[1][0], y + start[1][1]) for x, y in flow.bends))
    bends = list(flow.bends)
    for index, block in ((0, start), (-1, end)):
        if block:
            (box, (dx, dy)), (x, y) = block, bends[index]
            bends[index] = (x + dx, y) if box.left <= x <= box.right else (x, y + dy)
    return replace(flow, bends=tuple(bends))


def shapes_among(model: Model, ids: Iterable[str]) -> list[Shape]:
    return [shape for key in ids if isinstance(shape := model.by_id.get(key), Shape)]


def with_contents(model: Model, ids: Iterable[str]) -> list[str]:
    """The ids of the shapes among `ids`, and of all that lies in the lanes among them."""
    shapes = shapes_among(model, ids)
    for lane in [shape for shape in shapes if isinstance(shape, Lane)]:
        box, others = box_of(lane), shapes_on(model, lane.page)
        shapes += [other for other in others if not isinstance(other, Lane) and box.holds(box_of(other).centre)]
    return list(dict.fromkeys(shape.id for shape in shapes))


def adopted(before: Model, model: Model, ids: Iterable[str]) -> Model:
    """Sets the `lane` of blocks that have entered or left one since `before`.

    If `ids` has a lane, every block is looked at.
    """
    shapes = shapes_among(model, ids) if model.lanes else []
    if any(isinstance(shape, Lane) for shape in shapes):
        shapes = list(model.blocks)
    changed = []
    for block in shapes:
        if isinstance(block, Activity | Acquire | Transport):
            was, lane = before.by_id.get(block.id), _lane_around(model, block)
            if lane != block.lane and (not isinstance(was, Shape) or _lane_around(before, was) != lane):
                changed.append(replace(block, lane=lane))
    return replaced(model, changed)


def _lane_around(model: Model, shape: Shape) -> str | None:
    centre = box_of(shape).centre
    lanes = (lane for lane in reversed(model.lanes) if lane.page == shape.page and lane.position)
    return next((lane.name for lane in lanes if box_of(lane).holds(centre)), None)


def shifted(model: Model, shifts: Mapping[str, Point]) -> Model:
    """Moves shapes as `moved` does, and updates the lane of each block that enters or leaves one."""
    return adopted(model, moved(model, shifts), shifts)


def aligned(model: Model, ids: Iterable[str], edge: Edge) -> Model:
    boxes = {shape.id: box_of(shape) for shape in shapes_among(model, ids)}
    axis = int(edge in ("top", "middle", "bottom"))

    def place(box: Box) -> float:
        return box.centre[axis] if edge in ("centre", "middle") else box[axis + 2 * (edge in ("right", "bottom"))]

    line = place(union(boxes.values()))
    return shifted(model, {key: _along(axis, line - place(box)) for key, box in boxes.items()})


def distributed(model: Model, ids: Iterable[str], axis: int) -> Model:
    """Spaces shapes with equal gaps between the outermost two, across for axis 0 and down for 1."""
    boxes = sorted(((box_of(s), s.id) for s in shapes_among(model, ids)), key=lambda entry: entry[0].centre[axis])
    edge, lengths = boxes[0][0][axis], [box[axis + 2] - box[axis] for box, _ in boxes]
    gap = (boxes[-1][0][axis + 2] - edge - sum(lengths)) / max(len(boxes) - 1, 1)
    shifts = {}
    for (box, key), length in zip(boxes, lengths, strict=True):
        shifts[key] = _along(axis, round(edge - box[axis]))
        edge += length + gap
    return shifted(model, shifts)


def _along(axis: int, distance: float) -> Point:
    return (0, distance) if axis else (distance, 0)


def resized(model: Model, shape: Shape, box: Box) -> Model:
    """Gives a shape another box.

    Lanes that are stacked with a resized lane keep its width, and move up or down with their blocks to stay beside it.
    """
    old, changed = box_of(shape), [replace(shape, position=box.centre, size=(box.width, box.height))]
    shifts: dict[str, Point] = {}
    for lane in model.lanes if isinstance(shape, Lane) else ():
        other = box_of(lane)
        if lane.id != shape.id and lane.page == shape.page and (other.left, other.right) == (old.left, old.right):
            dy = box.bottom - old.bottom if other.top > old.top else box.top - old.top
            shifts |= dict.fromkeys(with_contents(model, [lane.id]), (0, dy))
            changed.append(with_box(lane, Box(box.left, other.top + dy, box.right, other.bottom + dy)))
    return adopted(model, replaced(moved(model, shifts), changed), [shape.id])


def extent(shapes: Iterable[Shape]) -> Box:
    return union(map(footprint, shapes))
