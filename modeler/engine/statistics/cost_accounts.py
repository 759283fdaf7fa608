"""The costs that arise at one block."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from modeler.engine.statistics.measured_period import Totals

if TYPE_CHECKING:
    from modeler.engine.statistics.registry import StatisticsRegistry

OWN_COST: Final = 0
WHOLE_COST: Final = 1


@final
class CostAccount(Totals):
    """The costs of one block: its own, and those of the materials that it consumes and the units that it takes."""

    def __init__(self, registry: StatisticsRegistry) -> None:
        super().__init__(2)
        self.own: float = 0.0
        """What its `cost` field has come to."""
        self.charged: float = 0.0
        """The cost of materials and units, up to `changed`."""
        self.rate: float = 0.0
        """The cost for each tick of the units that it has now."""
        self.changed: float = 0.0
        registry.keep_totals(self)

    def change_rate(self, now: float, change: float) -> None:
        self.charged += self.rate * (now - self.changed)
        self.changed = now
        rate = self.rate + change
        self.rate = rate if abs(rate) > 1e-9 * abs(change) else 0.0  # Rounding must not leave an idle block a cost.

    def total(self, part: int, now: float) -> float:
        return self.own if part == OWN_COST else self.own + self.charged + self.rate * (now - self.changed)

    def restart(self, now: float) -> None:
        self.own = self.charged = 0.0
        self.changed = now
