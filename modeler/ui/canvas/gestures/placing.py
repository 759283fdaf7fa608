"""Bringing a new shape from the palette."""

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from modeler.diagram.edits.adding import lane_box
from modeler.diagram.layout.lanes import with_box
from modeler.diagram.rendering.renderer import shape_marks
from modeler.model.elements.base import Shape
from modeler.model.elements.resources import Lane
from modeler.model.fields import Point
from modeler.ui.canvas.adding import drop
from modeler.ui.canvas.canvas import Canvas
from modeler.ui.canvas.editing_view import Gesture
from modeler.ui.canvas.gestures.drop_target import DropTarget
from modeler.ui.canvas.painting import draw


class Placing(Gesture):
    """The gesture that brings a new shape from the palette and drops it on the canvas."""

    cursor = Qt.CursorShape.DragCopyCursor

    def __init__(self, canvas: Canvas, template: Shape) -> None:
        self._canvas, self._template = canvas, template
        self._drop_target = DropTarget(canvas)
        self._is_over_canvas = False
        self.scrolls = False

    def move(self, point: Point) -> None:
        self._is_over_canvas = self._canvas.visible_box.holds(point)
        self._drop_target.snap(point)
        self._drop_target.aim(self._template, point, may_insert=True)

    def finish(self) -> None:
        if self._is_over_canvas:
            drop(
                self._canvas, self._template, self._drop_target.position, self._drop_target.flow, self._drop_target.user
            )

    def paint(self, painter: QPainter) -> None:
        if self._is_over_canvas:
            document, position = self._canvas.document, self._drop_target.position
            ghost = replace(self._template, position=position)
            if isinstance(ghost, Lane):
                ghost = with_box(ghost, lane_box(document.model, position, document.page))
            painter.setOpacity(0.15 if self._drop_target.user else 0.55 if isinstance(ghost, Lane) else 0.9)
            draw(painter, shape_marks(ghost, document.model), self._canvas.zoom)
            painter.setOpacity(1)
            self._drop_target.paint(painter)
