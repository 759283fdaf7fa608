"""Finds breaks that a pool's members take at about the same time each day, but not so exactly that it closes."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import label, uniform_filter1d
from scipy.stats import binom

from modeler.exchange.logs.discovery.arrays import percentile, share, under_way
from modeler.exchange.logs.discovery.calendars import DAY, HOUR, INSTANT, SLOT, SLOTS_PER_DAY, slot_of
from modeler.exchange.logs.discovery.resources.jobs import Jobs, Occupancy
from modeler.exchange.logs.log import Flags, Floats

_MOST_MOMENTS, _FEWEST, _FEWEST_DAYS, _SMOOTHED = 100_000, 15, 60, 3
_PEAK, _EDGE = 0.25, 0.06
"""By how much the share of the units that are away exceeds the usual: at the height of a break, and at its edges."""
_SHORTEST, _WIDEST, _BY_CHANCE, _MOSTLY = 600, 3 * HOUR, 1e-6, 0.7


class DailyBreak(NamedTuple):
    """A break that each member takes within two times of day, in seconds."""

    earliest: float
    latest: float
    seconds: float


def find_daily_breaks(jobs: Jobs, state: Occupancy, is_prompt: Flags, tolerance: float) -> list[DailyBreak]:
    """The times of day at which far more units are idle while prompt work waits than earlier and later."""
    first, last = jobs.start.min(), jobs.start.max()
    moments = np.linspace(first, last, min(_MOST_MOMENTS, 1 + int((last - first) / SLOT)))
    slots = slot_of(jobs.calendar.clock(moments, "right")) % SLOTS_PER_DAY
    waited = np.flatnonzero(is_prompt & (jobs.start > jobs.enabled + tolerance))
    has_queue = under_way(jobs.enabled[waited] + tolerance, jobs.start[waited], moments) > 0
    at = state.times.searchsorted(moments, "right") - 1
    idle_share = state.idle[at] / np.maximum(state.on_duty[at], 1)
    away, seen = (
        uniform_filter1d(np.bincount(slots, each, SLOTS_PER_DAY).astype(float), _SMOOTHED, mode="wrap")
        for each in (idle_share * has_queue, has_queue)
    )
    if not (seen >= _FEWEST).any():
        return []
    shares = away / np.maximum(seen, _FEWEST)
    usual = float(np.median(shares[seen >= _FEWEST]))
    excess, is_open = (shares - usual) / max(1 - usual, _PEAK), np.bincount(slots, minlength=SLOTS_PER_DAY) > 0
    is_peak = (excess >= _PEAK) & (binom.sf(away.round() - 1, seen.round(), away.sum() / seen.sum()) < _BY_CHANCE)
    runs, count = label(excess > _EDGE)
    found = []
    for run in (np.flatnonzero(runs == each + 1) for each in range(count)):
        seconds = float(excess[run].sum() * SLOT)
        is_within = is_open.take([run[0] - _SMOOTHED, run[-1] + _SMOOTHED], mode="wrap").all() and is_open[run].all()
        if is_within and is_peak[run].any() and seconds >= _SHORTEST and len(run) * SLOT <= _WIDEST:
            found.append(DailyBreak(float(run[0] * SLOT), float((run[-1] + 1) * SLOT), seconds))
    return found


def find_daily_gap(jobs: Jobs) -> list[DailyBreak]:
    """A break that shows without a queue: nearly each member's day has a gap of some length, at about the same time.

    Idle times of that length come at any time of the day. A gap in which no work seems ready is only a lull.
    """
    later = np.flatnonzero((before := jobs.predecessors()) >= 0)
    left, back = jobs.clock_end[before[later]], jobs.clock_start[later]
    within = (left // DAY == back // DAY) & (back - left <= jobs.gaps()[later] + INSTANT)
    if within.sum() < _FEWEST_DAYS:
        return []
    left, back = left[within], back[within]
    day = np.unique(left // DAY + 1j * jobs.person[later[within]], return_inverse=True)[1]
    longest, first, last = np.array([[0], [np.inf], [0]]).repeat(day.max() + 1, axis=1)
    for take, found, values in (
        (np.maximum, longest, back - left),
        (np.minimum, first, left),
        (np.maximum, last, back),
    ):
        take.at(found, day, values)
    is_whole = last - first >= _WIDEST + HOUR
    if is_whole.sum() < _FEWEST_DAYS or (seconds := percentile(longest[is_whole], 20)) < 2 * _SHORTEST:
        return []
    is_alike = (back - left >= 0.9 * seconds) & (back - left <= 1.2 * seconds)
    if share(under_way(jobs.enabled, jobs.start, jobs.calendar.working((left + back)[is_alike] / 2)) > 0) < _MOSTLY:
        return []
    begins = np.sort(left[is_alike] % DAY)
    counts = begins.searchsorted(begins + _WIDEST) - np.arange(len(begins))
    usual = begins[counts.argmax() :][: counts.max()]
    by_chance = share((left % DAY >= usual[0]) & (left % DAY <= usual[-1]))
    is_timed = len(usual) / len(begins) >= (1 + by_chance) / 2
    is_timed &= binom.sf(len(usual) - 1, len(begins), by_chance) < _BY_CHANCE
    if not is_timed or len(usual) < _PEAK * is_whole.sum():
        return []
    earliest, latest = (percentile(usual, each) // SLOT * SLOT for each in (5, 90))
    return [DailyBreak(earliest, latest + seconds, seconds)]


def times_away(jobs: Jobs, freed: Floats, breaks: list[DailyBreak]) -> Floats:
    """A row with the start and the end, by the clock, of each break that was taken.

    It is the end of a member's longest gap of that day within its times. `freed` has when each job freed its member.
    """
    later = np.flatnonzero((before := jobs.predecessors()) >= 0)
    left, back = jobs.calendar.clock(freed[before[later]], "left"), jobs.clock_start[later]
    day, found = left // DAY * DAY, [np.zeros((0, 2))]
    for each in breaks:
        begins, ends = np.maximum(left, day + each.earliest), np.minimum(back, day + each.latest)
        at = np.flatnonzero((ends > begins) & (back < day + DAY))
        at = at[np.argsort((begins - ends)[at])]
        at = at[np.unique(day[at] + 1j * jobs.person[later[at]], return_index=True)[1]]
        found.append(np.column_stack((np.maximum(begins, ends - 1.5 * each.seconds), ends))[at])
    return np.concatenate(found)
