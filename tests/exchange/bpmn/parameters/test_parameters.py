import pytest

from modeler.exchange.bpmn.parameters.base import minutes_in
from tests.exchange.bpmn.diagrams import bimp, document, imported, outcome, steps


@pytest.mark.parametrize(
    ("text", "minutes"),
    [("PT90S", 1.5), ("P1DT2H", 1560), ("R3/PT10M", 10), ("P1M", 43200), ("After 2 days", 2880), ("Step 2", None)],
)
def test_durations(text, minutes):
    assert minutes_in(text) == minutes


@pytest.mark.parametrize(
    ("distribution", "expression"),
    [
        ('type="FIXED" mean="90" arg1="60"', 1.5),
        ('type="UNIFORM" mean="3600" arg1="60" arg2="180"', "uniform(1, 3)"),
        ('type="TRIANGULAR" mean="120" arg1="60" arg2="300"', "triangular(1, 2, 5)"),
        ('type="LOGNORMAL" mean="600" arg1="14400"', "lognormal(10, 2)"),
        ('type="GAMMA" mean="600" arg1="14400"', "gamma(25, 0.4)"),
    ],
)
def test_bimp_times_are_seconds_and_its_spreads_variances(tmp_path, distribution, expression):
    assert (
        imported(tmp_path, document(steps("start>A>end"), bimp(distribution))).model.by_name["A"].duration == expression
    )


def test_bimp_runs_its_number_of_cases_in_its_hours(tmp_path):
    model = imported(tmp_path, document(steps("start>A>end"), bimp('type="FIXED" mean="3600"'))).model
    (shift,) = model.schedules[0].weekly
    assert (shift.days, shift.from_, shift.to) == (("mon", "sat", "sun"), "09:00", "17:00")
    assert (model.start, model.by_name["start"].every) == ("2020-07-01T08:00", "exponential(30)")
    cases = outcome(model).statistics["cases"]
    assert (cases["finished"], cases["cost"]["mean"]) == (25, pytest.approx(29))


def test_a_bimp_rule_may_name_one_day_and_a_timetable_its_holidays(tmp_path):
    holidays = '<q:holidays><q:holidays id="h"><q:holiday date="2020-07-04"/></q:holidays></q:holidays><q:resources>'
    given = bimp('type="FIXED" mean="60"').replace(' toWeekDay="MONDAY"', "").replace("<q:resources>", holidays)
    result = imported(tmp_path, document(steps("start>A>end"), given.replace('id="t"', 'id="t" holidaysId="h"')))
    (office,) = result.model.schedules
    assert ([shift.days for shift in office.weekly], office.holidays) == ([("sat",)], ("2020-07-04",))
    assert not [remark for remark in result.remarks if remark.verdict == "Left out"]


def test_bimp_may_simulate_a_subprocess_as_a_task(tmp_path):
    given = bimp('type="FIXED" mean="120"').replace('elementId="A"', 'elementId="A" simulateAsTask="true"')
    inner = f'<subProcess id="A" name="A">{steps("start2>B>end2")}</subProcess>'
    model = imported(tmp_path, document(steps("start>A>end", inner), given)).model
    assert (outcome(model).statistics["cases"]["work"]["mean"], model.processes) == (2, ())


def test_settings_that_are_not_read_are_listed(tmp_path):
    task = '<task id="A" name="A" startQuantity="2"><standardLoopCharacteristics loopMaximum="3"/></task>'
    said = "\n".join(map(str, imported(tmp_path, document(steps("start>A>B>end", task))).remarks))
    assert "its startQuantity of 2" in said
    assert "its loopMaximum of 3" in said
