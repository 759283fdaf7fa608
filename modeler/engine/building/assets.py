"""Makes what the blocks share: calendars, materials and zones."""

from datetime import date

from modeler.engine.building.build_context import BuildContext
from modeler.engine.building.custom_checks import make_custom_check
from modeler.engine.building.expression_compiler import ticks_since_monday
from modeler.engine.building.run_context import RunContext
from modeler.engine.calendars import Calendar, Shift, periods_of
from modeler.engine.core.fixed_point import DAY
from modeler.engine.core.waiters import ZONES
from modeler.engine.resources.materials import Material
from modeler.engine.zones.admission import Admission
from modeler.engine.zones.limits import Constraint
from modeler.engine.zones.max_stay import MaxStay
from modeler.engine.zones.subsets import Subset
from modeler.engine.zones.zone import Zone
from modeler.model.elements.schedules import DAYS, Schedule, minute_of_day

_MINUTE = 60_000_000


def make_calendar(run: RunContext, schedule: Schedule) -> Calendar:
    context, since_monday = BuildContext.of(run, schedule), ticks_since_monday(run)
    shifts = []
    for each in context.items("weekly"):
        start, end = minute_of_day(each.value("from_")) * _MINUTE, minute_of_day(each.value("to")) * _MINUTE
        end += DAY if end <= start else 0
        for day in {DAYS.index(name) * DAY for name in each.value("days")}:
            shifts.append(Shift(day + start, day + end, each.optional("units"), each.value("handover")))
    for each in context.items("periods"):
        start, end = run.ticks(each.number("from_")), run.ticks(each.number("to"))
        shifts.append(Shift(start, end, each.optional("units"), each.value("handover")))
    own_cycle = 0 if schedule.cycle is None else run.ticks(context.number("cycle"))
    origin, cycle = (-since_monday, 7 * DAY) if schedule.weekly else (0, own_cycle)
    first_day = run.model.start_time.date()
    holidays = {(date.fromisoformat(holiday.strip()) - first_day).days for holiday in schedule.holidays}
    periods = periods_of([shift for shift in shifts if shift.end > shift.start], cycle)
    calendar = Calendar(schedule.name, periods, origin, cycle, -(since_monday % DAY), holidays)
    calendar.turn(0)
    return calendar


def make_material(context: BuildContext) -> Material:
    run, name = context.run, context.element.name
    figures = run.stock(name), run.on_order(name), run.requests(name)
    material = Material(context, run.registry, context.discipline(), run.fifo, *figures)
    material.discipline.watch(material)
    return material


def make_zone(context: BuildContext, place: int) -> Zone:
    subsets: dict[str, Subset] = {}
    stride = 0
    for part in context.items("subsets"):
        subset = subsets[part.value("name")] = Subset(part, context.run.registry, stride)
        stride += 1 + len(subset.values)
    constraints = [_constraint(part, subsets[part.value("subset")], stride) for part in context.items("constraints")]
    custom, max_content = make_custom_check(context, constraints), context.optional("max_content")
    admission = Admission(context.discipline(), context.value("enforce_order"), max_content, constraints, custom)
    run, name, max_stay = context.run, context.element.name, None
    if length := context.optional("max_stay"):
        repeats = context.optional("repeat_after"), context.optional("most_repeats")
        max_stay = MaxStay(length, context.value("interrupts"), *repeats)
    figures = run.visits(name), run.requests(name)
    zone = Zone(name, ZONES + place, run.cases, *figures, max_stay, list(subsets.values()), stride, admission)
    admission.discipline.watch(zone)
    for formula in (max_content, custom and custom.formula, *(constraint.formula for constraint in constraints)):
        if formula:
            formula.watch(zone)
    return zone


def _constraint(context: BuildContext, subset: Subset, stride: int) -> Constraint:
    name = context.value("calculation")
    constraint = Constraint(
        subset, -1 if name is None else subset.calculations.index(name), context.formula("limit"), stride
    )
    subset.constraints.append(constraint)
    constraint.apply_to(subset.parts[0])
    return constraint
