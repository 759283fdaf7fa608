"""The subprocess calls that a token is inside, so that it can go back to its caller."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64, mypyc_attr

from modeler.engine.core.block import Block
from modeler.engine.core.kernel import MoveWatcher
from modeler.engine.tokens.instances import Conversation, Instance, drop_all
from modeler.engine.tokens.relations import family_depth, is_batch, relations_of
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.statistics.visits import VisitStatistics


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Call:
    """One call of a subprocess. It lasts while any token, or a call made from it, is inside.

    In a model that keeps process instances, each instance on the main page is a call too, with no process or visits.
    """

    def __init__(self, caller: Block, process: str, visits: VisitStatistics | None, outer: Call | None) -> None:
        self.caller: Final = caller
        self.process: Final = process
        self.visits: Final = visits
        self.outer: Final = outer
        self.inside: i64 = 0
        self.opened: float = 0.0
        self.instance: Instance | None = None

    def gain(self, token: Token) -> None:
        self.inside += 1
        if self.inside == 1:
            self.opened = self.caller.kernel.clock
            if self.visits is not None:
                self.visits.enter(self.opened)
            if self.outer is not None:
                self.outer.gain(token)
            if self.instance is not None:
                self._siblings(self.instance)[self] = None
                self.caller.open_call(self, token)

    def lose(self) -> None:
        self.inside -= 1
        if self.instance is not None:
            self.instance.touch()
        if not self.inside:
            now = self.caller.kernel.clock
            if self.visits is not None:
                self.visits.leave(now, now - self.opened)
            if self.instance is not None:
                del self._siblings(self.instance)[self]
                drop_all(self.instance.listeners)
            if self.outer is not None:
                self.outer.lose()

    def _siblings(self, instance: Instance) -> dict[Call, None]:
        around = None if self.outer is None else self.outer.instance
        return instance.conversation.roots if around is None else around.calls


@final
class InstanceWatcher(MoveWatcher):
    """Tells a process instance of each move of its tokens."""

    def moved(self, token: Token) -> None:
        call = call_of(token)
        if call is not None and call.instance is not None:
            call.instance.touch()


def call_of(token: Token) -> Call | None:
    return None if token.extra is None or token.extra.relations is None else token.extra.relations.call


def move_to_call(token: Token, call: Call | None) -> None:
    previous = call_of(token)
    if call is not previous:
        relations_of(token).call = call
        if call is not None:
            if call.instance is not None:
                call.instance.tokens[token] = None
            call.gain(token)
        if previous is not None:
            if previous.instance is not None:
                del previous.instance.tokens[token]
            previous.lose()


def instance_of(token: Token) -> Instance:
    """The token's process instance, in a model that keeps them."""
    call = call_of(token)
    assert call is not None and call.instance is not None
    return call.instance


def begin_instance(token: Token, start: Block, conversation: Conversation) -> None:
    """Makes the token the first of a process instance on the main page."""
    call = Call(start, "", None, None)
    call.instance = Instance(conversation, token.id, 0)
    move_to_call(token, call)


def begin_call(token: Token, call: Call) -> None:
    if call.outer is not None and call.outer.instance is not None:
        call.instance = Instance(call.outer.instance.conversation, token.id, family_depth(token))
    move_to_call(token, call)


def instances_in(calls: list[Call]) -> list[Instance]:
    """The instances of these calls, and of those made from them, to any depth. It uses up the list."""
    found: list[Instance] = []
    while calls:
        instance = calls.pop().instance
        if instance is not None:
            found.append(instance)
            calls.extend(instance.calls)
    return found


def own_tokens(call: Call) -> list[Token]:
    """The tokens in a call, at any depth. A batch that was formed there is left out, since it may carry others."""
    instances = instances_in([call])
    first = instances[0].first
    return [token for each in instances for token in each.tokens if token.id == first or not is_batch(token)]


def call_after_batch(call: Call | None, own: Call | None) -> Call | None:
    """Returns the call that a member is in once unpacked, given its batch's `call` and its `own`.

    A member is where its batch is, but goes back to its own caller from the process in which it was packed.
    """
    if call is None or own is None:
        return call
    around: Call | None = own
    while around is not None:
        if call.process == around.process:
            return around
        around = around.outer
    outer = call_after_batch(call.outer, own)
    if outer is call.outer:
        return call
    twin = Call(call.caller, call.process, call.visits, outer)
    if call.instance is not None and outer is not None and outer.instance is not None:
        twin.instance = Instance(outer.instance.conversation, 0, call.instance.family_depth)
    return twin
