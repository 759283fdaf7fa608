"""What a block asks for, and how that becomes one token's claim."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.evaluation.numbering import Numbering
from modeler.engine.evaluation.values import describe
from modeler.engine.supplies.crowds import Claim, Crowd
from modeler.engine.supplies.materials import Material, Storage
from modeler.engine.supplies.pools import Pool
from modeler.engine.supplies.supply import Supply, Want
from modeler.engine.tokens import Token

if TYPE_CHECKING:
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.kernel import Kernel
    from modeler.engine.supplies.units import Memory, Unit

_VARIANTS: Final = 1 << 52


@final
class Market:
    """All crowds of a run."""

    def __init__(self, kernel: Kernel) -> None:
        self.kernel: Final = kernel
        self.crowds: Final[dict[object, Crowd]] = {}

    def crowd(self, wants: list[Want], preempts: bool) -> Crowd:
        identity = (preempts, *[want.identity() for want in wants])
        crowd = self.crowds.get(identity)
        if crowd is None:
            own_wants = [Want(list(want.options), want.pinned, want.banned, want.memory) for want in wants]
            crowd = self.crowds[identity] = Crowd(self.kernel, self, own_wants, preempts)
        return crowd


@final
class Choice:
    """Which pools a request names: fixed ones, or the one of `by_name` that a formula picks."""

    def __init__(self, pools: list[Pool], formula: Formula | None, by_name: dict[str, Pool]) -> None:
        self.pools: Final = pools
        self.formula: Final = formula
        self.names: Final = Numbering(list(by_name))
        self.named: Final = [[pool] for pool in by_name.values()]

    def pick(self, token: Token) -> i64:
        """-1 for the fixed pools."""
        if self.formula is None:
            return -1
        name = self.formula.value(token)
        number = self.names.find(name)
        if number < 0:
            raise self.formula.error(f"It gives {describe(name)}, which is not the name of a resource.", token)
        return number

    def pools_of(self, picked: i64) -> list[Pool]:
        return self.pools if picked < 0 else self.named[picked]


class Need:
    def __init__(self, amount: Formula) -> None:
        self.amount: Final = amount
        self.varies = False
        """Its want depends on the token."""

    def choose(self, token: Token) -> i64:
        """Settles `want` for this token. Returns a number, below `_VARIANTS`, that tells the possible wants apart."""
        return 0

    def want(self) -> Want:
        raise NotImplementedError

    def may_be_interrupted(self) -> bool:
        return False


@final
class MaterialNeed(Need):
    def __init__(self, amount: Formula, supply: Material | Storage) -> None:
        super().__init__(amount)
        self.supply: Final[Supply] = supply

    def want(self) -> Want:
        return Want([self.supply], None, None, None)


@final
class ResourceNeed(Need):
    def __init__(
        self, units: Formula, choice: Choice, memory: Memory | None, same: Memory | None, different: Memory | None
    ) -> None:
        super().__init__(units)
        self.choice: Final = choice
        self.memory: Final = memory
        self.same: Final = same
        self.different: Final = different
        self.varies = choice.formula is not None or same is not None or different is not None
        self.picked: i64 = -1
        self.pinned: Unit | None = None
        self.banned: Unit | None = None

    def choose(self, token: Token) -> i64:
        self.pinned = None if self.same is None else self.same.recall(token)
        if self.pinned is not None:
            return 2 * self.pinned.number + 1
        self.banned = None if self.different is None else self.different.recall(token)
        self.picked = self.choice.pick(token)
        if self.same is not None and not self.choice.pools_of(self.picked):
            raise self.amount.error(f'The token has used no unit as "{self.same.name.name}".', token)
        banned = i64(0) if self.banned is None else self.banned.number + 1
        return 2 * (banned * (len(self.choice.named) + 1) + self.picked + 1)

    def want(self) -> Want:
        if self.pinned is not None:
            return Want([self.pinned.pool], self.pinned, None, self.memory)
        return Want(list(self.choice.pools_of(self.picked)), None, self.banned, self.memory)

    def may_be_interrupted(self) -> bool:
        return self.varies or any(pool.interruptible is not None for pool in self.choice.pools)


@final
class Demand:
    def __init__(self, market: Market, needs: list[Need], preempt: Formula) -> None:
        self.usual: Claim | None = None
        """That of all tokens, if nothing varies."""
        self.market: Final = market
        self.needs: Final = vec[Need](needs)
        self.has_needs = bool(needs)
        self.preempt: Final = preempt
        self.same_wants = not any(need.varies for need in needs)
        self.same_amounts = all(need.amount.fixed for need in needs)
        self.claims = vec[Claim | None]([None, None])
        """The first of each variant, of which the others can use the crowd, if not all."""
        self.variants: Final[dict[int, int]] = {}
        """Numbers the sets of wants as they turn up."""

    def may_be_interrupted(self) -> bool:
        return any(need.may_be_interrupted() for need in self.needs)

    def reads_token(self) -> bool:
        return not (self.same_wants and self.same_amounts and self.preempt.fixed)

    def _work_out(self, token: Token) -> Claim:
        preempts = self.preempt.holds(token)
        place = i64(preempts) if self.same_wants else 2 * self._variant_for(token) + i64(preempts)
        first = self.claims[place]
        if first is not None:
            return first if self.same_amounts else Claim(first.crowd, self._amounts(token))
        crowd = self.market.crowd([need.want() for need in self.needs], preempts)
        self.claims[place] = claim = Claim(crowd, self._amounts(token))
        self.usual = None if self.reads_token() else claim
        return claim

    def _variant_for(self, token: Token) -> i64:
        key = 0
        for need in self.needs:
            if need.varies:
                key = key * _VARIANTS + int(need.choose(token))
        variant = self.variants.get(key)
        if variant is None:
            variant = self.variants[key] = len(self.variants)
            self.claims = append(append(self.claims, None), None)
        return variant

    def _amounts(self, token: Token) -> vec[i64]:
        amounts = vec[i64](capacity=len(self.needs))
        for need in self.needs:
            amounts = append(amounts, need.amount.amount(token))
        return amounts

    def can_grant(self, token: Token) -> bool:
        """Leaves the claim with the token, so that `request` doesn't work it out again."""
        token.claim = claim = self._work_out(token) if self.usual is None else self.usual
        return not claim.crowd.is_contested() and claim.can_start(token)

    def request(self, token: Token, at_once: bool) -> bool:
        """As `Claim.submit`. There must be needs."""
        if token.claim is None:
            token.claim = self._work_out(token) if self.usual is None else self.usual
        return token.claim.submit(token, at_once)
