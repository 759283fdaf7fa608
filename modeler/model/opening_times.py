"""When a schedule is open, on the simulation clock, as far as that is needed before a run."""

import math
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from heapq import merge
from itertools import count, islice

from modeler.expressions.parser import parse
from modeler.expressions.tree import literal_number
from modeler.model.elements.schedules import Schedule
from modeler.model.fields import Expression
from modeler.model.fixed_values import fixed
from modeler.model.model import Model
from modeler.model.weekly_hours import DAY, WEEK, stretches_of

Stretch = tuple[float, float]
"""A start, which is included, and an end, which is not."""

ALWAYS: Stretch = (0, math.inf)

_MOST_STRETCHES = 2000


def opening_times(model: Model, name: str | None, staffed_only: bool = False) -> Iterator[Stretch]:
    """The stretches from time 0 on in which the named schedule is open. Those that touch or overlap are joined.

    Without a name it is always open. `staffed_only` leaves out the periods of 0 units. The model must have passed
    its check.
    """
    if name is None:
        return iter([ALWAYS])
    schedule, start, minute = model.by_name[name], model.start_time, 60 / model.unit_seconds
    assert isinstance(schedule, Schedule)
    since_midnight = start.hour * 60 + start.minute + start.second / 60
    shifts = [shift for shift in schedule.weekly if not staffed_only or is_staffed(shift.units)]
    holidays = {(date.fromisoformat(holiday.strip()) - start.date()).days for holiday in schedule.holidays}
    if schedule.weekly:
        week = sorted(stretch for shift in shifts for stretch in stretches_of(shift))
        minutes = repeated(week, WEEK, -WEEK - start.weekday() * DAY - since_midnight)
        stretches: Iterable[Stretch] = ((first * minute, last * minute) for first, last in minutes)
    else:
        kept = (period for period in schedule.periods if not staffed_only or is_staffed(period.units))
        periods = sorted((fixed(model, period.from_), fixed(model, period.to)) for period in kept)
        stretches = periods if schedule.cycle is None else repeated(periods, fixed(model, schedule.cycle))
    return joined(
        (max(first, 0), last)
        for first, last in stretches
        if last > 0 and (last == math.inf or round(first / minute + since_midnight, 6) // DAY not in holidays)
    )


def is_staffed(units: Expression | None) -> bool:
    """Whether a period with these units of its own may have any."""
    return units is None or literal_number(parse(units)) != 0


def any_open(model: Model) -> Iterator[Stretch]:
    """The stretches in which at least one of the model's schedules is open."""
    return joined(iter(merge(*(opening_times(model, schedule.name) for schedule in model.schedules))))


def repeated(stretches: Sequence[Stretch], cycle: float, origin: float = 0) -> Iterator[Stretch]:
    """The stretches of one cycle, again and again. After very many, one without an end stands for the rest."""
    if stretches:
        every = ((origin + n * cycle + a, origin + n * cycle + b) for n in count() for a, b in stretches)
        yield from islice(every, _MOST_STRETCHES)
        yield next(every)[0], math.inf


def in_both(ours: Iterator[Stretch], theirs: Iterator[Stretch]) -> Iterator[Stretch]:
    """The times that lie in both series of stretches."""
    one, other = next(ours, None), next(theirs, None)
    while one and other:
        if (start := max(one[0], other[0])) < (end := min(one[1], other[1])):
            yield start, end
        one, other = (next(ours, None), other) if one[1] == end else (one, next(theirs, None))


def periods_in_cycle(model: Model, schedule: Schedule) -> Iterator[tuple[Stretch, Expression | None]]:
    """Each period of one cycle, or of a week from Monday 00:00, with its own units. It suits unchecked models too.

    The part of a shift that lies past the end of the week is at its start. Holidays are ignored.
    """
    minute = 60 / model.unit_seconds
    for shift in schedule.weekly:
        for start, end in stretches_of(shift):
            yield (start * minute, min(end, WEEK) * minute), shift.units
            if end > WEEK:
                yield (0, (end - WEEK) * minute), shift.units
    for period in schedule.periods:
        yield (fixed(model, period.from_), fixed(model, period.to)), period.units


def joined(stretches: Iterator[Stretch]) -> Iterator[Stretch]:
    """Joins the stretches that touch or overlap. They must come in the order of their starts."""
    pending = next(stretches, None)
    while pending:
        start, end = pending
        while (pending := next(stretches, None)) and (pending[0] < end or math.isclose(pending[0], end)):
            end = max(end, pending[1])
        yield start, end
