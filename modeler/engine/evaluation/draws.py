"""Distributions. Most scale a standard draw, so that scenarios with other parameters share their random numbers."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.errors import Fault
from modeler.engine.evaluation.functions import Table
from modeler.engine.evaluation.nodes import Choice, Node
from modeler.engine.evaluation.streams import Stream
from modeler.engine.measures import MAX_REDRAWS, spell_number
from modeler.engine.tokens import Token

if TYPE_CHECKING:
    from modeler.engine.kernel import Kernel


class Draw(Node):
    """Has up to three parameters; those that it lacks repeat the last."""

    def __init__(self, name: str, stream: Stream, parameters: list[Node]) -> None:
        self.name: Final = name
        self.stream: Final = stream
        self.count = len(parameters)
        self.first: Final = parameters[0]
        self.second: Final = parameters[min(1, self.count - 1)]
        self.third: Final = parameters[-1]

    def fault(self, rule: str, *parameters: float) -> Fault:
        return Fault(f"{self.name}({', '.join([spell_number(number) for number in parameters])}): {rule}.")


@final
class Uniform(Draw):
    def number(self, token: Token) -> float:
        low, high = self.first.number(token), self.second.number(token)
        if low > high:
            raise self.fault("min is above max", low, high)
        return low + (high - low) * self.stream.next()


@final
class WholeUniform(Draw):
    def __init__(self, name: str, stream: Stream, parameters: list[Node]) -> None:
        super().__init__(name, stream, parameters)
        self.low = self.high = 0.0
        """As last tested."""

    def number(self, token: Token) -> float:
        low, high = self.first.number(token), self.second.number(token)
        if low != self.low or high != self.high:
            if not -1e15 < low <= high < 1e15 or low % 1.0 or high % 1.0:
                raise self.fault("both must be whole numbers, the smaller first", low, high)
            self.low, self.high = low, high
        return low + float(i64((high - low + 1.0) * self.stream.next()))


@final
class Exponential(Draw):
    def number(self, token: Token) -> float:
        mean = self.first.number(token)
        if mean < 0.0:
            raise self.fault("the mean is negative", mean)
        return mean * self.stream.next()


@final
class Normal(Draw):
    def number(self, token: Token) -> float:
        mean, spread = self.first.number(token), self.second.number(token)
        least = self.third.number(token) if self.count == 3 else -math.inf
        if spread < 0.0:
            raise self.fault("sd is negative", mean, spread)
        for _turn in range(i64(MAX_REDRAWS)):
            number = mean + spread * self.stream.next()
            if number >= least:
                return number
        raise self.fault("a thousand draws in a row were below min", mean, spread, least)


@final
class Lognormal(Draw):
    def __init__(self, name: str, stream: Stream, parameters: list[Node]) -> None:
        super().__init__(name, stream, parameters)
        self.ratio = 0.0
        self.sigma = 0.0
        """Of the value's logarithm, for that ratio of sd to mean."""

    def number(self, token: Token) -> float:
        mean, spread = self.first.number(token), self.second.number(token)
        if mean <= 0.0 or not 0.0 <= spread < 1e100 * mean:
            raise self.fault("the mean must be positive, and sd not negative", mean, spread)
        if spread / mean != self.ratio:
            self.ratio = spread / mean
            self.sigma = math.sqrt(math.log(1.0 + self.ratio * self.ratio))
        return mean * math.exp(self.sigma * (self.stream.next() - self.sigma / 2.0))


@final
class Weibull(Draw):
    def number(self, token: Token) -> float:
        shape, scale = self.first.number(token), self.second.number(token)
        if shape < 0.01 or scale < 0.0:
            raise self.fault("the shape must be at least 0.01, and the scale not negative", shape, scale)
        return scale * math.pow(self.stream.next(), 1.0 / shape)


@final
class Chance(Draw):
    def number(self, token: Token) -> float:
        probability = self.first.number(token)
        if not 0.0 <= probability <= 1.0:
            raise self.fault("a probability is between 0 and 1", probability)
        return 1.0 if self.stream.next() < probability else 0.0


class Shaped(Draw):
    """Needs numpy to know its shape."""

    def __init__(self, name: str, stream: Stream, parameters: list[Node]) -> None:
        super().__init__(name, stream, parameters)
        self.a = math.nan
        self.b = math.nan

    def shaped(self, a: float, b: float = 0.0) -> float:
        if a != self.a or b != self.b:
            self.stream.shape((a, b) if b else (a,))
            self.a, self.b = a, b
        return self.stream.next()


class ThreePoint(Shaped):
    def number(self, token: Token) -> float:
        low, mode, high = self.first.number(token), self.second.number(token), self.third.number(token)
        if not low <= mode <= high or not math.isfinite(high - low):
            raise self.fault("min, mode and max must be in this order", low, mode, high)
        return low + (high - low) * self.share((mode - low) / (high - low) if high > low else 0.5)

    def share(self, peak: float) -> float:
        raise NotImplementedError


@final
class Triangular(ThreePoint):
    def share(self, peak: float) -> float:
        draw = self.stream.next()
        return math.sqrt(draw * peak) if draw < peak else 1.0 - math.sqrt((1.0 - draw) * (1.0 - peak))


@final
class Pert(ThreePoint):
    def share(self, peak: float) -> float:
        return self.shaped(1.0 + 4.0 * peak, 5.0 - 4.0 * peak)


@final
class Gamma(Shaped):
    def number(self, token: Token) -> float:
        shape, scale = self.first.number(token), self.second.number(token)
        if not shape > 0.0 or scale < 0.0:
            raise self.fault("the shape must be positive, and the scale not negative", shape, scale)
        return scale * self.shaped(shape)


@final
class Erlang(Shaped):
    def number(self, token: Token) -> float:
        mean, phases = self.first.number(token), self.second.number(token)
        if mean < 0.0 or not phases >= 1.0 or phases % 1.0:
            raise self.fault("the mean must not be negative, and k must be 1, 2, 3 …", mean, phases)
        return mean / phases * self.shaped(phases)


@final
class Beta(Shaped):
    def number(self, token: Token) -> float:
        a, b = self.first.number(token), self.second.number(token)
        if not (a > 0.0 and b > 0.0):
            raise self.fault("both must be positive", a, b)
        return self.shaped(a, b)


@final
class Poisson(Shaped):
    def number(self, token: Token) -> float:
        mean = self.first.number(token)
        if not 0.0 <= mean <= 1e15:
            raise self.fault("the mean must be between 0 and 1e15", mean)
        return self.shaped(mean)


@final
class Lottery:
    """Draws one of several places by their weights."""

    def __init__(self, stream: Stream, count: i64) -> None:
        self.stream: Final = stream
        self.bounds: Final = vec[float]([0.0] * count)

    def weigh(self, place: i64, weight: float) -> None:
        """Each place in turn, before each draw."""
        if weight < 0.0:
            raise Fault(f"The weight {spell_number(weight)} is negative.")
        self.bounds[place] = weight + (self.bounds[place - 1] if place else 0.0)

    def draw(self) -> i64:
        bounds = self.bounds
        last = len(bounds) - 1
        if not bounds[last] > 0.0:
            raise Fault("All the weights are 0.")
        point = self.stream.next() * bounds[last]
        place: i64 = 0
        while place < last and point >= bounds[place]:
            place += 1
        return place


@final
class Discrete(Choice):
    def __init__(self, stream: Stream, arguments: list[Node]) -> None:
        self.values: Final = vec[Node](arguments[::2])
        self.weights: Final = vec[Node](arguments[1::2])
        self.lottery: Final = Lottery(stream, len(self.weights))

    def choose(self, token: Token) -> Node:
        for place in range(len(self.weights)):
            self.lottery.weigh(place, self.weights[place].number(token))
        return self.values[self.lottery.draw()]


@final
class Series(Choice):
    def __init__(self, kernel: Kernel, values: list[Node]) -> None:
        self.kernel: Final = kernel
        self.values: Final = vec[Node](values)
        self.turn: i64 = 0

    def choose(self, token: Token) -> Node:
        node = self.values[self.turn]
        if not self.kernel.inspecting:
            self.turn = (self.turn + 1) % len(self.values)
        return node


@final
class Empirical(Node):
    def __init__(self, stream: Stream, table: Table, column: Node) -> None:
        self.stream: Final = stream
        self.table: Final = table
        self.column: Final = column

    def value(self, token: Token) -> object:
        values = self.table.values_of(self.column.value(token))
        return values[i64(self.stream.next() * len(values))]
