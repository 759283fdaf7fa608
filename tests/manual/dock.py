"""Does what docs/tutorial.md says."""

import re

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from modeler.ui.experiments.view import ExperimentView
from modeler.ui.panels.token_dock import TokenDock
from tests.manual.views import first_waiting_at, without_palette
from tests.ui import filling
from tests.ui.driving import LEFT, PLAIN, click, double_click, drop, press, press_pad, type_text
from tests.ui.filling import fill, quick
from tests.ui.running import click_token, key, panel, wait_until

WAITING_AT = "10:00"


def draw(window, shoot):
    drop(window, "Source", (200, 200), "Trucks")
    press_pad(window, "Append Activity")
    type_text("Unload")
    press_pad(window, "Append Sink")
    type_text("Done")
    click(window, "Trucks")
    filling.press(quick(window), "labels:add")
    fill(quick(window), "labels[1].name", "weight")
    fill(quick(window), "labels[1].value", "uniform(20, 200)")
    shoot("tutorial-drawing", window)
    click(window, "Unload")
    fill(quick(window), "duration", "weight / 20")
    drop(window, "Resource", "Unload", "Forklift")
    fill(quick(window), "units", 2)


def limit_the_yard(window, shoot):
    click(window, "Unload")
    press("Ctrl+G")
    fill(quick(window), "name", "Yard")
    fill(quick(window), "max_content", "")
    double_click(window, "Yard")
    form = filling.dialog()
    for button in ("subsets:add", "subsets[1].calculations:add"):
        filling.press(form, button)
    fill(form, "subsets[1].name", "All")
    fill(form, "subsets[1].calculations[1].name", "Load")
    shoot("tutorial-subset", form)
    filling.press(form, "constraints:add")
    fill(form, "constraints[1].limit", 300)
    if form.isVisible():
        filling.close(form)


def watch(window, shoot):
    key(window, "Ctrl+R", f"2024-01-01 {WAITING_AT}")
    click(window, "Yard")
    click_token(window, first_waiting_at(window, "Enter zone"))
    why = re.sub("<.*?>", "", window.part(TokenDock).slot.panel.why.text().partition("<br>")[2])
    shoot("tutorial-why", without_palette(window))
    key(window, "F4")
    panel(window, "Summary")
    shoot("tutorial-summary", without_palette(window))
    return why


def ask_what_would_help(window, shoot):
    key(window, "Ctrl+E")
    view = window.findChild(ExperimentView)
    QTest.mouseClick(view.tabs.tabBar(), LEFT, PLAIN, view.tabs.tabBar().tabRect(1).center())
    filling.press(view.page, "start")
    wait_until(lambda: view.page.findings and not view.page.is_running)
    shoot("tutorial-help", window)
    return view.page.findChild(QLabel, "suggestions[1]").text()


def follow(window, shoot):
    """Returns what the page quotes from the window."""
    draw(window, shoot)
    limit_the_yard(window, shoot)
    return [WAITING_AT, watch(window, shoot), ask_what_would_help(window, shoot)]
