"""The parts of what a block asks for: resources, materials, and room for what it produces."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.core.fixed_point import capped_sum
from modeler.engine.resources.materials import Material, Storage
from modeler.engine.resources.pools import Pool
from modeler.engine.resources.supply import RequestItem, Supply
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.evaluation.computed_names import NameChoice
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.resources.unit_memory import UnitMemory
    from modeler.engine.resources.units import Unit

VARIANTS: Final = 1 << 52
_MOST_CHOICES: Final = 1 << 26


@final
class PoolChoice:
    """The pools that a request names: fixed ones, or those of `named` that a computed name picks."""

    def __init__(self, pools: list[Pool], name: NameChoice | None, named: list[Pool]) -> None:
        self.pools: Final = pools
        self.name: Final = name
        self.named: Final = [[pool] for pool in named]
        """Each pool alone, and then the lists of them that the name has given."""

    def pick(self, token: Token) -> i64:
        """Returns the index in `named` of the pools for this token, or -1 if the pools are fixed."""
        if self.name is None:
            return -1
        picked = self.name.pick(token)
        if picked == len(self.named) and self.name.lists is not None:
            self.named.append([self.named[place][0] for place in next(reversed(self.name.lists))])
        return picked

    def pools_of(self, picked: i64) -> list[Pool]:
        return self.pools if picked < 0 else self.named[picked]


class ItemTemplate:
    """One resource or material that a block asks for, from which a token's request item and amount are made."""

    def __init__(self, amount: Formula) -> None:
        self.amount: Final = amount
        self.varies = False
        """Whether the request item depends on the token."""

    def add_amount(self, amounts: vec[i64], token: Token) -> vec[i64]:
        """Appends this item's amount to the amounts of the items before it, and returns them all."""
        return append(amounts, self.amount.amount(token))

    def choose(self, token: Token) -> i64:
        """Settles `item` for this token. Returns a number, below `VARIANTS`, that tells the possible items apart."""
        return 0

    def item(self) -> RequestItem:
        raise NotImplementedError

    def may_be_interrupted(self) -> bool:
        return False


class MaterialItem(ItemTemplate):
    """An item template for a quantity of a material, or of room to store it."""

    def __init__(self, amount: Formula, supply: Supply) -> None:
        super().__init__(amount)
        self.supply = supply

    def item(self) -> RequestItem:
        return RequestItem([self.supply], None, None, None)


@final
class NamedMaterialItem(MaterialItem):
    """An item template for a material, or for room to store it, whose name is worked out for each token."""

    def __init__(self, amount: Formula, name: NameChoice, supplies: list[Supply]) -> None:
        super().__init__(amount, supplies[0])
        self.name: Final = name
        self.supplies: Final = supplies
        self.varies = True

    def choose(self, token: Token) -> i64:
        picked = self.name.pick(token)
        self.supply = self.supplies[picked]
        return picked


def material_item(amount: Formula, name: NameChoice, supplies: list[Supply]) -> MaterialItem:
    return MaterialItem(amount, supplies[0]) if name.formula is None else NamedMaterialItem(amount, name, supplies)


@final
class TurnoverItem(ItemTemplate):
    """An item template for the storage room that a request frees by consuming a material that it also produces.

    That much is taken off the room that an earlier item, at `place`, asks for.
    """

    def __init__(self, nothing: Formula, earlier: list[ItemTemplate], place: int) -> None:
        super().__init__(nothing)
        self.earlier: Final = earlier
        self.place: Final = place

    def _material(self) -> Material:
        room = self.earlier[self.place]
        assert isinstance(room, MaterialItem) and isinstance(room.supply, Storage)
        return room.supply.material

    def item(self) -> RequestItem:
        return RequestItem([self._material().turnover], None, None, None)

    def add_amount(self, amounts: vec[i64], token: Token) -> vec[i64]:
        material = self._material()
        freed: i64 = 0
        for place, other in enumerate(self.earlier):
            if isinstance(other, MaterialItem) and other.supply is material:
                freed = capped_sum(freed, amounts[place])
            elif isinstance(other, TurnoverItem) and other._material() is material:
                freed -= amounts[place]
        kept = min(amounts[self.place], freed)
        amounts[self.place] -= kept
        return append(amounts, kept)


def with_turnovers(items: list[ItemTemplate], nothing: Formula) -> list[ItemTemplate]:
    """The items, and a `TurnoverItem` for each one of storage room whose material may be consumed too."""
    whole = list(items)
    consumed = {supply for item in items for supply in _possible_supplies(item)}
    for place, item in enumerate(items):
        if any(isinstance(each, Storage) and each.material in consumed for each in _possible_supplies(item)):
            whole.append(TurnoverItem(nothing, list(whole), place))
    return whole


def _possible_supplies(item: ItemTemplate) -> list[Supply]:
    if isinstance(item, NamedMaterialItem):
        return item.supplies
    return [item.supply] if isinstance(item, MaterialItem) else []


@final
class ResourceItem(ItemTemplate):
    """An item template for units of a resource, perhaps the same unit as before or a different one."""

    def __init__(
        self,
        units: Formula,
        choice: PoolChoice,
        memory: UnitMemory | None,
        same: UnitMemory | None,
        different: UnitMemory | None,
    ) -> None:
        super().__init__(units)
        self.choice: Final = choice
        self.memory: Final = memory
        self.same: Final = same
        self.different: Final = different
        self.varies = choice.name is not None or same is not None or different is not None
        self.picked: i64 = -1
        self.pinned: Unit | None = None
        self.banned: Unit | None = None

    def choose(self, token: Token) -> i64:
        self.picked = self.choice.pick(token)
        pools = self.choice.pools_of(self.picked)
        if self.same is not None:
            is_per_resource = self.picked >= 0 or self.memory is not None
            self.pinned = self.same.recall_among(token, pools) if is_per_resource else self.same.recall(token)
        if self.pinned is not None:
            return 2 * self.pinned.number + 1
        self.banned = None if self.different is None else self.different.recall_among(token, pools)
        if self.same is not None and not pools:
            raise self.amount.error(f'The token has used no unit as "{self.same.name.name}".', token)
        banned = i64(0) if self.banned is None else self.banned.number + 1
        return 2 * (banned * _MOST_CHOICES + self.picked + 1)

    def item(self) -> RequestItem:
        if self.pinned is not None:
            return RequestItem([self.pinned.pool], self.pinned, None, self.memory)
        return RequestItem(list(self.choice.pools_of(self.picked)), None, self.banned, self.memory)

    def may_be_interrupted(self) -> bool:
        return self.varies or any(pool.interruptible is not None for pool in self.choice.pools)
