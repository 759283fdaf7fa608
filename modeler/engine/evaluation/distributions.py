"""Distributions. Most scale a standard draw, so that scenarios with other parameters share their random numbers."""

from __future__ import annotations

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.core.fixed_point import MAX_REDRAWS, format_number
from modeler.engine.errors import Fault
from modeler.engine.evaluation.nodes import Node, is_constant
from modeler.engine.evaluation.random_streams import Stream
from modeler.engine.tokens.token import Token


class Draw(Node):
    """The base of nodes that draw from a probability distribution.

    It has up to four parameters, `a` to `d`; those that it lacks repeat the last.
    """

    def __init__(self, name: str, stream: Stream, parameters: list[Node]) -> None:
        self.is_settled = False
        """Whether the parameters are constants, and have been accepted."""
        self.stream: Final = stream
        self.a = self.b = self.c = self.d = math.nan
        self.name: Final = name
        self.parameters: Final = vec[Node](parameters)
        self.is_fixed = all(is_constant(parameter) for parameter in parameters)

    def number(self, token: Token) -> float:
        if not self.is_settled:
            self._take_parameters(token)
        return self.draw()

    def _take_parameters(self, token: Token) -> None:
        count = len(self.parameters)
        a = self.parameters[0].number(token)
        b = self.parameters[1].number(token) if count > 1 else a
        c = self.parameters[2].number(token) if count > 2 else b
        d = self.parameters[3].number(token) if count > 3 else c
        if a != self.a or b != self.b or c != self.c or d != self.d:
            self.a, self.b, self.c, self.d = a, b, c, d
            if rule := self.broken_rule():
                fault = self.fault(rule)
                self.a = math.nan
                raise fault
            self.prepare()
        self.is_settled = self.is_fixed

    def fault(self, rule: str) -> Fault:
        parameters = [format_number(number) for number in [self.a, self.b, self.c, self.d][: len(self.parameters)]]
        return Fault(f"{self.name}({', '.join(parameters)}): {rule}.")

    def broken_rule(self) -> str:
        """Returns what is wrong with the parameters, or "" if they are valid."""
        raise NotImplementedError

    def prepare(self) -> None:
        """Called when the parameters have changed, to work out what `draw` needs from them."""

    def draw(self) -> float:
        raise NotImplementedError


@final
class Uniform(Draw):
    """The continuous uniform distribution from `a` to `b`."""

    def broken_rule(self) -> str:
        return "min is above max" if self.a > self.b else ""

    def draw(self) -> float:
        return self.a + (self.b - self.a) * self.stream.next()


@final
class WholeUniform(Draw):
    """The uniform distribution over the whole numbers from `a` to `b`, both included."""

    def broken_rule(self) -> str:
        will_do = -1e15 < self.a <= self.b < 1e15 and not self.a % 1.0 and not self.b % 1.0
        return "" if will_do else "both must be whole numbers, the smaller first"

    def draw(self) -> float:
        return self.a + float(i64((self.b - self.a + 1.0) * self.stream.next()))


@final
class Exponential(Draw):
    """The exponential distribution with mean `a`."""

    def broken_rule(self) -> str:
        return "the mean is negative" if self.a < 0.0 else ""

    def draw(self) -> float:
        return self.a * self.stream.next()


@final
class Normal(Draw):
    """The normal distribution with mean `a` and standard deviation `b`. Draws outside `c` to `d` are redrawn."""

    def broken_rule(self) -> str:
        return "sd is negative" if self.b < 0.0 else "min is above max" if self.c > self.d else ""

    def draw(self) -> float:
        count = len(self.parameters)
        least = self.c if count > 2 else -math.inf
        for _turn in range(i64(MAX_REDRAWS)):
            number = self.a + self.b * self.stream.next()
            if number >= least and (count < 4 or number <= self.d):
                return number
        raise self.fault("a thousand draws in a row were below min" + (" or above max" if count > 3 else ""))


@final
class Lognormal(Draw):
    """The lognormal distribution whose values have mean `a` and standard deviation `b`."""

    def __init__(self, name: str, stream: Stream, parameters: list[Node]) -> None:
        super().__init__(name, stream, parameters)
        self.sigma = 0.0
        """The standard deviation of the value's logarithm."""

    def broken_rule(self) -> str:
        will_do = self.a > 0.0 and 0.0 <= self.b < 1e100 * self.a
        return "" if will_do else "the mean must be positive, and sd not negative"

    def prepare(self) -> None:
        ratio = self.b / self.a
        self.sigma = math.sqrt(math.log(1.0 + ratio * ratio))

    def draw(self) -> float:
        return self.a * math.exp(self.sigma * (self.stream.next() - self.sigma / 2.0))


@final
class Weibull(Draw):
    """The Weibull distribution with shape `a` and scale `b`."""

    def broken_rule(self) -> str:
        return "the shape must be at least 0.01, and the scale not negative" if self.a < 0.01 or self.b < 0.0 else ""

    def draw(self) -> float:
        return self.b * math.pow(self.stream.next(), 1.0 / self.a)


@final
class Chance(Draw):
    """The Bernoulli distribution: 1 with probability `a`, and otherwise 0."""

    def broken_rule(self) -> str:
        return "" if 0.0 <= self.a <= 1.0 else "a probability is between 0 and 1"

    def draw(self) -> float:
        return 1.0 if self.stream.next() < self.a else 0.0


class ThreePoint(Draw):
    """The base of distributions with minimum `a`, mode `b` and maximum `c`."""

    def broken_rule(self) -> str:
        will_do = self.a <= self.b <= self.c and self.c - self.a < math.inf
        return "" if will_do else "min, mode and max must be in this order"

    def peak(self) -> float:
        return (self.b - self.a) / (self.c - self.a) if self.c > self.a else 0.5


@final
class Triangular(ThreePoint):
    """The triangular distribution with minimum `a`, mode `b` and maximum `c`."""

    def draw(self) -> float:
        draw, peak = self.stream.next(), self.peak()
        share = math.sqrt(draw * peak) if draw < peak else 1.0 - math.sqrt((1.0 - draw) * (1.0 - peak))
        return self.a + (self.c - self.a) * share


@final
class Pert(ThreePoint):
    """The PERT distribution: a beta distribution with minimum `a`, mode `b` and maximum `c`."""

    def draw(self) -> float:
        return self.a + (self.c - self.a) * self.stream.shaped(1.0 + 4.0 * self.peak(), 5.0 - 4.0 * self.peak())


@final
class Gamma(Draw):
    """The gamma distribution with shape `a` and scale `b`."""

    def broken_rule(self) -> str:
        return "the shape must be positive, and the scale not negative" if not self.a > 0.0 or self.b < 0.0 else ""

    def draw(self) -> float:
        return self.b * self.stream.shaped(self.a, 0.0)


@final
class Erlang(Draw):
    """The Erlang distribution with mean `a` and `b` phases."""

    def broken_rule(self) -> str:
        will_do = not self.a < 0.0 and self.b >= 1.0 and not self.b % 1.0
        return "" if will_do else "the mean must not be negative, and k must be 1, 2, 3 …"

    def draw(self) -> float:
        return self.a / self.b * self.stream.shaped(self.b, 0.0)


@final
class Beta(Draw):
    """The beta distribution on 0 to 1, with shapes `a` and `b`."""

    def broken_rule(self) -> str:
        return "" if self.a > 0.0 and self.b > 0.0 else "both must be positive"

    def draw(self) -> float:
        return self.stream.shaped(self.a, self.b)


@final
class Poisson(Draw):
    """The Poisson distribution with mean `a`."""

    def broken_rule(self) -> str:
        return "" if 0.0 <= self.a <= 1e15 else "the mean must be between 0 and 1e15"

    def draw(self) -> float:
        return self.stream.shaped(self.a, 0.0)
