"""Weekly shifts as the minutes of a week, which is how the grid paints them."""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import Any

from modeler.model.elements.schedules import DAYS, Day, Shift, minute_of_day

DAY = 24 * 60
WEEK = 7 * DAY

Staffed = tuple[Any] | None
"""The state of one minute: None if it is closed, else a tuple of its units, which are None for the resource's own."""


def stretches_of(shift: Shift) -> list[tuple[int, int]]:
    """A shift's start and end on each of its days, in minutes from Monday 00:00. Empty if its times cannot be read."""
    try:
        start, end = minute_of_day(shift.from_), minute_of_day(shift.to)
    except ValueError:
        return []
    starts = (DAYS.index(day) * DAY + start for day in dict.fromkeys(shift.days))
    return [(first, first + ((end - start) % DAY or DAY)) for first in starts]


def minutes_of(shifts: Iterable[Shift]) -> list[Staffed]:
    """The state of each minute of a week, from Monday 00:00. Shifts whose times cannot be read are left out."""
    minutes: list[Staffed] = [None] * (WEEK + DAY * 2)
    for shift in shifts:
        try:
            start, end = minute_of_day(shift.from_), minute_of_day(shift.to)
        except ValueError:
            continue
        length = (end - start) % DAY or DAY
        for day in shift.days:
            first = DAYS.index(day) * DAY + start
            minutes[first : first + length] = [(shift.units,)] * length
    return [
        wrapped or minute for minute, wrapped in zip(minutes, minutes[WEEK:] + [None] * (WEEK - DAY * 2), strict=False)
    ]


def runs(minutes: list[Staffed]) -> Iterator[tuple[int, int, Any]]:
    """The start, end and units of each open stretch."""
    start = 0
    for staffed, stretch in groupby(minutes):
        end = start + len(list(stretch))
        if staffed:
            yield start, end, staffed[0]
        start = end


def clock(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"


def shifts_of(minutes: list[Staffed]) -> tuple[Shift, ...]:
    """The shifts that make up a week's minutes.

    A night stays one shift. A stretch longer than a day is cut at each midnight.
    """
    stretches = list(runs(minutes))
    if len(stretches) > 1 and minutes[0] and minutes[0] == minutes[-1]:
        _, morning, units = stretches.pop(0)
        stretches[-1] = (stretches[-1][0], WEEK + morning, units)
    days: dict[tuple[int, int, Any], set[Day]] = {}
    for start, end, units in stretches:
        cuts = [start, *(range(start // DAY * DAY + DAY, end, DAY) if end - start > DAY else ()), end]
        for first, last in pairwise(cuts):
            days.setdefault((first % DAY, last % DAY or DAY, units), set()).add(DAYS[first // DAY % 7])
    return tuple(
        Shift(days=tuple(day for day in DAYS if day in chosen), from_=clock(start), to=clock(end), units=units)
        for (start, end, units), chosen in days.items()
    )
