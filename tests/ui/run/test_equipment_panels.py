"""The panels and the diagram during a run with stops, overtime and costs."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from modeler.diagram.rendering.primitives import Text
from modeler.ui.canvas import Canvas
from modeler.ui.panels.gantt import ROW_HEIGHT
from modeler.ui.panels.inspector import InspectorPanel
from modeler.ui.run.animation.overlay import Overlay
from modeler.ui.run.state_looks import PATTERN_SIZE, STATE_LOOKS
from tests.debugger.test_equipment import late_shift, lathes
from tests.ui.driving import LEFT, PLAIN, type_text
from tests.ui.filling import pick, press
from tests.ui.running import click_token, go_to, key, load, panel, settle, shown, wait_until


def test_a_click_on_a_machine_gives_a_row_for_each_unit(window):
    runner = load(window, lathes())
    key(window, "F4")
    resources = panel(window, "Resources")
    gantt = resources.gantt
    QTest.mouseClick(gantt, LEFT, PLAIN, QPoint(30, 10))
    heading, whole, first, second = resources.lines()
    assert heading[:4] == ["Resource", "Utilization", "Cost (€)", "Share of time processing"]
    assert whole[:4] == ("Lathe", pytest.approx(0.2), pytest.approx(8), pytest.approx(0.2))
    assert (first[:2], second[:2]) == (("Lathe, unit 1", 0.3), ("Lathe, unit 2", 0.1))
    on_first = ROW_HEIGHT + 10
    assert gantt.describe(QPoint(gantt.bar_left + 5, on_first)).splitlines()[1:] == [
        "30.0% processing",
        "15.0% down",
        "55.0% idle",
    ]
    assert gantt.describe(QPoint(round(gantt.x_of(runner.session, 5)), on_first)).endswith("down, with token 1 at Turn")
    pick(resources, "span", "Chart: last 5 min")
    assert gantt.time_range(go_to(window, 8).session) == (3, 8)
    QTest.mouseClick(gantt, LEFT, PLAIN, QPoint(round(gantt.x_of(runner.session, 5.5)), 10))
    assert settle(window).session.now.time == pytest.approx(5.5, abs=0.1)


def test_overtime_and_wages_are_in_the_panels(window):
    load(window, late_shift(overtime_wage=120) | {"currency": "$"})
    key(window, "F4")
    resources = panel(window, "Resources")
    assert list(resources.lines())[1][:5] == ("Doctor", 1, 0.7, 6, pytest.approx(22))
    assert [words for _, words in resources.legend.entries] == ["processing", "idle", "off shift", "overtime"]
    assert "The total cost is $22, or $11 for each finished case." in panel(window, "Summary").cases.text()
    assert panel(window, "Charts").card_grid.cards[-1].number.text() == "$22"


def test_a_paused_token_and_its_machine_show_everywhere(window):
    load(window, lathes(units=1, until=6))
    go_to(window, 4.5)
    window.part(Canvas).repaint()
    assert "down" in [mark.text for mark in window.part(Overlay).token_layout.marks if isinstance(mark, Text)]
    assert shown(panel(window, "Tokens").table)[0][3] == "paused"
    assert shown(panel(window, "Activations").suspended)[0][1] == "paused"
    click_token(window, 1)
    runner, inspector = key(window, "F4"), window.findChild(InspectorPanel)
    assert inspector.state.text().startswith("Paused at") and "which is down" in inspector.why.text()
    wait_until(lambda: not runner.session.history_replay.token_history.is_behind(runner.session.now.view.steps))
    settle(window)
    assert [(piece.size, piece.ink) for piece in inspector.bar.pieces] == [(4, "busy"), (2, "waiting")]


def test_a_thousand_units_are_listed_only_on_request(window):
    load(window, lathes(units=1000))
    key(window, "F4")
    table = panel(window, "Statistics").table
    assert len(table.rows.items) < 100
    table.filter.setFocus()
    type_text("unit 1000 uses")
    wait_until(lambda: table.rows.items == [("resources", "Lathe", "units", "1000", "uses")])
    press(resources := panel(window, "Resources"), "each_unit")
    assert resources.gantt.minimumHeight() == 1001 * ROW_HEIGHT


def test_states_differ_in_more_than_colour():
    places = [(x, y) for x in range(PATTERN_SIZE) for y in range(PATTERN_SIZE)]
    patterns = [
        tuple(look.is_light(*place) for place in places) for state, look in STATE_LOOKS.items() if state != "idle"
    ]
    assert len(set(patterns)) == len(patterns)
