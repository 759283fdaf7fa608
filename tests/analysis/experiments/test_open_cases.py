"""No study may be fooled by the cases that a scenario keeps from finishing."""

import json

import pytest

import modeler
from tests.engine.models import activity, block, flow, model, sink


@pytest.fixture
def experts(tmp_path):
    """With few experts the hard cases are still open at the end, and with none they never end."""
    start = [block("source", "In", every="exponential(5)"), block("decide", "Kind")]
    work = [activity("Quick", "exponential(2)"), sink()], [activity("Hard", "exponential(120)", "Expert"), "Out"]
    data = model(
        start,
        *work,
        flows=[flow("Kind", "Quick", chance=0.7), flow("Kind", "Hard", chance=0.3)],
        resources=[{"name": "Expert", "units": "experts"}],
        variables={"experts": 1},
        run={"until": 480},
    )

    def load(**fields):
        (tmp_path / "experts.pflow").write_text(json.dumps(data | fields))
        return modeler.load(tmp_path / "experts.pflow")

    return load


def scenario(count):
    return [{"name": "Other", "variables": {"experts": count}}]


def test_the_optimiser_takes_neither_too_few_nor_none(experts):
    ranges = [{"variable": "experts", "from": 0, "to": 6}]
    assert experts(optimisation={"ranges": ranges}).optimise(jobs=1).best == {"experts": 6}


def test_the_optimiser_has_no_verdict_if_cases_never_end(experts):
    found = experts(optimisation={"ranges": [{"variable": "experts", "from": 0, "to": 0.5, "step": 0.5}]}).optimise(
        jobs=1
    )
    assert (found.best, found.verdict[:10]) == (None, "No verdict")


def test_a_second_expert_helps(experts):
    assert experts().what_would_help(jobs=1).suggestions[0].helps


def test_a_wait_as_a_response_covers_those_still_waiting(experts):
    responses = [{"name": "Wait", "figure": ["blocks", "Hard", "wait", "mean"]}]
    base, other = experts(responses=responses, scenarios=scenario(2)).experiment(jobs=1).scenarios
    assert base.responses["Wait"].mean > 480 > base.statistics["blocks"]["Hard"]["wait"]["mean"]
    assert other.differences["Wait"].significant
    assert other.differences["Wait"].mean < 0


def test_there_is_only_a_lower_bound_and_no_verdict_where_cases_cannot_end(experts):
    responses = [{"name": "Time", "figure": ["cases", "cycle_time", "mean"]}, {"name": "Score", "formula": "9 - Time"}]
    found = experts(responses=responses, scenarios=scenario(0), precision={"percent": 0.001}).experiment(jobs=1)
    other = found["Other"]
    assert (other.responses["Time"].at_least, other.responses["Time"].half_width) == (True, None)
    assert other.responses["Score"].mean is None
    assert [(each.mean, each.significant) for each in other.differences.values()] == [(None, False)] * 2
    assert other.replications == 10
    assert 'no verdict on "Time" in Other' in found.notes[0]


def test_a_growing_queue_is_said_of_its_scenario(experts):
    base, other = experts(scenarios=scenario(30)).experiment(jobs=1).scenarios
    assert ['"Expert" is still growing' in warning for warning in base.warnings] == [True]
    assert other.warnings == []


def test_serving_cases_that_were_turned_away_helps_although_it_lengthens_the_mean_cycle_time(tmp_path):
    steps = [block("source", "In", every="exponential(1)"), activity("Serve", 5, capacity=1, queue_limit=0), sink()]
    data = model(steps, [sink("Away")], flows=[flow("Serve", "Away", "full")], run={"until": 200})
    (tmp_path / "loss.pflow").write_text(json.dumps(data))
    (suggestion,) = modeler.load(tmp_path / "loss.pflow").what_would_help(jobs=1).suggestions
    assert suggestion.difference.mean > 0
    assert suggestion.helps
    assert "lost to Away" in suggestion.sentence


def waiting_room(**fields):
    """With no seats nobody waits, and the cycle time is shortest."""
    serve = activity("Serve", "exponential(1.8)", capacity="desks", queue_limit="seats")
    steps = [block("source", "In", every="exponential(1)"), serve, sink()]
    ways, variables = [flow("Serve", "Away", "full")], {"seats": 4, "desks": 2}
    return modeler.build(model(steps, [sink("Away")], flows=ways, variables=variables, run={"until": 200}, **fields))


@pytest.mark.parametrize("responses", [[], [{"name": "Time", "figure": ["cases", "cycle_time", "mean"]}]])
def test_the_optimiser_does_not_shorten_the_cycle_time_by_turning_more_away(responses):
    found = waiting_room(responses=responses).optimise({"seats": (0, 6, 2)}, jobs=1)
    assert (found.best, found.confirmed) == ({"seats": 4}, True)
    assert [trial.feasible for trial in found.trials] == [trial.variables["seats"] >= 4 for trial in found.trials]
    assert "lose no more cases" in found.verdict


def test_a_limit_of_the_users_on_losses_replaces_that_of_the_optimiser():
    study = waiting_room().changed(responses={"Time": "cases.cycle_time.mean", "Lost": "blocks.Away.input"})
    assert study.optimise({"seats": (0, 4, 4)}, at_most={"Lost": 200}, jobs=1).best == {"seats": 0}
