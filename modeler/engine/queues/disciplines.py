"""Queue disciplines, which users call queue rules: first in, first out; last in, first out; or by sort keys."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.core.waiters import Signal, Waiter
from modeler.engine.queues.entries import LEADING_KEYS, EntryFactory, QueueEntry, SortKeys
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.queues.search.order_index import LiveKeys


@final
class Discipline:
    """The order of a queue. It gives each token an entry with the rank, keys and serial number to sort by."""

    def __init__(self, entries: EntryFactory, keys: list[Formula], descending: list[bool], last_first: bool) -> None:
        self.entries: Final = entries
        self.direction: i64 = -1 if last_first else 1
        self.keyed = bool(keys)
        self.live = any(key.live for key in keys)
        """Whether a key reads something that can change, so that the keys are evaluated again at each test."""
        self.formulas: Final = keys
        self.live_places: Final = vec[i64]([index for index, key in enumerate(keys) if key.live])
        self.plan: Callable[[], LiveKeys | None] | None = None
        self.planned: LiveKeys | None = None
        self.signals: Final = vec[Signal]([signal for key in keys for signal in key.signals])
        self.reads_clock = any(key.reads_clock for key in keys)
        for signal in self.signals:
            signal.count_changes()
        leading = 0
        while leading < min(len(keys), LEADING_KEYS) and keys[leading].numeric:
            leading += 1
        signs = [-1.0 if each else 1.0 for each in descending]
        self.leading: Final = keys[:leading]
        self.leading_signs: Final = vec[float](signs[:leading])
        self.others: Final = keys[leading:]
        self.signs: Final = vec[float](signs[leading:])

    def stamp(self, token: Token, priority: float, serial: i64) -> QueueEntry:
        """Prepares and returns the token's own entry, for a queue with this discipline."""
        if token.entry is None:
            token.entry = self.issue(token, priority, serial)
        else:
            token.entry.renew(token, -priority, serial * self.direction)
            if self.keyed:
                self.evaluate(token.entry)
        return token.entry

    def issue(self, token: Token, priority: float, serial: i64) -> QueueEntry:
        """Returns a new entry for the token, apart from its own."""
        entry = self.entries.issue(token, -priority, serial * self.direction)
        if self.keyed:
            self.evaluate(entry)
        return entry

    def evaluate(self, entry: QueueEntry) -> None:
        for index in range(len(self.leading)):
            self._evaluate_leading(entry, index)
        if len(self.others):
            entry.keys = keys = SortKeys(self.signs[:], None)
            for index in range(len(self.others)):
                self._evaluate_other(keys, index, entry.token)

    def evaluate_again(self, entry: QueueEntry) -> None:
        """Brings up to date those of the entry's keys that are live."""
        for index in self.live_places:
            self.evaluate_key(entry, index)

    def evaluate_key(self, entry: QueueEntry, index: i64) -> None:
        if index < len(self.leading):
            self._evaluate_leading(entry, index)
        elif entry.keys is not None:
            self._evaluate_other(entry.keys, index - len(self.leading), entry.token)

    def set_best_key(self, entry: QueueEntry, index: i64, low: float, high: float) -> None:
        """Gives one of the entry's keys whichever of two numbers goes first."""
        if index < len(self.leading):
            entry.set_leading_key(index, low if self.leading_signs[index] > 0.0 else -high)
        elif entry.keys is not None:
            place = index - len(self.leading)
            entry.keys.numbers[place] = low if self.signs[place] > 0.0 else -high

    def without_live_keys(self, entry: QueueEntry) -> QueueEntry:
        """Returns a twin of the entry in which they are 0."""
        twin = self.entries.twin(entry)
        for index in self.live_places:
            self.set_best_key(twin, index, 0.0, 0.0)
        return twin

    def as_now(self, entry: QueueEntry) -> QueueEntry:
        """Returns a twin of the entry whose keys are up to date."""
        twin = self.entries.twin(entry)
        self.evaluate_again(twin)
        return twin

    def live_keys(self) -> LiveKeys | None:
        """What an index of a long queue needs, if there can be one."""
        if self.plan is not None:
            self.planned, self.plan = self.plan(), None
        return self.planned

    def _evaluate_leading(self, entry: QueueEntry, index: i64) -> None:
        entry.set_leading_key(index, self.leading_signs[index] * self.leading[index].number(entry.token))

    def _evaluate_other(self, keys: SortKeys, index: i64, token: Token) -> None:
        formula = self.others[index]
        if formula.numeric:
            keys.numbers[index] = self.signs[index] * formula.number(token)
        else:
            keys.set(index, formula.key(token), self.signs[index])

    def changes(self) -> i64:
        """Returns a count that grows when anything that the keys read changes, other than the clock."""
        changes: i64 = 0
        for signal in self.signals:
            changes += signal.changes
        return changes

    def watch(self, waiter: Waiter) -> None:
        for key in self.formulas:
            key.watch(waiter)


def first_in_first_out(entries: EntryFactory) -> Discipline:
    return Discipline(entries, [], [], False)
