"""The whole page in small, shown while some of it is out of sight."""

from PySide6.QtCore import QEvent, QRectF, QSettings, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPixmap, QTransform
from PySide6.QtWidgets import QWidget

from modeler.ui.canvas.canvas import Canvas
from modeler.ui.canvas.painting import clear_pixmap, rect_of, sketch
from modeler.ui.widgets.theme import theme
from modeler.ui.widgets.timers import delayed


class Minimap(QWidget):
    """An overview of the whole page in a corner of the canvas. Clicking or dragging in it moves the view."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self.is_wanted = bool(QSettings().value("minimap", True, bool))
        self._bounds = canvas.page.bounds()
        self._picture: QPixmap | None = None
        self._debounce = delayed(self, 300, self._refresh)
        self.setAccessibleName("Minimap")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setFixedSize(168, 104)
        self.hide()
        canvas.page_updated.connect(self._debounce.start)
        canvas.document.page_changed.connect(self._refresh)
        canvas.view_changed.connect(self._place)

    def toggle(self) -> None:
        self.is_wanted = not self.is_wanted
        QSettings().setValue("minimap", self.is_wanted)
        self._place()

    def _refresh(self) -> None:
        if self._canvas.gesture:
            self._debounce.start()
        else:
            self._bounds, self._picture = self._canvas.page.bounds(), None
            self._place()
            self.update()

    def _place(self) -> None:
        """Positions the minimap, and shows or hides it. It calls no `update`, which would paint the canvas twice."""
        canvas = self._canvas
        self.move(canvas.width() - self.width() - 10, canvas.height() - self.height() - 10)
        self.setVisible(self.is_wanted and bool(canvas.page.shapes) and not canvas.visible_box.encloses(self._bounds))

    def _transform(self) -> QTransform:
        box = self._bounds
        scale = min((self.width() - 16) / max(box.width, 1), (self.height() - 16) / max(box.height, 1), 0.2)
        x, y = self.width() / 2 - box.centre[0] * scale, self.height() / 2 - box.centre[1] * scale
        return QTransform(scale, 0, 0, scale, x, y)

    def _draw_picture(self) -> QPixmap:
        picture = clear_pixmap(self.size(), self.devicePixelRatioF())
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colour("border"))
            painter.setBrush(theme.colour("panel"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            painter.setTransform(self._transform())
            sketch(painter, self._canvas.page, self._bounds)
        return picture

    def changeEvent(self, event: QEvent) -> None:
        self._picture = None

    def paintEvent(self, event: QPaintEvent) -> None:
        self._picture = self._picture or self._draw_picture()
        seen = self._transform().mapRect(rect_of(self._canvas.visible_box))
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.setPen(theme.colour("accent"))
            painter.setBrush(theme.colour("accent", 0.1))
            painter.drawRect(seen.intersected(QRectF(self.rect()).adjusted(3, 3, -4, -4)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self._transform().inverted()[0].map(event.position())
        self._canvas.centre_on((point.x(), point.y()))
