import pytest

from modeler.exchange.bpmn.parameters import minutes_in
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
