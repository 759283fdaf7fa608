"""The queue limit that an activity has while it takes its tokens off a conveyor, so that its queue is on the belt."""

from msgspec.structs import replace

from modeler.model.edits.elements import replaced
from modeler.model.elements.blocks import Activity, Conveyor
from modeler.model.elements.collections import Gate, Gathering
from modeler.model.fields import Expression
from modeler.model.model import Model
from modeler.model.waiting_for_output import is_fed_only_by_waiting


def with_queue_limits(before: Model, after: Model, *names: str) -> Model:
    """Follows an edit of the flows into these blocks: sets the limit of each activity that now follows a conveyor.

    One that no longer takes its tokens only so loses that limit, as it would have to turn tokens away.
    """
    changed = []
    for activity in (each for name in set(names) if isinstance(each := after.by_name.get(name), Activity)):
        was, now = (_takes_off_belt(model, activity) for model in (before, after))
        if now and not was and activity.queue_limit is None:
            changed.append(replace(activity, queue_limit=_least_limit(activity)))
        elif was and activity.queue_limit == _least_limit(activity) and not _has_use_for_limit(after, activity):
            changed.append(replace(activity, queue_limit=None))
    return replaced(after, changed) if changed else after


def _least_limit(activity: Activity) -> Expression | None:
    """0, or the number that it must collect. None where that is not known."""
    collect = activity.collect
    if isinstance(collect, Gathering) and collect.by is None and collect.amount is None:
        return collect.size if isinstance(collect.size, int) else None
    return 0 if isinstance(collect, Gate | None) else None


def _takes_off_belt(model: Model, activity: Activity) -> bool:
    origins = (model.by_name.get(flow.from_) for flow in model.flows_to.get(activity.name, ()))
    return any(isinstance(origin, Conveyor) for origin in origins) and is_fed_only_by_waiting(model, activity)


def _has_use_for_limit(model: Model, activity: Activity) -> bool:
    has_way_out = any(flow.outlet == "full" for flow in model.flows_from[activity.name])
    return has_way_out or (bool(model.flows_to[activity.name]) and is_fed_only_by_waiting(model, activity))
