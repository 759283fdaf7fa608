"""Panning over a run that is at rest, or between two frames of one that goes flat out, only shifts a picture."""

from collections.abc import Callable

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPixmap, QTransform

from modeler.diagram.geometry import Box
from modeler.ui.canvas import Canvas
from modeler.ui.canvas.painting import clear_pixmap


class FrameCache:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._subject: object = None
        self._picture: QPixmap | None = None
        self._corner = QPointF()
        """From the diagram's origin."""

    def forget(self) -> None:
        self._subject = self._picture = None

    def paint(self, painter: QPainter, area: Box, draw: Callable[[QPainter], None]) -> None:
        """Most frames are drawn only once, so a picture of the area is made only when one is asked for again."""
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
