"""The Enter Zone and Exit Zone blocks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from modeler.engine.blocks.base import Instant, Station
from modeler.engine.blocks.flow_choice import Flow, MissingFlow, Route
from modeler.engine.blocks.subprocess import Call, call_of, move_to_call
from modeler.engine.core.activations import Event, EventHandler
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.tokens.cases import Cases
    from modeler.engine.zones.zone import Zone


@final
class EnterZone(Station):
    def __init__(self, context: BuildContext) -> None:
        super().__init__(context)
        self.zone: Final[Zone] = context.run.zones[context.value("zone")]
        self.cases: Final[Cases] = context.run.cases
        self.whom: Final[Formula | None] = context.optional("for_")
        self.expired: Route = MissingFlow(self.site, "expired")

    def connect(self, outlet: str, route: Route) -> None:
        super().connect(outlet, route)
        if outlet == "expired":
            self.expired = route

    def arrive(self, token: Token, flow: Flow) -> None:
        if self.whom is not None:
            token.extras().entrants = self.whom.tokens(token)
        if self.zone.request(token, self):
            self.visits.pass_through()
            token.go(self.out)
        else:
            self.hold(token)

    def let_in(self, token: Token) -> None:
        self.accrue_time(token)
        self.depart(token)
        self.kernel.send(token, self.out)

    def evict(self, token: Token) -> None:
        self.zone.turn_away(token)
        self.accrue_time(token)
        self.depart(token)


@final
class MaxStayHandler(EventHandler):
    """Pulls a member out of the zone, from wherever it is, when its time is up."""

    def __init__(self, entrance: EnterZone, entering: Token) -> None:
        super().__init__(entrance.name)
        self.entrance: Final = entrance
        self.call: Final[Call | None] = call_of(entering)

    def fire(self, event: Event) -> None:
        token, entrance = event.token, self.entrance
        assert token is not None
        membership = entrance.zone.membership_of(token)
        assert membership is not None
        entrance.cases.free(token)
        entrance.zone.exit(token, membership, False)
        move_to_call(token, self.call)
        token.block = entrance
        entrance.kernel.lead(token, entrance.expired)


@final
class ExitZone(Instant):
    def __init__(self, context: BuildContext) -> None:
        super().__init__(context)
        self.zone: Final[Zone] = context.run.zones[context.value("zone")]
        self.whom: Final[Formula | None] = context.optional("for_")
        self.updates: bool = context.value("non_member") == "update"
        self.strict: bool = context.value("non_member") == "error"

    def act(self, token: Token) -> None:
        if self.whom is None:
            self._let_out(token)
        else:
            for other in self.whom.tokens(token):
                self._let_out(other)

    def _let_out(self, token: Token) -> None:
        membership = self.zone.membership_of(token)
        if membership is not None:
            self.zone.exit(token, membership, self.updates)
        elif self.updates:
            self.zone.take_out_values(token)
        elif self.strict:
            raise self.site.error(f'The token is not a member of zone "{self.zone.name}".', token.id)
