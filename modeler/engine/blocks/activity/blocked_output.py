"""Finished tokens that keep their place until a following block can take them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from modeler.engine.blocks.base import WorkStation
from modeler.engine.blocks.flow_choice import ByChance
from modeler.engine.core.flow import Flow
from modeler.engine.core.waiters import OUTPUTS, Waiter
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.queues.wait_queue import WaitQueue
from modeler.engine.tokens.token import AWAITING_OUTPUT, Token

if TYPE_CHECKING:
    from modeler.engine.queues.disciplines import Discipline


@final
class BlockedOutput(Waiter):
    """The queue of a station's finished tokens, which keep their places until a next block accepts them."""

    def __init__(
        self, station: WorkStation, order: Discipline, flows: list[Flow], alike: bool, keeps: set[str]
    ) -> None:
        super().__init__(station.kernel, station.name, OUTPUTS)
        self.station: Final = station
        self.queue: Final = WaitQueue(order)
        self.alike = alike
        """Whether no test here reads the token, so that if the first cannot cross, none can."""
        self.keeps: Final = keeps
        """The resources that a token keeps while it waits here."""
        self.flows = flows
        """Those that a token may take, in the order of trying."""
        self.draws: Final = isinstance(station.out, ByChance)
        """Whether a token draws its one flow when it comes. Only a conveyor does, where one waits at a time."""
        self.sorts = False
        """Whether the flows without a condition are only for tokens that meet no condition, as at a conveyor."""
        self.way: Flow | None = None
        """The flow by which the token last offered would cross."""

    def hold(self, token: Token) -> None:
        if self.draws:
            self.flows = [self.station.out.pick(token)]
        elif not any(flow.applies(token) or (flow.when is not None and flow.when.live) for flow in self.flows):
            raise self.station.site.error("No flow applies to the token. Add one without a condition.", token.id)
        token.state = AWAITING_OUTPUT
        self.queue.add(self.queue.discipline.stamp(token, token.priority, self.kernel.next_serial()))
        self.wake()

    def withdraw(self, token: Token) -> None:
        assert token.entry is not None
        self.queue.remove(token.entry)
        token.entry.expire()

    def may_take(self, token: Token, flow: Flow) -> bool:
        if self.sorts and flow.when is None:
            return not any(other.when is not None and other.applies(token) for other in self.flows)
        return flow.applies(token)

    def way_for(self, token: Token) -> Flow | None:
        for flow in self.flows:
            target = flow.target
            if self.may_take(token, flow) and (not isinstance(target, WorkStation) or target.accepts(token, flow)):
                return flow
        return None

    def offer(self) -> QueueEntry | None:
        self.queue.refresh()
        entry = self.queue.first
        while entry is not None:
            self.way = self.way_for(entry.token)
            if self.way is not None:
                return entry
            entry = None if self.alike or self._all_are_full() else entry.next
        return None

    def _all_are_full(self) -> bool:
        for flow in self.flows:
            target = flow.target
            if not isinstance(target, WorkStation) or not target.is_full():
                return False
        return True

    def admit(self, entry: QueueEntry) -> None:
        token, way = entry.token, self.way
        assert way is not None
        self.withdraw(token)
        if self.queue.size:
            self.wake()
        self.station.hand_over(token)
        if isinstance(way.target, WorkStation):
            self.kernel.move(token, way)
        else:
            self.kernel.send(token, way)
