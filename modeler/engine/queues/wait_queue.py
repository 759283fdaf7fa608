"""A waiting line: a linked list, which gets a search tree over it only when walking it takes too long."""

from __future__ import annotations

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.queues import tree
from modeler.engine.queues.entries import Rule, Ticket
from modeler.engine.queues.tree_index import Landmarks
from modeler.engine.tokens.token import Token

_LONG_WALK: Final = 48
_SHORT_LINE: Final = 16
_VERY_LONG_LINE: Final = 4096


class Line:
    def __init__(self, rule: Rule) -> None:
        self.rule: Final = rule
        self.first: Ticket | None = None
        self.last: Ticket | None = None
        self.size: i64 = 0
        self.root: Ticket | None = None
        self.landmarks: Landmarks | None = None
        self.sorted_at: i64 = 0
        """By `Rule.changes`."""

    def add(self, ticket: Ticket) -> None:
        ticket.line = self
        self.size += 1
        if self.last is None:
            self.first = self.last = ticket
        else:
            self._add_to_others(ticket, self.last)

    def _add_to_others(self, ticket: Ticket, last: Ticket) -> None:
        if not ticket.precedes(last):
            last.next = self.last = ticket
            ticket.previous = last
            if self.root is not None:
                tree.attach(self, ticket, last, None)
        elif self.root is None:
            self._insert(ticket, self._walk_back(ticket, last))
        else:
            self._insert(ticket, self._predecessor(self.root, ticket))

    def _predecessor(self, root: Ticket, ticket: Ticket) -> Ticket | None:
        if self.size < _VERY_LONG_LINE:
            return tree.predecessor(root, ticket)
        if self.landmarks is None or self.landmarks.are_worn_out():
            self.landmarks = Landmarks(root)
        return self.landmarks.predecessor(root, ticket)

    def _insert(self, ticket: Ticket, before: Ticket | None) -> None:
        after = self.first if before is None else before.next
        if before is None:
            self.first = ticket
        else:
            before.next = ticket
            ticket.previous = before
        if after is None:
            self.last = ticket
        else:
            after.previous = ticket
            ticket.next = after
        if self.root is not None:
            tree.attach(self, ticket, before, after)

    def _walk_back(self, ticket: Ticket, last: Ticket) -> Ticket | None:
        first = self.first
        if first is None or ticket.precedes(first):
            return None
        before = last.previous
        for _turn in range(i64(_LONG_WALK)):
            if before is None or not ticket.precedes(before):
                return before
            before = before.previous
        return tree.predecessor(self._plant(), ticket)

    def remove(self, ticket: Ticket) -> None:
        if self.root is not None:
            tree.detach(self, ticket)
        if ticket.previous is None:
            self.first = ticket.next
        else:
            ticket.previous.next = ticket.next
        if ticket.next is None:
            self.last = ticket.previous
        else:
            ticket.next.previous = ticket.previous
            ticket.next = None
        if ticket.previous is not None:
            ticket.previous = None
        ticket.line = None
        self.size -= 1
        if self.root is not None and self.size < _SHORT_LINE:
            self._fell()

    def find(self, after: Ticket | None, room: i64, other_room: i64) -> Ticket | None:
        """The first ticket after this one, or of all, whose needs fit."""
        ticket = self.first if after is None else after.next
        walked: i64 = 0
        while ticket is not None and (ticket.need > room or ticket.other_need > other_room):
            walked += 1
            if walked > _LONG_WALK and self.root is None:
                self._plant()
            if self.root is not None:
                return tree.next_fitting(ticket, room, other_room)
            ticket = ticket.next
        return ticket

    def refresh(self) -> None:
        """Call before each test: it sorts the line again if its keys are live."""
        if self.rule.live and (self.rule.reads_clock or self.rule.changes() != self.sorted_at):
            self._sort()

    def _sort(self) -> None:
        self.sorted_at = self.rule.changes()
        if not self._is_in_order_now():
            tickets = vec[Ticket](capacity=self.size)
            self._fell()
            while (first := self.first) is not None:
                tickets = append(tickets, first)
                self.remove(first)
            for ticket in tickets:
                self.add(ticket)

    def _is_in_order_now(self) -> bool:
        in_order = True
        ticket = self.first
        while ticket is not None:
            self.rule.evaluate(ticket)
            if in_order and ticket.previous is not None:
                in_order = not ticket.precedes(ticket.previous)
            ticket = ticket.next
        return in_order

    def tickets(self, most: i64, from_back: bool = False) -> list[Ticket]:
        found: list[Ticket] = []
        ticket = self.last if from_back else self.first
        while ticket is not None and len(found) < most:
            found.append(ticket)
            ticket = ticket.previous if from_back else ticket.next
        return found

    def tokens(self) -> list[Token]:
        found: list[Token] = []
        ticket = self.first
        while ticket is not None:
            found.append(ticket.token)
            ticket = ticket.next
        return found

    def count_before(self, ticket: Ticket) -> i64:
        """The ticket may be of another line with the same rule."""
        count: i64 = 0
        ahead = self.first
        while ahead is not None and ahead.precedes(ticket):
            count += 1
            ahead = ahead.next
        return count

    def clear(self) -> None:
        self._fell()
        while self.first is not None:
            self.remove(self.first)

    def _plant(self) -> Ticket:
        ticket = self.first
        while ticket is not None:
            tree.attach(self, ticket, ticket.previous, None)
            ticket = ticket.next
        assert self.root is not None
        return self.root

    def _fell(self) -> None:
        ticket = None if self.root is None else self.first
        self.root = self.landmarks = None
        while ticket is not None:
            ticket.parent = ticket.left = ticket.right = None
            ticket = ticket.next
