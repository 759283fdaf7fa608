"""A figure over time, for charts, in a fixed amount of memory."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, extend, vec
from mypy_extensions import i64

MAX_POINTS: Final = 1024
_CHUNK: Final = 16

# A point is this many floats.
TIME: Final = 0
LOW: Final = 1
HIGH: Final = 2
LAST: Final = 3
SUM: Final = 4
COUNT: Final = 5
FIELDS: Final = 6

Point = tuple[float, float, float, float, float]
"""A point without its time. It is empty if its low is above its high."""


@final
class History:
    """The values of a figure over time, in a bounded number of points.

    Each instant has its own point until there are too many. Then points cover stretches that widen as needed. The
    level or tally sums up the latest point itself: in a large model, reaching another object for each value is slow.
    """

    def __init__(self) -> None:
        self.time: float = 0.0
        """When the latest point begins."""
        self.width: float = 1.0
        self.recent = vec[float]()
        """The few points before the latest."""
        self.chunks: list[bytes] = []
        """The points before those, `_CHUNK` in each. As bytes, they are shared by all checkpoints."""

    def begin_point(self, time: float, latest: Point) -> float:
        """Keeps the point that was the latest, and returns when the one that begins at `time` ends."""
        self.recent = self._with(self.recent, latest)
        self.time = time
        if len(self.recent) == _CHUNK * FIELDS:
            self._store(self.recent)
            if len(self.chunks) * _CHUNK >= MAX_POINTS:
                self._merge()
        return max(time + 1.0, (self._stretch_of(time) + 1.0) * self.width)

    def _with(self, points: vec[float], latest: Point) -> vec[float]:
        low, high, last, total, count = latest
        if low <= high:
            points = append(append(append(points, self.time), low), high)
            points = append(append(append(points, last), total), count)
        return points

    def _stretch_of(self, time: float) -> float:
        """Its number, from 0. `//` would call fmod, which is slow where the quotient is large."""
        return float(int(time / self.width))

    def _merge(self) -> None:
        points = self._earlier_points()
        self.width = max(2.0 * self.width, 2.0 * (self.time - points[TIME]) / MAX_POINTS)
        kept: i64 = 0
        for at in range(i64(FIELDS), len(points), FIELDS):
            if self._stretch_of(points[at + TIME]) == self._stretch_of(points[kept + TIME]):
                points[kept + LOW] = min(points[kept + LOW], points[at + LOW])
                points[kept + HIGH] = max(points[kept + HIGH], points[at + HIGH])
                points[kept + LAST] = points[at + LAST]
                points[kept + SUM] += points[at + SUM]
                points[kept + COUNT] += points[at + COUNT]
            else:
                kept += FIELDS
                for field in range(i64(FIELDS)):
                    points[kept + field] = points[at + field]
        self.chunks = []
        self._store(points[: kept + FIELDS])

    def _store(self, points: vec[float]) -> None:
        """Adds as many of the points to the chunks as fill whole ones. The rest become `recent`."""
        whole = len(points) - len(points) % (_CHUNK * FIELDS)
        for at in range(i64(0), whole, _CHUNK * FIELDS):
            self.chunks.append(bytes(memoryview(points[at : at + _CHUNK * FIELDS])))
        self.recent = points[whole:]

    def _earlier_points(self) -> vec[float]:
        return vec[float](memoryview(b"".join(self.chunks)).cast("d"))

    def points(self, latest: Point) -> vec[float]:
        return self._with(extend(self._earlier_points(), self.recent), latest)
