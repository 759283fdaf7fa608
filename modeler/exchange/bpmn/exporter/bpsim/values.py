"""Expressions as BPSim's constants, distributions and XPath."""

from typing import NamedTuple

from modeler.exchange.bpmn.parameters.bpsim.values import DISTRIBUTIONS
from modeler.exchange.bpmn.parameters.bpsim.xpath import Unusable, to_xpath
from modeler.expressions.parser import ExpressionError, parse
from modeler.expressions.spelling import format_number
from modeler.expressions.tree import Call, Text, Tree
from modeler.expressions.usage import usage_of
from modeler.model.elements.blocks import Assign, Source
from modeler.model.fields import Expression
from modeler.model.fixed_values import value_at_start
from modeler.model.model import Model


class Value(NamedTuple):
    """A BPSim value as an XML element. Two are equal if they would be written alike."""

    tag: str
    attributes: tuple[tuple[str, str], ...] = ()
    inner: tuple["Value", ...] = ()

    def valid_for(self, calendar_id: str) -> "Value":
        return self._replace(attributes=(*self.attributes, ("validFor", calendar_id)))


def plain_value(kind: str, value: object) -> Value:
    """A constant or an expression. `kind` is the first word of its tag, such as "Numeric"."""
    text = format_number(value, 12) if isinstance(value, float) else str(value).lower() if kind == "Boolean" else value
    return Value(f"{kind}Parameter", (("value", str(text)),))


class ValueWriter:
    """Translates a model's expressions. Its methods raise `Unusable` for what BPSim cannot express."""

    def __init__(self, model: Model) -> None:
        self._model = model
        sets = [block.set for block in model.blocks if isinstance(block, Assign)]
        sets += [block.labels for block in model.blocks if isinstance(block, Source)]
        self._changing = {name for pairs in sets for name in pairs}
        self.properties = self._changing - {*model.variables, "priority", "preempt"}
        """The labels that become properties."""
        self.unrounded = 0
        """How many rounded draws it has written without their rounding."""

    def constant(self, tree: Tree) -> float | None:
        try:
            return None if self._changing.intersection(usage_of(tree).names) else value_at_start(self._model, tree)
        except ArithmeticError:
            return None

    def number(self, expression: Expression) -> float:
        if (value := self.constant(_tree(expression))) is None:
            raise Unusable("is not a fixed number")
        return value

    def xpath(self, expression: Expression) -> str:
        return to_xpath(_tree(expression), self.constant, self.properties.__contains__)

    def value(self, expression: Expression) -> Value:
        return self._value(_tree(expression))

    def _value(self, tree: Tree) -> Value:
        if (fixed := self.constant(tree)) is not None:
            return plain_value("Floating", float(fixed))
        match tree:
            case Text(value=text):
                return plain_value("String", text)
            case Call(function="series", arguments=items):
                return Value("EnumParameter", (), tuple(map(self._value, items)))
            case Call(function="chance", arguments=(share,)) if (p := self.constant(share)) is not None:
                return self._points([(plain_value("Numeric", 1), p), (plain_value("Numeric", 0), 1 - p)])
            case Call(function="discrete", arguments=items):
                weights = map(self.constant, items[1::2])
                return self._points(list(zip(map(self._value, items[::2]), weights, strict=False)))
            case Call("round", (Call(function, items),)) if drawn := self._distribution(function, items):
                self.unrounded += 1
                return drawn  # BPSim cannot round a draw. An import rounds it again where it is tested for equality.
            case Call(function=function, arguments=items) if distribution := self._distribution(function, items):
                return distribution
        return plain_value("Expression", to_xpath(tree, self.constant, self.properties.__contains__))

    def _points(self, points: list[tuple[Value, float | None]]) -> Value:
        if any(weight is None for _, weight in points) or (whole := sum(weight or 0 for _, weight in points)) <= 0:
            raise Unusable("has weights that vary")
        shares = ((value, format_number((weight or 0) / whole, 12)) for value, weight in points)
        inner = (Value("UserDistributionDataPoint", (("probability", share),), (value,)) for value, share in shares)
        return Value("UserDistribution", (("discrete", "true"),), tuple(inner))

    def _distribution(self, function: str, items: tuple[Tree, ...]) -> Value | None:
        arguments = [value for value in map(self.constant, items) if value is not None]
        if len(arguments) < len(items):
            return None
        if function == "normal" and len(arguments) == 3:
            arguments.append(max(arguments[0], arguments[2]) + 10 * arguments[1])
        for tag, (name, *attributes) in DISTRIBUTIONS.items():
            if name == function and len(attributes) == len(arguments):
                return Value(tag, tuple(zip(attributes, (format_number(each, 12) for each in arguments), strict=True)))
        return None


def _tree(expression: Expression) -> Tree:
    try:
        return parse(expression)
    except ExpressionError:
        raise Unusable("cannot be read") from None
