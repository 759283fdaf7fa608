"""Estimates when work started, where the log only says when it ended."""

from dataclasses import replace

import numpy as np

from modeler.exchange.imported import Remark
from modeler.exchange.logs.discovery.arrays import latest_up_to, members_by_key, under_way
from modeler.exchange.logs.discovery.calendars import ALWAYS, find_calendar
from modeler.exchange.logs.discovery.resources.pools import find_pools
from modeler.exchange.logs.log import Floats, Log

_FEWEST = 30
_LIGHT_LOAD, _QUEUEING = 0.3, 0.3


def with_estimated_starts(log: Log, ready: Floats) -> tuple[Log, list[Remark]]:
    """The log with starts where they can be estimated. Its work stays in the same order."""
    if log.has_start.all():
        return log, []
    return _from_other_work(log, ready) if log.has_durations else _from_resources(log, ready)


def _from_other_work(log: Log, ready: Floats) -> tuple[Log, list[Remark]]:
    start = log.start.copy()
    earliest = np.where(np.isin(np.arange(len(log)), log.firsts), -np.inf, ready)
    for rows in members_by_key(log.activity).values():
        if len(known := rows[log.has_start[rows]]):
            missing = rows[~log.has_start[rows]]
            usual = np.median(log.end[known] - log.start[known])
            start[missing] = np.maximum(earliest[missing], log.end[missing] - usual)
    if not (count := np.count_nonzero(start < log.start)):
        return log, []
    text = "they have no start, and are taken to have lasted as long as their activity usually does."
    return replace(log, start=start), [Remark("Assumed", f"{count:,} events", text)]


def _from_resources(log: Log, ready: Floats) -> tuple[Log, list[Remark]]:
    """Work starts when its case is ready and its resource has ended the work before, in pools where that is credible.

    It is if the pool has little to do either way, or if work takes longer the more there is ahead of it.
    """
    ready = np.minimum(np.where(np.isnan(log.scheduled), ready, log.scheduled), log.end)
    start, estimated = log.start.copy(), []
    for pool in find_pools(log, np.ones(len(log.activity_names), bool))[0]:
        since, end = ready[pool.rows], log.end[pool.rows]
        if not pool.members or (is_timed := since < end).sum() < _FEWEST:
            continue
        begun = np.maximum(since, latest_up_to(pool.person, end, end))
        calendar = find_calendar(end) if log.has_dates else ALWAYS
        enabled, started, ended = (calendar.working(times[is_timed]) for times in (since, begun, end))
        load = (ended - started).sum() / max(np.ptp(ended) * len(pool.members), 1)
        ahead, taken = under_way(enabled, ended, enabled), ended - enabled
        # In a long queue the work ahead explains nearly all of a wait. A weaker link there is a common trend.
        least = max(_QUEUEING, 1 - 3 / np.sqrt(ahead.mean() + 1))
        queues = ahead.std() > 0 and taken.std() > 0 and np.corrcoef(ahead, taken)[0, 1] > least
        if queues or (load < _LIGHT_LOAD and np.median(taken) < 4 * 3600):
            start[pool.rows] = begun
            estimated.append(pool.name)
    text = "the log has no starts, so all time between events is a delay, which more staff cannot shorten."
    if estimated:
        text = (
            f"the log has no starts. For {', '.join(estimated)}, work starts when its case is ready and its resource"
            " has ended the work before. All other time between events is a delay."
        )
    return replace(log, start=start, has_start=start < log.end), [Remark("Assumed", "Activities", text)]
