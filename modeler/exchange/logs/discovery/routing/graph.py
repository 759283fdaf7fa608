"""The process graph of a log: its nodes, and the steps that cases took between them."""

from dataclasses import dataclass, field
from functools import reduce
from typing import Literal, NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.routing.deadlines import Deadline
from modeler.exchange.logs.discovery.routing.wip_limits import WipLimit
from modeler.exchange.logs.log import Flags, Floats, Indexes, Log


class Node(NamedTuple):
    """A place in the process graph. An activity's number is its index in the log."""

    kind: Literal["start", "end", "activity", "split", "branch", "join"]
    number: int = 0


START, END = Node("start"), Node("end")
Edge = tuple[Node, Node]


class Steps(NamedTuple):
    """The times that an edge was taken."""

    cases: Indexes
    rows: Indexes
    """The work that they led to if the edge leads to an activity, or their cases' last work if it leads to the end."""


class Timeout(NamedTuple):
    """Where cases go that give up waiting for an activity."""

    target: Node
    patience: Floats
    """A sample of the seconds for which they wait."""
    cases: int
    """How many of the log's gave up."""


class Combinations(NamedTuple):
    """Which of a parallel section's optional branches came together. The arrays have an entry for each passage."""

    branches: list[Node]
    cases: Indexes
    codes: Indexes
    """With a bit for each branch that it took."""


@dataclass
class Routes:
    """The process graph, and when each piece of work could have begun as far as the order of its case goes."""

    ready: Floats
    began_before: Flags
    """For each case: whether it had begun before the log does."""
    steps: dict[Edge, Steps] = field(default_factory=dict)
    copies: dict[Node, Indexes] = field(default_factory=dict)
    """For a branch that cases go through several times at once: how many times each did."""
    sections: dict[Node, list[int]] = field(default_factory=dict)
    """For the split and the join of each parallel section that is inside no other: its activities."""
    combinations: dict[Node, Combinations] = field(default_factory=dict)
    """By split, where the branches depend on each other."""
    deadlines: list[Deadline] = field(default_factory=list)
    limits: list[WipLimit] = field(default_factory=list)
    cut_short: dict[Edge, Floats] = field(default_factory=dict)
    """For the waits on an edge that a deadline ended: a row each, with when it began and ended, and its case."""
    timeouts: dict[Node, Timeout] = field(default_factory=dict)
    rare_flows: int = 0
    rare_share: float = 0

    def activities_at(self, node: Node) -> list[int]:
        """The node's activity, or those of the parallel section that it begins or ends."""
        return [node.number] if node.kind == "activity" else self.sections.get(node, [])

    def is_in_section(self, node: Node) -> bool:
        """Whether the edges from a node are inside a parallel section."""
        if node.kind == "activity":
            return any(node.number in each for each in self.sections.values())
        return node != START and not (node.kind == "join" and node in self.sections)

    def anchor_of(self, deadline: Deadline) -> Node:
        """The node on leaving which a deadline begins."""
        for node, activities in self.sections.items():
            shared = deadline.after.intersection(activities)
            if node.kind == "join" and len(shared) >= min(2, len(activities)):
                return node
        return Node("activity", min(deadline.after)) if deadline.after else START

    def edge_numbers(self) -> Indexes:
        """For each piece of work: a number for the edge that led to it, or -1 if that was left out."""
        numbers = np.full(len(self.ready), -1)
        for number, ((_, target), steps) in enumerate(self.steps.items()):
            if target.kind == "activity":
                numbers[steps.rows] = number
        return numbers

    def broken_off(self, log: Log) -> Flags:
        """For each piece of work: whether a deadline ended it."""
        flags = (each.broke_off(log) for each in self.deadlines if each.interrupts)
        return reduce(np.logical_or, flags, np.zeros(len(log), bool))

    def early_exits(self) -> list[Edge]:
        """The ways that cases take on giving up, and from the beginning of a deadline when that runs out."""
        expiries = [(self.anchor_of(each), Node("activity", each.step)) for each in self.deadlines if each.interrupts]
        return [*((node, timeout.target) for node, timeout in self.timeouts.items()), *expiries]
