"""The mouse's gestures on the floor plan: moving what is there, and drawing paths, conveyors and the scale."""

import math
from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from modeler.diagram.floor import edits
from modeler.diagram.floor.plan import Track
from modeler.diagram.geometry import nearest_between
from modeler.diagram.rendering.primitives import Line
from modeler.model.elements.places import Path, Place
from modeler.model.fields import Point
from modeler.model.model import Model
from modeler.ui.canvas.editing_view import Gesture
from modeler.ui.canvas.handles import draw_grips, draw_hint
from modeler.ui.canvas.painting import draw
from modeler.ui.floor.canvas import FloorCanvas

_SAME_PIXELS = 6
"""Two clicks that are nearer than this count as on the same point."""


class Dragging(Gesture):
    """A drag that shows the model as it would be, and makes that one undo step when it ends."""

    cursor = Qt.CursorShape.ClosedHandCursor

    def __init__(
        self, canvas: FloorCanvas, title: str, change: Callable[[Model, Point], Model], with_ends: bool = False
    ) -> None:
        """`change` makes the model for a position of the pointer from the one before the drag."""
        self._canvas, self._title, self._change = canvas, title, change
        self._before = self._model = edits.settled(canvas.plan, with_ends)
        self._courses = {key: belt.points for key, belt in canvas.plan.belts.items()}
        canvas.keep_view()

    def move(self, point: Point) -> None:
        self._model = self._change(self._before, point)
        self._canvas.preview(self._model)

    def finish(self) -> None:
        canvas = self._canvas
        if self._model != self._before:
            canvas.document.edit(self._title, lambda _: self._model)
            changed = (key for key, belt in canvas.plan.belts.items() if belt.points != self._courses.get(key))
            if misfit := next(filter(None, map(canvas.misfit_of, changed)), ""):
                canvas.remarked.emit(f"{misfit} To make them agree, right-click it.")


def moving(canvas: FloorCanvas, spot: str, start: Point) -> Gesture:
    """Drags a spot, which lines up with the others, and the selection with it."""
    plan, ids = canvas.plan, canvas.selected_here()
    is_end = spot not in plan.model.place_named
    if is_end and not plan.belts.keys() & ids:
        ids = [edits.places_for_ends(plan)[spot].id]
    along = {spot, *(end for key in ids for end in plan.ends.get(key, ()))}
    along.update(place.name for place in plan.model.places if place.id in ids)
    (x, y), guides = plan.spots[spot], tuple(at for key, at in plan.spots.items() if key not in along)

    def change(model: Model, point: Point) -> Model:
        to = canvas.snapped((x + point[0] - start[0], y + point[1] - start[1]), guides)
        return edits.moved(model, ids, edits.shifting((to[0] - x, to[1] - y)))

    return Dragging(canvas, "Move", change, is_end or bool(plan.belts.keys() & ids))


def bending(canvas: FloorCanvas, conveyor_id: str, before: tuple[Point, ...], after: tuple[Point, ...]) -> Gesture:
    """Drags the corner of a conveyor that lies between these points of its line. It goes if it lands in line."""

    def change(model: Model, point: Point) -> Model:
        point = canvas.snapped(point, (*before, *after))
        is_spare = math.dist(point, nearest_between(before[-1], after[0], point)) * canvas.zoom < _SAME_PIXELS
        return edits.with_bends(model, conveyor_id, (*before[1:], *([] if is_spare else [point]), *after[:-1]))

    return Dragging(canvas, "Reshape the conveyor", change, with_ends=True)


def moving_picture(canvas: FloorCanvas, start: Point) -> Gesture:
    def change(model: Model, point: Point) -> Model:
        if not (picture := model.floor_picture):
            return model
        corner = edits.shifting((point[0] - start[0], point[1] - start[1]))(picture.corner)
        return replace(model, floor_picture=replace(picture, corner=corner))

    return Dragging(canvas, "Move the picture", change)


class Drawing(Gesture):
    """A line from the points so far to the pointer, with its length. It ends on the next click, or with the drag."""

    cursor = Qt.CursorShape.CrossCursor
    advice = ""

    def __init__(self, canvas: FloorCanvas, points: tuple[Point, ...], is_drag: bool) -> None:
        self._canvas, self._points, self._is_drag = canvas, points, is_drag
        self._end = self._pointer = points[-1]

    @property
    def _has_left(self) -> bool:
        return math.dist(self._points[-1], self._end) * self._canvas.zoom > _SAME_PIXELS

    def _settled(self) -> Model:
        plan = self._canvas.plan
        free_ends = {at for key, at in plan.spots.items() if key not in plan.model.place_named}
        return edits.settled(plan, bool(free_ends & {self._points[0], self._end}))

    def move(self, point: Point) -> None:
        self._pointer, self._end = point, point_on_plan(self._canvas, point, self._points)

    def paint(self, painter: QPainter) -> None:
        canvas, points = self._canvas, (*self._points, self._end)
        hint = canvas.length_text(Track(points).length) + ("" if self._is_drag else self.advice)
        line = tuple(map(canvas.sheet.at, points))
        canvas.to_sheet(painter)
        draw(painter, [Line(line, "accent", 2.5)])
        draw_grips(painter, list(line), canvas.sheet.size)
        draw_hint(painter, line[-1], hint)


def point_on_plan(canvas: FloorCanvas, point: Point, also: tuple[Point, ...] = ()) -> Point:
    """The spot at a point, or else the point in line with the others."""
    spot = canvas.sheet.spot_at(point)
    return canvas.plan.spots[spot] if spot else canvas.snapped(point, (*canvas.plan.spots.values(), *also))


class DrawingPath(Drawing):
    """Draws a path. An end that is on no place gets a junction, from which the next click goes on."""

    advice = " · Esc ends"

    def finish(self) -> None:
        canvas = self._canvas
        if not self._has_left:
            return
        model, origin, _ = self._place_at(self._settled(), self._points[0])
        model, goal, goes_on = self._place_at(model, self._end)
        if origin.name != goal.name:
            model, path = edits.with_path(model, origin.name, goal.name)
            canvas.keep_view()
            canvas.document.edit("Add a path", lambda _: model, select=[path.id])
            if goes_on and not self._is_drag:
                canvas.begin(DrawingPath(canvas, (self._end,), False))

    def _place_at(self, model: Model, point: Point) -> tuple[Model, Place, bool]:
        """The place at a point, which is added if need be, and whether that lies on open floor."""
        if place := next((place for place in model.places if place.at == point), None):
            return model, place, False
        line = self._canvas.sheet.line_at(point)
        if line and isinstance(path := model.by_id[line[0]], Path) and path == self._canvas.plan.model.by_id[path.id]:
            return *edits.with_junction_on(model, path, edits.shifting((0, 0))(line[2])), False
        return *edits.with_place(model, point, is_junction=True), True


class DrawingConveyor(Drawing):
    """Draws a conveyor with a drag, or from corner to corner until a place or the last corner is clicked."""

    advice = " · click twice to end"

    def finish(self) -> None:
        canvas, course = self._canvas, (*self._points, self._end) if self._has_left else self._points
        if self._has_left and not self._is_drag and not canvas.sheet.spot_at(self._pointer):
            canvas.begin(DrawingConveyor(canvas, course, False))
        elif len(course) > 1:
            model, key = edits.with_conveyor(self._settled(), course)
            canvas.keep_view()
            canvas.document.edit("Add a conveyor", lambda _: model, select=[key])
            canvas.remarked.emit(f"{model.by_id[key].name} is a block too. Give it its flows in the Model view.")


class Measuring(Drawing):
    """Picks the two points whose distance the user knows."""

    def __init__(self, canvas: FloorCanvas, start: Point, measured: Callable[[Point, Point], None]) -> None:
        super().__init__(canvas, (start,), True)
        self._measured = measured

    def move(self, point: Point) -> None:
        self._end = point

    def finish(self) -> None:
        if self._has_left:
            self._measured(self._points[0], self._end)
