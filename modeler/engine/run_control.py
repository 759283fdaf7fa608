"""The warm-up, and the ways to end a run other than at its end time."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.core.activations import WARM_UP, Event, EventHandler
from modeler.engine.core.fixed_point import ENDLESS
from modeler.engine.core.kernel import EndRule, Kernel
from modeler.engine.core.waiters import SETTLED, Waiter
from modeler.engine.due_tokens import DueTokens
from modeler.engine.tokens.token import NO_TOKEN, Token

if TYPE_CHECKING:
    from modeler.engine.blocks.source import Source
    from modeler.engine.calendars import Calendar
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.statistics.registry import StatisticsRegistry
    from modeler.engine.tokens.cases import Cases

_MOST_IDLE_ACTIVATIONS: Final = 10_000


@final
class WarmUp(EventHandler):
    """The event handler that restarts all statistics at the end of the warm-up."""

    def __init__(self, registry: StatisticsRegistry) -> None:
        super().__init__("Warm-up")
        self.registry: Final = registry

    def schedule(self, time: i64) -> None:
        event = Event(self)
        event.priority = inf
        self.registry.kernel.event_list.add(event, time, WARM_UP)

    def fire(self, event: Event) -> None:
        self.registry.restart()


@final
class StopCondition(Waiter):
    """Ends the run as soon as its `stop_when` condition holds."""

    def __init__(self, kernel: Kernel, condition: Formula) -> None:
        super().__init__(kernel, "", SETTLED + 1)
        self.condition: Final = condition
        self.met = False
        self.is_in_force = True

    def test(self) -> None:
        if self.is_in_force and self.condition.holds(NO_TOKEN):
            self.met = True
            self.kernel.stop()


@final
class Drain(EndRule):
    """The end rule that lets counted cases finish after the end time or, without one, after the last arrival.

    Shifts, breakdowns, deliveries and control tokens never stop, so the run goes on only while they can help a case.
    """

    def __init__(
        self, kernel: Kernel, cases: Cases, calendars: list[Calendar], time_will_help: Callable[[], bool]
    ) -> None:
        self.calendars: Final = calendars
        self.kernel: Final = kernel
        self.cases: Final = cases
        self.time_will_help: Final = time_will_help
        self.sources: list[Source] = []
        """The sources for whose arrivals it waits too."""
        self.last_activation: i64 = ENDLESS
        """After how many activations to end, where an earlier run has shown that no case gets further."""
        self.at_start: Callable[[], None] | None = None
        """Called once, when the run has reached its end time or, without one, its last arrival."""
        self.only_stock_is_left: Callable[[], bool] | None = None
        """Whether all awaited tokens are stock in stores, for which it does not go on."""
        self.patience: i64 = _MOST_IDLE_ACTIVATIONS
        """How many activations may pass while no case moves."""
        self.last_case: i64 = ENDLESS
        """The number of the last case that it waits for."""
        self.former_stock: set[int] = set()
        """Cases that it does not wait for, though they have left their stores."""
        self.progress: float = -1.0
        """The number of cases that had finished when it was last idle."""
        self.idle_from: i64 = -1
        """How many activations had fired when the last case came to wait."""
        self.patient_until: i64 = 0
        self.due: DueTokens | None = None

    def goes_on(self) -> bool:
        kernel = self.kernel
        for source in self.sources:
            if source.allowed and kernel.next_time() <= source.planned_until:
                self.idle_from = -1
                return True
        if self.at_start is not None:
            self.at_start()
            self.at_start = None
        if not self.cases.content.current or kernel.fired >= self.last_activation:
            return False
        due = self.due = self.due or DueTokens(kernel.event_list, self.is_awaited)
        if due.is_any_due(True):
            self.idle_from = -1
            return True
        if self.only_stock_is_left is not None and self.only_stock_is_left():
            self.idle_from = -1
            return False
        finished = float(self.cases.cycle_time.count())
        if finished != self.progress:
            self.idle_from, self.progress = -1, finished
        if self.idle_from < 0:
            self.idle_from = kernel.fired
            self.patient_until = self._latest_plan(due)
        if kernel.fired - self.idle_from >= self.patience and kernel.next_time() > self.patient_until:
            return False
        return due.is_any_due(False) or self.time_will_help()

    def last_progress(self) -> i64:
        """Once it has ended: after how many activations the last case moved, if it idled on after that, else -1."""
        has_idled = self.cases.content.current > 0.0 and 0 <= self.idle_from < self.kernel.fired
        return self.idle_from if has_idled and self.last_activation == ENDLESS else i64(-1)

    def is_awaited(self, token: Token) -> bool:
        """Whether the run goes on for this token's sake. A helper without a source does a case's changeover."""
        if token.case > self.last_case or token.case in self.former_stock:
            return False
        return token.source is None or token.source.counted

    def _latest_plan(self, due: DueTokens) -> i64:
        """When what is under way now will be over, and each schedule will have begun another period."""
        latest = due.latest_plan(self.kernel.now)
        for calendar in self.calendars:
            if calendar.next_start() != ENDLESS:
                latest = max(latest, calendar.next_start())
        return latest
