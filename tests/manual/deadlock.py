"""Does what docs/deadlock.md says."""

import json
import re

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from modeler.assets import DOCS
from modeler.ui.panels.token_dock import TokenDock
from modeler.ui.run import Runner
from tests.manual.views import first_waiting_at, without_palette
from tests.ui import filling
from tests.ui.driving import click, drop
from tests.ui.running import banner, click_token, follow_link, key, load, panel


def follow(window, shoot):
    """Returns what the page quotes from the window."""
    load(window, json.loads((DOCS / "quarry-road.pflow").read_text("utf-8")))  # A copy keeps no results beside it.
    key(window, "F4")
    said = [banner(window)]
    shoot("deadlock-warning", without_palette(window))

    filling.press(window, "banner_close")
    click_token(window, first_waiting_at(window, "Up: enter tunnel"))
    inspector = window.part(TokenDock).slot.panel
    said.append(re.sub("<.*?>", "", inspector.why.text().partition("<br>")[2]))
    panel(window, "Tokens")
    shoot("deadlock-why", without_palette(window))

    lists = panel(window, "Activations")
    follow_link(window, inspector.history, "time")
    for keys in ("Shift+F6", "F6"):
        key(window, keys)
    said.append(str(lists.steps.rows.items[-1]))
    shoot("deadlock-moment", without_palette(window))

    key(window, "Shift+F5")
    click(window, "Down: leave tunnel")
    key(window, "Delete")
    drop(window, "Exit zone", "Down: tunnel → Down: enter bridge")
    for step in (Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(QApplication.activePopupWidget(), step)
    filling.fill(filling.quick(window), "name", "Down: leave tunnel")
    click(window, (450, 30))
    key(window, "Ctrl+0")
    panel(window, "Charts")
    key(window, "F4")
    shoot("deadlock-fixed", without_palette(window))
    results = window.part(Runner).results()
    assert results.warnings == []
    return [*said, f"{results.statistics['cases']['finished']} trucks get through"]
