"""Seeded runs against known formulas."""

from math import exp, factorial, log, sqrt

import numpy as np
import pytest
from scipy import stats

from modeler.engine.simulation import IS_COMPILED
from tests.engine.models import activity, arrivals, block, end_times, figures, flow, model, sink
from tests.engine.pieces import need, pool

long = pytest.mark.skipif(not IS_COMPILED, reason="takes minutes on the interpreted engine")


def station(gap, work, units=1, labels=(), **fields):
    source = block("source", "In", every=f"exponential({gap})", labels=dict(labels))
    return model([source, work, sink()], resources=[pool(units=units)], run={"until": 300_000 * gap}, **fields)


@long
@pytest.mark.parametrize("work", [activity("W", "exponential(2)", "R"), activity("W", "exponential(2)", capacity=3)])
def test_m_m_c(work):
    queueing = 2**3 / factorial(3) * 3
    waits = queueing / (queueing + sum(2**n / factorial(n) for n in range(3)))
    found = figures(station(1, work, 3), "blocks.W.wait.mean", "blocks.W.waiting.mean", "blocks.W.wait.p90")
    assert found == pytest.approx([2 * waits, 2 * waits, 2 * log(10 * waits)], rel=0.04)


@long
def test_m_m_c_k():
    weights = np.array([1, 3, 4.5, 6.75, 10.125, 15.1875])
    shares = weights / weights.sum()
    data = station(1, activity("W", "exponential(3)", "R", queue_limit=3), 2, flows=[flow("W", "Lost", "full")])
    data["blocks"].append(sink("Lost"))
    lost, arrived, content = figures(data, "blocks.Lost.input", "blocks.W.input", "blocks.W.content.mean")
    assert [lost / arrived, content] == pytest.approx([shares[-1], shares @ np.arange(6)], rel=0.015)


@long
@pytest.mark.parametrize(
    ("duration", "square"), [("0.6", 0.36), ("uniform(0, 1.2)", 0.48), ("lognormal(0.6, 0.6)", 0.72)]
)
def test_m_g_1(duration, square):
    found = figures(station(1, activity("W", duration, "R")), "cases.resource_wait.mean", "resources.R.utilization")
    assert found == pytest.approx([square / (2 * 0.4), 0.6], rel=0.03)


@long
@pytest.mark.parametrize(
    ("preempt", "wanted"), [(0, [0.6 + 0.36 / 0.7, 0.6 + 0.36 / 0.28]), (1, [0.6 / 0.7, 0.6 / 0.7 + 0.36 / 0.28])]
)
def test_two_priority_classes(preempt, wanted):
    labels = {"priority": "chance(0.5)", "preempt": preempt, "grade": 'if(priority, "high", "low")'}
    data = station(1, activity("W", "exponential(0.6)", "R"), labels=labels, statistics_by=["grade"])
    found = figures(data, *(f"by.grade.{grade}.cases.cycle_time.mean" for grade in ("high", "low")))
    assert found == pytest.approx(wanted, rel=0.03)


@long
@pytest.mark.parametrize("basis", ["busy", "clock"])
def test_availability(basis):
    failure = {"every": "exponential(40)", "repair": "uniform(5, 15)", "basis": basis}
    data = model(
        [block("source", "In", population=3), activity("W", 7, "R"), sink()],
        resources=[pool(units=3, failures=[failure])],
        run={"until": 200_000},
    )
    up, busy, done = figures(data, "resources.R.availability", "resources.R.utilization", "cases.finished")
    assert [up, busy, done * 7 / 600_000] == pytest.approx([0.8] * 3, rel=0.01)


@long
def test_machines_that_share_a_fitter():
    weights = np.array([factorial(3) / factorial(3 - down) * 0.25**down for down in range(4)])
    failure = {"every": "exponential(40)", "repair": "exponential(10)", "basis": "clock", "resources": [need("F")]}
    data = model([arrivals(0), sink()], resources=[pool(units=3, failures=[failure]), pool("F")], run={"until": 1e6})
    wanted = 1 - weights @ np.arange(4) / weights.sum() / 3
    assert figures(data, "resources.R.availability") == pytest.approx([wanted], rel=0.01)


def tally(source, value, **fields):
    return figures(model([source, block("record", "Note", tallies={"X": value}), sink()], **fields), "tallies.X")[0]


@pytest.mark.parametrize(
    ("draw", "law"),
    [
        ("uniform(-2, 6)", stats.uniform(-2, 8)),
        ("randint(-1, 5)", stats.randint(-1, 6)),
        ("exponential(5)", stats.expon(scale=5)),
        ("normal(3, 2)", stats.norm(3, 2)),
        ("normal(3, 2, 2)", stats.truncnorm(-0.5, np.inf, 3, 2)),
        ("lognormal(6, 2)", stats.lognorm(sqrt(log(10 / 9)), scale=exp(log(6) - log(10 / 9) / 2))),
        ("triangular(2, 4, 10)", stats.triang(0.25, 2, 8)),
        ("triangular(2, 2, 10)", stats.triang(0, 2, 8)),
        ("pert(2, 4, 10)", stats.beta(2, 4, 2, 8)),
        ("erlang(6, 3)", stats.erlang(3, scale=2)),
        ("gamma(0.6, 3)", stats.gamma(0.6, scale=3)),
        ("gamma(5, 3)", stats.gamma(5, scale=3)),
        ("weibull(1.5, 4)", stats.weibull_min(1.5, scale=4)),
        ("beta(0.5, 3)", stats.beta(0.5, 3)),
        ("poisson(3)", stats.poisson(3)),
        ("poisson(900)", stats.poisson(900)),
        ("chance(0.2)", stats.bernoulli(0.2)),
        ("discrete(1, 3, 7, 0, 10, 1)", stats.rv_discrete(values=([1, 10], [0.75, 0.25]))),
        ('empirical("T", "x")', stats.rv_discrete(values=([1, 10], [2 / 3, 1 / 3]))),
    ],
)
@pytest.mark.parametrize("is_constant", [True, False])
def test_the_mean_and_spread_of_a_draw(draw, law, is_constant):
    count = 40_000 if IS_COMPILED else 2000
    if not is_constant and "empirical" not in draw:
        draw = draw.replace("(", "(zero + ")
    table = {"name": "T", "columns": ["x"], "rows": [[1], [1], [10]]}
    source = block("source", "In", every=1, limit=count)
    found = tally(source, draw, tables=[table], variables={"zero": 0})
    assert found["mean"] == pytest.approx(law.mean(), abs=4 * law.std() / sqrt(count))
    assert found["stdev"] == pytest.approx(law.std(), rel=7 / sqrt(count))
    assert law.support()[0] <= found["min"] <= found["max"] <= law.support()[1]


def test_hourly_rates_repeat_and_are_poisson():
    source = block("source", "In", rates={"period": 60, "counts": [2, 0, 12]})
    times = np.array(end_times(model([source, sink()], run={"until": 180 * 500})))
    counts = np.bincount((times // 60).astype(int), minlength=1500).reshape(500, 3)
    assert counts.mean(axis=0) == pytest.approx([2, 0, 12], rel=0.1)
    assert counts.var(axis=0) == pytest.approx([2, 0, 12], rel=0.25)


@pytest.mark.parametrize("count", [1, 2, 20, 6000])
@pytest.mark.parametrize(
    "shape",
    [
        lambda x: np.exp(6 * x),
        lambda x: -np.exp(3 * x),
        lambda x: x - 1.28,
        lambda x: np.round(x),
        lambda x: 1e9 + x,
        lambda x: x * 1e-12,
        lambda x: np.exp(x) * 1e40,
    ],
    ids=["wide", "negative", "mixed", "zeros", "offset", "tiny", "huge"],
)
def test_percentiles_are_within_one_percent_of_the_nearest_rank(shape, count):
    values = shape(np.random.default_rng(count).normal(size=count))
    found = tally(arrivals(*[0] * count, x=values.tolist()), "x")
    wanted = np.percentile(values, [50, 90, 95], method="inverted_cdf")
    assert [found["p50"], found["p90"], found["p95"]] == pytest.approx(wanted, rel=0.01, abs=0)
    assert [found["min"], found["max"]] == [values.min(), values.max()]
    assert found["stdev"] == pytest.approx(values.std(ddof=1) if count > 1 else 0, rel=1e-6, abs=0)
