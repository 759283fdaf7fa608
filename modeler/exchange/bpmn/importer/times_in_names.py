"""The times that people write into the names of steps, such as "Check (5-10 min)" or "3 business days"."""

import re
from typing import NamedTuple

from modeler.exchange.bpmn.parameters.base import minutes_in, time_draw
from modeler.expressions.spelling import format_number
from modeler.model.fields import Expression

_DAYS_PER_BUSINESS_DAY = 7 / 5
_NUMBER = r"(?<![\w.,:/])\d{1,9}(?:[.,]\d+)?"
_SHORT = r"(?:s|secs?|seconds?|m|mins?|minutes?|minuten|h|hrs?|hours?)\b\.?"
_BUSINESS = r"(?:business|working|work) ?(?=day)"
_UNIT = rf"(?:{_SHORT}|(?:d|(?:{_BUSINESS})?days?|weeks?|months?)\b)"
_RANGE = re.compile(rf"({_NUMBER}) ?({_UNIT})? ?(?:[-–—]|to) ?({_NUMBER}) ?({_UNIT})")
_FRACTION = re.compile(rf"(?<![\w.,/])(?:(\d{{1,3}}) )?(\d)/([1-9])(?= ?{_UNIT})")
_ABOUT = r"(?:(?:[~≈]|about|approx\.?|ca\.?|around|avg\.?) ?)?"
_TIME = rf"{_ABOUT}(?:{_RANGE.pattern}|(?:{_NUMBER} ?{_UNIT} ?){{1,3}})"
_OF_TASK = re.compile(rf"[(\[](?P<a>{_TIME})[)\]]$|^wait(?: for)? (?P<b>{_TIME})$")
_AT_END = re.compile(rf"{_TIME}$")
_NO_DURATION = re.compile(
    r"[<>≤≥]|\b(within|in|after|before|every|each|per|by|at|than|over|under|to|of|last|next|max|if)\W*$"
)
_ANY_TIME = re.compile(
    rf"\d ?(?:{_UNIT}|(?:[a-z]+ )?(?:hour|day|week|year|std|stunde|tag|woche|jour|heure))|\d:\d\d|per (?:hour|day|week)"
)


class NamedTime(NamedTuple):
    """A time in minutes that was read from a name, and how a remark says it."""

    minutes: Expression
    words: str


def mentions_time(name: str) -> bool:
    return bool(_ANY_TIME.search(name.lower()))


def time_in(text: str) -> NamedTime | None:
    """The time or range of times that a text gives anywhere."""
    text = _plain(text)
    found = _RANGE.search(text)
    ends = (f"{found[1]} {found[2] or found[4]}", f"{found[3]} {found[4]}") if found else (text, text)
    low, high = map(_minutes, ends)
    if low is None or high is None or (minutes := time_draw("uniform", low, high)) is None:
        return None
    words = f"{format_number(low)} minutes" if low == high else f"{format_number(low)} to {format_number(high)} minutes"
    weekends = ", with five business days to a week" if re.search(_BUSINESS, text) else ""
    return NamedTime(minutes, words + weekends)


def duration_in(name: str) -> NamedTime | None:
    """The time in a task's name, where that can only be its duration: not in "Pay within 30 days"."""
    name = _plain(name)
    if found := _OF_TASK.search(name):
        return time_in(found["a"] or found["b"])
    found = _AT_END.search(name)
    is_short = found and re.search(rf"\d ?{_SHORT}$", name)
    return time_in(found[0]) if found and is_short and not _NO_DURATION.search(name[: found.start()]) else None


def _plain(text: str) -> str:
    """The text in lower case, with decimals for fractions."""
    return _FRACTION.sub(lambda part: f"{int(part[1] or 0) + int(part[2]) / int(part[3]):.6f}", text.lower().strip())


def _minutes(text: str) -> float | None:
    plain, is_business = re.subn(_BUSINESS, "", text)
    minutes = minutes_in(plain)
    return minutes * _DAYS_PER_BUSINESS_DAY if minutes and is_business else minutes
