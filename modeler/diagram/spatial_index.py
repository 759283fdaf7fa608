"""Finds what lies in an area without looking at everything."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import inf

from modeler.diagram.geometry import Box

_SIDE, _LONG_SIDE = 320, 5120
_Cell = tuple[int, int]
_Grid = tuple[float, float]
"""The width and height of a grid's cells. A long line goes in a grid of long cells, and so in few of them."""
_GRIDS = ((_SIDE, _SIDE), (_LONG_SIDE, _SIDE), (_SIDE, _LONG_SIDE), (_LONG_SIDE, _LONG_SIDE), (inf, inf))


def _spans(box: Box, grid: _Grid) -> tuple[range, range]:
    width, height = grid
    return range(int(box[0] // width), int(box[2] // width) + 1), range(
        int(box[1] // height), int(box[3] // height) + 1
    )


def _place_of(box: Box) -> tuple[_Grid, Iterable[_Cell]]:
    width, height = box[2] - box[0], box[3] - box[1]
    grid = _GRIDS[-1 if max(width, height) > 40 * _LONG_SIDE else (width > 4 * _SIDE) + 2 * (height > 4 * _SIDE)]
    return grid, product(*_spans(box, grid))


class SpatialIndex:
    """Boxes under keys, filed in grid cells so that those in an area are found quickly."""

    def __init__(self) -> None:
        self.boxes: dict[str, Sequence[Box]] = {}
        self._grids: dict[_Grid, dict[_Cell, dict[tuple[str, Box], None]]] = {}

    def put(self, key: str, boxes: Sequence[Box]) -> None:
        self.remove(key)
        self.boxes[key] = boxes
        for box in boxes:
            grid, cells = _place_of(box)
            for cell in cells:
                self._grids.setdefault(grid, {}).setdefault(cell, {})[key, box] = None

    def remove(self, key: str) -> None:
        for box in self.boxes.pop(key, ()):
            grid, cells = _place_of(box)
            for cell in cells:
                self._grids[grid][cell].pop((key, box), None)

    def meeting(self, area: Box) -> Iterator[tuple[str, Box]]:
        """Yields each box that meets the area, with its key. The same entry may come more than once."""
        left, top, right, bottom = area
        for grid, cells in self._grids.items():
            columns, rows = _spans(area, grid)
            is_wide = (columns.stop - columns.start) * (rows.stop - rows.start) > len(cells)
            for entries in cells.values() if is_wide else filter(None, map(cells.get, product(columns, rows))):
                for entry in entries:
                    box = entry[1]
                    if box[0] <= right and left <= box[2] and box[1] <= bottom and top <= box[3]:
                        yield entry

    def keys_in(self, area: Box) -> set[str]:
        return {key for key, _ in self.meeting(area)}
