"""The parts of the window that the manual's pictures show."""

from dataclasses import dataclass

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QWidget

from modeler.ui.canvas import Canvas
from modeler.ui.run.animation.overlay import Overlay
from tests.ui.running import settle


@dataclass
class Cutting:
    """A rectangle of a widget, which can be grabbed as a whole widget can."""

    widget: QWidget
    area: QRect

    def grab(self):
        return self.widget.grab(self.area)


def without_palette(window):
    """The canvas, the panels and the docks on the right."""
    area = window.rect()
    area.setTopLeft(window.part(Canvas).mapTo(window, QPoint()))
    area.setBottom(window.statusBar().y() - 1)
    return Cutting(window, area)


def first_waiting_at(window, name):
    """The number of the oldest token that is drawn at a block."""
    window.part(Canvas).repaint()
    token, markers = settle(window).session.now.token, window.part(Overlay).token_layout.markers
    return min(number for number in markers if token(number).block.name == name)
