"""A short cut into the tree of a very long line, where most nodes that a search passes are not in the cache."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.queues import tree
from modeler.engine.queues.entries import QueueEntry

_HEIGHT: Final = 5


@final
class TreeIndex:
    """The small subtrees at the bottom, and between each two the rank and key of the node that parts them.

    Nothing keeps them up as the tree changes. A place found through one is tested, and a wrong one counted.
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

    def are_worn_out(self) -> bool:
        """Their misses have cost about as much as new ones would."""
        return self.misses > len(self.subtrees)

    def predecessor(self, root: QueueEntry, entry: QueueEntry) -> QueueEntry | None:
        """As `tree.predecessor`."""
        index = self._subtree_for(entry)
        if index >= 0:
            start = self.subtrees[index]
            before = tree.predecessor(start, entry) if start.queue is root.queue and start is not entry else None
            if before is not None and _is_place_of(entry, before):
                return before
            self.misses += 1
        return tree.predecessor(root, entry)

    def _subtree_for(self, entry: QueueEntry) -> i64:
        """-1 if it ties with a bound, so that the rank and the key do not tell."""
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
