"""The first rows of a table, and what they would mean as a model's data or as an event log."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from modeler.exchange.logs.columns import USUAL_HEADINGS, LogColumns, guess_columns, require_columns
from modeler.model.data import arrival_files, data_files, rate_files
from modeler.model.data.data_files import Calendar, EarlyArrivalError
from modeler.model.data.file_cache import EXPECTED_HEADINGS
from modeler.model.elements.base import ReadAs
from modeler.model.figures import rounded
from modeler.tables.errors import TableError
from modeler.tables.notes import Note
from modeler.tables.sheet import Sheet

Use = Literal["arrivals", "rates", "table"]

_SHOWN_ROWS, _SHOWN_COLUMNS = 100, 200


class Preview(NamedTuple):
    """The first rows of a table for a dialog, with a summary of what they mean or the fault that they have."""

    sheets: tuple[str, ...]
    columns: dict[str, list[str]]
    """The first cells of each column, by its heading."""
    row_numbers: list[int]
    summary: str = ""
    fault: str = ""
    found: Any = None
    """What the task makes of the table, as far as it got."""
    notes: Sequence[Note] = ()
    """What was assumed or left out in reading it, as far as that got."""


@lru_cache(maxsize=1)
def _open(path: Path, how: ReadAs, *expected: str) -> Sheet:
    return data_files.open_sheet(path, how, *expected)


def open_preview(path: Path, how: ReadAs, *expected: str) -> tuple[Sheet, Preview]:
    opening = ReadAs(sheet=how.sheet, dates=how.dates, decimal=how.decimal, encoding=how.encoding, totals=how.totals)
    sheet = _open(path, opening, *expected)
    sheet = replace(sheet, notes=list(sheet.notes))
    columns = {heading: list(cells[:_SHOWN_ROWS]) for heading, cells in list(sheet.columns.items())[:_SHOWN_COLUMNS]}
    return sheet, Preview(sheet.sheets, columns, list(sheet.row_numbers[:_SHOWN_ROWS]), notes=sheet.notes)


class DataFound(NamedTuple):
    """What a preview found in a table that is read as a model's data."""

    heading: str | None = None
    """The heading of the column of arrival times or counts."""
    times: tuple[str, ...] = ()
    """The arrival times of the first rows, on the model's clock."""
    first_day: datetime | None = None
    """The date of the first arrival, if the model starts on another day."""
    start_heading: str | None = None
    """The heading of the column that says when each rate applies."""
    period: float | None = None
    """The length of the periods of rates, if the file has times."""


def preview_data(path: Path, how: ReadAs, use: Use, calendar: Calendar, period: float) -> Preview:
    """Previews a table as a model's data. `period` is that of rates whose file has no times."""
    unit = calendar.unit_name
    expected = EXPECTED_HEADINGS.get({"arrivals": arrival_files.arrivals_in, "rates": rate_files.rates_in}.get(use), ())
    sheet, preview = open_preview(path, how, *expected, *map(str, how.columns.values()))
    found = DataFound()
    try:
        if use == "arrivals":
            found = DataFound(heading := arrival_files.time_heading(sheet, how))
            timed, in_order = arrival_files.timed_rows(sheet, how, calendar)
            by_row = dict(zip(timed.row_numbers[:_SHOWN_ROWS], in_order, strict=False))
            shown = tuple(rounded(by_row[row]) if row in by_row else "" for row in preview.row_numbers)
            times = arrival_files.arrivals_at(timed, in_order, how, calendar).times
            found = DataFound(heading, shown, _first_day(sheet, heading, times[0], calendar))
            summary = f"{len(times):,} arrivals, from time {rounded(times[0])} to {rounded(times[-1])} {unit}."
        elif use == "rates":
            headings, start = rate_files.rate_columns(sheet, how)
            found = DataFound(None if headings[1:] else headings[0], start_heading=start)
            cycle = rate_files.rates_in(sheet, how, calendar)
            found = found._replace(period=cycle.row_length or cycle.period)
            summary = _rates_in_words(cycle, period, calendar)
        else:
            summary = f"{len(data_files.grid_in(sheet, how, calendar).rows):,} rows. The first column names them."
    except TableError as error:
        first_day = error.first if isinstance(error, EarlyArrivalError) else None
        return preview._replace(fault=str(error), found=found._replace(first_day=first_day))
    return preview._replace(summary=summary, found=found)


def _first_day(sheet: Sheet, heading: str, time: float, calendar: Calendar) -> datetime | None:
    """The date of the first arrival, if the file has dates and that is not the model's first day."""
    dated = (heading, *(note.value for note in sheet.notes if note.setting == "date_column"))
    if not any(each and sheet.kind(each) == "dates" for each in dated):
        return None
    first = calendar.start + time * calendar.unit
    return first if first.date() != calendar.start.date() else None


def _rates_in_words(cycle: rate_files.RateCycle, period: float, calendar: Calendar) -> str:
    counts, period = cycle.counts_and_period(period)
    length = rate_files.length_in_words(len(counts) * period * calendar.unit.total_seconds())
    return f"{rounded(sum(counts))} arrivals are expected every {length}."


def preview_log(path: Path, how: ReadAs, chosen: LogColumns | None) -> Preview:
    """Previews a table as an event log. Its `found` is the `LogColumns`, which are guessed unless `chosen`."""
    from modeler.exchange.logs.events import read_log

    sheet, preview = open_preview(path, how, *USUAL_HEADINGS)
    columns = chosen or guess_columns(sheet, LogColumns())
    try:
        require_columns(sheet, columns)
        cases = read_log(sheet, columns).cases
    except TableError as error:
        return preview._replace(fault=str(error), found=columns)
    activities = {work.activity for case in cases for work in case}
    summary = f"{len(cases):,} cases, with {sum(map(len, cases)):,} events of {len(activities):,} activities."
    return preview._replace(summary=summary, found=columns)
