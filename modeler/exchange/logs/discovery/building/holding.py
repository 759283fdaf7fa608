"""Writes steps for which a case keeps one unit as work between an Acquire and a Release block."""

from msgspec.structs import replace

from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.routing.graph import Node
from modeler.expressions.parser import format_name, format_text
from modeler.model.elements.blocks import Acquire, Activity, AnyBlock, Assign, Release
from modeler.model.elements.collections import Batch
from modeler.model.fields import Pairs

_AHEAD_OF_ALL = 100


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
    if isinstance(activity.collect, Batch):
        return [*_acquired_by_batch(context, activity.name, activity.collect, queue), replace(held, collect=None)]
    return [queue, held]


def _acquired_by_batch(context: Context, work: str, batch: Batch, acquire: Acquire) -> list[AnyBlock]:
    """The blocks by which a batch takes in cases until a unit is free for it, and then acquires that unit.

    In between it lets the unit go for an instant. Fewer then wait than a variable last saw, which keeps the next
    batch from forming, getting the unit and being closed.
    """
    take, count = context.names.take, context.found.attributes.new_label(f"waiting for {work}")
    name, context.variables[count] = take(f"Batch for {work}"), 0
    waiting, text = f"waiting({format_text(name)})", "The next batch forms only once the one before has its unit."
    batch = replace(batch, when=f"{format_name(count)} <= {waiting}")
    return [
        Assign(name=take(f"Wait for {work}"), description=text, set=Pairs({count: waiting})),
        Activity(name=name, collect=batch, capacity=1, resources=acquire.resources, priority=acquire.priority),
        replace(acquire, priority=_AHEAD_OF_ALL),
        Assign(name=take(f"Go to {work}"), description=text, set=Pairs({count: waiting})),
    ]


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
