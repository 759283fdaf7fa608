"""Which of a real log's cases and events can fairly be set beside a run."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from modeler.exchange.logs.discovery.selection import begun_before, markers_in, unfinished_cases
from modeler.exchange.logs.log import Flags, Log

_OPEN_AFTER_THE_CUT = 0.2
_AHEAD = 0.01
"""A start marker is the arrival if it is ahead of the first work by this share of the cycle time, on average."""


def with_marked_arrivals(log: Log) -> Log:
    """The log, with each case's first work ready at the case's start marker if that is clearly earlier."""
    markers = markers_in(log)
    work = np.flatnonzero(~np.isin(log.activity, list(markers.values())))
    if "start" not in markers or not len(work):
        return log
    firsts = work[np.diff(log.case[work], prepend=-1) > 0]
    arrivals = log.case_starts[log.case[firsts]]
    if (log.start[firsts] - arrivals).mean() <= _AHEAD * (log.case_ends - log.case_starts).mean():
        return log
    scheduled = log.scheduled.copy()
    scheduled[firsts] = np.fmin(scheduled[firsts], arrivals)
    return replace(log, scheduled=scheduled)


def comparable(log: Log, modelled: Collection[str]) -> Log:
    """The log without earlier cases, or markers that are not `modelled`. Cases that its end cuts off are open."""
    log, markers = with_marked_arrivals(log), markers_in(log)
    is_kept = ~np.isin(log.activity, [each for each in markers.values() if log.activity_names[each] not in modelled])
    if "start" not in markers:
        is_kept &= ~begun_before(log)[log.case]
    if "end" not in markers:
        log = replace(log, is_open=unfinished_cases(log))
    return log if is_kept.all() or not is_kept.any() else log.only(is_kept)


def before_the_cut(log: Log) -> Flags:
    """The cases that began before those that the log's end cuts off. Of later ones only the quick have finished.

    The cut is where open cases become common, not at a stray one. They are all cases, if fewer than half would be left.
    """
    opened = np.flatnonzero(log.is_open)
    is_common = np.arange(len(opened), 0, -1) >= _OPEN_AFTER_THE_CUT * (len(log.is_open) - opened)
    cut = next(iter(opened[is_common & (np.arange(len(opened)) >= len(opened) // 20)]), len(log.is_open))
    is_early = np.arange(len(log.is_open)) < cut
    return is_early if is_early.mean() >= 0.5 else np.ones(len(is_early), bool)
