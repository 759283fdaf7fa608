"""A heap of activations."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i32, i64

from modeler.engine.core.activations import Activation
from modeler.engine.core.fixed_point import ENDLESS

VACANT: Final = Activation()
VACANT.time = ENDLESS


@final
class Heap:
    """A binary heap of activations. Each knows its index, so that it can be cancelled.

    Processing an activation mostly adds another. So removing the first leaves a hole at the top, from which the next
    one added sinks.
    """

    def __init__(self) -> None:
        self.items = vec[Activation]([VACANT] * 16)
        self.size: i64 = 0
        self.has_hole = False
        """Whether index 0 is vacant, so that the activations are at 1 to `size`."""

    def add(self, activation: Activation) -> None:
        self.size += 1
        if self.has_hole:
            self.has_hole = False
            self._sink(activation, 0)
            return
        if self.size > len(self.items):
            self.items = extend(self.items, vec[Activation]([VACANT] * self.size))
        self._lift(activation, self.size - 1)

    def first(self) -> Activation:
        """Returns the earliest activation, or `VACANT`, which is due at `ENDLESS`, if the heap is empty."""
        self._close_hole()
        return self.items[0]

    def drop_first(self) -> None:
        """Removes the earliest activation. Must be called straight after `first`."""
        self.has_hole = True
        self.size -= 1

    def remove(self, activation: Activation) -> None:
        self._close_hole()
        self.size -= 1
        self._fill(i64(activation.slot))

    def _close_hole(self) -> None:
        if self.has_hole:
            self.has_hole = False
            self._fill(0)

    def _fill(self, index: i64) -> None:
        """Moves the entry that lies just past the end into an empty place."""
        last = self.items[self.size]
        self.items[self.size] = VACANT
        if index < self.size:
            if index and last.precedes(self.items[(index - 1) >> 1]):
                self._lift(last, index)
            else:
                self._sink(last, index)

    def _sink(self, activation: Activation, index: i64) -> None:
        items = self.items
        size = self.size
        child = 2 * index + 1
        while child < size:
            if child + 1 < size:
                left, right = items[child].time, items[child + 1].time
                # Added rather than branched on, since the processor could never guess which way it goes.
                child += i64(right < left if right != left else items[child + 1].precedes(items[child]))
            earlier = items[child]
            if activation.precedes(earlier):
                break
            items[index] = earlier
            earlier.slot = i32(index)
            index = child
            child = 2 * index + 1
        items[index] = activation
        activation.slot = i32(index)

    def _lift(self, activation: Activation, index: i64) -> None:
        items = self.items
        while index > 0:
            above = (index - 1) >> 1
            parent = items[above]
            if not activation.precedes(parent):
                break
            items[index] = parent
            parent.slot = i32(index)
            index = above
        items[index] = activation
        activation.slot = i32(index)

    def at(self, index: i64) -> Activation:
        self._close_hole()
        return self.items[index]

    def clear(self) -> None:
        self.items = vec[Activation]([VACANT])
        self.size = 0
