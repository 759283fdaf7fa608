"""The observations in a table's column. Everything here raises `TableError`."""

from datetime import timedelta
from itertools import pairwise
from typing import NamedTuple

from modeler.analysis.fitting import frequencies
from modeler.tables import days
from modeler.tables.durations import duration_seconds, holds_durations
from modeler.tables.errors import TableError
from modeler.tables.notes import Note
from modeler.tables.sheet import Sheet
from modeler.tables.times_of_day import clock_beside, kind_as_time, with_clock_times, with_whole_day
from modeler.tables.units import UNIT_SECONDS


class Observations(NamedTuple):
    """The numbers that a table's column gives for fitting."""

    values: list[float]
    meaning: str
    """What the numbers are, in words such as "values of Minutes"."""
    skipped: int
    """How many rows have no value."""
    frequency: str | None = None
    """The heading of the column that says how often each value was observed."""

    @property
    def summary(self) -> str:
        values = self.values or [0]
        rows = "row" if self.skipped == 1 else "rows"
        skipped = f" {self.skipped:,} {rows} without a value left out." if self.skipped else ""
        spread = f"from {min(values):.4g} to {max(values):.4g}, with mean {sum(values) / len(values):.4g}"
        return f"{len(self.values):,} {self.meaning}, {spread}.{skipped}"


def measurable(sheet: Sheet) -> list[str]:
    """The headings of the columns that can be fitted."""
    if headings := [
        h
        for h in sheet.columns
        if holds_numbers(sheet, h) or holds_durations(sheet, h) or kind_as_time(sheet, h) != "text"
    ]:
        return headings
    raise TableError(f"{sheet.name} has no column of numbers or dates. Its columns are: {sheet.listed_headings}.")


def likely_headings(sheet: Sheet) -> list[str]:
    """Those of the `measurable` columns that hold values, and not their frequencies."""
    headings = measurable(sheet)
    binned = [heading for heading in headings if frequencies.holds_bins(sheet, heading)]
    return binned or [heading for heading in headings if not frequencies.is_frequency(heading)] or headings


def holds_numbers(sheet: Sheet, heading: str) -> bool:
    return sheet.kind(heading) == "numbers" or frequencies.holds_bins(sheet, heading)


def observations_in(
    sheet: Sheet,
    heading: str,
    unit: timedelta,
    gaps: bool = False,
    numbers_in: str | None = None,
    clock: str | None = None,
    date_column: str | None = None,
    frequency: str | None = None,
) -> Observations:
    """Reads a column's values, or with `gaps` the gaps between them.

    Dates always give the gaps. They, times such as 0:12:30, and numbers that are in the unit `numbers_in` are measured
    in `unit`. `clock` and `date_column` say on which days times of day fall, as in a model's `read_as`. `frequency`
    heads the column that says how often each value was observed. It is empty for none, and by default is looked for.
    """
    heading = clock_beside(sheet, heading) or heading
    is_when = sheet.kind(heading) == "dates" or _is_time_of_day(sheet, heading, gaps, date_column)
    if is_when or (not holds_durations(sheet, heading) and kind_as_time(sheet, heading) == "dates"):
        sheet = _with_moments(sheet, heading, date_column)
    indexes = sheet.filled_indexes(heading)
    skipped, filled, kind = len(sheet) - len(indexes), sheet.only(indexes), sheet.kind(heading)
    is_binned = frequencies.holds_bins(sheet, heading) and not gaps
    each = unit.total_seconds()
    if kind == "dates":
        moments = sheet.filled(heading)[1].dates(heading, elapsed=True)
        values = [(moment - moments[0]) / unit for moment in moments]
    elif kind == "clock" and gaps:
        values = [time / each for time in days.past_midnight(filled, heading, filled.clock_seconds(heading), clock)]
    elif holds_durations(sheet, heading) and not is_binned:
        values = [time / each for time in duration_seconds(filled, heading)]
    else:
        values = [] if is_binned else sheet.filled(heading)[1].numbers(heading)
    if gaps or kind == "dates":
        if frequency:
            raise TableError(f'{sheet.name}: gaps between the values of "{heading}" cannot have a "frequency".')
        values, meaning = [later - earlier for earlier, later in pairwise(sorted(values))], "gaps between the values"
    else:
        if frequency is None:
            frequency = frequencies.frequency_heading(filled, heading, None if is_binned else values)
        frequency = sheet.require(frequency) if frequency else None
        repeats, meaning = frequencies.repeats_in(filled, frequency) if frequency else [1] * len(filled), "values"
        if is_binned:
            values = frequencies.spread_over_bins(filled, heading, repeats)
            numbers_in = frequencies.unit_of_bins(filled, heading) or numbers_in
        elif frequency:
            values = [value for value, count in zip(values, repeats, strict=True) for _ in range(count)]
    if numbers_in and holds_numbers(sheet, heading) and UNIT_SECONDS[numbers_in] != each:
        sheet.note(Note(f'The numbers in "{heading}" are read as {numbers_in}, and converted.'))
        values = [value * UNIT_SECONDS[numbers_in] / each for value in values]
    return Observations(values, f'{meaning} of "{heading}"', skipped, frequency)


def _with_moments(sheet: Sheet, heading: str, date_column: str | None) -> Sheet:
    """The sheet with a column's times of day in full, and on their dates if it has any."""
    sheet = with_clock_times(days.with_whole_days(sheet), heading)
    day = days.day_heading(sheet, heading, date_column) if sheet.kind(heading) == "clock" else None
    if day and sheet.kind(day) != "dates":
        raise sheet.error(day, 0, "is not a date, which the gaps between times of day need.")
    sheet = sheet if sheet.says_minutes_seconds(heading) else with_whole_day(sheet, heading, day)
    return days.with_dates(sheet, heading, day) if day else sheet


def _is_time_of_day(sheet: Sheet, heading: str, gaps: bool, date_column: str | None) -> bool:
    """Whether a column of times such as 0:12:30 says when something happened, and not how long it took."""
    dates = (other for other in sheet.columns if days.holds_only_dates(sheet, other))
    return gaps or date_column is not None or any(days.is_paired(date, heading) for date in dates)
