"""Figures by the periods of the calendar, and by lane."""

import os

import pytest

from modeler.analysis.replications import ANY_KEY, run_for
from modeler.engine.errors import RunError
from modeler.engine.simulation import Status
from tests.engine.models import activity, arrivals, block, figure, figures, model, results, sink, start
from tests.engine.pieces import hours, pool
from tests.engine.random_models import random_model

KINDS = ["hour", "weekday", "weekday_hour", "day", "week", "month"]


def desk(*times, over=("hour",), work=40, until=1440, **fields):
    steps = [arrivals(*times), activity("A", work, capacity=1), sink()]
    return model(steps, statistics_over=list(over), **{"run": {"until": until}} | fields)


def test_a_wait_belongs_to_the_hour_in_which_it_began_and_a_count_to_that_in_which_it_happened():
    by_hour = results(desk(510, 535, 545)).statistics["over"]["hour"]
    assert list(by_hour) == [str(hour) for hour in range(24)]
    paths = "blocks.A.wait.mean", "cases.finished", "cases.cycle_time.count", "blocks.Out.staytime.count"
    assert [[figure(by_hour[hour], path) for path in paths] for hour in ("8", "9", "10")] == [
        [7.5, 0, 2, 0],
        [45, 2, 1, 2],
        [None, 1, 0, 1],
    ]
    assert by_hour["8"]["cases"]["content"] == {"current": 2, "min": 0, "max": 2, "mean": pytest.approx(35 / 60)}
    assert by_hour["9"]["cases"]["content"]["min"] == 1


def test_a_level_that_changes_on_the_hour_does_not_reach_into_the_next():
    assert figures(desk(60, work=60), *(f"over.hour.{hour}.cases.content.max" for hour in range(3))) == [0, 1, 0]


def test_periods_are_keyed_by_the_calendar_and_the_end_time_opens_no_new_one():
    data = desk(0, 90, over=KINDS, work=60, until=150, start="2024-03-31T22:30")
    over = results(data).statistics["over"]
    assert {kind: list(periods) for kind, periods in over.items()} == {
        "hour": ["0", "22", "23"],
        "weekday": ["1", "7"],
        "weekday_hour": ["1-0", "7-22", "7-23"],
        "day": ["2024-03-31", "2024-04-01"],
        "week": ["2024-03-25", "2024-04-01"],
        "month": ["2024-03-01", "2024-04-01"],
    }
    assert over["hour"]["0"]["cases"]["finished"] == 1
    assert over["hour"]["22"]["cases"]["content"]["mean"] == 1


def test_the_waits_of_all_cases_are_by_period_too():
    found = results(desk(50, 55, work=100, until=60))
    assert figure(found.statistics, "over.hour.0.blocks.A.wait.count") == 1
    assert figure(found.all_cases.statistics, "over.hour.0.blocks.A.wait.max") == 95
    assert list(found.all_cases.statistics["over"]["hour"]) == ["0"]


def test_the_warm_up_is_no_period():
    data = desk(1430, 1435, 1500, over=["day"], run={"until": 2880, "warmup": 1440})
    assert list(results(data).statistics["over"]["day"]) == ["2024-01-02"]


def test_utilization_and_wages_by_hour_count_the_time_on_shift():
    staff = {"resources": [pool("R", 2, schedule="S", wage=30)], "schedules": [hours((30, 120))]}
    data = model([arrivals(0), activity("A", 45, "R"), sink()], statistics_over=["hour"], run={"until": 180}, **staff)
    paths = [f"over.hour.{hour}.{path}" for path in ("resources.R.utilization", "costs.total") for hour in range(3)]
    assert figures(data, *paths) == pytest.approx([0.5, 0.125, None, 30, 60, 0])


def test_any_percentile_can_be_read_for_each_period():
    with start(desk(0, 0, 0, 0, 600, work=10)) as simulation:
        found = run_for([("over", "hour", ANY_KEY, "blocks", "A", "wait", "p75")], simulation, None)
    for statistics in (found.statistics, found.all_cases.statistics):
        assert [statistics["over"]["hour"][hour]["blocks"]["A"]["wait"]["p75"] for hour in ("0", "1", "10")] == [
            20,
            None,
            0,
        ]
        assert list(statistics) == ["over"]


@pytest.mark.parametrize("run", [{"until": 1e9}, {}])
def test_too_many_periods_are_refused_at_once(run):
    with pytest.raises(RunError, match="more than 10,000 days"):
        results(desk(0, 1e9, over=["day"], run=run))


def test_a_lane_has_the_totals_of_its_activities():
    work = (
        activity("Check", 3, capacity=1, lane="Finance", cost=7),
        activity("Sign", 1, lane="Finance"),
        activity("Post", 9),
    )
    data = model([arrivals(0, 1), *work, sink()], lanes=[{"name": "Finance"}, {"name": "Empty"}])
    assert results(data).statistics["lanes"] == {
        "Finance": {"work": 8, "wait": 2, "cost": 14, "visits": 4},
        "Empty": {"work": 0, "wait": 0, "cost": 0, "visits": 0},
    }


def test_a_recorded_value_belongs_to_the_period_in_which_it_was_recorded():
    data = model([arrivals(0), activity("A", 70), block("record", "R", tallies={"Age": "token.age"}), sink()])
    assert figures(data | {"statistics_over": ["hour"]}, "over.hour.1.tallies.Age.mean") == [70]


SHARES = {
    "utilization",
    "held",
    "states",
    "availability",
    "share",
    "fill_rate",
    "wait_for_stock",
    "per_case",
    "unassigned",
    "time_open",
}
SHARES |= {"states_when_open", "per_good_case", "waiting_for_repair", "waiting_for_repair_when_open", "wait_for_stock"}


def check_sums(whole, parts, lengths, path=()):
    """Counts and totals add up, tallies pool, and levels average by the lengths of the periods."""
    if not isinstance(whole, dict):
        assert sum(parts) == pytest.approx(whole, abs=1e-6), path
    elif "p50" in whole:
        assert sum(part["count"] for part in parts) == whole["count"], path
        total = sum(part["count"] * (part["mean"] or 0) for part in parts)
        assert total == pytest.approx(whole["count"] * (whole["mean"] or 0), abs=1e-6), path
        assert max((part["max"] for part in parts if part["count"]), default=None) == whole["max"], path
    elif "current" in whole:
        area = sum(part["mean"] * length for part, length in zip(parts, lengths, strict=True))
        assert area == pytest.approx(whole["mean"] * sum(lengths), abs=1e-6), path
        assert max(part["max"] for part in parts) <= whole["max"], path
    else:
        for name in whole.keys() - SHARES - {"over", "waiting_when_open", "content_when_open"}:
            check_sums(whole[name], [part[name] for part in parts], lengths, (*path, name))


@pytest.mark.parametrize("seed", range(int(os.environ.get("MODELS", "120")) // 4))
def test_figures_by_period_add_up_to_the_totals_and_change_no_other(seed):
    data = random_model(seed) | {"time_unit": "hours", "start": "2024-01-28T05:00"}
    data["run"] |= {"drain": False, "warmup": warmup} if (warmup := seed % 2 * 7) else {"drain": False}
    plain = results(data)
    with start(data | {"statistics_over": ["hour", "day", "month"]}) as simulation:
        if simulation.advance(activations=150) is not Status.FINISHED:
            simulation.results(simulation.time + 2)
        found = simulation.run()
    for whole, usual in (
        (found.statistics, plain.statistics),
        (found.all_cases.statistics, plain.all_cases.statistics),
    ):
        over = whole.pop("over")
        assert whole == usual
        measured = range(5 + warmup, 125)
        lengths = {
            "hour": [sum(each % 24 == hour for each in measured) for hour in range(24)],
            "day": [sum(each // 24 == day for each in measured) for day in range(6)],
            "month": [96 - 5 - warmup, 29],
        }
        for kind, periods in over.items():
            check_sums(whole, list(periods.values()), lengths[kind], (kind,))
