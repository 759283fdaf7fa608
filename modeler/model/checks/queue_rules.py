"""An activity's queue rule orders only its input queue, and not the tokens that wait for its resources."""

from collections.abc import Iterator
from typing import Any

from modeler.expressions.parser import ExpressionError, parse_queue_rule
from modeler.model.checks.faults import quoted, setting, warning
from modeler.model.checks.known_names import KnownNames, requested
from modeler.model.elements.blocks import Activity
from modeler.model.elements.resources import Allocation, Resource
from modeler.model.fields import Path
from modeler.model.fixed_values import fixed
from modeler.model.model import Model
from modeler.model.problems import Problem

_FIFO = "fifo"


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
    named = [model.by_name.get(name) for name in dict.fromkeys(requested(activity.resources))]
    resources = [resource for resource in named if isinstance(resource, Resource)]
    others = [each for each in resources if order_of(each.pool_for(activity.lane).queue) != order_of(activity.queue)]
    changes: dict[str | None, dict[Path, Any]] = {
        each.id: {_rule_path(each, activity.lane): activity.queue} for each in others
    }
    names = quoted((each.name for each in others), " and ".join)
    if any(isinstance(each.pool_for(activity.lane), Allocation) for each in others):
        names += f' in the lane "{activity.lane}"'
    removal: dict[str | None, dict[Path, Any]] = {activity.id: {("queue",): _FIFO}}
    if activity.capacity is not None or activity.collect:
        if any(_has_more_places(model, activity, resource) for resource in others):
            message = f"This queue rule orders only the wait for a place. Tokens that have one then wait for {names}"
            fix = setting(f"Give the rule to {names} too", changes)
            yield warning(activity, ("queue",), f"{message}, first come, first served.", fix)
    elif others:
        message = f"This queue rule has no effect: tokens here wait only for {names}, whose own rule applies."
        yield warning(activity, ("queue",), message, setting(f"Move the rule to {names}", changes | removal))
    elif not activity.resources:
        message = "This queue rule has no effect: without a capacity, no token waits for a place here."
        yield warning(activity, ("queue",), message, setting("Remove it", removal))
    elif not resources or len(resources) < len(named):
        message = "This queue rule has no effect: tokens here wait only for a resource. Give the rule to the resources."
        yield warning(activity, ("queue",), message, None)


def _rule_path(resource: Resource, lane: str | None) -> Path:
    pool = resource.pool_for(lane)
    return ("allocations", resource.allocations.index(pool), "queue") if isinstance(pool, Allocation) else ("queue",)


def _has_more_places(model: Model, activity: Activity, resource: Resource) -> bool:
    """Whether several tokens can have a place and still wait for a resource that has no rule of its own."""
    pool = resource.pool_for(activity.lane)
    request = next((each for each in activity.resources if each.resource == resource.name), None)
    if activity.capacity is None or request is None or pool.schedule or order_of(pool.queue) != order_of(_FIFO):
        return False
    units = fixed(model, pool.units if isinstance(pool, Allocation) else resource.own_units)
    return (fixed(model, activity.capacity) - 1) * fixed(model, request.units) > units
