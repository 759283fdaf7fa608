"""Puts blocks in columns, so that every flow but those that close a loop leads to the right."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from modeler.model.elements.blocks import Block
from modeler.model.elements.flows import Flow

_LONGEST_RESERVED = 12
"""The most columns that a flow may span with a row of its own. A longer one is led around the outside."""


@dataclass(eq=False)
class Node:
    """A place in a column of the layered layout: a block, or a dummy node for a flow that passes."""

    block: Block | None
    """The block here, or None for a dummy node, which keeps a place free where a flow passes a column."""
    lane: int
    rank: int = 0
    order: int = 0
    y: float = 0
    before: list["Node"] = field(default_factory=list)
    after: list["Node"] = field(default_factory=list)


def columns_of(blocks: Sequence[Block], flows: Sequence[Flow], lanes: Mapping[str, int]) -> list[list[Node]]:
    """Sorts blocks into columns from left to right, each ordered with the main line first."""
    leaving: dict[str, list[Flow]] = {block.name: [] for block in blocks}
    for flow in flows:
        leaving[flow.from_].append(flow)
    entered = {flow.to for flow in flows}
    order = _topological(sorted(leaving, key=entered.__contains__), leaving)
    place = {name: index for index, name in enumerate(order)}
    onward = _onward(order, {name: [f for f in leaving[name] if place[f.to] > place[name]] for name in order}, leaving)
    nodes = {block.name: Node(block, lanes.get(block.name, 0)) for block in blocks}
    for name, rank in _ranks(order, onward).items():
        nodes[name].rank = rank
    for name in order:
        for target in onward[name]:
            _link(nodes[name], nodes[target])
    return _depth_first(list(nodes.values()))


def _topological(roots: Sequence[str], leaving: Mapping[str, list[Flow]]) -> list[str]:
    """The reverse of the order in which a depth-first search finishes. Only flows that close a loop go back."""
    finished: list[str] = []
    seen = set()
    for root in roots:
        if root not in seen:
            seen.add(root)
            stack = [(root, iter(leaving[root]))]
            while stack:
                if target := next((flow.to for flow in stack[-1][1] if flow.to not in seen), None):
                    seen.add(target)
                    stack.append((target, iter(leaving[target])))
                else:
                    finished.append(stack.pop()[0])
    return finished[::-1]


def _onward(order: list[str], forward: dict[str, list[Flow]], leaving: dict[str, list[Flow]]) -> dict[str, list[str]]:
    """The blocks after each, the main line first: the longest way by which tokens that don't leave early can end."""
    length: dict[str, float] = {}
    for name in reversed(order):
        only_loops_back = -len(order) if leaving[name] else 0
        length[name] = max((length[flow.to] + 1 for flow in forward[name]), default=only_loops_back)
        forward[name].sort(key=lambda flow: (flow.outlet != "out", -length[flow.to]))
    return {name: list(dict.fromkeys(flow.to for flow in flows)) for name, flows in forward.items()}


def _ranks(order: list[str], onward: Mapping[str, list[str]]) -> dict[str, int]:
    ranks = dict.fromkeys(order, 0)
    is_feeder = dict.fromkeys(order, True)
    """Whether each block is on a plain chain from a beginning. Such a chain is drawn close to where it leads."""
    for name in order:
        for target in onward[name]:
            is_feeder[target] &= is_feeder[name] and len(onward[name]) == 1 and ranks[target] == 0
            ranks[target] = max(ranks[target], ranks[name] + 1)
    for name in reversed(order):
        if is_feeder[name] and onward[name]:
            ranks[name] = min(ranks[target] for target in onward[name]) - 1
    return ranks


def _link(source: Node, target: Node) -> None:
    if target.rank - source.rank <= _LONGEST_RESERVED:
        for node in (*(Node(None, source.lane, rank) for rank in range(source.rank + 1, target.rank)), target):
            source.after.append(node)
            node.before.append(source)
            source = node


def _depth_first(nodes: list[Node]) -> list[list[Node]]:
    columns: list[list[Node]] = [[] for _ in range(max(node.rank for node in nodes) + 1)]
    stack = sorted((node for node in nodes if not node.before), key=lambda node: node.rank)[::-1]
    seen = set()
    while stack:
        if (node := stack.pop()) not in seen:
            seen.add(node)
            columns[node.rank].append(node)
            stack += reversed(node.after)
    return [sorted(column, key=lambda node: node.lane) for column in columns if column]
