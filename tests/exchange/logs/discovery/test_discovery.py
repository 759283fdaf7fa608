"""A known model writes a plain log, and the model that is made from that log has what the known one had."""

import csv
from dataclasses import replace

import pytest

import modeler
from modeler.exchange.logs.discovery import discover
from modeler.model.elements.blocks import Activity, Split
from tests.benchmarks.what_ifs import cycle_time, with_one_more
from tests.exchange.logs.discovery.known_models import (
    OFFICE,
    WEEKDAYS,
    activity,
    gain_minutes,
    hours_of,
    mean_minutes,
    plain_log,
    rediscovered,
    source,
    study,
)
from tests.exchange.logs.log_files import log_of


def office(**fields):
    """A log shows no wait before a case's first work, so that is a step for which nobody waits."""
    steps = activity("Receive", 1), activity("Review", "uniform(60, 140)", "Clerk")
    return study(
        [source("exponential(60)", 1500, schedule="Office"), *steps],
        resources=[{"name": "Clerk", "units": 2, "schedule": "Office", **fields}],
        schedules=[OFFICE],
    )


@pytest.mark.parametrize("at_shift_end", ["suspend", "finish"])
def test_only_working_time_is_work(tmp_path, at_shift_end):
    model = rediscovered(office(at_shift_end=at_shift_end), tmp_path)
    (clerk,) = model.resources
    assert (clerk.name, clerk.units, clerk.at_shift_end) == ("Clerk", 2, at_shift_end)
    assert hours_of(model, clerk) == hours_of(model, model.by_name["Arrivals"]) == [(WEEKDAYS, "09:00", "17:00")]
    assert mean_minutes(model, model.by_name["Review"].duration) == pytest.approx(100, rel=0.03)
    assert all(mean_minutes(model, flow.duration) < 3 for flow in model.flows)


def test_each_pool_has_its_own_hours(tmp_path):
    mornings = {"name": "Mornings", "weekly": [{"days": ["mon", "wed"], "from": "09:00", "to": "13:00"}]}
    true = study(
        [
            source("exponential(30)", 2000, schedule="Office"),
            activity("Take", 10, "Clerk"),
            activity("Sign", 4, "Head"),
        ],
        resources=[{"name": "Clerk", "schedule": "Office"}, {"name": "Head", "schedule": "Mornings"}],
        schedules=[OFFICE, mornings],
    )
    model = rediscovered(true, tmp_path)
    assert hours_of(model, model.by_name["Clerk"]) == [(WEEKDAYS, "09:00", "17:00")]
    assert hours_of(model, model.by_name["Head"]) == [(["mon", "wed"], "09:00", "13:00")]


def test_steps_that_overlap_are_parallel(tmp_path):
    checks = [activity(name, f"exponential({mean})") for name, mean in (("Credit", 30), ("Identity", 20))]
    blocks = [source("exponential(20)", 600), activity("Open", 2), {"kind": "split", "name": "Both"}, *checks]
    flows = [("In", "Open"), ("Open", "Both"), ("Decide", "Out")]
    flows += [flow for name in ("Credit", "Identity") for flow in (("Both", name), (name, "Decide"))]
    true = study([*blocks, activity("Decide", 3, collect={"type": "join"})], flows)
    model = rediscovered(true, tmp_path)
    (split,) = (block for block in model.blocks if isinstance(block, Split))
    assert {flow.to for flow in model.flows_from[split.name]} == {"Credit", "Identity"}
    # The longer of two exponential times has the mean 30 + 20 - 12.
    assert cycle_time(modeler.Study(model, tmp_path), 3)[0] / 60 == pytest.approx(2 + 38 + 3, rel=0.08)


def test_a_delay_is_told_from_the_queue_behind_it(tmp_path):
    true = study(
        [source("exponential(10)", 4000), activity("Ask", 1), activity("Answer", "exponential(8)", "Agent")],
        [("In", "Ask"), ("Ask", "Answer", {"duration": "uniform(20, 100)"}), ("Answer", "Out")],
        resources=[{"name": "Agent"}],
    )
    model = rediscovered(true, tmp_path)
    assert mean_minutes(model, model.flows_to["Answer"][0].duration) == pytest.approx(60, rel=0.1)


def test_one_more_unit_does_what_it_would_have_done(tmp_path):
    true = office()
    found = modeler.Study(rediscovered(true, tmp_path), tmp_path)
    real, ours = (cycle_time(each, 10)[0] - cycle_time(with_one_more(each, "Clerk"), 10)[0] for each in (true, found))
    assert ours == pytest.approx(real, rel=0.25)


def test_an_attribute_decides_the_route_and_the_order(tmp_path):
    labels = {"amount": "uniform(0, 1000)", "tier": 'discrete("gold", 1, "plain", 3)', "noise": "randint(1, 3)"}
    steps = activity("Receive", 1), activity("Check", 9, "Clerk"), activity("Approve", 5)
    onward = ("Check", "Approve", {"when": "amount > 700"}), ("Check", "Out")
    true = study(
        [source("exponential(10)", 1500, labels=labels), *steps],
        [("In", "Receive"), ("Receive", "Check"), *onward, ("Approve", "Out")],
        resources=[{"name": "Clerk", "queue": 'ORDER BY tier = "gold" DESC'}],
    )
    model = rediscovered(true, tmp_path)
    assert model.flows_to["Approve"][0].when == "amount > 700"
    assert model.by_name["Clerk"].queue == 'ORDER BY tier = "gold" DESC'
    assert set(model.by_name["Arrivals"].labels) == {"amount", "tier"}


@pytest.mark.parametrize(("first", "is_said"), [("Clerk", True), (None, False)])
def test_a_queue_that_the_log_cannot_show_is_mentioned(tmp_path, first, is_said):
    true = study([source(10, 50), activity("Open", 9, first), activity("Shut", 1)], resources=[{"name": "Clerk"}])
    assert any("no wait before" in remark.text for remark in discover(plain_log(true, tmp_path)).remarks) == is_said


def test_a_batch_is_one_piece_of_work(tmp_path):
    bake = activity("Bake", "uniform(25, 35)", "Oven", collect={"type": "batch", "size": 4})
    true = study(
        [source("exponential(12)", 800), activity("Mix", 1), bake, {"kind": "unbatch", "name": "Apart"}],
        resources=[{"name": "Oven"}],
    )
    model = rediscovered(true, tmp_path)
    assert (model.by_name["Bake"].collect.size, model.by_name["Oven"].units) == (4, 1)
    assert mean_minutes(model, model.by_name["Bake"].duration) == pytest.approx(30, rel=0.03)


def test_a_long_tail_is_kept(tmp_path):
    true = study([source(10, 3000), activity("Mend", "if(chance(0.03), uniform(900, 1100), uniform(5, 15))")])
    found = modeler.Study(rediscovered(true, tmp_path), tmp_path).changed(replications=1)
    times = found.run().statistics["cases"]["cycle_time"]
    minutes = [times[figure] * found.model.unit_seconds / 60 for figure in ("p90", "max")]
    assert minutes == pytest.approx([14.3, 1080], rel=0.1)


def test_cases_that_the_log_cuts_off_make_no_ways_to_end_or_begin(tmp_path):
    true = study(
        [source("exponential(10)", 1500), activity("Order", 1), activity("Deliver", 1)],
        [("In", "Order"), ("Order", "Deliver", {"duration": "uniform(500, 1500)"}), ("Deliver", "Out")],
        start="2024-01-01T00:00",
    )
    imported = discover(plain_log(true, tmp_path, keep=lambda row: "2024-01-03" < row["end_timestamp"] < "2024-01-10"))
    assert [len(flows) for flows in imported.model.flows_from.values() if flows] == [1, 1, 1]
    assert any("still under way" in remark.text for remark in imported.remarks)


def test_a_log_of_ends_alone_still_shows_a_queue(tmp_path):
    true = study(
        [source("exponential(10)", 3000), activity("Log", 0.5), activity("Serve", "uniform(6, 10)", "Clerk")],
        resources=[{"name": "Clerk"}],
    )
    model = rediscovered(true, tmp_path, without=["start_timestamp"])
    (serve,) = (block for block in model.blocks if isinstance(block, Activity) and block.resources)
    assert (serve.name, mean_minutes(model, serve.duration)) == ("Serve", pytest.approx(8, rel=0.05))


def test_a_delay_that_drifts_is_no_queue_in_a_log_of_ends_alone(tmp_path):
    delay = {"duration": "exponential(1000 + now() / 20)"}
    true = study(
        [source("exponential(10)", 4000), activity("Solve", 1), activity("Close", 0.1, "Agent")],
        [("In", "Solve"), ("Solve", "Close", delay), ("Close", "Out")],
        resources=[{"name": "Agent"}],
    )
    assert rediscovered(true, tmp_path, without=["start_timestamp"]).resources == ()


def test_an_export_with_one_date_and_other_headings_gives_the_same_work(tmp_path):
    whole = plain_log(office(), tmp_path)
    with (tmp_path / "log.csv").open(encoding="utf-8") as file:
        rows = [
            f"{row['case_id']};{row['activity']};{start[:10]};{start[11:19]};{row['end_timestamp'][11:19]}"
            for row in csv.DictReader(file)
            if (start := row["start_timestamp"])
        ]
    short = log_of(tmp_path, "\n".join(["Case;Task;Date;From;To", *rows]), "short.csv")
    assert short.end - short.start == pytest.approx(whole.end - whole.start, abs=1)


def test_the_resource_is_found_under_any_heading(tmp_path):
    steps = activity("Take", 1, "Clerk"), activity("Serve", "uniform(5, 15)", "Clerk")
    plain_log(study([source(4, 500), *steps], resources=[{"name": "Clerk", "units": 3}]), tmp_path)
    heading, *rows = (tmp_path / "log.csv").read_text("utf-8").splitlines()
    lines = [f"Ort,{heading.replace('resource', 'Wer')}", *(f"{'AB'[at % 2]},{row}" for at, row in enumerate(rows))]
    assert sorted(log_of(tmp_path, "\n".join(lines), "other.csv").resource_names) == ["Clerk 1", "Clerk 2", "Clerk 3"]


def test_a_time_when_ready_that_is_only_the_start_does_not_make_the_queue_a_delay(tmp_path):
    log = plain_log(office(), tmp_path)
    model = discover(replace(log, scheduled=log.start)).model
    assert all(mean_minutes(model, flow.duration) < 3 for flow in model.flows)


def test_a_batch_stays_one_piece_of_work_through_further_steps(tmp_path):
    load = activity("Load", 5, "Porter", collect={"type": "batch", "size": 4})
    steps = load, activity("Bake", 40, "Oven"), {"kind": "unbatch", "name": "Apart"}
    true = study(
        [source("exponential(12)", 2000), activity("Mix", 1), *steps],
        resources=[{"name": "Oven", "units": 1}, {"name": "Porter"}],
    )
    model = rediscovered(true, tmp_path)
    assert (model.by_name["Load"].collect.size, model.by_name["Bake"].collect, model.by_name["Oven"].units) == (
        4,
        None,
        1,
    )
    assert gain_minutes(model, "Oven") == pytest.approx(gain_minutes(true, "Oven"), rel=0.25)
