"""Schedules, as periods on the simulation clock."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from modeler.engine.agenda import SHIFT, Actor, Event
from modeler.engine.measures import DAY, ENDLESS, LARGEST
from modeler.engine.waiters import Signal

if TYPE_CHECKING:
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.kernel import Kernel


@final
@mypyc_attr(free_list_len=1)
class Period:
    def __init__(self, start: i64, end: i64, units: Formula | None) -> None:
        self.start = start
        self.end = end
        self.units: Final = units


@final
class Calendar(Signal):
    """Its periods are counted from `origin` and repeat after `cycle` (0: never). The last may run into the next."""

    def __init__(
        self, name: str, periods: list[Period], origin: i64, cycle: i64, midnight: i64, holidays: set[int]
    ) -> None:
        super().__init__()
        self.name: Final = name
        self.periods: Final = vec[Period](periods)
        self.open_per_cycle: i64 = sum(period.end - period.start for period in periods)
        self.origin = origin
        self.cycle = cycle
        self.midnight = midnight
        """The start of day 0, by which `holidays` are numbered."""
        self.holidays: Final = holidays
        self.regular_from: i64 = midnight + (max(holidays) + 1) * DAY + cycle if holidays else 0
        self.period = Period(ENDLESS, ENDLESS, None)
        """The present one, or else the next."""
        self.is_open = False
        self.turned: i64 = ENDLESS

    def period_at(self, time: i64) -> Period:
        """The first that ends after this time. If there is none, it starts at `ENDLESS`."""
        if self.turned <= time < self.period.end:
            return self.period
        base, count = self.origin, len(self.periods)
        if self.cycle:
            base += ((time - base) // self.cycle - 1) * self.cycle
        while count and float(base) + float(self.periods[count - 1].end) < LARGEST:
            for index in range(self._first_ending_after(time - base), count):
                period = self.periods[index]
                if not self.holidays or (base + period.start - self.midnight) // DAY not in self.holidays:
                    return Period(base + period.start, base + period.end, period.units)
            if not self.cycle:
                break
            base += self.cycle
        return Period(ENDLESS, ENDLESS, None)

    def _first_ending_after(self, time: i64) -> i64:
        """By bisection. The library's would box each number."""
        low: i64 = 0
        high = len(self.periods)
        while low < high:
            middle = (low + high) >> 1
            if self.periods[middle].end > time:
                high = middle
            else:
                low = middle + 1
        return low

    def after(self, time: i64, length: i64, must_be_open: bool) -> i64:
        """When it will have been open for `length` more; `ENDLESS` if never."""
        while True:
            if self.cycle and self.open_per_cycle and length > 2 * self.open_per_cycle and time >= self.regular_from:
                cycles = length // self.open_per_cycle - 1
                if float(time) + float(cycles) * float(self.cycle) > LARGEST:
                    return ENDLESS
                time += cycles * self.cycle
                length -= cycles * self.open_per_cycle
            period = self.period_at(time)
            if period.start == ENDLESS:
                return ENDLESS
            time = max(time, period.start)
            if length < period.end - time or (length == period.end - time and not must_be_open):
                return time + length
            length -= period.end - time
            time = period.end

    def open_between(self, start: i64, end: i64) -> i64:
        length: i64 = 0
        while start < end:
            if self.cycle and end - start > 2 * self.cycle and start >= self.regular_from:
                cycles = (end - start) // self.cycle - 1
                start += cycles * self.cycle
                length += cycles * self.open_per_cycle
            period = self.period_at(start)
            if period.start < end:
                length += min(end, period.end) - max(start, period.start)
            start = period.end
        return length

    def next_change(self) -> i64:
        return self.period.end if self.is_open else self.period.start

    def turn(self, now: i64) -> None:
        self.period = self.period_at(now)
        self.turned = now
        self.is_open = self.period.start <= now
        self.notify()


@final
class Timetable(Actor):
    """Applies all shift changes of an instant together, before anyone is tested."""

    def __init__(self, kernel: Kernel, calendars: list[Calendar]) -> None:
        super().__init__("Schedules")
        self.kernel: Final = kernel
        self.calendars: Final = calendars

    def begin(self) -> None:
        event = Event(self)
        event.priority = inf
        self._plan(event)

    def fire(self, event: Event) -> None:
        for calendar in self.calendars:
            if calendar.next_change() == event.time:
                calendar.turn(event.time)
        self._plan(event)

    def _plan(self, event: Event) -> None:
        time = ENDLESS
        for calendar in self.calendars:
            time = min(time, calendar.next_change())
        if time < ENDLESS:
            self.kernel.agenda.add(event, time, SHIFT)
