"""What the single units of a resource have besides their states: labels, places and trips."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.core.fixed_point import capped_sum
from modeler.engine.errors import Fault, MissingLabel
from modeler.engine.evaluation.nodes import Node
from modeler.engine.movement.floor import NOWHERE, Floor, Traffic, ticks_for
from modeler.engine.tokens.token import NO_TOKEN, Token

if TYPE_CHECKING:
    from modeler.engine.errors import Site
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.resources.unit_memory import UnitMemory
    from modeler.engine.resources.units import Unit


@final
class Trip:
    """A unit's way from one place to another without a load. Once begun, it is always finished."""

    def __init__(self, origin: i64, goal: i64, left: i64, arrives: i64, earlier: Trip | None) -> None:
        self.origin: Final = origin
        self.goal: Final = goal
        self.left: Final = left
        self.arrives: Final = arrives
        self.earlier: Final = earlier
        """The trip that the unit was still on when it was sent on this one."""


@final
class Fleet:
    """The labels, home and speed of one resource's units, over all its pools."""

    def __init__(
        self,
        site: Site,
        cursor: UnitCursor,
        labels: dict[str, list[object]],
        kinds: list[int],
        floor: Floor | None,
        home: Formula | None,
        speed: Formula | None,
        traffic: Traffic,
    ) -> None:
        self.site: Final = site
        self.cursor: Final = cursor
        self.labels: Final = labels
        """Each label's value for each kind. Units of one kind have the same labels."""
        self.kinds: Final = kinds
        """The kind of each unit, in the order in which they are made. Empty if all are of kind 0."""
        self.kind_count: Final = max(kinds) + 1 if kinds else 1
        self.floor: Final = floor
        self.home: Final = home
        self.speed: Final = speed
        self.traffic: Final = traffic
        self.units: Final[list[Unit]] = []

    def enrol(self, unit: Unit) -> None:
        """Gives a new unit its labels and its place."""
        if self.kinds:
            if len(self.units) == len(self.kinds):
                raise self.site.error(f"It has more than {len(self.kinds):,} units, and labels for only so many.")
            unit.kind = self.kinds[len(self.units)]
        self.units.append(unit)
        if self.floor is not None and self.home is not None:
            self.cursor.point_at(self, unit)
            unit.place = self.floor.pick(self.home, NO_TOKEN)

    def call_to(self, unit: Unit, helper: Token) -> None:
        """Puts the helper of a repair where the unit is, so that repairers who travel come there."""
        if self.floor is not None and unit.place != NOWHERE:
            self.floor.put(helper, unit.place)

    def place_of(self, token: Token) -> i64:
        """The place by whose distance units are chosen for a token."""
        return i64(NOWHERE) if self.floor is None else self.floor.place_of(token, self.site)

    def distance(self, unit: Unit, goal: i64) -> float:
        """How far a unit has to go, with the rest of any trip that it is on."""
        floor, trip, now = self.floor, unit.trip, unit.pool.kernel.now
        if floor is None or goal == NOWHERE or unit.place == NOWHERE:
            return 0.0
        distance = floor.distance(unit.place, goal)
        if trip is not None and trip.arrives > now:
            share = float(trip.arrives - now) / float(trip.arrives - trip.left) if trip.left < now else 1.0
            distance += share * floor.distance(trip.origin, trip.goal)
        return distance

    def ticks_for(self, unit: Unit, distance: float, token: Token) -> i64:
        assert self.speed is not None
        self.cursor.point_at(self, unit)
        return ticks_for(distance, self.speed, token)

    def send(self, unit: Unit, goal: i64, site: Site, token: Token) -> Trip | None:
        """Sends a unit to a place for a token. Returns the trip with which it gets there, or None if it is there."""
        floor, now = self.floor, unit.pool.kernel.now
        assert floor is not None
        earlier = unit.trip if unit.trip is not None and unit.trip.arrives > now else None
        if unit.place == goal:
            return earlier
        left = now if earlier is None else earlier.arrives
        ticks = self.ticks_for(unit, floor.length_of_trip(unit.place, goal, site, token, unit.pool.resource), token)
        self.traffic.count(floor, unit.place, goal)
        unit.trip = trip = Trip(unit.place, goal, left, capped_sum(left, ticks), earlier)
        unit.place = goal
        return trip if trip.arrives > now else None


@final
class UnitCursor(Node):
    """The unit that `unit.NAME` reads, while an expression is evaluated for it."""

    def __init__(self) -> None:
        self.fleet: Fleet | None = None
        self.unit: Unit | None = None
        self.kind: i64 = 0

    def point_at(self, fleet: Fleet, unit: Unit) -> None:
        self.fleet, self.unit, self.kind = fleet, unit, unit.kind

    def point_at_kind(self, fleet: Fleet, kind: i64) -> None:
        """For an expression that reads only the unit's labels."""
        self.fleet, self.unit, self.kind = fleet, None, kind

    def value(self, token: Token) -> object:
        raise Fault('"unit" has no value of its own. Write unit.distance, unit.uses or one of its labels.')


@final
class OfUnit(Node):
    """A label or property of the unit at the cursor."""

    def __init__(self, cursor: UnitCursor, name: str) -> None:
        self.cursor: Final = cursor
        self.name: Final = name

    def value(self, token: Token) -> object:
        fleet, unit, name = self.cursor.fleet, self.cursor.unit, self.name
        assert fleet is not None
        values = fleet.labels.get(name)
        if values is not None:
            return values[self.cursor.kind]
        if unit is not None:
            if name == "distance":
                return min(fleet.distance(unit, fleet.place_of(token)), 1e200)
            if name == "uses":
                return float(unit.taken)
            if name == "number":
                return float(unit.index + 1)
            if name == "idle_since":
                return unit.pool.kernel.in_units(unit.freed)
            if name == "place" and fleet.floor is not None and unit.place != NOWHERE:
                return fleet.floor.names[unit.place]
        raise _lacking(fleet.site.element, name)


@final
class OfRememberedUnit(Node):
    """A label or the number of the unit that a token remembers, as in `doctor.room`."""

    def __init__(self, memory: UnitMemory, name: str) -> None:
        self.memory: Final = memory
        self.name: Final = name

    def value(self, token: Token) -> object:
        unit = self.memory.recall(token)
        if unit is None:
            raise MissingLabel(f'The token has used no unit as "{self.memory.name.name}".')
        if self.name == "number":
            return float(unit.index + 1)
        fleet = unit.units.fleet
        if fleet is None or self.name not in fleet.labels:
            raise _lacking(f'"{unit.pool.resource}"', self.name)
        return fleet.labels[self.name][unit.kind]


def _lacking(resource: str, label: str) -> MissingLabel:
    return MissingLabel(f'The units of {resource} have no label "{label}".')
