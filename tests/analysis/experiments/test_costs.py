"""Experiments on models with wages, shifts and machines."""

import pytest

import modeler
from modeler.analysis.experiments.added_capacity import reliefs_for
from modeler.model.responses import responses_of
from tests.analysis.queues import clinic, clinic_data
from tests.analysis.workshop import surgery
from tests.engine.models import activity, block, model, sink
from tests.model.test_checks import shift


def paid_clinic(**fields):
    """A nurse costs 200 for the 400 minutes."""
    nurse = {"name": "Nurse", "units": "nurses", "wage": 30}
    return modeler.build(clinic_data() | {"resources": [nurse], "currency": "€"} | fields)


def test_the_total_cost_is_a_response_wherever_something_costs_money():
    def costs(data):
        return {each.name: each.figure for each in responses_of(modeler.build(data).model) if "ost" in each.name}

    assert costs(clinic_data()) == {}
    assert costs(surgery()) == {"Total cost": ("costs", "total"), "Cost per case": ("costs", "per_case")}
    assert costs(clinic_data() | {"resources": [{"name": "Nurse", "cost_per_use": 1}]}) == {
        "Total cost": ("costs", "total"),
        "Cost per case": ("cases", "cost", "mean"),
    }


def test_the_new_figures_can_be_responses():
    paths = "costs.by_activity.Treat", "costs.by_lane.Clinic", "resources.Doctor.overtime", "cases.cost.mean"
    study = modeler.build(surgery(responses=[]))
    found = study.changed(responses=dict(zip("abcd", paths, strict=True))).experiment(jobs=1)["Base"].responses
    assert [found[name].mean for name in "abcd"] == pytest.approx([165, 165, 180, 5])


def test_a_cost_of_a_model_without_any_is_refused_with_the_cause():
    with pytest.raises(modeler.ModelError, match="Nothing in the model costs money"):
        clinic().changed(responses={"Cost": "costs.total"}).experiment(jobs=1)


def test_a_unit_that_a_scenario_lacks_has_no_utilization():
    nurse = {"name": "Nurse", "units": "nurses", "failures": [{"every": 100, "repair": 1}]}
    study = paid_clinic(resources=[nurse]).changed(responses={"Third": "resources.Nurse.units.3.utilization"})
    base, fewer = study.experiment({"Fewer": {"nurses": 2}}, jobs=1).scenarios
    assert (base.responses["Third"].mean > 0, fewer.responses["Third"].mean) == (True, None)


@pytest.mark.parametrize("responses", [[], [{"name": "Time", "figure": ["cases", "cycle_time", "mean"]}]])
def test_an_addition_has_its_cost_beside_its_gain(responses):
    (suggestion,) = paid_clinic(responses=responses).what_would_help(jobs=1).suggestions
    assert suggestion.sentence.endswith(" min less; total cost €200 more")
    assert suggestion.cost.mean == pytest.approx(200)


def test_an_addition_without_a_wage_is_said_to_be_free_while_idle():
    study = paid_clinic(resources=[{"name": "Nurse", "units": 3, "cost_per_hour": 30}])
    assert study.what_would_help(jobs=1).comparison.notes == [
        "Without a wage, one more Nurse costs nothing while it is idle."
    ]


def test_where_shifts_overlap_each_is_tried_with_one_more_unit():
    early = [shift("mon", "08:00", "16:00"), shift("tue", "08:00", "16:00")]
    rota = {"name": "Rota", "weekly": [*early, shift("mon tue", "12:00", "18:00") | {"units": 2}]}
    study = modeler.build(
        model(
            [block("source", "In", every=5, schedule="Rota"), activity("Work", 30, "Clerk"), sink()],
            resources=[{"name": "Clerk", "category": "people", "units": "crew", "schedule": "Rota", "wage": 1}],
            schedules=[rota],
            variables={"crew": 1},
            run={"until": 2880},
        )
    )
    added = {}
    for relief in reliefs_for(study.model, study.run().statistics):
        statistics = modeler.Study(relief.apply(study.model), study.folder).run().statistics
        added[relief.title] = statistics["resources"]["Clerk"]["on_shift"]["max"], round(statistics["costs"]["wages"])
    assert added == {
        "One more Clerk from 08:00 to 16:00": (4, 40 + 16),
        "One more Clerk from 12:00 to 18:00": (4, 40 + 12),
    }


def test_the_lowest_cost_is_not_that_of_having_no_staff():
    found = paid_clinic().optimise({"nurses": (0, 3)}, minimise="Total cost", jobs=1)
    assert found.best == {"nurses": 1}
    assert "Total cost is €200." in found.verdict
    assert "leave no more cases stuck" in found.verdict


def test_staff_who_stay_on_are_not_overloaded():
    data = surgery() | {"run": {"until": 60 * 1440, "replications": 2}}
    data["blocks"][0] = block("source", "In", every=50, schedule="Day")
    assert modeler.build(data).advise_warmup(jobs=1).warmup is not None
