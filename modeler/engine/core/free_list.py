"""A free list and an unordered list. Neither shrinks, since freeing and allocating memory takes long.

They are not generic, since mypyc would then test each of their attributes for being set.
"""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64

_PLACES: Final = 256


@final
class FreeList:
    """Discarded objects, kept because reusing one costs a fraction of making one.

    What lies above `size` has been taken, and is left there only because clearing it would take time.
    """

    def __init__(self) -> None:
        self.size: i64 = 0
        self.items: Final[list[Any]] = []
        self.is_closed = False

    def put(self, item: object) -> bool:
        """Keeps an item for reuse. Returns False if the list is full or closed."""
        size = self.size
        if size >= len(self.items):
            if size >= _PLACES or self.is_closed:
                return False
            self.items.append(item)
        elif self.items[size] is not item:
            self.items[size] = item
        self.size = size + 1
        return True

    def take(self) -> Any:
        self.size = size = self.size - 1
        return self.items[size]

    def close(self) -> list[Any]:
        """Empties the list and refuses further items. Returns what it held."""
        held = self.items[: self.size]
        self.size, self.is_closed = 0, True
        self.items.clear()
        return held


@final
class SwapList:
    """An unordered list from which any item is removed in constant time, by moving the last into its place."""

    def __init__(self, filler: object, room: i64) -> None:
        self.size: i64 = 0
        self.filler: Final = filler
        self.items: Final[list[Any]] = [filler] * room

    def add(self, item: object) -> i64:
        """Appends an item and returns its index."""
        if self.size < len(self.items):
            self.items[self.size] = item
        else:
            self.items.append(item)
        self.size += 1
        return self.size - 1

    def take_out(self, place: i64) -> bool:
        """Removes the item at an index. Returns whether the last item has moved there."""
        self.size -= 1
        self.items[place] = self.items[self.size]
        self.items[self.size] = self.filler
        return place < self.size
