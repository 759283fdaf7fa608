"""Which tokens a Pull block may take and in what order, with the parts of that by which a store can be indexed."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from modeler.engine.evaluation.values import as_key
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.queues.search.conditions import Condition
from modeler.engine.queues.search.expressions import ExpressionCondition, Scope
from modeler.engine.tokens.token import NO_TOKEN, Token

if TYPE_CHECKING:
    from modeler.engine.evaluation.containers import Slot
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.evaluation.names import Label
    from modeler.engine.queues.disciplines import Discipline


@final
class PullerScope(Scope):
    """Evaluates a pull's `where` for each waiting puller in turn, and for one candidate."""

    def __init__(self, puller: Slot) -> None:
        self.puller: Final = puller
        self.candidate = NO_TOKEN

    def enter(self, entry: QueueEntry) -> Token:
        self.puller.content = entry.token
        return self.candidate


@final
class Selection:
    """A pull's `where` and `order_by`. Both are evaluated for a candidate, once `puller` holds the pulling token."""

    def __init__(
        self, puller: Slot, where: ExpressionCondition | None, order: Discipline | None, is_order_fixed: bool
    ) -> None:
        self.puller: Final = puller
        self.of_candidates: Final = where
        self.where: Final[Formula | None] = None if where is None else where.formula
        self.order: Final = order
        self.is_order_fixed = is_order_fixed
        """Whether `order` is the same for every pull, so that a store's tokens can be kept in it."""
        self.labels: Final[list[Label]] = []
        self.values: Final[list[Formula]] = []
        """What `where` requires each of `labels` to equal."""
        self.scope: Final = PullerScope(puller)
        self.of_pullers: Condition | None = None
        """`where` as a test of the pullers that wait, for the candidate in `scope`."""

    def key_of(self, token: Token) -> object:
        return tuple([as_key(label.find(token)) for label in self.labels])

    def key_wanted_by(self, puller: Token) -> object:
        self.puller.content = puller
        return tuple([value.key(puller) for value in self.values])

    def is_key_live(self) -> bool:
        """Whether the key that a puller wants can change while it waits."""
        return any(value.live for value in self.values)

    def allows(self, token: Token) -> bool:
        return self.where is None or self.where.holds(token)
