"""How fast model time should pass on the screen."""

from contextlib import suppress
from statistics import median
from time import process_time

from modeler.debugger.playback import Playback
from modeler.engine.errors import RunError
from modeler.engine.simulation import Simulation, Status
from modeler.model.snapshot import Snapshot

_PROBES, _LOOKED_AT = 100, 30
_TRIAL_SECONDS = 0.1
_WORK_SECONDS, _LONGEST_LULL_SECONDS = 1.6, 2.5


class PlaybackSpeed:
    """Turns the speed setting into model time per real second, scaled to the model's typical piece of work."""

    def __init__(self) -> None:
        self._typical = 0.0

    def rate(self, now: Playback, haste: float) -> float:
        """Model time for each real second, at so many times the usual speed."""
        self._typical = self._typical or _typical_duration(now.simulation.snapshot)
        view = now.view
        # Nights and other lulls pass quickly, or one would sit and watch nothing.
        lull = view.in_units(float(view.next_ticks - view.clock_ticks)) if view.due_count else 0
        return max(self._typical * haste / _WORK_SECONDS, lull / _LONGEST_LULL_SECONDS * min(haste, 1))


def haste_of(snapshot: Snapshot, rate: float) -> float:
    """How many times the usual speed it is when so much model time passes each second."""
    return rate * _WORK_SECONDS / _typical_duration(snapshot)


def _typical_duration(snapshot: Snapshot) -> float:
    """The median duration of a piece of work in a short trial run, so that one scale of speeds suits any model."""
    lengths: dict[tuple[int, float], float] = {}
    gap = 0.0
    with suppress(RunError), Simulation(snapshot) as simulation:
        view, deadline = simulation.view, process_time() + _TRIAL_SECONDS
        for _ in range(_PROBES):
            status = simulation.advance(200, activations=3, seconds=_TRIAL_SECONDS)
            for due in view.tokens_at_work(_LOOKED_AT):
                if float(due.time) > due.since:
                    lengths[due.id, due.since] = view.in_units(float(due.time) - due.since)
            gap = view.clock / max(int(view.fired), 1)
            if status is Status.FINISHED or process_time() > deadline:
                break
    return median(lengths.values()) if lengths else gap or 1.0
