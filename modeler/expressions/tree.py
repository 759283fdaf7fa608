"""The syntax tree. Operators are calls too, so a reader of trees has only five kinds of node to know."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct

SECONDS_IN = {"s": 1, "min": 60, "h": 3600, "d": 86400, "w": 604800}
WORKDAYS = "workdays"
"""The unit whose length depends on a schedule."""


class Number(Struct, frozen=True):
    """A number literal, with a unit if it is a time such as `5 min`."""

    value: float
    unit: str | None = None
    """The unit of time, a key of `SECONDS_IN` or `WORKDAYS`, or None for a plain number."""


class Text(Struct, frozen=True):
    """A text literal, without its quotes."""

    value: str


class Name(Struct, frozen=True):
    """A reference to a variable or a label."""

    name: str


class Member(Struct, frozen=True):
    """`owner.name`: a property or a label of a token."""

    owner: Tree
    name: str


class Call(Struct, frozen=True):
    """A call of a function, named in lower case, or of one of `OPERATORS`.

    The keyword `token` is a call without arguments.
    """

    function: str
    arguments: tuple[Tree, ...] = ()


Tree = Number | Text | Name | Member | Call

THIS_TOKEN = Call("token")
COMPARISONS = frozenset({"=", "!=", "<", "<=", ">", ">=", "in"})
OPERATORS = COMPARISONS | {"or", "and", "not", "+", "-", "*", "/", "%", "^", "negate", "index", "token"}


class SortKey(Struct, frozen=True):
    """One key of an ORDER BY queue rule, with its direction and its text as written."""

    tree: Tree
    descending: bool
    text: str


class QueueRule(Struct, frozen=True):
    """The order in which a queue is served: by its sort keys, if any, and then by arrival.

    Ties go to the latest if `last_first`, else to the earliest.
    """

    keys: tuple[SortKey, ...] = ()
    last_first: bool = False


def branches(tree: Tree) -> tuple[Tree, ...]:
    if isinstance(tree, Call):
        return tree.arguments
    return (tree.owner,) if isinstance(tree, Member) else ()


def nodes(tree: Tree) -> Iterator[Tree]:
    """The tree and everything in it, in reading order."""
    pending = [tree]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(branches(node)))


def literal_number(tree: Tree) -> float | None:
    """The value of a plain, possibly negated, number without a unit."""
    match tree:
        case Number(value=value, unit=None):
            return value
        case Call(function="negate", arguments=(Number(value=value, unit=None),)):
            return -value
    return None
