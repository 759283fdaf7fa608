"""Writes calendars as schedules."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from math import ceil

import numpy as np

from modeler.exchange.imported import Names
from modeler.exchange.logs.discovery.arrays import run_starts
from modeler.exchange.logs.discovery.calendars import SLOT, SLOTS_PER_DAY, Calendar
from modeler.exchange.logs.log import Floats
from modeler.model.elements.schedules import DAYS, Day, Schedule, Shift


class Schedules:
    """The schedules of a model. Those with the same hours are one. `monday` is the log's time 0."""

    def __init__(self, names: Names, monday: datetime, common: Calendar) -> None:
        self._names, self._monday, self._common = names, monday, common
        self.all: list[Schedule] = []

    def name_of(self, calendar: Calendar, owner: str, extra: Floats | None = None) -> str | None:
        """None if it is always open. `extra` has, for each slot of the week, the units besides the resource's own."""
        more = tuple(_shifts(extra * calendar.is_open, True, False)) if extra is not None else ()
        if calendar.is_open.all() and not more:
            return None
        weekly = (*_shifts(calendar.is_open.astype(float), False, calendar.includes_ends), *more)
        holidays = tuple((self._monday + timedelta(day)).date().isoformat() for day in calendar.holidays)
        for schedule in self.all:
            if (schedule.weekly, schedule.holidays) == (weekly, holidays):
                return schedule.name
        name = self._names.take("Working hours" if calendar == self._common and not more else f"{owner} hours")
        text = "Found in the log." + (" The periods with units add them to the resource's own." if more else "")
        self.all.append(Schedule(name=name, description=text, weekly=weekly, holidays=holidays))
        return name


def _shifts(levels: Floats, has_units: bool, includes_ends: bool) -> Iterator[Shift]:
    days_of: dict[tuple[int, int, float], list[Day]] = {}
    for day, of_day in zip(DAYS, levels.reshape(7, -1), strict=True):
        firsts = np.flatnonzero(run_starts(of_day)).tolist()
        for first, last in zip(firsts, [*firsts[1:], SLOTS_PER_DAY], strict=True):
            if of_day[first]:
                days_of.setdefault((first, last, ceil(of_day[first] * 1000 - 1e-6) / 1000), []).append(day)
    for (first, last, units), days in days_of.items():
        to = time_of_day(last * SLOT + 60 * (includes_ends and last < SLOTS_PER_DAY))
        count = units if units % 1 else int(units)
        yield Shift(days=tuple(days), from_=time_of_day(first * SLOT), to=to, units=count if has_units else None)


def time_of_day(second: int) -> str:
    return "{:02}:{:02}".format(*divmod(second // 60, 60))
