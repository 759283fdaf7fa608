"""Drawing a flow, and moving the end of one."""

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from modeler.diagram.geometry import Polyline, around
from modeler.diagram.rendering.primitives import Line
from modeler.diagram.rendering.renderer import arrow_head
from modeler.diagram.routing.orthogonal import End, find_route
from modeler.model.edits.connecting import connect, next_outlet, reconnect, why_not_connect
from modeler.model.elements.base import Shape
from modeler.model.elements.blocks import Block, Outlet
from modeler.model.elements.flows import Flow
from modeler.model.fields import Point
from modeler.ui.canvas.block_search import search_after
from modeler.ui.canvas.canvas import Canvas
from modeler.ui.canvas.editing_view import Gesture
from modeler.ui.canvas.gestures.drop_target import DropTarget
from modeler.ui.canvas.handles import draw_hint, draw_outlines
from modeler.ui.canvas.painting import draw


class Connecting(Gesture):
    """The gesture that draws a flow: one end is fixed at a block, and the other follows the pointer."""

    def __init__(self, canvas: Canvas, fixed: Block, outlet: Outlet | None = None) -> None:
        self._canvas, self._fixed = canvas, fixed
        self._model = canvas.document.model
        self._outlet = outlet or next_outlet(self._model, fixed)
        self._backwards = False
        self._point: Point | None = None
        self._has_left = False
        self._target: Shape | None = None
        self._refusal: str | None = None
        self._line: Polyline = ()

    def move(self, point: Point) -> None:
        canvas = self._canvas
        self._point, self._target = point, canvas.page.shape_at(point, 10)
        self._has_left |= not canvas.page.boxes[self._fixed.id].grown(24).holds(point)
        if self._target is self._fixed and not self._has_left:
            self._target = None
        self._refusal = self._why_not(self._target) if self._target else None
        self.cursor = Qt.CursorShape.ForbiddenCursor if self._refusal else Qt.CursorShape.CrossCursor
        free = (self._target.id, canvas.page.boxes[self._target.id]) if self._target else ("", around(point, 2, 2))
        start, end = ((self._fixed.id, canvas.page.boxes[self._fixed.id]), free)[:: -1 if self._backwards else 1]
        ends = End(*start, (0, 30, 30, 60), False), End(*end, (60, 30, 30, 0), False)
        self._line = find_route(*ends, canvas.page.obstacles) if self._target or self._has_left else ()

    def _why_not(self, target: Shape) -> str | None:
        source, target = (target, self._fixed) if self._backwards else (self._fixed, target)
        return why_not_connect(self._model, source, target, self._outlet)

    def finish(self) -> None:
        if self._refusal:
            self._canvas.remarked.emit(self._refusal)
        elif isinstance(self._target, Block):
            self._arrive(self._target)
        elif self._point and self._has_left and self._canvas.visible_box.holds(self._point):
            self._miss(self._point)

    def _arrive(self, target: Block) -> None:
        model = connect(self._model, self._fixed, target, self._outlet)
        self._canvas.document.edit("Connect", lambda _: model, select=[model.flows[-1].id])

    def _miss(self, point: Point) -> None:
        if self._fixed.outlets:
            search_after(self._canvas, self._fixed, DropTarget(self._canvas).snap(point), self._outlet)
        else:
            self._canvas.remarked.emit(why_not_connect(self._model, self._fixed, self._fixed))

    def paint(self, painter: QPainter) -> None:
        ink = "error" if self._refusal else "accent"
        if self._line and self._point:
            draw(painter, [Line(self._line, ink, 1.8, dashed=not self._target), arrow_head(self._line, ink)])
            if self._target:
                draw_outlines(painter, self._canvas.page, [self._target.id], ink, self._canvas.zoom)
            if self._refusal or self._outlet != "out":
                draw_hint(painter, self._point, self._refusal or f"From the {self._outlet} outlet", ink)


class Reconnecting(Connecting):
    """The gesture that drags one end of an existing flow to another block."""

    def __init__(self, canvas: Canvas, flow: Flow, at_source: bool) -> None:
        super().__init__(canvas, canvas.page.blocks[flow.to if at_source else flow.from_], flow.outlet)
        self._flow, self._backwards = flow, at_source
        self._model = replace(self._model, flows=tuple(other for other in self._model.flows if other is not flow))

    def _why_not(self, target: Shape) -> str | None:
        if self._backwards and isinstance(target, Block):
            self._outlet = self._flow.outlet if self._flow.outlet in target.outlets else "out"
        return super()._why_not(target)

    def _arrive(self, target: Block) -> None:
        source, target = (target, self._fixed) if self._backwards else (self._fixed, target)
        self._canvas.document.edit("Reconnect", lambda model: reconnect(model, self._flow, source, target))

    def _miss(self, point: Point) -> None:
        self._canvas.remarked.emit("Drop the end of a flow on a block.")
