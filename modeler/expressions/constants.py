"""The value of arithmetic on plain numbers, for those who must know it before a run."""

import math
import operator
from collections.abc import Callable

from modeler.expressions.tree import SECONDS_IN, WORKDAYS, Call, Number, Tree

ARITHMETIC: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
    "negate": operator.neg,
}


def constant(tree: Tree, unit_seconds: int, otherwise: Callable[[Tree], float | None] = lambda _: None) -> float | None:
    """The value of arithmetic on numbers, or None if it is not known or not defined.

    `otherwise` is asked about whatever is no number and no arithmetic, and about workdays.
    """
    if isinstance(tree, Number) and tree.unit != WORKDAYS:
        return tree.value * SECONDS_IN[tree.unit] / unit_seconds if tree.unit else tree.value
    if not isinstance(tree, Call) or tree.function not in ARITHMETIC:
        return otherwise(tree)
    operands = [constant(argument, unit_seconds, otherwise) for argument in tree.arguments]
    try:
        value = None if None in operands else ARITHMETIC[tree.function](*operands)
    except (ArithmeticError, ValueError):
        return None
    return None if value is None or math.isnan(value) else value
