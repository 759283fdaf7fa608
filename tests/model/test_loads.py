import pytest

from modeler.model.data.loader import load_data
from modeler.model.loads import expected_loads
from modeler.model.storage.reading import from_data
from modeler.ui.canvas import Canvas
from tests.engine.models import activity, block, figures, flow, model, sink
from tests.ui.filling import fill, quick
from tests.ui.running import key, load, wait_until

POOL = {"resources": [{"name": "R", "units": 2}], "run": {"until": 20160}}
SOURCE = block("source", "In", every="exponential(4)", labels={"size": "uniform(1, 3)"})
OFFICE = {"name": "Office", "weekly": [{"days": ["mon", "tue", "wed", "thu", "fri"], "from": "06:00", "to": "22:00"}]}


def shares(data):
    loaded = from_data(data)
    return {name: load.share for name, load in expected_loads(loaded, load_data(loaded)).items()}


KNOWN = {
    "labels": model([SOURCE, activity("A", "exponential(size) * 2 + 30 s", "R"), sink()], **POOL),
    "the same unit again": model(
        [
            SOURCE,
            activity("A", "round(uniform(5, 25)) / 10", {"resource": "R", "as": "unit"}),
            activity("B", "if(chance(0.25), 5, 1)", {"same_as": "unit"}),
            sink(),
        ],
        **POOL,
    ),
    "rework": model(
        [SOURCE, activity("A", "triangular(1, 2, 6)", "R")],
        [sink()],
        flows=[flow("A", "A", chance=1), flow("A", "Out", chance=3)],
        **POOL,
    ),
    "branches that meet again": model(
        [SOURCE, block("decide", "D"), activity("Short", 1), activity("A", 5, "R"), sink()],
        [activity("Long", 2), "A"],
        flows=[flow("D", "Long", when="size > 2")],
        **POOL,
    ),
    "batch and unbatch": model(
        [
            SOURCE,
            activity("Oven", 10, "R", collect={"type": "batch", "size": 5}),
            block("unbatch", "U"),
            activity("A", 2, "R"),
            sink(),
        ],
        **POOL,
    ),
    "split and join": model(
        [SOURCE, block("split", "S"), activity("J", 2, "R", collect={"type": "join"}), sink()],
        [activity("Part", 1, "R"), "J"],
        flows=[flow("S", "Part", count=3)],
        **POOL,
    ),
    "rates and shifts": model(
        [block("source", "In", rates={"period": 720, "counts": [20, 100]}), activity("A", 5, "R"), sink()],
        resources=[{"name": "R", "units": 2, "schedule": "Office"}],
        schedules=[OFFICE],
        run={"until": 100_800},
    ),
}


@pytest.mark.parametrize("name", KNOWN)
def test_the_expected_load_is_what_a_run_measures(name):
    assert shares(KNOWN[name])["R"] == pytest.approx(figures(KNOWN[name], "resources.R.utilization")[0], rel=0.06)


def test_no_load_is_given_where_a_condition_decides():
    data = model([SOURCE, sink()], [activity("A", 1, "R"), "Out"], flows=[flow("In", "A", when="size > 2")], **POOL)
    assert shares(data) == {}


def test_the_mean_of_a_square_is_not_taken_for_the_square_of_the_mean():
    assert shares(model([SOURCE, activity("A", "size * size", "R"), sink()], **POOL)) == {}


def test_a_loop_without_a_way_out_gives_no_load():
    assert shares(model([SOURCE, activity("A", 1, "R"), "A"], **POOL)) == {}


def test_the_canvas_flags_a_capacity_at_100_percent(window):
    window.document.load(from_data(model([SOURCE, activity("A", 4, "R", capacity=1), sink()], **POOL)))
    canvas = window.part(Canvas)
    wait_until(lambda: canvas.badges.get("load"))
    assert {name: badge[:2] for name, badge in canvas.badges["load"].items()} == {
        "A": ("! expected 100%", "error"),
        "R": ("expected 50%", "muted"),
    }


def test_the_expected_load_makes_way_for_a_run_and_returns_with_an_edit_or_a_reset(window):
    load(window, model([SOURCE, activity("A", 4, "R"), sink()], **(POOL | {"run": {"until": 40}})))
    badges = window.part(Canvas).badges
    wait_until(lambda: badges.get("load"))
    key(window, "F4")
    assert badges["load"] == {}
    key(window, "Shift+F5")
    assert badges["load"]["R"].text == "expected 50%"
    key(window, "F6")
    assert badges["load"] == {}
    window.document.select(["A"])
    fill(quick(window), "duration", 2)
    wait_until(lambda: [badge.text for badge in badges["load"].values()] == ["expected 25%"])


def shop(*stops, every=4, schedule=None, **resource):
    """Work of 4 minutes for two units, which is half of their time if they never stop."""
    shifts = {"schedules": [{"name": "S", **schedule}]} if schedule else {}
    pool = {"name": "R", "units": 2, "failures": list(stops), **resource, **({"schedule": "S"} if schedule else {})}
    steps = [SOURCE | {"every": every}, activity("A", 4, "R"), sink()]
    return model(steps, resources=[pool], run=POOL["run"], **shifts)


OVERLAP = {"cycle": 100, "periods": [{"from": 0, "to": 60}, {"from": 20, "to": 80}]}
WEEKLY_OVERLAP = {
    "weekly": [
        {"days": ["mon", "tue", "wed", "thu", "fri", "sat", "sun"], "from": "18:00", "to": "06:00"},
        {"days": ["mon", "tue", "wed", "thu", "fri", "sat", "sun"], "from": "03:00", "to": "15:00", "units": 3},
    ]
}
PLANNED = {"basis": "clock", "planned": True, "every": 100, "repair": 20}
LOADS = {
    "by count": ([{"basis": "count", "every": 5, "repair": 10}], {}, 0.75),
    "by amount": ([{"basis": "count", "every": 20, "amount": "size", "repair": 10}], {}, 0.625),
    "planned": ([PLANNED], {}, 0.625),
    "planned and by use": ([PLANNED, {"every": 40, "repair": 8}], {}, 0.75),
    "people overlap": ([], {"schedule": OVERLAP, "category": "people"}, 0.5 / 1.2),
    "a machine does not double": ([], {"schedule": OVERLAP, "category": "machine"}, 0.625),
    "weekly overlap": ([], {"schedule": WEEKLY_OVERLAP}, 0.4),
}


@pytest.mark.parametrize("name", LOADS)
def test_stops_and_shifts_give_the_share_of_what_a_run_can_do_at_most(name):
    stops, fields, share = LOADS[name]
    assert shares(shop(*stops, **fields)) == {"R": pytest.approx(share, rel=0.002)}
    (most,) = figures(shop(*stops, every=1, **fields), "cases.finished")
    assert 20160 / 4 / most == pytest.approx(share, rel=0.02)


@pytest.mark.parametrize(
    "data",
    [
        shop(PLANNED, schedule=OVERLAP),
        shop(PLANNED | {"first": 15_000}),
        shop({"basis": "count", "every": 5, "amount": "size * size", "repair": 10}),
        shop({"every": 5, "repair": 1, "in_progress": "scrap"}),
        shop(schedule=OVERLAP, at_shift_end="stay"),
    ],
)
def test_no_load_is_given_where_stops_or_overtime_depend_on_the_run(data):
    assert shares(data) == {}


def test_a_source_is_open_once_where_its_periods_overlap():
    data = shop(schedule=OVERLAP, category="machine")
    data["blocks"][0] = data["blocks"][0] | {"schedule": "S"}
    assert shares(data) == {"R": pytest.approx(0.5)}


def test_places_have_no_load_where_an_acquired_unit_can_pause_their_work():
    get, give = block("acquire", "Get", resources=[{"resource": "H"}]), block("release", "Give")
    steps = [SOURCE, get, activity("A", 1, "R", capacity=1), give, activity("B", 1, capacity=1), sink()]
    resources = [{"name": "R"}, {"name": "H", "failures": [{"every": 3, "repair": 3}]}]
    data = model(steps, resources=resources, run=POOL["run"])
    assert shares(data) == {"R": 0.25, "B": 0.25}
    assert figures(data, "resources.R.utilization")[0] == pytest.approx(0.25, rel=0.06)
