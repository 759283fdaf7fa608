"""Cases in a few groups, by conditions on their attributes and on what they have done so far."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.conditions.attributes import Attribute, Fact, VisitCount
from modeler.exchange.logs.log import Flags, Floats, Indexes
from modeler.expressions.parser import format_name
from modeler.expressions.spelling import format_number


class Sample(NamedTuple):
    """Cases, each at some point of its way."""

    cases: Indexes
    rows: Indexes | None = None
    """For each: the first row of the log that it has yet to do. A `VisitCount` has no value without them."""

    def values(self, fact: Fact) -> Floats:
        if isinstance(fact, Attribute):
            return fact.values[self.cases]
        assert self.rows is not None
        return fact.before(self.cases, self.rows)

    def known(self, facts: Sequence[Fact]) -> list[Fact]:
        return [fact for fact in facts if self.rows is not None or isinstance(fact, Attribute)]

    def only(self, places: Indexes | Flags) -> "Sample":
        return Sample(self.cases[places], None if self.rows is None else self.rows[places])


class Range(NamedTuple):
    """The condition that a fact is above `low`, and at most `high`. For a category, `high` is its code."""

    fact: Fact
    low: float = -inf
    high: float = inf

    def holds(self, values: Floats) -> Flags:
        return (values > self.low) & (values <= self.high)

    def tests(self) -> Iterator[str]:
        """Comparisons that must all hold."""
        fact, low, high = self
        name = format_name(fact.label)
        if isinstance(fact, Attribute) and fact.categories:
            yield fact.test([int(high)])
        elif isinstance(fact, VisitCount) and max(low, -1) + 1 == high:
            yield f"{name} = {high:.0f}"
        else:
            bounds = ((">", low), ("<=", high))
            yield from (f"{name} {sign} {format_number(bound, 12)}" for sign, bound in bounds if abs(bound) < inf)


Group = tuple[Range, ...]
"""The cases that meet all these conditions, which are on different facts."""


@dataclass(frozen=True)
class Division:
    """Groups of which each case is in just one. They are numbered from 0."""

    conditions: tuple[Group, ...]

    @classmethod
    def by_category(cls, attribute: Attribute) -> "Division":
        return cls(tuple((Range(attribute, code - 1, code),) for code in range(len(attribute.categories))))

    @property
    def facts(self) -> list[Fact]:
        return list(dict.fromkeys(each.fact for group in self.conditions for each in group))

    @property
    def heading(self) -> str:
        return " and ".join(fact.heading for fact in self.facts)

    def groups(self, values_of: Callable[[Fact], Floats]) -> Indexes:
        values = {fact: values_of(fact) for fact in self.facts}
        holds = [np.all([each.holds(values[each.fact]) for each in group], axis=0) for group in self.conditions]
        return np.asarray(np.argmax(holds, axis=0))

    def group_of(self, values: Mapping[Fact, float]) -> int:
        holds = (all(each.low < values[each.fact] <= each.high for each in group) for group in self.conditions)
        return list(holds).index(True)

    def title(self, name: str, group: int) -> str:
        """A heading for one group's values of something."""
        return f"{name}, {self.test([group])}".replace('"', "")

    def test(self, groups: Sequence[int]) -> str:
        """The condition that a case is in one of the groups."""
        ways: dict[tuple[Group, Attribute | None], list[int]] = {}
        """Groups that differ only in a last condition on a category become one test."""
        for *others, last in (self.conditions[group] for group in groups):
            if isinstance(last.fact, Attribute) and last.fact.categories:
                ways.setdefault((tuple(others), last.fact), []).append(int(last.high))
            else:
                ways[(*others, last), None] = []
        terms = [
            [*(test for each in ranges for test in each.tests()), *([attribute.test(codes)] if attribute else ())]
            for (ranges, attribute), codes in ways.items()
        ]
        template = "({})" if len(terms) > 1 else "{}"
        return " OR ".join(template.format(" AND ".join(each)) if each[1:] else each[0] for each in terms)

    def choice(self, values: dict[int, str]) -> str:
        """An expression with a value for each group. The last also serves for groups that are not listed."""
        *_, (_, expression) = values.items()
        alike: dict[str, list[int]] = {}
        for group, value in values.items():
            if value != expression:
                alike.setdefault(value, []).append(group)
        for value, groups in reversed(alike.items()):
            expression = f"if({self.test(groups)}, {value}, {expression})"
        return expression
