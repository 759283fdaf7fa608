"""Breakdowns and maintenance: stopping a unit, what becomes of its work, and bringing it back."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from modeler.engine.resources.holdings import Holding
from modeler.engine.resources.units import Unit, Units, absent_in
from modeler.engine.resources.wear import Wear
from modeler.engine.statistics.unit_states import WRAP_UP
from modeler.engine.tokens.side_tasks import SideTask
from modeler.engine.tokens.token import AWAITING_OUTPUT


def start_due_stops(units: Units) -> None:
    """Starts the stops that are due. One that is put off is noted again when its unit's state changes."""
    while units.due:
        due = sorted(units.due, key=_index_of)
        units.due.clear()
        for unit in due:
            if unit.stopped_by is None:
                _start_stop(unit)
            unit.is_due = False


def _index_of(unit: Unit) -> i64:
    return unit.index


def _start_stop(unit: Unit) -> bool:
    """Starts the unit's first stop that is due and need not be put off. Returns whether there was one."""
    holding, pool = unit.holding, unit.pool
    worker = None if holding is None else holding.worker()
    for wear in unit.meters.wears:
        failure = wear.failure
        if not wear.is_due() or (holding is not None and _puts_off(holding, failure.in_progress)):
            continue
        if holding is not None and worker is not None and worker.is_at_work():
            assert worker.block is not None
            if failure.in_progress == "move" and not holding.kept:
                worker.block.interrupt(worker, False)
            elif failure.in_progress == "scrap":
                worker.block.scrap(worker, holding.kept)
        if failure.state != WRAP_UP:
            (pool.maintenance_stops if failure.is_planned else pool.breakdowns).total += 1.0
        unit.stopped_by = failure
        unit.set_awaits_repair(failure.needs_resources)
        _follow_stop(unit)
        repair = Repair(wear)
        if unit.units.fleet is not None:
            unit.units.fleet.call_to(unit, repair.helper)
        repair.run(failure.repair)
        return True
    return False


def _puts_off(holding: Holding, in_progress: str) -> bool:
    if holding.kept and in_progress == "finish":
        return True
    worker = holding.worker()
    if worker.is_at_work():
        return in_progress == "finish" or worker.block is None or not worker.block.can_pause(worker)
    extra = worker.extra
    is_half_done = extra is not None and 0 <= extra.work_left < extra.whole_work and worker.state != AWAITING_OUTPUT
    return in_progress == "finish" and is_half_done


def _follow_stop(unit: Unit) -> None:
    unit.review()
    if unit.holding is None:
        unit.pool.recount(unit.pool.capacity)
    else:
        unit.pool.set_absent(unit.holding, absent_in(unit.holding))


@final
@mypyc_attr(acyclic=True)
class Repair(SideTask):
    """The side task that ends a stop. Any further stop that is due follows at once."""

    def __init__(self, wear: Wear) -> None:
        super().__init__(wear.meters.kernel, None)
        self.wear: Final = wear

    def note_work(self, is_at_work: bool) -> None:
        self.wear.unit.set_awaits_repair(not is_at_work)

    def done(self) -> None:
        unit = self.wear.unit
        self.wear.renew()
        if not _start_stop(unit):
            unit.stopped_by = None
            _follow_stop(unit)
            unit.pool.staffing.wake()
