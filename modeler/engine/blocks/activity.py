"""The Activity block: a token queues, takes a place, gets its resources, is worked on, and leaves."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.agenda import WORK, Event
from modeler.engine.blocks.base import Station
from modeler.engine.blocks.intakes import Intake
from modeler.engine.blocks.routes import Flow, Nowhere, Route
from modeler.engine.measures import ENDLESS, whole
from modeler.engine.supplies.materials import Product, deliver, give_up_room
from modeler.engine.supplies.pools import offer_for_interruption, take_back_from_work
from modeler.engine.tokens import HELD_UP, MOVING, NOBODY, QUEUED, REQUESTING, SETTING_UP, WORKING, Token
from modeler.engine.waiters import Signal

if TYPE_CHECKING:
    from modeler.engine.blocks.outputs import Output
    from modeler.engine.blocks.setups import Setup
    from modeler.engine.building.scope import Scope
    from modeler.engine.calendars import Calendar
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.statistics.figures import Figure
    from modeler.engine.statistics.levels import Level
    from modeler.engine.supplies.demands import Demand

_DEADLINE: Final = 1


@final
class Activity(Station):
    def __init__(self, scope: Scope, intake: Intake) -> None:
        super().__init__(scope)
        self.intake: Final = intake
        self.waiting: Final[Level] = scope.waiting()
        self.wait: Final[Figure] = scope.time_figure()
        self.priority: Final[Formula] = scope.label_or_field("priority")
        self.duration: Final[Formula] = scope.formula("duration")
        self.cost: Final[Formula | None] = scope.optional("cost")
        self.deadline: Final[Formula | None] = scope.optional("deadline")
        self.queue_limit: Final[Formula | None] = scope.optional("queue_limit")
        self.capacity: Final[Formula | None] = scope.optional("capacity")
        self.occupied: i64 = 0
        demand: Demand = scope.demand()
        self.demand: Final = demand if demand.needs else None
        self.products: Final[list[Product]] = scope.products()
        self.calendar: Final[Calendar | None] = scope.calendar()
        self.suspendable: bool = scope.value("suspendable")
        self.interruptible: bool = self.suspendable and demand.may_be_interrupted()
        self.on_preempt: str = scope.value("on_preempt")
        self.waits_inactive: bool = scope.value("wait_as") == "inactive"
        self.setup: Setup | None = None
        self.output: Output | None = None
        self.full: Route = Nowhere(self.site, "full")
        self.preempted: Route = Nowhere(self.site, "preempted")
        self.eased: Final = Signal()
        """It may now take a token that it would have turned away."""

    def connect(self, outlet: str, route: Route) -> None:
        super().connect(outlet, route)
        if outlet == "full":
            self.full = route
        elif outlet == "preempted":
            self.preempted = route

    def has_place(self) -> bool:
        return self.capacity is None or self.occupied < self.capacity.most(NOBODY)

    def is_at_limit(self) -> bool:
        return self.queue_limit is not None and self.waiting.current >= float(self.queue_limit.most(NOBODY))

    def can_start(self, token: Token, flow: Flow) -> bool:
        """At once, if it arrived now. Its request, if that had to be worked out, is left in `token.claim`."""
        if not (self.has_place() and self.intake.completes(token, flow)):
            return False
        return self.demand is None or self.demand.can_grant(token)

    def arrive(self, token: Token, flow: Flow) -> None:
        now = self.kernel.clock
        token.priority = self.priority.number(token)
        at_once = self.kernel.awake is None
        if self.is_at_limit():
            at_once = self.can_start(token, flow)
            if not at_once:
                token.claim = None
                self.passage.pass_through()
                self.wait.miss(token)
                self.kernel.send(token, self.full)
                return
        token.arrived = now
        self.passage.enter(now)
        self.roster.add(token)
        if self.deadline is not None:
            token.extras().deadline = self.kernel.set_timer(self, self.deadline.due(token), token, _DEADLINE)
        gives_up = -1 if self.max_wait is None else self.max_wait.due(token)
        self.intake.receive(self, token, flow, at_once)
        if gives_up >= 0 and token.state <= REQUESTING:
            token.extras().patience = self.kernel.set_timer(self, gives_up, token)

    def count_waiting(self, change: float) -> None:
        if change > 0.0:
            self.waiting.add_waiting(self.passage.peaks, self.kernel.clock, change)
        else:
            self.waiting.fall(self.kernel.clock, -change)
            self.eased.notify()

    def take_place(self, token: Token, at_once: bool) -> None:
        """The token is `MOVING` if it comes straight in, and otherwise `QUEUED` with its time counted."""
        self.occupied += 1
        straight_in = token.state == MOVING
        if self.setup is not None:
            self.setup.announce(token)
        if self.demand is None or self.demand.request(token, at_once):
            self._start(token, not straight_in)
        elif straight_in:
            self.count_waiting(1.0)

    def grant(self, token: Token) -> None:
        extra = token.extra
        if extra is not None and extra.work_left >= 0:
            self.kernel.note("resume", token, self.name)
            self._work(token, extra.work_left)
        else:
            self._start(token, True)

    def _start(self, token: Token, has_waited: bool) -> None:
        now = self.kernel.clock
        extra = token.extra
        gathered = None if extra is None else extra.gathered
        if gathered is None:
            self.wait.observe(token, now - token.arrived)
        else:
            self.intake.seal(token)
            for member in gathered:
                self.wait.observe(member, now - member.arrived)
        if has_waited:
            self.count_waiting(-1.0 if gathered is None else -float(len(gathered)))
            self.end_patience(token)
        if self.cost is not None:
            token.cost += self.cost.number(token)
        self.kernel.note("start", token, self.name)
        if self.setup is None or not self.setup.begin(self, token):
            self.begin_work(token)

    def begin_work(self, token: Token) -> None:
        self._work(token, self.duration.ticks(token))

    def _work(self, token: Token, length: i64) -> None:
        end = self.kernel.now + length
        if self.calendar is not None and length:
            end = self.calendar.after(self.kernel.now, length, False)
        if end >= ENDLESS or end < 0:
            raise self.site.error("The work would never end: its schedule or the clock runs out first.", token.id)
        token.state = WORKING
        self.kernel.agenda.add(token, end, WORK)
        if self.interruptible:
            offer_for_interruption(token)

    def finish(self, token: Token) -> None:
        self.spend(token)
        self.kernel.note("finish", token, self.name)
        take_back_from_work(token)
        token.claim = None
        if self.products:
            deliver(token, self.products)
        if self.output is None:
            self._vacate(token)
            self.depart(token)
            self.kernel.lead(token, self.out)
        else:
            self._drop_deadline(token)
            self.output.hold(token)

    def _vacate(self, token: Token) -> None:
        self.occupied -= 1
        if self.setup is not None:
            self.setup.vacate(token)
        if self.intake.size:
            self.intake.wake()
        self.eased.notify()

    def hand_over(self, token: Token) -> None:
        """A token that waited for output crosses."""
        self.spend(token)
        self._vacate(token)
        self.depart(token)
        token.state = MOVING

    def depart(self, token: Token) -> None:
        now = self.kernel.clock
        stay = now - token.arrived
        extra = token.extra
        if extra is not None:
            self.end_patience(token)
            self._drop_deadline(token)
            extra.work_left = -1
            gathered = extra.gathered
            if gathered is not None:
                extra.gathered = None
                for member in gathered[1:]:
                    self.passage.vanish(now, now - member.arrived)
                stay = now - gathered[0].arrived
        self.passage.leave(now, stay)
        self.roster.remove(token)

    def absorb(self, token: Token) -> None:
        """A queued token merges into another, or comes too late to."""
        stay = self.kernel.clock - token.arrived
        self.passage.vanish(self.kernel.clock, stay)
        self.wait.observe(token, stay)
        self.collect(token)

    def collect(self, token: Token) -> None:
        """The token no longer waits on its own account."""
        self.roster.remove(token)
        self.end_patience(token)
        self._drop_deadline(token)

    def _drop_deadline(self, token: Token) -> None:
        extra = token.extra
        if extra is not None:
            self.kernel.cancel(extra.deadline)
            extra.deadline = None

    def interrupt(self, token: Token, preempted: bool) -> None:
        kernel = self.kernel
        kernel.note("suspend", token, self.name)
        if preempted and self.on_preempt == "leave":
            self.evict(token)
            kernel.send(token, self.preempted)
            return
        extra, claim, holding = token.extras(), token.claim, token.holdings
        assert claim is not None and holding is not None
        if extra.work_left < 0:
            extra.whole_work = self._working_time(whole(token.since), token.time)
            extra.first_request = holding.requested
        restarts = preempted and self.on_preempt == "restart"
        extra.work_left = extra.whole_work if restarts else self._working_time(kernel.now, token.time)
        self.spend(token)
        kernel.agenda.cancel(token)
        take_back_from_work(token)
        token.claim = claim = claim.for_resumption()
        claim.crowd.enqueue(token, claim, True)

    def evict(self, token: Token) -> None:
        state, claim, extra = token.state, token.claim, token.extra
        if state == REQUESTING and claim is not None:
            claim.crowd.dequeue(token)
        self.spend(token)
        if state <= REQUESTING and not token.is_interrupted():
            self.count_waiting(-1.0 if extra is None or extra.gathered is None else -float(len(extra.gathered)))
        if state == QUEUED:
            self.intake.withdraw(token)
        else:
            if state == REQUESTING:
                self.intake.seal(token)
            elif state == SETTING_UP and self.setup is not None:
                self.setup.abandon(token)
            elif state == HELD_UP and self.output is not None:
                self.output.withdraw(token)
            self.kernel.agenda.cancel(token)
            take_back_from_work(token)
            give_up_room(token)
            self._vacate(token)
        token.claim = None
        self.depart(token)

    def give_up(self, token: Token) -> None:
        self._turn_out(token, self.timeout)

    def fire(self, event: Event) -> None:
        token = event.token
        assert token is not None
        self._turn_out(token, self.expired if event.detail == _DEADLINE else self.timeout)

    def _turn_out(self, token: Token, route: Route) -> None:
        if token.state <= REQUESTING and not token.is_interrupted():
            self.wait.miss(token)
        self.evict(token)
        self.kernel.send(token, route)

    def _working_time(self, start: i64, end: i64) -> i64:
        return end - start if self.calendar is None else self.calendar.open_between(start, end)

    def spend_for(self, receiver: Token, token: Token) -> None:
        state, now = token.state, self.kernel.clock
        if state == WORKING:
            worked = now - token.since
            if self.calendar is not None:
                worked = min(worked, float(self.calendar.open_between(whole(token.since), self.kernel.now)))
            receiver.work += worked
            receiver.inactive += now - token.since - worked
        elif state == SETTING_UP and self.setup is not None:
            self.setup.spend_for(receiver, token)
        elif state != REQUESTING and self.waits_inactive:
            receiver.inactive += now - token.since
        else:
            super().spend_for(receiver, token)
