"""Makes the pictures in docs/images by doing what the manual says: `python -m tests.manual.screenshots`."""

import json
import os
import re
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from modeler.assets import RESOURCES
from modeler.ui.canvas import Canvas
from modeler.ui.panels.breakdown import BreakdownPanel, show_breakdown
from modeler.ui.panels.plotting.breakdown_choice import Choice
from modeler.ui.panels.token_dock import TokenDock
from modeler.ui.run.animation.overlay import Overlay
from tests.engine.models import activity, block, model, sink
from tests.exchange.clinic import DOCTOR_WAIT, clinic
from tests.ui import filling
from tests.ui.driving import click, drop
from tests.ui.running import banner, click_token, follow_link, go_to, key, load, panel, settle, spin, wait_until
from tests.ui.scratch import scratch_window

DOCS = Path(__file__).parents[2] / "docs"


def first_waiting_at(window, name):
    window.part(Canvas).repaint()
    token, markers = settle(window).session.now.token, window.part(Overlay).token_layout.markers
    return min(number for number in markers if token(number).block.name == name)


def dock(window, shoot):
    window.open_file(RESOURCES / "examples" / "dock.pflow")
    go_to(window, 213)
    click(window, "Yard")
    click_token(window, first_waiting_at(window, "Drive in"))
    shoot("window")


def deadlock(window, shoot):
    """Returns what the page quotes from the window."""
    load(window, json.loads((DOCS / "quarry-road.pflow").read_text("utf-8")))  # A copy keeps no results beside it.
    key(window, "F4")
    said = [banner(window)]
    shoot("deadlock-warning")

    filling.press(window, "banner_close")
    click_token(window, first_waiting_at(window, "Up: enter tunnel"))
    inspector = window.part(TokenDock).slot.panel
    said.append(re.sub("<.*?>", "", inspector.why.text().partition("<br>")[2]))
    panel(window, "Tokens")
    shoot("deadlock-why")

    lists = panel(window, "Activations")
    follow_link(window, inspector.history, "time")
    for keys in ("Shift+F6", "F6"):
        key(window, keys)
    said.append(str(lists.steps.rows.items[-1]))
    shoot("deadlock-moment")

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
    shoot("deadlock-fixed")
    return said


def conveyors(window, shoot):
    belt = partial(block, "conveyor", item_length=1.5)
    cartons = block("source", "Cartons", every="exponential(1)")
    belts = [belt("Infeed", length=12, speed=4), belt("Oven", length=10, speed=2, accumulating=False)]
    pack = activity("Pack", "uniform(0.6, 1.2)", capacity=1, queue_limit=0)
    load(window, model([cartons, *belts, pack, sink("Shipped")], run={"until": 480}))
    go_to(window, 135)
    click(window, "Infeed")
    panel(window, "Charts")
    click_token(window, first_waiting_at(window, "Infeed") + 1)
    shoot("conveyors")


def breakdown(window):
    load(window, clinic(28, 10))
    key(window, "F4")
    show_breakdown(window, DOCTOR_WAIT, Choice("hour", measure="p90"))
    shown = window.findChild(BreakdownPanel)
    shown.window().resize(860, 420)
    wait_until(lambda: shown.card.chart)
    with_few_colours(shown.grab().toImage()).save(str(DOCS / "images" / "breakdown.png"), "PNG", 0)


def with_few_colours(image):
    """A third of the size, and it looks the same."""
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    colours, counts = np.unique(np.frombuffer(image.constBits(), np.uint32), return_counts=True)
    palette = colours[np.argsort(-counts)[:256]].tolist()
    return image.convertToFormat(QImage.Format.Format_Indexed8, palette, Qt.ImageConversionFlag.ThresholdDither)


def shoot(window, name):
    """All pictures but that of the whole window leave out the menus, the palette and the status bar."""
    spin(1.2)
    area = window.rect()
    if name != "window":
        area.setTopLeft(window.part(Canvas).mapTo(window, QPoint()))
        area.setBottom(window.statusBar().y() - 1)
    with_few_colours(window.grab(area).toImage()).save(str(DOCS / "images" / f"{name}.png"), "PNG", 0)


def main():
    os.environ["MODELER_THEME"] = "light"
    with scratch_window() as window:
        dock(window, partial(shoot, window))
        print(*deadlock(window, partial(shoot, window)), sep="\n")
        conveyors(window, partial(shoot, window))
        breakdown(window)


if __name__ == "__main__":
    main()
