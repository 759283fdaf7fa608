"""Has errands done in another process."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from modeler.analysis.execution.child_process import ChildProcess
from modeler.exchange.tasks import Failure, serve
from modeler.ui.tasks.progress_dialog import ProgressDialog
from modeler.ui.widgets.messages import show_modal, warn

Errand = Callable[[], Any]
"""It must be possible to pickle it."""


class Background(QObject):
    """Only the latest errand counts: one that is overtaken gets no answer. Call `stop` when done."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._worker: ChildProcess | None = None
        self._next: Errand | None = None
        self._answered: Callable[[Any], object] = bool
        self._timer = QTimer(self)
        self._timer.setInterval(15)
        self._timer.timeout.connect(self._look)

    @property
    def is_busy(self) -> bool:
        return self._timer.isActive()

    def ask(self, errand: Errand, answered: Callable[[Any], object]) -> None:
        """The answer may be a `Failure`."""
        self._next, self._answered = errand, answered
        if not self.is_busy:
            self._send()

    def stop(self) -> None:
        self._timer.stop()
        if self._worker:
            self._worker.stop()
        self._worker = self._next = None

    def _send(self) -> None:
        if self._worker:
            errand, self._next = self._next, None
        else:  # Sending a large errand would wait for the new process to start up, so an empty one goes first.
            errand, self._worker = bool, ChildProcess(serve)
        with suppress(OSError):  # That it has died shows when its answer is awaited.
            self._worker.pipe.send(errand)
        self._timer.start()

    def _look(self) -> None:
        try:
            if not self._worker or not self._worker.pipe.poll():
                return
            answer = self._worker.pipe.recv()
        except (EOFError, OSError):
            self.stop()
            answer = Failure("The work stopped unexpectedly. The machine may be short of memory.")
        if self._next:
            self._send()
        else:
            self._timer.stop()
            self._answered(answer)


def wait_for(parent: QWidget, doing: str, errand: Errand) -> list[Any]:
    """Shows that work is going on, which can be cancelled. Returns a list of the answer, or after a failure nothing."""
    dialog, answers = ProgressDialog(parent, doing), list[Any]()

    def answered(answer: Any) -> None:
        answers.append(answer)
        dialog.accept()

    background = Background(dialog)
    background.ask(errand, answered)
    show_modal(dialog)
    background.stop()
    if answers and isinstance(answers[0], Failure):
        warn(parent, answers.pop().message)
    return answers
