"""Single units, for pools where it matters which is which: they stop, are set up, or are remembered."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64, u8

from modeler.engine.core.fixed_point import ENDLESS, MAX_TRACKED_UNITS, ONE, format_amount
from modeler.engine.evaluation.values import equal
from modeler.engine.movement.floor import NOWHERE
from modeler.engine.resources.request_queues import RequestQueue
from modeler.engine.resources.setup_states import SetupState
from modeler.engine.resources.unit_choice import best_unit
from modeler.engine.resources.wear import Failure, Meters
from modeler.engine.statistics.unit_states import (
    IDLE,
    OFF_SHIFT,
    SETUP,
    TRAVELLING_EMPTY,
    WAITING,
    WRAP_UP,
    StateTimes,
)
from modeler.engine.tokens.token import NO_TOKEN, Token

if TYPE_CHECKING:
    from modeler.engine.errors import Site
    from modeler.engine.evaluation.names import Variable
    from modeler.engine.movement.fleets import Fleet, Trip
    from modeler.engine.resources.holdings import Holding
    from modeler.engine.resources.pools import Pool
    from modeler.engine.resources.supply import RequestItem
    from modeler.engine.statistics.levels import Level
    from modeler.engine.statistics.registry import StatisticsRegistry

_ASKED_TWICE: Final = "One request asks for the same remembered unit twice, or both for it and not."


@final
class Unit(SetupState):
    """One unit of a pool, with its holding, its setup, its wear and its time in each state."""

    def __init__(self, units: Units, index: i64, number: i64) -> None:
        super().__init__()
        self.units: Final = units
        self.pool: Final = units.pool
        self.index = index
        """Its index in the pool. The units with the lowest indexes are the ones on shift."""
        self.number = number
        """Its index among the units of all pools."""
        self.holding: Holding | None = None
        self.next: Unit | None = None
        """The next unit of the same holding."""
        self.is_on_shift = False
        self.is_away = False
        """Whether it has gone off shift while a token keeps it."""
        self.is_due = False
        """Whether it is in `Units.due`."""
        self.stopped_by: Failure | None = None
        self.awaits_repair = False
        """Whether it is stopped, and its repair lacks the resources to begin or to go on."""
        self.is_counted_as_awaiting = False
        self.meters: Final = Meters(self)
        self.times: Final = StateTimes(units.registry)
        self.histories: Final = units.registry.unit_histories
        self.history_number: Final[i64] = i64(-1) if self.histories is None else self.histories.add_unit()
        self.queues = vec[RequestQueue]()
        """The queues of the requests for this very unit."""
        # The rest is kept up only in a `Fleet`.
        self.kind: i64 = 0
        self.place: i64 = NOWHERE
        """Where it is, or will be after its trip."""
        self.trip: Trip | None = None
        self.taken: i64 = 0
        """Its uses, with those in the warm-up."""
        self.freed: float = 0.0

    def next_held(self) -> SetupState | None:
        return self.next

    def holder(self) -> Token | None:
        return None if self.holding is None else self.holding.holder

    def is_idle(self) -> bool:
        return self.times.state == IDLE

    def can_be_taken(self, priority: float) -> bool:
        """Whether work of this priority could take the unit from its holder."""
        entry = None if self.holding is None else self.holding.entry
        return entry is not None and entry.rank < priority and entry.token.time != self.pool.kernel.now

    def review(self) -> None:
        """Brings its state and wear up to date, and has the pool's staffing see to a stop or a shift's end."""
        state, before, counts = self._state(), self.times.state, self.units.counts
        counts[before] -= 1
        counts[state] += 1
        self.units.note_idle(self.index, state == IDLE)
        if self.units.previous is not None and state == IDLE and before != IDLE:
            self.units.previous.set(NO_TOKEN, "" if self.setup_key is None else self.setup_key)
        self.times.enter(self.pool.kernel.clock, state)
        if self.histories is not None:
            self.histories.record(self.history_number, self.pool.kernel.now, state, self.holder())
        self.follow_wear()
        if self.holding is not None and not self.is_on_shift and not self.is_away:
            self.pool.staffing.wake()
        if self.awaits_repair:
            self.set_awaits_repair(True)

    def follow_wear(self) -> None:
        """Call it too when the unit's holder begins work in the same state, since that ends at another time."""
        is_up, state = self.stopped_by is None, self.times.state
        if self.holding is None:
            self.meters.follow(is_up, False, 0)
        elif self.holding.kept:
            self.meters.follow(is_up, state < WRAP_UP, ENDLESS)
        else:
            self.meters.follow(is_up, state <= SETUP or WAITING < state < WRAP_UP, self.holding.holder.time)

    def set_awaits_repair(self, awaits: bool) -> None:
        """Like a stop, the wait for its repair is counted only while the unit is on shift."""
        self.awaits_repair = awaits
        if self.is_counted_as_awaiting != (awaits and self.is_on_shift):
            self.is_counted_as_awaiting = not self.is_counted_as_awaiting
            level = self.units.awaiting_repair
            level.set(self.pool.kernel.clock, level.current + (1.0 if self.is_counted_as_awaiting else -1.0))

    def _state(self) -> i64:
        if self.stopped_by is not None and self.is_on_shift:
            return self.stopped_by.state
        if self.holding is None:
            return IDLE if self.is_on_shift else OFF_SHIFT
        if self.is_away or self.stopped_by is not None:
            return OFF_SHIFT
        state = self.holding.state
        return WAITING if state == TRAVELLING_EMPTY and not self.is_on_its_way() else state

    def is_on_its_way(self) -> bool:
        return self.trip is not None and self.trip.arrives > self.pool.kernel.now

    def note_due(self) -> None:
        if not self.is_due and self.stopped_by is None:
            self.is_due = True
            self.units.due.append(self)
            self.pool.staffing.wake()


@final
class Units:
    """The single units of one pool. It picks those that a request gets."""

    def __init__(self, pool: Pool, registry: StatisticsRegistry, site: Site, register: list[Unit]) -> None:
        self.pool: Final = pool
        self.registry: Final = registry
        self.site: Final = site
        self.register: Final = register
        self.fleet: Fleet | None = None
        self.failures: Final[list[Failure]] = []
        self.counts_pieces = False
        """Whether any of its failures goes by a count of pieces."""
        self.all = vec[Unit]()
        self.on_shift: i64 = 0
        self.idle = vec[u8]()
        """1 for each unit that is idle, so that one is found without reading the others."""
        self.first_idle: i64 = 0
        """No unit before this index is idle."""
        self.may_be_away = False
        """Whether any unit has ever gone off shift while a token kept it."""
        self.counts: Final = vec[i64]([0] * (OFF_SHIFT + 1))
        """The number of units in each state."""
        self.awaiting_repair: Final[Level] = registry.level()
        """The stopped units on shift whose repairs wait for resources."""
        self.due: Final[list[Unit]] = []
        """The units for which a stop has come due, or can now start."""
        self.waiting_keys: dict[object, int] | None = None
        """How many tokens wait for a unit with each setup key. Kept only if there are minimum runs."""
        self.previous: Variable | None = None
        """The key of the unit that last became idle. Kept for a queue rule, where an expression names the resource."""

    def count_of(self, amount: i64) -> i64:
        if amount == ONE:
            return 1
        if amount % ONE or amount > MAX_TRACKED_UNITS * ONE:
            raise self.site.error(
                "Units that break down, are set up, travel, are chosen or are remembered come whole,"
                f" and at most {MAX_TRACKED_UNITS:,}; {format_amount(amount)} will not do."
            )
        return amount // ONE

    def make(self, amount: i64) -> None:
        """Makes units, off shift, until there are this many."""
        count = self.count_of(amount)
        while len(self.all) < count:
            unit = Unit(self, len(self.all), len(self.register))
            self.all, self.idle = append(self.all, unit), append(self.idle, 0)
            self.register.append(unit)
            self.counts[OFF_SHIFT] += 1
            if self.fleet is not None:
                self.fleet.enrol(unit)
            for failure in self.failures:
                unit.meters.add(failure, float(unit.index + 1) / float(count))
            unit.review()

    def fit(self, capacity: i64) -> None:
        """Puts the first so many units on shift, and the rest off."""
        count, before = self.count_of(capacity), self.on_shift
        self.make(capacity)
        self.on_shift = count
        for index in range(min(count, before), max(count, before)):
            self.all[index].is_on_shift = index < count
            self.all[index].review()

    def note_idle(self, index: i64, is_idle: bool) -> None:
        self.idle[index] = u8(is_idle)
        if is_idle and index < self.first_idle:
            self.first_idle = index

    def _next_idle(self, index: i64) -> i64:
        """Returns the index of the first idle unit from this one on, or `on_shift` if there is none."""
        while index < self.on_shift and not self.idle[index]:
            index += 1
        return min(index, self.on_shift)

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
        holder = unit.holder()
        return held_of(self.pool, holder) if holder is not None and unit.can_be_taken(priority) else i64(0)

    def key_for(self, token: Token) -> object:
        """The key that these units must be set up for to serve the token, or None if it doesn't matter."""
        extra = token.extra
        if extra is None or extra.sets_up is None or not extra.sets_up.has(self.pool):
            return None
        return extra.setup_key

    def count_waiting(self, token: Token, change: int) -> None:
        keys, key = self.waiting_keys, self.key_for(token)
        if keys is not None and key is not None:
            keys[key] = keys.get(key, 0) + change
            if not keys[key]:
                del keys[key]
                self.pool.grew()

    def is_reserved_from(self, unit: Unit, key: object) -> bool:
        """Whether the unit is in a minimum run for another key, for which a token waits."""
        keys = self.waiting_keys
        return unit.run_left > 0 and keys is not None and unit.setup_key in keys and not equal(unit.setup_key, key)

    def reserved_from(self, token: Token) -> i64:
        key = self.key_for(token)
        reserved: i64 = 0
        place = self._next_idle(self.first_idle) if key is not None and self.waiting_keys else self.on_shift
        while place < self.on_shift:
            reserved += i64(self.is_reserved_from(self.all[place], key))
            place = self._next_idle(place + 1)
        return reserved

    def take(self, token: Token, item: RequestItem, holding: Holding) -> None:
        for turn in range(self.count_of(holding.amount)):
            if self.fleet is None:
                unit = item.pinned if item.pinned is not None and not turn else self._pick(token, item.banned)
            else:
                unit = self._choose(self.fleet, token, item, item.pinned if not turn else None)
            unit.holding = holding
            unit.next = holding.units
            holding.units = unit
            if not token.is_interrupted():
                unit.times.uses += 1.0
            unit.review()

    def _choose(self, fleet: Fleet, token: Token, item: RequestItem, pinned: Unit | None) -> Unit:
        unit = item.assigned.pop() if item.assigned else pinned or best_unit(self, fleet, token, item)
        if unit is None:
            raise self.site.error(_ASKED_TWICE)
        unit.taken += i64(not token.is_interrupted())
        return unit

    def _pick(self, token: Token, banned: Unit | None) -> Unit:
        """The idle unit that interrupted work was on, or else the lowest-numbered of those best set up for it."""
        key = self.key_for(token)
        if token.extra is not None and token.extra.units_before is not None:
            for unit in token.extra.units_before:
                is_free = unit.pool is self.pool and unit.is_idle() and unit is not banned
                if is_free and (key is None or unit.half_done_for == token.id or equal(unit.setup_key, key)):
                    return unit
        best: Unit | None = None
        least: i64 = 0
        self.first_idle = place = self._next_idle(self.first_idle)
        while place < self.on_shift:
            unit = self.all[place]
            if unit is not banned:
                if key is None or equal(unit.setup_key, key):
                    return unit
                loss = self.loss_by_changeover(unit, key)
                if best is None or loss < least:
                    best, least = unit, loss
            place = self._next_idle(place + 1)
        if best is None:
            raise self.site.error(_ASKED_TWICE)
        return best

    def loss_by_changeover(self, unit: Unit, key: object) -> i64:
        """Ranks units for a changeover: one that is not set up, then one whose minimum run is over, then the rest."""
        if unit.setup_key is None:
            return 0
        return 1 if not unit.run_left else 3 if self.is_reserved_from(unit, key) else 2

    def put_back(self, holding: Holding, amount: i64) -> None:
        for _turn in range(self.count_of(amount)):
            unit = holding.units
            assert unit is not None
            holding.units = unit.next
            unit.holding = None
            unit.is_away = False
            if self.fleet is not None:
                unit.freed = self.pool.kernel.clock
            unit.review()
            for place in range(len(unit.queues)):
                unit.queues[place].mark_candidate()

    def count_piece(self, token: Token, holding: Holding, amount: i64) -> None:
        """Counts a piece of finished work on so many of the holding's units."""
        unit, left = holding.units, self.count_of(amount) if self.counts_pieces else i64(0)
        while unit is not None and left:
            for wear in unit.meters.wears:
                wear.count_piece(token)
            unit, left = unit.next, left - 1

    def close(self) -> None:
        for unit in self.all:
            unit.holding = unit.next = None
            for wear in unit.meters.wears:
                wear.set_timer(ENDLESS)


def absent_in(holding: Holding) -> i64:
    """How much of a holding of single units is stopped, or away off shift."""
    return i64(sum(unit.is_away or unit.stopped_by is not None for unit in holding.single_units())) * ONE


def held_of(pool: Pool, token: Token) -> i64:
    amount: i64 = 0
    holding = token.holdings
    while holding is not None:
        if holding.pool is pool and not holding.kept:
            amount += holding.amount
        holding = holding.next
    return amount
