"""A changeover must say what it sets up where that is not obvious, and its minimum run must be possible."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from modeler.model.checks.faults import error, quoted, setting, warning
from modeler.model.checks.known_names import KnownNames, requested
from modeler.model.checks.queue_rules import queues_of
from modeler.model.elements.blocks import Activity
from modeler.model.equipment import PLACES, resources_acquired, resources_of, resources_set_up, sets_up_places
from modeler.model.fields import tag_of
from modeler.model.model import Model
from modeler.model.problems import Fix, Problem

_ON = ("setup", "on")
_MOST_CHOICES = 8


def problems(known: KnownNames) -> Iterator[Problem]:
    model = known.model
    activities = [block for block in model.blocks if isinstance(block, Activity) and block.setup]
    acquired = resources_acquired(model) if activities else []
    for activity in activities:
        yield from _subject_errors(known, activity, acquired)
        yield from _minimum_run_errors(model, activity)
    yield from _shared_resources(known, activities)


def _choices(model: Model, activity: Activity) -> list[str]:
    """One value of `on` for each of the activity's requests."""
    names = (request.resource or next(iter(resources_of(model, request)), None) for request in activity.resources)
    return list(dict.fromkeys(name for name in names if name))


def _setting_up(known: KnownNames, activity: Activity, names: Iterable[str]) -> list[Fix]:
    """A fix for each of these resources or expressions, and one for the activity's places if it has a capacity."""
    fixes = []
    for name in list(names)[:_MOST_CHOICES]:
        if name != PLACES or activity.capacity is None:
            group = next((each.any_of for each in activity.resources if name in each.any_of), (name,))
            fixes.append(setting(f"Set up {quoted(group, ' or '.join)}", {activity.id: {_ON: name}}))
    if activity.capacity is not None:
        on = None if _could_set_up_resource_called_places(known, activity) else PLACES
        fixes.append(setting("Set up its places", {activity.id: {_ON: on}}))
    return fixes


def _could_set_up_resource_called_places(known: KnownNames, activity: Activity) -> bool:
    exists = PLACES in known.names["resources"]
    return exists and PLACES in (*requested(activity.resources), *resources_acquired(known.model))


def _subject_errors(known: KnownNames, activity: Activity, acquired: list[str]) -> Iterator[Problem]:
    model, on = known.model, activity.setup.on if activity.setup else None
    own = _choices(model, activity)
    may_get = [name for request in activity.resources for name in resources_of(model, request)]
    if sets_up_places(activity):
        if on is None or not _could_set_up_resource_called_places(known, activity):
            return
        message = f'"{PLACES}" could mean the activity\'s places or the resource. Give the resource another name.'
    elif on is None:
        if len(activity.resources) == 1:
            return
        message = f"Say which of its resources the changeover sets up: {quoted(own, ' or '.join)}."
        if not activity.resources:
            message = "A changeover needs something to set up: give the activity a capacity or a resource."
    elif on in (*own, *may_get, *acquired):
        return
    elif on == PLACES:
        message = "Without a capacity it has no places to set up. Give it a capacity, or set up a resource."
    elif on in known.names["resources"]:
        message = f'It cannot set up "{on}", which it does not request and no Acquire block gets.'
    else:
        message = f'There is no resource "{on}".{known.suggest(on, [*own, *acquired, PLACES])}'
    yield error(activity, _ON, message, *_setting_up(known, activity, own or acquired))


def _minimum_run_errors(model: Model, activity: Activity) -> Iterator[Problem]:
    """A minimum run lets tokens pass others, which neither a collection nor an enforced order allows."""
    if activity.setup is None or activity.setup.min_run is None:
        return
    path = ("setup", "min_run")
    removal = setting("Remove the minimum run", {activity.id: {path: None}})
    if activity.capacity is not None and activity.collect:
        message = (
            f"It cannot apply with a capacity and a {tag_of(type(activity.collect))}, which decides who goes next."
        )
        yield error(activity, path, message, removal)
    names = [name for request in activity.resources for name in resources_of(model, request)]
    names += [portion.material for portion in activity.consumes]
    strict = [queue for queue in queues_of(model, names, activity.lane) if queue.part.enforce_order]
    if strict:
        names_given = quoted((queue.asset.name for queue in strict), " and ".join)
        message = f"It lets tokens of the same kind go first, which the enforced order of {names_given} forbids."
        relaxed = setting("Do not enforce the order", {q.asset.id: {(*q.path, "enforce_order"): False} for q in strict})
        yield error(activity, path, message, removal, relaxed)


def _shared_resources(known: KnownNames, activities: list[Activity]) -> Iterator[Problem]:
    """Warns where places are set up by default, though a resource goes to and fro between changeovers."""
    model = known.model
    users: defaultdict[str, list[Activity]] = defaultdict(list)
    for activity in activities:
        names = requested(activity.resources) if sets_up_places(activity) else resources_set_up(model, activity)
        for name in dict.fromkeys(names):
            users[name].append(activity)
    for activity in activities:
        if activity.setup and activity.setup.on is None and sets_up_places(activity):
            shared = [name for name in dict.fromkeys(requested(activity.resources)) if len(users[name]) > 1]
            if shared and shared != [PLACES]:
                other = next(each for each in users[shared[0]] if each is not activity)
                message = (
                    f'This sets up the activity\'s places, so no changeover is counted when "{shared[0]}" comes from '
                    f'"{other.name}", which has a changeover too.'
                )
                yield warning(activity, _ON, message, *_setting_up(known, activity, shared))
