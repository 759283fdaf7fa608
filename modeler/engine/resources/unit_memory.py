"""Remembers which unit a request got, so that a later one can ask for the same or another."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.tokens.relations import members_of, with_members
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.evaluation.names import Label
    from modeler.engine.resources.holdings import Holding
    from modeler.engine.resources.units import Unit


@final
class UnitMemory:
    """Remembers the unit that a request with `as` got, in a label for the resource and a hidden one for the unit.

    Being labels, they pass to a token's copies and to the survivor of a join. A batch's members get them too.
    """

    def __init__(self, name: Label, unit: Label, register: list[Unit]) -> None:
        self.name: Final = name
        self.unit: Final = unit
        self.register: Final = register

    def remember(self, token: Token, holding: Holding) -> None:
        if members_of(token) is None:
            self._set(token, holding)
        else:
            for each in with_members(token):
                self._set(each, holding)

    def _set(self, token: Token, holding: Holding) -> None:
        self.name.set(token, holding.pool.resource)
        first = holding.units
        while first is not None and first.next is not None:
            first = first.next
        if first is not None:
            self.unit.set_number(token, float(first.number))

    def recall(self, token: Token) -> Unit | None:
        number = token.labels[self.unit.slot]
        return self.register[i64(number)] if number >= 0.0 else None
