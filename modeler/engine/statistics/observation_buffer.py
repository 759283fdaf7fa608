"""The buffer through which observations reach the tallies of a large model."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from modeler.engine.statistics.tallies import Tally

_ENTRIES_EACH: Final = 64
_ENOUGH_ENTRIES: Final = 1 << 19


@final
class ObservationBuffer:
    """Collects observations with the index of their tally, and flushes them much later, tally by tally.

    Thousands of tallies don't fit in the processor's cache, and this way each is fetched once for many observations.
    """

    def __init__(self) -> None:
        self.is_flushed = True
        self.size: i64 = 0
        self.indexes = vec[i32]()
        self.values = vec[float]()
        self.zeros = vec[i64]()
        """The number of buffered observations of 0, by the index of the tally."""
        self.tallies = vec[Tally]()

    def register(self, tally: Tally) -> None:
        tally.observations, tally.index = self, i32(len(self.tallies))
        self.tallies, self.zeros = append(self.tallies, tally), append(self.zeros, 0)

    def enter(self, index: i32, scaled: float) -> None:
        if scaled == 0.0:
            self.zeros[i64(index)] += 1
        else:
            if self.size == len(self.values):
                self._make_room()
            at = self.size
            self.size = at + 1
            self.indexes[at] = index
            self.values[at] = scaled
        self.is_flushed = False

    def _make_room(self) -> None:
        self.flush()
        if len(self.values) < min(_ENTRIES_EACH * len(self.tallies), i64(_ENOUGH_ENTRIES)):
            room = len(self.values) + max(len(self.values), len(self.tallies))
            self.indexes, self.values = vec[i32]([0] * room), vec[float]([0.0] * room)

    def flush(self) -> None:
        if self.is_flushed:
            return
        places = self._first_places()
        indexes, values, in_order = self.indexes, self.values, vec[float]([0.0] * self.size)
        for at in range(self.size):
            index = i64(indexes[at])
            in_order[places[index]] = values[at]
            places[index] += 1
        start: i64 = 0
        for index in range(len(self.tallies)):
            tally = self.tallies[index]
            for at in range(start, places[index]):
                tally.take(in_order[at])
            start = places[index]
            tally.zeros += self.zeros[index]
            self.zeros[index] = 0
        self.size, self.is_flushed = 0, True

    def _first_places(self) -> vec[i64]:
        """Returns where each tally's observations would start, were the buffer sorted by tally."""
        indexes, places = self.indexes, vec[i64]([0] * (len(self.tallies) + 1))
        for at in range(self.size):
            places[i64(indexes[at]) + 1] += 1
        for index in range(len(self.tallies)):
            places[index + 1] += places[index]
        return places
