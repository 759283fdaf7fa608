"""Finds activities that work on several cases at once."""

from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key, percentile, run_starts, share
from modeler.exchange.logs.log import Flags, Floats, Log

_FEWEST, _FEWEST_FULL = 5, 3


class Batching(NamedTuple):
    """How an activity forms its batches."""

    size: int
    max_wait: float
    """The seconds after which a batch goes although it is not full."""
    mean_size: float


def find_batches(log: Log, ready: Floats, resolution: float) -> tuple[dict[int, Batching], Flags]:
    """Returns the activities that batch, and marks the work that stands for itself or for a whole batch.

    A batch is work on different cases with the same resource, start and end, where that is no coincidence: they
    often waited for each other, or came from a batch, or the work takes another time for other cases.
    """
    order = np.lexsort((ready, log.end, log.start, log.resource, log.activity))
    is_first = run_starts(*(column[order] for column in (log.activity, log.resource, log.start, log.end)))
    leaders, firsts = order[is_first], np.flatnonzero(is_first)
    sizes = np.diff(firsts, append=len(order))
    gathered = np.maximum.reduceat(ready[order], firsts) > ready[leaders]
    seconds = log.end[leaders] - log.start[leaders]
    is_group = (sizes > 1) & (seconds > resolution)
    before = np.where(run_starts(log.case), -1, np.roll(log.activity, 1))[leaders]
    found: dict[int, Batching] = {}
    stands = np.ones(len(log), bool)
    for activity, at in sorted(members_by_key(log.activity[leaders]).items(), key=lambda each: leaders[each[1]].min()):
        groups = at[is_group[at]]
        varies = len(np.unique(seconds[groups].round())) > max(_FEWEST, len(groups) / 10)
        is_plain = is_group[at] & (gathered[at] | np.isin(before[at], list(found)) | varies)
        if is_plain.sum() < _FEWEST or min(sizes[groups].sum(), 2 * sizes[at][is_plain].sum()) < 0.5 * sizes[at].sum():
            continue
        size, waits = int(percentile(sizes[at], 99)), (log.start - ready)[leaders[at]]
        is_short = sizes[at] < size
        # A short batch may also have waited for its machine, so the shorter waits tell the rule.
        wait = percentile(waits[is_short], 25) if share(is_short) > 0.05 and is_short.sum() > 2 else waits.max()
        if (~is_short).sum() < min(_FEWEST_FULL, len(at)):  # The log shows no limit, so more demand should meet none.
            size = 2 * int(sizes[at].max())
        found[activity] = Batching(size, float(wait), float(sizes[at].mean()))
        stands[log.activity == activity] = False
        stands[leaders[at]] = True
    return found, stands
