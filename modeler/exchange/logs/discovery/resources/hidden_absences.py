"""Finds breaks and other duties of a pool whose work has outside delays, so that its waits do not show them."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar

from modeler.exchange.logs.discovery.arrays import members_by_key, percentile, under_way
from modeler.exchange.logs.discovery.calendars import DAY
from modeler.exchange.logs.discovery.resources.jobs import Jobs, Occupancy
from modeler.exchange.logs.discovery.resources.pauses import Pauses
from modeler.exchange.logs.discovery.resources.queue_replay import HandoverReplay, ReplayedWaits
from modeler.exchange.logs.discovery.resources.shifts import NIGHT
from modeler.exchange.logs.discovery.waits.censoring import drawn_within, uncensored
from modeler.exchange.logs.log import Flags, Floats, Indexes

_FEWEST, _OFTEN, _BEYOND_CHANCE, _SLIGHT = 30, 0.1, 3, 0.02
_PEAK, _TIMED = 6, 0.2
_FACTORS = (0.2, 2.0)


class Entrants(NamedTuple):
    """How a pool's jobs came to it."""

    ready: Floats
    """`Jobs.enabled` by the clock."""
    edge: Indexes
    """A number for the edge of the process graph by which each came."""
    is_prompt: Flags
    """Whether each is known to have queued without an outside delay."""
    is_plain: Flags
    """Whether each needed any one named member, and nothing else, and could not pass the queue."""
    are_batches: bool
    """Whether they are mostly work on several cases."""


class HiddenAbsences(NamedTuple):
    """A pool's stops, and the outside delays that go with them."""

    stops: Pauses
    entries: Floats
    """For each job: a likely time, by the clock, at which its delay ended."""


class _Gaps(NamedTuple):
    """Times between two jobs of one member, in which that was likely away."""

    left: Floats
    back: Floats
    most_share: float
    """Of a member's time, for which they can be away."""
    is_certain: bool


def find_hidden_absences(jobs: Jobs, entrants: Entrants, state: Occupancy, tolerance: float) -> HiddenAbsences | None:
    """Stops make more work queue, and so start straight after other work, than the work alone would."""
    left, back, most_share, is_certain = _gaps(jobs, entrants.is_plain, state, tolerance)
    if len(left) < _FEWEST:
        return None
    known = state._replace(idle=np.maximum(state.idle - under_way(left, back, state.times), 0))
    known = known.full_during(jobs.enabled[entrants.is_prompt], jobs.start[entrants.is_prompt])
    # An absence that nothing shows would make a whole night seem part of a delay.
    opens = jobs.calendar.working(jobs.calendar.openings(jobs.clock_start.min(), jobs.clock_start.max()))
    longest = percentile(back - left, 90)
    delays, shuffled = _likely_delays(jobs, entrants, known.full_during(opens - longest, opens + longest))
    comes, lengths = jobs.calendar.working(entrants.ready + shuffled), back - left
    replay = HandoverReplay(jobs, comes, entrants.is_prompt, state, lengths, tolerance)
    if not (is_certain or replay.needs_stops()) or lengths.mean() < _SLIGHT * (every := replay.fit(most_share)):
        return None
    waits = replay.waits(every)
    entries = entrants.ready + delays * _factor(jobs, entrants, delays, waits)
    return HiddenAbsences(Pauses(lengths, every, "clock"), entries)


def _gaps(jobs: Jobs, is_plain: Flags, state: Occupancy, tolerance: float) -> _Gaps:
    """Work that a member starts straight after other work was in the queue, so any member who seems idle was away.

    A single unit may have been away if it has a queue when it has done its first work after a gap.
    """
    before, gap = jobs.predecessors(), jobs.gaps()
    at = np.maximum(state.times.searchsorted(jobs.start) - 1, 0)
    has_waited = (jobs.enabled < jobs.end[before] - tolerance) & is_plain
    is_handover = has_waited & (np.abs(gap) <= tolerance)
    has_gap = (gap > tolerance) & (before >= 0) & (jobs.clock_start - jobs.clock_end[before] < NIGHT)
    left, back = jobs.end[before[has_gap]], jobs.start[has_gap]
    if np.max(state.on_duty) == 1:
        is_away = np.isin(np.flatnonzero(has_gap), before[is_handover])
        is_away &= not _are_timed(jobs.clock_start[has_gap][is_away])
        return _Gaps(left[is_away], back[is_away], state.idle_share(state.times[:1], state.times[-1:]), False)
    telling = np.sort(jobs.start[is_handover & (state.idle[at] > 0)])
    by_chance = (has_waited & (gap > tolerance) & (gap <= 2 * tolerance)).sum()
    if len(telling) < max(_OFTEN * is_handover.sum(), _BEYOND_CHANCE * by_chance, 1):
        return _Gaps(left[:0], back[:0], 0, False)
    is_away = telling.searchsorted(back - tolerance) > telling.searchsorted(left + tolerance)
    others_away = state.idle[at[is_handover]].mean() / max(state.on_duty[at[is_handover]].mean() - 1, 1)
    return _Gaps(left[is_away], back[is_away], others_away, True)


def _are_timed(times: Floats) -> bool:
    """Whether many are at the same few minutes of the day, as when a scheduled job releases work together."""
    counts = np.bincount((times % DAY // 60).astype(np.int64))
    usual = len(times) / max(np.ptp(times % DAY) / 60, 1) if len(times) else 0
    return bool(counts[counts >= _PEAK * max(usual, 1)].sum() > _TIMED * len(times))


def _likely_delays(jobs: Jobs, entrants: Entrants, state: Occupancy) -> tuple[Floats, Floats]:
    """For each job: a delay that ends while no unit was free, or else at its start. Then any of its edge's."""
    most = np.maximum(jobs.clock_start - entrants.ready, 0) * ~entrants.is_prompt
    least = np.clip(jobs.calendar.clock(state.full_since(jobs.start) - 1e-3, "left") - entrants.ready, 0, most)
    own, shuffled = least.copy(), least.copy()
    for at in members_by_key(entrants.edge).values():
        own[at] = drawn_within(uncensored(least[at], most[at]), least[at], most[at])
        shuffled[at] = np.random.default_rng(0).permutation(own[at])
    return own, shuffled


def _factor(jobs: Jobs, entrants: Entrants, delays: Floats, replayed: ReplayedWaits) -> float:
    """That for the delays, with which they and the replayed waits in the queue add up to the log's waits."""
    calendar, ready, at = jobs.calendar, entrants.ready, np.flatnonzero(~entrants.is_prompt)
    at = at[jobs.start[at] <= max(replayed.comes[-1], jobs.start[at].min())]

    def error(factor: float) -> float:
        comes = calendar.working(ready[at] + factor * delays[at])
        starts = calendar.clock((comes + replayed.at(comes)).ravel(), "right")
        return abs(float(starts.mean() - jobs.clock_start[at].mean()))

    return float(minimize_scalar(error, bounds=_FACTORS, options={"xatol": 0.005}).x)
