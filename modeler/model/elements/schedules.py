"""Schedules: when something is open, or how many are on shift."""

from typing import Annotated, Literal, get_args

import msgspec

from modeler.model.elements.base import Element
from modeler.model.fields import Duration, Expression, Fixed, Help, NotNegative, Part, Positive, Quick, Tokenless

Day = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
DAYS: tuple[Day, ...] = get_args(Day)

Staffing = Annotated[Expression | None, Tokenless, NotNegative, Quick, Help("Replaces the resource's units.")]
Handover = Annotated[
    bool, Quick, Help("It brings new people, who can start while those before them are still finishing.")
]


class Period(Part, frozen=True, kw_only=True):
    """A stretch of the simulation clock."""

    from_: Annotated[Expression, Fixed, Duration, Quick, Help("Its start, included.")] = msgspec.field(name="from")
    to: Annotated[Expression, Fixed, Duration, Quick, Help("Its end, excluded.")]
    units: Staffing = None
    handover: Handover = False


class Shift(Part, frozen=True, kw_only=True):
    """The same hours on some days of each week."""

    days: Annotated[tuple[Day, ...], Quick, Help("The days on which it begins.")]
    from_: Annotated[str, Quick, Help("Its start, such as 08:00.")] = msgspec.field(name="from")
    to: Annotated[str, Quick, Help("Its end. At or before the start, it runs past midnight.")]
    units: Staffing = None
    handover: Handover = False


class Schedule(Element, frozen=True, kw_only=True):
    """Opening hours or shifts, by the week or by the simulation clock. Periods that overlap add their units."""

    weekly: Annotated[tuple[Shift, ...], Help("Hours that repeat each week.")] = ()
    holidays: Annotated[tuple[str, ...], Help("Dates, such as 2024-12-25, on which no period begins.")] = ()
    periods: Annotated[tuple[Period, ...], Help("Instead of weekly hours: stretches of the clock.")] = ()
    cycle: Annotated[Expression | None, Fixed, Duration, Positive, Help("The periods repeat after this long.")] = None


def minute_of_day(text: str) -> int:
    """Reads "8:00", "08:00" or "24:00". Raises `ValueError`."""
    hours, colon, minutes = text.strip().partition(":")
    if colon and hours.isdecimal() and minutes.isdecimal() and len(minutes) == 2 and int(minutes) < 60:
        minute = int(hours) * 60 + int(minutes)
        if minute <= 24 * 60:
            return minute
    raise ValueError(f'"{text}" is not a time of day such as 08:00 or 17:30')
