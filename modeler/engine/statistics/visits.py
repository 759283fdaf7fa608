"""The figures of anything that tokens go into and come out of."""

from __future__ import annotations

from typing import Final, final

from modeler.engine.statistics.levels import Level
from modeler.engine.statistics.registry import StatisticsRegistry


@final
class VisitStatistics(Level):
    """The input, output, stay time and (as a level) content of a block, zone, resource or queue.

    Whatever is counted here is counted in `whole` too.
    """

    def __init__(self, registry: StatisticsRegistry, scale: float = 1.0, whole: VisitStatistics | None = None) -> None:
        super().__init__(scale, registry.kernel.clock)
        self.input: float = 0.0
        self.output: float = 0.0
        self.whole: Final = whole
        self.period: Final = registry.period
        self.staytime: Final = registry.tally(registry.kernel.ticks_per_unit)
        self.unserved: float = 0.0
        """How many of `output` gave up, were turned away or were called away."""
        registry.keep(self)
        if registry.periods is not None:
            registry.periods.follow_visits(self)

    def restart(self, now: float) -> None:
        super().restart(now)
        self.input = self.output = self.unserved = 0.0

    def enter(self, now: float, amount: float = 1.0) -> None:
        self.input += 1.0
        self.add(now, amount)
        if self.whole is not None:
            self.whole.enter(now, amount)

    def queue(self, now: float) -> None:
        """Counts a token in that may yet pass without waiting, in which case it sets no maximum."""
        self.input += 1.0
        self.add_waiting(now, 1.0)
        if self.whole is not None:
            self.whole.queue(now)

    def leave(self, now: float, stay: float, amount: float = 1.0) -> None:
        self.output += 1.0
        self.fall(now, amount)
        self._observe(now, stay)
        if self.whole is not None:
            self.whole.leave(now, stay, amount)

    def shrink(self, now: float, amount: float) -> None:
        """Lowers the content by part of what one visit brought, without ending the visit."""
        self.fall(now, amount)
        if self.whole is not None:
            self.whole.shrink(now, amount)

    def grow(self, now: float, amount: float) -> None:
        """Raises the content again after `shrink`."""
        self.add(now, amount)
        if self.whole is not None:
            self.whole.grow(now, amount)

    def pass_through(self, now: float) -> None:
        self.input += 1.0
        self.output += 1.0
        self._observe(now, 0.0)
        if self.whole is not None:
            self.whole.pass_through(now)

    def vanish(self, now: float, stay: float) -> None:
        """Ends a visit without counting an output, for a token that goes on as part of another."""
        self.fall(now, 1.0)
        self._observe(now, stay)

    def _observe(self, now: float, stay: float) -> None:
        if self.staytime.is_plain:
            self.staytime.take(stay)
        else:
            self.staytime.record(stay, now - stay, self.period.holds(now - stay))
