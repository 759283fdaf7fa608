"""A dock's title bar, cut down to a handle: its tab or its content already says what it is."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from modeler.ui.widgets.theme import theme


class Grip(QWidget):
    """A slim handle that replaces a dock's title bar."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setCursor(Qt.CursorShape.SizeAllCursor)
        self.setToolTip(f"{title}: drag to move, double-click to float. The View menu hides it.")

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
