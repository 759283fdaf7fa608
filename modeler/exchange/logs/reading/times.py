"""The times of a log's rows on one clock: with dates from other columns, past midnight, and across time zones."""

from dataclasses import replace
from datetime import timedelta, timezone
from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.columns import LogColumns
from modeler.exchange.logs.log import Floats, Indexes, Progress, part_of
from modeler.exchange.logs.reading.time_columns import EPOCH, TimeColumn, duration_column, time_column
from modeler.exchange.logs.reading.zones import move_to_zone, zone_named
from modeler.tables import days
from modeler.tables.afternoons import with_afternoons
from modeler.tables.dates import on_local_clock
from modeler.tables.days import DAY
from modeler.tables.errors import TableError
from modeler.tables.notes import Note
from modeler.tables.sheet import Sheet
from modeler.tables.times_of_day import clock_beside, with_clock_times

_ZONE_CHANGES, _FEW_FAULTS = 500, 3


class Times(NamedTuple):
    """Each row's times in seconds by the local clock, since 1970 if the log has dates. NaN where there is none."""

    start: Floats
    end: Floats
    enabled: Floats
    has_dates: bool
    faults: dict[int, tuple[str, str]]
    """By the index of each row that cannot be used: the heading of its cell, and what is wrong with that."""


def read_times(sheet: Sheet, columns: LogColumns, cases: Indexes, zone: str | None, progress: Progress) -> Times:
    """`zone` names the time zone whose clock is wanted. Raises `TableError`."""
    if not columns.duration or (columns.start and columns.end):
        return _of_columns(sheet, columns, cases, zone, progress)
    times = _of_columns(sheet, replace(columns, start=None, end=columns.end or columns.start), cases, zone, progress)
    lengths = duration_column(sheet, columns.duration)
    start, end = (times.end - lengths.seconds, times.end) if columns.end else (times.end, times.end + lengths.seconds)
    return times._replace(start=start, end=end, faults=lengths.faults | times.faults)


def _of_columns(sheet: Sheet, columns: LogColumns, cases: Indexes, zone: str | None, progress: Progress) -> Times:
    case, headings = columns.case, (columns.start, columns.end, columns.enabled)
    start, end, enabled = (heading and (clock_beside(sheet, heading) or heading) for heading in headings)
    assert case and end
    sheet, day_of = _with_plain_clocks(sheet, case, list(dict.fromkeys(filter(None, (start, end)))), end)
    timed = list(dict.fromkeys(filter(None, (end, start, enabled))))
    read: dict[str | None, TimeColumn] = {}
    for place, heading in enumerate(timed):
        step = part_of(progress, place / len(timed), (place + 1) / len(timed))
        read[heading] = column = time_column(sheet, heading, sheet.time_unit(end), step)
        if day := day_of.get(heading):
            _add_dates(column, time_column(days.filled_down(sheet, day), day))
        if column.has_dates != read[end].has_dates and not np.isnan(column.seconds).all():
            raise TableError(f'{sheet.name}: only one of "{heading}" and "{end}" has dates.')
    starts, ends, enablings = (
        read[each] if each else TimeColumn(np.full(len(sheet), np.nan), False) for each in (start, end, enabled)
    )
    if len(day_of) == 2 and len(set(day_of.values())) == 1:
        _end_past_midnight(sheet, starts.seconds, ends.seconds)
    if sheet.kind(end) == "clock" and not ends.has_dates:
        _start_past_midnight(sheet, cases, starts.seconds, ends.seconds)
    is_backwards = _elapsed(ends, starts) < 0
    backwards = dict.fromkeys(np.flatnonzero(is_backwards).tolist(), (end, f'is before the start in "{start}".'))
    strays = _years_away({heading: read[heading] for heading in (start, end) if heading}) if ends.has_dates else {}
    _put_in_zone(sheet, list(read.values()), zone)
    _put_on_one_clock(sheet, cases, list(read.values()))
    # Work may end within the hour that is repeated when summer time ends.
    ended = np.where(ends.seconds < starts.seconds, starts.seconds, ends.seconds)
    faults = backwards | strays | starts.faults | ends.faults
    return Times(starts.seconds, ended, enablings.seconds, ends.has_dates, faults)


def _years_away(columns: dict[str, TimeColumn]) -> dict[int, tuple[str, str]]:
    """The faults of the few times that lie far outside the log's period, such as a mistyped year or 1970 for none."""
    times = np.concatenate([column.seconds for column in columns.values()])
    if not len(times := times[np.isfinite(times)]):
        return {}
    first, last = np.quantile(times, (0.01, 0.99), method="nearest")
    middle, reach = (first + last) / 2, (last - first) / 2 + max(2 * (last - first), 2 * 366 * DAY)
    return {
        row: (heading, "is years from the rest of the log.")
        for heading, column in columns.items()
        for row in np.flatnonzero(abs(column.seconds - middle) > reach).tolist()
    }


def _put_in_zone(sheet: Sheet, columns: list[TimeColumn], zone: str | None) -> None:
    offsets = [column.offsets for column in columns if column.offsets is not None]
    if zone:
        found = zone_named(zone)
        for column in columns:
            move_to_zone(column, found)
        how = "are put on" if offsets else "name no zone, and are taken to be on"
        sheet.note(Note(f"The times {how} the clock of {found.key}."))
    elif offsets and not any(np.nan_to_num(each).any() for each in offsets):
        sheet.note(Note("The times are in UTC. For working hours by a local clock, choose its time zone."))


def _with_plain_clocks(sheet: Sheet, case: str, timed: list[str], end: str) -> tuple[Sheet, dict[str, str | None]]:
    """The sheet with its times of day on a known clock, and the heading of the dates for each column of those."""
    sheet = days.with_whole_days(sheet)
    for heading in timed:
        sheet = with_clock_times(sheet, heading)
    day_of = {heading: _date_heading(sheet, heading) for heading in timed if sheet.kind(heading) == "clock"}
    if not sheet.says_minutes_seconds(end):
        dates = [days.filled_down(sheet, day).columns[day] for day in day_of.values() if day]
        # Work that ends on another date than it starts may end at an earlier hour.
        for together in [timed] if all(cells == dates[0] for cells in dates) else [[each] for each in timed]:
            sheet = with_afternoons(sheet, together, [sheet.columns[case], *dates])
    return sheet, day_of


def _date_heading(sheet: Sheet, clock: str) -> str | None:
    day = days.day_heading(asking := replace(sheet, notes=[]), clock, None)
    if day and sheet.kind(day) != "dates":
        raise sheet.error(day, 0, "is not a date, which the times of a log need.")
    for note in asking.notes:
        sheet.note(Note(note.text))
    return day


def _add_dates(clock: TimeColumn, dates: TimeColumn) -> None:
    clock.faults |= {row: fault for row, fault in dates.faults.items() if not np.isnan(clock.seconds[row])}
    clock.seconds, clock.has_dates = clock.seconds + dates.seconds // DAY * DAY, True


def _elapsed(later: TimeColumn, earlier: TimeColumn) -> Floats:
    shift = 0 if later.offsets is None or earlier.offsets is None else np.nan_to_num(later.offsets - earlier.offsets)
    return later.seconds - earlier.seconds - shift


def _end_past_midnight(sheet: Sheet, starts: Floats, ends: Floats) -> None:
    """An end that is less than half a day before its start is a fault if it is rare, and else work that was resumed."""
    if (is_next_day := starts - ends > DAY / 2).any():
        ends[is_next_day] += DAY
        sheet.note(Note("Work that ends at an earlier time of day than it starts is taken to run past midnight."))
    if (is_resumed := ends < starts).sum() > max(_FEW_FAULTS, 0.01 * len(ends)):
        worked = np.unique(starts[np.isfinite(starts)] // DAY)
        day = starts[is_resumed] // DAY
        ends[is_resumed] += DAY * (np.append(worked, worked[-1] + 1)[np.searchsorted(worked, day, "right")] - day)
        text = f"{is_resumed.sum():,} rows end at an earlier time of day than they start, and are taken to end on the"
        sheet.note(Note(f"{text} next day with any work. Without a date of the end, longer work comes out too short."))


def _start_past_midnight(sheet: Sheet, cases: Indexes, starts: Floats, ends: Floats) -> None:
    """Without dates, cases follow each other as they first appear, and the rows of a case in their order."""
    begins = np.where(np.isnan(starts), ends, starts)
    if not (begins <= DAY).any() or (begins > DAY).any():
        return
    rows_of: dict[int, list[int]] = {}
    for row in np.flatnonzero(np.isfinite(begins)).tolist():
        rows_of.setdefault(cases[row], []).append(row)
    shifts, times = np.zeros(len(begins)), begins.tolist()
    firsts = days.run_on([times[rows[0]] for rows in rows_of.values()], DAY / 2)
    for rows, first in zip(rows_of.values(), firsts, strict=True):
        shifts[rows] = days.run_on([times[row] for row in rows], DAY / 2) - begins[rows] + first - times[rows[0]]
    starts += shifts
    ends += shifts if ends is not starts else 0
    later = "A time over 12 hours before the one above it is on the next day" if shifts.any() else "All is on one day"
    sheet.note(Note(f"The log has no dates. {later}."))


def _put_on_one_clock(sheet: Sheet, cases: Indexes, columns: list[TimeColumn]) -> None:
    """Times keep the clock that they show if their zones differ only by summer time, and else get the earliest's.

    A case of less than a day during which the clocks change is counted by the clock at its start.
    """
    if not (zoned := [(column.seconds, column.offsets) for column in columns if column.offsets is not None]):
        return
    shown, offsets = (np.concatenate(each) for each in zip(*zoned, strict=True))
    known = np.flatnonzero(np.isfinite(universal := shown - offsets))
    if not len(known) or offsets[known].min() == offsets[known].max():
        return
    known = known[np.argsort(universal[known])]
    changes = known[np.flatnonzero(np.diff(offsets[known], prepend=np.inf))[:_ZONE_CHANGES]]
    clocks = [EPOCH + timedelta(seconds=time) for time in shown[changes].tolist()]
    zones = [timezone(timedelta(seconds=offset)) for offset in offsets[changes].tolist()]
    local, how = on_local_clock([clock.replace(tzinfo=zone) for clock, zone in zip(clocks, zones, strict=True)])
    sheet.note(Note(f"The times {how}."))
    wanted = np.full(cases.max() + 2, offsets[changes[0]])
    if local == clocks:
        of_time = np.tile(cases, len(zoned))[known]
        first, last = np.full(len(wanted), len(known) - 1), np.zeros(len(wanted), np.int64)
        np.minimum.at(first, of_time, np.arange(len(known)))
        np.maximum.at(last, of_time, np.arange(len(known)))
        wanted = np.where(universal[known[last]] - universal[known[first]] < DAY, offsets[known[first]], np.nan)
    for seconds, own in zoned:
        seconds += np.nan_to_num(wanted[cases] - own)
