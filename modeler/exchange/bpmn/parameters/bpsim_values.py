"""BPSim's constants, distributions and XPath expressions, as expressions of ours."""

import re
from collections.abc import Collection

from modeler.exchange.bpmn.document import Xml, children, is_true, number, tag
from modeler.exchange.bpmn.parameters.base import minutes_in, time_draw
from modeler.expressions.catalogue import FUNCTIONS
from modeler.expressions.parser import ExpressionError, format_name, format_text, parse
from modeler.expressions.spelling import format_call, format_number
from modeler.expressions.tree import OPERATORS, Call, Member, Name, nodes
from modeler.model.fields import Expression

MINUTES_IN = {"ms": 1 / 60000, "s": 1 / 60, "min": 1.0, "hour": 60.0, "day": 1440.0, "year": 525600.0}

DISTRIBUTIONS = {
    "NegativeExponentialDistribution": ("exponential", "mean"),
    "NormalDistribution": ("normal", "mean", "standardDeviation"),
    "TruncatedNormalDistribution": ("normal", "mean", "standardDeviation", "min"),
    "LogNormalDistribution": ("lognormal", "mean", "standardDeviation"),
    "UniformDistribution": ("uniform", "min", "max"),
    "TriangularDistribution": ("triangular", "min", "mode", "max"),
    "ErlangDistribution": ("erlang", "mean", "k"),
    "GammaDistribution": ("gamma", "shape", "scale"),
    "WeibullDistribution": ("weibull", "shape", "scale"),
    "BetaDistribution": ("beta", "shape", "scale"),
    "PoissonDistribution": ("poisson", "mean"),
}
"""For each BPSim distribution: our function, and the attributes that are its arguments."""

_XPATH_WORDS = {"div": "/", "mod": "%", "eq": "=", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


def values_in(parameter: Xml | None) -> list[Xml]:
    return [item for item in children(parameter) if tag(item) != "ResultRequest"]


def says_something(parameter: Xml) -> bool:
    """Whether a parameter was really set. Some tools fill in 0 for whatever the user has left empty."""
    if tag(parameter) in ("Probability", "Property", "InterTriggerTimer") or not (values := values_in(parameter)):
        return bool(values_in(parameter))
    numbers = [number(text) for value in values for name, text in value.attrib.items() if name != "timeUnit"]
    is_set = any(tag(value) == "FloatingParameter" and tag(parameter).endswith("Time") for value in values)
    return is_set or not numbers or any(amount != 0 for amount in numbers)


def value_of(value: Xml, unit: float | None, properties: Collection[str] = ()) -> Expression | None:
    """Translates a BPSim value into an expression, or None if it has no counterpart.

    `unit` is the scenario's time unit, in minutes, if the value is a time.
    """
    kind, text = tag(value), value.get("value", "")
    scale = 1 if unit is None else MINUTES_IN.get(value.get("timeUnit", ""), unit)
    if kind == "DurationParameter":
        return minutes_in(text)
    if kind in ("FloatingParameter", "NumericParameter") or (
        kind == "ExpressionParameter" and number(text) is not None
    ):
        amount = number(text)
        return None if amount is None or (unit and amount < 0) else float(format_number(amount * scale, 12))
    if kind == "BooleanParameter":
        return is_true(value, "value")
    if kind == "StringParameter":
        return None if unit else format_text(text[:1000])
    if kind == "ExpressionParameter":
        return _scaled(_expression(text, properties), scale)
    if kind in ("UserDistribution", "EnumParameter"):
        return _choice(value, unit and scale, properties)
    return _distribution(value, scale, is_time=unit is not None) if kind in DISTRIBUTIONS else None


def lost_in(value: Xml, translation: Expression) -> str | None:
    """Words for how a value's translation differs from the value, or None if it does not."""
    if tag(value) == "UserDistribution" and not is_true(value, "discrete"):
        return "is always one of the listed values, never between them"
    if tag(value) == "TruncatedNormalDistribution" and str(translation).startswith("min("):
        return "is its maximum where a draw is above that, instead of being drawn again"
    return None


def _scaled(expression: Expression | None, scale: float) -> Expression | None:
    return expression if expression is None or scale == 1 else f"({expression}) * {format_number(scale, 12)}"


def _distribution(value: Xml, scale: float, is_time: bool) -> Expression | None:
    function, *attributes = DISTRIBUTIONS[tag(value)]
    is_unitless = function in ("beta", "poisson")
    arguments = []
    for attribute in attributes:
        if (amount := number(value.get(attribute))) is None:
            return None
        arguments.append(amount if is_unitless or attribute in ("shape", "k") else amount * scale)
    if function == "normal" and len(arguments) == 3:
        arguments[2] = max(arguments[2], 0) if is_time else arguments[2]
        if arguments[2] > arguments[0] + 2 * arguments[1]:
            return None
    if function == "erlang" and arguments[1] % 1:
        function, arguments = "gamma", [arguments[1], arguments[0] / arguments[1]]
    may_be_negative = not is_time and function in ("normal", "uniform", "triangular")
    is_sound = arguments[1] >= 0 if function == "normal" else arguments == sorted(arguments)
    found = format_call(function, *arguments) if may_be_negative and is_sound else time_draw(function, *arguments)
    most = number(value.get("max"))
    if found and function == "normal" and most and 0 < most * scale < arguments[0] + 6 * arguments[1]:
        return f"min({found}, {format_number(most * scale)})"
    return _scaled(found, scale if is_unitless else 1)


def _choice(value: Xml, unit: float | None, properties: Collection[str]) -> Expression | None:
    if tag(value) == "EnumParameter":
        function, items = "series", [value_of(item, unit, properties) for item in children(value)]
    else:
        function, items = "discrete", []
        for point in children(value):
            if (weight := number(point.get("probability")) or 0) > 0:
                items += [next((value_of(item, unit, properties) for item in children(point)), None), weight]
    call = f"{function}({', '.join(map(str, items))})"
    return _expression(call, properties) if items and None not in items else None


def _expression(text: str, properties: Collection[str]) -> str | None:
    text = re.sub(r"\s(div|mod|eq|ne|lt|le|gt|ge)\s", lambda word: f" {_XPATH_WORDS[word[1]]} ", text)
    text = re.sub(r"(?:\b\w+:)?getProperty\(\s*['\"]([^'\"]*)['\"]\s*\)", lambda call: format_name(call[1]), text)
    text = re.sub(r"\b(true|false)\(\)", r"\1", text)
    try:
        found = list(nodes(parse(text)))
    except ExpressionError:
        return None
    for node in found:
        if isinstance(node, Member) or (isinstance(node, Name) and node.name not in properties):
            return None
        if isinstance(node, Call) and node.function not in OPERATORS - {"token"}:
            known = FUNCTIONS.get(node.function)
            if not known or known.names or not known.accepts(len(node.arguments)):
                return None
    return text
