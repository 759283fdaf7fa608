"""The fields of many elements as the cells of a grid."""

import re
from typing import Any

from PySide6.QtCore import Qt

from modeler.model.edits.changeovers import with_same_subject
from modeler.model.edits.elements import replaced
from modeler.model.edits.renaming import rename
from modeler.model.elements.base import Element, Request
from modeler.model.elements.flows import Flow
from modeler.model.fields import Expression, Field, Multiline, Pairs, Quick, RefersTo, with_value
from modeler.model.problems import Problem, suggest
from modeler.ui.forms import text_conversion, wording
from modeler.ui.forms.chances import percentage_of, read_chance, with_typed_chances
from modeler.ui.forms.rows import form_fields
from modeler.ui.shell.document import Document
from modeler.ui.widgets.sheet_view import Block, Cells, Index
from modeler.ui.widgets.theme import theme

_ELABORATE = "(see the dialog)"


def _fits_a_cell(field: Field) -> bool:
    is_plain = not (field.parts or field.item_type or field.annotation is Pairs or field.has(Multiline))
    return is_plain or field.item_parts == (Request,)


def _format_requests(requests: tuple[Request, ...]) -> str:
    text = "; ".join(
        f"{r.resource}{'' if r.units == 1 else f' × {text_conversion.format_value(r.units)}'}" for r in requests
    )
    return text if _read_requests(text) == requests else _ELABORATE


def _read_requests(text: str) -> tuple[Request, ...]:
    """Reads requests that are written like "Nurse × 2; Doctor"."""
    pieces = (
        re.split(r"\s*×\s*|\s+[x*]\s*(?=\d)", piece.strip(), maxsplit=1) for piece in text.split(";") if piece.strip()
    )
    return tuple(
        Request(resource=name, units=text_conversion.read_expression(units[0]) if units else 1)
        for name, *units in pieces
    )


class ElementCells(Cells):
    """The table model of elements of one kind: a row for each, and a column for each field that fits in a cell."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.ids: list[str] = []
        self.fields: list[Field] = []
        self._document = document
        self._problems: dict[tuple[str | None, object], Problem] = {}
        document.changed.connect(self.show_all_again)
        document.problems_changed.connect(self._note_problems)

    def show(self, elements: list[Element]) -> None:
        self.beginResetModel()
        self.ids = [element.id for element in elements]
        fields = filter(_fits_a_cell, form_fields(type(elements[0]))) if elements else ()
        offered = (field for field in fields if field.name != "place" or self._document.model.places)
        self.fields = sorted(offered, key=lambda field: not field.has(Quick))
        self.endResetModel()
        self._note_problems()

    def _note_problems(self) -> None:
        self._problems = {(p.element_id, p.path[0]): p for p in reversed(self._document.problems) if p.path}
        self.show_all_again()

    def problem_at(self, index: Index) -> Problem | None:
        return (
            self._problems.get((self.ids[index.row()], self.fields[index.column()].name)) if index.isValid() else None
        )

    def shape(self) -> tuple[int, int]:
        return len(self.ids), len(self.fields)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            element = self._document.model.by_id[self.ids[section]]
            title = element.label if isinstance(element, Flow) else section + 1
            return title if role == Qt.ItemDataRole.DisplayRole else None
        field = self.fields[section]
        texts: dict[int, str] = {Qt.ItemDataRole.DisplayRole: wording.column_title(field, self._document.model)}
        return (texts | {Qt.ItemDataRole.ToolTipRole: field.help}).get(role)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.BackgroundRole and (problem := self.problem_at(index)):
            return theme.colour(f"{problem.severity}_soft")
        return super().data(index, role)

    def text(self, row: int, column: int) -> str:
        field = self.fields[column]
        value = getattr(element := self._document.model.by_id[self.ids[row]], field.name)
        share = percentage_of(self._document.model, element) if isinstance(element, Flow) else None
        if field.name == "chance" and share is not None:
            return f"{text_conversion.format_value(share)}%"
        if field.annotation is bool:
            return "yes" if value else "no"
        return _format_requests(value) if field.item_parts else text_conversion.format_value(value)

    def choices(self, column: int) -> list[str]:
        field = self.fields[column]
        if reference := field.mark(RefersTo):
            return ["", *(element.name for element in getattr(self._document.model, reference.section))]
        choices = ["yes", "no"] if field.annotation is bool else list(field.choices)
        return ["", *choices] if choices and field.optional else choices

    def _read(self, field: Field, text: str) -> Any:
        if field.item_parts:
            return _read_requests(text)
        choices = {choice: choice for choice in field.choices}
        known: dict[str, Any] = text_conversion.TICKS if field.annotation is bool else choices
        if not known:
            return text_conversion.read_field(field, text, self._document.model.unit_seconds)
        if text and text.lower() not in known:
            raise ValueError(f'"{text}" is not known.{suggest(text, known)}')
        return known[text.lower()] if text else field.default

    def paste(self, top: int, left: int, block: Block) -> None:
        if len(block) > 1 and block[0][0].lower() == str(self.headerData(left, Qt.Orientation.Horizontal)).lower():
            block = block[1:]
        if top + len(block) > len(self.ids) or left + len(block[0]) > len(self.fields):
            raise ValueError(f"{len(block)} rows of {len(block[0])} values do not fit from this cell on.")
        super().paste(top, left, block)

    def put(self, cells: dict[tuple[int, int], str]) -> None:
        model, changed, names = self._document.model, dict[str, Element](), {}
        for (line, place), text in cells.items():
            element, field = changed.get(self.ids[line]) or model.by_id[self.ids[line]], self.fields[place]
            if text in (self.text(line, place), _ELABORATE) or field.name == "chance":
                continue
            if field.name == "name":
                names[element.id] = text
                continue
            try:
                changed[element.id] = with_same_subject(
                    element, with_value(element, (field.name,), self._read(field, text))
                )
            except ValueError as fault:
                raise ValueError(f"{element.label}, {field.title}: {fault}") from None
        model = with_typed_chances(self._document, replaced(model, changed.values()), self._chances(cells))
        for element_id, name in names.items():
            model = rename(model, element_id, name)
        self._document.edit("Change cells", lambda _: model)

    def _chances(self, cells: dict[tuple[int, int], str]) -> dict[str, Expression | None]:
        """The chances among the cells, by flow, for the blocks at which any of them differs from what is shown."""
        origins = {flow.id: (flow.from_, flow.outlet) for flow in self._document.model.flows}
        given = {cell: read_chance(text) for cell, text in cells.items() if self.fields[cell[1]].name == "chance"}
        changed = {origins[self.ids[cell[0]]] for cell, new in given.items() if new != read_chance(self.text(*cell))}
        return {self.ids[line]: chance for (line, _), chance in given.items() if origins[self.ids[line]] in changed}
