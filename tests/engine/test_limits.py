"""Past a limit, a run stops with an error that names the place."""

import pytest

from modeler.engine.errors import RunError
from modeler.engine.simulation import IS_COMPILED
from tests.engine.models import activity, arrivals, block, end_times, figures, flow, model, results, sink
from tests.engine.pieces import assign, collect, copies, enter, hours, leave, need, pool, portions, split, weighed

long = pytest.mark.skipif(not IS_COMPILED, reason="takes too long on the interpreted engine")


def source(**fields):
    return block("source", "In", **fields)


def queue(*steps, **fields):
    return model([*steps, sink()], **{"variables": {"big": 1e12, "zero": 0}} | fields)


def loop(step, **labels):
    steps = [arrivals(0) | {"labels": labels}, step, block("decide", "Again")]
    flows = [flow("Again", step["name"], when="token.id"), flow("Again", "Out")]
    return model(steps, [sink()], flows=flows)


MANY = {"run": {"until": 5}}
YEARS = 1e11
"""In minutes. The clock holds this once, but not twice."""

REFUSALS = [
    (queue(source(every=1, quantity="big"), **MANY), "In.*ten million"),
    (queue(source(population="big"), **MANY), "In.*ten million"),
    (queue(source(every=1, quantity="big * big"), **MANY), "In"),
    (queue(arrivals(0), split(), flows=[copies("big", "Out")]), "Split.*ten million"),
    (queue(arrivals(0), split(), flows=[copies("9 * big", "Out")] * 2), "Split.*ten million"),
    (loop(assign(x="list(x)"), x="list()"), "Set.*10"),
    (loop(assign(x="text(x, x)"), x="'x'"), "Set.*1,000,000"),
    (queue(arrivals(0), activity("W", "big")), "W.*duration"),
    (queue(arrivals(YEARS), activity("W", YEARS)), "W.*duration"),
    (queue(source(every=YEARS, limit=3)), "In.*every"),
    (queue(arrivals(YEARS), activity("W", deadline=YEARS), flows=[flow("W", "Out", "expired")]), "W.*deadline"),
    (queue(arrivals(0, 1, priority=[0, 1]), activity("W", YEARS, "R", preempt=True), resources=[pool()]), "W.*clock"),
    (
        queue(arrivals(0), activity("W", YEARS, schedule="S"), schedules=[hours((0, 1), cycle=2)], **MANY),
        "W.*never end",
    ),
    (queue(arrivals(0), activity("W", 1, need("R", "10 * big")), resources=[pool()]), "W.*units"),
    (queue(arrivals(0, 0), activity("W", produces=portions("5 * big")), materials=[{"name": "M"}]), "M.*9e12"),
    (queue(arrivals(0, 0), activity("W", consumes=portions("5 * big")), materials=[{"name": "M"}]), "M.*9e12"),
    (queue(arrivals(0, 0, w=[-5e12] * 2), enter(), activity("W", 1), leave(), zones=[weighed(1)]), "Z.*9e12"),
    (queue(arrivals(0, 0, w=[5e12] * 2), enter(), leave(), zones=[weighed(1)]), "Z.*9e12"),
    (queue(arrivals(0, 0), collect("batch", amount="5 * big", when="zero")), "Batch.*9e12"),
    (
        queue(arrivals(0), resources=[pool(units="big", failures=[{"every": 1, "repair": 1}])], **MANY),
        "R.*10,000",
    ),
]
SLOW_REFUSALS = [
    (loop(assign(x=1)), "million moves of one token"),
    (queue(source(population=1), **MANY), "In.*a million times"),
    (queue(arrivals(0), materials=[{"name": "M", "reorder_at": "big", "order_quantity": 1}]), "M.*million orders"),
]


@pytest.mark.parametrize(
    ("data", "says"), [*REFUSALS, *(pytest.param(*refusal, marks=long) for refusal in SLOW_REFUSALS)]
)
def test_refusal(data, says):
    with pytest.raises(RunError, match=says):
        results(data)


def test_a_limit_makes_a_huge_arrival_harmless():
    assert end_times(queue(source(every=1, quantity="big", limit=2))) == [1, 1]


def test_cumulative_figures_pass_the_largest_amount():
    steps = activity("Make", produces=portions("9 * big")), activity("Use", 1, consumes=portions("9 * big"))
    data = queue(source(every=2, limit=5), *steps, materials=[{"name": "M"}])
    assert figures(data, "materials.M.consumed") == pytest.approx([45e12])
