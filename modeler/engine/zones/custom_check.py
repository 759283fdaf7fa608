"""A zone's custom check, and the lists that it reads."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.core.fixed_point import MILLIONTHS
from modeler.engine.errors import Fault
from modeler.engine.evaluation.values import items_of
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.queues.search.expressions import ExpressionCondition, Scope
from modeler.engine.tokens.token import Token
from modeler.engine.zones.entrants import count_entrants, entrants_of
from modeler.engine.zones.limits import Constraint

if TYPE_CHECKING:
    from modeler.engine.evaluation.containers import Slot
    from modeler.engine.evaluation.formula import Formula


@final
class CheckLists(Scope):
    """The special lists that a custom check reads, which are filled in for each token that is tested."""

    def __init__(self, slots: dict[str, Slot], constraints: list[Constraint]) -> None:
        self.slots: Final = slots
        self.constraints: Final = constraints
        self.partitioned: Final = [each for each in constraints if slots and each.subset.partition_by is not None]

    def fill(self, token: Token, marks: vec[i64]) -> None:
        for name, slot in self.slots.items():
            if name == "enterFor":
                slot.content = items_of(list(entrants_of(token)))
            else:
                slot.content = items_of([_figure(name, constraint, marks) for constraint in self.constraints])

    def enter(self, entry: QueueEntry) -> Token:
        self.fill(entry.token, entry.marks)
        return entry.token

    def group_of(self, entry: QueueEntry) -> object:
        if self.partitioned and count_entrants(entry.token) != 1:
            raise Fault("Which of its partitions the lists tell of can change.")
        return tuple([entry.marks[each.subset.offset] for each in self.partitioned])


@final
class CustomCheck:
    """The user's own test of who may enter a zone."""

    def __init__(self, condition: ExpressionCondition, lists: CheckLists) -> None:
        self.condition: Final = condition
        self.formula: Final[Formula] = condition.formula
        self.lists: Final = lists

    def allows(self, token: Token, marks: vec[i64]) -> bool:
        self.lists.fill(token, marks)
        return self.formula.holds(token)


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
