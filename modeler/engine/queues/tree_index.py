"""A short cut into the tree of a very long queue, where most nodes that a search passes are not in the cache."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.queues import tree
from modeler.engine.queues.entries import QueueEntry

_HEIGHT: Final = 5


@final
class TreeIndex:
    """A flat index of the small subtrees at the bottom of a queue's tree, searched by rank and key.

    It is not updated as the tree changes. A place found through it is verified, and a wrong one counts as a miss.
    """

    def __init__(self, root: QueueEntry) -> None:
        self.subtrees = vec[QueueEntry]()
        self.bounds = vec[float]()
        self.misses: i64 = 0
        self._add(root)

    def _add(self, node: QueueEntry) -> None:
        if node.height <= _HEIGHT or node.left is None or node.right is None:
            self.subtrees = append(self.subtrees, node)
        else:
            self._add(node.left)
            self.bounds = append(append(self.bounds, node.rank), node.key)
            self._add(node.right)

    def is_stale(self) -> bool:
        """Whether the misses have cost about as much as building a new index would."""
        return self.misses > len(self.subtrees)

    def predecessor(self, root: QueueEntry, entry: QueueEntry) -> QueueEntry | None:
        """Returns the entry after which a new one belongs, searching from the root if the index misses."""
        index = self._subtree_for(entry)
        if index >= 0:
            start = self.subtrees[index]
            before = tree.predecessor(start, entry) if start.queue is root.queue and start is not entry else None
            if before is not None and _is_place_of(entry, before):
                return before
            self.misses += 1
        return tree.predecessor(root, entry)

    def _subtree_for(self, entry: QueueEntry) -> i64:
        """Returns the index of the entry's subtree, or -1 if its rank and key tie with a bound."""
        bounds = self.bounds
        low: i64 = 0
        high = len(bounds) >> 1
        while low < high:
            middle = (low + high) >> 1
            rank, key = bounds[2 * middle], bounds[2 * middle + 1]
            if entry.rank == rank and entry.key == key:
                return -1
            if entry.rank < rank or (entry.rank == rank and entry.key < key):
                high = middle
            else:
                low = middle + 1
        return low


def _is_place_of(entry: QueueEntry, before: QueueEntry) -> bool:
    return not entry.precedes(before) and (before.next is None or entry.precedes(before.next))
