"""Finds cases that arrive together, and groups that come at about the same times each day."""

import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key, share
from modeler.exchange.logs.discovery.calendars import DAY, Calendar
from modeler.exchange.logs.log import Floats, Indexes

_TOGETHER = (0.5, 5, 60, 300)
"""The seconds that may lie between the members of a group."""
_IN_GROUPS, _FAR_COMMONER, _BRIEF, _LONGEST = 0.15, 5, 0.1, 600
_FEWEST, _FEWEST_DAYS, _SMALL = 16, 14, 2
_APART, _ONCE_A_DAY = 1200, 1.2


def find_groups(times: Floats, resolution: float) -> Indexes | None:
    """The first of each group, if very short gaps are far commoner than slightly longer ones."""
    gaps = np.diff(times)
    for seconds in _TOGETHER:
        is_short = gaps <= seconds
        longer = share(~is_short & (gaps <= 2 * seconds + resolution))
        if (~is_short).sum() >= _FEWEST and share(is_short) >= max(_IN_GROUPS, _FAR_COMMONER * longer):
            firsts = np.flatnonzero(np.append(True, ~is_short))
            spans = np.maximum.reduceat(times, firsts) - times[firsts]
            if max(seconds, spans.mean()) < _BRIEF * gaps[~is_short].mean() and spans.max() <= _LONGEST:
                return firsts
    return None


def are_scheduled(times: Floats, firsts: Indexes, calendar: Calendar) -> bool:
    """Whether days differ far less than if the groups came independently, as with a courier's rounds."""
    sizes, gaps = np.diff(firsts, append=len(times)), np.diff(calendar.working(times[firsts]))
    days, counts = np.unique_counts(times // DAY)
    expected = len(firsts) / len(days) * (sizes.var() + sizes.mean() ** 2 * gaps.var() / gaps.mean() ** 2)
    return len(days) >= _FEWEST_DAYS and bool(counts[1:-1].var() < expected / 2)


def on_time(times: Floats, firsts: Indexes) -> Floats:
    """The times, with each round moved to its usual time of day, so that rates by the time of day keep it together."""
    sizes, of_day = np.diff(firsts, append=len(times)), times[firsts] % DAY
    large = np.flatnonzero(sizes > _SMALL)
    large, shifts = large[np.argsort(of_day[large])], np.zeros(len(firsts))
    for at in members_by_key((np.diff(of_day[large], prepend=0) > _APART).cumsum()).values():
        if len(at) <= _ONCE_A_DAY * len(np.unique(times // DAY)):
            shifts[large[at]] = np.median(of_day[large[at]]) - of_day[large[at]]
    return np.sort(times + shifts.repeat(sizes))
