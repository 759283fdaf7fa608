"""A zone's queue, and the test of who may enter.

Nobody is tested in vain twice. The main queue skips the entries that don't fit two of the limits, its *gauges*.
An entry that any other limit refuses is parked at that limit until it has more room.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.core.fixed_point import ENDLESS
from modeler.engine.queues.disciplines import Discipline
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.queues.wait_queue import WaitQueue
from modeler.engine.tokens.token import NO_TOKEN, Token
from modeler.engine.zones.limits import Constraint, Limit

if TYPE_CHECKING:
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.zones.custom_check import CustomCheck


def entrants_of(token: Token) -> list[Token]:
    entrants = None if token.extra is None else token.extra.entrants
    return [token] if entrants is None else entrants


def count_entrants(token: Token) -> i64:
    return i64(1) if token.extra is None or token.extra.entrants is None else i64(len(token.extra.entrants))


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
        self.queue: Final = WaitQueue(discipline)
        self.to_retest: list[Limit] = []
        whole = [constraint.limits[0] for constraint in constraints if constraint.subset.partition_by is None]
        gauges = whole[:2] if custom is None else []
        for limit in gauges:
            limit.is_gauge = True
        self.gauge: Final = gauges[0] if gauges else None
        self.other_gauge: Final = gauges[1] if len(gauges) > 1 else None
        """The second gauge. If there is none, an entry's `other_need` is the number of tokens that enter."""
        self.gauges_tell_all = custom is None and len(constraints) == len(gauges) <= 1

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
            return self.custom.allows(token, entrants_of(token), marks)
        return self.refusal(marks) is None

    def follow_limits(self) -> None:
        for constraint in self.live:
            if constraint.evaluate():
                for limit in constraint.limits:
                    self.mark_for_retest(limit)

    def mark_for_retest(self, limit: Limit) -> None:
        if limit.parked is not None and limit.parked.size and not limit.to_retest:
            limit.to_retest = True
            self.to_retest.append(limit)

    def add(self, entry: QueueEntry) -> None:
        marks = entry.marks
        entry.need = i64(0) if self.gauge is None else self.gauge.required(marks)
        gauge = self.other_gauge
        entry.other_need = count_entrants(entry.token) if gauge is None else gauge.required(marks)
        self.queue.add(entry)

    def next_to_enter(self) -> QueueEntry | None:
        queue = self.queue
        if self.enforces_order:
            queue.refresh()
            first = queue.first
            return first if first is not None and self.allows(first.token, first.marks) else None
        places = self.places()
        if not places:
            return None
        queue.refresh()
        room = i64(0) if self.gauge is None else self.gauge.room()
        if self.gauges_tell_all:
            return queue.find(None, room, places)
        best = self._first_in(queue, room, places if self.other_gauge is None else self.other_gauge.room())
        return self._best_of_parked(best, room) if self.to_retest else best

    def _best_of_parked(self, best: QueueEntry | None, gauge_room: i64) -> QueueEntry | None:
        for limit in self.to_retest.copy():
            parked = limit.parked
            assert parked is not None
            entry = self._first_in(parked, limit.room(), gauge_room)
            if entry is None:
                limit.to_retest = parked.find(None, limit.room(), ENDLESS) is not None
            elif best is None or entry.precedes(best):
                best = entry
        self.to_retest = [limit for limit in self.to_retest if limit.to_retest]
        return best

    def _first_in(self, queue: WaitQueue, room: i64, other_room: i64) -> QueueEntry | None:
        entry = queue.find(None, room, other_room)
        while entry is not None and not self.allows(entry.token, entry.marks):
            refused = entry
            entry = queue.find(entry, room, other_room)
            if self.custom is None and not self.discipline.live:
                self._park(refused)
        return entry

    def _park(self, entry: QueueEntry) -> None:
        limit = self.refusal(entry.marks)
        if limit is None or limit.is_gauge:
            if entry.queue is not self.queue:
                entry.leave_queue()
                self.add(entry)
            return
        entry.leave_queue()
        if limit.parked is None:
            limit.parked = WaitQueue(self.discipline)
        entry.need = limit.required(entry.marks)
        entry.other_need = i64(0) if self.gauge is None else self.gauge.required(entry.marks)
        limit.parked.add(entry)

    def wait_queues(self) -> list[WaitQueue]:
        limits = [limit for constraint in self.constraints for limit in constraint.limits]
        return [self.queue, *[limit.parked for limit in limits if limit.parked is not None]]
