"""Names that are not taken yet, for things other than elements."""

from collections.abc import Container
from itertools import count


def numbered(stem: str, taken: Container[str], first: int = 1) -> str:
    return next(name for number in count(first) if (name := f"{stem}{number}") not in taken)


def free_name(wanted: str, taken: Container[str], gap: str = " ") -> str:
    return numbered(wanted + gap, taken, 2) if wanted in taken else wanted
