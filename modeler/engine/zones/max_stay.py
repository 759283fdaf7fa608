"""A zone's longest stay, after which a member is taken out, or a copy is sent."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.core.activations import Event, EventHandler
from modeler.engine.core.block import Block
from modeler.engine.core.fixed_point import ENDLESS
from modeler.engine.tokens.calls import Call, call_of, move_to_call
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.zones.zone import Zone


@final
class MaxStay:
    """How long a member may stay, and whether it then leaves. Otherwise a copy of it does, and perhaps more later."""

    def __init__(
        self, length: Formula, interrupts: bool, repeat_after: Formula | None, most_repeats: Formula | None
    ) -> None:
        self.length: Final = length
        self.interrupts: Final = interrupts
        self.repeat_after: Final = repeat_after
        self.most_repeats: Final = most_repeats


@final
class MaxStayHandler(EventHandler):
    """Sends a member, from wherever it is, or else a copy of it, from its entrance's `expired` outlet."""

    def __init__(self, zone: Zone, max_stay: MaxStay, entrance: Block, entering: Token) -> None:
        super().__init__(entrance.name)
        self.zone: Final = zone
        self.max_stay: Final = max_stay
        self.repeats_left: i64 = -1
        """Below 0 until the max stay first runs out."""
        self.entrance: Final = entrance
        self.call: Final[Call | None] = call_of(entering)

    def fire(self, event: Event) -> None:
        token, zone = event.token, self.zone
        assert token is not None
        membership = zone.membership_of(token)
        assert membership is not None
        if self.max_stay.interrupts:
            zone.cases.free(token)
            zone.exit(token, membership, False)
        else:
            zone.kernel.cancel(membership.timer)
            membership.timer = self._next_timer(token)
            token = zone.cases.branch_off(token, self.entrance.site)
            zone.kernel.note("create", token, self.entrance.name)
        move_to_call(token, self.call)
        token.block = self.entrance
        zone.kernel.lead(token, self.entrance.outlet("expired"))

    def _next_timer(self, token: Token) -> Event | None:
        after, most, kernel = self.max_stay.repeat_after, self.max_stay.most_repeats, self.zone.kernel
        if self.repeats_left < 0:
            self.repeats_left = ENDLESS if most is None else most.count(token)
        if after is None or not self.repeats_left:
            return None
        self.repeats_left -= 1
        due = after.due(token)
        if due == kernel.now:
            raise after.error("It gives no time, so it would repeat while the clock stands still.", token)
        return kernel.set_timer(self, due, token)
