"""Finding free room on a page."""

from collections.abc import Iterable

from msgspec.structs import replace

from modeler.diagram.geometry import Box, on_grid, union
from modeler.diagram.rendering.shapes import footprint
from modeler.diagram.spatial_index import SpatialIndex
from modeler.model.elements.base import Shape
from modeler.model.elements.resources import Lane
from modeler.model.fields import Point


def free_spot(taken: SpatialIndex, shape: Shape, wanted: Point, step: Point = (0, 130), margin: float = 16) -> Point:
    """The first place from `wanted` on, going by `step`, where the shape covers nothing."""
    outline = footprint(replace(shape, position=(0, 0))).grown(margin)
    x, y = wanted
    tries = 0
    while any(taken.meeting(outline.moved(x, y))):
        tries += 1
        stride = 1 + tries // 12  # To get past something huge.
        x, y = x + step[0] * stride, y + step[1] * stride
    return x, y


class FreeSpace:
    """Keeps track of the placed shapes of a page, in order to find free room for more."""

    def __init__(self, shapes: Iterable[Shape]) -> None:
        self.shapes: dict[str, Shape] = {}
        """The placed shapes, by name."""
        self._taken = SpatialIndex()
        for shape in shapes:
            if shape.position is not None:
                self.put(shape)

    def put(self, shape: Shape) -> None:
        self.shapes[shape.name] = shape
        if not isinstance(shape, Lane):
            self._taken.put(shape.id, [footprint(shape)])

    def put_near(self, shape: Shape, wanted: Point, step: Point = (0, 130), snap: bool = True) -> Shape:
        placed = replace(shape, position=free_spot(self._taken, shape, on_grid(wanted) if snap else wanted, step))
        self.put(placed)
        return placed

    def bounds(self) -> Box:
        return union([footprint(shape) for shape in self.shapes.values()] or [Box(0, 0, 0, 0)])
