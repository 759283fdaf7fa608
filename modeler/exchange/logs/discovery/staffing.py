"""Divides each event's time into outside delay, queueing, closed hours and work, by how its pools work."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key
from modeler.exchange.logs.discovery.attributes import Attributes
from modeler.exchange.logs.discovery.batches import Batching, find_batches
from modeler.exchange.logs.discovery.calendars import ALWAYS, INSTANT, SLOT, Calendar
from modeler.exchange.logs.discovery.censoring import with_tail
from modeler.exchange.logs.discovery.continuity import find_continuity, find_kept
from modeler.exchange.logs.discovery.fixed_times import find_fixed_times
from modeler.exchange.logs.discovery.graph import Routes
from modeler.exchange.logs.discovery.jobs import occupancy
from modeler.exchange.logs.discovery.pool_behaviour import LoggedWork, StaffedPool, find_behaviour
from modeler.exchange.logs.discovery.pools import Need, find_pools
from modeler.exchange.logs.log import Flags, Floats, Log, Progress

_MOST_ROUNDS = 200
_ONE_UNIT = np.ones(1, np.int64)


@dataclass
class Staffing:
    """Who does what and when. The arrays have an entry for each piece of work of the log."""

    needs: dict[int, list[Need]]
    batches: dict[int, Batching]
    fixed_times: dict[int, Calendar]
    """For activities that are done only at certain times, although their pools work at others."""
    is_job: Flags
    """False for all but one member of each batch."""
    work: Floats
    """The seconds that it was worked on."""
    least_delay: Floats
    most_delay: Floats
    """The bounds of its outside delay, in seconds."""
    still_full: Floats
    """For how many seconds after its start its pool had no unit free, where the queue's order shows nothing."""
    pools: list[StaffedPool] = field(default_factory=list)
    same_person: dict[int, int] = field(default_factory=dict)
    """For an activity that goes back to one person: the activity at which the case got that person."""
    holds: dict[int, int] = field(default_factory=dict)
    """For each of several activities in a row for which a case keeps one unit: its pool."""
    kept: set[int] = field(default_factory=set)
    """Those of them to which the case brings the unit."""

    def calendar_of(self, activity: int) -> Calendar:
        """When its work can start."""
        needs = self.needs.get(activity)
        return self.fixed_times.get(activity, self.pools[needs[0].pools[0]].hours.calendar if needs else ALWAYS)

    def kept_for(self, pool: StaffedPool) -> list[int]:
        """The activities to which cases come with a unit of this pool."""
        return [activity for activity in self.kept if self.pools[self.holds[activity]] is pool]

    def last_free(self, activity: int, times: Floats) -> Floats:
        """The last time up to each of these at which work at an activity could have started, had it been there."""
        needed = (self.pools[need.pools[0]] for need in self.needs.get(activity, ()))
        pools = [pool for pool in needed if activity not in self.kept_for(pool)]
        times, moving = times.copy(), np.arange(len(times))
        for _ in range(_MOST_ROUNDS if len(pools) > 1 else 1):  # One pool may have been full just before another was.
            before = times[moving]
            for pool in pools:
                times[moving] = _last_free(pool, activity, times[moving])
            if not len(moving := moving[times[moving] < before - INSTANT]):
                break
        return times


def _last_free(pool: StaffedPool, activity: int, times: Floats) -> Floats:
    if not (pool.is_resource or pool.waits_for_opening):
        return times
    calendar, bounds = pool.hours.calendar, pool.entry_bounds
    working = calendar.working(times)
    since = pool.capacity.occupancy.full_since(working) if pool.is_resource else working
    passed_over = bounds.earliest(times) if bounds and activity in bounds.delayed else -np.inf
    return np.asarray(np.maximum(calendar.clock(np.maximum(since, 0) - 1e-4, "left"), passed_over))


def find_staffing(log: Log, routes: Routes, common: Calendar, attributes: Attributes, progress: Progress) -> Staffing:
    """`common` is when the process as a whole is at work."""
    ready, precision = np.minimum(routes.ready, log.start), log.resolution / 2
    timed, counts = (np.bincount(log.activity, flags, len(log.activity_names)) for flags in (log.end > log.start, None))
    pools, needs = find_pools(log, timed > 0.05 * counts)
    progress(0.15)
    batches, is_job = find_batches(log, ready, log.resolution)
    is_batched = np.isin(log.activity, list(batches))
    admitted = np.max([np.full(len(log), -np.inf), *(each.admitted(log) for each in routes.limits)], axis=0)
    fixed_times = find_fixed_times(log, ready, pools)
    for activity, hours in fixed_times.items():
        at = log.activity == activity
        admitted[at] = np.clip(hours.next_open(ready[at]), admitted[at], np.maximum(log.start[at], admitted[at]))
    is_scheduled = log.scheduled > admitted + precision
    enabled = np.where(is_scheduled & ~is_batched, np.clip(log.scheduled, ready, log.start), ready)
    active = np.maximum(log.end - log.start - log.suspended, 0)
    logged = LoggedWork(
        log, is_job, np.maximum(enabled, admitted), active, common, routes.edge_numbers(), attributes, pools
    )
    staffing = Staffing(needs, batches, fixed_times, is_job, active.copy(), *np.zeros((3, len(log))))
    entries, done = _EntryTimes(log.start.copy(), log.start.copy(), np.full(len(log), np.inf)), 0
    for number, pool in enumerate(pools):
        progress(0.25 + 0.75 * done / sum(len(each.rows) for each in pools))
        done += len(pool.rows)
        needing = [each for each, its in needs.items() if Need((number,)) in its and each not in batches]
        kept = find_kept(log, routes, pool, [each for each in needing if pool.members and each not in staffing.holds])
        alone = [each for each in needing if len(needs[each]) == 1 and each not in kept.after]
        same_person = find_continuity(log, routes, pool, alone) if pool.members else {}
        staffing.pools.append(staffed := find_behaviour(pool, logged, kept, list(same_person)))
        if staffed.capacity.is_limit and not staffed.preemption:
            staffing.kept.update(kept.after)
            staffing.holds |= dict.fromkeys(set(kept.after).union(*kept.after.values()), number)
        if staffed.capacity.units.max() == len(pool.members):
            staffing.same_person |= same_person
        np.minimum.at(staffing.work, staffed.rows, staffed.work)
        entries.narrow(staffed, logged, staffing)
    for activity in (each for each, its in needs.items() if len(its) > 1):
        rows = np.flatnonzero(log.activity == activity)
        entries.earliest[rows] = np.minimum(entries.earliest[rows], staffing.last_free(activity, entries.latest[rows]))
    earliest = np.minimum(entries.earliest, entries.latest)
    for activity, hours in fixed_times.items():
        at = log.activity == activity
        earliest[at] = hours.last_open(earliest[at] - SLOT)
    is_explained = is_batched | (earliest <= logged.enabled + precision)
    is_known = is_batched | (is_explained & is_scheduled)
    staffing.least_delay = np.where(is_explained, enabled, earliest) - ready
    staffing.most_delay = np.where(is_known, enabled, entries.latest) - ready
    staffing.still_full = np.where(is_known | np.isinf(entries.still_full), 0, entries.still_full)
    _add_suspensions(log, staffing)
    _complete_work(log, staffing, routes.broken_off(log))
    return staffing


class _EntryTimes(NamedTuple):
    """For each piece of work: the times between which it joined its queue, as far as the pools so far show."""

    earliest: Floats
    """The last time before its start at which it could have started, had it been there."""
    latest: Floats
    """The start of its changeover, or what its turn shows."""
    still_full: Floats

    def narrow(self, staffed: StaffedPool, logged: LoggedWork, staffing: Staffing) -> None:
        rows, jobs, capacity = staffed.rows, staffed.jobs, staffed.capacity
        activity, work = logged.log.activity[rows], jobs.end - jobs.start
        self.latest[rows] = np.minimum(self.latest[rows], jobs.clock_start)
        full_since, full_for = (capacity.full_since if staffed.is_resource else jobs.start).copy(), np.zeros(len(rows))
        if capacity.is_limit and not (capacity.absences or staffed.entry_bounds):
            full_for = capacity.occupancy.full_for(jobs.start, work)
        keeps_to_one = np.isin(activity, list(staffing.same_person))
        for at in members_by_key(jobs.person).values() if keeps_to_one.any() else ():
            own, at = occupancy(jobs.only(at), jobs.end[at] + staffed.tolerance, _ONE_UNIT), at[keeps_to_one[at]]
            full_since[at], full_for[at] = own.full_since(jobs.start[at]), own.full_for(jobs.start[at], work[at])
        earliest = jobs.calendar.clock(np.where(staffed.is_prompt, jobs.enabled, full_since) - 1e-3, "left")
        if bounds := staffed.entry_bounds:
            at = np.flatnonzero(np.isin(activity, list(bounds.delayed)))
            earliest[at] = np.maximum(earliest, bounds.earliest(jobs.clock_start))[at]
            by_turn = bounds.latest(jobs.clock_start[at])
            self.latest[rows[at]] = np.clip(by_turn, logged.enabled[rows[at]], self.latest[rows[at]])
        queues = ~np.isin(activity, staffing.kept_for(staffed))
        if staffed.is_resource or staffed.waits_for_opening:
            seconds = (jobs.calendar.clock(jobs.start + full_for, "right") - jobs.clock_start) * (full_for > 0)
            np.minimum.at(self.still_full, rows[queues], np.maximum(seconds[queues], 0))
            np.minimum.at(self.earliest, rows[queues], earliest[queues])


def _add_suspensions(log: Log, staffing: Staffing) -> None:
    """Time for which work was suspended or left for later is a delay too, unless by closed hours or preemption."""
    suspended = log.suspended.copy()
    for pool in staffing.pools:
        np.maximum.at(suspended, pool.rows, pool.left_for_later)
    preempted = [log.activity[each.rows] for each in staffing.pools if each.preemption]
    for activity in set(log.activity[suspended > 0].tolist()).difference(*preempted):
        rows = np.flatnonzero((log.activity == activity) & (suspended > 0))
        closed = staffing.calendar_of(activity).closed_between(log.start[rows], log.end[rows])
        rows = rows[suspended[rows] > 1.05 * closed]
        staffing.least_delay[rows] += suspended[rows]
        staffing.most_delay[rows] += suspended[rows]


def _complete_work(log: Log, staffing: Staffing, is_broken_off: Flags) -> None:
    """Work that a deadline broke off would have taken longer. Each piece keeps its rank among its activity's."""
    for activity in np.unique(log.activity[is_broken_off]).tolist():
        rows = np.flatnonzero(log.activity == activity)
        rows = rows[np.argsort(staffing.work[rows])]
        seen = staffing.work[rows]
        staffing.work[rows] = with_tail(seen, np.where(is_broken_off[rows], np.inf, seen))
