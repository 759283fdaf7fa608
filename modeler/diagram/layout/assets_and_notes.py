"""Places zones, resources, materials and notes around the blocks."""

from collections.abc import Sequence
from statistics import fmean

from modeler.diagram.asset_users import names_used
from modeler.diagram.geometry import Box
from modeler.diagram.layout.free_space import FreeSpace
from modeler.diagram.rendering.shapes import box_of, size_of
from modeler.model.elements.base import Shape
from modeler.model.elements.resources import Lane
from modeler.model.elements.zones import Zone
from modeler.model.fields import Point
from modeler.model.model import Note

_TALL = 1000


def place_extras(room: FreeSpace, loose: Sequence[Shape]) -> None:
    """Places zones in a row above the blocks, other assets in a row below, and notes on top.

    On a tall page, each asset goes beside its first user.
    """
    users: dict[str, list[Point]] = {}
    for shape in room.shapes.values():
        for name in names_used(shape):
            users.setdefault(name, []).append(box_of(shape).centre)
    bounds = room.bounds()
    is_tall = bounds.height > _TALL and not any(isinstance(shape, Lane) for shape in room.shapes.values())
    rows: dict[int, list[tuple[float, Shape]]] = {-1: [], 1: []}
    for shape in loose:
        direction, points = -1 if isinstance(shape, Zone) else 1, users.get(shape.name)
        if is_tall and points:
            room.put_near(shape, (points[0][0], points[0][1] + 110 * direction), (0, 40 * direction))
        elif not isinstance(shape, Note):
            rows[direction].append((fmean(x for x, _ in points) if points else bounds.left + 80, shape))
    _fill_row(room, rows[-1], bounds, bounds.top - 80, -80)
    _fill_row(room, rows[1], bounds, bounds.bottom + 80, 80)
    for note in loose:
        if isinstance(note, Note):
            width, height = size_of(note)
            room.put_near(note, (bounds.left + width / 2, bounds.top - 40 - height / 2), (width / 4, 0))


def _fill_row(room: FreeSpace, wishes: list[tuple[float, Shape]], bounds: Box, y: float, next_row: float) -> None:
    least = bounds.left
    for wanted, shape in sorted(wishes, key=lambda wish: wish[0]):
        if least > max(bounds.right + 200, bounds.left + 1200):
            least, y = bounds.left, y + next_row
        least = box_of(room.put_near(shape, (max(wanted, least), y), (30, 0))).right + 100
