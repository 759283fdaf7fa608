"""Finds when none of a pool's units could take more work, and what kept them from it besides their work."""

from dataclasses import dataclass

import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key, percentile, run_starts, share
from modeler.exchange.logs.discovery.resources.concurrency import Concurrency
from modeler.exchange.logs.discovery.resources.daily_breaks import (
    DailyBreak,
    find_daily_breaks,
    find_daily_gap,
    times_away,
)
from modeler.exchange.logs.discovery.resources.hidden_absences import Entrants, find_hidden_absences
from modeler.exchange.logs.discovery.resources.jobs import Jobs, Occupancy, occupancy
from modeler.exchange.logs.discovery.resources.multitasking import attention, own_attention, takes_up_new_work
from modeler.exchange.logs.discovery.resources.pauses import Pauses, find_absences
from modeler.exchange.logs.discovery.resources.rosters import Roster
from modeler.exchange.logs.discovery.resources.units import Units
from modeler.exchange.logs.discovery.waits.promptness import late_start
from modeler.exchange.logs.log import Flags, Floats, Indexes

_FEWEST, _SOME = 30, 0.15
_MUCH = 0.2
"""The share of the waiting in which a unit may seem idle for no known reason."""


@dataclass(frozen=True)
class Capacity:
    """A pool's units, and what its queue explains."""

    units: Indexes
    """For each slot of the week."""
    is_limit: bool
    """Whether work plainly waited for just that many. Otherwise it is how many were seen."""
    wrap_up: Pauses | None
    absences: Pauses | None
    """Where units are away now and then, so that one which seems idle may not be."""
    daily_breaks: list[DailyBreak]
    roster: Roster | None
    occupancy: Occupancy
    is_prompt: Flags
    """For each job: whether it is known to have had no outside delay."""
    full_since: Floats
    """For each job: since when, up to its start, no unit had been free."""
    attention: Floats
    """For each job: the share of its time in which it had a unit, which is below 1 if it was set aside for another."""
    takes_up_new_work: bool
    """Whether its members start work as it comes, and share their time."""
    concurrency: Concurrency | None
    """Where each member serves several cases at once. The units are then their places."""
    entries: Floats | None
    """For each job: when it likely joined the queue, by the clock, where stops hide that."""


def find_capacity(jobs: Jobs, entrants: Entrants, units: Units, levels: Indexes | None, tolerance: float) -> Capacity:
    """Jobs with `levels` above 0 preempt those below.

    No unit counts as free while work without a delay waits, or before the units have begun after an opening.
    """
    ready, is_prompt = entrants.ready, entrants.is_prompt
    roster, freed, calendar = units.roster, units.freed + tolerance, jobs.calendar
    state = occupancy(jobs, freed, units.counts, roster.away if roster else None)
    is_prompt = is_prompt & ~_has_short_delay(jobs, entrants.edge, state, tolerance)
    is_limit = units.is_limit or (units.has_handovers and bool(is_prompt.any()))
    daily = []
    if is_limit and not units.concurrency:
        daily = find_daily_breaks(jobs, state, is_prompt, tolerance) or find_daily_gap(jobs)
    if daily:
        away = np.concatenate([times_away(jobs, freed, daily), *([roster.away] if roster else [])])
        state = occupancy(jobs, freed, units.counts, away)
    may_be_away = is_limit and not units.concurrency and (is_prompt.any() or not units.wrap_up)
    wrapped_up = jobs._replace(end=units.freed)
    absences = find_absences(wrapped_up, state, tolerance, is_prompt, entrants.are_batches) if may_be_away else None
    is_explained = (absences and not is_prompt.any()) or units.multitask or units.concurrency or units.wrap_up
    may_hide = units.has_handovers and levels is None and not is_explained and share(~is_prompt) >= _SOME
    hidden = find_hidden_absences(jobs, entrants._replace(is_prompt=is_prompt), state, tolerance) if may_hide else None
    if hidden:
        absences, is_limit = hidden.stops, True
    opens = calendar.working(calendar.openings(jobs.clock_start.min(), jobs.clock_start.max()))
    begun = opens + late_start(jobs, ready)
    state = state.full_during(opens, begun)
    if not (absences or units.concurrency) and state.idle_share(jobs.enabled[is_prompt], jobs.start[is_prompt]) > _MUCH:
        is_prompt = np.zeros(len(is_prompt), bool)  # No stop accounts for those waits, so they stay as delays.
    state = state.full_during(jobs.enabled[is_prompt], jobs.start[is_prompt])
    full_since = jobs.enabled if absences and not is_prompt.any() else state.full_since(jobs.start)
    shares = own_attention(jobs) if units.multitask else attention(jobs, int(units.counts.max()), levels)
    shares = units.concurrency.alone if units.concurrency else shares
    return Capacity(
        units.counts,
        is_limit,
        units.wrap_up,
        absences,
        daily,
        roster,
        state,
        is_prompt,
        full_since,
        shares,
        units.multitask and takes_up_new_work(jobs, shares),
        units.concurrency,
        hidden.entries if hidden else None,
    )


def _has_short_delay(jobs: Jobs, edge: Indexes, state: Occupancy, tolerance: float) -> Flags:
    """Marks the work on edges that waits even where several units are free and nothing else waits.

    Such a delay may be too short to change the order of a long queue.
    """
    before = np.maximum(state.times.searchsorted(jobs.enabled) - 1, 0)
    is_clear = (state.idle[before] >= np.clip(state.on_duty[before], 1, 2)) & (state.waiting[before] == 0)
    order = np.lexsort((jobs.start, jobs.enabled))
    is_clear[order] &= run_starts(jobs.enabled[order])  # Of work that comes together, the rest waits for the first.
    found, waits = np.zeros(len(edge), bool), jobs.start - jobs.enabled
    for at in members_by_key(edge).values():
        clear = waits[at[is_clear[at]]]
        found[at] = len(clear) >= _FEWEST and percentile(clear, 10) > 2 * tolerance
    return found
