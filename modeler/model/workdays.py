"""How long a workday is."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from modeler.expressions.tree import Tree
from modeler.expressions.units import without_workdays
from modeler.model.elements.blocks import Activity
from modeler.model.elements.run_settings import ServiceLevel
from modeler.model.elements.schedules import Schedule
from modeler.model.elements.zones import Zone
from modeler.model.fixed_values import fixed
from modeler.model.model import Model
from modeler.model.opening_times import Stretch, joined
from modeler.model.weekly_hours import stretches_of

DAY_SECONDS = 86400
WithWorkdays = Activity | ServiceLevel | Zone
"""The elements whose expressions can be in workdays."""


def workday_schedule(model: Model, owner: object) -> Schedule | None:
    """The schedule whose days are the workdays of an element's expressions, if there is one."""
    found = model.by_name.get(owner.schedule or "") if isinstance(owner, WithWorkdays) else None
    return found if isinstance(found, Schedule) else None


def with_workdays_resolved(model: Model, owner: object, tree: Tree) -> Tree:
    """One of an element's expressions, with workdays written in seconds if their length is known."""
    seconds = workday_seconds(model, schedule) if (schedule := workday_schedule(model, owner)) else 0
    return without_workdays(tree, seconds) if seconds else tree


def workday_seconds(model: Model, schedule: Schedule) -> float:
    """The most common open time of the schedule's open days, the longest if several tie. 0 if it has none."""
    days = Counter(open_seconds_by_day(model, schedule))
    return max(days, key=lambda seconds: (days[seconds], seconds), default=0)


def open_seconds_by_day(model: Model, schedule: Schedule) -> list[float]:
    """The open time of each day of a cycle on which a period begins. It suits unchecked models too.

    A period belongs to the day on which it begins. A cycle of a day or less stands for the day.
    """
    stretches: list[Stretch] = [(a * 60, b * 60) for shift in schedule.weekly for a, b in stretches_of(shift)]
    unit, midnight = model.unit_seconds, 0 if schedule.weekly else _seconds_since_midnight(model)
    stretches += [(fixed(model, each.from_) * unit, fixed(model, each.to) * unit) for each in schedule.periods]
    is_one_day = schedule.cycle is not None and fixed(model, schedule.cycle) * unit <= DAY_SECONDS
    days: defaultdict[float, list[Stretch]] = defaultdict(list)
    for start, end in sorted(each for each in stretches if 0 <= each[0] < each[1] < math.inf):
        days[0 if is_one_day else round(start + midnight, 6) // DAY_SECONDS].append((start, end))
    return [min(_length(day), DAY_SECONDS) for day in days.values()]


def _length(stretches: Iterable[Stretch]) -> float:
    return round(sum(end - start for start, end in joined(iter(stretches))), 6)


def _seconds_since_midnight(model: Model) -> int:
    try:
        start = model.start_time
    except ValueError:
        return 0
    return start.hour * 3600 + start.minute * 60 + start.second
