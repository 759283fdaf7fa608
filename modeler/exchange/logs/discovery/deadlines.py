"""Finds deadlines: steps that come a fixed time after an earlier one, wherever the case has got to by then."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import evenly, highest_before, percentile, run_starts
from modeler.exchange.logs.discovery.calendars import ALWAYS, INSTANT, Calendar
from modeler.exchange.logs.log import Flags, Floats, Indexes, Log

ARRIVAL = -1
"""Stands for the activity from which a deadline runs, if it runs from the arrival of the case."""
_FEWEST, _MOST_SAMPLED = 10, 500
_NEAR, _MOSTLY = 0.1, 0.6
"""A step is on time within the first share of its usual time, and the second share of its events must be."""
_STEADIER = 3
"""How many times less the time since the deadline began must vary than the time since the case's last work."""
_MOST_EXPIRED, _STRAY = 0.9, 0.05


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
    until_end: frozenset[int] = frozenset()
    """The activities that it can break off."""
    until_start: frozenset[int] = frozenset()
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


def find_deadlines(log: Log, common: Calendar) -> list[Deadline]:
    """`common` is when the process as a whole is at work."""
    found = []
    for step in np.flatnonzero(np.bincount(log.activity) >= _FEWEST).tolist():
        rows = np.flatnonzero((log.activity == step) & ~log.aborted)
        rows = rows[run_starts(log.case[rows])]
        if len(rows) >= _FEWEST:
            candidates = sorted(
                _punctual(log, rows[evenly(len(rows), _MOST_SAMPLED)], common), key=lambda each: each[0]
            )
            tried = (_deadline(log, after, step, calendar, rows) for _, after, calendar in candidates)
            found += [deadline] if (deadline := next(filter(None, tried), None)) else []
    return found


def _punctual(log: Log, rows: Indexes, common: Calendar) -> Iterator[tuple[float, int, Calendar]]:
    """The activities after which these events come at a nearly fixed time, each with the spread of that time."""
    counts = rows - log.firsts[log.case[rows]]
    line = np.arange(len(rows)).repeat(counts)
    earlier = np.arange(len(line)) + (rows - counts.cumsum())[line]
    is_done = ~log.aborted[earlier] & (log.end[earlier] < log.start[rows][line] - INSTANT)
    ends = np.full((len(rows), len(log.activity_names) + 1), np.nan)
    np.fmax.at(ends, (line[is_done], log.activity[earlier[is_done]]), log.end[earlier[is_done]])
    ends[:, ARRIVAL] = log.arrivals[log.case[rows]]
    has_come = ~np.isnan(ends)
    for calendar in dict.fromkeys((ALWAYS, common)):
        due = calendar.working(np.fmin(log.scheduled[rows], log.start[rows]))
        idle = due - calendar.working(np.nanmax(ends, axis=1))
        for after in np.flatnonzero(has_come.mean(axis=0) >= _MOSTLY).tolist():
            at = has_come[:, after]
            seconds = due[at] - calendar.working(ends[at, after])
            on_time = _is_on_time(seconds)
            if on_time.sum() >= max(_FEWEST, _MOSTLY * len(rows)):
                spread = float(seconds[on_time].std())
                if idle[at][on_time].std() > _STEADIER * spread + _STRAY * np.median(seconds):
                    yield spread, ARRIVAL if after == len(log.activity_names) else after, calendar


def _is_on_time(seconds: Floats) -> Flags:
    usual = np.median(seconds)
    return np.asarray(np.abs(seconds - usual) < _NEAR * usual)


def _deadline(log: Log, after: int, step: int, calendar: Calendar, rows: Indexes) -> Deadline | None:
    """The deadline that caused most of these events, if it broke off the work before them and seldom failed to."""
    places = np.arange(len(log))
    is_anchor = places == log.firsts[log.case] if after == ARRIVAL else log.activity == after
    anchor = np.maximum.accumulate(np.where(is_anchor, places, -1))
    is_timed = (anchor >= log.firsts[log.case]) & (~is_anchor | (after == ARRIVAL))
    began = calendar.working(log.arrivals[log.case] if after == ARRIVAL else log.end[anchor])
    seconds = calendar.working(np.fmin(log.scheduled, log.start)[rows]) - began[rows]
    rows, seconds = rows[is_timed[rows]], seconds[is_timed[rows]]
    rows, seconds = rows[_is_on_time(seconds)], seconds[_is_on_time(seconds)]
    if not _FEWEST <= len(rows) <= _MOST_EXPIRED * is_anchor.sum():
        return None
    expiry = np.full(len(log), len(log))
    """For each row at which the deadline began: the row at which it ran out."""
    expiry[anchor[rows]] = rows
    has_expired = is_timed & (expiry[anchor] < len(log))
    inside = np.unique(log.activity[has_expired & (places < expiry[anchor])])
    is_inside = np.isin(log.activity, inside)
    if len(np.unique(anchor[has_expired & (places > expiry[anchor]) & is_inside])) > 2 * _STRAY * len(rows):
        return None
    # The work that cases which were in time reached while the deadline ran.
    runs = is_timed & ~has_expired & (highest_before(anchor, (is_timed & ~is_inside).astype(float)) < 1)
    limit = began + 1.01 * percentile(seconds, 99)
    reached, late_starts, late_ends = (
        np.bincount(log.activity[runs & flags], minlength=len(log.activity_names))
        for flags in (runs, calendar.working(log.start) > limit, calendar.working(log.end) > limit)
    )
    if late_starts[inside].sum() > 2 * _STRAY * len(rows):
        return None
    starts_in_time = (reached > 0) & (late_starts <= _STRAY * len(rows))
    starts_in_time[step] = False
    until_end = frozenset({*inside.tolist(), *np.flatnonzero(starts_in_time & (late_ends == late_starts)).tolist()})
    until_start = frozenset(np.flatnonzero(starts_in_time).tolist()) - until_end
    return Deadline(after, step, calendar, seconds, rows, until_end - {after}, until_start - {after})
