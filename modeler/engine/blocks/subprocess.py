"""Calls of reusable processes. All callers share the blocks of a process, and so its queues and figures."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64, mypyc_attr

from modeler.engine.blocks.base import Block, Instant
from modeler.engine.blocks.flow_choice import Flow, MissingFlow, Route
from modeler.engine.tokens.relations import carried_by, members_of, relations_of
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.statistics.visits import VisitStatistics


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Call:
    """Lasts while any token, or a call made from it, is inside."""

    def __init__(self, caller: Subprocess, outer: Call | None) -> None:
        self.caller: Final = caller
        self.outer: Final = outer
        self.inside: i64 = 0
        self.opened: float = 0.0

    def gain(self) -> None:
        self.inside += 1
        if self.inside == 1:
            self.opened = self.caller.kernel.clock
            self.caller.visits.enter(self.opened)
            if self.outer is not None:
                self.outer.gain()

    def lose(self) -> None:
        self.inside -= 1
        if not self.inside:
            now = self.caller.kernel.clock
            self.caller.visits.leave(now, now - self.opened)
            if self.outer is not None:
                self.outer.lose()


def call_of(token: Token) -> Call | None:
    return None if token.extra is None or token.extra.relations is None else token.extra.relations.call


def move_to_call(token: Token, call: Call | None) -> None:
    previous = call_of(token)
    if call is not previous:
        relations_of(token).call = call
        if call is not None:
            call.gain()
        if previous is not None:
            previous.lose()


def call_after_batch(call: Call | None, own: Call | None) -> Call | None:
    """A member is where its batch is, but goes back to its own caller from the process in which it was packed."""
    if call is None or own is None:
        return call
    if call.caller.process == own.caller.process:
        return own
    outer = call_after_batch(call.outer, own)
    return call if outer is call.outer else Call(call.caller, outer)


def _take_members_out(token: Token, call: Call) -> None:
    """They go their carrier's way, and so keep only an outer call of the process that it goes back to."""
    for member in carried_by(token):
        own = call_of(member)
        if own is not None and own.caller.process == call.caller.process:
            move_to_call(member, call_after_batch(call.outer, own.outer))


@final
class Subprocess(Block):
    def __init__(self, context: BuildContext) -> None:
        super().__init__(context)
        self.visits: Final[VisitStatistics] = context.visits()
        self.process: Final[str] = context.value("process")
        self.start: Route = MissingFlow(self.site, "out")

    def arrive(self, token: Token, flow: Flow) -> None:
        move_to_call(token, Call(self, call_of(token)))
        token.go(self.start)


@final
class ProcessEnd(Instant):
    def act(self, token: Token) -> None:
        call = call_of(token)
        if call is None:
            raise self.site.error("The token did not come from a Subprocess block, so it cannot go back.", token.id)
        if members_of(token) is not None:
            _take_members_out(token, call)
        move_to_call(token, call.outer)
        token.block = call.caller
        token.go(call.caller.out)
