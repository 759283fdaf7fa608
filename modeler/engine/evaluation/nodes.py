"""The node that all others extend, and the operators."""

from __future__ import annotations

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.core.fixed_point import format_number
from modeler.engine.errors import Fault, MissingLabel
from modeler.engine.evaluation.codes import OBJECT, TOO_LARGE, Codes
from modeler.engine.evaluation.values import Items, as_items, as_number, describe, equal
from modeler.engine.tokens.token import Token


class Node:
    """A node of a compiled expression. A subclass gives `number`, which boxes nothing, or `value`, or both."""

    def number(self, token: Token) -> float:
        return as_number(self.value(token))

    def value(self, token: Token) -> object:
        return self.number(token)

    def code(self, token: Token, codes: Codes) -> float:
        """Returns the code of its value. A subclass gives this if it can do so without making the value."""
        return codes.encode(self.value(token))

    def count(self, token: Token) -> i64:
        """Returns the length of the list that it gives. A subclass gives this if it can without making the list."""
        return as_items(self.value(token)).size


@final
class Number(Node):
    """A constant number."""

    def __init__(self, constant: float) -> None:
        self.constant = constant

    def number(self, token: Token) -> float:
        return self.constant

    def code(self, token: Token, codes: Codes) -> float:
        return number_code(self.constant, codes)


def number_code(number: float, codes: Codes) -> float:
    return number if abs(number) < TOO_LARGE else codes.encode(number)


@final
class Constant(Node):
    """A constant that is not a number."""

    def __init__(self, constant: object) -> None:
        self.constant: Final = constant
        self.known_code: float = OBJECT

    def value(self, token: Token) -> object:
        return self.constant

    def code(self, token: Token, codes: Codes) -> float:
        if self.known_code == OBJECT:
            self.known_code = codes.encode(self.constant)
        return self.known_code


def is_constant(node: Node) -> bool:
    return isinstance(node, (Number, Constant))


ARITHMETIC: Final = ("+", "-", "*", "/", "%", "^", "min", "max", "round")


@final
class Arithmetic(Node):
    """An operation on two numbers: one of `ARITHMETIC`."""

    def __init__(self, operator: str, left: Node, right: Node) -> None:
        self.operator: i64 = ARITHMETIC.index(operator)
        self.left: Final = left
        self.right: Final = right

    def number(self, token: Token) -> float:
        left, right, operator = self.left.number(token), self.right.number(token), self.operator
        if operator == 0:
            return left + right
        if operator == 1:
            return left - right
        if operator == 2:
            return left * right
        if operator <= 4:
            if right == 0.0:
                raise Fault(f"Division by zero: {format_number(left)} {ARITHMETIC[operator]} 0.")
            return left / right if operator == 3 else left % right
        if operator == 5:
            return _power(left, right)
        if operator <= 7:
            return min(left, right) if operator == 6 else max(left, right)
        scale = _power(10.0, _rounded(right))
        # A decimal half such as 2.675 may lie a hair below it in binary.
        return _rounded(left * scale * (1.0 + 4e-16)) / scale if abs(left * scale) < 1e14 and scale else left


def _power(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except (ValueError, OverflowError):
        raise Fault(f"{format_number(base)} ^ {format_number(exponent)} has no usable value.") from None


def _floor(number: float) -> float:
    return float(math.floor(number)) if abs(number) < 4e15 else number


def _rounded(number: float) -> float:
    size = _floor(abs(number))
    return math.copysign(size + 1.0 if abs(number) - size >= 0.5 else size, number)


UNARY: Final = ("negate", "not", "abs", "round", "floor", "ceil", "sqrt", "exp", "ln")


@final
class Unary(Node):
    """An operation on one number: one of `UNARY`."""

    def __init__(self, operator: str, operand: Node) -> None:
        self.operator: i64 = UNARY.index(operator)
        self.operand: Final = operand

    def number(self, token: Token) -> float:
        x, operator = self.operand.number(token), self.operator
        if operator == 0:
            return -x
        if operator == 1:
            return 1.0 if x == 0.0 else 0.0
        if operator == 2:
            return abs(x)
        if operator == 3:
            return _rounded(x)
        if operator <= 5:
            return _floor(x) if operator == 4 else -_floor(-x)
        if operator == 6 and x >= 0.0:
            return math.sqrt(x)
        if operator == 7 and x < 709.0:
            return math.exp(x)
        if operator == 8 and x > 0.0:
            return math.log(x)
        raise Fault(f"{UNARY[operator]}({format_number(x)}) has no usable value.")


@final
class Comparison(Node):
    """A comparison of two numbers, or of the order of two values.

    The operator is held as its three answers: for less, equal and greater.
    """

    def __init__(self, operator: str, left: Node, right: Node, numeric: bool) -> None:
        self.if_less = 1.0 if operator in ("<", "<=", "!=") else 0.0
        self.if_equal = 1.0 if operator in ("<=", "=", ">=") else 0.0
        self.if_greater = 1.0 if operator in (">", ">=", "!=") else 0.0
        self.left: Final = left
        self.right: Final = right
        self.numeric = numeric

    def number(self, token: Token) -> float:
        if self.numeric:
            return self._order(self.left.number(token), self.right.number(token))
        left, right = self.left.value(token), self.right.value(token)
        if isinstance(left, float) and isinstance(right, float):
            return self._order(left, right)
        if isinstance(left, str) and isinstance(right, str):
            return self.if_less if left < right else self.if_equal if left == right else self.if_greater
        raise Fault(f"There is no order between {describe(left)} and {describe(right)}.")

    def _order(self, left: float, right: float) -> float:
        return self.if_less if left < right else self.if_equal if left == right else self.if_greater


@final
class Equality(Node):
    """The test `left = right` or `left != right`, where one side may not be a number."""

    def __init__(self, codes: Codes, left: Node, right: Node, wanted: bool) -> None:
        self.codes: Final = codes
        self.left: Final = left
        self.right: Final = right
        self.wanted = wanted

    def number(self, token: Token) -> float:
        left = self.left.code(token, self.codes)
        if left == OBJECT:
            is_equal = equal(self.codes.decode(left), self.right.value(token))
        else:
            is_equal = left == self.right.code(token, self.codes)
        return 1.0 if is_equal == self.wanted else 0.0


@final
class Among(Node):
    """The test `x IN (a, b)`. A list among the choices stands for its items."""

    def __init__(self, item: Node, choices: list[Node]) -> None:
        self.item: Final = item
        self.choices: Final = vec[Node](choices)

    def number(self, token: Token) -> float:
        item = self.item.value(token)
        for node in self.choices:
            choice = node.value(token)
            if equal(item, choice) or (isinstance(choice, Items) and item in choice.values()):
                return 1.0
        return 0.0


@final
class Logic(Node):
    """A short-circuit AND or OR. `decisive` is the truth of the left side that settles it: True for OR."""

    def __init__(self, decisive: bool, left: Node, right: Node) -> None:
        self.decisive = decisive
        self.left: Final = left
        self.right: Final = right

    def number(self, token: Token) -> float:
        truth = self.left.number(token) != 0.0
        if truth != self.decisive:
            truth = self.right.number(token) != 0.0
        return 1.0 if truth else 0.0


class Choice(Node):
    """The base of nodes that choose one of several others, and evaluate only that."""

    def choose(self, token: Token) -> Node:
        raise NotImplementedError

    def number(self, token: Token) -> float:
        return self.choose(token).number(token)

    def value(self, token: Token) -> object:
        return self.choose(token).value(token)

    def code(self, token: Token, codes: Codes) -> float:
        return self.choose(token).code(token, codes)


@final
class If(Choice):
    """One of two values, by a condition."""

    def __init__(self, condition: Node, then: Node, otherwise: Node) -> None:
        self.condition: Final = condition
        self.then: Final = then
        self.otherwise: Final = otherwise

    def choose(self, token: Token) -> Node:
        return self.then if self.condition.number(token) != 0.0 else self.otherwise


@final
class FalseIfMissing(Node):
    """A test in a subset's criteria, which a token that lacks the label simply fails."""

    def __init__(self, test: Node) -> None:
        self.test: Final = test

    def number(self, token: Token) -> float:
        try:
            return self.test.number(token)
        except MissingLabel:
            return 0.0
