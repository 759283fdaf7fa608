"""The queue in which tokens wait."""

from __future__ import annotations

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.queues import tree
from modeler.engine.queues.disciplines import Discipline
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.queues.search.order_index import OrderIndex
from modeler.engine.queues.tree_index import TreeIndex
from modeler.engine.tokens.token import Token

_LONG_WALK: Final = 48
_SHORT_QUEUE: Final = 16
_VERY_LONG_QUEUE: Final = 4096
_UNSORTED: Final = -1

SHORT_SORT = 400
"""Sorting a queue of no more entries than this again is as quick as finding its first by an index."""


class WaitQueue:
    """A queue of entries in the order of a discipline.

    It is a linked list, which gets a search tree over it only when walking it takes too long.
    """

    def __init__(self, discipline: Discipline) -> None:
        self.discipline: Final = discipline
        self.first: QueueEntry | None = None
        self.last: QueueEntry | None = None
        self.size: i64 = 0
        self.root: QueueEntry | None = None
        self.order_index: OrderIndex | None = None
        self.tree_index: TreeIndex | None = None
        self.short_sort: i64 = SHORT_SORT
        self.sorted_at: i64 = 0
        """The value of `Discipline.changes` when the queue was last sorted. `_UNSORTED` if only its first is right."""

    def add(self, entry: QueueEntry) -> None:
        if self.order_index is not None:
            self.order_index.add(entry)
        entry.queue = self
        self.size += 1
        if self.last is None:
            self.first = self.last = entry
        else:
            self._add_to_others(entry, self.last)

    def _add_to_others(self, entry: QueueEntry, last: QueueEntry) -> None:
        if not entry.precedes(last):
            last.next = self.last = entry
            entry.previous = last
            if self.root is not None:
                tree.attach(self, entry, last, None)
        elif self.root is None:
            self._insert(entry, self._walk_back(entry, last))
        else:
            self._insert(entry, self._predecessor(self.root, entry))

    def _predecessor(self, root: QueueEntry, entry: QueueEntry) -> QueueEntry | None:
        if self.size < _VERY_LONG_QUEUE:
            return tree.predecessor(root, entry)
        if self.tree_index is None or self.tree_index.is_stale():
            self.tree_index = TreeIndex(root)
        return self.tree_index.predecessor(root, entry)

    def _insert(self, entry: QueueEntry, before: QueueEntry | None) -> None:
        after = self.first if before is None else before.next
        if before is None:
            self.first = entry
        else:
            before.next = entry
            entry.previous = before
        if after is None:
            self.last = entry
        else:
            after.previous = entry
            entry.next = after
        if self.root is not None:
            tree.attach(self, entry, before, after)

    def _walk_back(self, entry: QueueEntry, last: QueueEntry) -> QueueEntry | None:
        first = self.first
        if first is None or entry.precedes(first):
            return None
        before = last.previous
        for _turn in range(i64(_LONG_WALK)):
            if before is None or not entry.precedes(before):
                return before
            before = before.previous
        return tree.predecessor(self._build_tree(), entry)

    def remove(self, entry: QueueEntry) -> None:
        if self.order_index is not None:
            self.order_index.remove(entry)
            if 2 * self.size <= self.short_sort or self.size == 1:
                self.order_index = None
        self._unlink(entry)

    def _unlink(self, entry: QueueEntry) -> None:
        if self.root is not None:
            tree.detach(self, entry)
        if entry.previous is None:
            self.first = entry.next
        else:
            entry.previous.next = entry.next
        if entry.next is None:
            self.last = entry.previous
        else:
            entry.next.previous = entry.previous
            entry.next = None
        if entry.previous is not None:
            entry.previous = None
        entry.queue = None
        self.size -= 1
        if self.root is not None and self.size < _SHORT_QUEUE:
            self._drop_tree()

    def relabel(self, entry: QueueEntry) -> None:
        """Called when another token has set a label of this entry's."""

    def find(self, after: QueueEntry | None, room: i64, other_room: i64) -> QueueEntry | None:
        """Returns the first entry whose needs fit the rooms, searching behind `after`, or from the front if None."""
        if self.sorted_at == _UNSORTED and self._needs_order(after, room, other_room):
            self._sort()
        entry = self.first if after is None else after.next
        walked: i64 = 0
        while entry is not None and (entry.need > room or entry.other_need > other_room):
            walked += 1
            if walked > _LONG_WALK and self.root is None:
                self._build_tree()
            if self.root is not None:
                return tree.next_fitting(entry, room, other_room)
            entry = entry.next
        return entry

    def _needs_order(self, after: QueueEntry | None, room: i64, other_room: i64) -> bool:
        """Whether a search has to look past the first entry, and may find one there."""
        first = self.first
        if first is None or (after is None and first.need <= room and first.other_need <= other_room):
            return False
        root = self.root or self._build_tree()
        return root.least <= room and root.other_least <= other_room

    def refresh_first(self) -> None:
        """As `refresh`, for those who read only `first` or use `find`. A long queue just gets the right first."""
        if not self.discipline.live:
            return
        if self.order_index is None and self.size > self.short_sort:
            self._build_order_index()
        if self.order_index is None:
            self.refresh()
            return
        best = self.order_index.first()
        self.discipline.evaluate_again(best)
        self.sorted_at = _UNSORTED
        if best is not self.first:
            self._unlink(best)
            best.queue = self
            self.size += 1
            self._insert(best, None)

    def _build_order_index(self) -> None:
        keys = self.discipline.live_keys()
        if keys is not None:
            self.order_index = index = OrderIndex(self.discipline, keys)
            for entry in self.entries(self.size):
                index.add(entry)
            if 2 * len(index.tries) > self.size > _LONG_WALK:  # Nearly each entry would be looked at anyway.
                self.order_index, self.short_sort = None, 2 * self.size

    def refresh(self) -> None:
        """Sorts the queue again if its keys are live and may have changed. Call it before each test."""
        if self.discipline.live and (self.discipline.reads_clock or self.discipline.changes() != self.sorted_at):
            self._sort()

    def _sort(self) -> None:
        was_unsorted, self.sorted_at = self.sorted_at == _UNSORTED, self.discipline.changes()
        if not self._is_in_order_now() or was_unsorted:
            entries, index, self.order_index = vec[QueueEntry](capacity=self.size), self.order_index, None
            self._drop_tree()
            while (first := self.first) is not None:
                entries = append(entries, first)
                self.remove(first)
            for entry in entries:
                self.add(entry)
            self.order_index = index

    def _is_in_order_now(self) -> bool:
        in_order = True
        entry = self.first
        while entry is not None:
            self.discipline.evaluate_again(entry)
            if in_order and entry.previous is not None:
                in_order = not entry.precedes(entry.previous)
            entry = entry.next
        return in_order

    def entries(self, most: i64, from_back: bool = False) -> list[QueueEntry]:
        found: list[QueueEntry] = []
        entry = self.last if from_back else self.first
        while entry is not None and len(found) < most:
            found.append(entry)
            entry = entry.previous if from_back else entry.next
        return found

    def tokens(self) -> list[Token]:
        found: list[Token] = []
        entry = self.first
        while entry is not None:
            found.append(entry.token)
            entry = entry.next
        return found

    def count_before(self, entry: QueueEntry) -> i64:
        """Counts the entries that precede this one, which may be of another queue with the same discipline."""
        if self.sorted_at == _UNSORTED:
            entry = self.discipline.as_now(entry)
            return sum(self.discipline.as_now(each).precedes(entry) for each in self.entries(self.size))
        count: i64 = 0
        ahead = self.first
        while ahead is not None and ahead.precedes(entry):
            count += 1
            ahead = ahead.next
        return count

    def clear(self) -> None:
        self._drop_tree()
        while self.first is not None:
            self.remove(self.first)

    def _build_tree(self) -> QueueEntry:
        entry = self.first
        while entry is not None:
            tree.attach(self, entry, entry.previous, None)
            entry = entry.next
        assert self.root is not None
        return self.root

    def _drop_tree(self) -> None:
        entry = None if self.root is None else self.first
        self.root = self.tree_index = None
        while entry is not None:
            entry.parent = entry.left = entry.right = None
            entry = entry.next
