"""Finds the first entry of a long queue whose sort keys keep changing, without working out the keys of all."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from modeler.engine.errors import Fault
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.queues.search import trie
from modeler.engine.queues.search.expressions import group_input, indexed_amount
from modeler.engine.queues.search.trie import Cell

if TYPE_CHECKING:
    from modeler.engine.evaluation.intervals import Interval
    from modeler.engine.evaluation.nodes import Node
    from modeler.engine.queues.disciplines import Discipline


@final
class LiveKeys:
    """How the live keys of a discipline depend on those values of a token that stay the same while it waits."""

    def __init__(self, intervals: list[Interval | None], axes: list[Node], inputs: list[Node]) -> None:
        self.intervals: Final = intervals
        """For each key. None if it is not live, or reads no axis."""
        self.axes: Final = axes
        """The values that the keys calculate with, such as a due date."""
        self.inputs: Final = inputs
        """The other values, such as a product that is compared or looked up. Entries are grouped by these."""


@final
@mypyc_attr(acyclic=True)
class _Listing:
    """The place of an entry in the index."""

    def __init__(self, group: object, point: vec[i64]) -> None:
        self.group: Final = group
        self.point: Final = point


@final
class OrderIndex:
    """A queue's entries in a k-d trie for each group, which is searched by branch and bound.

    The tries hold twins of the entries without their live keys, whose order never changes. So no entry of a cell
    precedes the cell's first twin once that is given the best that each live key can be in the cell.
    """

    def __init__(self, discipline: Discipline, keys: LiveKeys) -> None:
        self.discipline: Final = discipline
        self.keys: Final = keys
        self.tries: Final[dict[object, Cell]] = {}
        self.listings: Final[dict[QueueEntry, _Listing]] = {}
        self.serial: i64 = 0
        self.box: Final = vec[float]([0.0] * (2 * len(keys.axes)))
        self.best: QueueEntry | None = None
        """During a search: a twin, with its present keys, of the first entry so far."""

    def add(self, entry: QueueEntry) -> None:
        self.serial += 1
        point = vec[i64]([self.serial] * (len(self.box) + 1))
        try:
            group: object = tuple([group_input(node, entry.token) for node in self.keys.inputs])
            for axis, node in enumerate(self.keys.axes):
                value = indexed_amount(node, entry.token)
                point[2 * axis], point[2 * axis + 1] = trie.coordinate(value), trie.coordinate(-value)
        except Fault:
            group = entry  # Alone in its group, it has its keys worked out in every search.
        twin = self.discipline.without_live_keys(entry)
        twin.sibling = entry
        self.listings[entry] = _Listing(group, point)
        root, leaf = self.tries.get(group), Cell(point, twin)
        self.tries[group] = leaf if root is None else trie.insert(root, leaf)

    def remove(self, entry: QueueEntry) -> None:
        listing = self.listings.pop(entry)
        root = trie.remove(self.tries[listing.group], listing.point)
        if root is None:
            del self.tries[listing.group]
        else:
            self.tries[listing.group] = root

    def first(self) -> QueueEntry:
        """The entry that is first by its present keys. There must be one."""
        self.best = None
        for root in self.tries.values():
            self._search(root, self._bound(root))
        return self._take_best()

    def _take_best(self) -> QueueEntry:
        best, self.best = self.best, None
        assert best is not None and best.sibling is not None
        entry, best.sibling = best.sibling, None
        self.discipline.entries.retire(best)
        return entry

    def _search(self, cell: Cell, bound: QueueEntry | None) -> None:
        low, high = cell.low, cell.high
        if bound is not None:
            may_be_first = self.best is None or bound.precedes(self.best)
            if may_be_first and cell.is_uniform():
                if self.best is not None:
                    self._take_best()
                self.best, bound.sibling = bound, cell.first.sibling
                return
            self.discipline.entries.retire(bound)
            if not may_be_first:
                return
        assert low is not None and high is not None
        near, far = self._bound(low), self._bound(high)
        if far is None or (near is not None and far.precedes(near)):
            low, high, near, far = high, low, far, near
        self._search(low, near)
        self._search(high, far)

    def _bound(self, cell: Cell) -> QueueEntry | None:
        """An entry that none in the cell precedes now, and that is exact for a uniform one. None if that is unknown."""
        discipline = self.discipline
        if cell.is_uniform():
            return discipline.as_now(cell.first)
        box, bound = self.box, discipline.entries.twin(cell.first)
        for place in range(i64(0), len(box), 2):
            box[place], box[place + 1] = trie.amount_at(cell.least[place]), -trie.amount_at(cell.least[place + 1])
        try:
            for index, interval in enumerate(self.keys.intervals):
                if interval is not None:
                    low, high = interval.over(box, bound.token)
                    discipline.set_best_key(bound, index, low, high)
                elif discipline.formulas[index].live:
                    discipline.evaluate_key(bound, index)
        except Fault:
            return None
        return bound
