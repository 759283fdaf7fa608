"""Finds breaks and other duties of a pool whose work all has outside delays, so that no single wait shows them."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar

from modeler.exchange.logs.discovery.arrays import members_by_key, percentile, under_way
from modeler.exchange.logs.discovery.resources.jobs import Jobs, Occupancy
from modeler.exchange.logs.discovery.resources.pauses import Pauses
from modeler.exchange.logs.discovery.resources.queue_replay import ReplayedWaits, fit_stops_to_handovers
from modeler.exchange.logs.discovery.resources.shifts import NIGHT
from modeler.exchange.logs.discovery.waits.censoring import drawn_within, uncensored
from modeler.exchange.logs.log import Flags, Floats, Indexes

_FEWEST, _OFTEN, _BEYOND_CHANCE, _SLIGHT = 30, 0.1, 3, 0.02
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


class HiddenAbsences(NamedTuple):
    """A pool's stops, and the outside delays that go with them."""

    stops: Pauses
    entries: Floats
    """For each job: a likely time, by the clock, at which its delay ended."""


def find_hidden_absences(jobs: Jobs, entrants: Entrants, state: Occupancy, tolerance: float) -> HiddenAbsences | None:
    """Work that a member starts straight after other work was in the queue, so any member who seems idle was away."""
    before = jobs.predecessors()
    gap = np.where(before >= 0, jobs.start - jobs.end[before], np.inf)
    at = np.maximum(state.times.searchsorted(jobs.start) - 1, 0)
    has_waited = (jobs.enabled < jobs.end[before] - tolerance) & entrants.is_plain
    is_handover = has_waited & (np.abs(gap) <= tolerance)
    by_chance = (has_waited & (gap > tolerance) & (gap <= 2 * tolerance)).sum()
    telling = np.sort(jobs.start[is_handover & (state.idle[at] > 0)])
    has_gap = (gap > tolerance) & (before >= 0) & (jobs.clock_start - jobs.clock_end[before] < NIGHT)
    left, back = jobs.end[before[has_gap]], jobs.start[has_gap]
    is_away = telling.searchsorted(back - tolerance) > telling.searchsorted(left + tolerance)
    if len(telling) < max(_OFTEN * is_handover.sum(), _BEYOND_CHANCE * by_chance) or is_away.sum() < _FEWEST:
        return None
    left, back = left[is_away], back[is_away]
    known = state._replace(idle=np.maximum(state.idle - under_way(left, back, state.times), 0))
    # An absence that nothing shows would make a whole night seem part of a delay.
    opens = jobs.calendar.working(jobs.calendar.openings(jobs.clock_start.min(), jobs.clock_start.max()))
    longest = percentile(back - left, 90)
    delays, shuffled = _likely_delays(jobs, entrants, known.full_during(opens - longest, opens + longest))
    most_away = state.idle[at[is_handover]].mean() / max(state.on_duty[at[is_handover]].mean() - 1, 1)
    comes = jobs.calendar.working(entrants.ready + shuffled)
    every, waits = fit_stops_to_handovers(jobs, comes, state, back - left, most_away, tolerance)
    if (back - left).mean() < _SLIGHT * every:
        return None
    entries = entrants.ready + delays * _factor(jobs, entrants.ready, delays, waits)
    return HiddenAbsences(Pauses(back - left, every, "clock"), entries)


def _likely_delays(jobs: Jobs, entrants: Entrants, state: Occupancy) -> tuple[Floats, Floats]:
    """For each job: a delay that ends while no unit was free, or else at its start. Then any of its edge's."""
    most = np.maximum(jobs.clock_start - entrants.ready, 0)
    least = np.clip(jobs.calendar.clock(state.full_since(jobs.start) - 1e-3, "left") - entrants.ready, 0, most)
    own, shuffled = least.copy(), least.copy()
    for at in members_by_key(entrants.edge).values():
        own[at] = drawn_within(uncensored(least[at], most[at]), least[at], most[at])
        shuffled[at] = np.random.default_rng(0).permutation(own[at])
    return own, shuffled


def _factor(jobs: Jobs, ready: Floats, delays: Floats, replayed: ReplayedWaits) -> float:
    """That for the delays, with which they and the replayed waits in the queue add up to the log's waits."""
    calendar, at = jobs.calendar, np.flatnonzero(jobs.start <= max(replayed.comes[-1], jobs.start.min()))

    def error(factor: float) -> float:
        comes = calendar.working(ready[at] + factor * delays[at])
        starts = calendar.clock((comes + replayed.at(comes)).ravel(), "right")
        return abs(float(starts.mean() - jobs.clock_start[at].mean()))

    return float(minimize_scalar(error, bounds=_FACTORS, options={"xatol": 0.005}).x)
