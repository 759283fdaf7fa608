"""Workdays need a schedule, and days that run only while a schedule is open are usually meant to be workdays."""

from collections.abc import Iterator

from modeler.expressions.parser import ExpressionError, parse
from modeler.expressions.printing import format_tree
from modeler.expressions.tree import WORKDAYS, Number, Tree
from modeler.expressions.units import units_in, with_numbers, with_unit
from modeler.expressions.usage import usage_of
from modeler.model.checks.element_facts import Use
from modeler.model.checks.faults import Owner, error, setting, warning
from modeler.model.checks.known_names import KnownNames, requested
from modeler.model.checks.values import call_fault, result_fault
from modeler.model.elements.blocks import Activity
from modeler.model.elements.resources import Resource
from modeler.model.elements.run_settings import ServiceLevel
from modeler.model.elements.schedules import Schedule
from modeler.model.fields import Path, value_at
from modeler.model.model import Model
from modeler.model.problems import Problem
from modeler.model.workdays import (
    DAY_SECONDS,
    WithWorkdays,
    open_seconds_by_day,
    with_workdays_resolved,
    workday_schedule,
    workday_seconds,
)

_MOST_OFFERED = 3


def problems(known: KnownNames) -> Iterator[Problem]:
    model = known.model
    for facts in known.facts:
        for use in facts.uses:
            if use.usage.has_workdays:
                yield from _workday_errors(model, facts.owner, use)
    if model.schedules:
        for owner in (*model.blocks, *model.service_levels):
            if isinstance(owner, Activity | ServiceLevel):
                yield from _whole_days(model, owner, ("duration" if isinstance(owner, Activity) else "within",))


def _workday_errors(model: Model, owner: Owner, use: Use) -> Iterator[Problem]:
    if not isinstance(owner, WithWorkdays):
        message = "Workdays can be used only in an activity, zone or service level with a schedule. Give it in hours."
        yield error(owner, use.path, message)
    elif owner.schedule is None:
        staffed = {schedule: resource for resource, schedule in reversed(_staff_schedules(model, owner))}
        names = list(staffed) or [schedule.name for schedule in model.schedules]
        titles = {name: f'Use "{name}"' + (f', as "{staffed[name].name}" does' if staffed else "") for name in names}
        fixes = [setting(titles[name], {owner.id: {("schedule",): name}}) for name in names[:_MOST_OFFERED]]
        kind = "service level" if isinstance(owner, ServiceLevel) else type(owner).__name__.lower()
        yield error(
            owner, use.path, f"Workdays need a schedule that says which hours count: give this {kind} one.", *fixes
        )
    else:
        tree, unit = with_workdays_resolved(model, owner, use.tree), model.unit_seconds
        faults = (result_fault(use.field, tree, unit), *(call_fault(call, unit) for call in usage_of(tree).calls))
        yield from (error(owner, use.path, fault) for fault in faults if fault)


def _staff_schedules(model: Model, owner: WithWorkdays) -> list[tuple[Resource, str]]:
    """Each resource that an activity asks for and that has shifts, with the name of their schedule."""
    if not isinstance(owner, Activity):
        return []
    staff = [each for name in requested(owner.resources) if isinstance(each := model.by_name.get(name), Resource)]
    return [(each, name) for each in staff if (name := each.pool_for(owner.lane).schedule)]


def _whole_days(model: Model, owner: Activity | ServiceLevel, path: Path) -> Iterator[Problem]:
    """Warns of days and weeks in a time that runs only while a schedule is open, or while the staff are on shift."""
    tree, schedule = _in_days(model, value_at(owner, path)), workday_schedule(model, owner)
    if tree is None:
        return
    if schedule is None and isinstance(owner, Activity) and owner.suspendable:
        pausing = (name for resource, name in _staff_schedules(model, owner) if resource.at_shift_end == "suspend")
        schedule = found if isinstance(found := model.by_name.get(next(pausing, "")), Schedule) else None
    if schedule is None or not 0 < (seconds := workday_seconds(model, schedule)) < DAY_SECONDS:
        return
    workdays_in = {"d": 1, "w": len(open_seconds_by_day(model, schedule)) if schedule.weekly else 5}
    text = format_tree(
        with_numbers(tree, lambda n: Number(n.value * workdays_in[n.unit], WORKDAYS) if n.unit in workdays_in else n)
    )
    message = (
        f'Only the time when "{schedule.name}" is open counts here, so a day of 24 hours takes '
        f"{DAY_SECONDS / seconds:.3g} of its workdays of {seconds / 3600:.4g} hours."
    )
    yield warning(
        owner, path, message, setting(f"Make it {text}", {owner.id: {path: text, ("schedule",): schedule.name}})
    )


def _in_days(model: Model, value: float | str) -> Tree | None:
    """The expression if it has days or weeks in it. So has a whole number in a model that counts days."""
    if not isinstance(value, str):
        return with_unit(parse(value), "d") if model.time_unit == "days" and value >= 1 and value % 1 == 0 else None
    try:
        tree = parse(value)
    except ExpressionError:
        return None
    return tree if units_in(tree) & {"d", "w"} else None
