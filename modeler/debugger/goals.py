"""Where a run is asked to go, and why it stopped."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

ANY_TOKEN = 0
ANYWHERE = ""
"""In place of a block's id, for a breakpoint: the run pauses when an activation makes the condition true."""
LEAD_ACTIVATIONS, LEAD_STEPS = 30, 150
"""How far before a goal observing begins. Observing makes a run many times slower, so the rest goes unobserved."""


@dataclass(frozen=True)
class Goal:
    """Where a run is to stop: at a time, a step, an activation or a token's move. With nothing set, at its end."""

    time: float | None = None
    """Everything due up to this time is done. Together with `steps`, it is only what the clock shows there."""
    steps: int | None = None
    fired: int | None = None
    """So many activations are done, and their tokens have come to rest."""
    mover: int | None = None
    """The next move of this token, or of `ANY_TOKEN`."""
    heeds_breakpoints: bool = True


class Position(NamedTuple):
    """How far a run has got, in each of the measures of a goal."""

    steps: int
    fired: int
    time: float

    def is_well_before(self, goal: Goal) -> bool:
        """Whether the goal lies ahead, by enough for the steps that lead to it to be observed."""
        if goal.steps is not None:
            return self.steps + LEAD_STEPS <= goal.steps
        if goal.fired is not None:
            return self.fired + LEAD_ACTIVATIONS <= goal.fired
        return goal.time is not None and self.time * (1 + LEAD_ACTIVATIONS / max(self.fired, 1)) < goal.time


@dataclass(frozen=True)
class Stop:
    """Why a run stopped, with the element and the token concerned, if any."""

    kind: Literal["reached", "finished", "breakpoint", "error", "crowded"]
    text: str = ""
    element_id: str | None = None
    token: int | None = None


REACHED, FINISHED = Stop("reached"), Stop("finished")
