"""A pool: the units of a resource that serve one lane, or no lane."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64, mypyc_attr

from modeler.engine.core.fixed_point import MILLIONTHS, ONE, capped_sum
from modeler.engine.core.waiters import Signal, Waiter
from modeler.engine.queues.disciplines import Discipline
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.queues.wait_queue import WaitQueue
from modeler.engine.resources.supply import Supply
from modeler.engine.resources.units import Unit, Units
from modeler.engine.statistics.registry import Counter
from modeler.engine.statistics.visits import VisitStatistics
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.resources.supply import RequestItem
    from modeler.engine.statistics.levels import Level
    from modeler.engine.statistics.registry import StatisticsRegistry


@final
@mypyc_attr(acyclic=True)
class Holding:
    """The units of one pool that a token holds from one request. A token's holdings form a linked list."""

    def __init__(self, pool: Pool) -> None:
        self.pool: Final = pool
        self.amount: i64 = 0
        self.since: float = 0.0
        self.requested: i64 = 0
        """The serial number of its request."""
        self.next: Holding | None = None
        self.kept = False
        """Whether it was taken at an Acquire block, and so lasts until it is released."""
        self.entry: QueueEntry | None = None
        """Its entry in the pool's `interruptible` queue, while its work can be interrupted."""
        self.units: Unit | None = None
        """The linked list of its single units, last taken first."""

    def give_back(self, token: Token) -> None:
        self.pool.take_back(token, self)


@final
class Pool(Supply):
    """The units of a resource that serve one lane, or no lane, with their queues, costs and statistics."""

    def __init__(
        self,
        registry: StatisticsRegistry,
        resource: str,
        name: str,
        discipline: Discipline,
        enforces_order: bool,
        usage: VisitStatistics,
        requests: VisitStatistics,
        staffed: Signal,
    ) -> None:
        super().__init__(registry.kernel, name, discipline, enforces_order)
        self.usage: Final = usage
        self.requests: Final = requests
        self.spare: Holding | None = None
        """The linked list of holdings that can be reused."""
        self.busy: i64 = 0
        self.is_plain = True
        """Whether the pool has no costs and no `units`, and no request remembers it."""
        self.resource: Final = resource
        self.offered: Final[Level] = registry.level(MILLIONTHS)
        self.overtime: Final[Level] = registry.level(MILLIONTHS)
        """Units that work on past their shift."""
        self.down: Final[Level] = registry.level(MILLIONTHS)
        self.uses: Final[Counter] = registry.counter()
        self.breakdowns: Final[Counter] = registry.counter()
        self.cost_per_use: float = 0.0
        self.cost_per_tick: float = 0.0
        """The cost of using one unit for one tick."""
        self.capacity: i64 = 0
        self.interruptible: WaitQueue | None = None
        """Work in the order in which it is interrupted: lowest priority, then latest started. Kept only if needed."""
        self.candidate: QueueEntry | None = None
        """The next entry of `interruptible` to consider, while victims are being chosen."""
        self.units: Units | None = None
        """The single units, which are kept only if it matters which is which."""
        self.staffed: Final = staffed
        self.staffing: Waiter = Waiter(self.kernel, name, 0)
        """Its `Staffing`, once that is made."""

    def allow_interruptions(self, discipline: Discipline) -> None:
        self.interruptible = WaitQueue(discipline)

    def reach(self, priority: float, wanted: i64) -> i64:
        reach = self.room
        entry = None if self.interruptible is None else self.interruptible.first
        while entry is not None and entry.rank < priority and reach < wanted:
            if entry.token.time != self.kernel.now:
                reach += entry.need
            entry = entry.next
        return reach

    def can_give(self, item: RequestItem, amount: i64, priority: float) -> bool:
        if self.units is not None and (item.pinned is not None or item.banned is not None):
            if not self.units.allows(item, priority):
                return False
            amount = capped_sum(amount, self.units.unusable(item, priority))
        return amount <= self.room or (priority != -inf and amount <= self.reach(priority, amount))

    def is_off_shift(self, item: RequestItem) -> bool:
        return self.capacity <= (i64(0) if item.pinned is None else item.pinned.index * ONE)

    def note_request(self, amount: i64) -> None:
        self.requests.queue(self.kernel.clock)

    def note_answer(self, amount: i64, waited: float) -> None:
        self.requests.leave(self.kernel.clock, waited)

    def give(self, token: Token, item: RequestItem, amount: i64, requested: i64, at_once: bool) -> None:
        if at_once:
            self.requests.pass_through(self.kernel.clock)
        if self.spare is None:
            self.spare = Holding(self)
        self._hand_out(token, item, self.spare, amount, requested)

    def _hand_out(self, token: Token, item: RequestItem, holding: Holding, amount: i64, requested: i64) -> None:
        self.spare = holding.next
        if holding.next is not token.holdings:
            holding.next = token.holdings
        token.holdings = holding
        holding.amount = amount
        holding.since = self.kernel.clock
        holding.requested = requested
        holding.kept = False
        self.room -= amount
        self.busy += amount
        self.usage.enter(self.kernel.clock, float(amount))
        if not self.is_plain:
            self._give_details(token, item, holding)
        self.kernel.note("seize", token, self.name)

    def _give_details(self, token: Token, item: RequestItem, holding: Holding) -> None:
        if self.cost_per_use and holding.amount and not token.is_interrupted():
            self.uses.total += 1.0
            token.cost += self.cost_per_use
        if self.units is not None:
            self.units.take(token, item, holding)
        if item.memory is not None:
            item.memory.remember(token, holding)

    def take_back(self, token: Token, holding: Holding) -> None:
        _unchain(token, holding)
        if holding.entry is not None:
            holding.entry.leave_queue()
            self.kernel.entries.retire(holding.entry)
            holding.entry = None
        self.usage.leave(self.kernel.clock, self.kernel.clock - holding.since, float(holding.amount))
        self.kernel.note("release", token, self.name)
        self._free(token, holding, holding.amount)
        if holding.next is not self.spare:
            holding.next = self.spare
        self.spare = holding

    def take_back_some(self, token: Token, holding: Holding, amount: i64) -> None:
        if amount == holding.amount:
            self.take_back(token, holding)
        else:
            holding.amount -= amount
            self.usage.shrink(self.kernel.clock, float(amount))
            self._free(token, holding, amount)

    def _free(self, token: Token, holding: Holding, amount: i64) -> None:
        was_over = self.room < 0
        self.room += amount
        self.busy -= amount
        if not self.is_plain:
            if self.cost_per_tick:
                token.cost += self.cost_per_tick * (self.kernel.clock - holding.since) * float(amount) / MILLIONTHS
            if self.units is not None:
                self.units.put_back(holding, amount)
        if was_over:
            self.count_overtime()
        self.grew()

    def review(self) -> None:
        """Wakes the staffing if work may have to be interrupted: for a shift's end, a breakdown or preemption."""
        if self.room < 0 or self.eager or (self.units is not None and self.units.is_any_failure_due()):
            self.staffing.wake()

    def count_overtime(self) -> None:
        self.overtime.set(self.kernel.clock, float(max(self.busy - self.capacity, i64(0))))

    def recount(self, capacity: i64) -> None:
        """Sets the capacity and works out what is free, after a change of shift, a breakdown or a repair."""
        now = self.kernel.clock
        self.capacity = capacity
        down = i64(0) if self.units is None else self.units.fit(capacity) * ONE
        self.room = capacity - self.busy - down
        self.offered.set(now, float(capacity))
        self.down.set(now, float(down))
        self.count_overtime()
        for queue in self.queues:
            queue.request_class.note_shift()
            queue.mark_candidate()
        self.staffed.notify()
        self.grew()

    def close(self) -> None:
        while self.spare is not None:
            self.spare = self.spare.next
        if self.interruptible is not None:
            self.interruptible.clear()
        if self.units is not None:
            self.units.close()


def _unchain(token: Token, holding: Holding) -> None:
    if token.holdings is holding:
        token.holdings = holding.next
    else:
        before = token.holdings
        while before is not None and before.next is not holding:
            before = before.next
        assert before is not None
        before.next = holding.next


def take_back_all(token: Token) -> None:
    while token.holdings is not None:
        token.holdings.give_back(token)


def take_back_from_work(token: Token) -> None:
    while token.holdings is not None and not token.holdings.kept:
        token.holdings.give_back(token)


def offer_for_interruption(token: Token) -> None:
    """Lists the token's work as interruptible at its pools. Call it when suspendable work starts or resumes."""
    holding = token.holdings
    while holding is not None and not holding.kept:
        pool = holding.pool
        if pool.interruptible is not None and holding.amount:
            holding.entry = entry = pool.kernel.entries.issue(token, token.priority, -token.order)
            entry.need = holding.amount
            pool.interruptible.add(entry)
        holding = holding.next


def pass_holdings(token: Token, receiver: Token) -> None:
    while token.holdings is not None:
        holding = token.holdings
        token.holdings = holding.next
        holding.next = receiver.holdings
        receiver.holdings = holding
        unit = holding.units
        while unit is not None:
            unit.holder = receiver
            unit = unit.next
