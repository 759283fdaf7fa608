"""Writes the cells of a table's row into the fields that read them as `row.COLUMN`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from modeler.expressions.catalogue import FUNCTIONS
from modeler.expressions.constants import ARITHMETIC
from modeler.expressions.parser import ExpressionError, format_name, format_text
from modeler.expressions.tree import Call, Member, Name, Tree, nodes
from modeler.expressions.words import Word, words
from modeler.model.fields import Condition, Duration, Field, Money, QueueRule, Range, RefersTo
from modeler.model.model import Cell
from modeler.model.problems import suggest
from modeler.tables.header import heading_key

ROW, NAME = "row", "name"


class RowError(ValueError):
    """A table cannot be used for a field. The message names the row and column, and says why."""


@dataclass(frozen=True)
class Sheet:
    """A table by its name, with its content, whether that stands in the model or in a file."""

    name: str
    columns: tuple[str, ...]
    cells: Sequence[Sequence[Cell]]

    @cached_property
    def rows(self) -> list["Row"]:
        """Its rows, without those that are wholly empty."""
        return [Row(self, at) for at, row in enumerate(self.cells) if any(cell not in (None, "") for cell in row)]

    def rows_with(self, place: int) -> dict[object, list["Row"]]:
        """Its rows, by their value in the column at this index."""
        if place not in self._indexes:
            index: dict[object, list[Row]] = {}
            for row in self.rows:
                index.setdefault(row.cell(self.columns[place]), []).append(row)
            self._indexes[place] = index
        return self._indexes[place]

    @cached_property
    def _indexes(self) -> dict[int, dict[object, list["Row"]]]:
        return {}

    @cached_property
    def _places(self) -> dict[str, int]:
        headings = list(enumerate(self.columns))
        return {heading_key(heading): at for at, heading in headings} | {heading: at for at, heading in headings}

    def place_of(self, column: str) -> int:
        """The index of a column, whose letter case is ignored. Raises `RowError` if there is none."""
        if (place := self._places.get(column, self._places.get(heading_key(column)))) is None:
            raise RowError(f'The table "{self.name}" has no column "{column}".{suggest(column, self.columns)}')
        return place


class Row(NamedTuple):
    """One row of a table."""

    sheet: Sheet
    place: int

    def cell(self, column: str) -> bool | int | float | str:
        """The value in a column, or "" if there is none."""
        cells, at = self.sheet.cells[self.place], self.sheet.place_of(column)
        return "" if at >= len(cells) or (value := cells[at]) is None else value

    @property
    def name(self) -> str:
        return as_text(self.cell(self.sheet.columns[0])).strip()

    @property
    def condition(self) -> str:
        """An expression that holds for this row alone."""
        first = self.sheet.columns[0]
        return f"{ROW}.{format_name(first)} = {_literal(self.cell(first))}"

    def says(self, columns: Iterable[str], message: str) -> str:
        """A message, after the place in the table that it is about."""
        headings = [f'column "{self.sheet.columns[self.sheet.place_of(column)]}"' for column in dict.fromkeys(columns)]
        row = f"row {self.place + 1}" + (f" ({self.name})" if self.name else "")
        return ", ".join([f'Table "{self.sheet.name}"', row, *headings]) + f": {message}"


def as_text(value: bool | int | float | str) -> str:
    return value if isinstance(value, str) else repr(float(value)).removesuffix(".0")


def column_of(tree: Tree) -> str | None:
    """The column that a tree names, if it is `row.COLUMN`."""
    return tree.name if isinstance(tree, Member) and tree.owner == Name(ROW) else None


@lru_cache(maxsize=4096)
def cells_in(text: str, is_queue_rule: bool = False) -> tuple[Word, ...]:
    """Each `row.COLUMN` in an expression, as one word whose value is the column."""
    found = list(words(text, is_queue_rule))
    return tuple(
        member._replace(start=owner.start)
        for owner, member in zip(found, found[2:], strict=False)
        if owner[:2] == ("name", ROW) and member.kind == "member"
    )


def columns_read(field: Field, value: object) -> list[str]:
    may_read = isinstance(value, str) and (field.holds_expressions or field.mark(RefersTo) is not None)
    return [word.value for word in cells_in(str(value), field.has(QueueRule))] if may_read else []


def filled(field: Field, text: str, row: Row | None, name: str | None) -> bool | int | float | str | None:
    """A field's value with the row's cells in it, and this text for `name`. Raises `RowError`."""
    is_rule = field.has(QueueRule)
    cells = cells_in(text, is_rule) if row else ()
    if row and len(cells) == 1 and text[cells[0].start : cells[0].end] == text.strip():
        return _whole(field, row, cells[0].value)
    if not field.holds_expressions:
        return text
    spelt = []
    if row and cells:
        try:
            trees = field.trees(text)
        except ExpressionError:
            return text  # The check reports it.
        for column in (column for tree in trees for column in _columns_of_numbers(tree)):
            _require_number(row, column)
        spelt += [(word, _literal(row.cell(word.value))) for word in cells]
    if name is not None and NAME in text and not field.mark(RefersTo):
        spelt += [(word, format_text(name)) for word in words(text, is_rule) if word[:2] == ("name", NAME)]
    for word, spelling in sorted(spelt, key=lambda each: -each[0].start):
        text = text[: word.start] + spelling + text[word.end :]
    return text


def _whole(field: Field, row: Row, column: str) -> bool | int | float | str | None:
    """The value of a field that holds nothing but one cell."""
    value = row.cell(column)
    if value == "" and field.optional:
        return None
    if field.mark(RefersTo):
        return as_text(value).strip()
    is_amount = any(isinstance(mark, Range | Money) for mark in field.marks)
    if is_amount or field.has(Duration) or field.has(Condition) or value == "":
        _require_number(row, column)
    return format_text(value) if isinstance(value, str) else value


def _columns_of_numbers(tree: Tree) -> Iterable[str]:
    """The columns that an expression calculates with."""
    for call in (node for node in nodes(tree) if isinstance(node, Call)):
        function = FUNCTIONS.get(call.function)
        if call.function in ARITHMETIC or (function and function.numeric and function.family in ("Numbers", "Draws")):
            yield from filter(None, map(column_of, call.arguments))


def _require_number(row: Row, column: str) -> None:
    if isinstance(value := row.cell(column), str):
        found = f'It holds the text "{value}"' if value else "It is empty"
        raise RowError(row.says([column], f"{found}, and a number is needed."))


def _literal(value: bool | int | float | str) -> str:
    if isinstance(value, str):
        return format_text(value)
    return f"({as_text(value)})" if value < 0 else as_text(value)
