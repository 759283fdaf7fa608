"""A token's place in a line, and the rule that orders the places."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64, mypyc_attr

from modeler.engine.core.free_list import Shelf
from modeler.engine.core.waiters import Signal, Waiter
from modeler.engine.tokens.token import NOBODY, Token

if TYPE_CHECKING:
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.queues.wait_queue import Line

_NO_MARKS: Final = vec[i64]()


@final
class Keys:
    """The sort keys after the first, and the first too if it may be text. Numbers come before texts."""

    def __init__(self, values: list[object], descending: list[bool]) -> None:
        self.values: Final = values
        self.descending: Final = descending

    def compare(self, other: Keys) -> i64:
        for index, mine in enumerate(self.values):
            theirs = other.values[index]
            if mine != theirs:
                if isinstance(mine, float):
                    lower = not isinstance(theirs, float) or mine < theirs
                else:
                    lower = isinstance(mine, str) and isinstance(theirs, str) and mine < theirs
                return -1 if lower != self.descending[index] else 1
        return 0


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Ticket:
    def __init__(self, token: Token, rank: float, serial: i64) -> None:
        # What a search of the tree reads comes first, so that it lies in one line of the processor's cache.
        self.left: Ticket | None = None
        self.right: Ticket | None = None
        self.rank = rank
        """Lowest first: the priority, negated."""
        self.key: float = 0.0
        self.interrupted = False
        self.overdue = False
        self.height: i32 = 0
        self.token = token
        self.keys: Keys | None = None
        self.serial = serial
        """The order of arrival; negated where the last goes first."""
        self.need: i64 = 0
        self.other_need: i64 = 0
        """Two amounts that must fit, by which a line can pass over the tickets that don't."""
        self.marks = _NO_MARKS
        """What the line's owner worked out on arrival."""
        self.sibling: Ticket | None = None
        """A chain of the token's tickets in other lines."""
        self.line: Line | None = None
        self.previous: Ticket | None = None
        self.next: Ticket | None = None
        self.parent: Ticket | None = None
        self.least: i64 = 0
        self.other_least: i64 = 0
        """The smallest needs in its subtree."""

    def renew(self, token: Token, rank: float, serial: i64) -> None:
        self.token = token
        self.rank = rank
        self.serial = serial
        self.key = 0.0
        self.need = self.other_need = 0
        self.interrupted = self.overdue = False
        if self.keys is not None:
            self.keys = None

    def precedes(self, other: Ticket) -> bool:
        if self.rank != other.rank:
            return self.rank < other.rank
        if self.interrupted != other.interrupted:
            return self.interrupted
        if self.key != other.key:
            return self.key < other.key
        if self.keys is not None and other.keys is not None:
            order = self.keys.compare(other.keys)
            if order:
                return order < 0
        return self.serial < other.serial

    def outranks(self, other: Ticket) -> bool:
        """Between lines with different rules: higher priority, then the earlier arrival."""
        if self.rank != other.rank:
            return self.rank < other.rank
        return self.arrival() < other.arrival()

    def arrival(self) -> i64:
        return self.serial if self.serial >= 0 else -self.serial

    def leave_line(self) -> None:
        if self.line is not None:
            self.line.remove(self)

    def expire(self) -> None:
        """For a token's own, when the wait is over: the two would otherwise keep each other alive."""
        self.token = NOBODY

    def drop_sibling(self) -> Ticket:
        sibling = self.sibling
        assert sibling is not None
        self.sibling, sibling.sibling = sibling.sibling, None
        return sibling


@final
class Tickets:
    def __init__(self) -> None:
        self.spare: Final = Shelf()

    def issue(self, token: Token, rank: float, serial: i64) -> Ticket:
        if not self.spare.size:
            return Ticket(token, rank, serial)
        ticket: Ticket = self.spare.take()
        ticket.renew(token, rank, serial)
        return ticket

    def twin(self, ticket: Ticket) -> Ticket:
        """For the same place in another line with the same rule."""
        twin = self.issue(ticket.token, ticket.rank, ticket.serial)
        twin.key = ticket.key
        twin.keys = ticket.keys
        return twin

    def retire(self, ticket: Ticket) -> None:
        """It is in no line, has no sibling, and nobody will read it again. It still names its token."""
        self.spare.put(ticket)


@final
class Rule:
    def __init__(self, tickets: Tickets, keys: list[Formula], descending: list[bool], last_first: bool) -> None:
        self.tickets: Final = tickets
        self.direction: i64 = -1 if last_first else 1
        self.keyed = bool(keys)
        self.live = any(key.live for key in keys)
        """Its keys are evaluated at each test."""
        self.formulas: Final = keys
        self.signals: Final = vec[Signal]([signal for key in keys for signal in key.signals])
        self.reads_clock = any(key.reads_clock for key in keys)
        for signal in self.signals:
            signal.count_changes()
        leads = self.keyed and keys[0].numeric
        self.leading: Final = keys[0] if leads else None
        self.leading_sign = -1.0 if leads and descending[0] else 1.0
        self.others: Final = keys[1:] if leads else keys
        self.descending: Final = descending[1:] if leads else descending

    def stamp(self, token: Token, priority: float, serial: i64) -> Ticket:
        """Makes the token's own ticket ready for a line with this rule."""
        if token.ticket is None:
            token.ticket = self.issue(token, priority, serial)
        else:
            token.ticket.renew(token, -priority, serial * self.direction)
            if self.keyed:
                self.evaluate(token.ticket)
        return token.ticket

    def issue(self, token: Token, priority: float, serial: i64) -> Ticket:
        """One besides the token's own."""
        ticket = self.tickets.issue(token, -priority, serial * self.direction)
        if self.keyed:
            self.evaluate(ticket)
        return ticket

    def evaluate(self, ticket: Ticket) -> None:
        if self.leading is not None:
            ticket.key = self.leading_sign * self.leading.number(ticket.token)
        if self.others:
            ticket.keys = Keys([key.key(ticket.token) for key in self.others], self.descending)

    def changes(self) -> i64:
        """Grows when anything but the clock changes that the keys read."""
        changes: i64 = 0
        for signal in self.signals:
            changes += signal.changes
        return changes

    def watch(self, waiter: Waiter) -> None:
        for key in self.formulas:
            key.watch(waiter)


def first_in_first_out(tickets: Tickets) -> Rule:
    return Rule(tickets, [], [], False)
