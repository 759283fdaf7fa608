"""The Source block."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.blocks.arrivals import NOBODY, Arrivals, Population
from modeler.engine.blocks.subprocess import Start
from modeler.engine.core.activations import CREATE, Event
from modeler.engine.core.fixed_point import ENDLESS, MAX_INSTANT_FIRINGS
from modeler.engine.evaluation.formula import Assignment, Formula
from modeler.engine.tokens.calls import begin_instance
from modeler.engine.tokens.instances import Conversation, Dispatcher
from modeler.engine.tokens.token import NO_TOKEN, Origin, Token

if TYPE_CHECKING:
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.evaluation.names import Label


@final
class Source(Start):
    """The block that makes tokens, each of a new case, when its arrival process fires."""

    def __init__(self, context: BuildContext, arrivals: Arrivals, stops_at: i64) -> None:
        super().__init__(context)
        self.arrivals: Final = arrivals
        self.stops_at = stops_at
        counted: bool = context.value("counted")
        self.origin: Final[Origin] = (
            _Replacing(self, counted) if isinstance(arrivals, Population) else Origin(counted, False)
        )
        self.priority: float = context.number("priority")
        self.arrival_priority = self.priority
        """The priority of the next arrival, which its row may give."""
        self.priority_label: Final[Label | None] = context.run.label("priority") if self.priority else None
        self.labels: Final = vec[Assignment](context.source_labels())
        self.quantity: Final[Formula] = context.formula("quantity")
        self.limit: Final[Formula | None] = context.optional("limit")
        self.allowed: i64 = ENDLESS
        """How many more tokens the limit allows."""
        self.unmade: i64 = 0
        """The tokens still to be made for the present arrival. One is made a step, so that the run can be paused."""
        self.planned_until: i64 = -1
        """The time of its next arrival, or at which it will plan one."""
        self.fired_at: i64 = -1
        self.firings: i64 = 0
        self.dispatcher: Final[Dispatcher | None] = context.run.dispatcher

    def begin(self) -> None:
        if self.limit is not None:
            self.allowed = self.limit.count(NO_TOKEN)
        if self.allowed:
            self.arrivals.begin(self)

    def schedule(self, time: i64, event: Event) -> None:
        if time <= self.stops_at and self.allowed:
            self.planned_until = time
            event.priority = self.arrival_priority
            self.kernel.event_list.add(event, time, CREATE)

    def to_come(self) -> i64:
        """About how many more tokens it will make."""
        return min(self.allowed, self.arrivals.to_come())

    def fire(self, event: Event) -> None:
        """Handles an arrival: of `event.detail` tokens, or of the source's quantity if that is 0."""
        if event.detail == NOBODY:
            self.arrivals.follow(self, event)
            return
        count = min(event.detail or self.quantity.count(NO_TOKEN), self.allowed)
        self.cases.allow(count, self.site)
        self.allowed -= count
        self._count_firing()
        self.arrivals.follow(self, event)
        if count == 1:
            self.kernel.lead(self._make(), self.out)
        elif count:
            self.unmade = count
            self.wake()

    def test(self) -> None:
        self.unmade -= 1
        if self.unmade:
            self.wake()
        self.kernel.send(self._make(), self.out)

    def _count_firing(self) -> None:
        if self.fired_at != self.kernel.now:
            self.fired_at = self.kernel.now
            self.firings = 0
        elif not self.arrivals.is_finite:
            self.firings += 1
            if self.firings >= MAX_INSTANT_FIRINGS:
                raise self.site.error("It fired a million times while the clock stood still.")

    def _make(self) -> Token:
        self.visits.total += 1.0
        token = self.cases.open(self.origin)
        token.block = self
        if self.priority_label is not None:
            self.priority_label.set_number(token, self.priority)
        self.arrivals.fill(token)
        for assignment in self.labels:
            assignment.apply(token)
        if self.dispatcher is not None:
            begin_instance(token, self, Conversation(self.dispatcher))
            self.act(token)
        self.kernel.note("create", token, self.name)
        return token


@final
class _Replacing(Origin):
    """The origin of a population, in which a new case arrives as each one ends."""

    def __init__(self, source: Source, counted: bool) -> None:
        super().__init__(counted, True)
        self.source: Final = source

    def replace_case(self) -> None:
        self.source.schedule(self.source.kernel.now, Event(self.source, None, 1))
