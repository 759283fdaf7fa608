"""The index of a queue's entries by the alternatives of a condition."""

from __future__ import annotations

from heapq import heappop, heappush
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from modeler.engine.errors import Fault
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.queues.search import trie
from modeler.engine.queues.search.conditions import Alternative, Condition, Terms
from modeler.engine.queues.search.trie import Cell


@final
class _Group:
    """The entries of which one alternative wants the same, in a trie for each key."""

    def __init__(self, alternative: Alternative, name: object) -> None:
        self.alternative: Final = alternative
        self.name: Final = name
        self.tries: Final[dict[object, Cell]] = {}
        self.listings: Final[list[_Listing]] = []


@final
@mypyc_attr(acyclic=True)
class _Listing:
    """One place of an entry in the index."""

    def __init__(self, entry: QueueEntry, group: _Group, key: object, point: vec[i64], other: _Listing | None) -> None:
        self.entry: Final = entry
        self.group: Final = group
        self.key: Final = key
        self.point: Final = point
        self.place: i64 = len(group.listings)
        self.other: Final = other
        """The next in the linked list of the entry's listings."""


@final
@mypyc_attr(acyclic=True)
class _Branch:
    """A cell that a search has yet to look into, with the most that is wanted there."""

    def __init__(self, cell: Cell, most: vec[i64]) -> None:
        self.cell: Final = cell
        self.most: Final = most

    def __lt__(self, other: _Branch) -> bool:
        return self.cell.first.precedes(other.cell.first)


@final
class _Unknown(Alternative):
    """Stands in for the alternatives that cannot tell about an entry, which is then tested in every search."""

    def wanted_of(self, member: QueueEntry) -> Terms | None:
        return Terms([None], [], None)


@final
class ConditionIndex:
    """Yields the entries that meet a condition, in the order of their queue, by a best-first search of its tries."""

    def __init__(self, condition: Condition, alternatives: list[Alternative]) -> None:
        self.condition: Final = condition
        self.alternatives: Final = alternatives
        self.unknown: Final = _Unknown()
        self.groups: Final[dict[object, _Group]] = {}
        self.listings: Final[dict[QueueEntry, _Listing]] = {}
        self.serial: i64 = 0
        self.frontier: Final[list[_Branch]] = []
        """The heap of the search that is under way."""

    def add(self, entry: QueueEntry) -> None:
        self.serial += 1
        for alternative in self.alternatives:
            try:
                terms = alternative.terms_of(entry)
            except Fault:
                self.remove(entry)
                self._list(entry, self.unknown, Terms([None], [float(self.serial)], None))
                break
            if terms is not None:
                self._list(entry, alternative, terms)

    def _list(self, entry: QueueEntry, alternative: Alternative, terms: Terms) -> None:
        name = (alternative, terms.group)
        point = _coordinates(terms.amounts, 1)
        point[len(point) - 1] = self.serial
        for key in terms.keys:
            group = self.groups.get(name)
            if group is None:
                group = self.groups[name] = _Group(alternative, name)
            listing = self.listings[entry] = _Listing(entry, group, key, point, self.listings.get(entry))
            group.listings.append(listing)
            root, leaf = group.tries.get(key), Cell(point, entry)
            group.tries[key] = leaf if root is None else trie.insert(root, leaf)

    def remove(self, entry: QueueEntry) -> None:
        listing = self.listings.pop(entry, None)
        while listing is not None:
            group = listing.group
            root = trie.remove(group.tries[listing.key], listing.point)
            if root is None:
                del group.tries[listing.key]
            else:
                group.tries[listing.key] = root
            last = group.listings.pop()
            if last is not listing:
                group.listings[listing.place], last.place = last, listing.place
            elif not group.listings:
                del self.groups[group.name]
            listing = listing.other

    def close(self) -> None:
        """Unlinks its groups from their listings, which the garbage collector cannot see."""
        for group in self.groups.values():
            group.listings.clear()

    def begin_search(self) -> bool:
        """Returns whether it can tell what is wanted now. The search lasts until an entry is added or removed."""
        self.frontier.clear()
        for group in self.groups.values():
            try:
                wanted = group.alternative.wanted_of(group.listings[0].entry)
            except Fault:
                return False
            if wanted is not None:
                most = _coordinates(wanted.amounts, 0)
                for key in wanted.keys:
                    self._keep_for_later(group.tries.get(key), most)
        return True

    def _keep_for_later(self, cell: Cell | None, most: vec[i64]) -> None:
        if cell is not None and cell.may_fit(most):
            heappush(self.frontier, _Branch(cell, most))

    def next_after(self, after: QueueEntry) -> QueueEntry | None:
        """Returns the search's next entry that meets the condition and lies behind this one."""
        while self.frontier:
            branch = heappop(self.frontier)
            cell: Cell | None = branch.cell
            while cell is not None and not cell.is_uniform():
                cell = self._descend(cell, branch.most)
            if cell is not None and self.condition.holds(cell.first):
                entry = cell.first
                while cell is not None:
                    cell = self._descend(cell, branch.most)
                if after.precedes(entry):
                    return entry
        return None

    def _descend(self, cell: Cell, most: vec[i64]) -> Cell | None:
        """Returns the half that has the cell's first entry, if anything in it may fit, and keeps the other half."""
        near, far = cell.low, cell.high
        if far is not None and far.first is cell.first:
            near, far = far, near
        self._keep_for_later(far, most)
        return near if near is not None and near.may_fit(most) else None


def _coordinates(amounts: list[float], spare: i64) -> vec[i64]:
    coordinates = vec[i64]([0] * (len(amounts) + spare))
    for axis, amount in enumerate(amounts):
        coordinates[axis] = trie.coordinate(amount)
    return coordinates
