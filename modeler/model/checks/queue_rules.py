"""An activity's queue rule orders only its input queue, and not the tokens that wait for its resources or materials."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from modeler.expressions.parser import ExpressionError, parse_queue_rule
from modeler.model.checks.faults import quoted, setting, warning
from modeler.model.checks.known_names import KnownNames, requested
from modeler.model.elements.blocks import Activity
from modeler.model.elements.resources import Allocation, Material, Resource
from modeler.model.fields import Path
from modeler.model.fixed_values import fixed
from modeler.model.model import Model
from modeler.model.problems import Problem

_FIFO = "fifo"


class Queue(NamedTuple):
    """The queue of a pool or a material."""

    asset: Resource | Material
    path: Path
    """Leads from the asset to `part`."""
    part: Resource | Allocation | Material
    """What has the queue's rule and its `enforce_order`."""


def queues_of(model: Model, names: Iterable[str], lane: str | None) -> Iterator[Queue]:
    """The queues in which work in this lane waits for the named resources and materials. Other names are skipped."""
    for asset in map(model.by_name.get, dict.fromkeys(names)):
        if isinstance(asset, Resource) and isinstance(pool := asset.pool_for(lane), Allocation):
            yield Queue(asset, ("allocations", asset.allocations.index(pool)), pool)
        elif isinstance(asset, Resource | Material):
            yield Queue(asset, (), asset)


def problems(known: KnownNames) -> Iterator[Problem]:
    for block in known.model.blocks:
        if isinstance(block, Activity) and block.queue != _FIFO and order_of(block.queue) != order_of(_FIFO):
            yield from _ignored_rule(known.model, block)


def order_of(rule: str) -> object:
    """What a queue rule means, so that two spellings of one rule compare equal."""
    try:
        parsed = parse_queue_rule(rule)
    except ExpressionError:
        return rule
    return parsed.last_first, tuple((key.tree, key.descending) for key in parsed.keys)


def _ignored_rule(model: Model, activity: Activity) -> Iterator[Problem]:
    named = list(dict.fromkeys(requested(activity.resources)))
    if activity.capacity is None and not activity.collect and not activity.setup:
        named += dict.fromkeys(portion.material for portion in activity.consumes)
    queues = list(queues_of(model, named, activity.lane))
    others = [each for each in queues if order_of(each.part.queue) != order_of(activity.queue)]
    changes: dict[str | None, dict[Path, Any]] = {q.asset.id: {(*q.path, "queue"): activity.queue} for q in others}
    names = quoted((each.asset.name for each in others), " and ".join)
    if any(each.path for each in others):
        names += f' in the lane "{activity.lane}"'
    removal: dict[str | None, dict[Path, Any]] = {activity.id: {("queue",): _FIFO}}
    if activity.capacity is not None or activity.collect:
        if any(isinstance(q.asset, Resource) and _has_more_places(model, activity, q.asset) for q in others):
            message = f"This queue rule orders only the wait for a place. Tokens that have one then wait for {names}"
            fix = setting(f"Give the rule to {names} too", changes)
            yield warning(activity, ("queue",), f"{message}, first come, first served.", fix)
    elif others:
        message = f"This queue rule has no effect: tokens here wait only for {names}, whose own rule applies."
        yield warning(activity, ("queue",), message, setting(f"Move the rule to {names}", changes | removal))
    elif not activity.resources and not queues:
        message = "This queue rule has no effect: without a capacity, no token waits for a place here."
        yield warning(activity, ("queue",), message, setting("Remove it", removal))
    elif not queues or len(queues) < len(named):
        message = "This queue rule has no effect: tokens here wait only for a resource. Give the rule to the resources."
        yield warning(activity, ("queue",), message, None)


def _has_more_places(model: Model, activity: Activity, resource: Resource) -> bool:
    """Whether several tokens can have a place and still wait for a resource that has no rule of its own."""
    pool = resource.pool_for(activity.lane)
    request = next((each for each in activity.resources if each.resource == resource.name), None)
    if activity.capacity is None or request is None or pool.schedule or order_of(pool.queue) != order_of(_FIFO):
        return False
    units = fixed(model, pool.units if isinstance(pool, Allocation) else resource.own_units)
    return (fixed(model, activity.capacity) - 1) * fixed(model, request.units) > units
