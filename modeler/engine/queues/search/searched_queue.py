"""A queue that is searched for the entries that meet a condition."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from modeler.engine.queues.disciplines import Discipline
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.queues.search.condition_index import ConditionIndex
from modeler.engine.queues.search.conditions import Condition
from modeler.engine.queues.wait_queue import WaitQueue

SHORT_SEARCH = 24
"""A search that tests no more entries than this is as quick as one by an index."""


class SearchedQueue(WaitQueue):
    """A queue that is searched by testing one entry after another, and gets an index once that has cost too much."""

    def __init__(self, discipline: Discipline, condition: Condition | None) -> None:
        """Without a condition, every entry matches."""
        super().__init__(discipline)
        self.condition: Final = condition
        self.short: i64 = SHORT_SEARCH
        self.index: ConditionIndex | None = None
        self.refused: i64 = 0
        """How many entries have failed the test in the present search. -1 once that has turned to the index."""
        self.wasted: i64 = 0
        """The tests that an index would have saved since the queue was last short."""

    def add(self, entry: QueueEntry) -> None:
        super().add(entry)
        if self.index is not None:
            self.index.add(entry)

    def remove(self, entry: QueueEntry) -> None:
        super().remove(entry)
        if self.wasted:
            self._remove_from_index(entry)

    def _remove_from_index(self, entry: QueueEntry) -> None:
        index = self.index
        if index is not None:
            index.remove(entry)
        if self.size < self.short:
            self.index, self.wasted = None, 0
            if index is not None:
                index.close()

    def relabel(self, entry: QueueEntry) -> None:
        if self.index is not None:
            self.index.remove(entry)
            self.index.add(entry)

    def next_match(self, after: QueueEntry | None, room: i64, other_room: i64) -> QueueEntry | None:
        """Begins a search or, with `after`, goes on behind its last result. The queue must not change in between.

        The rooms are as for `find`, but only a short cut: an entry that does not fit them may yet be returned.
        """
        if after is None:
            self.refused = 0
        elif self.refused < 0:
            return self._next_in_index(after)
        entry, condition = self.find(after, room, other_room), self.condition
        while entry is not None and condition is not None and not condition.holds(entry):
            self.refused += 1
            if self._turns_to_index(condition):
                self.refused = -1
                return self._next_in_index(entry)
            entry = self.find(entry, room, other_room)
        return entry

    def _next_in_index(self, after: QueueEntry) -> QueueEntry | None:
        assert self.index is not None
        return self.index.next_after(after)

    def _turns_to_index(self, condition: Condition) -> bool:
        if self.index is not None:
            # Beginning costs about a test for each group, so neither way takes much more than twice the better one.
            return self.refused == len(self.index.groups) + 1 and self.index.begin_search()
        if self.refused > self.short:
            self.wasted += 1
            if self.wasted > self.size * self.short // 4:
                self._build_index(condition)
        return False

    def _build_index(self, condition: Condition) -> None:
        alternatives = condition.alternatives()
        if alternatives:
            self.index = index = ConditionIndex(condition, alternatives)
            for entry in self.entries(self.size):
                index.add(entry)
