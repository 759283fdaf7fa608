"""Anything that requests wait for: a pool of a resource, a material's stock, or room to store a material."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.core.free_list import SwapList
from modeler.engine.core.waiters import SUPPLIES, Waiter
from modeler.engine.queues.disciplines import Discipline
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.resources.request_queues import RequestQueue
from modeler.engine.tokens.token import REQUESTING, Token

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel
    from modeler.engine.resources.unit_choice import UnitRule
    from modeler.engine.resources.unit_memory import UnitMemory
    from modeler.engine.resources.units import Unit, Units


@final
class RequestItem:
    """One part of a request, without its amount. It is met by the first supply in `options` that can give it."""

    def __init__(
        self, options: list[Supply], pinned: Unit | None, banned: Unit | None, memory: UnitMemory | None
    ) -> None:
        self.options: Final = vec[Supply](options)
        self.pinned: Final = pinned
        self.banned: Final = banned
        self.memory: Final = memory
        self.chosen = options[0]
        """The option that the last successful test chose."""
        self.rule: UnitRule | None = None
        self.assigned: list[Unit] | None = None
        """The units that a `Matching` has just settled on, the last of which is taken first."""

    def copy(self) -> RequestItem:
        twin = RequestItem(list(self.options), self.pinned, self.banned, self.memory)
        twin.rule = self.rule
        return twin

    def is_off_shift(self) -> bool:
        return all(supply.is_off_shift(self) for supply in self.options)

    def identity(self) -> object:
        return (tuple(self.options), self.pinned, self.banned, self.memory, self.rule)


class Supply(Waiter):
    """The base of pools, materials and storage: something that gives amounts to requests, which queue for it.

    It keeps one queue for each request class, so that a class that cannot start is skipped whole.
    """

    def __init__(self, kernel: Kernel, name: str, discipline: Discipline, enforces_order: bool) -> None:
        super().__init__(kernel, name, SUPPLIES)
        self.discipline: Final = discipline
        self.promised: i64 = 0
        """The amount set aside for the earlier items of the request that is being tested."""
        self.queues = vec[RequestQueue]()
        self.candidates: Final = SwapList(None, 0)
        """The queues that are worth testing. There may be one queue for each of a thousand remembered units."""
        self.only_queue: RequestQueue | None = None
        self.room: i64 = 0
        """The amount that is free. Negative while more is in use than there is."""
        self.waiting: i64 = 0
        self.enforces_order = enforces_order
        self.eager = enforces_order
        """Whether a waiting request may be able to start though nothing is free."""

    def open(self, queue: RequestQueue) -> None:
        self.queues = append(self.queues, queue)
        self.only_queue = queue if len(self.queues) == 1 else None

    def reach(self, priority: float, wanted: i64) -> i64:
        """What is free, with what this priority could take from others, counted until it is enough."""
        return self.room

    def can_give(self, item: RequestItem, amount: i64, priority: float) -> bool:
        return amount <= self.room

    def give(self, token: Token, item: RequestItem, amount: i64, requested: i64, at_once: bool) -> None:
        raise NotImplementedError

    def single_units(self) -> Units | None:
        """Those of a pool whose units are told apart."""
        return None

    def reserved_from(self, token: Token) -> i64:
        """How much of what is free is kept from this token, for the minimum runs of others."""
        return 0

    def is_off_shift(self, item: RequestItem) -> bool:
        return False

    def note_request(self, token: Token, amount: i64) -> None:
        """Called when a request starts to wait here."""

    def note_answer(self, amount: i64, waited: float) -> None:
        """Called when a request stops waiting here, granted or not."""

    def grew(self) -> None:
        if self.waiting:
            self.wake()
        self.notify_space_freed()

    def rest(self) -> None:
        self.notify_space_freed()

    def first(self) -> QueueEntry | None:
        best: QueueEntry | None = None
        for queue in self.queues:
            entry = queue.first
            if entry is not None and (best is None or entry.precedes(best)):
                best = entry
        return best

    def is_turn_of(self, token: Token) -> bool:
        """Whether no other request is ahead of the token, which may be waiting here or about to."""
        self.refresh()
        first = self.first()
        if first is None or first.token is token:
            return True
        if token.state == REQUESTING:
            return False
        return self.discipline.issue(token, token.priority, self.kernel.serial + 1).precedes(first)

    def refresh(self) -> None:
        """Puts the right entry first in each of its queues."""
        if self.discipline.live:
            for queue in self.queues:
                queue.refresh_first()

    def offer(self) -> QueueEntry | None:
        self.refresh()
        if not self.waiting:
            return None
        if self.only_queue is not None:
            return self.only_queue.first_startable()
        best: QueueEntry | None = None
        place: i64 = 0
        while place < self.candidates.size:
            queue: RequestQueue = self.candidates.items[place]
            if queue.cannot_start():
                queue.is_listed = False
                self.candidates.take_out(place)
                continue
            entry = queue.first_startable()
            if entry is not None and (best is None or entry.precedes(best)):
                best = entry
            place += 1
        return best

    def offers_on_its_own(self) -> bool:
        are_simple = all(queue.request_class.is_simple for queue in self.queues)
        return self.space_freed is None and not self.discipline.live and are_simple

    def admit(self, entry: QueueEntry) -> None:
        token = entry.token
        assert token.request is not None and token.block is not None
        token.request.grant_waiting(token, entry.arrival())
        if self.waiting and (self.room > 0 or self.eager):
            self.wake()
        else:
            self.rest()
        token.block.grant(token)
