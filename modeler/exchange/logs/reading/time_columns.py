"""Reads one column of a log's times as seconds, in whatever way it is written, and finds the cells that are none."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from itertools import repeat
from operator import sub

import numpy as np

from modeler.exchange.logs.log import Floats, Progress, no_progress
from modeler.tables.dates import SERIAL_DAYS, SERIAL_ZERO, DateOrder, are_day_numbers, read_clock, read_dates
from modeler.tables.days import DAY, first_cells
from modeler.tables.durations import duration_seconds, holds_durations
from modeler.tables.errors import AmbiguityError, CellError
from modeler.tables.notes import Note
from modeler.tables.numbers import is_missing, is_number, read_numbers, usual_mark
from modeler.tables.sheet import Sheet
from modeler.tables.units import UNIT_SECONDS

EPOCH = datetime(1970, 1, 1)

_EPOCH_UNITS = {"seconds": 1, "milliseconds": 1e3, "microseconds": 1e6, "nanoseconds": 1e9}
_EPOCH_SECONDS = (3e8, 4.2e9)
"""The range of seconds since 1970 that are taken for dates: about the years 1980 to 2100."""
_CALENDAR = ((datetime(1900, 1, 2) - EPOCH).total_seconds(), (datetime(2500, 1, 1) - EPOCH).total_seconds())
"""Dates outside it stand for none, as 9999-12-31 does in many databases."""
_LONGEST = 3e9
_CELLS_AT_ONCE = 2000


@dataclass
class TimeColumn:
    """Times by the clock that they show: in seconds since 1970 if they have dates. NaN where a cell has none."""

    seconds: Floats
    has_dates: bool
    offsets: Floats | None = None
    """By how many seconds each time's zone is ahead of UTC, or NaN. None if no time names a zone."""
    faults: dict[int, tuple[str, str]] = field(default_factory=dict)
    """By the index of each row that cannot be read: the heading of its cell, and what is wrong with that."""


def time_column(sheet: Sheet, heading: str, unit: str | None = None, progress: Progress = no_progress) -> TimeColumn:
    """`unit` is that of plain numbers whose heading gives none. Raises `TableError` for an ambiguous column."""
    kind, first = sheet.kind(heading), first_cells(sheet, heading)[:1]
    try:
        if kind == "clock":
            return _clock_times(sheet, heading)
        if kind == "numbers" or (kind == "dates" and first and is_number(first[0]) and not _is_compact(first[0])):
            return _numbers(sheet, heading, unit)
        return _dates(sheet, heading, progress)
    except AmbiguityError as error:
        raise sheet.error(heading, error.index, str(error)) from None


def _is_compact(cell: str) -> bool:
    return len(cell) == 8 and cell.isdecimal()


def _with_faults(sheet: Sheet, heading: str, seconds: Floats, has_dates: bool, cause: str) -> TimeColumn:
    cells, unread = sheet.columns[heading], np.flatnonzero(np.isnan(seconds)).tolist()
    return TimeColumn(seconds, has_dates, None, {at: (heading, cause) for at in unread if not is_missing(cells[at])})


def _clock_times(sheet: Sheet, heading: str) -> TimeColumn:
    cells = sheet.columns[heading]
    readable = [cell for cell in set(cells) if read_clock(cell) is not None]
    by_cell = dict(zip(readable, sheet.with_cells(heading, readable).clock_seconds(heading), strict=True))
    seconds = np.fromiter(map(by_cell.get, cells, repeat(np.nan)), float, len(cells))
    return _with_faults(sheet, heading, seconds, False, "is not a time such as 08:30.")


def _numbers(sheet: Sheet, heading: str, otherwise: str | None) -> TimeColumn:
    numbers, own_unit = _plain_numbers(sheet, heading), sheet.time_unit(heading)
    known = numbers[np.isfinite(numbers)]
    low, high = np.quantile(known, (0.1, 0.9), method="nearest") if len(known) else (0, 0)
    least, most = _EPOCH_SECONDS
    since_1970 = [name for name, per in _EPOCH_UNITS.items() if least < low / per <= high / per < most]
    usual = known[(known >= low) & (known <= high)].tolist()
    is_serial = sheet.date_style == "serial" or (SERIAL_DAYS[0] <= low and sheet.kind(heading) == "dates")
    if since_1970:
        seconds, text = numbers / _EPOCH_UNITS[since_1970[0]], f"{since_1970[0]} since 1970"
    elif is_serial or (usual and not own_unit and are_day_numbers(usual)):
        seconds, text = (numbers * DAY).round() + (SERIAL_ZERO - EPOCH).total_seconds(), "a spreadsheet's day numbers"
        least, most = _CALENDAR
    else:
        text = own_unit or otherwise or "minutes"
        seconds, least, most = numbers * UNIT_SECONDS[text], -_LONGEST, _LONGEST
    sheet.note(Note(f'The numbers in "{heading}" are {text}.'))
    seconds[~((seconds >= least) & (seconds <= most))] = np.nan
    column = _with_faults(sheet, heading, seconds, text not in UNIT_SECONDS, f"is not a likely number of {text}.")
    column.offsets = np.zeros(len(seconds)) if since_1970 else None
    return column


def duration_column(sheet: Sheet, heading: str) -> TimeColumn:
    """Lengths of time. Plain numbers are minutes, unless their heading gives a unit. Raises `TableError`."""
    seconds = np.full(len(sheet), np.nan)
    filled, column = sheet.filled(heading)
    if len(filled) and holds_durations(column, heading):
        seconds[list(filled)] = duration_seconds(column, heading)
    else:
        unit = sheet.time_unit(heading) or "minutes"
        sheet.note(Note(f'The numbers in "{heading}" are {unit}.'))
        seconds = _plain_numbers(sheet, heading) * UNIT_SECONDS[unit]
    seconds[~((seconds >= 0) & (seconds <= _LONGEST))] = np.nan
    return _with_faults(sheet, heading, seconds, False, "is not a length of time.")


def _plain_numbers(sheet: Sheet, heading: str) -> Floats:
    cells = sheet.columns[heading]
    return np.array(read_numbers(cells, sheet.column(heading).decimal or usual_mark(cells, sheet.separator)), float)


def _dates(sheet: Sheet, heading: str, progress: Progress) -> TimeColumn:
    filled, column = sheet.filled(heading)
    cells, order = column.columns[heading], None if column.date_style == "serial" else column.date_style
    seconds, offsets, causes = np.full(len(sheet), np.nan), np.full(len(sheet), np.nan), dict[int, str]()
    for done in range(0, len(cells), _CELLS_AT_ONCE):
        rows = filled[done : done + _CELLS_AT_ONCE]
        moments = _readable(cells[done : done + _CELLS_AT_ONCE], rows, order, causes)
        at = slice(rows.start, rows.stop) if isinstance(rows, range) else list(rows)
        seconds[at], offsets[at] = _seconds_and_offsets(moments)
        progress(done / len(cells))
    seconds[~((seconds > _CALENDAR[0]) & (seconds < _CALENDAR[1]))] = np.nan
    if (seconds > _EPOCH_SECONDS[0]).any():  # Many programs write the start of 1970 for no time.
        seconds[(seconds == 0) | (seconds == offsets)] = np.nan
    faults = {row: (heading, cause) for row, cause in causes.items()}
    return TimeColumn(seconds, True, None if np.isnan(offsets).all() else offsets, faults)


def _readable(
    cells: Sequence[str], rows: Sequence[int], order: DateOrder | None, causes: dict[int, str]
) -> list[datetime]:
    """The dates in cells, with the earliest of all for one that is none. `causes` is told why, by the cell's row."""
    try:
        return read_dates(cells, order)
    except AmbiguityError as error:
        raise AmbiguityError(rows[error.index], str(error)) from None
    except CellError as error:
        if len(cells) == 1:
            causes[rows[0]] = str(error)
            return [datetime.min]
    return [_readable([cell], [row], order, causes)[0] for cell, row in zip(cells, rows, strict=True)]


def _seconds_and_offsets(moments: list[datetime]) -> tuple[Floats, Floats]:
    zones = list(map(datetime.utcoffset, moments))
    if zones.count(zones[0]) == len(zones):  # As nearly always, so that no zone has to be looked up.
        epochs: Iterable[datetime] = repeat(_epoch_in(zones[0]))
        offsets = np.full(len(zones), _seconds_in(zones[0]))
    else:
        epochs, offsets = map(_epoch_in, zones), np.fromiter(map(_seconds_in, zones), float)
    return np.fromiter(map(timedelta.total_seconds, map(sub, moments, epochs)), float), offsets


def _seconds_in(offset: timedelta | None) -> float:
    return np.nan if offset is None else offset.total_seconds()


@lru_cache(maxsize=64)
def _epoch_in(offset: timedelta | None) -> datetime:
    """When a clock with this offset from UTC showed the start of 1970."""
    return EPOCH if offset is None else EPOCH.replace(tzinfo=UTC) - offset
