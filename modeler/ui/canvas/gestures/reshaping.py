"""Dragging a segment of a flow, or a corner of a lane or note."""

from msgspec.structs import replace
from PySide6.QtCore import Qt

from modeler.diagram.edits.arranging import resized
from modeler.diagram.geometry import between, nearest_on, on_grid, simplified, towards
from modeler.diagram.routing.orthogonal import STUB
from modeler.model.edits.elements import replaced
from modeler.model.elements.base import Shape
from modeler.model.elements.flows import Flow
from modeler.model.fields import Point
from modeler.model.model import Model
from modeler.ui.canvas.canvas import Canvas
from modeler.ui.canvas.editing_view import Gesture


class _Reshaping(Gesture):
    title = ""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._result = canvas.document.model

    def show(self, model: Model) -> None:
        self._result = model
        self._canvas.preview(model)

    def finish(self) -> None:
        self._canvas.document.edit(self.title, lambda _: self._result)


class Bending(_Reshaping):
    """The gesture that drags one segment of a flow's line sideways."""

    title = "Bend flow"

    def __init__(self, canvas: Canvas, flow: Flow, start: Point) -> None:
        super().__init__(canvas)
        self._flow, self._route = flow, canvas.page.routes[flow.id]
        self._index = nearest_on(self._route, start)[1]
        self._axis = int(self._route[self._index][1] == self._route[self._index + 1][1])
        self.cursor = Qt.CursorShape.SizeVerCursor if self._axis else Qt.CursorShape.SizeHorCursor

    def move(self, point: Point) -> None:
        route, index, axis = self._route, self._index, self._axis
        level = min((corner[axis] for corner in route), key=lambda other: abs(other - point[axis]))
        level = level if abs(level - point[axis]) * self._canvas.zoom < 8 else on_grid(point)[axis]
        before, after = route[: index + 1], route[index + 1 :]
        # An end segment stays attached: it gets a corner a little way out, or leaves by another side of its block.
        first = self._detached(self._flow.from_, route[0], route[1], level) if index == 0 else (before[-1],)
        last = self._detached(self._flow.to, route[-1], route[-2], level) if len(after) == 1 else (after[0],)
        shifted = [(x, level) if axis else (level, y) for x, y in (first[-1], last[-1])]
        line = simplified((*before[:-1], *first, *shifted, *reversed(last), *after[1:]))
        self.show(replaced(self._canvas.document.model, [replace(self._flow, bends=line[1:-1])]))

    def _detached(self, block: str, end: Point, onward: Point, level: float) -> tuple[Point, ...]:
        box = self._canvas.page.boxes[self._canvas.page.blocks[block].id]
        is_clear = not box[self._axis] - 8 <= level <= box[self._axis + 2] + 8
        return (box.centre,) if is_clear else (end, towards(end, onward, STUB / 2 + 4))


class Resizing(_Reshaping):
    """The gesture that drags a corner of a lane or note."""

    title = "Resize"
    cursor = Qt.CursorShape.SizeAllCursor

    def __init__(self, canvas: Canvas, shape: Shape, start: Point) -> None:
        super().__init__(canvas)
        box, self._shape = canvas.page.boxes[shape.id], shape
        self._signs = [1 if start[axis] > box.centre[axis] else -1 for axis in (0, 1)]
        self._fixed = box[1 - self._signs[0]], box[2 - self._signs[1]]

    def move(self, point: Point) -> None:
        x, y = (
            fixed + sign * max(least, sign * (wanted - fixed))
            for fixed, sign, wanted, least in zip(self._fixed, self._signs, on_grid(point), (80, 40), strict=True)
        )
        self.show(resized(self._canvas.document.model, self._shape, between(self._fixed, (x, y))))
