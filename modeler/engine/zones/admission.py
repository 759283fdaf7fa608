"""A zone's queue, and the test of who may enter.

Nobody is tested in vain twice. The main line skips the tickets that don't fit two of the limits, its *gauges*.
A ticket that any other limit refuses is parked at that limit until it has more room.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from modeler.engine.core.fixed_point import ENDLESS
from modeler.engine.queues.entries import Rule, Ticket
from modeler.engine.queues.wait_queue import Line
from modeler.engine.tokens.token import NOBODY, Token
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
    def __init__(
        self,
        rule: Rule,
        enforces_order: bool,
        max_content: Formula | None,
        constraints: list[Constraint],
        custom: CustomCheck | None,
    ) -> None:
        self.rule: Final = rule
        self.enforces_order = enforces_order
        self.inside: i64 = 0
        self.max_content: Final = max_content
        self.constraints: Final = vec[Constraint](constraints)
        self.live: Final = vec[Constraint]([each for each in constraints if each.formula.live])
        self.custom: Final = custom
        self.line: Final = Line(rule)
        self.roused: list[Limit] = []
        whole = [constraint.limits[0] for constraint in constraints if constraint.subset.partition_by is None]
        gauges = whole[:2] if custom is None else []
        for limit in gauges:
            limit.is_gauge = True
        self.gauge: Final = gauges[0] if gauges else None
        self.other_gauge: Final = gauges[1] if len(gauges) > 1 else None
        """If there is none, a ticket's other need is the number of tokens that enter."""
        self.gauges_tell_all = custom is None and len(constraints) == len(gauges) <= 1

    def places(self) -> i64:
        if self.max_content is None:
            return ENDLESS
        return max(self.max_content.most(NOBODY) - self.inside, i64(0))

    def refusal(self, marks: vec[i64]) -> Limit | None:
        for constraint in self.constraints:
            limit = constraint.refusal(marks)
            if limit is not None:
                return limit
        return None

    def allows(self, token: Token, marks: vec[i64]) -> bool:
        """Apart from the order of the queue."""
        if count_entrants(token) > self.places():
            return False
        if self.custom is not None:
            return self.custom.allows(token, entrants_of(token), marks)
        return self.refusal(marks) is None

    def follow_limits(self) -> None:
        for constraint in self.live:
            if constraint.evaluate():
                for limit in constraint.limits:
                    self.rouse(limit)

    def rouse(self, limit: Limit) -> None:
        if limit.parked is not None and limit.parked.size and not limit.roused:
            limit.roused = True
            self.roused.append(limit)

    def add(self, ticket: Ticket) -> None:
        marks = ticket.marks
        ticket.need = i64(0) if self.gauge is None else self.gauge.required(marks)
        gauge = self.other_gauge
        ticket.other_need = count_entrants(ticket.token) if gauge is None else gauge.required(marks)
        self.line.add(ticket)

    def next_to_enter(self) -> Ticket | None:
        line = self.line
        if self.enforces_order:
            line.refresh()
            first = line.first
            return first if first is not None and self.allows(first.token, first.marks) else None
        places = self.places()
        if not places:
            return None
        line.refresh()
        room = i64(0) if self.gauge is None else self.gauge.room()
        if self.gauges_tell_all:
            return line.find(None, room, places)
        best = self._first_in(line, room, places if self.other_gauge is None else self.other_gauge.room())
        return self._best_of_parked(best, room) if self.roused else best

    def _best_of_parked(self, best: Ticket | None, gauge_room: i64) -> Ticket | None:
        for limit in self.roused.copy():
            parked = limit.parked
            assert parked is not None
            ticket = self._first_in(parked, limit.room(), gauge_room)
            if ticket is None:
                limit.roused = parked.find(None, limit.room(), ENDLESS) is not None
            elif best is None or ticket.precedes(best):
                best = ticket
        self.roused = [limit for limit in self.roused if limit.roused]
        return best

    def _first_in(self, line: Line, room: i64, other_room: i64) -> Ticket | None:
        ticket = line.find(None, room, other_room)
        while ticket is not None and not self.allows(ticket.token, ticket.marks):
            refused = ticket
            ticket = line.find(ticket, room, other_room)
            if self.custom is None and not self.rule.live:
                self._park(refused)
        return ticket

    def _park(self, ticket: Ticket) -> None:
        limit = self.refusal(ticket.marks)
        if limit is None or limit.is_gauge:
            if ticket.line is not self.line:
                ticket.leave_line()
                self.add(ticket)
            return
        ticket.leave_line()
        if limit.parked is None:
            limit.parked = Line(self.rule)
        ticket.need = limit.required(ticket.marks)
        ticket.other_need = i64(0) if self.gauge is None else self.gauge.required(ticket.marks)
        limit.parked.add(ticket)

    def lines(self) -> list[Line]:
        limits = [limit for constraint in self.constraints for limit in constraint.limits]
        return [self.line, *[limit.parked for limit in limits if limit.parked is not None]]
