"""Mends what exports get wrong in a few rows: a row that is there twice, and an end that is missing."""

import numpy as np

from modeler.exchange.logs.log import NOBODY, Flags, Floats, Indexes
from modeler.exchange.logs.reading.times import Times

_RARE, _FEWEST, _AS_OFTEN = 0.02, 20, 2
_USUALLY_LAST = 0.9


def repeated_rows(
    rows: Indexes, activity: Indexes, keys: Indexes, times: Times, same: tuple[Indexes, Indexes]
) -> Indexes:
    """Those of `rows` that only say an earlier one again. `same` has each row's transition and resource.

    An activity may truly be done twice within the rounding of its times. So its repeats are kept if they are common
    there and not elsewhere, unless one resource would have done the same work twice at once.
    """
    order = rows[np.lexsort((times.end[rows], keys[rows]))]
    is_tied = (np.diff(keys[order]) == 0) & (np.diff(times.end[order]) == 0)
    tied = np.sort(order[np.append(is_tied, False) | np.append(False, is_tied)])
    columns = np.column_stack(
        [keys[tied], times.end[tied], np.fmin(times.start, times.end)[tied], *(each[tied] for each in same)]
    )
    repeats = np.delete(tied, np.unique(columns, axis=0, return_index=True)[1])
    counts = np.bincount(activity[rows])
    shares = np.bincount(activity[repeats], minlength=len(counts)) / np.maximum(counts, 1)
    common = shares[counts >= _FEWEST]
    is_stray = shares <= max(_RARE, _AS_OFTEN * common.min() if len(common) > 1 else 0)
    is_work = (times.end[repeats] > times.start[repeats]) & (same[1][repeats] != NOBODY)
    return np.asarray(repeats[is_stray[activity[repeats]] | is_work])


def missing_ends(case: Indexes, activity: Indexes, resource: Indexes, start: Floats, end: Floats) -> Floats:
    """The ends of some work, with an estimate for those that are NaN although the work cannot still be under way.

    That is where it began longer before the log's end than its activity ever takes, and its case went on, or had
    come to a usual last step. It takes the median time, or until its resource next starts work, or its case does.
    """
    is_known, found = np.isfinite(end), end.copy()
    next_in_case, next_of_resource = _next_start(case, start), _next_start(resource, start)
    is_last: Flags = np.isinf(next_in_case)
    for each in np.unique(activity[~is_known]).tolist():
        seen, at = (np.flatnonzero((activity == each) & flags) for flags in (is_known, ~is_known))
        if len(seen) >= max(_FEWEST, len(at)):
            took = end[seen] - start[seen]
            ends_there = np.isin(case[at], case[is_known]) & (is_last[seen].mean() >= _USUALLY_LAST)
            at = at[(start[at] + took.max() < end[is_known].max()) & (~is_last[at] | ends_there)]
            next_start = np.minimum(next_in_case[at], np.where(resource[at] == NOBODY, np.inf, next_of_resource[at]))
            found[at] = np.minimum(start[at] + np.median(took), next_start)
    return found


def with_batch_times(times: Times, activity: Indexes, resource: Indexes) -> Times:
    """A row that lacks its start or end gets that of a whole one with the same activity, resource and other time."""
    start, end = times.start.copy(), times.end.copy()
    is_whole, keys = (end > start) & (resource != NOBODY), activity * (resource.max() + 2) + resource
    for known, missing in ((start, end), (end, start)) if is_whole.any() else ():
        if len(lacking := np.flatnonzero(np.isnan(missing) & np.isfinite(known))):
            marks, whole = keys + 1j * known, np.flatnonzero(is_whole)
            whole = whole[np.argsort(marks[whole])]
            mates = whole[marks[whole].searchsorted(marks[lacking]).clip(max=len(whole) - 1)]
            missing[lacking] = np.where(marks[mates] == marks[lacking], missing[mates], np.nan)
    return times._replace(start=start, end=end)


def _next_start(groups: Indexes, start: Floats) -> Floats:
    """For each entry: the first later start in its group, or infinity."""
    ordered = np.append(np.sort(groups + 1j * start), np.inf)
    following = ordered[ordered.searchsorted(groups + 1j * start, "right")]
    return np.where(following.real == groups, following.imag, np.inf)
