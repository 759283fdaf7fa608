"""A run that can go back. The same seed always takes the same steps, so going back is running again from the start.

The methods set a goal and return at once. Calls of `work` then get there, a millisecond or two at a time.
"""

from collections.abc import Iterable
from time import perf_counter

from modeler.debugger.biography import Biography
from modeler.debugger.breakpoints import Breakpoints
from modeler.debugger.goals import REACHED, Goal, Stop
from modeler.debugger.playback import LEAD_ACTIVATIONS, Playback
from modeler.engine.reporting.results import Results
from modeler.model.fields import FigurePath
from modeler.model.snapshot import Snapshot

CROWD = 1_000_000
"""Live tokens at which the run asks whether to go on."""

_SPARES, _SPARE_TOKENS = 3, 50_000
_SLOW_REPLAY_SECONDS, _CHEAP_SPARE_SECONDS = 0.08, 5
_LEAST_STEPS, _MOST_STEPS = 50, 20_000


class Session:
    def __init__(self, snapshot: Snapshot, replication: int = 1, charted: Iterable[FigurePath] = ()) -> None:
        """Raises `RunError` if even time 0 cannot be set up."""
        self.snapshot, self.replication = snapshot, replication
        self._sampled = frozenset(charted)
        self.now = Playback(snapshot, replication, self._sampled)
        """What is on show. It stays while a replay is under way, so that one can be cancelled."""
        self.goal: Goal | None = None
        self.stop: Stop | None = None
        """Why it last came to a halt."""
        self.furthest = 0.0
        self.allows_crowd = False
        self.biography: Biography | None = None
        self._breakpoints: Breakpoints = {}
        self._replay: Playback | None = None
        self._spares: list[Playback] = []
        """Where a replay would be slow, these are brought up to a little behind during a pause."""
        self._has_gone_back = False
        self._trail: list[Goal] = []
        """The places that the latest steps began at."""
        self._quiet: tuple[int, int] | None = None
        self._token: int | None = None
        self._chunk = _LEAST_STEPS

    @property
    def is_over(self) -> bool:
        return self.now.simulation.is_finished or self.now.simulation.error is not None

    @property
    def length(self) -> float:
        """Of the timeline: the end time, or as far as the run has been."""
        run = self.snapshot.model.run
        return max(self.furthest, self.now.time, run.until or 0)

    @property
    def progress(self) -> float | None:
        """Of the replay under way, else of the run."""
        replay, goal = self._replay, self.goal
        if replay and goal:
            return min(replay.time / (goal.time or self.now.time or 1), 1.0)
        return self.now.simulation.fraction_done()

    @property
    def is_replaying(self) -> bool:
        return self.goal is not None and (self._replay is not None or self._needs_replay(self.goal))

    def results(self) -> Results:
        return self.now.simulation.results(self.now.time)

    def run(self, time: float | None = None) -> None:
        """To a time, or to the end."""
        self._trail.clear()
        self._aim(Goal(time))

    def step(self, mover: int | None = None) -> None:
        """One activation or what is left of one; with a `mover`, until that token's next move."""
        if not self.is_over:
            kernel = self.now.kernel
            self._trail = [*self._trail[-1000:], self.now.place]
            self._aim(Goal(fired=kernel.fired) if mover is None else Goal(mover=mover))
            self._quiet = (kernel.fired, self.now.journal.heard) if mover is None else None

    def step_back(self) -> None:
        """Undoes the latest step, of whatever kind, or else one activation. Steps back that are under way add up."""
        pending = self.goal.fired if self.goal and self.is_replaying else None
        fired = (self.now.kernel.fired if pending is None else pending) - 1
        back = Goal(fired=fired, heeds_breakpoints=False) if fired > 0 else Goal(0, 0, heeds_breakpoints=False)
        self._aim(self._trail.pop() if self._trail else back)

    def seek(self, time: float | None = None, steps: int | None = None) -> None:
        """Either way, and past any breakpoint."""
        self._trail.clear()
        self._aim(Goal(time and max(time, 0), steps, heeds_breakpoints=False))

    def pause(self) -> None:
        """A replay is given up."""
        if self._replay:
            self._replay.close()
            self._trail.clear()
        self.goal = self._replay = None

    def set_breakpoints(self, breakpoints: Breakpoints) -> None:
        self._breakpoints = dict(breakpoints)
        if self.goal and not self.is_replaying:
            self.now.aim(self.goal, self._breakpoints)

    def chart(self, paths: Iterable[FigurePath]) -> None:
        """The figures that are wanted over time. The past of one that keeps no history has to be run again."""
        wanted = frozenset(path for path in paths if not self.now.readings.keeps_history(path))
        if not wanted <= self._sampled:
            self._sampled = wanted
            self.pause()
            self._drop_spares()
            self._aim(self.now.place)

    def follow(self, token: int | None) -> None:
        """Whose `biography` to keep."""
        self._token = token
        self._drop_outdated_biography()

    def _aim(self, goal: Goal) -> None:
        if self._replay and (self._replay.is_past(goal) or not self._needs_replay(goal)):
            self._replay.close()
            self._replay = None
        self.goal, self.stop, self._quiet, self._chunk = goal, None, None, _LEAST_STEPS
        if self._replay:
            self._replay.aim(goal, {})
        elif not self._needs_replay(goal):
            self.now.aim(goal, self._breakpoints)

    def _needs_replay(self, goal: Goal) -> bool:
        return self.now.is_past(goal) or (self.now.sampled != self._sampled and not goal.heeds_breakpoints)

    def has_work(self, idle: bool = False) -> bool:
        """With `idle`, also what can be done ahead of need."""
        return self.goal is not None or self._is_biography_behind() or (idle and self._lacks_spare())

    def work(self, seconds: float, idle: bool = False) -> None:
        """For about that long, or until the goal is reached."""
        began = now = perf_counter()
        had_goal = self.goal is not None
        while self.goal is not None if had_goal else self.has_work(idle):
            self._work_once()
            took, now = perf_counter() - now, perf_counter()
            wanted = int(self._chunk * min(max(seconds / 3 / max(took, 1e-7), 0.5), 2))
            self._chunk = min(max(wanted, _LEAST_STEPS), _MOST_STEPS)
            if now - began >= seconds:
                break

    def _work_once(self) -> None:
        if self.goal and self.is_replaying:
            self._replay_to(self.goal)
        elif self.goal:
            self._go_on()
        elif self._is_biography_behind():
            assert self._token is not None
            self.biography = self.biography or Biography(self.snapshot, self.replication, self._token)
            self.biography.catch_up(self.now.kernel.steps, self._chunk)
        else:
            self._prepare_spare()

    def _go_on(self) -> None:
        now = self.now
        stop = now.pursue(self._chunk)
        if stop is REACHED and self._quiet == (now.kernel.fired, now.journal.heard):
            self._aim(Goal(fired=now.kernel.fired + 1))
        elif stop:
            self._arrive(stop)
        elif now.plan.cases.living >= CROWD and not self.allows_crowd:
            self._arrive(Stop("crowded"))

    def _replay_to(self, goal: Goal) -> None:
        if self._replay is None:
            spares = [spare for spare in self._spares if not spare.is_past(goal)]
            if spares:
                self._replay = max(spares, key=lambda spare: spare.kernel.steps)
                self._spares.remove(self._replay)
            else:
                self._replay = Playback(self.snapshot, self.replication, self._sampled)
            self._replay.aim(goal, {})
        if stop := self._replay.pursue(self._chunk):
            self.furthest = max(self.furthest, self.now.time)
            self.now.close()
            self.now, self._replay = self._replay, None
            self.now.journal.moves.clear()
            self._has_gone_back = True
            self._drop_spares(keep_before=self.now.place)
            self._drop_outdated_biography()
            self._arrive(stop)

    def _arrive(self, stop: Stop) -> None:
        self.goal, self.stop = None, stop
        self.furthest = max(self.furthest, self.now.time)

    def _is_biography_behind(self) -> bool:
        if self._token is None or self._token > self.now.plan.cases.tokens_made:
            return False
        return self.biography is None or self.biography.is_behind(self.now.kernel.steps)

    def _drop_outdated_biography(self) -> None:
        if (old := self.biography) and (old.number != self._token or old.steps > self.now.kernel.steps):
            old.close()
            self.biography = None

    def _spare_place(self) -> int:
        return max(self.now.kernel.fired - 4 * LEAD_ACTIVATIONS, 0)

    def _lacks_spare(self) -> bool:
        """One is made in case the user steps back, if that is cheap. More are made once they have."""
        seconds = self.now.seconds
        # Setting one up cannot be sliced, so it has to be worth the stutter.
        is_slow = seconds > _SLOW_REPLAY_SECONDS * (1 + 25 * self.now.set_up_seconds)
        if not is_slow or self.now.plan.cases.living > _SPARE_TOKENS:
            return False
        wanted = _SPARES if self._has_gone_back else int(seconds < _CHEAP_SPARE_SECONDS)
        behind = any(each.kernel.fired < self._spare_place() for each in self._spares)
        return wanted > 0 and (behind or len(self._spares) < wanted)

    def _prepare_spare(self) -> None:
        spare = next((each for each in self._spares if each.kernel.fired < self._spare_place()), None)
        if spare is None:
            self._spares.append(spare := Playback(self.snapshot, self.replication, self._sampled))
        spare.aim(Goal(fired=self._spare_place()), {})
        spare.pursue(self._chunk)

    def _drop_spares(self, keep_before: Goal | None = None) -> None:
        for spare in [each for each in self._spares if keep_before is None or each.is_past(keep_before)]:
            self._spares.remove(spare)
            spare.close()

    def close(self) -> None:
        self.pause()
        self.follow(None)
        self._drop_spares()
        self.now.close()
