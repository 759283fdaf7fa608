"""Divides each wait into outside delay and time in which nobody was available, as far as the log can show that."""

from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key
from modeler.exchange.logs.discovery.calendars import HOUR, SLOT
from modeler.exchange.logs.discovery.conditions.attributes import Attributes
from modeler.exchange.logs.discovery.resources.jobs import occupancy
from modeler.exchange.logs.discovery.resources.pool_behaviour import StaffedPool
from modeler.exchange.logs.discovery.resources.staffing import Staffing
from modeler.exchange.logs.discovery.waits.batch_rules import BatchQueue, BatchRule, Departures
from modeler.exchange.logs.log import Floats, Log

_ONE_UNIT = np.ones(1, np.int64)


class DelayBounds(NamedTuple):
    """For each piece of work: the least and the most seconds that its outside delay can have been."""

    least: Floats
    most: Floats
    still_full: Floats
    """For how many seconds after its start its pool had no unit free, where the queue's order shows nothing."""
    batch_rules: dict[int, dict[int, BatchRule]]
    """For each activity that forms batches: its `BatchQueue.rules`."""


def find_delay_bounds(log: Log, ready: Floats, staffing: Staffing, attributes: Attributes) -> DelayBounds:
    """`ready` is when each piece of work could have begun as far as the order of its case goes."""
    ready = np.minimum(ready, log.start)
    entries = _EntryTimes(log.start.copy(), log.start.copy(), np.full(len(log), np.inf))
    for staffed in staffing.pools:
        entries.narrow(staffed, log, staffing)
    for activity in (each for each, its in staffing.needs.items() if len(its) > 1):
        rows = np.flatnonzero(log.activity == activity)
        entries.earliest[rows] = np.minimum(entries.earliest[rows], staffing.last_free(activity, entries.latest[rows]))
    earliest = np.minimum(entries.earliest, entries.latest)
    for activity, hours in staffing.fixed_times.items():
        at = log.activity == activity
        earliest[at] = hours.last_open(earliest[at] - SLOT)
    offered = np.fmax(staffing.scheduled, ready)
    is_explained = earliest <= staffing.enabled + log.resolution / 2
    is_known = is_explained & ~np.isnan(staffing.scheduled)
    least, most = np.where(is_explained, offered, earliest), np.where(is_known, offered, entries.latest)
    still_full, rules = np.where(is_known | np.isinf(entries.still_full), 0, entries.still_full), {}
    for activity, batches in staffing.batches.items():
        rows, leaders = batches.rows, batches.leaders
        if staffing.forms_batches(activity):
            amounts = attributes.quantities[batches.amount][log.case[rows]] if batches.amount else np.ones(len(rows))
            latest = entries.latest[leaders]
            times = np.minimum(earliest[leaders], staffing.last_free(activity, latest)), latest
            seen = Departures(*times, batches.key_codes(log), offered[rows], amounts)
            tolerance = batches.tolerance(log)
            queue = BatchQueue(batches, seen, tolerance, HOUR if activity in staffing.fixed_times else tolerance)
            (least[rows], most[rows]), still_full[rows], rules[activity] = queue.entries(), 0, queue.rules()
        else:
            for each in (least, most, still_full):
                each[rows] = batches.for_members(each[leaders])
    suspended = _suspensions(log, staffing)
    return DelayBounds(least - ready + suspended, most - ready + suspended, still_full, rules)


class _EntryTimes(NamedTuple):
    """For each piece of work: the times between which it joined its queue, as far as the pools so far show."""

    earliest: Floats
    """The last time before its start at which it could have started, had it been there."""
    latest: Floats
    """The start of its changeover, or what its turn shows."""
    still_full: Floats

    def narrow(self, staffed: StaffedPool, log: Log, staffing: Staffing) -> None:
        rows, jobs, capacity = staffed.rows, staffed.jobs, staffed.capacity
        activity, work = log.activity[rows], jobs.end - jobs.start
        self.latest[rows] = np.minimum(self.latest[rows], jobs.clock_start)
        full_since, full_for = (capacity.full_since if staffed.is_resource else jobs.start).copy(), np.zeros(len(rows))
        if capacity.is_limit and not (capacity.absences or staffed.entry_bounds):
            full_for = capacity.occupancy.full_for(jobs.start, work)
        keeps_to_one = np.isin(activity, list(staffing.same_person))
        for member, at in members_by_key(jobs.person).items() if keeps_to_one.any() else ():
            away = capacity.roster.days_off(member, jobs.calendar) if capacity.roster else None
            own = occupancy(jobs.only(at), jobs.end[at] + staffed.tolerance, _ONE_UNIT, away)
            at = at[keeps_to_one[at]]
            full_since[at], full_for[at] = own.full_since(jobs.start[at]), own.full_for(jobs.start[at], work[at])
        earliest = jobs.calendar.clock(np.where(staffed.is_prompt, jobs.enabled, full_since) - 1e-3, "left")
        if bounds := staffed.entry_bounds:
            at = np.flatnonzero(np.isin(activity, list(bounds.delayed)))
            earliest[at] = np.maximum(earliest, bounds.earliest(jobs.clock_start))[at]
            by_turn = bounds.latest(jobs.clock_start[at])
            self.latest[rows[at]] = np.clip(by_turn, staffing.enabled[rows[at]], self.latest[rows[at]])
        queues = ~np.isin(activity, staffing.kept_for(staffed))
        if staffed.is_resource or staffed.waits_for_opening:
            seconds = (jobs.calendar.clock(jobs.start + full_for, "right") - jobs.clock_start) * (full_for > 0)
            np.minimum.at(self.still_full, rows[queues], np.maximum(seconds[queues], 0))
            np.minimum.at(self.earliest, rows[queues], earliest[queues])
        if capacity.entries is not None:
            at = np.flatnonzero(~keeps_to_one)
            self.earliest[rows[at]] = self.latest[rows[at]] = capacity.entries[at]
            self.still_full[rows[at]] = 0


def _suspensions(log: Log, staffing: Staffing) -> Floats:
    """Time for which work was suspended or left for later is a delay too, unless by closed hours or preemption."""
    suspended, delays = log.suspended.copy(), np.zeros(len(log))
    for pool in staffing.pools:
        np.maximum.at(suspended, pool.rows, pool.left_for_later)
    preempted = [log.activity[each.rows] for each in staffing.pools if each.preemption]
    for activity in set(log.activity[suspended > 0].tolist()).difference(*preempted):
        rows = np.flatnonzero((log.activity == activity) & (suspended > 0))
        closed = staffing.calendar_of(activity).closed_between(log.start[rows], log.end[rows])
        delays[rows] = suspended[rows] * (suspended[rows] > 1.05 * closed)
    return delays
