"""A schedule's weekly hours and holidays must be well formed."""

from collections.abc import Iterator
from datetime import date

from modeler.model.checks.faults import Fault
from modeler.model.elements.schedules import Schedule, minute_of_day
from modeler.model.weekly_hours import DAY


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
    for index, shift in enumerate(schedule.weekly):
        if not shift.days:
            yield ("weekly", index, "days"), "Choose at least one day."
        elif len(set(shift.days)) < len(shift.days):
            yield ("weekly", index, "days"), "A day is given twice."
        ends = []
        for name in ("from_", "to"):
            try:
                ends.append(minute_of_day(getattr(shift, name)))
            except ValueError as fault:
                yield ("weekly", index, name), f"{fault}."
        if len(ends) == 2 and ends[0] == DAY:
            yield ("weekly", index, "from_"), "Write a start at midnight as 00:00, on the day that it begins."
