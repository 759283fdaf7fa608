"""The line in which one kind of request waits at one supply."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.core.fixed_point import ENDLESS, capped_sum
from modeler.engine.queues.entries import Ticket
from modeler.engine.queues.wait_queue import Line

if TYPE_CHECKING:
    from modeler.engine.resources.request_classes import Claim, Crowd
    from modeler.engine.resources.supply import Supply

_NONE: Final[i64] = 0


@final
class Queue(Line):
    """A crowd's line at one supply. A ticket's other need is its want `other`, which is of another supply."""

    def __init__(self, crowd: Crowd, supply: Supply, other: i64) -> None:
        super().__init__(supply.rule)
        self.supply: Final = supply
        self.is_simple = False
        """As its crowd."""
        self.is_listed = False
        """Among the supply's `hopeful`."""
        self.least_need: i64 = ENDLESS
        """Of all that ever waited."""
        self.crowd: Final = crowd
        self.other = other
        naming = [index for index, want in enumerate(crowd.wants) if supply in want.options]
        musts = [index for index in naming if len(crowd.wants[index].options) == 1]
        self.is_must = bool(musts)
        self.own: i64 = (musts or naming)[0]
        self.also: Final = vec[i64]((musts or naming)[1:])
        """A request may name the supply more than once."""
        self.pinned: Final = None if crowd.preempts else crowd.wants[self.own].pinned
        if self.pinned is not None:
            self.pinned.queues = append(self.pinned.queues, self)

    def is_hopeless(self) -> bool:
        """Until someone joins it, or the unit that all in it wait for is idle. `give_hope` is called then."""
        if self.first is None:
            return True
        return self.pinned is not None and self.crowd.least[self.own] > 0 and not self.pinned.is_idle()

    def give_hope(self) -> None:
        if not self.is_listed:
            self.is_listed = True
            self.supply.hopeful.add(self)

    def need_of(self, amounts: vec[i64]) -> i64:
        """The least that a request takes here, if it takes any."""
        need = amounts[self.own]
        for index in self.also:
            need = capped_sum(need, amounts[index]) if self.is_must else min(need, amounts[index])
        return need

    def join(self, ticket: Ticket, claim: Claim, interrupted: bool, untested: bool) -> None:
        ticket.interrupted = interrupted
        if self.is_simple:
            ticket.need = claim.first_amount
        else:
            ticket.need = self.need_of(claim.amounts)
            ticket.other_need = _NONE if self.other < 0 else claim.amounts[self.other]
        if ticket.need < self.least_need:
            self.least_need = ticket.need
        self.add(ticket)
        self.give_hope()
        self.supply.waiting += 1
        self.supply.note_request(ticket.need)
        if untested:
            self.supply.wake()

    def leave(self, ticket: Ticket, waited: float) -> None:
        self.remove(ticket)
        self.supply.waiting -= 1
        self.supply.note_answer(ticket.need, waited)
        if self.supply.enforces_order:
            self.supply.grew()

    def first_startable(self) -> Ticket | None:
        if not self.is_simple:
            return self._search()
        if self.first is None or self.first.need <= self.supply.room:
            return self.first
        room = max(self.supply.room, _NONE)
        return None if room < self.least_need else self.find(None, room, ENDLESS)

    def _search(self) -> Ticket | None:
        crowd = self.crowd
        if crowd.is_rigid and len(crowd.wants) == 2:
            return self.find(None, max(self.supply.room, _NONE), max(crowd.wants[self.other].chosen.room, _NONE))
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
        if token.claim is None or token.claim.crowd is not self.crowd or not token.claim.can_start(token):
            return None
        own = token.ticket
        while own is not None and own.line is not self:
            own = own.sibling
        return own
