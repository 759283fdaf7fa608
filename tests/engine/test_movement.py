"""Places, units that travel and the Transport block, against timelines worked out by hand."""

import pytest

from modeler.engine.errors import RunError
from modeler.engine.reporting.wait_reasons import why_waiting
from tests.engine.models import activity, arrivals, block, end_times, ends, figures, flow, model, results, sink, start

PLACES = [{"name": "A", "at": [0, 0]}, {"name": "B", "at": [30, 40]}, {"name": "C", "at": [30, 0]}]
"""From A it is 50 to B and 30 to C, and from C 40 to B."""


def floor(*chains, **fields):
    return model(*chains, **{"places": PLACES, **fields})


def at(place, *times, **labels):
    return arrivals(*times, **labels) | {"place": place}


def walker(name="Nurse", home="A", **fields):
    return {"name": name, "speed": 10, "home": home, **fields}


def carry(to="B", by="Cart", name="Carry", **fields):
    return block("transport", name, to=to, by=by, **fields)


def walk(to, name="Walk"):
    return block("transport", name, to=to, speed=10)


def reason(data, number, time):
    with start(data) as simulation:
        simulation.advance(until=time)
        paused = simulation.paused()
        return str(why_waiting(paused, next(token for token in paused.tokens if token.id == number)))


def test_a_carrier_comes_loads_goes_and_unloads():
    data = floor([at("A", 0), carry(load=1, unload=2), sink()], resources=[walker("Cart", "C")])
    assert end_times(data) == [11]
    paths = ("cases.resource_wait.mean", "cases.work.mean", "blocks.Carry.wait.mean", "blocks.Carry.distance")
    assert figures(data, *paths, "resources.Cart.distance") == [3, 8, 3, 50, 80]
    for owner in ("resources.Cart", "resources.Cart.units.1"):
        states = figures(data, f"{owner}.states.travelling_empty", f"{owner}.states.travelling_loaded")
        assert states == pytest.approx([3 / 11, 8 / 11])


@pytest.mark.parametrize(
    ("fields", "time"),
    [
        ({}, 5),
        ({"paths": [{"from": "A", "to": "C"}, {"from": "B", "to": "C"}]}, 7),
        ({"paths": [{"from": "A", "to": "C"}, {"from": "C", "to": "B"}, {"from": "A", "to": "B", "length": 90}]}, 7),
        ({"paths": [{"from": "B", "to": "A", "one_way": True}, {"from": "A", "to": "B", "length": 60}]}, 6),
        (
            {
                "distances": "T",
                "tables": [{"name": "T", "columns": ["", "A", "B"], "rows": [["A", 0, 20], ["B", 9, 0]]}],
            },
            2,
        ),
        ({"distances": "T", "tables": [{"name": "T", "columns": ["", "A"], "rows": [["B", 9]]}]}, 5),
    ],
)
def test_the_table_goes_before_paths_and_paths_before_the_straight_line(fields, time):
    assert end_times(floor([at("A", 0), walk("B"), sink()], **fields)) == [time]


def test_the_nearest_unit_is_taken_and_stays_where_it_was():
    source = arrivals(0, 10, place=["A", "B"], goal=["B", "A"])
    data = floor([source, carry("goal"), sink()], resources=[walker("Cart", units=2)])
    assert end_times(data) == [5, 15]
    assert figures(data, "resources.Cart.units.1.uses", "resources.Cart.units.2.uses") == [2, 0]


def test_work_starts_when_the_last_unit_has_come():
    treat = activity("Treat", 4, "Nurse", "Doctor", "Room", place="B", max_wait=1)
    staff = [walker(), walker("Doctor", "C"), {"name": "Room"}]
    data = floor([at("A", 0), treat, sink()], [sink("Gone")], flows=[flow("Treat", "Gone", "timeout")], resources=staff)
    assert ends(data) == [[1, "Out", 9]]
    states = (
        "Doctor.states.travelling_empty",
        "Doctor.states.waiting",
        "Doctor.units.1.states.waiting",
        "Room.states.waiting",
    )
    assert figures(data, *(f"resources.{each}" for each in states)) == pytest.approx([4 / 9, 1 / 9, 1 / 9, 5 / 9])
    assert reason(data, 1, 2) == "it waits at B for Doctor from C and Nurse from A, due at 5"


def test_a_token_whose_unit_is_on_the_way_takes_no_place_in_a_limited_queue():
    treat = activity("Treat", 4, "Nurse", place="B", queue_limit=1)
    data = floor(
        [at("A", 0, 1, 2), treat, sink()], [sink("Gone")], flows=[flow("Treat", "Gone", "full")], resources=[walker()]
    )
    assert ends(data) == [[1, "Out", 9], [2, "Out", 13], [3, "Gone", 2]]


def test_an_acquired_unit_carries_its_holder_and_is_kept():
    take = block("acquire", "Take", place="C", resources=[{"resource": "Cart"}])
    steps = [at("A", 0, 0), take, carry(), activity("Work", 2), block("release", "Free"), sink()]
    assert end_times(floor(steps, resources=[walker("Cart")])) == [3 + 4 + 2, 9 + 4 + 4 + 2]


def test_an_acquired_unit_walks_with_a_token_that_goes_on_its_own():
    take = block("acquire", "Take", place="A", resources=[{"resource": "Nurse"}])
    steps = [at("A", 0), take, walk("B"), activity("Work", 2, place="B"), block("release", "Free"), sink()]
    assert figures(floor(steps, resources=[walker()]), "cases.cycle_time.mean", "resources.Nurse.distance") == [7, 50]


def test_the_members_of_a_batch_move_with_it():
    pack = activity("Pack", collect={"type": "batch", "size": 2})
    steps = [at("A", 0, 0), pack, walk("B"), block("unbatch", "Unpack"), walk("C", "On"), sink()]
    assert end_times(floor(steps)) == [9, 9]


def test_a_unit_finishes_its_trip_when_the_token_leaves():
    treat = activity("Treat", 1, "Nurse", place="spot", deadline="limit")
    source = arrivals(0, 3, spot=["B", "C"], limit=[2, 99])
    data = floor(
        [source, treat, sink()], [sink("Gone")], flows=[flow("Treat", "Gone", "expired")], resources=[walker()]
    )
    assert ends(data) == [[1, "Gone", 2], [2, "Out", 5 + 4 + 1]]


def test_a_ride_is_finished_past_the_end_of_the_shift():
    shifts = [{"name": "Day", "cycle": 100, "periods": [{"from": 0, "to": 4}]}]
    data = floor([at("A", 0, 0), carry(), sink()], resources=[walker("Cart", schedule="Day")], schedules=shifts)
    with start(data) as simulation:
        simulation.advance(until=50)
        assert simulation.results().statistics["resources"]["Cart"]["overtime"] == 1
    assert end_times(data)[0] == 5


def test_travel_wears_a_unit_and_its_repairer_comes_to_where_it_stops():
    stop = {"every": 4, "repair": 2, "resources": [{"resource": "Fitter"}]}
    data = floor(
        [at("A", 0), carry(), carry("C", name="On"), sink()],
        resources=[walker("Cart", failures=[stop]), walker("Fitter", "C")],
    )
    assert end_times(data) == [5 + 4 + 2 + 4]


def test_a_setter_walks_to_the_changeover_and_a_fitter_to_the_machine():
    setup = {"by": 1, "duration": 2, "resources": [{"resource": "Fitter"}]}
    press = {
        "name": "Press",
        "home": "B",
        "failures": [{"every": 3, "repair": 1, "resources": [{"resource": "Mender"}]}],
    }
    steps = [at("A", 0), activity("Stamp", 2, "Press", place="B", setup=setup), sink()]
    data = floor(steps, resources=[press, walker("Fitter"), walker("Mender", "C")])
    assert end_times(data) == [5 + 2 + 1 + (4 + 1) + 1]


def test_a_preempting_token_waits_for_the_trip_to_end_and_the_victim_for_the_way_back():
    source = arrivals(0, 1, spot=["B", "C"], priority=[0, 1], preempt=[0, 1])
    data = floor([source, activity("Treat", 2, "Nurse", place="spot"), sink()], resources=[walker()])
    assert end_times(data) == [11 + 4 + 2, 5 + 4 + 2]


def test_each_copy_has_its_own_carrier_and_places_keep_their_names():
    inner = [block("process_start", "Begin"), carry(name="B"), block("process_end", "End")]
    data = floor(
        [at("A", 0, 0), block("subprocess", "Call", process="Cell"), sink()],
        [each | {"page": "Cell"} for each in inner],
        processes=[{"name": "Cell", "copies": 2}],
        resources=[walker("Cart", "C", page="Cell")],
    )
    assert figures(data, "cases.cycle_time.max", "resources.Cart.distance") == [8, 160]


def test_rows_of_a_table_give_homes_and_speeds():
    table = {"name": "Fleet", "columns": ["name", "base", "pace"], "rows": [["Slow", "C", 5], ["Quick", "A", 25]]}
    carts = {"name": "Carts", "for_each": "Fleet", "home": "row.base", "speed": "row.pace"}
    data = floor([at("A", 0, 0, cart=["Slow", "Quick"]), carry(by="cart"), sink()], resources=[carts], tables=[table])
    assert end_times(data) == [16, 2]


def test_units_can_have_homes_and_speeds_of_their_own():
    cart = walker("Cart", "unit.base", units=2, speed="unit.pace", unit_labels={"base": ["B", "C"], "pace": [1, 5]})
    assert end_times(floor([at("A", 0), carry(), sink()], resources=[cart])) == [16]


def test_distance_starts_again_after_the_warm_up():
    data = floor([at("A", 0, 20), carry(), sink()], resources=[walker("Cart")], run={"warmup": 10, "until": 40})
    assert figures(data, "resources.Cart.distance") == [100]


@pytest.mark.parametrize(
    ("steps", "fields", "message"),
    [
        ([arrivals(0, place=["A"], goal=["Z"]), walk("goal")], {}, 'the text "Z", which is not the name of a place'),
        (
            [arrivals(0, place=["A"], goal=["B"]), walk("goal")],
            {"paths": [{"from": "B", "to": "A", "one_way": True}]},
            'no way from "A" to "B": the paths lead only the other way',
        ),
        ([at("A", 0, pace=[0]), walk("B") | {"speed": "pace"}], {}, "It gives 0, and a speed must be above 0"),
    ],
)
def test_what_only_a_run_can_tell_is_an_error_that_names_the_block(steps, fields, message):
    with pytest.raises(RunError, match=f"Walk.*{message}"):
        results(floor([*steps, sink()], **fields))


def test_the_view_tells_where_units_are_and_which_paths_they_took():
    paths = [{"from": "A", "to": "C"}, {"from": "C", "to": "B"}]
    with start(floor([at("A", 0), carry(load=1), sink()], resources=[walker("Cart", "C")], paths=paths)) as simulation:
        movement = simulation.view.movement
        simulation.advance(until=1)
        assert [(unit.trip, unit.is_loaded) for unit in movement.units()] == [((("C", "A"), 0, 3), False)]
        simulation.advance(until=5)
        assert [(unit.trip, unit.is_loaded) for unit in movement.units()] == [((("A", "C", "B"), 4, 11), True)]
        simulation.finish()
        assert [(unit.place, unit.trip) for unit in movement.units()] == [("B", None)]
        assert movement.traffic()["Cart"] == {("C", "A"): 1, ("A", "C"): 1, ("C", "B"): 1}


TEAM = {"name": "Team", "units": 3, "unit_labels": {"level": [2, 1, 3], "skills": [["weld", "paint"], "paint", "saw"]}}


def uses(data):
    return figures(data, *(f"resources.Team.units.{number}.uses" for number in (1, 2, 3)))


def team_work(*requests, times=(0, 10, 20, 30), **labels):
    needs = ({"resource": "Team", **request} for request in requests)
    return model([arrivals(*times, **labels), activity("Work", 5, *needs), sink()], resources=[TEAM])


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ({"order_by": "ORDER BY unit.uses"}, [2, 1, 1]),
        ({"order_by": "fifo"}, [2, 1, 1]),
        ({"order_by": "lifo"}, [4, 0, 0]),
        ({"order_by": "ORDER BY unit.level DESC"}, [0, 0, 4]),
        ({"where": "unit.level < 3", "order_by": "ORDER BY unit.uses"}, [2, 2, 0]),
        ({"where": 'contains(unit.skills, "saw")'}, [0, 0, 4]),
    ],
)
def test_units_are_chosen_without_any_travel(rule, expected):
    assert uses(team_work(rule)) == expected


def test_a_token_that_needs_a_busy_skill_is_passed_by_one_that_does_not():
    data = team_work({"where": "contains(unit.skills, job)"}, times=(0, 1, 2), job=["weld", "weld", "paint"])
    assert end_times(data) == [5, 10, 7]
    assert reason(data, 2, 3) == "needs 1 Team for which contains(unit.skills, job), 0 of 1 such free; held by token 1"


def test_two_skills_of_one_request_go_to_different_units():
    data = team_work({"where": 'contains(unit.skills, "paint")'}, {"where": 'contains(unit.skills, "weld")'}, times=[0])
    assert uses(data) == [1, 1, 0]


def test_preemption_takes_the_unit_with_the_skill():
    labels = {"job": ["weld", "paint", "weld"], "priority": [1, 0, 2], "preempt": [0, 0, 1]}
    assert end_times(team_work({"where": "contains(unit.skills, job)"}, times=(0, 0, 1), **labels)) == [10, 5, 6]


def test_a_skill_that_nobody_has_is_reported():
    warnings = results(team_work({"where": "contains(unit.skills, job)"}, times=[0], job=["sew"])).warnings
    assert "needs 1 Team for which contains(unit.skills, job), and there is none" in "".join(warnings)


def test_waiting_for_a_skill_that_is_off_shift_is_inactive():
    data = team_work({"where": "unit.level = 3"}, times=[0]) | {"resources": [TEAM | {"schedule": "Rota"}]}
    periods = [{"from": 0, "to": 10, "units": 2}, {"from": 10, "to": 20, "units": 3}]
    assert figures(data | {"schedules": [{"name": "Rota", "periods": periods}]}, "cases.inactive.mean") == [10]


def surgery(**fields):
    """Each doctor fetches a patient from A, and they go to the doctor's own room."""
    call = block("acquire", "Call", place="A", resources=[{"resource": "Doctor", "as": "doctor"}])
    steps = [call, walk("doctor.room"), activity("See", "10 * doctor.number"), block("release", "Done")]
    doctors = walker("Doctor", "unit.room", units=2, unit_labels={"room": ["C", "B"]})
    return floor([at("A", 0, 0), *steps, sink()], resources=[doctors], **fields)


def test_a_token_reads_the_labels_and_the_number_of_a_unit_that_it_remembers():
    assert end_times(surgery()) == [3 + 3 + 10, 5 + 5 + 20]


def test_a_service_level_at_an_acquire_block_counts_the_walk():
    level = {"name": "Called", "of": "Call", "within": 4}
    assert figures(surgery(service_levels=[level]), "service_levels.Called") == [
        {"count": 2, "within": 1, "share": 0.5}
    ]
    cut_short = surgery(service_levels=[level], run={"until": 4.5})
    assert figures(cut_short, "service_levels.Called.share") == [0.5]


def test_the_members_of_a_batch_remember_its_unit():
    fire = activity("Fire", 5, {"resource": "Oven", "as": "oven"}, collect={"type": "batch", "size": 2})
    steps = [fire, block("unbatch", "Split"), activity("Cool", "oven.number")]
    assert end_times(model([arrivals(0, 0, 0, 0), *steps, sink()], resources=[{"name": "Oven", "units": 2}])) == [
        6,
        6,
        7,
        7,
    ]


def test_reading_a_unit_before_it_is_remembered_names_the_block():
    steps = [activity("Early", "oven.number"), activity("Fire", 5, {"resource": "Oven", "as": "oven"})]
    with pytest.raises(RunError, match=r'"Early".*no unit as "oven"'):
        results(model([arrivals(0), *steps, sink()], resources=[{"name": "Oven"}]))
