"""Reads large data files in another process, for the documents of all windows and dialogs."""

from functools import cached_property, partial

from PySide6.QtCore import QObject, Signal

from modeler.exchange.tasks import Failure
from modeler.model.data.file_cache import Read, Refusal
from modeler.ui.tasks.task_runner import TaskRunner


class Reader(QObject):
    """Reads one data file at a time in another process, and caches the outcome.

    It keeps no queue, as a file may no longer be wanted when its turn comes: ask again when it has `finished`.
    """

    finished = Signal()

    @cached_property
    def _runner(self) -> TaskRunner:
        return TaskRunner(self)

    def start(self, read: Read) -> None:
        if not self._runner.is_busy:
            self._runner.ask(read.perform, partial(self._take, read))

    def _take(self, read: Read, outcome: object) -> None:
        read.remember(Refusal(outcome.message) if isinstance(outcome, Failure) else outcome)
        self.finished.emit()
        if not self._runner.is_busy:
            self._runner.stop()


reader = Reader()
