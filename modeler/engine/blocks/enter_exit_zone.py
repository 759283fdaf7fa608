"""The Enter Zone and Exit Zone blocks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from modeler.engine.blocks.base import Instant
from modeler.engine.blocks.measured_station import MeasuredStation
from modeler.engine.core.flow import Flow
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.queues.wait_queue import WaitQueue
    from modeler.engine.zones.zone import Zone
    from modeler.engine.zones.zone_choice import ZoneChoice


@final
class EnterZone(MeasuredStation):
    """The block where a token waits until it, or the tokens that it enters for, may enter a zone."""

    def __init__(self, context: BuildContext) -> None:
        super().__init__(context)
        self.zones: Final[ZoneChoice] = context.zones("zone")
        self.awaited: Final[dict[int, Zone]] = {}
        """Where the zone is not fixed: the one that each token here waits for, by the token's id."""
        self.whom: Final[Formula | None] = context.optional("for_")

    def wait_queues(self) -> list[WaitQueue]:
        return []

    def zone_of(self, token: Token) -> Zone:
        """The zone that a token here waits for."""
        return self.awaited[token.id] if self.zones.fixed is None else self.zones.fixed

    def remove_occupant(self, token: Token) -> None:
        super().remove_occupant(token)
        if self.zones.fixed is None:
            del self.awaited[token.id]

    def arrive(self, token: Token, flow: Flow) -> None:
        if self.whom is not None:
            token.extras().entrants = self.whom.tokens(token)
        zone = self.zones.pick(token)
        if zone.request(token, self):
            self.visits.pass_through(self.kernel.clock)
            if self.wait is not None:
                self.wait.observe_for(token, 0.0, self.kernel.clock)
            token.go(self.out)
        else:
            if self.zones.fixed is None:
                self.awaited[token.id] = zone
            self.hold(token)

    def grant(self, token: Token) -> None:
        self.accrue_time(token)
        self.end_wait(token)
        self.depart(token)
        self.kernel.send(token, self.out)

    def evict(self, token: Token) -> None:
        self.visits.unserved += 1.0
        self.zone_of(token).turn_away(token)
        self.accrue_time(token)
        self.depart(token)


@final
class ExitZone(Instant):
    """The block that takes a token, or the tokens that it names, out of a zone."""

    def __init__(self, context: BuildContext) -> None:
        super().__init__(context)
        self.zones: Final[ZoneChoice] = context.zones("zone")
        self.whom: Final[Formula | None] = context.optional("for_")
        self.updates: bool = context.value("non_member") == "update"
        self.strict: bool = context.value("non_member") == "error"

    def act(self, token: Token) -> None:
        zone = self.zones.pick(token)
        if self.whom is None:
            self._let_out(zone, token)
        else:
            for other in self.whom.tokens(token):
                self._let_out(zone, other)

    def _let_out(self, zone: Zone, token: Token) -> None:
        membership = zone.membership_of(token)
        if membership is not None:
            zone.exit(token, membership, self.updates)
        elif self.updates:
            zone.take_out_values(token)
        elif self.strict:
            raise self.site.error(f'The token is not a member of zone "{zone.name}".', token.id)
