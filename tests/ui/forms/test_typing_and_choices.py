"""The forms for workdays, units as people type them, staying on and the same unit again."""

import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication

from modeler.model.storage.reading import from_data
from tests.engine.models import activity, block, model, sink
from tests.engine.test_business_time import OFFICE
from tests.ui.driving import click, drop, press, type_text
from tests.ui.filling import close, field, fill, notices, open_dialog, pick, quick
from tests.ui.forms.test_dock import start_typing
from tests.ui.running import wait_until


@pytest.fixture
def document(window):
    steps = [block("source", "In", every=60), activity("Check", 5, "Clerk"), activity("Sign", 5, "Clerk"), sink()]
    staff = [{"name": "Clerk", "units": 2, "schedule": "Office"}, {"name": "Boss"}]
    levels = [{"name": "In time", "of": "Out", "within": 10}]
    data = model(steps, resources=staff, schedules=[OFFICE], service_levels=levels, run={"until": 10080})
    window.document.load(from_data(data))
    return window.document


@pytest.mark.parametrize("ending", ["Tab", "Return"])
@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("4 weeks", "4 w"),
        ("5 business days", "5 workdays"),
        ("triangular(10, 15, 30) min", "triangular(10 min, 15 min, 30 min)"),
        ("uniform(1, 2) h", "uniform(1 h, 2 h)"),
        ("exponential(2) w", "exponential(2 w)"),
    ],
)
def test_a_unit_is_not_completed_to_a_function(window, document, typed, stored, ending):
    document.select(["Sign"])
    box = start_typing(window, "duration")
    type_text(typed, enter=False)
    assert not QApplication.activePopupWidget()
    press(ending)
    assert document.model.by_id["Sign"].duration == box.text() == stored


def test_the_run_takes_weeks_and_no_workdays(window, document):
    fill(quick(window), "run.until", "4 weeks")
    fill(quick(window), "run.until", "5 business days")
    assert document.model.run.until == 40320
    assert "Give it in days or weeks" in notices(quick(window))[0]


def test_a_service_level_gets_workdays_in_the_models_settings(window, document):
    form = open_dialog(window)
    fill(form, "service_levels[1].within", "3 business days")
    wait_until(lambda: any("Workdays need a schedule" in text for text in notices(form)))
    pick(form, "service_levels[1].schedule", "Office")
    close(form)
    [level] = document.model.service_levels
    assert (level.within, level.schedule) == ("3 workdays", "Office")


@pytest.mark.parametrize(
    ("element", "name", "typed", "reading", "value"),
    [
        ("Boss", "units", "", "boss_units", 1),
        ("Sign", "duration", "3 workdays", "sign_duration * 1 workday", 3),
    ],
)
def test_a_default_and_workdays_can_become_variables(window, document, element, name, typed, reading, value):
    document.select([element])
    fill(quick(window), name, typed)
    button = field(quick(window), name).findChild(QAction, f"{name}:variable")
    assert button.isVisible()
    button.trigger()
    assert (getattr(document.model.by_id[element], name), [*document.model.variables.values()]) == (reading, [value])


def test_staying_for_the_last_case_is_one_choice_that_leaves_nothing_behind(window, document):
    def after(choice):
        pick(quick(window), "at_shift_end", choice)
        assert field(quick(window), "at_shift_end").currentText().startswith(choice)
        return document.model.by_id["Clerk"].at_shift_end, document.model.by_id["Clerk"].stay_while

    document.select(["Clerk"])
    for other, ending in (("They stay on", "stay"), ("Work in hand is finished", "finish")):
        assert after("Stay until the last case") == ("stay", "cases_under_way() > 0")
        assert after(other) == (ending, None)
    assert document.undo_stack.count() == 4


@pytest.mark.parametrize("instead", ["Clerk", "Boss"])
def test_the_same_unit_is_one_choice_that_can_be_taken_back(window, document, instead):
    name, same = "resources[1].resource", "The same Clerk as at Check"
    document.select(["Check"])
    assert not any("same" in text for text, _ in field(quick(window), name).entries)
    document.select(["Sign"])
    pick(quick(window), name, same)
    [first], [second] = (document.model.by_id[step].resources for step in ("Check", "Sign"))
    assert (first.as_, second.same_as, document.undo_stack.count()) == ("clerk", "clerk", 1)
    assert field(quick(window), name).currentText() == same
    pick(quick(window), name, instead)
    [second] = document.model.by_id["Sign"].resources
    assert (second.resource, second.same_as) == (instead, None)


@pytest.mark.parametrize(("kind", "name"), [("Activity", "duration"), ("People", "units"), ("Source", "every")])
def test_tab_goes_from_a_new_name_to_the_first_typed_field(window, kind, name):
    drop(window, kind, (200, 200))
    if kind != "Source":
        press("F2")
    type_text("Own name", enter=False)
    press("Tab")
    type_text("7")
    assert getattr(window.document.model.by_name["Own name"], name) == 7


def test_tab_stays_in_a_name_that_is_taken(window, document):
    click(window, "Sign")
    press("F2")
    editor = QApplication.focusWidget()
    type_text("Check", enter=False)
    press("Tab")
    assert (QApplication.focusWidget(), document.undo_stack.count()) == (editor, 0)
