"""Which units a request gets, where that goes by their distance or by the request's `where` and `order_by`."""

from __future__ import annotations

from functools import cmp_to_key
from math import inf
from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.evaluation.values import equal
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.movement.fleets import Fleet
    from modeler.engine.queues.disciplines import Discipline
    from modeler.engine.resources.supply import RequestItem
    from modeler.engine.resources.units import Unit, Units


@final
class UnitRule:
    """A request's `where` and `order_by`.

    A `where` that reads only labels is worked out once for each request, as the `kinds` of unit that will do. Requests
    for the same kinds share a rule, and so a request class, which is skipped whole while no such unit is free.
    """

    def __init__(self, where: Formula | None, order: Discipline | None, kinds: dict[Fleet, set[int]] | None) -> None:
        self.where: Final = where
        self.order: Final = order
        self.kinds: Final = kinds

    def is_off_shift(self, units: Units) -> bool:
        """Whether there are units of the right kinds, and none of them is on shift."""
        if self.kinds is None or units.fleet is None:
            return False
        kinds = self.kinds[units.fleet]
        for unit in units.all:
            if unit.kind in kinds:
                return not unit.is_on_shift
        return False

    def allows(self, token: Token | None, fleet: Fleet, unit: Unit) -> bool:
        """Without a token: whether the unit may do for any token that has this rule."""
        if self.kinds is not None:
            return unit.kind in self.kinds[fleet]
        if self.where is None or token is None:
            return True
        fleet.cursor.point_at(fleet, unit)
        return self.where.holds(token)


def is_selective(item: RequestItem) -> bool:
    return item.rule is not None and item.rule.where is not None


def allows(item: RequestItem, token: Token | None, unit: Unit) -> bool:
    fleet = unit.units.fleet
    return unit is not item.banned and (item.rule is None or fleet is None or item.rule.allows(token, fleet, unit))


def best_unit(units: Units, fleet: Fleet, token: Token, item: RequestItem) -> Unit | None:
    """The idle unit that an item gets, if it has no `where`."""
    is_plain = item.rule is None and units.key_for(token) is None and not token.is_interrupted()
    goal, least = fleet.place_of(token), inf
    best: Unit | None = None
    idle: list[Unit] = []
    for place in range(units.on_shift):
        unit = units.all[place]
        if unit.is_idle() and unit is not item.banned:
            if not is_plain:
                idle.append(unit)
                continue
            distance = fleet.distance(unit, goal)
            if not distance:
                return unit
            if best is None or distance < least:
                best, least = unit, distance
    return _ranked(idle, token, item.rule)[0] if idle else best


def _ranked(idle: list[Unit], token: Token, rule: UnitRule | None) -> list[Unit]:
    """Idle units, best first: what interrupted work had, then by `order_by`, by setup, by distance and by number."""
    fleet = idle[0].units.fleet if idle else None
    if len(idle) < 2 or fleet is None:
        return idle
    units, goal = idle[0].units, fleet.place_of(token)
    key, before = units.key_for(token), None if token.extra is None else token.extra.units_before
    ranks: list[tuple[int, int, float, int]] = []
    for index, unit in enumerate(idle):
        is_set_up = key is None or equal(unit.setup_key, key)
        is_own = before is not None and unit in before and (is_set_up or unit.half_done_for == token.id)
        group = 0 if is_own else 2 if key is not None and units.is_reserved_from(unit, key) else 1
        loss = 0 if is_set_up else 1 + int(units.loss_by_changeover(unit, key))
        ranks.append((group, loss, fleet.distance(unit, goal), index))
    ranks.sort()
    order = None if rule is None else rule.order
    if order is None:
        return [idle[rank[3]] for rank in ranks]
    entries: list[QueueEntry] = []
    for serial, rank in enumerate(ranks):
        fleet.cursor.point_at(fleet, idle[rank[3]])
        entries.append(order.issue(token, -float(rank[0]), serial))
    entries.sort(key=cmp_to_key(_compare))
    ranked = [idle[ranks[entry.serial][3]] for entry in entries]
    for entry in entries:
        order.entries.retire(entry)
    return ranked


def _compare(first: QueueEntry, second: QueueEntry) -> int:
    return -1 if first.precedes(second) else 1


@final
class Claim:
    """The units that one request item could take, best first, and how many it needs."""

    def __init__(self, item: RequestItem, candidates: list[Unit], count: i64) -> None:
        self.item: Final = item
        self.candidates = candidates
        self.count: Final = count


@final
class Matching:
    """Finds a different unit for each that a request needs, where some of its items take only certain units."""

    def __init__(self, keeps_minimum_runs: bool) -> None:
        self.keeps_minimum_runs: Final = keeps_minimum_runs
        self.claims: list[Claim] = []
        """Those of the request that was tested last."""
        self.taken: dict[Unit, Claim] = {}

    def exists(self, token: Token | None, items: vec[RequestItem], amounts: vec[i64], priority: float) -> bool:
        """Whether the items can all be met from their `chosen` pools, with what this priority may take from others."""
        self.claims = []
        asked = [items[index] for index in range(len(amounts))]
        selected = [item.chosen for item in asked if is_selective(item)]
        for index, item in enumerate(asked):
            units = item.chosen.single_units()
            if units is not None and amounts[index] and item.chosen in selected:
                count = units.count_of(amounts[index])
                if item.pinned is not None:
                    self.claims.append(Claim(item, [item.pinned], 1))
                    count -= 1
                self.claims.append(Claim(item, self._candidates(token, item, units, priority), count))
        return self._match()

    def _candidates(self, token: Token | None, item: RequestItem, units: Units, priority: float) -> list[Unit]:
        keeps_runs = self.keeps_minimum_runs and priority == -inf and item.pinned is None
        key = units.key_for(token) if keeps_runs and token is not None else None
        found: list[Unit] = []
        for place in range(units.on_shift):
            unit = units.all[place]
            is_free = unit.is_idle() and (key is None or not units.is_reserved_from(unit, key))
            if (is_free or unit.can_be_taken(priority)) and allows(item, token, unit):
                found.append(unit)
        return found

    def _match(self) -> bool:
        self.taken = {}
        for claim in self.claims:
            for _turn in range(claim.count):
                if not self._add_unit(claim, []):
                    return False
        return True

    def _add_unit(self, claim: Claim, asked: list[Claim]) -> bool:
        """Gives a claim one more unit: its best that is left, or one that another claim can do without."""
        for unit in claim.candidates:
            if unit not in self.taken:
                self.taken[unit] = claim
                return True
        asked.append(claim)
        for unit in claim.candidates:
            other = self.taken[unit]
            if other not in asked and self._add_unit(other, asked):
                self.taken[unit] = claim
                return True
        return False

    def settle(self, token: Token) -> None:
        """Sets each item's `assigned` to the best units. Must be called straight after `exists` has held."""
        for claim in self.claims:
            idle = [unit for unit in claim.candidates if unit.is_idle()]
            busy = [unit for unit in claim.candidates if not unit.is_idle()]
            claim.candidates = _ranked(idle, token, claim.item.rule) + sorted(busy, key=_order_of_victims)
        self._match()
        for claim in reversed(self.claims):
            own = [unit for unit in reversed(claim.candidates) if self.taken.get(unit) is claim]
            claim.item.assigned = (claim.item.assigned or []) + own


def _order_of_victims(unit: Unit) -> tuple[float, int]:
    entry = None if unit.holding is None else unit.holding.entry
    return (inf, 0) if entry is None else (entry.rank, -entry.token.order)
