"""Tallies: count, moments and percentiles of any number of observations, in a fixed amount of memory."""

from __future__ import annotations

from math import ceil, inf, sqrt
from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, extend, vec
from mypy_extensions import i64

from modeler.engine.statistics.bins import Bins, value_in
from modeler.engine.statistics.history import History, Point
from modeler.engine.statistics.measured_period import MeasuredPeriod, Totals

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel
    from modeler.engine.statistics.period_totals import PeriodTallies
    from modeler.engine.statistics.registry import Counter

_BUFFER: Final = 4096
_MOST_OUTSIDE: Final = 1_000_000
_ALWAYS: Final = MeasuredPeriod()
_EMPTY: Final = vec[float]()


class Tally:
    """A statistic of separate observations, such as waits: their count, moments and percentiles.

    The first few thousand are kept exactly, and after that they are binned. Reading a tally changes no result.
    They are kept times `scale`, and divided only when they are read.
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
        self.outside = _EMPTY
        """The observations of what began before the warm-up, which the figures of all cases leave out."""
        self.zeros_from: list[Counter] | None = None
        """For the stay times of blocks that take no time, which are not observed: their numbers of visits."""
        self.scale = scale
        self.history: History | None = None
        # What each observation reads comes together, so that it takes up few lines of the processor's cache.
        self.kernel: Kernel | None = None
        """Tells the time, if it has a history."""
        self.point_end: float = 0.0
        self.point_low: float = inf
        self.point_high: float = -inf
        self.point_sum: float = 0.0
        self.point_count: float = 0.0
        """These five are the latest point of its history, times `scale`."""
        self.period = _ALWAYS
        self.by_period: PeriodTallies | None = None
        self.part_of: Tally | None = None
        """The total over all copies of a process, which gets each observation too."""
        self.fresh: i64 = 0
        self.buffer = _EMPTY
        """Its first `fresh` items are the observations that are not yet binned."""
        self.zeros: i64 = 0
        self.is_plain = True
        """Whether it has no history, `by_period` or `part_of`, and all that it sees is measured."""

    def keep_history(self, kernel: Kernel) -> None:
        self.history, self.kernel = History(), kernel

    def _chart(self, now: float, scaled: float) -> None:
        if now >= self.point_end and self.history is not None:
            self.point_end = self.history.begin_point(now, self.latest_point())
            self.point_low, self.point_high, self.point_sum, self.point_count = inf, -inf, 0.0, 0.0
        self.point_low, self.point_high = min(self.point_low, scaled), max(self.point_high, scaled)
        self.point_sum += scaled
        self.point_count += 1.0

    def latest_point(self) -> Point:
        return self.point_low, self.point_high, 0.0, self.point_sum, self.point_count

    def record(self, scaled: float, when: float, is_measured: bool) -> None:
        """Records an observation that belongs to the tick `when`, of something that began in the period or outside."""
        if is_measured:
            self.observe(scaled)
        else:
            self.observe_outside(scaled)
        if self.by_period is not None:
            self.by_period.record(scaled, when, is_measured)
        if self.part_of is not None:
            self.part_of.record(scaled, when, is_measured)

    def observe(self, scaled: float) -> None:
        """Records an observation, given as its value times `scale`: in ticks, say, or millionths."""
        if self.kernel is not None:
            self._chart(self.kernel.clock, scaled)
        self.take(scaled)

    def observe_outside(self, scaled: float) -> None:
        """Records an observation of something that began outside the measured period."""
        if self.period.is_exclusive:
            return
        if len(self.outside) == _MOST_OUTSIDE:
            self.observe(scaled)
            return
        self.outside = append(self.outside if len(self.outside) else vec[float](), scaled)
        if self.kernel is not None:
            self._chart(self.kernel.clock, scaled)

    def take(self, scaled: float) -> None:
        """Stores an observation. That is all there is to `record` if the tally `is_plain`."""
        if scaled == 0.0:
            self.zeros += 1
            return
        at = self.fresh
        if at >= len(self.buffer):
            self._make_room()
            at = self.fresh
        self.fresh = at + 1
        self.buffer[at] = scaled

    def _make_room(self) -> None:
        if len(self.buffer) < _BUFFER:
            self.buffer = extend(self.buffer[:], vec[float]([0.0] * max(4, 3 * len(self.buffer))))
        else:
            self.fresh = 0
            self._bin(self.buffer)

    def _unbinned(self) -> vec[float]:
        fresh = self.buffer[: self.fresh]
        return fresh if self.period.is_exclusive else extend(fresh, self.outside)

    def _bin(self, buffer: vec[float]) -> None:
        if not self.binned:
            self.origin = buffer[0]
        origin, total, squares, low, high = self.origin, 0.0, 0.0, inf, -inf
        for value in buffer:
            distance = value - origin
            total += distance
            squares += distance * distance
            if value < low or value > high:  # Seldom so. Without this test each turn would wait for the one before.
                low, high = min(low, value), max(high, value)
        self.positive, self.negative = _with_numbers(self.positive, self.negative, buffer, low, high)
        self.sum += total
        self.squares += squares
        self.low, self.high = min(self.low, low), max(self.high, high)
        self.binned += len(buffer)

    def restart(self) -> None:
        self.zeros = self.fresh = self.binned = 0
        self.sum = self.squares = 0.0
        self.low, self.high = inf, -inf
        self.positive = self.negative = None
        self.outside = _EMPTY

    def count(self) -> int:
        return self.zeros + self.fresh + self.binned + (i64(0) if self.period.is_exclusive else len(self.outside))

    def _all_bins(self) -> tuple[Bins | None, Bins | None]:
        """Copies of the bins of positive and of negative observations, with those not yet binned counted in."""
        positive, negative = self.positive and self.positive.copy(), self.negative and self.negative.copy()
        numbers = vec[float]([value for value in self._unbinned() if value != 0.0])
        return (
            _with_numbers(positive, negative, numbers, min(numbers), max(numbers))
            if len(numbers)
            else (positive, negative)
        )

    def weighted(self) -> list[tuple[float, float]]:
        """The observations, rising, each with how many it stands for."""
        found = [(value, 1.0) for value in self._unbinned()]
        if self.zeros:
            found.append((0.0, float(self.zeros)))
        for bins, sign in ((self.positive, 1.0), (self.negative, -1.0)):
            leaves = (bins or Bins()).leaves()
            for at in range(len(leaves.counts)):
                value = sign * value_in(leaves.firsts[at], leaves.shifts[at], 0.5)
                found.append((min(max(value, self.low), self.high), leaves.counts[at]))
        return sorted([(value / self.scale, count) for value, count in found])

    def moments(self) -> tuple[float, float, float, float]:
        """Minimum, maximum, mean and standard deviation, of at least one observation."""
        low, high, mean, stdev = self._scaled_moments()
        return low / self.scale, high / self.scale, mean / self.scale, stdev / self.scale

    def _scaled_moments(self) -> tuple[float, float, float, float]:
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

    def percentiles(self, percents: list[float]) -> list[float]:
        """Returns the nearest-rank percentiles, of at least one observation."""
        ranks = [max(ceil(percent * self.count() / 100), 1) for percent in percents]
        if not self.binned:
            return self._exact_at(ranks)
        positive, negative = self._all_bins()
        below, above = negative or Bins(), positive or Bins()
        falling, rising, (low, high, _mean, _stdev) = below.leaves(), above.leaves(), self._scaled_moments()
        last_zero = self.count() - above.count
        found: list[float] = []
        for rank in ranks:
            if rank <= below.count:
                value = -falling.value_at(below.count - rank + 1)
            else:
                value = 0.0 if rank <= last_zero else rising.value_at(rank - last_zero)
            found.append(min(max(value, low), high) / self.scale)
        return found

    def _exact_at(self, ranks: list[int]) -> list[float]:
        import numpy as np

        numbers = np.sort(np.array(memoryview(self._unbinned()), dtype=float))
        negatives, zeros = int(numbers.searchsorted(0.0)), int(self.zeros)
        places = [
            rank - 1 if rank <= negatives else -1 if rank <= negatives + zeros else rank - zeros - 1 for rank in ranks
        ]
        return [0.0 if place < 0 else float(numbers[place]) / self.scale for place in places]


@final
class TallyCount(Totals):
    """A tally's number of observations as a running total, which goes by when they were made."""

    def __init__(self, tally: Tally) -> None:
        super().__init__(1)
        self.tally: Final = tally

    def total(self, part: int, now: float) -> float:
        return float(self.tally.count())


def _with_numbers(
    positive: Bins | None, negative: Bins | None, numbers: vec[float], low: float, high: float
) -> tuple[Bins | None, Bins | None]:
    """Counts numbers other than 0, from `low` to `high`, into the bins of their signs."""
    if high > 0.0:
        positive = positive or Bins()
        above = numbers if low > 0.0 else vec[float]([value for value in numbers if value > 0.0])
        positive.add(above, low if low > 0.0 else min(above), high)
    if low < 0.0:
        negative = negative or Bins()
        below = numbers if high < 0.0 else vec[float]([value for value in numbers if value < 0.0])
        negative.add(below, -high if high < 0.0 else -max(below), -low)
    return positive, negative
