"""Wear: how much time or work a unit has left before each kind of stop."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.core.activations import Event, EventHandler
from modeler.engine.core.fixed_point import ONE, capped_sum, whole
from modeler.engine.tokens.token import NO_TOKEN, Token

if TYPE_CHECKING:
    from modeler.engine.core.flow import Flow
    from modeler.engine.evaluation.fields import Fields
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.resources.units import Unit


@final
class Failure:
    """One way in which a resource's units stop: when, what becomes of their work, and the flow to the repair."""

    def __init__(self, fields: Fields, repair: Flow) -> None:
        self.every: Final[Formula] = fields.formula("every")
        self.first: Final[Formula] = fields.optional("first") or self.every
        self.amount: Final[Formula | None] = fields.optional("amount")
        self.by_count: Final[bool] = fields.value("basis") == "count"
        self.by_clock: Final[bool] = fields.value("basis") == "clock"
        self.is_planned: Final[bool] = fields.value("planned")
        self.is_staggered: Final[bool] = fields.value("stagger")
        self.in_progress: Final[str] = fields.value("in_progress")
        self.needs_resources: Final[bool] = bool(fields.value("resources"))
        self.repair: Final = repair

    def draw(self, formula: Formula) -> i64:
        """Evaluates `every` or `first`: in millionths of a piece, or in ticks."""
        return formula.amount(NO_TOKEN) if self.by_count else formula.ticks(NO_TOKEN)


@final
class Wear(EventHandler):
    """What one unit has left before one kind of stop. Wear beyond that counts towards the next stops."""

    def __init__(self, unit: Unit, failure: Failure, share: float) -> None:
        """`share` is the part of the first up time that this unit gets if the stops are staggered."""
        super().__init__(unit.pool.name)
        self.kernel: Final = unit.pool.kernel
        self.unit: Final = unit
        self.failure: Final = failure
        first = max(failure.draw(failure.first), i64(failure.first is failure.every))
        self.left: i64 = whole(float(first) * share) if failure.is_staggered else first
        """What was left at `since`. It is negative if a stop is overdue."""
        self.since: i64 = self.kernel.now
        self.is_running = False
        self.timer: Event | None = None

    def is_due(self) -> bool:
        return self.left <= (self.kernel.now - self.since if self.is_running else i64(0))

    def run_or_pause(self, is_up: bool, is_in_use: bool) -> None:
        failure = self.failure
        runs = (is_up or failure.is_planned) if failure.by_clock else (is_in_use and not failure.by_count)
        if runs != self.is_running:
            self._change(runs, 0)
        if self.is_due():
            self.unit.note_due()

    def renew(self) -> None:
        """Adds the next up time, after a stop."""
        self._change(self.is_running, max(self.failure.draw(self.failure.every), 1))

    def _change(self, runs: bool, added: i64) -> None:
        now = self.kernel.now
        self.left += added - (now - self.since if self.is_running else i64(0))
        self.since, self.is_running = now, runs
        self.cancel_timer()
        if runs and self.left > 0:
            self.timer = self.kernel.set_timer(self, capped_sum(now, self.left))

    def count_piece(self, token: Token) -> None:
        if self.failure.by_count:
            self.left -= ONE if self.failure.amount is None else self.failure.amount.amount(token)
            if self.is_due():
                self.unit.note_due()

    def cancel_timer(self) -> None:
        self.kernel.cancel(self.timer)
        self.timer = None

    def fire(self, event: Event) -> None:
        self.cancel_timer()
        self.unit.note_due()
