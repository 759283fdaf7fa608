"""Starts the application and keeps its windows."""

import ctypes
import gc
import signal
import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSettings, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from modeler.assets import RESOURCES
from modeler.ui.files.autosave import offer_recovery
from modeler.ui.files.file_menu import Files
from modeler.ui.files.gallery import GALLERY
from modeler.ui.shell.crashes import CrashReporter
from modeler.ui.shell.window import MODEL_VIEW, Window

_windows: list[Window] = []


class _Application(QApplication):
    def event(self, event: QEvent) -> bool:
        """Opens a file that was double-clicked on macOS, which passes it as an event and not as an argument."""
        if isinstance(event, QFileOpenEvent) and _windows:
            _windows[-1].open_file(Path(event.file()))
        return super().event(event)


def _arguments_for_qt() -> list[str]:
    """macOS sends the words of the command line as files to open, and Qt drops only those that it was given."""
    return sys.orig_argv if sys.platform == "darwin" else sys.argv[:1]


def application() -> QApplication:
    """The one `QApplication`, made on first use."""
    app = QApplication.instance() or _Application(_arguments_for_qt())
    assert isinstance(app, QApplication)
    app.setOrganizationName("process-modeler")
    app.setApplicationName("process-modeler")
    app.setDesktopFileName("process-modeler")
    if sys.platform == "win32":  # Else the taskbar would show the window as Python's.
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("process-modeler")
    app.setWindowIcon(QIcon(str(RESOURCES / "icons" / "app.svg")))
    return app


def keep_settings_in(folder: Path | str) -> None:
    """Stores settings in this folder, so that the user's own are left alone."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))


def open_window(view: str = MODEL_VIEW) -> Window:
    window = Window()
    if not gc.get_freeze_count():
        gc.freeze()  # Looking through all that has been imported would make a drag skip a frame now and then.
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    _windows.append(window)
    window.destroyed.connect(lambda: _windows.remove(window))
    window.part(Files).window_requested.connect(lambda: open_window().part(Files).new())
    window.show_view(view)
    window.show()
    return window


def main(file: Path | None = None) -> int:
    """Runs until the last window closes, and returns the exit status."""
    app = application()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler would not run while Qt waits.
    CrashReporter(app)
    window = open_window(MODEL_VIEW if file else GALLERY)
    if file:
        QTimer.singleShot(0, partial(window.open_file, file))
    QTimer.singleShot(0, partial(offer_recovery, window, open_window))
    return app.exec()
