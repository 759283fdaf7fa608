"""The months that the rows of a file of rates name. Everything here raises `TableError`."""

import re
from datetime import datetime

from modeler.tables import days
from modeler.tables.header import heading_key
from modeler.tables.notes import Note
from modeler.tables.sheet import Sheet

LEAP_CYCLE = 1461 * days.DAY
"""Four years, after which the months have the same lengths again."""

_NAMES = (
    "jan(?:uary?|vier)?|enero",
    "feb(?:ruary?|rero)?|f[ée]vr(?:ier)?",
    "mar(?:ch|s|zo)?|märz?|mrz",
    "apr(?:il)?|avr(?:il)?|abril",
    "mayo?|mai",
    "jun(?:e|io?)?|juin",
    "jul(?:y|io?)?|juil(?:let)?",
    "aug(?:ust)?|ao[uû]t|agosto",
    "sept?(?:ember|embre|iembre)?",
    "o[ck]t(?:ober|obre|ubre)?",
    "nov(?:ember|embre|iembre)?",
    "de[cz](?:ember)?|d[ée]c(?:embre)?|diciembre",
)
_NAMED = re.compile(r"(?:(\d{4})[- /]?)?(q[1-4]|[^\W\d]+)\.?(?:[- /']{0,2}(\d{4}|\d\d))?")
_NUMBERED = re.compile(r"((?:19|20)\d\d)[-/](\d\d?)|(\d\d?)[-/.]((?:19|20)\d\d)")
_HEADING = re.compile(r"month|monat|mois|mes")


def holds_months(sheet: Sheet, heading: str) -> bool:
    cells = days.first_cells(sheet, heading)
    if sheet.kind(heading) == "dates":
        firsts = sheet.dates(heading) if days.holds_only_dates(sheet, heading) else []
        return len(set(firsts)) > 1 and all(date.day == 1 for date in firsts)
    return 2 * sum(_month(cell, heading) is not None for cell in cells) > len(cells)


def month_spans(sheet: Sheet, heading: str, start: datetime) -> tuple[list[tuple[datetime, datetime, int]], bool]:
    """The start, the end and the index of each row, and whether the rows name no year.

    Rows without a year are listed for the four years from that of `start`.
    """
    if sheet.kind(heading) == "dates":
        firsts = [date.year * 12 + date.month - 1 for date in sheet.dates(heading)]
        length = next((length for length in (12, 3) if not any(first % length for first in firsts)), 1)
        sheet.note(Note(f'Each date in "{heading}" begins a {({12: "year", 3: "quarter"}).get(length, "month")}.'))
        return [(_first(first), _first(first + length), row) for row, first in enumerate(firsts)], False
    column = sheet.find("year", "jahr", "année", "año")
    years = days.filled_down(sheet, column).numbers(column) if column else [0.0] * len(sheet)
    months = []
    for row, cell in enumerate(sheet.columns[heading]):
        if (found := _month(cell, heading)) is None or not 0 <= (year := found[0] or int(years[row])) < 9000:
            raise sheet.error(heading, row, "is not a month, such as Jan or 2024-01.")
        months.append((year + 2000 * (0 < year < 100), *found[1:]))
    is_numbered = sheet.kind(heading) == "numbers"
    sheet.note(Note(f'"{heading}" is read as months of the calendar{", so 1 is January" if is_numbered else ""}.'))
    is_yearly = not any(year or month >= 12 for year, month, _ in months)
    return [
        (_first(first := ((year or start.year) + later) * 12 + month), _first(first + length), row)
        for later in range(4 if is_yearly else 1)
        for row, (year, month, length) in enumerate(months)
    ], is_yearly


def _first(month: int) -> datetime:
    """The first day of a month that is counted from January of the year 0."""
    return datetime(min(month // 12, datetime.max.year), month % 12 + 1, 1)


def _month(cell: str, heading: str) -> tuple[int, int, int] | None:
    """The year or 0, the month from 0, and the length in months, of a text such as "Jan", "2024-01" or "Q1 2024"."""
    if cell.isdecimal() and len(cell) < 4:
        return (0, int(cell) - 1, 1) if int(cell) and _HEADING.fullmatch(heading_key(heading)) else None
    if found := _NUMBERED.fullmatch(cell):
        return (int(found[1] or found[4]), month - 1, 1) if 1 <= (month := int(found[2] or found[3])) <= 12 else None
    if not (found := _NAMED.fullmatch(cell.lower())):
        return None
    year = int(found[1] or found[3] or 0)
    if found[2][-1].isdecimal():
        return year, 3 * (int(found[2][1]) - 1), 3
    return next(((year, month, 1) for month, names in enumerate(_NAMES) if re.fullmatch(names, found[2])), None)
