"""BPSim's constants, distributions and expressions, as expressions of ours."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from modeler.exchange.bpmn.document import Xml, children, is_true, number, tag
from modeler.exchange.bpmn.parameters.base import minutes_in
from modeler.exchange.bpmn.parameters.bpsim.scenarios import MINUTES_IN
from modeler.exchange.bpmn.parameters.bpsim.xpath import Unusable, from_xpath, parse_xpath
from modeler.exchange.imported import Verdict
from modeler.expressions.draws import normal_share, parameter_fault
from modeler.expressions.parser import format_text
from modeler.expressions.printing import format_tree
from modeler.expressions.spelling import format_call, format_number
from modeler.model.fields import Expression

DISTRIBUTIONS = {
    "NegativeExponentialDistribution": ("exponential", "mean"),
    "NormalDistribution": ("normal", "mean", "standardDeviation"),
    "TruncatedNormalDistribution": ("normal", "mean", "standardDeviation", "min", "max"),
    "LogNormalDistribution": ("lognormal", "mean", "standardDeviation"),
    "UniformDistribution": ("uniform", "min", "max"),
    "TriangularDistribution": ("triangular", "min", "mode", "max"),
    "ErlangDistribution": ("erlang", "mean", "k"),
    "GammaDistribution": ("gamma", "shape", "scale"),
    "WeibullDistribution": ("weibull", "shape", "scale"),
    "BetaDistribution": ("beta", "shape", "scale"),
    "PoissonDistribution": ("poisson", "mean"),
    "BinomialDistribution": ("binomial", "trials", "probability"),
}
"""For each BPSim distribution: the function that draws from it, and the attributes that are its arguments."""

_DIGITS = 12
_MOST_TRIALS = 10_000
_LEAST_SHARE = 0.02
"""The share of a normal distribution that its bounds must leave, for drawing again to come to an end."""


def rounded(value: float) -> float:
    """A number without the noise of floating point, and as an int if it is whole."""
    value = float(format_number(value, _DIGITS))
    return int(value) if value.is_integer() else value


def scaled(expression: Expression, factor: float) -> Expression:
    if not isinstance(expression, str):
        return rounded(expression * factor)
    return expression if factor == 1 else f"({expression}) * {format_number(factor, _DIGITS)}"


@dataclass
class ValueReader:
    """Translates the values of one parameter, and collects remarks on how they differ. Its methods raise `Unusable`.

    A time comes out in minutes. Any other value that has a unit of time comes out in the scenario's unit.
    """

    base_minutes: float
    """The minutes in the scenario's unit of time."""
    is_time: bool
    name_for: Callable[[str], str]
    """Gives our name for a property."""
    remarks: list[tuple[Verdict, str]] = field(default_factory=list)
    used_base_unit: bool = False

    def read(self, value: Xml, outer_unit: str = "") -> Expression:
        kind, text, unit = tag(value), value.get("value", ""), value.get("timeUnit") or outer_unit
        if unit and unit not in MINUTES_IN:
            raise Unusable(f'has the time unit "{unit[:20]}", which BPSim does not know')
        if kind == "DurationParameter":
            if (minutes := minutes_in(text)) is None or text.strip().startswith("-"):
                raise Unusable(f'is "{text[:40]}", which is not a duration such as PT5M')
            return rounded(minutes / (1 if self.is_time else self.base_minutes))
        if kind in ("UserDistribution", "EnumParameter"):
            return self._listed(value, unit)
        self.used_base_unit |= self.is_time and not unit
        scale = MINUTES_IN.get(unit, self.base_minutes) / (1 if self.is_time else self.base_minutes)
        if kind in DISTRIBUTIONS:
            return self._distribution(value, scale)
        if kind == "ExpressionParameter" and number(text) is None:
            return scaled(format_tree(from_xpath(parse_xpath(text), self.name_for)), scale)
        if kind in ("FloatingParameter", "NumericParameter", "ExpressionParameter"):
            if (amount := number(text)) is None or (self.is_time and amount < 0):
                raise Unusable(f'is "{text[:40]}", which is not a {"time" if self.is_time else "number"}')
            return rounded(amount * scale)
        if kind == "BooleanParameter" and not self.is_time:
            return is_true(value, "value")
        if kind in ("StringParameter", "DateTimeParameter") and not self.is_time:
            return format_text(text[:1000])
        raise Unusable(f"is a {kind}, which cannot stand there")

    def _distribution(self, value: Xml, scale: float) -> Expression:
        function, *attributes = DISTRIBUTIONS[tag(value)]
        is_unitless, arguments = function in ("beta", "poisson", "binomial"), []
        for attribute in attributes:
            bounds = {"min": -math.inf, "max": math.inf} if function == "normal" else {}
            amount = number(value.get(attribute))
            if (amount := bounds.get(attribute) if amount is None else amount) is None:
                raise Unusable(f"is a {tag(value)} without a usable {attribute}")
            arguments.append(amount if is_unitless or attribute in ("shape", "k") else amount * scale)
        if function == "binomial":
            return scaled(_binomial(*arguments), scale)
        if function == "erlang" and arguments[1] > 0 and arguments[1] % 1:
            function, arguments = "gamma", [arguments[1], arguments[0] / arguments[1]]
        if fault := parameter_fault(function, arguments):
            raise Unusable(f"is a {tag(value)} in which {fault}")
        if function == "normal":
            return self._normal(*arguments)
        if self.is_time and arguments[0] < 0:
            raise Unusable("can be a negative time")
        if function == "beta":
            self.remarks.append(("Assumed", "is a beta distribution from 0 to 1, with its shape and scale as a and b"))
        if not any(arguments) or (function in ("uniform", "triangular") and arguments[0] == arguments[-1]):
            return rounded(arguments[0])
        return scaled(format_call(function, *arguments, digits=_DIGITS), scale if is_unitless else 1)

    def _normal(self, mean: float, sd: float, least: float = -math.inf, most: float = math.inf) -> Expression:
        if self.is_time and least < 0:
            least = 0
            if sd and normal_share(mean, sd, most=0) > 0.005:
                self.remarks.append(("Changed", "is drawn again when it comes out negative, which raises its mean"))
        if (normal_share(mean, sd, least, most) if sd else least <= mean <= most) < _LEAST_SHARE:
            raise Unusable("is a normal distribution that lies almost wholly outside its bounds")
        if most < mean + 8 * sd:
            return format_call("normal", mean, sd, mean - 8 * sd if least == -math.inf else least, most, digits=_DIGITS)
        bounds = [] if least == -math.inf else [least]
        return format_call("normal", mean, sd, *bounds, digits=_DIGITS) if sd else rounded(mean)

    def _listed(self, value: Xml, unit: str) -> Expression:
        if tag(value) == "EnumParameter":
            if not (items := [str(self.read(item, unit)) for item in children(value)]):
                raise Unusable("lists no values")
            return f"series({', '.join(items)})"
        points = [
            (self.read(item, unit), max(number(point.get("probability")) or 0, 0))
            for point in children(value)
            for item in children(point)[:1]
        ]
        if not any(weight for _, weight in points):
            raise Unusable("lists no value with a probability")
        if not is_true(value, "discrete") and points[1:] and all(type(each) in (int, float) for each, _ in points):
            points.sort()
            lows = [points[0][0], *(each for each, _ in points)]
            spans = zip(lows, points, strict=False)
            points = [(high if low == high else f"uniform({low}, {high})", weight) for low, (high, weight) in spans]
            self.remarks.append(("Assumed", "spreads each point's probability evenly down to the point before it"))
        return f"discrete({', '.join(f'{each}, {format_number(weight)}' for each, weight in points if weight)})"


def _binomial(trials: float, chance: float) -> str:
    from scipy.stats import binom

    if trials % 1 or not 0 <= trials <= _MOST_TRIALS or not 0 <= chance <= 1:
        raise Unusable(f"needs a probability from 0 to 1, and from 0 to {_MOST_TRIALS:,} trials")
    weights = enumerate(binom.pmf(range(int(trials) + 1), int(trials), chance))
    return f"discrete({', '.join(f'{count}, {weight:.6g}' for count, weight in weights if weight > 1e-9)})"
