"""Finds work that goes back to whoever did an earlier activity of the case, as a patient sees the same doctor."""

import networkx as nx
import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key, share
from modeler.exchange.logs.discovery.graph import START, Node, Routes
from modeler.exchange.logs.discovery.pools import Pool
from modeler.exchange.logs.log import NOBODY, Log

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


def find_back_to_back(log: Log, routes: Routes, activities: list[int], resolution: float) -> dict[int, int]:
    """For each of a pool's `activities` that whoever did another of them does at once: that other one.

    Work that a deadline can break off is left alone.
    """
    broken_off = {activity for each in routes.deadlines if each.interrupts for activity in each.until_end}
    found = {}
    for (source, target), steps in routes.steps.items():
        pair = {source.number, target.number}.intersection(activities) - broken_off
        is_pair = source.kind == target.kind == "activity" and len(pair) == 2
        if is_pair and sum(to == target for _, to in routes.steps) == 1:
            rows = steps.rows[log.activity[steps.rows - 1] == source.number]
            is_same = (log.resource[rows] == log.resource[rows - 1]) & (log.resource[rows] != NOBODY)
            at_once = (is_same & (log.start[rows] - log.end[rows - 1] <= resolution)).sum()
            if at_once >= max(_FEWEST, _NEARLY_ALWAYS * len(steps.rows)):
                found[target.number] = source.number
    return found
