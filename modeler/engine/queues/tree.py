"""The search tree over a long queue: an AVL tree whose nodes know the smallest needs under them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import i32, i64

from modeler.engine.queues.entries import QueueEntry

if TYPE_CHECKING:
    from modeler.engine.queues.wait_queue import WaitQueue


def predecessor(node: QueueEntry, entry: QueueEntry) -> QueueEntry | None:
    """Returns the node after which a new entry belongs, provided that it belongs under `node`."""
    while True:
        if entry.precedes(node):
            if node.left is None:
                return node.previous
            node = node.left
        elif node.right is None:
            return node
        else:
            node = node.right


def attach(queue: WaitQueue, entry: QueueEntry, before: QueueEntry | None, after: QueueEntry | None) -> None:
    """Adds an entry to the tree between its neighbours, one of which always has a free branch on that side."""
    _summarise(entry)
    if before is not None and before.right is None:
        before.right = entry
        entry.parent = before
    elif after is not None:
        after.left = entry
        entry.parent = after
    else:
        queue.root = entry
    _rebalance_upwards(queue, entry.parent)


def detach(queue: WaitQueue, entry: QueueEntry) -> None:
    """Removes an entry from the tree. It must still be in the linked list."""
    left, right, following, parent = entry.left, entry.right, entry.next, entry.parent
    if left is None or right is None or following is None:
        _replace(queue, entry, right if left is None else left)
        _rebalance_upwards(queue, parent)
    else:
        # The next in order has no left branch, so it is easy to take out, and can stand in this one's place.
        detach(queue, following)
        _put_in_place_of(queue, following, entry)
    entry.parent = entry.left = entry.right = None


def _put_in_place_of(queue: WaitQueue, successor: QueueEntry, entry: QueueEntry) -> None:
    _replace(queue, entry, successor)
    _set_left(successor, entry.left)
    _set_right(successor, entry.right)
    successor.height, successor.least, successor.other_least = entry.height, entry.least, entry.other_least
    _rebalance_upwards(queue, successor)


def next_fitting(entry: QueueEntry, room: i64, other_room: i64) -> QueueEntry | None:
    found = _first_fitting(entry.right, room, other_room)
    while found is None:
        parent = entry.parent
        if parent is None:
            return None
        if parent.left is entry:
            if parent.need <= room and parent.other_need <= other_room:
                return parent
            found = _first_fitting(parent.right, room, other_room)
        entry = parent
    return found


def _first_fitting(node: QueueEntry | None, room: i64, other_room: i64) -> QueueEntry | None:
    while node is not None and node.least <= room and node.other_least <= other_room:
        found = _first_fitting(node.left, room, other_room)
        if found is not None:
            return found
        if node.need <= room and node.other_need <= other_room:
            return node
        node = node.right
    return None


def _replace(queue: WaitQueue, old: QueueEntry, new: QueueEntry | None) -> None:
    parent = old.parent
    if new is not None:
        new.parent = parent
    if parent is None:
        queue.root = new
    elif parent.left is old:
        parent.left = new
    else:
        parent.right = new


def _set_left(node: QueueEntry, child: QueueEntry | None) -> None:
    node.left = child
    if child is not None:
        child.parent = node


def _set_right(node: QueueEntry, child: QueueEntry | None) -> None:
    node.right = child
    if child is not None:
        child.parent = node


def _rotate_up(queue: WaitQueue, child: QueueEntry, parent: QueueEntry) -> None:
    _replace(queue, parent, child)
    if parent.left is child:
        _set_left(parent, child.right)
        _set_right(child, parent)
    else:
        _set_right(parent, child.left)
        _set_left(child, parent)
    _summarise(parent)
    _summarise(child)


def _balance(node: QueueEntry) -> i32:
    """Returns the node's balance factor: the height of its right side less that of its left."""
    return (i32(0) if node.right is None else node.right.height) - (i32(0) if node.left is None else node.left.height)


def _summarise(node: QueueEntry) -> bool:
    """Recomputes the node's height and smallest needs from its children. Returns whether any changed."""
    least, other_least, below = node.need, node.other_need, i32(0)
    if node.left is not None:
        least, other_least = min(least, node.left.least), min(other_least, node.left.other_least)
        below = node.left.height
    if node.right is not None:
        least, other_least = min(least, node.right.least), min(other_least, node.right.other_least)
        below = max(below, node.right.height)
    changed = least != node.least or other_least != node.other_least or below + 1 != node.height
    node.least, node.other_least, node.height = least, other_least, below + 1
    return changed


def _rebalance_upwards(queue: WaitQueue, node: QueueEntry | None) -> None:
    while node is not None:
        parent, balance = node.parent, _balance(node)
        if -1 <= balance <= 1:
            if not _summarise(node):
                return
        else:
            child = node.right if balance > 0 else node.left
            assert child is not None
            if _balance(child) * balance < 0:
                inner = child.left if balance > 0 else child.right
                assert inner is not None
                _rotate_up(queue, inner, child)
                child = inner
            _rotate_up(queue, child, node)
        node = parent
