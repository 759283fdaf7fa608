"""The warm-up, and the ways to end a run other than at its end time."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.agenda import WARM_UP, Actor, Event
from modeler.engine.kernel import Ending, Kernel
from modeler.engine.tokens import NOBODY, Token
from modeler.engine.waiters import SETTLED, Waiter

if TYPE_CHECKING:
    from modeler.engine.cases import Cases
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.statistics.passages import Ledger

_MOST_IDLE_ACTIVATIONS: Final = 10_000


@final
class WarmUp(Actor):
    def __init__(self, ledger: Ledger) -> None:
        super().__init__("Warm-up")
        self.ledger: Final = ledger

    def plan(self, time: i64) -> None:
        event = Event(self)
        event.priority = inf
        self.ledger.kernel.agenda.add(event, time, WARM_UP)

    def fire(self, event: Event) -> None:
        self.ledger.restart()


@final
class StopCondition(Waiter):
    def __init__(self, kernel: Kernel, condition: Formula) -> None:
        super().__init__(kernel, "", SETTLED + 1)
        self.condition: Final = condition
        self.met = False

    def test(self) -> None:
        if self.condition.holds(NOBODY):
            self.met = True
            self.kernel.stop()


@final
class Drain(Ending):
    """Shifts, breakdowns and deliveries never stop being due, so it goes on only while they can help some token."""

    def __init__(self, kernel: Kernel, cases: Cases, time_will_help: Callable[[], bool]) -> None:
        self.kernel: Final = kernel
        self.cases: Final = cases
        self.time_will_help: Final = time_will_help
        self.last_busy: i64 = -1

    def goes_on(self) -> bool:
        kernel = self.kernel
        if not self.cases.living:
            return False
        if self._is_any_token_due():
            self.last_busy = kernel.fired
            return True
        if self.last_busy < 0:
            self.last_busy = kernel.fired
        return kernel.fired - self.last_busy < _MOST_IDLE_ACTIVATIONS and self.time_will_help()

    def _is_any_token_due(self) -> bool:
        agenda = self.kernel.agenda
        for index in range(agenda.size):
            due = agenda.at(index)
            token = due if isinstance(due, Token) else due.token if isinstance(due, Event) else None
            if token is not None and token.case:
                return True
        return False
