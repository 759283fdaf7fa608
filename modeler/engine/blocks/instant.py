"""Blocks that set or observe values, and the sink."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec

from modeler.engine.blocks.base import Instant, Station
from modeler.engine.blocks.flow_choice import Flow
from modeler.engine.evaluation.formula import Assignment
from modeler.engine.tokens.relations import case_opened, is_batch, members_of, unload
from modeler.engine.tokens.token import REQUESTING, Token

if TYPE_CHECKING:
    from modeler.engine.building.build_context import Scope
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.statistics.grouped_tallies import Figure


@final
class Assign(Instant):
    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self.assignments: Final = vec[Assignment](scope.assignments("set"))

    def act(self, token: Token) -> None:
        for place in range(len(self.assignments)):
            self.assignments[place].apply(token)


@final
class Record(Instant):
    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self.values: Final[list[Formula]] = [scope.formula("tallies", name) for name in scope.value("tallies")]
        self.figures: Final[list[Figure]] = [scope.plan.tally(name) for name in scope.value("tallies")]

    def act(self, token: Token) -> None:
        for index, value in enumerate(self.values):
            self.figures[index].observe_for(token, value.number(token))


@final
class Withdraw(Instant):
    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self.whom: Final[Formula | None] = scope.optional("for_")

    def act(self, token: Token) -> None:
        if self.whom is not None:
            for other in self.whom.tokens(token):
                block = other.block
                if other.state <= REQUESTING and isinstance(block, Station):
                    block.give_up(other)


@final
class Sink(Instant):
    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self.cycle_time: Final[Figure] = scope.time_figure()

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
            self.cycle_time.observe_for(token, self.kernel.clock - case_opened(token))
            self.cases.end(token, "end")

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
