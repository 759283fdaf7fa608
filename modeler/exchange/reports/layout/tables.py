"""Fits a table into a width without breaking its words."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from modeler.exchange.reports.document import Cell, Table
from modeler.exchange.reports.layout.text import LEADING, Measure, at_most, lines_of, words_of

PAD_ACROSS, PAD_DOWN = 0.5, 0.3
"""The room on each side of a cell's text, as multiples of its size."""
_SMALLER = 0.8125
"""From 8 points to 6.5 on paper. Word has only half points."""
_MOST_LINES, _MOST_HEADING_LINES = 8, 6
_WIDEST_WORD, _NARROWEST_NAMES = 0.45, 0.22
"""Shares of the table's width."""


class Row(NamedTuple):
    """A row of cells with its height."""

    cells: Sequence[Cell]
    height: float


class Grid(NamedTuple):
    """A table, or some of its columns, at a size of text. The first row has the headings."""

    widths: Sequence[float]
    rows: Sequence[Row]
    size: float
    is_text: bool

    def is_left_aligned(self, column: int) -> bool:
        return self.is_text or not column


def fitted(table: Table, width: float, size: float, measure: Measure) -> list[Grid]:
    """A table as grids. Its text is a little smaller if that saves a grid."""
    grids = _grids(table, width, size, measure)
    return min(grids, _grids(table, width, size * _SMALLER, measure), key=len) if grids[1:] else grids


def _grids(table: Table, width: float, size: float, measure: Measure) -> list[Grid]:
    """Columns that don't fit go on in further grids, which repeat the first column. A tall row becomes several."""
    rows = [[Cell(heading) for heading in table.headings], *table.rows]
    pad = 2 * PAD_ACROSS * size + 1
    least, wanted = [], []
    for cells in zip(*rows, strict=True):
        texts = {(text, not row) for row, cell in enumerate(cells) for text in cell[:2]}
        words = {(word.rstrip(" \n"), is_bold) for text, is_bold in texts for word in words_of(text)}
        longest = max((measure(word, size, is_bold) for word, is_bold in words), default=0)
        least.append(min(longest + pad, _WIDEST_WORD * width))
        wanted.append(min(max(measure(text[:400], size, is_bold) for text, is_bold in texts) + pad, width))
    least[0] = max(least[0], min(wanted[0], _NARROWEST_NAMES * width))
    grids = []
    for columns in _groups(least, width):
        widths = _widths([least[at] for at in columns], [max(wanted[at], least[at]) for at in columns], width)
        rooms = [each - pad + 0.5 for each in widths]
        headings = [
            Cell(at_most(_MOST_HEADING_LINES, table.headings[at], room, size, measure, True))
            for at, room in zip(columns, rooms, strict=True)
        ]
        lines = list(_rows(headings, rooms, size, measure, True))
        for row in table.rows:
            lines += _rows([row[at] for at in columns], rooms, size, measure, False)
        grids.append(Grid(widths, lines, size, table.is_text))
    return grids


def _groups(least: list[float], width: float) -> list[list[int]]:
    """The columns of each grid: as few grids as fit, and about as many columns in each."""

    def filled(most: int) -> list[list[int]]:
        groups = [[0]]
        for column in range(1, len(least)):
            if len(groups[-1]) > most or sum(least[at] for at in groups[-1]) + least[column] > width:
                groups.append([0])
            groups[-1].append(column)
        return groups

    fewest = filled(len(least))
    even = filled(-(-(len(least) - 1) // len(fewest)))
    return even if len(even) == len(fewest) else fewest


def _widths(least: list[float], wanted: list[float], width: float) -> list[float]:
    """Shares out the spare room, first among the columns that need least of it."""
    widths, spare = list(least), width - sum(least)
    for done, at in enumerate(sorted(range(len(least)), key=lambda at: wanted[at] - least[at])):
        more = min(wanted[at] - least[at], spare / (len(least) - done))
        widths[at], spare = widths[at] + more, spare - more
    return [each + spare / len(widths) for each in widths]


def _rows(cells: list[Cell], rooms: list[float], size: float, measure: Measure, is_bold: bool) -> Iterator[Row]:
    def pieces(cell: Cell, room: float) -> Iterator[tuple[Cell, int]]:
        text, remark = (lines_of(each, room, size, measure, is_bold) for each in cell[:2])
        for start in range(0, len(text) + len(remark), _MOST_LINES):
            end = start + _MOST_LINES
            upper, lower = text[start:end], remark[max(start - len(text), 0) : max(end - len(text), 0)]
            yield Cell("".join(upper).rstrip(), "".join(lower).rstrip(), cell.ink), len(upper) + len(lower)

    for line in zip_longest(*map(pieces, cells, rooms), fillvalue=(Cell(""), 1)):
        yield Row([cell for cell, _ in line], size * (LEADING * max(count for _, count in line) + 2 * PAD_DOWN))
