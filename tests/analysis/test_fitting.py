import json

import numpy as np
import pytest
from lxml import etree

from modeler.analysis.fitting.plots import histogram, quantile_pairs
from modeler.analysis.fitting.ranking import FitError, rank_fits
from modeler.engine.simulation import Simulation
from modeler.model.snapshot import take_snapshot
from modeler.model.storage.reading import from_data
from tests.exchange.commands import modeler

DRAWS = {
    "Exponential": lambda dice: dice.exponential(5, 2000),
    "Lognormal": lambda dice: dice.lognormal(1, 0.7, 2000),
    "Gamma": lambda dice: dice.gamma(0.5, 3, 2000),
    "Weibull": lambda dice: 4 * dice.weibull(1.8, 2000),
    "Normal": lambda dice: dice.normal(-3, 2, 2000),
    "Uniform": lambda dice: dice.uniform(1000, 1001, 2000),
    "Triangular": lambda dice: dice.triangular(2, 3, 10, 2000),
    "Shifted Exponential": lambda dice: 10 + dice.exponential(2, 2000),
    "Exponential or 0": lambda dice: dice.exponential(5, 2000) * (dice.random(2000) < 0.7),
    "Poisson": lambda dice: dice.poisson(6, 2000).astype(float),
    "Listed values": lambda dice: dice.choice([1.5, 4, 9], 2000, p=[0.2, 0.5, 0.3]),
}


def drawn(expression):
    """A tally of what the engine makes of an expression."""
    blocks = [
        {"kind": "source", "name": "In", "every": 1, "limit": 3000},
        {"kind": "record", "name": "Note", "tallies": {"x": expression}},
        {"kind": "sink", "name": "Out"},
    ]
    model = from_data(
        {"format": 1, "blocks": blocks, "flows": [{"from": "In", "to": "Note"}, {"from": "Note", "to": "Out"}]}
    )
    with Simulation(take_snapshot(model)) as simulation:
        return simulation.run().statistics["tallies"]["x"]


@pytest.mark.parametrize("name", DRAWS)
def test_the_true_distribution_comes_first(name):
    values = DRAWS[name](np.random.default_rng(1))
    best = rank_fits(values)[0]
    assert (best.name, best.verdict) == (name, "good")
    counts = histogram(values, best)
    assert counts.expected.sum() == pytest.approx(counts.observed.sum(), rel=0.02)
    assert np.corrcoef(*quantile_pairs(values, best))[0, 1] > 0.98


def test_each_expression_draws_what_was_fitted():
    fits = rank_fits(3 + np.random.default_rng(2).gamma(3, 2, 500))
    assert len(fits) > 10
    for fit in fits:
        tally = drawn(fit.expression)
        assert (tally["mean"], tally["stdev"]) == pytest.approx((fit.law.mean(), fit.law.std()), rel=0.12), (
            fit.expression
        )
        assert tally["min"] >= 0


def test_two_kinds_of_case_fit_poorly():
    dice = np.random.default_rng(1)
    assert rank_fits(np.concatenate((dice.normal(5, 0.5, 500), dice.normal(30, 1, 500))))[0].verdict == "poor"


def test_equal_values_and_too_few():
    assert [fit.expression for fit in rank_fits([2.5] * 9)] == ["2.5"]
    with pytest.raises(FitError, match="at least 5 values, and there are 2"):
        rank_fits([1, 2])


def test_the_command_fits_the_gaps_between_dates(tmp_path):
    times = np.datetime64("2024-01-01") + np.random.default_rng(1).exponential(7200, 500).cumsum().astype("m8[s]")
    (path := tmp_path / "calls.csv").write_text("at,size\n" + "".join(f"{time},1\n" for time in times[::-1]))
    assert modeler("fit", path) == (2, "error: calls.csv: choose a column with --column: at, size.\n")
    status, printed = modeler(
        "fit", path, "--column", "AT", "--unit", "hours", "--json", "--plot", tmp_path / "fit.svg"
    )
    best = json.loads(printed)[0]
    assert (status, best["name"], best["mean"]) == (0, "Exponential", pytest.approx(2, rel=0.1))
    assert len(etree.parse(tmp_path / "fit.svg").findall(".//{*}circle")) == 200
    assert "Use: exponential(" in modeler("fit", path, "--column", "at")[1]


def test_gaps_that_differ_only_by_rounding_are_one_value():
    best = rank_fits(np.diff([0.1, 0.2, 0.3, 0.3, 0.4, 0.5]))[0]
    assert best.expression == "discrete(0, 0.2, 0.1, 0.8)"
    assert rank_fits([0, 0, 2500, 2500, 2500.000001])[0].mean == pytest.approx(1500)


@pytest.mark.parametrize(
    ("name", "step", "draw"),
    [
        ("Exponential", 1, lambda dice: dice.exponential(3, 2000)),
        ("Exponential", 5, lambda dice: dice.exponential(8, 2000)),
        ("Exponential", 1 / 60, lambda dice: dice.exponential(0.05, 2000)),
        ("Lognormal", 0.5, lambda dice: dice.lognormal(0, 0.9, 2000)),
        ("Normal", 15, lambda dice: dice.normal(120, 20, 2000)),
        ("Uniform", 0.1, lambda dice: dice.uniform(0.95, 2.45, 2000)),
        ("Exponential or 0", 1, lambda dice: dice.exponential(20, 2000) * (dice.random(2000) < 0.7)),
    ],
)
def test_rounded_values_give_the_distribution_from_before_rounding(name, step, draw):
    exact = draw(np.random.default_rng(1))
    best = rank_fits(values := (exact / step).round() * step)[0]
    assert (best.name, best.verdict, best.step) == (name, "good", pytest.approx(step))
    assert best.mean == pytest.approx(exact.mean(), rel=0.02)
    assert best.law.std() == pytest.approx(exact[exact > 0].std(), rel=0.07)
    counts = histogram(values, best)
    assert np.abs(counts.observed - counts.expected).max() < 60


@pytest.mark.parametrize(
    ("text", "options", "mean"),
    [
        ("x\nhours\n" + "2\n" * 5, [], 120),
        ("x (s)\n" + "30\nNULL\n" * 5, [], 0.5),
        ("seconds\n" + "30\n" * 5, [], 30),
        ("seconds\n" + "30\n" * 5, ["--unit", "minutes"], 0.5),
        ("x (mm:ss)\n" + "02:30\n" * 5, [], 2.5),
        ("x\n22:00\n23:00\n00:00\n01:00\n02:00\n03:00", ["--gaps"], 60),
        ("Date,Time\n" + "".join(f"2024-01-0{day},08:00\n" for day in range(1, 8)), ["--column", "time"], 1440),
        ("Date,Time\n" + "".join(f"2024-01-0{day},08:00\n" for day in range(1, 8)), ["--column", "date"], 1440),
        ("Date,Service time\n" + "2024-01-01,0:12:30\n" * 5, ["--column", "service time"], 12.5),
    ],
)
def test_the_command_reads_units_and_days(tmp_path, text, options, mean):
    (path := tmp_path / "x.csv").write_text(text)
    assert modeler("fit", path, *options)[1].endswith(f"Use: {mean}\n")


def test_listed_values_need_not_be_whole():
    """scipy documents its listed distributions for integers only."""
    best = rank_fits([0.25, 1.5, 1.5, 1.5] * 5)[0]
    assert best.mean == 1.1875
    assert list(best.share_up_to(np.array([0.2, 0.25, 1.4, 1.5]))) == [0, 0.25, 0.25, 1]
    assert list(best.quantiles(np.array([0.2, 0.3]))) == [0.25, 1.5]
