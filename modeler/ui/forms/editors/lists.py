"""Lists: of parts, each on a card, and of plain values."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QWidget

from modeler.model.elements.resources import Failure
from modeler.model.elements.zones import Subset
from modeler.model.fields import Field, Part, Quick, field_named
from modeler.model.model import Model
from modeler.ui.forms import wording
from modeler.ui.forms.defaults import new_item
from modeler.ui.forms.draft import Place
from modeler.ui.forms.editor import Editor, EditorFactory, Notice, Repeated, focus_on
from modeler.ui.forms.editors.choices import Tick
from modeler.ui.forms.relevance import is_set
from modeler.ui.forms.rows import Rows, form_fields
from modeler.ui.widgets.controls import card, column, icon_button, label, row, text_button
from modeler.ui.widgets.icons import icon

_NARROW = {"units": 1, "quantity": 1, "from_": 1, "to": 1, "days": 0, "name": 2, "handover": 0}
_LINES: dict[type[Part], tuple[tuple[str, ...], ...]] = {
    Failure: (("planned", "basis", "in_progress"), ("every", "repair"))
}
"""The names of the quick fields on each line, for the kinds whose quick fields don't fit on one."""
_USUAL_WIDTH = 3
_BOTTOM = Qt.AlignmentFlag.AlignBottom


def _in_brief(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)


class ListEditor(Editor):
    """The editor for a list, with an `Item` for each entry and a button to add one."""

    def __init__(
        self, place: Place, editor_for: EditorFactory, item: Callable[["ListEditor", int], "Item"] | None = None
    ) -> None:
        super().__init__(place)
        self.editor_for = editor_for
        self.is_wide = bool(place.field.item_parts)
        make = item or (PartItem if place.field.item_parts else Item)
        layout, items = column(self, spacing=2), column(None, spacing=4 if place.compact else 6)
        end = row(None, text_button(f"Add {wording.item_title(place.field)}", f"{place.name}:add", self.add, "add"))
        end.addStretch()
        layout.addLayout(items)
        layout.addLayout(end)
        self._items = Repeated(items, lambda index: make(self, index))

    def refresh(self) -> None:
        self._items.show(len(self.place.value))

    def with_new_item(self, model: Model) -> Model:
        model, item = new_item(model, self.place)
        return self.place.draft.with_value(model, self.place.path, (*self.place.value, item))

    def add(self) -> None:
        self.place.draft.edit(f"Add {wording.item_title(self.place.field)}", self.with_new_item)
        focus_on(self._items.editors[-1], self.window())

    def shift(self, index: int, to: int | None) -> None:
        """Moves an item, or removes it."""
        self.place.draft.flush()
        items = list(self.place.value)
        item = items.pop(index)
        if to is not None:
            items.insert(to, item)
        self.place.set(tuple(items))


class Item(Editor):
    """One entry of a list: a line of editors, with buttons to move and remove it."""

    def __init__(self, owner: ListEditor, index: int) -> None:
        super().__init__(owner.place.inside(index))
        self._editor_for = owner.editor_for
        self.editors: list[Editor] = []
        self.line = row(None, spacing=4 if self.place.compact else 6)
        self.column = column(self, spacing=2)
        self.is_framed = bool(self.place.field.item_parts) and not self.place.compact and len(self.place.path) == 2
        if self.is_framed:
            frame, inner = card()
            self.column.addWidget(frame)
            self.column = inner
        self.column.addLayout(self.line)
        self.column.addWidget(Notice(self.place.draft, self.place.path))
        self.fill(self.line)
        name = self.place.name
        if not self.place.compact:
            up = icon_button("up", "Move up", f"{name}:up", lambda: owner.shift(index, index - 1))
            up.setEnabled(index > 0)
            self.line.addWidget(up, 0, _BOTTOM)
        self.line.addWidget(
            icon_button("close", "Remove", f"{name}:remove", lambda: owner.shift(index, None)), 0, _BOTTOM
        )

    def fill(self, line: QHBoxLayout) -> None:
        field = replace(self.place.field, annotation=self.place.field.item_type, optional=False)
        self.editors.append(self._editor_for(replace(self.place, field=field)))
        line.addWidget(self.editors[0], 1)

    def refresh(self) -> None:
        for editor in self.editors:
            editor.refresh()


class PartItem(Item):
    """A list entry that is a part. Its quick fields are on the line; the rest unfold below, at once if any is set."""

    def fill(self, line: QHBoxLayout) -> None:
        self._kind: type[Part] = self.place.field.item_parts[0]
        fields = form_fields(self._kind)
        self._others = [field for field in fields if not field.has(Quick)]
        self._rows: Rows | None = None
        self._is_unfolded = self._kind is Subset
        self._titles: list[tuple[QLabel, str]] = []
        lines = column(None)
        line.addLayout(lines, 1)
        for names in _LINES.get(self._kind) or ([field.name for field in fields if field.has(Quick)],):
            lines.addLayout(cells := row(None, spacing=line.spacing()))
            for name in names:
                cells.addWidget(self._cell(field_named(self._kind, name)), _NARROW.get(name, _USUAL_WIDTH))
        self._rest = label("", "muted", wrap=True)
        self.column.addWidget(self._rest)
        self._rest.hide()
        self.more = text_button("More", f"{self.place.name}:more", self._toggle, "right")
        line.addWidget(self.more, 0, _BOTTOM)  # Without a parent it would outlive the form, which its slot holds.
        if not self._others or self.place.compact or self._is_unfolded:
            self.more.hide()

    def _cell(self, field: Field) -> QWidget:
        editor = self._editor_for(self.place.inside(field.name, field))
        editor.setToolTip(f"<p>{field.help}</p>")
        self.editors.append(editor)
        if self.place.compact or (not self.is_framed and self.place.path[-1] != 0):
            return editor
        cell = QWidget()
        self._titles.append((title := label("", "muted"), "" if isinstance(editor, Tick) else field.title))
        column(cell, title, editor, spacing=2).addStretch()
        return cell

    def _toggle(self) -> None:
        self._is_unfolded = not self._is_unfolded
        self.refresh()
        self.place.draft.document.problems_changed.emit()

    def unfold(self) -> None:
        if self._rows and not self._is_unfolded:
            self._toggle()

    def refresh(self) -> None:
        super().refresh()
        place = self.place
        for shown, title in self._titles:
            shown.setText(wording.title_for(place.value, title))
        in_use = [field for field in self._others if is_set(place.value, field.name)]
        if place.compact:
            self._refresh_compact(in_use)
            return
        self._is_unfolded |= bool(in_use) and self._rows is None
        if self._is_unfolded and self._rows is None:
            self._rows = Rows(
                self, place.draft, place.path, self._kind, self._others, compact=False, editor_for=self._editor_for
            )
            self.column.addWidget(self._rows)
        if self._rows:
            self._rows.setVisible(self._is_unfolded)
            self._rows.refresh()
        self.more.setIcon(icon("down" if self._is_unfolded else "right", "accent"))

    def _refresh_compact(self, in_use: list[Field]) -> None:
        """Lists as text the other fields that are set, since the dock has no room for their editors."""
        values = ((field.title, getattr(self.place.value, field.name)) for field in in_use)
        self._rest.setText("; ".join(f"{title}: {_in_brief(value)}" for title, value in values))
        self._rest.setVisible(bool(in_use))
