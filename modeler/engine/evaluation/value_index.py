"""Finding a value among others, as tables, routes, partitions and groupings must for each token."""

from __future__ import annotations

from math import nan
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64

from modeler.engine.evaluation.codes import OBJECT, Codes, text_number

_GOLDEN_RATIO: Final = 0.6180339887498949
_LINES_EACH: Final = 4
_MOST_LINES: Final = 1 << 16
_LARGEST_CACHED: Final = 1e13


@final
class ValueIndex:
    """A dict from values to numbers, with a direct-mapped cache of the codes that one run has looked for."""

    def __init__(self, values: list[object]) -> None:
        """Numbers the values from 0. Of equal ones, the first counts."""
        self.latest_code: float = nan
        """The code that was last found, and `latest_number` its number: a token reads many cells of one row."""
        self.latest_number: i64 = -1
        self.cached_codes = vec[float]([nan])
        self.cached_numbers = vec[i32]([0])
        self.multiplier: float = 0.0
        """For Fibonacci hashing, which spreads consecutive numbers evenly over the cache."""
        self.all: dict[object, int] = {}
        for number, value in enumerate(values):
            self.add(value, number)

    def for_another_run(self) -> ValueIndex:
        """Returns an index that shares these values, and has its own cache."""
        index = ValueIndex([])
        index.all = self.all
        return index

    def add(self, value: object, number: i64) -> None:
        """Gives the value a number, unless it has one already."""
        self.all.setdefault(value, number)

    def find(self, value: object) -> i64:
        """Returns the value's number, or -1 if it has none."""
        return self.all.get(value, -1)

    def find_code(self, code: float, codes: Codes) -> i64:
        """Returns the number of the value that has this code, or -1 if it has none."""
        return self.latest_number if code == self.latest_code else self._find_other(code, codes)

    def _find_other(self, code: float, codes: Codes) -> i64:
        line = self._line_of(code)
        if self.cached_codes[line] == code:
            number = i64(self.cached_numbers[line])
        else:
            number = self.find(codes.decode(code))
            if number < 0 or code == OBJECT:
                return number
            self._cache(code, number)
        self.latest_code, self.latest_number = code, number
        return number

    def _line_of(self, code: float) -> i64:
        number = text_number(code) if code >= OBJECT else abs(code)
        return i64(min(number, _LARGEST_CACHED) * self.multiplier) & (len(self.cached_codes) - 1)

    def _cache(self, code: float, number: i64) -> None:
        wanted = min(_LINES_EACH * len(self.all), _MOST_LINES)
        if len(self.cached_codes) < wanted:
            lines = 1 << (wanted - 1).bit_length()
            self.cached_codes, self.cached_numbers = vec[float]([nan] * lines), vec[i32]([0] * lines)
            self.multiplier = _GOLDEN_RATIO * lines
        line = self._line_of(code)
        self.cached_codes[line], self.cached_numbers[line] = code, i32(number)
