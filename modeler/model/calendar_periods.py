"""The kinds of calendar period by which figures are broken down, and what to call them and their keys."""

from datetime import date
from typing import Literal

CalendarPeriod = Literal["hour", "weekday", "weekday_hour", "day", "week", "month"]

PERIOD_TITLES: dict[CalendarPeriod, str] = {
    "hour": "hour of the day",
    "weekday": "weekday",
    "weekday_hour": "hour and weekday",
    "day": "day",
    "week": "week",
    "month": "month",
}
"""The words for each kind, which follow "by"."""
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")

_HOURS = {str(hour): f"{hour:02}:00" for hour in range(24)}
_DAYS = {str(number): name for number, name in enumerate(WEEKDAYS, 1)}
REPEATING_PERIODS: dict[str, dict[str, str]] = {
    "hour": _HOURS,
    "weekday": _DAYS,
    "weekday_hour": {f"{day}-{hour}": f"{_DAYS[day]} {_HOURS[hour]}" for day in _DAYS for hour in _HOURS},
}
"""The name of each key, in order, for the kinds whose keys are not dates."""
_KEYS = {
    "hour": "a number from 0 to 23",
    "weekday": "a number from 1, for Monday, to 7",
    "weekday_hour": "a weekday and an hour, such as 1-9 for Monday at 09:00",
    "day": "a date, such as 2024-01-08",
    "week": "the date of its Monday, such as 2024-01-08",
    "month": "the date of its first day, such as 2024-02-01",
}


def first_date(kind: str, key: str) -> date | None:
    """The date that the key of a day, a week or a month stands for. None if no such period has this key."""
    try:
        first = date.fromisoformat(key)
    except ValueError:
        return None
    starts = {"day": True, "week": first.weekday() == 0, "month": first.day == 1}
    return first if starts.get(kind) and key == first.isoformat() else None


def period_fault(kind: str, key: str) -> str | None:
    """Why there can be no period of this kind with this key, or None if there can."""
    if kind not in PERIOD_TITLES:
        return f'There is no period "{kind}". Choose one of: {", ".join(PERIOD_TITLES)}.'
    if key in REPEATING_PERIODS.get(kind, ()) or first_date(kind, key):
        return None
    return f'"{key}" is no {kind}. Give {_KEYS[kind]}.'


def period_name(kind: str, key: str, with_year: bool = True) -> str:
    """Such as "09:00", "Tue", "Tue 09:00", "Mon 8 Jan 2024" or "Jan 2024". A key that is not valid stays as it is."""
    if (first := first_date(kind, key)) is None:
        return REPEATING_PERIODS.get(kind, {}).get(key, key)
    month, year = MONTHS[first.month - 1], f" {first.year}" if with_year else ""
    if kind == "month":
        return month + year
    return f"{WEEKDAYS[first.weekday()]} {first.day} {month}{year}" if kind == "day" else f"{first.day} {month}{year}"


def period_phrase(kind: str, key: str) -> str:
    """Words that can follow a figure's name, such as "at 09:00", "on Tue" or "in the week of 8 Jan 2024"."""
    before = {"hour": "at", "week": "in the week of", "month": "in"}.get(kind, "on")
    return f"{before} {period_name(kind, key)}"
