"""Teams that do the same activities for different cases, found again from a known model's log."""

from dataclasses import replace

import pytest

import modeler
from modeler.exchange.logs.discovery import discover
from modeler.exchange.logs.events import load_log
from tests.benchmarks.what_ifs import EXAMPLES, write_log
from tests.exchange.logs.discovery.known_models import (
    WEEKDAYS,
    activity,
    as_study,
    cycle_minutes,
    gain_minutes,
    plain_log,
    rediscovered,
    source,
    study,
    with_units,
)

REGIONS = {"region": 'discrete("Hills", 3, "Coast", 3, "Plain", 4)'}
TEAMS = [{"name": "North", "units": 2}, {"name": "South", "units": 2}]
BY_REGION = 'if(region = "Plain", "South", "North")'


def offices(first=None, second=None, resources=TEAMS, **fields):
    """Each of the two steps has a request, which is by default for the region's team."""
    steps = [
        activity(name, "gamma(3, 4.2)") | {"resources": [request or {"resource": BY_REGION}]}
        for name, request in (("Check", first), ("Decide", second))
    ]
    blocks = [source("exponential(9)", 5000, labels=REGIONS), activity("Receive", 1), *steps]
    return study(blocks, resources=resources, **fields)


@pytest.mark.parametrize("without", [(), ("label:region",)], ids=["by an attribute", "by who did the first step"])
def test_one_more_person_helps_only_their_own_team(tmp_path, without):
    model = rediscovered(true := offices(), tmp_path, without=without)
    assert {each.name: (each.units, each.failures) for each in model.resources} == {"North": (2, ()), "South": (2, ())}
    assert gain_minutes(model, "North", 40) == pytest.approx(gain_minutes(true, "North", 40), rel=0.25)
    assert gain_minutes(model, "South") < gain_minutes(true, "North") / 5


def test_the_request_names_the_attribute(tmp_path):
    assert rediscovered(offices(), tmp_path).by_name["Check"].resources[0].resource == (
        'if(region IN ("Coast", "Hills"), "North", "South")'
    )


def test_a_case_keeps_its_person_within_its_team(tmp_path):
    true = offices({"resource": BY_REGION, "as": "clerk"}, {"resource": BY_REGION, "same_as": "clerk"})
    model = rediscovered(true, tmp_path)
    assert model.by_name["Decide"].resources[0].same_as == model.by_name["Check"].resources[0].as_ is not None
    assert cycle_minutes(model) == pytest.approx(cycle_minutes(true), rel=0.15)


def test_people_who_take_any_case_are_one_pool(tmp_path):
    anyone = {"any_of": ["North", "South"]}
    assert [each.units for each in rediscovered(offices(anyone, anyone), tmp_path).resources] == [4]


def test_shifts_that_finish_their_own_cases_are_not_teams(tmp_path):
    shifts = [
        {"name": name, "weekly": [{"days": [*WEEKDAYS, "sat", "sun"], "from": start, "to": end}]}
        for name, start, end in (("Early", "00:00", "12:00"), ("Late", "12:00", "24:00"))
    ]
    staff = [
        {"name": f"{each['name']} clerk", "units": 6, "schedule": each["name"], "at_shift_end": "finish"}
        for each in shifts
    ]
    anyone = {"any_of": [each["name"] for each in staff]}
    assert len(rediscovered(offices(anyone, anyone, staff, schedules=shifts), tmp_path).resources) == 1


def loads(model, replications):
    """Each resource's utilization. A log is that of the first replication."""
    resources = as_study(model).changed(replications=replications).run().statistics["resources"]
    return {name: figures["utilization"] for name, figures in resources.items()}


def test_a_case_that_comes_back_may_go_to_another_station(tmp_path):
    true = modeler.load(EXAMPLES / "test-and-repair.pflow").changed(until=40_000, warmup=0)
    model = discover(load_log(write_log(true, tmp_path / "run.csv"))[0]).model
    theirs, ours = loads(true, 1), loads(model, 10)
    for name in ("Test 1", "Test 2", "Test 3"):
        assert ours[name] == pytest.approx(theirs[name], rel=0.03)
    assert "discrete" not in model.by_name["Test"].resources[0].resource


def desks(choice, slower):
    """North takes `slower` times as long as South."""
    duration = f'exponential(10) * if(team = "North", {slower}, 1)'
    serve = activity("Serve", duration) | {"resources": [choice | {"as": "team"}]}
    return study([source("exponential(3.7)", 12_000, labels=REGIONS), activity("Receive", 1), serve], resources=TEAMS)


@pytest.mark.parametrize("resource", [BY_REGION, 'discrete("North", 1, "South", 1)'])
def test_a_slower_team_keeps_its_load(tmp_path, resource):
    true = desks({"resource": resource}, 0.8)
    model = discover(load_log(write_log(true, tmp_path / "run.csv"))[0]).model
    theirs, ours = loads(true, 1), loads(model, 10)
    for name in ("North", "South"):
        assert ours[name] == pytest.approx(theirs[name], rel=0.03)


def test_teams_that_are_as_fast_share_one_duration(tmp_path):
    serve = rediscovered(desks({"resource": BY_REGION}, 1), tmp_path).by_name["Serve"]
    assert "if(" not in serve.duration
    assert serve.resources[0].as_ is None


@pytest.mark.parametrize("without", [(), ("label:region",)])
def test_teams_whose_members_names_say_nothing_get_names_of_their_own(tmp_path, without):
    log = plain_log(true := offices(), tmp_path, without)
    model = discover(replace(log, resource_names=["ak", "bl", "cm", "dn"])).model
    names = ["Check pool", "Check pool 2"] if without else ["Coast/Hills Check pool", "Plain Check pool"]
    assert sorted(each.name.replace("Decide", "Check") for each in model.resources) == names
    assert cycle_minutes(model) == pytest.approx(cycle_minutes(true), rel=0.2)


def test_branches_with_numbers_for_codes_are_teams(tmp_path):
    staff = [{"name": f"Desk {code}"} for code in range(101, 110)]
    serve = activity("Serve", "gamma(3, 2)", 'text("Desk ", branch)')
    blocks = [source("exponential(1)", 5000, labels={"branch": "randint(101, 109)"}), activity("Receive", 1), serve]
    model = rediscovered(true := study(blocks, resources=staff), tmp_path)
    assert [each.units for each in model.resources] == [1] * 9
    assert cycle_minutes(model) == pytest.approx(cycle_minutes(true), rel=0.1)


def test_a_team_that_helps_out_does_so_when_the_other_is_busy(tmp_path):
    helped = {"resource": f'if(waiting("North") >= 3 AND available("South") > 0, "South", {BY_REGION})'}
    model = rediscovered(true := offices(helped, helped), tmp_path)
    assert 'waiting("North") >= ' in model.by_name["Check"].resources[0].resource
    assert gain_minutes(model, "North") == pytest.approx(gain_minutes(true, "North"), rel=0.25)


def test_each_team_loses_those_who_give_up_on_its_own_queue(tmp_path):
    blocks = [source("exponential(3.5)", 6000, labels=REGIONS), activity("Receive", 1), activity("Leave", 0.01)]
    blocks.append(activity("See", "gamma(3, 4)", BY_REGION, max_wait="exponential(30)"))
    flows = [("In", "Receive"), ("Receive", "See"), ("See", "Out"), ("See", "Leave", {"outlet": "timeout"})]
    true = study(blocks, [*flows, ("Leave", "Out")], resources=TEAMS)
    more = [with_units(each, "North", 3) for each in (true, as_study(rediscovered(true, tmp_path)))]
    theirs, ours = (each.changed(replications=4).run().statistics["blocks"]["Leave"]["input"] for each in more)
    assert ours == pytest.approx(theirs, rel=0.15)


def test_a_team_that_helps_out_takes_the_time_of_the_case(tmp_path):
    helped = f'if(waiting("North") >= 3 AND available("South") > 0, "South", {BY_REGION})'
    serve = activity("Serve", 'exponential(if(region = "Plain", 7.7, 10))', helped)
    true = study([source("exponential(3.7)", 12_000, labels=REGIONS), activity("Receive", 1), serve], resources=TEAMS)
    duration = rediscovered(true, tmp_path).by_name["Serve"].duration
    assert "region" in duration
    assert "done_by" not in duration
