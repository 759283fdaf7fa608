"""What a change of shift does to units that tokens hold: they go home and come back, or are relieved."""

from __future__ import annotations

from mypy_extensions import i64

from modeler.engine.resources.holdings import Holding
from modeler.engine.resources.pools import Pool
from modeler.engine.resources.preemption import shed
from modeler.engine.resources.units import Units, absent_in


def fit_holdings(pool: Pool, suspends: bool) -> None:
    """Brings back held units for which the shift has room, and takes those for which it has none out of use."""
    if pool.units is not None:
        _fit_single_units(pool, pool.units, suspends)
        return
    if pool.absent and pool.room > 0:
        for holding in list(pool.holdings or {}):
            if holding.absent and pool.room > 0:
                pool.set_absent(holding, max(holding.absent - pool.room, i64(0)))
    _send_home(pool, suspends, False)
    if pool.room < 0 and suspends:
        shed(pool)
        _send_home(pool, suspends, True)


def _send_home(pool: Pool, suspends: bool, even_from_work: bool) -> None:
    if pool.room < 0 and pool.holdings is not None:
        for holding in reversed(list(pool.holdings)):
            is_present = holding.absent < holding.amount and not holding.is_leaving
            if pool.room < 0 and is_present and _may_go_home(holding, suspends, even_from_work):
                pool.set_absent(holding, min(holding.absent - pool.room, holding.amount))


def _fit_single_units(pool: Pool, units: Units, suspends: bool) -> None:
    for index in range(i64(0) if pool.absent and units.may_be_away else units.on_shift, len(units.all)):
        unit = units.all[index]
        holding = unit.holding
        has_to_change = holding is not None and unit.is_away == unit.is_on_shift
        if holding is not None and has_to_change and (unit.is_away or _may_go_home(holding, suspends, True)):
            unit.is_away, units.may_be_away = not unit.is_away, True
            unit.review()
            pool.set_absent(holding, absent_in(holding))
    if not suspends:
        return
    if pool.room < 0:
        shed(pool)
    # Any work that is left on a unit that is off shift moves to one that is on.
    for index in range(units.on_shift, len(units.all)):
        holding = units.all[index].holding
        if holding is not None and holding.entry is not None and _can_pause(holding):
            assert holding.holder.block is not None
            holding.holder.block.interrupt(holding.holder, False)


def _may_go_home(holding: Holding, suspends: bool, even_from_work: bool) -> bool:
    """Whether units can go off shift while their token keeps them."""
    if not holding.kept:
        return holding.is_retained
    return suspends and (not holding.worker().is_at_work() or (even_from_work and _can_pause(holding)))


def _can_pause(holding: Holding) -> bool:
    worker = holding.worker()
    return worker.block is not None and worker.block.can_pause(worker)


def hand_over(pool: Pool, began: float, newcomers: i64, suspends: bool) -> None:
    """Relieves the units that have been in use since before the newcomers began, and whose own shift is over.

    Work that can be suspended is simply carried on by the newcomers.
    """
    earlier = [each for each in pool.holdings or {} if each.since < began and not each.is_leaving and not each.absent]
    excess = newcomers - pool.capacity
    for holding in earlier:
        excess += holding.amount
    for holding in earlier:
        is_at_work = holding.worker().is_at_work()
        must_finish = (is_at_work and not _can_pause(holding)) if suspends else not holding.is_retained
        if excess > 0 and must_finish:
            excess -= holding.amount
            pool.relieve(holding)
