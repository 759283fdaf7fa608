"""What the readers of data files share, and what a file means as a model's table. It raises `TableError`."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import NamedTuple

from modeler.model.elements.base import ReadAs
from modeler.model.model import SECONDS_PER, Cell
from modeler.tables.days import DURATION_WORDS, TIME_WORDS
from modeler.tables.durations import duration_seconds, holds_durations
from modeler.tables.errors import TableError
from modeler.tables.header import heading_key
from modeler.tables.notes import Note
from modeler.tables.sheet import Sheet, read_sheet
from modeler.tables.units import UNIT_SECONDS, split_unit

TIME, COUNT = "time", "count"
GAP_HEADING = re.compile(r"\bgaps?\b|inter[- ]?arrival|\biat\b|\btba\b|between|headway|zwischenankunft")
"""What the `heading_key` of a column of times between arrivals contains."""
UNIT_CHOICES = tuple((unit.capitalize(), str(unit)) for unit in SECONDS_PER)
CONVERSIONS = (*((f"In {name}", name) for _, name in UNIT_CHOICES), ("As written", "nothing"))
_MOMENT_WORDS = re.compile(r"start|beg[aiu]n|\bend|finish|\b(?:at|from|until)\b")


@dataclass(frozen=True)
class Grid:
    """The headings and rows of a model's table."""

    columns: tuple[str, ...]
    rows: Sequence[Sequence[Cell]]


class Calendar(NamedTuple):
    """A model's start and time unit, which turn dates into times on its clock."""

    start: datetime
    unit: timedelta

    @property
    def unit_name(self) -> str:
        return next(name for name, seconds in SECONDS_PER.items() if seconds == self.unit.total_seconds())

    @property
    def time_of_day(self) -> float:
        """The seconds from midnight to the start."""
        return (self.start - datetime.combine(self.start, time())).total_seconds()

    def converted(self, numbers: list[float], seconds: float) -> list[float]:
        """Numbers that each stand for so many seconds, in the model's unit."""
        unit = self.unit.total_seconds()
        return numbers if seconds == unit else [number * seconds / unit for number in numbers]

    def times(self, moments: Sequence[datetime]) -> list[float]:
        start, unit = self
        return [(moment - start) / unit for moment in moments]


class EarlyArrivalError(TableError):
    """The dates in a file do not go with the model's start. `first` is the earliest."""

    def __init__(self, message: str, first: datetime) -> None:
        super().__init__(message)
        self.first = first


def open_sheet(path: Path, how: ReadAs, *expected: str) -> Sheet:
    headings = (*expected, *map(str, how.columns.values()))
    sheet = read_sheet(path, how.sheet, how.dates, how.decimal, headings, how.encoding, how.totals)
    return replace(sheet, hours=how.hours, durations=how.durations)


def renamed(sheet: Sheet, how: ReadAs) -> dict[str, str]:
    """The name of each column, with its heading in the file."""
    mapped = {name: sheet.require(str(heading)) for name, heading in how.columns.items()}
    return {heading: heading for heading in sheet.columns if heading not in mapped.values()} | mapped


def column_values(sheet: Sheet, heading: str, name: str, how: ReadAs, calendar: Calendar) -> list[Cell]:
    """A column's values under the `name` that the model knows it by.

    Numbers with a unit of time are converted, unless that name still shows their unit.
    """
    values, unit = sheet.values(heading), sheet.time_unit(heading)
    target = how.convert_to or calendar.unit_name
    if target != "nothing" and _is_of_durations(sheet, heading):
        with suppress(TableError):  # They stay text, with a note that asks what 4:30 means.
            return _durations(sheet, heading, target)
    if unit is None or (unit == target == calendar.unit_name) or sheet.kind(heading) != "numbers":
        return values
    if split_unit(name)[1] == unit:
        sheet.note(Note(f'"{heading}" stays in {unit}, as its name says.'))
        return values
    text = (
        f'"{heading}" stays in {unit}.'
        if target in (unit, "nothing")
        else f'"{heading}" is converted from {unit} to {target}.'
    )
    sheet.note(Note(text, how.convert_to is None, "convert_to", target, CONVERSIONS))
    seconds, per = UNIT_SECONDS[unit], UNIT_SECONDS.get(target, UNIT_SECONDS[unit])
    return [value * seconds / per if isinstance(value, float) else value for value in values]


def _is_of_durations(sheet: Sheet, heading: str) -> bool:
    """Whether both its heading and its cells, such as "5 min" or "4:30", speak of lengths of time."""
    key, kind = heading_key(heading), sheet.kind(heading)
    is_named = DURATION_WORDS.search(key) or (kind == "text" and TIME_WORDS.search(key))
    return bool(is_named) and not _MOMENT_WORDS.search(key) and kind != "numbers" and holds_durations(sheet, heading)


def _durations(sheet: Sheet, heading: str, target: str) -> list[Cell]:
    indexes, filled = sheet.filled(heading)
    values: list[Cell] = [None] * len(sheet)
    for index, seconds in zip(indexes, duration_seconds(filled, heading), strict=True):
        values[index] = seconds / UNIT_SECONDS[target]
    sheet.note(Note(f'The times in "{heading}" become numbers of {target}.', False, "convert_to", target, CONVERSIONS))
    return values


def grid_in(sheet: Sheet, how: ReadAs, calendar: Calendar) -> Grid:
    by_heading = {heading: name for name, heading in renamed(sheet, how).items()}
    names = {heading: by_heading.get(heading, heading) for heading in sheet.columns}
    columns = (column_values(sheet, heading, name, how, calendar) for heading, name in names.items())
    return Grid(tuple(names.values()), list(zip(*columns, strict=True)))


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
