"""What the floor plan shows of a run: who is at each spot, and where those are that move."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from modeler.debugger.playback import Playback
from modeler.debugger.scene import BlockOccupancy, TokenMarker, marking
from modeler.diagram.floor.plan import Plan
from modeler.diagram.floor.traffic import Traffic
from modeler.engine.core.block import Block
from modeler.engine.reporting.movement_view import Trip, UnitAt
from modeler.engine.tokens.token import AWAITING_OUTPUT, AWAITING_UNITS, CARRIED, RIDING, Token
from modeler.model.elements.resources import Resource
from modeler.model.fields import Point
from modeler.model.fixed_values import fixed
from modeler.model.travelling import labelled_home

_MOST_QUEUED, _MOST_AT_WORK, _MOST_ON_BELT = 300, 3000, 1000
_MOST_STATIONED = 40


class UnitMarker(NamedTuple):
    """What the floor plan needs to draw one unit of a resource."""

    resource: Resource
    number: int
    state: str
    token: int = 0
    """The token that it serves, fetches or carries, if any."""
    goal: str = ""
    """The place that it is travelling to, if any."""


class Mover(NamedTuple):
    """A token, a unit, or a unit with its load, somewhere between two spots."""

    at: Point
    is_leftwards: bool
    token: TokenMarker | None
    unit: UnitMarker | None = None


class Item(NamedTuple):
    """A token on a conveyor. Where its middle is and how long it is are given as shares of the belt's length."""

    token: TokenMarker
    share: float
    size: float


@dataclass
class FloorScene:
    """One moment on the floor. The counts of tokens at a spot may be larger than its lists."""

    tokens: dict[str, BlockOccupancy] = field(default_factory=lambda: defaultdict(BlockOccupancy))
    units: dict[str, list[UnitMarker]] = field(default_factory=lambda: defaultdict(list))
    movers: list[Mover] = field(default_factory=list)
    items: dict[str, list[Item]] = field(default_factory=lambda: defaultdict(list))
    """By the id of each conveyor."""
    undercounted: set[str] = field(default_factory=set)
    """The spots at which more may wait than were counted."""


def scene_at_start(plan: Plan) -> FloorScene:
    """The units where they begin, for a plan without a run."""
    scene = FloorScene()
    stations = {each.id: spot for spot, own in plan.stations.items() for each in own}
    for resource in plan.model.resources:
        count = fixed(plan.model, resource.own_units)
        for index in range(int(min(count, _MOST_STATIONED)) if count >= 0 else 1):
            if (spot := stations.get(resource.id) or labelled_home(resource, index)) in plan.spots:
                scene.units[spot].append(UnitMarker(resource, index + 1, ""))
    return scene


def floor_scene(playback: Playback, plan: Plan, label: str | None, chosen: int | None = None) -> FloorScene:
    """Reads a run. Tokens that have no place are left out."""
    return _Reader(playback, plan, label).read(chosen)


def traffic_of(playback: Playback, plan: Plan) -> Traffic:
    view, movement = playback.view, playback.view.movement
    rides = {key: sum(view.counts_at(block).done for block in view.blocks_for(key)) for key in plan.belts}
    trips, distances = defaultdict[tuple[str, str], int](int), defaultdict[str, float](float)
    for resource, legs in movement.traffic().items() if movement else ():
        for leg, count in legs.items():
            trips[leg] += count
        if resource and movement:
            distances[_usual(playback, resource).name] += movement.distance(resource)
    return Traffic(trips, rides, distances)


def _usual(playback: Playback, name: str) -> Resource:
    """The resource of which the run's resource with this name is a copy, or else itself."""
    copies = playback.view.copies
    resource = copies.model.by_name[name]
    usual = in_copy.usual if (in_copy := copies.places.get(resource.id)) else resource
    assert isinstance(usual, Resource)
    return usual


class _Reader:
    def __init__(self, playback: Playback, plan: Plan, label: str | None) -> None:
        self._playback, self._view, self._plan, self._time = playback, playback.view, plan, playback.time
        self._marker, self._scene = marking(playback, label), FloorScene()
        self._moving: set[int] = set()
        self._followed: set[str] = set()
        """The ids of the resources of whose single units the run knows the places."""

    def read(self, chosen: int | None) -> FloorScene:
        playback, movement = self._playback, self._view.movement
        units = movement.units(self._time) if movement else []
        self._read_units(units)
        self._read_stations()
        self._read_belts()
        tokens = dict.fromkeys(playback.paused.some_tokens(_MOST_QUEUED, _MOST_AT_WORK))
        tokens |= dict.fromkeys(unit.token for unit in units if unit.token)
        if chosen and (own := playback.token(chosen)):
            tokens[own] = None
        by_block = defaultdict[Block | None, list[Token]](list)
        for token in tokens:
            if token.id and token.state != CARRIED and token.id not in self._moving:
                by_block[token.block].append(token)
        stops = self._plan.stops | {key: ends.start for key, ends in self._plan.ends.items()}
        spots = {block: spot for key, spot in stops.items() for block in self._view.blocks_for(key)}
        for block, own_tokens in by_block.items():
            if block is not None:
                self._read_block(block, own_tokens, spots.get(block))
        for occupancy in self._scene.tokens.values():
            occupancy.inside.sort()
        return self._scene

    def _on(self, trip: Trip | None) -> tuple[Point, bool] | None:
        """How far a trip has come. None during its loading and unloading."""
        track = self._plan.track(trip.way) if trip and trip.left <= self._time < trip.arrives else None
        return track.at(trip.share_at(self._time)) if trip and track else None

    def _end_of(self, trip: Trip) -> str:
        """The end of a trip at which it is loaded or unloaded now."""
        return trip.way[-1 if self._time >= trip.arrives else 0]

    def _read_units(self, units: list[UnitAt]) -> None:
        resources = {name: self._drawn(_usual(self._playback, name)) for name in {unit.resource for unit in units}}
        self._followed = {each.id for each in resources.values()}
        for unit in units:
            token, trip, found = unit.token, unit.trip, self._on(unit.trip)
            goal = trip.way[-1] if trip and found else ""
            marker = UnitMarker(resources[unit.resource], unit.number, unit.state, token.id if token else 0, goal)
            if found:
                is_load = token and token.id and unit.is_loaded and token.id not in self._moving
                load = self._marker(token) if token and is_load else None
                self._moving.add(load.token if load else 0)
                self._scene.movers.append(Mover(*found, load, marker))
            elif unit.state != "off_shift" and (spot := self._end_of(trip) if trip else unit.place) in self._plan.spots:
                self._scene.units[spot].append(marker)

    def _drawn(self, resource: Resource) -> Resource:
        """A resource with the looks that it has on the plan, which may have been edited since the run began."""
        edited = self._plan.model.by_id.get(resource.id)
        return edited if isinstance(edited, Resource) else resource

    def _read_stations(self) -> None:
        for spot, resources in self._plan.stations.items():
            for resource in (each for each in resources if each.id not in self._followed):
                states = enumerate(self._states_of(resource), 1)
                self._scene.units[spot] += (UnitMarker(resource, number, state) for number, state in states)

    def _states_of(self, resource: Resource) -> Iterator[str]:
        for state, count in self._view.units_by_state(resource.id).items():
            yield from [state] * min(round(count), _MOST_STATIONED)

    def _read_belts(self) -> None:
        for key in self._plan.belts:
            items = self._scene.items[key]
            for block in self._view.blocks_for(key):
                for token, _, _, front, size, is_moving in self._view.riders(block, self._time, _MOST_ON_BELT):
                    if (marker := self._marker(token)).state != (state := RIDING if is_moving else AWAITING_OUTPUT):
                        marker = marker._replace(state=state)
                    items.append(Item(marker, front - size / 2, size))
            self._moving.update(item.token.token for item in items)

    def _read_block(self, block: Block, tokens: list[Token], stop: str | None) -> None:
        scene, movement, queued, spots = self._scene, self._view.movement, 0, set()
        for token in sorted(tokens, key=lambda token: token.state != AWAITING_UNITS):  # These are next.
            trip = movement.trip_of(token) if movement else None
            if found := self._on(trip):
                scene.movers.append(Mover(*found, self._marker(token)))
                continue
            is_queued = token.awaits_start()
            queued += is_queued
            spot = self._end_of(trip) if trip else stop or (movement and movement.place_of(token))
            if spot and spot in self._plan.spots:
                occupancy = scene.tokens[spot]
                occupancy.waiting, occupancy.busy = occupancy.waiting + is_queued, occupancy.busy + (not is_queued)
                (occupancy.queue if is_queued else occupancy.inside).append(self._marker(token))
                spots.add(spot)
        if queued >= _MOST_QUEUED and stop:
            scene.tokens[stop].waiting += max(self._view.counts_at(block).waiting - queued, 0)
        elif queued >= _MOST_QUEUED:
            scene.undercounted |= spots
