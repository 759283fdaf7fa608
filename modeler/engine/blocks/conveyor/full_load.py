"""How long a conveyor would need for its tokens if they came back to back and none were held: its utilization."""

from __future__ import annotations

from collections import deque
from typing import Final, final

from mypy_extensions import i64

_MOST_KEPT: Final = 10_000
"""Items of which more than this many fit on the belt leave no gap worth counting, and are not remembered."""


@final
class FullLoad:
    """An imagined belt on which each token gets on as early as it can. Lengths are amounts, and times are ticks."""

    def __init__(self, length: i64, ride: i64) -> None:
        self.ride: Final = ride
        self.shortest: Final[i64] = length // _MOST_KEPT
        self.room: i64 = length
        self.clear_at: i64 = 0
        self.riders: Final[deque[tuple[int, int]]] = deque()
        """When each leaves, and its length."""

    def add(self, length: i64, span: i64) -> i64:
        """Returns the time that one more token takes: its wait for room, and its `span` to pass the entrance."""
        before = start = self.clear_at
        if length > self.shortest:
            while self.room < length:
                leaves, freed = self.riders.popleft()
                start = max(start, i64(leaves))
                self.room += freed
            self.room -= length
            self.riders.append((start + self.ride, length))
        self.clear_at = start + span
        return self.clear_at - before
