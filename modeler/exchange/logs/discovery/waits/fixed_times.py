"""Finds activities that are done only at certain times, such as a payment run, a collection or a committee."""

import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key, percentile, share
from modeler.exchange.logs.discovery.calendars import (
    DAY,
    SLOTS_PER_DAY,
    SLOTS_PER_WEEK,
    WEEK,
    Calendar,
    find_calendar,
    slot_of,
    times_covered,
)
from modeler.exchange.logs.discovery.resources.pools import Pool
from modeler.exchange.logs.log import Floats, Log

_FEWEST, _FEWEST_WEEKS = 30, 3
_NEARLY_ALL, _FEW_SLOTS, _SELDOM = 0.97, 0.02, 0.4
_MOST_WEEKS = 0.6
_FEWEST_SESSIONS, _LONG_GAP, _EVEN = 5, 10, 0.25


def find_fixed_times(log: Log, ready: Floats, pools: list[Pool]) -> dict[int, Calendar]:
    """For each such activity: when its work can start. Most of that work was ready, and its pool at work, at others."""
    found = {}
    for activity, rows in members_by_key(log.activity).items() if log.has_dates else ():
        start, its_pools = log.start[rows], [each.rows for each in pools if activity in log.activity[each.rows]]
        if len(rows) < _FEWEST or np.ptp(start) < _FEWEST_WEEKS * WEEK or share(start > ready[rows]) < 1 - _SELDOM:
            continue
        hours = (moments := _sessions(start, ready[rows]) or find_moments(start)) or find_calendar(start)
        others = np.concatenate([rows[:0], *(each[log.activity[each] != activity] for each in its_pools)])
        is_pools_own = share(hours.contains(log.start[others])) > _SELDOM if len(others) else its_pools and not moments
        if not is_pools_own and share(hours.contains(ready[rows])) <= _SELDOM and _is_regular(hours, start):
            found[activity] = hours
    return found


def find_moments(times: Floats) -> Calendar | None:
    """The few slots of the week that have nearly all of the times, each in most weeks."""
    slots, weeks = slot_of(times), (times // WEEK).astype(np.int64)
    used = np.bincount(np.unique(weeks * SLOTS_PER_WEEK + slots) % SLOTS_PER_WEEK, minlength=SLOTS_PER_WEEK)
    is_open = used > _MOST_WEEKS * np.maximum(times_covered(times.min(), times.max()), 1)
    is_open |= np.tile(is_open.reshape(7, -1).any(axis=0), 7) & (used > 1)  # A quiet day has the same times.
    is_plain = share(is_open[slots]) >= _NEARLY_ALL and share(is_open) <= _FEW_SLOTS and np.ptp(weeks) >= _FEWEST_WEEKS
    return Calendar(is_open.tobytes()) if is_plain else None


def _is_regular(hours: Calendar, times: Floats) -> bool:
    """Whether work is done on most of the dates that have these hours."""
    dates = np.unique(times // DAY)
    span = np.setdiff1d(np.arange(dates[0], dates[-1] + 1), hours.holidays)
    return len(dates) > _MOST_WEEKS * int(np.isin(span % 7, np.flatnonzero(hours.is_open) // SLOTS_PER_DAY).sum())


def _sessions(start: Floats, ready: Floats) -> Calendar | None:
    """The dates of work that is done every few weeks for all that waits, such as a committee's.

    The other dates of those weekdays are holidays, up to one usual gap after the last.
    """
    dates, sizes = np.unique_counts((start // DAY).astype(np.int64))
    gaps = np.diff(dates)
    if len(dates) < _FEWEST_SESSIONS or gaps.mean() < _LONG_GAP or gaps.std() > _EVEN * gaps.mean():
        return None
    passed = dates.searchsorted(start // DAY) - dates.searchsorted(ready // DAY, "right")
    if share(passed > 0) > _SELDOM or share(sizes == sizes.max()) > _SELDOM:
        return None
    is_open, slots = np.zeros((7, SLOTS_PER_DAY), bool), slot_of(start) % SLOTS_PER_DAY
    is_open[np.unique(dates % 7), slots.min() : int(percentile(slots, 100 * _NEARLY_ALL)) + 1] = True
    others = np.setdiff1d(np.arange(ready.min() // DAY, dates[-1] + gaps.mean() - 1).astype(np.int64), dates)
    return Calendar(is_open.tobytes(), tuple(others[np.isin(others % 7, dates % 7)].tolist()))
