"""Finds members who each serve several cases at once, as in a chat, and how much that slows each case."""

import re
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from modeler.exchange.logs.discovery.arrays import evenly, members_by_key, percentile, share, under_way
from modeler.exchange.logs.discovery.calendars import INSTANT, SLOTS_PER_HOUR, slot_of
from modeler.exchange.logs.discovery.resources.jobs import Jobs
from modeler.exchange.logs.log import Flags, Floats, Indexes

_FEWEST, _FEWEST_HANDOVERS, _MOST_PLACES, _MOST_JOBS = 100, 20, 8, 20_000
_OFTEN, _PLAIN, _HOURS_PER_WEEK = 0.2, 0.85, 168
_SLIGHT, _NEARLY_WHOLE, _STANDARD_ERRORS = 0.1, 0.8, 4
_OF_SEVERAL = re.compile(r"team|group|desk|dept|department|office|pool|crew|unit|ward|queue", re.IGNORECASE)


class Concurrency(NamedTuple):
    """How a pool's members serve several cases at once."""

    places: int
    """The most cases that one member has in hand."""
    is_limit: bool
    """Whether work plainly waited for one of those places."""
    power: float
    """With n cases in hand, each takes n to this power times as long as alone."""
    counts: Indexes
    """For each slot of the week: the places of the members on duty, less those of breaks."""
    alone: Floats
    """For each job: the share of its time that it would have taken alone."""


def names_individuals(members: list[str]) -> bool:
    """Whether a pool's members are single people or machines, as far as their names show."""
    return len(members) > 1 and not all(map(_OF_SEVERAL.search, members))


def find_concurrency(jobs: Jobs, is_handover: Flags, are_individuals: bool, tolerance: float) -> Concurrency | None:
    """None for members who take on any number of cases, and share their whole time among them."""
    own = np.zeros(len(jobs.end), np.int64)
    for at in members_by_key(jobs.person).values():
        own[at] = np.maximum(under_way(jobs.start[at], jobs.end[at] - tolerance, jobs.start[at]), 1)
    places = int(percentile(own, 99.5))
    if len(own) < _FEWEST or share(own > 1) < _OFTEN or places > _MOST_PLACES:
        return None
    is_limit = bool(is_handover.sum() >= _FEWEST_HANDOVERS and share(own[is_handover] == places) >= _PLAIN)
    timeline = _Timeline(jobs)
    power = _power(timeline, own, jobs.end - jobs.start)
    if not ((is_limit and (power or are_individuals)) or 0 < power < _NEARLY_WHOLE):
        return None
    counts = _places_by_slot(jobs, places, is_handover & is_limit)
    alone, load = timeline.work(power), (places * jobs.in_hand() / counts[slot_of(jobs.clock_start)]).clip(1, places)
    alone *= (jobs.end - jobs.start).sum() / (alone * load**power).sum()  # A model knows only the load at the start.
    return Concurrency(places, is_limit, power, counts, alone / np.maximum(jobs.end - jobs.start, 1e-9))


def _places_by_slot(jobs: Jobs, places: int, is_handover: Flags) -> Indexes:
    """Members are on duty from their first start of a day to their last. Places left empty at handovers are not."""
    hour = slot_of(jobs.clock_start) // SLOTS_PER_HOUR
    come, go = jobs.daily_spans(jobs.clock_start)
    people = under_way(come, go + INSTANT, jobs.clock_start)
    usual = np.full(_HOURS_PER_WEEK, percentile(people, 50))
    for period in (24, _HOURS_PER_WEEK):
        for at, rows in members_by_key(hour % period).items():
            usual[at::period] = percentile(people[rows], 70) if len(rows) >= _FEWEST_HANDOVERS else usual[at::period]
    counts = places * usual
    empty = np.maximum(counts[hour] - jobs.in_hand(), 0)[is_handover]
    for at, rows in members_by_key(hour[is_handover] % 24).items():
        counts[at::24] -= empty[rows].mean() if len(rows) >= _FEWEST_HANDOVERS else 0
    return np.asarray(np.maximum(counts.round(), places), np.int64).repeat(SLOTS_PER_HOUR)


class _Timeline:
    """How many jobs each member had in hand over time. The members' times follow each other."""

    def __init__(self, jobs: Jobs) -> None:
        offsets = np.unique(jobs.person, return_inverse=True)[1] * (jobs.end.max() - jobs.start.min() + 1)
        start, end = jobs.start + offsets, jobs.end + offsets
        times = np.unique(np.append(start, end))
        self._spans, self._in_hand = np.diff(times), np.maximum(under_way(start, end, times[:-1]), 1)
        self._firsts, self._lasts = times.searchsorted(start), times.searchsorted(end)

    def work(self, power: float) -> Floats:
        """The seconds that each job would have taken alone."""
        so_far = np.append(0, (self._spans * self._in_hand ** -float(power)).cumsum())
        return np.asarray(so_far[self._lasts] - so_far[self._firsts])


def _power(timeline: _Timeline, own: Indexes, lengths: Floats) -> float:
    """That at which a job's work does not depend on how many its member had as it started. 0 if it hardly does."""
    timed = np.flatnonzero(lengths > 0)
    timed = timed[evenly(len(timed), _MOST_JOBS)]

    def dependence(power: float) -> float:
        work = np.log(timeline.work(power)[timed].clip(1e-9))
        return float(np.corrcoef(work, np.log(own[timed]))[0, 1]) if np.ptp(work) and np.ptp(own[timed]) else 0.0

    if len(timed) < _FEWEST or dependence(0) < _STANDARD_ERRORS / np.sqrt(len(timed)):
        return 0.0
    power = 1.0 if dependence(1) >= 0 else round(float(brentq(dependence, 0, 1, xtol=0.005)), 2)
    return power if power >= _SLIGHT else 0.0
