"""Calls of reusable processes. All callers share the blocks of a process, and so its queues and figures."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from modeler.engine.blocks.base import Instant
from modeler.engine.blocks.instance_events import listen_for_instance, take_instance_event, take_members_out
from modeler.engine.core.block import Block
from modeler.engine.core.flow import Flow, MissingFlow, Route
from modeler.engine.tokens.calls import Call, begin_call, call_of, move_to_call
from modeler.engine.tokens.relations import members_of
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.statistics.visits import VisitStatistics
    from modeler.engine.tokens.cases import Cases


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
        listen_for_instance(self, token, call)

    def take_event(self, token: Token, call: Call | None, route: Route, interrupts: bool) -> Token | None:
        assert call is not None
        return take_instance_event(self, self.cases, call, call.outer, route, interrupts)


class Start(Instant):
    """A block at which a process instance begins. Its events concern the whole instance."""

    def act(self, token: Token) -> None:
        if self.other_outlets:
            listen_for_instance(self, token, call_of(token))

    def take_event(self, token: Token, call: Call | None, route: Route, interrupts: bool) -> Token | None:
        assert call is not None
        return take_instance_event(self, self.cases, call, call, route, interrupts)


@final
class ProcessEnd(Instant):
    """The block that ends a call, and sends the token on from the Subprocess block that it came from."""

    def act(self, token: Token) -> None:
        call = call_of(token)
        if call is None or not call.process:
            raise self.site.error("The token did not come from a Subprocess block, so it cannot go back.", token.id)
        if members_of(token) is not None:
            take_members_out(token, call)
        move_to_call(token, call.outer)
        token.block = call.caller
        token.go(call.caller.out)
