"""Levels: figures that hold for a time."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final, final

from modeler.engine.core.waiters import SETTLED, Signal, Waiter
from modeler.engine.statistics.history import History, Point

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel


@final
class HeldExtremes:
    """The least and the most of the values that a level has had for some time, since `start`."""

    def __init__(self) -> None:
        self.least: float = inf
        self.most: float = -inf
        self.start: float = 0.0

    def include(self, now: float, value: float) -> None:
        """Takes in a value that has lasted until now."""
        if now != self.start:
            self.least, self.most = min(self.least, value), max(self.most, value)

    def restart(self, now: float) -> None:
        self.least, self.most, self.start = inf, -inf, now


class Level(Signal):
    """A time-weighted statistic, such as a queue's length. It is kept times `scale`, so that amounts stay whole."""

    def __init__(self, scale: float, now: float) -> None:
        super().__init__()
        # In the order of use, so that a change reads few lines of the processor's cache.
        self.is_followed = False
        """Whether it is watched or has a history, is broken down by the calendar, or is part of a total."""
        self.part_of: Level | None = None
        """The total over all copies of a process, which follows each change."""
        self.held: HeldExtremes | None = None
        self.point_end: float = inf
        self.point_low: float = inf
        self.point_high: float = -inf
        self.point_last: float = 0.0
        """These four are the latest point of its history."""
        self.history: History | None = None
        self.scale = scale
        self.maxima: QueueMaxima | None = None
        """Where the maxima of a queue are noted."""
        self.empty_at: float = 0.0
        """For a queue: when a token last found it empty."""
        self.current: float = 0.0
        self.area: float = 0.0
        self.changed = now
        self.low: float = 0.0
        self.high: float = 0.0

    def add(self, now: float, change: float) -> None:
        self._become(now, self.current + change)
        if self.current > self.high:
            self.high = self.current

    def fall(self, now: float, change: float) -> None:
        self._become(now, self.current - change)
        if self.current < self.low:
            self.low = self.current

    def set(self, now: float, value: float) -> None:
        self._become(now, value)
        if value > self.high:
            self.high = value
        elif value < self.low:
            self.low = value

    def add_waiting(self, now: float, change: float) -> None:
        """Adds to the level, but counts a rise as a maximum only if it outlasts the tests of this instant."""
        if self.current == 0.0:
            self.empty_at = now
        self._become(now, self.current + change)
        if self.current > self.high and self.maxima is not None:
            self.maxima.remember(self)

    def _become(self, now: float, value: float) -> None:
        if self.is_followed:
            self._tell(now, value)
        self.area += self.current * (now - self.changed)
        self.changed = now
        self.current = value

    def _tell(self, now: float, value: float) -> None:
        total = self.part_of
        if total is not None:
            total.high = max(total.high, self.high)
            if value > self.current:
                total.add_waiting(now, value - self.current)
            else:
                total.fall(now, self.current - value)
        if now != self.changed:
            if self.held is not None:
                self.held.include(now, self.current)
            self._chart(self.changed, self.current)
        self.notify()

    def _chart(self, since: float, value: float) -> None:
        if since >= self.point_end and self.history is not None:
            self.point_end = self.history.begin_point(since, self.latest_point())
            self.point_low, self.point_high = inf, -inf
        self.point_low, self.point_high = min(self.point_low, value), max(self.point_high, value)
        self.point_last = value

    def latest_point(self) -> Point:
        return self.point_low, self.point_high, self.point_last, 0.0, 0.0

    def keep_extremes(self) -> HeldExtremes:
        self.held, self.is_followed = HeldExtremes(), True
        return self.held

    def keep_history(self) -> None:
        self.history, self.point_end, self.is_followed = History(), 0.0, True

    def count_changes(self) -> None:
        super().count_changes()
        self.is_followed = True

    def start_at(self, value: float) -> None:
        self.current = value
        self.low = value
        self.high = value

    def restart(self, now: float) -> None:
        self._become(now, self.current)
        self.area = 0.0
        self.start_at(self.current)

    def value(self) -> float:
        return self.current / self.scale

    def integral(self, now: float) -> float:
        """Returns the area under the level in units × ticks, since the start or the warm-up."""
        return (self.area + self.current * (now - self.changed)) / self.scale


@final
class QueueMaxima(Waiter):
    """Notes the maxima of queues once all who can pass have passed, so that only those who do wait are counted."""

    def __init__(self, kernel: Kernel) -> None:
        super().__init__(kernel, "", SETTLED)
        self.levels: Final[list[Level]] = []

    def remember(self, level: Level) -> None:
        self.levels.append(level)
        self.wake()

    def test(self) -> None:
        for level in self.levels:
            level.high = max(level.high, level.current)
        self.levels.clear()
