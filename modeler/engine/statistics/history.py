"""A figure over time, for charts, in a fixed amount of memory."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, extend, vec
from mypy_extensions import i64

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel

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


@final
class History:
    """The values of a figure over time, in a bounded number of points.

    Each instant has its own point until there are too many. Then points cover stretches that widen as needed.
    """

    def __init__(self, kernel: Kernel) -> None:
        self.end: float = 0.0
        self.low: float = 0.0
        self.high: float = 0.0
        self.last: float = 0.0
        self.sum: float = 0.0
        self.count: float = 0.0
        self.kernel: Final = kernel
        self.time: float = 0.0
        """The latest point is in this, `low`, `high`, `last`, `sum` and `count`. It lasts until `end`."""
        self.width: float = 1.0
        self.recent = vec[float]()
        """The few points before the latest."""
        self.chunks: list[bytes] = []
        """The points before those, `_CHUNK` in each. As bytes, they are shared by all checkpoints."""

    def record_now(self, value: float) -> None:
        self.record(self.kernel.clock, value)

    def record(self, time: float, value: float) -> None:
        if time >= self.end:
            self._open(time, value)
        self.low = min(self.low, value)
        self.high = max(self.high, value)
        self.last = value
        self.sum += value
        self.count += 1.0

    def _open(self, time: float, value: float) -> None:
        self.recent = self._with_latest(self.recent)
        self.time = time
        if len(self.recent) == _CHUNK * FIELDS:
            self._store(self.recent)
            if len(self.chunks) * _CHUNK >= MAX_POINTS:
                self._merge()
        self.end = max(time + 1.0, (self._stretch_of(time) + 1.0) * self.width)
        self.low = value
        self.high = value
        self.sum = 0.0
        self.count = 0.0

    def _with_latest(self, points: vec[float]) -> vec[float]:
        if self.count:
            points = append(append(append(points, self.time), self.low), self.high)
            points = append(append(append(points, self.last), self.sum), self.count)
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

    def copy(self) -> vec[float]:
        return self._with_latest(extend(self._earlier_points(), self.recent))
