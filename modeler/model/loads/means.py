"""What an expression is worth on average, where that follows from the model without running it."""

from collections import defaultdict

from modeler.expressions.catalogue import FUNCTIONS
from modeler.expressions.draws import mean_of_draw
from modeler.expressions.parser import ExpressionError, parse
from modeler.expressions.targets import target_of
from modeler.expressions.tree import Call, Name, Tree
from modeler.expressions.usage import usage_of
from modeler.model.elements.blocks import Assign, Source
from modeler.model.fields import Expression
from modeler.model.fixed_values import value_at_start
from modeler.model.model import Model

_LINEAR_IN_FIRST = ("exponential", "poisson", "erlang", "lognormal")
_ROUNDING_EVENS_OUT = 10
"""From this mean on, rounding to whole numbers moves it by a few percent at most."""


class Means:
    """Works out the means of a model's expressions. None stands for a mean that only a run can tell."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._given: defaultdict[str, list[Expression | None]] = defaultdict(list)
        """For each name, all that it is set to."""
        for element in (*model.blocks, *model.flows):
            for name, value in (element.set if isinstance(element, Assign) else getattr(element, "labels", {})).items():
                self._given[name].append(value if isinstance(element, Source | Assign) else None)
                if isinstance(element, Assign) and (element.for_ is not None or not target_of(name).is_plain):
                    self._given[target_of(name).name].append(None)

    def fixed(self, tree: Tree) -> float | None:
        return value_at_start(self._model, tree)

    def of(self, expression: Expression | None, depth: int = 0) -> float | None:
        if not isinstance(expression, str):
            return expression
        try:
            return self._mean(parse(expression), depth)
        except ExpressionError:
            return None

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
        if not function.draws:
            return self._through_function(tree, depth)
        first = self._mean(tree.arguments[0], depth) if function.name in _LINEAR_IN_FIRST else None
        values = [self._constant(argument) for argument in tree.arguments]
        values[0] = values[0] if first is None else first
        return None if None in values else mean_of_draw(function.name, [value or 0 for value in values])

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
