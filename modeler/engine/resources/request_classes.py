"""Request classes: requests for the same supplies form a class, which has a queue at each of those supplies."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.core.fixed_point import ENDLESS, capped_sum
from modeler.engine.resources.pools import Pool
from modeler.engine.resources.request_queues import RequestQueue
from modeler.engine.resources.requests import ResourceRequest
from modeler.engine.resources.supply import RequestItem, Supply
from modeler.engine.resources.unit_choice import Matching, is_selective
from modeler.engine.resources.units import Units
from modeler.engine.tokens.token import REQUESTING, Token

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel


@final
class RequestClass:
    """Requests for the same supplies. They wait together, so a class that cannot start is skipped whole."""

    queue: Final[RequestQueue]
    """The first of `queues`."""

    def __init__(
        self, kernel: Kernel, request_classes: RequestClasses, items: list[RequestItem], preempts: bool
    ) -> None:
        self.is_rigid = False
        """Whether each item has a supply of its own, and all there is to test is that the amounts fit."""
        self.is_simple = False
        """Whether the class is rigid and has only one item."""
        self.has_shifts = False
        """Whether any of its items is, or has ever been, off shift."""
        self.off_shift = False
        self.preempts = preempts
        self.needs_victims = False
        """Whether the request that was tested last can start only by preempting."""
        self.has_materials = any(not isinstance(item.options[0], Pool) for item in items)
        self.kernel: Final = kernel
        self.request_classes: Final = request_classes
        self.items: Final = vec[RequestItem](items)
        self.least: Final = vec[i64]([ENDLESS] * len(items))
        self.most: Final = vec[i64]([0] * len(items))
        """This and `least` are the largest and smallest amount of each item that ever waited, unless `is_simple`."""
        self.off_shift_total: float = 0.0
        self.shift_changed: float = 0.0
        self.queues: Final = self._open_queues()
        self.queue = self.queues[0]
        leaders = [queue.supply for queue in self.queues if queue.supply.enforces_order and queue.is_must]
        self.leader: Final = leaders[-1] if leaders else None
        """A supply that it must have and that enforces its order, so that only the first there can start."""
        names_units = any(item.pinned is not None or item.banned is not None for item in items)
        apart = len(items) == len(self.queues) and all(len(item.options) == 1 for item in items)
        self.in_minimum_runs: Final = [] if leaders else _with_minimum_runs(self.supplies())
        """The single units of its pools that have minimum runs. With a `leader`, keeping them would deadlock."""
        self.has_minimum_runs = bool(self.in_minimum_runs)
        is_matched = any(is_selective(item) for item in items)
        self.matching: Final = Matching(self.has_minimum_runs) if is_matched else None
        self.is_rigid = apart and not (names_units or is_matched or preempts or leaders or self.has_minimum_runs)
        self.is_simple = self.is_rigid and len(items) == 1
        self.note_shift()

    def supplies(self) -> list[Supply]:
        return list(dict.fromkeys([supply for item in self.items for supply in item.options]))

    def _open_queues(self) -> vec[RequestQueue]:
        items, queues = self.items, vec[RequestQueue]()
        musts = [index for index, item in enumerate(items) if len(item.options) == 1]
        for supply in self.supplies():
            others = [other for other in musts if items[other].options[0] is not supply]
            queue = RequestQueue(self, supply, others[0] if others else -1)
            queues = append(queues, queue)
            supply.open(queue)
            supply.eager |= self.preempts or len(items) > 1
        return queues

    def fits(self, token: Token | None, amounts: vec[i64], priority: float, index: i64) -> bool:
        """Whether the items from `index` on can all be met. Without a token, order and minimum runs are ignored."""
        if index == len(amounts):
            return self.matching is None or self.matching.exists(token, self.items, amounts, priority)
        item = self.items[index]
        for supply in item.options:
            before = supply.promised
            total = capped_sum(before, amounts[index]) if before else amounts[index]
            needed = total
            if self.has_minimum_runs and token is not None and priority == -inf and item.pinned is None:
                needed = capped_sum(total, supply.reserved_from(token))
            if amounts[index] and not supply.can_give(item, needed, priority):
                continue
            if supply.enforces_order and token is not None and not supply.is_turn_of(token):
                continue
            supply.promised = total
            if self.matching is not None:
                item.chosen = supply
            rest_fits = self.fits(token, amounts, priority, index + 1)
            supply.promised = before
            if rest_fits:
                item.chosen = supply
                return True
        return False

    def are_free(self, amounts: vec[i64]) -> bool:
        """For a class that `is_rigid`: whether each of the amounts is free."""
        for index in range(len(amounts)):
            if amounts[index] > self.items[index].chosen.room and amounts[index]:
                return False
        return True

    def find_a_way(self, token: Token, amounts: vec[i64]) -> bool:
        if self.is_rigid:
            return self.are_free(amounts)
        self.needs_victims = not self.fits(token, amounts, -inf, 0)
        return not self.needs_victims or (self.preempts and self.fits(token, amounts, token.priority, 0))

    def is_contested(self) -> bool:
        """Whether others wait for its supplies and have yet to be tested."""
        return any(queue.supply.awake for queue in self.queues)

    def enqueue(self, token: Token, request: ResourceRequest, untested: bool) -> None:
        interrupted = token.is_interrupted()
        serial = token.extras().first_request if interrupted else self.kernel.next_serial()
        token.state = REQUESTING
        if self.has_shifts or token.extra is not None:
            token.extras().off_before = self._off_shift_until(self.kernel.clock)
        own = self.queue.discipline.stamp(token, token.priority, serial)
        self.queue.join(own, request, interrupted, untested)
        if self.is_simple:
            return
        self._count_key(token, 1)
        for index in range(1, len(self.queues)):
            entry = self.queues[index].discipline.issue(token, token.priority, serial)
            entry.sibling, own.sibling = own.sibling, entry
            self.queues[index].join(entry, request, interrupted, untested)
        for index in range(len(request.amounts)):
            amount = request.amounts[index]
            if amount < self.least[index]:
                self.least[index] = amount
            if amount > self.most[index]:
                self.most[index] = amount

    def dequeue(self, token: Token) -> None:
        """Takes the token out of all the class's queues. Call it before the wait is added to the token's times."""
        waited = self.kernel.clock - token.since
        assert token.entry is not None
        while token.entry.sibling is not None:
            entry = token.entry.drop_sibling()
            assert isinstance(entry.queue, RequestQueue)
            entry.queue.leave(entry, waited)
            self.kernel.entries.retire(entry)
        self.queue.leave(token.entry, waited)
        token.entry.expire()
        self._count_key(token, -1)

    def _count_key(self, token: Token, change: i64) -> None:
        if self.has_minimum_runs:
            for units in self.in_minimum_runs:
                units.count_waiting(token, change)

    def withdraw(self, token: Token) -> None:
        """Dequeues a token whose request is not granted.

        The next in the queue may outrank it, so an offer that the arbiter holds for the supply must be renewed.
        """
        self.dequeue(token)
        if self.kernel.arbiter.awake and self.is_simple:
            self.queue.supply.wake()

    def note_shift(self) -> None:
        now = self.kernel.clock
        self.off_shift_total = self._off_shift_until(now)
        self.shift_changed = now
        self.off_shift = any(item.is_off_shift() for item in self.items)
        self.has_shifts |= self.off_shift

    def _off_shift_until(self, now: float) -> float:
        return self.off_shift_total + (now - self.shift_changed if self.off_shift else 0.0)

    def accrue_time_to(self, receiver: Token, token: Token) -> None:
        """Adds a waiting token's time to the receiver's: as inactive while off shift, else as resource wait."""
        waited = self.kernel.clock - token.since
        if self.has_shifts:
            before = 0.0 if token.extra is None else token.extra.off_before
            off_shift = self._off_shift_until(self.kernel.clock) - before
            receiver.inactive += off_shift
            waited -= off_shift
        receiver.resource_wait += waited


def _with_minimum_runs(supplies: list[Supply]) -> list[Units]:
    found = [supply.units for supply in supplies if isinstance(supply, Pool)]
    return [units for units in found if units is not None and units.waiting_keys is not None]


@final
class RequestClasses:
    """All request classes of a run, each made when it is first asked for."""

    def __init__(self, kernel: Kernel) -> None:
        self.kernel: Final = kernel
        self.classes: Final[dict[object, RequestClass]] = {}

    def class_for(self, items: list[RequestItem], preempts: bool) -> RequestClass:
        identity = (preempts, *[item.identity() for item in items])
        request_class = self.classes.get(identity)
        if request_class is None:
            own_items = [item.copy() for item in items]
            request_class = self.classes[identity] = RequestClass(self.kernel, self, own_items, preempts)
        return request_class
