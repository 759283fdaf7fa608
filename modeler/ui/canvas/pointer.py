"""Turns what the mouse and wheel do on the canvas into gestures."""

import math
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QNativeGestureEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from modeler.diagram.rendering.shapes import Form, form_of
from modeler.diagram.routing.orthogonal import SIDES, port
from modeler.model.elements.base import Shape
from modeler.model.elements.blocks import Block
from modeler.model.elements.flows import Flow
from modeler.model.fields import Point
from modeler.ui.canvas.canvas import Canvas, Gesture
from modeler.ui.canvas.gestures.connecting import Connecting, Reconnecting
from modeler.ui.canvas.gestures.moving import Moving
from modeler.ui.canvas.gestures.pan_and_select import Framing, Panning
from modeler.ui.canvas.gestures.reshaping import Bending, Resizing
from modeler.ui.canvas.handles import corners, draw_grips
from modeler.ui.widgets.messages import plain_tip

_Button, _Modifier, _Cursor = Qt.MouseButton, Qt.KeyboardModifier, Qt.CursorShape
_GRIP_PIXELS = 8
_EDGE_PIXELS = 16


class Pointer(QObject):
    """The canvas's event filter for the mouse and wheel. It selects, zooms, shows tooltips and starts gestures."""

    menu_wanted = Signal(object)
    """The context menu is asked for at this point of the diagram."""
    double_clicked = Signal(object)
    """The left button was double-clicked at this point of the diagram."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._canvas, self._document = canvas, canvas.document
        self.position: QPointF | None = None
        """Where the pointer is, while it is over the canvas."""
        self.space_is_down = False
        self._pressed_at = QPointF()
        self._on_drag: Callable[[], Gesture] | None = None
        self._on_click: Callable[[], object] | None = None
        self._hovered: str | None = None
        self._edge_timer = QTimer(self)
        self._edge_timer.timeout.connect(self._scroll_at_edge)
        canvas.overlays.append(self._paint_ports)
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
                self._hover(None)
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
        canvas, document = self._canvas, self._document
        if grip := self._grip_at(point):
            self._on_drag = grip
            return
        element = canvas.page.element_at(point, 6 / canvas.zoom)
        edge = None if adding else self._edge_at(point)
        if edge:
            self._on_drag = lambda: Connecting(canvas, edge)
            self._on_click = lambda: document.select([(element or edge).id])
        elif element is None:
            self._on_drag = lambda: Framing(canvas, point, adding)
            self._on_click = None if adding else lambda: document.select(())
        else:
            if element.id not in document.selection:
                document.select([*document.selection, element.id] if adding else [element.id])
            elif adding:
                self._on_click = lambda: document.select(key for key in document.selection if key != element.id)
            else:
                self._on_click = lambda: document.select([element.id])
            self._on_drag = lambda: (
                Bending(canvas, element, point) if isinstance(element, Flow) else Moving(canvas, element, point)
            )

    def _grip_at(self, point: Point) -> Callable[[], Gesture] | None:
        canvas, page, selection = self._canvas, self._canvas.page, self._document.selection
        key, reach = selection[0] if len(selection) == 1 else "", _GRIP_PIXELS / canvas.zoom
        if route := page.routes.get(key):
            if min(math.dist(point, route[0]), math.dist(point, route[-1])) <= reach:
                at_source = math.dist(point, route[0]) < math.dist(point, route[-1])
                return lambda: Reconnecting(canvas, page.flows[key], at_source)
        elif key in page.shapes and form_of(page.shapes[key]) in (Form.LANE, Form.NOTE):
            is_near = any(math.dist(point, corner) <= reach for corner in corners(page.boxes[key]))
            return (lambda: Resizing(canvas, page.shapes[key], point)) if is_near else None
        return None

    def _edge_at(self, point: Point) -> Block | None:
        """The block on whose rim the point is. Small shapes keep most of their inside for moving them."""
        page, zoom = self._canvas.page, self._canvas.zoom
        block = page.shape_at(point, min(_GRIP_PIXELS / zoom, 14))
        if isinstance(block, Block) and zoom >= 0.3:
            box = page.boxes[block.id]
            if not box.grown(-min(5 / zoom, box.height / 9)).holds(point):
                return block
        return None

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
            point = canvas.to_scene(position)
            self._hover(canvas.page.shape_at(point, 14))
            is_grip, is_edge = self._grip_at(point), self._edge_at(point)
            cursor = _Cursor.SizeAllCursor if is_grip else _Cursor.CrossCursor if is_edge else _Cursor.ArrowCursor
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

    def _hover(self, shape: Shape | None) -> None:
        hovered = shape.id if isinstance(shape, Block) and shape.outlets else None
        if hovered != self._hovered:
            self._hovered = hovered
            self._canvas.update()

    def _paint_ports(self, painter: QPainter) -> None:
        canvas = self._canvas
        if not canvas.gesture and canvas.zoom >= 0.3 and (box := canvas.page.boxes.get(self._hovered or "")):
            draw_grips(painter, [port(box, side, 2) for side in SIDES], canvas.zoom)
