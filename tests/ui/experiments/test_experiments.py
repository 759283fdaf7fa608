import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import modeler
from modeler.model.storage.reading import from_data
from modeler.model.storage.writing import to_data
from modeler.ui.experiments import Experiments
from modeler.ui.run import Runner
from tests.analysis.queues import clinic_data
from tests.engine.models import arrivals, model, sink
from tests.processes import child_processes
from tests.ui import filling
from tests.ui.driving import LEFT, PLAIN, choose, type_text
from tests.ui.filling import field, fill, paste, pick, press
from tests.ui.running import settle, wait_until


def open_study(window, study, fields=None, **options):
    window.document.load(from_data(clinic_data(**options) | (fields or {})))
    choose(window, "Experiment", study)
    return window.part(Experiments).view


def finish(page):
    press(page, "start")
    assert page.is_running
    wait_until(lambda: not page.is_running)


def texts(table):
    cells = table.model()
    return [[cells.text(row, column) for column in range(cells.columnCount())] for row in range(cells.rowCount())]


def type_in_cell(page, name, row, column, text):
    view = field(page, name)
    QTest.mouseClick(view.viewport(), LEFT, PLAIN, view.visualRect(view.model().index(row, column)).center())
    view.setFocus()
    type_text(text)
    QApplication.processEvents()


def test_scenarios_made_in_the_window_are_saved_compared_and_go_stale(window):
    view = open_study(window, "Compare")
    page = view.page
    press(page, "scenarios:add")
    paste(page, "scenarios", "<b>Four</b>\t4\nQuiet\t\t4.001")
    press(page, "sweeps:add")
    type_in_cell(page, "sweeps", 0, 1, "5")
    fill(view, "run.replications", 6)
    saved = to_data(window.document.model)
    assert saved["scenarios"] == [
        {"name": "<b>Four</b>", "variables": {"nurses": 4}},
        {"name": "Quiet", "variables": {"gap": 4.001}},
    ]
    assert saved["sweeps"] == [{"variable": "nurses", "from": 5, "to": 5}]
    finish(page)
    assert page.findings == modeler.build(saved).experiment(jobs=1)
    rows = texts(page.comparison.table)
    assert [row[0] for row in rows] == ["Base (baseline)", "<b>Four</b>", "Quiet", "nurses = 5"]
    assert rows[1][1].endswith(" better)")
    assert [each.name for each in page.comparison.plot.intervals] == ["<b>Four</b>", "Quiet", "nurses = 5"]
    pick(page, "comparison:mode", "Along the sweep")
    assert page.comparison.sweep_plot.curves[""][5].mean == page.findings["nurses = 5"].responses["Cycle time"].mean
    pick(page, "comparison:baseline", "nurses = 5")
    assert texts(page.comparison.table)[0][1].endswith(" worse)")
    fill(page, "figures:search", "treat wait")
    assert any(row[:3] == ["Treat", "wait, mean", "minutes"] and "±" in row[3] for row in texts(page.figures.table))
    assert not page.stale.isVisible()
    fill(view, "run.seed", 2)
    assert page.stale.isVisible()
    window.document.undo_stack.undo()
    assert not page.stale.isVisible()


@pytest.mark.parametrize(
    ("text", "says"), [("A\tmany", "holds a number"), ("Base", "already"), ("A\t1\t2\t3", "more columns")]
)
def test_a_bad_paste_is_refused_with_its_cause(window, text, says):
    page = open_study(window, "Compare", {"scenarios": [{"name": "A"}]}).page
    before = window.document.model
    paste(page, "scenarios", text)
    assert window.document.model is before
    assert says in page.notice.text.text()


def test_stopping_keeps_the_findings_and_closing_leaves_no_process(window):
    page = open_study(window, "Compare", replications=10**6).page
    press(page, "start")
    wait_until(lambda: page.findings is not None)
    press(page, "stop")
    wait_until(lambda: not page.is_running)
    assert "Stopped" in page.notice.text.text()
    assert page.findings["Base"].replications > 0
    press(page, "start")
    assert child_processes()
    window.may_discard = lambda: True
    window.close()
    assert not child_processes()


def test_a_failed_replication_opens_in_the_debugger_at_that_moment(window):
    fields = {"scenarios": [{"name": "Five", "variables": {"nurses": 5}}]}
    page = open_study(window, "Compare", fields, duration="if(nurses = 5 AND chance(0.004), -1, 1)").page
    with pytest.raises(modeler.RunError) as expected:
        modeler.build(to_data(window.document.model)).experiment(jobs=1)
    finish(page)
    assert page.notice.text.text() == str(expected.value)
    press(page, "notice:act")
    runner = window.part(Runner)
    settle(window)
    assert (window.view, runner.title) == ("Model", f"Five, replication {expected.value.job.replication}")
    assert runner.results().end_time == expected.value.time
    assert (runner.session.stop.kind, runner.session.stop.token) == ("error", expected.value.token)


def test_a_suggestion_and_a_warm_up_are_applied_with_one_click(window):
    view = open_study(window, "What would help", until=3000)
    finish(view.page)
    assert field(view.page, "suggestions[1]").text().startswith("One more Nurse: cycle time")
    press(view.page, "suggestions[1]:apply")
    assert window.document.model.variables["nurses"] == 4
    view = open_study(window, "Advise", nurses=100, duration=100, until=2000)
    finish(view.page)
    press(view.page, "verdict:act")
    assert 60 <= window.document.model.run.warmup == view.page.findings.warmup < 900
    assert not view.page.stale.isVisible()


def test_a_cost_is_made_from_a_figure_and_a_formula_and_optimised(window):
    view = open_study(window, "Optimise", until=1500, replications=4)
    page = view.page
    press(view, "responses:figure")
    QTest.keyClicks(field(filling.dialog(), "figures:search"), "treat waiting")
    filling.close(filling.dialog())
    press(view, "responses:formula")
    dialog = filling.dialog()
    fill(dialog, "formula", "10 * nurse")
    assert 'Did you mean "nurses"' in field(dialog, "fault").text()
    QTest.keyClicks(field(dialog, "formula"), "s + 50 * [Treat waiting]")
    filling.close(dialog)
    press(page, "ranges:add")
    type_in_cell(page, "ranges", 0, 2, "7")
    press(page, "constraints:add")
    paste(page, "constraints", "Nurse utilization\t\t70")
    pick(page, "optimisation.objective", "Total cost")
    assert window.document.model.optimisation.constraints[0].at_most == 0.7
    finish(page)
    assert page.verdict.text.text().startswith("Best: nurses = 5.")
    assert [row[1:3] for row in texts(page.table)][::5] == [["5", "met"], ["2", "missed"]]
    press(page, "verdict:act")
    assert window.document.model.variables["nurses"] == 5


def test_findings_go_stale_when_a_data_file_changes(window, tmp_path):
    (path := tmp_path / "t.csv").write_text("key,value\na,1\n")
    page = open_study(window, "Compare", {"tables": [{"name": "T", "file": str(path)}]}, replications=2).page
    finish(page)
    window.document.check_now()
    assert not page.stale.isVisible()
    path.write_text("key,value\na,22\n")
    wait_until(page.stale.isVisible)


@pytest.mark.parametrize("has_an_end", [True, False])
def test_a_terminating_model_is_offered_the_removal_of_its_warm_up(window, has_an_end):
    view = open_study(window, "Advise", until=200, warmup=50, drain=True)
    if not has_an_end:
        window.document.load(from_data(model([arrivals(1, 60), sink()], run={"warmup": 50})))
        choose(window, "Experiment", "Advise")
    finish(view.page)
    assert (view.page.findings.warmup, view.page.plot.isVisible()) == (None, has_an_end)
    press(view.page, "verdict:act")
    assert window.document.model.run.warmup == 0
