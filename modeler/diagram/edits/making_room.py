"""Edits that make room for a new block."""

import math
from collections.abc import Collection, Mapping

from modeler.diagram.edits.arranging import moved
from modeler.diagram.geometry import GRID, Box, between, union
from modeler.diagram.layout.blocks import neighbours
from modeler.diagram.layout.lanes import with_box
from modeler.diagram.page import shapes_on
from modeler.diagram.rendering.shapes import box_of
from modeler.diagram.routing.orthogonal import RIGHT, Side, side_towards
from modeler.model.edits.elements import replaced
from modeler.model.elements.base import Shape
from modeler.model.elements.resources import Lane
from modeler.model.fields import Point
from modeler.model.model import Model
from modeler.model.reachability import reached

_MOST_PUSHED = 120
"""The most shapes that are pushed in formation. Beyond that, only those that are run into move."""
_CLEARANCE = 30


def whole_steps(distance: float) -> float:
    return math.ceil(distance / GRID) * GRID


def _solid(model: Model, page: str | None) -> dict[str, Box]:
    """The boxes of a page's placed shapes, other than lanes, by id."""
    return {s.id: box_of(s) for s in shapes_on(model, page) if s.position and not isinstance(s, Lane)}


def pushed_right(model: Model, first: Shape, distance: float, staying: Collection[str] = ()) -> Model:
    """Makes room before a block: it moves, and so does what is joined to it or level with that, further right."""
    own = box_of(first)
    least = own.centre[0] - 20
    beyond = {k: box for k, box in _solid(model, first.page).items() if k not in staying and box.centre[0] >= least}
    blocks = {block.name: beyond[block.id] for block in model.blocks if block.id in beyond}
    joined = reached([first.name], lambda name: filter(blocks.__contains__, neighbours(model, name)))
    band = union([own, *(blocks[name] for name in joined if name in blocks)]).grown(0, 90)
    level = {key for key, box in beyond.items() if box.top <= band.bottom and band.top <= box.bottom}
    model = _jostled(model, level if len(level) <= _MOST_PUSHED else {first.id}, beyond, RIGHT, distance)
    return widened_lanes(model, first.page, band.moved(distance, 0), own.centre)


def pushed_clear(model: Model, key: str) -> Model:
    """Moves whatever the shape with this id covers away from it."""
    shape = model.by_id[key]
    assert isinstance(shape, Shape)
    own, others = box_of(shape), _solid(model, shape.page)
    others.pop(key, None)
    room = own.grown(12)
    for covered in [other for other, box in others.items() if box.meets(room)]:
        if (box := others[covered]).meets(room):
            side = side_towards(own.centre, box.centre)
            distance = whole_steps(_facing(own, side).right + _CLEARANCE - _facing(box, side).left)
            model = _jostled(model, {covered}, others, side, distance)
            others = {other: box for other, box in _solid(model, shape.page).items() if other != key}
    return model


def _facing(box: Box, side: Side) -> Box:
    """The box, turned so that `side` is its right side."""
    (left, top, right, bottom), (dx, dy) = box, side
    return between((left * dx + top * dy, left * dy + top * dx), (right * dx + bottom * dy, right * dy + bottom * dx))


def _jostled(model: Model, pushing: set[str], boxes: Mapping[str, Box], side: Side, distance: float) -> Model:
    """Moves those that push, and all that they would run into, up to the first gap that takes up the push."""
    pushed, fronts = [], list[Box]()
    for box, key in sorted((_facing(box, side), key) for key, box in boxes.items()):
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
