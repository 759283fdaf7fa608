"""Shows that this installation works from end to end: the window, the engine, worker processes and the manual."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from time import monotonic

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QPixmap

from modeler.analysis.execution.jobs import Job, OnProgress
from modeler.analysis.execution.workers import Workers
from modeler.assets import RESOURCES
from modeler.engine.reporting.results import Results
from modeler.engine.simulation import IS_COMPILED, Simulation
from modeler.model.model import Model
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import load
from modeler.ui.canvas import Canvas
from modeler.ui.help.manual import show_help
from modeler.ui.run import Runner
from modeler.ui.shell.app import application, keep_settings_in, open_window
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import inside

_TIMEOUT_SECONDS = 60


class SelfTestFailure(Exception):
    """A check of the self-test did not hold. The message says which."""


def self_test(report: Callable[[str], object]) -> None:
    """Reports each check that passes, and raises `SelfTestFailure` at the first that doesn't."""
    errors: list[BaseException] = []
    usual_hook, sys.excepthook = sys.excepthook, lambda _kind, error, _trace: errors.append(error)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MODELER_STATE"] = folder
        keep_settings_in(folder)
        application()
        window = open_window()
        try:
            for claim, holds in _checks(window):
                if errors or not holds:
                    raise SelfTestFailure(repr(errors[0]) if errors else f"it is not so that {claim}.")
                report(claim)
        finally:
            window.close()
            sys.excepthook = usual_hook


def _checks(window: Window) -> Iterator[tuple[str, bool]]:
    from modeler.ui.panels.plotting.chart_cards import TimeChart

    runner, model = window.part(Runner), load(RESOURCES / "examples" / "dock.pflow")
    window.replace_model(model)
    yield f"the window opens ({application().platformName()})", _wait_until(lambda: window.windowHandle().isExposed())
    yield "its icon is drawn", _has_colour(window.windowIcon().pixmap(32))
    at_rest = window.part(Canvas).grab().toImage()
    runner.rush()
    with Simulation(take_snapshot(model)) as simulation:
        expected = simulation.run()
    engine = "compiled" if IS_COMPILED else "interpreted"
    is_done = _wait_until(lambda: not runner.is_busy and bool(runner.session and runner.session.final_results))
    yield f"the {engine} engine gives the same results in it as alone", is_done and runner.results() == expected
    yield "the diagram shows the run", window.part(Canvas).grab().toImage() != at_rest
    charts = [chart for chart in inside(window, TimeChart) if chart.isVisible()]
    has_points = all(each.chart and all(len(c.points.times) > 10 for c in each.chart.curves) for each in charts)
    yield "the charts are drawn", bool(charts) and has_points and all(_has_colour(each.view.grab()) for each in charts)
    runner.step_back()
    results = runner.results() if _wait_until(lambda: not runner.is_busy) else None
    yield "a step back undoes one activation", results is not None and results.activations == expected.activations - 1
    yield "worker processes give the same replications as this one", _workers_agree(model)
    manual = show_help(window, "reference")
    is_shown = _wait_until(lambda: manual.windowHandle().isExposed())
    yield "the manual opens", is_shown and manual.page == "reference" and "Zone" in manual.browser.toPlainText()


def _workers_agree(model: Model) -> bool:
    jobs = [Job(take_snapshot(model), number, _run_and_sign) for number in range(1, 5)]
    with Workers(jobs=2, at_once=True) as workers:
        return all(
            process != os.getpid() and job.perform() == (results, os.getpid(), is_compiled)
            for job, (results, process, is_compiled) in workers.perform(jobs, len(jobs))
        )


def _run_and_sign(simulation: Simulation, on_progress: OnProgress) -> tuple[Results, int, bool]:
    return simulation.run(on_progress), os.getpid(), IS_COMPILED


def _wait_until(condition: Callable[[], bool]) -> bool:
    deadline = monotonic() + _TIMEOUT_SECONDS
    while True:
        loop = QEventLoop()
        QTimer.singleShot(20, loop.quit)
        loop.exec()
        if (holds := condition()) or monotonic() > deadline:
            return holds


def _has_colour(picture: QPixmap) -> bool:
    """Whether a picture has any strong colour. An empty chart has none, as its axes and grid lines are grey."""
    image = picture.toImage()
    pixels = (image.pixelColor(x, y) for x in range(image.width()) for y in range(0, image.height(), 2))
    return any(pixel.saturationF() > 0.5 for pixel in pixels)
