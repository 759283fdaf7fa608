"""Groups a log's resources into pools, by the work that they do."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from modeler.exchange.logs.events import Work

_ALIKE = 0.7
"""The least cosine between two resources' counts of activities for them to share a pool."""
_HANDOVER = 0.02
"""A pause shorter than this share of the next piece of work is no idleness."""


class Pool(NamedTuple):
    """Resources of a log that do similar work, with the activities that they serve and the units that this takes."""

    members: list[str]
    activities: list[str]
    units: int


def find_pools(works: list[Work]) -> list[Pool]:
    """Groups the resources that did this work into pools. Each activity goes to the pool that did most of it."""
    if not (done := Counter((work.resource, work.activity) for work in works if work.resource)):
        return []
    resources, activities = (sorted({key[side] for key in done}) for side in (0, 1))
    rows, columns = ({name: index for index, name in enumerate(names)} for names in (resources, activities))
    places = ([rows[resource] for resource, _ in done], [columns[activity] for _, activity in done])
    counts = sparse.csr_array((list(done.values()), places), dtype=float)
    # Resources are compared through the activity that each does most, which keeps this linear in their number.
    main = np.asarray(counts.argmax(axis=1)).ravel()
    profiles = (sparse.csr_array((np.ones(len(main)), (main, range(len(main)))), counts.shape[::-1]) @ counts).toarray()
    directions = profiles / np.maximum(np.linalg.norm(profiles, axis=1, keepdims=True), 1)
    _, group_of = connected_components(sparse.csr_array(directions @ directions.T >= _ALIKE))
    served: dict[int, list[str]] = {}
    for column, activity in enumerate(activities):
        served.setdefault(int(np.bincount(group_of, profiles[:, column]).argmax()), []).append(activity)
    often = Counter(work.activity for work in works)
    pools = []
    for group, names in served.items():
        members = [resource for resource, row in rows.items() if group_of[main[row]] == group]
        own = set(names)
        units = max(len(members), _usual_peak([work for work in works if work.activity in own]))
        pools.append(Pool(members, sorted(names, key=lambda name: -often[name]), units))
    return pools


def _usual_peak(works: list[Work]) -> int:
    """How many pieces of work go on at once, which is more than there are resources where those multitask."""
    starts, ends = (np.sort([work[side] for work in works]) for side in (0, 1))
    at_once = np.searchsorted(starts, starts, "right") - np.searchsorted(ends, starts, "right")
    return int(np.quantile(at_once, 0.95, method="inverted_cdf"))


def busy_since(works: list[Work]) -> dict[Work, float]:
    """For each piece of work: when its resource was last idle, up to its start."""
    since, stretches = {}, dict[str, tuple[float, float]]()
    for work in sorted(work for work in works if work.resource):
        start, end = stretches.get(work.resource, work[:2])
        since[work] = start if work.start <= end + _HANDOVER * (work.end - work.start) else work.start
        stretches[work.resource] = since[work], max(end, work.end)
    return since
