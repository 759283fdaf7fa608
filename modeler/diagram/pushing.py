"""Edits that make room for a new block."""

import math
from collections.abc import Collection, Iterable

from modeler.diagram.arranging import moved
from modeler.diagram.geometry import GRID, Box, between, union
from modeler.diagram.layout.blocks import neighbours
from modeler.diagram.layout.lanes import with_box
from modeler.diagram.page import shapes_on
from modeler.diagram.routing import RIGHT, Side, side_towards
from modeler.diagram.shapes import box_of
from modeler.model.blocks import Block
from modeler.model.edits.elements import replaced
from modeler.model.elements import Shape
from modeler.model.fields import Point
from modeler.model.model import Model
from modeler.model.resources import Lane
from modeler.model.searching import reached

_MOST_PUSHED = 120
"""Where more than this would keep their formation, only those that are run into move."""
_CLEARANCE = 30


def whole_steps(distance: float) -> float:
    return math.ceil(distance / GRID) * GRID


def _solid(model: Model, page: str | None) -> list[Shape]:
    return [shape for shape in shapes_on(model, page) if shape.position and not isinstance(shape, Lane)]


def pushed_right(model: Model, first: Shape, distance: float, staying: Collection[str] = ()) -> Model:
    """Makes room before a block: it moves, and so does what is joined to it or level with that, further right."""
    x = box_of(first).centre[0]
    beyond = {s.name: s for s in _solid(model, first.page) if s.id not in staying and box_of(s).centre[0] >= x - 20}
    joined = reached(
        [first.name], lambda name: (n for n in neighbours(model, name) if isinstance(beyond.get(n), Block))
    )
    band = union([box_of(first), *(box_of(beyond[name]) for name in joined if name in beyond)]).grown(0, 90)
    level = {shape.id for shape in beyond.values() if box_of(shape).meets(band.grown(math.inf, 0))}
    model = _jostled(model, level if len(level) <= _MOST_PUSHED else {first.id}, beyond.values(), RIGHT, distance)
    return widened_lanes(model, first.page, band.moved(distance, 0), box_of(first).centre)


def pushed_clear(model: Model, key: str) -> Model:
    """Whatever a shape covers moves away from it."""
    shape = model.by_id[key]
    assert isinstance(shape, Shape)
    own = box_of(shape)
    for covered in [
        other.id for other in _solid(model, shape.page) if other is not shape and box_of(other).meets(own.grown(12))
    ]:
        others = {other.id: other for other in _solid(model, shape.page) if other.id != key}
        if (box := box_of(others[covered])).meets(own.grown(12)):
            side = side_towards(own.centre, box.centre)
            distance = whole_steps(_facing(own, side).right + _CLEARANCE - _facing(box, side).left)
            model = _jostled(model, {covered}, others.values(), side, distance)
    return model


def _facing(box: Box, side: Side) -> Box:
    """Turned so that this side is its right one."""
    return between(*((x * side[0] + y * side[1], x * side[1] + y * side[0]) for x, y in (box[:2], box[2:])))


def _jostled(model: Model, pushing: set[str], shapes: Iterable[Shape], side: Side, distance: float) -> Model:
    """Moves those that push, and all that they would run into, up to the first gap that takes up the push."""
    pushed, fronts = [], list[Box]()
    for box, key in sorted((_facing(box_of(shape), side), shape.id) for shape in shapes):
        fronts = [front for front in fronts if front.right >= box.left]
        if key in pushing or any(front.top < box.bottom and box.top < front.bottom for front in fronts):
            pushed.append(key)
            fronts.append(box.moved(distance, 0).grown(_CLEARANCE, 12))
    return moved(model, dict.fromkeys(pushed, (side[0] * distance, side[1] * distance)))


def widened_lanes(model: Model, page: str | None, content: Box, inside: Point) -> Model:
    """The lane around `inside`, and those that end where it does, grow to the right to hold `content`."""
    lanes = [lane for lane in model.lanes if lane.page == page and lane.position]
    edge = next((box_of(lane).right for lane in lanes if box_of(lane).holds(inside)), None)
    if edge is None or (right := round(content.right + 40, -1)) <= edge:
        return model
    return replaced(model, [with_box(e, box_of(e)._replace(right=right)) for e in lanes if box_of(e).right == edge])
