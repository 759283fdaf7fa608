import gc
import json
import re
import subprocess
import sys
import threading
import time
from functools import partial
from statistics import median

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from modeler.debugger import session as session_module
from modeler.engine.simulation import IS_COMPILED
from modeler.model.fields import with_value
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data
from modeler.ui.canvas import Canvas
from modeler.ui.panels.token_dock import TokenDock
from modeler.ui.run import Runner
from modeler.ui.run.animation.overlay import Overlay
from modeler.ui.run.animation.view_options import ViewOptions
from modeler.ui.run.notices import Notices
from modeler.ui.run.timeline import Timeline
from tests.debugger.sessions import dock, queue
from tests.engine.models import activity, arrivals, flow, model, results, sink
from tests.ui.driving import LEFT, PLAIN, answering, choose, click, drag, press
from tests.ui.running import banner, click_token, follow_link, go_to, key, load, panel, settle, spin, wait_until
from tests.waiting import TIMEOUT_SECONDS

ENDLESS = queue("exponential(1)", "exponential(0.9)", 1e10)
QUITTING = """
import os, sys
from pathlib import Path
from PySide6.QtCore import QTimer
from modeler.ui.run import Runner
from modeler.ui.shell import app
from tests.ui.driving import choose
from tests.ui.running import wait_until

def run_and_quit():
    wait_until(app.application().activeWindow)
    window = app.application().activeWindow()
    wait_until(lambda: window.document.path)
    choose(window, "Run", "Run to the end")
    wait_until(lambda: window.part(Runner).session.now.view.fired > 1000)
    print(window.part(Runner).is_running)
    choose(window, "File", "Quit")

os.environ["MODELER_STATE"] = sys.argv[1]
app.keep_settings_in(sys.argv[1])
app.application()
QTimer.singleShot(0, run_and_quit)
sys.exit(app.main(Path(sys.argv[1], "endless.pflow")))
"""


def staged(window):
    window.part(Canvas).repaint()
    return window.part(Overlay).token_layout


def texts(window):
    return [mark.text for mark in staged(window).marks if hasattr(mark, "text")]


def test_pause_answers_within_a_tenth_of_a_second(window):
    runner, seconds = load(window, ENDLESS), []
    for turn in range(1, 6):
        press("F4")
        wait_until(lambda turn=turn: runner.session.now.view.fired > 2000 * turn)
        began = time.process_time()
        QTimer.singleShot(0, lambda: press("F5"))
        wait_until(lambda: not runner.is_busy)
        seconds.append(time.process_time() - began)
    assert median(seconds) < 0.1
    steps = runner.session.now.view.steps
    spin(0.05)
    assert runner.session.now.view.steps == steps


def test_closing_during_a_run_leaves_no_thread(window):
    runner = load(window, ENDLESS)
    press("F4")
    wait_until(lambda: runner.session.now.view.fired > 1000)
    assert window.close()
    spin(0)
    assert gc.isenabled()
    assert "engine" not in [thread.name for thread in threading.enumerate()]


def test_quitting_during_a_run_exits_cleanly(tmp_path):
    (tmp_path / "endless.pflow").write_text(json.dumps(ENDLESS))
    done = subprocess.run(
        [sys.executable, "-c", QUITTING, tmp_path], capture_output=True, text=True, timeout=TIMEOUT_SECONDS
    )
    assert (done.returncode, done.stdout, re.sub("This plugin does not.*\n", "", done.stderr)) == (0, "True\n", "")


def test_the_self_test_passes():
    done = subprocess.run(
        [sys.executable, "-m", "modeler", "self-test"], capture_output=True, text=True, timeout=TIMEOUT_SECONDS
    )
    assert (done.returncode, "ok: the charts are drawn" in done.stdout) == (0, True), done.stderr


def test_the_status_bar_names_the_engine(window):
    assert window.findChild(QLabel, "engine").text() == f"Engine: {'compiled' if IS_COMPILED else 'interpreted'}"


def test_an_animated_run_ends_as_the_command_s_does(window):
    runner = load(window, data := queue("exponential(1)", "exponential(0.9)", 60))
    runner.set_speed(85)
    assert key(window, "F5").results() == results(data)


def test_the_diagram_shows_tokens_and_how_full_things_are(window):
    load(window, dock())
    go_to(window, 5)
    assert {"2 inside · 250/300", "1/1 busy", "1 waiting"} <= set(texts(window))
    assert {token: dot.progress for token, dot in staged(window).markers.items()} == {1: 0.5, 2: 0, 3: 0}
    click(window, "Yard")
    assert [token for token, dot in sorted(staged(window).markers.items()) if dot.is_marked] == [1, 3]
    window.part(ViewOptions).colour_by("weight")
    assert staged(window).markers[2].label == 150
    key(window, "Shift+F5")
    assert not staged(window).markers


def test_a_crowd_collapses_to_its_number_and_shows_on_the_heat_map(window):
    load(window, queue(0.5, 1, 100))
    key(window, "F4")
    key(window, "Ctrl+Shift+H")
    assert {"100 waiting", "Bottleneck", "mean queue 49.50"} <= set(texts(window))
    assert len(staged(window).markers) == 4
    window.part(Runner).select_token(180)
    assert 180 in staged(window).markers


def test_a_token_travels_a_timed_flow(window):
    load(window, model([arrivals(0)], [sink()], flows=[flow("In", "Out", duration=8)]))
    go_to(window, 2)
    (start, *_, end) = next(iter(window.part(Canvas).page.routes.values()))
    assert staged(window).places[1][0] == pytest.approx(start[0] + (end[0] - start[0]) / 4)


def test_an_edit_puts_the_results_out_of_date_until_it_is_undone(window):
    runner = load(window, dock())
    go_to(window, 5)
    window.document.edit("Move", lambda model: with_value(model, ("blocks", 2, "position"), (300, 300)))
    assert banner(window) is None
    window.document.edit("Change", lambda model: with_value(model, ("blocks", 2, "duration"), 1))
    assert "out of date" in banner(window)
    assert key(window, "F6").session.now.time == 10
    choose(window, "Edit", "Undo")
    assert banner(window) is None
    choose(window, "Edit", "Redo")
    key(window, "F4")
    assert (runner.results().end_time, banner(window)) == (3, None)
    choose(window, "Edit", "Undo")
    assert (key(window, "F6").results().activations, banner(window)) == (1, None)


def test_a_fault_on_the_engine_s_thread_ends_the_run_and_is_reported(window, qtbot, monkeypatch):
    monkeypatch.setattr(session_module.Session, "work", lambda *_: 1 / 0)
    load(window, dock())
    with qtbot.captureExceptions() as raised:
        assert key(window, "F4").session is None
    assert [kind for kind, _, _ in raised] == [ZeroDivisionError]


def test_an_error_selects_its_block_and_token(window):
    runner = load(window, model([arrivals(1, 2, size=[1, 0]), activity("Work", "1 / size"), sink()]))
    key(window, "F4")
    assert (window.document.selection, runner.token) == (("Work",), 2)
    assert "token 2" in banner(window)
    assert "zero" in banner(window)
    inspector = window.part(TokenDock).slot.panel
    assert (inspector.isVisible(), "error" in inspector.state.text(), "size" in inspector.facts.text()) == (True,) * 3


def test_a_model_with_errors_opens_the_problems(window):
    runner = load(window, model([arrivals(1), activity("Work", "nonsense"), sink()]))
    key(window, "F5")
    assert (runner.session, window.panels.currentWidget().objectName()) == (None, "Problems")
    assert "nonsense" in banner(window)


def test_it_asks_before_going_on_with_a_crowd(window, monkeypatch):
    monkeypatch.setattr(session_module, "CROWD", 500)
    runner = load(window, queue(0.01, 1, 400))
    with answering(Qt.Key.Key_Space):
        key(window, "F4")
    assert not runner.session.is_over
    with answering("Go on"):
        key(window, "F4")
    assert runner.session.is_over


def test_breakpoints_by_key_and_with_a_condition(window):
    runner = load(window, dock())
    click(window, "Unload")
    key(window, "F9")
    assert key(window, "F4").token == 1
    key(window, "Shift+F9", "weight = 150")
    key(window, "F4")
    assert (runner.session.now.time, banner(window)) == (10, "Breakpoint: token 2 is at Unload.")
    key(window, "F8")
    assert runner.session.now.time == 30


def test_running_to_a_time_works_both_ways(window):
    load(window, dock())
    assert key(window, "Ctrl+R", "0.25 h").session.now.time == 15
    assert key(window, "Ctrl+R", "4").session.now.time == 4


def test_dragging_the_timeline_and_clicking_a_chart(window):
    runner, slider = load(window, queue(1, 0.5, 100)), window.part(Timeline).slider
    key(window, "F4")
    drag(slider, QPoint(slider.width() - 7, 8), slider.rect().center())
    assert settle(window).session.now.time == pytest.approx(50, abs=1.5)
    chart = panel(window, "Charts").card_grid.cards[0]
    assert chart.chart.curves[0].points.times[-1] == runner.session.now.time
    QTest.mouseClick(chart.view, LEFT, PLAIN, chart.view.point_of(80).toPoint())
    assert settle(window).session.now.time == pytest.approx(80, abs=1.5)


def test_the_inspector_explains_a_wait_with_links(window):
    runner = load(window, dock())
    go_to(window, 5)
    click_token(window, 2)
    inspector = window.part(TokenDock).slot.panel
    assert "would be 400, limit 300; held by tokens" in inspector.why.text()
    assert [(piece.size, piece.ink) for piece in inspector.bar.pieces] == [(4, "blocked")]
    follow_link(window, inspector.why, "element")
    follow_link(window, inspector.why, "token")
    assert (window.document.selection, runner.token) == (("Yard",), 1)
    assert "Forklift" in inspector.facts.text()
    assert follow_link(window, inspector.state, "time").session.now.time == 10


def test_names_stay_text_in_the_inspector(window):
    name = "<img src=x> & <b>"
    load(window, model([arrivals(0, 0, note=[name, name]), activity(name, 5, capacity=1), sink()]))
    go_to(window, 1)
    click_token(window, 2)
    inspector = window.part(TokenDock).slot.panel
    for text in (inspector.why, inspector.state, inspector.facts, inspector.history):
        assert "&lt;img src=x&gt; &amp; &lt;b&gt;" in text.text()


def test_a_variant_opens_at_its_step(window):
    runner = load(window, data := queue("exponential(1)", 1, 50))
    runner.open_run(take_snapshot(from_data(data)), 3, "replication 3", steps=40)
    assert (settle(window).session.now.view.steps, banner(window)) == (40, "This run is replication 3.")
    assert key(window, "F4").results() == results(data, 3)


def test_a_data_file_that_changes_on_disk_puts_the_run_out_of_date(window, tmp_path):
    (file := tmp_path / "arrivals.csv").write_text("time\n1\n2\n")
    data = model([{"kind": "source", "name": "In", "file": file.name}, activity("Work", 1), sink()], run={"until": 9})
    window.replace_model(from_data(data), folder=tmp_path)
    for change in (partial(file.write_text, "time\n1\n2\n3\n"), file.unlink):
        assert not key(window, "F4").is_stale and window.document.check_now() == []
        change()
        wait_until(lambda: "out of date" in (banner(window) or ""))
    assert "arrivals.csv" in window.document.problems[0].message
    file.write_text("time\n4\n")
    wait_until(lambda: not window.document.problems)
    assert key(window, "F4").results().statistics["blocks"]["Out"]["input"] == 1 and banner(window) is None


def test_the_refusal_to_run_goes_once_the_model_is_mended(window):
    load(window, queue("exponential(1)", "nonsense(", 10))
    key(window, "F5")
    assert banner(window).startswith("The model cannot run")
    window.document.edit("Mend", lambda old: with_value(old, ("blocks", 1, "duration"), 1))
    window.document.check_now()
    assert banner(window) is None


def test_the_status_of_a_run_is_shown_whole(window):
    load(window, dock())
    key(window, "F4")
    status = window.part(Notices).status
    assert status.text().startswith("Finished") and status.width() >= status.sizeHint().width()
