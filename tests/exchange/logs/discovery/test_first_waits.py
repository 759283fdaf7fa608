"""Logs that begin each case with the start of its first work, and so hide the wait for that."""

import pytest

from tests.exchange.logs.discovery.known_models import (
    activity,
    cycle_minutes,
    gain_minutes,
    mean_minutes,
    rediscovered,
    source,
    study,
)


def front_desk(every, units=2, closing=()):
    blocks = [source(every, 7000), activity("Intake", "gamma(3, 3.3)", "Desk"), activity("Work", "gamma(4, 3)", "Back")]
    blocks += [activity(name, "gamma(4, 1.25)", "Desk") for name in closing]
    return study(blocks, resources=[{"name": "Desk", "units": units}, {"name": "Back", "units": 3}])


@pytest.mark.parametrize(("units", "closing"), [(2, []), (3, ["Close"])])
def test_more_staff_at_the_first_step_shorten_the_wait_for_it(tmp_path, units, closing):
    model = rediscovered(true := front_desk("exponential(6.1)", units, closing), tmp_path)
    assert model.by_name["Intake"].priority is None
    assert cycle_minutes(model) == pytest.approx(cycle_minutes(true), rel=0.08)
    assert gain_minutes(model, "Desk") == pytest.approx(gain_minutes(true, "Desk"), rel=0.2)


def test_regular_arrivals_are_not_made_random(tmp_path):
    model = rediscovered(true := front_desk(6.1), tmp_path)
    assert cycle_minutes(model) == pytest.approx(cycle_minutes(true), rel=0.1)


@pytest.mark.parametrize("minutes", [[], [1]])
def test_idle_time_at_a_first_step_is_no_part_of_its_wrap_up(tmp_path, minutes):
    stops = [{"every": 1, "basis": "count", "repair": "uniform(0.6, 1.4)", "wrap_up": True} for _ in minutes]
    blocks = [
        source("exponential(9)", 4000),
        activity("Inspect", "gamma(6, 3.5)", "Lane"),
        activity("Recheck", 8, "Lane"),
    ]
    flows = [("In", "Inspect"), ("Inspect", "Recheck", {"chance": 1, "duration": "gamma(4, 8)"})]
    flows += [("Inspect", "Out", {"chance": 9}), ("Recheck", "Out")]
    model = rediscovered(study(blocks, flows, resources=[{"name": "Lane", "units": 3, "failures": stops}]), tmp_path)
    assert [mean_minutes(model, each.repair) for each in model.by_name["Lane"].failures] == pytest.approx(
        minutes, rel=0.15
    )
