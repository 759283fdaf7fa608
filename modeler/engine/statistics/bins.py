"""Counts of numbers by their size, from which percentiles can be read to within 1%."""

from __future__ import annotations

from math import inf, ldexp
from struct import pack
from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64

# A float's exponent and first six bits of mantissa, rounded, name its bin: that is within 1/128 of it.
_BIN_BITS: Final = 6
_BIN_SHIFT: Final = 52 - _BIN_BITS
_HALF_BIN: Final = 1 << (_BIN_SHIFT - 1)
_MAGNITUDE: Final = (1 << 63) - 1


def _bits_of(numbers: vec[float]) -> vec[i64]:
    return vec[i64](memoryview(numbers).cast("B").cast("q"))


def _bin_of(number: float) -> i64:
    return (int.from_bytes(pack(">d", abs(number))) + _HALF_BIN) >> _BIN_SHIFT


@final
class Bins:
    """A histogram of floats of one sign, in bins of nearly logarithmic width from bin `first` on."""

    def __init__(self) -> None:
        self.first: i64 = 0
        self.counts = vec[i64]()
        self.smallest: float = inf
        self.largest: float = 0.0

    def add(self, numbers: vec[float], smallest: float, largest: float) -> None:
        """Counts the numbers. `smallest` and `largest` are the extremes of their magnitudes."""
        if smallest < self.smallest:
            self.smallest = smallest
            self._reach(_bin_of(smallest))
        if largest > self.largest:
            self.largest = largest
            self._reach(_bin_of(largest))
        counts, lowest = self.counts, (self.first << _BIN_SHIFT) - _HALF_BIN
        for bits in _bits_of(numbers):
            counts[((bits & _MAGNITUDE) - lowest) >> _BIN_SHIFT] += 1

    def _reach(self, index: i64) -> None:
        if not len(self.counts):
            self.first = index
        if index < self.first:
            self.counts = extend(vec[i64]([0] * (self.first - index)), self.counts)
            self.first = index
        elif index - self.first >= len(self.counts):
            self.counts = extend(self.counts, vec[i64]([0] * (index - self.first - len(self.counts) + 1)))

    def weighted(self, sign: float) -> list[tuple[float, int]]:
        found: list[tuple[float, int]] = []
        for offset in range(len(self.counts)):
            if self.counts[offset]:
                exponent, mantissa = divmod(int(self.first + offset), 1 << _BIN_BITS)
                value = ldexp(1.0 + mantissa / (1 << _BIN_BITS), min(exponent - 1023, 1023))
                found.append((sign * value, self.counts[offset]))
        return found
