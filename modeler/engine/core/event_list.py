"""The active activations, in the order in which they are due."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64

from modeler.engine.core.activations import TYPE_SHIFT, Activation, Event
from modeler.engine.core.heap import VACANT, Heap

_PAGES: Final = 4096
_PLACES: Final = 32
"""On a page."""
_ROW: Final = _PAGES + 8
"""Between two places of a page. Neighbouring pages fill at about the same time, so they share lines of the cache."""
_FILED: Final = 1 << 30
"""Added to a place in the diary, to make a slot."""
_CROWD: Final = 64
"""Fewer than this are quicker without the diary."""
_REVIEW_AFTER: Final = 4096
_CLOSED: Final[i64] = (1 << 63) - 1


@final
class Agenda:
    """A heap, with a diary beside it while many are active, since each step through a large heap waits for memory.

    The diary is a ring of pages, each for an equal stretch of time. A page goes into the heap when its time comes, and
    so does whatever finds no place in the diary. So the diary never changes the order, and can be closed at any time.
    """

    def __init__(self) -> None:
        self.heap: Final = Heap()
        self.added: i64 = 0
        self.next_review: i64 = _REVIEW_AFTER
        self.page_end: i64 = _CLOSED
        """The last tick of the present page. All in the diary are later."""
        self.page_bits: i64 = 0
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
        if time <= self.page_end or not self._file(activation):
            self.heap.add(activation)

    def first(self) -> Activation:
        """If there is none, one that is due at `ENDLESS`."""
        first = self.heap.first()
        return first if first.time <= self.page_end else self._turn_pages()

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
        number = activation.time >> self.page_bits
        page = number & (_PAGES - 1)
        count = self.counts[page]
        if count == _PLACES or number - (self.page_end >> self.page_bits) >= _PAGES:
            return False
        self.counts[page] = count + 1
        self.filed += 1
        self._put(activation, page + i64(count) * _ROW)
        return True

    def _put(self, activation: Activation, place: i64) -> None:
        self.places[place] = activation
        activation.slot = i32(_FILED + place)

    def _unfile(self, place: i64) -> None:
        page = place % _ROW
        self.filed -= 1
        self.counts[page] -= 1
        last = page + i64(self.counts[page]) * _ROW
        self._put(self.places[last], place)
        self.places[last] = VACANT

    def _turn_page(self) -> None:
        self.page_end += 1 << self.page_bits
        page = (self.page_end >> self.page_bits) & (_PAGES - 1)
        count, places = i64(self.counts[page]), self.places
        self.counts[page] = 0
        self.filed -= count
        for place in range(page, page + count * _ROW, _ROW):
            self.heap.add(places[place])
            places[place] = VACANT

    def _turn_pages(self) -> Activation:
        while self.filed and self.heap.first().time > self.page_end:
            self._turn_page()
        first = self.heap.first()
        if not self.filed:
            self._open_at(first.time)
        return first

    def _open_at(self, time: i64) -> None:
        self.page_end = time | ((1 << self.page_bits) - 1)

    def _close(self) -> None:
        while self.filed:
            self._turn_page()
        self.page_end = _CLOSED

    def _review(self, now: i64) -> None:
        """Keeps the pages between a sixth and two thirds full, at the pace since the last review."""
        gap = max((now - self.reviewed_at) // (self.added - self.added_by_then), i64(1))
        self.reviewed_at, self.added_by_then = now, self.added
        self.next_review = self.added + _REVIEW_AFTER + self.filed
        if self.size < _CROWD:
            self._close()
        elif self.page_end == _CLOSED or not _PLACES // 6 <= (1 << self.page_bits) // gap <= 2 * _PLACES // 3:
            self._close()
            self.page_bits = int(gap * _PLACES // 4).bit_length()
            self._open_at(now)
            if not len(self.counts):
                self.counts = vec[i32]([0] * _PAGES)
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
                activation.actor = None
                activation.token = None
        self.heap.clear()
