"""What Store and Pull blocks have in common: a wait that a service level can measure."""

from __future__ import annotations

from typing import TYPE_CHECKING

from modeler.engine.blocks.base import Station
from modeler.engine.core.flow import Route
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.statistics.grouped_tallies import GroupedTally


class MeasuredStation(Station):
    """A block where a wait ends well by a pull, and misses its service levels if the token is turned out."""

    def __init__(self, context: BuildContext) -> None:
        super().__init__(context)
        self.wait: GroupedTally | None = None
        """None unless a service level measures it."""

    def hand_out(self, token: Token) -> None:
        if self.wait is not None:
            self.wait.observe_for(token, self.kernel.clock - token.arrived, token.arrived)
        super().hand_out(token)

    def turn_out(self, token: Token, route: Route) -> None:
        if self.wait is not None:
            self.wait.miss(token, token.arrived)
        super().turn_out(token, route)
