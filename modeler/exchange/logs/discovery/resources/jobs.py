"""The work of one pool, and how many of its units were busy over time."""

from typing import Literal, NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import latest_up_to, run_starts, under_way
from modeler.exchange.logs.discovery.calendars import DAY, HOUR, Calendar, slot_of
from modeler.exchange.logs.log import Flags, Floats, Indexes

_MOST_HOURS = 200_000
_SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")


class Jobs(NamedTuple):
    """A pool's work. The first three times are in the working time of its calendar."""

    enabled: Floats
    start: Floats
    end: Floats
    clock_start: Floats
    clock_end: Floats
    person: Indexes
    case: Indexes
    calendar: Calendar

    @classmethod
    def by_clock(
        cls, enabled: Floats, start: Floats, end: Floats, person: Indexes, case: Indexes, calendar: Calendar
    ) -> "Jobs":
        working = calendar.working
        return cls(working(enabled), working(start), working(end), start, end, person, case, calendar)

    def ended_at(self, clock_end: Floats) -> "Jobs":
        return self._replace(end=self.calendar.working(clock_end), clock_end=clock_end)

    def in_hand(self, wrap_up: Floats | float = 0) -> Indexes:
        """For each job: how many were under way as it started, itself included."""
        return np.maximum(under_way(self.clock_start, self.clock_end + wrap_up - 1e-4, self.clock_start), 1)

    def since_last_end(self, wrap_up: Floats | float = 0) -> Floats:
        """For each job: the seconds from the latest end of another up to its start."""
        return self.start - latest_up_to(np.zeros(len(self.end), np.int64), self.end + wrap_up, self.start + 1e-3)

    def predecessors(self) -> Indexes:
        """For each job: the one that the same person started before it, or -1."""
        order = np.lexsort((self.start, self.person))
        found = np.full(len(order), -1)
        found[order[1:]] = np.where(np.diff(self.person[order]) == 0, order[:-1], -1)
        return found

    def gaps(self) -> Floats:
        """For each job: the working time since its person ended the one before, or infinity."""
        before = self.predecessors()
        return np.where(before >= 0, self.start - self.end[before], np.inf)

    def daily_spans(self, until: Floats) -> tuple[Floats, Floats]:
        """For each person's day: the first start by the clock, and the latest `until` of the jobs that start on it."""
        day = (self.clock_start // DAY).astype(np.int64)
        order = np.lexsort((self.clock_start, day, self.person))
        firsts = np.flatnonzero(run_starts(self.person[order], day[order]))
        return self.clock_start[order[firsts]], np.maximum.reduceat(until[order], firsts)

    def only(self, places: Indexes) -> "Jobs":
        times = (self.enabled, self.start, self.end, self.clock_start, self.clock_end)
        enabled, start, end, clock_start, clock_end = (each[places] for each in times)
        return Jobs(enabled, start, end, clock_start, clock_end, self.person[places], self.case[places], self.calendar)

    def begun_sooner(self, seconds: Floats) -> "Jobs":
        """The same jobs, each with so much working time added before its start."""
        start = self.start - seconds
        clock_start = np.where(seconds > 0, self.calendar.clock(start, "right"), self.clock_start)
        return self._replace(start=start, clock_start=clock_start)


class Occupancy(NamedTuple):
    """From each of the rising working times to the next: a pool's units, its idle ones, and the jobs that wait."""

    times: Floats
    on_duty: Indexes
    idle: Indexes
    waiting: Indexes

    def full_since(self, times: Floats) -> Floats:
        """Since when, up to each of these working times, no unit had been free."""
        is_full = self.idle == 0
        since = np.maximum.accumulate(np.where(is_full & ~np.roll(is_full, 1), self.times, -np.inf))
        before = np.searchsorted(self.times, times) - 1
        return np.where(is_full[before] & (before >= 0), since[before], times)

    def finds_unit(self, jobs: Jobs, tolerance: float) -> Flags:
        """For each job: whether a unit was free as it came, and not taken by other work that came with it."""
        before, after = (
            self.idle[np.maximum(np.searchsorted(self.times, jobs.enabled, side) - 1, 0)] for side in _SIDES
        )
        return np.where(jobs.start - jobs.enabled <= tolerance, before, np.minimum(before, after)) > 0

    def full_during(self, starts: Floats, ends: Floats) -> "Occupancy":
        """The same, but without idle units in these stretches of working time."""
        times = np.unique(np.concatenate((self.times, starts, ends)))
        before = np.maximum(self.times.searchsorted(times, "right") - 1, 0)
        idle = self.idle[before] * (under_way(starts, ends, times) == 0)
        return Occupancy(times, self.on_duty[before], idle, self.waiting[before])

    def idle_share(self, starts: Floats, ends: Floats) -> float:
        """The share of these stretches of working time in which a unit was idle."""
        so_far = np.append(0, (np.diff(self.times) * (self.idle[:-1] > 0)).cumsum())
        idle = np.interp(ends, self.times, so_far) - np.interp(starts, self.times, so_far)
        return float(idle.sum() / max((ends - starts).sum(), 1))

    def next_idle(self) -> Floats:
        """For each of its times: the first from then on at which a unit is free."""
        return np.minimum.accumulate(np.where(self.idle > 0, self.times, self.times[-1])[::-1])[::-1]

    def full_for(self, times: Floats, work: Floats) -> Floats:
        """For jobs that started at these times: how much longer no unit would have been free, even without them.

        Each second of work keeps a pool full for a second over its mean number of idle units, as more comes meanwhile.
        """
        before = np.maximum(np.searchsorted(self.times, times) - 1, 0)
        idle = (self.idle[:-1] * np.diff(self.times)).sum() / max(np.ptp(self.times), 1e-9)
        return np.asarray(np.maximum(self.next_idle()[before] - times - work / max(idle, 1e-9), 0))


def occupancy(jobs: Jobs, end: Floats, units: Indexes, away: Floats | None = None) -> Occupancy:
    """`end` is when each job freed its unit, and `units` has those on duty in each slot of the week.

    `away` has a row with a start and an end, by the clock, for each time that one of them was not there.
    """
    first, last = jobs.clock_start.min() // HOUR, jobs.clock_start.max() // HOUR
    hours = HOUR * np.arange(first, min(last + 1, first + _MOST_HOURS), 1 / 2) if np.ptp(units) else np.zeros(0)
    left, back = jobs.calendar.working(np.zeros((0, 2)) if away is None else away).T
    times = np.unique(np.concatenate((jobs.enabled, jobs.start, end, jobs.calendar.working(hours), left, back)))
    on_duty = units[slot_of(jobs.calendar.clock(times, "right"))] if len(hours) else units[0]
    on_duty = on_duty - under_way(left, back, times)
    idle = np.maximum(on_duty - under_way(jobs.start, end, times), 0)
    return Occupancy(times, on_duty, idle, under_way(jobs.enabled, jobs.start, times))
