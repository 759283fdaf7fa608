"""Worker processes on this machine.

Each has a pipe of its own, so one can die or be stopped at any moment without harm to the others.
"""

import gc
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from typing import Any

from modeler.analysis.execution.child_process import ChildProcess, Connection
from modeler.analysis.execution.errors import WorkerError
from modeler.analysis.execution.jobs import SELDOM, Done, Job, perform_all, with_data
from modeler.model.data.loader import Data

_MOST_DEATHS = 3
_MOST_AWAITED = 60
"""Windows can wait for little more than this many pipes at once. The others are looked at when the wait ends."""


@dataclass
class _Batch:
    key: int
    jobs: Sequence[Job[Any]]
    deaths: int = 0


class _Worker(ChildProcess):
    batch: _Batch | None = None
    _data: Data | None = None

    def take(self, batch: _Batch) -> None:
        data = batch.jobs[0].snapshot.data
        new_data, self.batch, self._data = None if data is self._data else data, batch, data
        with suppress(OSError):  # That it has died shows when its answer is awaited.
            self.pipe.send((with_data(batch.jobs, Data()), new_data))


class Processes:
    """An `Executor` of worker processes on this machine, which are started as there is work for them."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._workers: list[_Worker] = []
        self._waiting: deque[_Batch] = deque()

    def submit(self, key: int, jobs: Sequence[Job[Any]]) -> None:
        self._waiting.append(_Batch(key, jobs))

    def collect(self, seconds: float) -> dict[int, Done]:
        self._hand_out()
        busy, finished = [(worker, worker.batch) for worker in self._workers if worker.batch], {}
        wait([worker.pipe for worker, _ in busy[:_MOST_AWAITED]], seconds)
        for worker, batch in busy:
            try:
                if worker.pipe.poll():
                    finished[batch.key], worker.batch = worker.pipe.recv(), None
            except (EOFError, OSError):
                self._drop_dead_worker(worker, batch)
        self._hand_out()
        return finished

    def close(self) -> None:
        while self._workers:
            self._workers.pop().stop()

    def _hand_out(self) -> None:
        busy = sum(worker.batch is not None for worker in self._workers)
        while len(self._workers) < min(self.size, busy + len(self._waiting)):
            self._workers.append(_Worker(_serve))
        for worker in self._workers:
            if self._waiting and worker.batch is None:
                worker.take(self._waiting.popleft())

    def _drop_dead_worker(self, worker: _Worker, batch: _Batch) -> None:
        worker.stop()
        self._workers.remove(worker)
        batch.deaths += 1
        if batch.deaths >= _MOST_DEATHS:
            raise WorkerError(
                f"{batch.deaths} worker processes died on {batch.jobs[0]}. The machine may be short of memory."
            )
        self._waiting.appendleft(batch)


def _serve(pipe: Connection) -> None:
    gc.set_threshold(SELDOM)
    data = Data()
    while True:
        jobs, new_data = pipe.recv()
        data = new_data or data
        pipe.send(perform_all(with_data(jobs, data)))
