"""What all blocks have in common, and what those where tokens can rest add to it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from modeler.engine.blocks.flow_choice import Flow, MissingFlow, Route
from modeler.engine.core.activations import Event
from modeler.engine.core.waiters import UPKEEP, Waiter
from modeler.engine.tokens.token import REQUESTING, Token

if TYPE_CHECKING:
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.evaluation.functions import Roster
    from modeler.engine.statistics.registry import Counter
    from modeler.engine.statistics.visits import VisitStatistics
    from modeler.engine.tokens.cases import Cases


class Block(Waiter):
    """As a `Waiter` it is an actor for its timers, and can spread long work over several steps."""

    def __init__(self, context: BuildContext) -> None:
        super().__init__(context.run.kernel, context.element.label, UPKEEP)
        self.observed = False
        """Observers are told of the moves that end here."""
        self.site: Final = context.site()
        self.out: Route = MissingFlow(self.site, "out")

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

    def accrue_time_to(self, receiver: Token, token: Token) -> None:
        """Adds the time since the resting token's last lap to the right parts of the receiver's."""

    def accrue_time(self, token: Token) -> None:
        self.accrue_time_to(token, token)
        token.lap(self.kernel.clock)


class Instant(Block):
    """Takes no time, so its only figure is the number of visits."""

    def __init__(self, context: BuildContext) -> None:
        super().__init__(context)
        self.visits: Final[Counter] = context.run.registry.counter()
        self.cases: Final[Cases] = context.run.cases

    def arrive(self, token: Token, flow: Flow) -> None:
        self.visits.total += 1.0
        token.go(self.out)
        self.act(token)

    def act(self, token: Token) -> None:
        """The token will leave by `out` unless this changes its route."""


class Station(Block):
    """Tokens can wait here, and give up."""

    def __init__(self, context: BuildContext) -> None:
        super().__init__(context)
        self.visits: Final[VisitStatistics] = context.visits()
        self.roster: Roster | None = None
        self.max_wait: Final[Formula | None] = context.optional("max_wait")
        self.timeout: Route = MissingFlow(self.site, "timeout")

    def connect(self, outlet: str, route: Route) -> None:
        super().connect(outlet, route)
        if outlet == "timeout":
            self.timeout = route

    def hold(self, token: Token) -> None:
        """For a token that may have to wait."""
        now = self.kernel.clock
        token.arrived = now
        self.visits.queue(now)
        self.add_occupant(token)
        if self.max_wait is not None:
            token.extras().max_wait_timer = self.kernel.set_timer(self, self.max_wait.due(token), token)

    def depart(self, token: Token) -> None:
        now = self.kernel.clock
        self.visits.leave(now, now - token.arrived)
        self.remove_occupant(token)
        self.cancel_max_wait(token)

    def add_occupant(self, token: Token) -> None:
        if self.roster is not None:
            self.roster.add(token)

    def remove_occupant(self, token: Token) -> None:
        if self.roster is not None:
            self.roster.remove(token)

    def cancel_max_wait(self, token: Token) -> None:
        if token.extra is not None and token.extra.max_wait_timer is not None:
            self.kernel.cancel(token.extra.max_wait_timer)
            token.extra.max_wait_timer = None

    def fire(self, event: Event) -> None:
        token = event.token
        assert token is not None
        self.give_up(token)

    def give_up(self, token: Token) -> None:
        self.evict(token)
        self.kernel.send(token, self.timeout)

    def accrue_time_to(self, receiver: Token, token: Token) -> None:
        if token.state == REQUESTING and token.request is not None:
            token.request.request_class.accrue_time_to(receiver, token)
        else:
            receiver.blocked += self.kernel.clock - token.since
