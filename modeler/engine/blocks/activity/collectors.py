"""Input queues that sort their tokens into buckets by a key, and let a bucket in when it is complete."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.blocks.activity.input_queues import Intake
from modeler.engine.blocks.flow_choice import Flow
from modeler.engine.queues.entries import Rule, Ticket
from modeler.engine.queues.wait_queue import Line
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.blocks.activity.activity import Activity
    from modeler.engine.building.build_context import Scope
    from modeler.engine.tokens.cases import Cases


@final
class Bucket(Line):
    def __init__(self, collector: Collector, key: object) -> None:
        super().__init__(collector.rule)
        self.collector: Final = collector
        self.key: Final = key
        self.stand_in: Ticket | None = None
        """While it is complete: a twin of its first ticket, in the collector's `complete`."""
        self.amount: i64 = 0
        self.overdue: i64 = 0
        self.filling: Token | None = None
        """A short batch that hasn't started, and has `room` for more."""
        self.room: i64 = 0
        self.next_of_family: Bucket | None = None
        self.inlets: list[Line] | None = None


def bucket_of(token: Token) -> Bucket | None:
    line = None if token.ticket is None else token.ticket.line
    return line if isinstance(line, Bucket) else None


class Collector(Intake):
    def __init__(self, scope: Scope, rule: Rule, rank: i64) -> None:
        super().__init__(scope, rule, rank)
        self.buckets: Final[dict[object, Bucket]] = {}
        self.cases: Final[Cases] = scope.plan.cases
        self.complete: Final = Line(rule)
        self.latest: Bucket | None = None
        """The one last asked for, unless it has been discarded."""

    def is_complete(self, bucket: Bucket) -> bool:
        """The bucket isn't empty."""
        raise NotImplementedError

    def form(self, activity: Activity, bucket: Bucket) -> None:
        raise NotImplementedError

    def may_form(self, activity: Activity) -> bool:
        return activity.has_place()

    def bucket_for(self, key: object) -> Bucket:
        if self.latest is None or self.latest.key is not key:
            bucket = self.buckets.get(key)
            if bucket is None:
                bucket = self.buckets[key] = Bucket(self, key)
            self.latest = bucket
        return self.latest

    def reconsider(self, bucket: Bucket) -> None:
        first, stand_in = bucket.first, bucket.stand_in
        is_complete = first is not None and self.is_complete(bucket)
        if stand_in is not None and (not is_complete or first is None or first.token is not stand_in.token):
            self.complete.remove(stand_in)
            self.kernel.tickets.retire(stand_in)
            bucket.stand_in = stand_in = None
        if is_complete and stand_in is None and first is not None:
            bucket.stand_in = stand_in = self.kernel.tickets.twin(first)
            self.complete.add(stand_in)
            self.wake()
        if first is None and bucket.filling is None and bucket.key is not None:
            self.discard(bucket)

    def discard(self, bucket: Bucket) -> None:
        self.buckets.pop(bucket.key, None)
        self.latest = None

    def take_from(self, bucket: Bucket, token: Token) -> None:
        self.unqueue(token)

    def withdraw(self, token: Token) -> None:
        bucket = bucket_of(token)
        if bucket is None:
            self.unqueue(token)
        else:
            self.take_from(bucket, token)
            self.reconsider(bucket)

    def test(self) -> None:
        activity = self.activity
        assert activity is not None
        if self.rule.live:
            for each in list(self.buckets.values()):
                each.refresh()
                self.reconsider(each)
            self.complete.refresh()
        stand_in = self.complete.first
        bucket = None if stand_in is None else bucket_of(stand_in.token)
        if bucket is not None and self.may_form(activity):
            self.form(activity, bucket)
            activity.ease()
        else:
            super().test()

    def completes(self, token: Token, flow: Flow) -> bool:
        raise NotImplementedError

    def lines(self) -> list[Line]:
        return [self.line, *self.buckets.values()]

    def close(self) -> None:
        self.complete.clear()
        for bucket in self.buckets.values():
            bucket.stand_in = bucket.filling = None
