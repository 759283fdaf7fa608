"""What a file's table means as arrivals, as rates or as a model's table. Everything here raises `TableError`."""

from array import array
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from modeler.model.elements.base import ReadAs
from modeler.model.fields import Value
from modeler.model.model import Cell
from modeler.tables.errors import TableError
from modeler.tables.header import heading_key
from modeler.tables.sheet import Sheet, read_sheet

TIME, COUNT = "time", "count"

_COUNT_HEADINGS = (COUNT, "counts", "rate", "arrival rate", "arrivals")
_PERIOD_HEADINGS = (
    "period",
    "hour",
    "day",
    "week",
    "month",
    "minute",
    "time",
    "from",
    "to",
    "start",
    "end",
    "column 1",
)


@dataclass(frozen=True)
class Arrivals:
    """The listed arrivals of a source: their times, and the labels that each one sets."""

    times: Sequence[float]
    """The arrival times in the model's time unit, rising, and none negative."""
    labels: dict[str, Sequence[Value | None]]
    """For each label, its value at each arrival; None where that row lacks the label."""


@dataclass(frozen=True)
class Grid:
    """The headings and rows of a model's table."""

    columns: tuple[str, ...]
    rows: Sequence[Sequence[Cell]]


class Calendar(NamedTuple):
    """A model's start and time unit, which turn dates into times on its clock."""

    start: datetime
    unit: timedelta

    def times(self, moments: Sequence[datetime]) -> list[float]:
        start, unit = self
        return [(moment - start) / unit for moment in moments]


class EarlyArrivalError(TableError):
    """A file has an arrival before the model starts. `first` is the date of the earliest."""

    def __init__(self, message: str, first: datetime) -> None:
        super().__init__(message)
        self.first = first


def open_sheet(path: Path, how: ReadAs, *expected: str) -> Sheet:
    return read_sheet(path, how.sheet, how.dates, how.decimal, (*expected, *map(str, how.columns.values())))


def _renamed(sheet: Sheet, how: ReadAs) -> dict[str, str]:
    """The name of each column, with its heading in the file."""
    mapped = {name: sheet.require(str(heading)) for name, heading in how.columns.items()}
    return {heading: heading for heading in sheet.columns if heading not in mapped.values()} | mapped


def time_heading(sheet: Sheet, how: ReadAs) -> str:
    if TIME not in how.columns and not sheet.find(TIME):
        advice = "Head the column of arrival times so, or choose it in the file's preview"
        raise TableError(f'{sheet.name} has no column "time". {advice}. Its columns are: {sheet.listed_headings}.')
    return sheet.require(str(how.columns.get(TIME, TIME)))


def arrivals_in(sheet: Sheet, how: ReadAs, calendar: Calendar) -> Arrivals:
    heading = time_heading(sheet, how)
    times = times_in(sheet, heading, calendar)
    labels = {
        name: _label_values(sheet, column, calendar)
        for name, column in _renamed(sheet, how).items()
        if column != heading
    }
    if any(later < earlier for earlier, later in pairwise(times)):
        order = sorted(range(len(times)), key=times.__getitem__)
        times = [times[index] for index in order]
        labels = {name: [values[index] for index in order] for name, values in labels.items()}
    return Arrivals(array("d", times), dict(labels))


def times_in(sheet: Sheet, heading: str, calendar: Calendar) -> list[float]:
    kind = sheet.kind(heading)
    if kind == "clock":
        midnight = calendar.start.replace(hour=0, minute=0, second=0, microsecond=0) - calendar.start
        times = [(midnight + time) / calendar.unit for time in sheet.clock_times(heading)]
    elif kind == "dates" or sheet.date_style == "serial":
        moments = sheet.dates(heading)
        if (first := min(moments)) < calendar.start:
            cause = f'is before the model starts, at {calendar.start:%Y-%m-%d %H:%M}. Set "start" to {first:%Y-%m-%d}.'
            raise EarlyArrivalError(str(sheet.error(heading, moments.index(first), cause)), first)
        times = calendar.times(moments)
    elif kind == "text":
        raise sheet.error(heading, 0, "is neither a number nor a date, such as 2024-01-31 08:30.")
    else:
        times = sheet.numbers(heading)
    if (least := min(times)) < 0:
        raise sheet.error(heading, times.index(least), "is before the model starts.")
    return times


def _label_values(sheet: Sheet, heading: str, calendar: Calendar) -> list[Cell]:
    """A column's values as labels. A date becomes a time on the clock, so that it can be compared with now()."""
    if sheet.kind(heading) != "dates":
        return sheet.values(heading)
    indexes, filled = sheet.filled(heading)
    values: list[Cell] = [None] * len(sheet)
    for index, time in zip(indexes, calendar.times(filled.dates(heading)), strict=True):
        values[index] = time
    return values


def count_heading(sheet: Sheet, how: ReadAs) -> str:
    if COUNT in how.columns:
        return sheet.require(str(how.columns[COUNT]))
    numeric = [heading for heading in sheet.columns if sheet.kind(heading) == "numbers"]
    likely = [heading for heading in numeric if heading_key(heading) not in _PERIOD_HEADINGS] or numeric
    if heading := sheet.find(*_COUNT_HEADINGS) or (likely[0] if len(likely) == 1 else None):
        return heading
    advice = 'Head it "count", or choose it in the file\'s preview'
    raise TableError(
        f"{sheet.name}: which column holds the counts? {advice}. Its columns are: {sheet.listed_headings}."
    )


def counts_in(sheet: Sheet, how: ReadAs) -> Sequence[float]:
    heading = count_heading(sheet, how)
    counts = sheet.numbers(heading)
    if (least := min(counts)) < 0:
        raise sheet.error(heading, counts.index(least), "is negative.")
    return tuple(counts)


def grid_in(sheet: Sheet, how: ReadAs) -> Grid:
    names = {heading: name for name, heading in _renamed(sheet, how).items()}
    rows = list(zip(*map(sheet.values, sheet.columns), strict=True))
    return Grid(tuple(names.get(heading, heading) for heading in sheet.columns), rows)


def respelt(headings: Collection[str], words: dict[str, list[str]]) -> tuple[str, ...]:
    """The headings as the model spells them, unless two would become one.

    `words` are the model's names or texts, by their `heading_key`.
    """
    taken, found = set(headings), []
    for heading in headings:
        spellings = words.get(heading_key(heading), [heading])
        found.append(heading if heading in spellings or spellings[0] in taken else spellings[0])
        taken.add(found[-1])
    return tuple(found)
