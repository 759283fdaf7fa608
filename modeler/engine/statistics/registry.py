"""Makes the statistics of a run, and restarts them at the warm-up."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final, final

from modeler.engine.statistics.levels import Level, QueueMaxima
from modeler.engine.statistics.measured_period import MeasuredPeriod, Totals
from modeler.engine.statistics.period_totals import PeriodBreakdown
from modeler.engine.statistics.tallies import Tally
from modeler.engine.statistics.unit_history import UnitHistories

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel


@final
class Counter:
    """A running total, such as a number of orders. It is kept multiplied by `scale`."""

    def __init__(self, scale: float) -> None:
        self.scale = scale
        self.total: float = 0.0


@final
class StatisticsRegistry:
    """Makes all statistics of a run, so that the warm-up can restart them and charts can follow them."""

    def __init__(self, kernel: Kernel, charted: bool) -> None:
        self.kernel: Final = kernel
        self.charted = charted
        self.unit_histories: Final = UnitHistories() if charted else None
        self.maxima: Final = QueueMaxima(kernel)
        self.period: Final = MeasuredPeriod()
        self.counters: Final[list[Counter]] = []
        self.levels: Final[list[Level]] = []
        self.tallies: Final[list[Tally]] = []
        self.others: Final[list[Totals]] = []
        self.periods: PeriodBreakdown | None = None
        """The breakdown by the calendar, if the model asks for one. It must be set before any statistic is made."""

    def counter(self, scale: float = 1.0) -> Counter:
        counter = Counter(scale)
        self.counters.append(counter)
        if self.periods is not None:
            self.periods.follow_counter(counter)
        return counter

    def level(self, scale: float = 1.0) -> Level:
        level = Level(scale, self.kernel.clock)
        self.keep(level)
        return level

    def keep(self, level: Level) -> None:
        self.levels.append(level)
        level.maxima = self.maxima
        if self.charted:
            level.keep_history()
        if self.periods is not None:
            self.periods.follow_level(level)

    def keep_totals(self, totals: Totals) -> None:
        self.others.append(totals)
        if self.periods is not None:
            self.periods.follow_totals(totals)

    def tally(self, scale: float) -> Tally:
        tally = Tally(scale)
        self.keep_tally(tally)
        return tally

    def keep_tally(self, tally: Tally) -> None:
        self.tallies.append(tally)
        tally.period = self.period
        if self.charted:
            tally.keep_history(self.kernel)
        tally.is_plain = tally.history is None and not self.period.is_bounded()
        if self.periods is not None:
            self.periods.follow_tally(tally)

    def all_tallies(self) -> list[Tally]:
        """Returns the tallies, with those of single periods of the calendar."""
        return self.tallies + [
            each for tally in self.tallies if tally.by_period is not None for each in tally.by_period.tallies.values()
        ]

    def bound_period(self, start: float, end: float) -> None:
        self.period.start, self.period.end = start, end
        for tally in self.tallies:
            tally.is_plain = False

    def restart(self) -> None:
        self.bound_period(self.kernel.clock, inf)
        for counter in self.counters:
            counter.total = 0.0
        for level in self.levels:
            level.restart(self.period.start)
        for tally in self.tallies:
            tally.restart()
        for other in self.others:
            other.restart(self.period.start)
        if self.periods is not None:
            self.periods.restart()
