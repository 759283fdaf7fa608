"""Keeps a changeover on the same resource when an activity's requests change."""

from collections.abc import Collection
from typing import TypeVar

from modeler.model.elements.blocks import Activity
from modeler.model.equipment import sets_up_places
from modeler.model.fields import Part, with_value

P = TypeVar("P", bound=Part)
_ON = ("setup", "on")


def with_same_subject(before: Part, after: P) -> P:
    """`after`, with its changeover setting up what that of `before` did.

    It names the only request once there are several, and follows a request whose text has been rewritten. Any
    other part than an activity is returned as it is.
    """
    if not (isinstance(before, Activity) and isinstance(after, Activity)):
        return after
    if not (before.setup and after.setup) or sets_up_places(before) or after.setup.on != before.setup.on:
        return after
    on, old, new = before.setup.on, before.resources, after.resources
    if on is None and len(old) == 1 < len(new):
        return with_value(after, _ON, old[0].resource or next(iter(old[0].any_of), None))
    if on is not None and len(old) == len(new) and all(request.resource != on for request in new):
        for was, now in zip(old, new, strict=True):
            if was.resource == on:
                return with_value(after, _ON, now.resource or next(iter(now.any_of), None))
    return after


def without_subjects(activity: Activity, deleted: Collection[str]) -> Activity:
    """The activity, whose requests for deleted resources have gone, with a changeover that names none of them.

    The name stays, for the check to ask about, where the changeover would silently pass to something else.
    """
    if not activity.setup or activity.setup.on not in deleted or sets_up_places(activity):
        return activity
    group = next((each.any_of for each in activity.resources if activity.setup.on in each.any_of), ())
    other = next((name for name in group if name not in deleted), None)
    has_default = activity.capacity is not None or len(activity.resources) == 1
    return activity if other is None and has_default else with_value(activity, _ON, other)
