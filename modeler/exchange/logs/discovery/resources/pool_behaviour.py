"""Finds how one pool works: its hours, units, changeovers, queue order and preemption."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from modeler.exchange.logs.discovery.arrays import highest_before, members_by_key, share
from modeler.exchange.logs.discovery.calendars import ALWAYS, Calendar
from modeler.exchange.logs.discovery.conditions.attributes import Attributes
from modeler.exchange.logs.discovery.resources.capacity import Capacity, find_capacity
from modeler.exchange.logs.discovery.resources.changeovers import Changeovers, find_changeovers
from modeler.exchange.logs.discovery.resources.concurrency import names_individuals
from modeler.exchange.logs.discovery.resources.continuity import Kept
from modeler.exchange.logs.discovery.resources.hidden_absences import Entrants
from modeler.exchange.logs.discovery.resources.jobs import Jobs
from modeler.exchange.logs.discovery.resources.pools import Pool
from modeler.exchange.logs.discovery.resources.preemption import Preemption, find_preemption
from modeler.exchange.logs.discovery.resources.priorities import Order, Waiting, find_order
from modeler.exchange.logs.discovery.resources.rosters import find_roster
from modeler.exchange.logs.discovery.resources.shifts import Hours, find_hours, working_seconds
from modeler.exchange.logs.discovery.resources.units import find_units, tolerance_for, with_spare_units
from modeler.exchange.logs.discovery.waits.promptness import find_promptness
from modeler.exchange.logs.discovery.waits.queue_entries import EntryBounds, find_entry_bounds
from modeler.exchange.logs.log import Flags, Floats, Indexes, Log
from modeler.exchange.logs.reading.resource_columns import EQUIPMENT
from modeler.tables.header import heading_key

_TOGETHER, _HARDLY_ANY, _MOSTLY_ALONE = 0.9, 0.05, 0.5
_BATCHED = 1.5
"""A pool works on batches if its jobs have more cases than this, on average."""
_DELAYED, _DELAYED_EDGE = 0.05, 0.15
"""A pool's work, or that on one edge, has delays if this share of it was left while a unit was free."""


@dataclass(frozen=True)
class LoggedWork:
    """What is known of a log's work before its pools are looked at. The arrays have an entry for each piece."""

    log: Log
    is_job: Flags
    """False for all but one member of each batch."""
    enabled: Floats
    """When it could have joined its queue."""
    offered: Floats
    """The same, but for a batch when its first case could have."""
    active: Floats
    """For how many seconds it was under way and not suspended."""
    common: Calendar
    """When the process as a whole is at work."""
    edge: Indexes
    """A number for the edge of the process graph by which it came."""
    attributes: Attributes
    pools: list[Pool]

    @cached_property
    def has_one_pool(self) -> Flags:
        rows = np.concatenate([each.rows for each in self.pools])
        return np.asarray(np.bincount(rows, minlength=len(self.log)) == 1)

    def depends_on(self, pool: Pool) -> Flags:
        """Marks the work that shows a pool's stops. It needs no other, except such as rooms, which never work alone."""
        alone = self.has_one_pool
        if share(alone[pool.rows]) <= _HARDLY_ANY:
            return alone
        others = [each.rows for each in self.pools if each is not pool and share(alone[each.rows]) > _HARDLY_ANY]
        return ~np.isin(np.arange(len(self.log)), np.concatenate([pool.rows[:0], *others]), kind="table")


@dataclass(frozen=True)
class StaffedPool:
    """A pool, with how it works."""

    pool: Pool
    rows: Indexes
    """The work of the log that it did, with one member of each batch."""
    jobs: Jobs
    """The same work, from the start of any changeover."""
    work: Floats
    """The seconds of work in each."""
    left_for_later: Floats
    """The seconds for which each lay with a member who was off while others worked."""
    is_prompt: Flags
    """Whether each is known to have had no outside delay."""
    hours: Hours
    capacity: Capacity
    changeovers: Changeovers | None
    order: Order | None
    entry_bounds: EntryBounds | None
    preemption: Preemption | None
    waits_for_opening: bool
    tolerance: float
    """The seconds within which one of its jobs counts as following another at once."""

    @property
    def is_resource(self) -> bool:
        """False for work that names nobody and never queues, which needs no resource."""
        return bool(self.pool.members) or self.capacity.is_limit


def find_behaviour(
    pool: Pool, logged: LoggedWork, kept: Kept, same_person: list[int], begun: Floats | None = None
) -> StaffedPool:
    """`same_person` has the activities that wait for one member, and so also while others are free.

    `begun` is when a unit took up each job, if that was always before its start.
    """
    log, attributes, is_named = logged.log, logged.attributes, bool(pool.members)
    rows, person = pool.rows[logged.is_job[pool.rows]], pool.person[logged.is_job[pool.rows]]
    since, start, end = logged.enabled[rows], log.start[rows], log.end[rows]
    activity, case = log.activity[rows], log.case[rows]
    taken_up = start if begun is None else begun
    hours = find_hours(log, rows, logged.offered[rows], taken_up, logged.common) if log.has_dates else Hours()
    calendar = hours.calendar
    roster = find_roster(start, end, person, calendar) if log.has_dates else None
    left = roster.left_for_later(start, end, person, calendar) if roster else np.zeros(len(rows))
    work = np.minimum.reduce([working_seconds(hours, start, end), logged.active[rows], end - start - left])
    is_suspended = (log.suspended[rows] > 0) | (left > 0)
    end = kept.until[logged.is_job[pool.rows]]
    own_free, others_free = _last_freed(pool, logged, rows)
    in_queue_since = np.where(others_free > own_free, np.clip(others_free, since, start), since)
    in_queue_since = np.where(np.isin(activity, list(kept.after)), start, in_queue_since)
    whole = Jobs.by_clock(in_queue_since, start, end, person, case, calendar)
    jobs = whole.ended_at(np.where(is_suspended, start + work, end))
    tolerance = tolerance_for(jobs, log.resolution)
    preemption = find_preemption(whole, activity, attributes, tolerance) if is_named else None
    jobs = whole if preemption else jobs
    changeovers = find_changeovers(jobs, work, activity, attributes, tolerance) if is_named else None
    if changeovers and changeovers.times.is_in_work:
        work = work - changeovers.times.seconds
    elif changeovers:
        jobs = jobs.begun_sooner(changeovers.times.seconds)
        if changeovers.is_for_each_job and begun is None and calendar != ALWAYS:
            begun = calendar.next_open(start - changeovers.times.seconds)
            return find_behaviour(pool, logged, kept, same_person, begun)
    levels = preemption.job_levels if preemption else None
    may_pass = np.isin(activity, [*kept.after, *same_person]) | (levels > 0 if levels is not None else False)
    classes = [each.codes[case] for each in attributes.all if each.categories]
    classes += [person, *(each * (person.max() + 1) + person for each in classes)] if same_person else []
    is_first = (rows == log.firsts[case]) & np.isnan(log.scheduled[rows])
    waits = find_promptness(jobs, since, logged.edge[rows], classes, may_pass, is_first, tolerance)
    is_prompt = waits.is_prompt & logged.depends_on(pool)[rows] & is_named
    units = find_units(jobs, tolerance, is_named, levels, roster, waits, names_individuals(pool.members))
    if is_named and levels is None and share(logged.has_one_pool[rows]) < _MOSTLY_ALONE:
        units = with_spare_units(jobs, units)
    is_plain = logged.has_one_pool[rows] & is_named & ~may_pass
    are_batches = len(pool.rows) > _BATCHED * len(rows)
    entrants = Entrants(since, logged.edge[rows], is_prompt & ~may_pass, is_plain, are_batches)
    capacity = find_capacity(jobs, entrants, units, levels, tolerance)
    if (is_named or capacity.is_limit) and not (preemption and is_suspended.any()):
        work = work * capacity.attention
    queued = np.flatnonzero(~np.isin(activity, list(kept.after)))
    waiting = Waiting(since, jobs.clock_start, activity, case, changeovers, queued[~is_first[queued]], others_free)
    is_delayed = capacity.full_since > jobs.enabled + tolerance
    order = _order(waiting, is_delayed, logged.edge[rows], attributes) if capacity.is_limit else None
    bounds = None
    if capacity.is_limit and not (capacity.absences or preemption) and (order is None or order.rule == "fifo"):
        at = queued[~np.isin(activity[queued], same_person)]
        bounds = find_entry_bounds(jobs.only(at), since[at], activity[at], capacity.occupancy, order, tolerance)
    is_closed = ~calendar.contains(since)
    # Work that needs other pools too does not show this one's stops, but they explain its waits.
    waits_in_stops = waits.is_prompt & ~logged.has_one_pool[rows] & bool(capacity.absences or capacity.daily_breaks)
    return StaffedPool(
        pool=pool,
        rows=rows,
        jobs=jobs,
        work=work,
        left_for_later=left,
        is_prompt=capacity.is_prompt | (is_prompt & may_pass) | waits_in_stops,
        hours=hours,
        capacity=capacity,
        changeovers=changeovers,
        order=bounds.order if bounds else order,
        entry_bounds=bounds,
        preemption=preemption,
        waits_for_opening=share(jobs.clock_start[is_closed] > since[is_closed]) > 0.5,
        tolerance=tolerance,
    )


def without_shared_wrap_up(log: Log, pools: list[StaffedPool]) -> list[StaffedPool]:
    """A doctor who waits while the room is cleaned has the same pauses as the room, but they are only the room's.

    Of two pools that mostly work together, they are of the one that is equipment by its heading, or else of that for
    which work more often waited alone.
    """
    found = list(pools)
    for one, other in combinations([at for at, each in enumerate(pools) if each.capacity.wrap_up], 2):
        first, second = pools[one], pools[other]
        _, in_first, in_second = np.intersect1d(first.rows, second.rows, return_indices=True)
        gaps, others = first.jobs.gaps()[in_first], second.jobs.gaps()[in_second]
        alone = (gaps < others - first.tolerance).sum(), (others < gaps - first.tolerance).sum()
        headings = (heading_key(log.resource_columns.get(each.pool.members[0], "")) for each in (first, second))
        claims = list(zip((bool(EQUIPMENT.search(each)) for each in headings), alone, strict=True))
        idle = one if claims[0] < claims[1] else other
        if len(in_first) >= _TOGETHER * len(pools[idle].rows):
            found[idle] = replace(pools[idle], capacity=replace(pools[idle].capacity, wrap_up=None))
    return found


def _order(waiting: Waiting, is_delayed: Flags, edge: Indexes, attributes: Attributes) -> Order | None:
    """Later work also passes delayed work, which is no reason to take the last first, and may hide another order.

    `is_delayed` marks the jobs that were left while a unit was free. Others on their edges may have had delays too.
    """
    order = find_order(waiting, attributes)
    if order and order.rule == "lifo" and share(is_delayed) > _DELAYED:
        order = None
    delayed = [each for each, at in members_by_key(edge).items() if share(is_delayed[at]) > _DELAYED_EDGE]
    if (order and not order.priorities) or not (may_be_delayed := is_delayed | np.isin(edge, delayed)).any():
        return order
    other = find_order(waiting._replace(queued=waiting.queued[~may_be_delayed[waiting.queued]]), attributes)
    return other if other and other.rule != "lifo" and not (order and other.priorities) else order


def _last_freed(pool: Pool, logged: LoggedWork, rows: Indexes) -> tuple[Floats, Floats]:
    """For some of a pool's work: when its own member became free, and those of other pools who took part, or -inf."""
    log = logged.log
    own, others = np.full((2, len(log)), -np.inf)
    is_own = np.zeros(len(log), bool)
    is_own[rows] = True
    sharing = [each for each in logged.pools if is_own[each.rows].any()]
    for each in sharing if len(sharing) > 1 else ():
        work = each.rows[order := np.lexsort((log.start[each.rows], each.person))]
        np.maximum.at(own if each is pool else others, work, highest_before(each.person[order], log.end[work]))
    return own[rows], others[rows]
