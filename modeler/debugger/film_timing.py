"""Which moment of a run each frame of a film shows."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate, takewhile
from typing import NamedTuple

from modeler.model.model import Model
from modeler.model.opening_times import Stretch, any_open

FRAMES_PER_SECOND = 25
SHORTEST_SECONDS, LONGEST_SECONDS = 1, 600
_DAY_SECONDS = 86_400


class Timing(NamedTuple):
    """The stretch of a run that a film shows, in model time, and how many real seconds the film lasts."""

    start: float
    end: float
    seconds: float = 30
    skips_closed: bool = True

    def fault(self, model: Model) -> str:
        """Why no such film can be made of the model. Empty if one can."""
        until = model.run.until
        if until is not None and self.start >= until and not model.run.drain:
            return "The film would start after the run has ended."
        if self.end <= self.start:
            return "The film must end later than it starts."
        if not SHORTEST_SECONDS <= self.seconds <= LONGEST_SECONDS:
            return f"A film lasts from {SHORTEST_SECONDS} to {LONGEST_SECONDS} seconds."
        if not self.stretches(model):
            return "Every schedule is closed for all of that time. Choose another, or keep the closed hours."
        return ""

    def stretches(self, model: Model) -> list[Stretch]:
        """The parts of the stretch that are shown: all of it, or those in which any schedule is open."""
        if not (self.skips_closed and model.schedules):
            return [(self.start, self.end)]
        begun = takewhile(lambda stretch: stretch[0] < self.end, any_open(model))
        return [(max(first, self.start), min(last, self.end)) for first, last in begun if last > self.start]


def usual_stretch(model: Model, now: float = 0) -> Stretch:
    """A day from `now`, or from the next opening, within the run. Near the run's end, its first day."""
    until, day = model.run.until or float("inf"), _DAY_SECONDS / model.unit_seconds
    for earliest in (now, model.run.warmup):
        opening = next((max(first, earliest) for first, last in any_open(model) if last > earliest), earliest)
        if opening < 0.99 * until:
            return opening, min(opening + day, until)
    return 0, min(day, until)


def with_overtime(
    stretches: Sequence[Stretch], end: float, work_ends: Callable[[float, float], float]
) -> list[Stretch]:
    """Lengthens each stretch to when the work stops, which `work_ends` finds between a closing and the next opening."""
    openings = [*(first for first, _ in stretches[1:]), end]
    return [(first, work_ends(last, opening)) for (first, last), opening in zip(stretches, openings, strict=True)]


def frame_times(stretches: Sequence[Stretch], seconds: float) -> list[float]:
    """Moments that are evenly spread over the stretches, from the start of the first to the end of the last."""
    count = round(seconds * FRAMES_PER_SECOND)
    passed = [0, *accumulate(last - first for first, last in stretches)]
    times = []
    for frame in range(count):
        elapsed = passed[-1] * frame / (count - 1)
        index = min(bisect_right(passed, elapsed), len(stretches)) - 1
        times.append(min(stretches[index][0] + elapsed - passed[index], stretches[index][1]))
    return times
