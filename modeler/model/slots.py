"""The times of the slots into which appointments are booked."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from functools import partial
from heapq import heappop, heappush
from itertools import chain, count, islice

from modeler.model.elements.blocks import Appointments
from modeler.model.elements.schedules import Schedule
from modeler.model.fields import Expression
from modeler.model.fixed_values import fixed
from modeler.model.model import Model
from modeler.model.weekly_hours import stretches_of

_MINUTE = 60_000_000
_DAY = 24 * 60 * _MINUTE
_LAST = 9 * 10**18


def slot_times(model: Model, appointments: Appointments) -> Iterator[int]:
    """Each slot from time 0 on, in order and in microseconds. The model must have passed its check.

    Each period has its own slots, also where periods overlap.
    """
    schedule, every = model.by_name[appointments.schedule], max(_microseconds(model, appointments.every), 1)
    assert isinstance(schedule, Schedule)
    running: list[tuple[int, int]] = []
    for start, end in chain(_periods(model, schedule), [(_LAST, _LAST)]):
        while running and running[0][0] < start:
            slot, closes = heappop(running)
            yield slot
            if slot + every < closes:
                heappush(running, (slot + every, closes))
        if (first := start if start >= 0 else start % every) < end:
            heappush(running, (first, end))


class Slots:
    """The times of `slot_times` by their index. Asking for them in order is quick, and going back starts again."""

    def __init__(self, model: Model, appointments: Appointments) -> None:
        self._begin = partial(slot_times, model, appointments)
        self._times, self._taken = self._begin(), 0

    def at(self, index: int, otherwise: int) -> int:
        if index < self._taken:
            self._times, self._taken = self._begin(), 0
        skipped, self._taken = index - self._taken, index + 1
        return next(islice(self._times, skipped, None), otherwise)


def _microseconds(model: Model, expression: Expression) -> int:
    return int(fixed(model, expression) * model.unit_seconds * 1e6 + 0.5)


def _periods(model: Model, schedule: Schedule) -> Iterator[tuple[int, int]]:
    """The start and end of each period that doesn't begin on a holiday, in order of their starts."""
    today = model.start_time.date()
    since_midnight = (model.start_time - datetime.combine(today, time())) // timedelta(microseconds=1)
    holidays = {(date.fromisoformat(holiday.strip()) - today).days for holiday in schedule.holidays}
    if schedule.weekly:
        periods = [(a * _MINUTE, b * _MINUTE) for shift in schedule.weekly for a, b in stretches_of(shift)]
        origin, cycle = -(today.weekday() + 7) * _DAY - since_midnight, 7 * _DAY
    else:
        periods = [(_microseconds(model, each.from_), _microseconds(model, each.to)) for each in schedule.periods]
        origin, cycle = 0, 0 if schedule.cycle is None else _microseconds(model, schedule.cycle)
    periods = sorted((start, end) for start, end in periods if start < end)
    for base in count(origin, cycle) if cycle and periods else (origin,):
        for start, end in periods:
            if base + end > _LAST:
                return
            if (base + start + since_midnight) // _DAY not in holidays:
                yield base + start, base + end
