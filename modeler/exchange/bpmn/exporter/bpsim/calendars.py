"""Schedules as BPSim calendars, which are iCalendar events (RFC 5545)."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta
from itertools import pairwise

from modeler.exchange.bpmn.parameters.bpsim.xpath import Unusable
from modeler.model.elements.schedules import DAYS, Schedule
from modeler.model.fields import Expression
from modeler.model.fixed_values import fixed
from modeler.model.model import Model
from modeler.model.opening_times import periods_in_cycle
from modeler.model.weekly_hours import DAY

_STAMP = "%Y%m%dT%H%M%S"


def calendars_of(
    model: Model, schedule: Schedule, units_in: Callable[[list[Expression | None]], float]
) -> dict[float, str]:
    """A calendar for each number of units that a schedule has. Raises `Unusable`.

    `units_in` gives that number from the units of the periods that are on at once.
    """
    periods = list(periods_in_cycle(model, schedule))
    edges = sorted({edge for stretch, _ in periods for edge in stretch})
    if not periods or not all(map(math.isfinite, edges)):
        raise Unusable("has no fixed periods")
    stretches: defaultdict[float, list[tuple[float, float]]] = defaultdict(list)
    for start, end in pairwise(edges):
        if (on := [units for (first, last), units in periods if first <= start < last]) and (count := units_in(on)):
            own = stretches[count]
            own.append((own.pop()[0] if own and own[-1][1] == start else start, end))
    try:
        return {count: _text(list(_events(model, schedule, own))) for count, own in stretches.items()}
    except (ValueError, OverflowError):
        raise Unusable("has dates that cannot be written") from None


def _events(model: Model, schedule: Schedule, stretches: list[tuple[float, float]]) -> Iterator[list[str]]:
    unit, origin = timedelta(seconds=model.unit_seconds), model.start_time
    if schedule.weekly:
        # It begins a week early, for a shift that is under way when the run starts.
        origin = datetime.combine(origin.date(), datetime.min.time()) - timedelta(days=origin.weekday() + 7)
        days: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        for start, end in stretches:
            first, length = (round(time * model.unit_seconds / 60) for time in (start, end - start))
            days[first % DAY, length].append(first // DAY)
        for (minute, length), own in days.items():
            rule = f"RRULE:FREQ=WEEKLY;BYDAY={','.join(DAYS[day][:2].upper() for day in own)}"
            yield _event(origin + timedelta(own[0], minutes=minute), timedelta(minutes=length), [rule], schedule)
        return
    rules = []
    if schedule.cycle is not None:
        if not (minutes := fixed(model, schedule.cycle) * model.unit_seconds / 60).is_integer():
            raise Unusable("has a cycle that is not whole minutes")
        sizes = (("DAILY", DAY), ("HOURLY", 60), ("MINUTELY", 1))
        rules = [f"RRULE:FREQ={name};INTERVAL={minutes // size:.0f}" for name, size in sizes if not minutes % size][:1]
    for start, end in stretches:
        yield _event(origin + start * unit, (end - start) * unit, rules, schedule)


def _event(start: datetime, length: timedelta, rules: list[str], schedule: Schedule) -> list[str]:
    skipped = (datetime.combine(date.fromisoformat(day.strip()), start.time()) for day in schedule.holidays)
    times = [f"DTSTART:{start:{_STAMP}}", f"DTEND:{start + length:{_STAMP}}"]
    return [f"DTSTAMP:{start:{_STAMP}}Z", *times, *rules, *(f"EXDATE:{day:{_STAMP}}" for day in skipped)]


def _text(events: list[list[str]]) -> str:
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:Process Modeler"]
    for number, event in enumerate(events, 1):
        lines += ["BEGIN:VEVENT", f"UID:event-{number}", *event, "END:VEVENT"]
    return "\n".join([*lines, "END:VCALENDAR"])
