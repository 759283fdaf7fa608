"""What the debugger shows of stops, changeovers, blocking and overtime."""

import numpy as np
import pytest

from modeler.debugger.default_charts import subjects_for
from modeler.debugger.inspection import part_in_hand
from modeler.debugger.scene import occupancies
from modeler.debugger.unit_states import FORGOTTEN, Row, changes_at, row_figures, rows_of, timeline
from modeler.engine.statistics.unit_states import DOWN, IDLE, OFF_SHIFT, PROCESSING
from modeler.engine.tokens.token import PAUSED
from tests.debugger.sessions import do, open_session
from tests.engine.models import activity, arrivals, block, model, sink

STOP = {"every": 100, "first": 4, "repair": 3}


def lathes(units=2, until=20):
    """Unit 1 works from 0 to 4, is down until 7 and ends token 1 at 9. Unit 2 works from 5 to 7."""
    return model(
        [arrivals(0, 5, work=[6, 2]), activity("Turn", "work", "Lathe"), sink()],
        resources=[{"name": "Lathe", "category": "machine", "units": units, "failures": [STOP], "cost_per_hour": 60}],
        run={"until": until},
        currency="€",
    )


def late_shift(**fields):
    """The shift ends at 10, and the work at 16."""
    return model(
        [arrivals(0, 1), activity("Consult", 8, "Doctor"), sink()],
        resources=[{"name": "Doctor", "schedule": "Day", "at_shift_end": "stay", "wage": 60, **fields}],
        schedules=[{"name": "Day", "cycle": 100, "periods": [{"from": 0, "to": 10}]}],
        run={"until": 20},
    )


def at(data, time):
    do(session := open_session(data), "seek", time)
    return session.now


def test_the_stripes_are_real_units():
    now = at(lathes(), 20)
    pool, first, second = rows_of(now, ["Lathe"])
    times = np.array([1, 4.5, 6, 8, 10])
    expected = [[PROCESSING, DOWN, DOWN, PROCESSING, IDLE], [IDLE, IDLE, PROCESSING, IDLE, IDLE]]
    assert timeline(now, pool, times, 2).stripes.tolist() == expected
    assert changes_at(now, first, times[2:3]) == [(DOWN, 1, "Turn")]
    assert row_figures(now, second)["utilization"] == pytest.approx(2 / 20)


def test_many_units_are_sorted_by_state():
    now = at(lathes(units=8), 20)
    found = timeline(now, rows_of(now, [])[0], np.array([6.0]), 8)
    assert (found.units, found.stripes[:, 0].tolist()) == (0, [PROCESSING, DOWN, *[IDLE] * 6])


def test_changes_that_are_no_longer_kept_are_not_made_up():
    data = lathes(until=3000) | model([block("source", "In", every=2), activity("Turn", 1, "Lathe"), sink()])
    now = at(data, 3000)
    pool, first, _ = rows_of(now, ["Lathe"])
    assert timeline(now, first, np.array([1.0]), 1).stripes.tolist() == [[FORGOTTEN]]
    assert FORGOTTEN not in timeline(now, pool, np.array([1.0]), 2).stripes


def test_units_that_come_with_a_later_shift_have_figures():
    data = lathes() | {"schedules": [{"name": "Late", "periods": [{"from": 10, "to": 20}]}]}
    data["resources"][0]["schedule"] = "Late"
    do(session := open_session(data), "seek", 1)
    assert ("resources", "Lathe", "utilization") in session.now.readings.paths()
    do(session, "seek", 11)
    last = rows_of(session.now, ["Lathe"])[-1]
    assert row_figures(session.now, last)["uses"] == 1
    assert timeline(session.now, last, np.array([5.0, 10.5]), 1).stripes.tolist() == [[OFF_SHIFT, PROCESSING]]


@pytest.mark.parametrize("unit", [None, 0])
def test_overtime_is_marked(unit):
    now = at(late_shift(failures=[{"every": 1000, "repair": 1}]), 20)
    found = timeline(now, Row(now.view.pools()[0], unit), np.array([9.0, 12.0, 17.0]), 1)
    assert found.is_overtime.tolist() == [False, True, False]


def test_cards_say_what_their_units_do():
    assert [at(lathes(1), time).view.gauge("Lathe").text for time in (1, 5, 19)] == ["processing", "down", "idle"]
    several = at(lathes(), 6).view.gauge("Lathe")
    assert (several.text, several.notes) == ("1/2 processing", (("down", "1 down"),))
    late = at(late_shift(), 12).view.gauge("Doctor")
    assert (late.text, late.notes) == ("1/1 busy", (("overtime", "1 on overtime"),))
    assert at(late_shift(), 18).view.gauge("Doctor").text == "off shift"


def test_a_blocked_machine_and_a_changeover_show_on_the_card_and_in_words():
    turn = activity("Turn", 1, "Lathe", wait_for_output=True, setup={"by": 1, "duration": 2})
    steps = [arrivals(0, 0), turn, activity("Pack", 10, capacity=1, queue_limit=0), sink()]
    data = model(steps, resources=[{"name": "Lathe", "category": "machine"}], run={"until": 20})
    assert [at(data, time).view.gauge("Lathe").text for time in (1, 6)] == ["in changeover", "blocked"]
    assert "A changeover at Turn ends" in " ".join(map(str, at(data, 6).recent_steps.records))


def test_a_materials_card_has_its_queue():
    steps = [arrivals(0, 0, 0), activity("Fit", 1, consumes=[{"material": "Bolts"}]), sink()]
    data = model(steps, materials=[{"name": "Bolts", "stock": 1}], run={"until": 5})
    assert at(data, 2).view.gauge("Bolts").waiting == 2


def test_a_paused_token_stays_in_its_activity_and_the_steps_say_why():
    now = at(lathes(), 4.5)
    turn = occupancies(now, ["Turn"], None, [])["Turn"]
    assert ([marker.state for marker in turn.inside], turn.waiting, turn.busy) == ([PAUSED], 0, 1)
    assert part_in_hand(now, now.token(1)) == "resource_wait"
    assert str(now.recent_steps.records[-1]) == "A unit of Lathe breaks down; token 1 is suspended at Turn."
    assert "A unit of Lathe is back in service; token 1 resumes Turn." in map(str, at(lathes(), 8).recent_steps.records)


def test_the_default_charts_of_a_machine_tell_processing_from_busy():
    now = at(lathes(), 1)
    shown = now.view.model
    tiles = [each.paths[0][2:] for each in subjects_for(shown, shown.resources) if each.show == "tile"]
    assert tiles == [("states", "processing"), ("availability",)]
    assert subjects_for(shown, [])[-1].paths == (("costs", "total"),)
