import csv

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from modeler.assets import RESOURCES
from modeler.model.edits.renaming import rename
from modeler.model.elements.dashboards import Pin
from modeler.model.figures import figure_paths
from modeler.model.storage.reading import load as load_file
from modeler.model.storage.writing import to_data
from modeler.ui.panels.plotting.pinning import pin
from tests.debugger.sessions import dock, queue
from tests.engine.models import activity, block, model, sink
from tests.engine.random_models import random_model
from tests.ui.driving import LEFT, PLAIN, choose, click, type_text
from tests.ui.running import banner, click_row, from_menu, go_to, key, load, panel, settle, shown

TITLES = ("Charts", "Summary", "Statistics", "Resources", "Dashboard", "Activations", "Tokens", "Console")


def filter_by(table, text):
    table.filter.setFocus()
    table.filter.selectAll()
    type_text(text, enter=False)


def sort_by(table, column):
    header = table.horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, PLAIN, QPoint(header.sectionViewportPosition(column) + 12, 8))


def test_charts_follow_the_selection_and_the_time(window):
    load(window, dock())
    key(window, "F4")
    click(window, "Yard")
    content, stays, total = panel(window, "Charts").card_grid.cards
    assert (content.title.text(), total.title.text()) == ("Yard: content and waiting", "Yard › All › Load: total")
    assert stays.chart.curves[0].points.values.tolist() == [10, 18, 20]
    QTest.mouseMove(total.view, total.view.point_of(6).toPoint())
    assert "<b>250</b>" in total.legend.text()
    go_to(window, 15)
    assert stays.chart.curves[0].points.values.tolist() == [10]


def test_statistics_filter_sort_copy_and_export(window, tmp_path, monkeypatch):
    load(window, dock())
    key(window, "F4")
    table = panel(window, "Statistics").table
    filter_by(table, "stay blocks")
    sort_by(table, 4)
    sort_by(table, 4)
    assert [(row[0], row[4]) for row in shown(table)[:2]] == [("Unload", "16"), ("Drive in", "3")]
    click_row(table, 0)
    QTest.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QGuiApplication.clipboard().text().splitlines()[1].startswith("Unload\tstay time\tminutes\t\t16\t10\t20")
    monkeypatch.setattr(
        "modeler.ui.files.file_dialogs.choose_file_to_write", lambda *asked: tmp_path / f"out{asked[-1]}"
    )
    from_menu(table, "Export as CSV")
    from_menu(table, "Export as an image")
    assert len(list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))) == 7
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")


def test_pins_are_edits_of_the_model_that_leave_the_run_alone(window):
    runner = load(window, dock())
    go_to(window, 25)
    table = panel(window, "Statistics").table
    filter_by(table, "forklift utiliz")
    click_row(table, 0)
    from_menu(table, "Pin over time")
    settle(window)
    card_grid = panel(window, "Dashboard").card_grid
    assert (runner.is_stale, runner.session.now.time) == (False, 25)
    assert card_grid.cards[0].chart.curves[0].points.times.tolist() == [1, 2, 10, 20, 25]
    from_menu(card_grid.cards[0], "Show as a tile")
    assert card_grid.cards[0].number.text() == "100.0%"
    window.document.edit("Rename", lambda model: rename(model, "Forklift", "Crane"))
    assert window.document.model.dashboards[0].pins == (Pin(figure=("resources", "Crane", "utilization"), show="tile"),)
    from_menu(card_grid.cards[0], "Unpin")
    assert not card_grid.cards
    choose(window, "Edit", "Undo")
    assert len(card_grid.cards) == 1


def test_activations_show_both_lists_and_the_story(window):
    runner = load(window, dock())
    for _ in range(3):
        key(window, "F6")
    lists = panel(window, "Activations")
    assert shown(lists.active) == [["10.00", "activation", "Unload", "1", "0"]]
    assert shown(lists.suspended) == [["", "activation", "Unload", "3", "0"]]
    assert shown(lists.steps)[-1][1] == window.statusBar().currentMessage() != ""
    click_row(lists.suspended, 0)
    assert runner.token == 3
    key(window, "Shift+F6")
    assert (shown(lists.suspended), len(shown(lists.steps))) == ([], 2)


def test_the_tokens_table_says_why_each_waits(window):
    runner = load(window, dock())
    go_to(window, 5)
    table = panel(window, "Tokens").table
    assert [row[2:4] for row in shown(table)][:2] == [["Unload", "working"], ["Drive in", "waiting to enter"]]
    filter_by(table, "resources")
    assert shown(table)[0][-1].startswith("needs 1 Forklift")
    click_row(table, 0)
    assert runner.token == 3


def test_a_long_tokens_table_works_out_only_the_rows_in_sight(window):
    load(
        window,
        model([block("source", "In", population=6000), activity("Work", 1, capacity=1), sink()], run={"until": 9}),
    )
    go_to(window, 0.5)
    table = panel(window, "Tokens").table
    sort_by(table, 0)
    table.repaint()
    assert (len(table.rows.items), table.rows.cells(5999)[0]) == (6000, 6000)
    assert len(table.rows._known) < 30
    from_menu(table, "Copy the data")
    assert QGuiApplication.clipboard().text().count("\n") == 6001


def test_the_console_has_logs_and_warnings_and_goes_back(window):
    data = dock()
    data["zones"][0]["constraints"][0]["limit"] = 160
    load(window, data)
    key(window, "F4")
    table = panel(window, "Console").table
    assert [row[1:] for row in shown(table)] == [["log", "150"], ["log", "50"], ["warning", banner(window)]]
    assert "can never move" in banner(window)
    go_to(window, 12)
    assert (shown(table), banner(window)) == ([["11.00", "log", "150"]], None)


def test_the_summary_and_the_gantt_chart(window):
    runner = load(window, queue(1, 2, 100))
    key(window, "F4")
    summary = panel(window, "Summary")
    assert all(words in summary.verdict.text() for words in ("bottleneck", "still growing", "one replication"))
    assert [piece.size for piece in summary.bar.pieces] == [2, 49.5, 0, 0]
    resources = panel(window, "Resources")
    assert list(resources.lines())[1] == ("Clerk", 0.99, 0.99, 0.01)
    QTest.mouseClick(resources.gantt, LEFT, PLAIN, QPoint(round(resources.gantt.x_of(runner.session, 40)), 30))
    assert settle(window).session.now.time == pytest.approx(40, abs=0.5)


@pytest.mark.parametrize("source", ["emergency-department", "workshop", 8])
def test_every_kind_of_figure_can_be_seen_and_pinned(window, source):
    is_example = isinstance(source, str)
    load(window, to_data(load_file(RESOURCES / "examples" / f"{source}.pflow")) if is_example else random_model(source))
    runner = go_to(window, window.document.model.run.warmup + 45)
    paths = list(figure_paths(runner.results().statistics))
    assert panel(window, "Statistics").table.rows.items == paths
    kinds = {(path[0], type(runner.session.now.readings.leaf(path))): path for path in paths}
    for show in ("time", "tile"):
        pin(window, list(kinds.values())[show == "tile" :: 2], show)
    settle(window)
    for title in TITLES:
        panel(window, title).repaint()
    assert len(panel(window, "Dashboard").card_grid.cards) == len(kinds)
    charts = panel(window, "Charts")
    for element in {type(element): element for element in window.document.model.elements()}.values():
        window.document.select([element.id])
        assert all(runner.session.now.readings.leaf(card.subject.paths[0]) for card in charts.card_grid.cards), element
