"""Breaks that work has run into, and that are taken afterwards in full."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.core.activations import SHIFT, Event, EventHandler

if TYPE_CHECKING:
    from modeler.engine.calendars import Calendar
    from modeler.engine.resources.pools import Pool


@final
class Break:
    """Some units' break: when it begins and how long it lasts, in ticks."""

    def __init__(self, units: i64, start: i64, length: i64) -> None:
        self.units = units
        self.start = start
        self.length = length


@final
class LateBreaks(EventHandler):
    """Moves breaks in a pool's schedule: busy units stay on shift, and are off for as long once they are free."""

    def __init__(self, pool: Pool, calendar: Calendar) -> None:
        super().__init__(pool.name)
        self.pool: Final = pool
        self.kernel: Final = pool.kernel
        self.calendar: Final = calendar
        self.missed: list[Break] = []
        """The scheduled breaks that are going on, but that these units have not taken at their time."""
        self.owed: list[Break] = []
        """The breaks that are still to be taken, oldest first."""
        self.taken: list[Break] = []
        """The late breaks that are going on."""

    def units_on_shift(self, scheduled: i64) -> i64:
        """Ends the breaks that are over, starts those for which units are free, and returns how many are left."""
        if self.calendar.next_change() > self.kernel.now:  # A shift that changes in this instant must do so first.
            self.missed, self.taken = self._going_on(self.missed), self._going_on(self.taken)
        while self.owed and self._free(scheduled) > 0:
            first = self.owed[0]
            self._take(min(first.units, self._free(scheduled)), first)
        self.pool.owes_breaks = bool(self.owed)
        return max(self._present(scheduled), i64(0))

    def _going_on(self, breaks: list[Break]) -> list[Break]:
        return [each for each in breaks if each.start + each.length > self.kernel.now]

    def _present(self, scheduled: i64) -> i64:
        return scheduled + _units_in(self.missed) - _units_in(self.taken)

    def _free(self, scheduled: i64) -> i64:
        return self._present(scheduled) - self.pool.busy + self.pool.leaving

    def _take(self, units: i64, owed: Break) -> None:
        self.taken.append(Break(units, self.kernel.now, owed.length))
        end = Event(self)
        end.priority = inf
        self.kernel.event_list.add(end, self.kernel.now + owed.length, SHIFT)
        owed.units -= units
        if not owed.units:
            self.owed.pop(0)

    def postpone(self, scheduled: i64, breaks: list[Break]) -> None:
        """Puts off as many of the breaks that begin now as there are units that cannot go. A day's end cancels all."""
        if not scheduled and not breaks:
            self.owed = []
        for each in breaks:
            units = min(each.units, -self._free(scheduled))
            if units > 0:
                self.missed.append(Break(units, each.start, each.length))
                self.owed.append(Break(units, each.start, each.length))

    def fire(self, event: Event) -> None:
        self.pool.staffing.wake()


def _units_in(breaks: list[Break]) -> i64:
    units: i64 = 0
    for each in breaks:
        units += each.units
    return units
