"""A schedule's weekly hours and holidays must be well formed, and its hours lie apart."""

from collections.abc import Iterator
from datetime import date
from itertools import pairwise

from modeler.model.checks.faults import Fault
from modeler.model.elements.schedules import DAYS, Schedule, minute_of_day
from modeler.model.weekly_hours import DAY, WEEK

_Stretch = tuple[float, float, int]
"""A stretch in which a schedule is open: its start, its end, and the index of the entry that it comes from."""


def schedule_faults(schedule: Schedule, _unit_seconds: int) -> Iterator[Fault]:
    if schedule.weekly and (schedule.periods or schedule.cycle is not None):
        yield ("periods" if schedule.periods else "cycle",), "Give weekly hours, or periods and a cycle, not both."
    elif not schedule.weekly and not schedule.periods:
        yield ("weekly",), "It is never open: give weekly hours or periods."
    yield from _weekly_faults(schedule)
    for index, holiday in enumerate(schedule.holidays):
        try:
            date.fromisoformat(holiday)
        except ValueError:
            yield ("holidays", index), f'"{holiday}" is not a date such as 2024-12-25.'


def _weekly_faults(schedule: Schedule) -> Iterator[Fault]:
    stretches: list[_Stretch] = []
    for index, shift in enumerate(schedule.weekly):
        if not shift.days:
            yield ("weekly", index, "days"), "Choose at least one day."
        ends = []
        for name in ("from_", "to"):
            try:
                ends.append(minute_of_day(getattr(shift, name)))
            except ValueError as fault:
                yield ("weekly", index, name), f"{fault}."
        if len(ends) == 2 and ends[0] == DAY:
            yield ("weekly", index, "from_"), "Write a start at midnight as 00:00, on the day that it begins."
        elif len(ends) == 2:
            length = (ends[1] - ends[0]) % DAY or DAY
            starts = [DAYS.index(day) * DAY + ends[0] for day in shift.days]
            stretches += [(start, start + length, index) for start in starts]
    from_last_week = [(start - WEEK, end - WEEK, index) for start, end, index in stretches if end > WEEK]
    yield from overlaps("weekly", stretches + from_last_week)


def overlaps(section: str, stretches: list[_Stretch]) -> Iterator[Fault]:
    for (_, end, earlier), (start, _, later) in pairwise(sorted(stretches)):
        if start < end:
            other = "itself: a day is given twice" if earlier == later else f"entry {earlier + 1}"
            yield (section, later), f"It overlaps {other}."
