"""Studies each pool of a log, and divides each event's time into outside delay, queueing, closed hours and work."""

from dataclasses import dataclass, field

import numpy as np

from modeler.exchange.logs.discovery.arrays import evenly, share
from modeler.exchange.logs.discovery.attributes import Attributes
from modeler.exchange.logs.discovery.batches import Batching, find_batches
from modeler.exchange.logs.discovery.calendars import ALWAYS, DAY, Calendar
from modeler.exchange.logs.discovery.capacity import Capacity, find_capacity, tolerance_for
from modeler.exchange.logs.discovery.censoring import with_tail
from modeler.exchange.logs.discovery.changeovers import Changeovers, find_changeovers
from modeler.exchange.logs.discovery.continuity import find_back_to_back, find_continuity
from modeler.exchange.logs.discovery.graph import Routes
from modeler.exchange.logs.discovery.jobs import Jobs
from modeler.exchange.logs.discovery.pools import Need, Pool, find_pools
from modeler.exchange.logs.discovery.priorities import Order, Waiting, find_order
from modeler.exchange.logs.discovery.shifts import Hours, find_hours, working_seconds
from modeler.exchange.logs.discovery.turns import Turns, find_turns
from modeler.exchange.logs.log import Flags, Floats, Indexes, Log, Progress


@dataclass(frozen=True)
class StaffedPool:
    """A pool, with how it works."""

    pool: Pool
    jobs: Indexes
    """The work of the log that it did, with one member of each batch."""
    hours: Hours
    capacity: Capacity
    changeovers: Changeovers | None
    order: Order | None
    turns: Turns | None
    waits_for_opening: bool

    @property
    def is_resource(self) -> bool:
        """False for work that names nobody and never queues, which needs no resource."""
        return bool(self.pool.members) or self.capacity.is_limit


@dataclass
class Staffing:
    """Who does what and when. The arrays have an entry for each piece of work of the log."""

    needs: dict[int, list[Need]]
    batches: dict[int, Batching]
    is_job: Flags
    """False for all but one member of each batch."""
    work: Floats
    """The seconds that it was worked on."""
    least_delay: Floats
    most_delay: Floats
    """The bounds of its outside delay, in seconds."""
    pools: list[StaffedPool] = field(default_factory=list)
    same_person: dict[int, int] = field(default_factory=dict)
    """For an activity that goes back to one person: the activity at which the case got that person."""
    straight_after: dict[int, int] = field(default_factory=dict)
    """For an activity that whoever did the one before does at once, ahead of a queue: that one."""

    def calendar_of(self, activity: int) -> Calendar:
        needs = self.needs.get(activity)
        return self.pools[needs[0].pools[0]].hours.calendar if needs else ALWAYS

    def last_free(self, activity: int, times: Floats) -> Floats:
        """The last time up to each of these at which work at an activity could have started, had it been there."""
        for pool in (self.pools[number] for need in self.needs.get(activity, ()) for number in need.pools[:1]):
            calendar = pool.hours.calendar
            working = calendar.working(times)
            passed_over = pool.turns.earliest(times) if pool.turns and activity in pool.turns.delayed else -np.inf
            if pool.is_resource or pool.waits_for_opening:
                since = pool.capacity.occupancy.full_since(working) if pool.is_resource else working
                times = np.maximum(calendar.clock(np.maximum(since, 0) - 1e-3, "left"), passed_over)
        return times


def find_staffing(log: Log, routes: Routes, common: Calendar, attributes: Attributes, progress: Progress) -> Staffing:
    """`common` is when the process as a whole is at work."""
    ready = np.minimum(routes.ready, log.start)
    resolution = _resolution(log)
    timed, counts = (np.bincount(log.activity, flags, len(log.activity_names)) for flags in (log.end > log.start, None))
    pools, needs = find_pools(log, timed > 0.05 * counts)
    progress(0.15)
    batches, is_job = find_batches(log, ready, resolution)
    is_batched = np.isin(log.activity, list(batches))
    enabled = np.where(is_batched, ready, np.minimum(np.fmax(log.scheduled, ready), log.start))
    active = np.maximum(log.end - log.start - log.suspended, 0)
    staffing = Staffing(needs, batches, is_job, active.copy(), log.start - ready, log.start - ready)
    free_until, done = log.start.copy(), 0
    """The last time before its start at which each piece of work could have started, had it been there."""
    taken = log.start.copy()
    """The latest that each piece of work can have joined its queue: at the start of its changeover, or by its turn."""
    for number, pool in enumerate(pools):
        progress(0.25 + 0.75 * done / sum(len(each.rows) for each in pools))
        done += len(pool.rows)
        alone = [each for each, its in needs.items() if its == [Need((number,))] and each not in batches]
        after = find_back_to_back(log, routes, alone, resolution)
        staffed, jobs, work = _study(log, pool, is_job, enabled, active, list(after), common, attributes, resolution)
        staffing.pools.append(staffed)
        rows, capacity = staffed.jobs, staffed.capacity
        staffing.straight_after |= after if capacity.is_limit else {}
        taken[rows] = np.minimum(taken[rows], jobs.clock_start)
        full_since = capacity.full_since if staffed.is_resource else jobs.start
        if pool.members and np.ptp(capacity.units) == 0 and len(pool.members) == capacity.units[0]:
            queueing = [each for each in alone if each not in staffing.straight_after]
            staffing.same_person |= (found := find_continuity(log, routes, pool, queueing))
            full_since = np.where(np.isin(log.activity[rows], list(found)), capacity.person_busy_since, full_since)
        np.minimum.at(staffing.work, rows, work * capacity.attention if staffed.is_resource else work)
        earliest = jobs.calendar.clock(full_since - 1e-3, "left")
        if turns := staffed.turns:
            at = np.isin(log.activity[rows], list(turns.delayed - staffing.same_person.keys()))
            earliest[at] = np.maximum(earliest, turns.earliest(jobs.clock_start))[at]
            taken[rows[at]] = np.clip(turns.latest(jobs.clock_start[at]), enabled[rows[at]], taken[rows[at]])
        if staffed.is_resource or staffed.waits_for_opening:
            np.minimum.at(free_until, rows, earliest)
    free_until = np.minimum(free_until, taken)
    is_explained = is_batched | (free_until <= enabled + resolution / 2)
    staffing.least_delay = np.where(is_explained, enabled, free_until) - ready
    is_known = is_batched | (is_explained & ~np.isnan(log.scheduled))
    staffing.most_delay = np.where(is_known, enabled, taken) - ready
    _add_suspensions(log, staffing)
    _complete_work(log, staffing, routes.broken_off(log))
    return staffing


def _study(
    log: Log,
    pool: Pool,
    is_job: Flags,
    enabled: Floats,
    active: Floats,
    unqueued: list[int],
    common: Calendar,
    attributes: Attributes,
    resolution: float,
) -> tuple[StaffedPool, Jobs, Floats]:
    """How a pool works, its jobs from the start of any changeover, and the seconds of work in each.

    `enabled` is when each piece of work of the log was ready, and `active` for how long it was not suspended.
    `unqueued` has the activities whose work never joins the queue.
    """
    rows, person = pool.rows[is_job[pool.rows]], pool.person[is_job[pool.rows]]
    since, start, end = enabled[rows], log.start[rows], log.end[rows]
    hours = find_hours(since, start, end, common) if log.has_dates else Hours()
    work, calendar = np.minimum(working_seconds(hours, start, end), active[rows]), hours.calendar
    end = np.where(log.suspended[rows] > 0, start + work, end)
    jobs = Jobs(calendar.working(since), calendar.working(start), calendar.working(end), start, end, person, calendar)
    activity, case, tolerance = log.activity[rows], log.case[rows], tolerance_for(jobs, resolution)
    changeovers = find_changeovers(jobs, work, activity, case, attributes, tolerance) if pool.members else None
    if changeovers and changeovers.times.is_in_work:
        work = work - changeovers.times.seconds
    elif changeovers:
        jobs = jobs.begun_sooner(changeovers.times.seconds)
    capacity, start = find_capacity(jobs, tolerance, bool(pool.members)), jobs.clock_start
    order, turns, queued = None, None, np.flatnonzero(~np.isin(activity, unqueued))
    if capacity.is_limit:
        order = find_order(Waiting(since, start, activity, case, changeovers, queued), attributes)
    if capacity.is_limit and not capacity.has_absences and (order is None or order.rule == "fifo"):
        turns = find_turns(jobs.only(queued), since[queued], activity[queued], capacity.occupancy, order, tolerance)
        order = turns.order if turns else order
    is_closed = ~calendar.contains(since)
    waits_for_opening = share(start[is_closed] > since[is_closed]) > 0.5
    return StaffedPool(pool, rows, hours, capacity, changeovers, order, turns, waits_for_opening), jobs, work


def _add_suspensions(log: Log, staffing: Staffing) -> None:
    """Time for which the log says that work was suspended is a delay too, unless that was just the closed hours."""
    for activity in np.unique(log.activity[log.suspended > 0]).tolist():
        rows = np.flatnonzero((log.activity == activity) & (log.suspended > 0))
        closed = staffing.calendar_of(activity).closed_between(log.start[rows], log.end[rows])
        rows = rows[log.suspended[rows] > 1.05 * closed]
        staffing.least_delay[rows] += log.suspended[rows]
        staffing.most_delay[rows] += log.suspended[rows]


def _complete_work(log: Log, staffing: Staffing, is_broken_off: Flags) -> None:
    """Work that a deadline broke off would have taken longer. Each piece keeps its rank among its activity's."""
    for activity in np.unique(log.activity[is_broken_off]).tolist():
        rows = np.flatnonzero(log.activity == activity)
        rows = rows[np.argsort(staffing.work[rows])]
        seen = staffing.work[rows]
        staffing.work[rows] = with_tail(seen, np.where(is_broken_off[rows], np.inf, seen))


def _resolution(log: Log) -> float:
    """The seconds to which the log's times are rounded."""
    times = log.end[evenly(len(log), 2000)]
    return next(
        (step for step in (DAY, 3600, 60, 1) if share(np.abs(times - (times / step).round() * step) < 1e-3) > 0.95),
        0.001,
    )
