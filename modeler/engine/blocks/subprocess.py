"""Calls of reusable processes. All callers share the blocks of a process, and so its queues and figures."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from modeler.engine.blocks.base import Instant
from modeler.engine.blocks.events import Events
from modeler.engine.core.block import Block
from modeler.engine.core.flow import Flow, MissingFlow, Route
from modeler.engine.tokens.calls import Call, begin_call, call_after_batch, call_of, move_to_call, own_tokens
from modeler.engine.tokens.instances import drop_all
from modeler.engine.tokens.relations import carried_by, close_lone_families, family_depth, id_of, members_of
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.statistics.visits import VisitStatistics
    from modeler.engine.tokens.cases import Cases


def _take_members_out(token: Token, call: Call) -> None:
    """Takes the members of a token out of the process that it leaves.

    They go their carrier's way, and so keep only an outer call of the process that it goes back to.
    """
    for member in carried_by(token):
        own = call_of(member)
        if own is not None and own.process == call.process:
            move_to_call(member, call_after_batch(call.outer, own.outer))


@final
class Subprocess(Block):
    """The block that calls a process: it sends a token to the process's start, and records the call."""

    def __init__(self, context: BuildContext) -> None:
        super().__init__(context.run.kernel, context.element.label, context.site())
        self.visits: Final[VisitStatistics] = context.visits()
        self.process: Final[str] = context.value("process")
        self.start: Route = MissingFlow(self.site, "out")
        self.cases: Final[Cases] = context.run.cases

    def arrive(self, token: Token, flow: Flow) -> None:
        begin_call(token, Call(self, self.process, self.visits, call_of(token)))
        token.go(self.start)

    def open_call(self, call: Call, token: Token) -> None:
        events = self.other_outlets.get("event")
        if isinstance(events, Events) and call.instance is not None:
            events.listen(call.instance.listeners, token, call)

    def take_event(self, token: Token, call: Call | None, route: Route, interrupts: bool) -> Token | None:
        """The token in the call with the lowest number stands for it. An interruption cancels the others."""
        assert call is not None and call.instance is not None
        inside = sorted(own_tokens(call), key=id_of)
        if not inside:
            return None
        taker = inside[0]
        if interrupts:
            drop_all(call.instance.listeners)
            self.cases.free(taker)
            self.cases.cancel_others(inside, taker)
            close_lone_families(taker, family_depth(taker) - call.instance.family_depth)
        else:
            taker = self.cases.branch_off(taker, self.site)
            self.kernel.note("create", taker, self.name)
        left = call_of(taker)
        while left is not None and left is not call.outer:
            _take_members_out(taker, left)
            left = left.outer
        move_to_call(taker, call.outer)
        taker.block = self
        if taker.is_sent:
            taker.go(route)
        else:
            self.kernel.send(taker, route)
        return taker


@final
class ProcessEnd(Instant):
    """The block that ends a call, and sends the token on from the Subprocess block that it came from."""

    def act(self, token: Token) -> None:
        call = call_of(token)
        if call is None or not call.process:
            raise self.site.error("The token did not come from a Subprocess block, so it cannot go back.", token.id)
        if members_of(token) is not None:
            _take_members_out(token, call)
        move_to_call(token, call.outer)
        token.block = call.caller
        token.go(call.caller.out)
