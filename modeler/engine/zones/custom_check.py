"""A zone's custom check, and the lists that it reads."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.core.fixed_point import MILLIONTHS
from modeler.engine.evaluation.values import items_of
from modeler.engine.tokens.token import Token
from modeler.engine.zones.limits import Constraint

if TYPE_CHECKING:
    from modeler.engine.evaluation.containers import Slot
    from modeler.engine.evaluation.formula import Formula


@final
class CustomCheck:
    """The user's own test of who may enter a zone. `lists` has only the special lists that the formula reads."""

    def __init__(self, formula: Formula, lists: dict[str, Slot], constraints: list[Constraint]) -> None:
        self.formula: Final = formula
        self.lists: Final = lists
        self.constraints: Final = constraints

    def allows(self, token: Token, entrants: list[Token], marks: vec[i64]) -> bool:
        for name, slot in self.lists.items():
            if name == "enterFor":
                slot.content = items_of(list(entrants))
            else:
                slot.content = items_of([_figure(name, constraint, marks) for constraint in self.constraints])
        try:
            return self.formula.holds(token)
        finally:
            for slot in self.lists.values():
                slot.content = ""


def _figure(name: str, constraint: Constraint, marks: vec[i64]) -> object:
    decisive = constraint.decisive(marks)
    limit = constraint.limits[0] if decisive is None else decisive
    if name == "passFailValues":
        return 1.0 if decisive is None or decisive.allows(marks) else 0.0
    if name == "matchesValues":
        starts = range(constraint.subset.offset, len(marks), constraint.stride)
        return float(sum(1 for at in starts if marks[at] == limit.part.index))
    if name == "currentValues":
        return float(limit.current()) / MILLIONTHS
    if name == "limitValues":
        return float(constraint.most) / MILLIONTHS
    if name == "spaceAvailableValues":
        return float(limit.room()) / MILLIONTHS
    return 0.0 if decisive is None else float(decisive.required(marks)) / MILLIONTHS
