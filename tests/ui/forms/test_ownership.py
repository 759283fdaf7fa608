"""Holds the forms to Qt's rules on who owns a widget, and on how a table's model tells of its changes."""

import gc

import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtTest import QAbstractItemModelTester, QTest
from PySide6.QtWidgets import QApplication, QDialog

from modeler.model.elements.base import ReadAs
from modeler.model.storage.reading import load
from modeler.ui.exchange.data_dialog import DataDialog
from modeler.ui.exchange.fit_dialog import FitDialog
from modeler.ui.exchange.log_dialog import LogDialog
from modeler.ui.experiments.figure_table import FigureDialog
from modeler.ui.experiments.responses import ResponseDialog
from modeler.ui.forms.block_grid import BlockGrid
from modeler.ui.forms.dialog import open_dialog
from modeler.ui.forms.distribution_picker import DistributionPicker
from modeler.ui.forms.editors.expression import ExpressionLine
from tests.model.storage.test_formats import FOLDER
from tests.ui.driving import type_text
from tests.ui.experiments.test_experiments import open_study
from tests.ui.filling import CONTROL, close, field, paste, press, quick

STATISTICS = {"blocks": {name: {"input": 1} for name in "BCA"}}


def open_every_dialog(window, folder):
    document, model = window.document, window.document.model
    largest = {type(element): element.id for element in sorted(model.elements(), key=lambda each: len(repr(each)))}
    for element_id in (None, *largest.values()):
        dialog = open_dialog(window, document, element_id)
        for index in range(dialog.form.tabs.count()):
            dialog.form.tabs.setCurrentIndex(index)
        if line := dialog.findChild(ExpressionLine):
            DistributionPicker(line, line.place).open()
        dialog.abandon()
    for dialog in (
        BlockGrid(window, document),
        FigureDialog(window, model, [STATISTICS]),
        ResponseDialog(window, model, 0),
        DataDialog(window, folder / "a.xlsx", ReadAs(), "arrivals", model),
        FitDialog(window, folder / "a.csv", "minutes", True),
        LogDialog(window, folder / "a.csv"),
    ):
        dialog.open()
        dialog.reject()
        dialog.deleteLater()


def alive():
    """Without a collection first, as widgets that wait for one may be destroyed at any moment, in any thread."""
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return len(QApplication.allWidgets())


class Windows(QObject):
    def __init__(self):
        super().__init__()
        self.shown = []

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Show and watched.isWidgetType() and watched.isWindow():
            self.shown.append(type(watched))
        return False


def test_dialogs_leave_nothing_behind_and_show_no_stray_window(app, window, tmp_path):
    window.document.load(load(FOLDER / "format-1.pflow"), folder=FOLDER)
    app.processEvents()
    gc.collect()
    gc.disable()
    app.installEventFilter(windows := Windows())
    try:
        before = alive()
        open_every_dialog(window, tmp_path)
        after = alive()
    finally:
        app.removeEventFilter(windows)
        gc.enable()
    assert [kind for kind in windows.shown if not issubclass(kind, QDialog)] == []
    assert after == before


def test_items_that_come_and_go_in_the_dock_leave_nothing_behind(window, document):
    def add_and_remove():
        for element_id, name in (("Unload", "resources"), ("Trucks", "labels")):
            document.select([element_id])
            press(quick(window), f"{name}:add")
            press(quick(window), f"{name}[2]:remove")
        document.check_now()
        return alive()

    assert add_and_remove() == add_and_remove()


def watched(view):
    """Its complaints are Qt warnings, which fail a test."""
    return QAbstractItemModelTester(view.model(), QAbstractItemModelTester.FailureReportingMode.Warning, view)


@pytest.mark.qt_log_level_fail("WARNING")
@pytest.mark.qt_log_ignore("This plugin does not support", "^edit: ")
def test_the_models_of_grids_keep_the_contract(window, qtbot):
    """A click on a selected cell opens its editor after a pause, and Qt complains if the row has gone by then."""
    view = open_study(window, "Compare", {"tables": [{"name": "T", "columns": ["a", "b"], "rows": [[1, 2]]}]})
    scenarios = field(view.page, "scenarios")
    watched(scenarios)
    press(view.page, "scenarios:add")
    paste(view.page, "scenarios", "A\t4\nB\t5")
    press(view.page, "scenarios:remove")
    press(view.page, "scenarios:remove")
    dialog = open_dialog(window, window.document, "T")
    watched(field(dialog, "rows"))
    paste(dialog, "rows", "3\t4\n5\t6", row=1)
    press(dialog, "rows:Remove rows")
    paste(dialog, "rows", "3\t4\t5", row=1)
    close(dialog)
    watched((grid := BlockGrid(window, window.document)).view)
    grid.cells.show([])
    figures = FigureDialog(window, window.document.model, [STATISTICS]).figures
    watched(figures.table)
    figures.table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
    for text in ("A", "nothing", "", "b input", ""):
        figures.search.setText(text)


def test_sorting_keeps_the_chosen_figure(window):
    figures = FigureDialog(window, window.document.model, [STATISTICS]).figures
    figures.table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
    assert (figures.chosen(), figures.table.currentIndex().row()) == (("blocks", "B", "input"), 1)


def test_ctrl_enter_keeps_what_is_being_typed_in_a_cell(window):
    open_study(window, "Compare", {"tables": [{"name": "T", "columns": ["a", "b"], "rows": [[1, 2]]}]})
    paste(dialog := open_dialog(window, window.document, "T"), "rows", "5")
    field(dialog, "rows").setFocus()
    type_text("77", enter=False)
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return, CONTROL)
    assert window.document.model.by_id["T"].rows == ((77, 2),)
