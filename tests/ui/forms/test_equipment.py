"""The dialogs for machines and staff: stops, shifts, wages, changeovers and blocking."""

import random

import pytest
from PySide6.QtWidgets import QWidget

from modeler.model.elements.resources import Failure
from modeler.model.elements.schedules import Period, Shift
from modeler.model.storage.reading import from_data
from modeler.ui.forms.editor import is_offered
from modeler.ui.forms.shift_painting import Stretch, between, closed, shifts_of, sums, units_text, week_of
from tests.engine.models import activity, block, model, sink
from tests.ui.driving import choose, click, drag
from tests.ui.filling import close, field, fill, open_dialog, paste, pick, press

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri")
EARLY = {"days": WEEKDAYS, "from": "08:00", "to": "16:00", "units": 2}


def dialog_of(window, element_id, resources=({"name": "Lathe"},), steps=(), **shared):
    shared.setdefault("schedules", [{"name": "Day", "weekly": [EARLY]}])
    blocks = [block("source", "In", every=10), *(steps or [activity("Turn", 5, "Lathe")]), sink()]
    window.document.load(from_data(model(blocks, resources=list(resources), run={"until": 100}, **shared)))
    window.document.select([element_id] if element_id else [])
    return open_dialog(window)


def tabs(form):
    pages = form.form.tabs
    return [pages.tabText(index) for index in range(pages.count()) if pages.isTabVisible(index)]


def offers(form, name):
    return any(is_offered(widget, form) for widget in form.findChildren(QWidget, name))


def entries(form, name):
    return [text for text, _ in field(form, name).entries]


def test_a_resource_offers_what_suits_its_category(window):
    form = dialog_of(window, "Lathe", [{"name": "Lathe", "schedule": "Day"}])
    assert tabs(form) == ["General", "Allocations", "Schedule", "Costs", "Stops", "Looks", "Skills"]
    pick(form, "category", "People")
    assert tabs(form) == ["General", "Allocations", "Shifts", "Costs", "Stops", "Looks", "Skills"]
    assert offers(form, "wage") and offers(form, "overtime_wage") and len(entries(form, "at_shift_end")) == 4
    pick(form, "category", "A machine")
    assert tabs(form) == ["General", "Operating hours", "Costs", "Stops", "Looks", "Skills"]
    assert not offers(form, "overtime_wage") and offers(form, "wage") and len(entries(form, "at_shift_end")) == 2


def test_what_is_set_stays_in_sight_whatever_the_category(window):
    lathe = {"name": "Lathe", "wage": 20, "at_shift_end": "stay"}
    form = dialog_of(window, "Lathe", [lathe])
    pick(form, "category", "A machine")
    assert field(form, "wage").text() == "20"
    assert field(form, "at_shift_end").currentText().startswith("They stay on")


def test_staying_on_brings_its_fields_and_wages_show_the_currency(window):
    form = dialog_of(window, "Lathe", currency="€")
    assert not any(offers(form, name) for name in ("at_shift_end", "overtime_wage", "stay_while", "max_overtime"))
    pick(form, "schedule", "Day")
    assert not offers(form, "max_overtime")
    pick(form, "at_shift_end", "They stay on")
    fill(form, "max_overtime", "90")
    fill(form, "wage", "30")
    assert [field(form, name).unit for name in ("wage", "cost_per_use", "max_overtime")] == ["€ per hour", "€", "min"]
    close(form)
    lathe = window.document.model.by_id["Lathe"]
    assert (lathe.at_shift_end, lathe.max_overtime, lathe.wage) == ("stay", 90, 30)


def test_a_stop_by_count_is_in_pieces_and_only_untouched_times_follow_its_kind(window):
    form = dialog_of(window, "Lathe")
    press(form, "failures:add")
    press(form, "failures[1]:more")
    assert field(form, "failures[1].every").unit == "min" and not offers(form, "failures[1].amount")
    fill(form, "failures[1].repair", "12")
    pick(form, "failures[1].planned", "Planned maintenance")
    assert field(form, "failures[1].every").text() == "7 d"
    pick(form, "failures[1].basis", "Pieces made")
    assert [field(form, f"failures[1].{name}").unit for name in ("every", "first", "repair")] == [
        *["pieces"] * 2,
        "min",
    ]
    fill(form, "failures[1].amount", "25")
    pick(form, "failures[1].in_progress", "Is finished first")
    close(form)
    stop = Failure(every=500, repair=12, basis="count", amount=25, planned=True, in_progress="finish")
    assert window.document.model.by_id["Lathe"].failures == (stop,)


@pytest.mark.parametrize("category", ["people", "machine"])
def test_wrap_up_starts_as_a_stop_after_each_piece_of_work(window, category):
    form = dialog_of(window, "Lathe", [{"name": "Lathe", "category": category}])
    press(form, "failures:add")
    if category == "machine":
        pick(form, "failures[1].planned", "Wrap-up")
    assert field(form, "failures[1].planned").currentText() == "Wrap-up"
    close(form)
    wrap_up = Failure(every=1, repair="2 min", basis="count", wrap_up=True, in_progress="finish")
    assert window.document.model.by_id["Lathe"].failures == (wrap_up,)


CREW = [{"name": "Operator", "category": "people"}, {"name": "Lathe", "category": "machine"}, {"name": "Jig"}]
BOTH = [{"resource": "Operator"}, {"resource": "Lathe"}]


def test_a_new_changeover_sets_up_the_machine_and_offers_the_rest(window):
    steps = [block("acquire", "Get", resources=[{"resource": "Jig"}]), block("activity", "Turn", resources=BOTH)]
    form = dialog_of(window, "Turn", CREW, steps)
    press(form, "setup")
    assert field(form, "setup.on").currentText() == "Lathe"
    assert entries(form, "setup.on") == ["Choose…", "Operator", "Lathe", "Jig (acquired)"]
    fill(form, "capacity", "2")
    assert entries(form, "setup.on")[::4] == ["The activity's places (default)", "The activity's places"]
    pick(form, "setup.on", "The activity's places")
    fill(form, "setup.min_run", "10")
    close(form)
    setup = window.document.model.by_id["Turn"].setup
    assert (setup.on, setup.min_run) == ("places", 10)


def test_a_changeover_of_the_only_resource_names_it(window):
    form = dialog_of(window, "Turn")
    press(form, "setup")
    assert field(form, "setup.on").currentText() == "Lathe (default)"
    press(form, "resources:add")
    assert field(form, "setup.on").currentText() == "Lathe"


def test_a_second_flow_from_an_activity_that_scraps_takes_the_scrapped_outlet(window):
    lathe = {"name": "Lathe", "failures": [{"every": 9, "repair": 1, "in_progress": "scrap"}]}
    close(dialog_of(window, "Turn", [lathe], [activity("Turn", 5, "Lathe"), activity("Pack", 1)]))
    choose(window, "Model", "Draw a flow")
    click(window, "Out")
    flows = window.document.model.flows_from["Turn"]
    assert [(flow.to, flow.outlet) for flow in flows] == [("Pack", "out"), ("Out", "scrapped")]


def test_blocking_says_what_is_kept(window):
    steps = [block("activity", "Turn", resources=BOTH), activity("Pack", 1, "Operator", capacity=1)]
    form = dialog_of(window, "Turn", CREW, steps)
    press(form, "resources[1]:more")
    press(form, "resources[2]:more")
    assert not offers(form, "resources[1].keep_if_blocked")
    press(form, "wait_for_output")
    assert field(form, "wait_for_output:keeps").text().startswith("Meanwhile it keeps Lathe; it frees Operator.")
    shown = [field(form, f"resources[{number}].keep_if_blocked").currentText() for number in (1, 2)]
    assert shown == ["Freed (default)", "Kept (default)"]
    pick(form, "resources[2].keep_if_blocked", "Freed")
    assert entries(form, "resources[2].keep_if_blocked")[0] == "Kept (default)"
    assert field(form, "wait_for_output:keeps").text().startswith("Meanwhile it keeps nothing")
    close(form)
    assert [each.keep_if_blocked for each in window.document.model.by_id["Turn"].resources] == [None, False]


def test_a_shift_is_painted_on_top_of_another_and_lunch_cuts_both(window):
    form = dialog_of(window, "Day")
    grid = field(form, "weekly:grid")

    def paint(first, last):
        drag(grid, *(grid.area(day, int(h * 60), int(h * 60) + 30).center().toPoint() for day, h in (first, last)))

    pick(form, "weekly:drag", "Dragging adds")
    fill(form, "weekly:units", "3")
    press(form, "weekly:handover")
    paint((0, 11), (4, 19.5))
    monday = [(start / 60, end / 60, units_text(on)) for start, end, on in sums(between(grid.stretches, 0, 1440))]
    assert monday == [(8, 11, "2"), (11, 16, "5"), (16, 20, "3")]
    assert field(form, "weekly:total").text().endswith("Open 60 hours a week")
    pick(form, "weekly:drag", "Dragging opens")
    fill(form, "weekly:units", "")
    press(form, "weekly:handover")
    paint((0, 12), (4, 12.5))
    close(form)
    assert window.document.model.schedules[0].weekly == (
        Shift(days=WEEKDAYS, from_="08:00", to="12:00", units=2),
        Shift(days=WEEKDAYS, from_="11:00", to="12:00", units=3, handover=True),
        Shift(days=WEEKDAYS, from_="13:00", to="16:00", units=2),
        Shift(days=WEEKDAYS, from_="13:00", to="20:00", units=3),
    )


@pytest.mark.parametrize(
    "shifts",
    [
        [("mon", "06:00", "14:00", True), ("mon", "14:00", "22:00", True), ("sun", "22:00", "06:00", True)],
        [("mon", "08:00", "16:00", False), ("mon", "08:00", "16:00", False)],
    ],
)
def test_painting_elsewhere_keeps_handovers_and_equal_shifts(shifts):
    weekly = tuple(Shift(days=(day,), from_=start, to=end, handover=new) for day, start, end, new in shifts)
    assert shifts_of(closed(week_of(weekly), 3000, 3060)) == weekly


@pytest.mark.parametrize("seed", range(20))
def test_random_painting_gives_each_hour_the_units_that_were_painted(seed):
    rng, shifts, expected = random.Random(seed), (), [0] * 168
    for _ in range(30):
        midnight, (first, last) = 24 * rng.choice((0, 1, 5, 6)), sorted(rng.sample(range(0, 25, 4), 2))
        start, end, units = midnight + first, midnight + last, rng.choice((0, 1, 1, 2))
        week = week_of(shifts)
        added = Stretch(60 * start, 60 * end, units, rng.random() < 0.2)
        shifts = shifts_of([*week, added] if units else closed(week, 60 * start, 60 * end))
        expected[start:end] = [units and before + units for before in expected[start:end]]
        hours = (between(week_of(shifts), 60 * hour, 60 * hour + 1) for hour in range(168))
        assert [sum(part.units for part in parts) for parts in hours] == expected


def test_a_period_of_the_clock_takes_a_handover(window):
    form = dialog_of(window, "Day", schedules=[{"name": "Day", "periods": [{"from": 0, "to": 60}]}])
    paste(form, "periods", "60\t120\t2\tyes\n120\t180\t1\t", row=1)
    close(form)
    assert window.document.model.schedules[0].periods == (
        Period(from_=0, to=60),
        Period(from_=60, to=120, units=2, handover=True),
        Period(from_=120, to=180, units=1),
    )


def test_a_unit_may_be_left_without_a_skill(window):
    form = dialog_of(window, "Lathe", [{"name": "Lathe", "units": 3}])
    paste(form, "unit_labels", "senior")
    close(form)
    assert window.document.model.by_name["Lathe"].unit_labels["skills"] == ("senior", "", "")
