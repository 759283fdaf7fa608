"""Dates and times of day, in the spellings of spreadsheets and databases."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from modeler.tables.errors import AmbiguityError, CellError

DateOrder = Literal["day_first", "month_first"]

SERIAL_ZERO = datetime(1899, 12, 30)
"""The date from which spreadsheets count days."""
SERIAL_DAYS = (36526, 54789)
"""The range of a spreadsheet's day numbers that are taken for dates: the years 2000 to 2049."""

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?(?:\d{4}|\d\d)"
    rf"|\d\d?\.?[- /]?{_MONTH}[- /,]{{0,2}}(?:\d{{4}}|\d\d)|{_MONTH} \d\d?,? \d{{4}}"
)
_ZONE_HOURS = {"Z": 0, "UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "EST": -5, "EDT": -4, "PST": -8, "PDT": -7}
_ONE_DAY = timedelta(days=1)
_SHORTEST_SEASON = timedelta(days=28)
_CLOCK = re.compile(r"(\d{1,6}):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?\s?(?:([ap])\.?m\.?)?", re.IGNORECASE)
_STAMP = re.compile(
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{{0,6}},? )?({_DAY})"
    r"(?:(?:[T, ]{1,3}|[-:])(\d\d?[:.][\d:.,]{2,16}(?:\s?[ap]\.?m\.?)?)"
    rf" ?({'|'.join(_ZONE_HOURS)}|[-+]\d\d(?::?\d\d)?)?)?",
    re.IGNORECASE,
)
_COMPACT = re.compile(r"(?:19|20)\d\d[01]\d[0-3]\d[T _][0-2]\d:?[0-5]\d(?::?[0-5]\d)?Z?")
"""The basic form of ISO 8601, such as 20240131 083000."""
_EITHER_ORDER = re.compile(r"(?:[A-Za-z]{3,9},? )?(\d\d?)[-/] ?(\d\d?)[-/] ?\d\d")


def are_day_numbers(numbers: Sequence[float]) -> bool:
    """Whether numbers are in the range of a spreadsheet's dates, and have more digits than times on a clock would."""
    return SERIAL_DAYS[0] <= min(numbers) <= max(numbers) < SERIAL_DAYS[1] and any(round(n, 3) != n for n in numbers)


def is_date(cell: str) -> bool:
    return bool(_STAMP.fullmatch(cell) or _COMPACT.fullmatch(cell))


def read_clock(cell: str) -> timedelta | None:
    """Reads a time of day, or a duration in hours and minutes. Returns None if the cell is neither."""
    if not (found := _CLOCK.fullmatch(cell)):
        return None
    hours = int(found[1]) % 12 + 12 * (found[4] in "pP") if found[4] else int(found[1])
    return timedelta(seconds=hours * 3600 + int(found[2]) * 60 + float((found[3] or "0").replace(",", ".")))


def shown_order(cells: Iterable[str]) -> DateOrder | None:
    """The order of the first date that can be read in only one way."""
    for cell in cells:
        if (found := _EITHER_ORDER.match(cell)) and max(int(found[1]), int(found[2])) > 12:
            return "day_first" if int(found[1]) > 12 else "month_first"
    return None


def read_dates(cells: Sequence[str], order: DateOrder | None) -> list[datetime]:
    """Reads cells as dates, each with the zone that it names, if any. Raises `CellError`."""
    if not any(cell[13:14] in (".", ",") for cell in cells):  # Python would take 06.30 for 0.3 seconds past six.
        with suppress(ValueError):
            return list(map(datetime.fromisoformat, cells))
    return _read_spelled(cells, order)


def on_local_clock(moments: list[datetime]) -> tuple[list[datetime], str]:
    """The moments without their zones, and a sentence on how, if they had any.

    They keep their clock time where the zones differ only by summer time. Raises `CellError`.
    """
    if not (offsets := {moment.utcoffset() or timedelta() for moment in moments if moment.tzinfo}):
        return moments, ""
    if len(offsets) > 1:
        ordered = sorted(moment for moment in moments if moment.tzinfo)
        changes = [later for earlier, later in pairwise(ordered) if later.utcoffset() != earlier.utcoffset()]
        is_seasonal = all(later - earlier > _SHORTEST_SEASON for earlier, later in pairwise(changes))
        if not is_seasonal or max(offsets) - min(offsets) > timedelta(hours=1):
            return in_one_zone(moments), f"have several time zones, and are all counted in {ordered[0].tzname()}"
    zones = " and ".join(str(timezone(offset)) for offset in sorted(offsets))
    return [moment.replace(tzinfo=None) for moment in moments], f"keep the clock time that they show, in {zones}"


def in_one_zone(moments: list[datetime]) -> list[datetime]:
    """The moments by the clock of the earliest, so that their differences are elapsed time. Raises `CellError`."""
    if not (zoned := [index for index, moment in enumerate(moments) if moment.tzinfo]):
        return moments
    moments, offset = list(moments), min(moments[index] for index in zoned).utcoffset() or timedelta()
    for index in zoned:
        try:
            moments[index] = moments[index].replace(tzinfo=None) + (
                offset - (moments[index].utcoffset() or timedelta())
            )
        except OverflowError:
            raise CellError(index, "is outside the calendar.") from None
    return moments


def _read_spelled(cells: Sequence[str], order: DateOrder | None) -> list[datetime]:
    moments: list[datetime] = []
    whole_days: dict[str, datetime] = {}
    for index, cell in enumerate(cells):
        if cell in whole_days:
            moments.append(whole_days[cell])
            continue
        if not (found := _STAMP.fullmatch(cell)):
            raise CellError(index, "is not a date, such as 2024-01-31 08:30.")
        day, clock, zone = found.groups()
        try:
            midnight, time = _read_day(day, order), _read_time(clock)
            if midnight is None:
                advice = 'Set "dates" to "day_first" or "month_first", or write dates as 2024-01-31.'
                raise AmbiguityError(index, f"is ambiguous: the day or the month could be first. {advice}")
            if time is None or time > _ONE_DAY:
                raise CellError(index, "has no such time of day.")
            moments.append((midnight + time).replace(tzinfo=_zone(zone)) if zone else midnight + time)
            if clock is None:
                whole_days[cell] = midnight
        except (ValueError, OverflowError):
            reading = f" when read {order.replace('_', ' ')}" if order and _EITHER_ORDER.match(cell) else ""
            raise CellError(index, f"is not in the calendar{reading}.") from None
    return moments


@lru_cache(maxsize=90_000)
def _read_time(text: str | None) -> timedelta | None:
    """The time of day after a date, which may be written 14.30.05. The cache has room for each second of a day."""
    if text is None:
        return timedelta()
    return read_clock(text if ":" in text else re.sub(r"\.(?=\d)", ":", text, count=2))


@lru_cache(maxsize=4096)
def _read_day(text: str, order: DateOrder | None) -> datetime | None:
    """Reads a date without a time, or returns None if it is ambiguous. Raises `ValueError`."""
    numbers = re.findall(r"\d+", text)
    if name := re.search("[a-z]{3}", text.lower()):
        day, month, year = numbers[0], str(_MONTHS.index(name[0]) + 1), numbers[1]
    elif len(numbers[0]) == 4:
        year, month, day = numbers
    elif order == "month_first":
        month, day, year = numbers
    elif order == "day_first" or "." in text or int(numbers[0]) == int(numbers[1]):
        day, month, year = numbers
    else:
        return None
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
    return datetime(century + int(year), int(month), int(day))


@lru_cache(maxsize=64)
def _zone(text: str) -> timezone:
    if text.isalpha():
        return timezone(timedelta(hours=_ZONE_HOURS[text.upper()]))
    digits = text[1:].replace(":", "")
    offset = timedelta(hours=int(digits[:2]), minutes=int(digits[2:] or 0))
    return timezone(-offset if text.startswith("-") else offset)
