"""Wear: how much time or work a unit has left before each kind of stop."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.core.activations import Event, EventHandler
from modeler.engine.core.fixed_point import ENDLESS, ONE, capped_sum, whole
from modeler.engine.statistics.unit_states import STATES
from modeler.engine.tokens.token import NO_TOKEN, Token

if TYPE_CHECKING:
    from modeler.engine.core.flow import Flow
    from modeler.engine.core.kernel import Kernel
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
        self.state: Final[i64] = STATES.index(fields.value("state"))
        """The state of a unit that it stops."""
        self.is_staggered: Final[bool] = fields.value("stagger")
        self.in_progress: Final[str] = fields.value("in_progress")
        self.needs_resources: Final[bool] = bool(fields.value("resources"))
        self.repair: Final = repair

    def draw(self, formula: Formula) -> i64:
        """Evaluates `every` or `first`: in millionths of a piece, or in ticks."""
        return formula.amount(NO_TOKEN) if self.by_count else formula.ticks(NO_TOKEN)


@final
class Wear(EventHandler):
    """When one unit is due for one kind of stop. Wear beyond that counts towards the next stops."""

    def __init__(self, meters: Meters, failure: Failure, share: float) -> None:
        """`share` is the part of the first up time that this unit gets if the stops are staggered."""
        super().__init__(meters.unit.pool.name)
        self.failure: Final = failure
        self.pieces: i64 = 0
        """The millionths of pieces that the unit has finished since its last stop of this kind."""
        self.meters: Final = meters
        self.unit: Final[Unit] = meters.unit
        self.timer: Event | None = None
        first = max(failure.draw(failure.first), i64(failure.first is failure.every))
        first = whole(float(first) * share) if failure.is_staggered else first
        self.limit: i64 = capped_sum(meters.reading_for(failure), first)
        """The reading of the unit's meter, or the count of `pieces`, at which the stop is due."""

    def left(self) -> i64:
        """The ticks or millionths of pieces before the stop. It is negative if that is overdue."""
        return self.limit - (self.pieces if self.failure.by_count else self.meters.reading_for(self.failure))

    def is_due(self) -> bool:
        return self.left() <= 0

    def renew(self) -> None:
        """Adds the next up time, after a stop."""
        self.limit = capped_sum(self.limit - self.pieces, max(self.failure.draw(self.failure.every), 1))
        self.pieces = 0
        self.meters.plan()

    def count_piece(self, token: Token) -> None:
        if self.failure.by_count:
            self.pieces = capped_sum(
                self.pieces, ONE if self.failure.amount is None else self.failure.amount.amount(token)
            )
            if self.pieces >= self.limit:
                self.meters.plan()

    def set_timer(self, time: i64) -> None:
        """Has the unit noted as due at this time, or never if that is `ENDLESS`."""
        if time != (ENDLESS if self.timer is None else self.timer.time):
            kernel = self.meters.kernel
            kernel.cancel(self.timer)
            self.timer = None if time == ENDLESS else kernel.set_timer(self, time)

    def fire(self, event: Event) -> None:
        self.set_timer(ENDLESS)
        self.unit.note_due()


@final
class Meters:
    """One unit's time up and time in use, and its wears, which go by them.

    A unit is used far more often than it stops. So its wears are looked at only when one may be due, and one that
    goes by use has a timer only during the work in which it comes due.
    """

    def __init__(self, unit: Unit) -> None:
        self.kernel: Final[Kernel] = unit.pool.kernel
        self.since: i64 = self.kernel.now
        self.time_up: i64 = 0
        self.time_in_use: i64 = 0
        """This and `time_up` are the readings at `since`."""
        self.is_up = True
        self.is_in_use = False
        self.in_use_until: i64 = 0
        self.next_plan: i64 = 0
        """The time from which `follow` must look at the wears."""
        self.use_limit: i64 = ENDLESS
        """The lowest limit of the wears that go by use."""
        self.wears = vec[Wear]()
        self.unit: Final[Unit] = unit

    def add(self, failure: Failure, share: float) -> None:
        self.wears = append(self.wears, Wear(self, failure, share))

    def reading_for(self, failure: Failure) -> i64:
        passed = self.kernel.now - self.since
        if failure.by_count:
            return 0
        if not failure.by_clock:
            return self.time_in_use + (passed if self.is_in_use else i64(0))
        return self.kernel.now if failure.is_planned else self.time_up + (passed if self.is_up else i64(0))

    def follow(self, is_up: bool, is_in_use: bool, until: i64) -> None:
        """Takes the unit's new state. If it is in use, this must be called again by the time `until`."""
        now = self.kernel.now
        if self.is_up:
            self.time_up += now - self.since
        if self.is_in_use:
            self.time_in_use += now - self.since
        self.since, self.is_in_use, self.in_use_until = now, is_in_use, max(until, now) if is_in_use else now
        if is_up != self.is_up or now >= self.next_plan or self.in_use_until - now >= self.use_limit - self.time_in_use:
            self.is_up = is_up
            self.plan()

    def plan(self) -> None:
        """Notes the unit as due if a wear is, and sets the timers of the others."""
        now = self.kernel.now
        self.next_plan = self.use_limit = ENDLESS
        for wear in self.wears:
            failure, left = wear.failure, wear.left()
            time = ENDLESS if failure.by_count or left <= 0 else capped_sum(now, left)
            if failure.by_clock:
                time = time if self.is_up or failure.is_planned else ENDLESS
                self.next_plan = min(self.next_plan, time)
            elif not failure.by_count:
                time = time if time <= self.in_use_until else ENDLESS
                self.use_limit = min(self.use_limit, wear.limit)
                if time != ENDLESS:
                    self.next_plan = now
            wear.set_timer(time)
            if left <= 0:
                self.next_plan = now
                self.unit.note_due()
