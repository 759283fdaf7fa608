"""The costs that arise at one block."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from modeler.engine.statistics.measured_period import Restartable

if TYPE_CHECKING:
    from modeler.engine.statistics.registry import StatisticsRegistry


@final
class CostAccount(Restartable):
    """The costs of one block: its own, and those of the materials that it consumes and the units that it takes."""

    def __init__(self, registry: StatisticsRegistry) -> None:
        self.own: float = 0.0
        """What its `cost` field has come to."""
        self.charged: float = 0.0
        """The cost of materials and units, up to `changed`."""
        self.rate: float = 0.0
        """The cost for each tick of the units that it has now."""
        self.changed: float = 0.0
        registry.others.append(self)

    def change_rate(self, now: float, change: float) -> None:
        self.charged += self.rate * (now - self.changed)
        self.changed = now
        rate = self.rate + change
        self.rate = rate if abs(rate) > 1e-9 * abs(change) else 0.0  # Rounding must not leave an idle block a cost.

    def total(self, now: float) -> float:
        return self.own + self.charged + self.rate * (now - self.changed)

    def restart(self, now: float) -> None:
        self.own = self.charged = 0.0
        self.changed = now
