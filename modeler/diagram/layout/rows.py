"""Orders each column for few crossings, and gives heights that keep chains of blocks on one line."""

from bisect import bisect_right, insort
from collections.abc import Iterable, Sequence
from graphlib import TopologicalSorter
from itertools import pairwise

from modeler.diagram.layout.ranking import Node

ROW = 130
_PASSING_ROW = 50
_SWEEPS = 8


def uncross(columns: list[list[Node]]) -> None:
    """Reorders the columns for few crossings, by the barycentre heuristic.

    It sorts by the mean place of the neighbours, forwards and backwards in turn, and keeps the best.
    """
    _number(columns)
    best, fewest = [list(column) for column in columns], crossings(columns)
    for sweep in range(_SWEEPS):
        if not fewest:
            break
        for column in columns[::-1] if sweep % 2 else columns:
            column.sort(key=lambda node: (node.lane, _mean_order(node.after if sweep % 2 else node.before, node)))
            _number([column])
        if (count := crossings(columns)) < fewest:
            best, fewest = [list(column) for column in columns], count
    columns[:] = best
    _number(columns)


def _number(columns: Iterable[list[Node]]) -> None:
    for column in columns:
        for order, node in enumerate(column):
            node.order = order


def _mean_order(neighbours: Sequence[Node], node: Node) -> float:
    return sum(other.order for other in neighbours) / len(neighbours) if neighbours else node.order


def crossings(columns: Iterable[list[Node]]) -> int:
    count = 0
    for column in columns:
        ends: list[int] = []
        for node in column:
            for order in sorted(target.order for target in node.after):
                count += len(ends) - bisect_right(ends, order)
                insort(ends, order)
    return count


def height_of(node: Node) -> int:
    return ROW if node.block else _PASSING_ROW


def stack(columns: list[list[Node]]) -> None:
    """Sets each node's `y`, from 0 in its lane."""
    heads = _chains(columns)
    above: dict[Node, dict[Node, float]] = {head: {} for head in heads.values()}
    for column in columns:
        for upper, lower in pairwise(column):
            if upper.lane == lower.lane:
                gaps = above[heads[lower]]
                gaps[heads[upper]] = max(gaps.get(heads[upper], 0), (height_of(upper) + height_of(lower)) / 2)
    for head in TopologicalSorter(above).static_order():
        head.y = max((other.y + gap for other, gap in above[head].items()), default=0)
    for node, head in heads.items():
        node.y = head.y


def _chains(columns: list[list[Node]]) -> dict[Node, Node]:
    """The first node of each node's chain. Chains never cross, so they can be stacked."""
    heads: dict[Node, Node] = {}
    for column in columns:
        last_taken = -1
        for node in column:
            free = [other for other in node.before if other.lane == node.lane and other.order > last_taken]
            chosen = min(free, key=lambda other: (other.block is None, other.order), default=None)
            heads[node] = heads[chosen] if chosen else node
            last_taken = chosen.order if chosen else last_taken
    return heads
