"""Runs without cases name their cause, runs that end need no end time, and queue rules without effect are moved."""

import json
import math
from itertools import islice

import pytest
from msgspec.structs import replace

from modeler.model.data.loader import load_data
from modeler.model.edits.presets import NEW_MODEL, UNDRAWN
from modeler.model.no_cases import causes_of_no_cases
from modeler.model.opening_times import opening_times
from modeler.model.storage.reading import from_data
from modeler.model.storage.writing import to_text
from tests.engine.models import activity, arrivals, block, end_times, model, results, sink
from tests.model.test_checks import problems, shift

OFFICE = {"name": "Office", "weekly": [shift("mon tue wed thu fri", "08:00", "16:00")]}
EARLY = {"name": "Office", "periods": [{"from": 0, "to": 60}]}


def fed(shared=None, **fields):
    settings = {"run": {"until": 480}, "schedules": [OFFICE]} | (shared or {})
    return model([block("source", "In", **fields), sink()], **settings)


def warmed(**shared):
    return {"run": {"until": 480, "warmup": 100}, **shared}


def causes(data):
    return causes_of_no_cases(loaded := from_data(data), load_data(loaded))


def cases(data):
    return results(data).statistics["cases"]["finished"]


def mended(data):
    (problem,) = problems(data)
    return json.loads(to_text(problem.fixes[0].apply(from_data(data))))


WITH_A_FIX = [
    (fed(every=10, schedule="Office"), '"Office" first opens at 480 minutes (Mon 08:00), and the run ends at 480'),
    (fed(every="exponential(5)", schedule="Office"), '"Office" first opens at 480'),
    (fed(rates={"period": 60, "counts": [9]}, schedule="Office"), '"Office" first opens at 480'),
    (fed({"start": "2024-01-06T09:00"}, every=10, schedule="Office"), "2,820 minutes (Mon 08:00)"),
    (
        fed(
            {"start": "2024-01-01T08:00", "schedules": [OFFICE | {"holidays": ["2024-01-01"]}]},
            every=1,
            schedule="Office",
        ),
        "(Tue 08:00)",
    ),
    (fed({"start": "2024-01-01T08:00"}, every=480, schedule="Office"), "first arrival is due at 1,440"),
    (fed(rows=[{"time": 481}]), "first row is at 481 minutes"),
    (fed(every="exponential(1)", first=500), "first arrival is due at 500"),
    (fed({"variables": {"gap": 10}}, every="gap * 1 h"), "first arrival is due at 600"),
    (fed(rates={"period": 240, "counts": [0, 0, 50]}), "arrivals begin at 480"),
    (fed(warmed(), rows=[{"time": 99}, {"time": 500}]), "after the warm-up"),
    (fed(warmed(), rows=[{"time": 99}, {"time": 200}], limit=1), "after the warm-up"),
    (fed(warmed(), every=10, limit=18, quantity=2), "after the warm-up"),
    (fed(warmed(), population=2, limit=2), "after the warm-up"),
    (fed(warmed(schedules=[EARLY]), every="exponential(1)", schedule="Office"), "after the warm-up"),
    (fed(warmed(), rates={"period": 100, "counts": [50, 0, 0, 0, 0]}), "after the warm-up"),
]
WITHOUT_A_FIX = [
    (fed(every=1, limit=0), "limit is 0"),
    (fed({"variables": {"n": 0}}, every=1, quantity="n"), "quantity is 0"),
    (fed(population=0), "population is 0"),
    (fed(rates={"period": 60, "counts": [9], "scale": 0}), "scale of its rates is 0"),
    (fed(rows=[]), "no rows"),
    (fed(every=1, counted=False), "switched off at every source"),
    (fed({"schedules": [EARLY]}, every=60, schedule="Office"), 'while the schedule "Office" is open'),
    (fed({"schedules": [EARLY]}, rates={"period": 60, "counts": [0, 9]}, schedule="Office"), "while the schedule"),
]


@pytest.mark.parametrize(("data", "says"), WITH_A_FIX + WITHOUT_A_FIX)
def test_a_run_without_cases_has_its_cause_named_beforehand(data, says):
    (problem,), (cause,) = problems(data), causes(data)
    assert (problem.severity, cases(data)) == ("warning", 0)
    assert says in problem.message
    assert cause == f'Source "In": {problem.message}'


@pytest.mark.parametrize("data", [data for data, _ in WITH_A_FIX])
def test_the_fix_brings_cases(data):
    assert problems(mended(data)) == []
    assert cases(mended(data)) > 0


@pytest.mark.parametrize(
    "data",
    [
        fed(every=480),
        fed(rows=[{"time": 480}]),
        fed(rows=[{"time": 1}], schedule=None),
        fed(every=10, first=0, schedule="Office"),
        fed(every=1000, first=5),
        fed(warmed(), rows=[{"time": 100}]),
        fed(warmed(), every=10, limit=19, quantity=2),
        fed({"schedules": [{"name": "Night", "weekly": [shift("sun", "22:00", "06:00")]}]}, every=9, schedule="Night"),
        model(
            [block("source", "In", every=10, quantity="n"), sink()],
            [block("source", "Start", rows=[{"time": 5}], counted=False), block("assign", "On", set={"n": 1}), "Out"],
            variables={"n": 0},
            run={"until": 50},
        ),
    ],
)
def test_no_cause_is_named_where_a_case_just_comes(data):
    assert (problems(data), causes(data)) == ([], [])
    assert cases(data) > 0


def test_beside_a_source_that_brings_cases_only_one_that_starts_too_late_is_reported():
    others = [block("source", "Off", every=1, limit=0), arrivals(0, name="Backlog"), arrivals(900, name="Late")]
    data = model([block("source", "In", every=1), sink()], *([other, "Out"] for other in others), **warmed())
    assert [problem.element for problem in problems(data)] == ['Source "Late"']


def test_a_missing_source_and_zero_rates_are_causes_but_an_empty_model_is_no_problem():
    assert causes(model([sink()])) == ["Nothing arrives, because the model has no source."]
    assert any("has no source" in problem.message for problem in problems(model([sink()])))
    assert "all its rates are 0" in causes(fed(rates={"period": 1, "counts": [0]}))[0]
    assert problems(NEW_MODEL) == []


def test_a_resource_that_is_never_on_shift_is_reported():
    steps = [block("source", "In", every=10), activity("A", 1, "R"), sink()]
    data = model(steps, resources=[{"name": "R", "schedule": "Office"}], schedules=[OFFICE], run={"until": 480})
    assert str(problems(data)[0]).startswith('Resource "R", schedule: No work is done, because the schedule "Office"')
    assert (cases(data), cases(mended(data))) == (0, 47)


def test_a_new_schedule_is_open_for_the_whole_run_of_a_new_model():
    new = replace(NEW_MODEL, schedules=UNDRAWN[:1])
    assert next(opening_times(new, "Schedule")) == (0, NEW_MODEL.run.until)


def test_opening_times_that_touch_are_joined():
    always = {"name": "Always", "weekly": [shift("mon tue wed thu fri sat sun", "06:00", "06:00")]}
    loaded = from_data(fed({"schedules": [OFFICE, always], "time_unit": "hours"}, every=1))
    assert list(opening_times(loaded, "Always")) == [(0, math.inf)]
    assert list(islice(opening_times(loaded, "Office"), 4, 6)) == [(104, 112), (176, 184)]


def test_periods_without_a_cycle_need_no_end_time_and_nor_does_a_source_that_follows_them():
    data = fed({"schedules": [EARLY], "run": {}}, every=25, schedule="Office")
    assert (problems(data), end_times(data)) == ([], [25, 50])
    at_a_rate = fed({"schedules": [EARLY], "run": {}}, rates={"period": 7, "counts": [5]}, schedule="Office")
    assert 0 < max(end_times(at_a_rate)) < 60
    assert "goes on for ever" in problems(data | {"schedules": [EARLY | {"cycle": 100}]})[0].message


def sorting(resource=None, **fields):
    steps = [arrivals(0, 1, 2, w=[9, 5, 3]), activity("Sort", 10, "R", queue="ORDER BY w", **fields), sink()]
    return model(steps, resources=[{"name": "R", **(resource or {})}], lanes=[{"name": "Desk"}])


@pytest.mark.parametrize(
    ("data", "title"),
    [
        (sorting(), 'Move the rule to "R"'),
        (sorting({"queue": "ORDER BY w DESC"}), 'Move the rule to "R"'),
        (sorting({"allocations": [{"lane": "Desk"}]}, lane="Desk"), 'Move the rule to "R" in the lane "Desk"'),
        (sorting(capacity=3), 'Give the rule to "R" too'),
    ],
)
def test_a_queue_rule_without_effect_is_moved_to_where_tokens_wait(data, title):
    assert problems(data)[0].fixes[0].title == title
    assert end_times(data) == [10, 20, 30]
    assert end_times(mended(data)) == [10, 30, 20]
    assert problems(mended(data)) == []


@pytest.mark.parametrize("data", [sorting(capacity=1), sorting({"queue": "order by w"})])
def test_a_queue_rule_that_is_followed_is_no_problem(data):
    assert (problems(data), end_times(data)) == ([], [10, 30, 20])
