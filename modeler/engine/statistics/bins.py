"""Counts of numbers by their size, from which percentiles can be read to within 0.2% in rank."""

from __future__ import annotations

from struct import pack, unpack
from typing import Final, final

from librt.vecs import append, extend, vec
from mypy_extensions import i64

_MAGNITUDE: Final = (1 << 63) - 1
_OCTAVE: Final = 52
"""The bits of a float that lie below its exponent. A bin's `shift` is the number of bits that vary within it."""
_COARSE: Final = _OCTAVE - 8
_STEP: Final = 4
_FINEST: Final = _COARSE - 4 * _STEP
_BINS_IN_ALL: Final = 600
"""A bin is split when it holds more than one in this many of the numbers."""
_EAGER: Final = 4
"""The widest and the narrowest bins split this much sooner, so that the errors of nested bins add up to little."""


def _is_full(count: i64, shift: i64, most: i64) -> bool:
    return shift > _FINEST and (count if _COARSE - _STEP <= shift <= _COARSE else count * _EAGER) > most


def _bits_of(numbers: vec[float]) -> vec[i64]:
    return vec[i64](memoryview(numbers).cast("B").cast("q"))


def _octave_of(number: float) -> i64:
    return int.from_bytes(pack(">d", abs(number))) >> _OCTAVE


def _finer(shift: i64) -> i64:
    return i64(_COARSE) if shift == _OCTAVE else shift - _STEP


def value_in(first: i64, shift: i64, fraction: float) -> float:
    """The magnitude that lies so far through a bin. In the finest bins, where equal numbers end up, the roundest."""
    low, high = unpack(">2d", pack(">2q", first, min(first + (1 << shift), (2047 << _OCTAVE) - 1)))
    for digits in range(8 if shift == _FINEST else 0):
        if low <= (rounded := float(f"{(low + high) / 2:.{digits}e}")) < high:
            return rounded
    return float(low + (high - low) * fraction)


@final
class Leaves:
    """The bins that hold any numbers, rising: for each the bits of its least number, its `shift` and its count."""

    def __init__(self) -> None:
        self.firsts = vec[i64]()
        self.shifts = vec[i64]()
        self.counts = vec[float]()

    def value_at(self, rank: i64) -> float:
        """The magnitude with this rank, from 1, as if the numbers in each bin were evenly spread."""
        rest, at = float(rank) - 0.5, i64(0)
        while at < len(self.counts) - 1 and rest > self.counts[at]:
            rest -= self.counts[at]
            at += 1
        return value_in(self.firsts[at], self.shifts[at], min(rest / self.counts[at], 1.0))


@final
class Bins:
    """A histogram of magnitudes whose bins are split wherever many numbers fall, as in a q-digest.

    Each power of two starts as one bin. It splits into 256, and each of those into 16, up to four times. So a narrow
    distribution is told apart as well as a wide one, and counting a number takes a look-up or two.
    """

    def __init__(self) -> None:
        self.cells = vec[i64]()
        """A bin's count or, once it is split, the negated place of its parts. Before those is its count until then."""
        self.roots: i64 = 0
        """The place of the cell of the first octave."""
        self.first_octave: i64 = 0
        self.octaves: i64 = 0
        self.count: i64 = 0
        self.pruned_at: i64 = 0

    def copy(self) -> Bins:
        other = Bins()
        other.cells, other.roots, other.octaves = self.cells[:], self.roots, self.octaves
        other.first_octave, other.count, other.pruned_at = self.first_octave, self.count, self.pruned_at
        return other

    def add(self, numbers: vec[float], smallest: float, largest: float) -> None:
        """Counts numbers of one sign. `smallest` and `largest` are their least and greatest magnitude."""
        self._reach(_octave_of(smallest), _octave_of(largest))
        self.count += len(numbers)
        most = max(self.count // _BINS_IN_ALL, i64(2))
        if self.count > 2 * self.pruned_at:
            self._prune(most // 2)
        pending = _bits_of(numbers)
        # Equal numbers, which fixed durations give, are counted in one go.
        weight = len(numbers) if smallest == largest else i64(1)
        pending = pending[:1] if smallest == largest else pending
        while self._count_in(pending, weight, most):
            pending = self._split_full_bins(pending, weight, most)

    def _count_in(self, numbers: vec[i64], weight: i64, most: i64) -> bool:
        """Returns whether a bin is now full."""
        cells, roots, fullest, is_any_full = self.cells, self.roots - self.first_octave, i64(0), False
        for bits in numbers:
            at, shift = roots + ((bits & _MAGNITUDE) >> _OCTAVE), i64(_OCTAVE)
            cell = cells[at]
            if cell < 0:
                at = ((bits >> _COARSE) & 255) - cell
                cell = cells[at]
                # By a mask and not a branch, since the processor could never guess whether this bin is split.
                at += (((bits >> (_COARSE - _STEP)) & 15) - cell - at) & (cell >> 63)
                cell = cells[at]
                if cell >= 0:
                    cells[at] = cell + weight
                    fullest = max(fullest, cell + weight)
                    continue
                shift = _COARSE - _STEP
                while cell < 0:
                    shift -= _STEP
                    at = ((bits >> shift) & 15) - cell
                    cell = cells[at]
            cells[at] = cell + weight
            is_any_full = is_any_full or _is_full(cell + weight, shift, most)
        return is_any_full or fullest > most

    def _split_full_bins(self, numbers: vec[i64], weight: i64, most: i64) -> vec[i64]:
        """Takes those of the numbers that are in full bins out again, splits the bins, and returns the numbers."""
        cells, taken, places, shifts = self.cells, vec[i64](), vec[i64](), vec[i64]()
        for bits in numbers:
            at, shift = self.roots - self.first_octave + ((bits & _MAGNITUDE) >> _OCTAVE), i64(_OCTAVE)
            while cells[at] < 0:
                finer = _finer(shift)
                at, shift = ((bits >> finer) & ((1 << (shift - finer)) - 1)) - cells[at], finer
            if _is_full(cells[at], shift, most):
                taken, places, shifts = append(taken, bits), append(places, at), append(shifts, shift)
        for at in places:
            cells[at] -= weight
        for index in range(len(places)):
            at = places[index]
            if cells[at] >= 0:
                cells = _with_parts(cells, at, cells[at], shifts[index])
        self.cells = cells
        return taken

    def _reach(self, low: i64, high: i64) -> None:
        if self.octaves:
            low, high = min(low, self.first_octave), max(high, self.first_octave + self.octaves - 1)
        if high - low >= self.octaves:
            roots = vec[i64]([0] * (high - low + 1))
            for index in range(self.octaves):
                roots[self.first_octave - low + index] = self.cells[self.roots + index]
            self.roots, self.first_octave, self.octaves = len(self.cells), low, len(roots)
            self.cells = extend(self.cells, roots)

    def _prune(self, fewest: i64) -> None:
        """Joins the parts of bins that have become small beside the whole, which keeps the memory flat."""
        kept = vec[i64]([0] * self.octaves)
        for index in range(self.octaves):
            kept = self._copy_into(kept, index, self.cells[self.roots + index], _OCTAVE, fewest)
        self.cells, self.roots, self.pruned_at = kept, 0, self.count

    def _copy_into(self, kept: vec[i64], at: i64, cell: i64, shift: i64, fewest: i64) -> vec[i64]:
        kept[at] = self._total(cell, shift)
        if cell < 0 and _is_full(kept[at], shift, fewest):
            kept, finer = _with_parts(kept, at, self.cells[-cell - 1], shift), _finer(shift)
            for part in range(1 << (shift - finer)):
                kept = self._copy_into(kept, part - kept[at], self.cells[part - cell], finer, fewest)
        return kept

    def _total(self, cell: i64, shift: i64) -> i64:
        if cell >= 0:
            return cell
        total, finer = self.cells[-cell - 1], _finer(shift)
        for part in range(1 << (shift - finer)):
            total += self._total(self.cells[part - cell], finer)
        return total

    def leaves(self) -> Leaves:
        """What a bin held before it was split is shared among its parts in proportion to their counts."""
        found = Leaves()
        for index in range(self.octaves):
            self._collect(found, self.cells[self.roots + index], (self.first_octave + index) << _OCTAVE, _OCTAVE, 1.0)
        return found

    def _collect(self, found: Leaves, cell: i64, first: i64, shift: i64, factor: float) -> None:
        if cell > 0:
            found.firsts, found.shifts = append(found.firsts, first), append(found.shifts, shift)
            found.counts = append(found.counts, factor * float(cell))
        elif cell < 0:
            total, finer = self._total(cell, shift), _finer(shift)
            factor *= float(total) / float(total - self.cells[-cell - 1])
            for part in range(1 << (shift - finer)):
                self._collect(found, self.cells[part - cell], first + (part << finer), finer, factor)


def _with_parts(cells: vec[i64], at: i64, earlier: i64, shift: i64) -> vec[i64]:
    """Splits the bin at this place, which keeps `earlier` as its own count."""
    cells = append(cells, earlier)
    cells[at] = -len(cells)
    return extend(cells, vec[i64]([0] * (1 << (shift - _finer(shift)))))
