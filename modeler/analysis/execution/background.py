"""A whole study in another process, for a window that must never wait for the engine, scipy, optuna or dask."""

import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic
from typing import Any

from modeler.analysis.execution.child_process import ChildProcess, Connection
from modeler.analysis.execution.errors import WorkerError
from modeler.analysis.execution.workers import Workers
from modeler.analysis.experiments.variants import OnResult
from modeler.engine.errors import RunError
from modeler.model.problems import ModelError
from modeler.model.snapshot import Snapshot

Study = Callable[[Snapshot, Workers, OnResult[Any]], Any]

_SECONDS_BETWEEN_MESSAGES = 0.1
_LEAST_SECONDS_BETWEEN_FINDINGS = 0.25
_SHARE_FOR_FINDINGS = 0.05
_SECONDS_TO_STOP = 2.0


@dataclass(frozen=True)
class ProgressMessage:
    """A report from a background study: how far it is, what it has found, and whether it has ended."""

    done: float | None = None
    findings: Any = None
    """The study's findings so far, or None if there are no new ones."""
    is_last: bool = False
    error: Exception | None = None
    was_cancelled: bool = False


class Background:
    """A study that runs in another process.

    Call `messages` now and then, until it gives the last message. No process is left after that, or after `close`.
    """

    def __init__(self, study: Study, snapshot: Snapshot, jobs: int | None = None, scheduler: str | None = None) -> None:
        self._order: object = (study, snapshot, jobs, scheduler)
        self._child = ChildProcess(_serve)
        self._deadline: float | None = None

    def messages(self) -> list[ProgressMessage]:
        """Returns the progress messages that have come since the last call, without waiting."""
        pipe, found = self._child.pipe, list[ProgressMessage]()
        try:
            while not (found and found[-1].is_last) and pipe.poll():
                if message := pipe.recv():
                    found.append(message)
                else:  # Only now does it listen. A large model would have held this process up until then.
                    pipe.send(self._order)
                    self._order = None
        except (EOFError, OSError):
            found.append(
                ProgressMessage(is_last=True, error=WorkerError("The experiment's process was ended from outside."))
            )
        if self._deadline is not None and monotonic() >= self._deadline and not (found and found[-1].is_last):
            found.append(ProgressMessage(is_last=True, was_cancelled=True))
        if found and found[-1].is_last:
            self.close()
        return found

    def cancel(self) -> None:
        """Asks the study to stop. If it does so in time, the last progress message has the findings so far."""
        if self._order:
            self._deadline = monotonic()
        elif self._deadline is None:
            self._deadline = monotonic() + _SECONDS_TO_STOP
            with suppress(OSError):
                self._child.pipe.send(None)

    def close(self) -> None:
        self._child.stop()


class _Cancelled(Exception):
    pass


class _Reporter:
    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe
        self._findings: Callable[[], Any] | None = None
        self._message_due = self._findings_due = 0.0

    def on_result(self, findings: Callable[[], Any]) -> None:
        self._findings = findings

    def unsent_findings(self) -> Any:
        findings, self._findings = self._findings, None
        return findings() if findings else None

    def progress(self, done: float | None) -> None:
        if (now := monotonic()) < self._message_due:
            return
        if self._pipe.poll():
            raise _Cancelled
        findings = self.unsent_findings() if now >= self._findings_due else None
        self._pipe.send(ProgressMessage(done, findings))
        self._message_due = monotonic() + _SECONDS_BETWEEN_MESSAGES
        if findings is not None:
            pause = min((monotonic() - now) / _SHARE_FOR_FINDINGS, max(2.0, 4 * (monotonic() - now)))
            self._findings_due = monotonic() + max(_LEAST_SECONDS_BETWEEN_FINDINGS, pause)


def _serve(pipe: Connection) -> None:
    pipe.send(None)
    study, snapshot, jobs, scheduler = pipe.recv()
    reporter = _Reporter(pipe)
    try:
        with Workers(jobs, scheduler, reporter.progress) as workers:
            last = ProgressMessage(1.0, study(snapshot, workers, reporter.on_result), is_last=True)
    except _Cancelled:
        last = ProgressMessage(None, reporter.unsent_findings(), is_last=True, was_cancelled=True)
    except (ModelError, RunError, WorkerError) as error:
        last = ProgressMessage(None, reporter.unsent_findings(), is_last=True, error=error)
    except Exception:
        last = ProgressMessage(is_last=True, error=RuntimeError(traceback.format_exc()))
    pipe.send(last)
