"""The Acquire and Release blocks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.blocks.base import Instant, Station
from modeler.engine.blocks.flow_choice import Flow
from modeler.engine.core.fixed_point import ENDLESS, spell_amount
from modeler.engine.resources.item_templates import Choice
from modeler.engine.resources.pools import take_back_all
from modeler.engine.resources.request_templates import Demand
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.building.build_context import Scope
    from modeler.engine.evaluation.formula import Formula


@final
class Acquire(Station):
    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self.demand: Final[Demand] = scope.demand()
        self.priority: Final[Formula] = scope.label_or_field("priority")

    def arrive(self, token: Token, flow: Flow) -> None:
        token.priority = self.priority.number(token)
        self.hold(token)
        if not self.demand.has_needs or self.demand.request(token, self.kernel.awake is None):
            self.grant(token)

    def grant(self, token: Token) -> None:
        token.claim = None
        holding = token.holdings
        while holding is not None and not holding.kept:
            holding.kept = True
            holding = holding.next
        self.depart(token)
        self.kernel.send(token, self.out)

    def evict(self, token: Token) -> None:
        claim = token.claim
        assert claim is not None
        claim.crowd.withdraw(token)
        self.spend(token)
        token.claim = None
        self.depart(token)


@final
class Release(Instant):
    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        parts = scope.items("resources")
        self.resources: Final[list[Choice]] = [part.choice() for part in parts]
        self.units: Final[list[Formula | None]] = [part.optional("units") for part in parts]

    def act(self, token: Token) -> None:
        for index, choice in enumerate(self.resources):
            units = self.units[index]
            resource = choice.pools_of(choice.pick(token))[0].resource
            self._give_back(token, resource, ENDLESS if units is None else units.amount(token))
        if not self.resources:
            if token.holdings is None:
                raise self.site.error("The token holds nothing to release.", token.id)
            take_back_all(token)

    def _give_back(self, token: Token, resource: str, wanted: i64) -> None:
        """The units that it got last go first."""
        rest = wanted
        holding = token.holdings
        found = not wanted
        while holding is not None and rest:
            following = holding.next
            if holding.pool.resource == resource:
                found = True
                amount = min(rest, holding.amount)
                rest -= amount
                holding.pool.take_back_some(token, holding, amount)
            holding = following
        if not found:
            raise self.site.error(f'The token does not hold "{resource}".', token.id)
        if rest and wanted != ENDLESS:
            held = spell_amount(wanted - rest)
            raise self.site.error(f'It releases {spell_amount(wanted)} of "{resource}" but holds {held}.', token.id)
