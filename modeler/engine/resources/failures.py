"""Breakdowns: a unit's time to failure, and its repair."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64, mypyc_attr

from modeler.engine.core.activations import Event, EventHandler
from modeler.engine.core.fixed_point import capped_sum
from modeler.engine.tokens.side_tasks import SideTask
from modeler.engine.tokens.token import NO_TOKEN

if TYPE_CHECKING:
    from modeler.engine.core.flow import Flow
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.resources.units import Unit


@final
class Failure:
    """One way in which a resource breaks down: the time between failures, and the flow to the repair."""

    def __init__(self, every: Formula, while_busy: bool, repair: Flow) -> None:
        self.every: Final = every
        self.while_busy = while_busy
        self.repair: Final = repair


@final
class TimeToFailure(EventHandler):
    """The up time that one unit has left before one kind of failure."""

    def __init__(self, unit: Unit, failure: Failure) -> None:
        super().__init__(unit.pool.name)
        self.kernel: Final = unit.pool.kernel
        self.unit: Final = unit
        self.failure: Final = failure
        self.left: i64 = 0
        self.timer: Event | None = None

    def renew(self) -> None:
        self.left = max(self.failure.every.ticks(NO_TOKEN), 1)

    def run_or_pause(self) -> None:
        now = self.kernel.now
        runs = not self.unit.is_down and (self.unit.holder is not None or not self.failure.while_busy)
        if self.timer is not None and (not runs or self.timer.time <= now):
            self.left = self.timer.time - now
            self.stop()
        elif runs and self.timer is None and self.left:
            self.timer = self.kernel.set_timer(self, capped_sum(now, self.left))

    def stop(self) -> None:
        self.kernel.cancel(self.timer)
        self.timer = None

    def fire(self, event: Event) -> None:
        self.left = 0
        self.stop()
        self.unit.pool.staffing.wake()


@final
@mypyc_attr(acyclic=True)
class Repair(SideTask):
    """The side task that brings a failed unit back up and draws its next time to failure."""

    def __init__(self, failure_clock: TimeToFailure) -> None:
        super().__init__(failure_clock.unit.pool.kernel, None)
        self.failure_clock: Final = failure_clock

    def done(self) -> None:
        unit = self.failure_clock.unit
        unit.is_down = False
        self.failure_clock.renew()
        unit.follow_use()
        unit.pool.recount(unit.pool.capacity)
        unit.pool.staffing.wake()
