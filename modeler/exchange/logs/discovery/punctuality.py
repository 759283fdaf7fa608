"""Finds the earlier steps after which a step comes at a nearly fixed time."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import share
from modeler.exchange.logs.discovery.calendars import DAY, HOUR, INSTANT, Calendar
from modeler.exchange.logs.log import Flags, Floats, Indexes, Log

ARRIVAL = -1
"""Stands for the earlier step where that is the arrival of the case."""
FEWEST = 10
_NEAR, _MOSTLY = 0.1, 0.6
"""A step is on time within the first share of its usual time, and the second share of its events must be."""
_EXACT = 0.01
_STEADIER, _LEAST_VARIATION = 3, 0.05


class Timing(NamedTuple):
    """How the time before a step is counted."""

    after: int
    """The activity from whose end it counts, or `ARRIVAL`."""
    calendar: Calendar
    daily_at: float | None
    """For a step that a daily job does: the second of the day at which that runs."""
    cuts_across: bool = False
    """Whether cases had got to all sorts of points by then, so that their work cannot be why the time is fixed."""

    def counted_from(self, times: Floats) -> Floats:
        """The working times from which it counts, if `after` ended at these. A daily job counts from its next run."""
        if self.daily_at is not None:
            times = times + (self.daily_at - times) % DAY
        return self.calendar.working(times)


def is_on_time(seconds: Floats) -> Flags:
    usual = np.median(seconds) if len(seconds) else 0
    return np.asarray(np.abs(seconds - usual) < _NEAR * usual)


def find_timings(log: Log, rows: Indexes, calendars: Iterable[Calendar]) -> list[Timing]:
    """The timings by which these events of one step are punctual, the best first. An earlier calendar wins a tie."""
    due = np.fmin(log.scheduled[rows], log.start[rows])
    ends, broken_since = _earlier_work(log, rows, due)
    is_broken, usual = ~np.isnan(broken_since), float(np.median(due % DAY))
    daily_at = usual if share(np.abs(due % DAY - usual) < HOUR) > 0.9 else None
    found = []
    for place, calendar in enumerate(calendars):
        last_leg = calendar.working(due) - calendar.working(np.where(is_broken, broken_since, np.nanmax(ends, axis=1)))
        for column in np.flatnonzero((~np.isnan(ends)).mean(axis=0) >= _MOSTLY).tolist():
            timing = Timing(ARRIVAL if column == len(log.activity_names) else column, calendar, daily_at)
            at = np.flatnonzero(~np.isnan(ends[:, column]))
            seconds = calendar.working(due[at]) - timing.counted_from(ends[at, column])
            at, seconds = at[is_on_time(seconds)], seconds[is_on_time(seconds)]
            if len(at) >= max(FEWEST, _MOSTLY * len(rows)):
                groups = (is_broken[at], ~is_broken[at])
                cuts_across = any(_varies_more(last_leg[at][group], seconds[group]) for group in groups)
                if cuts_across or seconds.std() <= _EXACT * seconds.mean():
                    roughness = round(500 * seconds.std() / seconds.mean())
                    rank = -round(20 * len(at) / len(rows)), roughness, place, seconds.std()
                    found.append((rank, timing._replace(cuts_across=cuts_across)))
    return [timing for _, timing in sorted(found, key=lambda each: each[0])]


def _earlier_work(log: Log, rows: Indexes, due: Floats) -> tuple[Floats, Floats]:
    """For each event: when each activity last ended before it, and the start of any work that ended just then.

    The first has a column for each activity, and a last one for the arrival. NaN stands for none.
    """
    counts = rows - log.firsts[log.case[rows]]
    line = np.arange(len(rows)).repeat(counts)
    earlier = np.arange(len(line)) + (rows - counts.cumsum())[line]
    is_done = log.end[earlier] < due[line] - INSTANT
    ends, broken_since = np.full((len(rows), len(log.activity_names) + 1), np.nan), np.full(len(rows), np.nan)
    np.fmax.at(ends, (line[is_done], log.activity[earlier[is_done]]), log.end[earlier[is_done]])
    ends[:, ARRIVAL] = log.arrivals[log.case[rows]]
    np.fmax.at(broken_since, line[~is_done], log.start[earlier[~is_done]])
    return ends, broken_since


def _varies_more(part: Floats, whole: Floats) -> bool:
    """Whether a part of a time varies far more than the whole, which it cannot where independent times add up."""
    return len(part) >= FEWEST and bool(part.std() > _STEADIER * whole.std() + _LEAST_VARIATION * whole.mean())
