"""Averages over the length of the run. Each is not a number where only a run can tell."""

import math
from bisect import bisect_right
from collections.abc import Sequence

from modeler.expressions.parser import ExpressionError, parse
from modeler.expressions.printing import format_tree
from modeler.model.data.loader import Data
from modeler.model.elements.blocks import Activity, Appointments, Source
from modeler.model.elements.schedules import Schedule
from modeler.model.fields import Expression
from modeler.model.fixed_values import fixed
from modeler.model.loads.means import Means
from modeler.model.model import Model
from modeler.model.opening_times import joined, periods_in_cycle
from modeler.model.weekly_hours import DAY, WEEK
from modeler.model.workdays import with_workdays_resolved

_Stretch = tuple[float, float, float]
"""A start, an end, and the level between them."""


class Averages:
    """Works out a model's mean values, arrival rates and staffing without a run. NaN stands for unknown."""

    def __init__(self, model: Model, data: Data) -> None:
        self._model, self._data, self._means = model, data, Means(model)
        self._known: dict[object, float] = {}

    def in_activity(self, activity: Activity, expression: Expression) -> float:
        """The mean of an expression that may be in the activity's workdays."""
        try:
            return self.of(format_tree(with_workdays_resolved(self._model, activity, parse(expression))))
        except ExpressionError:
            return math.nan

    def of(self, expression: Expression | None) -> float:
        if expression not in self._known:
            mean = self._means.of(expression)
            self._known[expression] = math.nan if mean is None else mean
        return self._known[expression]

    def arrivals(self, source: Source) -> float:
        """The mean number of tokens that a source makes in a unit of time."""
        until, rate = self._model.run.until, math.nan
        if source.every is not None:
            rate = self.on_shift(source.schedule, 1, staffed=False) / (self.of(source.every) or math.nan)
        elif source.rates and (period := fixed(self._model, source.rates.period)) > 0 and source.schedule is None:
            counts, period = self._data.counts_and_period(source.id, period)
            stretches = [(place * period, (place + 1) * period, count / period) for place, count in enumerate(counts)]
            rate = self._level(stretches, len(counts) * period) * self.of(source.rates.scale)
        elif source.appointments:
            rate = self._booked(source.appointments)
        elif until and source.id in self._data.arrivals:
            rate = bisect_right(self._data.arrivals[source.id].times, until) / until
        rate *= self.of(source.quantity)
        return min(rate, self.of(source.limit) / until) if until and source.limit is not None else rate

    def _booked(self, appointments: Appointments) -> float:
        """The mean number of appointments that are kept in a unit of time. Holidays are ignored."""
        schedule, every = self._model.by_name.get(appointments.schedule), fixed(self._model, appointments.every)
        if not (isinstance(schedule, Schedule) and every > 0):
            return math.nan
        periods = [(start, end) for (start, end), _ in periods_in_cycle(self._model, schedule) if end > start]
        slots = [(start, end, -(round((start - end) / every, 9) // 1) / (end - start)) for start, end in periods]
        return self._mean_over(schedule, slots) * self.of(appointments.per_slot) * (1 - self.of(appointments.no_show))

    def on_shift(self, name: str | None, units: Expression, staffed: bool = True, add_up: bool = False) -> float:
        """The mean number of units on shift under the schedule of this name, if any. Holidays are ignored.

        Periods count with their own units only if `staffed`. The others count once where they overlap, unless they
        `add_up`.
        """
        if not isinstance(schedule := self._model.by_name.get(name or ""), Schedule):
            return self.of(units)
        if (key := (name, units, staffed, add_up)) not in self._known:
            periods = [(times, own if staffed else None) for times, own in periods_in_cycle(self._model, schedule)]
            plain = sorted(times for times, own in periods if own is None)
            stretches = [(*times, self.of(own)) for times, own in periods if own is not None]
            stretches += [(*times, self.of(units)) for times in (plain if add_up else joined(iter(plain)))]
            self._known[key] = self._mean_over(schedule, stretches)
        return self._known[key]

    def _mean_over(self, schedule: Schedule, stretches: Sequence[_Stretch]) -> float:
        """The mean over the run of levels that repeat with a schedule."""
        try:
            minute, start = 60 / self._model.unit_seconds, self._model.start_time
        except ValueError:
            return math.nan
        offset = (start.weekday() * DAY + start.hour * 60 + start.minute) * minute if schedule.weekly else 0
        cycle = WEEK * minute if schedule.weekly else fixed(self._model, schedule.cycle or 0)
        return self._level(stretches, cycle, offset)

    def _level(self, stretches: Sequence[_Stretch], cycle: float, offset: float = 0) -> float:
        def up_to(time: float) -> float:
            return sum(level * (min(end, time) - start) for start, end, level in stretches if start < time)

        def total(time: float) -> float:
            return time // cycle * up_to(cycle) + up_to(time % cycle) if cycle else up_to(time)

        length = self._model.run.until or cycle
        return (total(offset + length) - total(offset)) / length if length else math.nan
