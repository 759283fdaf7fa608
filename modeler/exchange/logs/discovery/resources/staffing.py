"""Finds who does each activity, how each pool works, and how much of each event's time was work."""

from dataclasses import dataclass, field

import numpy as np

from modeler.exchange.logs.discovery.calendars import ALWAYS, INSTANT, Calendar
from modeler.exchange.logs.discovery.conditions.attributes import Attributes
from modeler.exchange.logs.discovery.resources.assignments import with_assignments
from modeler.exchange.logs.discovery.resources.batches import Batches, find_batches, stand_for_work
from modeler.exchange.logs.discovery.resources.continuity import find_continuity, find_kept
from modeler.exchange.logs.discovery.resources.pool_behaviour import (
    LoggedWork,
    StaffedPool,
    find_behaviour,
    without_shared_wrap_up,
)
from modeler.exchange.logs.discovery.resources.pools import Need, Pool, find_pools
from modeler.exchange.logs.discovery.resources.teams import with_teams
from modeler.exchange.logs.discovery.routing.graph import Routes
from modeler.exchange.logs.discovery.routing.wip_limits import WipLimit
from modeler.exchange.logs.discovery.waits.censoring import with_tail
from modeler.exchange.logs.discovery.waits.fixed_times import find_fixed_times
from modeler.exchange.logs.log import Flags, Floats, Log, Progress

_MOST_ROUNDS, _SOME = 200, 0.01


@dataclass
class Staffing:
    """Who does what and when. The arrays have an entry for each piece of work of the log."""

    needs: dict[int, list[Need]]
    batches: dict[int, Batches]
    fixed_times: dict[int, Calendar]
    """For activities that are done only at certain times, although their pools work at others."""
    is_job: Flags
    """False for all but one member of each batch."""
    work: Floats
    """The seconds that it was worked on."""
    scheduled: Floats
    """When its outside delay ended, where the log says so, and else NaN."""
    enabled: Floats
    """When it could have joined its queue."""
    pools: list[StaffedPool] = field(default_factory=list)
    same_person: dict[int, int] = field(default_factory=dict)
    """For an activity that goes back to one person: the activity at which the case got that person."""
    holds: dict[int, int] = field(default_factory=dict)
    """For each of several activities in a row for which a case keeps one unit: its pool."""
    kept: set[int] = field(default_factory=set)
    """Those of them to which the case brings the unit."""

    def forms_batches(self, activity: int) -> bool:
        return activity in self.batches and self.batches[activity].formed_at == activity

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
    ready = np.minimum(routes.ready, log.start)
    timed, counts = (np.bincount(log.activity, flags, len(log.activity_names)) for flags in (log.end > log.start, None))
    pools, needs = with_teams(log, ready, *find_pools(log, timed > 0.05 * counts), attributes)
    needs = with_assignments(log, ready, pools, needs, attributes)
    routes.limits = [each for each in routes.limits if not any(_is_held(log, routes, each, pool) for pool in pools)]
    progress(0.15)
    batches = find_batches(log, routes, ready, attributes)
    is_job = stand_for_work(log, batches)
    fixed_times = find_fixed_times(log, ready, pools)
    admitted = np.max([np.full(len(log), -np.inf), *(each.admitted(log) for each in routes.limits)], axis=0)
    for activity, hours in fixed_times.items():
        at = log.activity == activity
        admitted[at] = np.maximum(admitted[at], np.minimum(hours.next_open(ready[at]), log.start[at]))
    is_scheduled = log.scheduled > admitted + log.resolution / 2
    for batched in batches.values():  # A time that a whole batch shares is when it was formed.
        stamps = log.scheduled[batched.rows]
        is_scheduled[batched.rows] &= (stamps > batched.for_members(stamps[batched.firsts])).any()
    # Work that is hardly ever ready before it starts may have been stamped as it was taken up, after its queue.
    ever_waits = np.bincount(log.activity, log.start - log.due > log.resolution, len(counts)) > _SOME * counts
    is_scheduled &= ever_waits[log.activity]
    scheduled = np.where(is_scheduled, np.clip(log.scheduled, ready, log.start), np.nan)
    active = np.maximum(log.end - log.start - log.suspended, 0)
    enabled = np.maximum(np.fmax(scheduled, ready), admitted)
    for each in (need.assignment for its in needs.values() for need in its if need.assignment):
        if each.eligibility:  # Until then it waited for its own team, and not for the one that took it.
            enabled[each.rows] = np.maximum(enabled[each.rows], each.eligibility.offered)
    offered = enabled.copy()
    for batched in batches.values():
        enabled[batched.leaders] = batched.could_go(log, offered)
    logged = LoggedWork(log, is_job, enabled, offered, active, common, routes.edge_numbers(), attributes, pools)
    staffing, done = Staffing(needs, batches, fixed_times, is_job, active.copy(), scheduled, enabled), 0
    for pool in pools:
        progress(0.25 + 0.75 * done / sum(len(each.rows) for each in pools))
        done += len(pool.rows)
        _add_pool(staffing, pool, logged, routes)
    staffing.pools = without_shared_wrap_up(log, staffing.pools)
    _complete_work(log, staffing, routes.broken_off(log))
    return staffing


def _is_held(log: Log, routes: Routes, limit: WipLimit, pool: Pool) -> bool:
    """Whether a limit on work in progress is only that each case keeps a member of a pool, such as a bay."""
    if limit.is_closed or len(pool.members) != limit.cases or limit.activities != set(log.activity[pool.rows].tolist()):
        return False
    return len(find_kept(log, routes, pool, sorted(limit.activities), {}).after) == len(limit.activities) - 1 > 0


def _add_pool(staffing: Staffing, pool: Pool, logged: LoggedWork, routes: Routes) -> None:
    log, needs, number = logged.log, staffing.needs, len(staffing.pools)
    needing = [each for each, its in needs.items() if Need((number,)) in its]
    free = [each for each in needing if pool.members and each not in staffing.holds]
    kept = find_kept(log, routes, pool, free, staffing.batches)
    assigned = [each for each, (need, *_) in needs.items() if need.assignment and number in need.pools]
    alone = [
        each for each in (*needing, *assigned) if len(needs[each]) == 1 and each not in {*kept.after, *staffing.batches}
    ]
    same_person = find_continuity(log, routes, pool, alone) if pool.members else {}
    staffing.pools.append(staffed := find_behaviour(pool, logged, kept, list(same_person)))
    if staffed.capacity.is_limit and not staffed.preemption:
        staffing.kept.update(kept.after)
        staffing.holds |= dict.fromkeys(set(kept.after).union(*kept.after.values()), number)
    vacancies = roster.vacancies if (roster := staffed.capacity.roster) else None
    loses_members = vacancies is not None and (np.diff(vacancies.counts) > 0).any()
    if staffed.capacity.units.max() == len(pool.members) and not loses_members:
        staffing.same_person |= same_person
    np.minimum.at(staffing.work, staffed.rows, staffed.work)
    if staffed.capacity.concurrency:
        staffing.work[staffed.rows] = staffed.work


def _complete_work(log: Log, staffing: Staffing, is_broken_off: Flags) -> None:
    """Work that a deadline broke off would have taken longer. Each piece keeps its rank among its activity's."""
    for activity in np.unique(log.activity[is_broken_off]).tolist():
        rows = np.flatnonzero(log.activity == activity)
        rows = rows[np.argsort(staffing.work[rows])]
        seen = staffing.work[rows]
        staffing.work[rows] = with_tail(seen, np.where(is_broken_off[rows], np.inf, seen))
