"""A k-d trie of queue entries by their amounts, in which each cell knows its least amounts and its first entry.

It is a crit-bit tree over the interleaved bits of the amounts, so it needs no balancing. The last coordinate of a
point is a serial number, which tells apart only entries whose amounts are all equal.
"""

from __future__ import annotations

from math import frexp
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from modeler.engine.queues.entries import QueueEntry

SMALLEST: Final = 1e-70
LARGEST: Final = 1e70
"""Amounts whose size lies between these two, and zero, each have a coordinate of their own."""
_ZERO: Final = 1 << 61
_EXPONENT_BIAS: Final = 256
_MANTISSA_BITS: Final = 52
_MANTISSA_SCALE: Final = 9007199254740992.0
_POWERS_OF_TWO: Final = vec[float]([2.0 ** (exponent - _EXPONENT_BIAS) for exponent in range(2 * _EXPONENT_BIAS)])


def coordinate(amount: float) -> i64:
    """Returns a positive number that never falls as the amount rises.

    It has the bits of a float, so that amounts of different scales, such as grams and pallets, are split evenly.
    """
    if amount == 0.0:
        return _ZERO
    fraction, exponent = frexp(max(SMALLEST, min(abs(amount), LARGEST)))
    size = (i64(exponent + _EXPONENT_BIAS) << _MANTISSA_BITS) + i64((fraction - 0.5) * _MANTISSA_SCALE)
    return _ZERO + size if amount > 0.0 else _ZERO - size


def amount_at(place: i64) -> float:
    """The amount that has this coordinate."""
    if place == _ZERO:
        return 0.0
    bits = place - _ZERO if place > _ZERO else _ZERO - place
    fraction = 0.5 + float(bits & ((1 << _MANTISSA_BITS) - 1)) / _MANTISSA_SCALE
    exponent = bits >> _MANTISSA_BITS
    size = fraction * _POWERS_OF_TWO[exponent]
    return size if place > _ZERO else -size


@final
@mypyc_attr(acyclic=True)
class Cell:
    """A box of points: one entry's point, or two smaller cells that differ in one bit of one coordinate."""

    def __init__(self, least: vec[i64], first: QueueEntry) -> None:
        self.least: Final = least
        """The smallest of each coordinate in it."""
        self.first = first
        """Of its entries, the one that is first in the queue."""
        self.low: Cell | None = None
        self.high: Cell | None = None
        self.axis: i64 = len(least) - 1
        self.bit: i64 = 0
        """The value of the bit, in the coordinate `axis`, that is set in `high` and not in `low`."""

    def is_uniform(self) -> bool:
        """Whether all its entries have the same amounts."""
        return self.axis == len(self.least) - 1

    def may_fit(self, most: vec[i64]) -> bool:
        for axis in range(len(most)):  # noqa: SIM110
            if self.least[axis] > most[axis]:
                return False
        return True


def insert(cell: Cell, leaf: Cell) -> Cell:
    """Adds a cell that has one point, and returns the new root."""
    serial_axis = len(leaf.least) - 1
    axis, difference = serial_axis, i64(0)
    for each in range(serial_axis):
        other = leaf.least[each] ^ cell.least[each]
        if difference < other and difference < (difference ^ other):
            axis, difference = each, other
    if not difference:
        difference = leaf.least[serial_axis] ^ cell.least[serial_axis]
    low, high = cell.low, cell.high
    if low is None or high is None or _lies_outside(cell, axis, difference):
        return _join(cell, leaf, axis, _highest_bit(difference))
    if leaf.least[cell.axis] & cell.bit:
        cell.high = insert(high, leaf)
    else:
        cell.low = insert(low, leaf)
    for each in range(len(leaf.least)):
        cell.least[each] = min(cell.least[each], leaf.least[each])
    if leaf.first.precedes(cell.first):
        cell.first = leaf.first
    return cell


def _lies_outside(cell: Cell, axis: i64, difference: i64) -> bool:
    """Whether a point that differs so from those of the cell does so before the bit at which the cell splits."""
    is_serial = axis == len(cell.least) - 1
    if is_serial != cell.is_uniform():
        return not is_serial
    return difference >= 2 * cell.bit or (difference >= cell.bit and axis < cell.axis)


def _highest_bit(number: i64) -> i64:
    shift: i64 = 1
    while shift < 64:
        number |= number >> shift
        shift *= 2
    return number - (number >> 1)


def _join(cell: Cell, leaf: Cell, axis: i64, bit: i64) -> Cell:
    both = Cell(leaf.least[:], leaf.first)
    both.axis, both.bit = axis, bit
    if leaf.least[axis] & bit:
        _set_halves(both, cell, leaf)
    else:
        _set_halves(both, leaf, cell)
    return both


def _set_halves(cell: Cell, low: Cell, high: Cell) -> None:
    cell.low, cell.high = low, high
    cell.first = low.first if low.first.precedes(high.first) else high.first
    for axis in range(len(cell.least)):
        cell.least[axis] = min(low.least[axis], high.least[axis])


def remove(cell: Cell, point: vec[i64]) -> Cell | None:
    """Takes out a point that it has, and returns the new root."""
    low, high = cell.low, cell.high
    if low is None or high is None:
        return None
    if point[cell.axis] & cell.bit:
        rest = remove(high, point)
        if rest is None:
            return low
        _set_halves(cell, low, rest)
    else:
        rest = remove(low, point)
        if rest is None:
            return high
        _set_halves(cell, rest, high)
    return cell
