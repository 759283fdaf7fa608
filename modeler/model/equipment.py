"""What a model's defaults for changeovers, blocking and costs come to. The engine, checks and forms all ask here."""

from functools import cache

from modeler.model.elements.base import Element, Request
from modeler.model.elements.blocks import Acquire, Activity
from modeler.model.elements.resources import Resource
from modeler.model.fields import Money, Part, fields_of
from modeler.model.model import Model

PLACES = "places"
"""The value of a changeover's `on` that stands for the activity's places."""


def resources_of(model: Model, request: Request) -> list[str]:
    """The names of all the resources that a request may get."""
    if request.resource is None and not request.any_of and request.same_as is not None:
        return resources_remembered_as(model, request.same_as)
    if request.resource is None:
        return list(request.any_of)
    if isinstance(model.by_name.get(request.resource), Resource):
        return [request.resource]
    return [resource.name for resource in model.resources]


def resources_remembered_as(model: Model, label: str) -> list[str]:
    """The resources that a unit which is remembered under this label may belong to."""
    works = (*(block for block in model.blocks if isinstance(block, Activity | Acquire)), *model.flows)
    origins = (
        each for work in works for each in work.resources if each.as_ == label and (each.resource or each.any_of)
    )
    return list(dict.fromkeys(name for request in origins for name in resources_of(model, request)))


def resources_acquired(model: Model) -> list[str]:
    """The names of all the resources that an Acquire block may get."""
    requests = (request for block in model.blocks if isinstance(block, Acquire) for request in block.resources)
    return list(dict.fromkeys(name for request in requests for name in resources_of(model, request)))


def _got_only_by(model: Model, activity: Activity, request: Request) -> list[str]:
    """What a request may get. One that names its resource by an expression is taken to mean none that the rest name."""
    if request.resource is None or request.resource in model.by_name:
        return resources_of(model, request)
    named = {name for other in activity.resources for name in (other.resource, *other.any_of)}
    return [name for name in resources_of(model, request) if name not in named]


def sets_up_places(activity: Activity) -> bool:
    """Whether the activity's changeover is of its places, not of a resource's units."""
    on = activity.setup and activity.setup.on
    return activity.capacity is not None and on in (None, PLACES)


def resources_set_up(model: Model, activity: Activity) -> list[str]:
    """The resources whose units the activity's changeover may set up. Empty if it sets up places, or is ambiguous.

    Naming one resource of a request's alternatives, or the request's expression, stands for whichever it gets.
    """
    if activity.setup is None or sets_up_places(activity):
        return []
    on, requests = activity.setup.on, activity.resources
    if on is None:
        return resources_of(model, requests[0]) if len(requests) == 1 else []
    for request in requests:
        if on == request.resource or on in request.any_of:
            return _got_only_by(model, activity, request)
    return [on] if isinstance(model.by_name.get(on), Resource) else []


def resources_kept_if_blocked(model: Model, activity: Activity) -> set[str]:
    """The resources that a finished token keeps while it waits for output from this activity."""
    if not activity.wait_for_output:
        return set()
    following = [model.by_name.get(flow.to) for flow in model.flows_from[activity.name] if flow.outlet == "out"]
    requests = [request for block in following if isinstance(block, Activity) for request in block.resources]
    needed_next = {name for request in requests for name in (request.resource, *request.any_of) if name}
    kept: set[str] = set()
    by_default: set[str] = set()
    for request in activity.resources:
        if request.keep_if_blocked:
            kept.update(_got_only_by(model, activity, request))
        elif request.keep_if_blocked is None and activity.capacity is None and request.resource not in needed_next:
            by_default.update(set(_got_only_by(model, activity, request)) - needed_next)
    categories = {name: getattr(model.by_name.get(name), "category", None) for name in kept | by_default}
    has_machine = "machine" in categories.values()
    return kept | {name for name in by_default if not (has_machine and categories[name] == "people")}


def resources_that_scrap(model: Model, activity: Activity) -> list[Resource]:
    """The resources whose stops can send the activity's tokens out by the scrapped outlet."""
    if not activity.suspendable:
        return []
    names = dict.fromkeys(name for request in activity.resources for name in resources_of(model, request))
    used = (model.by_name.get(name) for name in names)
    return [each for each in used if isinstance(each, Resource) and any(stop.scraps for stop in each.failures)]


def has_costs(model: Model) -> bool:
    """Whether anything in the model costs money."""
    return any(map(costs_money, model.elements()))


def costs_money(element: Element) -> bool:
    return any(getattr(element, name) for name in _money_fields(type(element)))


@cache
def _money_fields(kind: type[Part]) -> list[str]:
    return [field.name for field in fields_of(kind) if field.mark(Money)]
