"""A dock's title bar, cut down to a handle: its tab or its content already says what it is."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QEnterEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

from modeler.ui.widgets.theme import theme


class Grip(QWidget):
    """A slim handle that replaces a dock's title bar. Dragging it moves the dock, but resizes one below the canvas."""

    def __init__(self, dock: QDockWidget, workspace: QMainWindow) -> None:
        super().__init__()
        self._dock, self._workspace = dock, workspace
        self._bottom: float | None = None
        """While it resizes: the pointer's place on the screen at which the dock would have no height."""

    @property
    def _resizes(self) -> bool:
        area = self._workspace.dockWidgetArea(self._dock)
        return area == Qt.DockWidgetArea.BottomDockWidgetArea and not self._dock.isFloating()

    def enterEvent(self, event: QEnterEvent) -> None:
        dragging = "drag to resize, Shift+drag to move" if self._resizes else "drag to move"
        clicking = "dock" if self._dock.isFloating() else "float"
        self.setCursor(Qt.CursorShape.SplitVCursor if self._resizes else Qt.CursorShape.SizeAllCursor)
        self.setToolTip(f"{self._dock.windowTitle()}: {dragging}, double-click to {clicking}. The View menu hides it.")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """An event that is ignored goes to the dock, which then moves."""
        resizes = self._resizes and event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        self._bottom = event.globalPosition().y() + self._dock.height() if resizes else None
        event.setAccepted(resizes)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.ignore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        event.setAccepted(self._bottom is not None)
        if self._bottom is not None:
            height = max(round(self._bottom - event.globalPosition().y()), 1)
            self._workspace.resizeDocks([self._dock], [height], Qt.Orientation.Vertical)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.setAccepted(self._bottom is not None)
        self._bottom = None

    def sizeHint(self) -> QSize:
        return QSize(40, 9)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("border"))
            painter.drawRoundedRect(QRectF(self.width() / 2 - 14, 3, 28, 3), 1.5, 1.5)
