"""The floor plan's entries in the menus, its context menu, and what a double click does."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence

from modeler.diagram.floor import edits
from modeler.model.edits.elements import replaced
from modeler.model.elements import places
from modeler.model.fields import Point
from modeler.ui.files.file_dialogs import choose_file_to_read, usual_folder
from modeler.ui.floor.canvas import FloorCanvas
from modeler.ui.floor.pointer import FloorPointer, Tool
from modeler.ui.forms.dock import QuickProperties
from modeler.ui.forms.editors.files import as_stored
from modeler.ui.forms.editors.icon import PICTURES
from modeler.ui.shell.menus import context_menu
from modeler.ui.shell.window import FLOOR_VIEW, Window
from modeler.ui.widgets import icons
from modeler.ui.widgets.input_dialog import ask_for_text
from modeler.ui.widgets.messages import ask
from modeler.ui.widgets.user_pictures import PictureError, read_picture

_MENU = "Model/Floor plan"
_TOOLS = {
    Tool.SELECT: ("Select", "pointer"),
    Tool.PLACE: ("Place", "place"),
    Tool.PATH: ("Path", "path"),
    Tool.CONVEYOR: ("Conveyor", "conveyor"),
    Tool.SCALE: ("Set the scale", "ruler"),
    Tool.PICTURE: ("Move the picture", "move"),
}
_WITH_PLACES, _ONLY_PICTURE = "Scale them too", "Only the picture"


class FloorActions(QObject):
    """The floor plan's menu actions. Each turns to the Floor plan view."""

    def __init__(self, window: Window, canvas: FloorCanvas, pointer: FloorPointer) -> None:
        super().__init__(canvas)
        self._window, self._canvas, self.pointer, self._document = window, canvas, pointer, window.document
        window.menus.menu(_MENU, group=35)
        self.tools = {
            tool: self._add(text, partial(pointer.choose, tool), icon, 10, False)
            for tool, (text, icon) in _TOOLS.items()
        }
        group = QActionGroup(self)
        for action in self.tools.values():
            group.addAction(action)
        self.choose_picture = self._add("Choose a picture…", self._ask_for_picture, "picture", 20)
        self.remove_picture = self._add("Remove the picture", self._remove_picture, "remove", 20)
        self.place_activities = self._add("Place each activity", self._place_activities, "layout", 30)
        self.place_activities.setToolTip("Gives each activity that has no place one of its own name.")
        self.delete = self._add("Delete from the plan", self._delete, "delete", 30)
        self.delete.setShortcuts([QKeySequence("Del"), QKeySequence("Backspace")])
        self.delete.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        canvas.addAction(self.delete)
        self.heat = self._add("Heat map of traffic", canvas.update, "traffic", 40, False)
        self.heat.toggled.connect(canvas.make_room_for_heat)
        for signal in (pointer.tool_changed, self._document.changed, self._document.selection_changed):
            signal.connect(self._enable)
        self._document.loaded.connect(partial(pointer.choose, Tool.SELECT))
        window.view_changed.connect(self._enable)
        # Queued, as the program that sent the file hangs until the drop has returned.
        canvas.picture_dropped.connect(self.use_picture, Qt.ConnectionType.QueuedConnection)
        canvas.name_requested.connect(self._type_name)
        pointer.measured.connect(self._set_scale)
        pointer.menu_wanted.connect(self._show_menu)
        pointer.double_clicked.connect(self._open)
        self._enable()

    def _add(
        self, text: str, slot: Callable[[], object], icon: str, group: int, checked: bool | None = None
    ) -> QAction:
        def act() -> None:
            self._window.flushing.emit()
            self._window.show_view(FLOOR_VIEW)
            self._canvas.setFocus()
            slot()

        return self._window.add_action(_MENU, text, act, icon=icon, group=group, checked=checked)

    def _enable(self) -> None:
        model = self._document.model
        self.tools[self.pointer.tool].setChecked(True)
        for action in (self.remove_picture, self.tools[Tool.PICTURE]):
            action.setEnabled(model.floor_picture is not None)
        self.tools[Tool.SCALE].setEnabled(bool(model.floor_picture or model.places))
        self.place_activities.setEnabled(bool(edits.unplaced_activities(model)))
        self.delete.setEnabled(self._window.view == FLOOR_VIEW and bool(self._canvas.selected_here()))

    def _ask_for_picture(self) -> None:
        if file := choose_file_to_read(
            self._window, "Choose a picture of the floor", PICTURES, usual_folder(self._window)
        ):
            self.use_picture(file)

    def use_picture(self, file: Path) -> None:
        try:
            aspect = read_picture(str(file), None).aspect
        except PictureError as error:
            self._window.warn(str(error))
            return
        canvas, is_first = self._canvas, self._document.model.floor_picture is None
        model = edits.with_picture(canvas.plan, as_stored(file, self._document.folder), aspect)
        self._document.edit("Choose the floor's picture", lambda _: model)
        canvas.fit()
        if is_first:
            self.pointer.choose(Tool.SCALE)
            self._window.tell(f"Now set the scale. {Tool.SCALE.value}")

    def _remove_picture(self) -> None:
        self.pointer.choose(Tool.SELECT)
        self._document.edit("Remove the floor's picture", lambda model: replace(model, floor_picture=None))

    def _set_scale(self, start: Point, end: Point) -> None:
        canvas, drawn = self._canvas, math.dist(start, end)
        question = f"How far apart are the two points, in {self._document.model.length_unit or 'your unit of length'}?"
        if (length := ask_for_text(self._window, "Set the scale", question, f"{drawn:.4g}", _length)) is None:
            return
        answer: str | None = _WITH_PLACES
        if canvas.plan.spots and canvas.backdrop.picture:
            headline = "Scale the places and conveyors with the picture?"
            text = "Then they stay where they are on it, and the distances between them change."
            answer = ask(self._window, headline, text, _WITH_PLACES, _ONLY_PICTURE)
        if answer:
            model = edits.scaled(edits.settled(canvas.plan), start, length / drawn, answer == _WITH_PLACES)
            self._document.edit("Set the scale", lambda _: model)
            self.pointer.choose(Tool.SELECT)
            canvas.fit()

    def _place_activities(self) -> None:
        self._document.edit("Place each activity", edits.with_places_for_activities)
        self._canvas.fit()

    def _delete(self) -> None:
        model = edits.deleted(self._canvas.plan, self._canvas.selected_here())
        self._canvas.keep_view()
        self._document.edit("Delete", lambda _: model, select=())

    def _type_name(self) -> None:
        dock = self._window.workspace.docks["Properties"]
        dock.show()
        dock.raise_()
        self._window.part(QuickProperties).go_to(("name",))

    def _open(self, point: Point) -> None:
        if self.pointer.tool is not Tool.SELECT:
            return
        if element := self._canvas.element_at(point):
            self._document.dialog_requested.emit(element.id, ())
        else:
            self.pointer.add_place(point)

    def _show_menu(self, point: Point) -> None:
        canvas, document, menu = self._canvas, self._document, context_menu(self._canvas)
        element = canvas.element_at(point)
        if not (element and element.id in document.selection):
            document.select([element.id] if element else [])
        if element is None:
            menu.addAction(icons.icon("place"), "Add a place here", partial(self.pointer.add_place, point))
            menu.addActions([self.choose_picture, self.heat])
        else:
            menu.addAction(
                icons.icon("settings"), "Properties…", lambda: document.dialog_requested.emit(element.id, ())
            )
            if isinstance(element, places.Path) and element.one_way:
                turned = replace(element, from_=element.to, to=element.from_)
                menu.addAction("Reverse", lambda: document.edit("Reverse", lambda model: replaced(model, [turned])))
            if element.id in canvas.plan.belts and canvas.misfit_of(element.id):
                fitted = edits.with_drawn_length(canvas.plan, element.id)
                title = "Take the length from the drawing"
                menu.addAction(title, lambda: document.edit(title, lambda _: fitted))
            if element.id in canvas.plan.belts and (path := canvas.sheet.line_at(point, only_paths=True)):
                menu.addAction("Select the path beneath", partial(document.select, [path[0]]))
            menu.addAction(self.delete)
        menu.popup(canvas.mapToGlobal(canvas.to_view(point).toPoint()))


def _length(text: str) -> float:
    try:
        length = float(text)
    except ValueError:
        length = math.nan
    if not 1e-3 <= length <= 1e7:
        raise ValueError("Give a number from 0.001 to 10000000, such as 12.5.")
    return length
