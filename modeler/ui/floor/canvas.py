"""The floor plan's view of the document. Its coordinates are those of the floor."""

import math
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QHideEvent, QPainter, QShowEvent

from modeler.diagram.floor.plan import Plan
from modeler.diagram.floor.sheet import BELT_WIDTH, PATH_WIDTH, Sheet, scale_bar, whole_area
from modeler.diagram.floor.traffic import DISTANCES_ROOM, has_travellers
from modeler.diagram.geometry import Box, around, between
from modeler.diagram.rendering.primitives import Icon, Line, Mark, Rect, Text
from modeler.diagram.rendering.text_metrics import wrapped
from modeler.model.data.loader import Data
from modeler.model.elements.base import Element
from modeler.model.elements.looks import PICTURE_SUFFIXES
from modeler.model.elements.places import Place
from modeler.model.fields import Point
from modeler.model.figures import rounded
from modeler.model.fixed_values import fixed
from modeler.model.model import Model
from modeler.ui.canvas.editing_view import EditingView
from modeler.ui.canvas.handles import draw_grips
from modeler.ui.canvas.painting import draw
from modeler.ui.floor.painting import Backdrop, backdrop_of, draw_floor
from modeler.ui.shell.document import Document
from modeler.ui.widgets.theme import theme

_MARGIN, _LEGEND_ROOM = 10, 38
_INVITATION = (
    "Drop a picture of the floor here: PNG, JPEG or SVG.",
    "Or start without one: choose Place each activity, or the Place tool.",
)


class FloorCanvas(EditingView):
    """Shows the floor plan and the selection on it. It follows the document only while it is on show."""

    plan_changed = Signal()
    name_requested = Signal()
    """The selected place is new, and the user will want to type its name."""
    picture_dropped = Signal(object)
    """A picture was dropped on it. Gives the file's `Path`."""

    is_dotted = False
    zoom_range = (0.1, 60)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.plan, self.backdrop = Plan(Model(), Data()), Backdrop()
        self._sheet: Sheet | None = None
        self._is_new, self._shows_heat = True, False
        self.setAccessibleName("Floor plan")
        self.setAcceptDrops(True)
        self.overlays.append(self._paint_selection)
        self.overlays.append(self._paint_notes)
        document.loaded.connect(lambda: setattr(self, "_is_new", True))
        document.changed.connect(self._follow_edit)
        document.problems_changed.connect(self._follow_data)
        document.revealed.connect(self._reveal)

    @property
    def sheet(self) -> Sheet:
        if not (self._sheet and self._sheet.plan is self.plan and self._sheet.zoom == self.zoom):
            self._sheet = Sheet(self.plan, self.zoom, self.backdrop.picture is not None)
        return self._sheet

    def element_at(self, point: Point) -> Element | None:
        """The place, path or conveyor at a point, or the block that stands at the end of a conveyor."""
        model = self.plan.model
        spot = self.sheet.spot_at(point)
        if spot and (element := model.place_named.get(spot) or next(iter(self.plan.blocks_at(spot)), None)):
            return element
        line = None if spot else self.sheet.line_at(point)
        return model.by_id[line[0]] if line else None

    def selected_here(self) -> list[str]:
        """The ids of the selected places, paths and conveyors."""
        return [each.id for each in self.document.selected if isinstance(each, Place) or each.id in self.sheet.lines]

    def snapped(self, point: Point, others: tuple[Point, ...]) -> Point:
        """A point with round coordinates, in line with any of the others that it is nearly in line with."""
        digits, reach = -math.floor(math.log10(3 / self.zoom)), 6 / self.zoom

        def along(axis: int) -> float:
            nearest = min((other[axis] for other in others), key=lambda each: abs(each - point[axis]), default=math.inf)
            return nearest if abs(nearest - point[axis]) <= reach else round(point[axis], digits)

        return along(0), along(1)

    def length_text(self, length: float) -> str:
        return f"{rounded(length)} {self.plan.model.length_unit}".strip()

    def misfit_of(self, conveyor_id: str) -> str:
        """Says that a conveyor is drawn with another length than it has. Empty if they agree."""
        conveyor, drawn = self.plan.conveyors[conveyor_id], self.plan.belts[conveyor_id].length
        length = fixed(self.plan.model, conveyor.length)
        if not drawn or not length > 0 or math.isclose(length, drawn, rel_tol=0.005):
            return ""
        return f"{conveyor.name} is {self.length_text(length)} long, and is drawn as {self.length_text(drawn)}."

    def preview(self, model: Model) -> None:
        if model is not self.plan.model:
            self._show(model)

    def _show(self, model: Model) -> None:
        self.plan = Plan(model, replace(self.document.data, folder=self.document.folder))
        self.backdrop = backdrop_of(self.plan)
        self.redraw()
        self.plan_changed.emit()

    def fit(self) -> None:
        area = whole_area(self.plan, self.backdrop.box, self._room)
        self.actual_zoom = self.zoom_for(area)
        self.set_view(self.actual_zoom, area.centre, QPointF(*(_MARGIN + side / 2 for side in self._room)))
        self._fitted = area

    def make_room_for_heat(self, shows_heat: bool) -> None:
        self._shows_heat = shows_heat
        if self._fitted:
            self.fit()

    def fit_to(self, box: Box) -> None:
        """The room that names and queues need depends on the widget's size, so it works the area out again."""
        self.fit()

    @property
    def _room(self) -> Point:
        card = DISTANCES_ROOM if self._shows_heat and has_travellers(self.plan.model) else 0
        return max(self.width() - 2 * _MARGIN - card, 160), self.height() - 2 * _MARGIN - _LEGEND_ROOM

    def zoom_for(self, box: Box) -> float:
        return min(self._room[0] / max(box.width, 1e-6), self._room[1] / max(box.height, 1e-6))

    def showEvent(self, event: QShowEvent) -> None:
        self.document.check_if_due()
        self._show(self.document.model)
        if self._is_new or self._fitted:
            self._is_new = False
            self.fit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.cancel()

    def _follow_edit(self) -> None:
        if not self.isVisible():
            return
        self._set_gesture(None)
        self.preview(self.document.model)
        if (bounds := self.plan.bounds) and not bounds.meets(self.visible_box):
            self.fit()

    def _follow_data(self) -> None:
        """A table of distances may have been read, or the picture's file may have changed."""
        if self.isVisible() and not self.gesture:
            before = (self.plan.spots, self.backdrop)
            self._show(self.document.model)
            if self._fitted and before != (self.plan.spots, self.backdrop):
                self.fit()

    def _reveal(self, element_id: str) -> None:
        place = self.plan.model.by_id.get(element_id)
        if self.isVisible() and isinstance(place, Place):
            self.bring_into_view(between(*[self.plan.spots[place.name]] * 2))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(_picture_in(event) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        if file := _picture_in(event):
            event.acceptProposedAction()
            self.picture_dropped.emit(file)

    def draw_area(self, painter: QPainter, area: Box) -> None:
        draw_floor(painter, self.sheet, self.backdrop, theme.is_dark)

    def to_sheet(self, painter: QPainter) -> None:
        """Turns a painter from the floor's coordinates to the sheet's."""
        painter.scale(1 / self.sheet.scale, 1 / self.sheet.scale)

    def _paint_selection(self, painter: QPainter) -> None:
        sheet, selected = self.sheet, self.document.selected
        lines = {each.id: sheet.lines[each.id] for each in selected if each.id in sheet.lines}
        spots = (each.name if isinstance(each, Place) else self.plan.stops.get(each.id, "") for each in selected)
        rings = [around(sheet.spots[spot], 22, 22) for spot in spots if spot in sheet.spots]
        self.to_sheet(painter)
        draw(painter, [Rect(ring, 11, "", "accent", 2) for ring in rings])
        painter.setOpacity(0.4)
        for key, line in lines.items():
            draw(painter, [Line(line, "accent", (BELT_WIDTH if key in self.plan.belts else PATH_WIDTH) + 2)])
        painter.setOpacity(1)
        for key in lines.keys() & self.plan.belts.keys():
            draw_grips(painter, list(lines[key][1:-1]), sheet.size, 4.5)
            draw_grips(painter, [between(*leg).centre for leg in pairwise(lines[key])], sheet.size, 2.5)

    def _paint_notes(self, painter: QPainter) -> None:
        painter.resetTransform()
        marks: list[Mark] = []
        x, y = self.width() / 2, self.height() / 2
        if self.backdrop.fault:
            lines = wrapped(f"{self.backdrop.fault} The model runs without it.", 12, min(self.width() - 60, 640), 3)
            card = around((x, 22 + 8 * len(lines)), min(self.width() - 40, 660), 16 * len(lines) + 14)
            marks.append(Rect(card, 8, "warning_soft", "warning", 1))
            marks += (Text((x, card.top + 19 + 16 * row), line, 12) for row, line in enumerate(lines))
        elif not (self.plan.spots or self.backdrop.picture):
            marks.append(Icon(around((x, y - 50), 44, 44), "picture", "disabled"))
            marks += (Text((x, y + 22 * row), line, 13, "muted") for row, line in enumerate(_INVITATION))
        if self.plan.spots or self.backdrop.picture:
            marks += scale_bar(self.zoom, self.plan.model.length_unit, (self.width() - 20, self.height() - 20))
        draw(painter, marks)


def _picture_in(event: QDropEvent) -> Path | None:
    files = (Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
    return next((file for file in files if file.suffix.lower() in PICTURE_SUFFIXES), None)
