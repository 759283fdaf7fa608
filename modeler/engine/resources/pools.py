"""A pool: the units of a resource that serve one lane, or no lane."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.core.fixed_point import MILLIONTHS, ONE, capped_sum
from modeler.engine.core.waiters import Signal, Waiter
from modeler.engine.queues.disciplines import Discipline
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.queues.wait_queue import WaitQueue
from modeler.engine.resources.holdings import Holding, follow_absence
from modeler.engine.resources.supply import Supply
from modeler.engine.resources.units import Units, absent_in
from modeler.engine.statistics.levels import Level
from modeler.engine.statistics.registry import Counter
from modeler.engine.statistics.unit_states import DOWN, MAINTENANCE, PROCESSING, WRAP_UP
from modeler.engine.statistics.visits import VisitStatistics
from modeler.engine.tokens.token import NO_TOKEN, Token

if TYPE_CHECKING:
    from modeler.engine.resources.supply import RequestItem
    from modeler.engine.statistics.registry import StatisticsRegistry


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
        """Whether it has no costs or `units`, no request remembers it, and busy units are always processing."""
        self.resource: Final = resource
        self.resource_number: i64 = 0
        """The place of its resource among the model's."""
        self.offered: Final[Level] = registry.level(MILLIONTHS)
        self.overtime: Final[Level] = registry.level(MILLIONTHS)
        """Units that work on past their shift."""
        self.down: Final[Level] = registry.level(MILLIONTHS)
        """Units on shift that are stopped, for a breakdown or for maintenance."""
        self.maintenance: Final[Level] = registry.level(MILLIONTHS)
        self.in_state: Final = vec[Level]([registry.level(MILLIONTHS) for _state in range(DOWN)])
        """The busy units in each state. That of `PROCESSING` is not kept up: it is the rest of `usage`."""
        self.uses: Final[Counter] = registry.counter()
        self.breakdowns: Final[Counter] = registry.counter()
        self.maintenance_stops: Final[Counter] = registry.counter()
        self.cost_per_use: float = 0.0
        self.cost_per_tick: float = 0.0
        """The cost of using one unit for one tick."""
        self.wage_per_tick: float = 0.0
        self.overtime_wage_per_tick: float = 0.0
        self.capacity: i64 = 0
        """The units that are on shift, or are `staying`."""
        self.staying: i64 = 0
        """The units that stay on after the last shift of a day, and still start new work."""
        self.leaving: i64 = 0
        """The busy units that have been relieved at a handover. They take up none of the capacity."""
        self.owes_breaks = False
        """Whether the next unit to become free has a break to take."""
        self.absent: i64 = 0
        """The units that tokens hold, but that are stopped or off shift. They are not `busy`."""
        self.holdings: dict[Holding, None] | None = None
        """All its holdings, oldest first. Kept only if a change of shift has to find them."""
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

    def single_units(self) -> Units | None:
        return self.units

    def reserved_from(self, token: Token) -> i64:
        return i64(0) if self.units is None else self.units.reserved_from(token) * ONE

    def is_off_shift(self, item: RequestItem) -> bool:
        if item.rule is not None and self.units is not None and item.rule.is_off_shift(self.units):
            return True
        return self.capacity <= (i64(0) if item.pinned is None else item.pinned.index * ONE)

    def note_request(self, token: Token, amount: i64) -> None:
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
        holding.holder = token
        holding.account = None if token.block is None else token.block.account
        self._count(holding, holding.amount)
        if self.cost_per_use and holding.amount and not token.is_interrupted():
            self.uses.total += 1.0
            token.cost += self.cost_per_use
            if holding.account is not None:
                holding.account.charged += self.cost_per_use
        if self.holdings is not None:
            self.holdings[holding] = None
        if self.units is not None:
            self.units.take(token, item, holding)
        if item.memory is not None:
            item.memory.remember(token, holding)

    def _count(self, holding: Holding, change: i64) -> None:
        """Counts busy units into, or out of, the holding's state and its block's costs."""
        self.count_in_state(holding.state, change)
        if holding.account is not None:
            rate = self.cost_per_tick + self.wage_per_tick
            holding.account.change_rate(self.kernel.clock, rate * float(change) / MILLIONTHS)

    def count_in_state(self, state: i64, change: i64) -> None:
        if state != PROCESSING:
            level = self.in_state[state]
            level.set(self.kernel.clock, level.current + float(change))

    def set_state(self, holding: Holding, state: i64) -> None:
        """Records what held units are doing. Their going home, or a stop, may have waited for this."""
        unit = holding.units
        if state == holding.state:
            while unit is not None:
                unit.follow_wear()
                unit = unit.next
            return
        self.count_in_state(holding.state, holding.absent - holding.amount)
        self.count_in_state(state, holding.amount - holding.absent)
        holding.state = state
        if self.room < 0:
            self.staffing.wake()
        while unit is not None:
            unit.review()
            unit = unit.next

    def set_absent(self, holding: Holding, absent: i64) -> None:
        """Sets how much of a holding is stopped or off shift, and pauses or resumes the work that uses it."""
        self._count_absent(holding, absent)
        self.recount(self.capacity)
        follow_absence(holding.worker())

    def _count_absent(self, holding: Holding, absent: i64) -> None:
        now, change = self.kernel.clock, absent - holding.absent
        holding.unpaid += float(holding.absent) * (now - holding.absent_since)
        holding.absent, holding.absent_since = absent, now
        self.absent += change
        self.busy -= change
        self.room += change
        self._count(holding, -change)
        if change > 0:
            self.usage.shrink(now, float(change))
        else:
            self.usage.grow(now, float(-change))

    def relieve(self, holding: Holding) -> None:
        """Lets new people start in the place of a holding's, who finish their work as overtime."""
        holding.withdraw_from_interruption()
        if self.units is not None:
            self.units.put_back(holding, holding.amount)
        holding.is_leaving = True
        self.leaving += holding.amount
        self.recount(self.capacity)

    def take_back(self, token: Token, holding: Holding) -> None:
        _unchain(token, holding)
        if holding.entry is not None:
            holding.withdraw_from_interruption()
        if not self.is_plain:
            self._take_back_details(token, holding, holding.amount)
        self.usage.leave(self.kernel.clock, self.kernel.clock - holding.since, float(holding.amount))
        self.kernel.note("release", token, self.name)
        self._free(holding.amount)
        if holding.next is not self.spare:
            holding.next = self.spare
        self.spare = holding

    def take_back_some(self, token: Token, holding: Holding, amount: i64) -> None:
        """Takes back part of an acquired holding. Where units are not told apart, absent ones go first."""
        if amount == holding.amount:
            self.take_back(token, holding)
            return
        absent = holding.absent
        self._take_back_details(token, holding, amount)
        holding.amount -= amount
        self.usage.shrink(self.kernel.clock, float(amount))
        self._free(amount)
        if absent:
            self.set_absent(holding, max(absent - amount, i64(0)) if self.units is None else absent_in(holding))

    def _take_back_details(self, token: Token, holding: Holding, amount: i64) -> None:
        if holding.absent:
            self._count_absent(holding, 0)
        self._count(holding, -amount)
        if self.cost_per_tick:
            token.cost += self.cost_per_tick * (self.kernel.clock - holding.since) * float(amount) / MILLIONTHS
            token.cost -= self.cost_per_tick * holding.unpaid / MILLIONTHS
        holding.unpaid = 0.0
        if holding.is_leaving:
            self.leaving -= amount
            self.room -= amount
            self.overtime.fall(self.kernel.clock, float(amount))
        elif self.units is not None:
            if holding.kept:
                self.units.count_piece(token, holding, amount)
            self.units.put_back(holding, amount)
        if self.absent or self.owes_breaks:
            self.staffing.wake()
        if amount == holding.amount:
            holding.holder, holding.state, holding.is_retained, holding.is_leaving = NO_TOKEN, PROCESSING, False, False
            if self.holdings is not None:
                del self.holdings[holding]

    def _free(self, amount: i64) -> None:
        was_over = self.room < 0
        self.room += amount
        self.busy -= amount
        if was_over:
            self.count_overtime()
        self.grew()

    def count_overtime(self) -> None:
        self.overtime.set(self.kernel.clock, float(max(-self.room, i64(0)) + self.leaving + self.staying))

    def recount(self, capacity: i64) -> None:
        """Sets the capacity and works out what is free, after a change of shift, a stop or a repair."""
        now = self.kernel.clock
        self.capacity = capacity
        self.room = capacity - self.busy + self.leaving
        if self.units is not None:
            self.units.fit(capacity)
            maintained = self.units.counts[MAINTENANCE] * ONE
            stopped = self.units.counts[DOWN] * ONE + maintained
            wrapping_up = self.units.counts[WRAP_UP] * ONE
            self.room -= stopped + wrapping_up
            self._count_wrap_up(float(wrapping_up))
            self.down.set(now, float(stopped))
            self.maintenance.set(now, float(maintained))
        self.offered.set(now, float(capacity - self.staying))
        self.count_overtime()
        for queue in self.queues:
            queue.request_class.note_shift()
            queue.mark_candidate()
        self.staffed.notify()
        self.grew()

    def _count_wrap_up(self, amount: float) -> None:
        """Units in wrap-up are in `usage`, though no token holds them."""
        level, now = self.in_state[WRAP_UP], self.kernel.clock
        if amount > level.current:
            self.usage.grow(now, amount - level.current)
        elif amount < level.current:
            self.usage.shrink(now, level.current - amount)
        else:
            return
        level.set(now, amount)

    def close(self) -> None:
        self.staffing.close()
        self.holdings = None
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
