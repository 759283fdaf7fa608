"""How many tokens pass each block and flow in a unit of time, if nothing holds them up."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from random import Random

from modeler.model.elements.base import Element
from modeler.model.elements.blocks import (
    Activity,
    Block,
    Cancel,
    Decide,
    ProcessStart,
    Pull,
    Send,
    Sink,
    Source,
    Split,
    Store,
    Subprocess,
    Unbatch,
)
from modeler.model.elements.collections import Batch, Join
from modeler.model.elements.flows import Flow, by_outlet
from modeler.model.loads.averages import Averages
from modeler.model.messages import Messages
from modeler.model.model import Model
from modeler.model.pulling import pulls_in, sources_of
from modeler.model.waiting_for_output import waits_for_output

_Stream = tuple[float, float, float]
"""The rates of tokens, of the members of those that are batches, and of the families that they make up."""

_NEGLIGIBLE = 1e-10
_MOST_VISITS = 30_000


class Traffic:
    """The rate of tokens at each block and flow, found by pushing the sources' rates along the flows.

    Loops are followed until what is left is negligible.
    """

    def __init__(self, model: Model, averages: Averages, guess: int) -> None:
        self._model, self._averages, self._random = model, averages, Random(guess)
        self.has_guessed = False
        self._rates: defaultdict[str, float] = defaultdict(float)
        self._guesses: dict[str, float] = {}
        self._ways: dict[str, list[tuple[Flow | None, str, float]]] = {}
        self._blocks = {block.name: block for block in model.blocks}
        self._starts = {block.page: block.name for block in model.blocks if isinstance(block, ProcessStart)}
        self._leaky_pages = {block.page for block in model.blocks if isinstance(block, Sink | Split | Subprocess)}
        self._started_by = Messages(model).starts
        self._pulled_from = {source.name for pull in pulls_in(model) for source in sources_of(model, pull)}
        self._is_settled = self._push()

    def rate_of(self, element: Element) -> float:
        """The tokens that pass a block or flow in a unit of time. At an activity, a batch or a join counts once."""
        return self._rates[element.id] if self._is_settled else math.nan

    def _or_guess(self, value: float, key: str) -> float:
        if 0 <= value < math.inf:
            return value
        self.has_guessed = True
        return self._guesses.setdefault(key, self._random.uniform(0.1, 0.9))

    def _ranks(self, sources: list[str]) -> dict[str, int]:
        """Ranks each block after all that lead to it, loops aside, so that most blocks are visited once."""
        finished, seen = [], set(sources)
        stack = [(name, iter(self._ways_from(name))) for name in sources]
        while stack:
            way = next((way for way in stack[-1][1] if way[1] not in seen), None)
            if way is None:
                finished.append(stack.pop()[0])
            else:
                seen.add(way[1])
                stack.append((way[1], iter(self._ways_from(way[1]))))
        return {name: -place for place, name in enumerate(finished)}

    def _push(self) -> bool:
        sources = [block for block in self._blocks.values() if isinstance(block, Source)]
        ranks = self._ranks([source.name for source in sources])
        rates = {source.name: self._or_guess(self._averages.arrivals(source), source.id) for source in sources}
        waiting: dict[str, _Stream] = {name: (rate, rate, rate) for name, rate in rates.items()}
        queue = sorted((ranks[name], name) for name in waiting)
        for _ in range(_MOST_VISITS + 2 * len(ranks)):
            if not queue:
                return True
            block = self._blocks[heapq.heappop(queue)[1]]
            stream = self._through(block, waiting.pop(block.name))
            self._rates[block.id] += stream[0]
            if stream[0] <= _NEGLIGIBLE * self._rates[block.id]:
                continue
            ways = self._ways_from(block.name)
            copies = sum(share for _, _, share in ways) or 1 if isinstance(block, Split) else 1
            for flow, target, share in ways:
                if flow:
                    self._rates[flow.id] += stream[0] * share
                if target not in waiting:
                    heapq.heappush(queue, (ranks[target], target))
                old = waiting.get(target, (0, 0, 0))
                waiting[target] = (
                    old[0] + stream[0] * share,
                    old[1] + stream[1] * share,
                    old[2] + stream[2] * share / copies,
                )
        return False

    def _through(self, block: Block, stream: _Stream) -> _Stream:
        if isinstance(block, Store | Pull) or block.name in self._pulled_from:
            # How many go on depends on the tokens elsewhere.
            share = self._or_guess(math.nan, f"{block.id}:pulled")
            stream = (stream[0] * share, stream[1] * share, stream[2] * share)
        tokens, members, families = stream
        collect = block.collect if isinstance(block, Activity) else None
        if isinstance(collect, Batch):
            is_exact = collect.amount is None and collect.max_wait is None and collect.min_size is None
            batches = tokens * self._or_guess(
                1 / (self._averages.of(collect.size) or 1) if is_exact else math.nan, block.id
            )
            return batches, tokens, batches
        if isinstance(collect, Join):
            merged = families if collect.by == "family" else tokens / max(1, len(self._model.flows_to[block.name]))
            if collect.by in ("inclusive", "process"):
                merged = tokens * self._or_guess(math.nan, block.id)
            return merged, merged, merged
        if isinstance(block, Unbatch):
            return members, members, members
        if isinstance(block, Split | Cancel) and not math.isclose(tokens, families, rel_tol=1e-6):
            # Within another family, a join may close either, and a Cancel block ends an unknown part of it.
            return tokens, members, tokens * self._or_guess(math.nan, block.id)
        return stream

    def _ways_from(self, name: str) -> list[tuple[Flow | None, str, float]]:
        """Each flow with its target and its share of the tokens. A called process gets all, and gives them back."""
        if name not in self._ways:
            block = self._blocks[name]
            ways: list[tuple[Flow | None, str, float]] = [(flow, flow.to, share) for flow, share in self._shares(block)]
            if isinstance(block, Subprocess):
                back = self._or_guess(math.nan if block.process in self._leaky_pages else 1, block.id)
                is_cut_short = any(flow.outlet == "event" and flow.interrupts for flow in self._model.flows_from[name])
                begun = self._or_guess(math.nan if is_cut_short else 1, f"{block.id}:")
                ways = [
                    *((flow, to, share * back) for flow, to, share in ways),
                    (None, self._starts.get(block.process, ""), begun),
                ]
            elif isinstance(block, Send) and block.to != "caller":
                ways += ((None, start, 1) for start in self._started_by.get(block.message, ()))
            self._ways[name] = [way for way in ways if way[1] in self._blocks]
        return self._ways[name]

    def _shares(self, block: Block) -> Iterator[tuple[Flow, float]]:
        leaving = self._model.flows_from[block.name]
        yield from ((flow, self._or_guess(math.nan, flow.id)) for flow in leaving if not flow.interrupts)
        yield from ((flow, self._or_guess(math.nan, flow.id)) for flow in leaving if flow.outlet == "dropped")
        served = by_outlet(flow for flow in leaving if flow.interrupts and flow.outlet != "dropped")
        has_others = served.keys() - {"out"}
        outlets = {name: self._or_guess(math.nan, f"{block.id}:{name}") if has_others else 1 for name in served}
        for outlet, flows in served.items():
            weights = [self._weight(block, flow) for flow in flows]
            if isinstance(block, Split):
                weights = [
                    w * self._or_guess(self._averages.of(f.count), f"{f.id}:")
                    for w, f in zip(weights, flows, strict=True)
                ]
            elif any(flow.when is not None for flow in flows) and not waits_for_output(block):
                weights = _in_turn(flows, weights)
            total = 1 if isinstance(block, Split) else sum(weights) * sum(outlets.values()) / outlets[outlet]
            yield from ((flow, weight / (total or 1)) for flow, weight in zip(flows, weights, strict=True))

    def _weight(self, block: Block, flow: Flow) -> float:
        is_chosen_by_state = waits_for_output(block) and flow.chance is None
        is_chosen_by_state |= isinstance(block, Decide) and bool(block.go_to)
        if (is_chosen_by_state or flow.outlet == "event") and len(self._model.flows_from[block.name]) > 1:
            return self._or_guess(math.nan, flow.id)
        if flow.when is not None:
            is_draw = re.fullmatch(r"(?i)\s*chance\([^()]*\)\s*", str(flow.when))
            return self._or_guess(self._averages.of(flow.when) if is_draw else math.nan, flow.id)
        return 1 if flow.chance is None else self._or_guess(self._averages.of(flow.chance), flow.id)


def _in_turn(flows: list[Flow], chances: list[float]) -> list[float]:
    """Turns the chances of conditions into shares of the tokens.

    Each condition is tested on the tokens that the earlier ones left, and the flow without one gets the rest.
    """
    shares, left = [], 1.0
    for flow, chance in zip(flows, chances, strict=True):
        shares.append(0 if flow.when is None else left * chance)
        left -= shares[-1]
    return [left if flow.when is None else share for flow, share in zip(flows, shares, strict=True)]
