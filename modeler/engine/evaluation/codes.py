"""Codes: any value as one float, so that it can be kept, compared and looked up without touching an object.

A number below `TOO_LARGE` is its own code. The codes above `OBJECT` number the run's texts.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

TOO_LARGE: Final = 1e300
OBJECT: Final = 2e300
"""The code of all values that have none of their own: lists, tokens, unusable numbers and unusual texts."""
_STEP: Final = 1e290
_PER_STEP: Final = 1e-290
_MOST_TEXTS: Final = 100_000
_LONGEST_TEXT: Final = 200


def text_number(code: float) -> float:
    """Returns the number of a text, from 1, up to a rounding error that is the same each time."""
    return (code - OBJECT) * _PER_STEP


@final
class Codes:
    """Converts the values of one run to codes and back. Two codes other than `OBJECT` are equal if their values are."""

    def __init__(self) -> None:
        self.texts = vec[str]()
        self.of_texts: Final[dict[str, float]] = {}
        self.latest_object: object = None
        """The value that was last encoded as `OBJECT`. So that code must be decoded before another is made."""

    def encode(self, value: object) -> float:
        if isinstance(value, float) and abs(value) < TOO_LARGE:
            return value
        if isinstance(value, str):
            code = self.of_texts.get(value)
            if code is not None:
                return code
            if len(self.texts) < _MOST_TEXTS and len(value) <= _LONGEST_TEXT:
                self.texts = append(self.texts, value)
                return self.of_texts.setdefault(value, OBJECT + float(len(self.texts)) * _STEP)
        self.latest_object = value
        return OBJECT

    def decode(self, code: float) -> object:
        if code > OBJECT:
            place = i64(text_number(code) - 0.5)
            return self.texts[place]
        return self.latest_object if code == OBJECT else code
