import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox

from modeler.model.edits.connecting import connect
from modeler.model.elements.base import Request
from tests.ui.driving import answering, choose, type_text
from tests.ui.filling import CONTROL, field, fill, notices, pick, press, quick
from tests.ui.running import wait_until


def start_typing(window, name):
    box = field(quick(window), name)
    box.setFocus()
    box.selectAll()
    return box


def test_with_nothing_selected_it_edits_the_run(window, document):
    fill(quick(window), "run.until", "2 h")
    assert document.model.run.until == 120


def test_text_that_is_no_number_is_refused_and_explained(window, document):
    fill(quick(window), "run.until", "1,5")
    assert document.model.run.until == 480
    assert "decimals with a point" in notices(quick(window))[0]


def test_an_error_is_marked_while_one_types_and_all_typing_is_one_step(window, document, qtbot):
    document.select(["Unload"])
    box = start_typing(window, "duration")
    type_text("wieght * ", enter=False)
    wait_until(lambda: box.property("variant") == "error")
    type_text("2", enter=False)
    wait_until(lambda: any('Did you mean "weight"' in text for text in notices(quick(window))))
    assert (box.text(), document.undo_stack.count()) == ("wieght * 2", 1)


def test_a_shortcut_or_another_selection_loses_no_typing(window, document):
    document.select(["Unload"])
    box = start_typing(window, "duration")
    type_text("12", enter=False)
    QTest.keyClick(box, Qt.Key.Key_F7)
    assert document.model.by_id["Unload"].duration == 12
    start_typing(window, "name")
    type_text("Empty", enter=False)
    document.select(["Sign"])
    assert [document.model.by_id[name].name for name in ("Unload", "Sign")] == ["Empty", "Sign"]
    assert field(quick(window), "name").text() == "Sign"


def test_undo_after_enter_is_the_models(window, document):
    document.select(["Sign"])
    fill(quick(window), "duration", "9")
    QTest.keyClick(field(quick(window), "duration"), Qt.Key.Key_Z, CONTROL)
    assert document.model.by_id["Sign"].duration == 2
    assert field(quick(window), "duration").text() == "2"


def test_undoing_a_list_item_while_typing_in_it_is_harmless(window, document):
    document.select(["Trucks"])
    press(quick(window), "labels:add")
    type_text("size", enter=False)
    document.undo_stack.undo()
    document.select(["Sign"])
    assert list(document.model.by_id["Trucks"].labels) == ["weight"]


def test_a_name_in_use_is_refused(window, document):
    document.select(["Sign"])
    fill(quick(window), "name", "Forklift")
    assert document.model.by_id["Sign"].name == "Sign"
    assert notices(quick(window)) == ['Resource "Forklift" has this name already.']


def test_renaming_a_label_where_it_is_set_renames_it_everywhere(window, document):
    document.select(["Trucks"])
    fill(quick(window), "labels[1].name", "net mass")
    assert document.model.by_id["Unload"].duration == "[net mass] / 20"


def test_names_functions_and_quoted_names_are_completed(window, document):
    document.select(["Sign"])
    box = start_typing(window, "duration")
    for letters in ("we", " + wai", '"Fo'):
        QTest.keyClicks(box, letters)
        QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Tab)
    QTest.keyClicks(box, ") + triangular(1, ")
    assert box.text() == 'weight + waiting("Forklift") + triangular(1, '
    assert (box.hint, box.unit) == ("mode, max)", "min")


def test_one_click_makes_a_number_a_variable(window, document):
    document.select(["Trucks"])
    start_typing(window, "every")
    button = quick(window).findChild(QAction, "every:variable")
    assert button.isVisible()
    button.trigger()
    assert document.model.by_id["Trucks"].every == "exponential(trucks_every)"
    assert (document.model.variables["trucks_every"], document.undo_stack.count()) == (5, 1)


def test_several_blocks_are_edited_at_once(window, document):
    document.select(["Unload", "Sign", document.model.flows[2].id])
    assert field(quick(window), "duration").placeholderText() == "Different values"
    fill(quick(window), "capacity", "3")
    blocks = [document.model.by_id[name] for name in ("Unload", "Sign")]
    assert [(block.capacity, block.duration) for block in blocks] == [(3, "weight / 20"), (3, 2)]


def test_a_resource_is_made_in_place(window, document):
    document.select(["Sign"])
    press(quick(window), "resources:add")
    pick(quick(window), "resources[1].resource", "+ New")
    assert document.model.by_id["Sign"].resources == (Request(resource=document.model.resources[1].name),)
    assert document.model.resources[1].position is not None


def test_a_source_shows_only_its_kind_of_arrival_and_remembers_the_others(window, document):
    document.select(["Trucks"])
    fill(quick(window), "every", "7")
    pick(quick(window), "kind", "As others finish")
    assert (document.model.by_id["Trucks"].every, field(quick(window), "population").text()) == (None, "5")
    pick(quick(window), "kind", "At intervals")
    assert (document.model.by_id["Trucks"].every, document.model.by_id["Trucks"].population) == (7, None)


def test_several_sort_keys_survive_an_open_bracket(window, document):
    document.select(["Yard"])
    pick(quick(window), "queue", "Several")
    fill(quick(window), "queue[1]", "max(weight")
    fill(quick(window), "queue[1]", "max(weight, 1)")
    pick(quick(window), "queue[2]:direction", "Highest")
    assert document.model.by_id["Yard"].queue == "ORDER BY max(weight, 1), priority DESC"


def test_the_problems_panel_goes_to_the_field_and_mends(window, document):
    document.select(["Sign"])
    fill(quick(window), "duration", "normal(5, 2)")
    document.select([])
    choose(window, "Model", "Check")
    problems = field(window, "problems")
    QTest.mouseClick(
        problems.viewport(), Qt.MouseButton.LeftButton, pos=problems.visualItemRect(problems.topLevelItem(0)).center()
    )
    assert (document.selection, QApplication.focusWidget().objectName()) == (("Sign",), "duration")
    press(problems, "fix")
    assert document.model.by_id["Sign"].duration == "normal(5, 2, 0)"
    assert document.check_now() == []


def test_the_tab_key_follows_the_layout_also_through_rows_added_later(window, document):
    document.select(["Sign"])
    press(quick(window), "resources:add")
    start_typing(window, "capacity")
    visited = []
    for _ in range(5):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        visited.append(QApplication.focusWidget().objectName())
    assert visited == ["resources[1].resource", "resources[1].units", "resources[1]:remove", "resources:add", "queue"]


def test_a_list_that_differs_between_the_selected_blocks_says_so(window, document):
    document.select(["Unload", "Sign"])
    shown = [text.text() for text in quick(window).findChildren(QLabel) if text.isVisible()]
    assert sum(text.startswith("These differ") for text in shown) == 1


def test_a_condition_replaces_the_equal_chances_that_drawn_flows_get(window, document):
    document.edit("Connect", lambda model: connect(model, model.by_id["Unload"], model.by_id["Drive out"]))
    document.select(["Unload"])
    fill(quick(window), "flows[1].when", "weight > 100")
    assert [(flow.when, flow.chance) for flow in document.model.flows_from["Unload"]] == [
        ("weight > 100", None),
        (None, None),
    ]
    assert field(quick(window), "flows[2].when").placeholderText() == "Otherwise"


def test_variables_are_edited_in_the_dock_as_literals(window, document):
    for typed, stored in [
        ("2 h", 120),
        ("fast lane", "fast lane"),
        ("list(1, 'a')", (1, "a")),
        ("uniform(1, 2)", (1, "a")),
    ]:
        fill(quick(window), "variables[1].value", typed)
        assert document.model.variables["max_load"] == stored
    assert "use Assign" in notices(quick(window))[0]


@pytest.mark.parametrize(
    ("answer", "unit", "until", "every"),
    [
        ("Convert", "hours", 8, "exponential(5 min)"),
        ("Keep the numbers", "hours", 480, "exponential(5)"),
        ("Cancel", "minutes", 480, "exponential(5)"),
    ],
)
def test_another_time_unit_offers_to_convert_the_times(window, document, answer, unit, until, every):
    with answering(answer):
        pick(quick(window), "time_unit", "Hours")
    model = document.model
    assert (model.time_unit, model.run.until, model.by_id["Trucks"].every) == (unit, until, every)
    assert field(quick(window), "time_unit").currentText().lower() == unit


def test_typing_goes_on_where_it_stopped_after_a_message_box(window, document):
    document.select(["Sign"])
    box = start_typing(window, "duration")
    type_text("12", enter=False)
    message = QMessageBox(window)
    message.open()
    message.activateWindow()
    wait_until(lambda: not box.hasFocus())
    message.close()
    window.activateWindow()
    wait_until(box.hasFocus)
    type_text("3")
    assert document.model.by_id["Sign"].duration == 123


@pytest.mark.parametrize(("text", "unit"), [("8 h", "min"), ("6 w", "min = 42 days")])
def test_a_long_run_says_how_many_days_it_is(window, text, unit):
    fill(quick(window), "run.until", text)
    assert field(quick(window), "run.until").unit == unit
