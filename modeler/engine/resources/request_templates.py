"""What a block asks for, and how that becomes one token's claim."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.resources.item_templates import VARIANTS, Need
from modeler.engine.resources.request_classes import Claim, Crowd
from modeler.engine.resources.supply import Want
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel
    from modeler.engine.evaluation.formula import Formula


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
                key = key * VARIANTS + int(need.choose(token))
        variant = self.variants.get(key)
        if variant is None:
            variant = self.variants[key] = len(self.variants)
            self.claims = append(append(self.claims, None), None)
        return variant

    def _amounts(self, token: Token) -> vec[i64]:
        amounts = vec[i64](capacity=len(self.needs))
        for need in self.needs:
            amounts = need.add_amount(amounts, token)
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
