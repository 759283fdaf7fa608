"""Finds queues that cases leave because they have waited too long, and estimates their patience."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import stats

from modeler.exchange.logs.discovery.arrays import commonest_by_key, evenly, members_by_key, share
from modeler.exchange.logs.discovery.calendars import INSTANT
from modeler.exchange.logs.discovery.conditions.divisions import Sample
from modeler.exchange.logs.discovery.resources.pool_behaviour import StaffedPool
from modeler.exchange.logs.discovery.resources.pools import Need
from modeler.exchange.logs.discovery.resources.priorities import OLDEST_FIRST, Order
from modeler.exchange.logs.discovery.resources.staffing import Staffing
from modeler.exchange.logs.discovery.routing.graph import END, Node, Routes, Steps, Timeout
from modeler.exchange.logs.discovery.waits.censoring import THOROUGH, uncensored
from modeler.exchange.logs.discovery.waits.delay_bounds import DelayBounds
from modeler.exchange.logs.log import Flags, Floats, Indexes, Log, left_before

_FEWEST, _MOST_CASES = 10, 20_000
_MOST_ARRIVALS = 0.8
"""The share of an activity's work that must come from places from which cases also leave."""
_RARER_STEP, _RARER_END, _BY_CHANCE = 0.2, 0.7, 0.001
"""Without a queue, cases must go to a step, or end, at most this share as often, with this chance of it being noise."""
_STRAY = 0.1
"""Up to this share of those who left may seem to have had no patience, and still count as giving up."""
_JUST_OVER = 0.002
"""The seconds by which the patience of a case that was served is at least longer than its wait."""
_UNKNOWN = -1

Pools = list[StaffedPool]


class _Team(NamedTuple):
    """The pools that serve one queue of an activity."""

    pools: Pools
    work: Indexes
    """The rows of the log that they did there."""
    serves: Flags
    """For each case: whether this is its queue."""


def add_timeouts(log: Log, routes: Routes, staffing: Staffing, bounds: DelayBounds) -> None:
    """Where cases go elsewhere than to an activity mostly if it has a queue, sends them there to time out.

    An event that is named as leaving an activity's queue is taken at its word.
    """
    queues, waits = dict(_queues(staffing)), log.start - staffing.enabled
    nodes = {name: Node("activity", number) for number, name in enumerate(log.activity_names)}
    for queue in queues:
        target = nodes.get(left_before(log.activity_names[queue.number]))
        if target and (forks := _forks(routes, queue, target)):
            served, left = _sampled(_rows(routes, forks, queue), _rows(routes, forks, target))
            _reroute(routes, queue, target, _patience(waits[served], waits[left], waits[left]))
    for queue, pools in queues.items():
        if queue in routes.timeouts or len(staffing.needs[queue.number]) > 1:
            continue
        sources = [source for source, target in routes.steps if target == queue]
        others = dict.fromkeys(target for source, target in routes.steps if source in sources and target != queue)
        teams = _teams(log, staffing.needs[queue.number][0], pools, queue)
        for target in others:
            is_way_out = target.kind in ("end", "activity") and not _uses(staffing, target, pools)
            if is_way_out and (patience := _inferred_patience(log, routes, bounds, teams, queue, target)) is not None:
                _reroute(routes, queue, target, patience)
                break


def _queues(staffing: Staffing) -> Iterator[tuple[Node, Pools]]:
    """Each activity whose work queues singly, and the pools that it may use."""
    for activity, needs in staffing.needs.items():
        pools = [staffing.pools[number] for need in needs for number in need.pools]
        if activity not in {*staffing.batches, *staffing.kept} and any(pool.capacity.is_limit for pool in pools):
            yield Node("activity", activity), pools


def _teams(log: Log, need: Need, pools: Pools, queue: Node) -> list[_Team]:
    """An activity has one queue, unless attributes say for each case, served or not, which pools it waits for."""
    if need.assignment and (eligibility := need.assignment.eligibility):
        of_case, rows = eligibility.division.groups(Sample(np.arange(len(log.firsts))).values), need.assignment.rows
        return [
            _Team([pools[each] for each in places], rows[of_case[log.case[rows]] == group], of_case == group)
            for group, places in eligibility.pools.items()
        ]
    if not (need.assignment and (attribute := need.assignment.attribute)):
        return [_Team(pools, np.flatnonzero(log.activity == queue.number), np.ones(len(log.firsts), bool))]
    rows, places = need.assignment.rows, need.assignment.places
    usual = commonest_by_key(attribute.codes[log.case[rows]], places)
    of_case = usual[np.minimum(attribute.codes, len(usual) - 1)]
    return [_Team([pool], rows[places == place], of_case == place) for place, pool in enumerate(pools)]


def _uses(staffing: Staffing, node: Node, pools: Pools) -> bool:
    needs = staffing.needs.get(node.number, ()) if node.kind == "activity" else ()
    return any(staffing.pools[number] is pool for need in needs for number in need.pools for pool in pools)


def _forks(routes: Routes, queue: Node, target: Node) -> list[Node]:
    """The places from which cases go to both."""
    return [source for source, each in routes.steps if each == queue and (source, target) in routes.steps]


def _sampled(served: Indexes, left: Indexes) -> tuple[Indexes, Indexes]:
    kept = min(1, _MOST_CASES / (len(served) + len(left)))
    served, left = (rows[evenly(len(rows), int(kept * len(rows)) + 1)] for rows in (served, left))
    return served, left


def _rows(routes: Routes, sources: list[Node], target: Node) -> Indexes:
    return np.concatenate([routes.steps[source, target].rows for source in sources])


def _inferred_patience(
    log: Log, routes: Routes, bounds: DelayBounds, teams: list[_Team], queue: Node, target: Node
) -> Floats | None:
    """The patience, if those that go to `target` did so because of the queue.

    Of one that just ends, the log shows only that it did not wait as long as it would have had to.
    """
    forks = _forks(routes, queue, target)
    served, left = _rows(routes, forks, queue), _rows(routes, forks, target)
    everyone = np.flatnonzero(log.activity == queue.number)
    offered_at, order = partial(_offered_waits, log, routes, teams), teams[0].pools[0].order
    if target == END:  # Those whose turn had not come when the log ends may still be waiting.
        left = left[log.end[left] + offered_at(order, log.case[left], log.end[left]) <= log.start[everyone].max()]
    if min(len(served), len(left)) < _FEWEST or len(served) < _MOST_ARRIVALS * len(everyone):
        return None
    served, left = _sampled(served, left)
    came = log.end[left] if target == END else routes.ready[left]
    faced = offered_at(None, log.case[left], came), offered_at(None, log.case[served], routes.ready[served])
    ahead = _ahead(teams, log.case[left], came), _ahead(teams, log.case[served], routes.ready[served])
    if not (_is_caused_by(*faced, _RARER_END if target == END else _RARER_STEP) and _is_greater(*ahead)):
        return None
    waits = log.start[served] - routes.ready[served]
    if target == END:
        return _patience(waits, np.zeros(len(left)), offered_at(order, log.case[left], came))
    return _patience(waits, bounds.least[left], bounds.most[left])


def _patience(of_served: Floats, least: Floats, most: Floats) -> Floats:
    """A sample of how many seconds cases wait. Those who left waited between `least` and `most`.

    One that was served would have waited longer than it did.
    """
    waits = of_served + _JUST_OVER
    return uncensored(np.append(least, waits), np.append(most, np.full(len(waits), np.inf)), THOROUGH)


def _offered_waits(
    log: Log, routes: Routes, teams: list[_Team], order: Order | None, cases: Indexes, times: Floats
) -> Floats:
    """The longest that cases which came at these times would wait among their teams' work.

    That is until a unit was idle, or until work started that had the same rank in `order`, and a later turn.
    """
    begins, ranks = times.copy(), _ranks(log, order)
    turns, own_turns = (log.case, cases) if order == OLDEST_FIRST else (routes.ready, times)
    for pools, work, serves in teams:
        own = np.flatnonzero(serves[cases])
        begins[own] = np.min([_next_idle(pool, times[own]) for pool in pools], axis=0)
        for rank, places in members_by_key(ranks[cases[own]]).items():
            at, peers = own[places], work[(ranks[log.case[work]] == rank) & (rank != _UNKNOWN)]
            peers = peers[np.argsort(turns[peers])]
            next_start = np.append(np.minimum.accumulate(log.start[peers][::-1])[::-1], np.inf)
            begins[at] = np.minimum(begins[at], next_start[np.searchsorted(turns[peers], own_turns[at])])
    return np.asarray(np.maximum(begins - times, 0))


def _ahead(teams: list[_Team], cases: Indexes, times: Floats) -> Floats:
    """How many jobs waited just before these cases came, less the idle units. Those who leave by chance see no more."""
    found = np.zeros(len(times))
    for team in teams:
        for pool in team.pools:
            state = pool.capacity.occupancy
            before = np.maximum(np.searchsorted(state.times, pool.hours.calendar.working(times) - INSTANT) - 1, 0)
            found += (state.waiting - state.idle)[before] * team.serves[cases]
    return found


def _next_idle(pool: StaffedPool, times: Floats) -> Floats:
    state, calendar = pool.capacity.occupancy, pool.hours.calendar
    working = calendar.working(times)
    idle = np.maximum(state.next_idle()[np.maximum(np.searchsorted(state.times, working, "right") - 1, 0)], working)
    return calendar.clock(idle, "right")


def _ranks(log: Log, order: Order | None) -> Indexes:
    """A number for each case, which those share that are served in turn."""
    if order is None or order.rule == "fifo" or order == OLDEST_FIRST:
        return np.zeros(len(log.firsts), np.int64)
    if order.attribute is None or not order.attribute.categories:
        return np.full(len(log.firsts), _UNKNOWN)
    values = log.attributes[order.attribute.heading]
    return np.where(values == "" if values.dtype == object else np.isnan(values), _UNKNOWN, order.attribute.codes)


def _is_caused_by(of_leavers: Floats, of_served: Floats, rarer: float) -> bool:
    """Whether those that left faced longer waits, and few of them one of the shortest."""
    shortest = np.percentile(np.append(of_leavers, of_served), 10) + _JUST_OVER
    is_rare = share(of_leavers <= shortest) <= rarer * share(of_served <= shortest)
    return is_rare and _is_greater(of_leavers, of_served)


def _is_greater(one: Floats, other: Floats) -> bool:
    return bool(stats.mannwhitneyu(one, other, alternative="greater").pvalue < _BY_CHANCE)


def _reroute(routes: Routes, queue: Node, target: Node, patience: Floats) -> None:
    """Sends those who left to the queue, which they leave by a timeout. Those without any patience keep their way."""
    forks = _forks(routes, queue, target)
    leavers = len(_rows(routes, forks, target))
    at_once = share(patience == 0) * (leavers + len(_rows(routes, forks, queue))) / leavers
    kept_share, count = min(at_once, 1) * (at_once > _STRAY), 0
    for source in forks:
        left, served = routes.steps.pop((source, target)), routes.steps[source, queue]
        if len(kept := evenly(len(left.cases), int(kept_share * len(left.cases)))):
            routes.steps[source, target] = Steps(left.cases[kept], left.rows[kept])
        routes.steps[source, queue] = Steps(np.append(served.cases, np.delete(left.cases, kept)), served.rows)
        count += len(left.cases) - len(kept)
    routes.timeouts[queue] = Timeout(target, patience[patience > 0] if kept_share else patience, count)
