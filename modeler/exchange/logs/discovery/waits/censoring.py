"""Estimates a distribution from values that are known only within bounds."""

import numpy as np

from modeler.exchange.logs.discovery.arrays import evenly
from modeler.exchange.logs.log import Floats

_ROUNDS, THOROUGH = 60, 600
"""Rounds of the estimate. It needs the second where many values have no upper bound."""


def uncensored(least: Floats, most: Floats, rounds: int = _ROUNDS) -> Floats:
    """A sample of a quantity, given the least and the most that each of its values can have been.

    This is Turnbull's estimate for interval-censored values.
    """
    if not least.any() or np.array_equal(least, most):
        return least
    values = np.unique(least)
    low, high = np.searchsorted(values, least), np.searchsorted(values, most, "right")
    shares = np.full(len(values), 1 / len(values))
    for _ in range(rounds):
        up_to = np.append(0, shares.cumsum())
        weights = 1 / np.maximum(up_to[high] - up_to[low], 1e-12)
        changes = np.bincount(low, weights, len(up_to)) - np.bincount(high, weights, len(up_to))
        shares = np.maximum(shares * changes.cumsum()[:-1] / len(least), 0)
    levels = (np.arange(len(least)) + 0.5) / len(least) * shares.sum()
    return np.asarray(values[np.searchsorted(shares.cumsum(), levels)])


def with_tail(least: Floats, most: Floats) -> Floats:
    """As `uncensored`, but values beyond all that were seen to end go on ending at the rate of the upper half."""
    beyond = 1.001 * least.max()  # Without such a value, those that never ended would be put with the highest that did.
    sample = np.sort(uncensored(np.append(least, beyond), np.append(most, np.inf), THOROUGH))
    sample = sample[evenly(len(sample), len(least))]
    is_beyond = sample > least[np.isfinite(most)].max(initial=0)
    upper = sample[~is_beyond][(~is_beyond).sum() // 2 :]
    if not is_beyond.any() or not len(upper):
        return sample
    mean = (sample[sample >= upper[0]] - upper[0]).sum() / len(upper)
    shares = (np.arange(is_beyond.sum()) + 0.5) / is_beyond.sum()
    return np.append(sample[~is_beyond], sample[is_beyond] - mean * np.log1p(-shares))


def drawn_within(sample: Floats, least: Floats, most: Floats) -> Floats:
    """For each pair of bounds: one of the sample's values between them, or else the lower."""
    sample = np.sort(sample)
    low, high = sample.searchsorted(least), sample.searchsorted(most, "right")
    places = (low + np.random.default_rng(0).random(len(low)) * (high - low)).astype(np.int64)
    return np.where(high > low, sample[np.minimum(places, len(sample) - 1)], least)
