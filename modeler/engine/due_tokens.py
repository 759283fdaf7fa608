"""What a drain must know of the event list, kept up from the activations that are added to it."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import Final, final

from mypy_extensions import i64

from modeler.engine.core.activations import Activation, Event
from modeler.engine.core.event_list import EventList, Journal
from modeler.engine.tokens.token import Token

_SPARE_ENTRIES: Final = 64


def _case_token(due: Activation) -> Token | None:
    """The token of a case for which the activation is, if that is still active."""
    token = due if isinstance(due, Token) else due.token if isinstance(due, Event) else None
    return token if token is not None and token.case and due.slot >= 0 else None


def _is_stock(token: Token) -> bool:
    return token.block is not None and token.block.keeps_as_stock(token)


@final
class DueTokens(Journal):
    """Tells whether any awaited token, or any other, is due, without going through the event list each time.

    It keeps a stack of activations for each answer. One that no longer gives that answer is dropped when on top.
    """

    def __init__(self, event_list: EventList, is_awaited: Callable[[Token], bool]) -> None:
        super().__init__()
        self.event_list: Final = event_list
        self.is_awaited: Final = is_awaited
        self.awaited: Final[list[Activation]] = []
        self.others: Final[list[Activation]] = []
        self.of_stock: Final[list[Activation]] = []
        """The timers of tokens that were stock in a store, and count once they have left it."""
        self.latest: Activation | None = None
        """The last to be due of those that are no timers, if it still has `latest_order`."""
        self.latest_order: i64 = 0
        self.latest_time: i64 = 0

    def close(self) -> None:
        for activations in (self.added, self.awaited, self.others, self.of_stock):
            activations.clear()
        self.latest, self.latest_time = None, 0

    def read_afresh(self) -> None:
        self.close()
        self.event_list.journal = self
        self.added.extend(self.event_list.entries(self.event_list.size))
        self._catch_up()

    def _catch_up(self) -> None:
        kept = len(self.awaited) + len(self.others) + len(self.of_stock)
        if self.event_list.journal is not self or kept > 2 * self.event_list.size + _SPARE_ENTRIES:
            self.read_afresh()
        for due in self.added:
            self._file(due)
            if due.slot >= 0 and due.priority != -inf and due.time >= self.latest_time:
                self.latest, self.latest_order, self.latest_time = due, due.order, due.time
        self.added.clear()

    def _stack_for(self, due: Activation) -> list[Activation] | None:
        token = _case_token(due)
        if token is None:
            return None
        return self.of_stock if _is_stock(token) else self.awaited if self.is_awaited(token) else self.others

    def _file(self, due: Activation) -> None:
        stack = self._stack_for(due)
        if stack is not None:
            stack.append(due)

    def is_any_due(self, awaited: bool) -> bool:
        self._catch_up()
        stack = self.awaited if awaited else self.others
        while stack and self._stack_for(stack[-1]) is not stack:
            self._file(stack.pop())
        if not stack and self.of_stock:
            timers = self.of_stock.copy()
            self.of_stock.clear()
            for timer in timers:
                self._file(timer)
        return bool(stack)

    def latest_plan(self, now: i64) -> i64:
        """Returns when the last activation that is no timer is due, or else `now`."""
        self._catch_up()
        latest = self.latest
        if self.latest_time > now and latest is not None and (latest.slot < 0 or latest.order != self.latest_order):
            self.read_afresh()
        return max(self.latest_time, now)
