"""The clock and the loop that drives a run.

Each step does one small thing, so a run can be stopped between any two: it tests one waiter that is awake, or else
moves one token along one flow, or else processes the next activation.
"""

from __future__ import annotations

from collections import deque
from math import inf
from time import perf_counter
from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64, mypyc_attr

from modeler.engine.core.activations import TIMER, Activation, Event, EventHandler
from modeler.engine.core.arbiter import Arbiter
from modeler.engine.core.event_list import EventList
from modeler.engine.core.fixed_point import ENDLESS, MAX_INSTANT_MOVES, MAX_TOKEN_MOVES
from modeler.engine.core.flow import Flow, Route
from modeler.engine.core.free_list import FreeList
from modeler.engine.core.token_fifo import TokenFifo
from modeler.engine.core.waiters import Signal, Waiter
from modeler.engine.errors import RunError, Site
from modeler.engine.evaluation.codes import Codes
from modeler.engine.queues.entries import EntryFactory
from modeler.engine.tokens.token import MOVING, Token, TokenFactory

if TYPE_CHECKING:
    from modeler.engine.core.block import Block

# Why `advance` returned.
BUSY: Final = 0
RESTING: Final = 1
HALTED: Final = 2
FINISHED: Final = 3

_LONGEST_STRIDE: Final = 1024.0
_STRIDE_PER_SECOND: Final = 25_000.0
"""The most steps between two looks at the real clock: in all, and for each second of a slice."""
_QUICK_STRIDE_SECONDS: Final = 0.002
_MAX_INSTANT_STEPS: Final = 200_000_000


@mypyc_attr(allow_interpreted_subclasses=True)
class Observer:
    """A listener that the kernel tells what happens to tokens. It must change nothing in the run."""

    def move(self, token: Token, flow: Flow) -> None:
        """Called when the token is about to arrive at `flow.target`."""

    def note(self, event: str, token: Token, element: str) -> None:
        """Called for `seize`, `release` and `set_up` (a changeover's end), and for each trace event but `arrive`."""


class MoveWatcher:
    """A part of the run that must know which token moves."""

    def moved(self, token: Token) -> None:
        """Called when the token is about to arrive at a block."""


class EndRule:
    """Decides whether a run goes on past its end time. Asking must not change the answer."""

    def goes_on(self) -> bool:
        return False


class ClockReader:
    """Reads statistics at set times, between activations. It must change nothing in the run."""

    def read_up_to(self, time: i64) -> None:
        """Takes the readings that are due at or before this time, and sets the kernel's `next_reading`."""


@final
class Kernel:
    """The core of a run: it owns the clock and the event list, tests waiters, and moves tokens along flows.

    `advance` is the main loop. Blocks, zones and resources call back to set timers and to send tokens on.
    """

    def __init__(self, ticks_per_unit: float, until: i64) -> None:
        self.ticks_per_unit = ticks_per_unit
        self.until = until
        self.ending = EndRule()
        self.asks_ending_always = False
        """Whether `ending` is asked before every activation, since the run has no end time."""
        self.now: i64 = 0
        self.clock: float = 0.0
        """`now` as a float, for statistics: converting it at each use would cost more than they do."""
        self.next_reading: i64 = ENDLESS
        """Before the clock reaches this time, `reader` is told. Unlike an event, that keeps no run going."""
        self.reader = ClockReader()
        self.event_list: Final = EventList()
        self.codes: Final = Codes()
        self.entries: Final = EntryFactory()
        self.tokens: Final = TokenFactory(self.entries)
        self.timers: Final = FreeList()
        self.awake: Waiter | None = None
        """The head of the linked list of waiters that are to be tested, lowest rank first."""
        self.moving: Token | None = None
        self.leaving: Final = TokenFifo()
        """The tokens that have been sent, and wait for the moving token to come to rest."""
        self.steps: i64 = 0
        self.steps_before_instant: i64 = 0
        self.moves_in_instant: i64 = 0
        self.fired: i64 = 0
        self.activations: i64 = 0
        """The number of activations processed, without timers, shift changes and the warm-up."""
        self.serial: i64 = 0
        self.halted = False
        self.finished = False
        self.observers: list[Observer] = []
        self.observed = False
        self.inspecting = False
        self.keeps_log = True
        self.tokens_changed: Final = Signal()
        """Notified when a token is made, moved, relabelled or ended, for conditions that read other tokens."""
        self.relabelled: Final = Signal()
        """Notified when a token has set a label of another."""
        self.move_watcher = MoveWatcher()
        """It is told of moves only while `tokens_changed` is watched, so that other models pay nothing for it."""
        self.console: Final[deque[tuple[float, str]]] = deque(maxlen=10_000)
        self.warnings: Final[dict[str, int]] = {}
        self.arbiter: Final = Arbiter(self)

    def advance(self, steps: i64, horizon: i64, fired: i64) -> i64:
        """Takes at most `steps` steps, and rests before an activation past `horizon` or after the `fired`-th."""
        last_step, near = self.steps + steps, min(min(horizon, self.until), ENDLESS - 1)
        if self.asks_ending_always:
            near = -1
        while not self.halted:
            if self.awake is not None:
                if self.steps >= last_step:
                    return BUSY
                self._test(self.awake)
            elif self.moving is not None:
                if self.steps >= last_step:
                    return BUSY
                self._move_on(self.moving, last_step)
            elif self.leaving.size:
                self._take_turn()
            else:
                due = self.event_list.first()
                if due.time > near:
                    may_end = due.time > self.until or self.asks_ending_always
                    if not self.event_list.size or (may_end and not self.ending.goes_on()):
                        return self._finish()
                    if due.time > horizon:
                        return RESTING
                if self.fired >= fired:
                    return RESTING
                if self.steps >= last_step:
                    return BUSY
                self._process(due)
        self.halted = self.finished
        return FINISHED if self.finished else HALTED

    def advance_for(self, seconds: float, steps: i64, horizon: i64, fired: i64) -> i64:
        """As `advance`, but it is also `BUSY` after about so many seconds, however slow its steps are."""
        last_step, stride, before = self.steps + steps, i64(1), perf_counter()
        deadline, longest = before + seconds, i64(min(seconds * _STRIDE_PER_SECOND + 1.0, _LONGEST_STRIDE))
        while True:
            status = self.advance(min(stride, last_step - self.steps), horizon, fired)
            if status != BUSY or self.steps >= last_step:
                return status
            now = perf_counter()
            if now >= deadline:
                return BUSY
            stride = min(2 * stride, longest) if now - before < _QUICK_STRIDE_SECONDS else i64(1)
            before = now

    def _test(self, waiter: Waiter) -> None:
        self.steps += 1
        self.awake = waiter.next_awake
        waiter.awake = False
        waiter.test()

    def _move_on(self, token: Token, last_step: i64) -> None:
        while token.is_routed:
            self.steps += 1
            self._take_route(token)
            if self.awake is not None or (token.is_routed and (self.halted or self.steps >= last_step)):
                return
        if self.moving is not None:
            self.moving = None

    def _take_route(self, token: Token) -> None:
        assert token.route is not None
        if isinstance(token.route, Flow):
            self.move(token, token.route)
        else:
            self.move(token, token.route.pick(token))

    def _take_turn(self) -> None:
        token = self.leaving.pop()
        token.is_sent = False
        if token.is_routed:
            self.moving = token

    def _process(self, activation: Activation) -> None:
        self.steps += 1
        self.fired += 1
        if activation.time != self.now:
            if activation.time >= self.next_reading:
                self.reader.read_up_to(activation.time)
            self.now = activation.time
            self.clock = float(self.now)
            self.steps_before_instant = self.steps
            self.moves_in_instant = 0
        elif self.steps - self.steps_before_instant > _MAX_INSTANT_STEPS:
            raise Site().error("The clock stands still: activations keep making others for the same instant.")
        if abs(activation.priority) != inf:
            self.activations += 1
        self.event_list.take(activation)
        activation.fire()

    def _finish(self) -> i64:
        self.stop()
        return FINISHED

    def stop(self) -> None:
        self.finished = True
        self.halted = True

    def resume(self) -> None:
        """Lets a run that has finished go on, without an end time."""
        self.finished = self.halted = self.asks_ending_always = False
        self.until = ENDLESS

    def move(self, token: Token, flow: Flow) -> None:
        token.is_routed = False
        token.block = flow.target
        token.moves += 1
        self.moves_in_instant += 1
        if token.moves > MAX_TOKEN_MOVES or self.moves_in_instant > MAX_INSTANT_MOVES:
            raise _endless_loop(token, flow.target)
        if flow.target.observed:
            self._tell_of_move(token, flow)
        if self.tokens_changed.watched:
            self.tokens_changed.notify()
            self.move_watcher.moved(token)
        flow.target.arrive(token, flow)

    def _tell_of_move(self, token: Token, flow: Flow) -> None:
        for observer in self.observers if token.id else ():
            observer.move(token, flow)

    def send(self, token: Token, route: Route) -> None:
        """The token leaves once the moving token, and those sent before it, have come to rest."""
        token.state = MOVING
        token.go(route)
        if token is not self.moving:
            token.is_sent = True
            self.leaving.push(token)

    def lead(self, token: Token, route: Route) -> None:
        """Makes the token the moving one, ahead of any that were sent. For the activation being processed."""
        token.state = MOVING
        token.go(route)
        self.moving = token

    def forget(self, token: Token) -> None:
        """Marks a token as ended and hands it back for reuse."""
        if token is self.moving:
            self.moving = None
        self.tokens.end(token)

    def alert(self, waiter: Waiter) -> None:
        if self.awake is None or waiter.rank <= self.awake.rank:
            if waiter.next_awake is not self.awake:
                waiter.next_awake = self.awake
            self.awake = waiter
        else:
            self._alert_after(self.awake, waiter)

    def _alert_after(self, before: Waiter, waiter: Waiter) -> None:
        after = before.next_awake
        while after is not None and after.rank < waiter.rank:
            before = after
            after = before.next_awake
        waiter.next_awake = after
        before.next_awake = waiter

    def set_timer(self, handler: EventHandler, time: i64, token: Token | None = None, detail: i64 = 0) -> Event:
        timer: Event = self.timers.take() if self.timers.size else Event(handler)
        timer.handler, timer.token, timer.detail = handler, token, detail
        timer.priority = -inf
        if time < ENDLESS:
            self.event_list.add(timer, time, TIMER)
        return timer

    def cancel(self, event: Event | None) -> None:
        """Cancels an event, even one that has fired, and keeps it for reuse. The caller must drop its reference."""
        if event is not None:
            self.event_list.cancel(event)
            event.handler = None
            event.token = None
            self.timers.put(event)

    def next_serial(self) -> i64:
        self.serial += 1
        return self.serial

    def next_time(self) -> i64:
        return self.event_list.first().time

    def in_units(self, ticks: float) -> float:
        return ticks / self.ticks_per_unit

    def note(self, event: str, token: Token, element: str) -> None:
        if self.observed:
            self._tell(event, token, element)

    def _tell(self, event: str, token: Token, element: str) -> None:
        for observer in self.observers if token.id else ():
            observer.note(event, token, element)

    def warn(self, text: str) -> None:
        self.warnings[text] = self.warnings.get(text, 0) + 1


def _endless_loop(token: Token, block: Block) -> RunError:
    moves = "A million moves of one token" if token.moves > MAX_TOKEN_MOVES else "Fifty million moves"
    return block.site.error(f"{moves} were made while the clock stood still. Does a loop take no time?", token.id)
