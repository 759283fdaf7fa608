"""Dragging shapes that are on the canvas."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPen

from modeler.diagram.edits.adding import assign, into_flow
from modeler.diagram.edits.arranging import moved, shifted
from modeler.model.elements.base import Shape
from modeler.model.fields import Point
from modeler.ui.canvas.canvas import Canvas
from modeler.ui.canvas.editing_view import Gesture
from modeler.ui.canvas.gestures.drop_target import DropTarget
from modeler.ui.canvas.painting import draw, rect_of
from modeler.ui.widgets.theme import theme

_MOST_LIVE, _MOST_LIVE_FLOWS = 12, 40
"""More shapes than this, or shapes with more flows, move as outlines, and their flows are routed after the drop."""


class Moving(Gesture):
    """The gesture that drags the selected shapes. A single shape can be dropped on a flow or a block."""

    cursor = Qt.CursorShape.ClosedHandCursor

    def __init__(self, canvas: Canvas, held: Shape, start: Point) -> None:
        self._canvas, self._held, self._start = canvas, held, start
        self._model = model = canvas.document.model
        self._ids = canvas.carried()
        self._centre = canvas.page.boxes[held.id].centre
        self._drop_target = DropTarget(canvas, self._ids)
        self._shift: Point = (0, 0)
        self._is_loose = not (model.flows_from.get(held.name) or model.flows_to.get(held.name))
        names = (model.by_id[key].name for key in self._ids)
        flows = sum(len(model.flows_from.get(name, ())) + len(model.flows_to.get(name, ())) for name in names)
        is_light = len(self._ids) <= _MOST_LIVE and flows <= _MOST_LIVE_FLOWS
        # A block without flows moves as an outline too, or flows would dodge it and it could not be dropped on them.
        self._is_live = is_light and not (self._is_loose and len(self._ids) == 1)
        self._outlines = [] if self._is_live else [rect_of(canvas.page.boxes[key]) for key in self._ids]

    def move(self, point: Point) -> None:
        (x, y), drop_target = self._centre, self._drop_target
        drop_target.snap((x + point[0] - self._start[0], y + point[1] - self._start[1]))
        if len(self._ids) == 1:
            drop_target.aim(self._held, point, self._is_loose)
        shift = (drop_target.position[0] - x, drop_target.position[1] - y)
        if shift != self._shift:
            self._shift = shift
            if self._is_live:
                self._canvas.preview(moved(self._model, dict.fromkeys(self._ids, shift)))

    def finish(self) -> None:
        document, held, shifts = self._canvas.document, self._held, dict.fromkeys(self._ids, self._shift)
        if user := self._drop_target.user:
            document.edit(f"Assign {held.name}", lambda model: assign(model, held.id, [user.id]))
            self._canvas.remarked.emit(f"{user.name} uses {held.name}.")
        elif flow := self._drop_target.flow:
            document.edit(f"Insert {held.name}", lambda model: into_flow(shifted(model, shifts), held.id, flow))
        else:
            document.edit("Move", lambda model: shifted(model, shifts))

    def paint(self, painter: QPainter) -> None:
        if self._outlines:
            painter.save()
            painter.translate(*self._shift)
            if len(self._outlines) == 1:
                painter.setOpacity(0.15 if self._drop_target.user else 0.9)
                draw(painter, self._canvas.page.marks(self._held.id), self._canvas.zoom)
            else:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
                painter.setPen(QPen(theme.colour("accent"), 0))
                painter.drawRects(self._outlines)
            painter.restore()
        self._drop_target.paint(painter)
