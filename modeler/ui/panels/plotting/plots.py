"""pyqtgraph in the window's colours. Importing this costs half a second, so do it on first use."""

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QSizePolicy

from modeler.diagram.rendering.axis_ticks import ticks
from modeler.ui.canvas.painting import font_of
from modeler.ui.widgets.theme import theme

# It is only for views with a name, and it warns of any chart that Qt has deleted and Python not yet collected.
pg.setConfigOption("exitCleanup", False)


def pen(role: str, alpha: float = 1.0) -> QPen:
    """A pen one pixel wide. With a wider one, a long curve takes a thousand times as long to draw."""
    return QPen(theme.colour(role, alpha), 0)


class Axis(pg.AxisItem):  # type: ignore[misc]
    """A plot's axis with few, round ticks, written as percentages or with k, M and G."""

    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=0)
        self.is_share = False
        self.is_whole = False
        self.setStyle(tickFont=font_of(10), maxTextLevel=0, maxTickLevel=0, hideOverlappingLabels=False)
        self.enableAutoSIPrefix(False)
        self.unit = ""
        """The unit, which is written after the first number."""

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        if not 0 < high - low < 1e300:
            return []
        values = ticks(low, high, max(round(pixels / (22 if self.orientation == "left" else 54)), 2))
        values = [value for value in values if value == round(value)] if self.is_whole else values
        return [(values[1] - values[0] if len(values) > 1 else high - low, values)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.is_share:
            return [f"{100 * value:.4g}%" for value in values]
        unit, sign = next((each for each in ((1e9, "G"), (1e6, "M"), (1e3, "k")) if spacing >= each[0] / 2), (1, ""))
        texts = [f"{value / unit:.6g}{sign}" if abs(value) > spacing / 1e6 else "0" for value in values]
        return [f"{text} {self.unit}".strip() for text in texts[:1]] + texts[1:]

    def boundingRect(self) -> QRectF:
        """The axis's bounds, with room for the numbers at both ends, which would otherwise be left out."""
        return QRectF(super().boundingRect()).adjusted(-8, -8, 8, 8)


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """A plot in the window's colours that cannot be panned or zoomed. Its owner sets the ranges."""

    pointed = Signal(object)
    """Emitted with the x under the pointer, or None when the pointer leaves."""
    clicked = Signal(float)

    def __init__(self) -> None:
        self.across, self.up = Axis("bottom"), Axis("left")
        super().__init__(axisItems={"bottom": self.across, "left": self.up}, enableMenu=False)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.hideButtons()
        self.disableAutoRange()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plotItem.layout.setContentsMargins(0, 6, 12, 0)
        self.plotItem.showGrid(y=True, alpha=1)
        self.up.setWidth(36)
        self.up.setZValue(-1000)
        self.across.setHeight(20)
        self.across.setStyle(tickTextOffset=5)
        self._ranges: tuple[float, ...] = ()
        self.restyle()
        theme.changed.connect(self.restyle)

    def restyle(self) -> None:
        self.setBackground(theme.colour("panel"))
        for axis in (self.across, self.up):
            axis.setPen(pen("control_border") if axis is self.across else QPen(Qt.PenStyle.NoPen))
            axis.setTickPen(pen("border"))
            axis.setTextPen(pen("muted"))

    def show_ranges(self, left: float, right: float, bottom: float, top: float, unit: str) -> None:
        """Sets the ranges of both axes, and the unit of the horizontal one."""
        if unit != self.across.unit:
            self.across.unit, self.across.picture = unit, None
        if self._ranges != (ranges := (left, right, bottom, top)):
            self._ranges = ranges
            self.plotItem.vb.setRange(xRange=(left, right), yRange=(bottom, top + (top - bottom) / 50), padding=0)
            self.plotItem.vb.prepareForPaint()  # Left to the painting, it would ask for a second one.

    def point_of(self, x: float, y: float) -> QPointF:
        return QPointF(self.mapFromScene(self.plotItem.vb.mapViewToScene(QPointF(x, y))))

    def _x_at(self, event: QMouseEvent) -> float:
        x = self.plotItem.vb.mapSceneToView(self.mapToScene(event.position().toPoint())).x()
        return float(min(max(x, self._ranges[0]), self._ranges[1]) if self._ranges else 0)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointed.emit(self._x_at(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self._x_at(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pass

    def leaveEvent(self, event: object) -> None:
        self.pointed.emit(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
