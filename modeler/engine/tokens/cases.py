"""The making and ending of tokens, and the figures of their cases."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.blocks.subprocess import move_to_call
from modeler.engine.core.fixed_point import MAX_TOKENS
from modeler.engine.resources.pools import take_back_all
from modeler.engine.statistics.grouped_tallies import Breakdown, Figure
from modeler.engine.statistics.visits import Ledger
from modeler.engine.tokens.relations import (
    Case,
    Kin,
    kin_of,
    leave_family,
    leave_parent,
    members_of,
    outermost_carrier,
    set_down,
    unload,
)
from modeler.engine.tokens.token import CARRIED, ENDED, MOVING, Token

if TYPE_CHECKING:
    from modeler.engine.blocks.source import Source
    from modeler.engine.core.kernel import Kernel
    from modeler.engine.errors import Site


@final
class Cases:
    def __init__(self, kernel: Kernel, ledger: Ledger, breakdowns: list[Breakdown], can_be_inactive: bool) -> None:
        self.kernel: Final = kernel
        self.tokens_made: i64 = 0
        self.cases_made: i64 = 0
        self.living: i64 = 0
        self.created: Final = ledger.counter()
        self.content: Final = ledger.level()
        self.cycle_time: Final = Figure(ledger, kernel.ticks_per_unit, breakdowns)
        self.work: Final = Figure(ledger, kernel.ticks_per_unit, breakdowns)
        self.resource_wait: Final = Figure(ledger, kernel.ticks_per_unit, breakdowns)
        self.blocked: Final = Figure(ledger, kernel.ticks_per_unit, breakdowns)
        self.inactive: Final = Figure(ledger, kernel.ticks_per_unit, breakdowns)
        self.transaction_time: Final = (
            Figure(ledger, kernel.ticks_per_unit, breakdowns) if can_be_inactive else self.cycle_time
        )
        self.cost: Final = Figure(ledger, 1.0, breakdowns)

    def allow(self, more: i64, site: Site) -> None:
        if more > MAX_TOKENS - self.living:
            raise site.error(f"{more:,} more would make over ten million live tokens, which is the limit.")

    def open(self, source: Source) -> Token:
        self.tokens_made += 1
        self.cases_made += 1
        self.living += 1
        token = self.kernel.tokens.make(self.tokens_made, self.cases_made, self.kernel.clock)
        if token.source is not source:
            token.source = source
        if source.counted:
            self.created.total += 1.0
            self.content.add(self.kernel.clock, 1.0)
        return token

    def copy(self, original: Token) -> Token:
        """A new token of the same case, with the same labels and past, inside the same call."""
        self.tokens_made += 1
        self.living += 1
        token = self.kernel.tokens.make(self.tokens_made, original.case, self.kernel.clock)
        token.source = original.source
        token.block = original.block
        token.moves = original.moves
        token.inherit_labels(original)
        token.take_times(original)
        kin = kin_of(original)
        case = kin.case
        if case is None:
            case = kin.case = Case(original.created)
        case.living += 1
        kin_of(token).case = case
        if kin.call is not None:
            move_to_call(token, kin.call)
        return token

    def free(self, token: Token) -> None:
        """Takes a token out of whatever it is in, and counts its time up to now."""
        block = token.block
        if token.state == CARRIED:
            self._take_from_batch(token)
        elif token.state != MOVING and block is not None:
            block.evict(token)
        token.state = MOVING
        token.is_routed = False

    def _take_from_batch(self, token: Token) -> None:
        """Batches that hold nothing else end."""
        wrapper, carrier = token, kin_of(token).carrier
        while carrier is not None and kin_of(carrier).is_batch and len(members_of(carrier) or []) == 1:
            wrapper, carrier = carrier, kin_of(carrier).carrier
        if wrapper is token:
            self._take_from_others(token)
            return
        self.free(wrapper)
        while wrapper is not token:
            member = unload(wrapper)[0]
            self.end(wrapper, "cancel")
            wrapper = member

    def _take_from_others(self, token: Token) -> None:
        carrier = kin_of(token).carrier
        assert carrier is not None
        chain = [token]
        top = outermost_carrier(token)
        while chain[-1] is not top:
            chain.append(kin_of(chain[-1]).carrier or top)
        block = top.block
        assert block is not None
        # What the batch has spent since its last lap isn't yet in any part, and goes where it is going to.
        block.spend_for(token, top)
        for outer in chain[2:]:
            token.add_times(outer, 1.0)
        set_down(carrier, token)
        token.since = self.kernel.clock
        token.block = block
        token.is_named = True  # By the figures of the activity where the batch may still be.
        (members_of(carrier) or []).remove(token)

    def cancel(self, token: Token, event: str = "cancel") -> None:
        """Ends a token, and any that it carries, wherever it is."""
        if token.state == ENDED:
            return
        self.free(token)
        pending: list[Token] | None = None
        while True:
            token.state = MOVING
            if members_of(token) is not None:
                pending = [] if pending is None else pending
                pending.extend(reversed(unload(token)))
            self.end(token, event)
            if not pending:
                return
            token = pending.pop()

    def end(self, token: Token, event: str) -> None:
        """The token is in no queue and carries nobody. `event` is for the trace; none if it is empty."""
        if self.kernel.observed and event and token.block is not None:
            self.kernel.note(event, token, token.block.name)
        if token.holdings is not None:
            take_back_all(token)
        while token.memberships is not None:
            token.memberships.zone.exit(token, token.memberships, False)
        self.living -= 1
        if token.extra is None or token.extra.kin is None:
            self._finish(token, token.created, token.cost)
        else:
            self._part_from_kin(token, token.extra.kin)
        self.kernel.kinship.notify()
        self.kernel.forget(token)

    def _part_from_kin(self, token: Token, kin: Kin) -> None:
        """This leaves `kin` as good as new, unless children live on."""
        if kin.parent is not None:
            leave_parent(kin)
        leave_family(kin)
        if kin.call is not None:
            move_to_call(token, None)
        token.is_named |= kin.children is not None and kin.children.size > 0
        case = kin.case
        kin.case = kin.outrun = None
        kin.is_batch = False
        if case is None:
            self._finish(token, token.created, token.cost)
            return
        case.cost += token.cost
        case.living -= 1
        if not case.living:
            self._finish(token, case.opened, case.cost)

    def _finish(self, token: Token, opened: float, cost: float) -> None:
        source = token.source
        assert source is not None
        if source.counted:
            now = self.kernel.clock
            self.content.fall(now, 1.0)
            self.cycle_time.observe_for(token, now - opened)
            self.work.observe_for(token, token.work)
            self.resource_wait.observe_for(token, token.resource_wait)
            self.blocked.observe_for(token, token.blocked)
            self.inactive.observe_for(token, token.inactive)
            if self.transaction_time is not self.cycle_time:
                self.transaction_time.observe_for(token, now - opened - token.inactive)
            self.cost.observe_for(token, cost)
        if source.closed:
            source.replace_case()
