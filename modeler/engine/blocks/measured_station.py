"""What the blocks have in common whose whole stay is a wait: a service level can measure that."""

from __future__ import annotations

from typing import TYPE_CHECKING

from modeler.engine.blocks.base import Station
from modeler.engine.core.flow import Route
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.statistics.grouped_tallies import GroupedTally


class MeasuredStation(Station):
    """A block where tokens only wait. One that is turned out misses its service levels."""

    def __init__(self, context: BuildContext) -> None:
        super().__init__(context)
        self.wait: GroupedTally | None = None
        """None unless a service level measures it."""

    def end_wait(self, token: Token) -> None:
        """Judges a wait that has ended well."""
        if self.wait is not None:
            self.wait.observe_for(token, self.kernel.clock - token.arrived, token.arrived)

    def hand_out(self, token: Token) -> None:
        self.end_wait(token)
        super().hand_out(token)

    def turn_out(self, token: Token, route: Route) -> None:
        if self.wait is not None:
            self.wait.miss(token, token.arrived)
        super().turn_out(token, route)
