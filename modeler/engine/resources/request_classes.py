"""Requests. Those for the same supplies form a crowd, which has a line at each of them."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.core.fixed_point import ENDLESS, capped_sum
from modeler.engine.resources.pools import Pool
from modeler.engine.resources.preemption import preempt_for
from modeler.engine.resources.request_queues import Queue
from modeler.engine.resources.supply import Want
from modeler.engine.tokens.token import REQUESTING, Token

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel
    from modeler.engine.resources.request_templates import Market


@final
class Claim:
    """A request as worked out for a token. If nothing in it varies, all tokens share one."""

    def __init__(self, crowd: Crowd, amounts: vec[i64]) -> None:
        self.is_simple: Final = crowd.is_simple
        self.supply: Final = crowd.wants[0].options[0]
        self.want: Final = crowd.wants[0]
        self.first_amount: Final = amounts[0]
        """This, `want` and `supply` are the first of each."""
        self.crowd: Final = crowd
        self.amounts: Final = amounts
        self.resumption: Claim | None = None

    def can_start(self, token: Token) -> bool:
        """A way that preempts nobody is preferred."""
        if self.is_simple:
            return self.first_amount <= self.supply.room or not self.first_amount
        return self.crowd.find_a_way(token, self.amounts)

    def submit(self, token: Token, at_once: bool) -> bool:
        """Returns whether it was granted. Unless `at_once`, others are yet to be tested, so it takes its turn."""
        if at_once and self.can_start(token):
            self._grant(token, self.supply.kernel.next_serial(), True)
            return True
        self.crowd.enqueue(token, self, not at_once)
        return False

    def grant_waiting(self, token: Token, requested: i64) -> None:
        if not self.crowd.is_rigid:
            self.can_start(token)
        self.crowd.dequeue(token)
        self.crowd.spend_for(token, token)
        token.lap(self.supply.kernel.clock)
        self._grant(token, requested, False)

    def _grant(self, token: Token, requested: i64, at_once: bool) -> None:
        """Straight after `can_start`."""
        if self.is_simple:
            self.supply.give(token, self.want, self.first_amount, requested, at_once)
            return
        if self.crowd.needs_victims:
            preempt_for(token, self.crowd.wants, self.amounts)
        for index in range(len(self.amounts)):
            want = self.crowd.wants[index]
            want.chosen.give(token, want, self.amounts[index], requested, at_once)

    def for_resumption(self) -> Claim:
        """Interrupted work keeps its materials."""
        crowd = self.crowd
        if not crowd.has_materials:
            return self
        if self.resumption is None:
            kept = [index for index, want in enumerate(crowd.wants) if isinstance(want.options[0], Pool)]
            smaller = crowd.market.crowd([crowd.wants[index] for index in kept], crowd.preempts)
            self.resumption = Claim(smaller, vec[i64]([self.amounts[index] for index in kept]))
        return self.resumption


@final
class Crowd:
    queue: Final[Queue]
    """The first of `queues`."""

    def __init__(self, kernel: Kernel, market: Market, wants: list[Want], preempts: bool) -> None:
        self.is_rigid = False
        """Each want has a supply of its own, and whether the amounts fit is all there is to test."""
        self.is_simple = False
        """It is rigid, and has one want."""
        self.has_shifts = False
        """It is, or has been, off shift."""
        self.off_shift = False
        self.preempts = preempts
        self.needs_victims = False
        """For the request that was tested last."""
        self.has_materials = any(not isinstance(want.options[0], Pool) for want in wants)
        self.kernel: Final = kernel
        self.market: Final = market
        self.wants: Final = vec[Want](wants)
        self.least: Final = vec[i64]([ENDLESS] * len(wants))
        self.most: Final = vec[i64]([0] * len(wants))
        """Of each want, over all that ever waited."""
        self.off_shift_total: float = 0.0
        self.shift_changed: float = 0.0
        self.queues: Final = self._open_queues()
        self.queue = self.queues[0]
        leaders = [queue.supply for queue in self.queues if queue.supply.enforces_order and queue.is_must]
        self.leader: Final = leaders[-1] if leaders else None
        """A supply that it must have and that enforces its order, so that only the first there can start."""
        picky = any(want.pinned is not None or want.banned is not None for want in wants)
        apart = len(wants) == len(self.queues) and all(len(want.options) == 1 for want in wants)
        self.is_rigid = apart and not (picky or preempts or leaders)
        self.is_simple = self.is_rigid and len(wants) == 1
        self.queue.is_simple = self.is_simple
        self.note_shift()

    def _open_queues(self) -> vec[Queue]:
        wants, queues = self.wants, vec[Queue]()
        musts = [index for index, want in enumerate(wants) if len(want.options) == 1]
        for supply in dict.fromkeys([supply for want in wants for supply in want.options]):
            others = [other for other in musts if wants[other].options[0] is not supply]
            queue = Queue(self, supply, others[0] if others else -1)
            queues = append(queues, queue)
            supply.open(queue)
            supply.eager |= self.preempts or len(wants) > 1
        return queues

    def fits(self, token: Token | None, amounts: vec[i64], priority: float, index: i64) -> bool:
        """Whether the wants from `index` on can all be met. Without a token, the order of queues is ignored."""
        if index == len(amounts):
            return True
        want = self.wants[index]
        for supply in want.options:
            before = supply.promised
            total = capped_sum(before, amounts[index]) if before else amounts[index]
            if amounts[index] and not supply.can_give(want, total, priority):
                continue
            if supply.enforces_order and token is not None and not supply.is_turn_of(token):
                continue
            supply.promised = total
            rest_fits = self.fits(token, amounts, priority, index + 1)
            supply.promised = before
            if rest_fits:
                want.chosen = supply
                return True
        return False

    def find_a_way(self, token: Token, amounts: vec[i64]) -> bool:
        if self.is_rigid:
            for index in range(len(amounts)):
                if amounts[index] > self.wants[index].chosen.room and amounts[index]:
                    return False
            return True
        self.needs_victims = not self.fits(token, amounts, -inf, 0)
        return not self.needs_victims or (self.preempts and self.fits(token, amounts, token.priority, 0))

    def is_contested(self) -> bool:
        """Whether others wait for its supplies and have yet to be tested."""
        return any(queue.supply.awake for queue in self.queues)

    def enqueue(self, token: Token, claim: Claim, untested: bool) -> None:
        interrupted = token.is_interrupted()
        serial = token.extras().first_request if interrupted else self.kernel.next_serial()
        token.state = REQUESTING
        if self.has_shifts or token.extra is not None:
            token.extras().off_before = self._off_shift_until(self.kernel.clock)
        own = self.queue.rule.stamp(token, token.priority, serial)
        self.queue.join(own, claim, interrupted, untested)
        if self.is_simple:
            return
        for index in range(1, len(self.queues)):
            ticket = self.queues[index].rule.issue(token, token.priority, serial)
            ticket.sibling, own.sibling = own.sibling, ticket
            self.queues[index].join(ticket, claim, interrupted, untested)
        for index in range(len(claim.amounts)):
            amount = claim.amounts[index]
            if amount < self.least[index]:
                self.least[index] = amount
            if amount > self.most[index]:
                self.most[index] = amount

    def dequeue(self, token: Token) -> None:
        """Before the token's wait is added to its times."""
        waited = self.kernel.clock - token.since
        assert token.ticket is not None
        while token.ticket.sibling is not None:
            ticket = token.ticket.drop_sibling()
            assert isinstance(ticket.line, Queue)
            ticket.line.leave(ticket, waited)
            self.kernel.tickets.retire(ticket)
        self.queue.leave(token.ticket, waited)
        token.ticket.expire()

    def withdraw(self, token: Token) -> None:
        """As `dequeue`, for one that goes without. The next in line may outrank it."""
        self.dequeue(token)
        if self.kernel.contest.awake and self.is_simple:
            self.queue.supply.wake()

    def note_shift(self) -> None:
        now = self.kernel.clock
        self.off_shift_total = self._off_shift_until(now)
        self.shift_changed = now
        self.off_shift = any(want.is_off_shift() for want in self.wants)
        self.has_shifts |= self.off_shift

    def _off_shift_until(self, now: float) -> float:
        return self.off_shift_total + (now - self.shift_changed if self.off_shift else 0.0)

    def spend_for(self, receiver: Token, token: Token) -> None:
        """As `Block.spend_for`, for a token that waits here."""
        waited = self.kernel.clock - token.since
        if self.has_shifts:
            before = 0.0 if token.extra is None else token.extra.off_before
            off_shift = self._off_shift_until(self.kernel.clock) - before
            receiver.inactive += off_shift
            waited -= off_shift
        receiver.resource_wait += waited
