"""Decides which request goes first when hundreds of supplies wake at once, as at the start of a shift."""

from __future__ import annotations

from heapq import heappop, heappush
from typing import TYPE_CHECKING, Final, final

from modeler.engine.core.waiters import SUPPLIES, Waiter

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel
    from modeler.engine.queues.entries import QueueEntry


@final
class Arbiter(Waiter):
    """Keeps the offers of many awake supplies in a heap, so that they needn't all be asked for each token."""

    def __init__(self, kernel: Kernel) -> None:
        super().__init__(kernel, "", SUPPLIES)
        self.offers: Final[list[tuple[float, int, int, Waiter]]] = []
        """A heap in the order of `QueueEntry.outranks`. A supply's offer is no better than this unless it is awake."""
        self.offers_made = 0

    def take_over(self) -> None:
        """Takes each waiter that `offers_on_its_own` out of the kernel's awake list, and records its offer."""
        before: Waiter | None = None
        waiter = self.kernel.awake
        while waiter is not None:
            if not waiter.offers_on_its_own():
                before = waiter
            else:
                if before is None:
                    self.kernel.awake = waiter.next_awake
                else:
                    before.next_awake = waiter.next_awake
                waiter.awake = False
                self._record_offer(waiter, waiter.offer())
            waiter = waiter.next_awake
        self.wake()

    def _record_offer(self, waiter: Waiter, entry: QueueEntry | None) -> None:
        if entry is not None:
            self.offers_made += 1
            heappush(self.offers, (entry.rank, entry.arrival(), self.offers_made, waiter))

    def offer(self) -> QueueEntry | None:
        while self.offers:
            rank, arrival, _number, waiter = self.offers[0]
            entry = waiter.offer()
            if entry is not None and entry.rank == rank and entry.arrival() == arrival:
                return entry
            heappop(self.offers)
            self._record_offer(waiter, entry)
        return None

    def admit(self, entry: QueueEntry) -> None:
        self.wake()
        self.offers[0][3].admit(entry)
