"""What an expression is worth on average, where that follows from the model without running it."""

from collections import defaultdict
from functools import cached_property
from statistics import fmean

from modeler.expressions.catalogue import FUNCTIONS
from modeler.expressions.draws import mean_of_draw
from modeler.expressions.parser import ExpressionError, parse
from modeler.expressions.targets import target_of
from modeler.expressions.tree import Call, Name, Text, Tree
from modeler.expressions.usage import usage_of
from modeler.model.elements.blocks import Assign, Source
from modeler.model.fields import Expression
from modeler.model.fixed_values import value_at_start
from modeler.model.model import Model, Table

_LINEAR_IN_FIRST = ("exponential", "poisson", "erlang", "lognormal")
_ROUNDING_EVENS_OUT = 10
"""From this mean on, rounding to whole numbers moves it by a few percent at most."""


class Means:
    """Works out the means of a model's expressions. None stands for a mean that only a run can tell."""

    def __init__(self, model: Model) -> None:
        self._model = model

    @cached_property
    def _given(self) -> dict[str, list[Expression | None]]:
        """For each name, all that it is set to."""
        given: defaultdict[str, list[Expression | None]] = defaultdict(list)
        for element in (*self._model.blocks, *self._model.flows):
            for name, value in (element.set if isinstance(element, Assign) else getattr(element, "labels", {})).items():
                given[name].append(value if isinstance(element, Source | Assign) else None)
                if isinstance(element, Assign) and (element.for_ is not None or not target_of(name).is_plain):
                    given[target_of(name).name].append(None)
        return given

    def fixed(self, tree: Tree) -> float | None:
        return value_at_start(self._model, tree)

    def of(self, expression: Expression | None, depth: int = 0) -> float | None:
        if not isinstance(expression, str):
            return expression
        try:
            return self._mean(parse(expression), depth)
        except ExpressionError:
            return None

    def of_tree(self, tree: Tree) -> float | None:
        return self._mean(tree, 0)

    def constant(self, expression: Expression | None) -> float | None:
        """The value of an expression that is the same throughout a run. None for any other."""
        try:
            return None if expression is None else self._constant(parse(expression))
        except ExpressionError:
            return None

    def _varies(self, tree: Tree) -> bool:
        return any(self._given.get(name) for name in usage_of(tree).names)

    def _constant(self, tree: Tree) -> float | None:
        return None if self._varies(tree) else self.fixed(tree)

    def _mean(self, tree: Tree, depth: int) -> float | None:
        if (value := self._constant(tree)) is not None:
            return value
        if isinstance(tree, Name):
            given = set(self._given.get(tree.name, ()))
            is_label = len(given) == 1 and tree.name not in self._model.variables
            return self.of(given.pop(), depth + 1) if is_label and depth < 2 else None
        if not isinstance(tree, Call) or not tree.arguments:
            return None
        if tree.function in ("+", "-", "*", "/", "negate"):
            return self._arithmetic(tree, depth)
        function = FUNCTIONS.get(tree.function)
        if not (function and function.accepts(len(tree.arguments))):
            return None
        if function.name == "empirical":
            return self._of_column(*tree.arguments)
        if not function.draws:
            return self._through_function(tree, depth)
        first = self._mean(tree.arguments[0], depth) if function.name in _LINEAR_IN_FIRST else None
        values = [self._constant(argument) for argument in tree.arguments]
        values[0] = values[0] if first is None else first
        return None if None in values else mean_of_draw(function.name, [value or 0 for value in values])

    def _of_column(self, name: Tree, column: Tree) -> float | None:
        table = self._model.by_name.get(name.value) if isinstance(name, Text) else None
        if not (isinstance(table, Table) and isinstance(column, Text) and column.value in table.columns):
            return None
        at = table.columns.index(column.value)
        cells = [row[at] for row in table.rows if at < len(row) and row[at] not in (None, "")]
        numbers = [cell for cell in cells if isinstance(cell, int | float)]
        return fmean(numbers) if numbers and len(numbers) == len(cells) else None

    def _through_function(self, tree: Call, depth: int) -> float | None:
        first = tree.arguments[0]
        if tree.function == "round" and (mean := self._mean(first, depth)) is not None:
            return mean if abs(mean) >= _ROUNDING_EVENS_OUT else None
        if tree.function == "if" and isinstance(first, Call) and first.function == "chance":
            share, then, otherwise = (self._mean(argument, depth) for argument in tree.arguments)
            if share is not None and then is not None and otherwise is not None:
                return share * then + (1 - share) * otherwise
        return None

    def _arithmetic(self, tree: Call, depth: int) -> float | None:
        """The mean of a sum, difference, product or quotient.

        The mean of a product is the product of the means only where the factors are independent.
        """
        left, right = self._mean(tree.arguments[0], depth), None
        if tree.function == "negate" or left is None:
            return left and -left
        right = self._constant(tree.arguments[1]) if tree.function == "/" else self._mean(tree.arguments[1], depth)
        if right is None:
            return None
        if tree.function in "+-":
            return left + right if tree.function == "+" else left - right
        if tree.function == "/":
            return left / right if right else None
        return None if all(map(self._varies, tree.arguments)) else left * right
