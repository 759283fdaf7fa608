"""Choosing the work to interrupt when pools are short of units."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING

from librt.vecs import append, vec
from mypy_extensions import i64

from modeler.engine.queues.entries import QueueEntry
from modeler.engine.resources.pools import Pool
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.resources.supply import RequestItem


def preempt_for(token: Token, items: vec[RequestItem], amounts: vec[i64]) -> None:
    """Interrupts enough work for a request that `ResourceRequest.can_start` has accepted."""
    pools = vec[Pool]()
    required = vec[Token]()
    exempt = vec[Token]()
    for index in range(len(items)):
        item = items[index]
        pool = item.chosen
        if isinstance(pool, Pool) and amounts[index]:
            if not pool.promised:
                pools = append(pools, pool)
            pool.promised += amounts[index]
            if pool.units is not None:
                pool.promised += pool.units.unusable(item, -inf)
                if item.pinned is not None and item.pinned.holding is not None:
                    required = append(required, item.pinned.holding.holder)
                for unit in item.assigned or []:
                    if unit.holding is not None:
                        required = append(required, unit.holding.holder)
                if item.banned is not None and item.banned.pool is pool and item.banned.holding is not None:
                    exempt = append(exempt, item.banned.holding.holder)
    _interrupt(_choose(pools, token.priority, required, exempt), True)


def shed(pool: Pool) -> None:
    """Suspends work until no more units are in use than there are. Work that ends now will free its own."""
    entry = None if pool.interruptible is None else pool.interruptible.first
    while entry is not None:
        if entry.token.time == pool.kernel.now:
            pool.promised -= entry.need
        entry = entry.next
    _interrupt(_choose(vec[Pool]([pool]), inf, vec[Token](), vec[Token]()), False)


def _choose(pools: vec[Pool], priority: float, victims: vec[Token], exempt: vec[Token]) -> vec[Token]:
    """Adds victims until no pool is short, which it is while `promised` is above its room. Resets `promised`.

    Those that turn out not to be needed stay in the result, with `is_victim` cleared.
    """
    required = len(victims)
    for victim in victims:
        _count(victim, pools, True)
    for pool in pools:
        pool.candidate = None if pool.interruptible is None else pool.interruptible.first
    while (entry := _next_candidate(pools, priority, exempt)) is not None:
        victims = append(victims, entry.token)
        _count(entry.token, pools, True)
    for position in range(len(victims) - 2, required - 1, -1):
        _count(victims[position], pools, False)
        if _is_any_short(pools):
            _count(victims[position], pools, True)
    for pool in pools:
        pool.promised = 0
        pool.candidate = None
    return victims


def _next_candidate(pools: vec[Pool], priority: float, exempt: vec[Token]) -> QueueEntry | None:
    best: QueueEntry | None = None
    for pool in pools:
        entry = pool.candidate if pool.promised > pool.room else None
        while entry is not None and entry.rank < priority:
            token = entry.token
            if token.time != pool.kernel.now and not token.is_victim and not (len(exempt) and token in exempt):
                best = entry if best is None or entry.precedes(best) else best
                break
            pool.candidate = entry = entry.next
    return best


def _is_any_short(pools: vec[Pool]) -> bool:
    return any(pool.promised > pool.room for pool in pools)


def _count(token: Token, pools: vec[Pool], is_victim: bool) -> None:
    holding = None if token.is_victim == is_victim else token.holdings
    token.is_victim = is_victim
    while holding is not None and not holding.kept:
        for pool in pools:
            if pool is holding.pool and not holding.is_leaving:
                pool.promised += -holding.amount if is_victim else holding.amount
        holding = holding.next


def _interrupt(tokens: vec[Token], preempted: bool) -> None:
    for token in tokens:
        if token.is_victim and token.block is not None:
            token.is_victim = False
            token.block.interrupt(token, preempted)
