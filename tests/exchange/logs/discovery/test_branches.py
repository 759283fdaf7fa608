"""Which steps are in a parallel branch, and which follow the join."""

from dataclasses import replace

import networkx as nx
import pytest

from modeler.exchange.logs.discovery import discover
from modeler.model.elements.blocks import Split
from tests.exchange.logs.discovery.known_models import activity, gain_minutes, plain_log, rediscovered, source, study

JOIN = activity("Join", 0, collect={"type": "join"})


def laboratory(is_in_branch, share=100, incubation="uniform(400, 420)"):
    """Counting comes long after the analysis beside the plating has ended."""
    steps = [activity("Register", 1), {"kind": "split", "name": "Both"}, {"kind": "decide", "name": "Culture?"}]
    steps += [activity("Analyse", "gamma(4, 4)", "Chemist"), activity("Plate", 10), activity("Count", 5)]
    flows = [("In", "Register"), ("Register", "Both"), ("Both", "Analyse"), ("Both", "Culture?"), ("Analyse", "Join")]
    flows += [("Culture?", "Plate", {"chance": share}), ("Culture?", "Join", {"chance": 100 - share})]
    before, after = ("Plate", "Join") if is_in_branch else ("Join", "Report")
    flows += [(before, "Count", {"duration": incubation}), ("Count", after), ("Report", "Out")]
    flows.append(("Join", "Report") if is_in_branch else ("Plate", "Join"))
    blocks = [source("exponential(10)", 2000), *steps, JOIN, activity("Report", 2)]
    return study(blocks, flows, resources=[{"name": "Chemist", "units": 2}])


def follows(model, earlier, later):
    return nx.has_path(nx.DiGraph((flow.from_, flow.to) for flow in model.flows), earlier, later)


@pytest.mark.parametrize("is_in_branch", [True, False])
def test_the_waits_show_whether_a_late_step_is_in_its_branch(tmp_path, is_in_branch):
    model = rediscovered(laboratory(is_in_branch), tmp_path)
    assert follows(model, "Analyse", "Count") != is_in_branch


def test_a_step_that_comes_only_with_an_optional_branch_is_in_it(tmp_path):
    model = rediscovered(laboratory(True, 50, "uniform(400, 4000)"), tmp_path)
    assert ([flow.from_ for flow in model.flows_to["Count"]], model.zones) == (["Plate"], ())
    assert not follows(model, "Analyse", "Count")


def test_a_queue_beside_a_long_wait_adds_nothing_to_those_cases(tmp_path):
    model = rediscovered(true := laboratory(True, 50), tmp_path)
    assert gain_minutes(model, "Chemist") == pytest.approx(gain_minutes(true, "Chemist"), rel=0.25)


def test_work_that_is_closed_just_after_the_next_begins_is_not_parallel(tmp_path):
    steps = [activity(name, "uniform(5, 15)") for name in ("Pick", "Pack", "Ship")]
    log = plain_log(study([source("exponential(20)", 300), *steps]), tmp_path)
    model = discover(replace(log, end=log.end + 5)).model
    assert not any(isinstance(block, Split) for block in model.blocks)


def test_brief_steps_after_long_waits_each_end_their_own_branch(tmp_path):
    names = {"Order searches": "Read searches", "Send questions": "Read answers"}
    blocks = [source("exponential(20)", 600), activity("Open", 1), {"kind": "split", "name": "Both"}, JOIN]
    flows = [("In", "Open"), ("Open", "Both"), ("Join", "Report"), ("Report", "Out")]
    for ask, read in names.items():
        blocks += [activity(each, "uniform(5, 15)") for each in (ask, read)]
        flows += [("Both", ask), (ask, read, {"duration": "gamma(4, 1000)"}), (read, "Join")]
    model = rediscovered(study([*blocks, activity("Report", 2)], flows), tmp_path)
    assert {ask: [flow.to for flow in model.flows_from[ask]] for ask in names} == {ask: [names[ask]] for ask in names}


@pytest.mark.parametrize(
    ("name", "wait"), [("Read valuation", "uniform(500, 9000)"), ("Read it", "if(chance(0.01), 0, uniform(500, 9000))")]
)
def test_a_name_or_a_few_early_ones_show_the_branch_of_a_step_after_a_very_long_wait(tmp_path, name, wait):
    blocks = [source("exponential(30)", 1200), activity("Open", 1), {"kind": "split", "name": "Both"}, JOIN]
    blocks += [activity("Order valuation", 8), activity("Credit check", "gamma(4, 8)"), activity(name, 5)]
    flows = [("In", "Open"), ("Open", "Both"), ("Both", "Order valuation"), ("Both", "Credit check")]
    flows += [("Order valuation", name, {"duration": wait}), (name, "Join"), ("Credit check", "Join")]
    true = study([*blocks, activity("Offer", 2)], [*flows, ("Join", "Offer"), ("Offer", "Out")])
    assert not follows(rediscovered(true, tmp_path), "Credit check", name)


def test_an_optional_step_after_the_join_puts_no_step_in_a_branch(tmp_path):
    blocks = [source("exponential(60)", 1500, labels={"big": "chance(0.2)"}), activity("Open", 1), JOIN]
    blocks += [
        {"kind": "split", "name": "Both"},
        {"kind": "decide", "name": "Ask?"},
        activity("Advise", "gamma(4, 20)"),
    ]
    blocks += [activity("Check", "gamma(4, if(big, 60, 20))"), activity("Hear", 5), activity("Decide", 20)]
    flows = [("In", "Open"), ("Open", "Both"), ("Both", "Check"), ("Both", "Ask?"), ("Check", "Join")]
    flows += [("Ask?", "Advise", {"when": "big OR chance(0.3)"}), ("Ask?", "Join"), ("Advise", "Join")]
    flows += [("Join", "Hear", {"when": "big", "duration": "uniform(0, 20000)"}), ("Join", "Decide")]
    model = rediscovered(study(blocks, [*flows, ("Hear", "Decide"), ("Decide", "Out")]), tmp_path)
    assert all(follows(model, branch, step) for branch in ("Check", "Advise") for step in ("Hear", "Decide"))


def test_brief_work_after_a_long_wait_is_parallel_although_it_seldom_comes_first(tmp_path):
    blocks = [source("exponential(200)", 1200), activity("Open", 1), {"kind": "split", "name": "Both"}, JOIN]
    blocks += [activity("Sand", "uniform(30, 90)"), activity("Book parts", 8), activity("Spray", 20)]
    flows = [("In", "Open"), ("Open", "Both"), ("Both", "Sand", {"duration": "uniform(0, 150)"}), ("Sand", "Join")]
    flows += [("Both", "Book parts", {"duration": "uniform(0, 3000)"}), ("Book parts", "Join"), ("Join", "Spray")]
    assert not follows(rediscovered(study(blocks, [*flows, ("Spray", "Out")]), tmp_path), "Sand", "Book parts")
