"""Finds what lies in an area without looking at everything."""

from collections.abc import Iterator, Sequence
from itertools import product

from modeler.diagram.geometry import Box

_CELL = 320
_MOST_CELLS = 400
_ANYWHERE = (2**62, 2**62)
"""The cell of boxes too large to be listed cell by cell."""


def _cells(box: Box) -> list[tuple[int, int]]:
    left, top, right, bottom = int(box[0] // _CELL), int(box[1] // _CELL), int(box[2] // _CELL), int(box[3] // _CELL)
    if (right - left + 1) * (bottom - top + 1) > _MOST_CELLS:
        return [_ANYWHERE]
    return list(product(range(left, right + 1), range(top, bottom + 1)))


class Index:
    def __init__(self) -> None:
        self.boxes: dict[str, Sequence[Box]] = {}
        self._cells: dict[tuple[int, int], dict[tuple[str, Box], None]] = {}

    def put(self, key: str, boxes: Sequence[Box]) -> None:
        self.remove(key)
        self.boxes[key] = boxes
        for box in boxes:
            for cell in _cells(box):
                self._cells.setdefault(cell, {})[key, box] = None

    def remove(self, key: str) -> None:
        for box in self.boxes.pop(key, ()):
            for cell in _cells(box):
                self._cells[cell].pop((key, box), None)

    def meeting(self, area: Box) -> Iterator[tuple[str, Box]]:
        """The same entry may come more than once."""
        left, top, right, bottom = area
        cells = _cells(area)
        for cell in self._cells if cells == [_ANYWHERE] else (*cells, _ANYWHERE):
            for entry in self._cells.get(cell, ()):
                box = entry[1]
                if box[0] <= right and left <= box[2] and box[1] <= bottom and top <= box[3]:
                    yield entry

    def keys_in(self, area: Box) -> set[str]:
        return {key for key, _ in self.meeting(area)}
