"""The bases of blocks: those that take no time, and those where tokens can wait."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from modeler.engine.blocks.events import Events
from modeler.engine.core.activations import Event
from modeler.engine.core.block import Block
from modeler.engine.core.flow import Flow, Route
from modeler.engine.tokens.instances import Listener, drop_all
from modeler.engine.tokens.token import AWAITING_UNITS, REQUESTING, Token

if TYPE_CHECKING:
    from modeler.engine.blocks.activity.blocked_output import BlockedOutput
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.evaluation.containers import Roster
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.queues.wait_queue import WaitQueue
    from modeler.engine.statistics.grouped_tallies import GroupedTally
    from modeler.engine.statistics.levels import Level
    from modeler.engine.statistics.registry import Counter
    from modeler.engine.statistics.visits import VisitStatistics
    from modeler.engine.tokens.calls import Call
    from modeler.engine.tokens.cases import Cases


class Instant(Block):
    """A block that takes no time, so that its only figure is the number of visits."""

    def __init__(self, context: BuildContext) -> None:
        super().__init__(context.run.kernel, context.element.label, context.site())
        self.visits: Final[Counter] = context.run.registry.counter()
        self.cases: Final[Cases] = context.run.cases

    def arrive(self, token: Token, flow: Flow) -> None:
        self.visits.total += 1.0
        token.go(self.out)
        self.act(token)

    def act(self, token: Token) -> None:
        """Does the block's job. The token will leave by `out` unless this changes its route."""


class Station(Block):
    """A block where tokens can wait, and give up after `max_wait`."""

    def __init__(self, context: BuildContext) -> None:
        super().__init__(context.run.kernel, context.element.label, context.site())
        self.visits: Final[VisitStatistics] = context.visits()
        self.roster: Roster | None = None
        self.max_wait: Final[Formula | None] = context.optional("max_wait") if context.declares("max_wait") else None
        self.cases: Final[Cases] = context.run.cases

    def wait_queues(self) -> list[WaitQueue]:
        """The queues in which its tokens wait, but for those of zones and resources. Tokens are found through these."""
        raise NotImplementedError(f"{type(self).__name__} must say in which queues its tokens wait.")

    def hold(self, token: Token) -> None:
        """Counts in a token that may have to wait, and starts its `max_wait` timer."""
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

    def can_be_called_away(self, token: Token) -> bool:
        """Whether a Withdraw block may make a token that is here give up."""
        return token.state <= REQUESTING

    def give_up(self, token: Token) -> None:
        self.turn_out(token, self.outlet("timeout"))

    def turn_out(self, token: Token, route: Route) -> None:
        self.evict(token)
        self.kernel.send(token, route)

    def hand_out(self, token: Token) -> None:
        """Lets a waiting token go because of a pull. Its wait is over, and it has not given up."""
        unserved = self.visits.unserved
        self.evict(token)
        self.visits.unserved = unserved

    def release_route(self) -> Route:
        """The route of the tokens that a pull releases from here."""
        return self.outlet("timeout")

    def relabel(self, token: Token) -> None:
        self.visits.notify()

    def listen(self, token: Token) -> list[Listener]:
        """Starts the token's wait for the events of this block, and returns its listeners."""
        listeners: list[Listener] = []
        token.extras().listeners = listeners
        events = self.other_outlets.get("event")
        if isinstance(events, Events):
            events.listen(listeners, token, None)
        return listeners

    def stop_listening(self, token: Token) -> None:
        if token.extra is not None and token.extra.listeners is not None:
            drop_all(token.extra.listeners)
            token.extra.listeners = None

    def take_event(self, token: Token, call: Call | None, route: Route, interrupts: bool) -> Token | None:
        if interrupts:
            self.turn_out(token, route)
            return token
        copy = self.cases.branch_off(token, self.site)
        self.kernel.note("create", copy, self.name)
        self.kernel.send(copy, route)
        return copy

    def accrue_time_to(self, receiver: Token, token: Token) -> None:
        if token.state == REQUESTING and token.request is not None:
            token.request.request_class.accrue_time_to(receiver, token)
        elif token.state == AWAITING_UNITS:
            receiver.resource_wait += self.kernel.clock - token.since
        else:
            receiver.blocked += self.kernel.clock - token.since


class WorkStation(Station):
    """A station where a wait comes before the work. It may refuse a token, and keep one until the next accepts it."""

    def __init__(self, context: BuildContext) -> None:
        super().__init__(context)
        self.output: BlockedOutput | None = None
        self.waiting: Final[Level] = context.waiting()
        self.wait: Final[GroupedTally] = context.time_figure()

    def accepts(self, token: Token, flow: Flow) -> bool:
        """Whether a finished token that is blocked in the station before may cross to here now."""
        raise NotImplementedError

    def is_full(self) -> bool:
        """Whether it would accept no token at all now."""
        raise NotImplementedError

    def hand_over(self, token: Token) -> None:
        """Lets a token that waited for output leave."""
        raise NotImplementedError

    def waiters_in(self, token: Token) -> list[Token]:
        """Those whose wait goes on while this token is here."""
        raise NotImplementedError
