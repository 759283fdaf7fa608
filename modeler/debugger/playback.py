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
        self.view = self.simulation.view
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
        return self.view.in_units(self.simulation.now(self._clock))

    @property
    def place(self) -> Goal:
        """What leads another playback to this very state."""
        return Goal(self.time, int(self.view.steps), heeds_breakpoints=False)

    @property
    def paused(self) -> PausedRun:
        if self._paused is None or self._paused[0] != self.view.steps:
            self._paused = (self.view.steps, self.simulation.paused())
        return self._paused[1]

    def token(self, number: int) -> Token | None:
        """None if it has ended, or is yet to be made."""
        if self._found is None or self._found.id != number:
            self._found = find_token(self.paused.tokens, number) if number <= self.view.tokens_made else None
            if self._found is None and number <= self.view.tokens_made:
                self._found = Token(number, 0, 0.0, 0)  # So that it is not looked for again.
                self._found.unlink()
        return self._found if self._found and self._found.state != ENDED else None

    def is_past(self, goal: Goal) -> bool:
        if goal.steps is not None:
            return self.view.steps > goal.steps
        if goal.fired is not None:
            return self.view.fired > goal.fired
        return goal.time is not None and self.view.clock_ticks > self.view.ticks(goal.time)

    def aim(self, goal: Goal, breakpoints: Breakpoints) -> None:
        if goal.time is not None:
            goal = replace(goal, time=min(goal.time, self.view.in_units(9 * 10**18 - 10**6)))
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
            self.recent_steps.file(self.view.fired, self.simulation.time, None)
            self._paused = None
            return Stop("error", str(error), error.site.element_id, error.token)
        self.readings.coarsen()
        if stop is REACHED and self._goal.time is not None:
            self._clock = self._goal.time
        return stop

    def _pursue(self, steps: int) -> Stop | None:
        simulation, view, goal, breakpoint_observer = (
            self.simulation,
            self.view,
            self._goal,
            self._breakpoint_observer,
        )
        short = self._short_of_goal()
        self._is_near = self._is_near or short is None
        # The first activations show how close they come, which tells how long the last stretch is.
        hears = self._is_near or view.fired < LEAD_ACTIVATIONS
        hears = hears and (self.recent_steps.heard - self._heard_before < _MOST_HEARD or goal.mover is not None)
        self._listen(hears)
        target = goal if self._is_near or short is None else short
        until = min(inf if target.time is None or target.steps is not None else target.time, self.readings.due)
        if target.steps is not None:
            steps = min(steps, target.steps - view.steps)
        activations = None if target.fired is None else target.fired - view.fired
        fired, due = view.fired, None
        if hears or (breakpoint_observer and breakpoint_observer.watches):
            at_rest = simulation.advance(0, activations=0) is Status.RESTING
            steps, activations = min(steps, _HEARD_STEPS), int(at_rest and activations != 0)
            due = view.active_activations(1)[0] if hears and activations else None
        began = perf_counter()
        status = simulation.advance(steps, None if until == inf else until, activations)
        self.seconds += 0 if hears else perf_counter() - began
        if hears:
            self.recent_steps.file(view.fired, simulation.time, due if view.fired > fired else None)
        if status is Status.FINISHED:
            return FINISHED
        if breakpoint_observer and (stop := breakpoint_observer.after_steps(status is Status.RESTING)):
            return stop
        is_there = view.steps == goal.steps or (status is Status.RESTING and view.fired == goal.fired)
        if status is Status.RESTING and until != inf and view.next_ticks > self.view.ticks(until):
            if until != self.readings.due:
                is_there = is_there or target is goal
            elif not is_there or until <= (goal.time or simulation.time):
                self.readings.sample()
        return REACHED if is_there else None

    def _short_of_goal(self) -> Goal | None:
        """Where listening should begin. None if that is here."""
        view, goal = self.view, self._goal
        if goal.steps is not None:
            return Goal(steps=goal.steps - _LEAD_STEPS) if goal.steps - view.steps > _LEAD_STEPS else None
        if goal.fired is not None:
            return Goal(fired=goal.fired - LEAD_ACTIVATIONS) if goal.fired - view.fired > LEAD_ACTIVATIONS else None
        if goal.mover is not None:
            return None
        end = self.view.model.run.until if goal.time is None else goal.time
        if end is None or (goal.time is None and self.view.model.run.drain):
            return Goal()
        now = self.simulation.time
        begin = end - LEAD_ACTIVATIONS * now / max(int(view.fired), 1)
        return Goal(time=begin) if self.view.ticks(max(begin, 0)) >= view.next_ticks else None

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
