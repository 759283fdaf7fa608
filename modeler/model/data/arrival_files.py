"""What a file's table means as a source's arrivals. Everything here raises `TableError`."""

import re
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import accumulate, pairwise

from modeler.model.data.arrival_columns import time_heading
from modeler.model.data.data_files import (
    CONVERSIONS,
    GAP_HEADING,
    TIME,
    UNIT_CHOICES,
    Calendar,
    EarlyArrivalError,
    column_values,
    renamed,
)
from modeler.model.elements.base import ReadAs
from modeler.model.fields import Value
from modeler.model.model import Cell
from modeler.tables import days
from modeler.tables.dates import are_day_numbers
from modeler.tables.durations import duration_seconds, holds_durations
from modeler.tables.errors import TableError
from modeler.tables.header import heading_key
from modeler.tables.notes import Note, rows_in_words
from modeler.tables.sheet import Sheet
from modeler.tables.times_of_day import HOUR_HEADING, kind_as_time, with_clock_times, with_compact_times, with_whole_day
from modeler.tables.units import UNIT_SECONDS


@dataclass(frozen=True)
class Arrivals:
    """The listed arrivals of a source: their times, and the labels that each one sets."""

    times: Sequence[float]
    """The arrival times in the model's time unit, rising, and none negative."""
    labels: dict[str, Sequence[Value | None]]
    """For each label, its value at each arrival; None where that row lacks the label."""


def arrivals_in(sheet: Sheet, how: ReadAs, calendar: Calendar) -> Arrivals:
    return arrivals_at(*timed_rows(sheet, how, calendar), how, calendar)


def timed_rows(sheet: Sheet, how: ReadAs, calendar: Calendar) -> tuple[Sheet, list[float]]:
    """The rows that have a time, and those times on the model's clock."""
    heading = time_heading(sheet, how)
    if _are_gaps(heading):
        sheet = _with_first_gap(sheet, heading)
    elif kind_as_time(sheet, heading) == "clock" and (
        day := _day_heading(_spelled_out(sheet, heading, how), heading, how)
    ):
        sheet = days.filled_down(sheet, day)
    if len(indexes := sheet.filled_indexes(heading)) < len(sheet):
        if not indexes:
            raise TableError(f'{sheet.name} has no time in the column "{heading}".')
        empty = sorted(set(sheet.row_numbers).difference(sheet.row_numbers[index] for index in indexes))
        sheet.note(Note(f'Left out, for want of a time in "{heading}": {rows_in_words(empty).lower()}.', True))
        sheet = sheet.only(indexes)
    times = _times_in(sheet, heading, how, calendar)
    if (least := min(times)) < 0:
        raise sheet.error(heading, times.index(least), f"is before the model starts, at {calendar.start:%H:%M}.")
    if not max(times) < 1e300:
        raise sheet.error(heading, times.index(max(times)), "is too large for a time.")
    return sheet, times


def arrivals_at(sheet: Sheet, times: list[float], how: ReadAs, calendar: Calendar) -> Arrivals:
    heading = time_heading(sheet, how)
    labels = {
        name: _label_values(sheet, column, name, heading, how, calendar)
        for name, column in renamed(sheet, how).items()
        if column != heading and name != TIME
    }
    if any(later < earlier for earlier, later in pairwise(times)):
        order = sorted(range(len(times)), key=times.__getitem__)
        times = [times[index] for index in order]
        labels = {name: [values[index] for index in order] for name, values in labels.items()}
    return Arrivals(array("d", times), dict(labels))


def _are_gaps(heading: str) -> bool:
    return GAP_HEADING.search(heading_key(heading)) is not None


def _with_first_gap(sheet: Sheet, heading: str) -> Sheet:
    """The first arrival has none before it, so its gap may be left empty."""
    filled = sheet.filled_indexes(heading)
    if not filled or filled[0] == 0:
        return sheet
    sheet.note(Note(f"Row {sheet.row_numbers[0]} has no gap, and arrives at the start."))
    cells = sheet.columns[heading]
    return sheet.with_cells(heading, [re.sub(r"\d", "0", cells[filled[0]]), *cells[1:]])


def _spelled_out(sheet: Sheet, heading: str, how: ReadAs) -> Sheet:
    sheet = with_clock_times(days.with_whole_days(sheet), heading, how.unit)
    return sheet if how.unit else with_compact_times(sheet, heading, how.clock)


def _times_in(sheet: Sheet, heading: str, how: ReadAs, calendar: Calendar) -> list[float]:
    unit, day = calendar.unit.total_seconds(), None
    if are_gaps := _are_gaps(heading) and sheet.kind(heading) != "dates":
        sheet.note(Note(f'"{heading}" is read as the time since the arrival before.'))
        if holds_durations(sheet, heading):
            return list(accumulate(seconds / unit for seconds in duration_seconds(sheet, heading)))
    else:
        sheet = _spelled_out(sheet, heading, how)
    if (kind := sheet.kind(heading)) == "text":
        raise sheet.error(heading, 0, "is neither a number nor a date, such as 2024-01-31 08:30.")
    if kind != "dates":
        day = _day_heading(sheet, heading, how)
    if kind != "numbers" and how.clock != "from_start" and not sheet.says_minutes_seconds(heading):
        sheet = with_whole_day(sheet, heading, day)
    if kind == "dates":
        return _since_start(sheet, heading, sheet.dates(heading), calendar)
    if day:
        return _on_days(sheet, heading, day, how, calendar)
    if kind == "numbers":
        if sheet.date_style == "serial":
            return _since_start(sheet, heading, sheet.dates(heading), calendar)
        if not (how.unit or how.dates or are_gaps or sheet.time_unit(heading)) and are_day_numbers(
            sheet.numbers(heading)
        ):
            text = f'The numbers in "{heading}" could also be {calendar.unit_name} since the start.'
            sheet.note(Note(text, False, "unit", None, UNIT_CHOICES))
            return _since_start(sheet, heading, replace(sheet, date_style="serial").dates(heading), calendar)
        times = _numbers(sheet, heading, how, calendar)
    elif how.clock == "from_start":
        times = [seconds / unit for seconds in sheet.clock_seconds(heading)]
    else:
        seconds = days.past_midnight(sheet, heading, sheet.clock_seconds(heading), how.clock)
        times = [(since - calendar.time_of_day) / unit for since in seconds]
    if kind == "clock" and (how.clock == "from_start" or min(times) < 0):
        choices = (("Times of day", "same_day"), ("Time since the start", "from_start"))
        reading = choices[how.clock == "from_start"]
        sheet.note(Note(f'"{heading}" is read as {reading[0].lower()}.', False, "clock", reading[1], choices))
    return list(accumulate(times)) if are_gaps and min(times) >= 0 else times


def _day_heading(sheet: Sheet, heading: str, how: ReadAs) -> str | None:
    """The column of days, if any. Plain numbers count from the model's start, unless a day beside them is theirs."""
    if how.clock == "from_start" or _are_gaps(heading):
        return None
    if sheet.kind(heading) == "numbers" and how.date_column is None:
        paired = [other for other in sheet.columns if days.is_paired(other, heading)]
        is_dated = any(days.holds_only_dates(sheet, other) for other in paired) and max(sheet.numbers(heading)) <= 2400
        if not is_dated and not _begin_each_day(sheet, heading):
            return None
    return days.day_heading(sheet, heading, how.date_column)


def _begin_each_day(sheet: Sheet, heading: str) -> bool:
    """Whether numbers beside a column of days are hours of those days, or fall back just where the day changes."""
    day = next((other for other in sheet.columns if days.DAY_WORDS.fullmatch(heading_key(other))), None)
    if day is None or day == heading or not days.first_cells(sheet, day):
        return False
    numbers, cells = sheet.numbers(heading), sheet.columns[day]
    falls = [at for at in range(1, len(numbers)) if numbers[at] < numbers[at - 1]]
    is_hour = HOUR_HEADING.fullmatch(heading_key(heading)) is not None and max(numbers) <= 24
    return is_hour or (bool(falls) and all(cells[at] not in ("", cells[at - 1]) for at in falls))


def _on_days(sheet: Sheet, heading: str, day: str, how: ReadAs, calendar: Calendar) -> list[float]:
    if sheet.kind(heading) == "numbers":
        unit = how.unit or sheet.time_unit(heading)
        text = f'The numbers in "{heading}" are {unit} since midnight.'
        sheet.note(
            Note(text if unit else f'The numbers in "{heading}" have no unit.', False, "unit", unit, UNIT_CHOICES)
        )
    if sheet.kind(day) == "dates":
        dates = days.filled_down(sheet, day).dates(day)
        moments = days.past_midnight_of_date(sheet, days.moments_of(sheet, heading, dates, how.unit), how.clock)
        return _since_start(sheet, day, moments, calendar)
    numbers = days.day_numbers(sheet, day, calendar.start.weekday())
    if (several := next((index for index, each in enumerate(numbers) if len(each) > 1), None)) is not None:
        raise sheet.error(day, several, "is more than one day.")
    since = days.seconds_of_day(sheet, heading, how.unit)
    seconds = [each[0] * days.DAY + time - calendar.time_of_day for each, time in zip(numbers, since, strict=True)]
    if days.holds_weekdays(sheet, day):
        return _in_weeks(sheet, day, [each[0] for each in numbers], seconds, calendar)
    return [time / calendar.unit.total_seconds() for time in seconds]


def _in_weeks(sheet: Sheet, day: str, numbers: list[int], seconds: list[float], calendar: Calendar) -> list[float]:
    """Rows that go through the days in order, and then begin again, are of successive weeks."""
    falls = [later < earlier for earlier, later in pairwise(numbers)]
    changes = sum(later != earlier for earlier, later in pairwise(numbers))
    if any(falls) and 3 * sum(falls) <= changes and len(set(numbers)) <= changes:
        sheet.note(Note(f'Where "{day}" goes back to an earlier day, the next week begins.'))
        weeks = accumulate(falls, initial=0)
        seconds = [time + week * 7 * days.DAY for time, week in zip(seconds, weeks, strict=True)]
    else:
        sheet.note(Note(f'The days in "{day}" are those of the model\'s first week.'))
    return [time / calendar.unit.total_seconds() for time in seconds]


def _numbers(sheet: Sheet, heading: str, how: ReadAs, calendar: Calendar) -> list[float]:
    stated, written = sheet.time_unit(heading), sheet.units.get(heading, "")
    unit = how.unit or stated or (None if re.search(r"(?i)month|year|shift", written) else calendar.unit_name)
    text = f'The numbers in "{heading}" are {unit or written} since the start.'
    sheet.note(Note(text, False, "unit", unit, UNIT_CHOICES))
    if unit is None:
        raise TableError(f'{sheet.name}, column "{heading}": "{written}" is no fixed time. Write dates, or set "unit".')
    return calendar.converted(sheet.numbers(heading), UNIT_SECONDS[unit])


def _since_start(sheet: Sheet, heading: str, moments: list[datetime], calendar: Calendar) -> list[float]:
    if (first := min(moments)) < calendar.start:
        cause = f'is before the model starts, at {calendar.start:%Y-%m-%d %H:%M}. Set "start" to {first:%Y-%m-%d}.'
        raise EarlyArrivalError(str(sheet.error(heading, moments.index(first), cause)), first)
    return calendar.times(moments)


def _label_values(sheet: Sheet, heading: str, name: str, time: str, how: ReadAs, calendar: Calendar) -> list[Cell]:
    """A column's values as labels. A date becomes a time on the clock, so that it can be compared with now()."""
    if (kind := sheet.kind(heading)) == "clock":
        dates = (other for other in sheet.columns if days.is_paired(other, heading) and heading != time)
        if date := next((other for other in dates if days.holds_only_dates(sheet, other)), None):
            sheet, kind = days.with_dates(sheet, heading, date), "dates"
    if kind != "dates":
        return column_values(sheet, heading, name, how, calendar)
    indexes, filled = sheet.filled(heading)
    if how.convert_to not in (None, "nothing", calendar.unit_name):
        text = f'The dates in "{heading}" become {how.convert_to} since the start.'
        sheet.note(Note(text, False, "convert_to", how.convert_to, CONVERSIONS))
        calendar = calendar._replace(unit=timedelta(seconds=UNIT_SECONDS[how.convert_to]))
    values: list[Cell] = [None] * len(sheet)
    for index, moment in zip(indexes, calendar.times(filled.dates(heading)), strict=True):
        values[index] = moment
    return values
