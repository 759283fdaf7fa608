"""Materials: their stock, their orders and their room."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.core.activations import ORDER, REGULAR_ORDER, Event
from modeler.engine.core.fixed_point import ENDLESS, MAX_INSTANT_FIRINGS, MILLIONTHS, capped_sum
from modeler.engine.core.waiters import UPKEEP, Waiter
from modeler.engine.resources.supply import Supply
from modeler.engine.tokens.token import NOBODY, Token

if TYPE_CHECKING:
    from modeler.engine.building.build_context import Scope
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.resources.supply import Want
    from modeler.engine.statistics.levels import Level
    from modeler.engine.statistics.visits import Counter

_REGULAR: Final = -1
_REVIEW: Final = -2


@final
class Material(Supply):
    """Its `room` is its stock."""

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope.plan.kernel, scope.element.name, scope.plan.plain_rule, False)
        ledger = scope.plan.ledger
        self.site: Final = scope.site()
        self.stock: Final[Level] = scope.plan.stock(self.name)
        self.on_order: Final[Level] = scope.plan.on_order(self.name)
        self.orders: Final[Counter] = ledger.counter()
        self.consumed: Final[Counter] = ledger.counter(MILLIONTHS)
        self.unit_cost: float = scope.number("unit_cost")
        self.order_cost: float = scope.number("order_cost")
        self.first_stock: Final[Formula] = scope.formula("stock")
        self.capacity: Final[Formula | None] = scope.optional("capacity")
        self.ordered: i64 = 0
        self.needed: i64 = 0
        """By the tokens that wait for it."""
        self.storage: Final = Storage(self)
        self.turnover: Final = Turnover(self.storage)
        self.buyer: Final = Buyer(scope, self)

    def begin(self) -> None:
        self.room = self.first_stock.amount(NOBODY)
        self.stock.start_at(float(self.room))
        if self.capacity is not None:
            self.storage.capacity = self.capacity.amount(NOBODY)
        self.storage.recount()
        self.buyer.begin()

    def checked_sum(self, a: i64, b: i64) -> i64:
        total = capped_sum(a, b)
        if total == ENDLESS:
            raise self.site.error("Its stock, orders or backlog came to more than 9e12.")
        return total

    def change(self, stock: i64, ordered: i64) -> None:
        now = self.kernel.clock
        self.room = self.checked_sum(self.room, stock)
        self.ordered = self.checked_sum(self.ordered, ordered)
        self.stock.set(now, float(self.room))
        self.on_order.set(now, float(self.ordered))
        self.storage.recount()
        if stock > 0:
            self.grew()

    def position(self) -> i64:
        return self.checked_sum(self.room, self.ordered) - self.needed

    def note_request(self, amount: i64) -> None:
        self.needed = self.checked_sum(self.needed, amount)
        self.buyer.notice()

    def note_answer(self, amount: i64, waited: float) -> None:
        self.needed -= amount

    def give(self, token: Token, want: Want, amount: i64, requested: i64, at_once: bool) -> None:
        self.change(-amount, 0)
        self.consumed.total += float(amount)
        token.cost += self.unit_cost * float(amount) / MILLIONTHS
        self.buyer.notice()


@final
class Buyer(Waiter):
    """Places a material's orders and takes its deliveries. An event's detail is the amount that it brings."""

    def __init__(self, scope: Scope, material: Material) -> None:
        super().__init__(scope.plan.kernel, scope.element.name, UPKEEP)
        self.material: Final = material
        self.reorder_at: Final[Formula | None] = scope.optional("reorder_at")
        self.quantity: Final[Formula | None] = scope.optional("order_quantity")
        self.up_to: Final[Formula | None] = scope.optional("order_up_to")
        self.lead_time: Final[Formula] = scope.formula("lead_time")
        self.review_every: Final[Formula | None] = scope.optional("review_every")
        regular = scope.inside("regular")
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
            self.kernel.set_timer(self, self.kernel.now + max(self.review_every.ticks(NOBODY), 1), None, _REVIEW)

    def _plan_regular_order(self) -> None:
        if self.regular_every is not None:
            time = self.kernel.now + max(self.regular_every.ticks(NOBODY), 1)
            self.kernel.agenda.add(Event(self, None, _REGULAR), time, REGULAR_ORDER)

    def test(self) -> None:
        material = self.material
        point = -ENDLESS if self.reorder_at is None else self.reorder_at.signed_amount(NOBODY)
        for _turn in range(i64(MAX_INSTANT_FIRINGS)):
            position = material.position()
            amount = min(self._order_size(position), material.storage.room) if position <= point else i64(0)
            if amount <= 0:
                return
            material.orders.total += 1.0
            material.change(0, amount)
            self.kernel.agenda.add(Event(self, None, amount), self.lead_time.due(NOBODY), ORDER)
        raise material.site.error("A million orders at once did not lift its position above the reorder point.")

    def _order_size(self, position: i64) -> i64:
        if self.up_to is not None:
            return self.material.checked_sum(self.up_to.signed_amount(NOBODY), -position)
        return i64(0) if self.quantity is None else self.quantity.amount(NOBODY)

    def fire(self, event: Event) -> None:
        material = self.material
        if event.detail == _REVIEW:
            self._plan_review()
            self.wake()
        elif event.detail == _REGULAR and self.regular_quantity is not None:
            self._plan_regular_order()
            material.orders.total += 1.0
            material.change(max(min(self.regular_quantity.amount(NOBODY), material.storage.room), 0), 0)
        else:
            material.change(event.detail, -event.detail)

    def will_deliver(self) -> bool:
        """Whether more will come even if no token moves."""
        return self.material.ordered > 0 or self.regular_every is not None or self.review_every is not None


@final
class Reservation:
    def __init__(self, storage: Storage, amount: i64) -> None:
        self.storage: Final = storage
        self.amount = amount


@final
class Storage(Supply):
    """The room for a material. Work that will produce it reserves its share before it starts."""

    def __init__(self, material: Material) -> None:
        super().__init__(material.kernel, material.name, material.rule, False)
        self.material: Final = material
        self.capacity: i64 = ENDLESS
        self.reserved: i64 = 0
        self.room = ENDLESS

    def recount(self) -> None:
        if self.capacity != ENDLESS:
            self.room = self.capacity - self.material.room - self.material.ordered - self.reserved
            self.grew()

    def give(self, token: Token, want: Want, amount: i64, requested: i64, at_once: bool) -> None:
        extra = token.extras()
        extra.reservations = [*(extra.reservations or ()), Reservation(self, amount)]
        self.reserved += amount
        self.recount()


@final
class Turnover(Supply):
    """The room that work frees by consuming a material, and keeps for what it produces of the same. It never lacks."""

    def __init__(self, storage: Storage) -> None:
        super().__init__(storage.kernel, storage.name, storage.rule, False)
        self.storage: Final = storage
        self.room = ENDLESS

    def give(self, token: Token, want: Want, amount: i64, requested: i64, at_once: bool) -> None:
        self.storage.give(token, want, amount, requested, at_once)


@final
class Product:
    """Without a quantity, the material has a capacity, and what was reserved is what is made."""

    def __init__(self, material: Material, quantity: Formula | None) -> None:
        self.material: Final = material
        self.quantity: Final = quantity


def deliver(token: Token, products: list[Product]) -> None:
    for reservation in give_up_room(token):
        reservation.storage.material.change(reservation.amount, 0)
    for product in products:
        if product.quantity is not None:
            product.material.change(product.quantity.amount(token), 0)


def give_up_room(token: Token) -> list[Reservation]:
    extra = token.extra
    reservations = None if extra is None else extra.reservations
    if extra is None or reservations is None:
        return []
    extra.reservations = None
    for reservation in reservations:
        storage = reservation.storage
        storage.reserved -= reservation.amount
        storage.recount()
        storage.material.buyer.notice()
    return reservations
