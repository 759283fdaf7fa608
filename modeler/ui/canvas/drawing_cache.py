"""A picture of the drawing in and around the view, so that a frame costs one copy. It counts in device pixels."""

from collections.abc import Callable, Iterable
from time import perf_counter
from typing import cast

from PySide6.QtCore import QMargins, QPoint, QPointF, QRect, QRectF, QSize, QSizeF
from PySide6.QtGui import QBrush, QPainter, QPixmap, QRegion, QTransform

from modeler.diagram.geometry import Box, union
from modeler.model.fields import Point
from modeler.ui.canvas.painting import rect_of
from modeler.ui.widgets.theme import theme

_DOT_SPACING = 20
_AHEAD = 64
"""A wide strip takes hardly longer to draw than a thin one, so a pan draws this much more than has come into view."""


class DrawingCache:
    """A pixmap of the drawing in and around the view. Only areas that are stale or newly in view are drawn again."""

    def __init__(self, draw_area: Callable[[QPainter, Box], None], is_dotted: bool) -> None:
        self._draw_area, self._is_dotted = draw_area, is_dotted
        self.seconds_for_all = 0.0
        """The time that it last took to draw the whole view."""
        self._pixmap = QPixmap()
        self._scale = 1.0
        self._origin = QPoint()
        """Where the drawing's origin is in the pixmap."""
        self._view = QRect()
        self._stale = QRegion()

    @property
    def _transform(self) -> QTransform:
        return QTransform(self._scale, 0, 0, self._scale, self._origin.x(), self._origin.y())

    def outdate(self, areas: Iterable[Box] | None) -> None:
        """Marks these areas of the drawing as stale, or with None all of it."""
        whole = self._pixmap.rect()
        held = self._area_of(whole)
        if areas is None:
            self._stale = QRegion(whole)
        elif near := [area for area in areas if area.meets(held)]:
            rect = self._transform.mapRect(rect_of(union(near))).intersected(QRectF(whole))
            self._stale += rect.toAlignedRect().adjusted(-4, -4, 4, 4)

    def refresh(self, size: QSize, ratio: float, zoom: float, offset: Point) -> None:
        """Draws the parts of this view that are stale or not in the cache."""
        ahead, origin = QMargins(*[round(_AHEAD * ratio)] * 4), (QPointF(*offset) * ratio).toPoint()
        centred = QRect(QPoint(), QRectF(QPointF(), QSizeF(size) * ratio).toAlignedRect().size())
        centred.translate(2 * ahead.left(), 2 * ahead.top())
        if (centred.size(), ratio, zoom * ratio) != (self._view.size(), self._pixmap.devicePixelRatio(), self._scale):
            self._start_afresh(centred, ratio)
            self._scale, self._origin = zoom * ratio, origin + centred.topLeft()
        wanted = view = QRect(self._origin - origin, centred.size())
        if view != self._view:
            if not self._pixmap.rect().contains(view + ahead):
                self._scroll(centred.topLeft() - view.topLeft())
                view = centred
            wanted = view + ahead if self._stale.intersects(view) else view
        self._view, began, due = view, perf_counter(), self._stale & QRegion(wanted)
        self._stale -= due
        for rect in cast(Iterable[QRect], due) if due.rectCount() <= 6 else [due.boundingRect()]:
            self._draw(rect)
        if due.boundingRect().contains(view) and due.rectCount() == 1:
            self.seconds_for_all = perf_counter() - began

    def paint(self, painter: QPainter, zoom: float, offset: Point) -> None:
        """Paints the view that was last refreshed, stretched if the zoom has changed since."""
        view, stretch = QRectF(self._view), zoom / self._scale
        corner = (view.topLeft() - QPointF(self._origin)) * stretch + QPointF(*offset)
        painter.drawPixmap(QRectF(corner, view.size() * stretch), self._pixmap, view)

    def _area_of(self, rect: QRect) -> Box:
        area = self._transform.inverted()[0].mapRect(QRectF(rect))
        return Box(area.left(), area.top(), area.right(), area.bottom())

    def _start_afresh(self, view: QRect, ratio: float) -> None:
        if self._pixmap.size() != (size := QSize(view.width() + 2 * view.left(), view.height() + 2 * view.top())):
            self._pixmap = QPixmap(size)
        self._pixmap.setDevicePixelRatio(ratio)
        self._view, self._stale = view, QRegion(self._pixmap.rect())

    def _scroll(self, shift: QPoint) -> None:
        whole = self._pixmap.rect()
        kept = (QRegion(whole) - self._stale).translated(shift)
        self._pixmap.scroll(shift.x(), shift.y(), whole)
        self._origin, self._stale = self._origin + shift, QRegion(whole) - kept

    def _draw(self, rect: QRect) -> None:
        with QPainter(self._pixmap) as painter:
            painter.scale(*[1 / self._pixmap.devicePixelRatio()] * 2)
            painter.setClipRect(rect)
            painter.fillRect(rect, self._background())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(self._transform, combine=True)
            self._draw_area(painter, self._area_of(rect))

    def _background(self) -> QBrush:
        ratio, side = self._pixmap.devicePixelRatio(), round(_DOT_SPACING * self._scale)  # Whole, to keep dots even.
        if self._scale < 0.5 * ratio or not self._is_dotted:
            return QBrush(theme.colour("canvas"))
        tile = QPixmap(side, side)
        tile.fill(theme.colour("canvas"))
        with QPainter(tile) as painter:
            painter.fillRect(0, 0, round(ratio), round(ratio), theme.colour("grid"))
        brush = QBrush(tile)
        brush.setTransform(QTransform.fromTranslate(self._origin.x() % side, self._origin.y() % side))
        return brush
