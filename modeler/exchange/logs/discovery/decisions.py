"""Finds how cases choose between the edges that leave each node: by chance, or by an attribute."""

from itertools import product
from math import prod
from typing import NamedTuple

import networkx as nx
import numpy as np

from modeler.exchange.logs.discovery.attributes import Attribute, Attributes, Division
from modeler.exchange.logs.discovery.graph import END, START, Node, Routes
from modeler.exchange.logs.log import Floats

_STRAY = 0.005
"""A smaller share of a group's cases is taken for none."""
_MOST_KINDS = 300


class Decision(NamedTuple):
    """Where cases go from a node."""

    targets: list[Node]
    """The commonest is last."""
    overall: Floats
    """Each target's share of all cases."""
    division: Division | None
    shares: dict[int, Floats]
    """The same for each group of the division. The largest is last, and stands for any that is not listed."""


def find_decisions(routes: Routes, attributes: Attributes) -> dict[Node, Decision]:
    """A decision for each node that cases reach, but the end. No attribute keeps a case in a loop for ever."""
    edges = sorted(routes.steps, key=lambda edge: -len(routes.steps[edge].cases))
    graph: nx.DiGraph[Node] = nx.DiGraph(edges)
    targets = {node: list(graph[node])[::-1] for node in graph}
    graph.add_edges_from(routes.early_exits())
    nodes = [node for node in nx.bfs_tree(graph, START) if node != END]
    decisions = {node: _decision(routes, node, targets[node], attributes) for node in nodes}
    in_loops = {node for part in nx.strongly_connected_components(graph) if len(part) > 1 for node in part}
    in_loops |= set(nx.nodes_with_selfloops(graph))
    while trapped := _trapped(decisions, in_loops):
        decisions |= {node: decisions[node]._replace(division=None) for node in trapped}
    return decisions


def _decision(routes: Routes, node: Node, targets: list[Node], attributes: Attributes) -> Decision:
    ways = [routes.steps[node, target].cases for target in targets]
    counts = np.array([len(cases) for cases in ways])
    overall = np.maximum(counts, 0.5) / np.maximum(counts, 0.5).sum()
    cases, outcomes = np.concatenate(ways), np.arange(len(ways)).repeat(counts)
    if len(ways) == 1 or node.kind == "split" or not (division := attributes.deciding(cases, outcomes)):
        return Decision(targets, overall, None, {})
    groups, row = np.unique(division.groups(cases), return_inverse=True)
    table = np.zeros((len(groups), len(ways)))
    np.add.at(table, (row, outcomes), 1)
    table *= table >= _STRAY * table.sum(axis=1, keepdims=True)
    shares = {int(groups[at]): table[at] / table[at].sum() for at in np.argsort(table.sum(axis=1), kind="stable")}
    return Decision(targets, overall, division, shares)


def _trapped(decisions: dict[Node, Decision], in_loops: set[Node]) -> list[Node]:
    """The decisions by attribute in a loop that some kind of case could enter and never leave."""
    divided = {node: each.division for node, each in decisions.items() if each.division}
    suspects = [node for node in divided if node in in_loops]
    if not suspects:
        return []
    examples: dict[Attribute, list[int]] = {}
    """For each attribute: a case of each kind that its divisions tell apart."""
    for attribute in dict.fromkeys(division.attribute for division in divided.values()):
        cases = np.unique(attribute.values, return_index=True)[1]
        groups = np.array([each.groups(cases) for each in divided.values() if each.attribute is attribute])
        examples[attribute] = cases[np.unique(groups, axis=1, return_index=True)[1]].tolist()
    if prod(map(len, examples.values())) > _MOST_KINDS:
        return suspects
    for kind in product(*examples.values()):
        case_of = dict(zip(examples, kind, strict=True))
        graph: nx.DiGraph[Node] = nx.DiGraph()
        graph.add_node(END)
        for node, (targets, shares, division, by_group) in decisions.items():
            if division:
                group = int(division.groups(np.array([case_of[division.attribute]]))[0])
                shares = by_group.get(group, list(by_group.values())[-1])
            graph.add_edges_from((node, target) for target, share in zip(targets, shares, strict=True) if share)
        if stuck := nx.descendants(graph, START) - nx.ancestors(graph, END) - {END}:
            return [node for node in suspects if node in stuck]
    return []
