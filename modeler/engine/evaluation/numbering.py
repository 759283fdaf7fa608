"""Finding a value among a few, as tables, routes, partitions and breakdowns must for each token."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

_FEW: Final = 12


@final
class Numbering:
    """A dict from values to numbers. While it has only a few, it goes through them, which is quicker than hashing."""

    def __init__(self, values: list[object]) -> None:
        """They are numbered from 0. Of equal ones, the first counts."""
        self.all: Final[dict[object, int]] = {}
        self.texts = vec[str]()
        self.of_texts = vec[i64]()
        self.floats = vec[float]()
        self.of_floats = vec[i64]()
        self.is_short = True
        for number, value in enumerate(values):
            self.add(value, number)

    def add(self, value: object, number: i64) -> None:
        """Does nothing if the value has a number already."""
        if value in self.all:
            return
        self.all[value] = number
        self.is_short = len(self.all) <= _FEW
        if self.is_short and isinstance(value, str):
            self.texts, self.of_texts = append(self.texts, value), append(self.of_texts, number)
        elif self.is_short and isinstance(value, float):
            self.floats, self.of_floats = append(self.floats, value), append(self.of_floats, number)

    def find(self, value: object) -> i64:
        """-1 if it has no number."""
        if self.is_short and isinstance(value, str):
            for place in range(len(self.texts)):
                if self.texts[place] == value:
                    return self.of_texts[place]
            return -1
        if self.is_short and isinstance(value, float):
            return self.find_float(value)
        return self.all.get(value, -1)

    def find_float(self, value: float) -> i64:
        if not self.is_short:
            return self.all.get(value, -1)
        for place in range(len(self.floats)):
            if self.floats[place] == value:
                return self.of_floats[place]
        return -1
