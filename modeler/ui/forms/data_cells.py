"""The cells of a grid of data, which grows as one types or pastes."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

from PySide6.QtCore import Qt

from modeler.model.edits.naming import numbered
from modeler.model.figures import whole_if_possible
from modeler.model.model import Cell
from modeler.tables.errors import CellError
from modeler.tables.numbers import DecimalMark, is_number, read_number, shown_mark, usual_mark
from modeler.ui.forms.text_conversion import format_literal, format_value
from modeler.ui.widgets.sheet_view import ROOT, Block, Cells

Table = tuple[list[str], list[list[Any]]]
"""Headings and rows."""


def _decimal_mark(cells: Sequence[str]) -> DecimalMark:
    try:
        return shown_mark(cells) or usual_mark(cells, "\t")
    except CellError as fault:
        raise ValueError(
            f'"{cells[fault.index]}" could have decimals or thousands. Write it without a comma.'
        ) from None


def _read_cell(text: str, mark: DecimalMark) -> Cell:
    is_code = text.isdecimal() and (len(text) > 15 or (len(text) > 1 and text[0] == "0"))
    if not is_code and (number := read_number(text, mark)) is not None:
        return whole_if_possible(number)
    return {"": None, "true": True, "false": False}.get(text.lower(), text)


class DataCells(Cells):
    """The table model of free-form data, with an empty last row. `store` raises `ValueError` to refuse a table."""

    def __init__(self, store: Callable[[Table], None], has_own_headings: bool) -> None:
        super().__init__()
        self.headings: list[str] = []
        self.rows: list[list[Any]] = []
        self._row_count = 1
        self.row_title: Callable[[int], str] = lambda row: str(row + 1)
        self._store, self._has_own_headings = store, has_own_headings

    def shape(self) -> tuple[int, int]:
        return self._row_count, len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self.headings[section] if section < len(self.headings) else ""
        return self.row_title(section) if section < len(self.rows) else "+"

    def text(self, row: int, column: int) -> str:
        value = self.rows[row][column] if row < len(self.rows) and column < len(self.rows[row]) else None
        return format_literal(value) if isinstance(value, tuple) else format_value(value)

    def show(self, headings: list[str], rows: list[list[Any]]) -> None:
        """Shows a table. Rows come and go at the end rather than by a reset, which would lose the current cell."""
        before, after = self._row_count, len(rows) + 1
        if len(headings) != len(self.headings):
            self.beginResetModel()
            self.headings, self.rows, self._row_count = headings, rows, after
            self.endResetModel()
            return
        if after != before:
            begin = self.beginInsertRows if after > before else self.beginRemoveRows
            begin(ROOT, min(before, after), max(before, after) - 1)
            self._row_count = after
            (self.endInsertRows if after > before else self.endRemoveRows)()
        self.headings, self.rows = headings, rows
        self.show_all_again()
        if headings:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(headings) - 1)
        self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, after - 1)

    def change(self, headings: list[str], rows: list[list[Any]]) -> None:
        if not all(headings) or len(set(headings)) < len(headings):
            raise ValueError("Each column needs a heading of its own.")
        rows = [cells for cells in rows if any(cell is not None for cell in cells)]
        self._store((headings, rows))

    def new_heading(self, headings: Sequence[str]) -> str:
        return numbered("column", headings, len(headings) + 1)

    def put(self, cells: dict[tuple[int, int], str]) -> None:
        self._put(list(self.headings), self.rows, cells)

    def _put(self, headings: list[str], old_rows: list[list[Any]], cells: dict[tuple[int, int], str]) -> None:
        while self._has_own_headings and len(headings) <= max((column for _, column in cells), default=-1):
            headings.append(self.new_heading(headings))
        mark, width = _decimal_mark(list(cells.values())), len(headings)
        added = max((row for row, _ in cells), default=-1) + 1 - len(old_rows)
        rows = [[*values, *[None] * (width - len(values))] for values in chain(old_rows, [[]] * added)]
        by_text = {text: _read_cell(text, mark) for text in set(cells.values())}
        for (row, column), text in cells.items():
            if column < width:
                rows[row][column] = by_text[text]
        self.change(headings, rows)

    def paste(self, top: int, left: int, block: Block) -> None:
        """A block with headings, pasted at the top left, replaces the whole table."""
        headings, rows = list(self.headings), self.rows
        block = [cells for cells in block if any(cells)]
        if len(headings) == 1 and not self._has_own_headings:
            block = [[cell] for cell in block[0]] if len(block) == 1 else [cells[-1:] for cells in block]
        if (top, left) == (0, 0):
            while len(block) > 2 and len(block[0]) > 1 and not any(block[0][1:]) and self._is_header(block[1:]):
                block = block[1:]  # A title above the headings.
            if self._is_header(block):
                headings, rows, block = block[0] if self._has_own_headings else headings, [], block[1:]
        cells = {(top + r, left + c): cell for r, values in enumerate(block) for c, cell in enumerate(values)}
        self._put([heading or f"column{place + 1}" for place, heading in enumerate(headings)], rows, cells)

    def _is_header(self, block: Block) -> bool:
        if len(block) < 2 or not all(block[0][1:]):
            return False
        if any(map(is_number, block[0])):  # Numbers head columns of text, as the steps of a table of routes do.
            return not is_number(block[0][0]) and not any(is_number(cell) for cells in block[1:] for cell in cells)
        is_known = not {cell.lower() for cell in block[0]}.isdisjoint(heading.lower() for heading in self.headings)
        return is_known or not self.rows or any(map(is_number, block[1]))
