"""Makes what the blocks share: calendars, pools, materials and zones."""

from datetime import date

from msgspec.structs import replace

from modeler.engine.building.build_context import BuildContext
from modeler.engine.building.expression_compiler import ticks_since_monday
from modeler.engine.building.run_context import RunContext
from modeler.engine.calendars import Calendar, Period
from modeler.engine.core.fixed_point import DAY, MILLIONTHS
from modeler.engine.core.waiters import ZONES
from modeler.engine.evaluation.containers import Slot
from modeler.engine.resources.materials import Material
from modeler.engine.resources.pools import Pool
from modeler.engine.resources.staffing import Staffing
from modeler.engine.resources.units import Units
from modeler.engine.statistics.visits import VisitStatistics
from modeler.engine.zones.admission import Admission
from modeler.engine.zones.custom_check import CustomCheck
from modeler.engine.zones.limits import Constraint
from modeler.engine.zones.subsets import Subset
from modeler.engine.zones.zone import Zone
from modeler.expressions.catalogue import CUSTOM_CHECK_NAMES
from modeler.expressions.parser import parse
from modeler.expressions.usage import usage_of
from modeler.model.elements.resources import Resource
from modeler.model.elements.schedules import DAYS, Schedule, minute_of_day

_MINUTE, _HOUR = 60_000_000, 3_600_000_000


def make_calendar(run: RunContext, schedule: Schedule) -> Calendar:
    context, since_monday = BuildContext.of(run, schedule), ticks_since_monday(run)
    periods = []
    for shift in context.items("weekly"):
        start, end = minute_of_day(shift.value("from_")) * _MINUTE, minute_of_day(shift.value("to")) * _MINUTE
        end += DAY if end <= start else 0
        for day in {DAYS.index(name) * DAY for name in shift.value("days")}:
            periods.append(Period(day + start, day + end, shift.optional("units")))
    for each in context.items("periods"):
        periods.append(Period(run.ticks(each.number("from_")), run.ticks(each.number("to")), each.optional("units")))
    own_cycle = 0 if schedule.cycle is None else run.ticks(context.number("cycle"))
    origin, cycle = (-since_monday, 7 * DAY) if schedule.weekly else (0, own_cycle)
    first_day = run.model.start_time.date()
    holidays = {(date.fromisoformat(holiday.strip()) - first_day).days for holiday in schedule.holidays}
    periods = sorted((period for period in periods if period.end > period.start), key=lambda period: period.start)
    calendar = Calendar(schedule.name, periods, origin, cycle, -(since_monday % DAY), holidays)
    calendar.turn(0)
    return calendar


def make_pools(run: RunContext, resource: Resource) -> list[Staffing]:
    """Adds the resource's pools to the run context, and returns the staffing of each."""
    context, name, registry = BuildContext.of(run, resource), resource.name, run.registry
    usage, requests = run.visits(name), run.requests(name)
    cost_per_use, cost_per_hour = context.number("cost_per_use"), context.number("cost_per_hour")
    staffings = []
    for part in [context, *context.items("allocations")]:
        label = name if part is context else f"{name} ({part.value('lane')})"
        own_usage = VisitStatistics(registry, MILLIONTHS, usage) if resource.allocations else usage
        own_requests = VisitStatistics(registry, 1.0, requests) if resource.allocations else requests
        discipline, enforces_order = part.discipline(), part.value("enforce_order")
        pool = Pool(registry, name, label, discipline, enforces_order, own_usage, own_requests, run.staffed(name))
        pool.cost_per_use = cost_per_use
        pool.cost_per_tick = cost_per_hour / _HOUR
        if name in run.features.told_apart:
            pool.units = Units(pool, context.site(), run.units)
        pool.is_plain = not (cost_per_use or cost_per_hour or pool.units or name in run.features.remembered)
        units = part.optional("units") or part.constant("units", resource.own_units)
        staffing = Staffing(pool, units, part.calendar(), resource.at_shift_end == "suspend")
        if run.features.preempts or resource.failures or (staffing.suspends and staffing.varies()):
            pool.allow_interruptions(run.fifo)
        pool.discipline.watch(pool)
        run.pools[name].append(pool)
        staffings.append(staffing)
    return staffings


def make_material(context: BuildContext) -> Material:
    run, name = context.run, context.element.name
    return Material(context, run.registry, run.fifo, run.stock(name), run.on_order(name))


def make_zone(context: BuildContext, place: int) -> Zone:
    subsets: dict[str, Subset] = {}
    stride = 0
    for part in context.items("subsets"):
        subset = subsets[part.value("name")] = Subset(part, context.run.registry, stride)
        stride += 1 + len(subset.values)
    constraints = [_constraint(part, subsets[part.value("subset")], stride) for part in context.items("constraints")]
    custom, max_content = _custom_check(context, constraints), context.optional("max_content")
    admission = Admission(context.discipline(), context.value("enforce_order"), max_content, constraints, custom)
    run, name, max_stay = context.run, context.element.name, context.optional("max_stay")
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


def _custom_check(context: BuildContext, constraints: list[Constraint]) -> CustomCheck | None:
    if context.value("custom_check") is None:
        return None
    usage = usage_of(parse(context.value("custom_check")))
    lists = {name: Slot() for name in CUSTOM_CHECK_NAMES if name in usage.names or name in usage.item_names}
    return CustomCheck(replace(context, special=lists).formula("custom_check"), lists, constraints)
