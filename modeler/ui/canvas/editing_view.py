"""A view of the document on which the mouse makes gestures, and over which other features draw."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent

from modeler.model.fields import Point
from modeler.model.model import Model
from modeler.ui.canvas.viewport import Viewport
from modeler.ui.shell.document import Document
from modeler.ui.widgets.theme import theme


class Gesture:
    """One mouse operation, such as a drag. It may show a preview, and changes the document only when it finishes."""

    cursor = Qt.CursorShape.ArrowCursor
    scrolls = True
    """Whether the canvas pans when the pointer is at its edge."""

    def move(self, point: Point) -> None:
        pass

    def finish(self) -> None:
        pass

    def paint(self, painter: QPainter) -> None:
        pass


class EditingView(Viewport):
    """What the diagram's canvas and the floor plan have in common: overlays, and the gesture under way."""

    gesture_changed = Signal()
    remarked = Signal(str)
    """Something to tell the user, such as why a flow cannot be drawn."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.overlays: list[Callable[[QPainter], None]] = []
        self.click_handlers: list[Callable[[Point], bool]] = []
        self.tips: list[Callable[[Point], str | None]] = []
        """Functions that give a plain-text tooltip for a point of the drawing, or None."""
        self.gesture: Gesture | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(320, 180)
        document.selection_changed.connect(self.update)
        theme.changed.connect(self.redraw)

    def fit(self) -> None:
        raise NotImplementedError

    def preview(self, model: Model) -> None:
        """Shows a model that is not the document's, until the gesture ends."""
        raise NotImplementedError

    def begin(self, gesture: Gesture) -> None:
        self.cancel()
        self._set_gesture(gesture)

    def move_gesture(self, position: QPointF) -> None:
        if self.gesture:
            self.gesture.move(self.to_scene(position))
            self.setCursor(self.gesture.cursor)
            self.update()

    def finish(self) -> None:
        if gesture := self.gesture:
            self._set_gesture(None)
            gesture.finish()
            self.preview(self.document.model)

    def cancel(self) -> None:
        if self.gesture:
            self._set_gesture(None)
            self.preview(self.document.model)

    def _set_gesture(self, gesture: Gesture | None) -> None:
        self.gesture = gesture
        self.setCursor(gesture.cursor if gesture else Qt.CursorShape.ArrowCursor)
        self.update()
        self.gesture_changed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_picture(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(self.transform)
            for overlay in (*self.overlays, *([self.gesture.paint] if self.gesture else ())):
                painter.save()
                overlay(painter)
                painter.restore()
