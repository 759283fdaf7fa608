"""The event list: the active activations, in the order in which they are due."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i32, i64

from modeler.engine.core.activations import TYPE_SHIFT, Activation, Event
from modeler.engine.core.fixed_point import ENDLESS

_VACANT: Final = Activation()
_VACANT.time = ENDLESS


class Journal:
    """Whoever must know which activations have been added to the event list since it last looked."""

    def __init__(self) -> None:
        self.added: Final[list[Activation]] = []

    def close(self) -> None:
        """Drops its references to activations, which the garbage collector cannot see."""


@final
class EventList:
    """The pending activations, in a binary heap with the earliest first.

    Each has a slot in `activations`, and the heap holds only times and slots. So sifting reads no activation, most of
    which are not in the processor's cache, unless times are equal. Processing an activation mostly adds another. So
    taking the first leaves a hole at the top, from which the next one added sinks.
    """

    def __init__(self) -> None:
        self.size: i64 = 0
        self.added: i64 = 0
        self.journal: Journal | None = None
        self.has_hole = False
        """Whether index 0 is vacant, so that the activations are at 1 to `size`."""
        self.times = vec[i64]([0])
        self.slots = vec[i32]([0])
        """The slot at each index of the heap. The hole and the indexes past the end hold the free ones."""
        self.indexes = vec[i32]([0])
        """The index in the heap of each slot that is in use."""
        self.activations = vec[Activation]([_VACANT])
        """A free slot may still have the activation that was taken from it, since clearing it would take time."""

    def add(self, activation: Activation, time: i64, kind: i64) -> None:
        self.added += 1
        if self.journal is not None:
            self.journal.added.append(activation)
        activation.time = time
        activation.order = (kind << TYPE_SHIFT) | self.added
        index = i64(0) if self.has_hole else self.size
        self.size += 1
        if self.size == len(self.slots):
            self._grow()
        activation.slot = self.slots[index]
        slot = i64(activation.slot)
        if self.activations[slot] is not activation:
            self.activations[slot] = activation
        if self.has_hole:
            self.has_hole = False
            self._sink(time, activation.slot, 0)
        else:
            self._lift(time, activation.slot, index)

    def _grow(self) -> None:
        more = len(self.slots)
        self.times = extend(self.times, vec[i64]([0] * more))
        self.slots = extend(self.slots, vec[i32](range(more, 2 * more)))
        self.indexes = extend(self.indexes, vec[i32]([0] * more))
        self.activations = extend(self.activations, vec[Activation]([_VACANT] * more))

    def first(self) -> Activation:
        """Returns the earliest activation, or one that is due at `ENDLESS` if there is none."""
        return self.at(0) if self.size else _VACANT

    def take(self, first: Activation) -> None:
        """Removes the activation that `first` has just returned. Nothing may change the list in between."""
        self._vacate(first)
        self.has_hole = True

    def cancel(self, activation: Activation) -> None:
        if activation.slot >= 0:
            self._close_hole()
            index = i64(self.indexes[i64(activation.slot)])
            self._vacate(activation)
            self._fill(index)

    def _vacate(self, activation: Activation) -> None:
        activation.slot = -1
        self.size -= 1

    def _close_hole(self) -> None:
        if self.has_hole:
            self.has_hole = False
            self._fill(0)

    def _fill(self, index: i64) -> None:
        """Moves the entry that lies just past the end into an empty place."""
        last = self.size
        if index < last:
            time, slot, above = self.times[last], self.slots[last], (index - 1) >> 1
            self.slots[last] = self.slots[index]
            if index and self._precedes(time, slot, above):
                self._lift(time, slot, index)
            else:
                self._sink(time, slot, index)

    def _precedes(self, time: i64, slot: i32, index: i64) -> bool:
        """Whether the activation with this time and slot is due before the one at an index of the heap."""
        other = self.times[index]
        return time < other if time != other else self._wins_tie(slot, self.slots[index])

    def _wins_tie(self, slot: i32, other_slot: i32) -> bool:
        return self.activations[i64(slot)].precedes(self.activations[i64(other_slot)])

    def _sink(self, time: i64, slot: i32, index: i64) -> None:
        child = 2 * index + 1
        while child < self.size:
            right = child + 1
            if right < self.size:
                # Added rather than branched on, since the processor could never guess which way it goes.
                child += i64(self._precedes(self.times[right], self.slots[right], child))
            if self._precedes(time, slot, child):
                break
            self._put(self.times[child], self.slots[child], index)
            index = child
            child = 2 * index + 1
        self._put(time, slot, index)

    def _lift(self, time: i64, slot: i32, index: i64) -> None:
        while index > 0:
            above = (index - 1) >> 1
            if not self._precedes(time, slot, above):
                break
            self._put(self.times[above], self.slots[above], index)
            index = above
        self._put(time, slot, index)

    def _put(self, time: i64, slot: i32, index: i64) -> None:
        place = i64(slot)
        self.times[index] = time
        self.slots[index] = slot
        self.indexes[place] = i32(index)

    def at(self, index: i64) -> Activation:
        """Returns the activation at an index of the heap."""
        self._close_hole()
        slot = i64(self.slots[index])
        return self.activations[slot]

    def entries(self, most: i64) -> list[Activation]:
        """Returns up to `most` activations in no particular order, though the earliest tend to come first."""
        return [self.at(index) for index in range(min(most, self.size))]

    def clear(self) -> None:
        if self.journal is not None:
            self.journal.close()
        for activation in self.entries(self.size):
            self._vacate(activation)
            if isinstance(activation, Event):
                activation.handler = None
                activation.token = None
        self.activations = vec[Activation]([_VACANT] * len(self.slots))
