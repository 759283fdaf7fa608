import pytest

import modeler
from modeler.model.data.loader import load_data
from modeler.model.edits.renaming import rename_value
from modeler.model.loads import expected_loads
from modeler.model.storage.reading import from_data
from tests.engine.models import activity, block, model, results, sink
from tests.model.test_checks import problems


def shop(closes="closes", cycle="2 * closes", **fields):
    hours = {"name": "Hours", "periods": [{"from": 0, "to": closes}], "cycle": cycle}
    steps = [block("source", "In", every=1, schedule="Hours"), activity("Serve", 0.5, capacity=1), sink()]
    return model(steps, schedules=[hours], run={"until": 100}, variables={"closes": 10, "word": "a"}, **fields)


def calls(period):
    steps = [block("source", "In", rates={"period": period, "counts": [5, 0, 20]}), sink()]
    return model(steps, run={"until": 600}, variables={"slot": 30})


def test_variables_give_the_run_and_the_load_that_their_numbers_would():
    assert results(shop()) == results(shop(10, 20))
    assert results(calls("slot / 2")) == results(calls(15))
    assert expected_loads(loaded := from_data(shop()), load_data(loaded))["Serve"].share == pytest.approx(0.25)


def test_a_scenario_changes_the_hours():
    found = modeler.build(shop(cycle=None, scenarios=[{"name": "Late", "variables": {"closes": 30}}])).experiment(
        jobs=1
    )
    assert [found[name].responses["Cases finished"].mean for name in ("Base", "Late")] == [9, 29]


@pytest.mark.parametrize(
    ("data", "values", "says"),
    [(shop(cycle=20), {"closes": 25}, "after the cycle of 20"), (calls("slot"), {"slot": 0}, "must be more than 0")],
)
def test_a_scenario_that_spoils_a_period_is_refused(data, values, says):
    with pytest.raises(modeler.RunError, match=says):
        modeler.build(data | {"scenarios": [{"name": "Bad", "variables": values}]}).experiment(jobs=1)


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (shop("uniform(1, 2)"), "only of numbers"),
        (shop("word"), "only of numbers"),
        (shop("closes - 10"), "must end after it starts"),
        (shop(cycle="-closes"), "cannot be negative"),
        (calls("slot - 30"), "must be more than 0"),
        (calls("now()"), "only of numbers"),
    ],
)
def test_faults(data, says):
    (problem,) = problems(data)
    assert says in problem.message


def test_renaming_follows():
    (schedule,) = rename_value(from_data(shop()), "variable", "closes", "shuts").schedules
    assert (schedule.periods[0].to, schedule.cycle) == ("shuts", "2 * shuts")
