"""Breakdowns and maintenance whose settings cannot work together."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from modeler.model.acquired_units import AcquiredUnits
from modeler.model.checks.faults import error, setting, warning
from modeler.model.checks.known_names import KnownNames
from modeler.model.edits.elements import Names, added
from modeler.model.elements.blocks import Activity, Block, Release, Sink
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Resource
from modeler.model.equipment import resources_that_scrap
from modeler.model.fields import Path
from modeler.model.fixed_values import fixed
from modeler.model.model import Model
from modeler.model.problems import Fix, Problem

_SINK_DISTANCE = 120
_MOST_CHOICES = 6


def problems(known: KnownNames) -> Iterator[Problem]:
    model = known.model
    for resource in model.resources:
        yield from _stop_problems(model, resource)
    if any(failure.scraps for resource in model.resources for failure in resource.failures):
        for block in model.blocks:
            if isinstance(block, Activity):
                yield from _missing_outlet(model, block)
    if stopping := [resource for resource in model.resources if resource.failures]:
        acquired = AcquiredUnits(model)
        for resource in stopping:
            yield from _ignored_scrap(model, resource, acquired)
            yield from _put_off_for_ever(resource, acquired)


def _stop_problems(model: Model, resource: Resource) -> Iterator[Problem]:
    for index, stop in enumerate(resource.failures):
        if stop.is_at_fixed_intervals and (repair := fixed(model, stop.repair)) >= (every := fixed(model, stop.every)):
            message = (
                f"It is due every {every:g} and takes {repair:g}, so the unit would never work again. "
                "Planned maintenance by the clock must be shorter than the time from one start to the next."
            )
            yield error(resource, ("failures", index, "repair"), message)
        if stop.basis == "count" and stop.in_progress in ("scrap", "move"):
            path = ("failures", index, "in_progress")
            message = f"A stop by count comes when a piece is finished, so there is no work to {stop.in_progress}."
            yield warning(resource, path, message, setting("Remove it", {resource.id: {path: "wait"}}))


def _missing_outlet(model: Model, activity: Activity) -> Iterator[Problem]:
    resources = resources_that_scrap(model, activity)
    if resources and not _has_scrap_flow(model, activity):
        name = resources[0].name
        yield error(
            activity,
            ("resources",),
            f'Tokens whose work is scrapped when "{name}" stops need a flow from the "scrapped" outlet.',
            Fix("Add a sink for them", partial(_with_scrap_sink, activity, False)),
            _waiting_instead(resources),
        )


def _ignored_scrap(model: Model, resource: Resource, acquired: AcquiredUnits) -> Iterator[Problem]:
    """The holder of an acquired unit is scrapped only at an activity that has a flow for it."""
    index = next((at for at, stop in enumerate(resource.failures) if stop.scraps), None)
    steps = [] if index is None else acquired.activities_holding(resource.name)
    if index is not None and steps and not any(step.suspendable and _has_scrap_flow(model, step) for step in steps):
        message = (
            "Nothing is scrapped while it is acquired: its holder waits for the repair. Draw a flow from the"
            ' "scrapped" outlet of each step at which a stop spoils the work, and lead it to a Release block.'
            " Such a step must be one that may be interrupted."
        )
        choices = [step for step in steps if step.suspendable and step.duration][:_MOST_CHOICES]
        fixes = (Fix(f'Scrap the work at "{step.name}"', partial(_with_scrap_sink, step, True)) for step in choices)
        yield warning(resource, ("failures", index, "in_progress"), message, *fixes, _waiting_instead([resource]))


def _put_off_for_ever(resource: Resource, acquired: AcquiredUnits) -> Iterator[Problem]:
    for index, stop in enumerate(resource.failures):
        if stop.in_progress == "finish" and acquired.is_never_released(resource.name):
            path = ("failures", index, "in_progress")
            message = "It never comes on an acquired unit: it waits for the release, and none follows."
            fix = setting("Let work wait for the repair", {resource.id: {path: "wait"}})
            yield warning(resource, path, message, fix)


def _has_scrap_flow(model: Model, activity: Activity) -> bool:
    return any(flow.outlet == "scrapped" for flow in model.flows_from[activity.name])


def _waiting_instead(resources: list[Resource]) -> Fix:
    changes: dict[str | None, dict[Path, str]] = {
        each.id: {("failures", i, "in_progress"): "wait" for i, stop in enumerate(each.failures) if stop.scraps}
        for each in resources
    }
    return setting("Let work wait for the repair", changes)


def _with_scrap_sink(activity: Activity, releases: bool, model: Model) -> Model:
    """Adds a way from the activity's scrapped outlet to a new sink below it, perhaps through a Release block."""
    blocks = [Release(name="Release scrap")] if releases else []
    last: Block = activity
    for new in (*blocks, Sink(name="Scrapped")):
        below = last.position and (last.position[0], last.position[1] + _SINK_DISTANCE)
        block = Names(model).fresh(replace(new, position=below, page=activity.page))
        flow = Flow(from_=last.name, to=block.name, outlet="scrapped" if last is activity else "out")
        model, last = added(model, block, flow), block
    return model
