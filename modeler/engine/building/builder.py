"""Builds a run, in the order in which its parts depend on each other, and sets it going."""

from modeler.engine.blocks.activity.activity import Activity
from modeler.engine.blocks.base import Station
from modeler.engine.blocks.instant import Sink
from modeler.engine.blocks.source import Source
from modeler.engine.building.assets import make_calendar, make_pools, make_zone
from modeler.engine.building.blocks import make_block, make_errand_way
from modeler.engine.building.build_context import Scope
from modeler.engine.building.expression_compiler import Compiler
from modeler.engine.building.flows import connect_blocks
from modeler.engine.building.run_context import Plan
from modeler.engine.calendars import Timetable
from modeler.engine.errors import Site
from modeler.engine.resources.failures import Failure
from modeler.engine.resources.materials import Material
from modeler.engine.resources.staffing import Staffing
from modeler.engine.run_control import StopCondition, WarmUp
from modeler.engine.statistics.grouped_tallies import Figure, Target
from modeler.engine.zones.zone import Zone
from modeler.expressions.parser import parse
from modeler.model.checks.periods import period_problems
from modeler.model.elements.resources import Resource
from modeler.model.elements.run_settings import ServiceLevel


def build(plan: Plan) -> None:
    model = plan.model
    for problem in period_problems(model):  # A scenario may have given them other values than were checked.
        raise Site(problem.element, problem.element_id, problem.path).error(problem.message)
    plan.calendars.update((schedule.name, make_calendar(plan, schedule)) for schedule in model.schedules)
    plan.materials.update((material.name, Material(Scope.of(plan, material))) for material in model.materials)
    staffings = [staffing for resource in model.resources for staffing in make_pools(plan, resource)]
    plan.zones.update((zone.name, make_zone(Scope.of(plan, zone), at)) for at, zone in enumerate(model.zones))
    plan.blocks.update((block.name, make_block(Scope.of(plan, block))) for block in model.blocks)
    connect_blocks(plan)
    for resource in model.resources:
        _add_failures(plan, resource)
    for level in model.service_levels:
        _add_service_level(plan, level)
    for block in (*plan.blocks.values(), *plan.timed_flows.values()):
        if isinstance(block, Activity) and not block.wait.detailed:
            block.wait_account = block.wait.account
    if model.run.stop_when is not None:
        condition = Compiler(plan, Site(path=("run", "stop_when"))).formula(parse(model.run.stop_when))
        plan.stop_condition = StopCondition(plan.kernel, condition)
    for name, roster in plan.rosters.items():
        if isinstance(place := plan.zones.get(name) or plan.blocks.get(name), Zone | Station):
            place.roster = roster
    _begin(plan, staffings)


def _add_failures(plan: Plan, resource: Resource) -> None:
    for failure in Scope.of(plan, resource).items("failures"):
        way = make_errand_way(failure, "repair", failure.value("priority"))
        shared = Failure(failure.formula("every"), failure.value("basis") == "busy", way)
        for pool in plan.pools[resource.name]:
            assert pool.units is not None
            pool.units.failures.append(shared)


def _add_service_level(plan: Plan, level: ServiceLevel) -> None:
    met = plan.service_levels[level.name] = plan.figure(1.0)
    _figure_named(plan, level.of).judge_by(Target(Scope.of(plan, level).formula("within"), met))


def _figure_named(plan: Plan, name: str) -> Figure:
    block = plan.blocks.get(name)
    if isinstance(block, Activity):
        return block.wait
    return block.cycle_time if isinstance(block, Sink) else plan.tallies[name]


def _begin(plan: Plan, staffings: list[Staffing]) -> None:
    if plan.model.run.warmup:
        WarmUp(plan.ledger).plan(plan.ticks(plan.model.run.warmup))
    Timetable(plan.kernel, list(plan.calendars.values())).begin()
    for material in plan.materials.values():
        material.begin()
    for staffing in staffings:
        staffing.begin()
        plan.waiters.append(staffing.pool)
    for zone in plan.zones.values():
        for constraint in zone.admission.constraints:
            constraint.evaluate()
    for block in plan.blocks.values():
        if isinstance(block, Source):
            block.begin()
            plan.waiters.append(block.arrivals)
    if plan.stop_condition:
        plan.stop_condition.condition.watch(plan.stop_condition)
        plan.stop_condition.wake()
