"""What Qt asks of whoever makes its objects: that they go again, and that table models keep their contract."""

import gc
import subprocess
import sys
import weakref

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtTest import QAbstractItemModelTester
from PySide6.QtWidgets import QApplication

from modeler.engine.core.kernel import Kernel
from modeler.ui.help.manual import show_help
from modeler.ui.shell.app import open_window
from modeler.ui.shell.window import PANELS
from tests.debugger.sessions import dock
from tests.ui.driving import RIGHT, click
from tests.ui.running import go_to, load, panel, shown, spin, wait_until
from tests.waiting import TIMEOUT_SECONDS


def tidy():
    for _ in range(2):
        spin(0)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()


def use_everything(window):
    load(window, dock())
    go_to(window, 25)
    for title in PANELS:
        if title != "Problems":
            panel(window, title)
    click(window, "Unload", button=RIGHT)
    QApplication.activePopupWidget().close()
    for page in ("running", "editing"):
        show_help(window, page).close()


def test_using_a_window_again_leaves_no_more_objects(window):
    counts = []
    for _ in range(3):
        use_everything(window)
        wait_until(lambda: not any(timer.isActive() for timer in window.findChildren(QTimer)))
        tidy()
        counts.append(len(window.findChildren(QObject)))
    assert counts[1] == counts[2]


def test_a_closed_window_leaves_nothing(window):
    def kernels():
        return sum(isinstance(each, Kernel) for each in gc.get_objects())

    open_window().close()  # The first is frozen with all that has been imported.
    tidy()
    before = len(QApplication.allWidgets()), kernels()
    other = open_window()
    use_everything(other)
    runner = load(other, dock())
    runner.set_breakpoint("Unload", "")
    runner.step()
    document = weakref.ref(other.document)
    other.close()
    del other, runner
    tidy()
    assert (len(QApplication.allWidgets()), kernels(), document()) == (*before, None)


def test_tables_keep_the_contract_of_a_model(window, qtlog):
    load(window, dock())
    go_to(window, 5)
    table, changes = panel(window, "Tokens").table, []
    QAbstractItemModelTester(table.model(), QAbstractItemModelTester.FailureReportingMode.Warning, table)
    table.model().dataChanged.connect(lambda: changes.append(shown(table)))
    for moment in (25, 12):
        go_to(window, moment)
    assert changes[-1][0] == shown(table)[0] != changes[0][0]
    assert [record.message for record in qtlog.records if "FAIL" in record.message] == []


def test_the_program_ends_quietly_after_a_chart_has_gone():
    script = """
from modeler.ui.panels.plotting.plots import Plot
from modeler.ui.shell.app import application
from shiboken6 import delete
application()
delete(plot := Plot())
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    assert ended.returncode == 0 and "Warning" not in ended.stderr
