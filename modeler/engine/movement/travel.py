"""What a block does about places: it puts tokens at its own, and has them wait until their units have come."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.core.activations import WORK
from modeler.engine.core.fixed_point import ENDLESS, ONE
from modeler.engine.movement.fleets import Trip
from modeler.engine.movement.floor import NOWHERE, Floor
from modeler.engine.movement.rides import Carriage, fleet_that_travels, holdings_within
from modeler.engine.resources.holdings import Holding
from modeler.engine.statistics.unit_states import TRAVELLING_EMPTY, WAITING
from modeler.engine.tokens.token import AWAITING_UNITS, Token

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel
    from modeler.engine.errors import Site
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.resources.units import Unit


@final
class Approach:
    """One unit's coming to a token. Its holding counts as travelling until the token's last unit is there."""

    def __init__(self, unit: Unit, holding: Holding, trip: Trip | None) -> None:
        self.unit: Final = unit
        self.holding: Final = holding
        self.trip: Final = trip
        """None if the unit was there already."""
        self.has_come = False

    def set_has_come(self, has_come: bool) -> None:
        """Counts this unit alone as waiting, or again as the rest of its holding."""
        if has_come != self.has_come:
            self.has_come = has_come
            change = i64(ONE) if has_come else i64(-ONE)
            self.holding.pool.count_in_state(TRAVELLING_EMPTY, -change)
            self.holding.pool.count_in_state(WAITING, change)


@final
class Travel:
    """The part of an activity, an Acquire block or a Transport block that deals with places."""

    def __init__(
        self, kernel: Kernel, floor: Floor, site: Site, place: Formula | None, carriage: Carriage | None
    ) -> None:
        self.kernel: Final = kernel
        self.floor: Final = floor
        self.site: Final = site
        self.place: Final = place
        """None at a Transport block, and for a changeover or a repair, whose helper has its place already."""
        self.carriage: Final = carriage

    def arrive(self, token: Token) -> None:
        if self.place is not None:
            self.floor.put(token, self.floor.pick(self.place, token))
        elif self.carriage is not None:
            self.carriage.plan(token)

    def fetch(self, token: Token) -> bool:
        """Sends for the token's units, once it has them all. Returns whether it must wait for any."""
        ride = None if token.extra is None else token.extra.ride
        if ride is None:
            holdings = holdings_within(token)
            goal = self.floor.place_of(token, self.site) if holdings else i64(NOWHERE)
        else:
            if token.holdings is not None and not token.holdings.kept:
                ride.carrier = token.holdings
            holdings, goal = [] if ride.carrier is None else [ride.carrier], ride.origin
        approaches: list[Approach] = []
        if goal != NOWHERE:
            for holding in holdings:
                self._send(holding, goal, token, approaches)
        if not approaches:
            return False
        token.state = AWAITING_UNITS
        token.extras().approaches = approaches
        coming = {approach.holding for approach in approaches}
        for holding in holdings_within(token):
            holding.pool.set_state(holding, TRAVELLING_EMPTY if holding in coming else WAITING)
        return self.awaits_more(token)

    def _send(self, holding: Holding, goal: i64, token: Token, approaches: list[Approach]) -> None:
        """Adds the approaches of a holding's units, if any of them has to travel. Absent ones come when they return."""
        fleet = fleet_that_travels(holding)
        if fleet is not None:
            present = [unit for unit in holding.single_units() if not unit.is_away and unit.stopped_by is None]
            own = [Approach(unit, holding, fleet.send(unit, goal, self.site, token)) for unit in reversed(present)]
            if any(approach.trip is not None for approach in own):
                approaches.extend(own)

    def awaits_more(self, token: Token) -> bool:
        """Has the token activated when its next unit comes. Returns False, and ends the wait, if all are there."""
        approaches, now = token.extras().approaches, self.kernel.now
        assert approaches is not None
        due: i64 = ENDLESS
        is_over = True
        for approach in approaches:
            if approach.trip is not None and approach.trip.arrives > now:
                due, is_over = min(due, approach.trip.arrives), False
        if is_over:
            self._stop_waiting(token)
            return False
        if due >= ENDLESS:
            raise self.site.error("A unit would never come: the clock runs out first.", token.id)
        self.kernel.event_list.add(token, due, WORK)
        for approach in approaches:
            approach.set_has_come(approach.trip is None or approach.trip.arrives <= now)
            approach.unit.review()
        return True

    def _stop_waiting(self, token: Token) -> None:
        for approach in token.extras().approaches or []:
            approach.set_has_come(False)
            approach.holding.pool.set_state(approach.holding, WAITING)
        token.extras().approaches = None
        review_units(token)

    def leave(self, token: Token) -> None:
        """Called when the token is done at the block, or is taken out of it, before it gives back its units."""
        extra = token.extra
        if extra is None:
            return
        if extra.approaches is not None:
            self._stop_waiting(token)
        if extra.ride is not None and self.carriage is not None:
            self.carriage.end(token, extra.ride, self.kernel.now)
            extra.ride = None


def review_units(token: Token) -> None:
    """Sees to the stops, ends of shifts and preemptions that were put off while a token's units were on their way."""
    for holding in holdings_within(token):
        pool = holding.pool
        if pool.eager or pool.room < 0:
            pool.staffing.wake()
        for unit in holding.single_units():
            unit.review()
