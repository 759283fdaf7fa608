"""Units that a case keeps over several steps or comes back to, and people who do several things at once."""

import csv
import random
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from modeler.exchange.logs.discovery import discover
from modeler.exchange.logs.events import load_log
from modeler.model.elements.blocks import Acquire, Release
from tests.benchmarks.what_ifs import write_log
from tests.exchange.logs.discovery.known_models import (
    OFFICE,
    activity,
    as_study,
    cycle_minutes,
    gain_minutes,
    hours_of,
    mean_minutes,
    plain_log,
    rediscovered,
    source,
    study,
    with_units,
)

GIVE_BACK = {"kind": "release", "name": "Give back"}


def get(resource):
    return {"kind": "acquire", "name": "Get", "resources": [{"resource": resource}]}


def holding(model):
    return [type(block) for block in model.blocks if isinstance(block, Acquire | Release)]


def test_a_machine_is_kept_while_it_waits_for_its_operator(tmp_path):
    steps = [activity("Set up", "gamma(4, 3)", "Operator"), activity("Cut", "gamma(9, 4)")]
    steps += [activity("Unload", "gamma(4, 1.25)", "Operator"), GIVE_BACK, activity("Deburr", 10, "Operator")]
    staff = [{"name": "Lathe", "units": 3}, {"name": "Operator", "units": 2}]
    true = study([source("exponential(23)", 4000), activity("Order", 0.01), get("Lathe"), *steps], resources=staff)
    model = rediscovered(true, tmp_path)
    assert holding(model) == [Acquire, Release]
    assert not any(flow.duration for flow in model.flows) and not any(each.failures for each in model.resources)
    assert cycle_minutes(model, 8) == pytest.approx(cycle_minutes(true, 8), rel=0.15)


def test_one_person_does_all_steps_of_which_one_is_optional_also_after_closing(tmp_path):
    steps = [activity(name, f"gamma(4, {scale})") for name, scale in (("Verify", 1.5), ("Advise", 1.5), ("Sign", 0.5))]
    blocks = [source("exponential(6.6)", 4000, schedule="Office"), activity("Hand in", 0.01), get("Chemist"), *steps]
    flows = [*pairwise(["In", "Hand in", "Get", "Verify"]), *pairwise(["Advise", "Sign", "Give back", "Out"])]
    flows += [("Verify", name, {"chance": 1}) for name in ("Advise", "Sign")]
    staff = [{"name": "Chemist", "units": 2, "schedule": "Office", "at_shift_end": "finish"}]
    model = rediscovered(study([*blocks, GIVE_BACK], flows, resources=staff, schedules=[OFFICE]), tmp_path)
    assert holding(model) == [Acquire, Release]
    assert hours_of(model, model.resources[0])[0][1:] == ("09:00", "17:00")
    assert not any(flow.duration for flow in model.flows)


def test_a_delay_that_mostly_ends_at_night_keeps_its_length(tmp_path):
    blocks = [source("exponential(30)", 3000, schedule="Office"), activity("Refer", 0.01)]
    blocks += [activity("Meet", "gamma(4, 10)", resources=[{"resource": "Manager", "as": "own"}])]
    blocks += [activity("Plan", "gamma(4, 12)", resources=[{"same_as": "own"}])]
    flows = [*pairwise(["In", "Refer", "Meet"]), ("Meet", "Plan", {"duration": "exponential(240)"}), ("Plan", "Out")]
    true = study(blocks, flows, resources=[{"name": "Manager", "units": 4, "schedule": "Office"}], schedules=[OFFICE])
    assert cycle_minutes(rediscovered(true, tmp_path)) == pytest.approx(cycle_minutes(true), rel=0.07)


def test_waiting_for_one_s_own_case_manager_is_no_priority_and_no_shorter_delay(tmp_path):
    blocks = [source("exponential(23)", 4000), activity("Refer", 0.01), activity("Meet", "gamma(4, 10)")]
    blocks[2]["resources"] = [{"resource": "Manager", "as": "own"}]
    blocks += [activity("Plan", "gamma(4, 9)", resources=[{"same_as": "own"}])]
    flows = [*pairwise(["In", "Refer", "Meet"]), ("Meet", "Plan", {"duration": "gamma(4, 150)"}), ("Plan", "Out")]
    model = rediscovered(study(blocks, flows, resources=[{"name": "Manager", "units": 4}]), tmp_path)
    assert model.by_name["Plan"].resources[0].same_as and not model.by_name["Plan"].priority
    assert mean_minutes(model, model.flows_from["Meet"][0].duration) == pytest.approx(600, rel=0.05)


def shared_ends(starts, lengths):
    """When each piece of work ends if one person divides their time evenly among all that have started."""
    ends, left, now = np.zeros(len(starts)), {}, 0.0
    for row, comes in enumerate([*starts, np.inf]):
        while left and (first := min(left, key=left.get), done := now + left[first] * len(left))[1] <= comes:
            left = {each: rest - left[first] for each, rest in left.items() if each != first}
            ends[first] = now = done
        if row < len(starts):
            left = {each: rest - (comes - now) / len(left) for each, rest in left.items()} | {row: lengths[row]}
            now = comes
    return ends


@pytest.mark.parametrize(("shares", "units"), [(True, [1]), (False, [7])])
def test_several_things_in_hand_are_one_unit_only_if_they_slow_each_other(tmp_path, shares, units):
    log = plain_log(
        study([source("exponential(14)", 3000), activity("Type", 1, "R")], resources=[{"name": "R"}]), tmp_path
    )
    draw = random.Random(1)
    lengths = np.array([draw.gammavariate(4, 150) for _ in range(len(log))])
    end = shared_ends(log.start, lengths) if shares else log.start + lengths
    model = discover(replace(log, end=end)).model
    assert [each.units for each in model.resources] == pytest.approx(units, abs=2 * (not shares))
    assert mean_minutes(model, model.by_name["Type"].duration) == pytest.approx(10, rel=0.05)


def test_waiting_for_the_beat_of_a_line_is_no_wrap_up(tmp_path):
    blocks = [source(5, 2000, labels={"a": "uniform(3.4, 4.9)"}), activity("Frame", "a", "Framer")]
    blocks += [activity("Motor", "uniform(3.4, 4.9)", "Fitter")]
    flows = [("In", "Frame"), ("Frame", "Motor", {"duration": "5 - a"}), ("Motor", "Out")]
    true = study(blocks, flows, resources=[{"name": "Framer"}, {"name": "Fitter"}])
    assert not any(each.failures for each in rediscovered(true, tmp_path, without=["label:a"]).resources)


def test_a_step_for_which_the_unit_is_kept_has_no_queue_to_give_up_on(tmp_path):
    """Cases skip the advice mostly when others wait, as they would if they gave up."""
    blocks = [
        source("exponential(8)", 4000),
        activity("Hand in", 0.01),
        get("Chemist"),
        activity("Verify", "gamma(4, 1)"),
    ]
    blocks += [activity("Advise", "gamma(4, 1)"), GIVE_BACK, activity("Shelve", 0.01)]
    flows = [*pairwise(["In", "Hand in", "Get", "Verify"]), *pairwise(["Advise", "Give back", "Shelve", "Out"])]
    flows += [("Verify", "Advise", {"when": 'waiting("Chemist") = 0'}), ("Verify", "Give back")]
    true = study(blocks, flows, resources=[{"name": "Chemist"}])
    found = (as_study(each).run().statistics["blocks"] for each in (true, rediscovered(true, tmp_path)))
    theirs, ours = (blocks["Advise"]["input"] / blocks["Verify"]["input"] for blocks in found)
    assert ours == pytest.approx(theirs, rel=0.05)


def test_the_queue_at_an_acquire_block_is_no_delay_in_our_own_log(tmp_path):
    steps = [activity("Load", "gamma(4, 1)", "Operator"), activity("Cut", "gamma(9, 4)"), GIVE_BACK]
    blocks = [source("exponential(29)", 5000), activity("Order", "gamma(4, 2)", "Operator"), get("Lathe"), *steps]
    true = study(blocks, resources=[{"name": "Lathe", "units": 2}, {"name": "Operator"}])
    model = discover(load_log(write_log(true, tmp_path / "run.csv"))[0]).model
    assert not any(flow.duration for flow in model.flows)
    assert model.by_name["Order"].priority is None
    assert gain_minutes(model, "Lathe") == pytest.approx(gain_minutes(true, "Lathe"), rel=0.25)


@pytest.mark.parametrize(("is_kept", "minutes"), [(True, [0, 9]), (False, [0, 0])])
def test_work_is_ready_before_the_wait_for_a_unit_only_if_it_has_that_unit(tmp_path, is_kept, minutes):
    """The second case comes at 1, and has to wait for the bed, in which each rests before its treatment."""
    steps = [activity("Treat", 5), GIVE_BACK][:: 1 if is_kept else -1]
    blocks = [source(1, 2, first=0), get("Bed"), *steps]
    flows = [("In", "Get"), ("Get", steps[0]["name"], {"duration": 5}), *pairwise([*(s["name"] for s in steps), "Out"])]
    true = study(blocks, flows, resources=[{"name": "Bed"}])
    with write_log(true, tmp_path / "run.csv").open(encoding="utf-8") as file:
        times = [[row[f"{each}_timestamp"] for each in ("enabled", "start")] for row in csv.DictReader(file)]
    assert [np.diff(np.array(each, "datetime64[m]")).astype(int).item() for each in times] == minutes


def test_those_who_give_up_at_an_acquire_block_are_in_our_own_log(tmp_path):
    steps = [activity("Wash", "gamma(4, 1)"), activity("Cut", "gamma(4, 4)"), GIVE_BACK]
    blocks = [source("exponential(11)", 5000), get("Chair") | {"max_wait": "gamma(4, 5)"}, *steps]
    flows = [*pairwise(["In", "Get", "Wash", "Cut", "Give back", "Out"]), ("Get", "Out", {"outlet": "timeout"})]
    true = study(blocks, flows, resources=[{"name": "Chair", "units": 2}])
    log = load_log(write_log(true, tmp_path / "run.csv"))[0]
    assert "Left before Wash" in log.activity_names
    for units in (2, 3):
        runs = (with_units(as_study(each), "Chair", units).run() for each in (true, discover(log).model))
        theirs, ours = (run.statistics["blocks"]["Cut"]["input"] / run.statistics["cases"]["created"] for run in runs)
        assert ours == pytest.approx(theirs, abs=0.02)
