import pytest

import modeler
from modeler.model.scenarios.applying import applied
from tests.exchange.bpmn.diagrams import imported, outcome
from tests.exchange.bpmn.parameters.bpsim_files import arrivals, file, of, said, scenario

THREE = file(
    scenario(arrivals(), of("A", ProcessingTime=15, FixedCost=3), name="now", attributes='name="As is"'),
    scenario(
        of("A", Selection="getResource('clerk', 1)"), name="staffed", attributes='inherits="now"', days=0, settings=""
    ),
    scenario(
        of("clerk", Quantity=2, UnitCost=60),
        of("A", FixedCost=0),
        name="two",
        attributes='inherits="staffed"',
        days=9,
        settings='baseTimeUnit="hour"',
    ),
    scenario(of("A", ProcessingTime=999), name="output", attributes='result="now"'),
)


def cases(model):
    found = outcome(model).statistics["cases"]
    return found["cycle_time"]["max"], found["cost"]["mean"]


def test_scenarios_become_scenarios_with_all_that_they_inherit(tmp_path):
    result = imported(tmp_path, THREE)
    model = result.model
    variants = {each.name: cases(applied(model, each).model) for each in model.scenarios}
    assert (cases(model), variants) == ((15, 3), {"staffed": (510, 3), "two": (15, 15)})
    assert 'Changed: Run in the scenario "two": it has the length of the base' in said(result)
    assert 'Left out: Scenario "output": it holds results.' in said(result)
    assert result.choices == (("scenario", ("As is", "staffed", "two"), "As is"),)


def test_any_scenario_can_be_the_base(tmp_path):
    (path := tmp_path / "three.bpmn").write_text(THREE)
    study = modeler.import_diagram(path, scenario="two")
    assert (cases(study.model), study.model.run.until) == ((15, 15), 9 * 1440)
    assert cases(study.scenario("As is").model) == (15, 3)
    with pytest.raises(modeler.ModelError, match=r'no BPSim scenario "tow"\. Its scenarios are: As is; staffed; two'):
        modeler.import_diagram(path, scenario="tow")


def test_without_a_length_the_run_leaves_time_for_the_arrivals_of_every_scenario(tmp_path):
    busier = scenario(
        of("start", TriggerCount=300), of("A", ProcessingTime=1), name="busier", days=0, attributes='inherits="one"'
    )
    result = imported(tmp_path, file(scenario(arrivals(), days=0), busier))
    models = result.model, applied(result.model, result.model.scenarios[0]).model
    assert [outcome(model).statistics["cases"]["finished"] for model in models] == [100, 300]
    assert "Assumed: Run: it ends with the last of the cases" in said(result)
    assert 'Assumed: Task "A" in the base: its work takes no time' in said(result)


def test_a_condition_replaces_an_inherited_probability(tmp_path):
    first = scenario(arrivals(), of("xor_A", Probability=0.5))
    second = scenario(of("xor_A", Condition=True), name="always", attributes='inherits="one"')
    model = imported(tmp_path, file(first, second, ways="start>xor>A>end; xor>end")).model
    assert outcome(applied(model, model.scenarios[0]).model).statistics["blocks"]["A"]["input"] == 100


@pytest.mark.parametrize(
    ("scenarios", "cause"),
    [
        (scenario(attributes='inherits="gone"'), 'inherits from "gone", which is not in the file'),
        (scenario(attributes='inherits="b"') + scenario(name="b", attributes='inherits="one"'), "from each other"),
        (scenario(settings='baseTimeUnit="fortnight"'), 'has the time unit "fortnight"'),
        ("".join(scenario(name=f"s{n}") for n in range(101)), "more than 100 BPSim scenarios"),
    ],
)
def test_faulty_scenarios_are_refused(tmp_path, scenarios, cause):
    with pytest.raises(modeler.ModelError, match=cause):
        imported(tmp_path, file(scenarios))


@pytest.mark.parametrize("counted", ["one", "other"])
def test_a_scenario_without_a_number_of_cases_gets_that_of_another(tmp_path, counted):
    def given(name):
        start = of("start", InterTriggerTimer=10, **({"TriggerCount": 5} if name == counted else {}))
        return scenario(start, of("A", ProcessingTime=8), name=name, days=0)

    result = imported(tmp_path, file(given("one"), given("other")))
    runs = [outcome(model) for model in (result.model, applied(result.model, result.model.scenarios[0]).model)]
    assert [(each.statistics["cases"]["finished"], each.end_time) for each in runs] == [(5, 58)] * 2
    assert "5 cases arrive, as no number is given" in said(result)
