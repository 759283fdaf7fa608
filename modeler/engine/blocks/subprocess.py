"""Calls of reusable processes. All callers share the blocks of a process, and so its queues and figures."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from modeler.engine.blocks.base import Instant
from modeler.engine.core.block import Block
from modeler.engine.core.flow import Flow, MissingFlow, Route
from modeler.engine.tokens.calls import Call, call_after_batch, call_of, move_to_call
from modeler.engine.tokens.relations import carried_by, members_of
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.statistics.visits import VisitStatistics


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

    def arrive(self, token: Token, flow: Flow) -> None:
        move_to_call(token, Call(self, self.process, self.visits, call_of(token)))
        token.go(self.start)


@final
class ProcessEnd(Instant):
    """The block that ends a call, and sends the token on from the Subprocess block that it came from."""

    def act(self, token: Token) -> None:
        call = call_of(token)
        if call is None:
            raise self.site.error("The token did not come from a Subprocess block, so it cannot go back.", token.id)
        if members_of(token) is not None:
            _take_members_out(token, call)
        move_to_call(token, call.outer)
        token.block = call.caller
        token.go(call.caller.out)
