"""Finds how many units a pool has, and when all of them were busy."""

from dataclasses import dataclass

import numpy as np

from modeler.exchange.logs.discovery.arrays import (
    members_by_key,
    percentile,
    run_starts,
    share,
    under_way,
)
from modeler.exchange.logs.discovery.calendars import DAY, SLOTS_PER_HOUR, SLOTS_PER_WEEK, slot_of
from modeler.exchange.logs.discovery.jobs import Jobs, Occupancy, occupancy
from modeler.exchange.logs.discovery.pauses import Pauses, find_absences, wrap_up_after
from modeler.exchange.logs.discovery.rosters import Leave, Roster
from modeler.exchange.logs.log import Flags, Floats, Indexes

_AT_ONCE = 0.02
"""A pause shorter than this share of the usual work is no idleness."""
_FEWEST = 10
_PLAIN = 0.8
"""The share of handovers that a rota, or a limit on work that names nobody, must explain."""
_SELDOM, _AS_WELL = 0.1, 0.02
_STEADIER, _HOURS_PER_WEEK = 0.9, 168


@dataclass(frozen=True)
class Capacity:
    """A pool's units, and what its queue explains."""

    units: Indexes
    """For each slot of the week."""
    is_limit: bool
    """Whether work plainly waited for just that many. Otherwise it is how many were seen."""
    pauses: Pauses | None
    leave: Leave | None
    occupancy: Occupancy
    full_since: Floats
    """For each job: since when, up to its start, no unit had been free."""
    attention: Floats
    """For each job: the share of its time in which it had a unit, which is below 1 if it was set aside for another."""

    @property
    def has_absences(self) -> bool:
        """Whether units are away now and then, so that one which seems idle may not be."""
        return self.pauses is not None and self.pauses.every is not None


def tolerance_for(jobs: Jobs, resolution: float) -> float:
    """The seconds within which one job counts as following another at once."""
    return max(_AT_ONCE * float(np.median(jobs.end - jobs.start)), resolution / 2, 0.002)


def find_capacity(
    jobs: Jobs,
    tolerance: float,
    is_named: bool,
    levels: Indexes | None = None,
    roster: Roster | None = None,
    is_prompt: Flags | None = None,
    late_start: float = 0,
) -> Capacity:
    """The units are how many were busy whenever waiting work started just as other work ended.

    If that number varies for no reason, or nothing waits, they are the most that were on duty together. Jobs with
    `levels` above 0 preempt those below, and so show no limit.
    """
    levels = np.zeros(len(jobs.end), np.int64) if levels is None else levels
    wrap_up, gap_after = (is_named and wrap_up_after(jobs, tolerance)) or (None, np.zeros(len(jobs.end)))
    end, lowest = jobs.end + gap_after, np.flatnonzero(levels == 0)
    busy = jobs.in_hand(gap_after)[lowest]
    since_end = jobs.since_last_end(gap_after)
    waited = jobs.enabled < jobs.start - np.minimum(since_end, 3 * tolerance) - tolerance
    is_handover = (waited & (since_end <= tolerance))[lowest]
    by_chance = (waited & (since_end > tolerance) & (since_end <= 3 * tolerance)).sum() / 2
    queues = is_handover.sum() >= _FEWEST + 3 * by_chance
    units = _limit(jobs.only(lowest), busy, is_handover, 0.5 if is_named else _PLAIN) if queues else None
    is_limit = units is not None
    times = jobs.clock_start[lowest]
    rival = 0 if units is None else share((busy == units[slot_of(times)])[is_handover])
    if (
        roster
        and share(busy > (on_duty := roster.on_duty(times))) <= _SELDOM
        and (explained := share((busy == on_duty)[is_handover])) >= rival - _AS_WELL
    ):
        units, is_limit = roster.units, queues and explained > 0.5
    else:
        roster = None
    if units is None:
        units = np.full(SLOTS_PER_WEEK, _most_at_once(jobs.only(lowest), busy, tolerance))
    if levels.any() and (named := len(np.unique(jobs.person))) >= max(2, units.min() - 1):
        # Interrupted work is in hand while it waits for its own unit. Far fewer names than units are those of teams.
        units = np.minimum(units, named)
    if is_named and not levels.any() and _shares_attention(jobs, people := usually_on_duty(jobs), int(units.max())):
        units, is_limit = np.full(SLOTS_PER_WEEK, people), False
    state = occupancy(jobs, end + tolerance, units, roster.away if roster else None)
    is_prompt = np.zeros(len(end), bool) if is_prompt is None else is_prompt
    is_limit |= queues and bool(is_prompt.any())
    absences = find_absences(jobs, state, end + tolerance, tolerance, is_prompt) if is_limit and not wrap_up else None
    opens = jobs.calendar.working(jobs.calendar.openings(times.min(), times.max()))
    state = state.full_during(
        np.append(jobs.enabled[is_prompt], opens), np.append(jobs.start[is_prompt], opens + late_start)
    )
    return Capacity(
        units,
        is_limit,
        wrap_up or absences,
        roster.leave if roster else None,
        state,
        jobs.enabled if absences and not is_prompt.any() else state.full_since(jobs.start),
        _attention(jobs, int(units.max()), levels),
    )


def _limit(jobs: Jobs, busy: Indexes, is_handover: Flags, least_share: float) -> Indexes | None:
    """The units in each slot, the same throughout or else by the hour of the day or of the week, if they are plain."""
    hour = slot_of(jobs.clock_start) // SLOTS_PER_HOUR
    usual = _commonest(busy[is_handover])
    best, best_share = None, least_share
    for period in (1, 24, _HOURS_PER_WEEK):
        best_share = max(best_share, _PLAIN * (period > 1))
        units = np.full(period, usual) if best is None else best[:period].copy()
        for at, rows in members_by_key(hour % period).items():
            if len(seen := busy[rows[is_handover[rows]]]) >= _FEWEST:
                units[at] = _commonest(seen)
            else:
                units[at] = max(units[at], percentile(busy[rows], 90))
        units = np.resize(units, _HOURS_PER_WEEK)
        explained = share((busy == units[hour])[is_handover])
        if explained > best_share and share(busy > units[hour]) <= 0.25:
            best, best_share = units, explained + 0.3 * (1 - explained) + 0.01
    return None if best is None else best.repeat(SLOTS_PER_HOUR)


def _commonest(counts: Indexes) -> int:
    return int(np.bincount(counts).argmax())


def _most_at_once(jobs: Jobs, busy: Indexes, tolerance: float) -> int:
    """The units of a pool without a queue.

    A name under which work goes on side by side and never waits, such as a phone menu's, has all that it ever needed.
    """
    on_duty, usual = usually_on_duty(jobs), int(percentile(busy, 99))
    never_waits = share((jobs.start - jobs.enabled <= tolerance)[busy > on_duty]) >= _PLAIN
    return int(busy.max()) if never_waits else max(on_duty, usual)


def usually_on_duty(jobs: Jobs) -> int:
    """How many are usually on duty together, each from their first work of a day to their last."""
    day = (jobs.clock_start // DAY).astype(np.int64)
    order = np.lexsort((jobs.clock_start, day, jobs.person))
    firsts = np.flatnonzero(run_starts(jobs.person[order], day[order]))
    come, go = jobs.clock_start[order[firsts]], np.maximum.reduceat(jobs.clock_end[order], firsts)
    go = np.minimum(go, (day[order[firsts]] + 1.0) * DAY)
    return max(1, int(percentile(under_way(come, go, jobs.clock_start), 90)))


def _shares_attention(jobs: Jobs, people: int, units: int) -> bool:
    """Whether people take longer the more they have in hand, so that its times vary less once they are shared out."""
    lengths = jobs.end - jobs.start
    if units <= people or (is_timed := lengths > 0).sum() < _FEWEST**2:
        return False
    own = lengths * _attention(jobs, people, np.zeros(len(lengths), np.int64))
    return bool(np.log(own[is_timed].clip(1e-9)).var() < _STEADIER * np.log(lengths[is_timed]).var())


def _attention(jobs: Jobs, units: int, levels: Indexes) -> Floats:
    """The jobs of each level share the units that those of higher levels leave."""
    times, set_aside = np.unique(np.append(jobs.start, jobs.end)), np.zeros(len(levels))
    left = np.full(len(times) - 1, units)
    for _, at in sorted(members_by_key(levels).items(), reverse=True):
        in_hand = under_way(jobs.start[at], jobs.end[at], times[:-1])
        lost = np.append(0, ((1 - np.minimum(1, left / np.maximum(in_hand, 1))) * np.diff(times)).cumsum())
        set_aside[at] = np.interp(jobs.end[at], times, lost) - np.interp(jobs.start[at], times, lost)
        left = np.maximum(left - in_hand, 0)
    return np.asarray(1 - set_aside / np.maximum(jobs.end - jobs.start, 1e-9))
