"""One simulation on its way to a goal. It goes back only by restoring a checkpoint."""

from collections.abc import Iterable
from dataclasses import replace
from math import inf
from time import perf_counter

from modeler.analysis.results.readings import Readings
from modeler.debugger.breakpoints import BreakpointObserver, Breakpoints
from modeler.debugger.checkpoints import MOST_TOKENS, Checkpoints, SavedRun
from modeler.debugger.goals import FINISHED, LEAD_ACTIVATIONS, LEAD_STEPS, REACHED, Goal, Position, Stop
from modeler.debugger.recent_steps import RecentSteps, equipment_clauses
from modeler.engine.core.kernel import Observer
from modeler.engine.errors import RunError
from modeler.engine.live_tokens import find_token
from modeler.engine.reporting.paused_run import PausedRun
from modeler.engine.simulation import Simulation, Status
from modeler.engine.tokens.token import ENDED, Token
from modeler.model.fields import FigurePath
from modeler.model.snapshot import Snapshot

_NEAR_GOAL = 2000
"""How many activations, or steps, before the goal of a step back a checkpoint is saved."""
_MOST_OBSERVED_EVENTS = 3000
_OBSERVED_STEPS = 100
SLICE_SECONDS = 0.01
"""The longest that the engine works at a stretch, however few steps that is."""


class Playback:
    """A simulation that is driven forward to a goal in slices, recording the last steps before it."""

    def __init__(
        self, snapshot: Snapshot, replication: int, sampled: Iterable[FigurePath] = (), drain_ends: int | None = None
    ) -> None:
        """`drain_ends` is as for `Simulation`. Raises `RunError`."""
        self.simulation = Simulation(snapshot, replication, charted=True, drain_ends=drain_ends)
        self.drain_ends = drain_ends
        self.view = self.simulation.view
        self.sampled = frozenset(sampled)
        self.readings = Readings(self.simulation, self.sampled)
        self.recent_steps = RecentSteps()
        self.checkpoints = Checkpoints()
        self.seconds = 0.0
        """The real time that the engine has taken to get here, which is about what a replay from the start takes."""
        self._clock = 0.0
        self._goal = Goal()
        self._breakpoint_observer: BreakpointObserver | None = None
        self._observing: tuple[bool, BreakpointObserver | None] = (False, None)
        self._is_near, self._events_before = False, 0
        self._paused: tuple[int, PausedRun] | None = None
        self._found: Token | None = None

    @property
    def time(self) -> float:
        """The model time on show, which may lie between two activations."""
        return self.view.in_units(self.simulation.now(self._clock))

    @property
    def place(self) -> Goal:
        """The goal that leads another playback to this very state."""
        return Goal(self.time, int(self.view.steps), heeds_breakpoints=False)

    @property
    def paused(self) -> PausedRun:
        if self._paused is None or self._paused[0] != self.view.steps:
            self._paused = (self.view.steps, self.simulation.paused())
        return self._paused[1]

    def token(self, number: int) -> Token | None:
        """The live token of that number. None if it has ended, or is yet to be made."""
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
        self._goal, self._is_near, self._events_before = goal, False, self.recent_steps.event_count
        self._clock = self.time if goal.time is None else min(self.time, goal.time)
        breakpoints = breakpoints if goal.heeds_breakpoints else {}
        if goal.mover is None and not breakpoints:
            self._breakpoint_observer = None
        elif not (self._breakpoint_observer and self._breakpoint_observer.serves(breakpoints, goal.mover)):
            token = self.token(goal.mover) if goal.mover else None
            self._breakpoint_observer = BreakpointObserver(self.simulation, breakpoints, goal.mover, token)

    def pursue_with_checkpoints(self, steps: int) -> Stop | None:
        """As `pursue`, but if a checkpoint is due, it saves some of that instead."""
        view, goal = self.view, self._goal
        if self.simulation.is_finished or self.simulation.error or view.live_tokens > MOST_TOKENS:
            return self.pursue(steps)
        ahead = inf
        if not goal.heeds_breakpoints and (goal.steps, goal.fired) != (None, None):
            ahead = (goal.fired or 0) - view.fired if goal.steps is None else goal.steps - view.steps
        if self.checkpoints.is_due(view.steps, self.seconds, _NEAR_GOAL / 2 < ahead <= _NEAR_GOAL):
            self.checkpoints.save_some(self._begin_checkpoint)
            return None
        # An activation takes at least one step, so this does not run past the place for the checkpoint.
        return self.pursue(int(min(steps, max(ahead - _NEAR_GOAL, _OBSERVED_STEPS))))

    def _begin_checkpoint(self) -> SavedRun:
        position = Position(self.view.steps, self.view.fired, self.view.clock)
        return SavedRun(position, self.seconds, self.simulation.checkpoint(), self.readings.samples())

    def restore(self, saved: SavedRun) -> None:
        """Goes to one of its `checkpoints` at once."""
        self._paused = self._found = self._breakpoint_observer = None
        self.checkpoints.drop_unfinished()
        self.simulation.restore(saved.checkpoint)
        self.readings.restore(saved.samples)
        self.recent_steps.forget()
        self.seconds, self._clock, self._observing = saved.seconds, 0.0, (False, None)

    def pursue(self, steps: int) -> Stop | None:
        """Takes at most so many steps towards the goal. Returns why it stopped, or None if it isn't there yet."""
        try:
            stop = self._pursue(steps)
        except RunError as error:
            self.recent_steps.record(self.view.fired, self.simulation.time, None)
            self._paused = None
            return Stop("error", str(error), error.site.element_id, error.token)
        self.readings.coarsen()
        if stop is REACHED and self._goal.time is not None:
            self._clock = self._goal.time
        return stop

    def _pursue(self, steps: int) -> Stop | None:
        simulation, view, goal = self.simulation, self.view, self._goal
        observer = self._breakpoint_observer
        short = self._short_of_goal()
        self._is_near = self._is_near or short is None
        # The first activations show how close they come, which tells how long the last stretch is.
        observes = self._is_near or view.fired < LEAD_ACTIVATIONS
        has_room = self.recent_steps.event_count - self._events_before < _MOST_OBSERVED_EVENTS
        observes = observes and (has_room or goal.mover is not None)
        self._set_observers(observes)
        target = goal if self._is_near or short is None else short
        until = min(inf if target.time is None or target.steps is not None else target.time, self.readings.due)
        if target.steps is not None:
            steps = min(steps, target.steps - view.steps)
        activations = None if target.fired is None else target.fired - view.fired
        fired, due = view.fired, None
        if observes or (observer and observer.watches):
            at_rest = simulation.advance(0, activations=0) is Status.RESTING
            steps, activations = min(steps, _OBSERVED_STEPS), int(at_rest and activations != 0)
            due = view.active_activations(1)[0] if observes and activations else None
        began, stops = perf_counter(), view.stop_counts() if observes else {}
        status = simulation.advance(steps, None if until == inf else until, activations, SLICE_SECONDS)
        self.seconds += perf_counter() - began
        if observes:
            due = due if view.fired > fired else None
            self.recent_steps.record(view.fired, simulation.time, due, equipment_clauses(view, stops, due))
        if status is Status.FINISHED:
            return FINISHED
        if observer and (stop := observer.after_steps(status is Status.RESTING)):
            return stop
        is_there = view.steps == goal.steps or (status is Status.RESTING and view.fired == goal.fired)
        if status is Status.RESTING and until != inf and view.next_ticks > self.view.ticks(until):
            if until != self.readings.due:
                is_there = is_there or target is goal
            elif not is_there or until <= (goal.time or simulation.time):
                self.readings.sample()
        return REACHED if is_there else None

    def _short_of_goal(self) -> Goal | None:
        """The point before the goal at which observing should begin. None if it should begin now."""
        view, goal = self.view, self._goal
        if goal.steps is not None:
            return Goal(steps=goal.steps - LEAD_STEPS) if goal.steps - view.steps > LEAD_STEPS else None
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

    def _set_observers(self, observes: bool) -> None:
        if not observes:
            self.recent_steps.forget()
        observer = self._breakpoint_observer
        if (observes, observer) == self._observing:
            return
        self._observing = (observes, observer)
        observers: list[Observer] = [observer] if observer else []
        if observes:
            self.simulation.observe([self.recent_steps, *observers])
        else:
            self.simulation.observe(observers, observer.targets if observer else ())

    def close(self) -> None:
        self._paused = self._found = self._breakpoint_observer = None
        self.checkpoints.clear()
        self.simulation.close()
