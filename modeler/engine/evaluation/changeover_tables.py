"""Tables of changeover times, from one key to another, for a unit or place that is set up for nothing."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from modeler.engine.evaluation.nodes import Node
from modeler.engine.evaluation.tables import Lookup
from modeler.engine.tokens.token import Token


@final
class ChangeoverLookup(Node):
    """A lookup by `previous`. If that is "" and the table lacks it, it gives the longest time from any key."""

    def __init__(self, lookup: Lookup, is_by_row: bool) -> None:
        self.lookup: Final = lookup
        self.is_by_row = is_by_row
        self.previous: Final = lookup.row if is_by_row else lookup.column
        self.other: Final = lookup.column if is_by_row else lookup.row

    def value(self, token: Token) -> object:
        if self.previous.node.value(token) == "" and self.previous.place(token) < 0:
            numbers = self._numbers_at(self.other.place(token))
            if numbers:
                return max(numbers)
        return self.lookup.value(token)

    def _numbers_at(self, place: i64) -> list[float]:
        """The numbers in the column or row that the other key names, without the row's own key."""
        cells, width = self.lookup.table.cells, self.lookup.table.width
        if place < 0:
            return []
        line = cells[place::width] if self.is_by_row else cells[place * width + 1 : (place + 1) * width]
        return [cell for cell in line if isinstance(cell, float)]
