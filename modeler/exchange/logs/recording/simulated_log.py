"""A run as a `Log` in memory, which can be measured as a real one is."""

from array import array
from collections.abc import Mapping, Sequence

import numpy as np

from modeler.engine.evaluation.names import Label
from modeler.engine.simulation import Simulation
from modeler.engine.tokens.token import Token
from modeler.exchange.logs.log import NOBODY, Log, Progress, no_progress
from modeler.exchange.logs.recording.work_observer import Begun, Served, WorkObserver
from modeler.model.snapshot import Snapshot

_TICKS_PER_SECOND = 1e6


def simulated_log(
    snapshot: Snapshot,
    replication: int,
    activities: Sequence[str],
    labels: Mapping[str, str],
    progress: Progress = no_progress,
) -> Log:
    """Runs a replication, and returns its work at `activities`. Resources are not named. Raises `RunError`.

    `labels` has the name of a label for each attribute that is wanted.
    """
    with Simulation(snapshot, replication) as simulation:
        recorder = _Recorder(simulation, activities, labels)
        simulation.observe([recorder])
        simulation.finish(lambda _: progress(simulation.fraction_done() or 0))
        open_cases = [int(token.case) for token in simulation.paused().tokens]
    case, activity, enabled, start, set_up, end, completed = np.array(recorder.numbers, np.int64).reshape(-1, 7).T
    numbers, case = np.unique(case, return_inverse=True)
    log = Log(
        name=snapshot.model.name,
        origin=snapshot.model.start_time,
        case=case,
        activity=activity,
        resource=np.full(len(case), NOBODY),
        group=np.full(len(case), NOBODY),
        start=start / _TICKS_PER_SECOND,
        end=end / _TICKS_PER_SECOND,
        has_start=np.ones(len(case), bool),
        scheduled=enabled / _TICKS_PER_SECOND,
        suspended=np.zeros(len(case)),
        aborted=completed == 0,
        case_names=list(map(str, numbers.tolist())),
        activity_names=list(activities),
        resource_names=[],
        group_names=[],
        is_open=np.isin(numbers, open_cases),
        attributes={
            heading: np.array([values.get(case, "") for case in numbers.tolist()], object)
            for heading, (_, values) in recorder.attributes.items()
        },
        changeover=(set_up - start) / _TICKS_PER_SECOND,
    )
    return log.only(np.ones(len(log), bool))


class _Recorder(WorkObserver):
    def __init__(self, simulation: Simulation, activities: Sequence[str], labels: Mapping[str, str]) -> None:
        super().__init__(simulation, set(activities))
        self._indexes = {name: index for index, name in enumerate(activities)}
        self.numbers = array("q")
        """Seven for each piece of work: its case, its activity, its four times, and whether it was completed."""
        self.attributes: dict[str, tuple[Label | None, dict[int, object]]] = {
            heading: (self._view.label(name), {}) for heading, name in labels.items()
        }
        """By heading: the label, and the last value that it had in each case."""

    def record(self, token: Token, work: Begun, end: int, cases: list[Served], completed: bool) -> None:
        for case, own, enabled in cases:
            if case:
                activity = self._indexes[work.activity]
                self.numbers.extend((case, activity, enabled, work.start, work.set_up, end, completed))
            for label, values in self.attributes.values():
                if label and own is not None and isinstance(value := label.find(own), str | float):
                    values[case] = value
