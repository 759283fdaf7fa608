"""The observations in a table's column. Everything here raises `TableError`."""

from datetime import timedelta
from itertools import pairwise
from typing import NamedTuple

from modeler.tables import days
from modeler.tables.errors import TableError
from modeler.tables.notes import Note
from modeler.tables.sheet import Sheet
from modeler.tables.units import UNIT_SECONDS


class Observations(NamedTuple):
    """The numbers that a table's column gives for fitting."""

    values: list[float]
    meaning: str
    """What the numbers are, in words such as "values of Minutes"."""
    skipped: int
    """How many rows have no value."""

    @property
    def summary(self) -> str:
        values = self.values or [0]
        rows = "row" if self.skipped == 1 else "rows"
        skipped = f" {self.skipped:,} {rows} without a value left out." if self.skipped else ""
        spread = f"from {min(values):.4g} to {max(values):.4g}, with mean {sum(values) / len(values):.4g}"
        return f"{len(self.values):,} {self.meaning}, {spread}.{skipped}"


def measurable(sheet: Sheet) -> list[str]:
    """The headings of the columns that can be fitted."""
    if headings := [heading for heading in sheet.columns if sheet.kind(heading) != "text"]:
        return headings
    raise TableError(f"{sheet.name} has no column of numbers or dates. Its columns are: {sheet.listed_headings}.")


def observations_in(
    sheet: Sheet,
    heading: str,
    unit: timedelta,
    gaps: bool = False,
    numbers_in: str | None = None,
    clock: str | None = None,
    date_column: str | None = None,
) -> Observations:
    """Reads a column's values, or with `gaps` the gaps between them.

    Dates always give the gaps. They, times such as 0:12:30, and numbers that are in the unit `numbers_in` are measured
    in `unit`. `clock` and `date_column` say on which days times of day fall, as in a model's `read_as`.
    """
    heading = days.clock_beside(sheet, heading) or heading
    if sheet.kind(heading) == "clock" and _is_time_of_day(sheet, heading, gaps, date_column):
        day = days.day_heading(sheet, heading, date_column)
        if day and sheet.kind(day) != "dates":
            raise sheet.error(day, 0, "is not a date, which the gaps between times of day need.")
        sheet = days.with_dates(sheet, heading, day) if day else sheet
    indexes, filled = sheet.filled(heading)
    kind = sheet.kind(heading)
    if kind == "dates":
        moments = filled.dates(heading, elapsed=True)
        values = [(moment - moments[0]) / unit for moment in moments]
    elif kind == "clock":
        seconds = filled.clock_seconds(heading)
        seconds = days.past_midnight(filled, heading, seconds, clock) if gaps else seconds
        values = [time / unit.total_seconds() for time in seconds]
    else:
        values = filled.numbers(heading)
        if numbers_in and (each := UNIT_SECONDS[numbers_in]) != unit.total_seconds():
            sheet.note(Note(f'The numbers in "{heading}" are read as {numbers_in}, and converted.'))
            values = [value * each / unit.total_seconds() for value in values]
    if gaps or kind == "dates":
        between = [later - earlier for earlier, later in pairwise(sorted(values))]
        return Observations(between, f'gaps between the values of "{heading}"', len(sheet) - len(indexes))
    return Observations(values, f'values of "{heading}"', len(sheet) - len(indexes))


def _is_time_of_day(sheet: Sheet, heading: str, gaps: bool, date_column: str | None) -> bool:
    """Whether a column of times such as 0:12:30 says when something happened, and not how long it took."""
    dates = (other for other in sheet.columns if days.holds_only_dates(sheet, other))
    return gaps or date_column is not None or any(days.is_paired(date, heading) for date in dates)
