"""Joins among the tokens of one process instance: parallel, inclusive, and of all that are under way."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.blocks.activity.collectors import Bucket, bucket_of
from modeler.engine.blocks.activity.joins import FlowJoin
from modeler.engine.blocks.stores.store import Store
from modeler.engine.core.block import Block
from modeler.engine.core.fixed_point import ENDLESS
from modeler.engine.core.flow import Flow
from modeler.engine.queues.disciplines import Discipline
from modeler.engine.tokens.calls import Call, call_of, instance_of, instances_in
from modeler.engine.tokens.instances import Instance
from modeler.engine.tokens.relations import close_lone_families, family_depth, outermost_carrier
from modeler.engine.tokens.token import CARRIED, MOVING, Token

if TYPE_CHECKING:
    from modeler.engine.blocks.activity.activity import Activity
    from modeler.engine.building.build_context import BuildContext

_FEW_TOKENS: Final = 16


def _instance_in(bucket: Bucket) -> Instance:
    call = bucket.key
    assert isinstance(call, Call) and call.instance is not None
    return call.instance


class ParallelJoin(FlowJoin):
    """A join that waits for one token of the same process instance from each incoming flow."""

    def key_of(self, token: Token) -> object:
        return call_of(token)

    def form(self, activity: Activity, bucket: Bucket) -> None:
        self.merge_and_let_in(activity, bucket, self.firsts(bucket), 1)

    def merge_and_let_in(self, activity: Activity, bucket: Bucket, tokens: list[Token], families: i64) -> None:
        """The survivor also leaves up to so many families that were made in the instance, if it is the last of them."""
        survivor = self.merge(activity, bucket, tokens, True)
        close_lone_families(survivor, min(families, family_depth(survivor) - instance_of(survivor).family_depth))
        self.let_in(activity, survivor)

    def close(self) -> None:
        super().close()
        self.buckets.clear()
        self.latest = None


class WatchingJoin(ParallelJoin):
    """The base of joins that are complete or not by where the other tokens of the instance are."""

    def receive(self, activity: Activity, token: Token, flow: Flow, at_once: bool) -> None:
        bucket = self.bucket_for(call_of(token))
        if not bucket.size:
            _instance_in(bucket).joins.append(bucket)
        super().receive(activity, token, flow, at_once)

    def discard(self, bucket: Bucket) -> None:
        joins = _instance_in(bucket).joins
        if bucket in joins:
            joins.remove(bucket)
        bucket.awaited = None
        super().discard(bucket)

    def is_complete(self, bucket: Bucket) -> bool:
        instance, known = _instance_in(bucket), bucket.awaited
        if len(instance.tokens) <= _FEW_TOKENS:
            return not self.awaited(bucket, 1)
        while known and not (known[-1] in instance.tokens and self._awaits(bucket, known[-1])):
            known.pop()
        if not known:
            bucket.awaited = known = self.awaited(bucket, len(instance.tokens))
        return not known

    def _awaits(self, bucket: Bucket, token: Token) -> bool:
        place = None if token.state == MOVING or token.state == CARRIED else token.block
        return bucket_of(outermost_carrier(token)) is not bucket and self.waits_for(bucket, place)

    def waits_for(self, bucket: Bucket, place: Block | None) -> bool:
        """Whether it waits for a token at this block. None stands for one that is moving or in a batch."""
        return True

    def awaited(self, bucket: Bucket, most: i64) -> list[Token]:
        """The tokens that it waits for. The search stops once there are `most`."""
        instance = _instance_in(bucket)
        found: list[Token] = []
        for call in instance.calls:
            if self.waits_for(bucket, call.caller):
                found.extend([token for each in instances_in([call]) for token in each.tokens])
                if len(found) >= most:
                    return found
        for token in instance.tokens:
            if self._awaits(bucket, token):
                found.append(token)
                if len(found) >= most:
                    break
        return found


@final
class ProcessJoin(WatchingJoin):
    """A join that waits for all the tokens of a process instance."""

    def completes(self, token: Token, flow: Flow) -> bool:
        return False

    def form(self, activity: Activity, bucket: Bucket) -> None:
        self.merge_and_let_in(activity, bucket, bucket.tokens(), ENDLESS)


@final
class InclusiveJoin(WatchingJoin):
    """A join that takes a token from each flow that has one, once no other flow can still bring one.

    As in BPMN, it does not wait for a token that can also reach a flow that has one: that belongs to a later round.
    """

    def __init__(self, context: BuildContext, discipline: Discipline, rank: i64, inlets: i64) -> None:
        super().__init__(context, discipline, rank, inlets)
        self.reaches: Final[dict[Block, list[set[int]]]] = {}
        """For a block, the inlets that can be reached from it: by `out` outlets alone, and by any."""

    def waits_for(self, bucket: Bucket, place: Block | None) -> bool:
        queues = bucket.inlets
        assert queues is not None
        if place is None:
            return not all(queue.size for queue in queues)
        if place not in self.reaches:
            self.reaches[place] = [self._inlets_from(place, False), self._inlets_from(place, True)]
        return any(bool(inlets) and not any(queues[inlet].size for inlet in inlets) for inlets in self.reaches[place])

    def _inlets_from(self, start: Block, by_any_outlet: bool) -> set[int]:
        inlets: set[int] = set()
        seen, pending = {start}, [start]
        while pending:
            block = pending.pop()
            if by_any_outlet and isinstance(block, Store):
                pending.extend([pull for pull in block.carriers if pull not in seen])
                seen.update(block.carriers)
            for route in [block.out, *block.other_outlets.values()] if by_any_outlet else [block.out]:
                for flow in route.flows():
                    if flow.target is self.activity:
                        inlets.add(flow.inlet)
                    elif flow.target not in seen:
                        seen.add(flow.target)
                        pending.append(flow.target)
        return inlets
