"""A zone's queue, and the test of who may enter.

Nobody is tested in vain twice. The queue is searched for the entries that fit the limits on whole subsets, its
*gauges*. An entry that a partition refuses is parked there until that has more room.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.core.fixed_point import ENDLESS
from modeler.engine.queues.disciplines import Discipline
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.queues.search.searched_queue import SearchedQueue
from modeler.engine.queues.wait_queue import WaitQueue
from modeler.engine.tokens.token import NO_TOKEN, Token
from modeler.engine.zones.entrants import count_entrants
from modeler.engine.zones.limits import Constraint, Limit
from modeler.engine.zones.parking import ParkedQueue, WithinLimits

if TYPE_CHECKING:
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.zones.custom_check import CustomCheck
    from modeler.engine.zones.subsets import Part


@final
class Admission:
    """A zone's queue and entry test: it finds the next token that the max content and constraints allow in."""

    def __init__(
        self,
        discipline: Discipline,
        enforces_order: bool,
        max_content: Formula | None,
        constraints: list[Constraint],
        custom: CustomCheck | None,
    ) -> None:
        self.discipline: Final = discipline
        self.enforces_order = enforces_order
        self.inside: i64 = 0
        self.max_content: Final = max_content
        self.constraints: Final = vec[Constraint](constraints)
        self.live: Final = vec[Constraint]([each for each in constraints if each.formula.live])
        self.custom: Final = custom
        gauges = [each.limits[0] for each in constraints if each.subset.partition_by is None and custom is None]
        self.gauges: Final = gauges
        self.gauge: Final = gauges[0] if gauges else None
        """The limit of which an entry of `queue` has its `need`. Its `other_need` is how many tokens enter."""
        self.gauge_tells_all = custom is None and len(constraints) == len(gauges) <= 1
        self.queue: Final = SearchedQueue(discipline, WithinLimits(gauges) if custom is None else custom.condition)
        self.parked: Final[dict[Part, ParkedQueue]] = {}
        self.to_retest: list[ParkedQueue] = []

    def places(self) -> i64:
        if self.max_content is None:
            return ENDLESS
        return max(self.max_content.most(NO_TOKEN) - self.inside, i64(0))

    def refusal(self, marks: vec[i64]) -> Limit | None:
        for constraint in self.constraints:
            limit = constraint.refusal(marks)
            if limit is not None:
                return limit
        return None

    def allows(self, token: Token, marks: vec[i64]) -> bool:
        """Whether the token's entrants may enter now, ignoring the order of the queue."""
        if count_entrants(token) > self.places():
            return False
        if self.custom is not None:
            return self.custom.allows(token, marks)
        return self.refusal(marks) is None

    def follow_limits(self) -> None:
        for constraint in self.live:
            if constraint.evaluate() and self.parked:
                for limit in constraint.limits:
                    self.mark_for_retest(limit.part)

    def mark_for_retest(self, part: Part) -> None:
        parked = self.parked.get(part)
        if parked is not None and parked.size and not parked.to_retest:
            parked.to_retest = True
            self.to_retest.append(parked)

    def add(self, entry: QueueEntry) -> None:
        entry.need = i64(0) if self.gauge is None else self.gauge.required(entry.marks)
        entry.other_need = count_entrants(entry.token)
        self.queue.add(entry)

    def next_to_enter(self) -> QueueEntry | None:
        queue = self.queue
        if self.enforces_order:
            queue.refresh_first()
            first = queue.first
            return first if first is not None and self.allows(first.token, first.marks) else None
        places = self.places()
        if not places:
            return None
        queue.refresh_first()
        room = i64(0) if self.gauge is None else self.gauge.room()
        if self.gauge_tells_all:
            return queue.find(None, room, places)
        best = self._first_in(queue, room, places)
        return self._best_of_parked(best, places) if self.to_retest else best

    def _best_of_parked(self, best: QueueEntry | None, places: i64) -> QueueEntry | None:
        for parked in self.to_retest.copy():
            entry = self._first_in(parked, parked.limit.room(), places)
            if entry is None:
                parked.to_retest = parked.partition_has_room()
            elif best is None or entry.precedes(best):
                best = entry
        self.to_retest = [parked for parked in self.to_retest if parked.to_retest]
        return best

    def _first_in(self, queue: SearchedQueue, room: i64, places: i64) -> QueueEntry | None:
        entry = queue.next_match(None, room, places)
        while entry is not None:
            limit = self.refusal(entry.marks) if self.custom is None else None
            if limit is None and entry.other_need <= places:
                break
            if limit is None or self.discipline.live:
                entry = queue.next_match(entry, room, places)
            else:
                self._park(entry, limit.part)
                entry = queue.next_match(None, room, places)
        return entry

    def _park(self, entry: QueueEntry, part: Part) -> None:
        parked = self.parked.get(part)
        if parked is None:
            parked = self.parked[part] = ParkedQueue(self.discipline, part.limits, self.gauges)
        entry.leave_queue()
        entry.need = parked.limit.required(entry.marks)
        parked.add(entry)

    def wait_queues(self) -> list[WaitQueue]:
        return [self.queue, *self.parked.values()]
