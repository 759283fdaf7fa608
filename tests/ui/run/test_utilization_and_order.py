"""The Resources panel gives the utilization of the results, and texts with numbers in them sort by value."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from modeler.debugger.label_colours import Colouring
from modeler.ui.experiments.tables import Cell, FindingsTable
from modeler.ui.panels.table_rows import Column
from modeler.ui.panels.tables import Table
from tests.engine.models import activity, block, model, sink
from tests.ui.driving import LEFT, PLAIN
from tests.ui.running import key, load, panel, shown

HOURS = ["10", "8", "11", "9"]


def test_the_resources_panel_gives_the_utilization_of_the_results(window):
    steps = [block("source", "In", every=10, schedule="Day"), activity("A", 6, "Clerk"), activity("B", 3, "Nurse")]
    resources = [
        {"name": "Clerk", "schedule": "Day", "at_shift_end": "finish"},
        {"name": "Nurse", "units": 1, "allocations": [{"lane": "Ward"}]},
    ]
    day = {"name": "Day", "periods": [{"from": 0, "to": 92}], "cycle": 400}
    shared = {"resources": resources, "schedules": [day], "lanes": [{"name": "Ward"}]}
    load(
        window,
        model([*steps, activity("C", 5, "Nurse", lane="Ward"), sink()], run={"until": 390, "warmup": 20}, **shared),
    )
    figures, shown_there = key(window, "F4").results().statistics["resources"], panel(window, "Resources")
    heading, clerk, unallocated, ward = shown_there.lines()
    assert (heading[1], unallocated[0]) == ("Utilization", "Nurse (no lane)")
    assert clerk[1] == figures["Clerk"]["utilization"] == pytest.approx(48 / 76)
    assert ward[1] == figures["Nurse"]["allocations"]["Ward"]["utilization"]
    assert shown_there.gantt.describe(QPoint(170, 10)).startswith("Clerk\nutilization 63.2%")


def click_heading(table):
    table.show()
    QTest.mouseClick(table.horizontalHeader().viewport(), LEFT, PLAIN, QPoint(12, 6))


@pytest.mark.parametrize("sort_key", [None, str])
def test_a_panels_table_sorts_hours_by_value(app, qtbot, sort_key):
    qtbot.addWidget(table := Table("Hours", [Column("Of", 15, key=sort_key)], lambda text: [text]))
    table.rearranged.connect(lambda: table.show_items([f"Cases (hour = {hour})" for hour in HOURS]))
    click_heading(table)
    assert shown(table) == [[f"Cases (hour = {hour})"] for hour in range(8, 12)]
    click_heading(table)
    assert shown(table)[0] == ["Cases (hour = 11)"]


def test_a_table_of_findings_sorts_hours_by_value(app, qtbot):
    qtbot.addWidget(table := FindingsTable("findings", "Findings"))
    table.show_rows(["Scenario"], 4, lambda row, _: Cell(f"opens = {HOURS[row]}"))
    click_heading(table)
    assert shown(table) == [[f"opens = {hour}"] for hour in range(8, 12)]


def test_the_legend_of_token_colours_sorts_hours_by_value():
    colouring = Colouring()
    inks = {hour: colouring.ink(float(hour)) for hour in HOURS}
    assert colouring.legend() == [(hour, inks[hour]) for hour in ("8", "9", "10", "11")]
