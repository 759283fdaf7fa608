import numpy as np
import pytest

from modeler.debugger.goals import ANY_TOKEN, ANYWHERE
from modeler.debugger.model_changes import runs_alike
from modeler.debugger.time_format import read_time
from modeler.debugger.unit_states import Row, row_figures, timeline
from modeler.engine.statistics.unit_states import IDLE, OFF_SHIFT, PROCESSING
from modeler.model.fields import with_value
from modeler.model.model import Model
from modeler.model.storage.reading import from_data
from tests.debugger.sessions import do, dock, open_session, queue, settle
from tests.engine.models import activity, arrivals, block, flow, model, sink


def told(session):
    return str(session.now.recent_steps.records[-1])


def test_each_step_is_told_in_a_sentence():
    session, sentences = open_session(dock()), []
    for _ in range(4):
        do(session, "step")
        sentences.append(told(session))
    assert sentences == [
        "Token 1 is created at Trucks, enters Yard, takes Forklift and starts Unload.",
        "Token 2 is created at Trucks and waits at Drive in.",
        "Token 3 is created at Trucks, enters Yard and waits at Unload.",
        "Token 1 finishes Unload, frees Forklift, leaves Yard and ends at Done; token 3 takes Forklift and starts"
        " Unload; token 2 enters Yard and waits at Unload.",
    ]


def test_steps_by_block_go_back_the_way_they_came():
    session, places = open_session(dock()), []
    do(session, "seek", 5)
    for command in ("step", "step", "step_back"):
        do(session, command, *[ANY_TOKEN] * (command == "step"))
        places.append(session.now.token(1).block.name)
    assert places == ["Drive out", "Note", "Drive out"]
    do(session, "step")
    assert (session.now.time, session.now.token(1)) == (10, None)


def test_a_step_can_wait_for_one_token():
    session = open_session(dock())
    do(session, "seek", 3)
    do(session, "step", 3)
    assert (session.now.time, session.now.token(3).block.name) == (20, "Drive out")


def test_going_back_restores_the_console_and_the_story():
    session = open_session(dock())
    do(session, "run")
    assert [text for _, text in session.now.view.console] == ["200", "50", "150"]
    do(session, "step_back")
    assert [text for _, text in session.now.view.console] == ["200", "50"]
    assert told(session).startswith("Token 3 finishes Unload")


@pytest.mark.parametrize(
    ("breakpoints", "stops"),
    [
        ({"Unload": ""}, [(0, 1), (2, 3), (10, 2)]),
        ({"Trucks": "weight < 100"}, [(2, 3)]),
        ({"Done": "token.age > 15"}, [(20, 3), (30, 2)]),
        ({ANYWHERE: 'content("Yard") = 2'}, [(2, None)]),
    ],
)
def test_breakpoints_stop_a_run_but_not_the_timeline(breakpoints, stops):
    session, found = open_session(dock()), []
    session.set_breakpoints(breakpoints)
    while (stop := do(session, "run")).kind == "breakpoint":
        found.append((session.now.time, stop.token))
    assert found == stops
    assert (do(session, "seek", 25).kind, session.now.time) == ("reached", 25)


def test_the_steps_before_a_breakpoint_are_told_afterwards():
    session = open_session(queue(1, 0.5, 2000))
    session.set_breakpoints({"Out": "token.id = 700"})
    do(session, "run")
    assert not session.now.recent_steps.records
    session.history_replay.ask_for_recent_steps(session.now)
    assert settle(session).kind == "breakpoint"
    assert told(session) == "Token 700 finishes Serve, frees Clerk and ends at Out."


def test_a_condition_that_fails_says_so():
    session = open_session(dock())
    session.set_breakpoints({"Unload": "noted > 1"})
    assert "cannot be worked out" in do(session, "run").text


def test_one_can_step_back_from_an_error():
    session = open_session(model([arrivals(1, 2, size=[1, 0]), activity("Work", "1 / size"), sink()]))
    stop = do(session, "run")
    assert (stop.kind, stop.element_id, stop.token) == ("error", "Work", 2)
    do(session, "step_back")
    assert not session.is_over
    assert do(session, "step") == stop


def test_a_cancelled_replay_leaves_the_run_where_it_was():
    session = open_session(queue(1, 0.5, 2000))
    do(session, "seek", 1500)
    session.step_back()
    session.work(0)
    assert session.is_replaying
    session.pause()
    assert (session.now.time, session.has_work()) == (1500, False)


def test_a_biography_divides_time_as_the_figures_do():
    session = open_session(dock())
    do(session, "run")
    do(session, "follow", 2)
    assert session.history_replay.token_history.stretches(30) == [
        (1, 10, "blocked", "Drive in"),
        (10, 20, "resource_wait", "Unload"),
        (20, 30, "work", "Unload"),
    ]
    assert session.history_replay.token_history.ending == "ended at Done"


def test_a_biography_finds_a_child_of_a_large_split():
    chains = [arrivals(0, 50), block("split", "Cut")], [activity("Work", 3), sink()]
    session = open_session(model(*chains, flows=[flow("Cut", "Work", count=200)]))
    do(session, "run")
    do(session, "follow", 150)
    assert session.history_replay.token_history.stretches(99) == [(0, 3, "work", "Work")]


def test_a_figure_that_is_pinned_late_still_gets_its_past():
    session, path = open_session(dock()), ("resources", "Forklift", "output")
    do(session, "seek", 25)
    do(session, "chart", [path])
    series = session.now.readings.series(path, 25)
    assert dict(zip(series.times, series.values, strict=True)) == {0: 0, 1: 0, 2: 0, 10: 1, 20: 2, 25: 2}


def test_charts_take_no_more_room_in_a_long_run():
    paths = [("resources", "Clerk", "utilization"), ("blocks", "Serve", "content"), ("blocks", "Serve", "staytime")]
    session = open_session(queue("exponential(1)", 0.5, 8000), charted=paths)
    do(session, "run")
    for path in paths:
        times = session.now.readings.series(path, 8000).times
        assert 250 < len(times) < 1100
        assert np.diff(times).max() < 80


def test_a_level_s_histogram_is_by_time():
    session = open_session(dock())
    do(session, "run")
    values, times = session.now.readings.distribution(("zones", "Yard", "content"), 30)
    assert np.bincount(values.astype(int), times).tolist() == pytest.approx([0, 12, 18])


def test_states_of_a_resource():
    data = model(
        [arrivals(0), activity("Work", 2, "Crew"), sink()],
        resources=[{"name": "Crew", "units": 2, "schedule": "Days"}],
        schedules=[{"name": "Days", "cycle": 10, "periods": [{"from": 0, "to": 5}]}],
        run={"until": 10},
    )
    session = open_session(data)
    do(session, "run")
    (pool,) = session.now.view.pools()
    assert row_figures(session.now, Row(pool))["states"]["processing"] == pytest.approx(0.2)
    stripes = timeline(session.now, Row(pool), np.array([1.0, 3.0, 7.0]), 2).stripes
    assert stripes.tolist() == [[PROCESSING, IDLE, OFF_SHIFT], [IDLE, IDLE, OFF_SHIFT]]


def test_the_pace_suits_the_work_and_hurries_through_a_lull():
    session = open_session(model([arrivals(0, 1000), activity("Work", 4), sink()]))
    do(session, "seek", 1)
    assert session.playback_speed.rate(session.now, 1) == pytest.approx(2.5)
    do(session, "seek", 5)
    assert session.playback_speed.rate(session.now, 1) > 300


def test_only_edits_that_matter_put_a_run_out_of_date():
    before = from_data(dock())
    assert runs_alike(before, with_value(before, ("blocks", 2, "position"), (5, 5)))
    assert not runs_alike(before, with_value(before, ("blocks", 2, "duration"), 9))
    assert not runs_alike(before, with_value(before, ("run", "seed"), 2))


@pytest.mark.parametrize(
    ("text", "time"), [("90", 90), (" 2 h", 120), ("2024-01-02 01:30", 1530), ("2024-01-02", 1440)]
)
def test_times_as_people_type_them(text, time):
    assert read_time(Model(), text) == time


@pytest.mark.parametrize("text", ["", "soon", "-3", "2023-01-01", "1e999"])
def test_times_that_are_none(text):
    with pytest.raises(ValueError, match=r"Give a number|before the run|too late"):
        read_time(Model(), text)


def test_the_last_step_of_a_run_is_told_at_its_own_time():
    session = open_session(dock(run={"until": 15}))
    do(session, "run")
    assert (session.now.time, session.now.recent_steps.records[-1].time) == (15, 10)


def test_the_open_cases_are_run_out_beside_the_run_on_show():
    session = open_session(model([arrivals(0), activity("Work", 9), sink()], run={"until": 3}))
    do(session, "run")
    while session.has_work():
        session.work(1)
    assert session.final_results.all_cases.statistics["cases"]["cycle_time"]["mean"] == 9
    assert (session.now.time, session.now.view.live_tokens) == (3, 1)
    do(session, "step_back")
    assert session.final_results is None


def test_a_drain_that_waits_in_vain_is_shown_at_its_last_progress():
    tick = [arrivals(0, name="Tick") | {"counted": False}, activity("Loop", 1), "Loop"]
    steps = [arrivals(0), activity("First", 7.5), activity("Stuck", capacity=0), sink()]
    session = open_session(model(steps, tick, run={"until": 5, "drain": True}))
    assert (do(session, "run").kind, session.now.time, session.length) == ("finished", 7.5, 7.5)
