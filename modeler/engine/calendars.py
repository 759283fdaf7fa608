"""Schedules, as periods on the simulation clock."""

from __future__ import annotations

from itertools import pairwise
from math import inf
from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.core.activations import SHIFT, Event, EventHandler
from modeler.engine.core.fixed_point import DAY, ENDLESS, LARGEST, capped_sum
from modeler.engine.core.waiters import Signal

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel
    from modeler.engine.evaluation.formula import Formula

LONGEST_BREAK: Final = DAY // 6
"""A gap in a schedule that is shorter than this is a break."""


@final
class Shift:
    """One entry of a schedule on one day, in ticks from its cycle's start, with any units of its own."""

    def __init__(self, start: i64, end: i64, units: Formula | None, is_handover: bool) -> None:
        self.start = start
        self.end = end
        self.units: Final = units
        self.is_handover = is_handover


@final
class Period:
    """A stretch in which the same shifts run, in ticks from its cycle's start. Periods don't overlap."""

    def __init__(self, start: i64, end: i64, shifts: list[Shift]) -> None:
        self.start = start
        self.end = end
        self.shifts: Final = shifts


def periods_of(shifts: list[Shift], cycle: i64) -> list[Period]:
    """Cuts one cycle into periods at each start and end of a shift, those of the cycles around it included."""
    starting: dict[int, list[Shift]] = {}
    for shift in shifts:
        for offset in (-cycle, i64(0), cycle) if cycle else (i64(0),):
            moved = Shift(shift.start + offset, shift.end + offset, shift.units, shift.is_handover)
            starting.setdefault(moved.start, []).append(moved)
            starting.setdefault(moved.end, [])
    periods: list[Period] = []
    running: list[Shift] = []
    for start, end in pairwise(sorted(starting)):
        running = [shift for shift in running + starting[start] if shift.end > start]
        if running and start >= 0 and (not cycle or start < cycle):
            periods.append(Period(start, end, running))
    return periods


@final
class Cursor:
    """A position among a calendar's periods, in clock time. Past the last, it starts and ends at `ENDLESS`."""

    def __init__(self) -> None:
        self.start: i64 = ENDLESS
        self.end: i64 = ENDLESS
        self.index: i64 = 0
        self.base: i64 = 0
        """The time at which the period's cycle begins."""

    def copy(self, other: Cursor) -> None:
        self.start, self.end, self.index, self.base = other.start, other.end, other.index, other.base


@final
class Calendar(Signal):
    """A schedule at run time: it knows whether it is open, and does arithmetic in open time.

    Its periods are counted from `origin` and repeat after `cycle` (0: never). The last may run into the next cycle.
    """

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
        self.has_holidays = bool(holidays)
        self.regular_from: i64 = midnight + (max(holidays) + 1) * DAY + cycle if holidays else 0
        self.period: Final = Cursor()
        """The present period if the calendar is open, or else the next."""
        self.is_open = False
        self.turned: i64 = ENDLESS
        self.cursor: Final = Cursor()

    def shifts(self) -> list[Shift]:
        """Returns the shifts that run now."""
        return self._shifts_in(self.period.base, self.period.index) if self.is_open else []

    def _shifts_in(self, base: i64, index: i64) -> list[Shift]:
        """Returns the shifts of a period, in the cycle that begins at `base`, but for those that begin on a holiday."""
        shifts = self.periods[index].shifts
        if not self.has_holidays:
            return shifts
        return [shift for shift in shifts if self._day_of(base + shift.start) not in self.holidays]

    def _day_of(self, time: i64) -> i64:
        return (time - self.midnight) // DAY

    def is_day_over(self, began: i64) -> bool:
        """Whether the shift that began then, and with which the calendar has just closed, was the last of a day.

        Where the cycle is a day or less, it stands for the day.
        """
        opens, closed = self.period.start, self.turned
        if opens == ENDLESS:
            return True
        if 0 < self.cycle <= DAY:
            return began < self.period.base
        is_break_at_night = self._day_of(closed) > self._day_of(began) and opens - closed < LONGEST_BREAK
        return opens - closed >= DAY // 2 or (self._day_of(opens) > self._day_of(began) and not is_break_at_night)

    def next_start(self) -> i64:
        """Returns the start of the first period that hasn't begun."""
        self.cursor.copy(self.period)
        if self.is_open:
            self._step()
        return self.cursor.start

    def shifts_ahead(self, before: i64) -> list[tuple[i64, list[Shift]]]:
        """Returns each period that hasn't begun and starts before this time: its start, and its shifts.

        It stops at a period that brings new people.
        """
        found: list[tuple[i64, list[Shift]]] = []
        cursor = self.cursor
        self.next_start()
        while cursor.start < before:
            shifts = self._shifts_in(cursor.base, cursor.index)
            if any(shift.is_handover and cursor.base + shift.start == cursor.start for shift in shifts):
                break
            found.append((cursor.start, shifts))
            self._step()
        return found

    def _seek(self, time: i64) -> None:
        """Puts the cursor on the first period that ends after this time."""
        if self.turned <= time < self.period.end:
            self.cursor.copy(self.period)
            return
        base = self.origin + ((time - self.origin) // self.cycle - 1) * self.cycle if self.cycle else self.origin
        index = self._first_ending_after(time - base)
        if index == len(self.periods) and self.cycle:
            base += self.cycle
            index = self._first_ending_after(time - base)
        self.cursor.base, self.cursor.index = base, index - 1
        self._step()

    def _step(self) -> None:
        base, index = self.cursor.base, self.cursor.index + 1
        while True:
            if index == len(self.periods) and self.cycle:
                base, index = capped_sum(base, self.cycle), 0
            if index >= len(self.periods) or capped_sum(base, self.periods[index].end) == ENDLESS:
                self.cursor.start = self.cursor.end = ENDLESS
                return
            start = base + self.periods[index].start
            if not self.has_holidays or self._shifts_in(base, index):
                break
            index += 1
        self.cursor.start, self.cursor.end = start, base + self.periods[index].end
        self.cursor.base, self.cursor.index = base, index

    def _first_ending_after(self, time: i64) -> i64:
        """Returns the index of the first period that ends after this time. `bisect` would box each number."""
        low: i64 = 0
        high = len(self.periods)
        if not high or self.periods[high - 1].end <= time:
            return high
        while low < high:
            middle = (low + high) >> 1
            if self.periods[middle].end > time:
                high = middle
            else:
                low = middle + 1
        return low

    def after(self, time: i64, length: i64, must_be_open: bool) -> i64:
        """Returns when it will have been open for `length` ticks from `time`; `ENDLESS` if never."""
        self._seek(time)
        while self.cursor.start != ENDLESS:
            if self.cycle and length >> 1 > self.open_per_cycle and time >= self.regular_from:
                cycles = length // self.open_per_cycle - 1
                if float(time) + float(cycles) * float(self.cycle) > LARGEST:
                    break
                time += cycles * self.cycle
                length -= cycles * self.open_per_cycle
                self._seek(time)
                continue
            time = max(time, self.cursor.start)
            if length < self.cursor.end - time or (length == self.cursor.end - time and not must_be_open):
                return time + length
            length -= self.cursor.end - time
            time = self.cursor.end
            self._step()
        return ENDLESS

    def open_between(self, start: i64, end: i64) -> i64:
        length: i64 = 0
        self._seek(start)
        while start < end and self.cursor.start < end:
            if self.cycle and (end - start) >> 1 > self.cycle and start >= self.regular_from:
                cycles = (end - start) // self.cycle - 1
                start += cycles * self.cycle
                length += cycles * self.open_per_cycle
                self._seek(start)
                continue
            length += min(end, self.cursor.end) - max(start, self.cursor.start)
            start = self.cursor.end
            if start < end:
                self._step()
        return length

    def next_change(self) -> i64:
        return self.period.end if self.is_open else self.period.start

    def turn(self, now: i64) -> None:
        self._seek(now)
        self.period.copy(self.cursor)
        self.turned = now
        self.is_open = self.period.start <= now
        self.notify()


@final
class ShiftChanges(EventHandler):
    """Applies all shift changes of an instant together, before anyone is tested."""

    def __init__(self, kernel: Kernel, calendars: list[Calendar]) -> None:
        super().__init__("Schedules")
        self.kernel: Final = kernel
        self.calendars: Final = calendars

    def begin(self) -> None:
        event = Event(self)
        event.priority = inf
        self._schedule(event)

    def fire(self, event: Event) -> None:
        for calendar in self.calendars:
            if calendar.next_change() == event.time:
                calendar.turn(event.time)
        self._schedule(event)

    def _schedule(self, event: Event) -> None:
        time = ENDLESS
        for calendar in self.calendars:
            time = min(time, calendar.next_change())
        if time < ENDLESS:
            self.kernel.event_list.add(event, time, SHIFT)
