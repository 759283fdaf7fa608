"""Says in the status bar which engine is in use, and takes up the one that the launcher compiles meanwhile."""

import json
import os
import time
from contextlib import ExitStack
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QThread, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QProgressBar

from modeler import engine_loading
from modeler.ui.run.keeper import Keeper
from modeler.ui.run.runner import Runner
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import label, named

PROGRESS_VARIABLE = "MODELER_BUILD_PROGRESS"
"""Names the file in which the launcher keeps, as JSON, the `stage` and the fraction `done`, or else the `failure`."""

_POLL_MS = 500
_SILENT_SECONDS = 120
"""The launcher writes every second. After this long without a word, it has been ended."""
_SLOW = "It gives the same results as the compiled engine, but far more slowly."


class EngineStatus(QObject):
    """A window's label for the engine, with a bar while the engine is being compiled."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self.label, self.bar = label(""), QProgressBar()
        self.label.setObjectName("engine")
        named(self.bar, "engine_progress", "Progress of compiling the engine")
        self.bar.setFixedSize(70, 8)
        self.bar.setTextVisible(False)
        for widget in (self.bar, self.label):
            window.statusBar().insertPermanentWidget(0, widget)
        self._timer = QTimer(self)
        self._timer.setInterval(_POLL_MS)
        self._timer.timeout.connect(self._poll)
        window.closing.connect(self._timer.stop)
        if PROGRESS_VARIABLE in os.environ and not engine_loading.is_compiled():
            self._timer.start()
            self._show("compiling", "", 0.0)
        else:
            self._show_engine()

    def _poll(self) -> None:
        if not engine_loading.is_built():
            self._show_progress(Path(os.environ[PROGRESS_VARIABLE]))
        elif engine_loading.is_compiled() or _take_up_compiled_engine():
            self._timer.stop()
            self._show_engine()
            self._window.tell("The engine is compiled, so runs are much faster from now on.")
        else:
            self._show("ready", "It is taken up when no dialog is open, and the run is in sight.", 1.0)

    def _show_progress(self, file: Path) -> None:
        try:
            progress, age = json.loads(file.read_bytes()), time.time() - file.stat().st_mtime
        except (OSError, ValueError):  # It is being written.
            return
        if failure := progress.get("failure"):
            self._timer.stop()
            self._show("interpreted", f"{_SLOW}\n\n{failure}")
            self._window.tell("The engine could not be compiled, so runs are slow. Point at Engine to see why.")
        elif age > _SILENT_SECONDS:
            self._show("interpreted", f"{_SLOW}\n\nCompiling was interrupted, and begins again at the next start.")
        else:
            tip = f"{progress['stage']}. Meanwhile models run with the same results, but far more slowly."
            self._show(f"compiling, {progress['done']:.0%}", tip, progress["done"])

    def _show_engine(self) -> None:
        self._show(*(("compiled", "") if engine_loading.is_compiled() else ("interpreted", _SLOW)))

    def _show(self, state: str, tip: str, done: float | None = None) -> None:
        self.label.setText(f"Engine: {state}")
        self.label.setToolTip(tip)
        self.bar.setVisible(done is not None)
        self.bar.setValue(round(100 * (done or 0)))


def _take_up_compiled_engine() -> bool:
    """Changes the engine in all windows, and brings their runs back to where they were. False if it must wait."""
    windows = [widget for widget in QApplication.topLevelWidgets() if isinstance(widget, Window)]
    is_in_dialog = QThread.currentThread().loopLevel() > 1 or QApplication.activeModalWidget() is not None
    if is_in_dialog or QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton or any(map(_must_wait, windows)):
        return False
    with ExitStack() as runs:
        for window in windows:
            runs.enter_context(window.part(Runner).closed_meanwhile())
        engine_loading.reload_engine()
    return True


def _must_wait(window: Window) -> bool:
    """Whether a step or a seek is under way, a thread is reading results, or a replay would change the view."""
    runner = window.part(Runner)
    is_hidden = runner.snapshot is not None and not window.shows_workspace
    return is_hidden or (runner.is_busy and not runner.is_running) or window.part(Keeper).is_busy
