"""Keeps a pool's number of units up with its schedule, its expression and its stops."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.calendars import LONGEST_BREAK
from modeler.engine.core.fixed_point import capped_sum
from modeler.engine.core.waiters import UPKEEP, Waiter
from modeler.engine.resources.late_breaks import Break, LateBreaks
from modeler.engine.resources.shift_changes import fit_holdings, hand_over
from modeler.engine.resources.stops import start_due_stops
from modeler.engine.tokens.token import NO_TOKEN

if TYPE_CHECKING:
    from modeler.engine.calendars import Calendar, Shift
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.resources.pools import Pool
    from modeler.engine.resources.staying_on import StayingOn


@final
class Staffing(Waiter):
    """Sets a pool's capacity from its schedule and expression, starts stops, and suspends excess work."""

    def __init__(self, pool: Pool, units: Formula, calendar: Calendar | None, suspends: bool, is_machine: bool) -> None:
        super().__init__(pool.kernel, pool.name, UPKEEP)
        self.pool: Final = pool
        self.units: Final = units
        self.calendar: Final = calendar
        self.suspends = suspends
        self.is_machine = is_machine
        """Whether overlapping shifts that name no units of their own share the same units."""
        self.staying_on: StayingOn | None = None
        self.late_breaks: LateBreaks | None = None
        self.is_live = units.live
        self.turned: i64 = 0
        """When the calendar last turned, as far as this has seen."""
        self.shift_began: i64 = 0
        self.scheduled: i64 = 0
        self.on_shift: i64 = 0
        """The scheduled units, but for breaks that are taken late."""

    def varies(self) -> bool:
        return self.calendar is not None or self.units.live

    def formulas_of(self, shifts: list[Shift]) -> list[Formula]:
        """The numbers of units that add up while these shifts run."""
        own = [shift.units for shift in shifts if shift.units is not None]
        others = len(shifts) - len(own)
        return own + [self.units] * (min(others, 1) if self.is_machine else others)

    def begin(self) -> None:
        pool, calendar = self.pool, self.calendar
        pool.staffing = self
        self.units.watch(self)
        if calendar is not None:
            calendar.watch(self)
            most: i64 = 0
            for period in calendar.periods:
                formulas = self.formulas_of(period.shifts)
                for formula in formulas:
                    formula.watch(self)
                    self.is_live |= formula.live
                most = max(most, _total([each for each in formulas if each.fixed or each is self.units]))
            if pool.units is not None:
                pool.units.make(most)
        self._count_scheduled()
        self.on_shift = self.scheduled
        pool.recount(self.on_shift)
        pool.offered.start_at(pool.offered.current)

    def _count_scheduled(self) -> None:
        calendar = self.calendar
        if calendar is None:
            self.scheduled = self.units.amount(NO_TOKEN)
            return
        shifts = calendar.shifts()
        self.scheduled = _total(self.formulas_of(shifts))
        if shifts:
            self.shift_began = calendar.period.base + max(shift.start for shift in shifts)

    def test(self) -> None:
        pool, calendar, before = self.pool, self.calendar, i64(0)
        if calendar is not None and calendar.turned != self.turned:
            before = self.scheduled
            self._change_shift(calendar)
        else:
            if self.is_live:
                self._count_scheduled()
            self._set_capacity()
        if pool.units is not None:
            start_due_stops(pool.units)
        fit_holdings(pool, self.suspends)
        if self.late_breaks is not None and before > self.scheduled and not pool.staying:
            self.late_breaks.postpone(self.scheduled, self._breaks_from(before, self.late_breaks.calendar))
            self._set_capacity()
        if pool.eager:
            pool.grew()

    def _breaks_from(self, before: i64, calendar: Calendar) -> list[Break]:
        """The breaks that begin as the scheduled units fall from this number: those of the units that soon return."""
        now, back = self.kernel.now, self.scheduled
        breaks: list[Break] = []
        for start, shifts in calendar.shifts_ahead(capped_sum(now, LONGEST_BREAK)):
            formulas = self.formulas_of(shifts)
            is_known = all(each.fixed or each is self.units for each in formulas)
            units = min(_total(formulas), before) if is_known else before
            if units > back:
                breaks.append(Break(units - back, now, start - now))
                back = units
        return breaks

    def _set_capacity(self) -> None:
        pool, staying = self.pool, i64(0) if self.staying_on is None else self.staying_on.units
        self.on_shift = self.scheduled if self.late_breaks is None else self.late_breaks.units_on_shift(self.scheduled)
        if self.on_shift + staying != pool.capacity or staying != pool.staying:
            pool.staying = staying
            pool.recount(self.on_shift + staying)

    def _change_shift(self, calendar: Calendar) -> None:
        self.turned, before = calendar.turned, self.scheduled
        self._count_scheduled()
        if self.staying_on is not None:
            if self.scheduled:
                self.staying_on.close()
            elif before and not calendar.is_open and calendar.is_day_over(self.shift_began):
                self.staying_on.begin(before)
        self._set_capacity()
        starts = [shift.start for shift in calendar.shifts() if shift.is_handover]
        if starts:
            newcomers = _total(self.formulas_of([shift for shift in calendar.shifts() if shift.start >= max(starts)]))
            hand_over(self.pool, float(calendar.period.base + max(starts)), newcomers, self.suspends)

    def close(self) -> None:
        if self.staying_on is not None:
            self.staying_on.close()


def _total(formulas: list[Formula]) -> i64:
    total: i64 = 0
    for formula in formulas:
        total = capped_sum(total, formula.amount(NO_TOKEN))
    return total
