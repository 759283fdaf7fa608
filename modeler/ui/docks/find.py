"""Find, and "Where used"."""

from collections.abc import Iterable, Iterator
from itertools import islice

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem

from modeler.model.edits.mentions import Mention, mentions_of_element, mentions_of_value, values_holding
from modeler.model.elements.base import Element
from modeler.model.fields import Drawn, tag_of, value_at
from modeler.model.model import Model
from modeler.ui.forms.feature import go_to_field
from modeler.ui.forms.text_conversion import format_value
from modeler.ui.forms.wording import path_title
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import Combo, column, label, named, row
from modeler.ui.widgets.icons import icon
from modeler.ui.widgets.timers import delayed

_MOST_LISTED = 300
_MODES = [("Text anywhere", False), ("Where the name is used", True)]


def install(window: Window) -> None:
    def finder() -> Finder:
        return window.findChild(Finder) or Finder(window)

    def where_used() -> None:
        selected = window.document.selected
        finder().look_for(selected[0].name if selected else None, uses_only=True)

    find_key = QKeySequence.StandardKey.Find
    window.add_action(
        "Edit", "&Find…", lambda: finder().look_for(None, False), icon="search", shortcut=find_key, group=80
    )
    window.add_action("Edit", "&Where used…", where_used, shortcut="Ctrl+Shift+F", group=80)


def _uses(model: Model, name: str) -> Iterator[Mention]:
    if name in model.by_name:
        yield from mentions_of_element(model, model.by_name[name])
    yield from mentions_of_value(model, "variable" if name in model.variables else "label", name)
    yield from mentions_of_value(model, "tally", name)


def _occurrences(model: Model, text: str) -> list[Mention]:
    """The fields that contain the text, with the names of elements first."""
    found = (
        Mention(owner, path)
        for owner, path, field, value in values_holding(model, text, any_case=True)
        if not field.has(Drawn)
        and text.lower() in f"{path[-1] if len(path) > 1 and path[-2] == field.name else ''} {value}".lower()
    )
    return sorted(islice(found, _MOST_LISTED + 1), key=lambda mention: mention.path != ("name",))


class Finder(QDialog):
    """The Find dialog, which lists the fields that contain a text or refer to a name."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.setWindowTitle("Find")
        self._window, self._uses_only = window, False
        self._found: list[Mention] = []
        self.text, self.list, self._count = QLineEdit(), QTreeWidget(), label("", "muted")
        self.text.setPlaceholderText("An element, a variable, a label, or any text")
        self.text.setClearButtonEnabled(True)
        named(self.text, "find", "Find")
        named(self.list, "found", "Found")
        self._mode = Combo("mode", "What to find", lambda uses_only: self.look_for(None, uses_only))
        self._mode.setMinimumContentsLength(19)
        self.list.setHeaderLabels(["Where", "Field", "Value"])
        self.list.setRootIsDecorated(False)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.list.header().setDefaultSectionSize(190)
        layout = column(self, spacing=8)
        layout.setContentsMargins(12, 12, 12, 10)
        layout.addLayout(row(None, self.text, self._mode))
        layout.addWidget(self.list)
        layout.addWidget(self._count)
        self._debounce = delayed(self, 120, self._search)
        self.text.textChanged.connect(lambda: self._debounce.start())
        self.text.returnPressed.connect(self._next)
        window.document.changed.connect(self._debounce.start)
        self.list.currentItemChanged.connect(self._reveal)
        self.list.itemActivated.connect(self._edit)
        self.resize(620, 300)
        self.move(window.geometry().center().x() - 310, window.geometry().bottom() - 340)

    def look_for(self, text: str | None, uses_only: bool) -> None:
        self._uses_only = uses_only
        self._mode.offer(_MODES, uses_only)
        if text is not None:
            self.text.setText(text)
        self.show()
        self.activateWindow()
        self.text.selectAll()
        self.text.setFocus()
        self._search()

    def _search(self) -> None:
        self._debounce.stop()
        if not self.isVisible():
            return
        model, text = self._window.document.model, self.text.text().strip()
        found: Iterable[Mention] = _uses(model, text) if self._uses_only else _occurrences(model, text)
        self.list.clear()
        self._found = list(islice(found, _MOST_LISTED + 1))
        for mention in self._found[:_MOST_LISTED]:
            owner, value = mention.owner, value_at(mention.owner, mention.path)
            shown = "" if isinstance(value, tuple) else " ".join(format_value(value).split())
            where = owner.label if isinstance(owner, Element) else "Model"
            QTreeWidgetItem(self.list, [where, path_title(owner, mention.path), shown]).setIcon(
                0, icon(tag_of(type(owner)))
            )
        count = f"More than {_MOST_LISTED}" if len(self._found) > _MOST_LISTED else str(len(self._found))
        if self._found:
            self._count.setText(f"{count} found. Double-click to edit the field.")
        else:
            self._count.setText("Nothing found." if text else "")

    def _next(self) -> None:
        if self._debounce.isActive():
            self._search()
        if count := self.list.topLevelItemCount():
            self.list.setCurrentIndex(self.list.model().index((self.list.currentIndex().row() + 1) % count, 0))

    def _reveal(self, item: QTreeWidgetItem | None) -> None:
        if item and (element_id := self._found[self.list.indexOfTopLevelItem(item)].element_id):
            self._window.document.reveal(element_id)

    def _edit(self, item: QTreeWidgetItem) -> None:
        mention = self._found[self.list.indexOfTopLevelItem(item)]
        self._window.activateWindow()
        go_to_field(self._window, mention.element_id, mention.path)
