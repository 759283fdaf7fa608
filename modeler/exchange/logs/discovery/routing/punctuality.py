"""Finds the earlier steps after which a step comes at a nearly fixed time."""

from itertools import product
from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key, share
from modeler.exchange.logs.discovery.calendars import DAY, HOUR, INSTANT, Calendar
from modeler.exchange.logs.discovery.conditions.attributes import Attribute
from modeler.exchange.logs.log import Flags, Floats, Indexes, Log

Anchor = frozenset[int]
"""What a time counts from: the end of one activity or of a parallel section's, or with none the arrival."""
FEWEST, _FEWEST_OF_KIND = 10, 3
_NEAR, _MOSTLY = 0.1, 0.6
"""A step is on time within the first share of its usual time, and the second share of its events must be."""
_EXACT, _TIE = 0.01, 0.0005
_STEADIER, _LEAST_VARIATION = 3, 0.05


class Timing(NamedTuple):
    """How the time before a step is counted."""

    after: Anchor
    calendar: Calendar
    daily_at: float | None
    """For a step that a daily job does: the second of the day at which that runs."""
    attribute: Attribute | None
    """What the time depends on."""
    cuts_across: bool = False
    """Whether cases had got to all sorts of points by then, so that their work cannot be why the time is fixed."""

    def counted_from(self, times: Floats) -> Floats:
        """The working times from which it counts, if `after` ended at these. A daily job counts from its next run."""
        if self.daily_at is not None:
            times = times + (self.daily_at - times) % DAY
        return self.calendar.working(times)

    def kinds(self, cases: Indexes) -> Indexes:
        """A number for each case, which those share that have the same time."""
        return self.attribute.codes[cases] if self.attribute else np.zeros(len(cases), np.int64)

    def usual_times(self, cases: Indexes, seconds: Floats) -> Floats:
        """For each kind of case: the usual one of the seconds of these cases, or NaN if they show none."""
        usual = np.full(len(self.attribute.categories) if self.attribute else 1, np.nan)
        for kind, at in members_by_key(self.kinds(cases)).items():
            if len(at) >= _FEWEST_OF_KIND and (median := np.median(seconds[at])) > 0:
                usual[kind] = median
        return usual


def is_on_time(shares: Floats) -> Flags:
    """The times are given as shares of the usual one."""
    return np.asarray(np.abs(shares - 1) < _NEAR)


def find_timings(
    log: Log, rows: Indexes, sections: list[Anchor], calendars: list[Calendar], attributes: list[Attribute]
) -> list[Timing]:
    """The timings by which these events of one step are punctual, the best first. The plainer one wins a tie."""
    due = log.due[rows]
    ends, broken_since = _earlier_work(log, rows, due)
    anchors = [*(frozenset({each}) for each in range(len(log.activity_names))), Anchor(), *sections]
    ends = np.column_stack((ends, *(np.fmax.reduce(ends[:, sorted(each)], axis=1) for each in sections)))
    is_broken, usual = ~np.isnan(broken_since), float(np.median(due % DAY))
    daily_at = usual if share(np.abs(due % DAY - usual) < HOUR) > 0.9 else None
    columns, found = np.flatnonzero((~np.isnan(ends)).mean(axis=0) >= _MOSTLY).tolist(), []
    last_work = np.where(is_broken, broken_since, np.nanmax(ends, axis=1))
    for (place, calendar), column in product(enumerate(calendars), columns):
        has_come = np.flatnonzero(~np.isnan(ends[:, column]))
        plain = Timing(anchors[column], calendar, daily_at, None)
        working, cases = calendar.working(due[has_come]), log.case[rows[has_come]]
        seconds = working - plain.counted_from(ends[has_come, column])
        since_work = working - calendar.working(last_work[has_come])
        has_ties = share(np.diff(rising := np.sort(seconds)) <= _TIE * rising[1:]) > 0.5
        for timing in (plain, *(plain._replace(attribute=each) for each in attributes if has_ties)):
            times = timing.usual_times(cases, seconds)[timing.kinds(cases)]
            if (at := is_on_time(seconds / times)).sum() < max(FEWEST, _MOSTLY * len(rows)):
                continue
            whole, part, ended = (seconds / times)[at], (since_work / times)[at], is_broken[has_come][at]
            cuts_across = any(_varies_more(part[each], whole[each], _LEAST_VARIATION) for each in (ended, ~ended))
            is_direct = share(seconds[at] <= since_work[at] + INSTANT) > 0.9
            if cuts_across or (whole.std() <= _EXACT and (is_direct or _varies_more(part, whole, 0))):
                rank = -round(20 * at.sum() / len(rows)), round(500 * whole.std()), timing != plain, place, whole.std()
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
    ends[:, -1] = log.arrivals[log.case[rows]]
    np.fmax.at(broken_since, line[~is_done], log.start[earlier[~is_done]])
    return ends, broken_since


def _varies_more(part: Floats, whole: Floats, margin: float) -> bool:
    """Whether a part of a time varies far more than the whole, which it cannot where independent times add up."""
    return len(part) >= FEWEST and bool(part.std() > _STEADIER * whole.std() + margin)
