"""The engine's thread: one permit, one slice.

The compiled engine holds the interpreter lock, so a thread that ran freely would starve the window. This one does a
few milliseconds of work for each permit, and only the window's thread gives permits. Between two, that thread can
read the engine without any lock.
"""

import gc
import threading
from collections.abc import Callable
from queue import SimpleQueue

from PySide6.QtCore import QObject, Qt, Signal


class Worker(QObject):
    """Runs slices of the engine's work on a thread, one for each call of `permit`."""

    rested = Signal()
    """Emitted when a slice is done, and another may be asked for."""
    failed = Signal()
    """Emitted when a slice has raised an exception, which is then raised again on the window's thread."""
    _done = Signal()

    _at_work = 0
    """How many workers are busy, in all windows. Garbage collection is off meanwhile, as it could destroy widgets."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._permits = SimpleQueue[Callable[[], object] | None]()
        """The slices of work to do. None ends the thread."""
        self._finished = SimpleQueue[None]()
        self._failure: Exception | None = None
        self._thread: threading.Thread | None = None
        self._is_working = self._is_awaited = False
        self._done.connect(self._finish_slice, Qt.ConnectionType.QueuedConnection)

    def permit(self, work: Callable[[], object]) -> None:
        """Starts a slice of work. Does nothing while `rested` is still to come for the last one."""
        if self._is_awaited:
            return
        if self._thread is None:
            self._thread = threading.Thread(target=self._run, name="engine", daemon=True)
            self._thread.start()
        self._is_working = self._is_awaited = True
        Worker._at_work += 1
        gc.disable()
        self._permits.put(work)

    def settle(self) -> None:
        """Waits for the slice in hand. The engine then rests until the window's thread is back in its event loop."""
        if self._is_working:
            self._finished.get()
            self._is_working = False
            Worker._at_work -= 1
            if not Worker._at_work:
                gc.enable()

    def stop(self) -> None:
        self.settle()
        if thread := self._thread:
            self._thread = None
            self._permits.put(None)
            thread.join()

    def _run(self) -> None:
        while work := self._permits.get():
            try:
                work()
            except Exception as failure:
                self._failure = failure
            del work  # It holds the whole run.
            self._finished.put(None)
            self._done.emit()

    def _finish_slice(self) -> None:
        self.settle()
        self._is_awaited = False
        failure, self._failure = self._failure, None
        if failure:
            self.failed.emit()
            raise failure
        self.rested.emit()
