"""Routes and times that depend on attributes or on earlier steps, found again from a known model's log."""

import re
from itertools import pairwise

import numpy as np
import pytest

from modeler.exchange.logs.discovery import discover
from modeler.exchange.logs.discovery.conditions.attributes import Attribute, VisitCount
from modeler.exchange.logs.discovery.conditions.divisions import Division, Range
from modeler.exchange.logs.discovery.routing.graph import END, START, Node, Routes
from modeler.exchange.logs.discovery.routing.route_chain import Decision, RouteChain
from modeler.model.elements.blocks import Assign, Split
from tests.exchange.logs.discovery.known_models import (
    activity,
    as_study,
    cycle_figures,
    minutes_by,
    plain_log,
    rediscovered,
    source,
    study,
)
from tests.exchange.logs.log_files import log_of


def variants(model, folder):
    """The orders in which its cases do their work."""
    log = plain_log(as_study(model), folder)
    return {" ".join(log.activity_names[each] for each in case) for case in np.split(log.activity, log.firsts[1:])}


def test_rework_comes_once_at_most_and_is_quicker(tmp_path):
    blocks = [source(50, 1500, labels={"again": 0}), activity("Check", "if(again, 5, 20) * uniform(0.9, 1.1)")]
    blocks += [{"kind": "assign", "name": "Note", "set": {"again": "again + 1"}}, activity("Mend", 10)]
    flows = [*pairwise(["In", "Check", "Note"]), ("Note", "Mend", {"when": "again = 1 AND chance(0.4)"})]
    true = study(blocks, [*flows, ("Note", "Out"), ("Mend", "Check")])
    model = rediscovered(true, tmp_path, without=["label:again"])
    assert variants(model, tmp_path) == {"Check", "Check Mend Check"}
    assert cycle_figures(model, "mean", "p90") == pytest.approx(cycle_figures(true, "mean", "p90"), rel=0.03)


def test_a_later_step_is_for_those_that_had_an_earlier_one(tmp_path):
    blocks = [source(50, 800, labels={"big": "chance(0.3)"})]
    blocks += [*(activity(name, 5) for name in ("Open", "Survey", "Review")), activity("Assess", "if(big, 30, 10)")]
    flows = [("In", "Open"), ("Open", "Survey", {"when": "big"}), ("Open", "Assess"), ("Survey", "Assess")]
    flows += [("Assess", "Review", {"when": "big"}), ("Assess", "Out"), ("Review", "Out")]
    model = rediscovered(study(blocks, flows), tmp_path, without=["label:big"])
    assert variants(model, tmp_path) == {"Open Assess", "Open Survey Assess Review"}
    assert model.by_name["Assess"].duration == "if(Survey_count > 0, 30, 10)"


def test_rework_by_chance_counts_nothing(tmp_path):
    flows = [("In", "Check"), ("Check", "Mend", {"chance": 4}), ("Check", "Out", {"chance": 6}), ("Mend", "Check")]
    model = rediscovered(
        study([source(50, 2000), activity("Check", "gamma(4, 2)"), activity("Mend", 5)], flows), tmp_path
    )
    assert not any(isinstance(block, Assign) for block in model.blocks)


def test_an_amount_in_three_bands(tmp_path):
    blocks = [source(50, 3000, labels={"amount": "round(uniform(0, 1000))"})]
    blocks += [activity(name, 5) for name in ("Open", "Manager", "Director")]
    flows = [
        ("In", "Open"),
        ("Open", "Director", {"when": "amount > 900"}),
        ("Open", "Manager", {"when": "amount > 600"}),
    ]
    model = rediscovered(
        study(blocks, [*flows, *((name, "Out") for name in ("Open", "Manager", "Director"))]), tmp_path
    )
    conditions = [model.flows_to[name][0].when for name in ("Manager", "Director")]
    assert conditions == ["amount > 600 AND amount <= 900", "amount > 900"]


def test_attributes_that_go_together_stay_together(tmp_path):
    labels = {"kind": 'discrete("Firm", 3, "Home", 7)', "amount": 'if(kind = "Firm", 30, 4) * gamma(3, 333)'}
    blocks = [source(50, 3000, labels=labels), activity("Check", 'if(kind = "Firm", 50, 15) * uniform(0.8, 1.2)')]
    flows = [("In", "Check"), ("Check", "Approve", {"when": "amount > 15000"}), ("Check", "Out"), ("Approve", "Out")]
    true = study([*blocks, activity("Approve", 300)], flows)
    assert minutes_by("kind", rediscovered(true, tmp_path)) == pytest.approx(minutes_by("kind", true), rel=0.08)


def test_times_grow_with_the_size_of_an_order(tmp_path):
    blocks = [source(100, 2000, labels={"lines": "1 + floor(exponential(8))"})]
    true = study([*blocks, *(activity(name, "(3 + 2 * lines) * uniform(0.8, 1.2)") for name in ("Pick", "Pack"))])
    model = rediscovered(true, tmp_path)
    assert "lines * " in model.by_name["Pick"].duration
    assert cycle_figures(model, "mean", "p95") == pytest.approx(cycle_figures(true, "mean", "p95"), rel=0.07)


def test_optional_steps_that_overlap_are_parallel(tmp_path):
    tests = [activity(name, "gamma(9, 3)") for name in ("Blood", "Scan")]
    blocks = [source(100, 2000), activity("See", 5), {"kind": "split", "name": "Any"}, *tests]
    flows = [*pairwise(["In", "See", "Any"]), ("Any", "Tell"), ("Tell", "Out")]
    flows += [flow for name in ("Blood", "Scan") for flow in (("Any", name, {"when": "chance(0.35)"}), (name, "Tell"))]
    true = study([*blocks, activity("Tell", 5, collect={"type": "join"})], flows)
    model = rediscovered(true, tmp_path)
    (split,) = (block for block in model.blocks if isinstance(block, Split))
    assert {flow.to for flow in model.flows_from[split.name]} == {"Blood", "Scan"}
    assert cycle_figures(model, "mean") == pytest.approx(cycle_figures(true, "mean"), rel=0.05)


CHECK = Node("activity", 0)
KIND = Attribute("kind", "kind", np.array([0.0, 1, 1, 1]), ('"a"', '"b"'))
COUNT = VisitCount(0, "", "count", np.zeros(0, int), np.zeros(0, int))


def loop(division, *again):
    """After "Check", each group does it again with its chance."""
    shares = {group: np.array([chance, 1 - chance]) for group, chance in enumerate(again)}
    decisions = {START: Decision([CHECK], np.ones(1)), CHECK: Decision([CHECK, END], np.ones(2) / 2, division, shares)}
    return RouteChain(decisions, Routes(np.zeros(0), np.zeros(0, bool)))


def test_the_mean_visits_of_a_loop():
    first_two = Division(((Range(COUNT, high=2),), (Range(COUNT, low=2),)))
    assert loop(first_two, 0.5, 0).visits() == pytest.approx([1, 1.75])
    assert loop(Division.by_category(KIND), 0.5, 0).visits() == pytest.approx([1, 0.25 * 2 + 0.75])
    assert loop(first_two, 0.5, 1).stuck_at() == {CHECK}
    assert loop(Division.by_category(KIND), 1, 0).visits() is None


def test_an_outside_result_that_seldom_comes_first_is_still_awaited_beside_the_work(tmp_path):
    blocks = [source(100, 1500), activity("Prepare", 5), {"kind": "split", "name": "Both"}]
    blocks += [
        activity("Check", "gamma(4, 15)"),
        activity("Valued", 0.0001),
        activity("Decide", 5, collect={"type": "join"}),
    ]
    flows = [*pairwise(["In", "Prepare", "Both", "Check", "Decide", "Out"]), ("Valued", "Decide")]
    plain_log(study(blocks, [*flows, ("Both", "Valued", {"duration": "gamma(2, 200)"})]), tmp_path)
    lines = (tmp_path / "log.csv").read_text("utf-8")
    model = discover(log_of(tmp_path, re.sub(r"\.\d{3}", "", lines), "seconds.csv")).model
    (split,) = (block for block in model.blocks if isinstance(block, Split))
    assert {flow.to for flow in model.flows_from[split.name]} == {"Check", "Valued"}


def test_each_kind_of_order_has_its_own_time_for_a_line(tmp_path):
    labels = {"zone": 'discrete("Shelf", 3, "Bulky", 1)', "lines": "1 + floor(exponential(3.5))"}
    pick = activity("Pick", '(3 + 2 * lines) * if(zone = "Bulky", 2, 1) * uniform(0.7, 1.3)')
    model = rediscovered(true := study([source(100, 4000, labels=labels), pick]), tmp_path)
    assert model.by_name["Pick"].duration.count("lines * ") == 2
    assert minutes_by("zone", model) == pytest.approx(minutes_by("zone", true), rel=0.04)


@pytest.mark.parametrize("first", [1, 10_001])
def test_a_whole_number_that_decides_a_route_stays_whole(tmp_path, first):
    blocks = [source(100, 4000, labels={"items": f"{first} + min(floor(exponential(3)), 10)"}), activity("Open", 1)]
    flows = [("In", "Open"), ("Open", "Count", {"when": f"items > {first + 1}"}), ("Open", "Out"), ("Count", "Out")]
    true = study([*blocks, activity("Count", 60)], flows)
    assert cycle_figures(rediscovered(true, tmp_path), "mean") == pytest.approx(cycle_figures(true, "mean"), rel=0.04)


def test_a_fixed_route_with_returns_is_found_although_a_backlog_cuts_many_cases_off(tmp_path):
    blocks = [source("exponential(10)", 3000, labels={"coats": 0}), activity("Cut", 1), activity("Paint", 1)]
    blocks += [
        activity("Bake", "gamma(4, 2)", "Oven"),
        {"kind": "assign", "name": "Add", "set": {"coats": "coats + 1"}},
    ]
    flows = [*pairwise(["In", "Cut", "Paint", "Bake", "Add"]), ("Add", "Paint", {"when": "coats < 2"})]
    flows += [("Add", "Pack"), ("Pack", "Out")]
    true = study([*blocks, activity("Pack", 1)], flows, resources=[{"name": "Oven"}], run={"until": 20_000})
    assert not any(flow.chance for flow in rediscovered(true, tmp_path).flows)


def test_a_line_is_multiplied_by_the_whole_of_its_factor(tmp_path):
    pick = activity("Pick", "(5 + 2 * lines) * (0.6 + exponential(0.4))")
    true = study([source(100, 3000, labels={"lines": "uniform(1, 20)"}), pick])
    assert cycle_figures(rediscovered(true, tmp_path), "mean") == pytest.approx(cycle_figures(true, "mean"), rel=0.04)
