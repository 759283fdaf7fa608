"""Finding a value among a few, as tables, routes, partitions and groupings must for each token."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

_FEW: Final = 12


@final
class ValueIndex:
    """A dict from values to numbers. The first few that are looked for are found again without hashing."""

    def __init__(self, values: list[object]) -> None:
        """Numbers the values from 0. Of equal ones, the first counts."""
        self.texts = vec[str]()
        """The first texts found, which are compared by identity: a model's texts are few, and recur."""
        self.of_texts = vec[i64]()
        self.floats = vec[float]()
        self.of_floats = vec[i64]()
        self.all: Final[dict[object, int]] = {}
        for number, value in enumerate(values):
            self.add(value, number)

    def add(self, value: object, number: i64) -> None:
        """Gives the value a number, unless it has one already."""
        self.all.setdefault(value, number)

    def find(self, value: object) -> i64:
        """Returns the value's number, or -1 if it has none."""
        for place in range(len(self.texts)):
            if self.texts[place] is value:
                return self.of_texts[place]
        if type(value) is float:
            return self.find_float(value)
        number: i64 = self.all.get(value, -1)
        if number >= 0 and len(self.texts) < _FEW and isinstance(value, str):
            self.texts, self.of_texts = append(self.texts, value), append(self.of_texts, number)
        return number

    def find_float(self, value: float) -> i64:
        for place in range(len(self.floats)):
            if self.floats[place] == value:
                return self.of_floats[place]
        number: i64 = self.all.get(value, -1)
        if number >= 0 and len(self.floats) < _FEW:
            self.floats, self.of_floats = append(self.floats, value), append(self.of_floats, number)
        return number
