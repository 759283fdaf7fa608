"""Builds a run, in the order in which its parts depend on each other, and sets it going."""

from modeler.engine.blocks.base import Station, WorkStation
from modeler.engine.blocks.measured_station import MeasuredStation
from modeler.engine.blocks.sink import Sink
from modeler.engine.blocks.source import Source
from modeler.engine.building.assets import make_calendar, make_material, make_zone
from modeler.engine.building.blocks import make_block
from modeler.engine.building.build_context import BuildContext
from modeler.engine.building.calls import connect_calls
from modeler.engine.building.expression_compiler import Compiler
from modeler.engine.building.flows import connect_blocks
from modeler.engine.building.open_hours import follow_open_hours
from modeler.engine.building.pulls import connect_pulls
from modeler.engine.building.resources import add_failures, make_pools, watch_for_end_of_stay
from modeler.engine.building.run_context import RunContext
from modeler.engine.calendars import ShiftChanges
from modeler.engine.errors import Site
from modeler.engine.resources.staffing import Staffing
from modeler.engine.run_control import StopCondition, WarmUp
from modeler.engine.statistics.grouped_tallies import GroupedTally, ServiceTarget
from modeler.engine.zones.zone import Zone
from modeler.expressions.parser import parse
from modeler.model.checks.periods import period_problems
from modeler.model.elements.run_settings import ServiceLevel


def build(run: RunContext) -> None:
    model = run.model
    for problem in period_problems(model):  # A scenario may have given them other values than were checked.
        raise Site(problem.element, problem.element_id, problem.path).error(problem.message)
    run.calendars.update((schedule.name, make_calendar(run, schedule)) for schedule in model.schedules)
    run.materials.update((material.name, make_material(BuildContext.of(run, material))) for material in model.materials)
    staffings = [staffing for resource in model.resources for staffing in make_pools(run, resource)]
    run.zones.update((zone.name, make_zone(BuildContext.of(run, zone), at)) for at, zone in enumerate(model.zones))
    run.blocks.update((block.name, make_block(BuildContext.of(run, block))) for block in model.blocks)
    connect_blocks(run)
    connect_calls(run)
    connect_pulls(run)
    for resource in model.resources:
        add_failures(run, resource)
    for level in model.service_levels:
        _add_service_level(run, level)
    if model.run.stop_when is not None:
        condition = Compiler(run, Site(path=("run", "stop_when"))).formula(parse(model.run.stop_when))
        run.stop_condition = StopCondition(run.kernel, condition)
    for name, roster in run.rosters.items():
        if isinstance(place := run.zones.get(name) or run.blocks.get(name), Zone | Station):
            place.roster = roster
    follow_open_hours(run)
    _begin(run, staffings)


def _add_service_level(run: RunContext, level: ServiceLevel) -> None:
    met = run.service_levels[level.name] = run.figure(1.0)
    context, figures = (
        BuildContext.of(run, level),
        [_figure_named(run, name) for name in run.copies.names.get(level.of, [level.of])],
    )
    is_recorded = figures[0] is run.tallies.get(level.of)
    target = ServiceTarget(context.formula("within"), met, context.calendar(), is_recorded)
    for figure in figures:
        figure.judge_by(target)


def _figure_named(run: RunContext, name: str) -> GroupedTally:
    block = run.blocks.get(name)
    if isinstance(block, WorkStation):
        return block.wait
    if isinstance(block, MeasuredStation):
        if block.wait is None:
            block.wait = run.figure(run.ticks_per_unit)
        return block.wait
    return block.cycle_time if isinstance(block, Sink) else run.tallies[name]


def _begin(run: RunContext, staffings: list[Staffing]) -> None:
    if run.model.run.warmup:
        WarmUp(run.registry).schedule(run.ticks(run.model.run.warmup))
    ShiftChanges(run.kernel, list(run.calendars.values())).begin()
    for material in run.materials.values():
        material.begin()
    for staffing in staffings:
        staffing.begin()
        run.waiters.append(staffing.pool)
        if staffing.staying_on is not None:
            watch_for_end_of_stay(run, staffing.staying_on)
    for zone in run.zones.values():
        for constraint in zone.admission.constraints:
            constraint.evaluate()
    for block in run.blocks.values():
        if isinstance(block, Source):
            block.begin()
            run.waiters.append(block.arrivals)
    if run.dispatcher:
        run.waiters.append(run.dispatcher)
    if run.stop_condition:
        run.stop_condition.condition.watch(run.stop_condition)
        run.stop_condition.wake()
