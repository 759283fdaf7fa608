"""Keeps a pool's number of units up with its schedule, its expression and its breakdowns."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.core.waiters import UPKEEP, Waiter
from modeler.engine.resources.preemption import shed
from modeler.engine.tokens.token import NO_TOKEN

if TYPE_CHECKING:
    from modeler.engine.calendars import Calendar
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.resources.pools import Pool


@final
class Staffing(Waiter):
    """Sets a pool's capacity from its schedule and expression, starts breakdowns, and suspends excess work."""

    def __init__(self, pool: Pool, units: Formula, calendar: Calendar | None, suspends: bool) -> None:
        super().__init__(pool.kernel, pool.name, UPKEEP)
        self.pool: Final = pool
        self.units: Final = units
        self.calendar: Final = calendar
        self.suspends = suspends

    def varies(self) -> bool:
        return self.calendar is not None or self.units.live

    def begin(self) -> None:
        self.pool.staffing = self
        self.units.watch(self)
        if self.calendar is not None:
            self.calendar.watch(self)
            for period in self.calendar.periods:
                if period.units is not None:
                    period.units.watch(self)
        self.pool.recount(self._capacity())
        self.pool.offered.start_at(self.pool.offered.current)

    def _capacity(self) -> i64:
        calendar = self.calendar
        if calendar is None:
            return self.units.amount(NO_TOKEN)
        if not calendar.is_open:
            return 0
        return (calendar.units() or self.units).amount(NO_TOKEN)

    def test(self) -> None:
        pool = self.pool
        capacity = self._capacity()
        if capacity != pool.capacity:
            pool.recount(capacity)
        if pool.units is not None:
            pool.units.start_due_failures()
        if pool.room < 0 and self.suspends:
            shed(pool)
        if pool.eager:
            pool.grew()
