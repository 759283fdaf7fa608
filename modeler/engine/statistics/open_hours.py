"""Means of levels over only the time when some schedules are open."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from modeler.engine.core.waiters import UPKEEP, Waiter
from modeler.engine.statistics.measured_period import Totals

if TYPE_CHECKING:
    from modeler.engine.calendars import Calendar
    from modeler.engine.statistics.levels import Level
    from modeler.engine.statistics.registry import StatisticsRegistry


@final
class OpenHours(Waiter):
    """The time when something is open, and what levels add up to in that time.

    It is open when, in any of the `alternatives`, each group of calendars has one that is open.
    """

    def __init__(self, registry: StatisticsRegistry, alternatives: list[list[list[Calendar]]]) -> None:
        super().__init__(registry.kernel, "", UPKEEP)
        self.registry: Final = registry
        self.alternatives: Final = alternatives
        self.is_open = self._is_open_now()
        self.counted_from: float = 0.0
        self.changed: float = 0.0
        self.ticks: float = 0.0
        """The open time until `changed`."""
        self.areas: Final[dict[Level, tuple[float, float]]] = {}
        """For each level, its integral until `changed`: over the open time, and over all time."""
        self.open_time: Final = OpenTotal(self, None)
        self.open_areas: Final[dict[Level, OpenTotal]] = {}
        for calendar in dict.fromkeys([each for groups in alternatives for group in groups for each in group]):
            calendar.watch(self)

    def follow(self, level: Level) -> None:
        self.areas[level] = (0.0, 0.0)
        self.open_areas[level] = OpenTotal(self, level)

    def _is_open_now(self) -> bool:
        return any(all(any(each.is_open for each in group) for group in groups) for groups in self.alternatives)

    def test(self) -> None:
        if self.is_open != self._is_open_now():
            now = self.kernel.clock
            for level in list(self.areas):
                self.areas[level] = (self.open_area(level, now), level.integral(now))
            self.ticks, self.changed = self.open_ticks(now), now
            self.counted_from, self.is_open = self.registry.period.start, not self.is_open

    def _is_outdated(self) -> bool:
        """Whether the warm-up has restarted the levels since the last change."""
        return self.counted_from != self.registry.period.start

    def open_ticks(self, now: float) -> float:
        ticks, changed = (0.0, self.registry.period.start) if self._is_outdated() else (self.ticks, self.changed)
        return ticks + now - changed if self.is_open else ticks

    def open_area(self, level: Level, now: float) -> float:
        area, whole = (0.0, 0.0) if self._is_outdated() else self.areas[level]
        return area + level.integral(now) - whole if self.is_open else area


@final
class OpenTotal(Totals):
    """The open time so far or, given a level, its integral over that time."""

    def __init__(self, hours: OpenHours, level: Level | None) -> None:
        super().__init__(1)
        self.hours: Final = hours
        self.level: Final = level
        hours.registry.keep_totals(self)

    def total(self, part: int, now: float) -> float:
        return self.hours.open_ticks(now) if self.level is None else self.hours.open_area(self.level, now)
