"""Remembers which unit a request got, so that a later one can ask for the same or another."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.evaluation.values import Items, as_number, items_of
from modeler.engine.tokens.relations import members_of, with_members
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.evaluation.names import Label
    from modeler.engine.resources.holdings import Holding
    from modeler.engine.resources.pools import Pool
    from modeler.engine.resources.units import Unit


@final
class UnitMemory:
    """Remembers the unit that a request with `as` got, in a label for the resource and a hidden one for the unit.

    Another hidden one has the last unit of each resource that was remembered before. Being labels, they pass to a
    token's copies and to the survivor of a join. A batch's members get them too.
    """

    def __init__(self, name: Label, unit: Label, earlier: Label, register: list[Unit]) -> None:
        self.name: Final = name
        self.unit: Final = unit
        self.earlier: Final = earlier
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
            self._keep_earlier(token, first)
            self.unit.set_number(token, float(first.number))

    def _keep_earlier(self, token: Token, unit: Unit) -> None:
        latest = self.recall(token)
        if latest is not None and latest.pool.resource_number != unit.pool.resource_number:
            others = [each for each in self._earlier(token) if each.pool.resource_number != unit.pool.resource_number]
            self.earlier.set(token, items_of([float(each.number) for each in [latest, *others]]))

    def _earlier(self, token: Token) -> list[Unit]:
        numbers = self.earlier.find(token)
        return [self.register[i64(as_number(each))] for each in numbers.values()] if isinstance(numbers, Items) else []

    def recall_among(self, token: Token, pools: list[Pool]) -> Unit | None:
        """The unit last remembered of the resources of these pools, or of any if there are none."""
        latest = self.recall(token)
        if latest is None or not pools or _is_among(latest, pools):
            return latest
        for unit in self._earlier(token):
            if _is_among(unit, pools):
                return unit
        return None

    def recall(self, token: Token) -> Unit | None:
        number = token.labels[self.unit.slot]
        return self.register[i64(number)] if number >= 0.0 else None


def _is_among(unit: Unit, pools: list[Pool]) -> bool:
    return any(pool.resource_number == unit.pool.resource_number for pool in pools)
