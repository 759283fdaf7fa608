"""The queue of pullers that wait for the same tokens."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from modeler.engine.blocks.stores.candidates import Candidates
from modeler.engine.core.fixed_point import ENDLESS
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.queues.keyed_queue import KeyedQueue
from modeler.engine.tokens.token import NO_TOKEN, QUEUED, Token

MOST_NEWCOMERS = 8


@final
class PullerQueue(KeyedQueue):
    """The pullers that wait for the same tokens. An entry's `need` is its fewest, and its `other_need` its most.

    Once none of them can be served, only a new puller can be, or one that a new candidate suits.
    """

    def __init__(self, candidates: Candidates, key: object) -> None:
        super().__init__(candidates.pull.discipline, candidates.pullers, key, candidates.selection.of_pullers)
        self.candidates: Final = candidates
        self.newcomers: list[Token] | None = None
        """The pullers and candidates that have come since none could be served. None if all must be tested."""

    def note_change(self, newcomer: Token | None) -> None:
        """None stands for a change that may concern any puller."""
        if newcomer is not None and self.newcomers is not None and len(self.newcomers) < MOST_NEWCOMERS:
            self.newcomers.append(newcomer)
        else:
            self.newcomers = None

    def first_served(self) -> QueueEntry | None:
        """The entry of the first puller that can take enough now."""
        self.refresh()
        at_most, newcomers = self.candidates.at_most(self.key), self.newcomers
        best = self._first_of_all(at_most) if newcomers is None else None
        for token in newcomers or []:
            entry = self._first_because_of(token, at_most)
            if entry is not None and (best is None or entry.precedes(best)):
                best = entry
        if best is None:
            self.newcomers = [] if self.size > 1 and self.condition is not None else None
        return best

    def _is_served(self, entry: QueueEntry) -> bool:
        return len(self.candidates.matches(entry.token, entry.need)) >= entry.need

    def _first_of_all(self, at_most: i64) -> QueueEntry | None:
        entry = self.find(None, at_most, ENDLESS)
        while entry is not None and not self._is_served(entry):
            entry = self.find(entry, at_most, ENDLESS)
        return entry

    def _first_because_of(self, newcomer: Token, at_most: i64) -> QueueEntry | None:
        entry = newcomer.entry
        if entry is not None and entry.queue is self:
            return entry if entry.need <= at_most and self._is_served(entry) else None
        if newcomer.block is not self.candidates.station or newcomer.state != QUEUED:
            return None
        scope = self.candidates.selection.scope
        scope.candidate = newcomer
        entry = self.next_match(None, at_most, ENDLESS)
        while entry is not None and not (entry.need <= at_most and self._is_served(entry)):
            entry = self.next_match(entry, at_most, ENDLESS)
        scope.candidate = NO_TOKEN
        return entry


def candidates_for(entry: QueueEntry) -> Candidates:
    """Where the waiting puller that has this entry takes tokens from."""
    queue = entry.queue
    assert isinstance(queue, PullerQueue)
    return queue.candidates
