"""What the diagram shows of a run: some of the tokens at each block, and how full things are."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from modeler.debugger.playback import Playback
from modeler.engine.core.block import Block
from modeler.engine.tokens.relations import members_of
from modeler.engine.tokens.token import AWAITING_OUTPUT, CARRIED, PAUSED, RIDING, WORKING, Token

MOST_QUEUED, MOST_INSIDE = 8, 12
"""How many of a block's waiting tokens get markers, and how many of its others. So does the chosen one."""
_MOST_AT_WORK = 1000
_MOST_MEMBERS = 20
_MOST_RIDING = 32


class TokenMarker(NamedTuple):
    """What the diagram needs to draw one token."""

    token: int
    state: int
    progress: float
    """The share of the token's work that is done, or of a conveyor that it has ridden, from 0 to 1."""
    label: object
    """The value by which tokens are coloured."""
    is_batch: bool
    is_marked: bool
    is_suspended: bool
    is_off_shift: bool = False
    """Whether it is paused for units that are off shift, rather than stopped."""


@dataclass
class BlockOccupancy:
    """The tokens at one block. The counts are exact, and the lists may be only the first few."""

    queue: list[TokenMarker] = field(default_factory=list)
    inside: list[TokenMarker] = field(default_factory=list)
    waiting: int = 0
    busy: int = 0
    done: int = 0


def occupancies(
    playback: Playback,
    ids: Collection[str],
    label: str | None,
    marked: Collection[str],
    chosen: int | None = None,
    copy: int | None = None,
) -> dict[str, BlockOccupancy]:
    """The occupancy of each block and timed flow with one of these ids.

    `marked` names zones and resources, whose tokens stand out. In a process with copies it is that of `copy`, or else
    of all together.
    """
    view = playback.view
    found: dict[Block | None, list[Token]] = defaultdict(list)
    for token in playback.paused.some_tokens(MOST_QUEUED, _MOST_AT_WORK):
        if token.state != CARRIED and token.id:
            found[token.block].append(token)
    if chosen and (own := playback.token(chosen)) and own.state != CARRIED and own not in found[own.block]:
        found[own.block].append(own)
    marker = marking(playback, label, marked)
    result = {}
    for key in ids:
        if blocks := view.blocks_for(key, copy):
            waiting, busy, done = map(sum, zip(*map(view.counts_at, blocks), strict=True))
            occupancy = result[key] = BlockOccupancy([], [], waiting, busy, done)
            riders = [rider for block in blocks for rider in view.riders(block, playback.time, _MOST_RIDING)]
            inside = []
            for token in (token for block in blocks for token in found.get(block, ())):
                if riders and token.state in (RIDING, AWAITING_OUTPUT):
                    if token.id == chosen and all(rider.token is not token for rider in riders):
                        riders.append(view.rider(token, playback.time))
                    continue
                if token.awaits_start():
                    occupancy.queue.append(marker(token))
                    continue
                inside.append(token)
                if token.extra and token.extra.gathered:
                    occupancy.busy -= len(token.extra.gathered) - 1  # A batch is one marker.
            inside.sort(key=attrgetter("id"))
            occupancy.inside += (
                marker(each) for at, each in enumerate(inside) if at < MOST_INSIDE or each.id == chosen
            )
            occupancy.inside += (
                marker(each.token)._replace(state=RIDING if each.is_moving else AWAITING_OUTPUT, progress=each.share)
                for each in riders
            )
            occupancy.inside.sort()
    return result


def marking(playback: Playback, label: str | None, marked: Collection[str] = ()) -> Callable[[Token], TokenMarker]:
    """A function that gives a token's marker now. The tokens of the `marked` zones and resources stand out."""
    view, now = playback.view, int(playback.simulation.now(playback.time))
    marked = {own for name in marked for own in view.copies.names.get(name, [name])}
    colour = view.label(label or "")

    def marker(token: Token) -> TokenMarker:
        state, since = token.state, int(token.since)
        progress = (now - since) / (int(token.time) - since or 1) if state == WORKING else 0.0
        is_batch = token.extra is not None and bool(members_of(token))
        is_marked = bool(marked) and _holds_any(token, marked)
        value, is_off_shift = colour and colour.find(token), state == PAUSED and token.extras().is_off_shift
        return TokenMarker(token.id, state, progress, value, is_batch, is_marked, token.is_interrupted(), is_off_shift)

    return marker


def _holds_any(token: Token, names: Collection[str]) -> bool:
    """Whether the token, or one of the first members of each batch within it, holds such a zone or resource."""
    pending = [token]
    while pending:
        token = pending.pop()
        membership, holding = token.memberships, token.holdings
        while membership and membership.zone.name not in names:
            membership = membership.next
        while holding and holding.pool.resource not in names:
            holding = holding.next
        if membership or holding:
            return True
        pending += (members_of(token) or [])[:_MOST_MEMBERS]
    return False
