"""The search tree over a long line: a treap whose nodes know the smallest needs under them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import i64

from modeler.engine.lines.tickets import Ticket

if TYPE_CHECKING:
    from modeler.engine.lines.line import Line


def predecessor(root: Ticket, ticket: Ticket) -> Ticket | None:
    """The node after which a new ticket belongs."""
    before: Ticket | None = None
    node: Ticket | None = root
    while node is not None:
        if ticket.precedes(node):
            node = node.left
        else:
            before = node
            node = node.right
    return before


def attach(line: Line, ticket: Ticket, before: Ticket | None, after: Ticket | None) -> None:
    """Of two neighbours in order, one always has a free branch on the side of the other."""
    ticket.least = ticket.need
    ticket.other_least = ticket.other_need
    if before is not None and before.right is None:
        before.right = ticket
        ticket.parent = before
    elif after is not None:
        after.left = ticket
        ticket.parent = after
    else:
        line.root = ticket
    weight = _weight(ticket)
    while ticket.parent is not None and weight > _weight(ticket.parent):
        _rotate_up(line, ticket, ticket.parent)
    _summarise_upwards(ticket.parent)


def detach(line: Line, ticket: Ticket) -> None:
    while ticket.left is not None and ticket.right is not None:
        _rotate_up(line, ticket.left if _weight(ticket.left) > _weight(ticket.right) else ticket.right, ticket)
    parent = ticket.parent
    _replace(line, ticket, ticket.right if ticket.left is None else ticket.left)
    ticket.parent = ticket.left = ticket.right = None
    _summarise_upwards(parent)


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


def _weight(ticket: Ticket) -> i64:
    """A hash of the serial number. The products stay below 2^63, since only compiled integers would wrap."""
    mixed = ((ticket.serial & 0x7FFFFFFF) * 0x5BD1E995) & 0x7FFFFFFF
    mixed = ((mixed ^ (mixed >> 15)) * 0x2C1B3C6D) & 0x7FFFFFFF
    return ((mixed ^ (mixed >> 13)) * 0x297A2D39) & 0x7FFFFFFF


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


def _rotate_up(line: Line, child: Ticket, parent: Ticket) -> None:
    _replace(line, parent, child)
    if parent.left is child:
        moved = parent.left = child.right
        child.right = parent
    else:
        moved = parent.right = child.left
        child.left = parent
    if moved is not None:
        moved.parent = parent
    parent.parent = child
    _summarise(parent)
    _summarise(child)


def _summarise(node: Ticket) -> bool:
    """Returns whether anything changed."""
    least, other_least = node.need, node.other_need
    left, right = node.left, node.right
    if left is not None:
        least, other_least = min(least, left.least), min(other_least, left.other_least)
    if right is not None:
        least, other_least = min(least, right.least), min(other_least, right.other_least)
    changed = least != node.least or other_least != node.other_least
    node.least, node.other_least = least, other_least
    return changed


def _summarise_upwards(node: Ticket | None) -> None:
    while node is not None and _summarise(node):
        node = node.parent
