"""Workers on other machines, by dask.distributed."""

import logging
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any

from modeler import __version__
from modeler.analysis.execution.errors import WorkerError
from modeler.analysis.execution.jobs import Done, Job, perform_all
from modeler.analysis.extras import import_extra

CONNECT_SECONDS = 10.0
IDLE_SECONDS = 60.0
"""How long to wait while the cluster has no workers."""
_SECONDS_BETWEEN_COUNTS = 1.0


class _Parcel:
    """Keeps dask from searching the jobs for tasks of its own."""

    def __init__(self, jobs: Sequence[Job[Any]]) -> None:
        self.jobs, self.version = jobs, __version__

    def __call__(self) -> Done:
        if self.version != __version__:  # Another version may draw other numbers, which would go unnoticed.
            raise WorkerError(f"A worker has Process Modeler {__version__}, and the experiment needs {self.version}.")
        return perform_all(self.jobs)


class Cluster:
    """An `Executor`. The scheduler itself gives the batches of a dead worker to another."""

    def __init__(self, address: str) -> None:
        self._dask, self._address = import_extra("distributed", "cluster", "Running on a cluster"), address
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # It logs tracebacks of what it then raises.
        try:
            self._client = self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise WorkerError(f'No dask scheduler answers at "{address}": {error}.') from None
        self._futures: dict[int, Any] = {}
        self._ready: SimpleQueue[int] = SimpleQueue()
        self.size, self._counted, self._staffed = 1, 0.0, monotonic()

    def submit(self, key: int, jobs: Sequence[Job[Any]]) -> None:
        self._check_connection()
        future = self._futures[key] = self._client.submit(_Parcel(jobs), key=f"modeler-{self._client.id}-{key}")
        future.add_done_callback(lambda _: self._ready.put(key))

    def collect(self, seconds: float) -> dict[int, Done]:
        keys: list[int] = []
        with suppress(Empty):
            while True:
                keys.append(self._ready.get(timeout=0 if keys else seconds))
        self._check_connection()
        try:
            self._count_workers()
            return dict(zip(keys, self._client.gather([self._futures.pop(key) for key in keys]), strict=True))
        except self._dask.KilledWorker:
            raise WorkerError("Several workers died on the same replication. They may be short of memory.") from None
        except (OSError, CancelledError):
            raise self._lost() from None
        except (ImportError, RuntimeError) as error:
            advice = f"The scheduler and every worker need Process Modeler {__version__}"
            raise WorkerError(f"The cluster cannot run the model. {advice}. It says: {error}") from None

    def close(self) -> None:
        with suppress(OSError):
            self._client.close(timeout=CONNECT_SECONDS)

    def _check_connection(self) -> None:
        if self._client.status != "running":
            raise self._lost()

    def _lost(self) -> WorkerError:
        return WorkerError(f'The connection to the dask scheduler at "{self._address}" was lost.')

    def _count_workers(self) -> None:
        if (now := monotonic()) - self._counted > _SECONDS_BETWEEN_COUNTS:
            threads = sum(self._client.nthreads().values())
            self.size, self._counted, self._staffed = max(threads, 1), now, now if threads else self._staffed
            if now - self._staffed > IDLE_SECONDS:
                start = f"dask worker {self._address} --nthreads 1 --nworkers auto"
                raise WorkerError(f"The dask scheduler has no workers. Start some with: {start}")
