"""What a queue must know of a condition in order to index its entries by it."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from modeler.engine.core.fixed_point import ENDLESS
from modeler.engine.errors import Fault
from modeler.engine.queues.entries import QueueEntry

_LARGEST_EXACT: Final = 1 << 53


def exact_amount(amount: i64) -> float:
    """The amount as one of an entry's `Terms`. Raises `Fault` if it would then equal others."""
    if amount != -ENDLESS and not -_LARGEST_EXACT < amount < _LARGEST_EXACT:
        raise Fault("Such amounts are not told apart.")
    return float(amount)


@final
class Terms:
    """One side of the comparisons of an `Alternative`: what an entry has, or what is wanted of it now.

    An entry fits if both sides share one of their `keys`, and none of its `amounts` exceeds the wanted one.
    """

    def __init__(self, keys: list[object], amounts: list[float], group: object) -> None:
        self.keys: Final = keys
        self.amounts: Final = amounts
        self.group: Final = group
        """All else that is read of an entry. The same is wanted of all entries of one group."""


class Alternative:
    """One way to meet a condition. Entries whose `Terms` are equal either all meet it, or none does.

    Both methods raise `Fault` if they cannot tell.
    """

    def terms_of(self, entry: QueueEntry) -> Terms | None:
        """Returns what the entry has, which stays the same while it waits. None if it can never meet this."""
        raise NotImplementedError

    def wanted_of(self, member: QueueEntry) -> Terms | None:
        """Returns what is wanted now of the entries in this one's group. None if none of them meets this now."""
        raise NotImplementedError


class Condition:
    """A test of queue entries. Only `holds` decides: the alternatives merely rule out entries that would fail it."""

    def holds(self, entry: QueueEntry) -> bool:
        raise NotImplementedError

    def alternatives(self) -> list[Alternative]:
        """Returns ways to meet it, of which each entry that passes meets at least one. Empty if they are unknown."""
        raise NotImplementedError
