"""Reads large data files in another process, for the documents of all windows and dialogs."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from modeler.model.data.file_cache import Read, Refusal

if TYPE_CHECKING:
    from modeler.ui.tasks.background import Background


class Reader(QObject):
    """It keeps no queue, as a file may no longer be wanted when its turn comes: ask again when it has `finished`."""

    finished = Signal()

    @cached_property
    def _background(self) -> "Background":
        from modeler.ui.tasks.background import Background

        return Background(self)

    def start(self, read: Read) -> None:
        if not self._background.is_busy:
            self._background.ask(read.perform, partial(self._take, read))

    def _take(self, read: Read, outcome: object) -> None:
        from modeler.exchange.tasks import Failure

        read.remember(Refusal(outcome.message) if isinstance(outcome, Failure) else outcome)
        self.finished.emit()
        if not self._background.is_busy:
            self._background.stop()


reader = Reader()
