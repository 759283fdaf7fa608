"""Runs a model as often as its settings say. The commands, the window and the Python API all come through here."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any

from modeler.analysis.execution.jobs import Job, OnProgress
from modeler.analysis.execution.workers import Workers
from modeler.analysis.results.summary import Summary
from modeler.engine.core.kernel import Observer
from modeler.engine.reporting.results import Percentiles, Results
from modeler.engine.reporting.spans import InPeriod
from modeler.engine.simulation import Simulation
from modeler.engine.statistics.tallies import Tally
from modeler.model.fields import FigurePath
from modeler.model.figures import is_service_level, percent_in
from modeler.model.snapshot import Snapshot

Watcher = Callable[[Simulation, int], AbstractContextManager[Observer]]
"""Gives an observer for a replication, by its number, and finishes its work when that has ended or failed."""

ANY_KEY = "\0"
"""A step of a path to figures that stands for every key there, such as each hour."""


@dataclass(frozen=True)
class Replication:
    """One finished run of a model: its number, its results and its console output."""

    number: int
    results: Results
    console: list[tuple[float, str]]
    """What log() wrote, with the time."""


def whole_run(simulation: Simulation, on_progress: OnProgress, watchers: Sequence[Watcher] = ()) -> Replication:
    number = simulation.view.replication
    with ExitStack() as stack:
        if watchers:
            simulation.observe([stack.enter_context(watcher(simulation, number)) for watcher in watchers])
        return Replication(number, simulation.run(on_progress), list(simulation.view.console))


def run_for(
    figures: Sequence[FigurePath], simulation: Simulation, on_progress: OnProgress, with_observations: bool = False
) -> Results:
    """Runs to the end and returns only these figures, as reading all of them can take longer than a short run.

    A step of a path may be `ANY_KEY`. A path to a tally may end in any percentile, such as "p75", and the tally
    then comes `with_observations` if asked.
    """
    return simulation.run(on_progress, lambda tree: _pruned(tree, figures, with_observations))


def _pruned(tree: Any, paths: Sequence[FigurePath], with_observations: bool) -> Any:
    """The branches on these paths. A service level stays whole, as a tally does."""
    if isinstance(tree, InPeriod):
        return InPeriod(_pruned(tree.figures, paths, with_observations), tree.span)
    if isinstance(tree, Tally) and (percents := {percent_in(path[0]) for path in paths if path} - {None}):
        return Percentiles(
            tree, tuple(sorted(percent for percent in percents if percent is not None)), with_observations
        )
    if not isinstance(tree, dict) or is_service_level(tree):
        return tree
    if () in paths:
        return tree
    names = {path[0] for path in paths}
    wanted = tree if ANY_KEY in names else [name for name in tree if name in names]
    rests = ((name, [path[1:] for path in paths if path[0] in (name, ANY_KEY)]) for name in wanted)
    return {name: _pruned(tree[name], rest, with_observations) for name, rest in rests}


def replicate(
    snapshot: Snapshot,
    workers: Workers | None = None,
    each: Callable[[Replication], None] = lambda _: None,
    watchers: Sequence[Watcher] = (),
) -> Results:
    """Means and half-widths over `run.replications`. `each` is given every replication, in order.

    With `watchers`, or without `workers`, all run in this process. Raises `ReplicationError` and `WorkerError`.
    """
    workers = workers or Workers(jobs=1)
    if watchers:
        workers = Workers(jobs=1, progress=workers.progress)
    total, summary, measure = snapshot.model.run.replications, Summary(), partial(whole_run, watchers=watchers)
    for _, replication in workers.perform((Job(snapshot, number + 1, measure) for number in range(total)), total):
        each(replication)
        if total == 1:
            return replication.results
        summary.add(replication.number, replication.results)
    return summary.results()
