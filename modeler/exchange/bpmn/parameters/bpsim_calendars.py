"""The iCalendar events of a BPSim calendar, where they are weekly hours."""

import re
from datetime import datetime, timedelta

from modeler.model.elements.schedules import DAYS, Shift
from modeler.model.weekly_hours import minutes_of, shifts_of, stretches_of


def weekly_hours(calendar: str) -> tuple[Shift, ...]:
    """A calendar's events as shifts. There are none unless each repeats daily or weekly, and lasts a day at most."""
    shifts = [_shift(event) for event in calendar.upper().split("BEGIN:VEVENT")[1:]]
    if None in shifts:
        return ()
    found = tuple(shift for shift in shifts if shift)
    minutes, length = minutes_of(found), sum(end - start for shift in found for start, end in stretches_of(shift))
    # A calendar only says when it is open, whereas shifts that overlap would add their units.
    return shifts_of(minutes) if length > sum(map(bool, minutes)) else found


def _shift(event: str) -> Shift | None:
    stamps = dict(re.findall(r"DT(START|END)[^:\n]{0,80}:(\d{8}T\d{6})", event))
    repeats = re.search(r"FREQ=(DAILY|WEEKLY)", event)
    try:
        start, end = datetime.fromisoformat(stamps["START"]), datetime.fromisoformat(stamps["END"])
    except (KeyError, ValueError):
        return None
    if not repeats or re.search(r"INTERVAL=(?!1\b)", event) or not timedelta() < end - start <= timedelta(days=1):
        return None
    if listed := re.search(r"BYDAY=([A-Z,]+)", event):
        days = tuple(day for day in DAYS if day[:2].upper() in listed[1].split(","))
    else:
        days = DAYS if repeats[1] == "DAILY" else (DAYS[start.weekday()],)
    return Shift(days=days, from_=f"{start:%H:%M}", to=f"{end:%H:%M}") if days else None
