"""Single units, for pools where it matters which is which: they break down, are set up, or are remembered."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.core.fixed_point import MAX_TRACKED_UNITS, ONE, format_amount
from modeler.engine.evaluation.values import equal
from modeler.engine.resources.failures import Failure, Repair, TimeToFailure
from modeler.engine.resources.request_queues import RequestQueue
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.errors import Site
    from modeler.engine.evaluation.names import Label
    from modeler.engine.resources.pools import Holding, Pool
    from modeler.engine.resources.supply import RequestItem


@final
class Unit:
    """One unit of a pool, with its holder, its setup and its times to failure."""

    def __init__(self, pool: Pool, index: i64, number: i64) -> None:
        self.pool: Final = pool
        self.index = index
        """Its index in the pool. The units with the lowest indexes are the ones on shift."""
        self.number = number
        """Its index among the units of all pools."""
        self.holder: Token | None = None
        self.next: Unit | None = None
        """The next unit of the same holding."""
        self.is_down = False
        self.setup_key: object = None
        self.failure_clock = vec[TimeToFailure]()
        self.queues = vec[RequestQueue]()
        """The queues of the requests for this very unit."""

    def is_idle(self) -> bool:
        return self.holder is None and not self.is_down and (self.index + 1) * ONE <= self.pool.capacity

    def can_be_taken(self, priority: float) -> bool:
        """Whether work of this priority could take the unit from its holder."""
        holder = self.holder
        holding = None if holder is None else holder.holdings
        while holding is not None and not self._is_in(holding):
            holding = holding.next
        entry = None if holding is None else holding.entry
        return entry is not None and entry.rank < priority and entry.token.time != self.pool.kernel.now

    def _is_in(self, holding: Holding) -> bool:
        unit = holding.units
        while unit is not None and unit is not self:
            unit = unit.next
        return unit is not None

    def follow_use(self) -> None:
        for place in range(len(self.failure_clock)):
            self.failure_clock[place].run_or_pause()

    def due_failure(self) -> TimeToFailure | None:
        for place in range(len(self.failure_clock)):
            if not self.failure_clock[place].left and not self.is_down:
                return self.failure_clock[place]
        return None


@final
class Units:
    """The single units of one pool. It picks those that a request gets, and starts their breakdowns."""

    def __init__(self, pool: Pool, site: Site, register: list[Unit]) -> None:
        self.pool: Final = pool
        self.site: Final = site
        self.register: Final = register
        self.failures: Final[list[Failure]] = []
        self.all = vec[Unit]()

    def _count(self, amount: i64) -> i64:
        if amount == ONE:
            return 1
        if amount % ONE or amount > MAX_TRACKED_UNITS * ONE:
            raise self.site.error(
                f"Units that break down, are set up or are remembered come whole, and at most {MAX_TRACKED_UNITS:,};"
                f" {format_amount(amount)} will not do."
            )
        return amount // ONE

    def fit(self, capacity: i64) -> i64:
        """Makes any units that this capacity is the first to need. Returns how many on shift are down."""
        count = self._count(capacity)
        while len(self.all) < count:
            unit = Unit(self.pool, len(self.all), len(self.register))
            self.all = append(self.all, unit)
            self.register.append(unit)
            for failure in self.failures:
                unit.failure_clock = append(unit.failure_clock, TimeToFailure(unit, failure))
                unit.failure_clock[-1].renew()
            unit.follow_use()
        down: i64 = 0
        for index in range(count):
            down += i64(self.all[index].is_down)
        return down

    def allows(self, item: RequestItem, priority: float) -> bool:
        unit = item.pinned
        return unit is None or unit.is_idle() or (not self.pool.is_off_shift(item) and unit.can_be_taken(priority))

    def unusable(self, item: RequestItem, priority: float) -> i64:
        """How much of what the pool could offer this priority is ruled out by `different_from`."""
        unit = item.banned
        if unit is None or unit.pool is not self.pool:
            return 0
        if unit.is_idle():
            return ONE
        return held_of(self.pool, unit.holder) if unit.holder is not None and unit.can_be_taken(priority) else i64(0)

    def take(self, token: Token, item: RequestItem, holding: Holding) -> None:
        key = None if token.extra is None else token.extra.setup_key
        for turn in range(self._count(holding.amount)):
            unit = item.pinned if item.pinned is not None and not turn else self._pick(item.banned, key)
            unit.holder = token
            unit.follow_use()
            unit.next = holding.units
            holding.units = unit

    def _pick(self, banned: Unit | None, key: object) -> Unit:
        first: Unit | None = None
        for place in range(len(self.all)):
            unit = self.all[place]
            if unit.is_idle() and unit is not banned:
                if key is None or equal(unit.setup_key, key):
                    return unit
                if first is None or (unit.setup_key is None and first.setup_key is not None):
                    first = unit
        if first is None:
            raise self.site.error("One request asks for the same remembered unit twice, or both for it and not.")
        return first

    def put_back(self, holding: Holding, amount: i64) -> None:
        for _turn in range(self._count(amount)):
            unit = holding.units
            assert unit is not None
            holding.units = unit.next
            unit.holder = None
            unit.follow_use()
            for place in range(len(unit.queues)):
                unit.queues[place].mark_candidate()
            if unit.due_failure() is not None:
                self.pool.staffing.wake()

    def is_any_failure_due(self) -> bool:
        return bool(self.failures) and any(unit.due_failure() is not None for unit in self.all)

    def start_due_failures(self) -> None:
        """Breaks down each unit whose failure is due. If its work cannot be interrupted, that is put off."""
        if not self.is_any_failure_due():
            return
        for unit in self.all:
            failure_clock, holder = unit.due_failure(), unit.holder
            if failure_clock is None:
                continue
            if holder is not None:
                if not unit.can_be_taken(inf) or holder.block is None:
                    continue
                holder.block.interrupt(holder, False)
            unit.is_down = True
            unit.follow_use()
            self.pool.breakdowns.total += 1.0
            self.pool.recount(self.pool.capacity)
            Repair(failure_clock).run(failure_clock.failure.repair)

    def close(self) -> None:
        for unit in self.all:
            unit.holder = unit.next = None
            for failure_clock in unit.failure_clock:
                failure_clock.stop()


def held_of(pool: Pool, token: Token) -> i64:
    amount: i64 = 0
    holding = token.holdings
    while holding is not None:
        if holding.pool is pool and not holding.kept:
            amount += holding.amount
        holding = holding.next
    return amount


@final
class UnitMemory:
    """Remembers the unit that a request with `as` got, in a label for the resource and a hidden one for the unit.

    Being labels, they pass to a token's copies and to the survivor of a join.
    """

    def __init__(self, name: Label, unit: Label, register: list[Unit]) -> None:
        self.name: Final = name
        self.unit: Final = unit
        self.register: Final = register

    def remember(self, token: Token, holding: Holding) -> None:
        self.name.set(token, holding.pool.resource)
        first = holding.units
        while first is not None and first.next is not None:
            first = first.next
        if first is not None:
            self.unit.set_number(token, float(first.number))

    def recall(self, token: Token) -> Unit | None:
        number = token.labels[self.unit.slot]
        return self.register[i64(number)] if number >= 0.0 else None
