"""The checkpoints of a playback, from which going back has only a short way to run."""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter

from modeler.analysis.results.readings import Samples
from modeler.debugger.goals import Goal, Position
from modeler.engine.checkpoint import Checkpoint

SHORTEST_GAP_SECONDS = 0.15
"""The least real time of running between two checkpoints."""
_USUAL_GAP_PER_COST, _LEAST_GAP_PER_COST = 25, 8
"""How many times as long as saving took, running goes on."""
_QUICK_REPLAY_SECONDS = 0.63
"""The longest gap that lets a step back answer within a second. Only the least gap goes past it."""
_NEAR_GAP_SHARE = 0.1
MOST_CHECKPOINTS, MOST_BYTES, MOST_TOKENS = 24, 300_000_000, 100_000
_OBJECTS_AT_ONCE = 1000


@dataclass
class SavedRun:
    """A checkpoint, with where in the run it is and what the playback had noted by then."""

    position: Position
    seconds: float
    """The real time that it takes to run there from the start."""
    checkpoint: Checkpoint
    samples: Samples


class Checkpoints:
    """Decides when a checkpoint is due, saves it in slices, and thins out the distant ones to bound their memory."""

    def __init__(self) -> None:
        self.saved: list[SavedRun] = []
        """In the order of the run."""
        self._unfinished: SavedRun | None = None
        self._cost = self._spent = 0.0

    def last_before(self, goal: Goal) -> SavedRun | None:
        """The latest from which the goal can be reached, with room to observe the steps that lead to it."""
        return next((each for each in reversed(self.saved) if each.position.is_well_before(goal)), None)

    def is_due(self, steps: int, seconds: float, is_near_goal: bool) -> bool:
        """Near the goal of a step back, one is due sooner, since more steps back are likely to follow."""
        if self._unfinished and self._unfinished.position.steps != steps:
            self._unfinished = None
        latest = max((each.seconds for each in self.saved if each.position.steps <= steps), default=0.0)
        usual = min(_USUAL_GAP_PER_COST * self._cost, _QUICK_REPLAY_SECONDS)
        gap = max(SHORTEST_GAP_SECONDS, usual, _LEAST_GAP_PER_COST * self._cost)
        gap *= _NEAR_GAP_SHARE if is_near_goal else 1
        return self._unfinished is not None or seconds - latest > gap

    def save_some(self, begin: Callable[[], SavedRun]) -> None:
        """Does a little of the saving of the checkpoint that is due. The run must not go on until that is finished."""
        began = perf_counter()
        if self._unfinished is None:
            self._unfinished, self._spent = begin(), 0.0
        is_finished = self._unfinished.checkpoint.save(_OBJECTS_AT_ONCE)
        self._spent += perf_counter() - began
        if is_finished:
            self._keep(self._unfinished)
            self._unfinished, self._cost = None, self._spent

    def _keep(self, new: SavedRun) -> None:
        saved = self.saved = sorted([*self.saved, new], key=lambda each: each.position.steps)
        while len(saved) > 1 and (
            len(saved) > MOST_CHECKPOINTS or sum(each.checkpoint.size for each in saved) > MOST_BYTES
        ):
            others = [index for index, each in enumerate(saved) if each is not new]
            del saved[min(others, key=lambda index: self._worth(index, new.position.steps))]

    def _worth(self, index: int, now: int) -> float:
        """The gap that dropping a checkpoint would leave, as a share of its distance from the present."""
        before, own, after = (
            0 if at < 0 else self.saved[min(at, len(self.saved) - 1)].position.steps
            for at in (index - 1, index, index + 1)
        )
        return (after - before) / (abs(now - own) + 1)

    def drop_unfinished(self) -> None:
        self._unfinished = None

    def clear(self) -> None:
        self.saved, self._unfinished = [], None
