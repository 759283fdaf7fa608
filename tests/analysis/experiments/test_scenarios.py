import pytest

import modeler
from modeler.analysis.experiments.comparison import Difference, Estimate, paired_difference
from modeler.analysis.results.wording import format_change, format_estimate, judgement
from modeler.model.edits.renaming import rename, rename_value
from modeler.model.elements.experiments import Response, Sweep
from modeler.model.responses import rename_response
from tests.analysis.queues import clinic, clinic_data

PLANNED = clinic_data() | {
    "scenarios": [{"name": "More", "variables": {"nurses": 4}}],
    "sweeps": [{"variable": "nurses", "from": 5, "to": 6}],
    "responses": [
        {"name": "Wait", "figure": ["blocks", "Treat", "wait", "mean"]},
        {"name": "Cost", "formula": "20 * nurses + max(Wait, 1)"},
    ],
    "precision": {"response": "Cost", "percent": 50},
    "optimisation": {
        "ranges": [{"variable": "nurses", "from": 3, "to": 4}],
        "objective": "Cost",
        "constraints": [{"response": "Wait", "at_most": 50}],
    },
}


def test_scenarios_share_their_random_numbers():
    found = clinic().changed(responses={"Made": "cases.created"}).experiment({"More": {"nurses": 5}}, jobs=1)
    assert found["More"].values["Made"] == found["Base"].values["Made"]
    assert len(set(found["Base"].values["Made"])) > 3
    assert judgement(found.responses[0], found["More"].differences["Made"]) == "same"


def test_pairing_finds_a_difference_that_separate_intervals_would_hide():
    found = clinic().experiment({"Busier": {"gap": 3.95}}, jobs=1)
    base, busier = (found[name].responses["Cycle time"] for name in ("Base", "Busier"))
    assert abs(busier.mean - base.mean) < base.half_width / 3
    assert found["Busier"].differences["Cycle time"].significant
    assert found.against("Busier")["Base"].differences["Cycle time"].mean < 0


def test_a_difference_whose_interval_holds_zero_is_not_significant():
    change = paired_difference([11, 8, None, 13], [10, 10, 10, 10])
    assert (change.count, change.significant) == (3, False)
    assert change.half_width == pytest.approx(6.2516, abs=1e-3)
    assert not paired_difference([0.1 + 0.2] * 3, [0.3] * 3).significant


def test_sweeps_give_every_combination_with_tidy_values():
    found = clinic(until=5, replications=2).experiment(sweeps={"nurses": (1, 2), "gap": (0.1, 0.3, 0.1)}, jobs=1)
    assert [each.name for each in found.scenarios][2:5] == [
        "nurses = 1, gap = 0.2",
        "nurses = 1, gap = 0.3",
        "nurses = 2, gap = 0.1",
    ]
    assert len(found.scenarios) == 7
    assert Sweep(variable="x", from_=-0.3, to=1, step=0.1).value(3) == 0


def test_a_formula_is_worked_out_in_each_replication():
    more = modeler.build(PLANNED).experiment(jobs=1)["More"]
    assert more.values["Cost"] == [80 + max(wait, 1) for wait in more.values["Wait"]]


def test_running_until_a_response_is_known_well_enough():
    found = clinic(nurses=5, until=200).experiment({"Six": {"nurses": 6}}, within=5, jobs=1)
    for scenario in found.scenarios:
        cycle_time = scenario.responses["Cycle time"]
        assert cycle_time.half_width <= 0.05 * cycle_time.mean
        assert 10 < scenario.replications < 200
    assert "is within 5%" in found.notes[0]
    given_up = clinic(until=50).experiment(within=0.1, most=12, jobs=1)
    assert given_up["Base"].replications == 12
    assert "is not within 0.1%" in given_up.notes[0]


def test_renaming_reaches_scenarios_sweeps_formulas_and_the_optimisation():
    model = modeler.build(PLANNED).model
    model = rename_response(
        rename(rename_value(model, "variable", "nurses", "Nurses on duty"), "Treat", "Care"), "Wait", "Mean wait"
    )
    assert model.responses[1].formula == "20 * [Nurses on duty] + max([Mean wait], 1)"
    assert not modeler.Study(model, modeler.build(PLANNED).folder).problems()


@pytest.mark.parametrize(
    ("fields", "says"),
    [
        ({"scenarios": [{"name": "A", "variables": {"nurse": 1}}]}, 'Did you mean "nurses"'),
        ({"scenarios": [{"name": "A", "variables": {"nurses": "many"}}]}, "holds a number, and this is text"),
        ({"scenarios": [{"name": "Base"}]}, "already"),
        ({"sweeps": [{"variable": "gap", "from": 1, "to": 2, "step": 0}]}, "more than 0"),
        ({"sweeps": [{"variable": "gap", "from": 3, "to": 2}]}, "before it starts"),
        ({"sweeps": [{"variable": "gap", "from": -1e308, "to": 1e308, "step": 1e-9}]}, "the limit is 1,000"),
        ({"responses": [{"name": "W", "figure": ["blocks", "Tret", "wait", "mean"]}]}, 'Did you mean "Treat"'),
        ({"responses": [{"name": "W", "formula": "W + 1"}]}, "no response above"),
        ({"responses": [{"name": "W", "formula": "uniform(1, 2)"}]}, "A formula is made of"),
        ({"responses": [{"name": "W"}]}, "either a figure or a formula"),
        ({"precision": {"response": "Cycle"}}, 'no response "Cycle"'),
    ],
)
def test_a_faulty_plan_stops_the_experiment_and_no_other_run(fields, says):
    study = modeler.build(clinic_data(until=5) | fields)
    with pytest.raises(modeler.ModelError, match=says):
        study.experiment(jobs=1)
    assert says in str(study.problems()[0])
    assert study.run().end_time == 5


@pytest.mark.parametrize(
    ("figure", "says"),
    [
        ("blocks.Treat.wait", "several numbers"),
        ("cases.cycle_tim.mean", '"cycle_time"'),
        ("cases.finished.mean", "no figure"),
    ],
)
def test_a_figure_that_does_not_exist_is_refused(figure, says):
    with pytest.raises(modeler.ModelError, match=says):
        clinic().changed(responses={"X": figure}).experiment(jobs=1)


def test_estimates_have_no_more_digits_than_are_known():
    assert format_estimate(Estimate(1234.567, 45.6, 9)) == "1,235 ± 46"
    assert format_estimate(Estimate(0.83391, 0.0037, 9), "%") == "83.39 ± 0.37"
    assert format_estimate(Estimate(3, 0, 9), signed=True) == "+3"
    response = Response(name="Cycle time", figure=("cases", "cycle_time", "mean"))
    assert (
        format_change(clinic().model, response, Difference(-14.04, 2.13, 9, significant=True))
        == "cycle time 14.0 ± 2.1 min less"
    )
