"""A model's tables, and looking up their cells."""

from __future__ import annotations

from collections.abc import Sequence
from math import nan
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.errors import Fault
from modeler.engine.evaluation.names import OBJECT, Label
from modeler.engine.evaluation.nodes import Node, is_constant
from modeler.engine.evaluation.value_index import ValueIndex
from modeler.engine.evaluation.values import as_number, describe, format_value, from_literal
from modeler.engine.tokens.token import NO_TOKEN, Token


@final
class Table:
    """One of the model's tables, with its rows indexed by their first cells and its columns by heading or number."""

    def __init__(self, name: str, headings: list[str], rows: Sequence[Sequence[object]]) -> None:
        self.name: Final = name
        self.headings: Final = headings
        self.width: i64 = len(headings)
        self.cells: Final[list[object]] = []
        """The cells, row after row. Equal texts are one object, which a `ValueIndex` finds the sooner."""
        texts: dict[str, str] = {}
        for row in rows:
            for index in range(len(headings)):
                cell = row[index] if index < len(row) else None
                if isinstance(cell, str):
                    self.cells.append(texts.setdefault(cell, cell))
                else:
                    self.cells.append(None if cell is None else from_literal(cell))
        self.numbers: Final = vec[float]([cell if isinstance(cell, float) else nan for cell in self.cells])
        self.first_cells: Final = ValueIndex(self.cells[:: max(len(headings), 1)])
        self.columns: Final = ValueIndex(list(headings))
        for index, heading in enumerate(headings):
            if heading.isascii() and heading.isdecimal():
                self.columns.add(float(heading), index)
        for index in range(1, len(headings)):
            self.columns.add(float(index), index)
        self.filled: Final[dict[int, list[object]]] = {}

    def lacks_column(self, described: str) -> Fault:
        return Fault(f'Table "{self.name}" has no column for {described}.')

    def values_of(self, column: object) -> list[object]:
        index = self.columns.find(column)
        if index < 0:
            raise self.lacks_column(describe(column))
        if index not in self.filled:
            self.filled[index] = [cell for cell in self.cells[index :: self.width] if cell is not None]
        if not self.filled[index]:
            raise Fault(f'Column "{self.headings[index]}" of table "{self.name}" is empty.')
        return self.filled[index]


@final
class Key:
    """The argument of a lookup that names a row or a column."""

    def __init__(self, node: Node, numeric: bool, places: ValueIndex) -> None:
        self.node: Final = node
        self.numeric = numeric
        self.places: Final = places
        self.slot: i64 = node.slot if isinstance(node, Label) and not numeric else -1
        self.by_code: Final = ValueIndex([])
        """If the key is a label, the indexes by what its slot holds, which spares making the text."""
        self.missed = ""

    def place(self, token: Token) -> i64:
        """Returns the index of the row or column. If there is none, returns -1 and describes the key in `missed`."""
        if self.numeric:
            number = self.node.number(token)
            place = self.places.find_float(number)
            return place if place >= 0 else self._of_value(number)
        code = token.labels[self.slot] if self.slot >= 0 else OBJECT
        if not code > OBJECT:
            return self._of_value(self.node.value(token))
        place = self.by_code.find_float(code)
        if place < 0:
            place = self._of_value(self.node.value(token))
            if place >= 0:
                self.by_code.add(code, place)
        return place

    def _of_value(self, value: object) -> i64:
        place = self.places.find(value)
        if place < 0:
            self.missed = describe(value)
        return place


@final
class Lookup(Node):
    """The value of a table's cell, found by a row key and a column key."""

    def __init__(self, table: Table, row: Key, column: Key) -> None:
        self.table: Final = table
        self.row: Final = row
        self.column: Final = column
        self.fixed_column: i64 = column.place(NO_TOKEN) if is_constant(column.node) else -1

    def number(self, token: Token) -> float:
        place = self._place(token)
        number = self.table.numbers[place]
        return number if number == number else as_number(self._cell(place))

    def value(self, token: Token) -> object:
        return self._cell(self._place(token))

    def _place(self, token: Token) -> i64:
        row = self.row.place(token)
        if row < 0:
            raise Fault(f'Table "{self.table.name}" has no row that starts with {self.row.missed}.')
        column = self.fixed_column if self.fixed_column >= 0 else self.column.place(token)
        if column < 0:
            raise self.table.lacks_column(self.column.missed)
        return row * self.table.width + column

    def _cell(self, place: i64) -> object:
        cell = self.table.cells[place]
        if cell is None:
            column = place % self.table.width
            first, heading = format_value(self.table.cells[place - column]), self.table.headings[column]
            raise Fault(f'Table "{self.table.name}" is empty at row "{first}", column "{heading}".')
        return cell
