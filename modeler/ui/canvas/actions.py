"""The canvas's entries in the menus, its context menu, and what a double click does."""

from collections.abc import Callable
from functools import partial
from typing import Any, get_args

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from modeler.diagram.edits.arranging import Edge
from modeler.diagram.rendering.shapes import icon_of
from modeler.model.edits.assigning import assigned
from modeler.model.elements.blocks import Block, Subprocess
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Lane
from modeler.model.fields import Point
from modeler.model.model import Note
from modeler.ui.canvas.block_search import search
from modeler.ui.canvas.canvas import Canvas
from modeler.ui.canvas.clipboard import Clipboard
from modeler.ui.canvas.commands import Commands
from modeler.ui.canvas.editing_view import EditingView
from modeler.ui.canvas.pointer import Pointer
from modeler.ui.shell.menus import context_menu
from modeler.ui.shell.window import MODEL_VIEW, Window
from modeler.ui.widgets import icons
from modeler.ui.widgets.messages import as_written

_Key = QKeySequence.StandardKey
_ZOOM_STEP = 1.25


class Actions(QObject):
    """The canvas's menu actions. Edit shortcuts work only while the canvas has the focus, so fields keep theirs."""

    def __init__(self, window: Window, canvas: Canvas, pointer: Pointer) -> None:
        super().__init__(canvas)
        self._window, self._canvas, self._pointer, self._document = window, canvas, pointer, window.document
        self.commands = Commands(canvas)
        self._conditions: dict[QAction, Callable[[], object]] = {}
        self._add_editing()
        self._add_building()
        self._add_arranging()
        self._add_viewing()
        for signal in (self._document.selection_changed, self._document.changed):
            signal.connect(self._enable)
        window.view_changed.connect(self._enable)
        pointer.menu_wanted.connect(self._show_menu)
        pointer.double_clicked.connect(self._open)
        self._enable()

    def _add(
        self, menu: str, text: str, slot: Callable[[], object], when: Callable[[], object], **more: Any
    ) -> QAction:
        action = self._window.add_action(menu, text, slot, **more)
        if menu == "Edit":
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self._canvas.addAction(action)
        self._conditions[action] = when
        return action

    def _enable(self) -> None:
        for action, when in self._conditions.items():
            action.setEnabled(self._window.view == MODEL_VIEW and bool(when()))
        for action in (self.zoom_in, self.zoom_out, self.actual_size, self.fit):
            action.setEnabled(self._window.shows_workspace)

    @property
    def _view(self) -> EditingView:
        """The canvas or the floor plan, whichever is on show."""
        view = self._window.workspace.drawings.currentWidget()
        return view if isinstance(view, EditingView) else self._canvas

    def show_zoom(self) -> None:
        self.actual_size.setIconText(f"{self._view.zoom / self._view.actual_zoom:.0%}")

    def _add_editing(self) -> None:
        do, add = self.commands, partial(self._add, "Edit", group=20)
        clipboard = Clipboard(self._canvas, self._pointer)

        def copyable() -> bool:
            return any(not isinstance(element, Flow) for element in self._document.selected)

        self.cut = add("Cu&t", clipboard.cut, copyable, icon="cut", shortcut=_Key.Cut)
        self.copy = add("&Copy", clipboard.copy, copyable, icon="copy", shortcut=_Key.Copy)
        self.paste = add("&Paste", clipboard.paste, _always, icon="paste", shortcut=_Key.Paste)
        self.duplicate = add("Dup&licate", clipboard.duplicate, copyable, icon="duplicate", shortcut="Ctrl+D")
        self.delete = add("&Delete", do.delete, lambda: self._document.selection, icon="delete", shortcut=_Key.Delete)
        self.delete.setShortcuts([QKeySequence("Del"), QKeySequence("Backspace")])
        self.select_all = add("Select &all", do.select_all, _always, shortcut=_Key.SelectAll, group=30)
        self.rename = add("Re&name", do.rename, lambda: do.only, icon="edit", shortcut="F2", group=30)
        self.properties = QAction(icons.icon("settings"), "Properties…", self)
        self.properties.setShortcuts([QKeySequence("Return"), QKeySequence("Enter")])
        self.properties.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.properties.triggered.connect(do.show_properties)
        self._canvas.addAction(self.properties)
        self._conditions[self.properties] = lambda: do.only

    def _add_building(self) -> None:
        do, add = self.commands, partial(self._add, "Model", group=10)
        self.add_block = add(
            "&Add a block…", lambda: search(self._canvas, self._pointer.point), _always, icon="add", shortcut="Ctrl+B"
        )
        self.draw_flow = add(
            "Draw a &flow", do.connect, lambda: getattr(do.only, "outlets", ()), icon="flow", shortcut="Ctrl+J"
        )
        self.enclose = add("Enclose in &zone", do.enclose, lambda: do.encloseable, icon="zone", shortcut="Ctrl+G")
        self.open_page = add("&Open subprocess", do.open_page, lambda: do.called_process, icon="process")

    def _add_arranging(self) -> None:
        do = self.commands
        self.lay_out = self._add(
            "Model", "&Lay out automatically", do.lay_out, _always, icon="layout", shortcut="Ctrl+L", group=30
        )
        self.arrange = self._window.menus.menu("Model/Align and distribute", group=30)
        add = partial(self._add, "Model/Align and distribute")
        for edge in get_args(Edge):
            slot = partial(do.align, edge)
            add(f"Align {edge}", slot, lambda: do.shapes[1:], icon=f"align_{edge}", group=edge in get_args(Edge)[3:])
        for axis, way in enumerate(("across", "down")):
            add(f"Distribute {way}", partial(do.distribute, axis), lambda: do.shapes[2:], icon=f"distribute_{way}")
        self.straighten = self._add(
            "Model",
            "&Route flow automatically",
            do.straighten,
            lambda: any(isinstance(element, Flow) and element.bends for element in self._document.selected),
            icon="reset",
            group=30,
        )

    def _add_viewing(self) -> None:
        add = partial(self._window.add_action, "View", group=10)

        def zoom(factor: float) -> None:
            self._view.zoom_to(self._view.zoom * factor)

        self.zoom_in = add("Zoom &in", partial(zoom, _ZOOM_STEP), icon="zoom_in", shortcut="Ctrl++")
        self.zoom_in.setShortcuts([QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")])
        self.zoom_out = add("Zoom &out", partial(zoom, 1 / _ZOOM_STEP), icon="zoom_out", shortcut="Ctrl+-")
        self.actual_size = add("&Actual size", lambda: self._view.zoom_to(self._view.actual_zoom), shortcut="Ctrl+1")
        self.fit = add("&Fit in window", lambda: self._view.fit(), icon="fit", shortcut="Ctrl+0")

    def _open(self, point: Point) -> None:
        canvas = self._canvas
        element = canvas.page.element_at(point, 6 / canvas.zoom)
        self._document.select([element.id] if element else [])
        if element is None:
            search(canvas, point)
        elif isinstance(element, Subprocess) and self.commands.called_process:
            self.commands.open_page()
        elif isinstance(element, Note | Lane) or (isinstance(element, Block) and not canvas.page.shape_at(point, 1)):
            self.commands.rename()
        else:
            self.commands.show_properties()

    def _show_menu(self, point: Point) -> None:
        canvas, menu = self._canvas, context_menu(self._canvas)
        element = canvas.page.element_at(point, 6 / canvas.zoom)
        if not (element and element.id in self._document.selection):
            self._document.select([element.id] if element else [])
        if element:
            _add_enabled(menu, self.properties, self.open_page, self.rename)
            self._add_outlets(menu)
            self._add_shared(menu)
            _add_enabled(menu, self.enclose, self.straighten)
            if self.commands.shapes[1:]:
                menu.addMenu(self.arrange)
            _add_enabled(menu, self.cut, self.copy, self.duplicate, self.delete)
        else:
            menu.addAction(icons.icon("add"), "Add a block…", partial(search, canvas, point))
            _add_enabled(menu, self.paste, self.select_all)
            _add_enabled(menu, self.lay_out, self.fit)
        canvas.menu_point = point
        canvas.menu_opening.emit(menu, element)
        menu.popup(canvas.mapToGlobal(canvas.to_view(point).toPoint()))

    def _add_outlets(self, menu: QMenu) -> None:
        outlets = getattr(self.commands.only, "outlets", ())
        if len(outlets) > 1:
            submenu = menu.addMenu(icons.icon("flow"), "Draw a flow from")
            for outlet in outlets:
                submenu.addAction(f"the {outlet} outlet", partial(self.commands.connect, outlet))
        elif outlets:
            menu.addAction(self.draw_flow)

    def _add_shared(self, menu: QMenu) -> None:
        model, selected = self._document.model, self._document.selected[:50]
        shared = [one for one in (*model.resources, *model.materials)[:40] if any(assigned(one, e) for e in selected)]
        if shared:
            submenu = menu.addMenu(icons.icon("resource"), "Use")
            for one in shared:
                slot = partial(self.commands.assign, one.id)
                submenu.addAction(icons.icon(icon_of(one)), as_written(one.name), slot)


def _always() -> bool:
    return True


def _add_enabled(menu: QMenu, *actions: QAction) -> None:
    menu.addActions([action for action in actions if action.isEnabled()])
    menu.addSeparator()
