"""Finds kinds of work that take a unit from other work, which goes on later."""

from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import highest_before, share
from modeler.exchange.logs.discovery.calendars import slot_of
from modeler.exchange.logs.discovery.conditions.attributes import Attribute, Attributes
from modeler.exchange.logs.discovery.resources.jobs import Jobs
from modeler.exchange.logs.discovery.resources.units import find_units, usually_on_duty
from modeler.exchange.logs.log import Flags, Indexes

_FEWEST, _FEWEST_HIGHER = 20, 5
_STRAY, _SOME, _NEARLY_ALL = 0.04, 0.2, 0.9


class Preemption(NamedTuple):
    """Which of a pool's work interrupts which. A kind of work is an activity, or a category of an attribute."""

    attribute: Attribute | None
    levels: dict[int, int]
    """For each kind that goes ahead of unfinished work: a priority from 1. All other kinds have 0."""
    preempting: list[int]
    """The kinds that interrupt those of lower priority."""
    activities: list[int]
    """Those at which they do."""
    job_levels: Indexes


def find_preemption(jobs: Jobs, activity: Indexes, attributes: Attributes, tolerance: float) -> Preemption | None:
    """Work preempts if it starts while all units have unfinished work, and the pool's other work never does."""
    order = np.lexsort((jobs.start, jobs.person))
    if (jobs.start[order] < highest_before(jobs.person[order], jobs.end[order]) - tolerance).sum() < _FEWEST:
        return None
    seen = find_units(jobs, tolerance, is_named=True)
    units = seen.counts[slot_of(jobs.clock_start)] if seen.is_limit else usually_on_duty(jobs)
    units = np.broadcast_to(units, len(activity))
    excess = jobs.in_hand() - units
    # Work that starts as other work ends, or as the pool opens, has at most gone ahead of work that was paused before.
    is_opening = ~jobs.calendar.contains(jobs.clock_start - tolerance)
    sudden = np.where((jobs.since_last_end() > tolerance) & ~is_opening, excess, np.minimum(excess, 0))
    best, best_share = None, 0.0
    for attribute in (None, *(each for each in attributes.all if each.categories)):
        kinds = attribute.codes[jobs.case] if attribute else activity
        preempts = _passing(kinds, sudden, _FEWEST)
        if (found := share(sudden[preempts & (sudden >= 0)] > 0)) > best_share + 0.01:
            best, best_share = (attribute, kinds, preempts), found
    if best is None:
        return None
    attribute, kinds, preempts = best
    activities = _often(activity, sudden > 0, preempts & (sudden >= 0))
    levels = (preempts | _passing(kinds, excess, _FEWEST)).astype(np.int64)
    while len(top := np.flatnonzero(levels == levels.max())):
        if not (higher := _passing(kinds[top], jobs.only(top).in_hand() - units[top], _FEWEST_HIGHER)).any():
            break
        levels[top[higher]] += 1
    if attribute:
        attributes.use(attribute)
    by_kind = dict(zip(kinds[levels > 0].tolist(), levels[levels > 0].tolist(), strict=True))
    return Preemption(attribute, by_kind, np.unique(kinds[preempts]).tolist(), activities, levels)


def _often(kinds: Indexes, flags: Flags, among: Flags) -> list[int]:
    """The kinds in which the flags are set for more than a stray share of the work that is marked `among`."""
    return np.flatnonzero(np.bincount(kinds, flags & among) > _STRAY * np.bincount(kinds, among)).tolist()


def _passing(kinds: Indexes, excess: Indexes, fewest: int) -> Flags:
    """Marks the work of the kinds that start while others are unfinished, if plainly only some kinds do.

    `excess` is how much was in hand beyond the units at each start.
    """
    is_higher = np.isin(kinds, _often(kinds, excess > 0, excess >= 0))
    is_plain = (excess[is_higher] > 0).sum() >= max(fewest, _NEARLY_ALL * (excess > 0).sum())
    is_plain &= (excess[~is_higher] >= 0).sum() >= max(fewest, _SOME * (excess >= 0).sum())
    return np.asarray(is_higher & is_plain)
