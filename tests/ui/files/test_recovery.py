import os
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import QTimer

from modeler.model.storage.reading import load
from modeler.ui.files.autosave import DELAY_MS, Autosave, offer_recovery, state_folder
from modeler.ui.files.file_menu import Files
from modeler.ui.shell.app import open_window
from modeler.ui.shell.crashes import CrashReporter
from tests.ui.driving import answering, drop
from tests.ui.running import wait_until

EDIT_FOR_EVER = f"""
import sys
sys.path[:] = {sys.path!a}
from PySide6.QtTest import QTest
from modeler.ui.files import autosave
from modeler.ui.shell.app import application, open_window
from tests.ui.driving import drop

autosave.DELAY_MS = 300
application()
window = open_window()
for number in range(10_000):
    drop(window, "Sink", (60 + 90 * (number % 6), 100))
    QTest.qWait(30)
    print(len(window.document.model.blocks), flush=True)
"""


def test_work_is_recovered_after_the_process_is_killed_while_editing(window, tmp_path):
    assert DELAY_MS <= 30_000
    environment = os.environ | {"XDG_CONFIG_HOME": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", EDIT_FOR_EVER], stdout=subprocess.PIPE, env=environment) as editor:
        made = next(int(line) for line in editor.stdout if int(line) >= 30)
        editor.kill()
    with answering("Recover"):
        offer_recovery(window, open_window)
    assert len(window.document.model.blocks) >= made - 12 and window.document.is_modified
    assert len(list(state_folder().glob("*.unsaved"))) == 1


def test_the_copy_of_a_living_window_is_not_offered_and_saving_removes_it(window, tmp_path):
    drop(window, "Sink", (100, 100))
    window.part(Autosave).save()
    with answering():
        offer_recovery(window, open_window)
    assert list(state_folder().glob("*.unsaved"))
    window.part(Files).save_to(tmp_path / "model.pflow")
    assert not list(state_folder().iterdir())


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_shows_a_dialog_and_leaves_a_copy_and_a_log(window, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    CrashReporter(window)
    drop(window, "Sink", (100, 100))
    with answering("OK") as texts:
        QTimer.singleShot(0, lambda: 1 / 0)
        wait_until(lambda: texts)
    [copy] = state_folder().glob("recovered-*.pflow")
    assert load(copy) == window.document.model and str(copy) in texts[0]
    assert "ZeroDivisionError" in (state_folder() / "errors.log").read_text()
