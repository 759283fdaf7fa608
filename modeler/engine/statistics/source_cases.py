"""The figures of one source's cases."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from modeler.engine.statistics.tallies import TallyCount

if TYPE_CHECKING:
    from modeler.engine.statistics.registry import StatisticsRegistry


@final
class SourceCases:
    """How many cases of one source are open, how many have finished, and how long those took."""

    def __init__(self, registry: StatisticsRegistry, ticks_per_unit: float) -> None:
        self.content: Final = registry.level()
        self.cycle_time: Final = registry.tally(ticks_per_unit)
        self.finished: Final = TallyCount(self.cycle_time)
        registry.keep_totals(self.finished)

    def finish(self, now: float, opened: float) -> None:
        self.content.add(now, -1.0)
        self.cycle_time.record(now - opened, opened, self.cycle_time.period.holds(opened))
