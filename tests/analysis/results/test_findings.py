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
        "Out: 9 (47%), after 2 minutes on average; 95% within 2.",
        "Gave up: 10 (53%), after 0.5 minutes on average; 95% within 0.5.",
    ]
    assert "1 is unfinished" in found(data, "cases")[0].text
