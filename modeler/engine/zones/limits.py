"""Constraints, and what each comes to for one part of a subset."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.core.fixed_point import ENDLESS, ONE, capped_sum
from modeler.engine.tokens.token import NO_TOKEN

if TYPE_CHECKING:
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.zones.subsets import Part, Subset, Total


@final
class Constraint:
    """A zone's upper bound on a subset's number of tokens, or on the total of one of its calculations.

    `calculation` is the calculation's index in the subset, or -1 to count tokens. `stride` is the number of marks of
    one token.
    """

    def __init__(self, subset: Subset, calculation: i64, formula: Formula, stride: i64) -> None:
        self.subset: Final = subset
        self.calculation = calculation
        self.formula: Final = formula
        self.stride = stride
        self.most: i64 = 0
        """The bound, as last evaluated."""
        self.limits: vec[Limit] = vec[Limit]()
        """Its limit for each part of the subset, by the part's index."""

    def apply_to(self, part: Part) -> None:
        self.limits = append(self.limits, Limit(self, part))
        part.limits.append(self.limits[-1])

    def evaluate(self) -> bool:
        """Evaluates the bound again, and returns whether it went up."""
        before = self.most
        self.most = self.formula.limit(NO_TOKEN)
        return self.most > before

    def refusal(self, marks: vec[i64]) -> Limit | None:
        """The first limit that these tokens would break."""
        latest: i64 = -1
        at = self.subset.offset
        while at < len(marks):
            if marks[at] >= 0 and marks[at] != latest:
                latest = marks[at]
                if not self.limits[latest].allows(marks):
                    return self.limits[latest]
            at += self.stride
        return None

    def decisive(self, marks: vec[i64]) -> Limit | None:
        """Returns the first limit that these tokens would break, or else the first that applies to them."""
        indexes = [marks[at] for at in range(self.subset.offset, len(marks), self.stride) if marks[at] >= 0]
        return self.refusal(marks) or (self.limits[indexes[0]] if indexes else None)


@final
class Limit:
    """A constraint as it applies to one part of a subset: the whole, or one partition."""

    def __init__(self, constraint: Constraint, part: Part) -> None:
        self.constraint: Final = constraint
        self.part: Final = part
        self.total: Final[Total | None] = None if constraint.calculation < 0 else part.totals[constraint.calculation]

    def current(self) -> i64:
        return self.part.size * ONE if self.total is None else self.total.inside

    def room(self) -> i64:
        return capped_sum(self.constraint.most, -self.current())

    def required(self, marks: vec[i64]) -> i64:
        """Returns what these tokens would add, or `-ENDLESS`, which always fits, if none is in this part."""
        constraint = self.constraint
        required = -ENDLESS
        at = constraint.subset.offset
        while at < len(marks):
            if marks[at] == self.part.index:
                amount = ONE if constraint.calculation < 0 else marks[at + 1 + constraint.calculation]
                required = amount if required == -ENDLESS else capped_sum(required, amount)
            at += constraint.stride
        return required

    def allows(self, marks: vec[i64]) -> bool:
        return self.required(marks) <= self.room()
