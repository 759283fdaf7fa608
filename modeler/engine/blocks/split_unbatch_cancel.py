"""Blocks that make, unpack and cancel the tokens that belong with another."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.blocks.base import Instant
from modeler.engine.core.fixed_point import capped_sum
from modeler.engine.core.flow import Flow, Route
from modeler.engine.tokens.calls import call_after_batch, call_of, instance_of, move_to_call, own_tokens
from modeler.engine.tokens.relations import (
    Family,
    adopt,
    close_lone_families,
    family_depth,
    id_of,
    is_batch,
    relations_of,
    unload,
)
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.statistics.registry import Counter


class Multiplier(Instant):
    """The base of blocks that more tokens may leave than arrive at, so that departures are counted apart."""

    def __init__(self, context: BuildContext) -> None:
        super().__init__(context)
        self.departures: Final[Counter] = context.run.registry.counter()

    def send_members(self, carrier: Token, members: list[Token], route: Route) -> None:
        """Sends on tokens that the carrier has just unloaded."""
        for member in members:
            self.departures.total += 1.0
            move_to_call(member, call_after_batch(call_of(carrier), call_of(member)))
            self.kernel.send(member, route)


@final
class Split(Multiplier):
    """The block that sends a token and copies of it along every flow that applies, as one family."""

    def __init__(self, context: BuildContext) -> None:
        super().__init__(context)
        self.flows = vec[Flow]()
        self.counts = vec[i64]()
        """How many tokens take each flow, while a token is being split."""

    def connect(self, outlet: str, route: Route) -> None:
        super().connect(outlet, route)
        self.flows = vec[Flow](self.out.flows())
        self.counts = vec[i64]([0] * len(self.flows))

    def act(self, token: Token) -> None:
        flows, counts = self.flows, self.counts
        total: i64 = 0
        for index in range(len(counts)):
            flow = flows[index]
            counts[index] = 0
            if flow.applies(token):
                counts[index] = i64(1) if flow.count is None else flow.count.count(token)
                total = capped_sum(total, counts[index])
        if not total:
            raise self.site.error("No flow applies to the token.", token.id)
        self.cases.allow(total - 1, self.site)
        self.departures.total += float(total)
        relations = relations_of(token)
        family = Family(total)
        if relations.family is not None:
            relations.family.replace(relations.place_in_family, family)
            relations.family.collapse()
        family.add(token)
        relations.outrun = None
        token.is_routed = False
        for index in range(len(counts)):
            flow = flows[index]
            for _turn in range(counts[index]):
                if not token.is_routed:
                    token.go(flow)
                    continue
                child = self.cases.copy(token)
                adopt(token, child)
                family.add(child)
                for assignment in flow.labels:
                    assignment.apply(child)
                self.kernel.note("create", child, self.name)
                self.kernel.send(child, flow)


@final
class Unbatch(Multiplier):
    """The block that unpacks a token's members and sends them on. A batch token itself ends here."""

    def act(self, token: Token) -> None:
        self.send_members(token, unload(token), self.out)
        if is_batch(token):
            self.cases.end(token, "")
        else:
            self.departures.total += 1.0


@final
class Cancel(Instant):
    """The block that ends the rest of a token's family, or those that it left behind at a join."""

    def act(self, token: Token) -> None:
        relations = token.relations()
        if relations is None:
            return
        family = relations.family if relations.outrun is None else relations.outrun
        relations.outrun = None
        if family is not None and not (family.parts.size == 1 and family.parts.items[0] is token):
            self.cases.cancel_others(family.members(), token)


@final
class CancelInstances(Instant):
    """The block that ends the other tokens of a process instance, or of all instances of a case."""

    def __init__(self, context: BuildContext) -> None:
        super().__init__(context)
        self.is_whole_case: Final[bool] = context.value("scope") == "case"

    def act(self, token: Token) -> None:
        call, instance = call_of(token), instance_of(token)
        assert call is not None
        calls = list(instance.conversation.roots) if self.is_whole_case else [call]
        self.cases.cancel_others(sorted([other for each in calls for other in own_tokens(each)], key=id_of), token)
        close_lone_families(token, family_depth(token) - instance.family_depth)
