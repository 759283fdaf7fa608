"""Finds the facts about cases that explain a choice or a time, as a small decision tree."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from modeler.exchange.logs.discovery.arrays import evenly
from modeler.exchange.logs.discovery.conditions.attributes import PREFERENCE, Attribute, Fact, VisitCount
from modeler.exchange.logs.discovery.conditions.divisions import Division, Group, Range, Sample
from modeler.exchange.logs.log import Floats, Indexes
from modeler.expressions.spelling import format_number

EXPLAINED = 0.05
"""The least share of a choice's entropy, or of a time's variance, that a split explains."""
_BY_USED, _BY_NEW_COUNT = 0.02, 0.12
"""The same for an attribute that is in use already, and for a count of visits that would add a block."""
_NOTICEABLE, _BY_USED_AT_LEAST = 0.05, 0.005
"""Times that vary much need less by an attribute in use, if its groups' means are off by this share of the mean."""
_MOST_CASES, _FEWEST_CASES, _DEPTH, _MOST_VISITS = 5000, 10, 3, 12
_TIE, _HARDLY, _SMALL_GROUP = 0.005, 0.03, 0.02


class Explanation(NamedTuple):
    """Groups, and the share of the entropy or the variance that they explain beyond chance."""

    division: Division
    share: float


def explain_choice(facts: Sequence[Fact], used: Sequence[Fact], sample: Sample, ways: Indexes) -> Explanation | None:
    """The groups that best predict which way each case went. Facts that are `used` already are preferred."""
    taken = evenly(len(ways), _MOST_CASES)
    marks = np.eye(int(ways.max(initial=0)) + 1)[ways[taken]]
    target = _Target(marks, _entropy, float(_entropy(marks.sum(axis=0))), marks.shape[1] - 1, 1)
    return _Tree(facts, used, sample.only(taken), target).explanation()


def explain_amount(facts: Sequence[Fact], used: Sequence[Fact], sample: Sample, amounts: Floats) -> Explanation | None:
    """As `explain_choice`, for a time or another quantity."""
    taken = evenly(len(amounts), _MOST_CASES)
    if not (deviation := amounts[taken].std()) > max(_HARDLY * amounts.mean(), 1e-3):
        return None
    scores = (amounts[taken] - amounts[taken].mean()) / deviation
    fewest = max(2 * _FEWEST_CASES, int(_SMALL_GROUP * len(taken)))
    by_used = float(np.clip((_NOTICEABLE * amounts[taken].mean() / deviation) ** 2, _BY_USED_AT_LEAST, _BY_USED))
    target = _Target(np.column_stack((np.ones(len(taken)), scores)), _squares, len(taken) / 2, 1, fewest, by_used)
    return _Tree(facts, used, sample.only(taken), target).explanation()


def _entropy(counts: Floats) -> Floats:
    """The entropy of each row's counts, times their sum."""
    total = counts.sum(axis=-1)
    return np.asarray(xlogy(total, total) - xlogy(counts, counts).sum(axis=-1))


def _squares(sums: Floats) -> Floats:
    """For rows with a count and a sum: half the squared deviations, less the squared values, which no split changes."""
    return np.asarray(-(sums[..., 1] ** 2) / np.maximum(sums[..., 0], 1) / 2)


class _Target(NamedTuple):
    """What is to be explained."""

    terms: Floats
    """A row for each case. A group's `cost`, its negative log-likelihood, follows from the sum of its rows."""
    cost: Callable[[Floats], Floats]
    whole: float
    """How much cost there is to explain."""
    parameters: int
    """Of each group."""
    fewest: int
    """The cases on each side of a threshold."""
    by_used: float = _BY_USED
    """The least share that an attribute in use must explain."""


class _Tree:
    """Splits cases again and again by the fact that lowers the Bayesian information criterion most."""

    def __init__(self, facts: Sequence[Fact], used: Sequence[Fact], sample: Sample, target: _Target) -> None:
        self._target, self._used, self._share = target, set(used), 0.0
        self._values = {fact: values for fact in facts if len(values := sample.values(fact)) and np.ptp(values)}

    def explanation(self) -> Explanation | None:
        groups = tuple(self._groups((), np.arange(len(self._target.terms)), 0))
        return Explanation(Division(groups), self._share) if groups[1:] else None

    def _groups(self, group: Group, at: Indexes, depth: int) -> Iterator[Group]:
        best = self._best_split(at) if depth < _DEPTH and len(at) >= _FEWEST_CASES else None
        if not best:
            yield group
            return
        self._share += best[0]
        self._used.add(fact := best[1][0].fact)
        outer = next((each for each in group if each.fact is fact), Range(fact))
        for part in best[1]:
            narrowed = Range(fact, max(part.low, outer.low), min(part.high, outer.high))
            inner = (*(each for each in group if each is not outer), narrowed)
            yield from self._groups(inner, at[part.holds(self._values[fact][at])], depth + 1)

    def _least_share(self, fact: Fact) -> float:
        if isinstance(fact, VisitCount):
            return EXPLAINED if fact in self._used else _BY_NEW_COUNT
        return self._target.by_used if fact in self._used else EXPLAINED

    def _best_split(self, at: Indexes) -> tuple[float, list[Range]] | None:
        """The share that it explains, and its parts. Of about equal ones the first is taken."""
        found = [split for fact in self._values if (split := self._split(fact, at))]
        scores = [share * (PREFERENCE if parts[0].fact in self._used else 1) for share, parts in found]
        return next((each for each, score in zip(found, scores, strict=True) if score >= max(scores) - _TIE), None)

    def _split(self, fact: Fact, at: Indexes) -> tuple[float, list[Range]] | None:
        terms, cost, whole, parameters, *_ = self._target
        values, place, counts = np.unique(self._values[fact][at], return_inverse=True, return_counts=True)
        if len(values) < 2:
            return None
        table = np.array([np.bincount(place, column) for column in terms[at].T], float).T
        penalty = np.log(len(terms)) / 2
        left, parts = min(
            (
                (left + (parameters * more_groups + others) * penalty, parts)
                for left, more_groups, others, parts in self._ways_to_split(fact, values, counts, table)
            ),
            key=lambda way: way[0],
        )
        gain = float(cost(table.sum(axis=0)) - left)
        return (gain / whole, parts) if gain > max(1, self._least_share(fact) * whole) else None

    def _ways_to_split(
        self, fact: Fact, values: Floats, counts: Indexes, table: Floats
    ) -> Iterator[tuple[float, int, int, list[Range]]]:
        """For each: the cost that is left, the groups that it adds, the parameters of its bounds, and its parts."""
        cost, fewest = self._target.cost, self._target.fewest
        if isinstance(fact, Attribute) and fact.categories:
            yield cost(table).sum(), len(values) - 1, 0, [group[0] for group in Division.by_category(fact).conditions]
            return
        below, sizes = table.cumsum(axis=0), counts.cumsum()[:-1]
        costs = cost(below[:-1]) + cost(below[-1] - below[:-1])
        costs[np.minimum(sizes, counts.sum() - sizes) < fewest] = np.inf
        low, high = values[costs.argmin() :][:2]
        yield costs.min(), 1, 2, _ranges(fact, [low if isinstance(fact, VisitCount) else _roundest(low, high)])
        # A route sheet may send the first and third visits one way and the second another, which no threshold parts.
        if isinstance(fact, VisitCount) and len(values) <= _MOST_VISITS and counts.min() >= max(fewest, _FEWEST_CASES):
            yield cost(table).sum(), len(values) - 1, 2, _ranges(fact, values[:-1].tolist())


def _ranges(fact: Fact, thresholds: list[float]) -> list[Range]:
    return [Range(fact, low, high) for low, high in pairwise([-inf, *thresholds, inf])]


def _roundest(low: float, high: float) -> float:
    """The number with the fewest digits from `low` up to, but not at, `high`."""
    rounded = (float(format_number((low + high) / 2, digits)) for digits in range(1, 12))
    return next((value for value in rounded if low <= value < high), float(low))
