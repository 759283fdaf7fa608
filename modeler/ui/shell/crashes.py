"""What happens on an error that nobody expected: a log, a copy of unsaved work, and a dialog. The program goes on."""

import platform
import sys
import threading
import traceback
from contextlib import suppress
from datetime import datetime
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal, qVersion
from PySide6.QtWidgets import QApplication

from modeler.model.storage.writing import save
from modeler.ui.files.autosave import state_folder
from modeler.ui.shell.window import Window
from modeler.ui.widgets.messages import warn

_LONGEST_LOG = 1_000_000


class CrashReporter(QObject):
    """Handles uncaught exceptions: it copies unsaved work, writes the log and tells the user."""

    _failed = Signal(str, str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._seen: set[str] = set()
        self._is_telling = False
        # Queued, as the error may have come in the midst of painting, or on another thread.
        self._failed.connect(self._report, Qt.ConnectionType.QueuedConnection)
        sys.excepthook = self._catch
        threading.excepthook = lambda failure: self._catch(failure.exc_type, failure.exc_value, failure.exc_traceback)

    def _catch(self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None) -> None:
        place = "".join(traceback.format_tb(trace))
        self._failed.emit(place, "".join(traceback.format_exception(kind, error, trace)))

    def _report(self, place: str, details: str) -> None:
        """Reports an error once for each traceback, since one in painting comes again with every frame."""
        if place in self._seen:
            return
        self._seen.add(place)
        now, facts = datetime.now(), ["What you just did may not have taken effect."]
        windows = [widget for widget in QApplication.topLevelWidgets() if isinstance(widget, Window)]
        with suppress(OSError):
            for number, window in enumerate((window for window in windows if window.document.has_unsaved_work), 1):
                copy = state_folder() / f"recovered-{now:%Y%m%d-%H%M%S}-{number}.pflow"
                save(window.document.latest_base, copy)
                facts.append(f"A copy of {window.document.title} is in {copy}")
        with suppress(OSError):
            log = state_folder() / "errors.log"
            with log.open("w" if log.exists() and log.stat().st_size > _LONGEST_LOG else "a", encoding="utf-8") as file:
                system = f"{platform.platform()}, Python {platform.python_version()}, Qt {qVersion()!s}"
                print(f"{now:%Y-%m-%d %H:%M:%S} {system}\n{details}", file=file)
            facts.append(f"To report the fault, send {log}")
        if not self._is_telling:
            self._is_telling = True
            headline = "Something went wrong inside Process Modeler. Your model is still open."
            warn(QApplication.activeWindow(), headline, "\n\n".join(facts), details)
            self._is_telling = False
