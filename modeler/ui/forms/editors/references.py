"""Fields that name another element, which can be made and opened from here."""

from collections.abc import Sequence
from enum import Enum
from typing import Any

from modeler.expressions.parser import format_name
from modeler.model.fields import RefersTo
from modeler.model.model import SECTIONS, Model
from modeler.model.rows.cells import ROW
from modeler.ui.forms import wording
from modeler.ui.forms.defaults import add_new
from modeler.ui.forms.draft import Place
from modeler.ui.forms.editors.choices import Choice
from modeler.ui.forms.editors.expression import ExpressionLine
from modeler.ui.widgets.controls import icon_button


class _Command(Enum):
    NEW = 1
    EXPRESSION = 2


class Reference(Choice):
    """Chooses another element by name, and can make or open it. Some fields take an expression instead."""

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        reference = place.field.mark(RefersTo)
        assert reference is not None
        self.section = reference.section
        self._kind = "block" if self.section == "blocks" else wording.kind_title(SECTIONS[self.section][0]).lower()
        self._expression: ExpressionLine | None = None
        self._wants_expression: object = None
        """The elements for which the user asked to type an expression."""
        self._open = icon_button("edit", f"Open the {self._kind}", f"{place.name}:open", self._open_dialog)
        self.line.addWidget(self._open)

    def _names(self) -> list[str]:
        elements = getattr(self.place.draft.document.expansion.model, self.section)
        cells = [f"{ROW}.{format_name(column)}" for column in self.place.columns]
        return [*cells, *(element.name for element in elements)]

    def _is_expression(self) -> bool:
        value = self.place.value
        is_loose = bool(value) and value not in self._names()
        return self.place.field.is_expression and (is_loose or self._wants_expression == self.place.draft.ids)

    def entries(self) -> Sequence[tuple[str, Any]]:
        entries: list[tuple[str, Any]] = [(name, name) for name in self._names()]
        if len(SECTIONS[self.section]) == 1:
            entries.append((f"+ New {self._kind}", _Command.NEW))
        if self.place.field.is_expression:
            entries.append(("= By expression", _Command.EXPRESSION))
        return entries

    def choose(self, value: Any) -> None:
        self._wants_expression = self.place.draft.ids if value is _Command.EXPRESSION else None
        if value is _Command.NEW:
            self._make_new()
            if self.section in ("schedules", "tables"):
                self._open_dialog()
        elif value is not _Command.EXPRESSION:
            self.place.set(value)
        self.refresh()
        if self._expression and value is _Command.EXPRESSION:
            self._expression.setFocus()
            self._expression.box.selectAll()

    def with_new(self, model: Model) -> Model:
        """The model with a new element of the kind that the field names, at the end of its list."""
        return add_new(model, self.section, self.place.draft.owner)[0]

    def _make_new(self) -> None:
        draft, step = self.place.draft, object()
        draft.edit(f"New {self._kind}", self.with_new, step)
        self.place.set(self._names()[-1], step)

    def _open_dialog(self) -> None:
        self.place.draft.flush()
        document = self.place.draft.document
        if element := document.expansion.model.named_in(self.section).get(self.place.value):
            document.dialog_requested.emit(document.expansion.declared_id(element.id), ())

    def refresh(self) -> None:
        super().refresh()
        if is_expression := self._is_expression():
            if self._expression is None:
                place = self.place
                typed = Place(place.draft, place.path, place.field, place.compact, f"{place.name}:expression")
                self._expression = ExpressionLine(typed)
                self._expression.box.textEdited.connect(self._keep_expression)
                self.line.insertWidget(1, self._expression, 3)
            self.box.offer(self.box.entries, _Command.EXPRESSION)
            self._expression.refresh()
        if self._expression:
            self._expression.setVisible(is_expression)
        is_cramped = self.place.compact and any(isinstance(step, int) for step in self.place.path)
        exists = self.place.value in self.place.draft.document.expansion.model.named_in(self.section)
        self._open.setVisible(not is_expression and not is_cramped and exists)

    def _keep_expression(self) -> None:
        self._wants_expression = self.place.draft.ids
