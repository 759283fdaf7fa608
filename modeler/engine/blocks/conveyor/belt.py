"""Where the tokens on a conveyor are, worked out so that nothing is done for each of them when it stops or starts.

Distances are whole ticks of travel, so they cannot drift. A token's *span* is its length in those. Its *start* is when
it would have had to get on in order to be where it is without ever standing still: its front is at the clock less its
start. Standing still makes the start later.

Only a lower bound of each start is kept. The true one follows from those ahead: it is at least the start of the token
before plus that one's span, and for the first at least the clock less the whole ride. When a token goes, its true start
is passed on to the next one's bound. A belt that does not accumulate stops its own clock instead.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.blocks.conveyor.spacing_tree import SpacingTree
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.queues.wait_queue import WaitQueue
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.queues.disciplines import Discipline

# The marks of a token's entry. Its length is an amount, and the time at which it got on is by the run's clock.
_START: Final = 0
_SPAN: Final = 1
_SLOT: Final = 2
LENGTH: Final = 3
GOT_ON: Final = 4


@final
class Belt:
    """The tokens on a conveyor, from the end backwards. Each `now` is a tick, not before the latest change."""

    def __init__(self, fifo: Discipline, length: i64, ride: i64, accumulates: bool) -> None:
        self.length: Final = length
        """An amount, as is `occupied`."""
        self.ride: Final = ride
        """The ticks from one end to the other."""
        self.accumulates: Final = accumulates
        self.riders: Final = WaitQueue(fifo)
        self.occupied: i64 = 0
        self.boarded: i64 = 0
        self.stood: i64 = 0
        """How far its own clock is behind the run's, apart from a stop that is not over."""
        self.clear_at: i64 = 0
        """When the tail of the last token passes the entrance, by its own clock."""
        self.tree: SpacingTree | None = None
        """Made when a token other than the first is asked for, and dropped when its slots are used up."""

    def _clock(self, now: i64) -> i64:
        if self.accumulates or self.riders.first is None:
            return now - self.stood
        return min(now - self.stood, self.riders.first.marks[_START] + self.ride)

    def until_clear(self, now: i64) -> i64:
        """How many ticks the belt has yet to run before the entrance is clear."""
        return max(self.clear_at - self._clock(now), i64(0))

    def has_room(self, length: i64) -> bool:
        return length <= self.length - self.occupied

    def next_arrival(self) -> i64:
        """The tick at which the first token reaches the end, or did."""
        assert self.riders.first is not None
        return self.riders.first.marks[_START] + self.ride + self.stood

    def add(self, token: Token, length: i64, span: i64, now: i64) -> None:
        start = self._clock(now)
        self.boarded += 1
        entry = self.riders.discipline.stamp(token, 0.0, self.boarded)
        entry.marks = vec[i64]([start, span, self._slot_for(start, span), length, now])
        self.riders.add(entry)
        self.occupied += length
        self.clear_at = start + span

    def _slot_for(self, start: i64, span: i64) -> i64:
        tree = self.tree
        if tree is not None and tree.used < tree.slots:
            return tree.add(start, span)
        self.tree = None
        return 0

    def remove(self, entry: QueueEntry, now: i64) -> None:
        """Takes a token off, from the end or from anywhere else."""
        behind, marks = entry.next, entry.marks
        self.stood = now - self._clock(now)
        if behind is None:
            self.clear_at = 0
        else:
            bounds = behind.marks
            bounds[_START] = max(bounds[_START], self._start_of(entry, now) + marks[_SPAN])
        tree = self.tree
        if tree is not None and entry.previous is not None:
            tree.put(marks[_SLOT], 0, 0)
            if behind is not None:
                tree.put(behind.marks[_SLOT], behind.marks[_START], behind.marks[_SPAN])
        self.occupied -= marks[LENGTH]
        self.riders.remove(entry)

    def travelled(self, entry: QueueEntry, now: i64) -> i64:
        """How far the token's front is from the entrance, which is also for how many ticks it has moved."""
        return max(self._clock(now) - self._start_of(entry, now), i64(0))

    def _start_of(self, entry: QueueEntry, now: i64) -> i64:
        first = self.riders.first
        assert first is not None
        start = max(first.marks[_START], self._clock(now) - self.ride)
        if entry is first:
            return start
        tree = self._tree()
        allowed = tree.earliest_behind(first.marks[_SLOT] + 1, entry.marks[_SLOT], start + first.marks[_SPAN])
        return max(entry.marks[_START], allowed)

    def _tree(self) -> SpacingTree:
        tree = self.tree
        if tree is None:
            tree = self.tree = SpacingTree(1 << int(2 * self.riders.size).bit_length())
            entry = self.riders.first
            while entry is not None:
                marks = entry.marks
                marks[_SLOT] = tree.add(marks[_START], marks[_SPAN])
                entry = entry.next
        return tree

    def positions(self, now: i64, every: i64) -> list[tuple[Token, int, int, bool]]:
        """The first token and one in `every` of the others: each with `travelled`, its length and whether it moves."""
        found: list[tuple[Token, int, int, bool]] = []
        clock, entry = self._clock(now), self.riders.first
        allowed, stands = clock - self.ride, True
        while entry is not None:
            marks = entry.marks
            start = max(marks[_START], allowed)
            if self.accumulates or entry.previous is None:
                stands = stands and start == allowed
            if entry.previous is None or not entry.serial % every:
                found.append((entry.token, max(clock - start, i64(0)), marks[LENGTH], not stands))
            allowed = start + marks[_SPAN]
            entry = entry.next
        return found
