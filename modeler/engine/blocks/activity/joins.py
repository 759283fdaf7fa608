"""Joins: of a split's family, or of one token from each flow."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.blocks.activity.collectors import Bucket, Collector
from modeler.engine.core.fixed_point import ENDLESS
from modeler.engine.core.flow import Flow
from modeler.engine.queues.disciplines import Discipline
from modeler.engine.queues.wait_queue import WaitQueue
from modeler.engine.resources.holdings import pass_holdings
from modeler.engine.tokens.relations import Family, close_family, family_of, load, members_of, relations_of, unload
from modeler.engine.tokens.token import MOVING, Token, is_counted
from modeler.engine.zones.zone import pass_memberships

if TYPE_CHECKING:
    from modeler.engine.blocks.activity.activity import Activity
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.evaluation.formula import Formula


def _outlives(token: Token, other: Token) -> bool:
    """A counted token survives a join with an uncounted one. Otherwise the one with the lower number does."""
    return token.id < other.id if is_counted(token) == is_counted(other) else is_counted(token)


class Join(Collector):
    """The base of input queues that merge several tokens into one."""

    def merge(self, activity: Activity, bucket: Bucket, tokens: list[Token], related: bool) -> Token:
        """Merges the tokens into the one with the lowest id, and returns that survivor."""
        survivor, last, latest = tokens[0], tokens[0], i64(-1)
        for token in tokens:
            entry = token.entry
            assert entry is not None
            if entry.arrival() > latest:
                last, latest = token, entry.arrival()
            survivor = token if _outlives(token, survivor) else survivor
            activity.accrue_time(token)
            self.unqueue(token)
        self.reconsider(bucket)
        # Members share their carrier's times, so a carrier takes over only a past that continues its own.
        if last.case == survivor.case and (related or members_of(survivor) is None):
            survivor.take_times(last)
        for token in tokens:
            if token is not survivor:
                activity.absorb(token)
                activity.count_waiting(-1.0)
                self._take_over(survivor, token)
                self.cases.merge(token, survivor)
        activity.cancel_max_wait(survivor)
        return survivor

    def _take_over(self, survivor: Token, token: Token) -> None:
        survivor.inherit_labels(token)
        pass_holdings(token, survivor)
        pass_memberships(token, survivor)
        if members_of(token) is not None:
            for member in unload(token):
                load(survivor, member)


@final
class FamilyJoin(Join):
    """A join that waits for all living tokens of a split's family, or for its first few."""

    def __init__(self, context: BuildContext, discipline: Discipline, rank: i64) -> None:
        super().__init__(context, discipline, rank)
        self.first_few: Final[Formula | None] = context.optional("first")

    def needed(self, key: object, enough: i64) -> i64:
        return min(key.parts.size, enough) if isinstance(key, Family) else i64(1)

    def is_complete(self, bucket: Bucket) -> bool:
        return bucket.size >= self.needed(bucket.key, bucket.amount)

    def _enough_for(self, token: Token) -> i64:
        return ENDLESS if self.first_few is None else self.first_few.count(token)

    def completes(self, token: Token, flow: Flow) -> bool:
        family = family_of(token)
        bucket = self.buckets.get(family)
        if bucket is None:
            return not self.awake and self.needed(family, self._enough_for(token)) <= 1
        return not self.awake and bucket.size + 1 >= self.needed(family, bucket.amount)

    def receive(self, activity: Activity, token: Token, flow: Flow, at_once: bool) -> None:
        family = family_of(token)
        if family is not None and family.joined:
            activity.absorb(token)
            self.cases.cancel(token, "merge")
            return
        bucket = self.bucket_for(token.id if family is None else family)
        if not bucket.size:
            bucket.amount = self._enough_for(token)
            if family is not None:
                family.add_queue(bucket)
        bucket.add(self.issue(activity, token))
        self.reconsider(bucket)

    def discard(self, bucket: Bucket) -> None:
        family = bucket.key
        if isinstance(family, Family):
            family.drop_queue(bucket)
        super().discard(bucket)

    def form(self, activity: Activity, bucket: Bucket) -> None:
        survivor = self.merge(activity, bucket, bucket.tokens(), True)
        family = bucket.key
        if isinstance(family, Family) and family.joined:
            # Another join has already let this family's winner through.
            activity.absorb(survivor)
            activity.count_waiting(-1.0)
            survivor.state = MOVING
            self.cases.cancel(survivor, "merge")
            self.wake()
            return
        if isinstance(family, Family):
            relations_of(survivor).outrun = None if self.first_few is None else family
            close_family(family, survivor)
        self.let_in(activity, survivor)


class FlowJoin(Join):
    """A join that waits for one token with the same key from each incoming flow."""

    def __init__(self, context: BuildContext, discipline: Discipline, rank: i64, inlets: i64) -> None:
        super().__init__(context, discipline, rank)
        self.match: Final[Formula | None] = context.optional("match")
        self.inlets = inlets

    def key_of(self, token: Token) -> object:
        return None if self.match is None else self.match.key(token)

    def missing(self, bucket: Bucket | None) -> list[int]:
        """The inlets from which no token waits."""
        wait_queues = None if bucket is None else bucket.inlets
        return [inlet for inlet in range(self.inlets) if wait_queues is None or not wait_queues[inlet].size]

    def is_complete(self, bucket: Bucket) -> bool:
        return bucket.inlets is not None and all(queue.size for queue in bucket.inlets)

    def completes(self, token: Token, flow: Flow) -> bool:
        return not self.awake and self.missing(self.buckets.get(self.key_of(token))) == [flow.inlet]

    def receive(self, activity: Activity, token: Token, flow: Flow, at_once: bool) -> None:
        bucket = self.bucket_for(self.key_of(token))
        if bucket.inlets is None:
            bucket.inlets = [WaitQueue(self.discipline) for _turn in range(self.inlets)]
        entry = self.issue(activity, token)
        entry.sibling = sibling = self.kernel.entries.twin(entry)
        bucket.add(entry)
        bucket.inlets[flow.inlet].add(sibling)
        self.reconsider(bucket)

    def form(self, activity: Activity, bucket: Bucket) -> None:
        self.let_in(activity, self.merge(activity, bucket, self.firsts(bucket), False))

    def firsts(self, bucket: Bucket) -> list[Token]:
        """The first token from each flow that has brought one."""
        tokens: list[Token] = []
        for queue in bucket.inlets or ():
            queue.refresh()
            if queue.first is not None:
                tokens.append(queue.first.token)
        return tokens
