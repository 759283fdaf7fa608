"""The flows from an `event` outlet: timers and messages that interrupt a token, or start another beside it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.core.activations import Event
from modeler.engine.core.fixed_point import ENDLESS, MAX_INSTANT_FIRINGS
from modeler.engine.core.flow import Flow, Route
from modeler.engine.tokens.calls import Call, instance_of
from modeler.engine.tokens.instances import Listener, Mailbox
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.core.block import Block
    from modeler.engine.evaluation.formula import Formula


def stand_in(token: Token) -> Token:
    """A token that is no part of the run, with the number, case and labels that this one has now."""
    made = Token(token.id, token.case, token.created, len(token.labels))
    made.source = token.source
    made.inherit_labels(token)
    return made


@final
class Trigger:
    """One event of a block: what sets it off, and where a token then goes."""

    def __init__(
        self, route: Route, after: Formula | None, message: str, interrupts: bool, repeats: bool, limit: Formula | None
    ) -> None:
        self.route: Final = route
        self.after: Final = after
        self.message: Final = message
        self.interrupts: Final = interrupts
        self.repeats: Final = repeats
        self.limit: Final = limit

    def times_for(self, token: Token) -> i64:
        """How often it can happen to a token that has just arrived."""
        if isinstance(self.route, Flow) and not self.route.applies(token):
            return 0
        if not self.repeats:
            return 1
        return ENDLESS if self.limit is None else self.limit.count(token)


@final
class Events(Route):
    """The route of an `event` outlet. No token chooses among its flows: each has its own trigger."""

    def __init__(self, host: Block, triggers: list[Trigger]) -> None:
        self.host: Final = host
        self.triggers: Final = triggers

    def flows(self) -> list[Flow]:
        return [flow for trigger in self.triggers for flow in trigger.route.flows()]

    def listen(self, listeners: list[Listener], token: Token, call: Call | None) -> None:
        """Starts to wait for the events of a token at the host, or of the call that it has begun there."""
        for trigger in self.triggers:
            times = trigger.times_for(token)
            if times:
                listeners.append(Subscription(self.host, trigger, token, call, times))


@final
class Subscription(Listener):
    """The wait of one token, or of one call of a subprocess, for one event."""

    def __init__(self, host: Block, trigger: Trigger, token: Token, call: Call | None, times: i64) -> None:
        super().__init__(host.name)
        self.host: Final = host
        self.trigger: Final = trigger
        self.token = token if call is None else stand_in(token)
        """For a call it is a stand-in, since the token that began the call may end inside it."""
        self.call: Final = call
        self.left = times
        self.timer: Event | None = None
        self.at_once: i64 = 0
        """How many times in a row the timer was set for the same instant."""
        self.mailbox: Mailbox | None = None
        self.is_shared = False
        if trigger.after is not None:
            self._set_timer(trigger.after)
        else:
            conversation = instance_of(token).conversation
            self.is_shared = trigger.message in conversation.dispatcher.shared
            self.mailbox = mailbox = conversation.mailbox(trigger.message)
            mailbox.listeners[self] = None
            conversation.dispatcher.offer_mail(mailbox)

    def _set_timer(self, after: Formula) -> None:
        kernel, due = self.host.kernel, after.due(self.token)
        self.at_once = self.at_once + 1 if due == kernel.now else i64(0)
        if self.at_once > MAX_INSTANT_FIRINGS:
            raise after.error("It repeated a million times while the clock stood still.", self.token)
        self.timer = kernel.set_timer(self, due, self.token)

    def is_for(self, message: str) -> bool:
        return self.left > 0 and self.trigger.message == message

    def needs_own_case(self) -> bool:
        return not self.left or (self.timer is None and not self.is_shared)

    def fire(self, event: Event) -> None:
        self.host.kernel.cancel(event)
        self.timer = None
        if self.left > 1 and self.trigger.after is not None:
            self._set_timer(self.trigger.after)
        self._happen(None)

    def hear(self, letter: Token) -> None:
        self._happen(letter)

    def _happen(self, letter: Token | None) -> None:
        self.left -= 1
        if not self.left:
            self.drop()
        taker = self.host.take_event(self.token, self.call, self.trigger.route, self.trigger.interrupts)
        if taker is not None and letter is not None:
            taker.inherit_labels(letter)

    def drop(self) -> None:
        self.left = 0
        self.host.kernel.cancel(self.timer)
        self.timer = None
        if self.mailbox is not None:
            self.mailbox.listeners.pop(self, None)
