"""One token's request for resources and materials, which is granted whole or not at all."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.resources.holdings import Holding
from modeler.engine.resources.pools import Pool
from modeler.engine.resources.preemption import preempt_for
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.resources.request_classes import RequestClass


@final
class ResourceRequest:
    """The items and amounts that a token asks for. If nothing in it varies, all tokens share one."""

    def __init__(self, request_class: RequestClass, amounts: vec[i64]) -> None:
        self.is_simple: Final = request_class.is_simple
        self.supply: Final = request_class.items[0].options[0]
        self.item: Final = request_class.items[0]
        self.first_amount: Final = amounts[0]
        """The amount of the first item. That item is `item`, and its first option is `supply`."""
        self.request_class: Final = request_class
        self.amounts: Final = amounts
        self.resumption: ResourceRequest | None = None

    def can_start(self, token: Token) -> bool:
        """Whether the request can be met now, preferably without preempting anybody."""
        if self.is_simple:
            return self.first_amount <= self.supply.room or not self.first_amount
        return self.request_class.find_a_way(token, self.amounts)

    def submit(self, token: Token, at_once: bool) -> bool:
        """Grants the request or queues it, and returns whether it was granted.

        Unless `at_once`, others are yet to be tested, so it queues to take its turn.
        """
        if at_once and self.can_start(token):
            self._grant(token, self.supply.kernel.next_serial(), True)
            return True
        self.request_class.enqueue(token, self, not at_once)
        return False

    def grant_waiting(self, token: Token, requested: i64) -> None:
        if not self.request_class.is_rigid:
            self.can_start(token)
        self.request_class.dequeue(token)
        self.request_class.accrue_time_to(token, token)
        token.lap(self.supply.kernel.clock)
        self._grant(token, requested, False)

    def _grant(self, token: Token, requested: i64, at_once: bool) -> None:
        """Gives the token what it asked for. Must be called straight after `can_start`, which chooses the supplies."""
        if self.is_simple:
            self.supply.give(token, self.item, self.first_amount, requested, at_once)
            return
        if self.request_class.matching is not None:
            self.request_class.matching.settle(token)
        if self.request_class.needs_victims:
            preempt_for(token, self.request_class.items, self.amounts)
        for index in range(len(self.amounts)):
            item = self.request_class.items[index]
            item.chosen.give(token, item, self.amounts[index], requested, at_once)

    def for_resumption(self) -> ResourceRequest | None:
        """Returns the request with which interrupted work resumes: this one without the materials, which it keeps."""
        if not self.request_class.has_materials:
            return self
        if self.resumption is None:
            items = self.request_class.items
            self.resumption = self._only([at for at, item in enumerate(items) if isinstance(item.options[0], Pool)])
        return self.resumption

    def without(self, holdings: list[Holding]) -> ResourceRequest | None:
        """Returns what is left of this request for a token that still has these holdings from it, if anything."""
        rest = list(range(len(self.amounts)))
        for holding in holdings:
            rest.remove(min([(self._mismatch(index, holding), index) for index in rest])[1])
        return self._only(rest)

    def _mismatch(self, index: int, holding: Holding) -> tuple[bool, bool, int]:
        """Ranks the items by how sure it is that the holding was given for them."""
        item, units = self.request_class.items[index], holding.single_units()
        is_option = any(option is holding.pool for option in item.options)
        fits = is_option and self.amounts[index] == holding.amount and item.banned not in units
        return (
            not fits or (item.pinned is not None and item.pinned not in units),
            item.pinned is None,
            len(item.options),
        )

    def _only(self, indexes: list[int]) -> ResourceRequest | None:
        if not indexes:
            return None
        whole = self.request_class
        smaller = whole.request_classes.class_for([whole.items[index] for index in indexes], whole.preempts)
        return ResourceRequest(smaller, vec[i64]([self.amounts[index] for index in indexes]))
