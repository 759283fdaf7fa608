import pytest
from modeler.exchange.bpmn.parameters.bpsim_calendars import weekly_hours

from modeler.exchange.bpmn.parameters.base import minutes_in
from tests.exchange.bpmn.diagrams import bimp, document, imported, outcome, scenario, steps


@pytest.mark.parametrize(
    ("text", "minutes"),
    [("PT90S", 1.5), ("P1DT2H", 1560), ("R3/PT10M", 10), ("P1M", 43200), ("After 2 days", 2880), ("Step 2", None)],
)
def test_durations(text, minutes):
    assert minutes_in(text) == minutes


@pytest.mark.parametrize(
    ("value", "expression"),
    [
        ('DurationParameter value="PT2H"', 120),
        ('FloatingParameter value="30" timeUnit="s"', 0.5),
        ('NegativeExponentialDistribution mean="2"', "exponential(120)"),
        ('TriangularDistribution mode="2" min="1" max="3"', "triangular(60, 120, 180)"),
        ('GammaDistribution shape="2" scale="3"', "gamma(2, 180)"),
        ('NormalDistribution mean="1" standardDeviation="0.5"', "normal(60, 30, 0)"),
        ('TruncatedNormalDistribution mean="2" standardDeviation="1" min="1" max="3"', "min(normal(120, 60, 60), 180)"),
        ('NormalDistribution mean="0" standardDeviation="0"', "triangular(5, 10, 20)"),
    ],
)
def test_bpsim_times_in_the_scenario_s_unit(tmp_path, value, expression):
    given = scenario(
        '<s:ScenarioParameters baseTimeUnit="hour"/>', A=f"<s:ProcessingTime><s:{value}/></s:ProcessingTime>"
    )
    assert imported(tmp_path, document(steps("start>A>end"), given)).model.by_name["A"].duration == expression


def test_bpsim_resources_costs_calendars_and_what_is_left(tmp_path):
    hours = "BEGIN:VEVENT\nDTSTART:20240101T090000\nDTEND:20240101T170000\nRRULE:FREQ=WEEKLY;BYDAY=MO,TU\nEND:VEVENT"
    given = scenario(
        f'<s:Calendar id="open" name="Office">{hours}</s:Calendar>',
        A="<s:Selection><s:ExpressionParameter value=\"s:getResource('clerk', 2)\"/></s:Selection>"
        '<s:Interruptible><s:BooleanParameter value="true"/></s:Interruptible>',
        clerk='<s:Quantity><s:NumericParameter value="3" validFor="open"/></s:Quantity>'
        '<s:UnitCost><s:FloatingParameter value="0.5"/></s:UnitCost>',
    )
    result = imported(tmp_path, document(steps("start>A>end"), '<resource id="clerk" name="Clerk"/>', given))
    (clerk,), (office,), (request,) = (
        result.model.resources,
        result.model.schedules,
        result.model.by_name["A"].resources,
    )
    assert (clerk.units, clerk.cost_per_hour, clerk.schedule, request.resource, request.units) == (
        3,
        30,
        "Office",
        "Clerk",
        2,
    )
    assert [(shift.days, shift.from_, shift.to) for shift in office.weekly] == [(("mon", "tue"), "09:00", "17:00")]
    assert 'Left out: Task "A": its BPSim parameter Interruptible has no counterpart.' in map(str, result.remarks)


def test_bpsim_properties_steer_a_loop(tmp_path):
    def expression(parameter, text, name=""):
        return f'<s:{parameter} name="{name}"><s:ExpressionParameter value="{text}"/></s:{parameter}>'

    given = scenario(
        start=expression("Property", "3", "left"),
        A=expression("Property", "getProperty('left') - 1", "left"),
        xor_A=expression("Condition", "getProperty('left') gt 0"),
    )
    statistics = outcome(imported(tmp_path, document(steps("start>A>xor>end; xor>A"), given)).model).statistics
    assert statistics["blocks"]["A"]["input"] == 3 * statistics["cases"]["finished"] > 0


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


def times(**minutes):
    return "".join(f'<s:{name}><s:FloatingParameter value="{time}"/></s:{name}>' for name, time in minutes.items())


@pytest.mark.parametrize(
    ("given", "minutes"),
    [
        (times(SetUpTime=1, ProcessingTime=2, Duration=3, WaitTime=4, LagTime=4), 7),
        (times(ProcessingTime=0, Duration=3), 3),
        (times(ProcessingTime=0), 0),
    ],
)
def test_a_bpsim_total_is_not_added_to_its_parts(tmp_path, given, minutes):
    model = imported(tmp_path, document(steps("start>A>end"), scenario(A=given))).model
    assert outcome(model).statistics["cases"]["work"]["mean"] == minutes


def test_the_condition_of_a_default_flow_is_ignored(tmp_path):
    never = '<s:Condition><s:BooleanParameter value="false"/></s:Condition>'
    gateway = '<exclusiveGateway id="xor" name="xor" default="xor_A"/>'
    text = document(steps("start>xor>A>end; xor>B>end", gateway), scenario(xor_A=never, xor_B=never))
    blocks = outcome(imported(tmp_path, text).model).statistics["blocks"]
    assert blocks["A"]["input"] > blocks["B"]["input"] == 0


def test_what_is_only_approximated_or_not_read_is_listed(tmp_path):
    point = (
        '<s:UserDistributionDataPoint probability="1"><s:FloatingParameter value="2"/></s:UserDistributionDataPoint>'
    )
    cut_off = '<s:TruncatedNormalDistribution mean="2" standardDeviation="1" min="1" max="3"/>'
    given = scenario(
        A=f"<s:ProcessingTime><s:UserDistribution>{point}</s:UserDistribution></s:ProcessingTime>",
        B=f"<s:ProcessingTime>{cut_off}</s:ProcessingTime>",
    )
    task = '<task id="A" name="A" startQuantity="2"><standardLoopCharacteristics loopMaximum="3"/></task>'
    said = "\n".join(map(str, imported(tmp_path, document(steps("start>A>B>end", task), given)).remarks))
    for words in (
        "its startQuantity of 2",
        "its loopMaximum of 3",
        "never between them",
        "instead of being drawn again",
    ):
        assert words in said


def test_overlapping_events_of_a_calendar_do_not_double_its_staff():
    event = "BEGIN:VEVENT\nDTSTART:20240101T{}0000\nDTEND:20240101T{}0000\nRRULE:FREQ=WEEKLY\nEND:VEVENT\n"
    (shift,) = weekly_hours(event.format("08", "14") + event.format("12", "17"))
    assert (shift.days, shift.from_, shift.to) == (("mon",), "08:00", "17:00")
