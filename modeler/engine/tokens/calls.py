"""The subprocess calls that a token is inside, so that it can go back to its caller."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64, mypyc_attr

from modeler.engine.core.block import Block
from modeler.engine.tokens.relations import relations_of
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.statistics.visits import VisitStatistics


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Call:
    """One call of a subprocess. It lasts while any token, or a call made from it, is inside."""

    def __init__(self, caller: Block, process: str, visits: VisitStatistics, outer: Call | None) -> None:
        self.caller: Final = caller
        self.process: Final = process
        self.visits: Final = visits
        self.outer: Final = outer
        self.inside: i64 = 0
        self.opened: float = 0.0

    def gain(self) -> None:
        self.inside += 1
        if self.inside == 1:
            self.opened = self.caller.kernel.clock
            self.visits.enter(self.opened)
            if self.outer is not None:
                self.outer.gain()

    def lose(self) -> None:
        self.inside -= 1
        if not self.inside:
            now = self.caller.kernel.clock
            self.visits.leave(now, now - self.opened)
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
    """Returns the call that a member is in once unpacked, given its batch's `call` and its `own`.

    A member is where its batch is, but goes back to its own caller from the process in which it was packed.
    """
    if call is None or own is None:
        return call
    if call.process == own.process:
        return own
    outer = call_after_batch(call.outer, own)
    return call if outer is call.outer else Call(call.caller, call.process, call.visits, outer)
