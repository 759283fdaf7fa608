"""Values that are known before a run: arithmetic on numbers, and on variables as they start."""

import math

from modeler.expressions.constants import constant
from modeler.expressions.parser import ExpressionError, parse
from modeler.expressions.tree import Name, Tree
from modeler.model.fields import Expression
from modeler.model.model import Model


def value_at_start(model: Model, tree: Tree) -> float | None:
    def variable(leaf: Tree) -> float | None:
        value = model.variables.get(leaf.name) if isinstance(leaf, Name) else None
        return float(value) if isinstance(value, int | float) else None

    return constant(tree, model.unit_seconds, variable)


def fixed(model: Model, expression: Expression) -> float:
    """The value of an expression in a field that is marked `Fixed`, or NaN if it cannot be worked out."""
    try:
        value = value_at_start(model, parse(expression))
    except ExpressionError:
        value = None
    return math.nan if value is None else value
