"""Finds kinds of work that take a unit from other work, which goes on later."""

from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import highest_before, share
from modeler.exchange.logs.discovery.attributes import Attribute, Attributes
from modeler.exchange.logs.discovery.calendars import slot_of
from modeler.exchange.logs.discovery.capacity import find_capacity, usually_on_duty
from modeler.exchange.logs.discovery.jobs import Jobs
from modeler.exchange.logs.log import Flags, Indexes

_FEWEST, _FEWEST_HIGHER = 20, 5
_OFTEN, _SELDOM = 0.25, 0.03
"""Of a kind's starts that leave no unit free: the shares that are beyond the units if it preempts, and if not."""
_NEARLY_ALL, _SOME = 0.9, 0.2


class Preemption(NamedTuple):
    """Which of a pool's work interrupts which. A kind of work is an activity, or a category of an attribute."""

    attribute: Attribute | None
    levels: dict[int, int]
    """For each kind that preempts: a number from 1. It interrupts the lower ones, and all other kinds."""
    activities: frozenset[int]
    """Those at which it happens."""
    job_levels: Indexes


def find_preemption(
    jobs: Jobs, activity: Indexes, case: Indexes, attributes: Attributes, tolerance: float
) -> Preemption | None:
    """Work preempts if it starts while all units have unfinished work, and the pool's other work never does."""
    order = np.lexsort((jobs.start, jobs.person))
    if (jobs.start[order] < highest_before(jobs.person[order], jobs.end[order]) - tolerance).sum() < _FEWEST:
        return None
    capacity = find_capacity(jobs, tolerance, is_named=True)
    units = capacity.units[slot_of(jobs.clock_start)] if capacity.is_limit else usually_on_duty(jobs)
    units = np.broadcast_to(units, len(activity))
    excess = jobs.in_hand() - units
    best, best_share = None, 0.0
    for attribute in (None, *(each for each in attributes.all if each.categories)):
        kinds = attribute.codes[case] if attribute else activity
        preempts = _preempting(kinds, excess, _FEWEST)
        if (found := share(excess[preempts & (excess >= 0)] > 0)) > best_share + 0.01:
            best, best_share = (attribute, kinds, preempts), found
    if best is None:
        return None
    attribute, kinds, preempts = best
    activities = frozenset(
        each
        for each in np.unique(activity[preempts]).tolist()
        if share(excess[preempts & (excess >= 0) & (activity == each)] > 0) > _SELDOM
    )
    levels = preempts.astype(np.int64)
    while len(top := np.flatnonzero(levels == levels.max())):
        if not (higher := _preempting(kinds[top], jobs.only(top).in_hand() - units[top], _FEWEST_HIGHER)).any():
            break
        levels[top[higher]] += 1
    if attribute:
        attributes.use(attribute)
    by_kind = dict(zip(kinds[preempts].tolist(), levels[preempts].tolist(), strict=True))
    return Preemption(attribute, by_kind, activities, levels)


def _preempting(kinds: Indexes, excess: Indexes, fewest: int) -> Flags:
    """Marks the work of the kinds that preempt. `excess` is how much was in hand beyond the units at each start."""
    beyond, full = (np.bincount(kinds, flags) for flags in (excess > 0, excess >= 0))
    preempts = beyond > _OFTEN * full
    is_plain = beyond[preempts].sum() >= max(fewest, _NEARLY_ALL * beyond.sum())
    is_plain &= full[~preempts].sum() >= max(fewest, _SOME * full.sum())
    return np.asarray(preempts[kinds] & is_plain)
