"""The Drop block."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from modeler.engine.blocks.split_unbatch_cancel import Multiplier
from modeler.engine.tokens.relations import members_of, unload_some
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.blocks.stores.selection import Selection
    from modeler.engine.building.build_context import BuildContext


@final
class Drop(Multiplier):
    """The block where a token sets down those that it carries, or some of them, and goes on."""

    def __init__(self, context: BuildContext, selection: Selection) -> None:
        super().__init__(context)
        self.selection: Final = selection

    def act(self, token: Token) -> None:
        self.departures.total += 1.0
        self.selection.puller.content = token
        leaving = [member for member in members_of(token) or [] if self.selection.allows(member)]
        self.selection.puller.content = ""
        if leaving:
            unload_some(token, leaving)
            self.send_members(token, leaving, self.outlet("dropped"))
