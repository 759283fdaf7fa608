"""A widget that pans and zooms over a drawing."""

from collections.abc import Iterable

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QResizeEvent, QTransform
from PySide6.QtWidgets import QWidget

from modeler.diagram.geometry import Box, between
from modeler.model.fields import Point
from modeler.ui.canvas.drawing_cache import DrawingCache
from modeler.ui.canvas.painting import rect_of
from modeler.ui.widgets.theme import theme
from modeler.ui.widgets.timers import delayed

LEAST_ZOOM, MOST_ZOOM = 0.01, 4.0
_QUICK_SECONDS = 0.025
_FARTHEST_PIXEL = 2e8


class Viewport(QWidget):
    """A widget that pans and zooms over a cached drawing. A subclass draws it in `draw_area`."""

    view_changed = Signal()
    """The view was panned, zoomed or resized."""
    is_dotted = True
    """Whether the background has a grid of dots."""
    actual_zoom = 1.0
    """The zoom that counts as 100%."""
    zoom_range = (LEAST_ZOOM, MOST_ZOOM)
    """As multiples of that."""

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.zoom = 1.0
        self.offset: Point = (0, 0)
        """Where the drawing's origin is in the widget."""
        self._fitted: Box | None = None
        """What is kept in view when the widget's size changes, until the user takes over."""
        self._drawing_cache = DrawingCache(self.draw_area, self.is_dotted)
        self._zooming = delayed(self, 120, self.update)

    @property
    def transform(self) -> QTransform:
        """From the drawing's coordinates to the widget's."""
        return QTransform(self.zoom, 0, 0, self.zoom, *self.offset)

    def to_view(self, point: Point) -> QPointF:
        return QPointF(point[0] * self.zoom + self.offset[0], point[1] * self.zoom + self.offset[1])

    def to_scene(self, point: QPointF | QPoint) -> Point:
        return (point.x() - self.offset[0]) / self.zoom, (point.y() - self.offset[1]) / self.zoom

    def view_rect(self, box: Box) -> QRect:
        limit = QRectF(-1e6, -1e6, 2e6, 2e6)
        return self.transform.mapRect(rect_of(box.grown(0.5))).intersected(limit).toAlignedRect()

    def scene_box(self, rect: QRect) -> Box:
        return between(self.to_scene(rect.topLeft()), self.to_scene(QRectF(rect).bottomRight()))

    @property
    def visible_box(self) -> Box:
        return self.scene_box(self.rect())

    def set_view(self, zoom: float, point: Point, at: QPointF) -> None:
        """Shows that point of the drawing at this place of the widget."""
        least, most = (share * self.actual_zoom for share in self.zoom_range)
        zoom, ratio = min(max(zoom, least), most), self.devicePixelRatioF()
        if zoom != self.zoom and self._drawing_cache.seconds_for_all > _QUICK_SECONDS and self.isVisible():
            self._zooming.start()
        # Whole pixels, so that panning can shift the picture and not draw it again.
        x, y = (
            round(min(max(place - coordinate * zoom, -_FARTHEST_PIXEL), _FARTHEST_PIXEL) * ratio) / ratio
            for place, coordinate in zip((at.x(), at.y()), point, strict=True)
        )
        self.zoom, self.offset, self._fitted = zoom, (x, y), None
        self.update()
        self.view_changed.emit()

    def pan_by(self, shift: QPointF) -> None:
        self.set_view(self.zoom, (0, 0), QPointF(*self.offset) + shift)

    def zoom_to(self, zoom: float, at: QPointF | None = None) -> None:
        at = QRectF(self.rect()).center() if at is None else at
        self.set_view(zoom, self.to_scene(at), at)

    def centre_on(self, point: Point) -> None:
        self.set_view(self.zoom, point, QRectF(self.rect()).center())

    def zoom_for(self, box: Box) -> float:
        return min((self.width() - 48) / max(box.width, 1), (self.height() - 48) / max(box.height, 1), 1.0)

    def fit_to(self, box: Box) -> None:
        self.set_view(self.zoom_for(box), box.centre, QRectF(self.rect()).center())
        self._fitted = box
        self._zooming.stop()

    def keep_view(self) -> None:
        self._fitted = None

    def bring_into_view(self, box: Box) -> None:
        """Pans as little as is needed to show the box."""
        seen = self.visible_box.grown(-min(50, self.height() / 4) / self.zoom)
        dx, dy = (max(seen[axis] - box[axis], min(seen[axis + 2] - box[axis + 2], 0)) for axis in (0, 1))
        if (dx or dy) and not self.visible_box.encloses(box):
            self.pan_by(QPointF(dx, dy) * self.zoom)

    def redraw(self, areas: Iterable[Box] | None = None) -> None:
        """Has these areas of the drawing drawn again, or by default all of it."""
        self._drawing_cache.outdate(areas)
        self.update()

    def draw_area(self, painter: QPainter, area: Box) -> None:
        raise NotImplementedError

    def paint_picture(self, painter: QPainter) -> None:
        if self._zooming.isActive():
            # Stretching the old picture keeps the wheel smooth over a large drawing.
            painter.fillRect(self.rect(), theme.colour("canvas"))
        else:
            self._drawing_cache.refresh(self.size(), self.devicePixelRatioF(), self.zoom, self.offset)
        self._drawing_cache.paint(painter, self.zoom, self.offset)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._fitted:
            self.fit_to(self._fitted)
        self.view_changed.emit()
