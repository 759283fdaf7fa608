"""The search tree over a long line: an AVL tree whose nodes know the smallest needs under them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import i32, i64

from modeler.engine.queues.entries import Ticket

if TYPE_CHECKING:
    from modeler.engine.queues.wait_queue import Line


def predecessor(node: Ticket, ticket: Ticket) -> Ticket | None:
    """The node after which a new ticket belongs, if it belongs under this one."""
    while True:
        if ticket.precedes(node):
            if node.left is None:
                return node.previous
            node = node.left
        elif node.right is None:
            return node
        else:
            node = node.right


def attach(line: Line, ticket: Ticket, before: Ticket | None, after: Ticket | None) -> None:
    """Of two neighbours in order, one always has a free branch on the side of the other."""
    _summarise(ticket)
    if before is not None and before.right is None:
        before.right = ticket
        ticket.parent = before
    elif after is not None:
        after.left = ticket
        ticket.parent = after
    else:
        line.root = ticket
    _mend_upwards(line, ticket.parent)


def detach(line: Line, ticket: Ticket) -> None:
    """Before it leaves the list."""
    left, right, following, parent = ticket.left, ticket.right, ticket.next, ticket.parent
    if left is None or right is None or following is None:
        _replace(line, ticket, right if left is None else left)
        _mend_upwards(line, parent)
    else:
        # The next in order has no left branch, so it is easy to take out, and can stand in this one's place.
        detach(line, following)
        _put_in_place_of(line, following, ticket)
    ticket.parent = ticket.left = ticket.right = None


def _put_in_place_of(line: Line, heir: Ticket, ticket: Ticket) -> None:
    _replace(line, ticket, heir)
    _set_left(heir, ticket.left)
    _set_right(heir, ticket.right)
    heir.height, heir.least, heir.other_least = ticket.height, ticket.least, ticket.other_least
    _mend_upwards(line, heir)


def next_fitting(ticket: Ticket, room: i64, other_room: i64) -> Ticket | None:
    found = _first_fitting(ticket.right, room, other_room)
    while found is None:
        parent = ticket.parent
        if parent is None:
            return None
        if parent.left is ticket:
            if parent.need <= room and parent.other_need <= other_room:
                return parent
            found = _first_fitting(parent.right, room, other_room)
        ticket = parent
    return found


def _first_fitting(node: Ticket | None, room: i64, other_room: i64) -> Ticket | None:
    while node is not None and node.least <= room and node.other_least <= other_room:
        found = _first_fitting(node.left, room, other_room)
        if found is not None:
            return found
        if node.need <= room and node.other_need <= other_room:
            return node
        node = node.right
    return None


def _replace(line: Line, old: Ticket, new: Ticket | None) -> None:
    parent = old.parent
    if new is not None:
        new.parent = parent
    if parent is None:
        line.root = new
    elif parent.left is old:
        parent.left = new
    else:
        parent.right = new


def _set_left(node: Ticket, child: Ticket | None) -> None:
    node.left = child
    if child is not None:
        child.parent = node


def _set_right(node: Ticket, child: Ticket | None) -> None:
    node.right = child
    if child is not None:
        child.parent = node


def _rotate_up(line: Line, child: Ticket, parent: Ticket) -> None:
    _replace(line, parent, child)
    if parent.left is child:
        _set_left(parent, child.right)
        _set_right(child, parent)
    else:
        _set_right(parent, child.left)
        _set_left(child, parent)
    _summarise(parent)
    _summarise(child)


def _lean(node: Ticket) -> i32:
    """How much higher its right side is than its left."""
    return (i32(0) if node.right is None else node.right.height) - (i32(0) if node.left is None else node.left.height)


def _summarise(node: Ticket) -> bool:
    """Returns whether anything changed."""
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


def _mend_upwards(line: Line, node: Ticket | None) -> None:
    while node is not None:
        parent, lean = node.parent, _lean(node)
        if -1 <= lean <= 1:
            if not _summarise(node):
                return
        else:
            child = node.right if lean > 0 else node.left
            assert child is not None
            if _lean(child) * lean < 0:
                inner = child.left if lean > 0 else child.right
                assert inner is not None
                _rotate_up(line, inner, child)
                child = inner
            _rotate_up(line, child, node)
        node = parent
