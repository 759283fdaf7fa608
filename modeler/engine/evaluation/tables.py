"""A model's tables, and looking up their cells."""

from __future__ import annotations

from collections.abc import Sequence
from math import nan
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.errors import Fault
from modeler.engine.evaluation.codes import OBJECT, TOO_LARGE, Codes
from modeler.engine.evaluation.names import Label
from modeler.engine.evaluation.nodes import Node, is_constant, number_code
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
        """The cells, row after row."""
        for row in rows:
            for index in range(len(headings)):
                cell = row[index] if index < len(row) else None
                self.cells.append(None if cell is None else from_literal(cell))
        self.numbers: Final = vec[float](
            [cell if isinstance(cell, float) and abs(cell) < TOO_LARGE else nan for cell in self.cells]
        )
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

    def filled_cell(self, place: i64) -> object:
        cell = self.cells[place]
        if cell is None:
            column = place % self.width
            first, heading = format_value(self.cells[place - column]), self.headings[column]
            raise Fault(f'Table "{self.name}" is empty at row "{first}", column "{heading}".')
        return cell

    def has_only_numbers(self, heading: str) -> bool:
        """Whether there is such a column, and each of its cells is a number or empty."""
        index = self.columns.find(heading)
        return index >= 0 and all(cell is None or isinstance(cell, float) for cell in self.cells[index :: self.width])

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
class CodedTable:
    """A table as one run reads it: by the codes of keys, which are that run's own."""

    def __init__(self, table: Table, codes: Codes) -> None:
        self.table: Final = table
        self.codes: Final = codes
        self.width: Final = table.width
        self.cells: Final = table.numbers[:]
        """The codes of the cells. A text has NaN until it is first read, and an empty cell always."""
        self.rows: Final = table.first_cells.for_another_run()
        self.columns: Final = table.columns.for_another_run()

    def code_at(self, place: i64) -> float:
        code = self.cells[place]
        return code if code == code else self._encode(place)

    def _encode(self, place: i64) -> float:
        code = self.codes.encode(self.table.filled_cell(place))
        if code != OBJECT:
            self.cells[place] = code
        return code


@final
class Key:
    """The argument of a lookup that names a row or a column."""

    def __init__(self, node: Node, numeric: bool, places: ValueIndex, codes: Codes) -> None:
        self.node: Final = node
        self.slot: Final[i64] = node.slot if isinstance(node, Label) else -1
        self.places: Final = places
        self.numeric = numeric
        self.codes: Final = codes
        self.missed = ""

    def place(self, token: Token) -> i64:
        """Returns the index of the row or column. If there is none, returns -1 and describes the key in `missed`."""
        slot = self.slot
        if slot >= 0 and token.labels[slot] == self.places.latest_code:
            return self.places.latest_number
        return self._find(token)

    def _find(self, token: Token) -> i64:
        code = number_code(self.node.number(token), self.codes) if self.numeric else self.node.code(token, self.codes)
        place = self.places.find_code(code, self.codes)
        if place < 0:
            self.missed = describe(self.codes.decode(code))
        return place


@final
class Lookup(Node):
    """The value of a table's cell, found by a row key and a column key."""

    def __init__(self, coded: CodedTable, row: Key, column: Key) -> None:
        self.coded: Final = coded
        self.row: Final = row
        self.fixed_column: Final[i64] = column.place(NO_TOKEN) if is_constant(column.node) else -1
        self.column: Final = column
        self.table: Final = coded.table

    def number(self, token: Token) -> float:
        code = self.code(token, self.coded.codes)
        return code if code < TOO_LARGE else as_number(self.coded.codes.decode(code))

    def value(self, token: Token) -> object:
        return self.coded.codes.decode(self.code(token, self.coded.codes))

    def code(self, token: Token, codes: Codes) -> float:
        row = self.row.place(token)
        if row < 0:
            raise Fault(f'Table "{self.table.name}" has no row that starts with {self.row.missed}.')
        column = self.fixed_column if self.fixed_column >= 0 else self.column.place(token)
        if column < 0:
            raise self.table.lacks_column(self.column.missed)
        return self.coded.code_at(row * self.coded.width + column)
