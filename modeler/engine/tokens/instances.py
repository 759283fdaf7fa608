"""Process instances, and the messages that pass between them. They are kept only in a model that needs them."""

from __future__ import annotations

from collections import OrderedDict, deque
from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.core.activations import EventHandler
from modeler.engine.core.waiters import UPKEEP, Waiter
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel
    from modeler.engine.tokens.calls import Call
    from modeler.engine.tokens.relations import FamilyQueue


class Listener(EventHandler):
    """Something that a token, or a call of a subprocess, waits for: a timer, a message, or a standstill of its case."""

    def is_for(self, message: str) -> bool:
        return False

    def hear(self, letter: Token) -> None:
        """Takes a message. `letter` stands in for its sender, whose labels it has."""
        raise NotImplementedError

    def reconsider(self) -> None:
        """Called after a token of the case has moved or ended, if it is the first of the case's `watchers`."""

    def needs_own_case(self) -> bool:
        """Whether only another token of the same case can end this wait."""
        return True

    def drop(self) -> None:
        """Stops waiting."""
        raise NotImplementedError


def drop_all(listeners: list[Listener]) -> None:
    while listeners:
        listeners.pop().drop()


@final
class Mailbox:
    """The messages of one name that are yet to be taken, and those who wait for one. Both are first in, first out."""

    def __init__(self, is_shared: bool) -> None:
        self.letters: Final[deque[Token]] = deque()
        # A plain dict is smaller, but to find its first key it walks past all that were removed.
        self.listeners: Final[dict[Listener, None]] = OrderedDict() if is_shared else {}


@final
class Conversation:
    """What the process instances of one case share."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        self.dispatcher: Final = dispatcher
        self.roots: Final[dict[Call, None]] = {}
        """Its instances on the main page."""
        self.mailboxes: Final[dict[str, Mailbox]] = {}
        self.watchers: Final[dict[Listener, None]] = {}

    def mailbox(self, message: str) -> Mailbox:
        found = self.dispatcher.shared.get(message) or self.mailboxes.get(message)
        if found is None:
            found = self.mailboxes[message] = Mailbox(False)
        return found


@final
class Instance:
    """The tokens of one run through a process: begun by an arrival, by a message, or by a call of a subprocess."""

    def __init__(self, conversation: Conversation, first: i64, family_depth: i64) -> None:
        self.conversation: Final = conversation
        self.first: Final = first
        """The id of the token that began it."""
        self.family_depth: Final = family_depth
        """How many families that token was in."""
        self.tokens: Final[dict[Token, None]] = {}
        self.calls: Final[dict[Call, None]] = {}
        """The calls of subprocesses that were made from it and still last."""
        self.joins: Final[list[FamilyQueue]] = []
        """The queues in which its tokens wait for the others."""
        self.listeners: Final[list[Listener]] = []
        """The events of the Subprocess block that made the call."""

    def touch(self) -> None:
        """Has whoever waits for its tokens tested again."""
        if self.joins or self.conversation.watchers:
            self.conversation.dispatcher.changed[self] = None
            self.conversation.dispatcher.wake()

    def close(self) -> None:
        """Drops its references to tokens and calls, which the garbage collector cannot see."""
        drop_all(self.listeners)
        self.tokens.clear()
        self.calls.clear()
        self.joins.clear()
        self.conversation.roots.clear()


@final
class Dispatcher(Waiter):
    """Delivers messages, and after that tests those who wait for the other tokens of an instance or case."""

    def __init__(self, kernel: Kernel, shared: list[str]) -> None:
        super().__init__(kernel, "", UPKEEP)
        self.shared: Final = {message: Mailbox(True) for message in shared}
        """The mailboxes of the messages that any case may take."""
        self.due: Final[deque[Mailbox]] = deque()
        self.changed: Final[dict[Instance, None]] = {}

    def offer_mail(self, mailbox: Mailbox) -> None:
        if mailbox.letters and mailbox.listeners:
            self.due.append(mailbox)
            self.wake()

    def test(self) -> None:
        if self.due:
            mailbox = self.due.popleft()
            if mailbox.letters and mailbox.listeners:
                next(iter(mailbox.listeners)).hear(mailbox.letters.popleft())
                self.offer_mail(mailbox)
        elif self.changed:
            instance = self.changed.popitem()[0]
            for queue in instance.joins.copy():
                queue.reconsider()
            if instance.conversation.watchers:
                next(iter(instance.conversation.watchers)).reconsider()
        if self.due or self.changed:
            self.wake()

    def close(self) -> None:
        self.shared.clear()
        self.due.clear()
        self.changed.clear()
