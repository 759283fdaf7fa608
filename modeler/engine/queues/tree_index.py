"""A short cut into the tree of a very long line, where most nodes that a search passes are not in the cache."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.queues import tree
from modeler.engine.queues.entries import Ticket

_HEIGHT: Final = 5


@final
class Landmarks:
    """The small subtrees at the bottom, and between each two the rank and key of the node that parts them.

    Nothing keeps them up as the tree changes. A place found through one is tested, and a wrong one counted.
    """

    def __init__(self, root: Ticket) -> None:
        self.subtrees = vec[Ticket]()
        self.bounds = vec[float]()
        self.misses: i64 = 0
        self._add(root)

    def _add(self, node: Ticket) -> None:
        if node.height <= _HEIGHT or node.left is None or node.right is None:
            self.subtrees = append(self.subtrees, node)
        else:
            self._add(node.left)
            self.bounds = append(append(self.bounds, node.rank), node.key)
            self._add(node.right)

    def are_worn_out(self) -> bool:
        """Their misses have cost about as much as new ones would."""
        return self.misses > len(self.subtrees)

    def predecessor(self, root: Ticket, ticket: Ticket) -> Ticket | None:
        """As `tree.predecessor`."""
        index = self._subtree_for(ticket)
        if index >= 0:
            start = self.subtrees[index]
            before = tree.predecessor(start, ticket) if start.line is root.line and start is not ticket else None
            if before is not None and _is_place_of(ticket, before):
                return before
            self.misses += 1
        return tree.predecessor(root, ticket)

    def _subtree_for(self, ticket: Ticket) -> i64:
        """-1 if it ties with a bound, so that the rank and the key do not tell."""
        bounds = self.bounds
        low: i64 = 0
        high = len(bounds) >> 1
        while low < high:
            middle = (low + high) >> 1
            rank, key = bounds[2 * middle], bounds[2 * middle + 1]
            if ticket.rank == rank and ticket.key == key:
                return -1
            if ticket.rank < rank or (ticket.rank == rank and ticket.key < key):
                high = middle
            else:
                low = middle + 1
        return low


def _is_place_of(ticket: Ticket, before: Ticket) -> bool:
    return not ticket.precedes(before) and (before.next is None or ticket.precedes(before.next))
