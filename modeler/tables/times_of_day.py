"""Rewrites the other ways to give a time of day as 8:15: 8h15, 8.15, or with its minutes or AM/PM in another column."""

import re
from collections.abc import Sequence
from dataclasses import replace

from modeler.tables import days
from modeler.tables.afternoons import HOUR_CHOICES, with_afternoons
from modeler.tables.dates import is_date, read_clock
from modeler.tables.header import HALF_HEADING, heading_key
from modeler.tables.notes import Note
from modeler.tables.numbers import is_missing
from modeler.tables.sheet import Sheet

HOUR_HEADING = re.compile(r"(?:(?:start|arrival) )?(?:hours?|hrs?|h|stunde|heure|hora)(?: of(?: the)? day| ?\(.*\))?")

_PARTS = ("(?:.* )?(?:minute|min|minuto)", "(?:.* )?(?:second|sec|sekunde)")
_CLOCK_HEADING = re.compile(r"uhrzeit|time of day|clock|hh?[.,]mm")
_MAY_BE_CLOCK = re.compile(f"{days.TIME_WORDS.pattern}|{_CLOCK_HEADING.pattern}|^hr?s?$|stunde|start|begin|end")
_SPELLED = re.compile(
    r"(?:(.*\S) )??(\d\d?)(?: ?[hu:.] ?([0-5]\d)|(?= ?[hapu]))(?: ?(?:h|hrs|uhr|uur)| ?([ap])\.?m\.?)?", re.IGNORECASE
)
_DOTTED = re.compile(r"([01]?\d|2[0-3])(?:[.,]([0-5]\d?))?")
_COMPACT = re.compile(r"(?:[01]?\d|2[0-3])?[0-5]\d|\d")
_HALF = re.compile(r"[ap]\.? ?m\.?", re.IGNORECASE)


def with_clock_times(sheet: Sheet, heading: str, unit: str | None = None) -> Sheet:
    """The sheet with a column's times of day written as 8:15 or 8:15 PM. Numbers that have a chosen `unit` stay."""
    kind = sheet.kind(heading)
    if kind == "text":
        sheet = _respelt(sheet, heading)
    elif kind == "numbers":
        sheet = _with_minutes(sheet, heading) or (None if unit else _undotted(sheet, heading)) or sheet
    sheet = _with_halves(sheet, heading)
    is_hour = HOUR_HEADING.fullmatch(heading_key(heading)) and _are_below(sheet.columns[heading], 13)
    if is_hour and any(days.is_paired(other, heading) for other in sheet.columns):
        return sheet.with_cells(
            heading, [f"{cell}:00" if cell.isdecimal() else cell for cell in sheet.columns[heading]]
        )
    return sheet


def with_compact_times(sheet: Sheet, heading: str, clock: str | None) -> Sheet:
    """The sheet with 815 written as 8:15, if a column of numbers holds such times of day.

    `clock` is the user's choice. Raises `TableError` if there is none, and they may as well count from the start.
    """
    if clock == "from_start" or sheet.kind(heading) != "numbers" or sheet.time_unit(heading):
        return sheet
    cells = {cell for cell in set(sheet.columns[heading]) if not is_missing(cell)}
    if not all(map(_COMPACT.fullmatch, cells)) or max(numbers := set(map(int, cells))) < 100:
        return sheet
    # Of plain numbers, two in five end in 60 or more. Round ones tell nothing.
    telling = sum(number >= 100 and number % 25 != 0 for number in numbers)
    is_by_day, hours = min(numbers) >= 500, len({number // 100 for number in numbers})
    is_padded = any(cell.startswith("0") and len(cell) == 4 for cell in cells)
    is_clear = is_padded or (telling >= 8 and hours > 1 if is_by_day else telling >= 20 and hours > 5)
    example = max(cells, key=int)
    choices = (("Times of day", "same_day"), ("Time since the start", "from_start"))
    if not (clock or is_clear):
        if not (is_by_day and telling and hours > 1):
            return sheet
        question = f"may be the time of day {_with_colon(example)}, or count from the start."
        sheet.note(Note(f'{example} in "{heading}" {question}', True, "clock", None, choices))
        advice = 'Write it with a colon, or set "clock" to "same_day" or "from_start".'
        raise sheet.error(heading, sheet.columns[heading].index(example), f"{question} {advice}")
    text = f'"{heading}" is read as times of day, so {example} is {_with_colon(example)}.'
    sheet.note(Note(text, not (clock or is_padded), "clock", clock or "same_day", choices))
    return sheet.with_cells(heading, [_with_colon(cell) if cell in cells else cell for cell in sheet.columns[heading]])


def _with_colon(digits: str) -> str:
    return f"{int(digits) // 100:02}:{int(digits) % 100:02}"


def with_whole_day(sheet: Sheet, heading: str, day: str | None) -> Sheet:
    """The sheet with the afternoon marked in a column of times. `day` heads the column of their days."""
    return with_afternoons(sheet, [heading], [days.filled_down(sheet, day).columns[day]] if day else [])


def kind_as_time(sheet: Sheet, heading: str) -> str:
    """What a column's cells are, once times of day in any spelling count as "clock"."""
    kind = sheet.kind(heading)
    if kind == "text":
        return _respelt(replace(sheet, columns={heading: days.first_cells(sheet, heading)}), heading).kind(heading)
    if kind != "numbers" or not _MAY_BE_CLOCK.search(heading_key(heading)):
        return kind
    return with_clock_times(replace(sheet.only(range(min(len(sheet), 200))), notes=[]), heading).kind(heading)


def clock_beside(sheet: Sheet, date: str) -> str | None:
    """The heading of the column of times of day that belongs to a column of dates without them, or of minutes."""
    if re.fullmatch(_PARTS[0], heading_key(date)):
        hours = (other for other in sheet.columns if HOUR_HEADING.fullmatch(heading_key(other)))
        return next((other for other in hours if kind_as_time(sheet, other) == "clock"), None)
    if not days.holds_only_dates(sheet, date):
        return None
    paired = (other for other in sheet.columns if other != date and days.is_paired(date, other))
    return next(
        (o for o in paired if any(map(read_clock, days.first_cells(sheet, o))) or kind_as_time(sheet, o) == "clock"),
        None,
    )


def _respelt(sheet: Sheet, heading: str) -> Sheet:
    def respell(cell: str) -> str:
        if not (found := _SPELLED.fullmatch(cell)) or (found[1] and not is_date(found[1])):
            return cell
        return f"{found[1] or ''} {found[2]}:{found[3] or '00'} {f'{found[4]}m' if found[4] else ''}".strip()

    if all(respell(cell) == cell for cell in days.first_cells(sheet, heading)):
        return sheet
    return sheet.with_cells(heading, list(map(respell, sheet.columns[heading])))


def _with_minutes(sheet: Sheet, heading: str) -> Sheet | None:
    if not HOUR_HEADING.fullmatch(heading_key(heading)):
        return None
    parts = [heading]
    for pattern in _PARTS:
        following = list(sheet.columns)[list(sheet.columns).index(parts[-1]) + 1 :][:1]
        named = [other for other in sheet.columns if re.fullmatch(pattern, heading_key(other))]
        named = [other for other in named if other in following or heading_key(other) in ("minute", "second")]
        if not named or not _are_below(sheet.columns[named[0]], 60):
            break
        parts.append(named[0])
    if len(parts) == 1 or not _are_below(sheet.columns[heading], 25):
        return None
    sheet.note(Note(f'The time of day is made up of "{heading}" and "{parts[1]}".'))
    cells = [
        hour if is_missing(hour) else ":".join([hour, *("00" if is_missing(part) else part.zfill(2) for part in rest)])
        for hour, *rest in zip(*(sheet.columns[part] for part in parts), strict=True)
    ]
    return sheet.with_cells(heading, cells)


def _are_below(cells: Sequence[str], limit: int) -> bool:
    return all(is_missing(cell) or (len(cell) < 3 and cell.isdecimal() and int(cell) < limit) for cell in set(cells))


def _undotted(sheet: Sheet, heading: str) -> Sheet | None:
    """Reads 8.15 as 8:15, where the column holds times of day and its digits speak against decimal hours."""
    key = heading_key(heading)
    beside = (other for other in sheet.columns if days.is_paired(other, heading) and other != heading)
    is_of_day = _CLOCK_HEADING.search(key) or any(sheet.kind(other) in ("dates", "text") for other in beside)
    if not is_of_day or (sheet.time_unit(heading) and not HOUR_HEADING.fullmatch(key)):
        return None
    found = {cell: _DOTTED.fullmatch(cell) for cell in set(sheet.columns[heading]) if not is_missing(cell)}
    times = {cell: f"{match[1]}:{match[2] or '':0<2}" for cell, match in found.items() if match}
    minutes = {int(time[-2:]) for time in times.values()}
    is_clear = len(minutes) >= 8 or (minutes - {0, 25, 50} and not any(minute % 5 for minute in minutes))
    if len(times) < len(found) or not (is_clear or ".mm" in key) or all(time < "1" for time in times.values()):
        return None
    example = next(cell for cell in sheet.columns[heading] if cell in times)
    text = f'"{heading}" is read as hours and minutes, so {example} is {times[example]}.'
    sheet.note(Note(text, False, "unit", None, (("Hours and minutes", None), ("Decimal hours", "hours"))))
    return sheet.with_cells(heading, [times.get(cell, cell) for cell in sheet.columns[heading]])


def _with_halves(sheet: Sheet, heading: str) -> Sheet:
    """Adds AM or PM from the next column that holds them, unless the times are on a 24-hour clock."""
    headings = list(sheet.columns)
    place = headings.index(heading)
    others = (other for other in (*headings[place + 1 :], *headings[:place]) if days.first_cells(sheet, other))
    half = next((other for other in others if all(map(_HALF.fullmatch, days.first_cells(sheet, other)))), None)
    if half is None:
        return sheet
    bare = r"(?:.* )?(?:0?[1-9]|1[0-2])(?::\d\d(?::\d\d)?)" + ("?" if HOUR_HEADING.match(heading_key(heading)) else "")
    if not all(is_missing(cell) or re.fullmatch(bare, cell) for cell in set(sheet.columns[heading])):
        return sheet
    reading = sheet.hours or "12_hour"
    text = f'AM and PM for "{heading}" are {"" if reading == "12_hour" else "not "}taken from "{half}".'
    sheet.note(Note(text, not (sheet.hours or HALF_HEADING.search(half)), "hours", reading, HOUR_CHOICES))
    if reading == "24_hour":
        return sheet
    cells = [
        cell
        if is_missing(cell) or is_missing(mark)
        else f"{cell}{'' if ':' in cell else ':00'} {mark.replace(' ', '')}"
        for cell, mark in zip(sheet.columns[heading], days.filled_down(sheet, half).columns[half], strict=True)
    ]
    return sheet.with_cells(heading, cells)
