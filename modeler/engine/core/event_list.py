"""The event list: the active activations, in the order in which they are due."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64

from modeler.engine.core.activations import TYPE_SHIFT, Activation, Event
from modeler.engine.core.heap import VACANT, Heap

_BUCKETS: Final = 4096
_PLACES: Final = 32
"""The most activations in one time bucket."""
_ROW: Final = _BUCKETS + 8
"""The stride between two places of a bucket. Neighbouring buckets fill together, so they share cache lines."""
_IN_BUCKET: Final = 1 << 30
"""Added to an index into the buckets' `places` to make an `Activation.slot`, which tells it from a heap index."""
_FEWEST_FOR_BUCKETS: Final = 64
"""With fewer activations than this, the heap alone is quicker."""
_REVIEW_AFTER: Final = 4096
_CLOSED: Final[i64] = (1 << 63) - 1


@final
class EventList:
    """The pending activations, earliest first: a heap, with a calendar queue beside it while there are many.

    Each step through a large heap waits for memory. The calendar queue is a ring of time buckets of equal width. A
    bucket is emptied into the heap when its time comes, and whatever fits in no bucket goes there at once. So the
    calendar queue never changes the order, and can be closed at any time.
    """

    def __init__(self) -> None:
        self.heap: Final = Heap()
        self.added: i64 = 0
        self.next_review: i64 = _REVIEW_AFTER
        self.bucket_end: i64 = _CLOSED
        """The last tick of the current time bucket. Everything in the calendar queue is later."""
        self.bucket_bits: i64 = 0
        """The base-2 logarithm of a time bucket's width in ticks."""
        self.in_buckets: i64 = 0
        self.places = vec[Activation]()
        self.counts = vec[i32]()
        """The number of activations in each time bucket."""
        self.reviewed_at: i64 = 0
        self.added_by_then: i64 = 0

    @property
    def size(self) -> i64:
        return self.heap.size + self.in_buckets

    def add(self, activation: Activation, time: i64, kind: i64) -> None:
        self.added += 1
        activation.time = time
        activation.order = (kind << TYPE_SHIFT) | self.added
        if time <= self.bucket_end or not self._add_to_bucket(activation):
            self.heap.add(activation)

    def first(self) -> Activation:
        """Returns the earliest activation, or one that is due at `ENDLESS` if there is none."""
        first = self.heap.first()
        return first if first.time <= self.bucket_end else self._skip_empty_buckets()

    def take(self, first: Activation) -> None:
        """Removes the activation that `first` has just returned. Nothing may change the list in between."""
        if self.added >= self.next_review:
            self._review(first.time)
        first.slot = -1
        self.heap.drop_first()

    def cancel(self, activation: Activation) -> None:
        if activation.slot >= _IN_BUCKET:
            self._remove_from_bucket(i64(activation.slot) - _IN_BUCKET)
        elif activation.slot >= 0:
            self.heap.remove(activation)
        activation.slot = -1

    def _add_to_bucket(self, activation: Activation) -> bool:
        number = activation.time >> self.bucket_bits
        bucket = number & (_BUCKETS - 1)
        count = self.counts[bucket]
        if count == _PLACES or number - (self.bucket_end >> self.bucket_bits) >= _BUCKETS:
            return False
        self.counts[bucket] = count + 1
        self.in_buckets += 1
        self._put(activation, bucket + i64(count) * _ROW)
        return True

    def _put(self, activation: Activation, place: i64) -> None:
        self.places[place] = activation
        activation.slot = i32(_IN_BUCKET + place)

    def _remove_from_bucket(self, place: i64) -> None:
        bucket = place % _ROW
        self.in_buckets -= 1
        self.counts[bucket] -= 1
        last = bucket + i64(self.counts[bucket]) * _ROW
        self._put(self.places[last], place)
        self.places[last] = VACANT

    def _next_bucket(self) -> None:
        self.bucket_end += 1 << self.bucket_bits
        bucket = (self.bucket_end >> self.bucket_bits) & (_BUCKETS - 1)
        count, places = i64(self.counts[bucket]), self.places
        self.counts[bucket] = 0
        self.in_buckets -= count
        for place in range(bucket, bucket + count * _ROW, _ROW):
            self.heap.add(places[place])
            places[place] = VACANT

    def _skip_empty_buckets(self) -> Activation:
        while self.in_buckets and self.heap.first().time > self.bucket_end:
            self._next_bucket()
        first = self.heap.first()
        if not self.in_buckets:
            self._open_at(first.time)
        return first

    def _open_at(self, time: i64) -> None:
        self.bucket_end = time | ((1 << self.bucket_bits) - 1)

    def _close(self) -> None:
        while self.in_buckets:
            self._next_bucket()
        self.bucket_end = _CLOSED

    def _review(self, now: i64) -> None:
        """Resizes the buckets to be between a sixth and two thirds full, at the pace since the last review."""
        gap = max((now - self.reviewed_at) // (self.added - self.added_by_then), i64(1))
        self.reviewed_at, self.added_by_then = now, self.added
        self.next_review = self.added + _REVIEW_AFTER + self.in_buckets
        if self.size < _FEWEST_FOR_BUCKETS:
            self._close()
        elif self.bucket_end == _CLOSED or not _PLACES // 6 <= (1 << self.bucket_bits) // gap <= 2 * _PLACES // 3:
            self._close()
            self.bucket_bits = int(gap * _PLACES // 4).bit_length()
            self._open_at(now)
            if not len(self.counts):
                self.counts = vec[i32]([0] * _BUCKETS)
                self.places = vec[Activation]([VACANT] * (_ROW * _PLACES))

    def at(self, index: i64) -> Activation:
        """Returns the activation at an index of the heap, after moving all time buckets into it."""
        self._close()
        return self.heap.at(index)

    def entries(self, most: i64) -> list[Activation]:
        """Returns up to `most` activations in no particular order, though the earliest tend to come first."""
        return [self.at(index) for index in range(min(most, self.size))]

    def clear(self) -> None:
        for activation in self.entries(self.size):
            activation.slot = -1
            if isinstance(activation, Event):
                activation.handler = None
                activation.token = None
        self.heap.clear()
