"""The day on which a time of day falls: from a column of dates or days beside it, or from the order of the rows."""

import re
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from itertools import pairwise

from modeler.tables.errors import TableError
from modeler.tables.header import heading_key, spelled_weekdays
from modeler.tables.notes import Note
from modeler.tables.numbers import is_missing
from modeler.tables.sheet import Sheet
from modeler.tables.units import UNIT_SECONDS, split_unit

DAY, HOUR = 86400, 3600
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

_SAMPLE = 200
_WEEKDAY_SPELLINGS = (
    "mon?|monday|montag|lundi|lunes",
    "tue?|tues|tuesday|di|dienstag|mardi|martes",
    "wed?|weds|wednesday|mi|mittwoch|mercredi|mi[eé]rcoles",
    "thu?|thurs?|thursday|do|donnerstag|jeudi|jueves",
    "fri?|friday|freitag|vendredi|viernes",
    "sat?|saturday|samstag|samedi|s[aá]bado",
    "sun?|sunday|so|sonntag|dimanche|domingo",
)
DAY_WORDS = re.compile(r"date|datum|fecha|weekday|day of (the )?week|dow|day( no\.?| number)?|(wochen)?tag|jour")
TIME_WORDS = re.compile(r"time( of day)?|uhrzeit|zeit|heure|hora|hour( of day)?")
OTHER_DATES = re.compile(r"due|birth|\bdob\b|deadline|promis|expir|deliver")
DURATION_WORDS = re.compile(r"duration|elapsed|wait|service|process|spent|taken|dauer")


def weekdays_in(cell: str) -> Sequence[int]:
    """The days, from 0 for Monday, that a text such as "Tue", "Mon-Fri" or "Weekend" names."""
    word = cell.lower().replace(".", "")
    if word.removesuffix("s") in ("weekday", "weekend"):
        return range(5, 7) if "end" in word else range(5)
    ends = [
        next((day for day, spellings in enumerate(_WEEKDAY_SPELLINGS) if re.fullmatch(spellings, end)), -1)
        for end in re.split(r" ?[-–] ?| to ", word, maxsplit=1)
    ]
    return () if -1 in ends else [(ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1)]


def first_cells(sheet: Sheet, heading: str) -> list[str]:
    return [cell for cell in sheet.columns[heading][:_SAMPLE] if not is_missing(cell)]


def holds_weekdays(sheet: Sheet, heading: str) -> bool:
    cells = first_cells(sheet, heading)
    return 2 * sum(1 for cell in cells if weekdays_in(cell)) > len(cells)


def holds_only_dates(sheet: Sheet, heading: str) -> bool:
    """Whether a column has dates without times of day."""
    if sheet.kind(heading) != "dates":
        return False
    timed = r"[1-9]\d?:\d\d|:(?!00)\d\d|^\d+[.,]\d*[1-9]\d*$"
    return not any(re.search(timed, re.sub(r"12(?=:00(:00)? ?AM)", "0", cell)) for cell in first_cells(sheet, heading))


def is_paired(date: str, clock: str) -> bool:
    """Whether two headings belong together by their names, as "Start date" and "Start time" do."""
    subject, times = (
        TIME_WORDS.sub("", key := heading_key(split_unit(clock)[0] or clock)).strip(),
        TIME_WORDS.search(key),
    )
    own = DAY_WORDS.sub("", heading_key(date)).strip()
    return own != heading_key(date) and own == subject and bool(times or subject)


def day_heading(sheet: Sheet, heading: str, chosen: str | None) -> str | None:
    """The heading of the column of dates, weekdays or day numbers that says on which day each time falls, if any.

    `chosen` is the user's choice, which is empty for none. Raises `TableError` if several columns could be meant.
    """
    others = [other for other in sheet.columns if other != heading]
    dates = [other for other in others if holds_only_dates(sheet, other)]
    named = [other for other in others if DAY_WORDS.fullmatch(heading_key(other)) and first_cells(sheet, other)]
    days = [other for other in others if other not in dates and (other in named or holds_weekdays(sheet, other))]
    likely = [date for date in dates if not OTHER_DATES.search(date.lower())] or days
    paired = [other for other in likely if is_paired(other, heading)]
    paired = paired or [other for other in likely if DAY_WORDS.fullmatch(heading_key(other))]
    choices = (*((other, other) for other in (*dates, *days)), ("No column", ""))
    if chosen is None and not paired and len(likely) > 1:
        question = f'Which column has the date of each time in "{heading}"?'
        sheet.note(Note(question, True, "date_column", None, choices))
        raise TableError(f'{sheet.name}: {question} Set "date_column" to one of: {", ".join(likely)}.')
    found = next(iter(paired or likely), None) if chosen is None else sheet.require(chosen) if chosen else None
    if found or dates or days:
        text = f'The day of each time in "{heading}" is taken from ' + (f'"{found}".' if found else "no other column.")
        sheet.note(Note(text, chosen is None and not paired, "date_column", found or "", choices))
    return found


def with_whole_days(sheet: Sheet) -> Sheet:
    """The sheet with its column of days spelled out: from letters such as M and Th, or from a year and a month."""
    day = next((heading for heading in sheet.columns if DAY_WORDS.fullmatch(heading_key(heading))), None)
    if day is None or (kind := sheet.kind(day)) not in ("text", "numbers"):
        return sheet
    if kind == "text":
        return sheet.with_cells(day, spelled_weekdays(sheet.columns[day]))
    year, month = sheet.find("year", "jahr"), sheet.find("month", "monat")
    if not (year and month and sheet.find("day", "tag") == day):
        return sheet
    mark = "-" if sheet.kind(month) == "numbers" else " "
    order = (year, month, day) if mark == "-" else (day, month, year)
    parts = (filled_down(sheet, part).columns[part] for part in order)
    return sheet.with_cells(day, [mark.join(date) for date in zip(*parts, strict=True)])


def filled_down(sheet: Sheet, heading: str) -> Sheet:
    """The sheet with each empty cell of a column taken from the row above, as where a day is written only once."""
    cells = sheet.columns[heading]
    if "" not in cells:
        return sheet
    sheet.note(Note(f'An empty cell in "{heading}" is taken to repeat the one above it.'))
    filled = list(cells[:1])
    for cell in cells[1:]:
        filled.append(cell or filled[-1])
    return sheet.with_cells(heading, filled)


def seconds_of_day(sheet: Sheet, heading: str, unit: str | None = None) -> list[float]:
    """A column's times of day, which may be numbers: in a `unit`, a spreadsheet's fractions of a day, or as in 0830."""
    if sheet.kind(heading) != "numbers":
        return sheet.clock_seconds(heading)
    numbers = sheet.numbers(heading)
    if unit := unit or sheet.time_unit(heading):
        return [number * UNIT_SECONDS[unit] for number in numbers]
    if 0 <= min(numbers) <= max(numbers) < 1:
        sheet.note(Note(f'The numbers in "{heading}" are read as fractions of a day, so 0.5 is noon.'))
        return [round(number * DAY) for number in numbers]
    cells = sheet.columns[heading]
    if all(re.fullmatch(r"([01]\d|2[0-3])[0-5]\d", cell) for cell in cells) and min(cells) < "1":
        return [number // 100 * HOUR + number % 100 * 60 for number in numbers]
    advice = 'Write it so, or set "unit" if it is a decimal number from midnight, where 8.5 hours is 08:30.'
    raise sheet.error(heading, 0, f"is not a time such as 08:30. {advice}")


def with_dates(sheet: Sheet, heading: str, date: str) -> Sheet:
    """The sheet with the dates of one column put before the times of day in another."""
    indexes, filled = sheet.filled(heading)
    dates = filled_down(sheet, date).column(date).only(indexes).dates(date)
    cells = [""] * len(sheet)
    for index, moment in zip(indexes, moments_of(filled, heading, dates), strict=True):
        cells[index] = moment.isoformat(" ")
    return sheet.with_cells(heading, cells)


def moments_of(sheet: Sheet, heading: str, dates: Sequence[datetime], unit: str | None = None) -> list[datetime]:
    """Each of the dates at the time of day that a column gives."""
    seconds = seconds_of_day(sheet, heading, unit) if dates else [0.0]
    if (wrong := next((index for index, one in enumerate(seconds) if not 0 <= one < 2 * DAY), None)) is not None:
        raise sheet.error(heading, wrong, "is not a time of day.")
    if max(dates, default=datetime.min).year == datetime.max.year:
        raise sheet.error(heading, dates.index(max(dates)), "is on a date too near the end of the calendar.")
    midnights = {date: datetime.combine(date, time()) for date in set(dates)}
    return [midnights[date] + timedelta(0, since) for date, since in zip(dates, seconds, strict=False)]


def day_numbers(sheet: Sheet, heading: str, first_weekday: int) -> list[Sequence[int]]:
    """For each row, its days counted from the model's first, which is `first_weekday`. A row may name several."""
    sheet = filled_down(sheet, heading)
    if holds_weekdays(sheet, heading):
        named = {cell: weekdays_in(cell) for cell in set(sheet.columns[heading])}
        weekdays = [named[cell] for cell in sheet.columns[heading]]
        if () in weekdays:
            raise sheet.error(heading, weekdays.index(()), "is not a day of the week.")
        return [[(day - first_weekday) % 7 for day in days] for days in weekdays]
    if sheet.find("month") or sheet.kind(heading) != "numbers":
        advice = 'Write whole dates, such as 2024-01-31, or set "date_column" to "".'
        raise sheet.error(heading, 0, f"does not say on which day its row is. {advice}")
    numbers = sheet.numbers(heading)
    if (wrong := next((i for i, one in enumerate(numbers) if one % 1 or not 0 <= one < 1e5), None)) is not None:
        raise sheet.error(heading, wrong, "is not the number of a day.")
    if re.search("week|dow|wochen", heading.lower()):
        raise sheet.error(heading, 0, "does not say whether the week starts on Sunday or Monday. Write the day's name.")
    first = int(min(*numbers, 1))
    sheet.note(Note(f'Day {first} in "{heading}" is the model\'s first day.'))
    return [[int(number) - first] for number in numbers]


def past_midnight(sheet: Sheet, heading: str, seconds: list[float], chosen: str | None) -> list[float]:
    """Moves times of day to the following days where the rows run past midnight.

    `chosen` is "next_day" or "same_day", or None to judge by the order. Raises `TableError` if that does not show it.
    """
    falls = [earlier - later for earlier, later in pairwise(seconds) if later < earlier]
    if not falls or max(seconds) > DAY or (max(falls) <= HOUR and not _spans_midnight(seconds)):
        return seconds
    choices = (("On the next day", "next_day"), ("All on one day", "same_day"))
    reading = chosen or _reading(seconds, falls)
    is_late = [earlier - later > min(HOUR, max(falls) / 2) for earlier, later in pairwise(seconds)]
    index = is_late.index(True) + 1
    where = f'Row {sheet.row_numbers[index]} ("{sheet.columns[heading][index]}") is earlier than the row above'
    if reading is None:
        sheet.note(Note(f"{where}. Is it past midnight?", True, "clock", None, choices))
        advice = 'Add a column of dates, or set "clock" to "next_day" or "same_day".'
        raise sheet.error(heading, index, f"is earlier than the row above. Is it on the next day? {advice}")
    text = (
        "so it is taken as past midnight, on the next day"
        if reading == "next_day"
        else "but all are taken as on one day"
    )
    sheet.note(Note(f"{where}, {text}.", chosen is None, "clock", reading, choices))
    return run_on(seconds, HOUR) if reading == "next_day" else seconds


def past_midnight_of_date(sheet: Sheet, moments: list[datetime], chosen: str | None) -> list[datetime]:
    """Notes where rows that are otherwise in order run past midnight under one date, as those of a night shift may.

    They stay on that date unless `chosen` is "next_day".
    """
    falls = [index for index, (earlier, later) in enumerate(pairwise(moments), 1) if later < earlier]
    if not falls or not all(
        moments[at].date() == moments[at - 1].date() and (moments[at - 1] - moments[at]).seconds > DAY / 2
        for at in falls
    ):
        return moments
    reading = "next_day" if chosen == "next_day" else "same_day"
    verb = "is moved to the next day" if reading == "next_day" else "stays on the date that it has"
    text = f"Row {sheet.row_numbers[falls[0]]} may be past midnight, and {verb}."
    choices = (("On the next day", "next_day"), ("On its date", "same_day"))
    sheet.note(Note(text, chosen is None, "clock", reading, choices))
    if reading == "same_day":
        return moments
    moved = moments[:1]
    for moment in moments[1:]:
        moved.append(moment + timedelta(days=moment < moved[-1]))
    return moved


def run_on(seconds: Sequence[float], slack: float) -> list[float]:
    """Adds a day to times of day whenever one is more than `slack` before the one above it."""
    found = list(seconds[:1])
    for earlier, later in pairwise(seconds):
        step = later - earlier
        is_back_over_midnight = step >= DAY - slack and found[-1] >= DAY
        found.append(found[-1] + step + (DAY if step < -slack else -DAY if is_back_over_midnight else 0))
    return found


def _reading(seconds: list[float], falls: list[float]) -> str | None:
    if max(falls) > DAY / 2 and all(fall > DAY / 2 or fall <= HOUR for fall in falls):
        return "next_day"
    is_shuffled = 4 * len(falls) >= len(seconds) and (len(falls) > 1 or len(seconds) < 4)
    return "same_day" if is_shuffled and not _spans_midnight(seconds) else None


def _spans_midnight(seconds: list[float]) -> bool:
    """Whether the longest pause between the times is by day, and not the one over midnight."""
    ordered = sorted(set(seconds))
    return any(later - earlier > ordered[0] + DAY - ordered[-1] for earlier, later in pairwise(ordered))
