"""Places that a token or a unit has to go to, and to which there is no way."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations

from modeler.model.checks.faults import error, setting, warning
from modeler.model.checks.known_names import KnownNames, requested
from modeler.model.elements.base import Element
from modeler.model.elements.blocks import Acquire, Activity, Assign, Transport
from modeler.model.elements.places import PLACE
from modeler.model.elements.resources import Resource
from modeler.model.fields import Path
from modeler.model.model import Model
from modeler.model.problems import Problem
from modeler.model.reachability import reached
from modeler.model.travelling import ANY_PLACE, NO_PLACE, Places, places_on_arrival, travelling_resources
from modeler.model.ways import Ways

_Calls = dict[str, tuple[Element, Path]]
"""By the name of a place to which a resource is called: the first field that calls it there."""


def problems(known: KnownNames) -> Iterator[Problem]:
    """For a model without errors."""
    model = known.model
    if not model.places:
        return
    ways, travelling = Ways(model, known.data.tables), travelling_resources(model)
    setters = {key for key, arrivals in known.data.arrivals.items() if PLACE in arrivals.labels}
    owners = [facts.owner for facts in known.facts if any(name == PLACE for _, name in facts.sets)]
    setters |= {owner.id for owner in owners if isinstance(owner, Element)}
    is_set_by_others = any(isinstance(owner, Assign) and PLACE not in owner.set for owner in owners)
    is_set_by_others |= any(isinstance(owner, Assign) and owner.for_ is not None for owner in owners)
    certain, possible = (places_on_arrival(model, setters, only_certain) for only_certain in (True, False))
    calls: dict[str, _Calls] = defaultdict(dict)
    ends: dict[str, list[str]] = defaultdict(list)
    for block in model.blocks:
        if isinstance(block, Transport) and not is_set_by_others:
            yield from _ride(ways, block, certain[block.name], possible[block.name])
            for origin in sorted(filter(None, certain[block.name])):
                calls[block.by or ""].setdefault(origin, (block, ("by",)))
            yield from _jump_after(model, block)
            ends[block.by or ""] += [block.to] if block.to in model.place_named else []
        elif isinstance(block, Activity | Acquire) and block.place in model.place_named:
            setup = block.setup.resources if isinstance(block, Activity) and block.setup else ()
            for name in requested((*block.resources, *setup)):
                calls[name].setdefault(block.place, (block, ("place",)))
    for resource in model.resources:
        if resource.home in model.place_named and resource.speed is None:
            for name in (name for stop in resource.failures for name in requested(stop.resources)):
                calls[name].setdefault(resource.home, (resource, ("home",)))
    for name, resource in travelling.items():
        yield from _calls(ways, resource, calls[name], ends[name])


def _ride(ways: Ways, block: Transport, certain: Places, possible: Places) -> Iterator[Problem]:
    places = ways.model.place_named
    if NO_PLACE in certain or possible == {NO_PLACE}:
        yield error(block, (), "Tokens come here that are at no place yet. Give their source a place.")
    elif block.to in places:
        origins = sorted(places.keys() - {block.to} if ANY_PLACE in possible else filter(None, possible))
        if any(ways.has_way(origin, block.to) for origin in origins):
            origins = sorted(filter(None, certain))
        if origin := next((origin for origin in origins if not ways.has_way(origin, block.to)), None):
            yield error(block, ("to",), ways.why_none(origin, block.to))


def _jump_after(model: Model, block: Transport) -> Iterator[Problem]:
    """A move to one place, straight before work at another, is mostly a wrong choice of the first."""
    after = [model.by_name[flow.to] for flow in model.flows_from[block.name] if flow.outlet == "out"]
    place = after[0].place if len(after) == 1 and isinstance(after[0], Activity) else None
    if place != block.to and block.to in model.place_named and place in model.place_named:
        message = f'It ends at "{block.to}", but "{after[0].name}" is at "{place}". Tokens get there in no time.'
        yield warning(block, ("to",), message, setting(f"Go to {place}", {block.id: {("to",): place}}))


def _calls(ways: Ways, resource: Resource, calls: _Calls, ends: list[str]) -> Iterator[Problem]:
    """An error if its units can never get to a place; a warning if they cannot from some place that they go to."""
    home, stops = resource.home or "", list(dict.fromkeys((*calls, *ends)))
    if not calls or home not in ways.model.place_named:
        return
    cut_off = {goal for goal in stops if not ways.has_way(home, goal)}
    if cut_off and ways.grid:
        cut_off -= reached([home], lambda origin: [goal for goal in stops if ways.has_way(origin, goal)])
    for goal in sorted(cut_off & calls.keys()):
        yield error(*calls[goal], f'"{resource.name}" cannot come here. {ways.why_none(home, goal)}')
    # Over paths, all stops are joined if each is joined to the first, both ways.
    pairs = permutations(stops, 2) if ways.grid else (ends for stop in stops for ends in permutations((stops[0], stop)))
    for origin, goal in () if cut_off else pairs:
        if goal in calls and not ways.has_way(origin, goal):
            yield warning(*calls[goal], f'"{resource.name}" may be unable to come here. {ways.why_none(origin, goal)}')
            return
