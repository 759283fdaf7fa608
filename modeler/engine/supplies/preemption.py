"""Choosing the work to interrupt when pools are short of units."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.lines.tickets import Ticket
from modeler.engine.supplies.pools import Pool
from modeler.engine.tokens import Token

if TYPE_CHECKING:
    from modeler.engine.supplies.crowds import Want


def preempt_for(token: Token, wants: list[Want], amounts: vec[i64]) -> None:
    """Frees enough for a request that `Crowd.can_start` has accepted."""
    pools: list[Pool] = []
    required: list[Token] = []
    exempt: list[Token] = []
    for index, want in enumerate(wants):
        pool = want.chosen
        if isinstance(pool, Pool) and amounts[index]:
            if pool not in pools:
                pools.append(pool)
            pool.promised += amounts[index]
            if pool.units is not None:
                pool.promised += pool.units.unusable(want, -inf)
                if want.pinned is not None and want.pinned.holder is not None:
                    required.append(want.pinned.holder)
                if want.banned is not None and want.banned.pool is pool and want.banned.holder is not None:
                    exempt.append(want.banned.holder)
    _interrupt(_choose(pools, token.priority, required, exempt), True)


def shed(pool: Pool) -> None:
    """Suspends work until no more units are in use than there are. Work that ends now will free its own."""
    ticket = None if pool.interruptible is None else pool.interruptible.first
    while ticket is not None:
        if ticket.token.time == pool.kernel.now:
            pool.promised -= ticket.need
        ticket = ticket.next
    _interrupt(_choose([pool], inf, [], []), False)


def _choose(pools: list[Pool], priority: float, victims: list[Token], exempt: list[Token]) -> list[Token]:
    """A pool is short while its `promised` is above its room. This sets each back to 0."""
    required = len(victims)
    for victim in victims:
        _count(victim, pools, -1)
    cursors: list[Ticket | None] = [None if pool.interruptible is None else pool.interruptible.first for pool in pools]
    taken = set(victims)
    while True:
        best: Ticket | None = None
        for index, pool in enumerate(pools):
            ticket = cursors[index]
            while ticket is not None and (
                ticket.token.time == pool.kernel.now or ticket.token in taken or ticket.token in exempt
            ):
                ticket = ticket.next
            cursors[index] = ticket
            is_candidate = ticket is not None and ticket.rank < priority and pool.promised > pool.room
            if ticket is not None and is_candidate and (best is None or ticket.precedes(best)):
                best = ticket
        if best is None:
            break
        victims.append(best.token)
        taken.add(best.token)
        _count(best.token, pools, -1)
    for position in range(len(victims) - 2, required - 1, -1):
        _count(victims[position], pools, 1)
        if any(pool.promised > pool.room for pool in pools):
            _count(victims[position], pools, -1)
        else:
            del victims[position]
    for pool in pools:
        pool.promised = 0
    return victims


def _count(victim: Token, pools: list[Pool], sign: i64) -> None:
    holding = victim.holdings
    while holding is not None and not holding.kept:
        if holding.pool in pools:
            holding.pool.promised += sign * holding.amount
        holding = holding.next


def _interrupt(victims: list[Token], preempted: bool) -> None:
    for victim in victims:
        if victim.block is not None and victim.slot >= 0:
            victim.block.interrupt(victim, preempted)
