"""The Sink block."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from modeler.engine.blocks.base import Instant
from modeler.engine.core.flow import Flow
from modeler.engine.tokens.relations import case_opened, is_batch, members_of, unload
from modeler.engine.tokens.token import Token, is_counted

if TYPE_CHECKING:
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.statistics.grouped_tallies import GroupedTally


@final
class Sink(Instant):
    """The block that ends tokens, with any that they carry, and records their cycle times."""

    def __init__(self, context: BuildContext) -> None:
        super().__init__(context)
        self.cycle_time: Final[GroupedTally] = context.time_figure()
        self.is_loss: bool = self.name in context.run.features.loss_sinks

    def arrive(self, token: Token, flow: Flow) -> None:
        self.visits.total += 1.0
        if token.extra is None or members_of(token) is None:
            self._end(token)
            return
        pending = [token]
        while pending:  # Batches can nest deeper than calls can.
            token = pending.pop()
            members = unload(token)
            self._end(token)
            pending.extend(reversed(members))

    def _end(self, token: Token) -> None:
        if token.holdings is not None or token.memberships is not None:
            self._warn(token)
        if is_batch(token):
            self.cases.end(token, "")
        else:
            if is_counted(token):
                opened = case_opened(token)
                self.cycle_time.observe_for(token, self.kernel.clock - opened, opened)
            if self.is_loss:
                self._end_as_lost(token)
            else:
                self.cases.end(token, "end")

    def _end_as_lost(self, token: Token) -> None:
        """Counts the cases that finish with the token: none if its case has other tokens, more if others merged in."""
        cases = self.cases
        before = cases.created.total - cases.content.current
        cases.end(token, "end")
        cases.lost.total += cases.created.total - cases.content.current - before

    def _warn(self, token: Token) -> None:
        kept: list[str] = []
        holding, membership = token.holdings, token.memberships
        while holding is not None:
            kept.append(f'holding "{holding.pool.name}"')
            holding = holding.next
        while membership is not None:
            kept.append(f'inside "{membership.zone.name}"')
            membership = membership.next
        what = " and ".join(sorted(set(kept)))
        self.kernel.warn(f'A token ended at "{self.name}" still {what}, and was let go there.')
