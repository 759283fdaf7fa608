"""Turns what the mouse and wheel do on a view into gestures."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from modeler.model.fields import Point
from modeler.ui.canvas.editing_view import EditingView, Gesture
from modeler.ui.canvas.gestures.pan_and_select import Panning
from modeler.ui.widgets.messages import plain_tip

_Button, _Modifier, _Cursor = Qt.MouseButton, Qt.KeyboardModifier, Qt.CursorShape
_EDGE_PIXELS = 16

V = TypeVar("V", bound=EditingView)


class ViewPointer(QObject, Generic[V]):
    """A view's event filter for the mouse and wheel. It pans, zooms, shows tooltips and starts gestures."""

    menu_wanted = Signal(object)
    """The context menu is asked for at this point of the drawing."""
    double_clicked = Signal(object)
    """The left button was double-clicked at this point of the drawing."""

    def __init__(self, canvas: V) -> None:
        super().__init__(canvas)
        self._canvas: V = canvas
        self._document = canvas.document
        self.position: QPointF | None = None
        """Where the pointer is, while it is over the canvas."""
        self.space_is_down = False
        self._pressed_at = QPointF()
        self._on_drag: Callable[[], Gesture] | None = None
        self._on_click: Callable[[], object] | None = None
        self._edge_timer = QTimer(self)
        self._edge_timer.timeout.connect(self._scroll_at_edge)
        canvas.installEventFilter(self)
        self._document.changed.connect(self._forget_press)
        self._document.page_changed.connect(self._forget_press)

    @property
    def point(self) -> Point:
        """Where something new should go."""
        return self._canvas.visible_box.centre if self.position is None else self._canvas.to_scene(self.position)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QMouseEvent):
            self.position = event.position()
            if kind == QEvent.Type.MouseMove:
                self._move(event.position())
            elif kind == QEvent.Type.MouseButtonRelease:
                self._release(event)
            elif kind == QEvent.Type.MouseButtonDblClick and event.button() == _Button.LeftButton:
                self._canvas.cancel()
                self.double_clicked.emit(self.point)
            else:
                self._press(event)
        elif isinstance(event, QWheelEvent):
            self._wheel(event)
        elif isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._canvas.zoom_to(self._canvas.zoom * (1 + event.value()), event.position())
        elif isinstance(event, QHelpEvent) and kind == QEvent.Type.ToolTip:
            tips = (tip(self._canvas.to_scene(event.pos())) for tip in reversed(self._canvas.tips))
            QToolTip.showText(event.globalPos(), plain_tip(next(filter(None, tips), "")), self._canvas)
        else:
            if kind == QEvent.Type.Leave:
                self.position = None
                self._point_at(None)
            return False
        return True

    def _forget_press(self) -> None:
        self._on_drag = self._on_click = None

    def _press(self, event: QMouseEvent) -> None:
        canvas, point, button = self._canvas, self.point, event.button()
        self._forget_press()
        self._pressed_at = event.position()
        if canvas.gesture:
            if button != _Button.LeftButton:
                canvas.cancel()
        elif button != _Button.LeftButton or self.space_is_down:
            self._on_drag = lambda: Panning(canvas, point)
            self._on_click = (lambda: self.menu_wanted.emit(point)) if button == _Button.RightButton else None
        elif not any(handler(point) for handler in canvas.click_handlers):
            self._press_left(point, bool(event.modifiers() & (_Modifier.ShiftModifier | _Modifier.ControlModifier)))

    def _press_left(self, point: Point, adding: bool) -> None:
        """Selects, and sets what a drag or a click from here will do. `adding` is whether Shift or Ctrl is down."""
        raise NotImplementedError

    def _press_on(self, element_id: str, adding: bool) -> None:
        """Selects an element at once if it is not selected. Else a click, unlike a drag, changes the selection."""
        document = self._document
        if element_id not in document.selection:
            document.select([*document.selection, element_id] if adding else [element_id])
        elif adding:
            self._on_click = lambda: document.select(key for key in document.selection if key != element_id)
        else:
            self._on_click = lambda: document.select([element_id])

    def _point_at(self, point: Point | None) -> Qt.CursorShape:
        """Notes where the pointer hovers, if anywhere, and returns the cursor for it."""
        raise NotImplementedError

    def _move(self, position: QPointF) -> None:
        canvas = self._canvas
        if self._on_drag and (position - self._pressed_at).manhattanLength() >= min(
            QApplication.startDragDistance(), 5
        ):
            gesture = self._on_drag()
            self._forget_press()
            canvas.begin(gesture)
            self._edge_timer.start(25)
        if canvas.gesture:
            canvas.move_gesture(position)
        elif not self._on_drag:
            cursor = self._point_at(canvas.to_scene(position))
            canvas.setCursor(_Cursor.OpenHandCursor if self.space_is_down else cursor)

    def _release(self, event: QMouseEvent) -> None:
        click = self._on_click
        self._forget_press()
        self._edge_timer.stop()
        if self._canvas.gesture:
            self._canvas.move_gesture(event.position())
            self._canvas.finish()
        elif click:
            click()

    def _wheel(self, event: QWheelEvent) -> None:
        canvas, turn = self._canvas, event.angleDelta()
        if event.modifiers() & _Modifier.ControlModifier:
            canvas.zoom_to(canvas.zoom * 1.2 ** (turn.y() / 120), event.position())
        else:
            shift = QPointF(turn) * 0.6 if event.pixelDelta().isNull() else QPointF(event.pixelDelta())
            sideways = event.modifiers() & _Modifier.ShiftModifier and not shift.x()
            canvas.pan_by(QPointF(shift.y(), 0) if sideways else shift)
        canvas.move_gesture(event.position())

    def _scroll_at_edge(self) -> None:
        canvas, position = self._canvas, self.position
        if canvas.gesture and canvas.gesture.scrolls and position is not None:
            dx, dy = (
                max(_EDGE_PIXELS - at, 0) - max(at - size + _EDGE_PIXELS, 0)
                for at, size in ((position.x(), canvas.width()), (position.y(), canvas.height()))
            )
            if dx or dy:
                canvas.pan_by(QPointF(max(-24, min(dx, 24)), max(-24, min(dy, 24))))
                canvas.move_gesture(position)
