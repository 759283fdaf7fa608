"""The active activations, in the order in which they are due."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import extend, vec
from mypy_extensions import i32, i64, mypyc_attr

from modeler.engine.measures import ENDLESS

if TYPE_CHECKING:
    from modeler.engine.tokens import Token

# Types, in the order in which they go at equal time and priority.
WARM_UP: Final = 0
SHIFT: Final = 1
ORDER: Final = 2
REGULAR_ORDER: Final = 3
WORK: Final = 4
CREATE: Final = 5
TIMER: Final = 6
TYPE_NAMES: Final = ("warm-up", "shift change", "order", "regular_order", "activation", "create", "timer")
TYPE_SHIFT: Final = 56


@mypyc_attr(acyclic=True)
class Activation:
    """Something that can be due: a token's work, or an `Event`."""

    def __init__(self) -> None:
        self.time: i64 = 0
        self.priority: float = 0.0
        self.order: i64 = 0
        """Its type in the high bits, and when it became active in the low ones."""
        self.slot: i32 = -1
        """Its place in the heap; -1 when it isn't active."""

    def fire(self) -> None:
        raise NotImplementedError

    def precedes(self, other: Activation) -> bool:
        if self.time != other.time:
            return self.time < other.time
        if self.priority != other.priority:
            return self.priority > other.priority
        return self.order < other.order


class Actor:
    """Whatever sets events."""

    def __init__(self, name: str) -> None:
        self.name: Final = name

    def fire(self, event: Event) -> None:
        raise NotImplementedError


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Event(Activation):
    """Any activation but a token's work. `detail` means what its actor wants it to."""

    def __init__(self, actor: Actor, token: Token | None = None, detail: i64 = 0) -> None:
        super().__init__()
        self.actor: Actor | None = actor
        self.token = token
        self.detail = detail

    def fire(self) -> None:
        if self.actor is not None:
            self.actor.fire(self)


_VACANT: Final = Activation()
_VACANT.time = ENDLESS


@final
class Agenda:
    """A binary heap whose entries know their place, so that one can be cancelled.

    Processing an activation mostly adds another. So the first leaves a hole at the top, for that one to sink from.
    """

    def __init__(self) -> None:
        self.heap = vec[Activation]([_VACANT] * 16)
        self.size: i64 = 0
        self.has_hole = False
        """If so, the entries are from 1 to `size`."""
        self.added: i64 = 0

    def add(self, activation: Activation, time: i64, kind: i64) -> None:
        self.added += 1
        activation.time = time
        activation.order = (kind << TYPE_SHIFT) | self.added
        self.size += 1
        if self.has_hole:
            self.has_hole = False
            self._sink(activation, 0)
            return
        if self.size > len(self.heap):
            self.heap = extend(self.heap, vec[Activation]([_VACANT] * self.size))
        self._lift(activation, self.size - 1)

    def first(self) -> Activation:
        """If there is none, one that is due at `ENDLESS`."""
        self._close_hole()
        return self.heap[0]

    def take(self, first: Activation) -> None:
        """Straight after `first`."""
        first.slot = -1
        self.has_hole = True
        self.size -= 1

    def cancel(self, activation: Activation) -> None:
        if activation.slot >= 0:
            self._close_hole()
            index = i64(activation.slot)
            activation.slot = -1
            self.size -= 1
            self._fill(index)

    def _close_hole(self) -> None:
        if self.has_hole:
            self.has_hole = False
            self._fill(0)

    def _fill(self, index: i64) -> None:
        """Moves the entry that lies just past the end into an empty place."""
        last = self.heap[self.size]
        self.heap[self.size] = _VACANT
        if index < self.size:
            if index and last.precedes(self.heap[(index - 1) >> 1]):
                self._lift(last, index)
            else:
                self._sink(last, index)

    def _sink(self, activation: Activation, index: i64) -> None:
        heap = self.heap
        size = self.size
        child = 2 * index + 1
        while child < size:
            if child + 1 < size:
                left, right = heap[child].time, heap[child + 1].time
                # Added rather than branched on, since the processor could never guess which way it goes.
                child += i64(right < left if right != left else heap[child + 1].precedes(heap[child]))
            earlier = heap[child]
            if activation.precedes(earlier):
                break
            heap[index] = earlier
            earlier.slot = i32(index)
            index = child
            child = 2 * index + 1
        heap[index] = activation
        activation.slot = i32(index)

    def _lift(self, activation: Activation, index: i64) -> None:
        heap = self.heap
        while index > 0:
            above = (index - 1) >> 1
            parent = heap[above]
            if not activation.precedes(parent):
                break
            heap[index] = parent
            parent.slot = i32(index)
            index = above
        heap[index] = activation
        activation.slot = i32(index)

    def at(self, index: i64) -> Activation:
        self._close_hole()
        return self.heap[index]

    def entries(self, most: i64) -> list[Activation]:
        """In no particular order, but the earliest tend to come first."""
        return [self.at(index) for index in range(min(most, self.size))]

    def clear(self) -> None:
        for activation in self.entries(self.size):
            activation.slot = -1
            if isinstance(activation, Event):
                activation.actor = None
                activation.token = None
        self.heap = vec[Activation]([_VACANT])
        self.size = 0
