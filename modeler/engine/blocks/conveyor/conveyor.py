"""The Conveyor block: a token waits at the entrance, rides the belt, and leaves when the next block accepts it."""

from __future__ import annotations

from math import inf, nan
from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from modeler.engine.blocks.base import WorkStation
from modeler.engine.blocks.conveyor.belt import GOT_ON, LENGTH, Belt
from modeler.engine.blocks.conveyor.full_load import FullLoad
from modeler.engine.core.activations import TIMER, WORK, Event
from modeler.engine.core.fixed_point import LARGEST, MILLIONTHS, format_amount, format_number, whole
from modeler.engine.core.flow import Flow, Route
from modeler.engine.queues.entries import QueueEntry
from modeler.engine.queues.wait_queue import WaitQueue
from modeler.engine.tokens.token import AWAITING_OUTPUT, MOVING, QUEUED, RIDING, Token
from modeler.model.elements.places import PLACE

if TYPE_CHECKING:
    from modeler.engine.blocks.activity.blocked_output import BlockedOutput
    from modeler.engine.building.build_context import BuildContext
    from modeler.engine.evaluation.formula import Formula
    from modeler.engine.evaluation.names import Label
    from modeler.engine.statistics.levels import Level
    from modeler.engine.statistics.registry import Counter
    from modeler.engine.statistics.tallies import Tally


@final
class Conveyor(WorkStation):
    """The block that carries tokens along a belt. Only the first on it has an activation, however many there are.

    Its `visits` are those of the belt alone. As a `Waiter` it is the entrance.
    """

    def __init__(self, context: BuildContext, belt: Belt, rank: i64, drawn: Label | None) -> None:
        super().__init__(context)
        run = context.run
        self.rank = rank
        self.belt: Final = belt
        self.ticks_per_length: Final[float] = run.ticks_per_unit / context.number("speed")
        self.entrance: Final = WaitQueue(run.fifo)
        """The tokens that wait to get on. The `need` of each is its length, and its `other_need` that in ticks."""
        self.priority: Final[Formula] = context.label_or_field("priority")
        self.item_length: Final[Formula] = context.formula("item_length")
        self.drawn: Final = drawn
        """If lengths are random: the hidden label that keeps a token's, from when it is first tested until it comes."""
        self.start_place: Final[str | None] = context.value("from_")
        self.end_place: Final[str | None] = context.value("to")
        self.place: Final[Label | None] = run.label(PLACE) if self.start_place or self.end_place else None
        self.occupied: Final[Level] = run.registry.level(MILLIONTHS)
        self.held: Final[Level] = run.registry.level()
        """1 while the first token is held at the end."""
        self.blocked: Final[Tally] = run.registry.tally(run.ticks_per_unit)
        """For how long each token stood still on the belt."""
        self.full_load: Final = FullLoad(belt.length, belt.ride)
        self.needed: Final[Counter] = run.registry.counter()
        """The ticks in which its tokens could have got on, at full load."""
        self.arrival: Final = Event(self)
        """Due when the first token reaches the end."""
        self.clearing: Final = Event(self)
        """Due when the entrance becomes clear. It comes first in its instant, so all who wait for it compete."""
        self.clearing.priority = inf

    def wait_queues(self) -> list[WaitQueue]:
        return [self.entrance, self._output().queue, self.belt.riders]

    def close(self) -> None:
        self.arrival.handler = self.clearing.handler = None
        self.arrival.token = None

    def _output(self) -> BlockedOutput:
        assert self.output is not None
        return self.output

    def is_stopped(self) -> bool:
        """Whether it does not accumulate and a token is at the end, even one whose activation is still to come."""
        return not self.belt.accumulates and self.belt.riders.size > 0 and self.belt.next_arrival() <= self.kernel.now

    def is_full(self) -> bool:
        return self.clearing.slot >= 0 or self.is_stopped() or self.belt.until_clear(self.kernel.now) > 0

    def accepts(self, token: Token, flow: Flow) -> bool:
        """True if the token could get on at once."""
        if self.is_full() or not self.would_be_next(self.priority.number(token)):
            return False
        return self.belt.has_room(_as_amount(self.length_of(token)))

    def would_be_next(self, priority: float) -> bool:
        """Whether a token that came now would get on before all that wait at the entrance."""
        first = self.entrance.first
        return first is None or (priority > -first.rank and not self.belt.has_room(first.need))

    def length_of(self, token: Token) -> float:
        known = nan if self.drawn is None else token.labels[self.drawn.slot]
        if known == known:
            return known
        length = self.item_length.number(token)
        if length < 0.0:
            raise self.item_length.error(f"It gives {format_number(length)}, a negative length.", token)
        if length * MILLIONTHS > LARGEST or _as_amount(length) > self.belt.length:
            cause = f"The item is {format_number(length)} long, and the belt only {format_amount(self.belt.length)}."
            raise self.item_length.error(cause, token)
        if self.drawn is not None and not self.kernel.inspecting:
            self.drawn.set_number(token, length)
        return length

    def arrive(self, token: Token, flow: Flow) -> None:
        token.priority = self.priority.number(token)
        token.arrived = self.kernel.clock
        length = self.length_of(token)
        amount, span = _as_amount(length), whole(length * self.ticks_per_length)
        if self.drawn is not None:
            self.drawn.set_number(token, nan)
        self._put_at(token, self.start_place)
        self.add_occupant(token)
        gives_up = i64(-1) if self.max_wait is None else self.max_wait.due(token)
        if not self.is_full() and self.would_be_next(token.priority) and self.belt.has_room(amount):
            self._board(token, amount, span)
            return
        token.state = QUEUED
        entry = self.entrance.discipline.stamp(token, token.priority, self.kernel.next_serial())
        entry.need, entry.other_need = amount, span
        self.entrance.add(entry)
        self.waiting.add_waiting(self.kernel.clock, 1.0)
        self.visits.notify()  # Those who read the tokens here watch it.
        if gives_up >= 0:
            token.extras().max_wait_timer = self.kernel.set_timer(self, gives_up, token)
        self._await_clearing()

    def _put_at(self, token: Token, place: str | None) -> None:
        if self.place is not None and place is not None:
            self.place.set(token, place)

    def test(self) -> None:
        first = self.entrance.first
        if first is not None and not self.is_full() and self.belt.has_room(first.need):
            token, amount, span = first.token, first.need, first.other_need
            self._leave_entrance(token)
            self._board(token, amount, span)
            self._offer_room()

    def _offer_room(self) -> None:
        if self.entrance.size:
            self.wake()
        self.notify_space_freed()

    def _leave_entrance(self, token: Token) -> None:
        assert token.entry is not None
        self.entrance.remove(token.entry)
        token.entry.expire()
        self.waiting.fall(self.kernel.clock, 1.0)
        self.cancel_max_wait(token)
        self.accrue_time(token)

    def _board(self, token: Token, amount: i64, span: i64) -> None:
        now = self.kernel.clock
        self.wait.observe_for(token, now - token.arrived, token.arrived)
        token.state = RIDING
        self.belt.add(token, amount, span, self.kernel.now)
        self.visits.enter(now)
        self.occupied.add(now, float(amount))
        self.needed.total += float(self.full_load.add(amount, span))
        self.kernel.note("start", token, self.name)
        if self.belt.riders.size == 1:
            self._await_arrival(token)
        self.kernel.event_list.cancel(self.clearing)
        self._await_clearing()

    def _await_arrival(self, first: Token) -> None:
        if self.kernel.clock + float(self.belt.ride) > LARGEST:
            raise self.site.error("The ride would end past the range of the clock.", first.id)
        self.arrival.token, self.arrival.priority = first, first.priority
        self.kernel.event_list.add(self.arrival, self.belt.next_arrival(), WORK)

    def _await_clearing(self) -> None:
        if self.clearing.slot < 0 and (self.entrance.size or self.space_freed is not None) and not self.is_stopped():
            left = self.belt.until_clear(self.kernel.now)
            if left:
                self.kernel.event_list.add(self.clearing, self.kernel.now + left, TIMER)

    def fire(self, event: Event) -> None:
        if event is self.arrival:
            self._reach_end()
        elif event is self.clearing:
            self._offer_room()
        else:
            super().fire(event)

    def _reach_end(self) -> None:
        token = self.arrival.token
        assert token is not None
        self.arrival.token = None
        self.accrue_time(token)
        self._put_at(token, self.end_place)
        self.held.add(self.kernel.clock, 1.0)
        if not self.belt.accumulates:
            self.kernel.event_list.cancel(self.clearing)
        token.entry = None  # That one stays on the belt, and the token needs another to wait for output.
        self._output().hold(token)
        self.kernel.note("finish", token, self.name)

    def entry_on_belt(self, token: Token) -> QueueEntry:
        entry = token.entry if token.state == RIDING else self.belt.riders.first
        assert entry is not None
        return entry

    def hand_over(self, token: Token) -> None:
        self._take_off(token)
        token.state = MOVING

    def _take_off(self, token: Token) -> None:
        belt, now, entry = self.belt, self.kernel.clock, self.entry_on_belt(token)
        got_on, was_first = float(entry.marks[GOT_ON]), entry.previous is None
        stood = now - got_on - float(belt.travelled(entry, self.kernel.now))
        self.accrue_time(token)
        self.blocked.record(stood, got_on, self.blocked.period.holds(got_on))
        self.visits.leave(now, now - got_on)
        self.occupied.fall(now, float(entry.marks[LENGTH]))
        self.remove_occupant(token)
        belt.remove(entry, self.kernel.now)
        entry.expire()
        if token.state != RIDING:
            self.held.fall(now, 1.0)
            self.kernel.entries.retire(entry)
        if was_first:
            self.kernel.event_list.cancel(self.arrival)
            self.arrival.token = None
            if belt.riders.first is not None:
                self._await_arrival(belt.riders.first.token)
        if not belt.until_clear(self.kernel.now):
            self.kernel.event_list.cancel(self.clearing)
        self._await_clearing()
        self._offer_room()

    def evict(self, token: Token) -> None:
        if token.state == QUEUED:
            self._leave_entrance(token)
            self.remove_occupant(token)
            self.visits.notify()
            self._offer_room()
            return
        if token.state == AWAITING_OUTPUT:
            self._output().withdraw(token)
        self.visits.unserved += 1.0
        self._take_off(token)

    def can_be_called_away(self, token: Token) -> bool:
        return token.state <= RIDING

    def turn_out(self, token: Token, route: Route) -> None:
        if token.state == QUEUED:
            self.wait.miss(token, token.arrived)
        super().turn_out(token, route)

    def hand_out(self, token: Token) -> None:
        self.wait.observe_for(token, self.kernel.clock - token.arrived, token.arrived)
        super().hand_out(token)

    def waiters_in(self, token: Token) -> list[Token]:
        return [token] if token.state == QUEUED else []

    def accrue_time_to(self, receiver: Token, token: Token) -> None:
        """A ride is counted in one piece, so a riding token's `since` is when it got on."""
        moved = float(self.belt.travelled(self.entry_on_belt(token), self.kernel.now)) if token.state == RIDING else 0.0
        receiver.work += moved
        receiver.blocked += self.kernel.clock - token.since - moved


def _as_amount(length: float) -> i64:
    """Rounds down, unlike other amounts, so that three items of two thirds fit on a belt of 2."""
    return i64(length * MILLIONTHS + 1e-3)
