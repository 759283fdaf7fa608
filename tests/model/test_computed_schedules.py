import pytest

from modeler.model.edits.renaming import rename, rename_value
from modeler.model.problems import ModelError
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data
from modeler.model.storage.writing import to_data
from tests.engine.models import activity, arrivals, end_times, model, sink
from tests.engine.test_copies import cells


def desk(schedule, **fields):
    shifts = [
        {"name": name, "periods": [{"from": start, "to": 99}]} for name, start in (("Plan 1", 10), ("Plan 2", 20))
    ]
    return model(
        [arrivals(0), activity("Work", 1, "R"), sink()],
        **{"resources": [{"name": "R", "schedule": schedule}], "schedules": shifts, "run": {"until": 50}} | fields,
    )


@pytest.mark.parametrize(
    ("schedule", "variables", "end"),
    [
        ("plan", {"plan": "Plan 2"}, 21),
        ('text("Plan ", n)', {"n": 1}, 11),
        ('if(n > 1, "Plan 2", "Plan 1")', {"n": 2}, 21),
    ],
)
def test_a_schedule_is_chosen_by_variables(schedule, variables, end):
    assert end_times(desk(schedule, variables=variables)) == [end]


def test_a_row_computes_its_schedule():
    resources = [{"name": "Staff", "for_each": "T", "schedule": 'text("Plan ", row.plan)'}]
    tables = [{"name": "T", "columns": ["name", "plan"], "rows": [["R", 2]]}]
    assert end_times(desk(None, resources=resources, tables=tables)) == [21]


@pytest.mark.parametrize(
    ("schedule", "says"),
    [
        ('text("Plan ", 3)', 'It gives "Plan 3", and there is no such schedule. Did you mean'),
        ('text("Plan ", now())', "A schedule is chosen before the run"),
        ("Plan-1", 'There is no schedule "Plan-1". Did you mean "Plan 1"?'),
        ("priority", 'There is no schedule "priority".'),
        ("Plan1", 'There is no schedule "Plan1". Did you mean "Plan 1"?'),
    ],
)
def test_what_names_no_schedule_is_a_problem_of_its_field(schedule, says):
    with pytest.raises(ModelError) as raised:
        take_snapshot(from_data(desk(schedule)))
    (problem,) = (each for each in raised.value.problems if each.severity == "error")
    assert (problem.element_id, problem.path, says in problem.message) == ("R", ("schedule",), True)


def test_renaming_follows_into_the_expression():
    before = from_data(desk('if(n > 1, "Plan 2", "Plan 1")', variables={"n": 2}))
    after = rename_value(rename(before, "Plan 2", "Late"), "variable", "n", "m")
    assert after.by_name["R"].schedule == 'if(m > 1, "Late", "Plan 1")'
    assert end_times(to_data(after)) == [21]


def test_each_copy_computes_its_schedule():
    data = cells(arrivals(0, 0, cell=[1, 2]), duration=1, copy="cell")
    data["resources"][0]["schedule"] = 'text("Plan ", copy())'
    data["schedules"] = desk(None)["schedules"]
    assert end_times(data) == [11, 21]
    with pytest.raises(ModelError, match='It gives "Plan 3", and there is no such schedule'):
        take_snapshot(from_data(data | {"variables": {"n": 3}}))
