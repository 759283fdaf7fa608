"""Works out which schedules make the open hours of each activity, resource and zone."""

from collections import defaultdict
from collections.abc import Iterable

from modeler.engine.building.run_context import RunContext
from modeler.engine.statistics.levels import Level
from modeler.engine.statistics.open_hours import OpenHours
from modeler.model.elements.base import Request
from modeler.model.elements.blocks import Acquire, Activity, Source, Transport
from modeler.model.elements.resources import Resource
from modeler.model.equipment import resources_of

Hours = frozenset[frozenset[str]]
"""Groups of schedules. It is open when each group has one that is; so always, if there are none."""

_ALWAYS: Hours = frozenset()


def follow_open_hours(run: RunContext) -> None:
    """Work without schedules has those of the arrivals. A resource is open when any work that it serves is."""
    model = run.model
    if not model.schedules:
        return
    of_arrivals = _any_of([block.hours for block in model.blocks if isinstance(block, Source) and block.counted])
    shifts = {resource.name: _shifts_of(resource) for resource in model.resources}
    of_work = {
        block.name: _hours_of(run, block, shifts)
        for block in model.blocks
        if isinstance(block, Activity | Acquire | Transport)
    }
    hours = {zone.name: {of_arrivals} for zone in model.zones}
    for block in model.blocks:
        if isinstance(block, Activity) and block.capacity is not None:
            hours[block.name] = {of_work[block.name] or of_arrivals}
    served = _served(run, shifts, of_work)
    for name, own in shifts.items():
        hours[name] = {(own | each) or of_arrivals for each in served[name] or [_ALWAYS]}
    made: dict[frozenset[Hours], OpenHours] = {}
    for name, alternatives in hours.items():
        key = frozenset(each for each in alternatives if not any(other < each for other in alternatives))
        if _ALWAYS not in key:
            if key not in made:
                calendars = [[[run.calendars[one] for one in sorted(group)] for group in each] for each in key]
                made[key] = OpenHours(run.registry, calendars)
            run.open_hours[name] = made[key]
            levels = [run.waiting(name) if name in run.blocks else run.requests(name), run.visits(name)]
            if name in shifts and key != {shifts[name]}:
                run.offered_when_closed.add(name)
                levels += _state_levels(run, name)
            for level in dict.fromkeys(levels):
                made[key].follow(level)


def _served(run: RunContext, shifts: dict[str, Hours], of_work: dict[str, Hours]) -> dict[str, set[Hours]]:
    """For each resource, the hours of each kind of work that it is requested for."""
    model, served = run.model, defaultdict[str, set[Hours]](set)

    def serve(requests: Iterable[Request], hours: Hours) -> None:
        for request in requests:
            for name in resources_of(model, request):
                served[name].add(hours)

    for block in model.blocks:
        if isinstance(block, Activity):
            serve((*block.resources, *(block.setup.resources if block.setup else ())), of_work[block.name])
        elif isinstance(block, Transport):
            serve(block.resources, of_work[block.name])
        elif isinstance(block, Acquire):
            for name in (name for request in block.resources for name in resources_of(model, request)):
                served[name] |= {of_work[block.name] | each for each in _attended(run, name, of_work) or [_ALWAYS]}
    repairs = (stop.resources for resource in model.resources for stop in resource.failures)
    for requests in (*(flow.resources for flow in model.flows), *repairs):
        serve(requests, _of_requests(run, requests, shifts))
    return served


def _attended(run: RunContext, name: str, of_work: dict[str, Hours]) -> set[Hours]:
    """The hours of the steps that an acquired machine goes through. It cannot go on for long without them."""
    resource = run.model.by_name[name]
    assert isinstance(resource, Resource)
    is_machine = resource.category == "machine" or (resource.category is None and resource.outages)
    steps = run.features.acquired.activities_holding(name) if is_machine else ()
    return {of_work[step.name] for step in steps} - {_ALWAYS}


def _hours_of(run: RunContext, block: Activity | Acquire | Transport, shifts: dict[str, Hours]) -> Hours:
    hours = _of_requests(run, block.resources, shifts)
    if isinstance(block, Activity):
        hours |= _any_of([block.schedule]) | _any_of([getattr(block.collect, "schedule", None)])
    return hours


def _of_requests(run: RunContext, requests: Iterable[Request], shifts: dict[str, Hours]) -> Hours:
    """The hours in which each request has one of its alternatives on shift."""
    options = ([shifts[name] for name in resources_of(run.model, request)] for request in requests)
    return frozenset(
        frozenset(name for hours in each for group in hours for name in group) for each in options if each and all(each)
    )


def _state_levels(run: RunContext, resource: str) -> list[Level]:
    levels: list[Level] = []
    for pool in run.pools[resource]:
        levels += (pool.usage, pool.offered, pool.overtime, pool.down, pool.maintenance, *pool.in_state)
        levels += [pool.units.awaiting_repair] if pool.units else []
    return levels


def _any_of(schedules: list[str | None]) -> Hours:
    """The hours when any of these is open. None stands for always."""
    return frozenset([frozenset(filter(None, schedules))] if schedules and all(schedules) else [])


def _shifts_of(resource: Resource) -> Hours:
    own = [resource.schedule] if resource.own_units != 0 or not resource.allocations else []
    return _any_of([*own, *(allocation.schedule for allocation in resource.allocations)])
