"""Limits on work in progress, found again from a known model's log."""

from itertools import pairwise
from pathlib import Path

import pytest

import modeler
from modeler.exchange.logs.discovery import discover
from modeler.exchange.logs.events import load_log
from tests.benchmarks.what_ifs import write_log
from tests.exchange.logs.discovery.known_models import (
    OFFICE,
    activity,
    cycle_minutes,
    rediscovered,
    source,
    study,
    with_units,
)

ENTER = {"kind": "enter_zone", "name": "Enter", "zone": "Bays"}
EXIT = {"kind": "exit_zone", "name": "Exit", "zone": "Bays"}
ARRIVE = [source("exponential(16)", 4000), activity("Book in", 0.01)]


def garage(bays=4, schedule=None, teams=("Fitter", "Painter"), outside=()):
    steps = [activity("Strip", "gamma(2, 9)", teams[0]), activity("Dry", "gamma(2, 5)")]
    steps += [activity("Paint", "gamma(2, 9)", teams[1])]
    staff = [{"name": name, "units": 4 // len(set(teams)), "schedule": schedule} for name in set(teams)]
    blocks = [ARRIVE[0] | {"schedule": schedule}, ARRIVE[1], ENTER, *steps, EXIT, *outside]
    return study(blocks, resources=staff, zones=[{"name": "Bays", "max_content": bays}], schedules=[OFFICE])


def assert_same_what_ifs(true, model, *changes):
    found = modeler.Study(model, Path())
    assert cycle_minutes(found, 8) == pytest.approx(cycle_minutes(true, 8), rel=0.15)
    for change in changes:
        theirs, ours = (cycle_minutes(with_units(each, *change), 8) for each in (true, found))
        assert ours == pytest.approx(theirs, rel=0.15)


@pytest.mark.parametrize(
    "options", [{}, {"schedule": "Office"}, {"outside": [activity("Collect", "exponential(100)")]}, {"bays": 6}]
)
def test_more_staff_do_not_make_more_bays(tmp_path, options):
    true = garage(**options)
    model = rediscovered(true, tmp_path)
    assert [zone.max_content for zone in model.zones] == [options.get("bays", 4)]
    assert [each.units for each in model.resources] == [2, 2]
    assert not any(flow.duration for flow in model.flows)
    assert_same_what_ifs(true, model, ("Painter", 4))


def test_a_log_that_says_when_work_was_ready_shows_the_limit_too(tmp_path):
    model = discover(load_log(write_log(garage(), tmp_path / "log.csv"))[0]).model
    assert [zone.max_content for zone in model.zones] == [4]
    assert not any(flow.duration for flow in model.flows)


def test_a_limit_on_one_team_that_does_the_first_step_and_the_last(tmp_path):
    model = rediscovered(garage(5, teams=("Fitter", "Fitter")), tmp_path)
    assert [zone.max_content for zone in model.zones] == [5]


@pytest.mark.parametrize("teams", [("Fitter", "Painter"), ("Fitter", "Fitter")])
def test_no_limit_is_found_where_there_is_none(tmp_path, teams):
    assert rediscovered(garage(bays=None, teams=teams), tmp_path).zones == ()


def test_a_place_that_is_kept_until_the_next_work_starts(tmp_path):
    steps = [activity("Recover", "gamma(2, 14)"), activity("Move", "gamma(2, 5.5)", "Porter", leaves_zone="Bays")]
    true = study([*ARRIVE, ENTER, *steps], resources=[{"name": "Porter"}], zones=[{"name": "Bays", "max_content": 3}])
    model = rediscovered(true, tmp_path)
    assert [zone.max_content for zone in model.zones] == [3]
    assert model.by_name["Move"].leaves_zone == model.zones[0].name
    assert_same_what_ifs(true, model, ("Porter", 2))


def test_a_limit_around_parallel_work_that_only_some_cases_need(tmp_path):
    steps = [activity(name, "gamma(2, 14)", name + "s") for name in ("Wire", "Plumb")]
    blocks = [*ARRIVE, ENTER, {"kind": "split", "name": "Both"}, *steps, activity("Join", 0, collect={"type": "join"})]
    names = ["Enter", "Both", "Wire", "Join", "Test", "Exit", "Out"]
    flows = [("In", "Book in"), ("Book in", "Enter", {"chance": 0.7}), ("Book in", "Out", {"chance": 0.3})]
    flows += [*pairwise(names), ("Both", "Plumb"), ("Plumb", "Join")]
    staff = [{"name": name, "units": 2} for name in ("Wires", "Plumbs", "Tester")]
    blocks += [activity("Test", "gamma(2, 7)", "Tester"), EXIT]
    true = study(blocks, flows, resources=staff, zones=[{"name": "Bays", "max_content": 3}])
    model = rediscovered(true, tmp_path)
    assert [zone.max_content for zone in model.zones] == [3]
    assert_same_what_ifs(true, model, ("Wires", 3))


def test_a_line_that_is_always_full_makes_more_with_more_staff(tmp_path):
    steps = [activity(name, f"gamma(2, {scale})", name + "ter") for name, scale in (("Cut", 4), ("Fit", 6), ("Tes", 4))]
    staff = [{"name": step["resources"][0]["resource"]} for step in steps]
    true = study([{"kind": "source", "name": "In", "population": 5}, *steps], resources=staff, run={"until": 30000})
    model = rediscovered(true, tmp_path)
    assert model.by_name["Arrivals"].population == 5
    assert_same_what_ifs(true, model, ("Fitter", 2))


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_queue_between_two_steps_of_one_team_is_no_limit(tmp_path, seed):
    blocks = [source("exponential(2.8)", 10_000), activity("Receive", 0.01), activity("Smear", "gamma(6, 2)", "Tech")]
    flows = [("In", "Receive"), ("Receive", "Smear", {"chance": 0.2}), ("Receive", "Verify", {"chance": 0.8})]
    flows += [("Smear", "Verify"), ("Verify", "Out")]
    blocks += [activity("Verify", "gamma(4, 0.5)", "Tech")]
    true = study(blocks, flows, resources=[{"name": "Tech", "units": 3}], run={"seed": seed})
    assert rediscovered(true, tmp_path).zones == ()
