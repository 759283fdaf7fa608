"""Interval arithmetic: the least and the most that an expression gives for tokens whose values lie within a box."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.errors import Fault
from modeler.engine.evaluation.nodes import Node, Number
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel

_ROUNDING: Final = 1e-12


class Interval:
    """A node of an expression, evaluated for a box. That has the least and then the most value of each axis."""

    def over(self, box: vec[float], token: Token) -> tuple[float, float]:
        """`token` is any of those in the box. Raises `Fault` if it cannot tell."""
        raise NotImplementedError


@final
class Axis(Interval):
    """A value of each token that stays the same while it waits."""

    def __init__(self, axis: i64) -> None:
        self.place: Final = 2 * axis

    def over(self, box: vec[float], token: Token) -> tuple[float, float]:
        place = self.place
        return box[place], box[place + 1]


@final
class Shared(Interval):
    """A value that is the same for all tokens in the box."""

    def __init__(self, node: Node) -> None:
        self.node: Final = node

    def over(self, box: vec[float], token: Token) -> tuple[float, float]:
        number = self.node.number(token)
        return number, number


@final
class Age(Interval):
    """The age of tokens, from when they were created."""

    def __init__(self, kernel: Kernel, created: Interval) -> None:
        self.kernel: Final = kernel
        self.created: Final = created

    def over(self, box: vec[float], token: Token) -> tuple[float, float]:
        now = self.kernel.in_units(self.kernel.clock)
        first, last = self.created.over(box, token)
        return now - last - now * _ROUNDING, now - first + now * _ROUNDING


@final
class Monotonic(Interval):
    """An operation whose extremes lie at the ends of its operands' intervals.

    `node` does it for the two `slots`, so that it rounds as it does for a single token. A unary one reads the first.
    """

    def __init__(self, node: Node, slots: list[Number], left: Interval, right: Interval, divides: bool) -> None:
        self.node: Final = node
        self.left_slot: Final = slots[0]
        self.right_slot: Final = slots[1]
        self.left: Final = left
        self.right: Final = right
        self.divides = divides

    def over(self, box: vec[float], token: Token) -> tuple[float, float]:
        left_low, left_high = self.left.over(box, token)
        right_low, right_high = self.right.over(box, token)
        if self.divides and right_low <= 0.0 <= right_high:
            raise Fault("The divisor may be 0.")
        low, high = self._along(left_low, left_high, right_low, token)
        if right_high != right_low:
            other_low, other_high = self._along(left_low, left_high, right_high, token)
            low, high = min(low, other_low), max(high, other_high)
        if not -inf < low <= high < inf:
            raise Fault("It overflows.")
        return low, high

    def _along(self, left_low: float, left_high: float, right: float, token: Token) -> tuple[float, float]:
        self.left_slot.constant, self.right_slot.constant = left_low, right
        one = other = self.node.number(token)
        if left_high != left_low:
            self.left_slot.constant = left_high
            other = self.node.number(token)
        return min(one, other), max(one, other)


@final
class Either(Interval):
    """`if(condition, then, otherwise)`."""

    def __init__(self, condition: Interval, then: Interval, otherwise: Interval) -> None:
        self.condition: Final = condition
        self.then: Final = then
        self.otherwise: Final = otherwise

    def over(self, box: vec[float], token: Token) -> tuple[float, float]:
        least, most = self.condition.over(box, token)
        if least > 0.0 or most < 0.0:
            return self.then.over(box, token)
        low, high = self.otherwise.over(box, token)
        if least == most:
            return low, high
        other_low, other_high = self.then.over(box, token)
        return min(low, other_low), max(high, other_high)
