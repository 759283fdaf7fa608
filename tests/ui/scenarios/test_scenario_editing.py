from PySide6.QtCore import QTimer
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from modeler.model.edits.removing import removed
from modeler.model.scenarios.differences import differences
from modeler.model.storage.reading import load
from modeler.model.storage.writing import save
from modeler.ui.canvas import Canvas
from modeler.ui.experiments import Experiments
from modeler.ui.scenarios import Changes, ScenarioPicker
from tests.model.scenarios.office import TO_BE, changed, office, to_be
from tests.ui import filling
from tests.ui.driving import LEFT, RIGHT, answering, at, choose, click, press
from tests.ui.running import wait_until

MENU = "Experiment/Scenario"


def name_it(window, entry, name):
    def answer():
        dialog = QApplication.activeModalWidget()
        dialog.findChild(QLineEdit).setText(name)
        dialog.accept()

    QTimer.singleShot(0, answer)
    choose(window, MENU, entry)
    window.activateWindow()
    wait_until(window.isActiveWindow)


def from_context_menu(window, place, *texts):
    canvas = window.part(Canvas)
    click(window, place, button=RIGHT)
    if not QApplication.activePopupWidget():
        QApplication.sendEvent(canvas, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, *[at(window, place)] * 2))
    menu = popup = QApplication.activePopupWidget()
    for text in texts:
        entry = next(each for each in menu.actions() if each.text().startswith(text))
        menu = entry.menu()
    entry.trigger()
    popup.close()


def opened(window, model, scenario=TO_BE):
    window.document.load(model)
    window.part(ScenarioPicker).show(scenario)
    return window.document


def test_a_scenario_is_edited_on_the_canvas_saved_reverted_and_undone(window, tmp_path):
    save(office(), tmp_path / "office.pflow")
    window.open_file(tmp_path / "office.pflow")
    document, changes = window.document, window.part(Changes)
    name_it(window, "New scenario", "<b>New")
    place = document.model.by_name["Second approval"].position
    click(window, "Second approval")
    press("Del")
    assert (changes.name.text(), changes.count.text()) == ("Scenario: <b>New", "1 change")
    choose(window, "File", "Save")
    saved = load(tmp_path / "office.pflow")
    assert ("Second approval" in saved.by_name, saved.scenarios[0].changes[0].element) == (True, "Second approval")
    from_context_menu(window, place, 'Put back Activity "Second approval"')
    assert document.base.scenarios[0].changes == ()
    window.part(ScenarioPicker).show(None)
    assert not changes.isVisible()
    document.undo_stack.undo()
    assert (document.scenario, document.base, window.part(ScenarioPicker).button.text()) == (
        "<b>New",
        saved,
        "<b>New",
    )


def test_scenarios_are_duplicated_renamed_deleted_and_made_the_base(window):
    document = opened(window, to_be())
    name_it(window, "Duplicate", "Other")
    name_it(window, "Rename", "Later")
    assert [each.name for each in document.base.scenarios] == [TO_BE, document.scenario] == [TO_BE, "Later"]
    choose(window, MENU, "Delete")
    window.part(ScenarioPicker).show(TO_BE)
    choose(window, MENU, "Make it the base")
    assert (document.scenario, document.model.by_id["Approve"].duration) == (None, 8)
    assert [each.name for each in document.base.scenarios] == ["Former base"]


def test_a_scenario_goes_to_a_file_of_its_own_and_comes_back(window, tmp_path):
    document, picker = opened(window, to_be()), window.part(ScenarioPicker)
    shown = document.model
    picker.save_to(tmp_path / "own.pflow")
    picker.add_file(tmp_path / "own.pflow")
    assert (document.scenario, differences(shown, document.model)) == ("own", [])
    save(office(run={"until": 5}), tmp_path / "short.pflow")
    with answering("OK") as texts:
        picker.add_file(tmp_path / "short.pflow")
    assert '"Run until" is none in the base and 5 min in "short"' in texts[0]


def test_a_clash_is_resolved_from_the_problems_while_the_scenario_is_on_show(window):
    document = opened(window, changed(to_be(), "Approve", duration=12))
    choose(window, "Model", "Check")
    buttons = window.findChildren(type(window.part(Changes).count), "fix")
    QTest.mouseClick(next(each for each in buttons if each.text() == "Use the base's value"), LEFT)
    assert (document.scenario, document.model.by_id["Approve"].duration, document.check_now()) == (TO_BE, 12, [])


def test_compare_shows_both_diagrams_and_the_way_back_is_to_the_scenario(window):
    document = opened(window, to_be(scenarios=[{"name": "Busy", "variables": {"gap": 9}}]))
    filling.press(window.part(Changes), "scenario_compare")
    page = window.part(Experiments).view.compare
    wait_until(lambda: not page.is_running)
    assert (page.tabs.currentWidget(), document.scenario) == (page.diagrams, None)
    before, after = page.diagrams.sides
    assert (before.title, after.title, after.tags["Approve"][1]) == ("Base", TO_BE, "success")
    window.show_view("Model")
    assert document.scenario == TO_BE


def test_the_names_stay_in_sight_when_the_comparison_scrolls(window):
    responses = [{"name": f"A response with a long name {n}", "figure": ["cases", "finished"]} for n in range(9)]
    opened(window, office(responses=responses), None)
    window.part(Experiments).compare()
    page = window.part(Experiments).view.compare
    wait_until(lambda: not page.is_running)
    table = page.comparison.table
    wait_until(table.horizontalScrollBar().maximum)
    table.horizontalScrollBar().setValue(table.horizontalScrollBar().maximum())
    assert table.childAt(10, table.horizontalHeader().height() + 10) is table.names.viewport()
    assert table.names.columnAt(10) == 0


def test_a_number_is_swept_by_picking_it(window):
    document = opened(window, removed(office(), ["Second approval"]), None)
    from_context_menu(window, "Clerk", "Sweep a number", "Clerk units")
    page = window.part(Experiments).view.page
    filling.press(page, "start")
    wait_until(lambda: not page.is_running)
    assert [each.name for each in page.findings.scenarios[1:]] == [f"Clerk units = {n}" for n in (1, 2, 3)]
    assert list(document.model.variables) == ["gap"]
    assert list(page.comparison.sweep_plot.curves[""]) == [1, 2, 3]
