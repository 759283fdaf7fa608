"""When a source fires: after gaps, by rows, at changing rates, or to keep up a population."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.core.activations import Event
from modeler.engine.core.fixed_point import ENDLESS, LARGEST, format_number
from modeler.engine.core.waiters import UPKEEP, Waiter
from modeler.engine.evaluation.values import from_literal
from modeler.engine.tokens.token import NO_TOKEN, Token

if TYPE_CHECKING:
    from modeler.engine.blocks.source import Source
    from modeler.engine.calendars import Calendar
    from modeler.engine.core.kernel import Kernel
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.evaluation.names import Label
    from modeler.engine.evaluation.random_streams import Stream

NOBODY: Final = -1
"""The detail of a source's event at which no token is made, such as that of a missed appointment."""


class Arrivals(Waiter):
    """The base of arrival processes, which schedule the events at which a source makes tokens."""

    def __init__(self, kernel: Kernel, name: str, is_finite: bool = False) -> None:
        super().__init__(kernel, name, UPKEEP)
        self.is_finite = is_finite

    def begin(self, source: Source) -> None:
        self.follow(source, Event(source))

    def follow(self, source: Source, event: Event) -> None:
        """Plans the next arrival, for which the event that has just fired can be used again."""

    def to_come(self) -> i64:
        return ENDLESS

    def fill(self, token: Token) -> None:
        """Gives a new token the labels that come with its arrival."""


@final
class Gaps(Arrivals):
    """Arrivals with a time between one and the next, which runs only while the schedule, if any, is open."""

    def __init__(self, kernel: Kernel, name: str, every: Formula, first: Formula, calendar: Calendar | None) -> None:
        super().__init__(kernel, name)
        self.every: Final = every
        self.first: Final = first
        self.calendar: Final = calendar

    def begin(self, source: Source) -> None:
        source.schedule(self._after(self.first.ticks(NO_TOKEN)), Event(source))

    def follow(self, source: Source, event: Event) -> None:
        if source.allowed:
            source.schedule(self._after(self.every.ticks(NO_TOKEN)), event)

    def _after(self, gap: i64) -> i64:
        now = self.kernel.now
        return now + gap if self.calendar is None else self.calendar.after(now, gap, True)


@final
class Column:
    """One label's values in a table of arrivals, row by row."""

    def __init__(self, label: Label, values: Sequence[object]) -> None:
        self.label: Final = label
        self.values: Final = values


@final
class Rows(Arrivals):
    """Arrivals at the times in the rows of a table, each with the labels of its row."""

    def __init__(
        self, kernel: Kernel, name: str, times: vec[i64], priorities: vec[float], columns: list[Column]
    ) -> None:
        super().__init__(kernel, name, True)
        self.times: Final = times
        self.priorities: Final = priorities
        """The priority of each row. Empty if the rows have none of their own."""
        self.columns: Final = columns
        self.planned: i64 = 0

    def follow(self, source: Source, event: Event) -> None:
        if self.planned < len(self.times):
            if len(self.priorities):
                source.arrival_priority = self.priorities[self.planned]
            source.schedule(self.times[self.planned], event)
        self.planned += 1

    def to_come(self) -> i64:
        return len(self.times) + 1 - self.planned

    def fill(self, token: Token) -> None:
        for column in self.columns:
            value = column.values[self.planned - 2]
            if value is not None:
                column.label.set(token, from_literal(value))


@final
class Population(Arrivals):
    """Arrivals of a closed population, which all come at time 0. The source replaces each case that ends."""

    def __init__(self, kernel: Kernel, name: str, size: Formula) -> None:
        super().__init__(kernel, name)
        self.size: Final = size

    def begin(self, source: Source) -> None:
        size = self.size.count(NO_TOKEN)
        if size:
            source.schedule(0, Event(source, None, size))


@final
class Rates(Arrivals):
    """Poisson arrivals at a rate that changes from period to period, in a repeating cycle.

    They have no memory, so the next one is simply drawn again whenever the scale may have changed.
    """

    def __init__(
        self,
        kernel: Kernel,
        name: str,
        period: i64,
        counts: list[float],
        scale: Formula,
        stream: Stream,
        calendar: Calendar | None,
    ) -> None:
        super().__init__(kernel, name)
        self.period = period
        self.counts: Final = vec[float](counts)
        self.per_cycle: float = sum(counts)
        self.scale: Final = scale
        self.stream: Final = stream
        self.calendar: Final = calendar
        self.source: Source | None = None
        self.planned: Event | None = None

    def begin(self, source: Source) -> None:
        self.source = source
        self.scale.watch(self)
        if self.calendar is not None:
            self.calendar.watch(self)
        self.test()

    def fire(self, event: Event) -> None:
        self.test()

    def test(self) -> None:
        source = self.source
        assert source is not None
        self.kernel.cancel(self.planned)
        self.follow(source, Event(source))

    def follow(self, source: Source, event: Event) -> None:
        self.planned = None
        if not source.allowed:
            return
        if self.calendar is not None and not self.calendar.is_open:
            opens = self.calendar.next_start()
            source.planned_until = i64(-1) if opens == ENDLESS else opens
            return
        scale = self.scale.number(NO_TOKEN)
        if scale < 0.0:
            raise self.scale.error(f"It gives {format_number(scale)}, and a rate cannot be negative.", NO_TOKEN)
        time = self._draw(scale)
        review = (self.kernel.now // self.period + 1) * self.period
        if self.scale.fixed or time < review:
            self.planned = event
            source.schedule(time, event)
        elif review <= source.stops_at:
            self.planned = self.kernel.set_timer(self, review)
            source.planned_until = review

    def _draw(self, scale: float) -> i64:
        if scale == 0.0:
            return ENDLESS
        time, period, counts = self.kernel.now, self.period, self.counts
        rest = self.stream.next() / scale
        if rest > self.per_cycle:
            cycles = min(rest, 1e300) // self.per_cycle
            if not float(time) + (cycles + 2.0) * float(period) * float(len(counts)) <= LARGEST:
                return ENDLESS
            time += i64(cycles) * period * len(counts)
            rest %= self.per_cycle
        while True:
            index = time // period
            rate = counts[index % len(counts)] / float(period)
            end = (index + 1) * period
            if rest < rate * float(end - time):
                return time + i64(rest / rate)
            rest -= rate * float(end - time)
            time = end

    def close(self) -> None:
        self.kernel.cancel(self.planned)
        self.planned = None
