"""The observations in a table's column. Everything here raises `TableError`."""

from datetime import timedelta
from itertools import pairwise
from typing import NamedTuple

from modeler.tables.errors import TableError
from modeler.tables.sheet import Sheet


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


def observations_in(sheet: Sheet, heading: str, unit: timedelta, gaps: bool = False) -> Observations:
    """Reads a column's values, or with `gaps` the gaps between them.

    Dates always give the gaps. They, and times such as 0:12:30, are measured in `unit`.
    """
    indexes, filled = sheet.filled(heading)
    kind = sheet.kind(heading)
    if kind == "dates":
        moments = filled.dates(heading)
        values = [(moment - moments[0]) / unit for moment in moments]
    elif kind == "clock":
        values = [time / unit for time in filled.clock_times(heading)]
    else:
        values = filled.numbers(heading)
    if gaps or kind == "dates":
        between = [later - earlier for earlier, later in pairwise(sorted(values))]
        return Observations(between, f'gaps between the values of "{heading}"', len(sheet) - len(indexes))
    return Observations(values, f'values of "{heading}"', len(sheet) - len(indexes))
