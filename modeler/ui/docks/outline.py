"""The Outline: every element of the model by kind, and the place to add those that have no shape."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from modeler.diagram.rendering.renderer import ink_of
from modeler.diagram.rendering.shapes import icon_of
from modeler.model.edits.presets import UNDRAWN, create
from modeler.model.edits.renaming import why_not_value_name
from modeler.model.elements.base import Element
from modeler.model.fields import Pairs
from modeler.model.model import SECTIONS, Process
from modeler.ui.canvas.actions import Actions
from modeler.ui.shell.menus import context_menu
from modeler.ui.shell.window import MODEL_VIEW, Window
from modeler.ui.widgets import icons
from modeler.ui.widgets.timers import delayed

_ID = Qt.ItemDataRole.UserRole
_VARIABLES = "variables"
_ORDER = (_VARIABLES, *(section for section in SECTIONS if section not in ("flows", "blocks")), "blocks")


class Outline(QWidget):
    """A tree of the model's variables and elements by kind, whose selection is the document's."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._document, self._actions = window, window.document, window.part(Actions)
        self._listed: dict[str, list[tuple[str, str, str, str]]] = {}
        self._items: dict[str, QTreeWidgetItem] = {}
        self._filter, self.tree, add = QLineEdit(), QTreeWidget(), QPushButton("Add")
        self._filter.setPlaceholderText("Filter")
        self._filter.setAccessibleName("Filter the outline")
        self._filter.setClearButtonEnabled(True)
        add.setMenu(window.menus.menu("Model/Add"))
        add.setStyleSheet("padding: 4px 20px 4px 9px")
        self.tree.setAccessibleName("Outline")
        self.tree.setHeaderHidden(True)
        self.tree.setUniformRowHeights(True)
        self.tree.setIndentation(14)
        self.tree.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tree.addActions([self._actions.delete, self._actions.rename, self._actions.copy, self._actions.duplicate])
        self._groups = {name: QTreeWidgetItem(self.tree) for name in _ORDER}
        for group in self._groups.values():
            group.setFlags(Qt.ItemFlag.ItemIsEnabled)
            group.setExpanded(True)
        layout, top = QVBoxLayout(self), QHBoxLayout()
        layout.setContentsMargins(0, 0, 0, 0)
        top.setContentsMargins(8, 0, 8, 0)
        top.addWidget(self._filter)
        top.addWidget(add)
        layout.addLayout(top)
        layout.addWidget(self.tree)
        self._debounce = delayed(self, 80, self.refresh)
        self._document.changed.connect(self._debounce.start)
        self._document.selection_changed.connect(self._show_selection)
        self._filter.textChanged.connect(self.refresh)
        self.tree.itemSelectionChanged.connect(self._select)
        self.tree.itemActivated.connect(self._open)
        self.tree.customContextMenuRequested.connect(self._show_menu)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def add_element(self, template: Element) -> None:
        model, key = create(self._document.model, template)
        self._window.show_view(MODEL_VIEW)
        self._document.edit(f"Add {template.name}", lambda _: model, select=[key])
        self._open_element(model.by_id[key])

    def add_variable(self) -> None:
        model = self._document.model
        names = (f"variable{number or ''}" for number in (0, *range(2, len(model.variables) + 1000)))
        name = next(name for name in names if not why_not_value_name(model, "variable", name))
        self._document.edit("Add variable", lambda old: replace(old, variables=Pairs({**old.variables, name: 0})))
        self._document.dialog_requested.emit(None, (_VARIABLES, name))

    def refresh(self) -> None:
        """Lists again only the groups that differ, and only while the outline can be seen."""
        if not self.isVisible():
            return
        with QSignalBlocker(self.tree):
            for section, group in self._groups.items():
                rows = [row for row in self._rows(section) if self._filter.text().lower() in row[1].lower()]
                if rows != self._listed.get(section):
                    self._fill(section, group, rows)
        self._show_selection()

    def _rows(self, section: str) -> list[tuple[str, str, str, str]]:
        """The key, text, icon and ink of each row in a section."""
        model = self._document.model
        if section == _VARIABLES:
            return [(name, f"{name} = {value}"[:80], "variable", "outline") for name, value in model.variables.items()]
        return [
            (element.id, element.name, icon_of(element), ink_of(element, model)) for element in getattr(model, section)
        ]

    def _fill(self, section: str, group: QTreeWidgetItem, rows: list[tuple[str, str, str, str]]) -> None:
        for key, *_ in self._listed.get(section, ()) if section != _VARIABLES else ():
            if key in self._items and self._items[key].parent() is group:
                del self._items[key]
        self._listed[section] = rows
        group.takeChildren()
        items = []
        for key, text, icon, ink in rows:
            items.append(item := QTreeWidgetItem([text]))
            item.setIcon(0, icons.icon(icon, ink))
            item.setData(0, _ID, key)
            if section != _VARIABLES:
                self._items[key] = item
        group.addChildren(items)
        group.setText(0, f"{section.replace('_', ' ').capitalize()}  ({len(rows)})")
        group.setHidden(not rows)

    def _show_selection(self) -> None:
        wanted = [self._items[key] for key in self._document.selection[:200] if key in self._items]
        if self.isVisible() and not (self.tree.hasFocus() and self._chosen() == list(self._document.selection)):
            with QSignalBlocker(self.tree):
                self.tree.clearSelection()
                for item in wanted:
                    item.setSelected(True)
            if wanted:
                self.tree.scrollToItem(wanted[0])

    def _chosen(self) -> list[str]:
        items = self.tree.selectedItems()
        return [item.data(0, _ID) for item in items if item.parent() is not self._groups[_VARIABLES]]

    def _select(self) -> None:
        chosen = self._chosen()
        self._document.reveal(chosen[0]) if len(chosen) == 1 else self._document.select(chosen)

    def _open(self, item: QTreeWidgetItem) -> None:
        if item.parent() is self._groups[_VARIABLES]:
            self._document.dialog_requested.emit(None, (_VARIABLES, item.data(0, _ID)))
        elif element := self._document.model.by_id.get(item.data(0, _ID)):
            self._open_element(element)

    def _open_element(self, element: Element) -> None:
        if isinstance(element, Process):
            self._document.show_page(element.name)
        else:
            self._document.dialog_requested.emit(element.id, ())

    def _show_menu(self, position: QPoint) -> None:
        menu, actions = context_menu(self), self._actions
        offered = (actions.properties, actions.open_page, actions.rename, actions.duplicate, actions.delete)
        menu.addActions([action for action in offered if action.isEnabled()])
        menu.addSeparator()
        menu.addMenu(self._window.menus.menu("Model/Add"))
        menu.popup(self.tree.viewport().mapToGlobal(position))


def install(window: Window) -> None:
    window.menus.menu("Model/Add", group=10).setIcon(icons.icon("table"))
    outline = Outline(window)
    window.add_action("Model/Add", "Variable", outline.add_variable, icon="variable")
    for template in UNDRAWN:
        window.add_action("Model/Add", template.name, partial(outline.add_element, template), icon=icon_of(template))
    window.add_dock("Outline", outline, Qt.DockWidgetArea.LeftDockWidgetArea)
