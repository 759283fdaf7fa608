"""Deadlines on part of a process, found again from a known model's log."""

import math
import random
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path

import pytest

import modeler
from modeler.exchange.logs.discovery import discover
from modeler.exchange.logs.events import load_log
from tests.benchmarks.what_ifs import EXAMPLES, write_log
from tests.exchange.logs.discovery.known_models import (
    OFFICE,
    activity,
    mean_minutes,
    rediscovered,
    source,
    study,
    with_units,
)


def claims(max_stay=120, met_at_start=False, reply=0, first=(), schedule=None, interrupts=True):
    """Claims lapse unless they are checked and assessed in time."""
    blocks = [source("exponential(10.5)", 5000, schedule=schedule), activity("Receive", 0.01), *first]
    blocks += [{"kind": "enter_zone", "name": "Start", "zone": "In time"}, activity("Check", "gamma(2, 9)", "Clerk")]
    blocks += [activity("Assess", "gamma(2, 15)", "Assessor", leaves_zone="In time" if met_at_start else None)]
    blocks += [{"kind": "exit_zone", "name": "Stop", "zone": "In time", "non_member": "ignore"}]
    blocks += [activity("Pay", "exponential(60)")]
    names = [block["name"] for block in blocks]
    flows = [(one, other, {"duration": reply} if other == "Assess" else {}) for one, other in pairwise(names)]
    flows += [("Pay", "Out"), ("Start", "Lapse", {"outlet": "expired"}), ("Lapse", "Out")]
    staff = [{"name": name, "units": units, "schedule": schedule} for name, units in (("Clerk", 2), ("Assessor", 3))]
    zones = [{"name": "In time", "max_stay": max_stay, "schedule": schedule, "interrupts": interrupts}]
    return study([*blocks, activity("Lapse", 0.01)], flows, resources=staff, zones=zones, schedules=[OFFICE])


def lapsed_share(model):
    blocks = model.changed(replications=4).run().statistics["blocks"]
    return blocks["Lapse"]["input"] / blocks["Receive"]["input"]


def assert_same_lapses(true, model, within=0.2):
    """With the staff that there is, and with one more in each pool."""
    for name, units in (("Clerk", 2), ("Clerk", 3), ("Assessor", 4)):
        theirs, ours = (lapsed_share(with_units(each, name, units)) for each in (true, modeler.Study(model, Path())))
        assert ours == pytest.approx(theirs, rel=within)


def completed(row):
    return row["completed"] == "true"


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"met_at_start": True},
        {"met_at_start": True, "reply": "exponential(40)"},
        {"first": [activity("Scan", "exponential(90)")]},
        {"max_stay": "0.25 workdays", "schedule": "Office"},
        {"max_stay": "uniform(116, 124)"},
    ],
    ids=["to the end of work", "to its start", "with an outside delay", "from a step", "in workdays", "roughly"],
)
def test_more_staff_let_fewer_cases_run_out_of_time(tmp_path, options):
    true = claims(**options)
    model = rediscovered(true, tmp_path)
    assert len(model.zones) == 1
    assert_same_lapses(true, model)


@pytest.mark.parametrize("options", [{}, {"max_stay": "0.25 workdays", "schedule": "Office"}], ids=str)
def test_a_log_without_the_work_that_was_broken_off_gives_the_same_shares(tmp_path, options):
    model = rediscovered(claims(**options), tmp_path, keep=completed)
    assert mean_minutes(model, model.by_name["Assess"].duration) == pytest.approx(30, rel=0.06)
    assert_same_lapses(claims(**options), model)


def test_a_timer_beside_parallel_work_is_a_deadline_and_the_work_is_not_taken_to_be_shorter(tmp_path):
    true = modeler.load(EXAMPLES / "loan-process.pflow").changed(until=100 * 168)
    model = discover(load_log(write_log(true, tmp_path / "log.csv"))[0]).model
    assert model.zones[0].max_stay == "2 workdays"
    assert mean_minutes(model, model.by_name["Ask the bureau"].duration) == pytest.approx(300, rel=0.04)
    results = (each.changed(replications=4).run().statistics for each in (true, modeler.Study(model, Path())))
    theirs, ours = (each["blocks"]["Expired"]["input"] / each["cases"]["finished"] for each in results)
    assert ours == pytest.approx(theirs, rel=0.2)


def test_the_model_says_where_the_deadline_begins_and_how_long_it_is(tmp_path):
    true = claims("0.25 workdays", first=[activity("Scan", "exponential(90)")], schedule="Office")
    model = rediscovered(true, tmp_path)
    assert (model.zones[0].max_stay, model.zones[0].schedule) == ("0.25 workdays", "Working hours")
    assert '"Lapse" comes a fixed time after "Scan"' in model.description
    assert [flow.to for flow in model.flows_from["Lapse"]] == ["Expired"]


@pytest.mark.parametrize("duration", [30, "normal(30, 1)", "gamma(40, 1)"])
def test_a_step_after_regular_work_is_no_deadline(tmp_path, duration):
    blocks = [source("exponential(50)", 1500), *(activity(name, duration) for name in ("Cut", "Weld", "Paint", "Pack"))]
    flows = [("In", "Cut"), ("Cut", "Weld"), ("Weld", "Paint", {"chance": 30}), ("Weld", "Pack", {"chance": 70})]
    assert not rediscovered(study(blocks, [*flows, ("Paint", "Out"), ("Pack", "Out")]), tmp_path).zones


def test_a_reminder_holds_nothing_up_and_more_staff_need_fewer(tmp_path):
    true = claims(met_at_start=True, interrupts=False)
    model = rediscovered(true, tmp_path)
    assert not model.zones[0].interrupts
    assert_same_lapses(true, model)
    cases = modeler.Study(model, Path()).run().statistics
    assert not cases["cases"].get("lost") and cases["blocks"]["Pay"]["input"] > 0.99 * cases["cases"]["created"]


def test_a_delay_after_the_deadline_has_been_met_does_not_count(tmp_path):
    data = claims().to_data()
    next(flow for flow in data["flows"] if flow["to"] == "Pay")["duration"] = "exponential(200)"
    assert_same_lapses(true := modeler.build(data), rediscovered(true, tmp_path))


def offers(expires, folder):
    """Offers are made at all hours of weekdays, and expire unless they are signed in time."""
    chance, lines = random.Random(1), ["case,activity,timestamp"]
    for case in range(600):
        made = datetime(2025, 3, 3) + timedelta(chance.randrange(12) * 7 + chance.random() * 5)
        signed = made + timedelta(chance.expovariate(1 / 3))
        step, time = min(("Signed", signed), ("Expired offer", expires(made)), key=lambda each: each[1])
        lines += [f"{case},Offer,{made:%F %T}", f"{case},{step},{time:%F %T}"]
    (folder / "offers.csv").write_text("\n".join(lines), encoding="utf-8")
    return discover(load_log(folder / "offers.csv")[0]).model, sum("Expired" in line for line in lines) / 600


@pytest.mark.parametrize(
    ("expires", "max_stay"),
    [
        (lambda made: made + timedelta(4), "4 d"),
        (lambda made: made + timedelta(3 if made.weekday() < 2 else 5), "3 workdays"),
        (lambda made: made.replace(hour=0, minute=5) + timedelta(4), "uniform("),
    ],
    ids=["days", "business days", "a nightly job"],
)
def test_offers_that_expire_are_lost(tmp_path, expires, max_stay):
    model, expired = offers(expires, tmp_path)
    assert [zone.max_stay.startswith(max_stay) for zone in model.zones] == [True]
    cases = modeler.Study(model, Path()).run().statistics["cases"]
    assert cases["lost"] / cases["finished"] == pytest.approx(expired, rel=0.15)


def test_a_time_that_ends_most_cases_loses_none(tmp_path):
    assert not offers(lambda made: made + timedelta(1), tmp_path)[0].zones


def test_a_time_limit_may_depend_on_an_attribute(tmp_path):
    data = claims("if(urgent, 60, 120)", met_at_start=True, interrupts=False).to_data()
    data["blocks"][0]["labels"] = {"urgent": "chance(0.3)"}
    model = rediscovered(true := modeler.build(data), tmp_path)
    assert model.zones[0].max_stay == "if(urgent = 1, 60, 120)"
    assert_same_lapses(true, model)


def test_two_reminders_and_a_deadline_are_all_found(tmp_path):
    steps = {"First reminder": 140, "Second reminder": 280, "Collect": 450}
    blocks = [source("exponential(10)", 3000), activity("Bill", "uniform(1, 5)"), activity("Paid", 0.01)]
    blocks += [{"kind": "receive", "name": "Wait"}, *(activity(name, 0.01) for name in steps)]
    flows = [("In", "Bill"), ("Bill", "Wait"), ("Wait", "Paid", {"outlet": "event", "after": "exponential(170)"})]
    flows += [("Wait", name, {"outlet": "event", "after": at, "interrupts": at == 450}) for name, at in steps.items()]
    model = rediscovered(study(blocks, [*flows, *((name, "Out") for name in ("Paid", *steps))]), tmp_path)
    results = modeler.Study(model, Path()).run()
    shares = [results.statistics["blocks"][name]["input"] / results.statistics["cases"]["created"] for name in steps]
    assert shares == pytest.approx([math.exp(-at / 170) for at in steps.values()], rel=0.15)
    assert not results.warnings and not modeler.Study(model, Path()).problems()


def test_a_sample_check_late_on_a_regular_line_is_no_reminder(tmp_path):
    blocks = [source(10, 2000), activity("Weld", "normal(8, 0.05)"), activity("Cool", "normal(40, 0.1)")]
    blocks += [activity("Scan", 0.001), activity("Pack", "uniform(1, 9.9)", "Packer")]
    flows = [("In", "Weld"), ("Weld", "Cool"), ("Cool", "Scan", {"chance": 12, "duration": "normal(3, 0.1)"})]
    flows += [("Cool", "Pack", {"chance": 88}), ("Scan", "Pack"), ("Pack", "Out")]
    assert not rediscovered(study(blocks, flows, resources=[{"name": "Packer"}]), tmp_path).zones


def loans(zone, begins):
    """After a credit check and a request for papers, side by side, an offer is made. The zone is around one part."""
    enter, leave = ({"kind": f"{way}_zone", "name": way, "zone": "In time"} for way in ("enter", "exit"))
    blocks = [source("exponential(10)", 4000), activity("Receive", 0.01), {"kind": "split", "name": "Both"}, enter]
    blocks += [activity("Check", "gamma(2, 20)"), activity("Ask", "gamma(2, 5)"), leave, activity("Lapse", 0.01)]
    blocks += [activity("Read", "gamma(2, 9)", "Clerk"), activity("Join", 0, collect={"type": "join"})]
    blocks += [activity("Offer", "gamma(2, 9)", "Assessor")]
    ways = {"branch": "Ask enter Read exit Join Offer Out", "join": "Ask Read Join enter Offer exit Out"}[begins]
    flows = [*pairwise(["In", "Receive", "Both", *ways.split()]), ("Both", "Check"), ("Check", "Join")]
    rejoins = begins == "branch" and zone.get("interrupts", True)
    flows += [("enter", "Lapse", {"outlet": "expired"}), ("Lapse", "Join" if rejoins else "Out")]
    staff = [{"name": name, "units": 2} for name in ("Clerk", "Assessor")]
    return study(blocks, flows, resources=staff, zones=[{"name": "In time", "max_stay": 50, **zone}])


@pytest.mark.parametrize("begins", ["join", "branch"])
@pytest.mark.parametrize("interrupts", [True, False])
def test_a_time_that_runs_from_the_end_of_parallel_work_or_within_it(tmp_path, begins, interrupts):
    true = loans({"interrupts": interrupts}, begins)
    model = rediscovered(true, tmp_path)
    assert [(mean_minutes(model, zone.max_stay), zone.interrupts) for zone in model.zones] == [(50, interrupts)]
    pool = "Clerk" if begins == "branch" else "Assessor"
    for units in (2, 3):
        theirs, ours = (lapsed_share(with_units(each, pool, units)) for each in (true, modeler.Study(model, Path())))
        assert ours == pytest.approx(theirs, rel=0.2, abs=0.015)


@pytest.mark.parametrize("most", [None, 2])
def test_a_reminder_that_repeats(tmp_path, most):
    true = loans({"interrupts": False, "repeat_after": 20, "most_repeats": most}, "join")
    (zone,) = (model := rediscovered(true, tmp_path)).zones
    assert (mean_minutes(model, zone.repeat_after), zone.most_repeats) == (20, most)


def test_a_kind_of_case_that_was_never_late_does_not_get_another_s_time_limit(tmp_path):
    data = claims(max_stay='if(plan = "Gold", 70, if(plan = "Silver", 100, 5000))').to_data()
    data["blocks"][0]["labels"] = {"plan": 'discrete("Gold", 1, "Silver", 1, "Bronze", 1)'}
    true = modeler.build(data)
    assert lapsed_share(modeler.Study(rediscovered(true, tmp_path), Path())) == pytest.approx(
        lapsed_share(true), rel=0.15
    )
