"""Finds how many units a pool has in each slot of the week."""

from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key, percentile, share, under_way
from modeler.exchange.logs.discovery.calendars import DAY, SLOTS_PER_HOUR, SLOTS_PER_WEEK, slot_of
from modeler.exchange.logs.discovery.resources.concurrency import Concurrency, find_concurrency
from modeler.exchange.logs.discovery.resources.jobs import Jobs
from modeler.exchange.logs.discovery.resources.multitasking import shares_attention
from modeler.exchange.logs.discovery.resources.pauses import Pauses, wrap_up_after
from modeler.exchange.logs.discovery.resources.rosters import Roster
from modeler.exchange.logs.discovery.waits.promptness import Promptness
from modeler.exchange.logs.log import Flags, Floats, Indexes

_AT_ONCE = 0.02
"""A pause shorter than this share of the usual work is no idleness."""
_FEWEST, _HOURS_PER_WEEK = 10, 168
_PLAIN = 0.8
"""The share of handovers that a rota, or a limit on work that names nobody, must explain."""
_SELDOM, _AS_WELL = 0.1, 0.02


class Units(NamedTuple):
    """How many a pool has, and the evidence for that."""

    counts: Indexes
    """For each slot of the week."""
    is_limit: bool
    """Whether work plainly waited for just that many. Otherwise it is how many were seen."""
    has_handovers: bool
    """Whether waiting work often started just as other work ended."""
    roster: Roster | None
    """Where the counts come from it."""
    wrap_up: Pauses | None
    freed: Floats
    """For each job: the working time at which its unit had wrapped up."""
    multitask: bool
    """Whether each shares its time among all that it has in hand."""
    concurrency: Concurrency | None = None
    """Where each member serves several cases at once. The counts are then of their places."""


def tolerance_for(jobs: Jobs, resolution: float) -> float:
    """The seconds within which one job counts as following another at once."""
    return max(_AT_ONCE * float(np.median(jobs.end - jobs.start)), resolution / 2, 0.002)


def find_units(
    jobs: Jobs,
    tolerance: float,
    is_named: bool,
    levels: Indexes | None = None,
    roster: Roster | None = None,
    waits: Promptness | None = None,
    are_individuals: bool = False,
) -> Units:
    """They are how many were busy whenever waiting work started just as other work ended, or else the roster's.

    If that number varies for no reason, or nothing waits, they are the most that were on duty together. Jobs with
    `levels` above 0 preempt those below, and so show no limit. Wrap-up and concurrency are found only with `waits`.
    """
    pauses = wrap_up_after(jobs, waits.may_queue, waits.is_first, tolerance) if is_named and waits else None
    wrap_up, gap_after = pauses or (None, np.zeros(len(jobs.end)))
    at = np.arange(len(jobs.end)) if levels is None else np.flatnonzero(levels == 0)
    lowest, busy, since_end = jobs.only(at), jobs.in_hand(gap_after)[at], jobs.since_last_end(gap_after)
    waited = jobs.enabled < jobs.start - np.minimum(since_end, 3 * tolerance) - tolerance
    is_handover = (waited & (since_end <= tolerance))[at]
    by_chance = (waited & (since_end > tolerance) & (since_end <= 3 * tolerance)).sum() / 2
    has_handovers = bool(is_handover.sum() >= _FEWEST + 3 * by_chance)
    may_overlap = is_named and waits and levels is None
    if may_overlap and (found := find_concurrency(jobs, is_handover & has_handovers, are_individuals, tolerance)):
        return Units(found.counts, found.is_limit, has_handovers, None, None, jobs.end, False, found)
    counts = _limit(lowest, busy, is_handover, 0.5 if is_named else _PLAIN) if has_handovers else None
    is_limit = counts is not None
    if counts is None:
        counts = np.full(SLOTS_PER_WEEK, _most_at_once(lowest, busy, tolerance))
    if roster:
        on_duty, rival = roster.on_duty(lowest.clock_start), counts[slot_of(lowest.clock_start)]
        explained, by_rival = (share((busy == each)[is_handover]) for each in (on_duty, rival))
        is_plain = has_handovers and explained > 0.5
        is_better = explained >= by_rival - _AS_WELL if is_limit else is_plain or on_duty.mean() <= rival.mean()
        roster = roster if is_better and share(busy > on_duty) <= _SELDOM else None
        counts, is_limit = (roster.units, is_plain) if roster else (counts, is_limit)
    if levels is not None and (named := len(np.unique(jobs.person))) >= max(2, counts.min() - 1):
        # Interrupted work is in hand while it waits for its own unit. Far fewer names than units are those of teams.
        counts = np.minimum(counts, named)
    people = usually_on_duty(jobs)
    if is_named and waits and not np.ptp(counts) and share(busy[is_handover] > counts[0]) > _SELDOM:
        counts = counts.clip(min(people, int(percentile(busy, 99.5))))  # At most handovers, some were away.
    if is_named and levels is None and counts.max() > people and shares_attention(jobs, people):
        return Units(np.full(SLOTS_PER_WEEK, people), False, False, None, wrap_up, jobs.end + gap_after, True)
    return Units(counts, is_limit, has_handovers, roster, wrap_up, jobs.end + gap_after, False)


def with_spare_units(jobs: Jobs, units: Units) -> Units:
    """For a pool whose work mostly needs another: if more are on duty than are ever busy, the other is the limit."""
    if units.roster or units.concurrency or (on_duty := usually_on_duty(jobs)) <= units.counts.max():
        return units
    return units._replace(counts=np.full(SLOTS_PER_WEEK, on_duty), is_limit=False)


def _limit(jobs: Jobs, busy: Indexes, is_handover: Flags, least_share: float) -> Indexes | None:
    """The units in each slot, the same throughout or else by the hour of the day or of the week, if they are plain."""
    hour = slot_of(jobs.clock_start) // SLOTS_PER_HOUR
    usual = _commonest(busy[is_handover])
    best, best_share = None, least_share
    for period in (1, 24, _HOURS_PER_WEEK):
        best_share = max(best_share, _PLAIN * (period > 1))
        units = np.full(period, usual) if best is None else best[:period].copy()
        for at, rows in members_by_key(hour % period).items():
            seen = busy[rows[is_handover[rows]]]
            if len(seen) >= _FEWEST and (period < _HOURS_PER_WEEK or (seen == _commonest(seen)).sum() >= _FEWEST):
                units[at] = _commonest(seen)
            else:
                # Work that runs on past a shift's end is no reason to change what the same hour has on other days.
                units[at] = max(units[at], percentile(busy[rows], 50 if best is not None and np.ptp(best) else 90))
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
    come, go = jobs.daily_spans(jobs.clock_end)
    go = np.minimum(go, (come // DAY + 1) * DAY)
    return max(1, int(percentile(under_way(come, go, jobs.clock_start), 90)))
