"""The clock and the loop that drives a run.

Each step does one small thing, so a run can be stopped between any two: it tests one waiter that is awake, or else
moves one token along one flow, or else processes the next activation.
"""

from __future__ import annotations

from collections import deque
from math import inf
from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64, mypyc_attr

from modeler.engine.agenda import TIMER, Actor, Agenda, Event
from modeler.engine.errors import Site
from modeler.engine.measures import ENDLESS, MAX_INSTANT_STEPS, MAX_TOKEN_MOVES
from modeler.engine.tokens import MOVING, Token
from modeler.engine.waiters import Signal, Waiter

if TYPE_CHECKING:
    from modeler.engine.blocks.routes import Flow, Route

# Why `advance` returned.
BUSY: Final = 0
RESTING: Final = 1
HALTED: Final = 2
FINISHED: Final = 3


@mypyc_attr(allow_interpreted_subclasses=True)
class Observer:
    """Is told what happens, and must change nothing."""

    def move(self, token: Token, flow: Flow) -> None:
        """The token is about to arrive at `flow.target`."""

    def note(self, event: str, token: Token, element: str) -> None:
        """Any event of the trace but `arrive`; also `seize` and `release`, of a resource."""


class Ending:
    """Decides whether a run goes on past its end time. Asking must not change the answer."""

    def goes_on(self) -> bool:
        return False


@final
class Kernel:
    def __init__(self, ticks_per_unit: float, until: i64) -> None:
        self.ticks_per_unit = ticks_per_unit
        self.until = until
        self.ending = Ending()
        self.now: i64 = 0
        self.agenda = Agenda()
        self.awake: Waiter | None = None
        """The first of a chain, by rank."""
        self.moving: Token | None = None
        self.leaving: list[Token] = []
        """Those whose leaving is put off, from `next_leaving` on."""
        self.next_leaving: i64 = 0
        self.steps: i64 = 0
        self.moves: i64 = 0
        self.moves_before_instant: i64 = 0
        self.steps_before_instant: i64 = 0
        self.fired: i64 = 0
        self.activations: i64 = 0
        """Those of `fired` that are not timers or shift changes."""
        self.serial: i64 = 0
        self.label_count: i64 = 0
        self.halted = False
        self.finished = False
        self.observers: list[Observer] = []
        self.observed = False
        self.inspecting = False
        self.kinship = Signal()
        """Notified when a token is made, moved, relabelled or ended, for conditions that read other tokens."""
        self.console: deque[tuple[float, str]] = deque(maxlen=10_000)
        self.warnings: dict[str, int] = {}

    def advance(self, steps: i64, horizon: i64, fired: i64) -> i64:
        """Takes at most `steps` steps, and rests before an activation past `horizon` or after the `fired`-th."""
        last_step = self.steps + steps
        agenda = self.agenda
        while not self.halted:
            waiter = self.awake
            token = self._next_mover() if waiter is None else None
            if waiter is None and token is None:
                if not agenda.size:
                    return self._finish()
                activation = agenda.heap[0]
                time = activation.time
                if time > self.until and not self.ending.goes_on():
                    return self._finish()
                if time > horizon or self.fired >= fired:
                    return RESTING
                if self.steps >= last_step:
                    return BUSY
                self.steps += 1
                self.fired += 1
                if time != self.now:
                    self.now = time
                    self.moves_before_instant = self.moves
                    self.steps_before_instant = self.steps
                elif self.steps - self.steps_before_instant > 4 * MAX_INSTANT_STEPS:
                    raise Site().error("The clock stands still: activations keep making others for the same instant.")
                if abs(activation.priority) != inf:
                    self.activations += 1
                agenda.remove(activation)
                activation.fire()
            elif self.steps >= last_step:
                return BUSY
            elif waiter is not None:
                self.steps += 1
                self.awake = waiter.next_awake
                waiter.awake = False
                waiter.test()
            elif token is not None:
                self.steps += 1
                route = token.route
                assert route is not None
                self.move(token, route.pick(token))
        self.halted = self.finished
        return FINISHED if self.finished else HALTED

    def _finish(self) -> i64:
        self.stop()
        return FINISHED

    def stop(self) -> None:
        self.finished = True
        self.halted = True

    def _next_mover(self) -> Token | None:
        token = self.moving
        if token is not None:
            if token.route is not None:
                return token
            self.moving = None
        while self.next_leaving < len(self.leaving):
            token = self.leaving[self.next_leaving]
            self.next_leaving += 1
            if self.next_leaving > 1024 or self.next_leaving == len(self.leaving):
                self._forget_those_gone()
            if token.route is not None:
                self.moving = token
                return token
        return None

    def _forget_those_gone(self) -> None:
        if self.next_leaving == len(self.leaving):
            self.leaving.clear()
            self.next_leaving = 0
        elif 2 * self.next_leaving > len(self.leaving):
            self.leaving = self.leaving[self.next_leaving :]
            self.next_leaving = 0

    def move(self, token: Token, flow: Flow) -> None:
        target = flow.target
        token.route = None
        token.block = target
        token.moves += 1
        self.moves += 1
        if token.moves > MAX_TOKEN_MOVES or self.moves - self.moves_before_instant > MAX_INSTANT_STEPS:
            cause = "A million moves of one token" if token.moves > MAX_TOKEN_MOVES else "Fifty million moves"
            raise target.site.error(
                f"{cause} were made while the clock stood still. Does a loop take no time?", token.id
            )
        if target.observed and token.id:
            for observer in self.observers:
                observer.move(token, flow)
        self.kinship.notify()
        target.arrive(token, flow)

    def send(self, token: Token, route: Route) -> None:
        """The token leaves once the moving token, and those sent before it, have come to rest."""
        token.state = MOVING
        token.route = route
        if token is not self.moving:
            self.leaving.append(token)

    def lead(self, token: Token, route: Route) -> None:
        """As `send`, for the token of the activation being processed."""
        token.state = MOVING
        token.route = route
        self.moving = token

    def alert(self, waiter: Waiter) -> None:
        before = self.awake
        if before is None or waiter.rank <= before.rank:
            waiter.next_awake = before
            self.awake = waiter
            return
        after = before.next_awake
        while after is not None and after.rank < waiter.rank:
            before = after
            after = before.next_awake
        waiter.next_awake = after
        before.next_awake = waiter

    def set_timer(self, actor: Actor, time: i64, token: Token | None = None, detail: i64 = 0) -> Event:
        timer = Event(actor, token, detail)
        timer.priority = -inf
        self.agenda.add(timer, time, TIMER)
        return timer

    def cancel(self, event: Event | None) -> None:
        if event is not None:
            self.agenda.cancel(event)
            event.actor = None
            event.token = None

    def next_serial(self) -> i64:
        self.serial += 1
        return self.serial

    def next_time(self) -> i64:
        return self.agenda.heap[0].time if self.agenda.size else ENDLESS

    def in_units(self, ticks: i64) -> float:
        return float(ticks) / self.ticks_per_unit

    def note(self, event: str, token: Token, element: str) -> None:
        if self.observed and token.id:
            for observer in self.observers:
                observer.note(event, token, element)

    def warn(self, text: str) -> None:
        self.warnings[text] = self.warnings.get(text, 0) + 1
