"""Decides where jobs run, and gives their outcomes in order, so that results are the same wherever that was."""

import gc
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count, groupby, islice
from time import perf_counter
from typing import Any, Self, TypeVar

from modeler.analysis.execution.jobs import SELDOM, Done, Executor, Job, ReplicationError
from modeler.engine.errors import RunError
from modeler.engine.simulation import Simulation

T = TypeVar("T")

Progress = Callable[[float | None], None]
"""Takes the fraction that is done, or None if there is no telling. It may raise to give up."""

_SECONDS_TO_JUDGE = 0.25
"""Before then, importing and building the first run would make the whole job seem long."""
_WORTH_SHARING = 1.5
"""The seconds of work from which workers are used. Starting them takes about a third of that."""
_BATCH_SECONDS, _LARGEST_BATCH = 0.05, 64
_BATCHES_AHEAD = 4
"""How many batches are sent ahead for each worker. Outcomes that wait for an earlier one take memory."""
_POLL_SECONDS = 0.05


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _WorthSharing(Exception):
    pass


class Workers:
    """Performs jobs in this process, in workers or on a cluster.

    As a context manager, it leaves no process behind.
    At most `jobs` processes are started, by default one for each core, and only once the work proves long enough.
    With `at_once` they start at once. With `scheduler` everything runs on that dask cluster.
    """

    def __init__(
        self,
        jobs: int | None = None,
        scheduler: str | None = None,
        progress: Progress = lambda _: None,
        at_once: bool = False,
    ) -> None:
        self.jobs, self.scheduler, self.progress = jobs if jobs and jobs > 0 else all_cores(), scheduler, progress
        self._is_sharing = at_once or scheduler is not None
        self._executor: Executor | None = None
        self._keys = count()
        self._seconds_here = 0.0

    def __enter__(self) -> Self:
        self._threshold = gc.get_threshold()[0]
        gc.set_threshold(self._threshold and max(self._threshold, SELDOM))
        return self

    def __exit__(self, *_: object) -> None:
        gc.set_threshold(self._threshold)
        if self._executor:
            self._executor.close()
            self._executor = None

    def perform(
        self, jobs: Iterable[Job[T]], total: int, progress: Progress | None = None
    ) -> Iterator[tuple[Job[T], T]]:
        """Yields each job with its outcome, in order.

        `total` is how many jobs there are. Raises `ReplicationError` on reaching the first that failed.
        """
        remaining, progress = iter(jobs), progress or self.progress
        done, started = 0, perf_counter()

        def on_progress(simulation: Simulation | None = None) -> None:
            part = simulation.fraction_done() if simulation else 0.0
            progress(None if part is None and total == 1 else (done + (part or 0.0)) / total)
            if self.jobs > 1 and total - done > 1 and self._is_long(perf_counter() - started, done, part, total):
                raise _WorthSharing

        def on_wait() -> None:
            progress(done / total)

        def checked(job: Job[T], outcome: T | RunError) -> tuple[Job[T], T]:
            if isinstance(outcome, RunError):
                raise ReplicationError(outcome, job)
            return job, outcome

        begun: list[Job[T]] = []
        try:
            while not self._is_sharing and (begun := list(islice(remaining, 1))):
                on_progress()
                yield checked(begun[0], begun[0].perform(on_progress))
                done += 1
        except _WorthSharing:
            self._is_sharing = True
        self._seconds_here += perf_counter() - started
        if self._is_sharing:
            rest = chain(begun, remaining)
            for job, outcome in self._share(rest, total - done, on_wait):
                yield checked(job, outcome)
                done += 1

    def _is_long(self, seconds: float, done: int, part: float | None, total: int) -> bool:
        if not done and not part:
            return seconds > _WORTH_SHARING / 2
        to_come = seconds * (total / (done + (part or 0.0)) - 1)
        return seconds + self._seconds_here > _SECONDS_TO_JUDGE and self._seconds_here + to_come > _WORTH_SHARING

    def _share(self, jobs: Iterator[Job[T]], total: int, on_wait: Callable[[], None]) -> Iterator[tuple[Job[T], Any]]:
        executor = self._executor = self._executor or self._start()
        sent: dict[int, list[Job[T]]] = {}
        finished: dict[int, Done] = {}
        size, held = 1, list[Job[T]]()
        while True:
            while len(sent) < _BATCHES_AHEAD * executor.size:
                held += islice(jobs, max(0, max(1, min(size, total // (2 * executor.size))) - len(held)))
                if not held:
                    break
                # The jobs of a batch share their data, and a scenario may have data of its own.
                batch = list(next(groupby(held, lambda job: id(job.snapshot.data)))[1])
                del held[: len(batch)]
                total -= len(batch)
                sent[key := next(self._keys)] = batch
                executor.submit(key, batch)
            if not sent:
                return
            on_wait()
            first = next(iter(sent))
            finished |= executor.collect(0 if first in finished else _POLL_SECONDS)
            if done := finished.pop(first, None):
                size = min(int(_BATCH_SECONDS * len(done.outcomes) / max(done.seconds, 1e-6)), _LARGEST_BATCH)
                yield from zip(sent.pop(first), done.outcomes, strict=False)

    def _start(self) -> Executor:
        if self.scheduler is not None:
            from modeler.analysis.execution.cluster import Cluster

            return Cluster(self.scheduler)
        from modeler.analysis.execution.processes import Processes

        return Processes(self.jobs)
