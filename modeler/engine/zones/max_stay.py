"""A zone's longest stay, after which a member is taken out, or a copy is sent."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from modeler.engine.core.activations import Event, EventHandler
from modeler.engine.core.block import Block
from modeler.engine.tokens.calls import Call, call_of, move_to_call
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.zones.zone import Zone


@final
class MaxStayHandler(EventHandler):
    """Sends a member, from wherever it is, or else a copy of it, from its entrance's `expired` outlet."""

    def __init__(self, zone: Zone, entrance: Block, entering: Token) -> None:
        super().__init__(entrance.name)
        self.zone: Final = zone
        self.entrance: Final = entrance
        self.call: Final[Call | None] = call_of(entering)

    def fire(self, event: Event) -> None:
        token, zone = event.token, self.zone
        assert token is not None
        membership = zone.membership_of(token)
        assert membership is not None
        if zone.interrupts:
            zone.cases.free(token)
            zone.exit(token, membership, False)
        else:
            zone.kernel.cancel(membership.timer)
            membership.timer = None
            token = zone.cases.branch_off(token, self.entrance.site)
            zone.kernel.note("create", token, self.entrance.name)
        move_to_call(token, self.call)
        token.block = self.entrance
        zone.kernel.lead(token, self.entrance.outlet("expired"))
