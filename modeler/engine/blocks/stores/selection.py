"""Which tokens a Pull block may take and in what order, with the parts of that by which a store can be indexed."""

from __future__ import annotations

from math import floor
from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.core.fixed_point import ENDLESS
from modeler.engine.evaluation.values import as_key
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.evaluation.containers import Slot
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.evaluation.names import Label
    from modeler.engine.queues.disciplines import Discipline

_STEPS_PER_UNIT: Final = 1048576.0
"""A power of two, so that scaling by it is exact."""
_MOST_STEPS: Final = 1e18


def _position(number: float) -> i64:
    """A whole number that never falls as the number rises. It is even only if it stands for this number alone."""
    scaled = number * _STEPS_PER_UNIT
    steps = floor(max(-_MOST_STEPS, min(scaled, _MOST_STEPS)))
    return 2 * i64(steps) + i64(float(steps) != scaled or abs(scaled) == _MOST_STEPS)


@final
class Bound:
    """A test such as `weight <= puller.limit`, as a need and a room for `WaitQueue.find`. All that meet it fit."""

    def __init__(self, label: Label, operator: str, value: Formula) -> None:
        self.label: Final = label
        self.sign = 1.0 if operator in ("<", "<=") else -1.0
        self.is_strict = operator in ("<", ">")
        self.value: Final = value

    def need(self, token: Token) -> i64:
        value = self.label.find(token)
        return _position(self.sign * value) if isinstance(value, float) else -ENDLESS

    def room(self, puller: Token) -> i64:
        value = self.value.value(puller)
        if not isinstance(value, float):
            return ENDLESS
        position = _position(self.sign * value)
        return position - 1 if self.is_strict and not position % 2 else position


@final
class Selection:
    """A pull's `where` and `order_by`. Both are evaluated for a candidate, once `puller` holds the pulling token."""

    def __init__(self, puller: Slot, where: Formula | None, order: Discipline | None, is_order_fixed: bool) -> None:
        self.puller: Final = puller
        self.where: Final = where
        self.order: Final = order
        self.is_order_fixed = is_order_fixed
        """Whether `order` is the same for every pull, so that a store's tokens can be kept in it."""
        self.labels: Final[list[Label]] = []
        self.values: Final[list[Formula]] = []
        """What `where` requires each of `labels` to equal."""
        self.bounds: Final[list[Bound]] = []
        """At most two further tests that `where` requires."""

    def key_of(self, token: Token) -> object:
        return tuple([as_key(label.find(token)) for label in self.labels])

    def key_wanted_by(self, puller: Token) -> object:
        self.puller.content = puller
        return tuple([value.key(puller) for value in self.values])

    def is_key_live(self) -> bool:
        """Whether the key that a puller wants can change while it waits."""
        return any(value.live for value in self.values)

    def need(self, place: i64, token: Token) -> i64:
        return self.bounds[place].need(token) if place < len(self.bounds) else i64(0)

    def room(self, place: i64, puller: Token) -> i64:
        return self.bounds[place].room(puller) if place < len(self.bounds) else ENDLESS

    def allows(self, token: Token) -> bool:
        return self.where is None or self.where.holds(token)
