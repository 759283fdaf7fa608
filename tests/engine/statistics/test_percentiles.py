"""Percentiles must be right to 0.2% in rank, whatever the shape, scale and order of the observations."""

import numpy as np
import pytest

from modeler.engine.statistics.tallies import Tally

SHAPES = {
    "wide": lambda rng, n: rng.exponential(5, n),
    "narrow": lambda rng, n: rng.normal(1434, 1, n),
    "narrow with outliers": lambda rng, n: np.where(rng.random(n) < 0.01, 1e6, rng.normal(1434, 0.1, n)),
    "two peaks": lambda rng, n: rng.normal(np.where(rng.random(n) < 0.5, 3, 5000), 0.05),
    "both signs and zeros": lambda rng, n: rng.normal(0, 3, n) * (rng.random(n) < 0.8),
    "rising": lambda rng, n: np.linspace(1000, 1010, n),
    "falling": lambda rng, n: np.linspace(50, 0.1, n),
    "a late jump": lambda rng, n: np.concatenate([rng.exponential(1, n - n // 8), np.linspace(700, 700.1, n // 8)]),
    "heavy tail": lambda rng, n: rng.pareto(0.5, n),
    "a few values": lambda rng, n: rng.choice([0.3, 5, 7.25, 1434], n),
    "one value": lambda rng, n: np.full(n, 7.3),
}
PERCENTS = list(range(1, 100))


def tally_of(numbers):
    tally = Tally(1.0)
    for number in numbers.tolist():
        tally.observe(number)
    return tally


@pytest.mark.parametrize("count", [1, 700, 4097, 6000, 60_000])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_rank_is_right(shape, count):
    numbers = SHAPES[shape](np.random.default_rng(1), count)
    found, ordered = tally_of(numbers).percentiles(PERCENTS), np.sort(numbers)
    wanted = np.ceil(np.array(PERCENTS) * count / 100)
    lowest, highest = ordered.searchsorted(found, "left"), ordered.searchsorted(found, "right")
    errors = np.maximum(lowest - wanted, wanted - highest)
    assert errors.max() <= (0 if count <= 4096 else 0.002 * count)


def test_repeated_values_come_out_exactly():
    numbers = np.tile([0.3, 5, 1434.5, 1434.5], 5000)
    assert tally_of(numbers).percentiles([20, 40, 95]) == [0.3, 5, 1434.5]


def test_reading_changes_nothing():
    numbers, read = np.random.default_rng(2).normal(50, 1, 9000), Tally(1.0)
    for index, number in enumerate(numbers.tolist()):
        read.observe(number)
        if index % 1000 == 0:
            read.percentiles([50])
    assert read.percentiles(PERCENTS) == tally_of(numbers).percentiles(PERCENTS)


@pytest.mark.parametrize("shape", ["wide", "narrow", "rising"])
def test_memory_stays_flat(shape):
    numbers = SHAPES[shape](np.random.default_rng(3), 300_000)
    tally = tally_of(numbers)
    assert len(tally.positive.cells) < 30_000
    assert sum(weight for _, weight in tally.weighted()) == pytest.approx(len(numbers))
