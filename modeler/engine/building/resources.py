"""Makes the pools of resources, with their staffing, stops and staying on."""

from modeler.engine.blocks.activity.activity import Activity
from modeler.engine.blocks.activity.input_queues import InputQueue
from modeler.engine.building.blocks import make_side_task_flow
from modeler.engine.building.build_context import BuildContext
from modeler.engine.building.movement import make_fleet
from modeler.engine.building.run_context import RunContext
from modeler.engine.core.fixed_point import MILLIONTHS
from modeler.engine.resources.late_breaks import LateBreaks
from modeler.engine.resources.pools import Pool
from modeler.engine.resources.staffing import Staffing
from modeler.engine.resources.staying_on import StayingOn
from modeler.engine.resources.units import Units
from modeler.engine.resources.wear import Failure
from modeler.engine.statistics.visits import VisitStatistics
from modeler.model.elements import blocks
from modeler.model.elements.resources import Resource
from modeler.model.equipment import resources_of

_HOUR = 3_600_000_000


def make_pools(run: RunContext, resource: Resource) -> list[Staffing]:
    """Adds the resource's pools to the run context, and returns the staffing of each."""
    context, name, registry, features = BuildContext.of(run, resource), resource.name, run.registry, run.features
    usage, requests = run.visits(name), run.requests(name)
    per_use, per_hour, wage = (context.number(field) for field in ("cost_per_use", "cost_per_hour", "wage"))
    overtime_wage = wage if resource.overtime_wage is None else context.number("overtime_wage")
    staffings, number = [], len(run.pools.keys() - {name})
    fleet = make_fleet(context) if name in features.fleets else None
    for part in [context, *context.items("allocations")]:
        label = name if part is context else f"{name} ({part.value('lane')})"
        own_usage = VisitStatistics(registry, MILLIONTHS, usage) if resource.allocations else usage
        own_requests = VisitStatistics(registry, 1.0, requests) if resource.allocations else requests
        discipline, enforces_order = part.discipline(), part.value("enforce_order")
        pool = Pool(registry, name, label, discipline, enforces_order, own_usage, own_requests, run.staffed(name))
        pool.resource_number = number
        pool.cost_per_use, pool.cost_per_tick = per_use, per_hour / _HOUR
        pool.wage_per_tick, pool.overtime_wage_per_tick = wage / _HOUR, overtime_wage / _HOUR
        if name in features.told_apart:
            pool.units = Units(pool, registry, context.site(), run.units)
            pool.units.fleet = fleet
        pool.is_plain = not (per_use or per_hour or wage or features.follows_units or name in features.remembered)
        units, calendar = part.optional("units") or part.constant("units", resource.own_units), part.calendar()
        staffing = Staffing(pool, units, calendar, resource.at_shift_end == "suspend", resource.category == "machine")
        if features.preempts or (staffing.suspends and staffing.varies()):
            pool.allow_interruptions(run.fifo)
        if features.follows_units and staffing.varies():
            pool.holdings = {}
        if resource.at_shift_end == "stay" and calendar:
            staffing.staying_on = StayingOn(pool, context.optional("stay_while"), context.optional("max_overtime"))
        if resource.late_breaks and calendar:
            staffing.late_breaks, pool.is_plain = LateBreaks(pool, calendar), False
        pool.discipline.watch(pool)
        run.pools[name].append(pool)
        staffings.append(staffing)
    return staffings


def add_failures(run: RunContext, resource: Resource) -> None:
    for context in BuildContext.of(run, resource).items("failures"):
        failure = Failure(context, make_side_task_flow(context, "repair", context.value("priority")))
        for pool in run.pools[resource.name]:
            assert pool.units is not None
            pool.units.failures.append(failure)
            pool.units.counts_pieces |= failure.by_count


def watch_for_end_of_stay(run: RunContext, staying_on: StayingOn) -> None:
    """Has a pool's stay after its shift tested whenever the need for it may have ended."""
    if staying_on.condition is not None:
        staying_on.condition.watch(staying_on)
        return
    pool = staying_on.pool
    for declared in run.model.blocks:
        if isinstance(declared, blocks.Activity) and declared.capacity is not None:
            activity = run.blocks[declared.name]
            assert isinstance(activity, Activity)
            is_plain = type(activity.input_queue) is InputQueue and activity.calendar is None
            if is_plain and any(pool.resource in resources_of(run.model, each) for each in declared.resources):
                staying_on.input_queues.append((activity.waiting, activity.request_template))
    levels = (pool.requests, *map(run.stock, run.materials), *(level for level, _ in staying_on.input_queues))
    for signal in (*levels, *map(run.staffed, run.pools)):
        signal.watch(staying_on)
