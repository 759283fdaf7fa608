"""The item template of a request that has a `where` or an `order_by`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.resources.item_templates import ItemTemplate, ResourceItem
from modeler.engine.resources.supply import RequestItem
from modeler.engine.resources.unit_choice import UnitRule
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.movement.fleets import Fleet


@final
class RuledItem(ItemTemplate):
    """An item template for units of a resource that are chosen by a rule."""

    def __init__(self, plain: ResourceItem, rule: UnitRule, by_labels: Formula | None) -> None:
        super().__init__(plain.amount)
        self.plain: Final = plain
        self.rule: Final = rule
        self.by_labels: Final = by_labels
        """The rule's `where`, if it reads nothing but labels."""
        self.varies = True
        self.variants: Final[dict[tuple[int, ...], int]] = {}
        self.rules: Final[list[UnitRule]] = []
        """The rule of each variant."""
        self.variant: i64 = 0

    def choose(self, token: Token) -> i64:
        key: list[int] = [self.plain.choose(token)]
        kinds = None if self.by_labels is None or self.plain.pinned is not None else self._kinds(token, self.by_labels)
        if kinds is not None:
            for allowed in kinds.values():
                key += [-1, *sorted(allowed)]
        self.variant = self.variants.setdefault(tuple(key), len(self.rules))
        if self.variant == len(self.rules):
            rule = self.rule
            self.rules.append(rule if kinds is None else UnitRule(rule.where, rule.order, kinds))
        return self.variant

    def _kinds(self, token: Token, where: Formula) -> dict[Fleet, set[int]]:
        found: dict[Fleet, set[int]] = {}
        for pool in self.plain.choice.pools_of(self.plain.picked):
            fleet = None if pool.units is None else pool.units.fleet
            assert fleet is not None
            found[fleet] = allowed = set()
            for kind in range(fleet.kind_count):
                fleet.cursor.point_at_kind(fleet, kind)
                if where.holds(token):
                    allowed.add(kind)
        return found

    def item(self) -> RequestItem:
        item = self.plain.item()
        if item.pinned is None:
            item.rule = self.rules[self.variant]
        return item

    def may_be_interrupted(self) -> bool:
        return self.plain.may_be_interrupted()
