"""When a material is ordered: at a reorder point, at reviews, or regularly."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.core.activations import ORDER, REGULAR_ORDER, Event
from modeler.engine.core.fixed_point import ENDLESS, MAX_INSTANT_FIRINGS
from modeler.engine.core.waiters import UPKEEP, Waiter
from modeler.engine.tokens.token import NO_TOKEN

if TYPE_CHECKING:
    from modeler.engine.evaluation.fields import Fields
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.resources.materials import Material

_REGULAR: Final = -1


_REVIEW: Final = -2


@final
class ReorderPolicy(Waiter):
    """Places a material's orders and takes its deliveries.

    An event's detail is the amount that it delivers, or else `_REGULAR` or `_REVIEW`.
    """

    def __init__(self, fields: Fields, material: Material) -> None:
        super().__init__(material.kernel, material.name, UPKEEP)
        self.material: Final = material
        self.reorder_at: Final[Formula | None] = fields.optional("reorder_at")
        self.quantity: Final[Formula | None] = fields.optional("order_quantity")
        self.up_to: Final[Formula | None] = fields.optional("order_up_to")
        self.lead_time: Final[Formula] = fields.formula("lead_time")
        self.review_every: Final[Formula | None] = fields.optional("review_every")
        regular = fields.inside("regular")
        self.regular_every: Final[Formula | None] = None if regular is None else regular.formula("every")
        self.regular_quantity: Final[Formula | None] = None if regular is None else regular.formula("quantity")

    def begin(self) -> None:
        if self.reorder_at is not None:
            self.wake()
            if self.review_every is None:
                self.reorder_at.watch(self)
        self._plan_review()
        self._plan_regular_order()

    def notice(self) -> None:
        if self.reorder_at is not None and self.review_every is None:
            self.wake()

    def _plan_review(self) -> None:
        if self.review_every is not None:
            self.kernel.set_timer(self, self.kernel.now + max(self.review_every.ticks(NO_TOKEN), 1), None, _REVIEW)

    def _plan_regular_order(self) -> None:
        if self.regular_every is not None:
            time = self.kernel.now + max(self.regular_every.ticks(NO_TOKEN), 1)
            self.kernel.event_list.add(Event(self, None, _REGULAR), time, REGULAR_ORDER)

    def test(self) -> None:
        material = self.material
        point = -ENDLESS if self.reorder_at is None else self.reorder_at.signed_amount(NO_TOKEN)
        for _turn in range(i64(MAX_INSTANT_FIRINGS)):
            position = material.position()
            amount = min(self._order_size(position), material.storage.room) if position <= point else i64(0)
            if amount <= 0:
                return
            material.orders.total += 1.0
            material.change(0, amount)
            self.kernel.event_list.add(Event(self, None, amount), self.lead_time.due(NO_TOKEN), ORDER)
        raise material.site.error("A million orders at once did not lift its position above the reorder point.")

    def _order_size(self, position: i64) -> i64:
        if self.up_to is not None:
            return self.material.checked_sum(self.up_to.signed_amount(NO_TOKEN), -position)
        return i64(0) if self.quantity is None else self.quantity.amount(NO_TOKEN)

    def fire(self, event: Event) -> None:
        material = self.material
        if event.detail == _REVIEW:
            self._plan_review()
            self.wake()
        elif event.detail == _REGULAR and self.regular_quantity is not None:
            self._plan_regular_order()
            material.orders.total += 1.0
            material.change(max(min(self.regular_quantity.amount(NO_TOKEN), material.storage.room), 0), 0)
        else:
            material.change(event.detail, -event.detail)

    def will_deliver(self) -> bool:
        """Whether more will come even if no token moves."""
        return self.material.ordered > 0 or self.regular_every is not None or self.review_every is not None
