"""What the mouse and the keys do on the floor plan, with each tool."""

import math
from collections.abc import Callable, Iterator
from enum import Enum
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent

from modeler.diagram.floor import edits
from modeler.diagram.geometry import Box, between
from modeler.model.elements.blocks import Conveyor
from modeler.model.elements.places import Path, Place
from modeler.model.fields import Point
from modeler.model.ways import length_of
from modeler.ui.canvas.editing_view import Gesture
from modeler.ui.canvas.gestures.pan_and_select import Framing
from modeler.ui.canvas.keyboard import ARROWS
from modeler.ui.canvas.view_pointer import ViewPointer
from modeler.ui.floor import gestures
from modeler.ui.floor.canvas import FloorCanvas

_Cursor = Qt.CursorShape
_GRIP_PIXELS, _NUDGE_PIXELS = 8, 5


class Tool(Enum):
    """What the left button does, with the advice that goes with it."""

    SELECT = "Drag places and conveyors to move them. In a run, click a token to see why it waits."
    PLACE = "Click where a place is, and type its name."
    PATH = "Drag from one place to another. To go round a corner, click the first place, each corner, and the last."
    CONVEYOR = "Drag from its start to its end. Or click each corner, and the last one twice."
    SCALE = "Click two points whose distance you know, such as the ends of a wall."
    PICTURE = "Drag the picture until it lies under the places."


class FloorPointer(ViewPointer[FloorCanvas]):
    """The mouse and keys on the floor plan. It selects, moves and draws with the tool that is chosen."""

    tool_changed = Signal()
    measured = Signal(object, object)
    """Two points were picked with the scale tool."""

    def __init__(self, canvas: FloorCanvas) -> None:
        super().__init__(canvas)
        self.tool = Tool.SELECT
        canvas.tips.append(self._tip)
        canvas.click_handlers.append(self._use_tool)

    def choose(self, tool: Tool) -> None:
        self._canvas.cancel()
        self.tool = tool
        self.tool_changed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonDblClick and isinstance(self._canvas.gesture, gestures.Drawing):
            return True  # Its release ends the line.
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            return self._press_key(event)
        return super().eventFilter(watched, event)

    def _press_key(self, event: QKeyEvent) -> bool:
        canvas, document = self._canvas, self._document
        if event.key() == Qt.Key.Key_Escape:
            if canvas.gesture:
                canvas.cancel()
            else:
                document.select(()) if self.tool is Tool.SELECT else self.choose(Tool.SELECT)
        elif (side := ARROWS.get(event.key())) and (ids := canvas.selected_here()):
            step = 10 ** math.floor(math.log10(_NUDGE_PIXELS / canvas.zoom) + 0.3)
            model = edits.settled(canvas.plan, bool(canvas.plan.belts.keys() & ids))
            model = edits.moved(model, ids, edits.shifting((side[0] * step, side[1] * step)))
            canvas.keep_view()
            document.edit("Move", lambda _: model, merge=("nudge", document.selection))
        elif side:
            canvas.pan_by(QPointF(*side) * -60)
        else:
            return False
        return True

    def _use_tool(self, point: Point) -> bool:
        """Takes the press if a drawing tool is chosen, so that no token under it is selected."""
        canvas, start = self._canvas, (gestures.point_on_plan(self._canvas, point),)
        if self.tool is Tool.SELECT or (self.tool is Tool.PLACE and canvas.sheet.spot_at(point)):
            return False
        if self.tool is Tool.PLACE:
            self._on_click = lambda: self.add_place(point)
        elif self.tool is Tool.PICTURE:
            self._on_drag = lambda: gestures.moving_picture(canvas, point)
        else:
            kind = gestures.DrawingPath if self.tool is Tool.PATH else gestures.DrawingConveyor

            def line(is_drag: bool) -> Gesture:
                is_scale = self.tool is Tool.SCALE
                return (
                    gestures.Measuring(canvas, point, self.measured.emit) if is_scale else kind(canvas, start, is_drag)
                )

            self._on_drag, self._on_click = lambda: line(True), lambda: canvas.begin(line(False))
        return True

    def add_place(self, point: Point) -> None:
        canvas = self._canvas
        model, place = edits.with_place(edits.settled(canvas.plan), gestures.point_on_plan(canvas, point))
        canvas.keep_view()
        self._document.edit("Add a place", lambda _: model, select=[place.id])
        canvas.name_requested.emit()

    def _press_left(self, point: Point, adding: bool) -> None:
        canvas, document = self._canvas, self._document
        if grip := self._grip_at(point):
            self._on_drag = grip
            return
        element, spot = canvas.element_at(point), canvas.sheet.spot_at(point)
        if element:
            self._press_on(element.id, adding)
        elif spot:
            document.select(())
        else:
            self._on_drag = lambda: Framing(canvas, point, adding, self._within)
            self._on_click = None if adding else lambda: document.select(())
        if held := spot or (isinstance(element, Conveyor) and canvas.plan.ends[element.id].start):
            self._on_drag = lambda: gestures.moving(canvas, held, point)

    def _within(self, frame: Box) -> Iterator[str]:
        plan = self._canvas.plan
        yield from (place.id for place in plan.model.places if frame.holds(plan.spots[place.name]))
        yield from (key for key, belt in plan.belts.items() if all(map(frame.holds, belt.points)))

    def _grip_at(self, point: Point) -> Callable[[], Gesture] | None:
        """The drag of a corner of the selected conveyor, or of the middle of a leg, which makes a new corner."""
        canvas, selection = self._canvas, self._document.selection
        if len(selection) != 1 or not (belt := canvas.plan.belts.get(selection[0])):
            return None
        course = belt.points
        grips = [(corner, course[:index], course[index + 1 :]) for index, corner in enumerate(course)][1:-1]
        grips += [(between(*leg).centre, course[:at], course[at:]) for at, leg in enumerate(pairwise(course), 1)]
        grip = next((grip for grip in grips if math.dist(grip[0], point) * canvas.zoom <= _GRIP_PIXELS), None)
        return grip and (lambda: gestures.bending(canvas, selection[0], grip[1], grip[2]))

    def _point_at(self, point: Point | None) -> Qt.CursorShape:
        if self.tool is not Tool.SELECT:
            return _Cursor.OpenHandCursor if self.tool is Tool.PICTURE else _Cursor.CrossCursor
        return _Cursor.SizeAllCursor if point and self._grip_at(point) else _Cursor.ArrowCursor

    def _tip(self, point: Point) -> str | None:
        canvas, element = self._canvas, self._canvas.element_at(point)
        if isinstance(element, Path) and (length := length_of(canvas.plan.model, element)) is not None:
            return f"{element.label}: {canvas.length_text(length)}"
        if isinstance(element, Place):
            return "\n".join([element.name, *(f"• {each.name}" for each in canvas.plan.blocks_at(element.name)[:10])])
        if isinstance(element, Conveyor):
            return canvas.misfit_of(element.id) or element.name
        return element.label if element else None
