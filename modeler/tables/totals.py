"""Finds the rows that only sum up the others: a total, an average or the like."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from statistics import median
from typing import NamedTuple

from modeler.tables.dates import is_date, read_clock
from modeler.tables.numbers import DecimalMark, is_missing, is_number, read_numbers

_MOST_BELOW = 8
_FEWEST_UNMARKED = 4
_SAMPLE = 200

_SUM = r"(?:grand |sub-? ?)?(?:totals?|sum|summe|gesamt\w*|zwischensumme|totale|totaal|somme|suma|soma)"
_MEAN = r"average|avg|mean|mittelwert|durchschnitt|moyenne|promedio|m[eé]dia|gemiddelde"
_OTHER = r"median|min(?:imum)?|max(?:imum)?|count|n|anzahl|sd|st(?:andard|d)?[. ]*dev[\w.]*|std|var(?:iance)?"
_ONLY_SUM = re.compile(rf"{_SUM}:?", re.IGNORECASE)
_SUMMARY = re.compile(rf"(?:.*\W)?(?:{_SUM}|{_MEAN})(?:\W.*)?|(?:{_OTHER})\W*", re.IGNORECASE)
_Statistic = Callable[[list[float]], float | Iterator[float]]


class Total(NamedTuple):
    """A row that sums up others, by its place among the table's rows."""

    place: int
    is_certain: bool
    """Whether it says so itself. Otherwise only its numbers show it."""


def find_totals(columns: Sequence[Sequence[str]], row_numbers: Sequence[int], mark: DecimalMark) -> list[Total]:
    """Finds the summary rows at the foot of a table, and the subtotals within it."""
    table = _Table(columns, row_numbers, mark)
    subtotals = list(table.subtotals())
    table.skipped = {total.place for total in subtotals}
    rows = len(row_numbers)
    for end in range(max(rows - _MOST_BELOW, 1), rows):
        foot = []
        for place in range(end, rows):
            if not (total := table.total_at(place, end)):
                break
            foot.append(total)
        else:
            return [total for total in subtotals if total.place < end] + foot
    return subtotals


def _is_quantity(cell: str) -> bool:
    return is_number(cell) or read_clock(cell) is not None


def _mean(values: list[float]) -> float:
    return sum(values) / len(values)


def _other_statistics(values: list[float]) -> Iterator[float]:
    yield from (len(values), min(values), max(values), median(values))
    mean = _mean(values)
    squares = sum((value - mean) * (value - mean) for value in values)
    for variance in (squares / len(values), squares / max(len(values) - 1, 1)):
        yield from (variance, math.sqrt(variance))


class _Table:
    def __init__(self, columns: Sequence[Sequence[str]], row_numbers: Sequence[int], mark: DecimalMark) -> None:
        self.columns, self.row_numbers, self.mark = columns, row_numbers, mark
        self.skipped: set[int] = set()
        self._numbers: Callable[[int], list[float | None]] = cache(lambda column: self._read(columns[column]))

    def subtotals(self) -> Iterator[Total]:
        """The rows that are called a total, and hold the sums of the rows since the last of them, or of all below."""
        cells = {cell for cells in self.columns[:2] if "total" in "".join(cells).lower() for cell in cells}
        labels = {cell for cell in cells if "total" in cell.lower()}
        start, rows = 0, len(self.row_numbers)
        for place in range(rows if labels else 0):
            if any(cells[place] in labels for cells in self.columns[:2]):
                first, end = (start, place) if place else (1, rows)
                figures = self._figures(place)
                if figures and all(
                    self._holds(column, place, first, end, sum, 1 if place else 2) for column in figures
                ):
                    yield Total(place, True)
                start = place + 1

    def total_at(self, place: int, end: int) -> Total | None:
        """Judges a row as a summary of the rows before `end`. The less marks it out, the more its numbers must show."""
        row = [cells[place] for cells in self.columns]
        labels = [cell for cell in row if not is_missing(cell) and not _is_quantity(cell)]
        figures = self._figures(place)
        is_named = len(labels) == 1 and _SUMMARY.fullmatch(labels[0]) is not None
        if place in self.skipped:
            return Total(place, True)
        if any(map(is_date, labels)) or not (figures or is_named):
            return None

        def holds(*statistics: _Statistic, fewest: int = 2) -> bool:
            return all(any(self._holds(at, place, 0, end, one, fewest) for one in statistics) for at in figures)

        is_odd = self._is_odd(row, end)
        if is_named:
            if is_odd:
                return Total(place, True)
            label = labels[0].lower()
            statistic = _mean if re.search(_MEAN, label) else sum if re.search(_SUM, label) else _other_statistics
            if figures and holds(statistic) and (statistic is sum or not self._has_such_words(end)):
                return Total(place, statistic is sum or place > end or (statistic is _mean and end >= _FEWEST_UNMARKED))
            is_total = bool(_ONLY_SUM.fullmatch(label)) or (self._is_set_off(end) and end >= _FEWEST_UNMARKED)
        elif is_odd:
            is_total = holds(sum, _mean)
        else:
            is_total = holds(*([sum, _mean] if self._may_be_mean(place, end) else [sum]), fewest=_FEWEST_UNMARKED)
        return Total(place, False) if is_total else None

    def _figures(self, place: int) -> list[int]:
        return [column for column, cells in enumerate(self.columns) if _is_quantity(cells[place])]

    def _is_odd(self, row: list[str], end: int) -> bool:
        """Whether a row lacks the first cell that the others have, or has a word where they have a number or date."""
        for column, cell in enumerate(row):
            above = [one for one in self.columns[column][: min(end, _SAMPLE)] if not _SUMMARY.fullmatch(one)]
            if not cell and not column and all(above):
                return True
            if not is_missing(cell) and not _is_quantity(cell):
                values = [one for one in above if not is_missing(one)]
                if values and all(_is_quantity(one) or is_date(one) for one in values):
                    return True
        return False

    def _has_such_words(self, end: int) -> bool:
        """Whether the rows before `end` have words such as "min" too, as a table of parameters does."""
        above = (
            cell
            for cells in self.columns
            for place, cell in enumerate(cells[: min(end, _SAMPLE)])
            if place not in self.skipped
        )
        return any(map(_SUMMARY.fullmatch, above))

    def _is_set_off(self, end: int) -> bool:
        """Whether the only empty rows are just above `end`."""
        numbers = self.row_numbers
        return numbers[end] - numbers[end - 1] > 1 and numbers[end - 1] - numbers[0] == end - 1

    def _has_more_digits(self, place: int, end: int) -> bool:
        return any(
            self._half_step(self.columns[at][place]) < min(map(self._half_step, self.columns[at][: min(end, _SAMPLE)]))
            for at in self._figures(place)
        )

    def _may_be_mean(self, place: int, end: int) -> bool:
        """Whether more than chance speaks for a row that equals the mean: its digits, a gap, or a sum above it."""
        return place > end or self._is_set_off(end) or self._has_more_digits(place, end)

    def _holds(
        self,
        column: int,
        place: int,
        first: int,
        end: int,
        statistic: _Statistic,
        fewest: int,
    ) -> bool:
        """Whether a cell equals a statistic of the rows from `first` to `end`, to the digits that it has."""
        if statistic is sum and end - first > _SAMPLE and self._is_too_small(column, place, end):
            return False
        numbers = self._numbers(column)
        part = (
            [numbers[at] for at in range(first, end) if at not in self.skipped] if self.skipped else numbers[first:end]
        )
        values = [number for number in part if number is not None]
        if (
            (own := numbers[place]) is None
            or len(values) < fewest
            or len(values) - values.count(0) < fewest - (fewest < _FEWEST_UNMARKED)
        ):
            return False
        if statistic is _mean and fewest >= _FEWEST_UNMARKED and min(values) == max(values):
            return False
        margin = self._half_step(self.columns[column][place])
        if statistic is sum:  # Each term may have been rounded for display too.
            margin = margin * math.sqrt(len(values)) if margin < 0.5 else margin
        found = statistic(values)
        return any(
            abs(one - own) <= margin + abs(own) * 1e-9 for one in (found if isinstance(found, Iterator) else [found])
        )

    def _is_too_small(self, column: int, place: int, end: int) -> bool:
        """Whether a cell is less than the sum of the last few before `end`, which spares reading a long column."""
        cells = self.columns[column]
        *values, own = (number or 0 for number in self._read([*cells[end - _SAMPLE : end], cells[place]]))
        return not self.skipped and min(values) >= 0 and own < 0.99 * sum(values)

    def _half_step(self, cell: str) -> float:
        """The most by which a cell's last digit can have been rounded."""
        if ":" in cell:
            return 30 if cell.count(":") == 1 else 0.5
        decimals = re.search(r"\.(\d{1,15})" if self.mark == "point" else r",(\d{1,15})", cell)
        return 0.5 * 0.1 ** ((len(decimals[1]) if decimals else 0) + (2 if "%" in cell else 0))

    def _read(self, cells: Sequence[str]) -> list[float | None]:
        if not any(map(read_clock, cells[:_SAMPLE])):
            return read_numbers(cells, self.mark)
        clocks = {cell: read_clock(cell) for cell in set(cells)}
        return [None if (time := clocks[cell]) is None else time.total_seconds() for cell in cells]
