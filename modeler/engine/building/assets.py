"""Makes what the blocks share: calendars, pools and zones."""

from datetime import date

from msgspec.structs import replace

from modeler.engine.building.build_context import Scope
from modeler.engine.building.expression_compiler import ticks_since_monday
from modeler.engine.building.run_context import Plan
from modeler.engine.calendars import Calendar, Period
from modeler.engine.core.fixed_point import DAY, MILLIONTHS
from modeler.engine.core.waiters import ZONES
from modeler.engine.evaluation.functions import Slot
from modeler.engine.resources.pools import Pool
from modeler.engine.resources.staffing import Staffing
from modeler.engine.resources.units import Units
from modeler.engine.statistics.visits import Passage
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


def make_calendar(plan: Plan, schedule: Schedule) -> Calendar:
    scope, since_monday = Scope.of(plan, schedule), ticks_since_monday(plan)
    periods = []
    for shift in scope.items("weekly"):
        start, end = minute_of_day(shift.value("from_")) * _MINUTE, minute_of_day(shift.value("to")) * _MINUTE
        end += DAY if end <= start else 0
        for day in {DAYS.index(name) * DAY for name in shift.value("days")}:
            periods.append(Period(day + start, day + end, shift.optional("units")))
    for each in scope.items("periods"):
        periods.append(Period(plan.ticks(each.number("from_")), plan.ticks(each.number("to")), each.optional("units")))
    own_cycle = 0 if schedule.cycle is None else plan.ticks(scope.number("cycle"))
    origin, cycle = (-since_monday, 7 * DAY) if schedule.weekly else (0, own_cycle)
    first_day = plan.model.start_time.date()
    holidays = {(date.fromisoformat(holiday.strip()) - first_day).days for holiday in schedule.holidays}
    periods = sorted((period for period in periods if period.end > period.start), key=lambda period: period.start)
    calendar = Calendar(schedule.name, periods, origin, cycle, -(since_monday % DAY), holidays)
    calendar.turn(0)
    return calendar


def make_pools(plan: Plan, resource: Resource) -> list[Staffing]:
    """Adds them to the plan."""
    scope, name, ledger = Scope.of(plan, resource), resource.name, plan.ledger
    usage, requests = plan.passage(name), plan.requests(name)
    cost_per_use, cost_per_hour = scope.number("cost_per_use"), scope.number("cost_per_hour")
    staffings = []
    for part in [scope, *scope.items("allocations")]:
        if resource.allocations:
            label = name if part is scope else f"{name} ({part.value('lane')})"
            pool = Pool(part, name, label, Passage(ledger, MILLIONTHS, usage), Passage(ledger, 1.0, requests))
        else:
            pool = Pool(part, name, name, usage, requests)
        pool.cost_per_use = cost_per_use
        pool.cost_per_tick = cost_per_hour / _HOUR
        if name in plan.survey.told_apart:
            pool.units = Units(pool, scope.site(), plan.units)
        pool.is_plain = not (cost_per_use or cost_per_hour or pool.units or name in plan.survey.remembered)
        units = part.optional("units") or part.constant("units", resource.own_units)
        staffing = Staffing(pool, units, part.calendar(), resource.at_shift_end == "suspend")
        if plan.survey.preempts or resource.failures or (staffing.suspends and staffing.varies()):
            pool.allow_interruptions(plan.plain_rule)
        pool.rule.watch(pool)
        plan.pools[name].append(pool)
        staffings.append(staffing)
    return staffings


def make_zone(scope: Scope, place: int) -> Zone:
    subsets: dict[str, Subset] = {}
    stride = 0
    for part in scope.items("subsets"):
        subset = subsets[part.value("name")] = Subset(part, stride)
        stride += 1 + len(subset.values)
    constraints = [_constraint(part, subsets[part.value("subset")], stride) for part in scope.items("constraints")]
    custom, max_content = _custom_check(scope, constraints), scope.optional("max_content")
    admission = Admission(scope.rule(), scope.value("enforce_order"), max_content, constraints, custom)
    zone = Zone(scope, ZONES + place, list(subsets.values()), stride, admission)
    admission.rule.watch(zone)
    for formula in (max_content, custom and custom.formula, *(constraint.formula for constraint in constraints)):
        if formula:
            formula.watch(zone)
    return zone


def _constraint(scope: Scope, subset: Subset, stride: int) -> Constraint:
    name = scope.value("calculation")
    constraint = Constraint(
        subset, -1 if name is None else subset.calculations.index(name), scope.formula("limit"), stride
    )
    subset.constraints.append(constraint)
    constraint.apply_to(subset.parts[0])
    return constraint


def _custom_check(scope: Scope, constraints: list[Constraint]) -> CustomCheck | None:
    if scope.value("custom_check") is None:
        return None
    usage = usage_of(parse(scope.value("custom_check")))
    lists = {name: Slot() for name in CUSTOM_CHECK_NAMES if name in usage.names or name in usage.item_names}
    return CustomCheck(replace(scope, special=lists).formula("custom_check"), lists, constraints)
