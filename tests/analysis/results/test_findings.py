from modeler.analysis.results.findings import findings
from modeler.model.storage.reading import from_data
from tests.engine.models import activity, block, flow, model, results, sink


def found(data, kind):
    return [each for each in findings(from_data(data), results(data)) if each.kind == kind]


def line(*steps, every=1, until=300, **fields):
    return model([block("source", "In", every=every), *steps, sink()], run={"until": until}, **fields)


def test_the_bottleneck_of_a_line_is_not_what_it_holds_up():
    cut = activity("Cut", 1, capacity=1, wait_for_output=True)
    weld = activity("Weld", 2, capacity=1, queue_limit=1, wait_for_output=True)
    (bottleneck,) = found(line(cut, weld, activity("Pack", 1, capacity=1, queue_limit=1)), "bottleneck")
    assert bottleneck.element.name == "Weld"


def test_a_zone_is_the_bottleneck_only_if_nothing_in_it_is_saturated():
    def bottleneck(most):
        steps = block("enter_zone", "Enter", zone="Z"), activity("Work", 2, "R"), activity("Cool", 3)
        data = line(*steps, block("exit_zone", "Exit", zone="Z"), resources=[{"name": "R"}])
        return found(data | {"zones": [{"name": "Z", "max_content": most}]}, "bottleneck")[0].element.name

    assert (bottleneck(1), bottleneck(5)) == ("Z", "R")


def test_only_a_queue_that_keeps_growing_is_reported():
    def growing(duration):
        data = line(activity("Work", duration, capacity=1), every="exponential(1)", until=2000)
        return [each.element.name for each in found(data, "growing")]

    assert (growing("exponential(0.85)"), growing("exponential(1.15)")) == ([], ["Work"])


def test_each_sink_has_its_own_time():
    data = line(activity("Work", 2, capacity=1, max_wait=0.5), until=20.75)
    data["blocks"].append(sink("Gave up"))
    data["flows"].append(flow("Work", "Gave up", "timeout"))
    assert [each.text for each in found(data, "sink")] == [
        "Out: 10 (50%), after 2 minutes on average; 95% within 2.",
        "Gave up: 10 (50%), after 0.5 minutes on average; 95% within 0.5.",
    ]
    assert "1 was still open" in found(data, "cases")[0].text


OFFICE = [{"name": "Office", "weekly": [{"days": ["mon", "tue", "wed", "thu", "fri"], "from": "08:00", "to": "16:00"}]}]


def test_the_bottleneck_is_judged_in_open_hours():
    """The scanner gets twice what it can do by day, and catches up at night."""
    source = block("source", "In", every="exponential(10)", schedule="Office")
    steps = [source, activity("Greet", 8.7, "Clerk"), activity("Scanner", 20, capacity=1), sink()]
    data = model(steps, resources=[{"name": "Clerk", "schedule": "Office"}], schedules=OFFICE, run={"until": 40320})
    assert found(data, "bottleneck")[0].text.startswith("The bottleneck is Scanner: in open hours it is 9")


def test_waiting_through_the_night_does_not_make_a_bottleneck():
    """Post comes at all hours, and the clerk has signed the night's within minutes."""
    steps = activity("Sort", "exponential(24)", capacity=1), activity("Sign", 0.2, "Clerk")
    clerk = {"resources": [{"name": "Clerk", "schedule": "Office"}], "schedules": OFFICE}
    data = line(*steps, every="exponential(30)", until=40320 + 600, **clerk)
    assert found(data, "bottleneck")[0].element.name == "Sort"
    assert found(data, "growing") == []


def test_a_queue_that_builds_up_over_the_weekend_is_not_growing():
    clerk = {"resources": [{"name": "Clerk", "schedule": "Office"}], "schedules": OFFICE}
    assert found(line(activity("Sign", 2, "Clerk"), every=30, until=10080, **clerk), "growing") == []


def test_control_tokens_have_no_share_of_the_sinks():
    data = line(activity("Work", 1), every=10, until=105)
    data["blocks"] += [block("source", "Ticks", every=1, counted=False), sink("Other")]
    data["flows"].append(flow("Ticks", "Other"))
    assert [each.text[:14] for each in found(data, "sink")] == ["Out: 10 (100%)"]
