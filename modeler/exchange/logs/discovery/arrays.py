"""Operations on arrays whose entries fall into groups, such as the work of each case or of each person."""

import numpy as np
from scipy import sparse

from modeler.exchange.logs.log import Flags, Floats, Indexes


def run_starts(*keys: Indexes | Floats) -> Flags:
    """Marks the first entry, and each at which any of the keys changes."""
    starts = np.zeros(len(keys[0]), bool)
    starts[:1] = True
    for key in keys:
        starts[1:] |= key[1:] != key[:-1]
    return starts


def members_by_key(keys: Indexes) -> dict[int, Indexes]:
    """For each key: the places at which it stands, in order."""
    order = np.argsort(keys, kind="stable")
    firsts = np.flatnonzero(run_starts(keys[order]))
    return dict(zip(keys[order][firsts].tolist(), np.split(order, firsts[1:]), strict=False))


def highest_before(groups: Indexes, values: Floats) -> Floats:
    """For each entry: the highest earlier value of its group, or -inf. The groups must be in rising order."""
    # Complex numbers are ordered by their real parts first, so the running maximum starts again in each group.
    highest = np.maximum.accumulate(groups + 1j * values).imag
    return np.where(run_starts(groups), -np.inf, np.roll(highest, 1))


def latest_up_to(groups: Indexes, times: Floats, limits: Floats) -> Floats:
    """For each entry: the latest time of another entry of its group that is not after its limit, or -inf."""
    order = np.lexsort((times, groups))
    found = np.searchsorted(groups[order] + 1j * times[order], groups + 1j * limits, "right") - 1
    found -= (found >= 0) & (order[found] == np.arange(len(times)))
    return np.where((found >= 0) & (groups[order[found]] == groups), times[order[found]], -np.inf)


def under_way(starts: Floats, ends: Floats, times: Floats) -> Indexes:
    """How many of the intervals contain each time. An interval includes its start and not its end."""
    return np.searchsorted(np.sort(starts), times, "right") - np.searchsorted(np.sort(ends), times, "right")


def evenly(count: int, most: int) -> Indexes:
    """At most `most` indexes, spread evenly over `count`."""
    taken = min(count, most)
    return ((np.arange(taken) + 0.5) * count / max(taken, 1)).astype(np.int64)


def share(flags: Flags) -> float:
    """The share of the flags that are set, or 0 of none."""
    return float(flags.mean()) if len(flags) else 0.0


def percentile(values: Floats | Indexes, percent: float) -> float:
    """The least of the values that this percentage of them do not exceed, or 0 of none."""
    return float(np.percentile(values, percent, method="inverted_cdf")) if len(values) else 0.0


def pair_counts(one: Indexes, other: Indexes) -> Floats:
    """How often each pair of their numbers occurs."""
    return np.asarray(sparse.coo_array((np.ones(len(one)), (one, other))).toarray())


def commonest_by_key(keys: Indexes, values: Indexes) -> Indexes:
    """For each number up to the highest key: the value that most often stands beside it."""
    return np.asarray(pair_counts(keys, values).argmax(axis=1))


def first_of_case(case: Indexes, start: Floats, values: Indexes) -> Indexes:
    """For each number up to the highest case: the value of its first work."""
    order = np.argsort(-start, kind="stable")
    found = np.zeros(case.max() + 1, np.int64)
    found[case[order]] = values[order]
    return found
