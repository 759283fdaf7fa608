"""The way by which observations reach the tallies of a large model."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from modeler.engine.statistics.tallies import Tally

_ENTRIES_EACH: Final = 64
_ENOUGH_ENTRIES: Final = 1 << 19


@final
class Daybook:
    """Collects observations by the number of their tally, its account, and posts them much later, tally by tally.

    Thousands of tallies don't fit in the processor's cache, and this way each is fetched once for many observations.
    """

    def __init__(self) -> None:
        self.is_posted = True
        self.size: i64 = 0
        self.accounts = vec[i32]()
        self.values = vec[float]()
        self.zeros = vec[i64]()
        """By account."""
        self.tallies = vec[Tally]()

    def open_account(self, tally: Tally) -> None:
        tally.daybook, tally.account = self, i32(len(self.tallies))
        self.tallies, self.zeros = append(self.tallies, tally), append(self.zeros, 0)

    def enter(self, account: i32, scaled: float) -> None:
        if scaled == 0.0:
            self.zeros[i64(account)] += 1
        else:
            if self.size == len(self.values):
                self._make_room()
            at = self.size
            self.size = at + 1
            self.accounts[at] = account
            self.values[at] = scaled
        self.is_posted = False

    def _make_room(self) -> None:
        self.post()
        if len(self.values) < min(_ENTRIES_EACH * len(self.tallies), i64(_ENOUGH_ENTRIES)):
            room = len(self.values) + max(len(self.values), len(self.tallies))
            self.accounts, self.values = vec[i32]([0] * room), vec[float]([0.0] * room)

    def post(self) -> None:
        if self.is_posted:
            return
        places = self._first_places()
        accounts, values, in_order = self.accounts, self.values, vec[float]([0.0] * self.size)
        for at in range(self.size):
            account = i64(accounts[at])
            in_order[places[account]] = values[at]
            places[account] += 1
        start: i64 = 0
        for account in range(len(self.tallies)):
            tally = self.tallies[account]
            for at in range(start, places[account]):
                tally.take(in_order[at])
            start = places[account]
            tally.zeros += self.zeros[account]
            self.zeros[account] = 0
        self.size, self.is_posted = 0, True

    def _first_places(self) -> vec[i64]:
        """Of each account, were the entries sorted."""
        accounts, places = self.accounts, vec[i64]([0] * (len(self.tallies) + 1))
        for at in range(self.size):
            places[i64(accounts[at]) + 1] += 1
        for account in range(len(self.tallies)):
            places[account + 1] += places[account]
        return places
