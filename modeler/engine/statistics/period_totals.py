"""Breaks every statistic of a run down by the periods of the calendar."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.core.fixed_point import ENDLESS, whole
from modeler.engine.core.kernel import ClockReader, Kernel
from modeler.engine.statistics.tallies import Tally

if TYPE_CHECKING:
    from modeler.engine.statistics.calendar_periods import CalendarPeriods
    from modeler.engine.statistics.levels import Level
    from modeler.engine.statistics.measured_period import Totals
    from modeler.engine.statistics.registry import Counter
    from modeler.engine.statistics.visits import VisitStatistics

INPUT: Final = 1
OUTPUT: Final = 2
"""The parts of visit statistics. Part 0 of any level is its integral."""


def _padded(values: vec[float], size: i64, filler: float) -> vec[float]:
    while len(values) < size:
        values = append(values, filler)
    return values


class Meter:
    """One running total, and how much of it fell in each period. This base class measures time itself."""

    def __init__(self) -> None:
        self.last: float = 0.0
        """The total at the start of the present slice."""
        self.sums = vec[float]()

    def read(self, now: float) -> float:
        return now

    def close_slice(self, now: float, periods: vec[i64]) -> None:
        total = self.read(now)
        if total != self.last:
            for period in periods:
                if period >= len(self.sums):
                    self.sums = _padded(self.sums, period + 1, 0.0)
                self.sums[period] += total - self.last
            self.last = total

    def sum_in(self, period: i64, is_present: bool, now: float) -> float:
        closed = self.sums[period] if period < len(self.sums) else 0.0
        return closed + self.read(now) - self.last if is_present else closed

    def restart(self, now: float) -> None:
        self.last, self.sums = self.read(now), vec[float]()


@final
class CounterMeter(Meter):
    """Measures a counter."""

    def __init__(self, counter: Counter) -> None:
        super().__init__()
        self.counter: Final = counter

    def read(self, now: float) -> float:
        return self.counter.total


@final
class VisitMeter(Meter):
    """Measures the input or the output of visit statistics."""

    def __init__(self, visits: VisitStatistics, part: i64) -> None:
        super().__init__()
        self.visits: Final = visits
        self.part = part

    def read(self, now: float) -> float:
        return self.visits.input if self.part == INPUT else self.visits.output


@final
class TotalsMeter(Meter):
    """Measures one of a statistic's totals."""

    def __init__(self, totals: Totals, part: int) -> None:
        super().__init__()
        self.totals: Final = totals
        self.part: Final = part

    def read(self, now: float) -> float:
        return self.totals.total(self.part, now)


@final
class LevelMeter(Meter):
    """Measures a level's integral, and keeps its least, greatest and last value in each period."""

    def __init__(self, level: Level, earlier_periods: int) -> None:
        """In the `earlier_periods`, which began before the level was made, it counts as having been 0."""
        super().__init__()
        self.level: Final = level
        self.lows = vec[float]([0.0] * earlier_periods)
        self.highs = vec[float]([0.0] * earlier_periods)
        self.lasts = vec[float]([0.0] * earlier_periods)
        self.held: Final = level.keep_extremes()

    def read(self, now: float) -> float:
        return self.level.integral(now)

    def close_slice(self, now: float, periods: vec[i64]) -> None:
        super().close_slice(now, periods)
        level = self.level
        low, high = self._extremes()
        for period in periods:
            if period >= len(self.lows):
                self.lows, self.highs = _padded(self.lows, period + 1, inf), _padded(self.highs, period + 1, -inf)
                self.lasts = _padded(self.lasts, period + 1, 0.0)
            self.lows[period], self.highs[period] = min(self.lows[period], low), max(self.highs[period], high)
            self.lasts[period] = level.current
        self.held.restart(now)

    def _extremes(self) -> tuple[float, float]:
        return min(self.held.least, self.level.current), max(self.held.most, self.level.current)

    def values_in(self, period: i64, is_present: bool) -> tuple[float, float, float]:
        """The least, greatest and last value, times the level's scale."""
        low, high, last = inf, -inf, 0.0
        if period < len(self.lows):
            low, high, last = self.lows[period], self.highs[period], self.lasts[period]
        if is_present:
            least, most = self._extremes()
            low, high, last = min(low, least), max(high, most), self.level.current
        return (low, high, last) if low <= high else (0.0, 0.0, 0.0)

    def restart(self, now: float) -> None:
        super().restart(now)
        self.lows, self.highs, self.lasts = vec[float](), vec[float](), vec[float]()
        self.held.restart(now)


@final
class PeriodTallies:
    """One tally's observations again, in a tally for each period."""

    def __init__(self, whole_tally: Tally, periods: CalendarPeriods) -> None:
        self.whole: Final = whole_tally
        self.periods: Final = periods
        self.tallies: Final[dict[int, Tally]] = {}

    def record(self, scaled: float, when: float, is_measured: bool) -> None:
        if not is_measured and self.whole.period.is_exclusive:
            return
        for period in self.periods.periods_in(self.periods.slice_of(whole(when))):
            tally = self.tallies.get(period)
            if tally is None:
                tally = self.tallies[period] = Tally(self.whole.scale)
                tally.period = self.whole.period
            tally.record(scaled, when, is_measured)


@final
class PeriodBreakdown(ClockReader):
    """Reads all statistics at the end of each slice of the clock, and adds what they gained to the slice's periods."""

    def __init__(self, kernel: Kernel, periods: CalendarPeriods) -> None:
        self.kernel: Final = kernel
        self.periods: Final = periods
        self.time: Final = Meter()
        self.meters = vec[Meter]([self.time])
        self.meter_of: Final[dict[tuple[object, int], Meter]] = {}
        """By the statistic and its part."""
        self.tallies: Final[list[PeriodTallies]] = []
        self.slice: i64 = 0
        kernel.reader = self
        self.restart()

    def _follow(self, statistic: object, part: int, meter: Meter) -> None:
        self.meter_of[statistic, part] = meter
        self.meters = append(self.meters, meter)

    def follow_counter(self, counter: Counter) -> None:
        self._follow(counter, 0, CounterMeter(counter))

    def follow_level(self, level: Level) -> None:
        self.periods.periods_in(self.slice)
        self._follow(level, 0, LevelMeter(level, len(self.periods.numbers) if self.kernel.now else 0))

    def follow_visits(self, visits: VisitStatistics) -> None:
        for part in (INPUT, OUTPUT):
            self._follow(visits, part, VisitMeter(visits, part))

    def follow_totals(self, totals: Totals) -> None:
        for part in range(totals.parts):
            self._follow(totals, part, TotalsMeter(totals, part))

    def follow_tally(self, tally: Tally) -> None:
        tally.by_period, tally.is_plain = PeriodTallies(tally, self.periods), False
        self.tallies.append(tally.by_period)

    def read_up_to(self, time: i64) -> None:
        periods = self.periods
        last = min(periods.slice_of(time), periods.last)
        periods.periods_in(last)  # This refuses a leap past the limit before any time is spent on it.
        while self.slice < last:
            numbers, end = periods.periods_in(self.slice), float(periods.end_of(self.slice))
            for meter in self.meters:
                meter.close_slice(end, numbers)
            self.slice += 1
        self.kernel.next_reading = ENDLESS if self.slice == periods.last else periods.end_of(self.slice)

    def stop(self) -> None:
        """Takes no more readings, as the measured period is over."""
        self.periods.last = self.slice
        self.periods.of_slices.clear()
        self.kernel.next_reading = ENDLESS

    def restart(self) -> None:
        self.periods.start_at(self.kernel.now)
        self.slice = self.periods.first
        self.kernel.next_reading = self.periods.end_of(self.slice)
        for meter in self.meters:
            meter.restart(self.kernel.clock)
        for tallies in self.tallies:
            tallies.tallies.clear()
