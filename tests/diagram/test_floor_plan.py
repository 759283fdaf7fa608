import math
from itertools import combinations

import pytest

from modeler.diagram.floor import edits
from modeler.diagram.floor.plan import Plan
from modeler.model.data.loader import load_data
from modeler.model.storage.reading import from_data
from tests.engine.models import activity, arrivals, block, model, sink


def plan_of(data):
    return Plan(made := from_data(data), load_data(made))


def named(*names):
    return [{"name": name} for name in names]


def test_places_lie_as_far_apart_as_their_table_says():
    true = {"A": (0, 0), "B": (40, 0), "C": (40, 30), "D": (0, 30), "E": (80, 15)}
    rows = [[name, *(math.dist(at, other) for other in true.values())] for name, at in true.items()]
    table = {"name": "Far", "columns": ["from", *true], "rows": rows}
    spots = plan_of(model(places=named(*true), tables=[table], distances="Far")).spots
    for one, other in combinations(true, 2):
        assert math.dist(spots[one], spots[other]) == pytest.approx(math.dist(true[one], true[other]), rel=0.15)


@pytest.mark.parametrize("count", [1, 2, 7, 250])
def test_places_that_nothing_is_known_of_keep_apart(count):
    spots = plan_of(model(places=[{"name": "Fixed", "at": [3, 4]}, *named(*map(str, range(count)))])).spots
    assert spots["Fixed"] == (3, 4) and len(set(spots.values())) == count + 1


def test_conveyors_meet_where_their_flows_do():
    plan = plan_of(
        model(
            [arrivals(0), block("conveyor", "Left"), block("conveyor", "Main"), activity("Pack", 1), sink()],
            [arrivals(0, name="Other"), block("conveyor", "Right"), "Main"],
        )
    )
    left, right, main = (plan.belts[name].points for name in ("Left", "Right", "Main"))
    assert left[-1] == right[-1] == main[0] and main[-1] == plan.spots[plan.stops["Pack"]]
    assert len(set(plan.spots.values())) == 4


def test_settling_moves_nothing_and_changes_no_transport():
    belt, move = block("conveyor", "Belt"), block("transport", "Go", to="B", speed=1)
    plan = plan_of(model([arrivals(0) | {"place": "A"}, belt, move, sink()], places=named("A", "B")))
    assert edits.settled(plan).by_name["Belt"].to is None
    settled = Plan(edits.settled(plan, with_ends=True), plan.data)
    assert settled.belts["Belt"].points == plan.belts["Belt"].points
    assert set(settled.spots.values()) == set(plan.spots.values())


def test_a_trip_takes_each_leg_for_its_own_length():
    places = [{"name": name, "at": [10 * index, 0]} for index, name in enumerate("ABC")]
    plan = plan_of(model(places=places, paths=[{"from": "A", "to": "B", "length": 30}, {"from": "B", "to": "C"}]))
    assert plan.track(("A", "B", "C")).at(0.75) == ((10, 0), False)
    assert plan.track(("C", "B", "A")).at(0.125) == ((15, 0), True)
