"""One simulation on its way to a goal. It only ever goes forward."""

from collections.abc import Iterable
from dataclasses import replace
from math import inf
from time import perf_counter

from modeler.debugger.breakpoints import BreakpointObserver, Breakpoints
from modeler.debugger.chart_series import Readings
from modeler.debugger.goals import FINISHED, REACHED, Goal, Stop
from modeler.debugger.recent_steps import RecentSteps
from modeler.engine.core.kernel import Observer
from modeler.engine.errors import RunError
from modeler.engine.live_tokens import find_token
from modeler.engine.reporting.paused_run import PausedRun
from modeler.engine.reporting.token_reports import report_activation
from modeler.engine.simulation import Simulation, Status
from modeler.engine.tokens.token import ENDED, Token
from modeler.model.fields import FigurePath
from modeler.model.snapshot import Snapshot

LEAD_ACTIVATIONS, _LEAD_STEPS = 30, 150
"""Listening makes a run many times slower, so only this last stretch before a goal is heard."""
_MOST_HEARD = 3000
_HEARD_STEPS = 100


class Playback:
    def __init__(self, snapshot: Snapshot, replication: int, sampled: Iterable[FigurePath] = ()) -> None:
        """Raises `RunError`."""
        began = perf_counter()
        self.simulation = Simulation(snapshot, replication, charted=True)
        self.context, self.kernel = self.simulation.context, self.simulation.kernel
        self.sampled = frozenset(sampled)
        self.readings = Readings(self.simulation, self.sampled)
        self.recent_steps = RecentSteps()
        self.set_up_seconds, self.seconds = perf_counter() - began, 0.0
        """What it took to make it, and to get here without listening: together about what a replay takes."""
        self._clock = 0.0
        self._goal = Goal()
        self._breakpoint_observer: BreakpointObserver | None = None
        self._listening: tuple[bool, BreakpointObserver | None] = (False, None)
        self._is_near, self._heard_before = False, 0
        self._paused: tuple[int, PausedRun] | None = None
        self._found: Token | None = None

    @property
    def time(self) -> float:
        """It may lie between two activations."""
        return self.kernel.in_units(self.simulation.now(self._clock))

    @property
    def place(self) -> Goal:
        """What leads another playback to this very state."""
        return Goal(self.time, int(self.kernel.steps), heeds_breakpoints=False)

    @property
    def paused(self) -> PausedRun:
        if self._paused is None or self._paused[0] != self.kernel.steps:
            self._paused = (self.kernel.steps, self.simulation.paused())
        return self._paused[1]

    def token(self, number: int) -> Token | None:
        """None if it has ended, or is yet to be made."""
        if self._found is None or self._found.id != number:
            self._found = find_token(self.paused.tokens, number) if number <= self.context.cases.tokens_made else None
            if self._found is None and number <= self.context.cases.tokens_made:
                self._found = Token(number, 0, 0.0, 0)  # So that it is not looked for again.
                self._found.unlink()
        return self._found if self._found and self._found.state != ENDED else None

    def is_past(self, goal: Goal) -> bool:
        if goal.steps is not None:
            return self.kernel.steps > goal.steps
        if goal.fired is not None:
            return self.kernel.fired > goal.fired
        return goal.time is not None and self.kernel.now > self.context.ticks(goal.time)

    def aim(self, goal: Goal, breakpoints: Breakpoints) -> None:
        if goal.time is not None:
            goal = replace(goal, time=min(goal.time, self.kernel.in_units(9 * 10**18 - 10**6)))
        self._goal, self._is_near, self._heard_before = goal, False, self.recent_steps.heard
        self._clock = self.time if goal.time is None else min(self.time, goal.time)
        breakpoints = breakpoints if goal.heeds_breakpoints else {}
        if goal.mover is None and not breakpoints:
            self._breakpoint_observer = None
        elif not (self._breakpoint_observer and self._breakpoint_observer.serves(breakpoints, goal.mover)):
            token = self.token(goal.mover) if goal.mover else None
            self._breakpoint_observer = BreakpointObserver(self.simulation, breakpoints, goal.mover, token)

    def pursue(self, steps: int) -> Stop | None:
        """Takes at most so many steps. None if it isn't there yet."""
        try:
            stop = self._pursue(steps)
        except RunError as error:
            self.recent_steps.file(self.kernel.fired, self.simulation.time, None)
            self._paused = None
            return Stop("error", str(error), error.site.element_id, error.token)
        self.readings.coarsen()
        if stop is REACHED and self._goal.time is not None:
            self._clock = self._goal.time
        return stop

    def _pursue(self, steps: int) -> Stop | None:
        simulation, kernel, goal, breakpoint_observer = (
            self.simulation,
            self.kernel,
            self._goal,
            self._breakpoint_observer,
        )
        short = self._short_of_goal()
        self._is_near = self._is_near or short is None
        # The first activations show how close they come, which tells how long the last stretch is.
        hears = self._is_near or kernel.fired < LEAD_ACTIVATIONS
        hears = hears and (self.recent_steps.heard - self._heard_before < _MOST_HEARD or goal.mover is not None)
        self._listen(hears)
        target = goal if self._is_near or short is None else short
        until = min(inf if target.time is None or target.steps is not None else target.time, self.readings.due)
        if target.steps is not None:
            steps = min(steps, target.steps - kernel.steps)
        activations = None if target.fired is None else target.fired - kernel.fired
        fired, due = kernel.fired, None
        if hears or (breakpoint_observer and breakpoint_observer.watches):
            at_rest = simulation.advance(0, activations=0) is Status.RESTING
            steps, activations = min(steps, _HEARD_STEPS), int(at_rest and activations != 0)
            due = report_activation(self.context, kernel.event_list.at(0)) if hears and activations else None
        began = perf_counter()
        status = simulation.advance(steps, None if until == inf else until, activations)
        self.seconds += 0 if hears else perf_counter() - began
        if hears:
            self.recent_steps.file(kernel.fired, simulation.time, due if kernel.fired > fired else None)
        if status is Status.FINISHED:
            return FINISHED
        if breakpoint_observer and (stop := breakpoint_observer.after_steps(status is Status.RESTING)):
            return stop
        is_there = kernel.steps == goal.steps or (status is Status.RESTING and kernel.fired == goal.fired)
        if status is Status.RESTING and until != inf and kernel.next_time() > self.context.ticks(until):
            if until != self.readings.due:
                is_there = is_there or target is goal
            elif not is_there or until <= (goal.time or simulation.time):
                self.readings.sample()
        return REACHED if is_there else None

    def _short_of_goal(self) -> Goal | None:
        """Where listening should begin. None if that is here."""
        kernel, goal = self.kernel, self._goal
        if goal.steps is not None:
            return Goal(steps=goal.steps - _LEAD_STEPS) if goal.steps - kernel.steps > _LEAD_STEPS else None
        if goal.fired is not None:
            return Goal(fired=goal.fired - LEAD_ACTIVATIONS) if goal.fired - kernel.fired > LEAD_ACTIVATIONS else None
        if goal.mover is not None:
            return None
        end = self.context.model.run.until if goal.time is None else goal.time
        if end is None or (goal.time is None and self.context.model.run.drain):
            return Goal()
        now = self.simulation.time
        begin = end - LEAD_ACTIVATIONS * now / max(int(kernel.fired), 1)
        return Goal(time=begin) if self.context.ticks(max(begin, 0)) >= kernel.next_time() else None

    def _listen(self, hears: bool) -> None:
        if not hears:
            self.recent_steps.forget()
        if (hears, breakpoint_observer := self._breakpoint_observer) != self._listening:
            self._listening = (hears, breakpoint_observer)
            observers: list[Observer] = [
                each for each in (self.recent_steps if hears else None, breakpoint_observer) if each
            ]
            self.simulation.observe(
                observers, None if hears else breakpoint_observer.targets if breakpoint_observer else ()
            )

    def close(self) -> None:
        self._paused = self._found = self._breakpoint_observer = None
        self.simulation.close()
        # The histories are most of its memory, and the garbage collector may not come for a long time.
        for level in self.context.registry.levels:
            level.history = None
        for tally in self.context.registry.tallies:
            tally.history = None
