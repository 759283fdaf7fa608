import json

from modeler.model.fields import with_value
from modeler.ui.experiments import Experiments
from modeler.ui.files.file_menu import Files
from modeler.ui.run import Runner
from modeler.ui.run.keeper import Keeper
from tests.debugger.sessions import queue
from tests.ui.driving import action, choose
from tests.ui.running import go_to, key, load, panel, shown, wait_until

CLINIC = queue(
    2,
    3,
    20,
    case_name="patient",
    currency="$",
    service_levels=[{"name": "Seen <soon>", "of": "Serve", "within": 4}],
) | {"resources": [{"name": "Clerk", "cost_per_hour": 60}]}


def rest(window):
    wait_until(lambda: not window.part(Keeper).is_busy)


def reopen(window, path):
    window.may_discard = lambda: True
    window.document.undo_stack.setClean()
    window.open_file(path)
    rest(window)


def saved_and_run(window, tmp_path):
    (path := tmp_path / "m.pflow").write_text(json.dumps(CLINIC))
    reopen(window, path)
    key(window, "F4")
    rest(window)
    return path


def set_duration(window, minutes):
    window.document.edit("Change", lambda model: with_value(model, ("blocks", 1, "duration"), minutes))


def key_figures(window):
    return {title: cells for title, *cells in panel(window, "Summary").figures.lines}


def test_the_summary_has_what_a_manager_asks_for(window):
    load(window, CLINIC)
    key(window, "F4")
    assert key_figures(window) == {
        "Patients finished": ["6"],
        "Patients not finished": ["4"],
        "Cycle time, mean": ["7.5 min"],
        "Cycle time, 90% within": ["11 min"],
        "Service level: Seen <soon>": ["50.0%"],
        "Total cost": ["$18"],
        "Cost per finished patient": ["$3"],
        "Wait at Serve, 90% within": ["8 min"],
    }
    assert "Seen &lt;soon&gt;" in panel(window, "Summary").figures.text()


def test_results_are_shown_on_opening_until_the_model_changes(window, tmp_path):
    path = saved_and_run(window, tmp_path)
    figures, statistics = key_figures(window), shown(panel(window, "Statistics").table)
    reopen(window, path)
    assert window.part(Runner).session is None and window.panels.currentWidget().objectName() == "Summary"
    assert key_figures(window) == figures and "kept from" in panel(window, "Summary").heading.text()
    assert shown(panel(window, "Statistics").table) == statistics
    set_duration(window, 1)
    assert window.panels.currentWidget().currentIndex() == 0
    window.document.undo_stack.undo()
    wait_until(lambda: window.panels.currentWidget().currentIndex() == 1)


def test_the_results_of_an_unsaved_model_go_along_to_each_file(window, tmp_path):
    load(window, CLINIC)
    key(window, "F4")
    for name in ("a.pflow", "b.pflow"):
        window.part(Files).save_to(tmp_path / name)
    rest(window)
    for name in ("a.pflow", "b.pflow"):
        reopen(window, tmp_path / name)
        assert key_figures(window)["Patients finished"] == ["6"]


def test_results_that_cannot_be_written_are_only_mentioned(window, tmp_path):
    (tmp_path / "m.pflow.results").mkdir()
    saved_and_run(window, tmp_path)
    assert "not kept in m.pflow.results" in window.statusBar().currentMessage()


def test_a_finished_run_shows_its_difference_from_the_baseline(window, tmp_path):
    path = saved_and_run(window, tmp_path)
    choose(window, "Run", "Keep this run")
    set_duration(window, 1)
    key(window, "F4")
    rest(window)
    assert key_figures(window)["Cycle time, mean"] == ["1 min", "7.5 min", "−6.5 min"]
    assert key_figures(window)["Service level: Seen <soon>"] == ["100.0%", "50.0%", "+50 points"]
    assert "may be chance" in panel(window, "Summary").caveat.text()
    rows = {tuple(row[:2]): row[3:7] for row in shown(panel(window, "Statistics").table)}
    assert rows["Patients", "finished"] == ["9", "", "6", "+3"]
    assert rows["Serve", "wait"] == ["", "0", "3", "-3"]
    assert rows["Clerk", "utilization"] == ["45", "", "90", "-45"]
    go_to(window, 5)
    assert len(key_figures(window)["Cycle time, mean"]) == 1 and not action(window, "Run", "Keep this").isEnabled()
    reopen(window, path)
    assert key_figures(window)["Cycle time, mean"] == ["7.5 min", "7.5 min", "same"]
    choose(window, "Run", "Forget the baseline")
    rest(window)
    assert key_figures(window)["Cycle time, mean"] == ["7.5 min"]


def test_an_experiment_is_shown_again_on_opening_unless_the_model_has_changed(window, tmp_path):
    quicker = {
        "name": "Quicker",
        "changes": [{"action": "set", "element": "Serve", "values": {"duration": 1}, "was": {"duration": 3}}],
    }
    (path := tmp_path / "m.pflow").write_text(json.dumps(CLINIC | {"scenarios": [quicker]}))
    reopen(window, path)
    choose(window, "Experiment", "Run this experiment")
    page = window.part(Experiments).view.compare
    wait_until(lambda: not page.is_running)
    found = page.findings
    reopen(window, path)
    choose(window, "Experiment", "Compare")
    assert page.findings == found and page.findings is not found and not page.is_stale
    assert "kept from" in page.notice.text.text()
    path.write_text(json.dumps(CLINIC | {"scenarios": [{**quicker, "name": "Other"}]}))
    reopen(window, path)
    choose(window, "Experiment", "Compare")
    assert page.findings is None
