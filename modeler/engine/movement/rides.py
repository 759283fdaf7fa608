"""A token's move at a Transport block. Loading, travelling and unloading are one piece of work."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.core.fixed_point import ONE, capped_sum
from modeler.engine.movement.fleets import Fleet, Trip
from modeler.engine.movement.floor import NOWHERE, Floor, Traffic, ticks_for
from modeler.engine.resources.holdings import Holding
from modeler.engine.statistics.unit_states import TRAVELLING_LOADED, WAITING
from modeler.engine.tokens.relations import members_of, with_members
from modeler.engine.tokens.token import WORKING, Token

if TYPE_CHECKING:
    from modeler.engine.evaluation.fields import Fields
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.resources.item_templates import PoolChoice


@final
class Ride:
    """One token's move, from its arrival at the Transport block until it leaves."""

    def __init__(self, origin: i64, goal: i64, distance: float) -> None:
        self.origin: Final = origin
        self.goal: Final = goal
        self.distance: Final = distance
        self.carrier: Holding | None = None
        self.travelling: i64 = -1
        """The ticks between loading and unloading, or -1 until loading starts."""
        self.unloading: i64 = 0

    def ticks_to_go(self, token: Token, now: i64) -> i64:
        """The ticks of work until a move that has begun gets there. Negative while it is being unloaded."""
        return (token.time - now if token.state == WORKING else token.extras().work_left) - self.unloading

    def takes_along(self, holding: Holding) -> bool:
        """Whether these units are the carrier, or travel and are with the token."""
        if holding is self.carrier:
            return True
        if fleet_that_travels(holding) is None or holding.units is None:
            return False
        return all(unit.place == self.origin for unit in holding.single_units())

    def set_states(self, token: Token) -> None:
        for holding in holdings_within(token):
            holding.pool.set_state(holding, TRAVELLING_LOADED if self.takes_along(holding) else WAITING)


@final
class Carriage:
    """A Transport block's settings. It plans each token's ride, and moves the token and its units at the end."""

    def __init__(
        self, fields: Fields, floor: Floor, to: Formula, by: PoolChoice | None, on_foot: Traffic, traffic: Traffic
    ) -> None:
        self.floor: Final = floor
        self.to: Final = to
        self.by: Final = by
        self.on_foot: Final = on_foot
        """The traffic of the tokens that go on their own."""
        self.traffic: Final = traffic
        self.site: Final = fields.site()
        self.speed: Final[Formula | None] = fields.optional("speed")
        self.load: Final[Formula] = fields.formula("load")
        self.unload: Final[Formula] = fields.formula("unload")

    def plan(self, token: Token) -> None:
        origin, goal = self.floor.place_of(token, self.site), self.floor.pick(self.to, token)
        if origin == NOWHERE:
            raise self.site.error("The token is at no place yet. Give its source a place.", token.id)
        token.extras().ride = Ride(origin, goal, self.floor.length_of_trip(origin, goal, self.to.site, token, ""))

    def finds_carrier(self, token: Token) -> bool:
        """Makes a unit that the token holds already its carrier. Returns whether there is one."""
        ride, held = _ride_of(token), holdings_within(token)
        if self.by is not None and held:
            resources = [pool.resource for pool in self.by.pools_of(self.by.pick(token))]
            for holding in held:
                if ride.carrier is None and holding.pool.resource in resources and holding.amount:
                    ride.carrier = holding
        return ride.carrier is not None

    def begin(self, token: Token) -> i64:
        """Draws the times of the token's ride, and returns their sum."""
        ride = _ride_of(token)
        loading, carrier = self.load.ticks(token), ride.carrier
        fleet = None if carrier is None else fleet_that_travels(carrier)
        if self.speed is not None:
            ride.travelling = ticks_for(ride.distance, self.speed, token)
        elif fleet is not None and carrier is not None:
            ride.travelling = fleet.ticks_for(carrier.units or fleet.units[0], ride.distance, token)
        else:
            name = "" if carrier is None else carrier.pool.resource
            raise self.site.error(f'"{name}" has no speed, so it cannot carry the token.', token.id)
        ride.unloading = self.unload.ticks(token)
        return capped_sum(capped_sum(loading, ride.travelling), ride.unloading)

    def end(self, token: Token, ride: Ride, now: i64) -> None:
        """Ends a ride. If it is broken off on the way, the units go on without the token, which keeps its place."""
        to_go = ride.travelling if ride.travelling < 0 else ride.ticks_to_go(token, now)
        if ride.travelling < 0 or (to_go > 0 and to_go >= ride.travelling):
            return
        for holding in holdings_within(token):
            fleet = fleet_that_travels(holding)
            if fleet is not None and ride.takes_along(holding):
                for _turn in range(holding.amount // ONE):
                    fleet.traffic.count(self.floor, ride.origin, ride.goal)
                for unit in holding.single_units():
                    unit.place = ride.goal
                    if to_go > 0:
                        unit.trip = Trip(ride.origin, ride.goal, now + to_go - ride.travelling, now + to_go, None)
        if to_go <= 0:
            self.floor.put(token, ride.goal)
            self.traffic.count(self.floor, ride.origin, ride.goal)
            if ride.carrier is None or fleet_that_travels(ride.carrier) is None:
                self.on_foot.count(self.floor, ride.origin, ride.goal)


def _ride_of(token: Token) -> Ride:
    ride = token.extras().ride
    assert ride is not None
    return ride


def fleet_that_travels(holding: Holding) -> Fleet | None:
    fleet = None if holding.pool.units is None else holding.pool.units.fleet
    return fleet if fleet is not None and fleet.speed is not None else None


def holdings_within(token: Token) -> list[Holding]:
    """The holdings of a token, and of those that it carries."""
    found: list[Holding] = []
    for each in [token] if members_of(token) is None else with_members(token):
        holding = each.holdings
        while holding is not None:
            found.append(holding)
            holding = holding.next
    return found
