"""The ways that a set of decisions gives cases, as a Markov chain."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import product
from math import inf, prod
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order
from scipy.sparse.linalg import spsolve

from modeler.exchange.logs.discovery.conditions.attributes import Attribute, Fact, VisitCount
from modeler.exchange.logs.discovery.conditions.divisions import Division, Range
from modeler.exchange.logs.discovery.routing.graph import END, START, Node, Routes
from modeler.exchange.logs.log import Floats

_MOST_KINDS, _MOST_STATES = 300, 30_000


class Decision(NamedTuple):
    """Where cases go from a node."""

    targets: list[Node]
    """The commonest is last."""
    overall: Floats
    """Each target's share of all cases."""
    division: Division | None = None
    shares: Mapping[int, Floats] = MappingProxyType({})
    """The same for each group of the division that came here. The largest is last."""
    evidence: float = 0
    """The share of the entropy that the division explains, times the number of choices."""

    @property
    def facts(self) -> list[Fact]:
        return self.division.facts if self.division else []

    @property
    def counts(self) -> list[VisitCount]:
        return [fact for fact in self.facts if isinstance(fact, VisitCount)]

    def groups_by_way(self) -> list[list[int]] | None:
        """For each target: the groups that go there, if nothing is left to chance."""
        ways = range(len(self.targets))
        sure = [sorted(group for group, its in self.shares.items() if its[way] == 1) for way in ways]
        return sure if all(sure) and sum(map(len, sure)) == len(self.shares) else None

    def shares_for(self, values: Mapping[Fact, float]) -> Floats:
        """A group that never came here takes the commonest way if all is sure, and else does as the largest group."""
        if not self.division:
            return self.overall
        if (group := self.division.group_of(values)) in self.shares:
            return self.shares[group]
        return np.eye(len(self.targets))[-1] if self.groups_by_way() else list(self.shares.values())[-1]


_State = tuple[Node, tuple[float, ...]]
"""The node that a case leaves, and its value of each fact that some decision reads."""


class RouteChain:
    """It has the states that cases can reach, with attributes in any combination. Parallel branches are a choice."""

    def __init__(self, decisions: dict[Node, Decision], routes: Routes) -> None:
        self._decisions, self._early_exits = decisions, routes.early_exits()
        self._ranges: dict[Fact, list[Range]] = {}
        for division in filter(None, (each.division for each in decisions.values())):
            for each in (each for group in division.conditions for each in group):
                self._ranges.setdefault(each.fact, []).append(each)
        kinds = [self._kinds(fact) for fact in self._ranges]
        self._is_whole = prod(map(len, kinds)) <= _MOST_KINDS
        """False if there are too many states to follow."""
        starts = list(product(*kinds)) if self._is_whole else []
        self._start_shares = [prod(share for _, share in kind) for kind in starts]
        self._states: list[_State] = [(START, tuple(value for value, _ in kind)) for kind in starts]
        self._chances = self._explore()

    def stuck_at(self) -> set[Node]:
        """The nodes from which some cases never end. They are all, if that cannot be told."""
        if not self._is_whole:
            return set(self._decisions)
        ending = breadth_first_order(self._chances.T, len(self._states), return_predecessors=False)
        return {self._states[state][0] for state in set(range(len(self._states))).difference(ending.tolist())}

    def visits(self) -> Floats | None:
        """The mean visits of a case to each node, in the order of the decisions. None if cases may get stuck."""
        if self.stuck_at():
            return None
        size, numbers = len(self._states), {node: number for number, node in enumerate(self._decisions)}
        starts = np.pad(self._start_shares, (0, size - len(self._start_shares)))
        by_state = spsolve((sparse.eye_array(size) - self._chances[:size, :size].T).tocsc(), starts)
        return np.bincount([numbers[node] for node, _ in self._states], by_state, len(numbers)).astype(float)

    def _kinds(self, fact: Fact) -> list[tuple[float, float]]:
        """A value at the start for each kind of case that the decisions tell apart, and the share of that kind."""
        if not isinstance(fact, Attribute):
            return [(0, 1)]
        bounds = sorted({bound for each in self._ranges[fact] for bound in (each.low, each.high)})
        _, firsts, counts = np.unique(np.searchsorted(bounds, fact.values), return_index=True, return_counts=True)
        return list(zip(fact.values[firsts].tolist(), (counts / counts.sum()).tolist(), strict=True))

    def _explore(self) -> sparse.csr_array:
        """Adds the states that cases reach, and returns the chances between them. One more state is the end."""
        numbers = {state: number for number, state in enumerate(self._states)}
        entries = []
        for number, (node, values) in enumerate(self._states):  # The list grows meanwhile.
            for target, chance in self._ways(node, values):
                state = target, self._after(target, values)
                if target != END and state not in numbers:
                    numbers[state] = len(self._states)
                    self._states.append(state)
                entries += [(chance, number, numbers.get(state, -1))] * bool(chance)
            if len(self._states) > _MOST_STATES:
                self._is_whole = False
                break
        chances, size = np.array(entries).reshape(-1, 3), len(self._states) + 1
        return sparse.csr_array((chances[:, 0], tuple(chances[:, 1:].T.astype(np.int64) % size)), (size, size))

    def _ways(self, node: Node, values: tuple[float, ...]) -> Iterator[tuple[Node, float]]:
        """Where a case can go, with the chance of each. Deadlines and timeouts have 0, as they may never come."""
        decision = self._decisions[node]
        shares = decision.shares_for(dict(zip(self._ranges, values, strict=True)))
        yield from ((target, share) for target, share in zip(decision.targets, shares.tolist(), strict=True) if share)
        yield from ((target, 0) for source, target in self._early_exits if source == node)

    def _after(self, node: Node, values: tuple[float, ...]) -> tuple[float, ...]:
        if node not in self._counted:
            return values
        place, most = self._counted[node]
        return (*values[:place], min(values[place] + 1, most), *values[place + 1 :])

    @cached_property
    def _counted(self) -> dict[Node, tuple[int, float]]:
        """For each activity whose visits count: its place among the values, and the count from which all are alike."""
        return {
            Node("activity", fact.activity): (place, 1 + max(each.high for each in ranges if each.high < inf))
            for place, (fact, ranges) in enumerate(self._ranges.items())
            if isinstance(fact, VisitCount)
        }
