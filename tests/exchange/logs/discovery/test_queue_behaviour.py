"""Giving up, changeovers and the length of the run, found again from a known model's log."""

import csv
import re
from dataclasses import replace
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pytest

import modeler
from modeler.exchange.logs.discovery import discover
from modeler.exchange.logs.discovery.calendars import find_calendar
from modeler.exchange.logs.events import load_log
from modeler.exchange.logs.importing import model_from_log
from modeler.model.elements.blocks import Split
from tests.benchmarks.what_ifs import EXAMPLES, write_log
from tests.exchange.logs.discovery.known_models import (
    OFFICE,
    activity,
    hours_of,
    mean_minutes,
    plain_log,
    rediscovered,
    source,
    study,
    with_units,
)
from tests.exchange.logs.log_files import log_of


def figures(model, **run):
    return model.changed(replications=4, **run).run().statistics


def assert_same_losses(true, model):
    """With the agents that there are, and with one more."""
    for units in (3, 4):
        theirs, ours = (figures(with_units(each, "Agent", units)) for each in (true, modeler.Study(model, Path())))
        lost = theirs["blocks"]["Hang up"]["input"] / theirs["blocks"]["Talk"]["input"]
        assert ours["cases"]["lost"] / ours["blocks"]["Talk"]["input"] == pytest.approx(lost, rel=0.15)
        waits = [each["blocks"]["Talk"]["wait"]["mean"] for each in (ours, theirs)]
        assert waits[0] * model.unit_seconds / 60 == pytest.approx(waits[1], rel=0.15)


def is_work(row):
    return row["activity"] != "Left before Talk"


def call_centre(is_logged, patience="exponential(6)", queue="fifo", **agents):
    blocks = [
        source("exponential(1.6)", 6000, labels={"gold": "discrete(0, 6, 1, 4)"}),
        activity("Menu", "uniform(0.1, 1)"),
    ]
    blocks += [activity("Talk", "gamma(3, 2)", "Agent", max_wait=patience), activity("Hang up", 0.01 * is_logged)]
    flows = [("In", "Menu"), ("Menu", "Talk"), ("Talk", "Out"), ("Hang up", "Out")]
    flows.append(("Talk", "Hang up", {"outlet": "timeout"}))
    return study(blocks, flows, resources=[{"name": "Agent", "units": 3, "queue": queue, **agents}])


@pytest.mark.parametrize("is_logged", [True, False], ids=["with an event", "the case just ends"])
@pytest.mark.parametrize(
    ("patience", "queue"),
    [
        ("exponential(6)", "fifo"),
        (5, "fifo"),
        ("exponential(3)", "ORDER BY token.created"),
        ("uniform(2, 8)", "ORDER BY gold DESC"),
    ],
)
def test_more_staff_lose_fewer_cases(tmp_path, is_logged, patience, queue):
    true = call_centre(is_logged, patience, queue)
    assert_same_losses(true, rediscovered(true, tmp_path, keep=is_work))


def test_each_queue_with_overflow_keeps_those_who_left_it(tmp_path):
    true = modeler.load(EXAMPLES / "call-centre.pflow").changed(until=7 * 1440)
    model = discover(load_log(write_log(true, tmp_path / "run.csv"))[0]).model
    timeouts = {flow.from_: flow.to for flow in model.flows if flow.outlet == "timeout"}
    assert timeouts == {each: f"Left before {each}" for each in ("Billing calls", "Technical calls")}
    assert [mean_minutes(model, model.by_name[each].max_wait) for each in timeouts] == pytest.approx([6, 6], rel=0.05)


def test_giving_up_is_inferred_for_a_queue_with_overflow(tmp_path):
    data = call_centre(True).to_data()
    next(each for each in data["blocks"] if each["name"] == "Talk")["resources"] = [{"any_of": ["Agent", "Lead"]}]
    data["resources"].append({"name": "Lead"})
    model = discover(load_log(write_log(true := modeler.build(data), tmp_path / "run.csv"))[0]).model
    assert model.by_name["Talk"].resources[0].any_of == ("Agent", "Lead")
    assert_same_losses(true, model)


def test_giving_up_is_found_where_agents_wrap_up(tmp_path):
    wrap_up = {"every": 1, "basis": "count", "repair": 1, "wrap_up": True, "in_progress": "finish"}
    true = call_centre(False, failures=[wrap_up])
    assert_same_losses(true, model := rediscovered(true, tmp_path, keep=is_work))
    theirs, ours = (figures(each)["resources"]["Agent"] for each in (true, modeler.Study(model, Path())))
    assert ours["utilization"] == pytest.approx(theirs["utilization"], abs=0.02)
    assert ours["states"]["wrap_up"] == pytest.approx(theirs["states"]["wrap_up"], abs=0.01)


@pytest.mark.parametrize("notes", [0.2, 0.7])
def test_a_step_that_the_same_person_does_at_once_does_not_queue(tmp_path, notes):
    held = [{"resource": "Agent"}]
    blocks = [
        source("exponential(3)", 3000),
        activity("Menu", 0.5),
        {"kind": "acquire", "name": "Get", "resources": held},
    ]
    blocks += [
        activity("Talk", f"{1 - notes} * gamma(3, 2.4)"),
        activity("Notes", f"{notes} * gamma(3, 2.4)"),
        {"kind": "release", "name": "Free"},
    ]
    true = study(blocks, resources=[{"name": "Agent", "units": 3}])
    ours, theirs = figures(modeler.Study(rediscovered(true, tmp_path), Path())), figures(true)
    assert ours["blocks"]["Notes"]["wait"]["max"] == 0
    for path in ("cases", "cycle_time", "mean"), ("resources", "Agent", "utilization"):
        assert reduce(getitem, path, ours) == pytest.approx(reduce(getitem, path, theirs), rel=0.12)


@pytest.mark.parametrize(
    ("queue", "review"),
    [("fifo", 0), ("fifo", 1), ("ORDER BY uniform(0, 1)", 0)],
    ids=["in turn", "the delayed work first", "at random"],
)
def test_a_delay_before_a_busy_team_is_not_taken_for_its_queue(tmp_path, queue, review):
    blocks = [source("exponential(10.4)", 6000), activity("Register", 1)]
    blocks += [
        activity("Review", "gamma(4, 2.5)", "Agent", priority=review),
        activity("Decide", "gamma(4, 5)", "Agent"),
    ]
    flows = [("In", "Register"), ("Register", "Review", {"duration": "lognormal(300, 200)"}), ("Review", "Decide")]
    model = rediscovered(
        study(blocks, [*flows, ("Decide", "Out")], resources=[{"name": "Agent", "units": 3, "queue": queue}]), tmp_path
    )
    delay = model.flows_from["Register"][0]
    assert (
        mean_minutes(model, delay.duration) == pytest.approx(300, rel=0.08 if queue == "fifo" else 0.15)
        and delay.is_wait
    )
    assert [model.by_name[name].priority or 0 for name in ("Review", "Decide")] == [review, 0]


@pytest.mark.parametrize("queue", ["fifo", "ORDER BY uniform(0, 1)"])
def test_a_delay_before_all_of_a_busy_team_s_work_is_not_cut_short(tmp_path, queue):
    blocks = [source("exponential(11)", 6000), activity("Register", 1), activity("Review", "gamma(3, 10)", "Agent")]
    flows = [("In", "Register"), ("Register", "Review", {"duration": "gamma(2, 150)"}), ("Review", "Out")]
    model = rediscovered(study(blocks, flows, resources=[{"name": "Agent", "units": 3, "queue": queue}]), tmp_path)
    assert mean_minutes(model, model.flows_from["Register"][0].duration) == pytest.approx(300, rel=0.04)


def test_clearing_the_queue_after_closing_is_not_taken_for_longer_hours(tmp_path):
    blocks = [
        source("exponential(1.3)", 6000, schedule="Office"),
        activity("Ring", 0.01),
        activity("Talk", 5.5, "Agent"),
    ]
    agents = {"name": "Agent", "units": 5, "schedule": "Office", "at_shift_end": "stay"}
    model = rediscovered(study(blocks, resources=[agents], schedules=[OFFICE]), tmp_path)
    assert (hours_of(model, model.by_name["Agent"])[0][1:], model.by_name["Agent"].at_shift_end) == (
        ("09:00", "17:00"),
        "stay",
    )


def test_work_that_resumes_and_ends_in_the_first_minute_does_not_make_the_day_longer(tmp_path):
    blocks = [source("exponential(25)", 4000), activity("Receive", 0.01), activity("Check", "gamma(2, 8)", "Clerk")]
    true = study(blocks, resources=[{"name": "Clerk", "units": 4, "schedule": "Office"}], schedules=[OFFICE])
    log = plain_log(true, tmp_path)
    since = log.origin.second + log.origin.microsecond / 1e6
    start, end = ((times + since) // 60 * 60 - since for times in (log.start, log.end))
    model = discover(replace(log, start=start, end=end)).model
    assert hours_of(model, model.by_name["Clerk"])[0][1:] == ("09:00", "17:00")


def test_a_delay_that_only_some_kinds_of_case_have(tmp_path):
    blocks = [source("exponential(22)", 4000, labels={"job": 'discrete("Repair", 2, "Service", 3)'})]
    blocks += [
        activity("Book in", 0.01),
        activity("Look", "gamma(4, 4)", "Crew"),
        activity("Fix", "gamma(4, 9)", "Crew"),
    ]
    parts = {"duration": 'if(job = "Repair", gamma(4, 30), 0)'}
    flows = [("In", "Book in"), ("Book in", "Look"), ("Look", "Fix", parts), ("Fix", "Out")]
    model = rediscovered(study(blocks, flows, resources=[{"name": "Crew", "units": 3}]), tmp_path)
    repairs = re.fullmatch(r'if\(job = "Repair", (.*), 0[ a-z]*\)', model.flows_from["Look"][0].duration)
    assert mean_minutes(model, repairs[1]) == pytest.approx(120, rel=0.1)
    assert model.resources[0].queue != "lifo"


def test_a_start_that_was_rounded_up_to_closing_time_does_not_make_the_day_longer():
    minutes = np.random.default_rng(1).uniform(9 * 60, 17 * 60, (40, 300)).round()
    calendar = find_calendar(60 * (minutes + 1440 * np.arange(40)[:, None]).ravel())
    assert calendar.contains(60 * np.array([8 * 60 + 59, 9 * 60, 17 * 60 - 1, 17 * 60 + 1])).tolist() == [0, 1, 1, 0]


def test_a_phone_menu_that_has_a_name_makes_nobody_wait(tmp_path):
    log = plain_log(study([source("exponential(1)", 3000), activity("Menu", "uniform(0.5, 2)")]), tmp_path)
    model = discover(replace(log, resource=0 * log.resource, resource_names=["Phone menu"])).model
    assert model.by_name["Menu"].resources[0].resource == "Phone menu"
    assert figures(modeler.Study(model, Path()))["blocks"]["Menu"]["wait"]["mean"] * model.unit_seconds < 0.05


def test_those_who_leave_anyway_are_told_from_those_who_give_up(tmp_path):
    data = call_centre(False).to_data()
    next(flow for flow in data["flows"] if flow["to"] == "Talk")["chance"] = 88
    data["flows"].append({"from": "Menu", "to": "Out", "chance": 12})
    model = rediscovered(true := modeler.build(data), tmp_path, keep=is_work)
    assert sorted(flow.chance for flow in model.flows if flow.chance) == pytest.approx([12, 88], abs=2)
    assert_same_losses(true, model)


@pytest.mark.parametrize("came", ["Queued at", "Arrived"])
def test_an_export_with_a_row_for_each_call(tmp_path, came):
    with write_log(true := call_centre(True), tmp_path / "run.csv").open(encoding="utf-8") as file:
        calls = [row for row in csv.DictReader(file) if row["activity"] != "Menu"]
    lines = [f"Call ID,Activity,{came},Answered at,Ended at,Agent,Outcome"]
    for row in calls:
        start, outcome = (row["start_timestamp"], "Answered") if row["unit"] else ("", "Abandoned")
        times = f"{row['enabled_timestamp']},{start},{row['end_timestamp']}"
        lines.append(f"C{row['case_id']},Talk,{times},{row['unit']},{outcome}")
    imported = model_from_log(log_of(tmp_path, "\n".join(lines)))
    assert (imported.model.by_name["Agent"].units, imported.validation.verdict) == (3, "close")
    assert_same_losses(true, imported.model)


@pytest.mark.parametrize("every", ["exponential(1.6)", "exponential(1.3)"], ids=["busy", "overloaded"])
def test_cases_that_leave_by_chance_do_not_give_up(tmp_path, every):
    blocks = [source(every, 4000), activity("Menu", 0.2), activity("Talk", "gamma(3, 2)", "Agent")]
    flows = [("In", "Menu"), ("Menu", "Talk", {"chance": 70}), ("Menu", "Out", {"chance": 30}), ("Talk", "Out")]
    model = rediscovered(study(blocks, flows, resources=[{"name": "Agent", "units": 3}]), tmp_path)
    assert model.by_name["Talk"].max_wait is None
    assert sorted(flow.chance for flow in model.flows if flow.chance) == pytest.approx([30, 70], abs=2)


def test_a_rare_last_step_of_a_busy_pool_is_not_given_up(tmp_path):
    blocks = [source("exponential(6)", 4000), activity("Scan", 1), activity("Report", "gamma(3, 3.2)", "Doctor")]
    flows = [("In", "Scan"), ("Scan", "Report"), ("Report", "Out", {"chance": 90}), ("Phone", "Out")]
    flows.append(("Report", "Phone", {"chance": 10}))
    true = study([*blocks, activity("Phone", 6, "Doctor")], flows, resources=[{"name": "Doctor", "units": 2}])
    assert rediscovered(true, tmp_path).by_name["Phone"].max_wait is None


@pytest.mark.parametrize("queue", ["fifo", "ORDER BY gold DESC"])
def test_a_backlog_at_the_end_of_the_log_has_neither_given_up_nor_left(tmp_path, queue):
    arrivals = source("exponential(10)", None, labels={"gold": "discrete(0, 6, 1, 4)"})
    steps = activity("Receive", 1), activity("Review", "uniform(16, 32)", "Clerk")
    true = study([arrivals, *steps], resources=[{"name": "Clerk", "units": 2, "queue": queue}], run={"until": 15000})
    model = rediscovered(true, tmp_path)
    assert model.by_name["Review"].max_wait is None
    assert [flow.to for flow in model.flows if flow.from_ == "Receive"] == ["Review"]


def paint_shop(queue, units, changeover=10):
    labels = {"colour": 'discrete("Red", 5, "Blue", 3, "White", 2)'}
    paint = activity("Paint", "uniform(6, 10)", "Booth", setup={"by": "colour", "duration": changeover})
    blocks = [source(f"exponential({17 / units})", 4000, labels=labels), activity("Mask", 1), paint]
    return study(blocks, resources=[{"name": "Booth", "units": units, "queue": queue}])


@pytest.mark.parametrize(("queue", "units"), [("fifo", 1), ("ORDER BY colour = previous DESC", 1), ("fifo", 2)])
@pytest.mark.parametrize("is_pause", [False, True], ids=["within the work", "as a pause"])
def test_changeovers(tmp_path, queue, units, is_pause):
    log = plain_log(paint_shop(queue, units), tmp_path)
    if is_pause:
        log = replace(log, start=log.start + 600 * (log.end - log.start > 900))
    imported = model_from_log(log)
    model, durations = imported.model, imported.validation.of("duration")
    assert {figure.verdict for figure in durations} == {"close"}
    (booth,), paint = model.resources, model.by_name["Paint"]
    assert (booth.units, booth.queue, booth.failures, paint.setup.by) == (units, queue, (), "colour")
    assert mean_minutes(model, paint.setup.duration) == pytest.approx(10, rel=0.03)
    assert mean_minutes(model, paint.duration) == pytest.approx(8, rel=0.03)
    assert all(mean_minutes(model, flow.duration) < 0.3 for flow in model.flows)


def test_changeovers_between_activities(tmp_path):
    steps = [activity(name, "uniform(4, 6)", "Mill", setup={"by": f'"{name}"', "duration": 3}) for name in "AB"]
    true = study([source("exponential(19)", 2000), activity("Fetch", 1), *steps], resources=[{"name": "Mill"}])
    model = rediscovered(true, tmp_path)
    for name in "AB":
        setup = model.by_name[name].setup
        assert (setup.by, mean_minutes(model, setup.duration)) == (f'"{name}"', pytest.approx(3, rel=0.03))


def test_no_changeover_is_found_where_there_is_none(tmp_path):
    assert rediscovered(paint_shop("fifo", 1, 0), tmp_path).by_name["Paint"].setup is None


def test_utilization_is_that_of_the_process_in_operation(tmp_path):
    """Cases stay on for a fifth of the log's length after the clerk is done with them."""
    steps = activity("Receive", 1), activity("Review", 9, "Clerk"), activity("Cool off", 2000)
    true = study([source("uniform(5, 15)", 1000), *steps], resources=[{"name": "Clerk"}])
    found = modeler.Study(rediscovered(true, tmp_path), tmp_path)
    assert figures(found)["resources"]["Clerk"]["utilization"] == pytest.approx(0.9, abs=0.02)
    rows = write_log(found, tmp_path / "again.csv").read_text()
    assert rows.count(",Receive,") == rows.count(",Cool off,") == pytest.approx(1000, rel=0.05)


def test_a_long_wait_at_the_end_of_a_short_log_does_not_dilute_utilization(tmp_path):
    blocks = [source(10, 80), activity("Check", 8, "Clerk"), activity("File", 0.1)]
    flows = [("In", "Check"), ("Check", "File", {"duration": "if(chance(0.1), 2000, 1)"}), ("File", "Out")]
    model = rediscovered(study(blocks, flows, resources=[{"name": "Clerk"}]), tmp_path)
    assert figures(modeler.Study(model, Path()))["resources"]["Clerk"]["utilization"] == pytest.approx(0.8, abs=0.02)


def test_a_short_log_is_a_job_of_so_many_cases(tmp_path):
    model = rediscovered(study([source(1, 150), activity("Cure", 200)]), tmp_path)
    assert (model.by_name["Arrivals"].limit, model.run.until) == (150, None)


@pytest.mark.parametrize(("whole_cases", "rows"), [(False, 4), (True, 6)])
def test_whole_cases_are_logged_without_the_later_ones_that_they_need(tmp_path, whole_cases, rows):
    oven = activity("Bake", 1, collect={"type": "batch", "size": 4})
    blocks = [source(10, None, first=0), oven, {"kind": "unbatch", "name": "Unload"}]
    model = study(blocks, run={"until": 55, "whole_cases": whole_cases})
    lines = write_log(model, tmp_path / "log.csv").read_text().splitlines()[1:]
    assert [line.split(",")[0] for line in lines] == [str(case + 1) for case in range(rows)]


def test_steps_in_either_order_with_others_between_are_not_parallel(tmp_path):
    ways = ["AXBC"] * 3 + ["BYAC"] + ["AXC"] * 6
    rows = [
        f"{case},{name},{(time := 100 * case + 10 * place)},{time + 5 * (name != 'A')}"
        for case in range(100)
        for place, name in enumerate(ways[case % 10])
    ]
    model = discover(log_of(tmp_path, "\n".join(["case,activity,start,end", *rows]))).model
    assert not any(isinstance(block, Split) for block in model.blocks)


def test_priorities_are_kept_where_work_also_waits_for_stock(tmp_path):
    true = modeler.load(EXAMPLES / "workshop.pflow").changed(until=12 * 7 * 1440)
    assert discover(load_log(write_log(true, tmp_path / "log.csv"))[0]).model.by_name["Pack"].priority == 1
