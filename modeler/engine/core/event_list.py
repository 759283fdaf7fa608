"""The active activations, in the order in which they are due."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64

from modeler.engine.core.activations import TYPE_SHIFT, Activation, Event
from modeler.engine.core.heap import VACANT, Heap

_BUCKETS: Final = 4096
_PLACES: Final = 32
"""On a page."""
_ROW: Final = _BUCKETS + 8
"""Between two places of a page. Neighbouring pages fill at about the same time, so they share lines of the cache."""
_FILED: Final = 1 << 30
"""Added to a place in the diary, to make a slot."""
_FEWEST_FOR_BUCKETS: Final = 64
"""Fewer than this are quicker without the diary."""
_REVIEW_AFTER: Final = 4096
_CLOSED: Final[i64] = (1 << 63) - 1


@final
class EventList:
    """A heap, with a diary beside it while many are active, since each step through a large heap waits for memory.

    The diary is a ring of pages, each for an equal stretch of time. A page goes into the heap when its time comes, and
    so does whatever finds no place in the diary. So the diary never changes the order, and can be closed at any time.
    """

    def __init__(self) -> None:
        self.heap: Final = Heap()
        self.added: i64 = 0
        self.next_review: i64 = _REVIEW_AFTER
        self.bucket_end: i64 = _CLOSED
        """The last tick of the present page. All in the diary are later."""
        self.bucket_bits: i64 = 0
        """A page lasts two to this many ticks."""
        self.filed: i64 = 0
        self.places = vec[Activation]()
        self.counts = vec[i32]()
        """Of each page."""
        self.reviewed_at: i64 = 0
        self.added_by_then: i64 = 0

    @property
    def size(self) -> i64:
        return self.heap.size + self.filed

    def add(self, activation: Activation, time: i64, kind: i64) -> None:
        self.added += 1
        activation.time = time
        activation.order = (kind << TYPE_SHIFT) | self.added
        if time <= self.bucket_end or not self._file(activation):
            self.heap.add(activation)

    def first(self) -> Activation:
        """If there is none, one that is due at `ENDLESS`."""
        first = self.heap.first()
        return first if first.time <= self.bucket_end else self._skip_empty_buckets()

    def take(self, first: Activation) -> None:
        """Straight after `first`."""
        if self.added >= self.next_review:
            self._review(first.time)
        first.slot = -1
        self.heap.drop_first()

    def cancel(self, activation: Activation) -> None:
        if activation.slot >= _FILED:
            self._unfile(i64(activation.slot) - _FILED)
        elif activation.slot >= 0:
            self.heap.remove(activation)
        activation.slot = -1

    def _file(self, activation: Activation) -> bool:
        number = activation.time >> self.bucket_bits
        bucket = number & (_BUCKETS - 1)
        count = self.counts[bucket]
        if count == _PLACES or number - (self.bucket_end >> self.bucket_bits) >= _BUCKETS:
            return False
        self.counts[bucket] = count + 1
        self.filed += 1
        self._put(activation, bucket + i64(count) * _ROW)
        return True

    def _put(self, activation: Activation, place: i64) -> None:
        self.places[place] = activation
        activation.slot = i32(_FILED + place)

    def _unfile(self, place: i64) -> None:
        bucket = place % _ROW
        self.filed -= 1
        self.counts[bucket] -= 1
        last = bucket + i64(self.counts[bucket]) * _ROW
        self._put(self.places[last], place)
        self.places[last] = VACANT

    def _next_bucket(self) -> None:
        self.bucket_end += 1 << self.bucket_bits
        bucket = (self.bucket_end >> self.bucket_bits) & (_BUCKETS - 1)
        count, places = i64(self.counts[bucket]), self.places
        self.counts[bucket] = 0
        self.filed -= count
        for place in range(bucket, bucket + count * _ROW, _ROW):
            self.heap.add(places[place])
            places[place] = VACANT

    def _skip_empty_buckets(self) -> Activation:
        while self.filed and self.heap.first().time > self.bucket_end:
            self._next_bucket()
        first = self.heap.first()
        if not self.filed:
            self._open_at(first.time)
        return first

    def _open_at(self, time: i64) -> None:
        self.bucket_end = time | ((1 << self.bucket_bits) - 1)

    def _close(self) -> None:
        while self.filed:
            self._next_bucket()
        self.bucket_end = _CLOSED

    def _review(self, now: i64) -> None:
        """Keeps the pages between a sixth and two thirds full, at the pace since the last review."""
        gap = max((now - self.reviewed_at) // (self.added - self.added_by_then), i64(1))
        self.reviewed_at, self.added_by_then = now, self.added
        self.next_review = self.added + _REVIEW_AFTER + self.filed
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
        """As if all were in one binary heap."""
        self._close()
        return self.heap.at(index)

    def entries(self, most: i64) -> list[Activation]:
        """In no particular order, but the earliest tend to come first."""
        return [self.at(index) for index in range(min(most, self.size))]

    def clear(self) -> None:
        for activation in self.entries(self.size):
            activation.slot = -1
            if isinstance(activation, Event):
                activation.handler = None
                activation.token = None
        self.heap.clear()
