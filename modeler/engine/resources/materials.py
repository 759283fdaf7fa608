"""Materials: their stock, their orders and their room."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.core.fixed_point import ENDLESS, MILLIONTHS, capped_sum
from modeler.engine.resources.reorder_policy import ReorderPolicy
from modeler.engine.resources.supply import Supply
from modeler.engine.tokens.token import NO_TOKEN, Token

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel
    from modeler.engine.evaluation.computed_names import NameChoice
    from modeler.engine.evaluation.fields import Fields
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.queues.disciplines import Discipline
    from modeler.engine.resources.supply import RequestItem
    from modeler.engine.statistics.levels import Level
    from modeler.engine.statistics.registry import Counter, StatisticsRegistry
    from modeler.engine.statistics.visits import VisitStatistics


@final
class Material(Supply):
    """A consumable supply with a stock, orders and a reorder policy. Its `room` is its stock."""

    def __init__(
        self,
        fields: Fields,
        registry: StatisticsRegistry,
        discipline: Discipline,
        fifo: Discipline,
        stock: Level,
        on_order: Level,
        requests: VisitStatistics,
    ) -> None:
        super().__init__(registry.kernel, fields.value("name"), discipline, fields.value("enforce_order"))
        self.site: Final = fields.site()
        self.stock: Final = stock
        self.on_order: Final = on_order
        self.requests: Final = requests
        self.short: Final[Level] = registry.level()
        """The number of requests that wait, while the stock does not cover even the first of them."""
        self.unfilled: Final[Counter] = registry.counter()
        """The requests that had to wait, and that the stock did not cover together with those already waiting."""
        self.just_unfilled: Final[set[int]] = set()
        """The ids of those that were counted at `just_now`, and that may yet be served in the same instant."""
        self.just_now: i64 = 0
        self.orders: Final[Counter] = registry.counter()
        self.consumed: Final[Counter] = registry.counter(MILLIONTHS)
        self.unit_cost: float = fields.number("unit_cost")
        self.order_cost: float = fields.number("order_cost")
        self.first_stock: Final[Formula] = fields.formula("stock")
        self.capacity: Final[Formula | None] = fields.optional("capacity")
        self.ordered: i64 = 0
        self.needed: i64 = 0
        """The total amount that waiting tokens need."""
        self.storage: Final = Storage(self, fifo)
        self.turnover: Final = Turnover(self.storage)
        self.reorder_policy: Final = ReorderPolicy(fields, self)

    def begin(self) -> None:
        self.room = self.first_stock.amount(NO_TOKEN)
        self.stock.start_at(float(self.room))
        if self.capacity is not None:
            self.storage.capacity = self.capacity.amount(NO_TOKEN)
        self.storage.recount()
        self.reorder_policy.begin()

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
        self._count_short()
        if stock > 0:
            self.grew()

    def _count_short(self) -> None:
        first = self.first() if self.waiting else None
        short = 0.0 if first is None or first.need <= self.room else float(self.waiting)
        if short != self.short.current:
            self.short.set(self.kernel.clock, short)

    def position(self) -> i64:
        return self.checked_sum(self.room, self.ordered) - self.needed

    def note_request(self, token: Token, amount: i64) -> None:
        self.needed = self.checked_sum(self.needed, amount)
        self.requests.queue(self.kernel.clock)
        self._count_short()
        if amount and self.needed > self.room:
            if self.just_now != self.kernel.now:
                self.just_now = self.kernel.now
                self.just_unfilled.clear()
            self.just_unfilled.add(token.id)
            self.unfilled.total += 1.0
        self.reorder_policy.notice()

    def note_answer(self, amount: i64, waited: float) -> None:
        self.needed -= amount
        self.requests.leave(self.kernel.clock, waited)
        self._count_short()

    def give(self, token: Token, item: RequestItem, amount: i64, requested: i64, at_once: bool) -> None:
        if at_once:
            self.requests.pass_through(self.kernel.clock)
        elif self.just_now == self.kernel.now and token.id in self.just_unfilled:
            self.just_unfilled.remove(token.id)
            self.unfilled.total -= 1.0
        self.change(-amount, 0)
        self.consumed.total += float(amount)
        cost = self.unit_cost * float(amount) / MILLIONTHS
        token.cost += cost
        if token.block is not None and token.block.account is not None:
            token.block.account.charged += cost
        self.reorder_policy.notice()


@final
class Reservation:
    """Storage room that a token's work has set aside for what it will produce."""

    def __init__(self, storage: Storage, amount: i64) -> None:
        self.storage: Final = storage
        self.amount = amount


@final
class Storage(Supply):
    """The room for a material. Work that will produce it reserves its share before it starts."""

    def __init__(self, material: Material, fifo: Discipline) -> None:
        super().__init__(material.kernel, material.name, fifo, False)
        self.material: Final = material
        self.capacity: i64 = ENDLESS
        self.reserved: i64 = 0
        self.room = ENDLESS

    def recount(self) -> None:
        if self.capacity != ENDLESS:
            self.room = self.capacity - self.material.room - self.material.ordered - self.reserved
            self.grew()

    def give(self, token: Token, item: RequestItem, amount: i64, requested: i64, at_once: bool) -> None:
        extra = token.extras()
        extra.reservations = [*(extra.reservations or ()), Reservation(self, amount)]
        self.reserved += amount
        self.recount()


@final
class Turnover(Supply):
    """The room that work frees by consuming a material, and keeps for what it produces of the same. It never lacks."""

    def __init__(self, storage: Storage) -> None:
        super().__init__(storage.kernel, storage.name, storage.discipline, False)
        self.storage: Final = storage
        self.room = ENDLESS

    def give(self, token: Token, item: RequestItem, amount: i64, requested: i64, at_once: bool) -> None:
        self.storage.give(token, item, amount, requested, at_once)


@final
class NoSupply(Supply):
    """What a token asks for when none of a block's items applies to it, since a request needs an item."""

    def __init__(self, kernel: Kernel, fifo: Discipline) -> None:
        super().__init__(kernel, "", fifo, False)
        self.room = ENDLESS

    def give(self, token: Token, item: RequestItem, amount: i64, requested: i64, at_once: bool) -> None:
        pass


@final
class Product:
    """A material that an activity produces.

    `quantity` is None if the material has a capacity: what was reserved is then what is made.
    """

    def __init__(self, name: NameChoice, materials: list[Material], quantity: Formula | None) -> None:
        self.name: Final = name
        self.materials: Final = materials
        """Those that the name may be of."""
        self.quantity: Final = quantity


def deliver(token: Token, products: list[Product]) -> None:
    for reservation in give_up_room(token):
        reservation.storage.material.change(reservation.amount, 0)
    for product in products:
        if product.quantity is not None:
            product.materials[product.name.pick(token)].change(product.quantity.amount(token), 0)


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
        storage.material.reorder_policy.notice()
    return reservations
