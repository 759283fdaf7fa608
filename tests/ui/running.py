"""Runs a model in the window as a person would."""

import re

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from modeler.model.storage.reading import from_data
from modeler.ui.canvas import Canvas
from modeler.ui.run import Runner
from modeler.ui.run.animation.overlay import Overlay
from modeler.ui.run.banner import Banner
from tests.ui.driving import LEFT, PLAIN, click, press, type_text
from tests.ui.filling import dialog
from tests.waiting import TIMEOUT_SECONDS, wait_for


def spin(seconds):
    """Unlike `QTest.qWait`, it lets the engine's thread have the interpreter while there are no events."""
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def wait_until(condition, seconds=TIMEOUT_SECONDS):
    """Runs the event loop until the condition holds."""
    wait_for(condition, seconds, sleep=spin)
    QApplication.processEvents()


def settle(window):
    """Waits until the run has no work left and the window shows the outcome. Returns the runner.

    The session has no work as soon as the engine's thread ends its last slice, but the panels refresh only when that
    thread's queued signal has arrived, which can be much later.
    """
    runner = window.part(Runner)
    wait_until(
        lambda: not (runner.is_busy or runner._worker._is_awaited or (runner.session and runner.session.has_work()))
    )
    return runner


def load(window, data):
    window.may_discard = lambda: True
    window.replace_model(from_data(data))
    return window.part(Runner)


def key(window, keys, answer=None):
    """Presses a shortcut, types the answer into the dialog that it opens, and waits for the run."""
    window.activateWindow()
    QTest.qWaitForWindowActive(window)
    window.part(Canvas).setFocus()
    if answer is not None:
        QTimer.singleShot(0, lambda: (dialog(), type_text(answer)))
    press(keys)
    return settle(window)


def go_to(window, moment):
    window.part(Runner).seek(moment)
    return settle(window)


def panel(window, title):
    """Clicks its tab."""
    tabs = window.panels
    index = next(index for index in range(tabs.count()) if tabs.widget(index).objectName() == title)
    QTest.mouseClick(tabs.tabBar(), LEFT, PLAIN, tabs.tabBar().tabRect(index).center())
    QApplication.processEvents()
    return tabs.widget(index).panel


def click_token(window, number):
    window.part(Canvas).repaint()
    click(window, window.part(Overlay).token_layout.places[number])
    settle(window)


def follow_link(window, prose, kind, place=0):
    """Of those that lead to a "token", an "element" or a "time"."""
    prose.linkActivated.emit(re.findall(f'href="({kind}:.*?)"', prose.text())[place])
    spin(0)
    return settle(window)


def click_row(table, row):
    table.scrollTo(index := table.model().index(row, 1))
    QTest.mouseClick(table.viewport(), LEFT, PLAIN, table.visualRect(index).center())


def shown(table):
    model = table.model()
    return [[model.index(row, at).data() for at in range(model.columnCount())] for row in range(model.rowCount())]


def from_menu(owner, text):
    """Takes an entry of the context menu of a card or a table."""
    owner.fill_menu(menu := QMenu())
    entry = next(entry for entry in menu.actions() if entry.text().startswith(text))
    assert entry.isEnabled(), text
    entry.trigger()


def banner(window):
    notice = window.part(Banner)
    return notice.text.text() if notice.isVisible() else None
