"""The Send and Receive blocks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from modeler.engine.blocks.activity.collectors import bucket_of
from modeler.engine.blocks.base import Instant, Station
from modeler.engine.blocks.events import Subscription, Trigger, stand_in
from modeler.engine.blocks.instance_events import listen_for_instance, take_instance_event
from modeler.engine.core.flow import Flow, Route
from modeler.engine.queues.wait_queue import WaitQueue
from modeler.engine.tokens.calls import Call, begin_instance, call_of, instance_of, instances_in
from modeler.engine.tokens.instances import Conversation, Listener
from modeler.engine.tokens.relations import Family
from modeler.engine.tokens.token import QUEUED, Token

if TYPE_CHECKING:
    from modeler.engine.building.build_context import BuildContext


@final
class Send(Instant):
    """The block that sends a message, and lets the token go on."""

    def __init__(self, context: BuildContext) -> None:
        super().__init__(context)
        self.message: Final[str] = context.value("message")
        self.is_to_caller: Final[bool] = context.value("to") == "caller"
        self.starts: list[Receive] = []
        """The Receive blocks at which the message starts a token."""
        self.is_awaited = False
        """Whether tokens wait for the message anywhere, so that it has to be kept."""

    def act(self, token: Token) -> None:
        if self.is_to_caller:
            self._tell_caller(token)
            return
        for start in self.starts:
            start.begin_from(token)
        if self.is_awaited:
            conversation = instance_of(token).conversation
            mailbox = conversation.mailbox(self.message)
            mailbox.letters.append(stand_in(token))
            conversation.dispatcher.offer_mail(mailbox)

    def _tell_caller(self, token: Token) -> None:
        call = call_of(token)
        while call is not None and call.instance is not None:
            for listener in call.instance.listeners:
                if listener.is_for(self.message):
                    listener.hear(stand_in(token))
                    return
            call = call.outer


@final
class Receive(Station):
    """The block that keeps tokens until a message comes, or starts a token for each message."""

    def __init__(self, context: BuildContext) -> None:
        super().__init__(context)
        self.message: Final[str] = context.value("message") or ""
        self.queue: Final = WaitQueue(context.run.fifo)
        self.reply: Trigger | None = None

    def connect(self, outlet: str, route: Route) -> None:
        super().connect(outlet, route)
        if outlet == "out" and self.message:
            self.reply = Trigger(route, None, self.message, True, False, None)

    def wait_queues(self) -> list[WaitQueue]:
        return [self.queue]

    def begin_from(self, sender: Token) -> None:
        """Starts a process instance here, with a new token of the sender's case."""
        self.cases.allow(1, self.site)
        token = self.cases.copy(sender)
        token.block = self
        begin_instance(token, self, instance_of(sender).conversation)
        listen_for_instance(self, token, call_of(token))
        self.visits.pass_through(self.kernel.clock)
        self.kernel.note("create", token, self.name)
        self.kernel.send(token, self.out)

    def arrive(self, token: Token, flow: Flow) -> None:
        self.hold(token)
        token.state = QUEUED
        self.queue.add(self.queue.discipline.stamp(token, 0.0, self.kernel.next_serial()))
        listeners = self.listen(token)
        if self.reply is not None:
            listeners.append(Subscription(self, self.reply, token, None, 1))
        if "unanswered" in self.other_outlets:
            listeners.append(_Standstill(self, token))

    def take_event(self, token: Token, call: Call | None, route: Route, interrupts: bool) -> Token | None:
        if call is None:
            return super().take_event(token, call, route, interrupts)
        return take_instance_event(self, self.cases, call, call, route, interrupts)

    def evict(self, token: Token) -> None:
        assert token.entry is not None
        token.entry.leave_queue()
        token.entry.expire()
        self.stop_listening(token)
        self.accrue_time(token)
        self.depart(token)


@final
class _Standstill(Listener):
    """Sends a token out by the `unanswered` outlet once nothing in its case can move."""

    def __init__(self, block: Receive, token: Token) -> None:
        super().__init__(block.name)
        self.block: Final = block
        self.token: Final = token
        instance = instance_of(token)
        self.conversation: Final = instance.conversation
        self.conversation.watchers[self] = None
        instance.touch()

    def reconsider(self) -> None:
        if _stands_still(self.conversation):
            self.block.turn_out(self.token, self.block.outlet("unanswered"))

    def drop(self) -> None:
        self.conversation.watchers.pop(self, None)


def _stands_still(conversation: Conversation) -> bool:
    for instance in instances_in(list(conversation.roots)):
        if not all(listener.needs_own_case() for listener in instance.listeners):
            return False
        if not all(_needs_own_case(token) for token in instance.tokens):
            return False
    return True


def _needs_own_case(token: Token) -> bool:
    """Whether the token waits, and only another token of its case can end that."""
    if token.state != QUEUED or token.has_timer():
        return False
    if not all(listener.needs_own_case() for listener in token.extras().listeners or []):
        return False
    bucket = bucket_of(token)
    if bucket is None:
        return isinstance(token.block, Receive)
    return bucket.proxy is None and isinstance(bucket.key, (Family, Call))
