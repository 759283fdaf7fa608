"""Where the units and tokens of a run are, which trips are under way, and how many have been made."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from modeler.engine.building.run_context import RunContext
from modeler.engine.movement.fleets import Fleet
from modeler.engine.movement.floor import NOWHERE, Traffic
from modeler.engine.resources.units import Unit
from modeler.engine.statistics.unit_states import STATES, TRAVELLING_LOADED
from modeler.engine.tokens.token import WORKING, Token

_STATE_NAMES = (*STATES, "off_shift")


class Trip(NamedTuple):
    """A move between two places. With a load, `left` is when loading ends and `arrives` when unloading begins."""

    way: tuple[str, ...]
    """The places that it passes, with both ends."""
    left: float
    arrives: float

    def share_at(self, time: float) -> float:
        """How much of the way has been covered, from 0 to 1."""
        return 1.0 if time >= self.arrives else max(time - self.left, 0) / (self.arrives - self.left or 1)


class UnitAt(NamedTuple):
    """One unit that travels."""

    resource: str
    number: int
    """Its number among all the resource's units, from 1."""
    state: str
    place: str
    """Where it is while it has no trip."""
    token: Token | None
    """The token that it serves, fetches or carries. That of a repair or a changeover has the id 0."""
    trip: Trip | None
    is_loaded: bool


class MovementView:
    """A read-only view of what travels in a run that is at rest. Times and lengths are in the model's units."""

    def __init__(self, run: RunContext) -> None:
        self._run, self._floor = run, run.floor
        fleets = ((name, pools[0].units and pools[0].units.fleet) for name, pools in run.pools.items() if pools)
        self._fleets: dict[str, Fleet] = {name: fleet for name, fleet in fleets if fleet and fleet.speed}
        self._ways: dict[tuple[int, int], tuple[str, ...]] = {}

    def units(self, time: float | None = None) -> list[UnitAt]:
        """All units that travel, at a time up to the next activation. By default at the latest one."""
        now = max(self._run.kernel.now, self._run.ticks(time or 0))
        fleets = self._fleets.values()
        return [self._unit_at(unit, number, now) for fleet in fleets for number, unit in enumerate(fleet.units, 1)]

    def _unit_at(self, unit: Unit, number: int, now: int) -> UnitAt:
        token, state, leg = unit.holding and unit.holding.worker(), unit.times.state, unit.trip
        trip = self.trip_of(token) if token and state == TRAVELLING_LOADED else None
        is_loaded = trip is not None
        while leg and leg.earlier and leg.left > now:
            leg = leg.earlier
        if leg and leg.arrives > now and not is_loaded:
            trip = self._trip(leg.origin, leg.goal, leg.left, leg.arrives)
        place = self._floor.names[unit.place]
        return UnitAt(unit.pool.resource, number, _STATE_NAMES[state], place, token, trip, is_loaded)

    def trip_of(self, token: Token) -> Trip | None:
        """A token's move at a Transport block, from the start of loading to the end of unloading."""
        if token.state != WORKING or token.extra is None or (ride := token.extra.ride) is None:
            return None
        arrives = token.time - ride.unloading
        return self._trip(ride.origin, ride.goal, arrives - ride.travelling, arrives)

    def _trip(self, origin: int, goal: int, left: int, arrives: int) -> Trip:
        in_units = self._run.kernel.in_units
        return Trip(self._way(origin, goal), in_units(float(left)), in_units(float(arrives)))

    def _way(self, origin: int, goal: int) -> tuple[str, ...]:
        if (origin, goal) not in self._ways:
            self._ways[origin, goal] = self._floor.ways.way(self._floor.names[origin], self._floor.names[goal])
        return self._ways[origin, goal]

    def place_of(self, token: Token) -> str | None:
        value = self._floor.label.find(token)
        index = NOWHERE if value is None else self._floor.find(value)
        return None if index == NOWHERE else self._floor.names[index]

    def traffic(self) -> dict[str, Counter[tuple[str, str]]]:
        """How often each resource has gone from a place to the next on its way. "" is for tokens on their own."""
        counted = {name: fleet.traffic for name, fleet in self._fleets.items()}
        return {name: self._legs(traffic) for name, traffic in (counted | {"": self._run.on_foot}).items()}

    def _legs(self, traffic: Traffic) -> Counter[tuple[str, str]]:
        legs = Counter[tuple[str, str]]()
        for pair, count in traffic.between.items():
            for leg in pairwise(self._way(*divmod(pair, len(self._floor.names)))):
                legs[leg] += count
        return legs

    def distance(self, resource: str) -> float:
        """How far the units of a resource that travels have gone since the warm-up."""
        return self._fleets[resource].traffic.distance
