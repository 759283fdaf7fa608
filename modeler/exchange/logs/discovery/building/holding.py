"""Writes steps for which a case keeps one unit as work between an Acquire and a Release block."""

from msgspec.structs import replace

from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.routing.graph import Node
from modeler.expressions.parser import format_text
from modeler.model.elements.blocks import Acquire, Activity, AnyBlock, Release
from modeler.model.elements.collections import Batch


def with_acquire(context: Context, number: int, activity: Activity) -> list[AnyBlock]:
    """The blocks of an activity. The first of several that share a unit queues for it at an Acquire block."""
    staffing = context.found.staffing
    if number not in staffing.holds:
        return [activity]
    resource = context.pool_names[staffing.holds[number]]
    others = tuple(each for each in activity.resources if each.resource != resource)
    setup = activity.setup and replace(activity.setup, on=activity.setup.on or resource)
    held = replace(
        activity, resources=others, priority=activity.priority if others else None, max_wait=None, setup=setup
    )
    if number in staffing.kept:
        text = f'a case keeps the unit of "{resource}" from its step before, as that does nothing else in between.'
        context.assume("Activity", activity.name, text)
        return [held]
    requests = tuple(each for each in activity.resources if each.resource == resource)
    name = context.names.take(f"Get {resource}")
    queue = Acquire(name=name, resources=requests, priority=activity.priority, max_wait=activity.max_wait)
    if not isinstance(activity.collect, Batch):
        return [queue, held]
    # The batch takes in cases until a unit is free for it, and the next is formed only once it has that unit.
    collect = replace(activity.collect, when=f"available({format_text(resource)}) > 0")
    gather = Activity(name=context.names.take(f"Batch for {activity.name}"), collect=collect, capacity=1)
    return [gather, queue, replace(held, collect=None)]


def release_after_batch(context: Context, number: int) -> list[Release]:
    """The block by which a batch gives up a unit that it kept, before it is taken apart after this activity."""
    return [Release(name=context.names.take("Release"))] if number in context.found.staffing.holds else []


def release_on(context: Context, source: Node, target: Node) -> Release | None:
    """The block that an edge needs if cases give up a unit that they kept there."""
    staffing = context.found.staffing
    holds = source.kind == "activity" and source.number in staffing.holds
    holds &= source.number not in staffing.batches or staffing.batches[source.number].goes_on
    keeps = target.kind == "activity" and target.number in staffing.kept
    return Release(name=context.names.take("Release")) if holds and not keeps else None
