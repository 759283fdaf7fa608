"""The stretch of time that each row of a file of rates stands for. Everything here raises `TableError`."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta
from itertools import pairwise
from typing import NamedTuple

import msgspec

from modeler.model.data.data_files import TIME, UNIT_CHOICES, Calendar, EarlyArrivalError
from modeler.model.data.rate_months import LEAP_CYCLE, holds_months, month_spans
from modeler.model.elements.base import ReadAs
from modeler.tables import days
from modeler.tables.afternoons import NOON, on_24_hours
from modeler.tables.dates import read_clock
from modeler.tables.days import DAY, HOUR
from modeler.tables.header import heading_key
from modeler.tables.notes import Note
from modeler.tables.sheet import Sheet
from modeler.tables.times_of_day import HOUR_HEADING, with_clock_times, with_whole_day
from modeler.tables.units import UNIT_SECONDS, split_unit

WEEK = 7 * DAY

_START_HEADING = re.compile(r"t|(?:start |from )?(?:time|minutes?|seconds?)(?: of day)?|from|start|begin|von")
_END_HEADING = re.compile(r"(?:to|until|till|end|finish|bis)(?: time| hour)?|hour ending")
_COUNTER_HEADING = re.compile(
    r"period|interval|slot|(?:week)?day(?: of(?: the)? week)?|dow|week|month|monat|year|jahr|column 1"
)
_LONG_UNITS = {"day": "days", "week": "weeks"}
_TIME = r"(\d\d?)(?:[:.h]([0-5]\d)(?::([0-5]\d))?|h)?\s?(?:([ap])\.?m?\.?)?"
_RANGE = re.compile(rf"{_TIME}(?:\s?(?:[-–—]|to|bis)\s?{_TIME})?(?:\s?uhr)?", re.IGNORECASE)


class Timing(NamedTuple):
    """When the rows of a file of rates apply, in seconds after midnight of the model's first day."""

    stretches: list[tuple[int, int, int]]
    """The start, the end and the index of the row. A row such as "Mon-Fri" has several."""
    cycle: int
    """The time after which they repeat."""


class _Times(NamedTuple):
    starts: list[int]
    ends: list[int] | None = None
    is_elapsed: bool = False
    """Whether they count from the model's start, and not from midnight."""


def read_range(cell: str) -> tuple[int, int | None] | None:
    """The start and any end, in seconds after midnight, of a text such as "08:30", "8am", "8-9" or "11PM-12AM"."""
    if not (found := _RANGE.fullmatch(cell)):
        return None if (clock := read_clock(cell)) is None else (round(clock.total_seconds()), None)

    def seconds(place: int, half: str | None) -> int:
        hours, minutes, rest = (int(digits or 0) for digits in found.groups()[place : place + 3])
        return (hours % 12 + 12 * (half in "pP") if half else hours) * HOUR + minutes * 60 + rest

    if found[5] is None:
        return seconds(0, found[4]), None
    start, end = seconds(0, found[4] or found[8]), seconds(4, found[8])
    if found[8] and not found[4] and start > end:  # As in 11-1pm.
        start = (start - DAY // 2) % DAY
    return start, _end_after(start, end)


def _is_headed(heading: str, *patterns: re.Pattern[str]) -> bool:
    keys = heading_key(heading), heading_key(split_unit(heading)[0])
    return any(pattern.fullmatch(key) for pattern in patterns for key in keys)


def is_about_time(heading: str) -> bool:
    """Whether a column of numbers says when a row applies, by its heading."""
    return _is_headed(heading, HOUR_HEADING, _START_HEADING, _END_HEADING, _COUNTER_HEADING)


def start_heading(sheet: Sheet, how: ReadAs, values: Sequence[str]) -> str | None:
    """The heading of the column that says when each row starts. `values` are the headings of the rates."""
    if TIME in how.columns:
        return sheet.require(str(how.columns[TIME]))

    def rank(heading: str) -> int:
        kind, cells = sheet.kind(heading), days.first_cells(sheet, heading)
        is_named = _is_headed(heading, HOUR_HEADING, _START_HEADING)
        if kind != "dates" and holds_months(sheet, heading):
            return 1
        if kind == "numbers":
            is_hours = len(values) > 1 and heading == next(other for other in sheet.columns if other not in values)
            return 3 if is_named or is_hours or _is_end(heading) else int(heading_key(heading) in _LONG_UNITS)
        if kind == "dates":
            return 2 if days.holds_only_dates(sheet, heading) else 5
        if 2 * sum(read_range(cell) is not None for cell in cells) > len(cells):
            return 5 if is_named else 4
        return 1 if days.holds_weekdays(sheet, heading) else 0

    ranks = {heading: rank(heading) for heading in sheet.columns if heading not in values}
    best = max(ranks, key=lambda heading: (ranks[heading], not _is_end(heading)), default="")
    return best if ranks.get(best) else None


def timing_of(sheet: Sheet, heading: str, how: ReadAs, calendar: Calendar, are_counts: bool) -> Timing | None:
    """When each row applies, or None if the column only numbers the rows."""
    midnight = datetime.combine(calendar.start, time())
    if holds_months(sheet, heading) and not any(map(_is_end, sheet.columns)):
        spans, is_yearly = month_spans(sheet, heading, calendar.start)
        starts = [(start - midnight).days * DAY for start, _, _ in spans]
        ends = [(end - midnight).days * DAY for _, end, _ in spans]
        if is_yearly:
            return Timing(list(zip(starts, ends, (span[2] for span in spans), strict=True)), LEAP_CYCLE)
        return _dated(sheet, heading, _Times(starts, ends), calendar, are_counts)
    if sheet.kind(heading) == "dates":
        moments = with_whole_day(sheet, heading, None).dates(heading)
        times = _Times([round((moment - midnight).total_seconds()) for moment in moments])
        return _dated(sheet, heading, _with_ends(sheet, heading, times, how, calendar), calendar, are_counts)
    if days.holds_weekdays(sheet, heading):
        each = days.day_numbers(sheet, heading, calendar.start.weekday())
        return Timing([(day * DAY, (day + 1) * DAY, row) for row, named in enumerate(each) for day in named], WEEK)
    for column in (heading, *filter(_is_end, sheet.columns)):
        if (spelled := with_clock_times(sheet, column, how.unit)).kind(column) == "clock":
            sheet = spelled
    if (read := _times_in(sheet, heading, how, calendar)) is None:
        return None
    times = _with_ends(sheet, heading, read, how, calendar)
    rows = range(len(sheet))
    if times.is_elapsed:
        stretches = _stretches(sheet, heading, times, rows, None, are_counts)
        first, last = min(stretches)[0], max(end for _, end, _ in stretches)
        shift = round(calendar.time_of_day)
        cycle = math.ceil(last / DAY) * DAY if first else last
        return Timing([(start + shift, end + shift, row) for start, end, row in stretches], cycle)
    day = days.day_heading(sheet, heading, how.date_column)
    times = _with_afternoons(sheet, heading, times, day)
    if day and sheet.kind(day) == "dates":
        dates = days.filled_down(sheet, day).dates(day)
        moved = _moved(times, rows, [(date - midnight).days for date in dates])
        return _dated(sheet, heading, moved, calendar, are_counts)
    if day:
        each = days.day_numbers(sheet, day, calendar.start.weekday())
        numbers, places = zip(*((number, row) for row, named in enumerate(each) for number in named), strict=True)
        cycle = WEEK if days.holds_weekdays(sheet, day) else (max(numbers) + 1) * DAY
        return Timing(_stretches(sheet, heading, _moved(times, places, numbers), places, cycle, are_counts), cycle)
    if times.starts.count(times.starts[0]) > 1 and len(set(times.starts[:3])) == 3:
        sheet.note(Note(f'Where "{heading}" begins again, the next day begins.'))
        later = days.run_on(times.starts, 0)
        times = _moved(times, rows, [round((new - old) / DAY) for new, old in zip(later, times.starts, strict=True)])
    cycle = ((max(times.starts) - min(times.starts)) // DAY + 1) * DAY
    return Timing(_stretches(sheet, heading, times, rows, cycle, are_counts), cycle)


def _with_afternoons(sheet: Sheet, heading: str, times: _Times, day: str | None) -> _Times:
    """Moves the rows of the afternoon, where the times are on a 12-hour clock without AM or PM."""
    cells = [cell for each in (heading, *filter(_is_end, sheet.columns)) for cell in sheet.columns[each]]
    edges = [times.starts, [end % DAY for end in times.ends]] if times.ends else [times.starts]
    if times.ends and not any(re.search(r"(?<![:\d])13", cell) for cell in cells):  # 12:59 has become 13:00.
        edges[1] = [HOUR if end == NOON + HOUR else end for end in edges[1]]
    if _is_end(heading) and times.ends:
        edges = edges[1:]
    rows = [row for row, cell in enumerate(sheet.columns[heading]) if not re.search("(?i)[ap]", cell)]
    seconds = [side[row] for row in rows for side in edges]
    if sheet.kind(heading) == "numbers" and seconds == sorted(seconds) and not sheet.hours:
        return times
    of_days = days.filled_down(sheet, day).columns[day] if day else [""] * len(sheet)
    is_padded = all(re.match(r"\d\d", cell) for cell in cells)
    has_early_end = any(edges[-1][row] < edges[0][row] for row in rows)
    read = on_24_hours(sheet, heading, seconds, [of_days[row] for row in rows for _ in edges], is_padded, has_early_end)
    if read is None:
        return times
    starts, ends = list(times.starts), times.ends and list(times.ends)
    for row, moved in zip(rows, read[:: len(edges)], strict=True):
        length = ((ends[row] - starts[row]) % NOON or NOON) if ends else 0
        starts[row] += moved - edges[0][row]
        if ends:
            ends[row] = starts[row] + length
    return _Times(starts, ends)


def _moved(times: _Times, rows: Sequence[int], numbers: Sequence[int]) -> _Times:
    """The times of these rows, each on the day with that number."""

    def on_days(seconds: list[int]) -> list[int]:
        return [seconds[row] + number * DAY for row, number in zip(rows, numbers, strict=True)]

    return _Times(on_days(times.starts), times.ends and on_days(times.ends))


def _dated(sheet: Sheet, heading: str, times: _Times, calendar: Calendar, are_counts: bool) -> Timing:
    stretches = _stretches(sheet, heading, times, range(len(sheet)), None, are_counts)
    first, last = min(stretches)[0] // DAY, math.ceil(max(end for _, end, _ in stretches) / DAY)
    if last <= 0 or first > 7:
        day = datetime.combine(calendar.start, time()) + timedelta(days=first)
        cause = f'its rates begin on {day:%Y-%m-%d}, but the model starts on {calendar.start:%Y-%m-%d}. Set "start".'
        raise EarlyArrivalError(f"{sheet.name}: {cause}", day)
    return Timing(stretches, (last - min(first, 0)) * DAY)


def _times_in(sheet: Sheet, heading: str, how: ReadAs, calendar: Calendar) -> _Times | None:
    if sheet.kind(heading) == "numbers":
        return _numbered_times(sheet, heading, how, calendar)
    ranges = list(map(read_range, sheet.columns[heading]))
    if None in ranges:
        raise sheet.error(heading, ranges.index(None), "is not a time such as 08:30, or a range such as 08:30-09:00.")
    starts, ends = [each[0] for each in ranges if each], [each[1] for each in ranges if each and each[1]]
    if 0 < len(ends) < len(starts):
        raise sheet.error(heading, [each and each[1] for each in ranges].index(None), "has no end, as other rows have.")
    _note_clock(sheet, heading, how.clock == "from_start", False)
    return _Times(starts, ends or None, how.clock == "from_start")


def _numbered_times(sheet: Sheet, heading: str, how: ReadAs, calendar: Calendar) -> _Times | None:
    numbers = sheet.numbers(heading)
    distinct = sorted(set(numbers))
    first, last, steps = distinct[0], distinct[-1], {later - earlier for earlier, later in pairwise(distinct)}
    if first < 0 or last > 1e9:
        raise sheet.error(heading, numbers.index(first if first < 0 else last), "is not a time.")
    # Hours such as 11, 12, 1 are those of a clock, and do not count the rows.
    is_dial = first >= 1 and last == 12 and numbers[0] != first
    is_counted = first in (0, 1) and steps <= {1} and not is_dial
    is_named_hour = HOUR_HEADING.fullmatch(heading_key(heading)) or heading_key(heading) == "hour ending"
    unit = how.unit or ("hours" if is_named_hour else sheet.time_unit(heading) or _LONG_UNITS.get(heading_key(heading)))
    if unit is None and is_counted and len(distinct) != 24:
        return None
    if unit is None and 600 <= last <= 2400 and any(steps <= usual for usual in ({100}, {30, 70}, {15, 55})):
        sheet.note(Note(f'"{heading}" is read as times of day, so 1400 is 14:00.', True))
        return _Times([round(number // 100 * HOUR + number % 100 * 60) for number in numbers])
    if unit is None and last < 1 and calendar.unit_name != "hours":
        return _Times([round(seconds) for seconds in days.seconds_of_day(sheet, heading)])
    if unit is None or how.unit:
        is_hours = last <= 24 and (min(steps, default=1) <= 4 or is_dial) and calendar.unit_name != "days"
        unit = unit or ("hours" if is_hours else calendar.unit_name)
        sheet.note(
            Note(f'The numbers in "{heading}" are read as {unit}.', how.unit is None, "unit", unit, UNIT_CHOICES)
        )
    # Hours 0 to 7 of a model that starts in the morning are its first eight, and not those of the night.
    is_partial = is_counted and len(distinct) < 23 and len(distinct) == len(numbers)
    is_of_day = unit == "hours" and last <= 24 and not (is_partial and calendar.time_of_day)
    is_elapsed = how.clock == "from_start" if how.clock else not is_of_day and len(distinct) == len(numbers)
    is_from_one = first == 1 and is_counted and (is_elapsed or last == 24) and not _is_end(heading)
    is_unclear = unit == "hours" and is_partial and bool(first or calendar.time_of_day)
    _note_clock(sheet, heading, is_elapsed, is_unclear and not how.clock)
    if is_from_one:
        sheet.note(Note(f'"{heading}" counts from 1, so 1 is the first of the {unit}.'))
    starts = [round((number - is_from_one) * UNIT_SECONDS[unit]) for number in numbers]
    is_single = len(distinct) == 1 and is_named_hour
    return _Times(starts, [start + HOUR for start in starts] if is_single else None, is_elapsed)


def clock_note(text: str, value: str, is_guess: bool = False) -> Note:
    choices = (("Times of day", "same_day"), ("Time since the start", "from_start"), ("Rows in order", "in_order"))
    return Note(text, is_guess, "clock", value, choices)


def _note_clock(sheet: Sheet, heading: str, is_elapsed: bool, is_guess: bool) -> None:
    text = f'"{heading}" is read as ' + ("the time since the model's start." if is_elapsed else "times of day.")
    sheet.note(clock_note(text, "from_start" if is_elapsed else "same_day", is_guess))


def _is_end(heading: str) -> bool:
    return _is_headed(heading, _END_HEADING)


def _with_ends(sheet: Sheet, heading: str, times: _Times, how: ReadAs, calendar: Calendar) -> _Times:
    """Adds the ends that another column gives. Where the column itself holds ends, it finds the starts."""
    if times.ends is None and _is_end(heading):
        step = min((later - earlier for earlier, later in pairwise(sorted(set(times.starts)))), default=HOUR)
        sheet.note(Note(f'Each time in "{heading}" is the end of its row.'))
        return _Times([end - step for end in times.starts], times.starts, times.is_elapsed)
    other = next((other for other in sheet.columns if other != heading and _is_end(other)), None)
    if other is None or times.ends:
        return times
    if sheet.kind(heading) == "dates":
        midnight = datetime.combine(calendar.start, time())
        last_day = DAY if days.holds_only_dates(sheet, heading) and days.holds_only_dates(sheet, other) else 0
        ends = [round((moment - midnight).total_seconds()) + last_day for moment in sheet.dates(other)]
    else:
        both = [*sheet.columns[heading], *sheet.columns[other]]
        stacked = replace(sheet, columns={heading: both}, row_numbers=[*sheet.row_numbers] * 2, notes=[])
        if (read := _times_in(stacked, heading, msgspec.structs.replace(how, clock="same_day"), calendar)) is None:
            return times
        lengths = (end - start for start, end in zip(read.starts, read.starts[len(sheet) :], strict=False))
        ends = [_end_after(start, start + length) for start, length in zip(times.starts, lengths, strict=True)]
    if (wrong := next((row for row, end in enumerate(ends) if end <= times.starts[row]), None)) is not None:
        raise sheet.error(other, wrong, f'is not after the time in "{heading}".')
    return times._replace(ends=ends)


def _end_after(start: int, end: int) -> int:
    """The end of a stretch: 08:59 stands for 09:00, and one before the start is on the next day."""
    end += 1 if end % 60 == 59 else 60 if end % 900 == 840 else 0
    return end if end > start else end + DAY


def _stretches(
    sheet: Sheet, heading: str, times: _Times, rows: Sequence[int], cycle: int | None, are_counts: bool
) -> list[tuple[int, int, int]]:
    """Gives each row its end: the one that it has, or that of rows of equal length, or the start of the next.

    A row whose end is not known ends where it starts.
    """
    if times.ends:
        return list(zip(times.starts, times.ends, rows, strict=True))
    ordered = sorted(set(times.starts))
    nexts = [*ordered[1:], *([ordered[0] + cycle] if cycle else [])]
    steps = Counter(later - earlier for earlier, later in zip(ordered, nexts, strict=False) if later > earlier)
    if not steps or (len(ordered) == 1 and cycle):
        raise sheet.error(heading, 0, 'does not say how long its row lasts. Add a column "to".')
    step = min(steps)
    is_even = all(other % step == 0 for other in steps) and 2 * steps[step] >= len(ordered) - 1
    is_even = is_even and (are_counts or steps[step] >= 0.75 * (len(ordered) - 1))
    if is_even:
        return [(start, start + step, row) for start, row in zip(times.starts, rows, strict=True)]
    sheet.note(Note(f'The times in "{heading}" are unevenly spaced, so each row lasts until the next.'))
    ends = dict(zip(ordered, nexts, strict=False))
    if cycle and ordered[0] % DAY:  # It may run through the night, or end at closing time.
        for start in ordered:
            ends[start] = start if ends[start] // DAY > start // DAY else ends[start]
    return [(start, ends.get(start, start), row) for start, row in zip(times.starts, rows, strict=True)]
