"""A window for scripts, which leaves the user's settings and recovery copies alone."""

import gc
import os
import tempfile
from contextlib import contextmanager

from PySide6.QtTest import QTest

from modeler.analysis.execution.jobs import SELDOM
from modeler.ui.shell.app import application, keep_settings_in, open_window


@contextmanager
def scratch_window():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MODELER_STATE"] = folder
        keep_settings_in(folder)
        gc.set_threshold(SELDOM)  # As the command that opens the window does.
        application()
        window = open_window()
        window.may_discard = lambda: True
        window.resize(1366, 768)
        window.activateWindow()
        QTest.qWaitForWindowActive(window)
        try:
            yield window
        finally:
            window.close()
