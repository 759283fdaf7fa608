"""The stretch of a run for which figures are read: all that is measured so far, or one period of the calendar."""

from collections.abc import Callable
from typing import Any, NamedTuple

from modeler.engine.statistics.levels import Level
from modeler.engine.statistics.measured_period import Totals
from modeler.engine.statistics.open_hours import OpenHours
from modeler.engine.statistics.period_totals import INPUT, LevelMeter, PeriodBreakdown
from modeler.engine.statistics.registry import Counter
from modeler.engine.statistics.tallies import Tally
from modeler.engine.statistics.visits import VisitStatistics
from modeler.model.natural_order import natural_key


class Span:
    """The measured period so far, from `start` to `now` in ticks. It says what each statistic has come to in it."""

    def __init__(self, start: float, now: float) -> None:
        self.now, self.length = now, max(now - start, 0)

    def integral(self, level: Level) -> float:
        return level.integral(self.now)

    def values(self, level: Level) -> tuple[float, float, float]:
        """A level's least, greatest and last value, times its scale."""
        return level.low, level.high, level.current

    def count(self, counter: Counter) -> float:
        return counter.total / counter.scale

    def visits(self, visits: VisitStatistics, part: int) -> float:
        return visits.input if part == INPUT else visits.output

    def total(self, totals: Totals, part: int = 0) -> float:
        return totals.total(part, self.now)

    def tally(self, tally: Tally) -> Tally:
        return tally


class PeriodSpan(Span):
    """The measured time so far that lies in one period of the calendar, such as 09:00 to 10:00 on all days."""

    def __init__(self, breakdown: PeriodBreakdown, period: int, now: float) -> None:
        self._breakdown, self._period = breakdown, period
        self._is_present = period in list(breakdown.periods.periods_in(breakdown.slice))
        super().__init__(0, now)
        self.length = breakdown.time.sum_in(period, self._is_present, now)

    def _sum(self, statistic: object, part: int = 0) -> float:
        meter = self._breakdown.meter_of.get((statistic, part))
        return 0.0 if meter is None else meter.sum_in(self._period, self._is_present, self.now)

    def integral(self, level: Level) -> float:
        return self._sum(level)

    def values(self, level: Level) -> tuple[float, float, float]:
        meter = self._breakdown.meter_of.get((level, 0))
        return meter.values_in(self._period, self._is_present) if isinstance(meter, LevelMeter) else (0.0, 0.0, 0.0)

    def count(self, counter: Counter) -> float:
        return self._sum(counter) / counter.scale

    def visits(self, visits: VisitStatistics, part: int) -> float:
        return self._sum(visits, part)

    def total(self, totals: Totals, part: int = 0) -> float:
        return self._sum(totals, part)

    def tally(self, tally: Tally) -> Tally:
        if tally.by_period is not None and self._period in tally.by_period.tallies:
            return tally.by_period.tallies[self._period]
        empty = Tally(tally.scale)
        empty.zeros = int(sum(map(self.count, tally.zeros_from or ())))
        return empty


class OpenSpan(Span):
    """The part of a span in which something is open. It knows only the integrals of the levels that `hours` follows."""

    def __init__(self, span: Span, hours: OpenHours) -> None:
        super().__init__(0, span.now)
        self._span, self._hours, self.length = span, hours, span.total(hours.open_time)

    def integral(self, level: Level) -> float:
        return self._span.total(self._hours.open_areas[level])


Derived = Callable[[Span], float | None]
"""A figure that is worked out from statistics, for any span."""
Amount = Callable[[Span], float]


class Ratio:
    """A derived figure that is a quotient. Several are combined as a mean, each weighted by its `whole`."""

    __slots__ = ("_value", "whole")

    def __init__(self, value: Derived, whole: Amount) -> None:
        self._value, self.whole = value, whole

    def __call__(self, span: Span) -> float | None:
        return self._value(span)


def ratio(part: Amount, whole: Amount) -> Ratio:
    return Ratio(lambda span: part(span) / total if (total := whole(span)) else None, whole)


def when_open(figure: Ratio, hours: OpenHours) -> Ratio:
    return Ratio(lambda span: figure(OpenSpan(span, hours)), lambda span: figure.whole(OpenSpan(span, hours)))


def complement(share: Ratio) -> Ratio:
    return Ratio(lambda span: None if (value := share(span)) is None else 1 - value, share.whole)


class InPeriod(NamedTuple):
    """A branch of a tree of figures that is read for one period, whatever span the rest is read for."""

    figures: Any
    span: PeriodSpan


def over_periods(figures: dict[str, Any], breakdown: PeriodBreakdown, now: int) -> dict[str, dict[str, InPeriod]]:
    """The `over` branch: the figures for each period so far, by its kind and key. Nothing may be due before now."""
    periods = breakdown.periods
    breakdown.read_up_to(now if now == periods.until else max(now - 1, 0))
    over: dict[str, dict[str, InPeriod]] = {kind: {} for kind in periods.kinds}
    periods.periods_in(breakdown.slice)
    for (kind, key), number in sorted(periods.numbers.items(), key=lambda item: natural_key(item[0][1])):
        over[kind][key] = InPeriod(figures, PeriodSpan(breakdown, number, float(now)))
    return over
