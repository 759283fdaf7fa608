"""Work that interrupts other work, found again from a known model's log."""

import csv
import random
from datetime import datetime, timedelta

import numpy as np
import pytest

from modeler.exchange.logs.discovery import discover
from modeler.exchange.logs.discovery.calendars import ALWAYS
from modeler.exchange.logs.discovery.resources.jobs import Jobs
from modeler.exchange.logs.discovery.resources.units import find_units
from modeler.exchange.logs.events import load_log
from tests.exchange.logs.discovery.known_models import (
    OFFICE,
    activity,
    gain_minutes,
    mean_minutes,
    minutes_by,
    rediscovered,
    source,
    study,
)


def repairs(units, **urgency):
    labels = {"kind": 'discrete("Outage", 1, "Fault", 2, "Request", 5)'}
    blocks = [source(f"exponential({38 / units})", 4000, labels=labels), activity("Report", 0.01)]
    return study([*blocks, activity("Repair", "gamma(3, 10)", "Crew", **urgency)], resources=[crew(units)])


def crew(units):
    return {"name": "Crew", "units": units}


@pytest.mark.parametrize("units", [1, 3])
@pytest.mark.parametrize(
    "urgency",
    [
        {"priority": 'kind = "Outage"', "preempt": 'kind = "Outage"'},
        {"priority": 'if(kind = "Outage", 2, kind = "Fault")', "preempt": 'kind != "Request"'},
        {"priority": 'if(kind = "Outage", 2, kind = "Fault")', "preempt": 'kind = "Outage"'},
    ],
)
def test_each_kind_of_case_takes_as_long_as_it_did(tmp_path, units, urgency):
    true = repairs(units, **urgency)
    model = rediscovered(true, tmp_path)
    assert [each.units for each in model.resources] == [units]
    assert minutes_by("kind", model) == pytest.approx(minutes_by("kind", true), rel=0.15)


def test_interrupted_work_that_waits_for_its_own_unit_is_no_further_unit():
    """Service, on unit 0, is interrupted each time. Meanwhile unit 1 takes more service, so three jobs are in hand."""
    cycle = np.array([[0, 0, 90, 0, 0], [0, 0, 40, 1, 0], [10, 10, 60, 0, 1], [5, 40, 80, 1, 0]], float)
    enabled, start, end, person, levels = np.concatenate(
        [cycle + np.array([100 * n] * 3 + [0, 0]) for n in range(30)]
    ).T
    jobs = Jobs.by_clock(enabled, start, end, person.astype(int), np.arange(len(end)), ALWAYS)
    assert set(find_units(jobs, 0.1, True, levels.astype(int)).counts) == {2}


def test_priorities_alone_are_no_preemption(tmp_path):
    model = rediscovered(repairs(2, priority='kind = "Outage"'), tmp_path)
    assert model.by_name["Repair"].preempt is None


def test_an_activity_that_interrupts_another(tmp_path):
    blocks = [source("exponential(14)", 4000), activity("Receive", 0.01), activity("Draft", "gamma(4, 5)", "Crew")]
    blocks += [activity("Wait", "exponential(200)"), activity("Call", "gamma(4, 1)", "Crew", priority=1, preempt=True)]
    true = study(blocks, resources=[crew(2)])
    model = rediscovered(true, tmp_path)
    assert (model.by_name["Draft"].preempt, model.by_name["Call"].preempt) == (None, True)
    lengths = [mean_minutes(model, model.by_name[name].duration) for name in ("Draft", "Call")]
    assert lengths == pytest.approx([20, 4], rel=0.05)
    assert gain_minutes(model, "Crew") == pytest.approx(gain_minutes(true, "Crew"), rel=0.25)


def lifecycle_rows(cases, restarts):
    """One technician, whom urgent cases call away. The log has a row for each transition."""
    draw, queue, now = random.Random(1), [], 0.0
    for case in range(cases):
        comes = now + draw.expovariate(1 / 40)
        while queue and now + queue[0]["left"] <= comes:
            now += queue[0]["left"]
            yield queue.pop(0), "Repair", "complete", now
            yield from (taken_up(job, now) for job in queue[:1])
        if queue:
            queue[0]["left"] -= comes - now
        now, new = comes, {"case": case, "urgent": draw.random() < 0.25, "left": draw.gammavariate(3, 10)}
        yield new, "Report", "complete", now
        new["whole"] = new["left"]
        place = sum(job["urgent"] for job in queue) if new["urgent"] else len(queue)
        if not place:
            yield from ((job, "Repair", "suspend", now) for job in queue[:1])
            yield taken_up(new, now)
            if queue and restarts:
                queue[0]["left"] = queue[0]["whole"]
        queue.insert(place, new)


def taken_up(job, now):
    return job, "Repair", "start" if job.setdefault("began", now) == now else "resume", now


@pytest.mark.parametrize(
    ("words", "on_preempt"),
    [
        ({}, "resume"),
        *(({"suspend": end, "resume": "start"}, how) for end in ("complete", "abort") for how in ("resume", "restart")),
    ],
    ids=str,
)
def test_work_that_was_interrupted_is_neither_delayed_nor_rework(tmp_path, words, on_preempt):
    with (tmp_path / "log.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["case", "activity", "lifecycle", "timestamp", "resource", "urgent"])
        for job, step, transition, minutes in lifecycle_rows(3000, on_preempt == "restart"):
            time, transition = datetime(2024, 1, 1) + timedelta(minutes=minutes), words.get(transition, transition)
            writer.writerow([job["case"], step, transition, time, "Tech" * (step == "Repair"), "NY"[job["urgent"]]])
    model = discover(load_log(tmp_path / "log.csv")[0]).model
    assert (model.by_name["Repair"].preempt, model.by_name["Repair"].on_preempt) == ('urgent = "Y"', on_preempt)
    assert mean_minutes(model, model.by_name["Repair"].duration) == pytest.approx(30, rel=0.04)
    assert not any(flow.duration or flow.from_ == flow.to for flow in model.flows)


def test_rework_under_load_is_not_taken_for_pieces(tmp_path):
    blocks = [source("exponential(14)", 3000), activity("Report", 0.01), activity("Repair", "gamma(3, 3)", "Crew")]
    flows = [
        ("In", "Report"),
        ("Report", "Repair"),
        ("Repair", "Repair", {"chance": 3}),
        ("Repair", "Out", {"chance": 7}),
    ]
    model = rediscovered(study(blocks, flows, resources=[crew(1)]), tmp_path)
    assert [flow.chance for flow in model.flows if flow.from_ == flow.to] == pytest.approx([30], abs=2)


def test_going_ahead_of_work_that_paused_overnight_is_no_preemption(tmp_path):
    blocks = [source("exponential(14)", 3000, schedule="Office"), activity("Receive", 0.01)]
    blocks += [activity("Draft", "gamma(4, 9)", "Crew"), activity("Call", 3, "Crew", priority=1)]
    flows = [
        ("In", "Receive"),
        ("Receive", "Draft"),
        ("Draft", "Call", {"duration": "exponential(600)"}),
        ("Call", "Out"),
    ]
    true = study(blocks, flows, resources=[crew(4) | {"schedule": "Office"}], schedules=[OFFICE])
    assert rediscovered(true, tmp_path).by_name["Call"].preempt is None
