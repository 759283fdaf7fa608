"""Finds time in which a pool's units neither work nor take waiting work: wrap-up, breaks, breakdowns, other duties."""

from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import percentile, run_starts, share, under_way
from modeler.exchange.logs.discovery.resources.jobs import Jobs, Occupancy
from modeler.exchange.logs.discovery.resources.queue_replay import Basis, fit_stops
from modeler.exchange.logs.log import Flags, Floats

_FEWEST = 20
_NEGLIGIBLE, _SLIGHT = 0.005, 0.01
_STRAY, _SELDOM_SHORT, _FAR_SHORTER = 0.03, 0.08, 0.35


class Pauses(NamedTuple):
    """How long units are away, and how often."""

    seconds: Floats
    every: float | None
    """The mean seconds between them, or None if there is one after each piece of work."""
    basis: Basis = "busy"


def wrap_up_after(jobs: Jobs, may_queue: Flags, is_first: Flags, tolerance: float) -> tuple[Pauses, Floats] | None:
    """The short pauses before a resource turns to waiting work, where they are the custom, and that after each job.

    Where no work waited, the log does not show the pause, and it is taken to be among the longest. Only work that
    `may_queue` counts as waiting, unless the gaps are plainly pauses. The log shows no wait for work that `is_first`.
    """
    before = jobs.predecessors()
    later = np.flatnonzero(before >= 0)
    earlier = before[later]
    gaps, was_waiting = jobs.start[later] - jobs.end[earlier], jobs.enabled[later] < jobs.end[earlier]
    is_unbroken = jobs.clock_start[later] - jobs.clock_end[earlier] <= gaps + tolerance
    was_waiting &= may_queue[later] | _are_pauses(gaps[was_waiting & is_unbroken], jobs, tolerance)
    if share(is_first) > 0.5:
        was_waiting = _stand_out(gaps, is_unbroken, float(np.mean(jobs.end - jobs.start)))
        if was_waiting.any() and (jobs.start[later] - jobs.start[earlier])[was_waiting].std() <= tolerance:
            return None  # Work may just come at a fixed rate.
    is_short = was_waiting & (gaps >= 0) & (gaps <= np.mean(jobs.end - jobs.start))
    is_usual = is_short.sum() >= max(_FEWEST, 0.8 * was_waiting.sum()) and share(gaps[is_short] > tolerance) > 0.5
    work = (jobs.end - jobs.start)[earlier[is_short]]
    if not is_usual or (work + gaps[is_short]).std() < work.std() / 2:  # The latter waits for the beat of a line.
        return None
    found = np.full(len(before), longest := percentile(gaps[is_short], 95))
    found[earlier] = np.clip(gaps, 0, np.where(is_short, np.inf, longest))
    return Pauses(gaps[is_short & (gaps > 0)], None), found


def _stand_out(gaps: Floats, is_unbroken: Flags, work: float) -> Flags:
    """Marks the shortest gaps, if they are far commoner than those up to twice as long, as idle times are not."""
    longest = 2 * percentile(gaps[is_unbroken], 20)
    is_short, is_longer = (is_unbroken & (gaps > low) & (gaps <= low + longest) for low in (0, longest))
    return is_short & bool(longest <= work / 2 and is_longer.sum() < _FAR_SHORTER * is_short.sum())


def _are_pauses(gaps: Floats, jobs: Jobs, tolerance: float) -> bool:
    """Whether gaps between one person's jobs cannot be idleness until the next delay ends.

    Idleness is often very short, is about as long as the time between starts, and is none where work has queued.
    """
    usual, between = percentile(gaps, 50), np.ptp(jobs.start) / len(jobs.start)
    is_often_none = share(gaps <= tolerance) > max(_STRAY, 2 * share((gaps > tolerance) & (gaps <= 2 * tolerance)))
    return not is_often_none and bool(share(gaps < usual / 4) < _SELDOM_SHORT or usual < _FAR_SHORTER * between)


def find_absences(jobs: Jobs, state: Occupancy, tolerance: float, is_prompt: Flags, are_batches: bool) -> Pauses | None:
    """The times for which a unit that had just been freed left work waiting, if that work was there to be done.

    Work was if it `is_prompt`. Where none is known to be, all was if other work did not walk in past it, and if work
    that finds nothing ahead of it mostly starts at once. Batches are not replayed, since they would fill up in a stop.
    """
    times, _, idle, waiting = state
    at_once = jobs.start - jobs.enabled <= tolerance
    before = np.maximum(np.searchsorted(times, jobs.enabled) - 1, 0)
    if is_prompt.any():
        waiting = under_way(jobs.enabled[is_prompt], jobs.start[is_prompt], times)
    elif share(at_once[state.finds_unit(jobs, tolerance) & (waiting[before] == 0)]) < 0.5:
        return None
    is_lost, spans = (idle > 0) & (waiting > 0), np.diff(times, append=times[-1])
    firsts = np.flatnonzero(run_starts(is_lost.astype(np.int64)))
    lost = np.add.reduceat(np.minimum(idle, waiting) * spans, firsts)
    lengths = np.add.reduceat(idle * is_lost * spans, firsts)
    is_real, work = lost > tolerance, jobs.end - jobs.start
    walked_past = (at_once & is_lost[before]).sum() * (not is_prompt.any())
    seconds = lengths[is_real & np.isin(times[firsts], jobs.end + tolerance)]
    if len(seconds) < _FEWEST or walked_past > 0.1 * is_real.sum() or lost.sum() < _NEGLIGIBLE * work.sum():
        return None
    had_queue = waiting[np.maximum(np.searchsorted(times, jobs.end) - 1, 0)] > 0
    is_timed, before = is_prompt | ~is_prompt.any(), jobs.predecessors()
    # A queue may empty before a unit is back, so the gaps in one person's work are better lengths. If all units were
    # busy in such a gap, the person had gone off shift. For a moment at each handover, one unit counts twice.
    full_until = np.maximum.accumulate(np.where((idle == 0) & (spans > 2 * tolerance), times, -np.inf))
    is_missed = full_until[np.maximum(np.searchsorted(times, jobs.start) - 1, 0)] <= jobs.end[before] + tolerance
    gaps = (jobs.start - jobs.end[before])[(before >= 0) & had_queue[before] & is_timed & ~at_once & is_missed]
    if share(gaps < -tolerance) < _SLIGHT and (gaps > tolerance).sum() >= _FEWEST:
        seconds = gaps[gaps > tolerance] - tolerance
    fit: tuple[float, Basis] | None = (every := float(work[had_queue].sum() / len(seconds)), "busy")
    fit = fit if are_batches else fit_stops(jobs, state, is_timed, seconds + tolerance, every, tolerance)
    return Pauses(seconds + tolerance, *fit) if fit and seconds.mean() > _SLIGHT * fit[0] else None
