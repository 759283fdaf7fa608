"""The Store block."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from modeler.engine.blocks.measured_station import MeasuredStation
from modeler.engine.core.block import Block
from modeler.engine.core.flow import Flow, Route
from modeler.engine.queues.keyed_queue import leave_keyed_queue
from modeler.engine.queues.wait_queue import WaitQueue
from modeler.engine.tokens.relations import cases_within, outermost_carrier
from modeler.engine.tokens.token import QUEUED, Token

if TYPE_CHECKING:
    from modeler.engine.blocks.stores.candidates import StoreIndex
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.queues.entries import QueueEntry


@final
class Store(MeasuredStation):
    """The block that keeps tokens until a Pull block takes them."""

    def __init__(self, context: BuildContext) -> None:
        super().__init__(context)
        self.priority: Final[Formula] = context.label_or_field("priority")
        self.queue: Final = WaitQueue(context.discipline())
        self.indexes: Final[list[StoreIndex]] = []
        """One for each Pull block that takes from here."""
        self.carriers: Final[list[Block]] = []
        """The Pull blocks whose pullers carry its tokens away."""
        self.is_collected: bool = self.name in context.run.features.collected_stores
        """Whether control tokens, such as buses, fetch its tokens. Those can then finish after the end time."""
        self.late_leavers: set[int] | None = None
        """In a run-out: where to note the cases that were wholly stock when they left."""

    def wait_queues(self) -> list[WaitQueue]:
        return [self.queue]

    def arrive(self, token: Token, flow: Flow) -> None:
        token.priority = self.priority.number(token)
        entry = self.queue.discipline.stamp(token, token.priority, self.kernel.next_serial())
        token.state = QUEUED
        self.queue.add(entry)
        self.hold(token)
        self._add_to_indexes(entry)

    def _add_to_indexes(self, entry: QueueEntry) -> None:
        for index in self.indexes:
            index.add(entry)

    def _remove_from_indexes(self, entry: QueueEntry) -> None:
        while entry.sibling is not None:
            twin = entry.drop_sibling()
            leave_keyed_queue(twin)
            self.kernel.entries.retire(twin)

    def relabel(self, token: Token) -> None:
        entry = token.entry
        if entry is None or entry.queue is not self.queue:
            return
        self._remove_from_indexes(entry)
        self.queue.remove(entry)
        self.queue.discipline.evaluate(entry)
        self.queue.add(entry)
        self._add_to_indexes(entry)

    def evict(self, token: Token) -> None:
        entry = token.entry
        assert entry is not None
        self.visits.unserved += 1.0
        if self.late_leavers is not None:
            self.late_leavers.update(cases_within(token))
        self._remove_from_indexes(entry)
        entry.leave_queue()
        entry.expire()
        self.accrue_time(token)
        self.depart(token)

    def release_route(self) -> Route:
        return self.out

    def keeps_as_stock(self, token: Token) -> bool:
        return token.state == QUEUED and not self.is_collected


def is_stored(token: Token) -> bool:
    """Whether the token, or one that carries it, lies in a store."""
    carrier = outermost_carrier(token)
    return carrier.state == QUEUED and isinstance(carrier.block, Store)
