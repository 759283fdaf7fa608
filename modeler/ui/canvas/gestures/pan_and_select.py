"""Gestures that change nothing: panning, and selecting with a frame."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPen

from modeler.diagram.geometry import Box, between
from modeler.model.fields import Point
from modeler.ui.canvas.editing_view import EditingView, Gesture
from modeler.ui.canvas.painting import rect_of
from modeler.ui.widgets.theme import theme


class Panning(Gesture):
    """The gesture that drags the view."""

    cursor = Qt.CursorShape.ClosedHandCursor
    scrolls = False

    def __init__(self, canvas: EditingView, start: Point) -> None:
        self._canvas, self._start = canvas, start

    def move(self, point: Point) -> None:
        self._canvas.pan_by(QPointF(point[0] - self._start[0], point[1] - self._start[1]) * self._canvas.zoom)


class Framing(Gesture):
    """The rubber-band gesture, which selects what `within` finds in a dragged rectangle."""

    def __init__(self, canvas: EditingView, start: Point, adding: bool, within: Callable[[Box], Iterable[str]]) -> None:
        self._canvas, self._start, self._within = canvas, start, within
        self._kept = canvas.document.selection if adding else ()
        self._frame = between(start, start)

    def move(self, point: Point) -> None:
        self._frame = between(self._start, point)

    def finish(self) -> None:
        self._canvas.document.select([*self._kept, *self._within(self._frame)])

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(theme.colour("accent"), 0))
        painter.setBrush(theme.colour("accent", 0.08))
        painter.drawRect(rect_of(self._frame))
