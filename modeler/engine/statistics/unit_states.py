"""The states that a unit of a resource can be in, and the time that one unit spends in each."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.statistics.measured_period import Totals

if TYPE_CHECKING:
    from modeler.engine.statistics.registry import StatisticsRegistry

# A unit is busy in the states before DOWN.
PROCESSING: Final = 0
SETUP: Final = 1
BLOCKED: Final = 2
WAITING: Final = 3
TRAVELLING_EMPTY: Final = 4
TRAVELLING_LOADED: Final = 5
WRAP_UP: Final = 6
DOWN: Final = 7
MAINTENANCE: Final = 8
IDLE: Final = 9
OFF_SHIFT: Final = 10
STATES: Final = (
    "processing",
    "setup",
    "blocked",
    "waiting",
    "travelling_empty",
    "travelling_loaded",
    "wrap_up",
    "down",
    "maintenance",
    "idle",
)
"""The names of the states of offered time, by index. Time off shift is not offered."""

USES: Final = 11
"""The number of a unit's total of uses. Its other totals are numbered by state."""


@final
class StateTimes(Totals):
    """One unit's present state, its ticks in each state, and its number of uses."""

    def __init__(self, registry: StatisticsRegistry) -> None:
        super().__init__(USES + 1)
        self.state: i64 = OFF_SHIFT
        self.since: float = registry.kernel.clock
        self.uses: float = 0.0
        self.ticks: Final = vec[float]([0.0] * (OFF_SHIFT + 1))
        registry.keep_totals(self)

    def enter(self, now: float, state: i64) -> None:
        before = self.state
        self.ticks[before] += now - self.since
        self.state, self.since = state, now

    def ticks_in(self, state: i64, now: float) -> float:
        return self.ticks[state] + (now - self.since if state == self.state else 0.0)

    def total(self, part: int, now: float) -> float:
        return self.uses if part == USES else self.ticks_in(part, now)

    def restart(self, now: float) -> None:
        for state in range(len(self.ticks)):
            self.ticks[state] = 0.0
        self.since, self.uses = now, 0.0
