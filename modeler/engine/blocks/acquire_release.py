"""The Acquire and Release blocks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.blocks.base import Instant
from modeler.engine.blocks.measured_station import MeasuredStation
from modeler.engine.core.fixed_point import ENDLESS, format_amount
from modeler.engine.core.flow import Flow
from modeler.engine.resources.holdings import take_back_all, take_back_from_work
from modeler.engine.resources.item_templates import PoolChoice
from modeler.engine.resources.request_templates import RequestTemplate
from modeler.engine.statistics.unit_states import WAITING
from modeler.engine.tokens.token import AWAITING_UNITS, Token

if TYPE_CHECKING:
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.movement.travel import Travel
    from modeler.engine.queues.wait_queue import WaitQueue


@final
class Acquire(MeasuredStation):
    """The block where a token waits for resources, which it then keeps until it releases them."""

    def __init__(self, context: BuildContext, travel: Travel | None) -> None:
        super().__init__(context)
        self.travel: Final = travel
        self.request_template: Final[RequestTemplate] = context.request_template()
        self.priority: Final[Formula] = context.label_or_field("priority")
        self.account = context.account()

    def wait_queues(self) -> list[WaitQueue]:
        return []

    def arrive(self, token: Token, flow: Flow) -> None:
        token.priority = self.priority.number(token)
        self.hold(token)
        if self.travel is not None:
            self.travel.arrive(token)
        if not self.request_template.has_items or self.request_template.submit(token, self.kernel.awake is None):
            self.grant(token)

    def grant(self, token: Token) -> None:
        token.request = None
        if self.travel is not None and self.travel.fetch(token):
            self.cancel_max_wait(token)
        else:
            self._go_on(token)

    def finish(self, token: Token) -> None:
        """Called when one of the token's units has come."""
        assert self.travel is not None
        if not self.travel.awaits_more(token):
            self.accrue_time(token)
            self._go_on(token)

    def can_pause(self, token: Token) -> bool:
        return False

    def follow_absence(self, token: Token) -> None:
        """Units that are on their way come in any case."""

    def _go_on(self, token: Token) -> None:
        holding = token.holdings
        while holding is not None and not holding.kept:
            holding.kept = True
            holding.pool.set_state(holding, WAITING)
            holding = holding.next
        self.end_wait(token)
        self.depart(token)
        self.kernel.send(token, self.out)

    def evict(self, token: Token) -> None:
        self.visits.unserved += 1.0
        if token.state == AWAITING_UNITS and self.travel is not None:
            self.kernel.event_list.cancel(token)
            self.travel.leave(token)
            take_back_from_work(token)
        else:
            assert token.request is not None
            token.request.request_class.withdraw(token)
        self.accrue_time(token)
        token.request = None
        self.depart(token)


@final
class Release(Instant):
    """The block that gives back the resources that it names, or else all that the token holds."""

    def __init__(self, context: BuildContext) -> None:
        super().__init__(context)
        parts = context.items("resources")
        self.resources: Final[list[PoolChoice]] = [part.choice() for part in parts]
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
        """Gives back units of one resource, the latest acquired first. `ENDLESS` stands for all."""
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
            held = format_amount(wanted - rest)
            raise self.site.error(f'It releases {format_amount(wanted)} of "{resource}" but holds {held}.', token.id)
