"""Queues that are kept in a dict by a key, for as long as they have entries."""

from __future__ import annotations

from typing import Final

from modeler.engine.queues.disciplines import Discipline
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.queues.search.conditions import Condition
from modeler.engine.queues.search.searched_queue import SearchedQueue


class KeyedQueue(SearchedQueue):
    """The entries that have one key. It puts itself into `by_key`, and `leave_keyed_queue` takes it out when empty."""

    def __init__(
        self, discipline: Discipline, by_key: dict[object, KeyedQueue], key: object, condition: Condition | None
    ) -> None:
        super().__init__(discipline, condition)
        self.by_key: Final = by_key
        self.key: Final = key
        by_key[key] = self


def leave_keyed_queue(entry: QueueEntry) -> None:
    queue = entry.queue
    assert isinstance(queue, KeyedQueue)
    queue.remove(entry)
    if not queue.size:
        del queue.by_key[queue.key]
