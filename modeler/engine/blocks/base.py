"""What all blocks have in common, and what those where tokens can rest add to it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from modeler.engine.blocks.flow_choice import Flow, Nowhere, Route
from modeler.engine.core.activations import Event
from modeler.engine.core.waiters import UPKEEP, Waiter
from modeler.engine.tokens.token import REQUESTING, Token

if TYPE_CHECKING:
    from modeler.engine.building.build_context import Scope
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.evaluation.functions import Roster
    from modeler.engine.statistics.visits import Counter, Passage
    from modeler.engine.tokens.cases import Cases


class Block(Waiter):
    """As a `Waiter` it is an actor for its timers, and can spread long work over several steps."""

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope.plan.kernel, scope.element.label, UPKEEP)
        self.observed = False
        """Observers are told of the moves that end here."""
        self.site: Final = scope.site()
        self.out: Route = Nowhere(self.site, "out")

    @property
    def id(self) -> str:
        return self.site.element_id or ""

    def connect(self, outlet: str, route: Route) -> None:
        if outlet == "out":
            self.out = route

    def arrive(self, token: Token, flow: Flow) -> None:
        """Either gives the token a route, or keeps it."""
        raise NotImplementedError

    def finish(self, token: Token) -> None:
        """The token's work is due."""
        raise NotImplementedError

    def grant(self, token: Token) -> None:
        """The token has got the resources that it waited for."""
        raise NotImplementedError

    def interrupt(self, token: Token, preempted: bool) -> None:
        """Suspends work: for one of higher priority, or else for a shift's end or a breakdown."""
        raise NotImplementedError

    def evict(self, token: Token) -> None:
        """The token departs before it is done. The caller says where it goes."""
        raise NotImplementedError

    def spend_for(self, receiver: Token, token: Token) -> None:
        """Adds the time since the resting token's last lap to the right parts of the receiver's."""

    def spend(self, token: Token) -> None:
        self.spend_for(token, token)
        token.lap(self.kernel.clock)


class Instant(Block):
    """Takes no time, so its only figure is the number of visits."""

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self.visits: Final[Counter] = scope.plan.ledger.counter()
        self.cases: Final[Cases] = scope.plan.cases

    def arrive(self, token: Token, flow: Flow) -> None:
        self.visits.total += 1.0
        token.go(self.out)
        self.act(token)

    def act(self, token: Token) -> None:
        """The token will leave by `out` unless this changes its route."""


class Station(Block):
    """Tokens can wait here, and give up."""

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self.passage: Final[Passage] = scope.passage()
        self.roster: Roster | None = None
        self.max_wait: Final[Formula | None] = scope.optional("max_wait")
        self.timeout: Route = Nowhere(self.site, "timeout")

    def connect(self, outlet: str, route: Route) -> None:
        super().connect(outlet, route)
        if outlet == "timeout":
            self.timeout = route

    def hold(self, token: Token) -> None:
        """For a token that may have to wait."""
        now = self.kernel.clock
        token.arrived = now
        self.passage.queue(now)
        self.enrol(token)
        if self.max_wait is not None:
            token.extras().patience = self.kernel.set_timer(self, self.max_wait.due(token), token)

    def depart(self, token: Token) -> None:
        now = self.kernel.clock
        self.passage.leave(now, now - token.arrived)
        self.strike_off(token)
        self.end_patience(token)

    def enrol(self, token: Token) -> None:
        if self.roster is not None:
            self.roster.add(token)

    def strike_off(self, token: Token) -> None:
        if self.roster is not None:
            self.roster.remove(token)

    def end_patience(self, token: Token) -> None:
        if token.extra is not None and token.extra.patience is not None:
            self.kernel.cancel(token.extra.patience)
            token.extra.patience = None

    def fire(self, event: Event) -> None:
        token = event.token
        assert token is not None
        self.give_up(token)

    def give_up(self, token: Token) -> None:
        self.evict(token)
        self.kernel.send(token, self.timeout)

    def spend_for(self, receiver: Token, token: Token) -> None:
        if token.state == REQUESTING and token.claim is not None:
            token.claim.crowd.spend_for(receiver, token)
        else:
            receiver.blocked += self.kernel.clock - token.since
