"""The results of a finished run with its open cases run out, which a second run finds out beside the one on show."""

from collections.abc import Generator

from modeler.debugger.playback import SLICE_SECONDS, Playback
from modeler.engine.reporting.results import Results
from modeler.engine.simulation import Simulation


class FinalResults:
    """Works the results out in slices. They are the same each time that the run gets to its end, so they are kept."""

    def __init__(self) -> None:
        self.results: Results | None = None
        self._stages: Generator[None, None, Results] | None = None

    def are_due(self, now: Playback) -> bool:
        return self.results is None and now.simulation.is_finished

    def work(self, now: Playback) -> None:
        self._stages = self._stages or _stages(now)
        try:
            next(self._stages)
        except StopIteration as done:
            self.results, self._stages = done.value, None

    def close(self) -> None:
        if self._stages:
            self._stages.close()
        self._stages = None


def _stages(now: Playback) -> Generator[None, None, Results]:
    """Running cases out would change the run on show, so that one is read only if none is open."""
    if not now.simulation.has_open_cases:
        return now.simulation.run()
    with Simulation(now.simulation.snapshot, now.view.replication, drain_ends=now.drain_ends) as second:
        return (yield from second.stages(SLICE_SECONDS))
