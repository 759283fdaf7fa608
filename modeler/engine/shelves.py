"""Objects that are done with, kept because using one again costs a fraction of making one."""

from __future__ import annotations

from typing import Final, Generic, TypeVar, final

from mypy_extensions import i64

T = TypeVar("T")

_PLACES: Final = 256


@final
class Shelf(Generic[T]):
    """What lies above `size` has been taken, and is left there only because clearing it would take time."""

    def __init__(self, filler: T) -> None:
        self.size: i64 = 0
        self.places: i64 = _PLACES
        self.items: Final[list[T]] = [filler] * _PLACES

    def has_room(self) -> bool:
        return self.size < self.places

    def put(self, item: T) -> None:
        self.items[self.size] = item
        self.size += 1

    def take(self) -> T:
        self.size -= 1
        return self.items[self.size]

    def close(self) -> list[T]:
        """It takes no more. Returns what it held."""
        held = self.items[: self.size]
        self.size = self.places = 0
        self.items.clear()
        return held
