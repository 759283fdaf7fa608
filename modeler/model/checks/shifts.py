"""Settings for shifts that cannot apply, and overlapping periods whose units may or may not be meant to add up."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from modeler.model.checks.faults import error, setting, warning
from modeler.model.checks.known_names import KnownNames
from modeler.model.elements.resources import Resource
from modeler.model.elements.schedules import Period, Schedule, Shift
from modeler.model.fields import Path, parts_in
from modeler.model.model import Model
from modeler.model.opening_times import periods_in_cycle
from modeler.model.problems import Problem

_MOST_SCHEDULES_OFFERED = 4


def problems(known: KnownNames) -> Iterator[Problem]:
    model = known.model
    used = {name for resource in model.resources for name in schedules_of(resource)}
    overlapping = {each.name for each in model.schedules if each.name in used and _repeats_units(model, each)}
    for resource in model.resources:
        schedules = schedules_of(resource)
        if not schedules:
            yield from _without_schedule(model, resource)
        elif resource.category is None and (name := next(filter(overlapping.__contains__, schedules), None)):
            yield warning(
                resource,
                ("category",),
                f'Periods of "{name}" overlap, and each brings all the units, so there are more of them meanwhile. '
                "That is right for people, but not for a machine.",
                setting("They are people: add them up", {resource.id: {("category",): "people"}}),
                setting("It is a machine: count it once", {resource.id: {("category",): "machine"}}),
            )
    for schedule in model.schedules:
        if schedule.name not in used:
            yield from _unused_handovers(schedule)


def schedules_of(resource: Resource) -> list[str]:
    return [name for name in (resource.schedule, *(each.schedule for each in resource.allocations)) if name]


def _repeats_units(model: Model, schedule: Schedule) -> bool:
    """Whether periods that have no units of their own overlap."""
    stretches = sorted(stretch for stretch, units in periods_in_cycle(model, schedule) if units is None)
    return any(start < end and not math.isclose(start, end) for (_, end), (start, _) in pairwise(stretches))


def _without_schedule(model: Model, resource: Resource) -> Iterator[Problem]:
    def needs_schedule(field: str, what: str, removal: dict[Path, Any]) -> Problem:
        names = (schedule.name for schedule in model.schedules[:_MOST_SCHEDULES_OFFERED])
        fixes = (setting(f'Use the schedule "{name}"', {resource.id: {("schedule",): name}}) for name in names)
        message = f"Without a schedule no shift ever ends, so {what}. Give it a schedule."
        return error(resource, (field,), message, *fixes, setting("Remove it", {resource.id: removal}))

    if resource.at_shift_end == "stay":
        removal: dict[Path, Any] = {("at_shift_end",): "suspend", ("stay_while",): None, ("max_overtime",): None}
        yield needs_schedule("at_shift_end", "nobody stays on", removal)
    if resource.late_breaks:
        yield needs_schedule("late_breaks", "there are no breaks", {("late_breaks",): False})
    if resource.overtime_wage is not None:
        yield needs_schedule("overtime_wage", "there is no overtime to pay", {("overtime_wage",): None})


def _unused_handovers(schedule: Schedule) -> Iterator[Problem]:
    periods = ((path, part) for path, part in parts_in(schedule) if isinstance(part, Shift | Period))
    if paths := [(*path, "handover") for path, period in periods if period.handover]:
        fix = setting("Remove it", {schedule.id: dict.fromkeys(paths, False)})
        yield warning(schedule, paths[0], "A handover has no effect, as no resource works by this schedule.", fix)
