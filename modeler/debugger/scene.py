"""What the diagram shows of a run: some of the tokens at each block, and how full things are."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from modeler.debugger.playback import Playback
from modeler.engine.blocks.activity.activity import Activity
from modeler.engine.blocks.base import Instant, Station
from modeler.engine.blocks.subprocess import Subprocess
from modeler.engine.building.run_context import RunContext
from modeler.engine.core.block import Block
from modeler.engine.core.fixed_point import in_ones
from modeler.engine.errors import RunError
from modeler.engine.statistics.levels import Level
from modeler.engine.tokens.relations import members_of
from modeler.engine.tokens.token import CARRIED, NO_TOKEN, REQUESTING, WORKING, Token
from modeler.engine.zones.zone import Zone
from modeler.model.elements.base import Element
from modeler.model.figures import rounded

MOST_QUEUED = 8
_MOST_AT_WORK = 1000


class TokenMarker(NamedTuple):
    token: int
    state: int
    progress: float
    """Of its work, from 0 to 1."""
    label: object
    """The value by which tokens are coloured."""
    is_batch: bool
    is_marked: bool
    is_suspended: bool


@dataclass
class BlockOccupancy:
    """The tokens at one block. The counts are exact, and the lists may be only the first few."""

    queue: list[TokenMarker] = field(default_factory=list)
    inside: list[TokenMarker] = field(default_factory=list)
    waiting: int = 0
    busy: int = 0
    done: int = 0


class Gauge(NamedTuple):
    text: str
    fill: float | None
    waiting: int
    tip: str


def occupancies(
    playback: Playback, ids: Collection[str], label: str | None, marked: Collection[str], chosen: int | None = None
) -> dict[str, BlockOccupancy]:
    """Of the blocks and timed flows with these ids. `marked` names zones and resources, whose tokens stand out."""
    context, now = playback.context, int(playback.simulation.now(playback.time))
    found: dict[Block | None, list[Token]] = defaultdict(list)
    for token in playback.paused.some_tokens(MOST_QUEUED, _MOST_AT_WORK):
        if token.state != CARRIED and token.id:
            found[token.block].append(token)
    if chosen and (own := playback.token(chosen)) and own.state != CARRIED and own not in found[own.block]:
        found[own.block].append(own)
    colour = context.labels.get(label or "")

    def dot(token: Token) -> TokenMarker:
        state, since = token.state, int(token.since)
        progress = (now - since) / (int(token.time) - since or 1) if state == WORKING else 0.0
        is_batch = token.extra is not None and bool(members_of(token))
        is_marked = bool(marked) and _holds_any(token, marked)
        return TokenMarker(
            token.id, state, progress, colour and colour.find(token), is_batch, is_marked, token.is_interrupted()
        )

    result = {}
    for key in ids:
        if block := block_of(context, key):
            occupancy = result[key] = _counted(block)
            for token in found.get(block, ()):
                is_queued = token.state <= REQUESTING and not token.is_interrupted()
                (occupancy.queue if is_queued else occupancy.inside).append(dot(token))
                if token.extra and token.extra.gathered and not is_queued:
                    occupancy.busy -= len(token.extra.gathered) - 1  # A batch is one dot.
            occupancy.inside.sort()
    return result


def block_of(context: RunContext, element_id: str) -> Block | None:
    element = context.model.by_id.get(element_id)
    return context.timed_flows.get(element_id) or (context.blocks.get(element.name) if element else None)


def _counted(block: Block) -> BlockOccupancy:
    if isinstance(block, Instant):
        return BlockOccupancy(done=int(block.visits.total))
    assert isinstance(block, Station | Subprocess)
    content, queue = int(block.visits.current), queue_of(block)
    waiting = int(queue.current) if queue else 0
    return BlockOccupancy(waiting=waiting, busy=content - waiting, done=int(block.visits.output))


def queue_of(block: Block) -> Level | None:
    return block.waiting if isinstance(block, Activity) else block.visits if isinstance(block, Station) else None


def _holds_any(token: Token, names: Collection[str]) -> bool:
    membership, holding = token.memberships, token.holdings
    while membership and membership.zone.name not in names:
        membership = membership.next
    while holding and holding.pool.resource not in names:
        holding = holding.next
    return bool(membership or holding) or any(_holds_any(each, names) for each in (members_of(token) or [])[:20])


def gauge(context: RunContext, element: Element) -> Gauge | None:
    """Of a zone, resource or material of the run's own model."""
    if zone := context.zones.get(element.name):
        return _zone_gauge(zone)
    if material := context.materials.get(element.name):
        stock, ordered = material.stock.value(), material.on_order.value()
        text = f"{rounded(stock)} in stock" if not ordered else f"{rounded(stock)} + {rounded(ordered)} ordered"
        return Gauge(text, material.stock.current / (material.stock.high or 1), 0, text)
    if pools := context.pools.get(element.name):
        busy, units = (sum(in_ones(getattr(pool, name)) for pool in pools) for name in ("busy", "capacity"))
        down = sum(pool.down.value() for pool in pools)
        text = f"{rounded(busy)}/{rounded(units)} busy" if units or busy else "off shift"
        text += f" · {rounded(down)} down" * bool(down)
        return Gauge(text, busy / (units or busy or 1), int(context.requests(element.name).current), text)
    return None


def _zone_gauge(zone: Zone) -> Gauge:
    admission, content = zone.admission, zone.members.current
    limits: list[tuple[str, float, float]] = []
    if admission.max_content:
        inspecting, zone.kernel.inspecting = zone.kernel.inspecting, True
        try:
            limits.append(("Tokens", content, float(admission.max_content.most(NO_TOKEN))))
        except RunError:
            pass  # The run will report it, when it next asks.
        finally:
            zone.kernel.inspecting = inspecting
    for constraint in admission.constraints:
        subset = constraint.subset
        if parts := constraint.limits[1 if subset.partition_by else 0 :][:200]:
            fullest = max(parts, key=lambda limit: limit.current())
            what = "Tokens" if constraint.calculation < 0 else subset.calculations[constraint.calculation]
            limits.append((f"{what} of {fullest.part.title()}", in_ones(fullest.current()), in_ones(constraint.most)))
    texts = [f"{rounded(now)}/{rounded(most)}" for _, now, most in limits]
    return Gauge(
        " · ".join([f"{content:,.0f} inside"] * (not admission.max_content) + texts),
        max((now / most if most > 0 else 1.0 for _, now, most in limits), default=None),
        int(zone.requests.current),
        "\n".join(f"{name}: {text}" for (name, _, _), text in zip(limits, texts, strict=True)),
    )
