"""Workers on other machines, by dask.distributed."""

import pickle
import warnings
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any, Self

import numpy

from modeler import __version__
from modeler.analysis.execution.errors import WorkerError
from modeler.analysis.execution.jobs import Done, Job, perform_all, with_data
from modeler.analysis.optional_libraries import import_extra, silenced
from modeler.model.data.loader import Data

CONNECT_SECONDS = 10.0
IDLE_SECONDS = 60.0
"""How long to wait for a worker while the cluster has none."""
_SECONDS_BETWEEN_COUNTS = 1.0
_LITTLE_DATA_BYTES = 1_000_000


class _Abandoned(Exception):
    pass


def _versions() -> str:
    """Names the versions that a worker must share, since others could draw other numbers unnoticed.

    Of numpy's version only the patch may differ, as it keeps its random streams only from patch to patch.
    """
    return f"Process Modeler {__version__} with numpy {'.'.join(numpy.__version__.split('.')[:2])}"


class _Rows:
    """Wraps a model's data, so that dask does not search it for tasks. Run as a task, it returns itself."""

    def __init__(self, data: Data) -> None:
        self.data = data

    def __call__(self) -> Self:
        return self


class _Parcel:
    """Wraps a batch of jobs, so that dask does not search it for tasks. Run as a task, it performs them."""

    def __init__(self, jobs: Sequence[Job[Any]]) -> None:
        self.jobs, self.versions = with_data(jobs, Data()), _versions()

    def __call__(self, rows: _Rows) -> Done:
        from distributed import get_worker

        if self.versions != _versions():
            raise WorkerError(f"A worker has {_versions()}, and the experiment needs {self.versions}.")
        worker = get_worker()
        task = worker.state.tasks[worker.get_current_task()]

        def on_progress(_: object) -> None:
            if task.state == "cancelled":  # dask cannot stop a task that has begun, and this may be a long one.
                raise _Abandoned

        return perform_all(with_data(self.jobs, rows.data), on_progress)


class Cluster:
    """An `Executor` on a dask cluster, whose scheduler gives the batches of a dead worker to another."""

    def __init__(self, address: str) -> None:
        self._dask, self._address = import_extra("distributed", "Running on a cluster"), address
        with ExitStack() as stack:
            stack.enter_context(silenced("distributed"))  # It logs tracebacks of what it then raises.
            try:
                self._client = self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            except (OSError, ValueError, TypeError) as error:  # The last is for TLS without certificates.
                raise WorkerError(f'No dask scheduler answers at "{address}": {error}.') from None
            self._silence = stack.pop_all()
        self._data: Data | None = None
        self._futures: dict[int, Any] = {}
        self._ready: SimpleQueue[int] = SimpleQueue()
        self.size, self._counted, self._staffed = 1, 0.0, monotonic()

    def submit(self, key: int, jobs: Sequence[Job[Any]]) -> None:
        self._check_connection()
        name, data = f"{self._client.id}-{key}", jobs[0].snapshot.data
        if data is not self._data:
            self._data, self._rows = data, self._sent_ahead(_Rows(data), f"data-{name}")
        future = self._futures[key] = self._client.submit(_Parcel(jobs), self._rows, key=f"replications-{name}")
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
        except (ImportError, RuntimeError, AttributeError, TypeError) as error:  # From unpickling.
            advice = f"The scheduler and every worker need {_versions()}"
            raise WorkerError(f"The cluster cannot run the model. {advice}. It says: {error}") from None

    def close(self) -> None:
        with self._silence, suppress(OSError):
            self._client.close(timeout=CONNECT_SECONDS)

    def _sent_ahead(self, rows: _Rows, key: str) -> Any:
        """Sends large data to the cluster as a task, since what is scattered is lost with the worker that holds it.

        Little data goes with each batch instead: dask is slow to spread work that needs the result of one task.
        """
        if len(pickle.dumps(rows)) < _LITTLE_DATA_BYTES:
            return rows
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # It advises scattering.
            return self._client.submit(rows, key=key)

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
