"""A zone's members, and the figures that their asking, entering and leaving change."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from modeler.engine.core.activations import Event
from modeler.engine.core.block import Block
from modeler.engine.core.free_list import FreeList
from modeler.engine.core.waiters import Waiter
from modeler.engine.tokens.token import AWAITING_ZONE, ENDED, Token
from modeler.engine.zones.admission import Admission
from modeler.engine.zones.entrants import count_entrants
from modeler.engine.zones.max_stay import MaxStay, MaxStayHandler
from modeler.engine.zones.subsets import Part, Subset

if TYPE_CHECKING:
    from modeler.engine.evaluation.containers import Roster
    from modeler.engine.statistics.visits import VisitStatistics
    from modeler.engine.tokens.cases import Cases

_NO_WAIT: Final = -1.0
_NO_MARKS: Final = vec[i64]()


@final
@mypyc_attr(acyclic=True)
class Membership:
    """One token's stay in one zone. Its marks begin at index `start` of those of all who entered with it."""

    def __init__(self, zone: Zone) -> None:
        self.zone: Final = zone
        self.since: float = 0.0
        self.marks = _NO_MARKS
        self.start: i64 = 0
        self.next: Membership | None = None
        self.timer: Event | None = None

    def parts(self) -> list[Part]:
        indexes = [(subset, self.marks[self.start + subset.offset]) for subset in self.zone.subsets]
        return [subset.parts[index] for subset, index in indexes if index >= 0]


@final
class Zone(Waiter):
    """A region of the process with limits on who may be inside. It queues, admits and counts its members."""

    def __init__(
        self,
        name: str,
        rank: i64,
        cases: Cases,
        members: VisitStatistics,
        requests: VisitStatistics,
        max_stay: MaxStay | None,
        subsets: list[Subset],
        stride: i64,
        admission: Admission,
    ) -> None:
        super().__init__(cases.kernel, name, rank)
        self.cases: Final = cases
        self.members: Final = members
        self.requests: Final = requests
        self.roster: Roster | None = None
        self.max_stay: Final = max_stay
        self.subsets: Final = vec[Subset](subsets)
        self.stride = stride
        self.admission: Final = admission
        self.waiting: i64 = 0
        self.spare: Final = FreeList()

    def membership_of(self, token: Token) -> Membership | None:
        membership = token.memberships
        while membership is not None and membership.zone is not self:
            membership = membership.next
        return membership

    def request(self, token: Token, entrance: Block) -> bool:
        """Asks to enter, and returns whether the token's entrants went straight in. If not, it is in the queue."""
        admission, count = self.admission, count_entrants(token)
        marks = vec[i64]([0] * (count * self.stride)) if self.stride else _NO_MARKS
        for index in range(count):
            entrant = _entrant(token, index)
            self._refuse_member(entrant, entrance)
            for subset in self.subsets:
                subset.weigh(entrant, marks, index * self.stride)
        admission.follow_limits()
        # Those who wait could not enter when last tested, unless a custom check has since changed its mind.
        in_turn = not self.waiting or not (
            self.awake or admission.enforces_order or (admission.custom is not None and admission.custom.formula.live)
        )
        enters = in_turn and admission.allows(token, marks)
        self._count_requests(marks, count, not enters)
        if enters:
            self._count_answers(marks, count, _NO_WAIT)
            self._admit(token, marks, entrance)
            return True
        token.state = AWAITING_ZONE
        entry = admission.discipline.stamp(token, 0.0, self.kernel.next_serial())
        entry.marks = marks
        admission.add(entry)
        self.waiting += 1
        if not in_turn:
            self.wake()
        return False

    def test(self) -> None:
        self.admission.follow_limits()
        entry = self.admission.next_to_enter() if self.waiting else None
        if entry is not None:
            token = entry.token
            entrance = token.block
            assert entrance is not None
            self._dequeue(token)
            self._admit(token, entry.marks, entrance)
            entrance.grant(token)
            if self.waiting:
                self.wake()

    def turn_away(self, token: Token) -> None:
        self._dequeue(token)
        if token.extra is not None:
            token.extra.entrants = None
        if self.waiting and self.admission.enforces_order:
            self.wake()

    def _dequeue(self, token: Token) -> None:
        entry = token.entry
        assert entry is not None
        entry.leave_queue()
        entry.expire()
        self.waiting -= 1
        self._count_answers(entry.marks, count_entrants(token), self.kernel.clock - token.arrived)

    def _count_requests(self, marks: vec[i64], count: i64, wait: bool) -> None:
        now = self.kernel.clock
        for index in range(count):
            if wait:
                self.requests.queue(now)
            for subset in self.subsets:
                at = index * self.stride + subset.offset
                if marks[at] >= 0:
                    part = subset.parts[marks[at]]
                    if wait:
                        part.requests.queue(now)
                    for total in part.totals:
                        at += 1
                        total.ask(now, marks[at])

    def _count_answers(self, marks: vec[i64], count: i64, waited: float) -> None:
        now = self.kernel.clock
        for index in range(count):
            _answer(self.requests, now, waited)
            for subset in self.subsets:
                at = index * self.stride + subset.offset
                if marks[at] >= 0:
                    part = subset.parts[marks[at]]
                    _answer(part.requests, now, waited)
                    for total in part.totals:
                        at += 1
                        total.answer(now, marks[at])

    def _refuse_member(self, token: Token, entrance: Block) -> None:
        if token.memberships is not None and self.membership_of(token) is not None:
            raise entrance.site.error(f'The token is already a member of zone "{self.name}".', token.id)

    def _admit(self, token: Token, marks: vec[i64], entrance: Block) -> None:
        kernel = self.kernel
        for index in range(count_entrants(token)):
            entrant = _entrant(token, index)
            if entrant.state == ENDED:
                continue
            self._refuse_member(entrant, entrance)
            membership: Membership = self.spare.take() if self.spare.size else Membership(self)
            membership.since, membership.marks, membership.start = kernel.clock, marks, index * self.stride
            membership.next = entrant.memberships
            entrant.memberships = membership
            self.members.enter(kernel.clock)
            self.admission.inside += 1
            if self.roster is not None:
                self.roster.add(entrant)
            for subset in self.subsets:
                self._add_to(subset, marks, membership.start + subset.offset)
            if self.max_stay is not None:
                handler = MaxStayHandler(self, self.max_stay, entrance, token)
                membership.timer = kernel.set_timer(handler, self.max_stay.length.due(entrant), entrant)
            kernel.note("enter", entrant, self.name)
        if token.extra is not None:
            token.extra.entrants = None
        if self.waiting and self.admission.custom is not None:
            self.wake()

    def _add_to(self, subset: Subset, marks: vec[i64], at: i64) -> None:
        if marks[at] >= 0:
            part = subset.parts[marks[at]]
            part.enter(self.kernel.clock)
            for total in part.totals:
                at += 1
                total.enter(self.kernel.clock, marks[at])
                if marks[at] < 0:
                    self._retest_part(part)

    def exit(self, token: Token, membership: Membership, evaluate: bool) -> None:
        now, marks = self.kernel.clock, membership.marks
        _unchain(token, membership)
        if membership.timer is not None:
            self.kernel.cancel(membership.timer)
            membership.timer = None
        self.members.leave(now, now - membership.since)
        self.admission.inside -= 1
        if self.roster is not None:
            self.roster.remove(token)
        for subset in self.subsets:
            at = membership.start + subset.offset
            if marks[at] >= 0:
                part = subset.parts[marks[at]]
                part.leave(now, now - membership.since)
                for total in part.totals:
                    at += 1
                    total.leave(
                        now, total.formula.signed_amount(token) if evaluate or subset.evaluates_on_exit else marks[at]
                    )
                self._retest_part(part)
        if self.waiting:
            self.wake()
        self.kernel.note("exit", token, self.name)
        self.spare.put(membership)

    def close(self) -> None:
        self.spare.close()

    def take_out_values(self, token: Token) -> None:
        """Subtracts the calculations of a token that is no member from the totals of its subsets."""
        marks = vec[i64]([0] * self.stride)
        for subset in self.subsets:
            subset.weigh(token, marks, 0)
            at = subset.offset
            if marks[at] >= 0:
                part = subset.parts[marks[at]]
                for total in part.totals:
                    at += 1
                    total.leave(self.kernel.clock, marks[at])
                self._retest_part(part)

    def _retest_part(self, part: Part) -> None:
        if self.waiting:
            self.wake()
            if not self.admission.gauge_tells_all:
                self.admission.mark_for_retest(part)


def _entrant(token: Token, index: i64) -> Token:
    return token if token.extra is None or token.extra.entrants is None else token.extra.entrants[index]


def _answer(requests: VisitStatistics, now: float, waited: float) -> None:
    if waited == _NO_WAIT:
        requests.pass_through(now)
    else:
        requests.leave(now, waited)


def _unchain(token: Token, membership: Membership) -> None:
    before = token.memberships
    if before is membership:
        token.memberships = membership.next
    else:
        while before is not None and before.next is not membership:
            before = before.next
        assert before is not None
        before.next = membership.next
    membership.next = None


def pass_memberships(token: Token, receiver: Token) -> None:
    """Moves the token's memberships to the receiver. It exits the zones that the receiver is already in."""
    while token.memberships is not None:
        membership = token.memberships
        zone = membership.zone
        if zone.membership_of(receiver) is not None:
            zone.exit(token, membership, False)
            continue
        token.memberships = membership.next
        membership.next = receiver.memberships
        receiver.memberships = membership
        if zone.roster is not None:
            zone.roster.remove(token)
            zone.roster.add(receiver)
        if membership.timer is not None:
            membership.timer.token = receiver
