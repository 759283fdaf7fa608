"""Finds the live tokens. No list of them is kept, since each is in a queue or the event list, moving or carried."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mypy_extensions import i64

from modeler.engine.blocks.activity.activity import Activity
from modeler.engine.blocks.conveyor.conveyor import Conveyor
from modeler.engine.core.block import Block
from modeler.engine.tokens.instances import drop_all
from modeler.engine.tokens.relations import id_of, members_of
from modeler.engine.tokens.token import ENDED, NO_TOKEN, REQUESTING, RIDING, SETTING_UP, WORKING, Token

if TYPE_CHECKING:
    from modeler.engine.core.kernel import Kernel
    from modeler.engine.queues.wait_queue import WaitQueue


def find_tokens(kernel: Kernel, wait_queues: list[WaitQueue], per_queue: i64, at_work: i64) -> list[Token]:
    """Returns live tokens, helpers included.

    It takes the first `per_queue` of each queue, of each batch and of those about to move, and those among `at_work`
    activations of the event list.
    """
    found: list[Token] = []
    for queue in wait_queues:
        entry = queue.first
        for _turn in range(min(per_queue, queue.size)):
            assert entry is not None
            if entry.token.entry is entry:
                found.append(entry.token)
            entry = entry.next
    for activation in kernel.event_list.entries(at_work):
        if isinstance(activation, Token):
            found.append(activation)
    leaving = kernel.leaving.first(per_queue)
    moving = leaving if kernel.moving is None else [kernel.moving, *leaving]
    found.extend(dict.fromkeys([token for token in moving if token.is_routed]))
    index = 0
    while index < len(found):
        token = found[index]
        index += 1
        if token.extra is not None:
            side_task = token.extra.side_task
            if side_task is not None and side_task.helper is token:
                client = side_task.client
                if client is not None and client.state == SETTING_UP:
                    found.append(client)
            members = members_of(token)
            if members is not None:
                found.extend(members[: min(per_queue, len(members))])
    return found


def index_holders(tokens: list[Token]) -> dict[object, list[Token]]:
    """Who holds each pool, zone and part of a subset, the places of each activity with a capacity, and each belt."""
    index: dict[object, list[Token]] = {}
    for token in tokens:
        block, holding, membership = token.block, token.holdings, token.memberships
        is_limited = isinstance(block, Conveyor) or (isinstance(block, Activity) and block.capacity is not None)
        if is_limited and REQUESTING <= token.state <= WORKING:
            _enter(index, block, token)
        while holding is not None:
            if holding.amount:
                _enter(index, holding.pool, token)
            holding = holding.next
        while membership is not None:
            _enter(index, membership.zone, token)
            for part in membership.parts():
                _enter(index, part, token)
                if part.index:
                    _enter(index, part.whole, token)
            membership = membership.next
    # Where a token lies in the event list depends on how the run was sliced, and no answer should.
    for holders in index.values():
        holders.sort(key=id_of)
    return index


def _enter(index: dict[object, list[Token]], held: object, token: Token) -> None:
    holders = index.get(held)
    if holders is None:
        index[held] = [token]
    elif holders[-1] is not token:
        holders.append(token)


def find_token(tokens: list[Token], number: i64) -> Token | None:
    for token in tokens:
        if token.id == number:
            return token
    return None


def count_waiting(tokens: list[Token]) -> dict[Block, int]:
    counts: dict[Block, int] = {}
    for token in tokens:
        if token.state <= RIDING and token.block is not None:
            counts[token.block] = counts.get(token.block, 0) + 1
    return counts


def unlink_all(tokens: list[Token]) -> None:
    """Breaks every link, one at a time: a long chain that was freed at once would overflow the stack."""
    for token in tokens:
        entry, relations = token.entry, token.relations()
        while entry is not None:
            entry.leave_queue()
            entry = entry.sibling
        while token.holdings is not None:
            token.holdings.entry = None
            token.holdings.holder = NO_TOKEN
            token.holdings = token.holdings.next
        while token.memberships is not None:
            token.memberships.timer = None
            token.memberships = token.memberships.next
        cases = [] if relations is None or relations.case is None else [relations.case]
        while cases:
            case = cases.pop()
            cases += [merged.case for merged in case.merged or []]
            case.merged = None
        if token.extra is not None and token.extra.listeners is not None:
            drop_all(token.extra.listeners)
        call = None if relations is None else relations.call
        while call is not None and call.instance is not None:
            call.instance.close()
            call = call.outer
        family = None if relations is None else relations.family
        while family is not None:
            family.parts.items.clear()
            family = family.detach()
        if token.state != ENDED:
            token.unlink()
