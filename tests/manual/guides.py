"""Brings up what the pictures of the how-to guides show."""

import shutil
from functools import partial

import numpy as np
from PySide6.QtCore import QRect
from PySide6.QtGui import QAction

import modeler
from modeler.ui.exchange.table_dialog import TableDialog
from modeler.ui.exchange.validation_dialog import ValidationDialog
from modeler.ui.experiments.view import ExperimentView
from modeler.ui.files.gallery import EXAMPLES
from modeler.ui.panels.breakdown import BreakdownPanel, show_breakdown
from modeler.ui.panels.plotting.breakdown_choice import Choice
from tests.benchmarks.what_ifs import write_log
from tests.engine.models import activity, block, model, sink
from tests.exchange.clinic import DOCTOR_WAIT, clinic
from tests.manual.views import Cutting, first_waiting_at, without_palette
from tests.ui import filling
from tests.ui.driving import choose, click
from tests.ui.exchange.test_exchange import choosing, in_dialogs, ok
from tests.ui.floor import plans
from tests.ui.running import click_token, go_to, key, load, panel, wait_until

ARRIVALS = """Front desk, first week of March
Date;Arrival;Service time;Kind
04.03.2024;08:15;5 min;Renewal
;08:22;4 min 30 s;Renewal
;09:05;12 min;New
05.03.2024;08:03;3 min;Renewal
;11:30;1 h 5 min;Appeal
"""


def open_example(window, name, folder):
    """Opens a copy, so that no results are kept beside the example."""
    window.open_file(shutil.copytree(EXAMPLES, folder / "examples", dirs_exist_ok=True) / f"{name}.pflow")


def compare(window):
    choose(window, "Experiment", "Compare")
    page = window.findChild(ExperimentView).compare
    filling.press(page, "start")
    wait_until(lambda: page.findings and not page.is_running, 600)
    return page


def editing(window, shoot, folder):
    open_example(window, "loan-office", folder)
    click(window, "Sign off")
    shoot("editing", window)


def running(window, shoot, folder):
    open_example(window, "dock", folder)
    go_to(window, 213)
    click(window, "Yard")
    click_token(window, first_waiting_at(window, "Drive in"))
    shoot("window", window)
    open_example(window, "job-shop", folder)
    go_to(window, 2400)
    panel(window, "Resources")
    shoot("resources", without_palette(window))


def movement(window, shoot, folder):
    open_example(window, "test-and-repair", folder)
    go_to(window, 3460)
    click(window, "Carry")
    shoot("movement", window)
    open_example(window, "walking-clinic", folder)
    click(window, "Doctor")
    form = filling.open_dialog(window)
    filling.field(form, "unit_labels")
    shoot("movement-skills", Cutting(form, QRect(0, 0, form.width(), 340)))
    filling.close(form, "cancel")


def floor_plan(window, shoot, folder):
    open_example(window, "walking-clinic", folder)
    plans.show(window)
    go_to(window, 194.05)
    plans.click(window, plans.drawn_at(window, plans.frames(window).scene.tokens["Waiting room"].queue[1].token))
    shoot("floor-plan", window)
    open_example(window, "test-and-repair", folder)
    canvas = plans.show(window)
    go_to(window, 4615)
    plans.tool(window, "Heat map of traffic")
    shoot("floor-traffic", canvas)


def conveyors(window, shoot, folder):
    belt = partial(block, "conveyor", item_length=1.5)
    cartons = block("source", "Cartons", every="exponential(1)")
    belts = [belt("Infeed", length=12, speed=4), belt("Oven", length=10, speed=2, accumulating=False)]
    pack = activity("Pack", "uniform(0.6, 1.2)", capacity=1, queue_limit=0)
    load(window, model([cartons, *belts, pack, sink("Shipped")], run={"until": 480}))
    go_to(window, 135)
    click(window, "Infeed")
    panel(window, "Charts")
    click_token(window, first_waiting_at(window, "Infeed") + 1)
    shoot("conveyors", without_palette(window))


def breakdown(window, shoot, folder):
    load(window, clinic(28, 10))
    key(window, "F4")
    show_breakdown(window, DOCTOR_WAIT, Choice("hour", measure="p90"))
    shown = window.findChild(BreakdownPanel)
    shown.window().resize(860, 420)
    wait_until(lambda: shown.card.chart, 600)
    shoot("breakdown", shown)


def fitting(window, shoot, folder):
    minutes = np.random.default_rng(1).lognormal(1.5, 0.5, 400)
    (path := folder / "unloading.csv").write_text("Unloading (min)\n" + "".join(f"{each:.2f}\n" for each in minutes))
    open_example(window, "dock", folder)
    click(window, "Unload")
    filling.quick(window).findChild(QAction, "duration:distribution").trigger()
    picker = filling.dialog()
    with in_dialogs(choosing(path), (TableDialog, lambda dialog: (shoot("fitting", dialog), ok(dialog)))):
        filling.press(picker, "Fit from data…")
    shoot("distribution", picker)
    filling.close(picker)


def data(window, shoot, folder):
    (path := folder / "front desk.csv").write_text(ARRIVALS)
    preview = (TableDialog, lambda dialog: (shoot("arrivals", dialog), dialog.reject()))
    with in_dialogs(choosing(path), (TableDialog, lambda dialog: filling.press(dialog, "move_start")), preview):
        choose(window, "File/Import", "Arrivals")


def event_logs(window, shoot, folder):
    log = write_log(modeler.load(EXAMPLES / "loan-office.pflow").changed(until=52 * 7 * 24), folder / "loans.csv")
    fit = (ValidationDialog, lambda dialog: (shoot("log-fit", dialog), dialog.reject()))
    with in_dialogs(choosing(log), (TableDialog, ok), fit):
        choose(window, "File/Import", "Event log")


def experiments(window, shoot, folder):
    open_example(window, "jockeying-bank", folder)
    filling.pick(compare(window), "comparison:mode", "Along the sweep")
    shoot("sweep", window)


def scenarios(window, shoot, folder):
    window.resize(1500, 1000)
    open_example(window, "invoice-approval", folder)
    compare(window)
    shoot("scenarios", window)


SCRIPTS = (
    editing,
    running,
    movement,
    floor_plan,
    conveyors,
    breakdown,
    fitting,
    data,
    event_logs,
    experiments,
    scenarios,
)
