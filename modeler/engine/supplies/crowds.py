"""Requests. Those for the same supplies form a crowd, which has a line at each of them."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.lines.line import Line
from modeler.engine.lines.tickets import Ticket
from modeler.engine.measures import ENDLESS, capped_sum
from modeler.engine.supplies.pools import Pool
from modeler.engine.supplies.preemption import preempt_for
from modeler.engine.supplies.supply import Supply
from modeler.engine.tokens import REQUESTING, Token

if TYPE_CHECKING:
    from modeler.engine.kernel import Kernel
    from modeler.engine.supplies.demands import Market
    from modeler.engine.supplies.units import Memory, Unit

_NONE: Final[i64] = 0


@final
class Want:
    """One part of a request, without its amount: the first of `options` that can give it."""

    def __init__(self, options: list[Supply], pinned: Unit | None, banned: Unit | None, memory: Memory | None) -> None:
        self.options: Final = options
        self.pinned: Final = pinned
        self.banned: Final = banned
        self.memory: Final = memory
        self.chosen = options[0]
        """By the last test that succeeded."""

    def identity(self) -> object:
        return (tuple(self.options), self.pinned, self.banned, self.memory)


@final
class Claim:
    """A request as worked out for a token. If nothing in it varies, all tokens share one."""

    def __init__(self, crowd: Crowd, amounts: vec[i64]) -> None:
        self.crowd: Final = crowd
        self.amounts: Final = amounts
        self.first_amount: Final = amounts[0] if len(amounts) else _NONE
        self.resumption: Claim | None = None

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
class Queue(Line):
    """A crowd's line at one supply. A ticket's other need is its want `other`, which is of another supply."""

    def __init__(self, crowd: Crowd, supply: Supply, other: i64) -> None:
        super().__init__(supply.rule)
        self.crowd: Final = crowd
        self.supply: Final = supply
        self.other = other
        naming = [index for index, want in enumerate(crowd.wants) if supply in want.options]
        musts = [index for index in naming if len(crowd.wants[index].options) == 1]
        self.is_must = bool(musts)
        self.own: i64 = (musts or naming)[0]
        self.also: Final = vec[i64]((musts or naming)[1:])
        """A request may name the supply more than once."""

    def need_of(self, amounts: vec[i64]) -> i64:
        """The least that a request takes here, if it takes any."""
        need = amounts[self.own]
        for index in self.also:
            need = capped_sum(need, amounts[index]) if self.is_must else min(need, amounts[index])
        return need

    def first_startable(self) -> Ticket | None:
        if self.crowd.is_simple:
            return self.find(None, max(self.supply.room, _NONE), ENDLESS)
        crowd = self.crowd
        if crowd.leader is not None:
            return self._if_startable(crowd.leader.first())
        ticket: Ticket | None = None
        ahead = self.first
        while ahead is not None:
            # Priorities fall along the line, so nobody further on can take more than this one.
            priority = -ahead.rank if crowd.preempts else -inf
            room = max(self.supply.reach(priority, self.need_of(crowd.most)), _NONE)
            other_room = ENDLESS
            if self.other >= 0:
                other_room = max(crowd.wants[self.other].options[0].reach(priority, crowd.most[self.other]), _NONE)
            ticket = self.find(ticket, room, other_room)
            if ticket is None or self._if_startable(ticket) is not None:
                return ticket
            if not crowd.fits(None, crowd.least, priority, 0):
                return None
            ahead = ticket.next
        return None

    def _if_startable(self, ticket: Ticket | None) -> Ticket | None:
        """The ticket that its token has in this line."""
        if ticket is None:
            return None
        token = ticket.token
        claim = token.claim
        if claim is None or claim.crowd is not self.crowd or not self.crowd.can_start(token, claim):
            return None
        own = token.ticket
        while own is not None and own.line is not self:
            own = own.sibling
        return own


@final
class Crowd:
    def __init__(self, kernel: Kernel, market: Market, wants: list[Want], preempts: bool) -> None:
        self.kernel: Final = kernel
        self.market: Final = market
        self.wants: Final = vec[Want](wants)
        self.preempts = preempts
        self.has_materials = any(not isinstance(want.options[0], Pool) for want in wants)
        self.least: Final = vec[i64]([ENDLESS] * len(wants))
        self.most: Final = vec[i64]([0] * len(wants))
        """Of each want, over all that ever waited."""
        self.queues: vec[Queue] = vec[Queue]()
        self.leader: Supply | None = None
        """A supply that it must have and that enforces its order, so that only the first there can start."""
        self.is_simple = False
        """Whether a ticket's need fits is all there is to test."""
        self.needs_victims = False
        """For the request that was tested last."""
        self.has_shifts = False
        """It is, or has been, off shift."""
        self.off_shift = False
        self.off_shift_total: float = 0.0
        self.shift_changed: float = 0.0

    def open_lines(self) -> None:
        wants = self.wants
        musts = [index for index, want in enumerate(wants) if len(want.options) == 1]
        for supply in dict.fromkeys([supply for want in wants for supply in want.options]):
            others = [other for other in musts if wants[other].options[0] is not supply]
            queue = Queue(self, supply, others[0] if others else -1)
            self.queues = append(self.queues, queue)
            supply.queues.append(queue)
            supply.eager |= self.preempts or len(wants) > 1
            if supply.enforces_order and queue.is_must:
                self.leader = supply
        picky = any(want.pinned is not None or want.banned is not None for want in wants)
        self.is_simple = len(wants) == len(self.queues) == 1 and not (picky or self.preempts or self.leader)
        self.note_shift()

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

    def can_start(self, token: Token, claim: Claim) -> bool:
        """A way that preempts nobody is preferred."""
        if self.is_simple:
            return claim.first_amount <= max(self.wants[0].chosen.room, _NONE)
        self.needs_victims = not self.fits(token, claim.amounts, -inf, 0)
        return not self.needs_victims or (self.preempts and self.fits(token, claim.amounts, token.priority, 0))

    def is_contested(self) -> bool:
        """Whether others wait for its supplies and have yet to be tested."""
        return any(queue.supply.awake for queue in self.queues)

    def grant_at_once(self, token: Token, claim: Claim) -> None:
        """Straight after `can_start`."""
        self._grant(token, claim, self.kernel.next_serial(), True)

    def grant_waiting(self, token: Token, claim: Claim, requested: i64) -> None:
        if not self.is_simple:
            self.can_start(token, claim)
        self.dequeue(token)
        block = token.block
        assert block is not None
        block.spend(token)
        self._grant(token, claim, requested, False)

    def _grant(self, token: Token, claim: Claim, requested: i64, at_once: bool) -> None:
        if self.needs_victims:
            preempt_for(token, self.wants, claim.amounts)
        for index in range(len(self.wants)):
            want = self.wants[index]
            want.chosen.give(token, want, claim.amounts[index], requested, at_once)

    def enqueue(self, token: Token, claim: Claim, untested: bool) -> None:
        amounts = claim.amounts
        extra = token.extra
        interrupted = extra is not None and extra.work_left >= 0
        serial = extra.first_request if extra is not None and interrupted else self.kernel.next_serial()
        token.state = REQUESTING
        if self.has_shifts or extra is not None:
            token.extras().off_before = self._off_shift_until(self.kernel.clock)
        for queue in self.queues:
            ticket = queue.rule.issue(token, token.priority, serial)
            ticket.interrupted = interrupted
            ticket.need = queue.need_of(amounts)
            if queue.other >= 0:
                ticket.other_need = amounts[queue.other]
            if token.ticket is not None:
                ticket.sibling = token.ticket
            token.ticket = ticket
            queue.add(ticket)
            queue.supply.waiting += 1
            queue.supply.note_request(ticket.need)
            if untested:
                queue.supply.wake()
        if not self.is_simple:
            for index in range(len(amounts)):
                self.least[index] = min(self.least[index], amounts[index])
                self.most[index] = max(self.most[index], amounts[index])

    def dequeue(self, token: Token) -> None:
        """Before the token's wait is added to its times."""
        waited = self.kernel.clock - token.since
        ticket = token.ticket
        token.ticket = None
        while ticket is not None:
            queue = ticket.line
            assert isinstance(queue, Queue)
            queue.remove(ticket)
            queue.supply.waiting -= 1
            queue.supply.note_answer(ticket.need, waited)
            if queue.supply.enforces_order:
                queue.supply.grew()
            sibling = ticket.sibling
            if sibling is not None:
                ticket.sibling = None
            self.kernel.tickets.retire(ticket)
            ticket = sibling

    def note_shift(self) -> None:
        now = self.kernel.clock
        self.off_shift_total = self._off_shift_until(now)
        self.shift_changed = now
        self.off_shift = any(all(supply.is_off_shift(want) for supply in want.options) for want in self.wants)
        self.has_shifts |= self.off_shift

    def _off_shift_until(self, now: float) -> float:
        return self.off_shift_total + (now - self.shift_changed if self.off_shift else 0.0)

    def off_shift_for(self, token: Token, now: float) -> float:
        """How much of the token's present wait."""
        if not self.has_shifts:
            return 0.0
        extra = token.extra
        return self._off_shift_until(now) - (0.0 if extra is None else extra.off_before)
