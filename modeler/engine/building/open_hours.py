"""Works out which schedules make the open hours of each activity, resource and zone."""

from collections import defaultdict

from modeler.engine.building.run_context import RunContext
from modeler.engine.statistics.open_hours import OpenHours
from modeler.model.elements.blocks import Activity, Source
from modeler.model.elements.resources import Resource

Hours = frozenset[frozenset[str]]
"""Groups of schedules. It is open when each group has one that is; so always, if there are none."""


def follow_open_hours(run: RunContext) -> None:
    """An element without schedules of its own has those of the work that it serves, or else those of the arrivals."""
    model = run.model
    if not model.schedules:
        return
    of_arrivals = _any_of([block.hours for block in model.blocks if isinstance(block, Source) and block.counted])
    shifts = {resource.name: _shifts_of(resource) for resource in model.resources}
    hours: dict[str, Hours] = {zone.name: of_arrivals for zone in model.zones}
    served: dict[str, set[Hours]] = defaultdict(set)
    for block in model.blocks:
        if isinstance(block, Activity):
            needed = [request.resource for request in block.resources if request.resource in shifts]
            own = _any_of([block.schedule]) | _any_of([getattr(block.collect, "schedule", None)])
            own = own.union(*(shifts[name] for name in needed)) or of_arrivals
            if block.capacity is not None:
                hours[block.name] = own
            for name in needed:
                served[name].add(own)
    for name, own in shifts.items():
        hours[name] = own or (served[name].pop() if len(served[name]) == 1 else of_arrivals)
    made: dict[Hours, OpenHours] = {}
    for name, own in hours.items():
        if own:
            if own not in made:
                made[own] = OpenHours(run.registry, [[run.calendars[each] for each in sorted(group)] for group in own])
            run.open_hours[name] = made[own]
            for level in (run.waiting(name) if name in run.blocks else run.requests(name), run.visits(name)):
                made[own].follow(level)


def _any_of(schedules: list[str | None]) -> Hours:
    """The hours when any of these is open. None stands for always."""
    return frozenset([frozenset(filter(None, schedules))] if schedules and all(schedules) else [])


def _shifts_of(resource: Resource) -> Hours:
    own = [resource.schedule] if resource.own_units != 0 or not resource.allocations else []
    return _any_of([*own, *(allocation.schedule for allocation in resource.allocations)])
