"""Queue entries, each of which is a token's place in a queue, and the keys that order them."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64, mypyc_attr

from modeler.engine.core.free_list import FreeList
from modeler.engine.tokens.token import NO_TOKEN, Token

if TYPE_CHECKING:
    from modeler.engine.queues.wait_queue import WaitQueue

_NO_MARKS: Final = vec[i64]()
LEADING_KEYS: Final = 2
"""How many sort keys an entry holds itself, if they are numbers."""


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class SortKeys:
    """The sort keys that an entry does not hold itself: all from one that may be text. Numbers come before texts."""

    def __init__(self, numbers: vec[float], texts: dict[int, str] | None) -> None:
        self.numbers: Final = numbers
        """The keys, negated where the highest goes first. A text counts as infinity."""
        self.texts = texts
        """The keys that are texts, by index."""

    def set(self, index: i64, key: object, sign: float) -> None:
        if isinstance(key, float):
            self.numbers[index] = sign * key
        else:
            self.numbers[index] = sign * inf
            self.texts = {**(self.texts or {}), index: str(key)}

    def compare(self, other: SortKeys) -> i64:
        for index in range(len(self.numbers)):
            mine, theirs = self.numbers[index], other.numbers[index]
            if mine != theirs:
                return -1 if mine < theirs else 1
            if abs(mine) == inf and self.texts and other.texts and self.texts[index] != other.texts[index]:
                return -1 if (self.texts[index] < other.texts[index]) == (mine > 0.0) else 1
        return 0


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class QueueEntry:
    """A token's place in one queue: a node of the queue's linked list, and of its search tree if it has one."""

    def __init__(self, token: Token, rank: float, serial: i64) -> None:
        # What a search of the tree reads comes first, so that it lies in one line of the processor's cache.
        self.left: QueueEntry | None = None
        self.right: QueueEntry | None = None
        self.rank = rank
        """The priority, negated, so that the lowest rank goes first."""
        self.key: float = 0.0
        self.second_key: float = 0.0
        self.interrupted = False
        self.overdue = False
        self.height: i32 = 0
        self.token = token
        self.keys: SortKeys | None = None
        self.serial = serial
        """The order of arrival; negated where the last goes first."""
        self.need: i64 = 0
        self.other_need: i64 = 0
        """This and `need` are two amounts that must fit. `WaitQueue.find` skips the entries whose amounts don't."""
        self.marks = _NO_MARKS
        """The numbers that the queue's owner worked out for the token on arrival."""
        self.sibling: QueueEntry | None = None
        """The next in the linked list of the token's entries in other queues."""
        self.queue: WaitQueue | None = None
        self.previous: QueueEntry | None = None
        self.next: QueueEntry | None = None
        self.parent: QueueEntry | None = None
        self.least: i64 = 0
        self.other_least: i64 = 0
        """This and `least` are the smallest `other_need` and `need` in its subtree."""

    def renew(self, token: Token, rank: float, serial: i64) -> None:
        self.token = token
        self.rank = rank
        self.serial = serial
        self.key = self.second_key = 0.0
        self.need = self.other_need = 0
        self.interrupted = self.overdue = False
        if self.keys is not None:
            self.keys = None

    def set_leading_key(self, index: i64, key: float) -> None:
        if index == 0:
            self.key = key
        else:
            self.second_key = key

    def precedes(self, other: QueueEntry) -> bool:
        if self.rank != other.rank:
            return self.rank < other.rank
        if self.interrupted != other.interrupted:
            return self.interrupted
        if self.key != other.key:
            return self.key < other.key
        if self.second_key != other.second_key:
            return self.second_key < other.second_key
        if self.keys is not None and other.keys is not None:
            order = self.keys.compare(other.keys)
            if order:
                return order < 0
        return self.serial < other.serial

    def outranks(self, other: QueueEntry) -> bool:
        """Compares entries of queues with different disciplines: higher priority, then the earlier arrival."""
        if self.rank != other.rank:
            return self.rank < other.rank
        return self.arrival() < other.arrival()

    def arrival(self) -> i64:
        return self.serial if self.serial >= 0 else -self.serial

    def leave_queue(self) -> None:
        if self.queue is not None:
            self.queue.remove(self)

    def expire(self) -> None:
        """Unlinks a token's own entry from it after a wait, since the two would keep each other alive."""
        self.token = NO_TOKEN

    def drop_sibling(self) -> QueueEntry:
        sibling = self.sibling
        assert sibling is not None
        self.sibling, sibling.sibling = sibling.sibling, None
        return sibling


@final
class EntryFactory:
    """Makes queue entries, reusing retired ones if it can."""

    def __init__(self) -> None:
        self.spare: Final = FreeList()

    def issue(self, token: Token, rank: float, serial: i64) -> QueueEntry:
        if not self.spare.size:
            return QueueEntry(token, rank, serial)
        entry: QueueEntry = self.spare.take()
        entry.renew(token, rank, serial)
        return entry

    def twin(self, entry: QueueEntry) -> QueueEntry:
        """Returns a new entry for the same token and position, for another queue with the same discipline."""
        twin = self.issue(entry.token, entry.rank, entry.serial)
        twin.key, twin.second_key, twin.interrupted = entry.key, entry.second_key, entry.interrupted
        twin.keys = None if entry.keys is None else SortKeys(entry.keys.numbers[:], entry.keys.texts)
        return twin

    def retire(self, entry: QueueEntry) -> None:
        """Keeps an entry for reuse, still linked to its token. It must be in no queue, unread and without sibling."""
        self.spare.put(entry)
