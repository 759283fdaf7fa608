"""Finds deadlines and reminders: steps that come a fixed time after an earlier one, unless the case is far enough."""

from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import evenly, highest_before, percentile, run_starts
from modeler.exchange.logs.discovery.calendars import ALWAYS, INSTANT, SLOTS_PER_DAY, Calendar
from modeler.exchange.logs.discovery.punctuality import ARRIVAL, FEWEST, Timing, find_timings, is_on_time
from modeler.exchange.logs.log import Flags, Floats, Indexes, Log

_WEEKDAYS = Calendar(bytes([1]) * 5 * SLOTS_PER_DAY + bytes(2 * SLOTS_PER_DAY))
_MOST_SAMPLED, _MOST_TRIED = 500, 3
_MOST_EXPIRED, _STRAY, _BRIEF = 0.9, 0.05, 0.01
_FEW_GO_ON, _MOST_GO_ON = 0.1, 0.7
"""The shares of late cases that go on with the timed work: at most after a deadline, and at least after a reminder."""


class Deadline(NamedTuple):
    """A time limit on part of the process. Activities are given by their indexes in the log."""

    after: int
    """The activity at whose end it begins, or `ARRIVAL`."""
    step: int
    """The activity that cases come to when it runs out."""
    calendar: Calendar
    """The time that counts."""
    seconds: Floats
    rows: Indexes
    """The events of `step` that it caused, which came after `seconds`."""
    interrupts: bool
    """False for a reminder, after which the case goes on as before."""
    until_end: frozenset[int]
    """The activities during which it can still run out."""
    until_start: frozenset[int]
    """The activities at whose start it has been met."""

    def ran_out(self, log: Log) -> Floats:
        """For each case: when it ran out, or NaN."""
        times = np.full(len(log.firsts), np.nan)
        times[log.case[self.rows]] = np.fmin(log.scheduled, log.start)[self.rows]
        return times

    def broke_off(self, log: Log) -> Flags:
        """For each piece of work: whether it ended as the deadline ran out."""
        ran_out = self.ran_out(log)[log.case]
        return np.asarray((log.start < ran_out - INSTANT) & (np.abs(log.end - ran_out) <= INSTANT))


def find_deadlines(log: Log, office: Calendar) -> list[Deadline]:
    """`office` is when the staff are at work."""
    calendars = list(dict.fromkeys((ALWAYS, office, _WEEKDAYS) if log.has_dates else (ALWAYS,)))
    counts, found = np.append(np.bincount(log.activity, minlength=len(log.activity_names)), len(log.firsts)), []
    for step in np.flatnonzero(counts[:-1] >= FEWEST).tolist():
        rows = np.flatnonzero((log.activity == step) & ~log.aborted)
        if len(rows := rows[run_starts(log.case[rows])]) >= FEWEST:
            timings = find_timings(log, rows[evenly(len(rows), _MOST_SAMPLED)], calendars)
            timings = [each for each in timings if len(rows) <= _MOST_EXPIRED * counts[each.after]]
            tried = (_Trial(log, timing, step, rows).deadline() for timing in timings[:_MOST_TRIED])
            found += [deadline] if (deadline := next(filter(None, tried), None)) else []
    return found


class _Trial:
    """Tests whether a step's timing is that of a deadline. Its arrays have an entry for each piece of work."""

    def __init__(self, log: Log, timing: Timing, step: int, rows: Indexes) -> None:
        self.log, self.timing, self.step = log, timing, step
        self.places = np.arange(len(log))
        is_arrival = timing.after == ARRIVAL
        self.is_anchor = self.places == log.firsts[log.case] if is_arrival else log.activity == timing.after
        self.anchor = np.maximum.accumulate(np.where(self.is_anchor, self.places, -1))
        """The latest row at which the time began to count."""
        self.is_timed = (self.anchor >= log.firsts[log.case]) & (~self.is_anchor | is_arrival)
        self.began = log.arrivals[log.case] if is_arrival else log.end[self.anchor]
        self.start, self.end = (
            timing.calendar.working(times) - timing.counted_from(self.began) for times in (log.start, log.end)
        )
        """This and `end` are in the seconds that count."""
        rows = rows[self.is_timed[rows]]
        self.rows = rows[is_on_time(self.start[rows])]
        self.limit = (1 + _BRIEF) * percentile(self.start[self.rows], 99)
        expiry = np.full(len(log), len(log))
        expiry[self.anchor[self.rows]] = self.rows
        self.expiry = np.where(self.is_timed, expiry[self.anchor], len(log))
        """The row at which the time ran out, or else the log's length."""

    def deadline(self) -> Deadline | None:
        log, rows, calendar, has_expired = self.log, self.rows, self.timing.calendar, self.expiry < len(self.log)
        if len(rows) < FEWEST:
            return None
        inside = np.unique(log.activity[has_expired & (self.places < self.expiry)])
        is_beyond = self.is_timed & ~np.isin(log.activity, inside)
        # The work that cases which were in time reached while the time ran.
        is_reached = self.is_timed & ~has_expired & (highest_before(self.anchor, is_beyond.astype(float)) < 1)
        reached, late_starts, late_ends = (
            np.bincount(log.activity[is_reached & flags], minlength=len(log.activity_names))
            for flags in (is_reached, self.start > self.limit, self.end > self.limit)
        )
        is_met_in_time = (reached > 0) & (late_starts <= _STRAY * len(rows))
        is_met_in_time[inside], is_met_in_time[self.step] = True, False
        is_timed_work = is_met_in_time[log.activity]
        goes_on = len(np.unique(self.anchor[has_expired & is_timed_work & (self.end > self.limit)])) / len(rows)
        is_brief = np.median((self.end - self.start)[rows]) <= _BRIEF * self.limit
        interrupts, reminds = goes_on <= _FEW_GO_ON, goes_on >= _MOST_GO_ON and is_brief
        if late_starts[inside].sum() > 2 * _STRAY * len(rows) or not (interrupts or reminds):
            return None
        if not (self.timing.cuts_across or (is_brief and self._is_race(is_reached & is_timed_work, interrupts))):
            return None
        timed = frozenset(np.flatnonzero(is_met_in_time).tolist()) - {self.timing.after}
        until_start = frozenset(each for each in timed if each not in inside and late_ends[each] > late_starts[each])
        due = np.fmin(log.scheduled, log.start)[rows]
        seconds = calendar.working(due) - calendar.working(self.began[rows])
        return Deadline(
            self.timing.after, self.step, calendar, seconds, rows, interrupts, timed - until_start, until_start
        )

    def _is_race(self, is_in_time: Flags, interrupts: bool) -> bool:
        """Whether other cases only just made it. A time that ends most cases is a plain delay, as for notice."""
        only_just = is_in_time & (self.start > self.limit / 2) & (self.start < (1 - _STRAY) * self.limit)
        is_usual_end = interrupts and len(self.rows) > self.is_anchor.sum() / 2
        return only_just.sum() >= max(3, _STRAY * len(self.rows)) and not is_usual_end
