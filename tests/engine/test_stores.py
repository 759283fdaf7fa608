"""Stores, pulls and drops, and batches that refuse tokens."""

import random
from pathlib import Path

import pytest
from msgspec.structs import replace

from modeler.analysis.results.bottleneck import longest_collection
from modeler.analysis.results.key_figures import key_figures
from modeler.engine.blocks.stores.selection import Selection
from modeler.engine.errors import RunError
from modeler.engine.reporting.wait_reasons import why_waiting
from modeler.engine.simulation import IS_COMPILED, Simulation
from modeler.model.fields import Pairs
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import load
from tests.engine.models import activity, arrivals, block, end_times, ends, figures, flow, model, results, sink, start

EXAMPLES = Path(__file__).parents[2] / "resources" / "examples"
SHELF = block("store", "Shelf")


def pull(name="Pick", from_="Shelf", **fields):
    return block("pull", name, from_=from_, **fields)


def shop(parts, orders, store=SHELF, **fields):
    """Parts lie on a shelf, and orders pull them. The ends are those of the parts that are released."""
    return model([parts, store, sink("Used")], [orders, pull(then="release", **fields), sink()])


def used(data):
    return [[case, time] for case, place, time in ends(data) if place == "Used"]


def parts(*times, **labels):
    return arrivals(*times, name="Parts", **labels)


def test_an_order_takes_the_first_part_of_its_colour_and_carries_it_to_the_sink():
    data = model(
        [parts(0, 1, 2, colour=["red", "blue", "red"]), SHELF],
        [
            arrivals(5, 6, 7, colour=["blue", "red", "green"]),
            pull(where="colour = puller.colour"),
            activity("A", 1),
            sink(),
        ],
    )
    assert ends(data) == [[1, "Out", 7], [2, "Out", 6], [4, "Out", 6], [5, "Out", 7]]
    paths = ("blocks.Shelf.staytime.mean", "blocks.Pick.pulled.mean", "cases.blocked.max", "cases.work.mean")
    assert figures(data, *paths) == [5, 1, 6, 1]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, [[1, 2]]),
        ({"max": 3}, [[1, 4], [2, 4], [4, 4]]),
        ({"max": 3, "min": 1}, [[1, 2], [2, 2]]),
        ({"all": True}, [[1, 2], [2, 2]]),
        ({"all": True, "min": 3}, [[1, 4], [2, 4], [4, 4]]),
        ({"where": "w = 7", "min": 0}, []),
        ({"max": 0}, []),
        ({"order_by": "lifo"}, [[2, 2]]),
        ({"order_by": "ORDER BY w DESC"}, [[2, 2]]),
        ({"order_by": "ORDER BY abs(w - puller.w)"}, [[2, 2]]),
        ({"where": "w > 5 AND w < puller.w"}, [[4, 4]]),
        ({"where": "w >= puller.w"}, [[2, 2]]),
    ],
)
def test_how_many_and_which(fields, expected):
    assert used(shop(parts(0, 1, 4, w=[5, 9, 7]), arrivals(2, w=[9]), **fields)) == expected


def test_a_puller_that_can_be_served_passes_one_that_cannot():
    assert ends(shop(parts(3), arrivals(0, 1, n=[2, 1]), max="n")) == [[2, "Out", 3], [3, "Used", 3]]


@pytest.mark.parametrize(("priorities", "served"), [([0, 0], 1), ([0, 1], 2)])
def test_pullers_of_different_blocks_go_by_priority_and_then_by_arrival(priorities, served):
    first, second = (arrivals(at, name=f"In {at}", priority=[priorities[at]]) for at in (0, 1))
    data = model([second, pull("B"), sink()], [first, pull("A"), "Out"], [parts(5), SHELF])
    assert ends(data) == [[served, "Out", 5], [3, "Out", 5]]


def test_a_waiting_puller_follows_a_variable_and_a_label_that_another_token_sets():
    data = shop(parts(0, 0, w=[1, 2]), arrivals(1, 1), where="w = wanted")
    change = [arrivals(5, name="Change"), block("assign", "Ask", set={"wanted": 2}), activity("Later", 2)]
    change += [block("assign", "Paint", for_='tokens_at("Shelf")', set={"w": 2}), "Out"]
    more = model(change)
    data |= {"blocks": data["blocks"] + more["blocks"], "flows": data["flows"] + more["flows"]}
    assert used(data | {"variables": {"wanted": 0}}) == [[1, 7], [2, 5]]


def test_indexing_a_store_never_changes_what_is_taken():
    chance = random.Random(1)
    values = [0, 0.1, 0.1 + 0.2, 0.3, 1, 2, -1, 1e13, 2e13]
    stock = parts(*range(150), w=chance.choices(values, k=150), c=chance.choices(["a", "b", 1], k=150))
    orders = arrivals(*range(100, 190), w=chance.choices(values, k=90), c=chance.choices(["a", "b", 1], k=90))
    for test in ("w < puller.w", "w >= puller.w AND c = puller.c", "puller.w = w", "w > 0.3 AND w <= puller.w"):
        for order in ({}, {"order_by": "ORDER BY w DESC"}):
            indexed, scanned = (ends(shop(stock, orders, where=each, **order)) for each in (test, f"({test}) OR false"))
            assert indexed == scanned and len(indexed) > 40


@pytest.mark.skipif(IS_COMPILED, reason="compiled methods cannot be counted")
@pytest.mark.parametrize("where", ["w = puller.w", "w >= puller.w", "w > puller.w - 1 AND w <= puller.w"])
def test_a_store_is_not_scanned(where, monkeypatch):
    tested, allows = [], Selection.allows
    monkeypatch.setattr(Selection, "allows", lambda self, token: tested.append(token.id) or allows(self, token))
    assert used(shop(parts(*[0] * 500, w=list(range(500))), arrivals(1, w=[499]), where=where)) == [[500, 1]]
    assert set(tested) == {500}


def test_a_token_that_is_called_from_a_queue_has_waited_and_is_not_lost():
    data = model(
        [arrivals(0, 1, 2), activity("A", 10, "R"), sink()],
        [arrivals(3, name="Open"), pull(from_="A", order_by="lifo", then="release"), "Out"],
        [sink("Moved")],
        flows=[flow("A", "Moved", "timeout")],
        resources=[{"name": "R"}],
    )
    assert ends(data) == [[1, "Out", 10], [2, "Out", 20], [3, "Moved", 3], [4, "Out", 3]]
    found = results(data).statistics
    assert (found["blocks"]["A"]["wait"]["count"], found["blocks"]["A"]["wait"]["mean"]) == (3, pytest.approx(10 / 3))
    assert "lost" not in found["cases"]


def test_a_queue_is_taken_in_its_own_order_and_work_in_hand_is_left():
    line = [arrivals(0, 1, 2, 3, w=[0, 5, 3, 4]), activity("A", 10, capacity=1, queue="ORDER BY w"), sink()]
    data = model(line, [arrivals(5, name="Van"), pull(from_="A", max=2), sink("Away")])
    assert [case for case, place, _ in ends(data) if place == "Away"] == [3, 4, 5]


def test_a_computed_name_chooses_the_store_and_a_wrong_one_names_the_nearest():
    def data(name):
        stores = [parts(0), SHELF], [arrivals(0, name="Tools"), block("store", "Rack")]
        return model(*stores, [arrivals(1, place=[name]), pull(from_="place"), sink()])

    assert ends(data("Rack")) == [[2, "Out", 1], [3, "Out", 1]]
    with pytest.raises(RunError, match=r'"Rak".*Did you mean "Rack"'):
        ends(data("Rak"))


def bus(*ride, people=None, **fields):
    return model(
        [people or arrivals(0, 1, 2, name="People", stop=[1, 2, 1]), SHELF],
        [arrivals(5, name="Bus", stop=[1]), pull(all=True, as_="riders"), *ride, sink()],
        [sink("Home")],
        flows=[flow("Set down", "Home", "dropped")],
        **fields,
    )


DROP = block("drop", "Set down", where="stop = puller.stop")


def test_a_drop_sets_down_those_that_match_and_the_rest_end_with_the_carrier():
    data = bus(activity("Drive", 10), DROP, activity("Drive on", "count(riders)"))
    assert ends(data) == [[1, "Home", 15], [2, "Out", 18], [3, "Home", 15], [4, "Out", 18]]


def test_a_token_is_dropped_back_into_its_own_process_instance():
    data = model(
        [arrivals(0), block("split", "Both"), SHELF],
        ["Both", activity("Papers", 1), activity("Join", collect={"type": "join", "by": "parallel"}), sink("Home")],
        [arrivals(5, name="Bus"), pull(), activity("Drive", 2), block("drop", "Set down"), sink()],
        flows=[flow("Set down", "Join", "dropped")],
    )
    assert ends(data) == [[1, "Home", 7], [2, "Out", 7]]


def test_a_drop_shares_the_cost_of_a_batch_and_an_emptied_batch_ends_at_unbatch():
    oven = activity("Oven", 1, cost=9, collect={"type": "batch", "size": 3})
    data = model(
        [arrivals(0, 0, 0, w=[1, 2, 1]), oven, block("drop", "One", where="w = 2"), block("drop", "Rest")],
        ["Rest", block("unbatch", "Open"), sink("Never")],
        [sink()],
        flows=[flow("One", "Out", "dropped"), flow("Rest", "Out", "dropped")],
    )
    assert figures(data, "cases.cost.min", "cases.cost.max", "cases.finished", "blocks.Never.input") == [3, 3, 3, 0]


def test_the_wait_of_a_puller_and_of_stock_is_explained():
    data = shop(parts(0, colour=["red"]), arrivals(1, colour=["red"]), where="colour = puller.colour", max=2)
    with start(data) as simulation:
        simulation.finish()
        paused = simulation.paused()
        assert sorted(str(why_waiting(paused, token)) for token in paused.tokens) == [
            "it lies in Shelf until Pick takes it",
            "wants 2 with colour = red; Shelf has 1",
        ]
        assert [text.partition(" can never")[0] for text in simulation.warnings()] == ['1 token at "Pick"']


@pytest.mark.parametrize("drain", [False, True])
def test_stock_is_not_stuck_nor_growing_and_keeps_no_run_going(drain):
    data = model(
        [block("source", "Parts", every=1), block("store", "Shelf", max_wait=1000)],
        [block("source", "Orders", every=30), pull(), activity("Pack", 15), sink()],
        [sink("Spoilt")],
        flows=[flow("Shelf", "Spoilt", "timeout")],
        run={"until": 100, "drain": drain},
    )
    found = results(data)
    assert (found.warnings, found.end_time, found.all_cases.unfinished) == ([], 105 if drain else 100, 0)
    assert found.all_cases.statistics["cases"]["cycle_time"]["count"] in range(6, 11)


def test_those_who_wait_for_a_shuttle_are_run_out_and_the_shuttle_is_not():
    def data(**shuttle):
        loop = [pull(), activity("Drive", 10), block("drop", "Set down"), activity("Return", 10), "Pick"]
        return model(
            [arrivals(0, 1, 2), SHELF],
            [block("source", "Shuttle", population=1, **shuttle), *loop],
            [sink()],
            flows=[flow("Set down", "Out", "dropped")],
            run={"until": 15},
        )

    found = results(data(counted=False))
    cycle_time = found.all_cases.statistics["cases"]["cycle_time"]
    assert (found.warnings, cycle_time["count"], cycle_time["max"]) == ([], 3, 48)
    assert results(data()).all_cases.unfinished == 0


ONE_TEST_LOT = "NOT test OR count(filter(taken, test)) = 0"


@pytest.mark.parametrize(
    ("collect", "expected"),
    [
        ({"size": 2}, [3, 4, 3, 4]),
        ({"size": 2, "type": "group"}, [3, 4, 3, 4]),
        ({"size": 3, "max_wait": 10}, [4, 12, 4, 4]),
        ({"size": 4, "max_wait": 10}, [11, 12, 11, 11]),
        ({"size": 4, "amount": 2, "min_size": 3}, [3, 4, 3, 4]),
    ],
)
def test_a_refused_token_waits_for_a_later_batch(collect, expected):
    oven = activity("Oven", 1, collect={"type": "batch", "accept": ONE_TEST_LOT, **collect})
    assert end_times(model([arrivals(0, 1, 2, 3, test=[1, 1, 0, 0]), oven, sink()])) == expected


@pytest.mark.parametrize("kind", ["batch", "group"])
def test_a_first_token_that_goes_with_nobody_holds_no_others_up(kind):
    alike = "count(filter(taken, test)) = if(test, count(taken), 0)"
    oven = activity("Oven", 1, collect={"type": kind, "size": 2, "accept": alike})
    assert end_times(model([arrivals(0, 1, 2, 9, test=[1, 0, 0, 1]), oven, sink()])) == [10, 3, 3, 10]


def test_a_short_batch_that_waits_for_its_resource_refuses_too():
    oven = activity("Oven", 5, "R", collect={"type": "batch", "size": 3, "min_size": 1, "accept": ONE_TEST_LOT})
    data = model([arrivals(0, 1, 2, 3, test=[0, 1, 1, 0]), oven, sink()], resources=[{"name": "R"}])
    assert end_times(data) == [5, 10, 15, 15]


def example(name, until, **variables):
    saved = load(EXAMPLES / f"{name}.pflow")
    changed = replace(saved, variables=Pairs({**saved.variables, **variables}), run=replace(saved.run, until=until))
    with Simulation(take_snapshot(changed, EXAMPLES)) as simulation:
        return simulation.run()


@pytest.mark.parametrize(("parts_of_each", "until", "exact"), [(1, 600_000, 13.853), (2, 200_000, 29.155)])
def test_the_flexible_manufacturing_system_has_its_exact_productivity(parts_of_each, until, exact):
    """With one part of each kind, 5% is three standard errors."""
    found = example("flexible-manufacturing", until, n=parts_of_each)
    value = found.statistics["tallies"]["Value"]
    assert value["count"] * value["mean"] / (until - 1000) == pytest.approx(exact, rel=0.05)


def test_more_lift_cars_shorten_the_wait_and_everyone_arrives():
    assert len(load(EXAMPLES / "lift.pflow").blocks) <= 15
    runs = [example("lift", 7200, cars=cars) for cars in (1, 2, 4)]
    waits = [run.all_cases.statistics["blocks"]["Landings"]["staytime"]["mean"] for run in runs]
    assert waits == sorted(waits, reverse=True)
    for run in runs:
        assert run.all_cases.statistics["cases"]["cycle_time"]["count"] == run.statistics["cases"]["created"]
        assert run.statistics["blocks"]["Get on"]["pulled"]["max"] <= 8


def test_the_summary_of_a_lift_speaks_of_waiting_passengers_and_not_of_idle_cars():
    lift, run = load(EXAMPLES / "lift.pflow"), example("lift", 3600, cars=5)
    assert longest_collection(lift, run, None).element.name == "Landings"
    assert [each.title for each in key_figures(lift, run) if "Wait" in each.title] == ["Wait at Landings, 90% within"]


def test_each_copy_of_a_process_pulls_from_its_own_store():
    inside = [block("process_start", "Start"), block("decide", "Sort"), pull(), block("process_end", "End"), SHELF]
    first, sort, pick, last, shelf = ({**each, "page": "Cell"} for each in inside)
    data = model(
        [arrivals(0, 1, 2, 3, cell=[1, 2, 1, 2], part=[1, 0, 0, 1])],
        ["In", block("subprocess", "Call", process="Cell", copy="cell"), sink()],
        [first, sort, pick, last],
        [shelf],
        flows=[flow("Sort", "Shelf", when="part")],
        processes=[{"name": "Cell", "copies": 2}],
    )
    assert end_times(data) == [2, 3, 2, 3]
    assert figures(data, "blocks.Pick.pulled.count", "blocks.Call.content.current") == [2, 0]


def test_a_token_that_is_pulled_from_the_queue_of_an_activity_is_not_done_there():
    line = [parts(0, 0), activity("Saw", 5, capacity=1), sink("Sawn")]
    with start(model(line, [arrivals(1, name="Orders"), pull(from_="Saw"), sink()])) as simulation:
        simulation.finish()
        assert [simulation.view.counts_at(simulation.view.block(name)).done for name in ("Saw", "Pick")] == [1, 1]
