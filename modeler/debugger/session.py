"""A run that can go back. The same seed always takes the same steps, so going back is running again, from a
checkpoint or from the start.

The methods set a goal and return at once. Calls of `work` then get there, a few milliseconds at a time.
"""

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from time import perf_counter

from modeler.debugger.breakpoints import Breakpoints
from modeler.debugger.checkpoints import SavedRun
from modeler.debugger.final_results import FinalResults
from modeler.debugger.goals import REACHED, Goal, Stop
from modeler.debugger.history_replay import HistoryReplay
from modeler.debugger.playback import Playback
from modeler.debugger.playback_speed import PlaybackSpeed
from modeler.engine.reporting.results import Results
from modeler.model.fields import FigurePath
from modeler.model.snapshot import Snapshot

CROWD = 1_000_000
"""Live tokens at which the run asks whether to go on."""

_LEAST_STEPS, _MOST_STEPS = 50, 40_000


class Session:
    """A run in the debugger, which can run, step and seek both ways, and stops at breakpoints."""

    def __init__(self, snapshot: Snapshot, replication: int = 1, charted: Iterable[FigurePath] = ()) -> None:
        """Raises `RunError` if even time 0 cannot be set up."""
        self.snapshot, self.replication = snapshot, replication
        self._sampled = frozenset(charted)
        self.now = Playback(snapshot, replication, self._sampled)
        """The playback on show. It stays while a replay from the start is under way, so that this can be cancelled."""
        self.goal: Goal | None = None
        self.stop: Stop | None = None
        """Why the run last stopped."""
        self.furthest = 0.0
        self.allows_crowd = False
        self.history_replay, self.playback_speed = HistoryReplay(), PlaybackSpeed()
        self._final = FinalResults()
        self._drain_ends: int | None = None
        self._breakpoints: Breakpoints = {}
        self._replay: Playback | None = None
        self.is_rewinding = False
        """Whether `now` has been put at a checkpoint, and is on its way from there to the goal."""
        self._deferred: deque[Callable[[], None]] = deque()
        """The steps that were asked for while rewinding, which are to start from its goal."""
        self._trail: list[Goal] = []
        """The places that the latest steps began at."""
        self._quiet: tuple[int, int] | None = None
        self._chunk = _LEAST_STEPS

    @property
    def is_over(self) -> bool:
        return self.now.simulation.is_finished or self.now.simulation.error is not None

    @property
    def length(self) -> float:
        """The length of the timeline: the end time, or as far as the run has been."""
        run = self.snapshot.model.run
        return max(self.furthest, self.now.time, run.until or 0)

    @property
    def progress(self) -> float | None:
        """The fraction done of the replay under way, or else of the run. None if there is no telling."""
        replay, goal = self._replay, self.goal
        if replay and goal:
            return min(replay.time / (goal.time or self.now.time or 1), 1.0)
        return self.now.simulation.fraction_done()

    @property
    def is_replaying(self) -> bool:
        goal = self.goal
        return goal is not None and (self.is_rewinding or self._replay is not None or self._needs_replay(goal))

    @property
    def final_results(self) -> Results | None:
        """The results with those of all cases. None until the run has finished and its open cases have been run out."""
        return self._final.results if self.now.simulation.is_finished else None

    def results(self) -> Results:
        return self.final_results or self.now.simulation.results(self.now.time)

    def run(self, time: float | None = None) -> None:
        """Runs to a time, or to the end."""
        self._forget_steps()
        self._aim(Goal(time))

    def step(self, mover: int | None = None) -> None:
        """Does one activation, or what is left of one. With a `mover`, runs until that token's next move."""
        if self._deferred or self.is_rewinding:
            self._deferred.append(partial(self.step, mover))
        elif not self.is_over:
            view = self.now.view
            self._trail = [*self._trail[-1000:], self.now.place]
            self._aim(Goal(fired=view.fired) if mover is None else Goal(mover=mover))
            self._quiet = (view.fired, self.now.recent_steps.event_count) if mover is None else None

    def step_back(self) -> None:
        """Undoes the latest step, of whatever kind, or else one activation. Steps back that are under way add up."""
        pending = self.goal.fired if self.goal and self.is_replaying else None
        if self._deferred or (self.is_rewinding and pending is None and not self._trail):
            self._deferred.append(self.step_back)
            return
        fired = (self.now.view.fired if pending is None else pending) - 1
        back = Goal(fired=fired, heeds_breakpoints=False) if fired > 0 else Goal(0, 0, heeds_breakpoints=False)
        self._aim(self._trail.pop() if self._trail else back)

    def seek(self, time: float | None = None, steps: int | None = None) -> None:
        """Goes back or forward to a time or a number of steps, ignoring breakpoints."""
        self._forget_steps()
        self._aim(Goal(time and max(time, 0), steps, heeds_breakpoints=False))

    def pause(self) -> None:
        """Drops the goal, and any replay from the start. One from a checkpoint stays where it has got to."""
        if self._replay or self.is_rewinding:
            self._trail.clear()
        self._deferred.clear()
        self._drop_replay()
        self.goal, self.is_rewinding = None, False
        self.history_replay.drop_outdated(self.now)

    def _forget_steps(self) -> None:
        self._trail.clear()
        self._deferred.clear()

    def _drop_replay(self) -> None:
        if self._replay:
            self._replay.close()
        self._replay = None

    def set_breakpoints(self, breakpoints: Breakpoints) -> None:
        self._breakpoints = dict(breakpoints)
        if self.goal and not self.is_replaying:
            self.now.aim(self.goal, self._breakpoints)

    def chart(self, paths: Iterable[FigurePath]) -> None:
        """Sets the figures that are wanted over time. For one that keeps no history, the run so far is replayed."""
        wanted = frozenset(path for path in paths if not self.now.readings.keeps_history(path))
        if not wanted <= self._sampled:
            self._sampled = wanted
            place = self.goal if self.goal and self.is_rewinding else self.now.place
            self.pause()
            self._aim(place)

    def follow(self, token: int | None) -> None:
        self.history_replay.follow(token, self.now)

    def _aim(self, goal: Goal) -> None:
        if self._replay and (self._replay.is_past(goal) or not self._needs_replay(goal)):
            self._drop_replay()
        self.is_rewinding = self.is_rewinding and not goal.heeds_breakpoints
        self.goal, self.stop, self._quiet, self._chunk = goal, None, None, _LEAST_STEPS
        if self._replay:
            self._replay.aim(goal, {})
        elif not self._needs_replay(goal):
            self.now.aim(goal, self._breakpoints)

    def _is_outdated(self) -> bool:
        return (self.now.sampled, self.now.drain_ends) != (self._sampled, self._drain_ends)

    def _needs_replay(self, goal: Goal) -> bool:
        if self.now.is_past(goal):
            return True
        return not goal.heeds_breakpoints and (self._is_outdated() or self._checkpoint_for(goal) is not None)

    def _checkpoint_for(self, goal: Goal) -> SavedRun | None:
        """The checkpoint from which to reach the goal, if one is nearer than the start and the present are."""
        saved = None if self._is_outdated() else self.now.checkpoints.last_before(goal)
        return saved if saved and (self.now.is_past(goal) or saved.position.steps > self.now.view.steps) else None

    def has_work(self) -> bool:
        return self.goal is not None or self.history_replay.is_behind(self.now) or self._final.are_due(self.now)

    def work(self, seconds: float) -> None:
        """Works for about so many seconds, or until the goal is reached."""
        began = now = perf_counter()
        had_goal = self.goal is not None
        while self.goal is not None if had_goal else self.has_work():
            self._work_once()
            took, now = perf_counter() - now, perf_counter()
            wanted = int(self._chunk * min(max(0.55 * seconds / max(took, 1e-7), 0.5), 2))
            self._chunk = min(max(wanted, _LEAST_STEPS), _MOST_STEPS)
            if now - began >= seconds:
                break

    def _work_once(self) -> None:
        if self.goal and self.is_replaying:
            self._replay_to(self.goal)
        elif self.goal:
            self._go_on()
        elif self.history_replay.is_behind(self.now):
            self.history_replay.catch_up(self.now, self._chunk)
        else:
            self._final.work(self.now)

    def _go_on(self) -> None:
        now = self.now
        stop = now.pursue_with_checkpoints(self._chunk)
        if stop is REACHED and self._quiet == (now.view.fired, now.recent_steps.event_count):
            self._aim(Goal(fired=now.view.fired + 1))
        elif stop:
            self._arrive(stop)
        elif now.view.live_tokens >= CROWD and not self.allows_crowd:
            self._arrive(Stop("crowded"))

    def _replay_to(self, goal: Goal) -> None:
        if self._replay is None and self._needs_replay(goal):
            self._begin_replay(goal)
        elif stop := (self._replay or self.now).pursue_with_checkpoints(self._chunk):
            if self._replay:
                self.furthest = max(self.furthest, self.now.time) if self.now.drain_ends == self._drain_ends else 0
                self.now.close()
                self.now, self._replay = self._replay, None
            self.now.recent_steps.moves.clear()
            self._arrive(stop)

    def _begin_replay(self, goal: Goal) -> None:
        if saved := self._checkpoint_for(goal):
            self.furthest, self.is_rewinding = max(self.furthest, self.now.time), True
            self.now.restore(saved)
            self.now.aim(goal, {})
        else:
            self._replay = Playback(self.snapshot, self.replication, self._sampled, self._drain_ends)
            self._replay.aim(goal, {})

    def _arrive(self, stop: Stop) -> None:
        self.is_rewinding = False
        if (drain_ends := self.now.simulation.drain_overran) is not None:
            self._drain_ends = drain_ends
            self._aim(Goal(heeds_breakpoints=False))
            return
        self.goal, self.stop = None, stop
        self.furthest = max(self.furthest, self.now.time)
        self.history_replay.drop_outdated(self.now)
        deferred, self._deferred = self._deferred, deque()
        while deferred and self.goal is None:
            deferred.popleft()()
        self._deferred = deferred

    def close(self) -> None:
        self.pause()
        self.history_replay.close(self.now)
        self._final.close()
        self.now.close()
