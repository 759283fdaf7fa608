"""Finds work that goes back to the unit of an earlier step, as to the same doctor, or for which that unit is kept."""

from typing import NamedTuple

import networkx as nx
import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key, share
from modeler.exchange.logs.discovery.resources.batches import Batches, stand_for_work
from modeler.exchange.logs.discovery.resources.pools import Pool
from modeler.exchange.logs.discovery.routing.graph import START, Node, Routes
from modeler.exchange.logs.log import Floats, Log

_FEWEST, _NEARLY_ALWAYS, _BY_CHANCE = 20, 0.97, 0.75


def find_continuity(log: Log, routes: Routes, pool: Pool, activities: list[int]) -> dict[int, int]:
    """For those of a pool's `activities` that keep to one person: the activity at which the case got that person.

    Every way to the activity passes that one, outside parallel branches.
    """
    shares = np.bincount(pool.person) / len(pool.person)
    if len(activities) < 2 or (shares**2).sum() > _BY_CHANCE:
        return {}
    dominators = nx.immediate_dominators(nx.DiGraph(list(routes.steps)), START)
    places = members_by_key(log.activity[pool.rows])
    found: dict[int, int] = {}
    for activity in activities:
        node, at = Node("activity", activity), places[activity]
        while (node := dominators.get(node, START)) != START:
            if node.kind == "activity" and node.number in activities:
                person, before = np.full(len(log.firsts), -1), places[node.number]
                person[log.case[pool.rows[before]]] = pool.person[before]
                is_same = person[log.case[pool.rows[at]]] == pool.person[at]
                if len(at) >= _FEWEST and share(is_same) >= _NEARLY_ALWAYS:
                    found[activity] = node.number
    return {activity: first for activity, first in found.items() if first not in found}


class Kept(NamedTuple):
    """Work for which its case keeps the unit that did its work before."""

    after: dict[int, list[int]]
    """For each such activity: those that lead to it."""
    until: Floats
    """For each of the pool's rows: when the next work started for which its unit was kept, or else its own end."""


def find_kept(log: Log, routes: Routes, pool: Pool, activities: list[int], batches: dict[int, Batches]) -> Kept:
    """Those of a pool's `activities` that follow others of them with the same unit, which does nothing in between.

    Work that a deadline can break off is left alone. A batch keeps a unit only while it stays together.
    """
    allowed = set(activities).difference(*(each.until_end for each in routes.deadlines if each.interrupts))
    is_job = stand_for_work(log, batches)
    order = np.lexsort((log.start[pool.rows], pool.person))
    rows = pool.rows[order := order[is_job[pool.rows[order]]]]
    is_kept = log.continues.copy()
    is_kept[rows[1:]] |= (np.diff(rows) == 1) & (np.diff(log.case[rows]) == 0) & (np.diff(pool.person[order]) == 0)
    after, until = {}, log.end.copy()
    for activity in sorted(allowed):
        ways = {source: steps.rows for (source, to), steps in routes.steps.items() if to == Node("activity", activity)}
        before = allowed - {activity} if activity in batches else allowed - {activity, *batches}
        is_formed = activity in batches and batches[activity].formed_at == activity
        if ways and not is_formed and all(each.kind == "activity" and each.number in before for each in ways):
            own = np.concatenate([rows[is_job[rows]] for rows in ways.values()])
            if len(kept := own[is_kept[own]]) >= max(_FEWEST, _NEARLY_ALWAYS * len(own)):
                after[activity] = [each.number for each in ways]
                until[kept - 1] = np.maximum(log.start[kept], log.end[kept - 1])
    return Kept(after, until[pool.rows])
