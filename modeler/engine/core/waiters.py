"""Waiters, which are tested again in order of rank when something changes, and the signals that wake them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.core.activations import EventHandler

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel
    from modeler.engine.queues.entries import QueueEntry
    from modeler.engine.queues.wait_queue import WaitQueue

# Ranks, lowest first. Zones, input queues and the entrances of conveyors add their place in the file.
UPKEEP: Final = 0
ZONES: Final = 1 << 32
INPUT_QUEUES: Final = 2 << 32
ENTRANCES: Final = 5 << 31
PULLERS: Final = 3 << 32
OUTPUTS: Final = 4 << 32
SUPPLIES: Final = 5 << 32
SETTLED: Final = 6 << 32

_MANY_RIVALS: Final = 64


class Waiter(EventHandler):
    """Something that the kernel tests after it is woken, such as a queue whose tokens may now pass.

    Each `test` lets at most one token pass, and wakes the waiter again if more might.
    """

    def __init__(self, kernel: Kernel, name: str, rank: i64) -> None:
        super().__init__(name)
        self.rank = rank
        self.next_awake: Waiter | None = None
        self.kernel: Final = kernel
        self.space_freed: Signal | None = None
        self.awake = False

    def wake(self) -> None:
        if not self.awake:
            self.awake = True
            self.kernel.alert(self)

    def notify_space_freed(self) -> None:
        """Tells those who watch this waiter that it may now take a token that it would have turned away."""
        if self.space_freed is not None:
            self.space_freed.notify()

    def watch_space_freed(self, waiter: Waiter) -> None:
        self.space_freed = self.space_freed or Signal()
        self.space_freed.watch(waiter)

    def test(self) -> None:
        """Competes with the others of its rank that are awake: the best offer of all is admitted."""
        best = self.offer()
        if best is None:
            self.rest()
        elif self.kernel.awake is None:
            self.admit(best)
        else:
            self._compete(best)

    def _compete(self, best: QueueEntry) -> None:
        winner = self
        rivals: i64 = 0
        rival = self.kernel.awake
        while rival is not None and rival.rank == self.rank:
            entry = rival.offer()
            if entry is not None and entry.outranks(best):
                best = entry
                winner = rival
            rival = rival.next_awake
            rivals += 1
        if winner is not self:
            self.wake()
        winner.admit(best)
        if rivals > _MANY_RIVALS and self.rank == SUPPLIES:
            self.kernel.arbiter.take_over()

    def offer(self) -> QueueEntry | None:
        """Returns the entry of the first token that can pass here, if any."""
        return None

    def offers_on_its_own(self) -> bool:
        """Whether its offer stays the same whatever others admit, and nothing depends on its `rest` being called."""
        return False

    def admit(self, entry: QueueEntry) -> None:
        raise NotImplementedError

    def rest(self) -> None:
        """Called when no token here can pass."""

    def wait_queues(self) -> list[WaitQueue]:
        """Returns the queues in which it keeps tokens, other than those of zones and request classes."""
        return []

    def close(self) -> None:
        """Drops its references to tokens, queue entries and events, which the garbage collector cannot see."""


class Signal:
    """Something that conditions read, and that wakes those who wait on them."""

    def __init__(self) -> None:
        self.changes: i64 = 0
        """The number of notifications since it was first watched."""
        self.watchers = vec[Waiter]()
        self.watched = False

    def count_changes(self) -> None:
        self.watched = True

    def watch(self, waiter: Waiter) -> None:
        self.count_changes()
        if waiter not in self.watchers:
            self.watchers = append(self.watchers, waiter)

    def notify(self) -> None:
        if self.watched:
            self.changes += 1
            for waiter in self.watchers:
                waiter.wake()
