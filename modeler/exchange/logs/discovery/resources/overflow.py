"""Finds teams that take another team's work when that team is busy."""

from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import percentile, share, under_way
from modeler.exchange.logs.discovery.calendars import INSTANT
from modeler.exchange.logs.log import Flags, Floats, Indexes

_FEWEST, _NEARLY_ALWAYS, _MORE_OFTEN, _OFTEN = 20, 0.9, 0.05, 0.2


class Overflow(NamedTuple):
    """When a team takes the work of another that has no unit free."""

    queue: int
    """How many must be waiting already."""
    is_on_arrival: bool
    """Whether it takes work only as that comes, and none that is in the queue."""


class Help(NamedTuple):
    """How teams help each other."""

    overflow: dict[tuple[int, int], Overflow]
    """By the team that is helped and the one that helps."""
    offered: Floats
    """For each piece of work: since when the team that did it could have taken it."""


def find_help(ready: Floats, start: Floats, end: Floats, team: Indexes, home: Indexes) -> Help:
    """For each piece of work, `team` did it, and `home` is first asked for its kind of case."""
    found, at_once = Help({}, ready.copy()), start - ready <= 0.02 * percentile(end - start, 50)
    pairs, counts = np.unique(np.column_stack((home, team)), axis=0, return_counts=True)
    for place, helper in pairs[(counts >= _FEWEST) & (pairs[:, 0] != pairs[:, 1])].tolist():
        is_its, is_by_it = home == place, team == place
        is_helped = is_its & (team == helper)
        as_helped, as_ready = start[is_helped] - INSTANT, ready[is_its] - INSTANT
        units = percentile(under_way(start[is_by_it], end[is_by_it], start[is_by_it]), 75)
        was_full, is_full = (under_way(start[is_by_it], end[is_by_it], each) >= units for each in (as_helped, as_ready))
        if share(was_full) < max(_NEARLY_ALWAYS, share(is_full) + _MORE_OFTEN):
            continue
        waiting = under_way(ready[is_its] - 2 * INSTANT, start[is_its], as_helped)  # With any that came just then.
        delayed = under_way(ready[is_its], start[is_its], as_ready[~is_full])
        # What seems to wait while a unit is free is in an outside delay.
        least = percentile(waiting, 25) - in_delay if (in_delay := percentile(delayed, 50)) else percentile(waiting, 5)
        is_on_arrival = share(at_once[is_helped]) >= _NEARLY_ALWAYS and share(~at_once[is_its]) >= _OFTEN
        found.overflow[place, helper] = Overflow(queue := max(int(least) - 1, 0), is_on_arrival)
        if queue or is_on_arrival:
            since = _long_since(ready, start, is_its, queue + in_delay, as_helped)
            found.offered[is_helped] = start[is_helped] if is_on_arrival else np.maximum(ready[is_helped], since)
    return found


def _long_since(ready: Floats, start: Floats, is_its: Flags, length: float, times: Floats) -> Floats:
    """Since when, up to each time, a team's queue had been longer than this."""
    changes = np.unique(np.append(ready[is_its], start[is_its]))
    was_short = under_way(ready[is_its], start[is_its], changes - INSTANT) <= length
    since = np.maximum.accumulate(np.where(was_short, changes, -np.inf))
    return since[np.minimum(changes.searchsorted(times), len(changes) - 1)]
