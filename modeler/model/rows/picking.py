"""Works out before a run which rows of a table a `where` picks, and which schedule an expression names."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from modeler.expressions.constants import ARITHMETIC, constant
from modeler.expressions.parser import ExpressionError, parse
from modeler.expressions.tree import Call, Name, Number, Text, Tree, nodes
from modeler.model.fields import Field, RefersTo
from modeler.model.problems import suggest
from modeler.model.rows.cells import Row, RowError, Sheet, as_text, column_of

_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True)
class Scope:
    """What is known before a run: tables, the values of some names, and perhaps a row."""

    sheets: Mapping[str, Sheet]
    unit_seconds: int
    names: Mapping[str, Any]
    row: Row | None = None
    schedules: frozenset[str] = frozenset()
    copy_counts: Mapping[str, float] = field(default_factory=dict)
    """How many copies each process has, of those that have any."""
    copy: float | None = None

    def computes_schedule(self, field: Field, value: object) -> bool:
        """Whether a field that names a schedule holds a variable or a call instead. Other text is a misspelt name."""
        if field.mark(RefersTo) != RefersTo("schedules") or not isinstance(value, str) or value in self.schedules:
            return False
        try:
            tree = parse(value)
        except ExpressionError:
            return False
        if isinstance(tree, Call):
            return tree.function not in ARITHMETIC
        return isinstance(tree, Text) or (isinstance(tree, Name) and tree.name in self.names)

    def schedule(self, expression: str) -> str:
        """The name of the schedule that an expression gives. Raises `RowError`."""
        if (value := self.value(parse(expression))) is None:
            raise RowError(
                "A schedule is chosen before the run, so it can be worked out only from variables as they start,"
                " a row's cells, copy(), if(), text() and lookup()."
            )
        if (name := as_text(value)) not in self.schedules:
            raise RowError(f'It gives "{name}", and there is no such schedule.{suggest(name, sorted(self.schedules))}')
        return name

    def value(self, tree: Tree) -> Any:
        """The value of an expression, or None if it cannot be told before the run. Raises `RowError`."""
        if self.row and (column := column_of(tree)):
            return self.row.cell(column)
        match tree:
            case Text(text):
                return text
            case Name(name):
                return self.names.get(name)
            case Number():
                return constant(tree, self.unit_seconds)
            case Call(function) if function in ARITHMETIC:
                return constant(tree, self.unit_seconds, self._number)
            case Call("and" | "or" as function, arguments):
                return self._logic(function == "or", arguments)
            case Call(function, arguments):
                values = [self.value(argument) for argument in arguments]
                return None if None in values else self._call(function, values, arguments)
        return None

    def _number(self, tree: Tree) -> float | None:
        value = None if isinstance(tree, Number) else self.value(tree)
        return value if isinstance(value, int | float) else None

    def _logic(self, deciding: bool, arguments: Sequence[Tree]) -> bool | None:
        result: bool | None = not deciding
        for value in map(self.value, arguments):
            if value is not None and bool(value) == deciding:
                return deciding
            result = None if value is None else result
        return result

    def _call(self, function: str, values: list[Any], arguments: Sequence[Tree]) -> Any:
        match function, values:
            case "=" | "in", [first, *rest]:
                return first in rest
            case "!=", [left, right]:
                return left != right
            case "not", [value]:
                return not value
            case "if", [condition, then, otherwise]:
                return then if condition else otherwise
            case "copy", []:
                return self.copy
            case "text", _:
                return "".join(map(as_text, values))
            case "lookup", [table, key, str(column)] if table in self.sheets:
                found = self.sheets[table].rows_with(0).get(key)
                return found[0].cell(column) if found else None
            case _, [left, right] if function in _ORDERS:
                if isinstance(left, str) == isinstance(right, str):
                    return _ORDERS[function](left, right)
                if self.row and (columns := list(filter(None, map(column_of, arguments)))):
                    raise RowError(self.row.says(columns, "A text or an empty cell cannot be compared with a number."))
        return None

    def candidates(self, sheet: Sheet, where: Tree) -> Sequence[Row]:
        """The rows that the condition may pick. Where it compares a column with a value, no other row is visited."""
        for column, other in matches_in(where):
            if (value := replace(self, row=None).value(other)) is not None:
                return sheet.rows_with(sheet.place_of(column)).get(value, ())
        return sheet.rows


def matches_in(where: Tree) -> Iterator[tuple[str, Tree]]:
    """Each column that must equal something for a condition to hold, with what it must equal."""
    match where:
        case Call("and", arguments):
            for argument in arguments:
                yield from matches_in(argument)
        case Call("=", (left, right)):
            for cell, other in ((left, right), (right, left)):
                if (column := column_of(cell)) and not any(map(column_of, nodes(other))):
                    yield column, other
