"""The cases that are open at the end time: the figures of all cases, service levels, and the end of a drain."""

import pytest

from tests.engine.models import activity, arrivals, block, figure, figures, flow, model, results, sink, start
from tests.engine.random_models import random_model


def of_all(data, *paths):
    whole = results(data).all_cases
    return [figure(whole.statistics, path) for path in paths]


def line(*steps, until, **fields):
    return model([*steps, sink()], **fields | {"run": {"until": until} | fields.get("run", {})})


def test_times_waits_and_costs_cover_the_open_cases_and_counts_do_not():
    data = line(
        block("source", "In", every=1),
        activity("Work", 4, "R", cost="token.case"),
        until=5.5,
        resources=[{"name": "R"}],
    )
    assert figures(data, "cases.created", "cases.finished", "cases.cycle_time.mean", "cases.content.current") == [
        5,
        1,
        4,
        4,
    ]
    paths = (
        "cases.cycle_time",
        "blocks.Work.wait",
        "resources.R.request_staytime",
        "cases.cost",
        "blocks.Out.cycle_time",
    )
    assert [(each["count"], each["mean"]) for each in of_all(data, *paths)] == [
        (5, 10),
        (5, 6),
        (5, 6),
        (5, 3),
        (5, 10),
    ]
    assert results(data).end_time == 5.5


def test_what_began_before_the_warm_up_is_left_out():
    steps = arrivals(0, 6, 9, d=[7, 1, 5], kind=["a", "a", "b"]), activity("Work", "d")
    data = line(*steps, until=10, run={"warmup": 5}, statistics_by=["kind"])
    assert figures(data, "cases.cycle_time.mean", "blocks.Work.staytime.mean", "by.kind.a.cases.cycle_time.mean") == [
        4,
        4,
        4,
    ]
    assert of_all(data, "cases.cycle_time.mean", "blocks.Work.staytime.mean", "by.kind.a.cases.cycle_time.mean") == [
        3,
        3,
        1,
    ]
    assert of_all(data, "by.kind.b.cases.cycle_time.mean") == [5]


def test_arrivals_stop_so_that_later_ones_do_not_pass():
    low, high = arrivals(1, name="Low"), block("source", "High", every=1, first=0, priority=1)
    data = model([low, activity("Work", 2, capacity=1), sink()], [high, "Work"], run={"until": 3.5})
    assert of_all(data, "cases.cycle_time.count", "cases.cycle_time.max") == [5, 9]


def test_arrivals_go_on_for_a_batch_that_needs_them_and_stay_out_of_the_figures():
    data = line(block("source", "In", every=1), activity("Pack", 0, collect={"type": "batch", "size": 4}), until=5.5)
    (times,) = of_all(data, "cases.cycle_time")
    assert (times["count"], times["mean"], times["unfinished"]) == (5, pytest.approx((3 + 2 + 1 + 0 + 3) / 5), 0)
    assert results(data).warnings == []


def test_control_tokens_go_on_for_the_cases_that_need_them():
    bus = [
        block("source", "Bus", every=30, counted=False),
        block("withdraw", "Call", for_='tokens_at("Stop")'),
        sink("Off"),
    ]
    stop = activity("Stop", 0, capacity=0)
    data = model([arrivals(5), stop, sink()], bus, flows=[flow("Stop", "Out", "timeout")], run={"until": 10})
    assert of_all(data, "cases.cycle_time.mean", "cases.cycle_time.unfinished") == [25, 0]


def test_cases_that_cannot_end_make_lower_bounds():
    steps = arrivals(0, 2, n=[1, 5]), activity("First", 1), activity("Work", 2, {"resource": "R", "units": "n"})
    data = line(*steps, until=10, resources=[{"name": "R"}])
    paths = "cases.cycle_time", "blocks.Work.wait", "blocks.First.wait", "blocks.Out.cycle_time"
    assert [(each["mean"], each["unfinished"]) for each in of_all(data, *paths)] == [
        (5.5, 1),
        (3.5, 1),
        (0, 0),
        (5.5, 1),
    ]
    assert results(data).all_cases.unfinished == 1
    assert '"at least". Token 2 is at "Work": needs 5 R' in results(data).warnings[-1]


def test_a_case_that_loops_for_ever_is_given_up():
    steps = [arrivals(0), activity("Work", 1), block("decide", "Again")]
    ways = [flow("Again", "Work", when="true"), flow("Again", "Out")]
    assert results(model(steps, [sink()], flows=ways, run={"until": 5})).all_cases.unfinished == 1


def test_later_cases_do_not_pile_up_behind_one_that_cannot_end():
    gate = activity("Gate", 0, collect={"type": "gate", "open": "size > 1"})
    with start(line(block("source", "In", every=1, labels={"size": 1}), gate, until=50)) as simulation:
        assert simulation.run().all_cases.unfinished == 50
        assert simulation.context.cases.cases_made < 600


def test_later_cases_that_are_under_way_are_waited_for():
    steps = activity("Ship", 2000), activity("Pack", 0, collect={"type": "batch", "size": 4})
    sources = block("source", "In", every=1), block("source", "Rush", rows=[{"time": 0}])
    data = model([sources[0], *steps, sink()], [sources[1], "Pack"], run={"until": 2})
    assert of_all(data, "cases.cycle_time.max", "cases.cycle_time.unfinished") == [2003, 0]


def test_cases_that_are_not_meant_to_end_are_not_run_out():
    found = results(model([arrivals(0), activity("Run", 5), activity("Mend", 1), "Run"], run={"until": 20}))
    assert (
        found.warnings,
        found.all_cases.unfinished,
        found.all_cases.statistics["blocks"]["Run"]["wait"]["count"],
    ) == ([], 0, 4)


def test_a_run_error_after_the_end_time_does_not_fail_the_run():
    found = results(line(arrivals(0), activity("A", 9), activity("B", "5 - now()"), until=3))
    assert found.all_cases.unfinished == 1
    assert "a negative time" in found.warnings[-1]


def test_cases_are_run_out_after_a_stop_condition():
    data = model(
        [block("source", "In", every=1), activity("Work", 10), sink()], run={"stop_when": 'content("Work") = 3'}
    )
    assert (results(data).end_time, *of_all(data, "cases.cycle_time.count", "cases.cycle_time.mean")) == (3, 3, 10)


def test_nothing_is_logged_after_the_end_time():
    with start(line(arrivals(0), activity("A", 9), activity("B", 'log("late")'), until=3)) as simulation:
        assert simulation.run().all_cases.statistics["cases"]["cycle_time"]["mean"] == 10
        assert not simulation.view.console


@pytest.mark.parametrize("seed", range(60))
def test_every_case_that_began_is_in_the_figures_with_parts_that_add_up(seed):
    found = results(data := random_model(seed))
    cases = found.all_cases.statistics["cases"]
    stored = sum(
        found.statistics["blocks"][each["name"]]["input"] for each in data["blocks"] if each["kind"] == "store"
    )
    left_out = found.statistics["cases"]["created"] - cases["cycle_time"]["count"]
    assert left_out >= 0 if stored else left_out == 0, "only stock may be left out"
    if cases["cycle_time"]["count"]:
        parts = [cases[part] for part in ("work", "resource_wait", "blocked", "inactive")]
        assert sum(part["mean"] for part in parts) == pytest.approx(cases["cycle_time"]["mean"])
        assert min(part["min"] for part in parts) >= -1e-9


def test_an_overdue_case_misses_at_each_sink_that_it_can_still_reach():
    steps = [
        arrivals(0, 1, 45, d=[1, 100, 100]),
        block("decide", "Sort"),
        activity("Work", "d"),
        block("decide", "End"),
    ]
    ways = [flow("Sort", "Rejected", when="false"), flow("End", "Paid", when="true"), flow("End", "Lost")]
    levels = [{"name": f"{name} in time", "of": name, "within": 10} for name in ("Paid", "Lost", "Rejected")]
    data = model(
        steps, [sink("Paid")], [sink("Lost")], [sink("Rejected")], flows=ways, service_levels=levels, run={"until": 50}
    )
    found = results(data).statistics["service_levels"]
    assert [(each["count"], each["within"]) for each in found.values()] == [(2, 1), (1, 0), (0, 0)]


def test_an_overdue_wait_is_a_miss():
    level = {"name": "Seen", "of": "Work", "within": 10}
    data = line(arrivals(0, 1, 45), activity("Work", 100, capacity=1), until=50, service_levels=[level])
    assert figures(data, "service_levels.Seen.count", "service_levels.Seen.within") == [2, 1]


def test_control_tokens_are_in_no_service_level_and_no_time_of_a_sink():
    levels = [{"name": "Out in time", "of": "Out", "within": 1}, {"name": "Seen", "of": "Work", "within": 1}]
    ticks = [block("source", "Ticks", every=1, counted=False), "Work"]
    data = model([arrivals(0), activity("Work", 5), sink()], ticks, service_levels=levels, run={"until": 20})
    paths = "blocks.Out.cycle_time.count", "service_levels.Out in time.count", "service_levels.Seen.count"
    assert figures(data, *paths) == [1, 1, 1]


SHIFTS = [
    {"name": name, "cycle": 20, "periods": [{"from": at, "to": at + 10}]} for name, at in (("Day", 0), ("Night", 10))
]


@pytest.mark.parametrize(
    ("stuck", "more"),
    [
        (activity("Stuck", 1, "A", "B"), []),
        (activity("Stuck", 1, collect={"type": "gate", "open": 'is_open("Day") AND is_open("Night")'}), []),
        (
            activity("Stuck", 1, capacity=0),
            [[block("source", "Tick", rows=[{"time": 0}], counted=False), activity("Loop", 1), "Loop"]],
        ),
    ],
    ids=["shifts that never meet", "a gate that never opens", "a control token that never stops"],
)
def test_a_drain_ends_where_its_last_case_last_moved(stuck, more):
    pools = [{"name": "A", "schedule": "Day"}, {"name": "B", "schedule": "Night"}, {"name": "C"}]
    steps = [arrivals(0), activity("First", 8, "C"), stuck, sink()]
    found = results(model(steps, *more, resources=pools, schedules=SHIFTS, run={"until": 5, "drain": True}))
    assert (found.end_time, found.statistics["resources"]["C"]["utilization"]) == (8, 1)
    assert '"Stuck" can never move' in found.warnings[0]


def test_a_case_that_is_in_an_activity_can_no_longer_be_turned_away_there():
    steps = [arrivals(0, 1), activity("Work", 100, capacity=1, queue_limit=1, max_wait=500), sink()]
    ways = [flow("Work", "Full", "full"), flow("Work", "Late", "timeout")]
    levels = [{"name": f"{name} in time", "of": name, "within": 10} for name in ("Out", "Full")]
    data = model(steps, [sink("Full")], [sink("Late")], flows=ways, service_levels=levels, run={"until": 50})
    assert figures(data, "service_levels.Out in time.count", "service_levels.Full in time.count") == [2, 0]


def test_a_case_that_cannot_end_counts_only_at_the_sinks_for_those_who_are_served_and_misses_there():
    steps = [arrivals(0), activity("Stuck", 1, capacity=0), activity("Work", 1, capacity=1, max_wait=5), sink()]
    level = {"name": "In time", "of": "Out", "within": 1000}
    ways = [flow("Work", "Late", "timeout")]
    data = model(steps, [sink("Late")], flows=ways, service_levels=[level], run={"until": 50})
    assert of_all(data, "blocks.Out.cycle_time.unfinished", "blocks.Late.cycle_time.count") == [1, 0]
    assert of_all(data, "service_levels.In time") == [{"count": 1, "within": 0, "share": 0}]


def test_a_drain_that_strands_a_short_batch_says_what_to_do():
    def warnings(**batch):
        pack = activity("Pack", 0, collect={"type": "batch", "size": 4} | batch)
        return results(line(block("source", "In", every=1), pack, until=5.5, run={"drain": True})).warnings

    assert 'set "Go short after" on their batch, or switch off "Let cases finish"' in warnings()[-1]
    assert warnings(max_wait=9) == []


def test_open_cases_that_are_not_followed_count_with_their_times_so_far():
    data = line(arrivals(0, 1), activity("Work", "token.id * 3"), until=5, run={"run_out": False})
    assert of_all(data, "cases.cycle_time.mean", "cases.cycle_time.unfinished") == [3.5, 1]
    assert results(data).warnings == [
        '1 case does not finish by the end time, so their times are only "at least".'
        ' They are not followed, since "Follow open cases" is off.'
    ]


def test_a_case_that_outlasts_the_run_out_is_not_said_to_be_stuck():
    steps = arrivals(0), activity("Work", 1), block("decide", "Again?")
    flows = [flow("Again?", "Work", when="now() < 1e7"), flow("Again?", "Out")]
    (warning,) = results(model(list(steps), [sink()], flows=flows, run={"until": 2})).warnings
    assert "followed only as far as a run of this length allows" in warning


def test_a_case_that_a_drain_leaves_stuck_is_not_said_to_be_unfollowed():
    gate = activity("Wait", 1, collect={"type": "gate", "open": "token.id > 5"})
    warnings = " ".join(results(line(arrivals(0), gate, until=5, run={"run_out": False, "drain": True})).warnings)
    assert "even after the end time" in warnings and "Follow open cases" not in warnings
