"""Starts the application and keeps its windows."""

import signal
import sys
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from modeler.assets import RESOURCES
from modeler.ui.window import Window

_windows: list[Window] = []


def application() -> QApplication:
    """The one `QApplication`, made on first use."""
    app = QApplication.instance() or QApplication(sys.argv[:1])
    assert isinstance(app, QApplication)
    app.setOrganizationName("process-modeler")
    app.setApplicationName("process-modeler")
    app.setDesktopFileName("process-modeler")
    app.setWindowIcon(QIcon(str(RESOURCES / "icons" / "app.svg")))
    return app


def open_window() -> Window:
    window = Window()
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    _windows.append(window)
    window.destroyed.connect(lambda: _windows.remove(window))
    window.show()
    return window


def main(file: Path | None = None) -> int:
    """Runs until the last window closes, and returns the exit status."""
    app = application()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler would not run while Qt waits.
    window = open_window()
    if file:
        window.open_file(file)
    return app.exec()
