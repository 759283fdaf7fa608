"""The search of a zone's queues for the entries that fit several limits, and the queue of one partition."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.core.fixed_point import ENDLESS
from modeler.engine.queues.disciplines import Discipline
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.queues.search.conditions import Alternative, Condition, Terms, exact_amount
from modeler.engine.queues.search.searched_queue import SearchedQueue
from modeler.engine.zones.limits import Limit


@final
class WithinLimits(Condition):
    """The condition that an entry's tokens fit each of some limits."""

    def __init__(self, limits: list[Limit]) -> None:
        self.limits: Final = vec[Limit](limits)
        self.heeded: i64 = len(limits)
        """How many of the limits count, from the first."""

    def holds(self, entry: QueueEntry) -> bool:
        for place in range(self.heeded):  # noqa: SIM110
            if not self.limits[place].allows(entry.marks):
                return False
        return True

    def alternatives(self) -> list[Alternative]:
        return [_Amounts(self)]


@final
class _Amounts(Alternative):
    def __init__(self, condition: WithinLimits) -> None:
        self.condition: Final = condition

    def terms_of(self, entry: QueueEntry) -> Terms | None:
        return Terms([None], [exact_amount(limit.required(entry.marks)) for limit in self.condition.limits], None)

    def wanted_of(self, member: QueueEntry) -> Terms | None:
        limits, heeded = self.condition.limits, self.condition.heeded
        return Terms([None], [float(limits[place].room()) for place in range(heeded)], None)


@final
class ParkedQueue(SearchedQueue):
    """The entries that one partition has refused. They need no test until it has more room."""

    def __init__(self, discipline: Discipline, limits: list[Limit], gauges: list[Limit]) -> None:
        within = WithinLimits([*limits, *gauges])
        super().__init__(discipline, within)
        self.within: Final = within
        self.own_limits: i64 = len(limits)
        self.limit: Final = limits[0]
        """The limit of which each entry has its `need`."""
        self.to_retest = False

    def partition_has_room(self) -> bool:
        """Whether any entry fits the partition's own limits."""
        self.within.heeded = self.own_limits
        entry = self.next_match(None, self.limit.room(), ENDLESS)
        self.within.heeded = len(self.within.limits)
        return entry is not None
