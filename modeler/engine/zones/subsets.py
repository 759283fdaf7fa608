"""Subsets, their partitions and their calculations.

A token is weighed once, on arrival, into *marks*: for each subset the number of its part (-1 if it doesn't belong),
and then the amount of each calculation. The marks of several tokens that enter together follow one another.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.core.fixed_point import ENDLESS, MAX_PARTITIONS, MILLIONTHS, capped_sum
from modeler.engine.evaluation.value_index import ValueIndex
from modeler.engine.evaluation.values import as_key, format_value
from modeler.engine.statistics.registry import StatisticsRegistry
from modeler.engine.statistics.visits import VisitStatistics
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.evaluation.fields import Fields
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.zones.limits import Constraint, Limit


@final
class Total:
    """The figures of one calculation in one subset or partition, for its members and for those who wait."""

    def __init__(self, registry: StatisticsRegistry, formula: Formula, whole: Total | None) -> None:
        self.formula: Final = formula
        self.whole: Final = whole
        self.inside: i64 = 0
        self.waiting: i64 = 0
        self.input: Final = registry.counter(MILLIONTHS)
        self.output: Final = registry.counter(MILLIONTHS)
        self.total: Final = registry.level(MILLIONTHS)
        self.per_token: Final = registry.tally(MILLIONTHS)
        self.request_input: Final = registry.counter(MILLIONTHS)
        self.request_output: Final = registry.counter(MILLIONTHS)
        self.request_total: Final = registry.level(MILLIONTHS)

    def _sum(self, a: i64, b: i64) -> i64:
        total = capped_sum(a, b)
        if total == ENDLESS or total == -ENDLESS:
            raise self.formula.site.error("Its total came to more than 9e12.")
        return total

    def ask(self, now: float, amount: i64) -> None:
        self.request_input.total += float(amount)
        self.waiting = self._sum(self.waiting, amount)
        self.request_total.set(now, float(self.waiting))
        if self.whole is not None:
            self.whole.ask(now, amount)

    def answer(self, now: float, amount: i64) -> None:
        self.request_output.total += float(amount)
        self.waiting = self._sum(self.waiting, -amount)
        self.request_total.set(now, float(self.waiting))
        if self.whole is not None:
            self.whole.answer(now, amount)

    def enter(self, now: float, amount: i64) -> None:
        self.input.total += float(amount)
        self.per_token.record(float(amount), now, True)
        self.inside = self._sum(self.inside, amount)
        self.total.set(now, float(self.inside))
        if self.whole is not None:
            self.whole.enter(now, amount)

    def leave(self, now: float, amount: i64) -> None:
        self.output.total += float(amount)
        self.inside = self._sum(self.inside, -amount)
        self.total.set(now, float(self.inside))
        if self.whole is not None:
            self.whole.leave(now, amount)


@final
class Part:
    """A whole subset, or one of its partitions, with its statistics and limits."""

    def __init__(
        self, registry: StatisticsRegistry, name: str, index: i64, values: list[Formula], whole: Part | None
    ) -> None:
        self.name: Final = name
        self.index = index
        self.whole: Final = whole
        self.size: i64 = 0
        self.members: Final[VisitStatistics] = VisitStatistics(registry, 1.0, None if whole is None else whole.members)
        self.requests: Final[VisitStatistics] = VisitStatistics(
            registry, 1.0, None if whole is None else whole.requests
        )
        self.totals: Final[vec[Total]] = vec[Total](
            [Total(registry, value, None if whole is None else whole.totals[at]) for at, value in enumerate(values)]
        )
        self.limits: Final[list[Limit]] = []
        """One limit for each constraint on the subset."""

    def enter(self, now: float) -> None:
        self.size += 1
        self.members.enter(now)
        if self.whole is not None:
            self.whole.size += 1

    def leave(self, now: float, stay: float) -> None:
        self.size -= 1
        self.members.leave(now, stay)
        if self.whole is not None:
            self.whole.size -= 1

    def title(self) -> str:
        return self.name if self.whole is None else f"{self.whole.name} ({self.name})"


@final
class Subset:
    """The tokens of a zone that meet some criteria, with their partitions, calculations and constraints."""

    def __init__(self, fields: Fields, registry: StatisticsRegistry, offset: i64) -> None:
        self.name: Final[str] = fields.value("name")
        self.registry: Final = registry
        self.offset = offset
        """The index at which this subset's marks start among a token's."""
        self.criteria: Final[Formula | None] = fields.optional("criteria")
        self.partition_by: Final[Formula | None] = fields.optional("partition_by")
        self.evaluates_on_exit: bool = fields.value("evaluate_on_exit")
        self.calculations: Final[list[str]] = [part.value("name") for part in fields.items("calculations")]
        self.values: Final[list[Formula]] = [part.formula("value") for part in fields.items("calculations")]
        self.parts: vec[Part] = vec[Part]([Part(self.registry, self.name, 0, self.values, None)])
        self.indexes: Final = ValueIndex([])
        self.constraints: Final[list[Constraint]] = []

    def weigh(self, token: Token, marks: vec[i64], start: i64) -> None:
        at = start + self.offset
        if self.criteria is not None and not self.criteria.holds(token):
            marks[at] = -1
            return
        marks[at] = i64(0) if self.partition_by is None else self._partition_of(token, self.partition_by)
        for value in self.values:
            at += 1
            marks[at] = value.signed_amount(token)

    def _partition_of(self, token: Token, formula: Formula) -> i64:
        code = formula.code(token)
        index = self.indexes.find_code(code, formula.kernel.codes)
        return index if index >= 0 else self._partition_for(as_key(formula.kernel.codes.decode(code)), formula, token)

    def _partition_for(self, key: object, formula: Formula, token: Token) -> i64:
        index = self.indexes.find(key)
        if index < 0:
            # The number 1 and the text "1" would have the same name in the results, so they are one partition.
            self.indexes.add(format_value(key), len(self.parts))
            index = self.indexes.find(format_value(key))
            self.indexes.add(key, index)
            if index > MAX_PARTITIONS:
                raise formula.error(f"It makes more than {MAX_PARTITIONS:,} partitions, which is the limit.", token)
            if index == len(self.parts):
                self.parts = append(
                    self.parts, Part(self.registry, format_value(key), index, self.values, self.parts[0])
                )
                for constraint in self.constraints:
                    constraint.apply_to(self.parts[index])
        return index
