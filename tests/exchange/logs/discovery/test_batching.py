"""The rules by which batches go are found in a log, so that one more oven gains what it truly does."""

from dataclasses import replace

import numpy as np
import pytest

import modeler
from modeler.exchange.logs.discovery import discover
from modeler.exchange.logs.events import load_log
from tests.benchmarks.what_ifs import write_log
from tests.exchange.logs.discovery.known_models import (
    activity,
    as_study,
    cycle_minutes,
    gain_minutes,
    mean_minutes,
    plain_log,
    rediscovered,
    source,
    study,
)

FAMILY = {"family": 'discrete("A", 5, "B", 3, "C", 2)'}
WEIGHT = {"weight": "round(uniform(5, 45))"}
APART = {"kind": "unbatch", "name": "Apart"}


def bake(duration="normal(100, 10)", **collect):
    return activity("Bake", duration, "Oven", collect={"type": "batch", **collect})


def bakery(*steps, every=17, labels=None, **oven):
    blocks = [source(f"exponential({every})", 4000, labels=labels or {}), activity("Mix", "exponential(3)", "Baker")]
    resources = [{"name": "Baker"}, {"name": "Porter"}, {"name": "Oven", "units": 1} | oven]
    return study([*blocks, *steps, APART, activity("Pack", 2)], resources=resources)


def assert_alike(model, true, within=0.2):
    assert cycle_minutes(model) == pytest.approx(cycle_minutes(true), rel=0.08)
    assert gain_minutes(model, "Oven") == pytest.approx(gain_minutes(true, "Oven"), rel=within)


@pytest.mark.parametrize(("smallest", "wait"), [(None, 0), (4, None), (None, 60), (None, 130), (3, 45)])
def test_the_rule_for_a_short_batch_is_found_although_most_wait_for_the_oven(tmp_path, smallest, wait):
    model = rediscovered(bakery(bake(size=8, min_size=smallest, max_wait=wait), every=22), tmp_path)
    collect = model.by_name["Bake"].collect
    assert (collect.size, collect.min_size) == (8, smallest)
    assert mean_minutes(model, collect.max_wait) == pytest.approx(wait or 0, abs=1)
    assert not model.by_name["Oven"].failures
    assert not any(flow.duration for flow in model.flows)


def test_only_cases_with_the_same_key_go_together(tmp_path):
    minutes = 'if(family = "A", 60, if(family = "B", 90, 120)) * uniform(0.9, 1.1)'
    true = bakery(bake(minutes, size=6, by="family", max_wait=0), every=11, labels=FAMILY, units=2)
    model = rediscovered(true, tmp_path)
    assert model.by_name["Bake"].collect.by == "family"
    assert "family" in model.by_name["Bake"].duration
    assert_alike(model, true)


def test_a_key_may_have_many_values(tmp_path):
    labels = {"article": 'text("No. ", floor(uniform(0, 20)))'}
    true = bakery(bake("uniform(20, 30)", size=5, by="article", max_wait=0), labels=labels)
    assert_alike(rediscovered(true, tmp_path), true)


def test_each_key_may_have_its_own_size_and_wait(tmp_path):
    size, wait = 'if(family = "B", 4, 8)', 'if(family = "C", 0, 90)'
    true = bakery(bake("uniform(60, 80)", size=size, by="family", max_wait=wait), every=12, labels=FAMILY, units=2)
    collect = rediscovered(true, tmp_path).by_name["Bake"].collect
    assert (collect.size, collect.max_wait) == (size, 'if(family IN ("A", "B"), 90, 0)')


def test_other_attributes_and_the_result_of_a_batch_are_no_keys_or_amounts(tmp_path):
    draw = {"kind": "assign", "name": "Draw", "set": {"drawn": 'discrete("good", 1, "poor", 1)'}}
    mark = {"kind": "assign", "name": "Mark", "for": "token.children", "set": {"result": "token.drawn"}}
    true = bakery(bake(size=8, max_wait=60), draw, mark, labels=FAMILY | WEIGHT)
    collect = rediscovered(true, tmp_path).by_name["Bake"].collect
    assert "good" in (tmp_path / "log.csv").read_text()
    assert (collect.size, collect.by, collect.amount) == (8, None, None)


@pytest.mark.parametrize("is_logged", [True, False])
def test_a_limit_by_weight_is_found_or_else_is_a_size_that_varies(tmp_path, is_logged):
    true = bakery(bake(size=200, amount="weight", max_wait=60), labels=WEIGHT)
    model = rediscovered(true, tmp_path, without=() if is_logged else ("label:weight",))
    assert model.by_name["Bake"].collect.amount == ("min(weight, 200)" if is_logged else None)
    assert_alike(model, true, within=0.25)


@pytest.mark.parametrize("load", ["count(token.children)", "sum(token.children, weight)"])
def test_the_duration_grows_with_the_load(tmp_path, load):
    slope = 10 if load.startswith("count") else 0.4
    true = bakery(bake(f"30 + {slope} * {load}", size=8, max_wait=30), labels=WEIGHT)
    model = rediscovered(true, tmp_path)
    assert load in model.by_name["Bake"].duration
    assert_alike(model, true)


def test_a_batch_keeps_its_oven_from_loading_to_unloading(tmp_path):
    form = activity("Form", 0, collect={"type": "batch", "size": 7})
    get = {"kind": "acquire", "name": "Get", "resources": [{"resource": "Oven"}]}
    load, unload = (activity(name, "uniform(8, 14)", "Porter") for name in ("Load", "Unload"))
    true = bakery(form, get, load, activity("Bake", "normal(75, 5)"), unload, {"kind": "release", "name": "Free"})
    model = rediscovered(true, tmp_path)
    kinds = [type(block).__name__ for block in model.blocks]
    assert [kinds.count(kind) for kind in ("Acquire", "Release", "Unbatch")] == [1, 1, 1]
    assert_alike(model, true, within=0.25)


@pytest.mark.parametrize("delay", [45, "uniform(10, 80)"])
def test_cases_that_a_short_batch_left_behind_show_a_delay(tmp_path, delay):
    true = bakery(activity("Cool", delay), bake(size=8, max_wait=0))
    model = rediscovered(true, tmp_path, keep=lambda row: row["activity"] != "Cool")
    (flow,) = [flow for flow in model.flows if flow.duration]
    assert mean_minutes(model, flow.duration) == pytest.approx(45, rel=0.15)
    assert_alike(model, true)


def test_the_breakdowns_of_an_oven_are_found_although_its_batches_fill_up_meanwhile(tmp_path):
    stop = {"every": "exponential(900)", "repair": "uniform(60, 120)", "in_progress": "finish"}
    model = rediscovered(bakery(bake("normal(90, 10)", size=8, max_wait=60), failures=[stop]), tmp_path)
    (found,) = model.by_name["Oven"].failures
    assert mean_minutes(model, found.repair) / mean_minutes(model, found.every) == pytest.approx(0.1, rel=0.3)


def test_our_own_log_shows_the_labels_and_the_wait_of_each_case_in_a_first_batch(tmp_path):
    blocks = [source("exponential(20)", 3000, labels=FAMILY), bake(30, size=4, by="family", max_wait=60), APART]
    true = study(blocks, resources=[{"name": "Oven", "units": 1}])
    model = discover(load_log(write_log(true, tmp_path / "log.csv"))[0]).model
    assert model.by_name["Bake"].collect.by == "family"
    assert_alike(model, true)


def test_batches_that_go_at_no_fixed_time_give_no_false_pauses(tmp_path):
    true = bakery(bake("normal(30, 3)", size=5, max_wait="exponential(40)"), every=8, units=3)
    model = rediscovered(true, tmp_path)
    assert not model.by_name["Oven"].failures
    assert cycle_minutes(model) == pytest.approx(cycle_minutes(true), rel=0.08)


def test_a_van_that_leaves_with_enough_or_after_a_wait(tmp_path):
    true = bakery(bake("normal(110, 15)", size=12, enough=8, max_wait=150), every=10, units=2)
    collect = (model := rediscovered(true, tmp_path)).by_name["Bake"].collect
    assert (float(collect.enough), mean_minutes(model, collect.max_wait)) == (8, pytest.approx(150, rel=0.1))
    assert_alike(model, true, within=0.25)


def test_no_case_is_drawn_too_heavy_for_a_batch(tmp_path):
    labels = {"weight": "min(round(lognormal(40, 40)), 190)"}
    true = bakery(bake(size=200, amount="weight", max_wait=60), every=30, labels=labels)
    found = as_study(rediscovered(true, tmp_path)).to_data()
    found["blocks"][0]["labels"]["weight"] = 500
    assert modeler.build(found).changed(replications=1).run().statistics["cases"]["cycle_time"]["count"] > 0


def test_breaks_are_found_in_work_that_comes_from_a_batch(tmp_path):
    stop = {"every": "exponential(100)", "repair": "uniform(20, 40)", "basis": "clock", "in_progress": "finish"}
    blocks = [source("exponential(10)", 4000), activity("Mix", 1), bake(60, size=12), APART]
    resources = [{"name": "Oven", "units": 1}, {"name": "Judge", "units": 1, "failures": [stop]}]
    model = rediscovered(study([*blocks, activity("Taste", "gamma(6, 1)", "Judge")], resources=resources), tmp_path)
    assert model.by_name["Judge"].failures
    assert not any(flow.duration for flow in model.flows)


def test_a_batch_that_keeps_its_oven_fills_up_until_that_is_free(tmp_path):
    true = bakery(bake("normal(100, 10)", size=8, max_wait=0), every=15)
    log = plain_log(true, tmp_path)
    names, bakes = [*log.activity_names, "Unload"], np.flatnonzero(log.activity == log.activity_names.index("Bake"))
    columns = (
        "case",
        "activity",
        "resource",
        "group",
        "start",
        "end",
        "has_start",
        "scheduled",
        "suspended",
        "aborted",
    )
    log = replace(
        log,
        activity_names=names,
        **{each: np.append(getattr(log, each), getattr(log, each)[bakes]) for each in columns},
    )
    unloads = slice(-len(bakes), None)
    log.activity[unloads], log.start[unloads], log.end[bakes] = (
        len(names) - 1,
        log.end[bakes] - 600,
        log.end[bakes] - 600,
    )
    model = discover(log.only(np.ones(len(log), bool))).model
    assert "Get Oven" in model.by_name
    assert_alike(model, true)


def test_closed_batches_in_a_lasting_queue_have_no_delay(tmp_path):
    true = bakery(
        activity("Form", 0, collect={"type": "batch", "size": 7, "max_wait": 30}),
        activity("Bake", 50, "Oven"),
        every=14,
    )
    assert not any(flow.duration for flow in rediscovered(true, tmp_path).flows)
