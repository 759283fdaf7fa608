"""Breakdowns and maintenance whose settings cannot work together."""

from collections.abc import Iterator

from modeler.model.checks.faults import error, setting, warning
from modeler.model.checks.known_names import KnownNames
from modeler.model.edits.elements import Names, added
from modeler.model.elements.blocks import Activity, Sink
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Resource
from modeler.model.equipment import resources_that_scrap
from modeler.model.fields import Path
from modeler.model.fixed_values import fixed
from modeler.model.model import Model
from modeler.model.problems import Fix, Problem

_SINK_DISTANCE = 120


def problems(known: KnownNames) -> Iterator[Problem]:
    model = known.model
    for resource in model.resources:
        yield from _stop_problems(model, resource)
    if any(failure.scraps for resource in model.resources for failure in resource.failures):
        for block in model.blocks:
            if isinstance(block, Activity):
                yield from _missing_outlet(model, block)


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
    if resources and not any(flow.outlet == "scrapped" for flow in model.flows_from[activity.name]):
        name = resources[0].name
        waiting: dict[str | None, dict[Path, str]] = {
            each.id: {("failures", i, "in_progress"): "wait" for i, stop in enumerate(each.failures) if stop.scraps}
            for each in resources
        }
        yield error(
            activity,
            ("resources",),
            f'Tokens whose work is scrapped when "{name}" stops need a flow from the "scrapped" outlet.',
            _scrap_sink(activity),
            setting("Let work wait for the repair", waiting),
        )


def _scrap_sink(activity: Activity) -> Fix:
    def apply(model: Model) -> Model:
        below = activity.position and (activity.position[0], activity.position[1] + _SINK_DISTANCE)
        sink = Names(model).fresh(Sink(name="Scrapped", position=below, page=activity.page))
        return added(model, sink, Flow(from_=activity.name, to=sink.name, outlet="scrapped"))

    return Fix("Add a sink for them", apply)
