"""The Activity block: a token queues, takes a place, gets its resources, is worked on, and leaves."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.blocks.activity.input_queues import InputQueue
from modeler.engine.blocks.base import WorkStation
from modeler.engine.core.activations import WORK, Event
from modeler.engine.core.fixed_point import ENDLESS, whole
from modeler.engine.core.flow import Flow, Route
from modeler.engine.resources.holdings import take_back_from_work
from modeler.engine.resources.materials import Product, deliver, give_up_room
from modeler.engine.tokens.relations import with_members
from modeler.engine.tokens.token import (
    AWAITING_OUTPUT,
    AWAITING_UNITS,
    MOVING,
    NO_TOKEN,
    NOT_BEGUN,
    PAUSED,
    QUEUED,
    REQUESTING,
    SETTING_UP,
    WORKING,
    Token,
    TokenExtras,
)

if TYPE_CHECKING:
    from modeler.engine.blocks.activity.changeovers import Setup
    from modeler.engine.blocks.activity.interruptions import Interruptions
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.calendars import Calendar
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.movement.travel import Travel
    from modeler.engine.queues.wait_queue import WaitQueue
    from modeler.engine.resources.request_templates import RequestTemplate
    from modeler.engine.statistics.registry import Counter
    from modeler.engine.zones.zone_choice import ZoneChoice

_DEADLINE: Final = 1


@final
class Activity(WorkStation):
    """The block where work takes time. It also serves, hidden, for timed flows, changeovers and repairs."""

    def __init__(self, context: BuildContext, input_queue: InputQueue, travel: Travel | None) -> None:
        super().__init__(context)
        self.request_template: Final[RequestTemplate] = context.request_template()
        self.priority: Final[Formula] = context.label_or_field("priority")
        self.occupied: i64 = 0
        self.has_request = self.request_template.has_items
        self.has_input_queue: bool = type(input_queue) is not InputQueue or context.value("capacity") is not None
        self.turns_out: bool = any(context.value(name) is not None for name in ("queue_limit", "deadline", "max_wait"))
        self.produces = bool(context.value("produces"))
        self.acts_at_start: bool = context.value("cost") is not None or context.value("leaves_zone") is not None
        self.follows_units: bool = context.run.features.follows_units
        self.has_travel = travel is not None
        self.is_wait = False
        """Whether its duration counts as blocked, and not as work."""
        self.interruptions: Interruptions | None = None
        self.calendar: Final[Calendar | None] = context.calendar()
        self.lane_work: Final[Counter | None] = None if context.lane is None else context.run.lane_work(context.lane)
        self.setup: Setup | None = None
        self.duration: Final[Formula] = context.formula("duration")
        self.waits_inactive: bool = context.value("wait_as") == "inactive"
        self.cost: Final[Formula | None] = context.optional("cost")
        self.zone_left: Final[ZoneChoice | None] = (
            context.zones("leaves_zone") if context.value("leaves_zone") else None
        )
        self.input_queue: Final = input_queue
        self.deadline: Final[Formula | None] = context.optional("deadline")
        self.queue_limit: Final[Formula | None] = context.optional("queue_limit")
        self.capacity: Final[Formula | None] = context.optional("capacity")
        self.products: Final[list[Product]] = context.products()
        self.account = context.account()
        self.has_events = False
        self.travel: Final = travel
        self.turns_out |= self.has_travel
        self.granted: float = 0.0
        """How many of the waiting tokens have their resources, and wait only for them to come."""

    def connect(self, outlet: str, route: Route) -> None:
        super().connect(outlet, route)
        if outlet == "event":
            self.turns_out = self.has_events = True

    def wait_queues(self) -> list[WaitQueue]:
        paused = [] if self.interruptions is None else [self.interruptions.paused]
        return self.input_queue.wait_queues() + paused + ([] if self.output is None else [self.output.queue])

    def close(self) -> None:
        self.input_queue.close()

    def accepts(self, token: Token, flow: Flow) -> bool:
        """True if its gate is open for the token, and it would not turn the token away as full."""
        if self.travel is None or self.travel.place is None:
            return self._accepts(token, flow)
        floor = self.travel.floor
        before = token.labels[floor.label.slot]
        try:
            floor.label.set(token, floor.names[floor.pick(self.travel.place, token)])
            return self._accepts(token, flow)
        finally:
            token.labels[floor.label.slot] = before

    def _accepts(self, token: Token, flow: Flow) -> bool:
        if not self.input_queue.is_open_for(token):
            return False
        if not self.is_at_limit():
            return True
        priority = token.priority
        try:
            token.priority = self.priority.number(token)
            return self.can_start(token, flow)
        finally:
            token.priority = priority
            token.request = None

    def is_full(self) -> bool:
        return not self.has_place() and self.is_at_limit()

    def has_place(self) -> bool:
        return self.capacity is None or self.occupied < self.capacity.most(NO_TOKEN)

    def is_at_limit(self) -> bool:
        return self.queue_limit is not None and self.queued() >= float(self.queue_limit.most(NO_TOKEN))

    def queued(self) -> float:
        """The number of waiting tokens that count towards the queue limit."""
        return self.waiting.current - self.granted

    def can_start(self, token: Token, flow: Flow) -> bool:
        """Whether the token would start at once if it arrived now. May leave its request in `token.request`."""
        if not (self.has_place() and self.input_queue.completes(token, flow)):
            return False
        if not self.has_request or self.setup is None or self.setup.min_run is None:
            return not self.has_request or self.request_template.can_grant(token)
        # Units in a minimum run are free only for its key.
        extra = token.extras()
        key, sets_up, extra.sets_up = extra.setup_key, extra.sets_up, None
        try:
            self.setup.announce(token)
            return self.request_template.can_grant(token)
        finally:
            extra.setup_key, extra.sets_up = key, sets_up

    def arrive(self, token: Token, flow: Flow) -> None:
        token.priority = self.priority.number(token)
        if self.turns_out:
            self._arrive_on_terms(token, flow)
        else:
            at_once = self.kernel.awake is None
            self._count_in(token)
            self._take_in(token, flow, at_once)

    def _arrive_on_terms(self, token: Token, flow: Flow) -> None:
        at_once = self.kernel.awake is None
        if self.travel is not None:
            self.travel.arrive(token)
        if self.is_at_limit():
            at_once = self.can_start(token, flow)
            if not at_once:
                token.request = None
                self.visits.pass_through(self.kernel.clock)
                self.visits.unserved += 1.0
                self.wait.miss(token, self.kernel.clock)
                self.kernel.send(token, self.outlet("full"))
                return
        self._count_in(token)
        if self.deadline is not None:
            token.extras().deadline = self.kernel.set_timer(self, self.deadline.due(token), token, _DEADLINE)
        if self.has_events:
            self.listen(token)
        gives_up = i64(-1) if self.max_wait is None else self.max_wait.due(token)
        self._take_in(token, flow, at_once)
        if gives_up >= 0 and token.state <= REQUESTING:
            token.extras().max_wait_timer = self.kernel.set_timer(self, gives_up, token)

    def _count_in(self, token: Token) -> None:
        token.arrived = self.kernel.clock
        self.visits.enter(token.arrived)
        self.add_occupant(token)

    def _take_in(self, token: Token, flow: Flow, at_once: bool) -> None:
        if self.has_input_queue:
            self.input_queue.receive(self, token, flow, at_once)
        else:
            self.take_place(token, at_once)

    def count_waiting(self, change: float) -> None:
        if change > 0.0:
            self.waiting.add_waiting(self.kernel.clock, change)
        else:
            self.waiting.fall(self.kernel.clock, -change)
            self.notify_space_freed()

    def take_place(self, token: Token, at_once: bool) -> None:
        """Gives the token a place and requests its resources.

        The token is `MOVING` if it comes straight in, and otherwise `QUEUED` with its time counted.
        """
        self.occupied += 1
        straight_in = token.state == MOVING
        if self.setup is not None:
            self.setup.announce(token)
        if not self.has_request or self._request(token, at_once):
            self._start(token, not straight_in)
        elif straight_in:
            self.count_waiting(1.0)

    def _request(self, token: Token, at_once: bool) -> bool:
        """Submits the token's request, and returns whether it was granted."""
        if self.travel is not None and self.travel.carriage is not None and self.travel.carriage.finds_carrier(token):
            return True
        return self.request_template.submit(token, at_once)

    def grant(self, token: Token) -> None:
        if token.extra is not None and token.extra.work_left >= 0:
            if self.travel is None or not self.travel.fetch(token):
                self._resume(token)
        else:
            self._start(token, True)

    def _resume(self, token: Token) -> None:
        self.kernel.note("resume", token, self.name)
        if self.setup is None or not self.setup.resume(self, token):
            self.go_on(token)

    def _start(self, token: Token, has_waited: bool) -> None:
        """Called when the token has its resources. Its wait goes on while any of them is on the way."""
        if not (self.has_travel and self._travel().fetch(token)):
            self._begin(token, has_waited)
            return
        self.granted += _head_count(token)
        if has_waited:
            self.input_queue.seal(token)
            self.cancel_max_wait(token)
            self.notify_space_freed()
        else:
            self.count_waiting(1.0)

    def _travel(self) -> Travel:
        assert self.travel is not None
        return self.travel

    def _unit_has_come(self, token: Token) -> None:
        if not self._travel().awaits_more(token):
            self.accrue_time(token)
            if token.is_interrupted():
                self._resume(token)
            else:
                self.granted -= _head_count(token)
                self._begin(token, True)

    def _begin(self, token: Token, has_waited: bool) -> None:
        if token.extra is None or token.extra.gathered is None:
            self._observe_wait(token, self.kernel.clock - token.arrived)
        else:
            self._start_batch(token, token.extra.gathered)
        if has_waited:
            self.count_waiting(-_head_count(token))
            self.cancel_max_wait(token)
        if self.acts_at_start:
            self._act_at_start(token)
        self.kernel.note("start", token, self.name)
        if self.setup is None or not self.setup.begin(self, token):
            self._work(token, self._next_length(token))

    def _act_at_start(self, token: Token) -> None:
        if self.cost is not None:
            self._charge(token, self.cost.number(token))
        if self.zone_left is not None:
            zone = self.zone_left.pick(token)
            for each in with_members(token):
                membership = zone.membership_of(each)
                if membership is not None:
                    zone.exit(each, membership, False)

    def _charge(self, token: Token, cost: float) -> None:
        token.cost += cost
        if self.account is not None:
            self.account.own += cost

    def _start_batch(self, token: Token, members: list[Token]) -> None:
        self.input_queue.seal(token)
        for member in members:
            self._observe_wait(member, self.kernel.clock - member.arrived)

    def _observe_wait(self, token: Token, wait: float) -> None:
        self.wait.observe_for(token, wait, self.kernel.clock - wait)

    def go_on(self, token: Token) -> None:
        """Starts the token's work after a changeover or an interruption, or does the rest of it."""
        left = token.extras().work_left
        self._work(token, self._next_length(token) if left < 0 or left == NOT_BEGUN else left)

    def _next_length(self, token: Token) -> i64:
        if self.travel is not None and self.travel.carriage is not None:
            return self.travel.carriage.begin(token)
        return self.duration.ticks(token)

    def _work(self, token: Token, length: i64) -> None:
        end = self.kernel.now + length if length < ENDLESS - self.kernel.now else ENDLESS
        if self.calendar is not None and length and end < ENDLESS:
            end = self.calendar.after(self.kernel.now, length, False)
        if end >= ENDLESS or end < 0:
            raise self.site.error("The work would never end: its schedule or the clock runs out first.", token.id)
        token.state = WORKING
        self.kernel.event_list.add(token, end, WORK)
        if self.interruptions is not None:
            self.interruptions.begin(token)

    def finish(self, token: Token) -> None:
        if self.has_travel:
            if token.state == AWAITING_UNITS:
                self._unit_has_come(token)
                return
            self._travel().leave(token)
        self._accrue_work(token, token)
        token.lap(self.kernel.clock)
        self.kernel.note("finish", token, self.name)
        if self.follows_units:
            self._interruptions().finish(token)
            token.request = None
        elif self.has_request:
            take_back_from_work(token)
            token.request = None
        if self.produces:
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
        if self.has_input_queue and self.input_queue.size:
            self.input_queue.wake()
        self.notify_space_freed()

    def hand_over(self, token: Token) -> None:
        """Lets a token that waited for output leave its place and the activity."""
        self.accrue_time(token)
        self._let_go(token)
        self._vacate(token)
        self.depart(token)
        token.state = MOVING

    def _let_go(self, token: Token) -> None:
        if self.interruptions is None:
            take_back_from_work(token)
        else:
            self.interruptions.let_go(token)

    def depart(self, token: Token) -> None:
        arrived = token.arrived if token.extra is None else self._clear_visit(token, token.extra)
        self.visits.leave(self.kernel.clock, self.kernel.clock - arrived)
        self.remove_occupant(token)

    def _clear_visit(self, token: Token, extra: TokenExtras) -> float:
        """Returns when the visit began: for a batch, that of its first member. The others are counted out here."""
        self.cancel_max_wait(token)
        self._drop_deadline(token)
        extra.work_left = -1
        extra.setup_key = extra.sets_up = extra.whole_request = extra.units_before = None
        if extra.gathered is None:
            return token.arrived
        gathered = extra.gathered
        extra.gathered = None
        for index in range(1, len(gathered)):
            self.visits.vanish(self.kernel.clock, self.kernel.clock - gathered[index].arrived)
        return gathered[0].arrived

    def absorb(self, token: Token) -> None:
        """Counts out a queued token that merges into another at a join, or comes too late to."""
        stay = self.kernel.clock - token.arrived
        self.visits.vanish(self.kernel.clock, stay)
        self._observe_wait(token, stay)
        self.collect(token)

    def collect(self, token: Token) -> None:
        """Removes a token that becomes part of another from the occupants, and cancels its timers."""
        self.remove_occupant(token)
        self.cancel_max_wait(token)
        self._drop_deadline(token)

    def _drop_deadline(self, token: Token) -> None:
        if token.extra is not None and token.extra.deadline is not None:
            self.kernel.cancel(token.extra.deadline)
            token.extra.deadline = None
        self.stop_listening(token)

    def _interruptions(self) -> Interruptions:
        assert self.interruptions is not None
        return self.interruptions

    def interrupt(self, token: Token, preempted: bool) -> None:
        self._interruptions().interrupt(token, preempted)

    def can_pause(self, token: Token) -> bool:
        return self.interruptions is not None and self.interruptions.can_pause(token)

    def follow_absence(self, token: Token) -> None:
        if self.interruptions is not None:
            self.interruptions.follow_absence(token)

    def scrap(self, token: Token, is_acquired: bool) -> None:
        has_way_out = not is_acquired or "scrapped" in self.other_outlets
        if token.state == WORKING and self._interruptions().can_scrap and has_way_out:
            self.evict(token)
            self.kernel.send(token, self.outlet("scrapped"))

    def evict(self, token: Token) -> None:
        self.visits.unserved += 1.0
        state, request = token.state, token.request
        if state == REQUESTING and request is not None:
            request.request_class.withdraw(token)
        self.accrue_time(token)
        if token.awaits_start():
            self.granted -= _head_count(token) if state == AWAITING_UNITS else 0.0
            self.count_waiting(-_head_count(token))
        if self.travel is not None:
            self.travel.leave(token)
        if state == QUEUED:
            self.input_queue.withdraw(token)
        else:
            if state == REQUESTING:
                self.input_queue.seal(token)
            elif state == AWAITING_OUTPUT and self.output is not None:
                self.output.withdraw(token)
            if self.setup is not None:
                self.setup.abandon(token)
            self.kernel.event_list.cancel(token)
            self._let_go(token)
            if self.produces:
                give_up_room(token)
            self._vacate(token)
        token.request = None
        self.depart(token)

    def waiters_in(self, token: Token) -> list[Token]:
        """Those whose wait goes on while this token is here: itself, the members of its new batch, or nobody."""
        if not token.awaits_start():
            return []
        return [token] if token.extra is None or token.extra.gathered is None else token.extra.gathered

    def fire(self, event: Event) -> None:
        token = event.token
        assert token is not None
        self.turn_out(token, self.outlet("expired" if event.detail == _DEADLINE else "timeout"))

    def turn_out(self, token: Token, route: Route) -> None:
        if token.awaits_start():
            self.wait.miss(token, token.arrived)
        super().turn_out(token, route)

    def hand_out(self, token: Token) -> None:
        for waiter in self.waiters_in(token):
            self._observe_wait(waiter, self.kernel.clock - waiter.arrived)
        self.evict(token)  # It counts as unserved, since its work was not done here.

    def relabel(self, token: Token) -> None:
        super().relabel(token)
        self.input_queue.relabel(token)

    def working_time(self, start: i64, end: i64) -> i64:
        return end - start if self.calendar is None else self.calendar.open_between(start, end)

    def _accrue_work(self, receiver: Token, token: Token) -> None:
        spent = worked = self.kernel.clock - token.since
        if self.is_wait:
            receiver.blocked += spent
            return
        if self.calendar is not None:
            worked = min(spent, float(self.calendar.open_between(whole(token.since), self.kernel.now)))
            receiver.inactive += spent - worked
        receiver.work += worked
        if self.lane_work is not None and receiver is token:
            self.lane_work.total += worked

    def accrue_time_to(self, receiver: Token, token: Token) -> None:
        if token.state == WORKING:
            self._accrue_work(receiver, token)
        elif token.state == SETTING_UP and self.setup is not None:
            self.setup.accrue_time_to(receiver, token)
        elif token.state == PAUSED and token.extras().is_off_shift:
            receiver.inactive += self.kernel.clock - token.since
        elif token.state == PAUSED:
            receiver.resource_wait += self.kernel.clock - token.since
        elif token.state != REQUESTING and token.state != AWAITING_UNITS and self.waits_inactive:
            receiver.inactive += self.kernel.clock - token.since
        else:
            super().accrue_time_to(receiver, token)


def _head_count(token: Token) -> float:
    """Returns how many waiting tokens this one counts as: its members if it is a batch formed here, else 1."""
    return 1.0 if token.extra is None or token.extra.gathered is None else float(len(token.extra.gathered))
