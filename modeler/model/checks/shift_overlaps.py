"""Shifts that never end though staff are to stay on, and resources that work needs but that never meet."""

from collections.abc import Iterable, Iterator

from modeler.model.acquired_units import AcquiredUnits
from modeler.model.checks.faults import quoted, setting, warning
from modeler.model.checks.known_names import KnownNames
from modeler.model.checks.shifts import schedules_of
from modeler.model.elements.base import Element, Request
from modeler.model.elements.blocks import Acquire, Activity
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Resource
from modeler.model.fields import Path
from modeler.model.model import Model
from modeler.model.opening_times import opening_times
from modeler.model.problems import Problem
from modeler.model.shift_overlap import ShiftOverlap


def problems(known: KnownNames) -> Iterator[Problem]:
    """The warnings for a model that has no errors."""
    model = known.model
    if model.schedules:
        yield from _endless_days(model)
    if len(model.schedules) > 1:
        yield from _never_together(model)


def _endless_days(model: Model) -> Iterator[Problem]:
    for resource in model.resources:
        names = schedules_of(resource)
        if resource.at_shift_end == "stay" and all(_never_closes(model, name) for name in names):
            message = (
                f"Nobody stays on, because {quoted(names[:1])} runs round the clock and so no day ends. To have each"
                " shift finish its work as overtime, mark the periods as handovers."
            )
            removal: dict[Path, str | None] = {("stay_while",): None, ("max_overtime",): None}
            fix = setting("Finish the work in hand", {resource.id: {("at_shift_end",): "finish", **removal}})
            yield warning(resource, ("at_shift_end",), message, fix)


def _never_closes(model: Model, name: str) -> bool:
    return next(opening_times(model, name), (0, 0))[1] == float("inf")


def _never_together(model: Model) -> Iterator[Problem]:
    overlap, acquired = ShiftOverlap(model), AcquiredUnits(model)
    for element, path, names in _needs(model, acquired):
        resources = (each for name in names if isinstance(each := model.by_name.get(name), Resource))
        lane = getattr(element, "lane", None)
        if apart := overlap.never_together((each.name, each.pool_for(lane).schedule) for each in resources):
            message = f"This is never done: it needs {quoted(apart, ' and '.join)}, whose shifts never overlap."
            yield warning(element, path, message)


def _needs(model: Model, acquired: AcquiredUnits) -> Iterator[tuple[Element, Path, list[str]]]:
    """Each piece of work, with the resources that it must have at the same time."""
    for step in (*model.blocks, *model.flows):
        if isinstance(step, Activity):
            held = [name for name in acquired.held_at(step.name) if _goes_home(model, name)] if step.duration else []
            changeover = step.setup.resources if step.setup else ()
            yield step, ("resources",), [*_named((*step.resources, *changeover)), *held]
        elif isinstance(step, Acquire | Flow):
            yield step, ("resources",), _named(step.resources)
    for resource in model.resources:
        for index, stop in enumerate(resource.failures):
            yield resource, ("failures", index, "resources"), _named(stop.resources)


def _goes_home(model: Model, name: str) -> bool:
    resource = model.by_name.get(name)
    return isinstance(resource, Resource) and resource.at_shift_end == "suspend" and not resource.allocations


def _named(requests: Iterable[Request]) -> list[str]:
    return [request.resource for request in requests if request.resource and request.units != 0]
