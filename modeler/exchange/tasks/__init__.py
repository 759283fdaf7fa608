"""What the window has another process do, so that it neither stutters nor has to wait. Answers are plain data."""

import gc
from collections.abc import Callable, Generator
from typing import Any, NamedTuple

from modeler.analysis.execution.child_process import Connection
from modeler.analysis.execution.errors import WorkerError
from modeler.analysis.execution.jobs import SELDOM
from modeler.engine.errors import RunError
from modeler.model.problems import ModelError
from modeler.tables.errors import TableError


class Failure(NamedTuple):
    """The answer of a task that failed, with a message for the user."""

    message: str


class Progress(NamedTuple):
    """What a task that is a generator yields: the fraction of its work that is done. Its answer is then None."""

    done: float


class Watched(NamedTuple):
    """A task that has an answer and tells its progress too, through the function that `perform` is called with."""

    perform: Callable[[Callable[[float], None]], Any]


def serve(pipe: Connection) -> None:
    gc.set_threshold(SELDOM)
    while True:
        pipe.send(_perform(pipe.recv(), pipe.send))


def _perform(task: Callable[[], Any] | Watched, tell: Callable[[Progress], None]) -> Any:
    try:
        if isinstance(task, Watched):
            return task.perform(lambda done: tell(Progress(done)))
        if not isinstance(answer := task(), Generator):
            return answer
        for progress in answer:
            tell(progress)
        return None
    except (ModelError, TableError, RunError, WorkerError) as error:
        return Failure(str(error))
    except OSError as error:
        return Failure(f"{error.filename or 'The file'} cannot be used: {error.strerror or error}.")
