"""A cached picture of the run's overlay, so that panning between two frames, or while paused, only shifts it."""

from collections.abc import Callable

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPixmap, QTransform

from modeler.diagram.geometry import Box
from modeler.ui.canvas import Canvas
from modeler.ui.canvas.painting import clear_pixmap


class FrameCache:
    """Keeps a frame of the overlay as a pixmap, to paint again until the frame, area or zoom changes."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._subject: object = None
        self._picture: QPixmap | None = None
        self._corner = QPointF()
        """The picture's top left corner, in pixels from the diagram's origin."""

    def forget(self) -> None:
        self._subject = self._picture = None

    def paint(self, painter: QPainter, area: Box, draw: Callable[[QPainter], None]) -> None:
        """Paints a frame. Most are drawn only once, so a picture is made only when one is asked for again."""
        canvas, ratio = self._canvas, self._canvas.devicePixelRatioF()
        if self._subject != (subject := (area, canvas.zoom, ratio)):
            self._subject, self._picture = subject, None
            draw(painter)
            return
        if self._picture is None:
            self._picture = clear_pixmap(canvas.view_rect(area).size(), ratio)
            self._corner = QPointF(*(round(edge * canvas.zoom * ratio) / ratio for edge in area[:2]))
            with QPainter(self._picture) as own:
                own.setRenderHint(QPainter.RenderHint.Antialiasing)
                own.setTransform(QTransform(canvas.zoom, 0, 0, canvas.zoom, -self._corner.x(), -self._corner.y()))
                draw(own)
        painter.resetTransform()
        painter.drawPixmap(self._corner + QPointF(*canvas.offset), self._picture)
