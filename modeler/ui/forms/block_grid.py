"""Many elements of a kind in one grid, a row each."""

import re
from collections import Counter
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from modeler.model.blocks import Activity
from modeler.model.edits.elements import replaced
from modeler.model.elements import Element, Request
from modeler.model.fields import Duration, Field, Multiline, Pairs, Part, Quick, RefersTo, with_value
from modeler.model.flows import Flow
from modeler.model.model import Model
from modeler.model.problems import suggest
from modeler.model.renaming import rename
from modeler.ui.document import Document
from modeler.ui.forms import spelling, wording
from modeler.ui.forms.controls import Combo, column, label, named, ok_and_cancel, row
from modeler.ui.forms.dialog import DraftDialog
from modeler.ui.forms.dock import main_kind
from modeler.ui.forms.draft import Draft
from modeler.ui.forms.rows import form_fields
from modeler.ui.forms.sheet import ROOT, Block, Cells, Index, SheetView
from modeler.ui.theme import theme

_TICKS = {"yes": True, "true": True, "1": True, "x": True, "no": False, "false": False, "0": False, "": False}
_ELABORATE = "(see the dialog)"


def _fits_a_cell(field: Field) -> bool:
    is_plain = not (field.parts or field.item_type or field.annotation is Pairs or field.has(Multiline))
    return is_plain or field.item_parts == (Request,)


def _spell_requests(requests: tuple[Request, ...]) -> str:
    text = "; ".join(f"{r.resource}{'' if r.units == 1 else f' × {spelling.spell(r.units)}'}" for r in requests)
    return text if _read_requests(text) == requests else _ELABORATE


def _read_requests(text: str) -> tuple[Request, ...]:
    """As in "Nurse × 2; Doctor"."""
    pieces = (
        re.split(r"\s*×\s*|\s+[x*]\s*(?=\d)", piece.strip(), maxsplit=1) for piece in text.split(";") if piece.strip()
    )
    return tuple(
        Request(resource=name, units=spelling.read_expression(units[0]) if units else 1) for name, *units in pieces
    )


class ElementCells(Cells):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.ids: list[str] = []
        self.fields: list[Field] = []
        self._document = document
        self._problems: dict[tuple[str | None, object], str] = {}
        document.changed.connect(self.show_all_again)
        document.problems_changed.connect(self._note_problems)

    def show(self, elements: list[Element]) -> None:
        self.beginResetModel()
        self.ids = [element.id for element in elements]
        fields = filter(_fits_a_cell, form_fields(type(elements[0]))) if elements else ()
        self.fields = sorted(fields, key=lambda field: not field.has(Quick))
        self.endResetModel()
        self._note_problems()

    def _note_problems(self) -> None:
        self._problems = {(p.element_id, p.path[0]): p.message for p in reversed(self._document.problems) if p.path}
        self.show_all_again()

    def problem_at(self, index: Index) -> str:
        return (
            self._problems.get((self.ids[index.row()], self.fields[index.column()].name), "") if index.isValid() else ""
        )

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.ids)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.fields)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            element = self._document.model.by_id[self.ids[section]]
            title = element.label if isinstance(element, Flow) else section + 1
            return title if role == Qt.ItemDataRole.DisplayRole else None
        field = self.fields[section]
        unit = f" ({self._document.model.time_unit})" if field.has(Duration) else ""
        texts: dict[int, str] = {Qt.ItemDataRole.DisplayRole: wording.field_title(field) + unit}
        return (texts | {Qt.ItemDataRole.ToolTipRole: field.help}).get(role)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.BackgroundRole and self.problem_at(index):
            return theme.colour("error_soft")
        return super().data(index, role)

    def text(self, row: int, column: int) -> str:
        field = self.fields[column]
        value = getattr(self._document.model.by_id[self.ids[row]], field.name)
        if field.annotation is bool:
            return "yes" if value else "no"
        return _spell_requests(value) if field.item_parts else spelling.spell(value)

    def options(self, column: int) -> list[str]:
        field = self.fields[column]
        if reference := field.mark(RefersTo):
            return ["", *(element.name for element in getattr(self._document.model, reference.section))]
        return ["yes", "no"] if field.annotation is bool else list(field.choices)

    def _read(self, field: Field, text: str) -> Any:
        if field.item_parts:
            return _read_requests(text)
        known: dict[str, Any] = _TICKS if field.annotation is bool else {choice: choice for choice in field.choices}
        if not known:
            return spelling.read_field(field, text, Draft(self._document).unit_seconds)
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
            if text in (self.text(line, place), _ELABORATE):
                continue
            if field.name == "name":
                names[element.id] = text
                continue
            try:
                changed[element.id] = with_value(element, (field.name,), self._read(field, text))
            except ValueError as fault:
                raise ValueError(f"{element.label}, {wording.field_title(field)}: {fault}") from None
        model = replaced(model, changed.values())
        for element_id, name in names.items():
            model = rename(model, element_id, name)
        self._document.edit("Change cells", lambda _: model)


class _Options(QStyledItemDelegate):
    def __init__(self, cells: ElementCells) -> None:
        super().__init__(cells)
        self._cells = cells

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        if not (options := self._cells.options(index.column())):
            return super().createEditor(parent, option, index)
        box = QComboBox(parent)
        box.addItems(list(dict.fromkeys([*options, index.data()])))
        box.activated.connect(lambda: self.commitData.emit(box))
        return box


class BlockGrid(DraftDialog):
    def __init__(self, parent: QWidget, host: Document) -> None:
        super().__init__(parent, host, "Grid")
        self.setObjectName("block_grid")
        self.cells = ElementCells(self.document)
        self.view = SheetView(self.cells)
        self.view.setItemDelegate(_Options(self.cells))
        self.view.horizontalHeader().setDefaultSectionSize(150)
        named(self.view, "cells", "Properties")
        self._message = label("", "error", wrap=True)
        self.cells.refused.connect(self._message.setText)
        self.view.selectionModel().currentChanged.connect(lambda at: self._message.setText(self.cells.problem_at(at)))
        self._groups = self._groups_of(host.model, main_kind(host.selected))
        self._kinds = Combo("kind", "Which elements", self._show)
        self._kinds.setMinimumContentsLength(22)
        top = row(
            None, self._kinds, label("Paste from a spreadsheet, or paste one value to fill a selection.", "muted")
        )
        top.addStretch()
        layout = column(self, spacing=8)
        layout.setContentsMargins(14, 14, 14, 12)
        layout.addLayout(top)
        for widget in (self.view, self._message, ok_and_cancel(self, self.abandon)):
            layout.addWidget(widget)
        self._show(next(iter(self._groups), ""))
        self.view.setFocus()
        self.fit(1000, 560)

    @staticmethod
    def _groups_of(model: Model, selected: list[Element]) -> dict[str, list[Element]]:
        groups = {f"The {len(selected)} selected": selected} if len(selected) > 1 else {}
        counts: Counter[type[Part]] = Counter(type(element) for element in model.elements())
        first = type(selected[0]) if selected else Activity
        for kind in sorted(counts, key=lambda kind: (kind is not first, wording.kind_title(kind))):
            elements = [element for element in model.elements() if type(element) is kind]
            groups[f"Every {wording.kind_title(kind).lower()} ({len(elements)})"] = elements
        return groups

    def _show(self, group: str) -> None:
        self._kinds.offer([(title, title) for title in self._groups], group)
        self.cells.show(self._groups.get(group, []))
        self.view.setCurrentIndex(self.cells.index(0, 0))
