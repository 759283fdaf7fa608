"""What the left button does on the diagram's shapes and flows."""

import math
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from modeler.diagram.geometry import Box
from modeler.diagram.rendering.shapes import Form, form_of
from modeler.diagram.routing.orthogonal import SIDES, port
from modeler.model.elements.base import Shape
from modeler.model.elements.blocks import Block
from modeler.model.elements.flows import Flow
from modeler.model.fields import Point
from modeler.ui.canvas.canvas import Canvas
from modeler.ui.canvas.editing_view import Gesture
from modeler.ui.canvas.gestures.connecting import Connecting, Reconnecting
from modeler.ui.canvas.gestures.moving import Moving
from modeler.ui.canvas.gestures.pan_and_select import Framing
from modeler.ui.canvas.gestures.reshaping import Bending, Resizing
from modeler.ui.canvas.handles import corners, draw_grips
from modeler.ui.canvas.view_pointer import ViewPointer

_Cursor = Qt.CursorShape
_GRIP_PIXELS = 8


class Pointer(ViewPointer[Canvas]):
    """The mouse on the canvas. It selects, moves, connects and reshapes what is under it."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._hovered: str | None = None
        canvas.overlays.append(self._paint_ports)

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
            self._on_drag = lambda: Framing(canvas, point, adding, self._within)
            self._on_click = None if adding else lambda: document.select(())
        else:
            self._press_on(element.id, adding)
            self._on_drag = lambda: (
                Bending(canvas, element, point) if isinstance(element, Flow) else Moving(canvas, element, point)
            )

    def _within(self, frame: Box) -> list[str]:
        page = self._canvas.page
        shapes = [key for key in page.shapes_in(frame) if frame.holds(page.boxes[key].centre)]
        return [*shapes, *(lane.id for lane in page.lanes if frame.encloses(page.boxes[lane.id]))]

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

    def _point_at(self, point: Point | None) -> Qt.CursorShape:
        self._hover(point and self._canvas.page.shape_at(point, 14))
        if point and self._grip_at(point):
            return _Cursor.SizeAllCursor
        return _Cursor.CrossCursor if point and self._edge_at(point) else _Cursor.ArrowCursor

    def _hover(self, shape: Shape | None) -> None:
        hovered = shape.id if isinstance(shape, Block) and shape.outlets else None
        if hovered != self._hovered:
            self._hovered = hovered
            self._canvas.update()

    def _paint_ports(self, painter: QPainter) -> None:
        canvas = self._canvas
        if not canvas.gesture and canvas.zoom >= 0.3 and (box := canvas.page.boxes.get(self._hovered or "")):
            draw_grips(painter, [port(box, side, 2) for side in SIDES], canvas.zoom)
