"""Finds the tokens that a puller may take from one block."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.core.fixed_point import ENDLESS
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.queues.keyed_queue import KeyedQueue
from modeler.engine.queues.wait_queue import WaitQueue
from modeler.engine.tokens.token import REQUESTING, Token

if TYPE_CHECKING:
    from modeler.engine.blocks.base import Station
    from modeler.engine.blocks.stores.pull import Pull
    from modeler.engine.blocks.stores.selection import Selection
    from modeler.engine.blocks.stores.store import Store
    from modeler.engine.queues.disciplines import Discipline


class Candidates:
    """The tokens at one block as one Pull block sees them, and the pullers that wait for them."""

    def __init__(self, pull: Pull, station: Station) -> None:
        self.pull: Final = pull
        self.selection: Final[Selection] = pull.selection
        self.station: Final = station
        self.pullers: Final[dict[object, KeyedQueue]] = {}
        """The queues of waiting pullers, by `waiting_key`."""

    def waiting_key(self, puller: Token) -> object:
        """The key of the only tokens that can serve the puller, or None if that is not known."""
        return None

    def at_most(self, key: object) -> i64:
        """A number that the matches of a puller with this `waiting_key` do not exceed."""
        raise NotImplementedError

    def matches(self, puller: Token, most: i64) -> list[Token]:
        """Up to so many of the tokens that the puller may take. It changes nothing."""
        raise NotImplementedError

    def choose(self, puller: Token, most: i64) -> list[Token]:
        """The first so many of the tokens that the puller may take, in the order of taking."""
        raise NotImplementedError

    def first_by_rule(self, order: Discipline, tokens: list[Token], serials: list[int], most: i64) -> list[Token]:
        entries = [order.issue(token, 0.0, serials[place]) for place, token in enumerate(tokens)]
        return self.first_of(entries, most)

    def first_of(self, entries: list[QueueEntry], most: i64) -> list[Token]:
        """The tokens of the first so many of these spare entries, which it uses up."""
        queue = WaitQueue(self.pull.discipline)
        for entry in entries:
            queue.add(entry)
            if queue.size > most and queue.last is not None:
                queue.remove(queue.last)
        tokens = queue.tokens()
        queue.clear()
        for entry in entries:
            self.pull.kernel.entries.retire(entry)
        return tokens


@final
class WaitingTokens(Candidates):
    """The tokens that wait at a block other than a store, and whose work has not started."""

    def _occupants(self) -> dict[int, Token]:
        assert self.station.roster is not None
        return self.station.roster.tokens

    def at_most(self, key: object) -> i64:
        return len(self._occupants())

    def matches(self, puller: Token, most: i64) -> list[Token]:
        self.selection.puller.content = puller
        found: list[Token] = []
        for token in self._occupants().values():
            if len(found) >= most:
                break
            is_waiting = token.state <= REQUESTING and not token.is_interrupted()
            if is_waiting and token is not puller and self.selection.allows(token):
                found.append(token)
        return found

    def choose(self, puller: Token, most: i64) -> list[Token]:
        tokens, order = self.matches(puller, ENDLESS), self.selection.order
        if order is not None:
            return self.first_by_rule(order, tokens, list(range(len(tokens))), most)
        # Those that wait for resources have a place already, and so are ahead of those in the input queue.
        ahead = self._in_queue_order([token for token in tokens if token.state == REQUESTING], most)
        return ahead + self._in_queue_order([token for token in tokens if token.state != REQUESTING], most - len(ahead))

    def _in_queue_order(self, tokens: list[Token], most: i64) -> list[Token]:
        twins: list[QueueEntry] = []
        for token in tokens:
            entry = token.entry
            assert entry is not None
            queue = entry.queue
            twins.append(self.pull.kernel.entries.twin(entry) if queue is None else queue.discipline.as_now(entry))
        return self.first_of(twins, most)


@final
class StoreIndex(Candidates):
    """The tokens of a store, in a queue for each value of the labels that a pull matches, so that it scans none."""

    def __init__(self, pull: Pull, store: Store) -> None:
        super().__init__(pull, store)
        selection = pull.selection
        self.stock: Final[WaitQueue] = store.queue
        self.order: Final[Discipline | None] = selection.order if selection.is_order_fixed else None
        self.has_queues = selection.where is not None or self.order is not None
        """Whether it keeps queues of its own. Otherwise the store's will do."""
        self.is_key_live = selection.is_key_live()
        self.queues: Final[dict[object, KeyedQueue]] = {}
        store.indexes.append(self)
        for entry in self.stock.entries(ENDLESS):
            self.add(entry)

    def add(self, entry: QueueEntry) -> None:
        """Takes in the store's own entry of a token, and has the pullers tested that may want it."""
        selection, token, order = self.selection, entry.token, self.order
        key = selection.key_of(token)
        if self.has_queues:
            twin = self.pull.kernel.entries.twin(entry) if order is None else order.issue(token, 0.0, entry.arrival())
            twin.sibling, entry.sibling = entry.sibling, twin
            queue = self.queues.get(key)
            if queue is None:
                twin_order = self.stock.discipline if order is None else order
                queue = KeyedQueue(twin_order, self.queues, key, selection.of_candidates)
            queue.add(twin)
        pullers = self.pullers.get(None if self.is_key_live else key)
        if pullers is not None:
            self.pull.reconsider(pullers, token)

    def _queue_of(self, key: object) -> WaitQueue | None:
        return self.queues.get(key) if self.has_queues else self.stock

    def waiting_key(self, puller: Token) -> object:
        return None if self.is_key_live else self.selection.key_wanted_by(puller)

    def at_most(self, key: object) -> i64:
        queue = self.stock if key is None else self._queue_of(key)
        return i64(0) if queue is None else queue.size

    def matches(self, puller: Token, most: i64) -> list[Token]:
        key = self.selection.key_wanted_by(puller)
        if not self.has_queues:
            return [entry.token for entry in self.stock.entries(most)]
        queue = self.queues.get(key)
        found: list[Token] = []
        entry: QueueEntry | None = None
        while queue is not None and len(found) < most:
            entry = queue.next_match(entry, ENDLESS, ENDLESS)
            if entry is None:
                break
            found.append(entry.token)
        return found

    def choose(self, puller: Token, most: i64) -> list[Token]:
        order = self.selection.order
        if order is not None and self.order is None:
            tokens = self.matches(puller, ENDLESS)
            serials = [int(token.entry.arrival()) for token in tokens if token.entry is not None]
            return self.first_by_rule(order, tokens, serials, most)
        queue = self._queue_of(self.selection.key_wanted_by(puller))
        if queue is not None:
            queue.refresh()
        return self.matches(puller, most)
