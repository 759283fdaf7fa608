"""The first rows of a table, and what they would mean as a model's data or as an event log."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from modeler.exchange.logs.columns import LogColumns, guess_columns
from modeler.model.data import arrival_files, data_files, rate_files
from modeler.model.data.arrival_columns import time_heading
from modeler.model.data.data_files import Calendar, EarlyArrivalError
from modeler.model.data.file_cache import EXPECTED_HEADINGS
from modeler.model.data.rate_months import LEAP_CYCLE
from modeler.model.elements.base import ReadAs
from modeler.model.figures import rounded
from modeler.tables import days
from modeler.tables.errors import TableError
from modeler.tables.notes import Note
from modeler.tables.sheet import Sheet
from modeler.tables.times_of_day import kind_as_time

Use = Literal["arrivals", "rates", "table"]

_SHOWN_ROWS, _SHOWN_COLUMNS = 100, 200
_PREVIEWED_EVENTS = 50_000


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
    sheet = replace(sheet, notes=list(sheet.notes), hours=how.hours, durations=how.durations)
    return sheet, _first_rows(sheet)


def _first_rows(sheet: Sheet) -> Preview:
    columns = {heading: list(cells[:_SHOWN_ROWS]) for heading, cells in list(sheet.columns.items())[:_SHOWN_COLUMNS]}
    return Preview(sheet.sheets, columns, list(sheet.row_numbers[:_SHOWN_ROWS]), notes=sheet.notes)


class DataFound(NamedTuple):
    """What a preview found in a table that is read as a model's data."""

    heading: str | None = None
    """The heading of the column of arrival times or counts."""
    times: tuple[str, ...] = ()
    """The arrival times of the first rows, on the model's clock, or when each row's rate applies."""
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
            found = DataFound(heading := time_heading(sheet, how))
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
            is_across = len(headings) > 1 and bool(days.weekdays_in(headings[0]))
            found = found._replace(times=_row_times(cycle, len(preview.row_numbers), period, is_across, calendar))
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
    sheet = days.with_whole_days(sheet)
    if not any(each and kind_as_time(sheet, each) == "dates" for each in dated):
        return None
    first = calendar.start + time * calendar.unit
    return first if first.date() != calendar.start.date() else None


def _rates_in_words(cycle: rate_files.RateCycle, period: float, calendar: Calendar) -> str:
    counts, period = cycle.counts_and_period(period)
    seconds = len(counts) * period * calendar.unit.total_seconds()
    years, length = (4, "year") if round(seconds) == LEAP_CYCLE else (1, rate_files.length_in_words(seconds))
    return f"{rounded(sum(counts) / years)} arrivals are expected every {length}."


def _row_times(
    cycle: rate_files.RateCycle, rows: int, period: float, has_days_across: bool, calendar: Calendar
) -> tuple[str, ...]:
    """When each of the first rows first applies, as in "Mon 09:00–10:00"."""
    counts, period = cycle.counts_and_period(period)
    length = period * calendar.unit.total_seconds()
    in_order = [
        (calendar.time_of_day + row * length, calendar.time_of_day + (row + 1) * length, row) for row in range(rows)
    ]
    whole = round(len(counts) * length)
    is_daily = has_days_across or whole <= days.DAY
    day = "" if is_daily else "%a " if whole == 7 * days.DAY else "%d %b " if whole == LEAP_CYCLE else "%Y-%m-%d "
    midnight = calendar.start - timedelta(seconds=calendar.time_of_day)
    texts: dict[int, str] = {}
    for start, end, row in cycle.first_rows or in_order:
        with suppress(OverflowError):
            first, last = midnight + timedelta(seconds=start), midnight + timedelta(seconds=end)
            if day and end > start and not (start % days.DAY or end % days.DAY):
                text = "–".join(dict.fromkeys(f"{each:{day.strip()}}" for each in (first, last - timedelta(days=1))))
            else:
                text = f"{first:{day}%H:%M}–{last:{day if end - start >= days.DAY else ''}%H:%M}"
            texts.setdefault(row, text)
    return tuple(texts.get(row, "") for row in range(rows))


@lru_cache(maxsize=1)
def _open_log(path: Path, how: ReadAs) -> Sheet:
    from modeler.exchange.logs.reading.files import open_log

    return open_log(path, how, most=_PREVIEWED_EVENTS)


def preview_log(path: Path, how: ReadAs, chosen: LogColumns | None, zone: str | None = None) -> Preview:
    """Previews the first rows of an event log. Its `found` is the `LogColumns`, which are guessed unless `chosen`."""
    from modeler.exchange.logs.events import NOT_ENDED, read_log

    sheet = _open_log(path, how)
    sheet = replace(sheet, notes=list(sheet.notes))
    preview = _first_rows(sheet)._replace(found=chosen or guess_columns(sheet, LogColumns()))
    try:
        log = read_log(sheet, preview.found, zone)
    except TableError as error:
        return preview._replace(fault=str(error))
    part = f"In the first {_PREVIEWED_EVENTS:,} rows: " if sheet.row_numbers[-1] == _PREVIEWED_EVENTS else ""
    remarks = [each for each in log.remarks if each.element != sheet.name and not (part and NOT_ENDED in each.text)]
    left_out = [Note(str(remark)) for remark in remarks]
    cases, activities = len(log.case_names), len(set(log.activity.tolist()))
    summary = f"{part}{cases:,} cases, with {len(log):,} pieces of work at {activities:,} activities."
    return preview._replace(summary=summary, notes=[*sheet.notes, *left_out])
