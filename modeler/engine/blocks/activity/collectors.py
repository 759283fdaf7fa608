"""Input queues that sort their tokens into buckets by a key, and let a bucket in when it is complete."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.blocks.activity.input_queues import InputQueue
from modeler.engine.core.flow import Flow
from modeler.engine.queues.disciplines import Discipline
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.queues.wait_queue import WaitQueue
from modeler.engine.tokens.relations import FamilyQueue
from modeler.engine.tokens.token import Token

if TYPE_CHECKING:
    from modeler.engine.blocks.activity.activity import Activity
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.tokens.cases import Cases


@final
class Bucket(FamilyQueue):
    """The tokens with the same key that wait to be collected into a batch, group or join."""

    def __init__(self, collector: Collector, key: object) -> None:
        super().__init__(collector.discipline)
        self.collector: Final = collector
        self.key: Final = key
        self.proxy: QueueEntry | None = None
        """While the bucket is complete, a twin of its first entry in the collector's `complete` queue."""
        self.amount: i64 = 0
        self.overdue: i64 = 0
        self.filling: Token | None = None
        """A short batch that hasn't started, and has `room` for more."""
        self.room: i64 = 0
        self.inlets: list[WaitQueue] | None = None
        self.awaited: list[Token] | None = None
        """Tokens that a join was last seen to wait for. While it waits for one of them, it need not look again."""

    def reconsider(self) -> None:
        self.collector.reconsider(self)


def bucket_of(token: Token) -> Bucket | None:
    queue = None if token.entry is None else token.entry.queue
    return queue if isinstance(queue, Bucket) else None


class Collector(InputQueue):
    """The base of input queues that sort tokens into buckets by a key, and let in each that is complete."""

    def __init__(self, context: BuildContext, discipline: Discipline, rank: i64) -> None:
        super().__init__(context, discipline, rank)
        self.buckets: Final[dict[object, Bucket]] = {}
        self.cases: Final[Cases] = context.run.cases
        self.complete: Final = WaitQueue(discipline)
        self.latest: Bucket | None = None
        """The bucket last asked for, unless one has since been discarded."""

    def is_complete(self, bucket: Bucket) -> bool:
        """Whether the bucket, which must not be empty, has enough tokens to go on."""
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
        first, proxy = bucket.first, bucket.proxy
        is_complete = first is not None and self.is_complete(bucket)
        if proxy is not None and (not is_complete or first is None or first.token is not proxy.token):
            self.complete.remove(proxy)
            self.kernel.entries.retire(proxy)
            bucket.proxy = proxy = None
        if is_complete and proxy is None and first is not None:
            bucket.proxy = proxy = self.kernel.entries.twin(first)
            self.complete.add(proxy)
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
        if self.discipline.live:
            for each in list(self.buckets.values()):
                each.refresh()
                self.reconsider(each)
            self.complete.refresh()
        proxy = self.complete.first
        bucket = None if proxy is None else bucket_of(proxy.token)
        if bucket is not None and self.may_form(activity):
            self.form(activity, bucket)
            activity.notify_space_freed()
        else:
            super().test()

    def completes(self, token: Token, flow: Flow) -> bool:
        raise NotImplementedError

    def wait_queues(self) -> list[WaitQueue]:
        return [self.queue, *self.buckets.values()]

    def close(self) -> None:
        self.complete.clear()
        for bucket in self.buckets.values():
            bucket.proxy = bucket.filling = None
