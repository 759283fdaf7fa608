"""What is counted of the cases and waits that are not over when a run ends."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final, final

from modeler.engine.blocks.activity.activity import Activity
from modeler.engine.blocks.activity.batches import Batches
from modeler.engine.blocks.base import WorkStation
from modeler.engine.blocks.measured_station import MeasuredStation
from modeler.engine.blocks.messages import Send
from modeler.engine.blocks.sink import Sink
from modeler.engine.blocks.stores.pull import Pull
from modeler.engine.blocks.subprocess import Subprocess
from modeler.engine.core.block import Block
from modeler.engine.tokens.calls import call_of
from modeler.engine.tokens.relations import case_opened, is_batch, outermost_carrier
from modeler.engine.tokens.token import Token, is_counted
from modeler.model.reachability import reached


@final
class WaysToSinks:
    """Finds which sinks a block or a token can reach by flows, whatever their conditions.

    Without `by_any_outlet`, only the flows from `out` outlets count.
    """

    def __init__(self, blocks: Iterable[Block], by_any_outlet: bool = True) -> None:
        self.by_any_outlet: Final = by_any_outlet
        self.sinks: Final[list[Sink]] = []
        self.before: Final[dict[Block, list[Block]]] = {}
        self.after_drops: Final[list[Block]] = []
        """The blocks to which only a token that is carried gets, and not its carrier."""
        loaders: list[Block] = []
        for block in blocks:
            others = [route for outlet, route in block.other_outlets.items() if outlet != "dropped"]
            routes = [block.out, *others] if by_any_outlet else [block.out]
            self.after_drops.extend([flow.target for flow in block.outlet("dropped").flows()])
            if isinstance(block, Pull) and block.carries:
                self.before.setdefault(block, []).extend(block.likely_sources)
                loaders.extend(block.likely_sources)
            elif isinstance(block, Activity) and isinstance(block.input_queue, Batches):
                loaders.append(block)
            for route in [*routes, block.start] if isinstance(block, Subprocess) else routes:
                for flow in route.flows():
                    self.before.setdefault(flow.target, []).append(block)
            for start in block.starts if isinstance(block, Send) else []:
                self.before.setdefault(start, []).append(block)
            if isinstance(block, Sink):
                self.sinks.append(block)
        for block in self.after_drops:
            self.before.setdefault(block, []).extend(loaders)

    def blocks_that_reach(self, sinks: Iterable[Sink]) -> set[Block]:
        ends: list[Block] = list(sinks)
        return reached(ends, lambda block: self.before.get(block, []))

    def _leads_into(self, token: Token, blocks: set[Block]) -> bool:
        """Whether the token's next move can be to one of the blocks. Where it is, it can no longer be turned away."""
        block = token.block
        if block is None or "full" not in block.other_outlets or not self.by_any_outlet:
            return block in blocks
        routes = [block.out, *[route for outlet, route in block.other_outlets.items() if outlet != "full"]]
        return any(flow.target in blocks for route in routes for flow in route.flows())

    def cases_bound_for(self, sink: Sink, tokens: list[Token]) -> list[Token]:
        """One token of each counted case that can still reach the sink."""
        reaching, found = self.blocks_that_reach([sink]), dict[int, Token]()
        for token in tokens:
            carrier = outermost_carrier(token)
            can_reach, call = self._leads_into(carrier, reaching), call_of(carrier)
            can_reach |= carrier is not token and any(block in reaching for block in self.after_drops)
            while call is not None and call.process and not can_reach:
                can_reach, call = call.caller in reaching, call.outer
            is_stock = carrier.block is not None and carrier.block.keeps_as_stock(carrier)
            if can_reach and is_counted(token) and not is_batch(token) and not is_stock:
                found.setdefault(token.case, token)
        return list(found.values())


def count_overdue(ways: WaysToSinks, tokens: list[Token], now: float) -> None:
    """Counts as misses the waits, and the open cases, that are already past the target of a service level."""
    for token in tokens:
        block = token.block
        if isinstance(block, WorkStation) and len(block.wait.targets):
            for waiter in block.waiters_in(token):
                if is_counted(waiter):
                    block.wait.miss_if_overdue(waiter, now - waiter.arrived, waiter.arrived)
        elif (
            isinstance(block, MeasuredStation) and block.wait is not None and token.awaits_start() and is_counted(token)
        ):
            block.wait.miss_if_overdue(token, now - token.arrived, token.arrived)
    for sink in ways.sinks:
        for token in ways.cases_bound_for(sink, tokens) if len(sink.cycle_time.targets) else []:
            sink.cycle_time.miss_if_overdue(token, now - case_opened(token), case_opened(token))


def observe_so_far(ways: WaysToSinks, tokens: list[Token], now: float) -> None:
    """Records how long these tokens have waited for work, and the age of their cases at each sink ahead."""
    for token in tokens:
        block = token.block
        if isinstance(block, WorkStation):
            for waiter in block.waiters_in(token):
                block.wait.observe_unfinished(waiter, now - waiter.arrived, waiter.arrived)
    for sink in ways.sinks:
        for token in ways.cases_bound_for(sink, tokens):
            opened = case_opened(token)
            sink.cycle_time.observe_unfinished(token, now - opened, opened)
