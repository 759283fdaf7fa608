"""The widgets that show a chart's description."""

from math import ceil

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollArea, QSizePolicy, QWidget

from modeler.diagram.geometry import Box
from modeler.diagram.rendering.text_metrics import wrapped
from modeler.exchange.charts.category_layouts import least_height
from modeler.exchange.charts.description import Chart, History
from modeler.exchange.charts.drawing import Picture
from modeler.exchange.charts.layout import draw
from modeler.exchange.charts.series_layouts import draw_history
from modeler.exchange.charts.time_axis import TimeAxis
from modeler.ui.panels.plotting.pictures import paint
from modeler.ui.widgets.theme import theme

_ZOOM_PER_NOTCH = 1.5
_SHORTEST_SECONDS = 0.001


class ChartView(QWidget):
    """Shows a chart without its title, or a message in its place."""

    pointed = Signal(object)
    """Emitted with the point under the pointer, or None when the pointer leaves."""

    def __init__(self) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self.message = ""
        self._picture: Picture | None = None
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_chart(self, chart: Chart | None, message: str = "") -> None:
        self.chart, self.message = chart, message
        self.resizeEvent(None)
        self.update()

    def resizeEvent(self, event: object) -> None:
        self._picture = None
        self.setMinimumHeight(ceil(least_height(self.chart, self.width() - 6, self._text_size)) if self.chart else 0)

    @property
    def _text_size(self) -> int:
        room = self.parentWidget() or self
        return 12 if room.width() > 520 and room.height() > 240 else 10

    @property
    def picture(self) -> Picture:
        if self._picture is None:
            self._picture = Picture("", (self.width(), self.height()), text_size=self._text_size)
            self._draw(self._picture, Box(0, 0, self.width() - 6, self.height()))
        return self._picture

    def _draw(self, picture: Picture, area: Box) -> None:
        if self.chart:
            draw(self.chart, picture, area)
        lines = wrapped(self.message, 12, area.width, max(int(area.height // 16), 1))
        for at, line in enumerate(lines):
            picture.text((area.centre[0], area.centre[1] + 16 * (at - (len(lines) - 1) / 2)), line, size=12)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("panel"))
            paint(painter, self.picture, theme.colours)
            self._paint_over(painter)

    def _paint_over(self, painter: QPainter) -> None:
        """Paints what follows the pointer."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointed.emit(event.position())

    def leaveEvent(self, event: object) -> None:
        self.pointed.emit(None)


class HistoryView(ChartView):
    """Shows figures over time. A click chooses a moment; a drag or the wheel asks for another span."""

    clicked = Signal(float)
    zoomed = Signal(object)
    """Emitted with the span of time to show, which may reach past the run's ends."""

    def __init__(self) -> None:
        super().__init__()
        self.marked: float | None = None
        """The time at which a line is drawn."""
        self.is_zoomed = False
        self._axis: TimeAxis | None = None
        self._drag: tuple[float, float] | None = None
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def _draw(self, picture: Picture, area: Box) -> None:
        if isinstance(self.chart, History):
            self._axis = draw_history(self.chart, picture, area, with_legend=False)

    @property
    def axis(self) -> TimeAxis:
        assert self.picture and self._axis
        return self._axis

    def _paint_over(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        height = self.height() - 1.8 * self.picture.text_size
        if self._drag and self._is_dragged:
            left, right = sorted(min(max(x, self.axis.left), self.axis.right) for x in self._drag)
            painter.fillRect(QRectF(left, 4, right - left, height - 4), theme.colour("accent", 0.18))
        elif self.marked is not None:
            painter.fillRect(QRectF(self.axis.at(self.marked), 4, 1, height - 4), theme.colour("muted"))

    @property
    def _is_dragged(self) -> bool:
        return self._drag is not None and abs(self._drag[1] - self._drag[0]) >= QApplication.startDragDistance()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.chart:
            self._drag = (event.position().x(), event.position().x())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._drag = self._drag and (self._drag[0], event.position().x())
        super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._drag or event.button() != Qt.MouseButton.LeftButton:
            return
        self._drag = (self._drag[0], event.position().x())
        (start, end), is_dragged, self._drag = sorted(map(self.axis.time_at, self._drag)), self._is_dragged, None
        if is_dragged:
            self._ask_for(start, end)
        else:
            self.clicked.emit(self.axis.time_at(event.position().x()))
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        notches = event.angleDelta().y() / 120
        is_forced = self.is_zoomed or bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        if not self.chart or not notches or (not is_forced and (notches < 0 or self._is_scrolled_down())):
            event.ignore()
            return
        factor, middle = _ZOOM_PER_NOTCH**-notches, self.axis.time_at(event.position().x())
        self._ask_for(*(middle + factor * (edge - middle) for edge in self.axis.span))

    def _is_scrolled_down(self) -> bool:
        """Whether the wheel is needed to scroll back up through the cards."""
        area = self.parentWidget()
        while area and not isinstance(area, QScrollArea):
            area = area.parentWidget()
        return isinstance(area, QScrollArea) and area.verticalScrollBar().value() > 0

    def _ask_for(self, start: float, end: float) -> None:
        if (end - start) * self.axis.clock.unit_seconds >= _SHORTEST_SECONDS:
            self.zoomed.emit((start, end))

    def point_of(self, time: float) -> QPointF:
        """The point of a time, half way up."""
        return QPointF(self.axis.at(time), self.height() / 2)
