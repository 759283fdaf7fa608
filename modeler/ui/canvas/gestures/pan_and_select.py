"""Gestures that change nothing: panning, and selecting with a frame."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPen

from modeler.diagram.geometry import between
from modeler.model.fields import Point
from modeler.ui.canvas.canvas import Canvas, Gesture
from modeler.ui.canvas.painting import rect_of
from modeler.ui.widgets.theme import theme


class Panning(Gesture):
    """The gesture that drags the view."""

    cursor = Qt.CursorShape.ClosedHandCursor
    scrolls = False

    def __init__(self, canvas: Canvas, start: Point) -> None:
        self._canvas, self._start = canvas, start

    def move(self, point: Point) -> None:
        self._canvas.pan_by(QPointF(point[0] - self._start[0], point[1] - self._start[1]) * self._canvas.zoom)


class Framing(Gesture):
    """The rubber-band gesture, which selects the shapes inside a dragged rectangle."""

    def __init__(self, canvas: Canvas, start: Point, adding: bool) -> None:
        self._canvas, self._start = canvas, start
        self._kept = canvas.document.selection if adding else ()
        self._frame = between(start, start)

    def move(self, point: Point) -> None:
        self._frame = between(self._start, point)

    def finish(self) -> None:
        page, frame = self._canvas.page, self._frame
        shapes = [key for key in page.shapes_in(frame) if frame.holds(page.boxes[key].centre)]
        lanes = [lane.id for lane in page.lanes if frame.encloses(page.boxes[lane.id])]
        self._canvas.document.select([*self._kept, *shapes, *lanes])

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(theme.colour("accent"), 0))
        painter.setBrush(theme.colour("accent", 0.08))
        painter.drawRect(rect_of(self._frame))
