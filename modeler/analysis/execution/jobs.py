"""One replication as a piece of work that can be sent anywhere."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any, Generic, Protocol, TypeVar

from modeler.engine.errors import RunError
from modeler.engine.simulation import Simulation
from modeler.model.data.loader import Data
from modeler.model.snapshot import Snapshot

T = TypeVar("T")

SELDOM = 20_000
"""A threshold for the garbage collector. A simulation's parts live until it ends, so collecting often finds nothing."""

OnProgress = Callable[[Simulation], None]
"""Called many times a second while a replication runs. It may raise to give up."""


@dataclass(frozen=True)
class Job(Generic[T]):
    """One replication of a model, with the function that runs and measures it."""

    snapshot: Snapshot
    replication: int
    measure: Callable[[Simulation, OnProgress], T]
    """Runs the simulation and reads from it what is wanted."""
    scenario: str = ""

    def __str__(self) -> str:
        scenario = f'scenario "{self.scenario}", ' if self.scenario else ""
        return f"{scenario}replication {self.replication}, seed {self.snapshot.model.run.seed}"

    def perform(self, on_progress: OnProgress = lambda _: None) -> T | RunError:
        try:
            with Simulation(self.snapshot, self.replication) as simulation:
                return self.measure(simulation, on_progress)
        except RunError as error:
            return error


class ReplicationError(RunError):
    """A run error, with the job that reproduces it."""

    def __init__(self, error: RunError, job: Job[Any]) -> None:
        super().__init__(error.site, error.cause, error.token)
        self.time, self.step, self.job = error.time, error.step, job

    def __reduce__(self) -> tuple[Any, ...]:
        return ReplicationError, (RunError(self.site, self.cause, self.token), self.job), vars(self)

    def __str__(self) -> str:
        is_only_run = not self.job.scenario and self.job.replication == self.job.snapshot.model.run.replications == 1
        return super().__str__() if is_only_run else f"In {self.job}: {super().__str__()}"


@dataclass(frozen=True)
class Done:
    """The outcomes of a batch of jobs, and the time that they took. The outcomes stop at the first `RunError`."""

    outcomes: list[Any]
    seconds: float


def with_data(jobs: Sequence[Job[Any]], data: Data) -> list[Job[Any]]:
    """Returns the jobs with `data` in place of their own.

    The rows of files are the same in all jobs of a study and may be millions, so they are sent apart, and once.
    """
    return [replace(job, snapshot=replace(job.snapshot, data=data)) for job in jobs]


def perform_all(jobs: Sequence[Job[Any]], on_progress: OnProgress = lambda _: None) -> Done:
    started, outcomes = perf_counter(), []
    for job in jobs:
        outcomes.append(job.perform(on_progress))
        if isinstance(outcomes[-1], RunError):
            break
    return Done(outcomes, perf_counter() - started)


class Executor(Protocol):
    """Performs batches of jobs, which have the same data, elsewhere. A batch whose worker dies is given to another."""

    @property
    def size(self) -> int:
        """How many batches the executor can work on at once."""

    def submit(self, key: int, jobs: Sequence[Job[Any]]) -> None: ...

    def collect(self, seconds: float) -> dict[int, Done]:
        """Returns the batches finished since the last call, by key. Waits at most `seconds` for the first."""

    def close(self) -> None:
        """Gives up all work."""
