"""Runs tasks in another process, so that the window stays responsive."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from modeler.analysis.execution.child_process import ChildProcess
from modeler.exchange.tasks import Failure, Progress, Watched, serve

Task = Callable[[], Any] | Watched
"""A function to call in another process. It must be possible to pickle it."""


class TaskRunner(QObject):
    """Runs tasks in a child process. Only the latest counts: one that is overtaken gets no answer.

    Call `stop` when done with it.
    """

    progressed = Signal(float)
    """Emitted with the fraction that is done, by a task that tells."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._worker: ChildProcess | None = None
        self._next: Task | None = None
        self._answered: Callable[[Any], object] = bool
        self._timer = QTimer(self)
        self._timer.setInterval(15)
        self._timer.timeout.connect(self._poll)

    @property
    def is_busy(self) -> bool:
        return self._timer.isActive()

    def ask(self, task: Task, answered: Callable[[Any], object]) -> None:
        """Runs a task, and calls `answered` with its result or with a `Failure`."""
        self._next, self._answered = task, answered
        if not self.is_busy:
            self._send()

    def stop(self) -> None:
        self._timer.stop()
        if self._worker:
            self._worker.stop()
        self._worker = self._next = None

    def _send(self) -> None:
        if self._worker:
            task, self._next = self._next, None
        else:  # Sending a large task would wait for the new process to start up, so an empty one goes first.
            task, self._worker = bool, ChildProcess(serve)
        with suppress(OSError):  # That it has died shows when its answer is awaited.
            self._worker.pipe.send(task)
        self._timer.start()

    def _poll(self) -> None:
        try:
            while True:
                if not self._worker or not self._worker.pipe.poll():
                    return
                if not isinstance(answer := self._worker.pipe.recv(), Progress):
                    break
                self.progressed.emit(answer.done)
        except (EOFError, OSError):
            self.stop()
            answer = Failure("The work stopped unexpectedly. The machine may be short of memory.")
        if self._next:
            self._send()
        else:
            self._timer.stop()
            self._answered(answer)
