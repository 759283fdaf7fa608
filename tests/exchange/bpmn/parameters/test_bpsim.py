import pytest

from modeler.model.loads.means import Means
from tests.exchange.bpmn.diagrams import outcome
from tests.exchange.bpmn.parameters.bpsim_files import arrivals, figures, of, read, said, value

POINTS = "".join(
    f'<s:UserDistributionDataPoint probability="{share}">{value(point)}</s:UserDistributionDataPoint>'
    for point, share in ((2, 0.75), (1, 0.25))
)


@pytest.mark.parametrize(
    ("given", "expression"),
    [
        ('<DurationParameter value="PT2H"', 120),
        ('<FloatingParameter value="30" timeUnit="s"', 0.5),
        ('<NegativeExponentialDistribution mean="2"', "exponential(120)"),
        ('<TriangularDistribution mode="2" min="1" max="3"', "triangular(60, 120, 180)"),
        ('<GammaDistribution shape="2" scale="3"', "gamma(2, 180)"),
        ('<NormalDistribution mean="1" standardDeviation="0.5"', "normal(60, 30, 0)"),
        ('<TruncatedNormalDistribution mean="2" standardDeviation="1" min="1" max="3"', "normal(120, 60, 60, 180)"),
        ('<TruncatedNormalDistribution mean="2" standardDeviation="1" min="0" max="999"', "normal(120, 60, 0)"),
        ('<BinomialDistribution trials="2" probability="0.5" timeUnit="min"', "discrete(0, 0.25, 1, 0.5, 2, 0.25)"),
        (f'<s:UserDistribution discrete="true">{POINTS}</s:UserDistribution>', "discrete(120, 0.75, 60, 0.25)"),
        (f"<s:UserDistribution>{POINTS}</s:UserDistribution>", "discrete(60, 0.25, uniform(60, 120), 0.75)"),
        (f"<s:EnumParameter>{value(1)}{value(3)}</s:EnumParameter>", "series(60, 180)"),
        ("ceiling(7 div 2) mod 3", "(ceil(7 / 2) % 3) * 60"),
        ('<NormalDistribution mean="0" standardDeviation="0"', 0),
    ],
)
def test_times_are_in_the_scenario_s_unit(tmp_path, given, expression):
    model = read(tmp_path, arrivals(), of("A", ProcessingTime=given), settings='baseTimeUnit="hour"').model
    assert model.by_name["A"].duration == expression


def test_a_truncated_normal_is_drawn_again_at_both_bounds(tmp_path):
    time = '<TruncatedNormalDistribution mean="10" standardDeviation="5" min="2" max="11"'
    model = read(tmp_path, arrivals(4000, 1), of("A", ProcessingTime=time)).model
    cycle = outcome(model).statistics["cases"]["cycle_time"]
    assert 2 <= cycle["min"] < cycle["max"] < 11
    assert Means(model).of(model.by_name["A"].duration) == pytest.approx(7.329, abs=0.001)
    assert cycle["mean"] == pytest.approx(7.33, abs=0.12)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ('<TriangularDistribution min="1" max="3"', "without a usable mode"),
        ('<UniformDistribution min="5" max="3"', "min must not be above max"),
        ('<FloatingParameter value="3" timeUnit="week"', 'the time unit "week"'),
        ('<DurationParameter value="-PT5M"', "not a duration"),
        ("count(//item)", "cannot be read"),
    ],
)
def test_an_unusable_time_is_listed_with_its_cause_and_is_not_taken_as_zero(tmp_path, given, cause):
    result = read(tmp_path, arrivals(), of("A", ProcessingTime=given))
    assert cause in said(result)
    assert result.model.by_name["A"].duration == "triangular(5, 10, 20)"


@pytest.mark.parametrize(
    ("times", "cycle_time", "busy"),
    [
        ({"TransferTime": 30, "ProcessingTime": 5}, 35, 5),
        ({"QueueTime": 30, "SetUpTime": 1, "ProcessingTime": 2, "ValidationTime": 3, "ReworkTime": 1}, 37, 7),
        ({"WaitTime": 30, "ProcessingTime": 5}, 35, 5),
        ({"TransferTime": 30, "WaitTime": 2, "ProcessingTime": 5}, 37, 7),
        ({"SetUpTime": 1, "ProcessingTime": 2, "Duration": 3, "WaitTime": 4, "LagTime": 4}, 7, 3),
        ({"ProcessingTime": 0, "Duration": 3}, 3, 3),
    ],
)
def test_lag_times_hold_nobody(tmp_path, times, cycle_time, busy):
    work = of("A", Selection="getResource('clerk', 1)", **times)
    cases = figures(tmp_path, arrivals(), work, of("clerk", UnitCost=1))["cases"]
    assert (cases["cycle_time"]["mean"], cases["cost"]["mean"]) == pytest.approx((cycle_time, busy))


def test_what_a_scenario_leaves_out_takes_the_specification_s_defaults(tmp_path):
    event = '<boundaryEvent id="oops" name="oops" attachedToRef="A"><errorEventDefinition/></boundaryEvent>'
    ways = "start>A>xor>B>end; xor>C>end; xor>A; start2>C; oops>end2"
    result = read(tmp_path, arrivals(900), of("xor_B", Probability=0.4), ways=ways, written=event)
    statistics = outcome(result.model).statistics
    assert [flow.chance for flow in result.model.flows_from["xor"]] == [0.4, 0.3, 0.3]
    assert (statistics["cases"]["created"], statistics["cases"]["cycle_time"]["max"]) == (900, 0)
    assert statistics["blocks"]["end2"]["input"] == 0
    assert said(result).count("BPSim's default") == 6


def test_a_scenario_of_zeros_says_nothing(tmp_path):
    model = read(tmp_path, of("A", ProcessingTime='<NormalDistribution mean="0" standardDeviation="0"')).model
    assert model.by_name["A"].duration == "triangular(5, 10, 20)"


def test_a_later_parameter_replaces_an_earlier_one_and_a_result_replaces_none(tmp_path):
    result = of("A", ProcessingTime='<FloatingParameter value="99" result="mean"')
    model = read(tmp_path, of("A", ProcessingTime=1, FixedCost=4), of("A", ProcessingTime=2), result).model
    assert (model.by_name["A"].duration, model.by_name["A"].cost) == (2, 4)


def test_an_activity_s_unit_cost_is_for_the_time_that_was_drawn(tmp_path):
    work = of("A", ProcessingTime='<UniformDistribution min="1" max="3"', UnitCost=30, FixedCost=5)
    cases = figures(tmp_path, arrivals(50, 1), work, settings='baseTimeUnit="hour"')["cases"]
    for figure in ("min", "mean", "max"):
        assert cases["cost"][figure] == pytest.approx(5 + cases["cycle_time"][figure] / 2)


def test_a_subprocess_has_its_fixed_cost_and_the_times_of_its_steps(tmp_path):
    inner = '<subProcess id="A" name="A"><task id="B" name="B"/></subProcess>'
    given = (arrivals(), of("A", FixedCost=7, ProcessingTime=99), of("B", ProcessingTime=2))
    result = read(tmp_path, *given, written=inner)
    cases = outcome(result.model).statistics["cases"]
    assert (cases["cost"]["mean"], cases["cycle_time"]["mean"]) == (7, 2)
    assert 'Left out: Sub process "A": its BPSim parameter ProcessingTime' in said(result)


def test_properties_steer_a_loop(tmp_path):
    given = (
        of("start", left=3),
        of("A", left="bpsim:getProperty('left') - 1"),
        of("xor_A", Condition="getProperty('left') gt 0"),
    )
    assert figures(tmp_path, arrivals(), *given, ways="start>A>xor>end; xor>A")["blocks"]["A"]["input"] == 300


def test_a_property_is_zero_until_it_is_set_which_a_flow_can_do(tmp_path):
    given = (of("xor_A", Condition="not(getProperty('seen') >= 2)", seen="getProperty('seen') + 1"), arrivals())
    assert figures(tmp_path, *given, ways="start>A>xor>end; xor>A")["blocks"]["A"]["input"] == 300


def test_a_property_of_the_scenario_is_a_variable_and_keeps_its_unit(tmp_path):
    half_hour = '<s:Property name="t"><s:DurationParameter value="PT30M"/></s:Property>'
    own = f"<s:PropertyParameters>{half_hour}</s:PropertyParameters>"
    work = of("A", ProcessingTime="getProperty('t')")
    model = read(tmp_path, arrivals(5, 1), work, settings='baseTimeUnit="hour"', more=own).model
    assert (dict(model.variables), outcome(model).statistics["cases"]["cycle_time"]["mean"]) == ({"t": 0.5}, 30)


def test_a_property_called_priority_does_not_change_the_order_of_queues(tmp_path):
    assert list(read(tmp_path, arrivals(), of("start", priority=3)).model.by_name["start"].labels) == [
        "priority property"
    ]


@pytest.mark.parametrize(
    ("given", "counts"),
    [
        ([of("xor_A", Condition=False), of("xor_B", Condition=False)], (0, 0, 1000)),
        ([of("xor_B", Condition=True)], (0, 1000, 0)),
        ([of("xor_B", Condition=False)], (0, 0, 1000)),
        ([of("xor_A", Probability=0.2), of("xor_B", Condition=True)], (0, 1000, 0)),
        ([of("xor_A", Probability=0.2), of("xor_B", Condition=False)], (200, 0, 800)),
        ([of("xor_A", Probability=20), of("xor_B", Probability=70)], (200, 700, 100)),
        ([of("start", p=0.6), of("xor_B", Probability="getProperty('p')")], (200, 600, 200)),
    ],
)
def test_conditions_and_probabilities_of_a_choice(tmp_path, given, counts):
    gateway = '<exclusiveGateway id="xor" name="xor" default="xor_C"/>'
    ways = "start>xor>A>end; xor>B>end; xor>C>end"
    blocks = figures(tmp_path, arrivals(1000), *given, ways=ways, written=gateway)["blocks"]
    assert [blocks[name]["input"] for name in "ABC"] == [pytest.approx(count, rel=0.25) for count in counts]


def test_a_probability_on_one_of_a_task_s_flows_makes_a_choice(tmp_path):
    blocks = figures(tmp_path, arrivals(1000), of("A_B", Probability=0.2), ways="start>A>B>end; A>C>end")["blocks"]
    assert (blocks["B"]["input"], blocks["end"]["input"]) == (pytest.approx(200, rel=0.2), 1000)


def test_a_task_that_no_flow_leads_to_can_be_triggered(tmp_path):
    given = of("A", InterTriggerTimer=60, TriggerCount=5), of("B", InterTriggerTimer=60, TriggerCount=2)
    blocks = figures(tmp_path, *given, ways="A>end; B>end")["blocks"]
    assert (blocks["A"]["input"], blocks["B"]["input"]) == (5, 2)


def test_a_boundary_event_occurs_at_most_its_trigger_count(tmp_path):
    event = '<boundaryEvent id="ask" attachedToRef="A" cancelActivity="false"><messageEventDefinition/></boundaryEvent>'
    given = of("A", ProcessingTime=100), of("ask", InterTriggerTimer=10, TriggerCount=3)
    blocks = figures(tmp_path, arrivals(), *given, ways="start>A>end; ask>end2", written=event)["blocks"]
    assert blocks["end2"]["input"] == 300


def test_the_run_s_settings(tmp_path):
    start = '<s:Start><s:DateTimeParameter value="2025-03-04T08:00:00Z"/></s:Start>'
    model = read(tmp_path, arrivals(), settings='seed="0" replication="4" baseCurrencyUnit="CHF"', more=start).model
    assert (model.run.seed, model.run.replications, model.run.until) == (0, 4, 10080)
    assert (model.start, model.currency) == ("2025-03-04T08:00", "CHF")
