"""A segment tree that tells where a token in the middle of a belt is, without going through those ahead of it."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64


@final
class SpacingTree:
    """Slots in the order of a belt, each empty or with the start and the span of one token, as `Belt` defines them."""

    def __init__(self, slots: i64) -> None:
        self.slots: Final = slots
        self.used: i64 = 0
        self.spans: Final = vec[i64]([0] * (2 * slots))
        """For each node, the sum of the spans below it."""
        self.earliest: Final = vec[i64]([0] * (2 * slots))
        """For each node, the earliest start that the tokens below it allow to the one behind them."""

    def add(self, start: i64, span: i64) -> i64:
        """Fills the next slot, and returns it."""
        self.used += 1
        self.put(self.used - 1, start, span)
        return self.used - 1

    def put(self, slot: i64, start: i64, span: i64) -> None:
        """Sets a slot. With 0 for both it is empty."""
        spans, earliest, node = self.spans, self.earliest, self.slots + slot
        spans[node] = span
        earliest[node] = start + span
        while node > 1:
            left = node & ~1
            node >>= 1
            spans[node] = spans[left] + spans[left + 1]
            earliest[node] = max(earliest[left] + spans[left + 1], earliest[left + 1])

    def earliest_behind(self, first: i64, end: i64, allowed: i64) -> i64:
        """The earliest start behind the slots from `first` up to `end`, if `allowed` is that for the first of them."""
        low, high = self.slots + first, self.slots + end
        rear_span: i64 = 0
        rear_earliest: i64 = 0
        while low < high:
            if low & 1:
                allowed = max(allowed + self.spans[low], self.earliest[low])
                low += 1
            if high & 1:
                high -= 1
                rear_earliest = max(self.earliest[high] + rear_span, rear_earliest)
                rear_span += self.spans[high]
            low >>= 1
            high >>= 1
        return max(allowed + rear_span, rear_earliest)
