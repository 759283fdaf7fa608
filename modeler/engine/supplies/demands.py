"""What a block asks for, and how that becomes one token's claim."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.evaluation.values import describe
from modeler.engine.supplies.crowds import Claim, Crowd, Want
from modeler.engine.supplies.materials import Material, Storage
from modeler.engine.supplies.pools import Pool
from modeler.engine.supplies.supply import Supply
from modeler.engine.tokens import Token

if TYPE_CHECKING:
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.kernel import Kernel
    from modeler.engine.supplies.units import Memory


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
            own_wants = [Want(want.options, want.pinned, want.banned, want.memory) for want in wants]
            crowd = self.crowds[identity] = Crowd(self.kernel, self, own_wants, preempts)
            crowd.open_lines()
        return crowd


@final
class Choice:
    """Which pools a request names: fixed ones, or the one of `by_name` that a formula picks."""

    def __init__(self, pools: list[Pool], formula: Formula | None, by_name: dict[str, Pool]) -> None:
        self.pools: Final = pools
        self.formula: Final = formula
        self.by_name: Final = by_name

    def pools_for(self, token: Token) -> list[Pool]:
        if self.formula is None:
            return self.pools
        name = self.formula.value(token)
        if not isinstance(name, str) or name not in self.by_name:
            raise self.formula.error(f"It gives {describe(name)}, which is not the name of a resource.", token)
        return [self.by_name[name]]


class Need:
    def __init__(self, amount: Formula) -> None:
        self.amount: Final = amount
        self.varies = False
        """Its want depends on the token."""

    def want_for(self, token: Token) -> Want:
        raise NotImplementedError

    def may_be_interrupted(self) -> bool:
        return False


@final
class MaterialNeed(Need):
    def __init__(self, amount: Formula, supply: Material | Storage) -> None:
        super().__init__(amount)
        self.supply: Final[Supply] = supply

    def want_for(self, token: Token) -> Want:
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

    def want_for(self, token: Token) -> Want:
        banned = None if self.different is None else self.different.recall(token)
        pinned = None if self.same is None else self.same.recall(token)
        if pinned is not None:
            return Want([pinned.pool], pinned, None, self.memory)
        options: list[Supply] = list(self.choice.pools_for(token))
        if not options and self.same is not None:
            raise self.amount.error(f'The token has used no unit as "{self.same.name.name}".', token)
        return Want(options, None, banned, self.memory)

    def may_be_interrupted(self) -> bool:
        return self.varies or any(pool.interruptible is not None for pool in self.choice.pools)


@final
class Demand:
    def __init__(self, market: Market, needs: list[Need], preempt: Formula) -> None:
        self.market: Final = market
        self.needs: Final = needs
        self.preempt: Final = preempt
        self.same_wants = not any(need.varies for need in needs)
        self.is_fixed: Final = self.same_wants and all(need.amount.fixed for need in needs)
        self.polite: Claim | None = None
        self.preempting: Claim | None = None
        """The latest claims, of which the next can use whatever doesn't vary."""

    def may_be_interrupted(self) -> bool:
        return any(need.may_be_interrupted() for need in self.needs)

    def reads_token(self) -> bool:
        return not (self.is_fixed and self.preempt.fixed)

    def claim_for(self, token: Token) -> Claim:
        preempts = self.preempt.holds(token)
        latest = self.preempting if preempts else self.polite
        if latest is not None and self.is_fixed:
            return latest
        if latest is not None and self.same_wants:
            crowd = latest.crowd
        else:
            crowd = self.market.crowd([need.want_for(token) for need in self.needs], preempts)
        amounts = vec[i64](capacity=len(self.needs))
        for need in self.needs:
            amounts = append(amounts, need.amount.amount(token))
        claim = Claim(crowd, amounts)
        if preempts:
            self.preempting = claim
        else:
            self.polite = claim
        return claim

    def can_grant(self, token: Token) -> bool:
        """Leaves the claim with the token, so that `request` doesn't work it out again."""
        token.claim = claim = self.claim_for(token)
        return not claim.crowd.is_contested() and claim.crowd.can_start(token, claim)

    def request(self, token: Token, at_once: bool) -> bool:
        """Returns whether it was granted. Unless `at_once`, others are yet to be tested, so it takes its turn."""
        claim = token.claim
        if claim is None:
            token.claim = claim = self.claim_for(token)
        if (at_once or not self.needs) and claim.crowd.can_start(token, claim):
            claim.crowd.grant_at_once(token, claim)
            return True
        claim.crowd.enqueue(token, claim, not at_once)
        return False
