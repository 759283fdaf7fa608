"""Finds teams that take another team's work when that team is busy."""

from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import percentile, share, under_way
from modeler.exchange.logs.discovery.calendars import INSTANT
from modeler.exchange.logs.log import Floats, Indexes

_FEWEST, _NEARLY_ALWAYS, _MORE_OFTEN = 20, 0.9, 0.05


class Overflow(NamedTuple):
    """Where a team's work goes if it has no unit free. Teams are given by their places among those of a need."""

    helper: int
    queue: int
    """How many must be waiting already."""


def find_overflow(ready: Floats, start: Floats, end: Floats, team: Indexes, home: Indexes) -> dict[int, Overflow]:
    """By team. For each piece of work, `team` did it, and `home` usually does its kind of case."""
    found = {}
    for place in np.unique(home).tolist():
        is_its, is_by_it = home == place, team == place
        if (is_helped := is_its & ~is_by_it).sum() < _FEWEST:
            continue
        as_helped, as_ready = start[is_helped] - INSTANT, ready[is_its] - INSTANT
        units = percentile(under_way(start[is_by_it], end[is_by_it], start[is_by_it]), 75)
        was_full, is_full = (under_way(start[is_by_it], end[is_by_it], each) >= units for each in (as_helped, as_ready))
        if share(was_full) >= max(_NEARLY_ALWAYS, share(is_full) + _MORE_OFTEN):
            # What seems to wait while a unit is free is in an outside delay.
            waiting, delayed = (
                under_way(ready[is_its], start[is_its], each) for each in (as_helped, as_ready[~is_full])
            )
            queue = percentile(waiting, 25) - percentile(delayed, 50) - 1
            found[place] = Overflow(int(np.bincount(team[is_helped]).argmax()), max(int(queue), 0))
    return found
