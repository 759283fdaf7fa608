"""Adds the work that a deadline broke off, where a log has rows only for completed work."""

from dataclasses import replace

import numpy as np

from modeler.exchange.imported import Remark
from modeler.exchange.logs.discovery.arrays import percentile, share, under_way
from modeler.exchange.logs.discovery.calendars import INSTANT, Calendar
from modeler.exchange.logs.discovery.routing.deadlines import Deadline
from modeler.exchange.logs.log import NOBODY, Floats, Indexes, Log

_MOSTLY, _SOME, _FEWEST = 0.8, 0.05, 10


def with_broken_off_work(log: Log, deadlines: list[Deadline], office: Calendar) -> Log:
    """A late case was being worked on if its next step has no delay, and a unit seems idle until the time ran out."""
    found: list[tuple[int, Indexes, Floats]] = []
    for deadline in (each for each in deadlines if each.interrupts):
        for activity in sorted(deadline.until_end - set(log.activity[deadline.broke_off(log)].tolist())):
            rows = _waiting_for(log, activity, deadline.rows)
            starts = _starts(log, activity, rows, office)
            if (is_begun := ~np.isnan(starts)).sum() >= _FEWEST:
                found.append((activity, rows[is_begun], starts[is_begun]))
    for activity, rows, starts in found:
        text = "they are not in the log, but a unit seems idle until a deadline ran out. So that broke them off."
        remark = Remark("Assumed", f'{len(rows):,} events of "{log.activity_names[activity]}"', text)
        log = replace(
            log.with_aborted_work(log.case[rows], activity, starts, log.due[rows]), remarks=[*log.remarks, remark]
        )
    return log.only(np.ones(len(log), bool)) if found else log


def _waiting_for(log: Log, activity: int, expiries: Indexes) -> Indexes:
    """Those of the expiries whose work before mostly leads to the activity, in the order in which that ended."""
    expiries = expiries[expiries > log.firsts[log.case[expiries]]]
    onward = np.setdiff1d(np.flatnonzero(np.diff(log.case) == 0), expiries - 1)
    counts, leading = (
        np.bincount(log.activity[onward], flags, len(log.activity_names))
        for flags in (None, log.activity[onward + 1] == activity)
    )
    expiries = expiries[(leading > _MOSTLY * counts)[log.activity[expiries - 1]]]
    return expiries[np.argsort(log.end[expiries - 1], kind="stable")]


def _starts(log: Log, activity: int, expiries: Indexes, office: Calendar) -> Floats:
    """For each expiry: since when a unit had seemed idle while its case was ready, or NaN."""
    own, starts = np.flatnonzero(log.activity == activity), np.full(len(expiries), np.nan)
    team = np.isin(log.resource, log.resource[own]) & (log.resource != NOBODY)
    start, end = log.start[team], log.end[team]
    ready, ran_out = office.next_open(log.end[expiries - 1]), log.due[expiries]
    times = np.unique(np.concatenate((start, end, ready, ran_out)))
    units = percentile(under_way(start, end, start), 99)
    idle = units - under_way(start, end, times)
    own = own[own > log.firsts[log.case[own]]]
    if share(office.working(log.start[own]) - office.working(log.end[own - 1]) <= log.resolution) < _SOME:
        return starts  # Hardly any starts at once, so there may be a delay.
    for at, (first, last) in enumerate(zip(times.searchsorted(ready), times.searchsorted(ran_out), strict=True)):
        first += max(np.flatnonzero(idle[first:last] <= 0).tolist(), default=-1) + 1
        if first < last and times[first] < ran_out[at] - INSTANT:
            idle[first:last] -= 1
            starts[at] = times[first]
    return starts
