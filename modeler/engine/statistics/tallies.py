"""Tallies: count, moments and percentiles of any number of observations, in a fixed amount of memory."""

from __future__ import annotations

from math import ceil, inf, sqrt
from typing import TYPE_CHECKING, Final

from librt.vecs import extend, vec
from mypy_extensions import i32, i64

from modeler.engine.statistics.bins import Bins
from modeler.engine.statistics.history import History

if TYPE_CHECKING:
    from modeler.engine.statistics.observation_buffer import ObservationBuffer

_BUFFER: Final = 1024
_EMPTY: Final = vec[float]()


class Tally:
    """A statistic of separate observations, such as waits: their count, moments and percentiles.

    Observations are kept exactly until `buffer` is full, and then binned. Reading a tally changes no result.
    """

    def __init__(self, scale: float) -> None:
        self.binned: i64 = 0
        self.origin: float = 0.0
        """The value from which `sum` and `squares` measure distances, which keeps the variance precise."""
        self.sum: float = 0.0
        self.squares: float = 0.0
        self.low: float = inf
        self.high: float = -inf
        self.positive: Bins | None = None
        self.negative: Bins | None = None
        self.scale = scale
        self.fresh: i64 = 0
        self.buffer = _EMPTY
        """Its first `fresh` items are the observations that are not yet binned."""
        self.history: History | None = None
        self.zeros: i64 = 0
        self.observations: ObservationBuffer | None = None
        self.index: i32 = -1
        """Its index in the observation buffer, or -1 if it uses none."""
        self.is_plain = True
        """Whether it has neither an observation buffer nor a history."""

    def observe(self, scaled: float) -> None:
        """Records an observation, given as its value times `scale`: in ticks, say, or millionths."""
        if not self.is_plain:
            if self.observations is not None:
                self.observations.enter(self.index, scaled)
                return
            if self.history is not None:
                self.history.record_now(scaled / self.scale)
        self.take(scaled)

    def take(self, scaled: float) -> None:
        """Stores an observation in this tally itself. The observation buffer calls this when it flushes."""
        if scaled == 0.0:
            self.zeros += 1
            return
        at = self.fresh
        if at >= len(self.buffer):
            self._make_room()
            at = self.fresh
        self.fresh = at + 1
        self.buffer[at] = scaled / self.scale

    def _make_room(self) -> None:
        if len(self.buffer) < _BUFFER:
            self.buffer = extend(self.buffer[:], vec[float]([0.0] * max(4, 3 * len(self.buffer))))
        else:
            self.fresh = 0
            self._bin(self.buffer)

    def _catch_up(self) -> None:
        if self.observations is not None:
            self.observations.flush()

    def _unbinned(self) -> vec[float]:
        self._catch_up()
        return self.buffer[: self.fresh]

    def _bin(self, buffer: vec[float]) -> None:
        if not self.binned:
            self.origin = buffer[0]
        origin, total, squares, low, high = self.origin, 0.0, 0.0, inf, -inf
        for value in buffer:
            distance = value - origin
            total += distance
            squares += distance * distance
            if value < low:
                low = value
            if value > high:
                high = value
        if high > 0.0:
            self.positive = self.positive or Bins()
            above = buffer if low > 0.0 else vec[float]([value for value in buffer if value > 0.0])
            self.positive.add(above, low if low > 0.0 else min(above), high)
        if low < 0.0:
            self.negative = self.negative or Bins()
            below = buffer if high < 0.0 else vec[float]([value for value in buffer if value < 0.0])
            self.negative.add(below, -high if high < 0.0 else -max(below), -low)
        self.sum += total
        self.squares += squares
        self.low, self.high = min(self.low, low), max(self.high, high)
        self.binned += len(buffer)

    def restart(self) -> None:
        self._catch_up()
        self.zeros = self.fresh = self.binned = 0
        self.sum = self.squares = 0.0
        self.low, self.high = inf, -inf
        self.positive = self.negative = None

    def count(self) -> int:
        self._catch_up()
        return self.zeros + self.fresh + self.binned

    def weighted(self) -> list[tuple[float, int]]:
        """The observations, rising, each with how many it stands for."""
        found: list[tuple[float, int]] = [(value, 1) for value in sorted(self._unbinned())]
        if self.zeros:
            found.append((0.0, self.zeros))
        for bins, sign in ((self.positive, 1.0), (self.negative, -1.0)):
            for value, count in [] if bins is None else bins.weighted(sign):
                found.append((min(max(value, self.low), self.high), count))
        found.sort()
        return found

    def moments(self) -> tuple[float, float, float, float]:
        """Minimum, maximum, mean and standard deviation, of at least one observation."""
        count = float(self.count())
        unbinned = self._unbinned()
        origin = self.origin if self.binned else unbinned[0] if len(unbinned) else 0.0
        total, squares, low, high = self.sum, self.squares, self.low, self.high
        for value in unbinned:
            total += value - origin
            squares += (value - origin) * (value - origin)
            low, high = min(low, value), max(high, value)
        if self.zeros:
            total -= origin * float(self.zeros)
            squares += origin * origin * float(self.zeros)
            low, high = min(low, 0.0), max(high, 0.0)
        variance = max(squares - total * total / count, 0.0) / (count - 1.0) if count > 1.0 else 0.0
        return low, high, min(max(origin + total / count, low), high), sqrt(variance)

    def percentiles(self, percents: list[int]) -> list[float]:
        """Returns the nearest-rank percentiles. The percents must be in rising order."""
        ranks = [ceil(percent * self.count() / 100) for percent in percents]
        found: list[float] = []
        seen = 0
        for value, count in self.weighted():
            seen += count
            while len(found) < len(ranks) and seen >= ranks[len(found)]:
                found.append(value)
        return found
