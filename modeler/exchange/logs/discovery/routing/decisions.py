"""Finds how cases choose between the edges that leave each node: by chance, by attributes, or by earlier steps."""

from collections import Counter

import networkx as nx
import numpy as np

from modeler.exchange.logs.discovery.conditions.attributes import Attributes, Fact
from modeler.exchange.logs.discovery.conditions.decision_trees import explain_choice
from modeler.exchange.logs.discovery.conditions.divisions import Sample
from modeler.exchange.logs.discovery.routing.graph import END, START, Node, Routes
from modeler.exchange.logs.discovery.routing.route_chain import Decision, RouteChain
from modeler.exchange.logs.log import Floats

_STRAY = 0.005
"""A smaller share of a group's cases is taken for none."""
_MOST_COUNTS = 6
_MOST_MOVED = 0.02
"""The share of all visits that may move to other nodes because decisions depend on earlier steps."""


def find_decisions(routes: Routes, attributes: Attributes) -> dict[Node, Decision]:
    """A decision for each node that cases reach, but the end. No condition keeps a case in a loop for ever."""
    edges = sorted(routes.steps, key=lambda edge: -len(routes.steps[edge].cases))
    graph: nx.DiGraph[Node] = nx.DiGraph(edges)
    targets = {node: list(graph[node])[::-1] for node in graph}
    graph.add_edges_from(routes.early_exits())
    nodes = [node for node in nx.bfs_tree(graph, START) if node != END]
    in_loops = {node for part in nx.strongly_connected_components(graph) if len(part) > 1 for node in part}
    in_loops |= set(nx.nodes_with_selfloops(graph))
    plain, used = {}, list(attributes.used)
    recalling: dict[Node, Decision] = {}
    """Those that earlier steps explain better."""
    for node in nodes:
        plain[node] = decision = _decision(routes, node, targets[node], list(attributes.all), used)
        earlier = {each.number for each in nx.ancestors(graph, node) | {node} if each.kind == "activity"}
        counts = [each for each in attributes.visit_counts.values() if each.activity in earlier]
        if counts and not routes.is_in_section(node):
            decision = _decision(routes, node, targets[node], [*attributes.all, *counts], used)
            recalling |= {node: decision} if decision.counts else {}
        used += decision.facts
    plain = _without_traps(plain, in_loops, routes)
    decisions = _with_earlier_steps(plain, recalling, routes)
    attributes.use(*(fact for each in decisions.values() for fact in each.facts))
    return decisions


def _decision(routes: Routes, node: Node, targets: list[Node], facts: list[Fact], used: list[Fact]) -> Decision:
    ways = [routes.steps[node, target] for target in targets]
    counts = np.array([len(each.cases) for each in ways])
    by_chance = Decision(targets, np.maximum(counts, 0.5) / np.maximum(counts, 0.5).sum())
    if len(ways) == 1 or node.kind == "split":
        return by_chance
    rows = np.concatenate([each.rows + (target == END) for each, target in zip(ways, targets, strict=True)])
    cases, taken = np.concatenate([each.cases for each in ways]), np.arange(len(ways)).repeat(counts)
    is_whole = ~routes.began_before[cases]
    sample, taken = Sample(cases, rows if len(rows) == len(cases) else None).only(is_whole), taken[is_whole]
    if not (found := explain_choice(sample.known(facts), used, sample, taken)):
        return by_chance
    groups, row = np.unique(found.division.groups(sample.values), return_inverse=True)
    table = np.zeros((len(groups), len(ways)))
    np.add.at(table, (row, taken), 1)
    table *= table >= _STRAY * table.sum(axis=1, keepdims=True)
    shares = {int(groups[at]): table[at] / table[at].sum() for at in np.argsort(table.sum(axis=1), kind="stable")}
    return Decision(targets, by_chance.overall, found.division, shares, found.share * len(taken))


def _without_traps(decisions: dict[Node, Decision], in_loops: set[Node], routes: Routes) -> dict[Node, Decision]:
    """Leaves to chance the decisions in a loop that some kind of case could enter and never leave."""
    while suspects := {node for node in in_loops if decisions.get(node) and decisions[node].division}:
        if not (trapped := suspects & RouteChain(decisions, routes).stuck_at()):
            break
        decisions = decisions | {node: Decision(*decisions[node][:2]) for node in trapped}
    return decisions


def _with_earlier_steps(
    plain: dict[Node, Decision], recalling: dict[Node, Decision], routes: Routes
) -> dict[Node, Decision]:
    """Takes as many of the decisions that depend on earlier steps as keep each node's visits, the clearest first.

    Those are the visits by chance alone, or those of the whole cases, which differ where the log cuts many off.
    """
    nodes = sorted(recalling, key=lambda node: -recalling[node].evidence)
    while len({count for node in nodes for count in recalling[node].counts}) > _MOST_COUNTS:
        nodes.pop()
    if not nodes or (usual := RouteChain(plain, routes).visits()) is None:
        return plain
    logged = np.array([usual, _visits_of_whole_cases(list(plain), routes)])
    while nodes:
        decisions = plain | {node: recalling[node] for node in nodes}
        visits = RouteChain(decisions, routes).visits()
        if visits is not None and np.abs(visits - logged).sum(axis=1).min() <= _MOST_MOVED * usual.sum():
            return decisions
        nodes.pop()
    return plain


def _visits_of_whole_cases(nodes: list[Node], routes: Routes) -> Floats:
    """How often a case leaves each node on average, if the log has its beginning and its end."""
    is_whole = np.zeros(len(routes.began_before), bool)
    for steps in (steps for (_, target), steps in routes.steps.items() if target == END):
        is_whole[steps.cases] = ~routes.began_before[steps.cases]
    left: Counter[Node] = Counter()
    for (source, _), steps in routes.steps.items():
        left[source] += int(is_whole[steps.cases].sum())
    return np.array([left[node] / max(is_whole.sum(), 1) for node in nodes], float)
