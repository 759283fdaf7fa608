"""The first rows of a table, and what they would mean as a model's data or as an event log."""

from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from modeler.exchange.logs.columns import USUAL_HEADINGS, LogColumns, guess_columns, require_columns
from modeler.model.data import data_files
from modeler.model.data.data_files import TIME, Calendar, EarlyArrivalError
from modeler.model.elements.base import ReadAs
from modeler.model.figures import rounded
from modeler.tables.errors import TableError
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


@lru_cache(maxsize=1)
def _open(path: Path, how: ReadAs, *expected: str) -> Sheet:
    return data_files.open_sheet(path, how, *expected)


def open_preview(path: Path, how: ReadAs, *expected: str) -> tuple[Sheet, Preview]:
    sheet = _open(path, ReadAs(sheet=how.sheet, dates=how.dates, decimal=how.decimal), *expected)
    columns = {heading: list(cells[:_SHOWN_ROWS]) for heading, cells in list(sheet.columns.items())[:_SHOWN_COLUMNS]}
    return sheet, Preview(sheet.sheets, columns, list(sheet.row_numbers[:_SHOWN_ROWS]))


class DataFound(NamedTuple):
    """What a preview found in a table that is read as a model's data."""

    heading: str | None = None
    """The heading of the column of arrival times or counts."""
    times: tuple[str, ...] = ()
    """The arrival times of the first rows, on the model's clock."""
    first_day: datetime | None = None
    """The date of the first arrival, if the model starts on another day."""


def preview_data(path: Path, how: ReadAs, use: Use, calendar: Calendar, unit: str) -> Preview:
    sheet, preview = open_preview(path, how, *([TIME] if use == "arrivals" else []), *map(str, how.columns.values()))
    found = DataFound()
    try:
        if use == "arrivals":
            found = DataFound(heading := data_files.time_heading(sheet, how))
            shown = tuple(map(rounded, data_files.times_in(sheet, heading, calendar)[:_SHOWN_ROWS]))
            times = data_files.arrivals_in(sheet, how, calendar).times
            first = min(sheet.dates(heading)) if sheet.kind(heading) == "dates" else calendar.start
            found = DataFound(heading, shown, first if first.date() != calendar.start.date() else None)
            summary = f"{len(times):,} arrivals, from time {rounded(times[0])} to {rounded(times[-1])} {unit}."
        elif use == "rates":
            found = DataFound(data_files.count_heading(sheet, how))
            counts = data_files.counts_in(sheet, how)
            summary = f"{len(counts):,} periods, in which {rounded(sum(counts))} arrivals are expected in all."
        else:
            summary = f"{len(data_files.grid_in(sheet, how).rows):,} rows. The first column names them."
    except TableError as error:
        first_day = error.first if isinstance(error, EarlyArrivalError) else None
        return preview._replace(fault=str(error), found=found._replace(first_day=first_day))
    return preview._replace(summary=summary, found=found)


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
