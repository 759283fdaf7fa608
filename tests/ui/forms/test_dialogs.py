import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from modeler.model.edits.presets import create
from modeler.model.elements.base import Request
from modeler.model.elements.schedules import Period, Schedule, Shift
from modeler.model.elements.zones import Calculation, Constraint, Subset
from modeler.model.model import Table
from modeler.ui.docks.find import Finder
from modeler.ui.forms.feature import go_to_field
from tests.ui.driving import answering, choose, drag, type_text
from tests.ui.filling import CONTROL, close, dialog, field, fill, notices, open_dialog, paste, pick, press, quick


def dialog_of(window, element_id):
    window.document.select([element_id])
    return open_dialog(window)


@pytest.mark.parametrize(
    ("element_id", "titles"),
    [
        ("Yard", ["General", "Subsets", "Constraints", "Advanced"]),
        ("Unload", ["Inputs", "Resources", "Task", "Outputs", "Notes"]),
        ("Forklift", ["General", "Allocations", "Schedule", "Costs", "Stops", "Looks", "Travel", "Skills"]),
    ],
)
def test_tabs(window, document, element_id, titles):
    tabs = dialog_of(window, element_id).form.tabs
    assert [tabs.tabText(index) for index in range(tabs.count())] == titles


def test_a_weight_limit_is_one_undo_step_and_follows_renaming(window, document):
    form = dialog_of(window, "Yard")
    press(form, "subsets:add")
    press(form, "subsets[1].calculations:add")
    press(form, "constraints:add")
    fill(form, "constraints[1].limit", "max_load")
    fill(form, "subsets[1].name", "Heavy")
    fill(form, "subsets[1].calculations[1].name", "Load")
    close(form)
    zone = document.model.by_id["Yard"]
    assert zone.subsets == (Subset(name="Heavy", calculations=(Calculation(name="Load", value="weight"),)),)
    assert zone.constraints == (Constraint(subset="Heavy", calculation="Load", limit="max_load"),)
    assert (document.check_now(), document.undo_stack.count()) == ([], 1)


def test_cancel_changes_nothing_and_escape_asks(window, document):
    before, form = document.model, dialog_of(window, "Sign")
    fill(form, "duration", "9")
    close(form, "cancel")
    assert document.model is before
    form = open_dialog(window)
    fill(form, "duration", "9")
    with answering("Keep"):
        QTest.keyClick(form, Qt.Key.Key_Escape)
    assert document.model.by_id["Sign"].duration == 9


def test_ok_does_not_drop_text_that_was_refused(window, document):
    window.document.select([])
    form = open_dialog(window)
    fill(form, "run.until", "a lot")
    press(form, "ok")
    assert form.isVisible() and QApplication.focusWidget().objectName() == "run.until"


def test_a_problem_in_a_field_that_the_dock_lacks_opens_the_dialog_there(window, document):
    go_to_field(window, "Sign", ("max_wait",))
    assert (dialog().form.tabs.currentIndex(), QApplication.focusWidget().objectName()) == (0, "max_wait")


def test_adding_an_alternative_keeps_the_resource_as_the_first(window, document):
    form = dialog_of(window, "Unload")
    press(form, "resources[1]:more")
    press(form, "resources[1].any_of:add")
    close(form)
    assert document.model.by_id["Unload"].resources == (Request(any_of=("Forklift", document.model.resources[1].name)),)


def test_a_new_schedule_is_painted_and_asks_about_work_in_hand(window, document):
    form = dialog_of(window, "Forklift")
    pick(form, "schedule", "+ New")
    inner = dialog()
    grid = field(inner, "weekly:grid")

    def at(day, hour):
        return grid.area(day, int(hour * 60), int(hour * 60) + 30).center().toPoint()

    drag(grid, at(0, 12), at(4, 12.5))
    drag(grid, at(6, 22), at(6, 23.5))
    drag(grid, at(0, 0), at(0, 5.5))
    press(inner, "weekly:more")
    fill(inner, "weekly[1].from", "7.45")
    fill(inner, "weekly[2].to", "5 pm")
    pick(inner, "resources[1].at_shift_end", "Work in hand is finished")
    close(inner)
    close(form)
    weekdays = ("mon", "tue", "wed", "thu", "fri")
    assert document.model.schedules[0].weekly == (
        Shift(days=weekdays, from_="07:45", to="12:00"),
        Shift(days=weekdays, from_="13:00", to="17:00"),
        Shift(days=("sun",), from_="22:00", to="06:00"),
    )
    assert (document.model.by_id["Forklift"].at_shift_end, document.undo_stack.count()) == ("finish", 1)


@pytest.mark.parametrize(
    "copied",
    [
        "time\tsize\n30\t1.5\n90\t2\n",
        "Arrivals in May\t\r\nTime\tsize\r\n\t\r\n30\t1,5\r\n90\t2\r\n",
        "Arrival time\tsize\n00:30\t1.5\n01:30\t2",
        "size\ttime\n1.5\t2024-01-01 00:30\n2\t2024-01-01 01:30",
    ],
)
def test_rows_take_a_paste_as_people_copy_it(window, document, copied):
    form = dialog_of(window, "Trucks")
    pick(form, "kind", "At times")
    paste(form, "rows", copied)
    close(form)
    assert [dict(row) for row in document.model.by_id["Trucks"].rows] == [
        {"time": 30, "size": 1.5},
        {"time": 90, "size": 2},
    ]


def test_an_ambiguous_paste_is_refused_whole(window, document):
    form = dialog_of(window, "Trucks")
    pick(form, "kind", "At times")
    paste(form, "rows", "time\tsize\n1\t1,500\n")
    assert "decimals or thousands" in notices(form)[0]
    assert len(form.document.model.by_id["Trucks"].rows) == 1


@pytest.mark.qt_log_level_fail("WARNING")
@pytest.mark.qt_log_ignore("This plugin")
def test_rows_grow_as_one_types(window, document):
    form = dialog_of(window, "Trucks")
    pick(form, "kind", "At times")
    press(form, "rows:Add column")
    type_text("size")
    view = field(form, "rows")
    view.setCurrentIndex(view.model().index(1, 0))
    for line in ("15\t4", "20\t5"):
        type_text(line)
        QApplication.processEvents()
    close(form)
    assert [dict(row) for row in document.model.by_id["Trucks"].rows] == [
        {"time": 0},
        {"time": 15, "size": 4},
        {"time": 20, "size": 5},
    ]


def test_hourly_counts_take_a_row_as_well_as_a_column(window, document):
    form = dialog_of(window, "Trucks")
    pick(form, "kind", "At a rate")
    paste(form, "rates.counts", "1\t0\t3\t4")
    close(form)
    assert document.model.by_id["Trucks"].rates.counts == (1, 0, 3, 4)


def test_the_distribution_picker_keeps_the_mean_and_shows_percentiles(window, document):
    document.select(["Trucks"])
    quick(window).findChild(QAction, "every:distribution").trigger()
    picker = dialog()
    assert [figure.text() for figure in picker.figures.values()][::2] == ["5 min", "3.466 min", "14.98 min"]
    QTest.keyClicks(field(picker, "distribution"), "tri")
    assert picker.figures["Mean"].text() == "5 min"
    box = field(picker, "parameter[3]")
    box.selectAll()
    QTest.keyClicks(box, "1")
    assert not picker.findChild(type(field(picker, "cancel")), "ok").isEnabled()
    QTest.keyClicks(box, "1")
    close(picker)
    assert document.model.by_id["Trucks"].every == "triangular(2.5, 4.5, 11)"


def test_the_grid_of_blocks_takes_a_paste_and_copies(window, document):
    choose(window, "Model", "Edit in a grid")
    grid = dialog()
    paste(grid, "cells", "Empty\t4\t\tForklift x 2\nStamp\tuniform(1, 2)\t1\t\n")
    QTest.keyClick(grid.view, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    QTest.keyClick(grid.view, Qt.Key.Key_C, CONTROL)
    assert QGuiApplication.clipboard().text() == "Empty\nStamp\n"
    close(grid)
    unload, sign = document.model.by_id["Unload"], document.model.by_id["Sign"]
    assert (unload.duration, unload.resources) == (4, (Request(resource="Forklift", units=2),))
    assert (sign.duration, sign.capacity, document.model.flows[2].label) == ("uniform(1, 2)", 1, "Empty → Stamp")
    assert document.undo_stack.count() == 1


def test_where_used_and_find(window, document):
    document.select(["Yard"])
    choose(window, "Edit", "Where used")
    finder = window.part(Finder)

    def found():
        return [finder.list.topLevelItem(row).text(0) for row in range(finder.list.topLevelItemCount())]

    assert found() == ["Drive in", "Drive out"]
    choose(window, "Edit", "Find")
    fill(finder, "find", "WEIGHT")
    assert (found(), document.selection) == (["Trucks", "Unload"], ("Trucks",))


def test_the_end_of_a_period_becomes_a_variable(window, document):
    document.edit("Add", lambda model: create(model, Schedule(name="Day", periods=(Period(from_=0, to=480),)))[0])
    form = dialog_of(window, "Day")
    paste(form, "periods", "9 h", column=1)
    press(form, "periods:Make a variable")
    close(form)
    assert (document.model.by_id["Day"].periods[0].to, document.model.variables["day_to"]) == ("day_to", 540)
    assert document.check_now() == []


def test_on_another_tab_the_first_field_has_the_focus_and_enter_is_still_ok(window, document):
    form = dialog_of(window, "Unload")
    fill(form, "duration", "9")
    assert field(form, "resources[1].resource").hasFocus()
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    assert document.model.by_id["Unload"].duration == 9


def test_escape_in_a_heading_gives_up_only_its_new_name(window, document):
    document.edit("Add", lambda model: create(model, Table(name="T", columns=("a",)))[0])
    press(form := dialog_of(window, "T"), "rows:Add column")
    type_text("b", enter=False)
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Escape)
    close(form)
    assert document.model.by_id["T"].columns == ("a", "column2")
