"""Finds changeovers: time that a unit takes before work of another kind than its last, or before any work.

A log has them as a pause between two pieces of work, or as part of the second.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key, percentile, share
from modeler.exchange.logs.discovery.conditions.attributes import Attribute, Attributes
from modeler.exchange.logs.discovery.resources.jobs import Jobs
from modeler.exchange.logs.log import Flags, Floats, Indexes

_FEWEST = 10
_MOSTLY_AT_ONCE, _NEARLY_ALWAYS_LATER = 0.8, 0.9
_NEVER_SHORT, _ALIKE = 0.2, 0.25
_EXPLAINED, _STANDARD_ERRORS = 0.1, 5
"""Changeovers within work must explain this share of its variance, and be so far beyond chance."""


class ChangeoverTimes(NamedTuple):
    """The changeovers before a pool's jobs, with an entry for each job."""

    seconds: Floats
    """In working time. It is 0 where the key stays the same."""
    is_measured: Flags
    """Whether the log shows how long it took. The others are guesses."""
    is_in_work: bool
    evidence: float
    """How well they explain the log, from 0 to 1."""


class Changeovers(NamedTuple):
    """What a pool's units are set up for."""

    attribute: Attribute | None
    """None if it is the activity, or each job."""
    keys: Indexes
    previous: Indexes
    """For each job: the key of the same unit's job before, or -1."""
    times: ChangeoverTimes
    is_for_each_job: bool = False


def find_changeovers(
    jobs: Jobs, work: Floats, activity: Indexes, attributes: Attributes, tolerance: float
) -> Changeovers | None:
    """Those by the activity, or by the category of an attribute, that best explain a pool's pauses or durations."""
    before = jobs.predecessors()
    freed = np.where(before >= 0, jobs.end[before], -np.inf)
    was_waiting, pauses = jobs.enabled < freed, jobs.start - np.maximum(jobs.enabled, freed)
    best = None
    for attribute, keys in _keys(activity, jobs.case, attributes):
        previous = np.where(before >= 0, keys[before], -1)
        changes = keys != previous
        kinds = activity * (keys.max() + 1) + keys
        times = _as_pauses(pauses, was_waiting, changes, tolerance) or _in_work(work, kinds, changes)
        if times and (not best or times.evidence > best.times.evidence):
            best = Changeovers(attribute, keys, previous, times)
    if best and best.attribute:
        attributes.use(best.attribute)
    if not best and (times := _before_each(jobs, pauses, was_waiting, activity, tolerance)):
        return Changeovers(None, np.arange(len(before)), before, times, is_for_each_job=True)
    return best


def _keys(activity: Indexes, case: Indexes, attributes: Attributes) -> Iterator[tuple[Attribute | None, Indexes]]:
    if np.ptp(activity):
        yield None, activity
    yield from ((attribute, attribute.codes[case]) for attribute in attributes.all if attribute.categories)


def _as_pauses(pauses: Floats, was_waiting: Flags, changes: Flags, tolerance: float) -> ChangeoverTimes | None:
    """Where a unit starts waiting work at once if that has the key of its last, and else later."""
    at_once, later = pauses[was_waiting & ~changes] <= tolerance, pauses[was_waiting & changes] > tolerance
    if (
        min(len(at_once), len(later)) < _FEWEST
        or share(at_once) < _MOSTLY_AT_ONCE
        or share(later) < _NEARLY_ALWAYS_LATER
    ):
        return None
    is_measured = was_waiting & changes & (pauses >= 0)
    seconds = np.clip(pauses, 0, pauses[is_measured].max()) * changes
    return ChangeoverTimes(seconds, is_measured, False, share(np.append(at_once, later)))


def _before_each(
    jobs: Jobs, pauses: Floats, was_waiting: Flags, activity: Indexes, tolerance: float
) -> ChangeoverTimes | None:
    """Where work starts about as long after both it and its unit are ready, whichever was last, as with travel.

    The pool's other activities have that time too, within their delays, if they never follow other work at once.
    """
    is_unbroken = jobs.clock_start - jobs.calendar.clock(jobs.start - pauses, "left") <= pauses + tolerance
    is_measured, has_one = np.zeros((2, len(pauses)), bool)
    for at in members_by_key(activity).values():
        seen = at[is_unbroken[at]]
        queued, direct = pauses[seen[was_waiting[seen]]], pauses[seen[~was_waiting[seen]]]
        usual = percentile(queued, 50)
        has_one[at] = len(queued) >= 2 * _FEWEST and percentile(queued, 5) > max(tolerance, _NEVER_SHORT * usual)
        is_alike = len(direct) >= 2 * _FEWEST and abs(percentile(direct, 50) - usual) <= _ALIKE * usual
        is_measured[seen] = has_one[seen] & is_alike
    if not is_measured.any():
        return None
    usual_today = jobs.start - jobs.calendar.working(jobs.clock_start - pauses[is_measured].mean())
    guess = np.clip(pauses, 0, usual_today) * has_one
    return ChangeoverTimes(np.where(is_measured, pauses, guess), is_measured, False, 1)


def _in_work(work: Floats, kinds: Indexes, changes: Flags) -> ChangeoverTimes | None:
    """Where work of one kind takes longer after a change of key. Each such time is set beside one of the same rank."""
    groups = [
        (rows[~changes[rows]], rows[changes[rows]])
        for rows in members_by_key(kinds).values()
        if _FEWEST <= changes[rows].sum() <= len(rows) - _FEWEST
    ]
    gains = np.array([work[changed].mean() - work[same].mean() for same, changed in groups])
    weights = np.array([1 / (1 / len(same) + 1 / len(changed)) for same, changed in groups])
    noise = sum(work[rows].var() * len(rows) for group in groups for rows in group)
    effect, count = float(weights @ np.maximum(gains, 0) ** 2), sum(len(rows) for group in groups for rows in group)
    chance = (_STANDARD_ERRORS**2 + len(groups)) * noise / max(count, 1)
    if effect <= max(_EXPLAINED * (effect + noise), chance, 1e-3) or weights @ gains <= 0:
        return None
    seconds, is_measured = np.minimum(weights @ gains / weights.sum(), work) * changes, np.zeros(len(work), bool)
    for same, changed in groups:
        ranked = changed[np.argsort(work[changed])]
        usual = np.sort(work[same])[(2 * np.arange(len(ranked)) + 1) * len(same) // (2 * len(ranked))]
        seconds[ranked], is_measured[ranked] = np.maximum(work[ranked] - usual, 0), True
    return ChangeoverTimes(seconds, is_measured, True, effect / (effect + noise))
