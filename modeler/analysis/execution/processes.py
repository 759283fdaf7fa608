"""Worker processes on this machine.

`ProcessPoolExecutor` can neither stop work in hand nor survive the death of a worker, hence a pipe for each.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from types import ModuleType
from typing import Any

from modeler.analysis.execution.errors import WorkerError
from modeler.analysis.execution.jobs import Done, Job, perform_all

_MOST_DEATHS = 3

_TRACKER: Any = vars(resource_tracker)["_resource_tracker"]
"""Spawning starts this helper process, which has no public way to be stopped, and would stay for good."""
_children: set["Child"] = set()


@dataclass
class _Batch:
    key: int
    jobs: Sequence[Job[Any]]
    deaths: int = 0


class Child:
    """A process that runs `serve` on the far end of a pipe, and never outlives this one."""

    _owns_tracker = False

    def __init__(self, serve: Callable[[Connection], None]) -> None:
        context = multiprocessing.get_context("spawn")
        if not _children:
            Child._owns_tracker = _TRACKER._fd is None
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_live, args=(serve, far_end), daemon=True)
        # A spawned process first imports its parent's main script, which would run a user's experiment all over again.
        script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            self.process.start()
        finally:
            sys.modules["__main__"] = script
            far_end.close()
        _children.add(self)

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()
        _children.discard(self)
        if Child._owns_tracker and not _children:
            _TRACKER._stop()


class _Worker(Child):
    batch: _Batch | None = None


class Processes:
    """An `Executor`. Workers are started as there is work for them."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._workers: list[_Worker] = []
        self._waiting: deque[_Batch] = deque()

    def submit(self, key: int, jobs: Sequence[Job[Any]]) -> None:
        self._waiting.append(_Batch(key, jobs))

    def collect(self, seconds: float) -> dict[int, Done]:
        self._hand_out()
        busy = {worker.pipe: (worker, worker.batch) for worker in self._workers if worker.batch}
        ready, finished = wait(list(busy), seconds), {}
        for worker, batch in (entry for pipe, entry in busy.items() if pipe in ready):
            try:
                finished[batch.key], worker.batch = worker.pipe.recv(), None
            except (EOFError, OSError):
                self._bury(worker, batch)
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
                worker.batch = self._waiting.popleft()
                with suppress(OSError):  # That it has died shows when its answer is awaited.
                    worker.pipe.send(worker.batch.jobs)

    def _bury(self, worker: _Worker, batch: _Batch) -> None:
        worker.stop()
        self._workers.remove(worker)
        batch.deaths += 1
        if batch.deaths >= _MOST_DEATHS:
            raise WorkerError(
                f"{batch.deaths} worker processes died on {batch.jobs[0]}. The machine may be short of memory."
            )
        self._waiting.appendleft(batch)


def _serve(pipe: Connection) -> None:
    while True:
        pipe.send(perform_all(pipe.recv()))


def _live(serve: Callable[[Connection], None], pipe: Connection) -> None:
    multiprocessing.current_process().daemon = False  # Else it could have no workers of its own.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the parent too, which then stops its workers.
    threading.Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        serve(pipe)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
