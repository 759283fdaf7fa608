"""What a file's table means as a source's rates. Everything here raises `TableError`."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, get_args

import msgspec

from modeler.model.data.data_files import COUNT, GAP_HEADING, TIME, Calendar
from modeler.model.data.rate_months import LEAP_CYCLE
from modeler.model.data.rate_times import Timing, clock_note, is_about_time, read_range, start_heading, timing_of
from modeler.model.elements.base import RateMeaning, ReadAs
from modeler.tables import days
from modeler.tables.durations import duration_seconds, holds_durations
from modeler.tables.errors import TableError
from modeler.tables.header import heading_key, spelled_weekdays
from modeler.tables.notes import Note, rows_in_words
from modeler.tables.sheet import Sheet
from modeler.tables.units import UNIT_SECONDS, per_unit

MAX_PERIODS = 5_000_000

_COUNT_HEADINGS = (COUNT, "counts", "arrivals")
USUAL_HEADINGS = (*_COUNT_HEADINGS, "rate", TIME, "hour")
_RATE_HEADING = re.compile(r"\brates?\b|lambda|λ|intensity")
_CLOSED = re.compile(r"closed?|shut|off|holiday|x|geschlossen|zu|ferm[ée]e?|cerrado|chiuso|gesloten", re.IGNORECASE)
_MOST_SHOWN = 100
_GRID_DAY, _GRID_TIME = "weekday", "time of day"


def _title(meaning: str) -> str:
    unit = meaning.removesuffix("_apart")
    return f"Mean gaps in {unit}" if unit != meaning else f"Arrivals {meaning.replace('_', ' ')}"


_MEANINGS = tuple((_title(meaning), meaning) for meaning in get_args(RateMeaning))


@dataclass(frozen=True)
class RateCycle:
    """The rates of a file as periods of one length, which begin at the model's start and repeat."""

    values: Sequence[float]
    """The expected arrivals in each period, or with `are_rates` in each unit of the model's time."""
    period: float | None = None
    """The length of each period. None if the file has no times, and so has the source's periods."""
    are_rates: bool = False
    row_length: float | None = None
    """The length of the file's rows, if it has times and all are equally long."""
    first_rows: tuple[tuple[int, int, int], ...] = ()
    """The start and end, in seconds after midnight of the model's first day, and the index of the first rows."""

    def counts_and_period(self, period: float) -> tuple[Sequence[float], float]:
        period = self.period or period
        return [rate * period for rate in self.values] if self.are_rates else self.values, period


class RateColumns(NamedTuple):
    """Where a table has its rates."""

    values: list[str]
    """The heading of the column of rates, or those of a grid's columns."""
    time: str | None


def with_weekdays(sheet: Sheet, how: ReadAs) -> Sheet:
    """The sheet with weekdays such as M, T, W written out, in its headings and its column of days."""
    headings = spelled_weekdays(list(sheet.columns))
    if COUNT not in how.columns and len(set(headings)) == len(headings):
        units = {new: sheet.units.get(old, "") for new, old in zip(headings, sheet.columns, strict=True)}
        sheet = replace(sheet, columns=dict(zip(headings, sheet.columns.values(), strict=True)), units=units)
    first = next(iter(sheet.columns))
    if sheet.kind(first) == "text":
        sheet = sheet.with_cells(first, spelled_weekdays(sheet.columns[first]))
    return days.with_whole_days(sheet)


def rate_columns(sheet: Sheet, how: ReadAs) -> RateColumns:
    sheet = with_weekdays(sheet, how)
    if COUNT in how.columns:
        values = [sheet.require(str(how.columns[COUNT]))]
    elif not (values := _grid_headings(sheet)):
        values = [_value_heading(sheet, how)]
    return RateColumns(values, start_heading(sheet, how, values))


def _grid_headings(sheet: Sheet) -> list[str]:
    """The headings of a grid's columns: weekdays beside times of day, or times of day beside weekdays."""
    first, *others = sheet.columns
    if len(weekdays := [heading for heading in sheet.columns if days.weekdays_in(heading)]) > 1:
        return weekdays
    times = [heading for heading in others if read_range(heading)]
    return times if len(times) > 1 and (days.holds_weekdays(sheet, first) or sheet.kind(first) == "dates") else []


def _value_heading(sheet: Sheet, how: ReadAs) -> str:
    others = [heading for heading in sheet.columns if heading != how.columns.get(TIME)]
    numeric = [heading for heading in others if sheet.kind(heading) == "numbers"]
    gaps = [h for h in others if GAP_HEADING.search(heading_key(h)) and (h in numeric or holds_durations(sheet, h))]
    rates = [heading for heading in numeric if _RATE_HEADING.search(heading_key(heading)) or per_unit(heading)]
    rates = [heading for heading in rates if heading_key(heading) in ("rate", "arrival rate")] or rates
    likely = gaps or [heading for heading in numeric if not is_about_time(heading)] or numeric
    likely = rates if len(likely) > 1 and rates and re.search("(?i)arriv|^rate|lambda", rates[0]) else likely
    if heading := sheet.find(*_COUNT_HEADINGS) or (likely[0] if len(likely) == 1 else None):
        return heading
    advice = 'Choose it, or head it "count"'
    raise TableError(
        f"{sheet.name}: which column holds the counts? {advice}. Its columns are: {sheet.listed_headings}."
    )


def rates_in(sheet: Sheet, how: ReadAs, calendar: Calendar) -> RateCycle:
    (headings, time), sheet = rate_columns(sheet, how), with_weekdays(sheet, how)
    meaning, is_guess = (how.values, False) if how.values else _meaning(sheet, headings, calendar)
    values = [value for heading in headings for value in _values(sheet, heading, meaning, len(headings) > 1)]
    if len(headings) > 1:
        if unused := [heading for heading in sheet.columns if heading not in (*headings, _side(sheet, headings, time))]:
            sheet.note(Note(f"Left out, as no part of the grid: {', '.join(unused)[:200]}."))
        (sheet, time), how = _as_list(sheet, headings, time), msgspec.structs.replace(how, date_column=None)
    timing = None
    if time and how.clock != "in_order":
        timing = timing_of(sheet, time, how, calendar, meaning == "per_row")
    if len(headings) > 1:  # The list's column of days is not one of the file's.
        sheet.notes[:] = [note for note in sheet.notes if note.setting != "date_column"]
    lengths = {end - start for start, end, _ in timing.stretches} if timing else set()
    is_guess = is_guess and not (meaning == "per_row" and lengths <= {days.HOUR})
    subject = "The grid" if len(headings) > 1 else f'"{headings[0]}"'
    if is_guess and meaning == "per_row" and len(lengths - {0}) > 1:
        question = f"Is {subject} the arrivals in each row, or per hour? The rows differ in length."
        sheet.note(Note(question, True, "values", None, _MEANINGS))
        raise TableError(f'{sheet.name}: {question} Set "values" to "per_row" or "per_hour".')
    sheet.note(Note(f"{subject} is read as {_title(meaning).lower()}.", is_guess, "values", meaning, _MEANINGS))
    if timing and time:
        return _cycle(sheet, time, timing, values, meaning == "per_row", calendar)
    text = "The rows are taken in order from the model's start, each as long as the source's period."
    unused = [
        heading for heading in sheet.columns if heading not in (*headings, time) and heading_key(heading) != "period"
    ]
    if unused and how.clock is None:
        sheet.note(Note(f'{text} No times were found in "{unused[0]}".', True, "clock", "in_order"))
    else:
        sheet.note(clock_note(text, "in_order") if how.clock == "in_order" and time else Note(text))
    if meaning == "per_row":
        return RateCycle(tuple(values))
    return RateCycle(tuple(rate * calendar.unit.total_seconds() for rate in values), are_rates=True)


def _meaning(sheet: Sheet, headings: list[str], calendar: Calendar) -> tuple[str, bool]:
    """What the numbers are, by their heading and unit, and whether that is a guess."""
    heading, is_grid = headings[0], len(headings) > 1
    written = sheet.units.get(heading, "")
    if unit := per_unit(written) or per_unit(next(iter(sheet.columns)) if is_grid else heading):
        if unit in ("milliseconds", "weeks"):
            return "per_row", True
        return f"per_{unit.removesuffix('s')}", False
    is_gap, unit = GAP_HEADING.search(heading_key(heading)), sheet.time_unit(heading)
    if holds_durations(sheet, heading):
        return "seconds_apart", not is_gap
    if unit in ("milliseconds", "weeks"):
        raise TableError(f'{sheet.name}, column "{heading}": give the gaps in seconds, minutes, hours or days.')
    if is_gap or unit:
        return f"{unit or calendar.unit_name}_apart", not (is_gap and unit)
    return "per_row", _RATE_HEADING.search(heading_key(heading)) is not None


def _values(sheet: Sheet, heading: str, meaning: str, is_grid: bool) -> list[float]:
    """A column's counts, or else its arrivals in a second. A missing value is no arrivals."""
    closed = {cell for cell in set(sheet.columns[heading]) if _CLOSED.fullmatch(cell)}
    if closed:
        sheet.note(Note(f'Nothing arrives where a cell says "{min(closed)}".'))
    opened = sheet.with_cells(heading, ["" if cell in closed else cell for cell in sheet.columns[heading]])
    indexes, filled = opened.filled(heading)
    is_clock = holds_durations(filled, heading)
    numbers = duration_seconds(filled, heading) if is_clock else filled.numbers(heading)
    if (least := min(numbers, default=1)) < 0:
        raise filled.error(heading, numbers.index(least), "is negative.")
    if meaning.endswith("_apart"):
        if least < 1e-9:
            raise filled.error(heading, numbers.index(least), "is no gap. Leave the cell empty where nothing arrives.")
        seconds = 1 if is_clock else UNIT_SECONDS[meaning.removesuffix("_apart")]
        numbers = [1 / (gap * seconds) for gap in numbers]
    elif meaning != "per_row":
        seconds = UNIT_SECONDS[f"{meaning.removeprefix('per_')}s"]
        numbers = [rate / seconds for rate in numbers]
    by_index = dict(zip(indexes, numbers, strict=True))
    if empty := [at for at, cell in enumerate(sheet.columns[heading]) if at not in by_index and cell not in closed]:
        rows = rows_in_words([sheet.row_numbers[index] for index in empty]).lower()
        is_unknown = not (is_grid or meaning.endswith("_apart")) or any(
            len(sheet.columns[heading][index]) > 1 for index in empty
        )
        sheet.note(Note(f'Nothing arrives where "{heading}" has no value: {rows}.', is_unknown))
    return [by_index.get(index, 0) for index in range(len(sheet))]


def _side(sheet: Sheet, headings: list[str], time: str | None) -> str:
    """The heading of the column that names a grid's rows."""
    if side := time or next((heading for heading in sheet.columns if heading not in headings), None):
        return side
    raise TableError(f"{sheet.name}: add a column that gives the time of day of each row.")


def _as_list(sheet: Sheet, headings: list[str], time: str | None) -> tuple[Sheet, str]:
    """A grid as a table with a row for each of its cells, column after column, and the heading of its times."""
    across = [heading for heading in headings for _ in range(len(sheet))]
    side = _side(sheet, headings, time)
    down = [*sheet.columns[side]] * len(headings)
    if days.weekdays_in(headings[0]):
        time = side if re.search("(?i)hour|min", side) or sheet.kind(side) != "numbers" else "hour"
        columns: dict[str, Sequence[str]] = {_GRID_DAY: across, time: down}
    else:
        time = "hour" if all(map(str.isdecimal, headings)) else _GRID_TIME
        columns = {"date" if sheet.kind(side) == "dates" else _GRID_DAY: down, time: across}
    sheet.note(Note("Each cell is for one day and one time of day."))
    return replace(sheet, columns=columns, row_numbers=[*sheet.row_numbers] * len(headings)), time


def _cycle(
    sheet: Sheet, time: str, timing: Timing, values: list[float], are_counts: bool, calendar: Calendar
) -> RateCycle:
    """Cuts the cycle into the longest periods that fit the rows and the model's start."""
    origin, unit = round(calendar.time_of_day), calendar.unit.total_seconds()
    for start, end, row in timing.stretches:
        if start == end and values[row]:
            raise sheet.error(
                time, row, 'does not say how long its row lasts. Add a column "to", or a last row with 0.'
            )
    stretches = [(start - origin, end - origin, row) for start, end, row in timing.stretches if end > start]
    period = math.gcd(timing.cycle, *(edge for stretch in stretches for edge in stretch[:2]))
    if not 0 < timing.cycle <= period * MAX_PERIODS:
        raise TableError(f'{sheet.name}: the times in "{time}" make no periods, or more than {MAX_PERIODS:,}.')
    rows: list[int | None] = [None] * (timing.cycle // period)
    counts = [0.0] * len(rows)
    for start, end, row in stretches:
        for place in range(start // period, end // period):
            if (other := rows[place := place % len(rows)]) is not None:
                cause = f"overlaps row {sheet.row_numbers[other]}. Give each time one row, or add a column of days."
                raise sheet.error(time, row, cause)
            rows[place], counts[place] = row, values[row] * period / (end - start if are_counts else 1)
    idle = " Nothing arrives at times that have no row." if None in rows else ""
    every = "year" if timing.cycle == LEAP_CYCLE else length_in_words(timing.cycle)
    sheet.note(Note(f"The rates repeat every {every}.{idle}"))
    length, *others = {end - start for start, end, _ in stretches} or {period}
    first_rows = tuple(stretch for stretch in timing.stretches if stretch[2] < _MOST_SHOWN)
    return RateCycle(tuple(counts), period / unit, False, None if others else length / unit, first_rows)


def length_in_words(seconds: float) -> str:
    """A length of time as it follows "every": "day", "week" or "90 minutes"."""
    units = ("weeks", "days", "hours", "minutes")
    unit = next((unit for unit in units if round(seconds, 3) % UNIT_SECONDS[unit] == 0), "seconds")
    count = f"{seconds / UNIT_SECONDS[unit]:g}"
    return unit.removesuffix("s") if count == "1" else f"{count} {unit}"
