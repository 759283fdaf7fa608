"""Breakdowns and maintenance, against worked timelines and the theory of availability."""

import pytest

from tests.engine.models import activity, arrivals, block, end_times, ends, figures, flow, model, results, sink
from tests.engine.pieces import acquire, collect, hours, need, pool

RELEASE = block("release", "Release")


def stop(every, repair, **fields):
    return {"every": every, "repair": repair, **fields}


def shop(source, *steps, stops, units=1, others=(), until=1000, **fields):
    resources = [pool("M", units, failures=stops), *others]
    return model([source, *steps, sink()], resources=resources, run={"until": until}, **fields)


@pytest.mark.parametrize("how", ["requested", "acquired", "unsuspendable"])
@pytest.mark.parametrize("in_progress", ["wait", "move", "scrap", "finish"])
@pytest.mark.parametrize("basis", ["busy", "clock", "count"])
def test_availability_is_up_time_over_up_and_repair_time(basis, in_progress, how):
    """The machine always has work, in pieces of 25 on average, which often outlast an up time."""
    every = 1.2 if basis == "count" else "exponential(30)"
    work = activity("Work", "uniform(5, 45)", *["M"] * (how != "acquired"), suspendable=how != "unsuspendable")
    steps = [acquire("Get", "M"), work, RELEASE] if how == "acquired" else [work]
    stops = [stop(every, "exponential(10)", basis=basis, in_progress=in_progress)]
    scrap = [] if how == "acquired" else [flow("Work", "Out", "scrapped")]
    data = shop(block("source", "In", population=2), *steps, stops=stops, until=60_000, flows=scrap)
    available, down = figures(data, "resources.M.availability", "resources.M.states.down")
    assert available == pytest.approx(30 / (30 + 10), abs=0.02)
    assert down == pytest.approx(1 - available)


@pytest.mark.parametrize("how", ["requested", "acquired"])
def test_wrap_up_keeps_the_unit_busy_while_the_token_goes_on(how):
    steps = [acquire("Get", "M"), activity("Work", 6), RELEASE] if how == "acquired" else [activity("Work", 6, "M")]
    wrap_up = stop(1, 2, basis="count", wrap_up=True, in_progress="finish")
    data = shop(arrivals(0, 1), *steps, stops=[wrap_up], until=20)
    assert end_times(data) == [6, 14]
    machine = results(data).statistics["resources"]["M"]
    assert (machine["utilization"], machine["units"]["1"]["utilization"]) == (0.8, 0.8)
    assert {state: share for state, share in machine["states"].items() if share} == pytest.approx(
        {"processing": 0.6, "wrap_up": 0.2, "idle": 0.2}
    )
    assert not {"availability", "breakdowns", "maintenance_stops"} & machine.keys()


def test_wrap_up_is_no_down_time_and_no_wear():
    stops = [stop(1, 2, basis="count", wrap_up=True), stop(100, 4, first=7)]
    data = shop(arrivals(0, 1), activity("Work", 6, "M"), stops=stops, until=20)
    assert end_times(data) == [6, 18]
    assert figures(data, "resources.M.availability", "resources.M.breakdowns", "resources.M.utilization") == [
        0.8,
        1,
        0.8,
    ]


def test_work_frees_its_operator_to_repair_the_machine_that_it_keeps():
    stops = [stop(4, 3, resources=[need("Operator")], first=4) | {"every": 100}]
    data = shop(arrivals(0, 1), activity("Work", 6, "Operator", "M"), stops=stops, others=[pool("Operator")], until=20)
    assert end_times(data) == [9, 15]
    assert figures(data, "resources.M.utilization", "resources.M.states.down", "cases.resource_wait.max") == [
        0.6,
        0.15,
        8,
    ]


def test_a_repaired_machine_waits_with_its_job_for_the_operator():
    data = model(
        [arrivals(0), activity("Work", 6, "M", "Operator"), sink()],
        [arrivals(5, name="Calls"), activity("Call", 5, "Operator"), "Out"],
        [arrivals(6, name="Others"), activity("Other", 1, "M"), "Out"],
        resources=[pool("M", failures=[stop(100, 3, first=4)]), pool("Operator")],
        run={"until": 20},
    )
    assert end_times(data) == [12, 10, 13]
    assert figures(data, "resources.M.states.waiting") == [3 / 20]


def test_stops_that_were_put_off_run_back_to_back_before_the_next_job():
    data = shop(arrivals(0, 0), activity("Work", 25, "M"), stops=[stop(10, 2, in_progress="finish")], until=100)
    assert end_times(data) == [25, 54]
    assert figures(data, "resources.M.breakdowns") == [5]


def test_a_stop_that_lets_work_finish_waits_for_work_that_a_breakdown_has_paused():
    stops = [stop(1000, 5, first=2, basis="clock", planned=True, in_progress="finish"), stop(1000, 3, first=4)]
    data = shop(arrivals(0, 0), activity("Work", 6, "M"), stops=stops, until=100)
    assert end_times(data) == [9, 20]
    assert figures(data, *(f"resources.M.{key}" for key in ("breakdowns", "maintenance_stops", "down_time"))) == [
        1,
        1,
        3,
    ]


def test_planned_maintenance_keeps_its_day_though_it_is_put_off():
    stops = [stop(10, 2, basis="clock", planned=True, in_progress="finish")]
    data = shop(arrivals(9, 20.5), activity("Work", 4, "M"), stops=stops, until=29)
    assert end_times(data) == [13, 26]


def test_the_clock_runs_before_a_machines_first_shift():
    data = shop(arrivals(12), activity("Work", 1, "M"), stops=[stop(100, 5, first=10, basis="clock", planned=True)])
    data["resources"][0]["schedule"], data["schedules"] = "S", [hours((8, 500))]
    assert end_times(data) == [16]


def test_an_excess_amount_counts_towards_the_next_stop():
    stops = [stop(50, 10, basis="count", amount="w")]
    assert end_times(shop(arrivals(*[0] * 5, w=[30] * 5), activity("Work", 1, "M"), stops=stops)) == [1, 2, 13, 14, 25]


def test_an_acquired_unit_counts_one_piece_for_each_holder():
    steps = acquire("Get", "M"), activity("Load", 1), activity("Cut", 1), RELEASE
    assert end_times(shop(arrivals(0, 0, 0), *steps, stops=[stop(2, 10, basis="count")])) == [2, 4, 16]


def test_work_does_not_start_while_an_acquired_unit_is_down():
    steps = acquire("Get", "M"), activity("Load", 4, suspendable=False), activity("Cut", 2, suspendable=False), RELEASE
    assert end_times(shop(arrivals(0), *steps, stops=[stop(100, 5, first=3)])) == [11]


def test_an_acquired_unit_pauses_a_timed_flow():
    data = model(
        [arrivals(0), acquire("Get", "M")],
        [RELEASE, sink()],
        flows=[flow("Get", "Release", duration=10)],
        resources=[pool("M", failures=[stop(100, 5, first=3, in_progress="move")])],
        run={"until": 50},
    )
    assert end_times(data) == [15]


def test_a_members_acquired_unit_pauses_its_batch():
    steps = acquire("Get", "M"), collect("batch", "Bake", 10, size=2), block("unbatch", "Unload"), RELEASE
    assert end_times(shop(arrivals(0, 2), *steps, units=2, stops=[stop(100, 1, first=5)])) == [14, 14]


def test_down_time_is_not_charged_as_busy_time():
    data = shop(arrivals(0), activity("Work", 60, "M"), stops=[stop(100, 30, first=10)])
    data["resources"][0]["cost_per_hour"] = 10
    assert figures(data, "resources.M.cost", "cases.cost.mean", "costs.by_activity.Work") == pytest.approx([10] * 3)


def test_a_paused_job_can_expire():
    work = activity("Work", 10, "M", deadline=6)
    data = shop(arrivals(0, 7), work, stops=[stop(100, 4, first=4)], flows=[flow("Work", "Out", "expired")])
    assert ends(data) == [[1, "Out", 6], [2, "Out", 13]]


def test_each_unit_has_its_own_figures_after_the_warm_up():
    data = shop(arrivals(0, 12, 13), activity("Work", 4, "M"), units=2, stops=[stop(100, 2, first=6)])
    data["run"] = {"until": 30, "warmup": 10}
    units = results(data).statistics["resources"]["M"]["units"]
    assert [(unit["uses"], unit["utilization"], unit["states"]["down"]) for unit in units.values()] == [
        (1, 0.2, 0.1),
        (1, 0.2, 0),
    ]


def furnace(stops, *, scrapped=(), **fields):
    """Two lots are each loaded for 2, run for 6 and unloaded for 2, in a machine that they acquire."""
    steps = acquire("Get", "M"), activity("Load", 2), activity("Run", 6), activity("Unload", 2), RELEASE
    data = shop(arrivals(0, 0), *steps, stops=stops, **fields)
    if scrapped:
        data["blocks"] += [block("release", "Clear"), sink("Scrap")]
        data["flows"] += [*(flow(name, "Clear", "scrapped") for name in scrapped), flow("Clear", "Scrap")]
    return data


@pytest.mark.parametrize("basis", ["busy", "clock"])
def test_a_stop_that_lets_work_finish_waits_until_an_acquired_unit_is_released(basis):
    data = furnace([stop(100, 5, first=1, basis=basis, planned=True, in_progress="finish")])
    assert end_times(data) == [10, 25]


def test_a_breakdown_scraps_the_holder_of_an_acquired_unit_at_a_step_with_a_flow_for_it():
    def ended(first):
        return ends(furnace([stop(100, 5, first=first, in_progress="scrap")], scrapped=["Run"]))

    assert ended(first=4) == [[1, "Scrap", 4], [2, "Out", 19]]
    assert ended(first=1) == [[1, "Out", 15], [2, "Out", 25]]


def test_a_breakdown_scraps_the_whole_batch_in_an_acquired_unit():
    steps = collect("batch", size=2), acquire("Get", "M"), activity("Run", 6), RELEASE
    stops = [stop(100, 5, first=4, in_progress="scrap")]
    data = shop(arrivals(0, 0, 0, 0), *steps, stops=stops, flows=[flow("Run", "Release", "scrapped")])
    assert end_times(data) == [4, 4, 15, 15]


def test_the_wait_for_the_repairer_is_part_of_the_stop_and_has_figures_of_its_own():
    """It fails at 4. The fitter works on it from 10 to 12 and from 20 to 23."""
    stops = [stop(100, 5, first=4, resources=[need("Fitter")])]
    fitter = {"others": [pool("Fitter", schedule="S")], "schedules": [hours((10, 12), (20, 50))]}
    data = shop(arrivals(0), activity("Work", 6, "M"), stops=stops, until=50, **fitter)
    keys = ("down_time", "repair_wait_time", "waiting_for_repair")
    assert figures(data, *(f"resources.M.{key}" for key in keys)) == [19, 14, 14 / 50]


def test_the_wait_for_the_repairer_counts_only_while_the_machine_is_on_shift():
    stops = [stop(100, 5, first=4, resources=[need("Fitter")])]
    schedules = [hours((30, 50)), hours((0, 10), (25, 50), name="Own")]
    data = shop(arrivals(0), activity("Work", 6, "M"), stops=stops, others=[pool("Fitter", schedule="S")], until=50)
    data["resources"][0]["schedule"], data["schedules"] = "Own", schedules
    assert figures(data, "resources.M.down_time", "resources.M.repair_wait_time") == [16, 11]
