"""Anything that requests wait for: a pool of a resource, a material's stock, or room to store a material."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.core.free_list import Roll
from modeler.engine.core.waiters import SUPPLIES, Waiter
from modeler.engine.queues.entries import Rule, Ticket
from modeler.engine.resources.request_queues import Queue
from modeler.engine.tokens.token import REQUESTING, Token

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel
    from modeler.engine.resources.units import Memory, Unit


@final
class Want:
    """One part of a request, without its amount: the first of `options` that can give it."""

    def __init__(self, options: list[Supply], pinned: Unit | None, banned: Unit | None, memory: Memory | None) -> None:
        self.options: Final = vec[Supply](options)
        self.pinned: Final = pinned
        self.banned: Final = banned
        self.memory: Final = memory
        self.chosen = options[0]
        """By the last test that succeeded."""

    def is_off_shift(self) -> bool:
        return all(supply.is_off_shift(self) for supply in self.options)

    def identity(self) -> object:
        return (tuple(self.options), self.pinned, self.banned, self.memory)


class Supply(Waiter):
    """Its queue is kept as one line for each kind of request, so that a kind that is stuck is passed over whole."""

    def __init__(self, kernel: Kernel, name: str, rule: Rule, enforces_order: bool) -> None:
        super().__init__(kernel, name, SUPPLIES)
        self.rule: Final = rule
        self.promised: i64 = 0
        """To the earlier wants of the request that is being tested."""
        self.queues = vec[Queue]()
        self.hopeful: Final = Roll(None, 0)
        """Those of them that are worth testing. There may be one queue for each of a thousand remembered units."""
        self.only_queue: Queue | None = None
        self.room: i64 = 0
        """What is free. Negative while more is in use than there is."""
        self.waiting: i64 = 0
        self.enforces_order = enforces_order
        self.eager = enforces_order
        """One that waits may be able to start though nothing is free."""

    def open(self, queue: Queue) -> None:
        self.queues = append(self.queues, queue)
        self.only_queue = queue if len(self.queues) == 1 else None

    def reach(self, priority: float, wanted: i64) -> i64:
        """What is free, with what this priority could take from others, counted until it is enough."""
        return self.room

    def can_give(self, want: Want, amount: i64, priority: float) -> bool:
        return amount <= self.room

    def give(self, token: Token, want: Want, amount: i64, requested: i64, at_once: bool) -> None:
        raise NotImplementedError

    def is_off_shift(self, want: Want) -> bool:
        return False

    def note_request(self, amount: i64) -> None:
        """A request starts to wait."""

    def note_answer(self, amount: i64, waited: float) -> None:
        """A request stops waiting."""

    def grew(self) -> None:
        if self.waiting:
            self.wake()
        self.ease()

    def rest(self) -> None:
        self.ease()

    def first(self) -> Ticket | None:
        best: Ticket | None = None
        for queue in self.queues:
            ticket = queue.first
            if ticket is not None and (best is None or ticket.precedes(best)):
                best = ticket
        return best

    def is_turn_of(self, token: Token) -> bool:
        """For one that enforces its order. The token may be waiting here, or about to."""
        self._refresh()
        first = self.first()
        if first is None or first.token is token:
            return True
        if token.state == REQUESTING:
            return False
        return self.rule.issue(token, token.priority, self.kernel.serial + 1).precedes(first)

    def _refresh(self) -> None:
        if self.rule.live:
            for queue in self.queues:
                queue.refresh()

    def offer(self) -> Ticket | None:
        self._refresh()
        if not self.waiting:
            return None
        if self.only_queue is not None:
            return self.only_queue.first_startable()
        best: Ticket | None = None
        place: i64 = 0
        while place < self.hopeful.size:
            queue: Queue = self.hopeful.items[place]
            if queue.is_hopeless():
                queue.is_listed = False
                self.hopeful.take_out(place)
                continue
            ticket = queue.first_startable()
            if ticket is not None and (best is None or ticket.precedes(best)):
                best = ticket
            place += 1
        return best

    def offers_on_its_own(self) -> bool:
        return self.eased is None and not self.rule.live and all(queue.is_simple for queue in self.queues)

    def admit(self, ticket: Ticket) -> None:
        token = ticket.token
        assert token.claim is not None and token.block is not None
        token.claim.grant_waiting(token, ticket.arrival())
        if self.waiting and (self.room > 0 or self.eager):
            self.wake()
        else:
            self.rest()
        token.block.grant(token)
