"""Writes steps that one resource does back to back as work between an Acquire and a Release block."""

from msgspec.structs import replace

from modeler.exchange.logs.discovery.building.context import Context
from modeler.exchange.logs.discovery.graph import Node
from modeler.model.elements.blocks import Acquire, Activity, AnyBlock, Release


def with_acquire(context: Context, number: int, activity: Activity) -> list[AnyBlock]:
    """The blocks of an activity. The first of several that share a unit queues for it at an Acquire block."""
    after = context.found.staffing.straight_after
    if number not in (*after, *after.values()):
        return [activity]
    resource = activity.resources[0].resource
    setup = activity.setup and replace(activity.setup, on=resource)
    held = replace(activity, resources=(), priority=None, max_wait=None, setup=setup)
    if number in after:
        text = f'whoever does "{context.activity_names[after[number]]}" does this at once, ahead of any queue.'
        context.assume("Activity", activity.name, text)
        return [held]
    name = context.names.take(f"Get {resource}")
    queue = Acquire(name=name, resources=activity.resources, priority=activity.priority, max_wait=activity.max_wait)
    return [queue, held]


def release_on(context: Context, source: Node, target: Node) -> Release | None:
    """The block that an edge needs if cases give up a unit that they kept there."""
    after = context.found.staffing.straight_after
    holds = source.kind == "activity" and source.number in (*after, *after.values())
    keeps = target.kind == "activity" and after.get(target.number) == source.number
    return Release(name=context.names.take("Release")) if holds and not keeps else None
