"""Estimates outside delays: the part of a wait that no busy resource or closed hour explains."""

import numpy as np

from modeler.exchange.logs.discovery.arrays import evenly
from modeler.exchange.logs.log import Floats

_MOST_WAITS, _ROUNDS = 5000, 60


def delay_sample(least: Floats, most: Floats) -> Floats:
    """A sample of the delay, given the least and the most that each can have been.

    Work that started while a unit was free shows its delay exactly. Work that came out of a queue only shows that its
    delay ended while all were busy. This is Turnbull's estimate for such interval-censored values.
    """
    if not least.any() or np.array_equal(least, most):
        return least
    taken = evenly(len(least), _MOST_WAITS)
    least, most = least[taken], most[taken]
    values = np.unique(least)
    low, high = np.searchsorted(values, least), np.searchsorted(values, most, "right")
    shares = np.full(len(values), 1 / len(values))
    for _ in range(_ROUNDS):
        up_to = np.append(0, shares.cumsum())
        weights = 1 / np.maximum(up_to[high] - up_to[low], 1e-12)
        changes = np.bincount(low, weights, len(up_to)) - np.bincount(high, weights, len(up_to))
        shares = np.maximum(shares * changes.cumsum()[:-1] / len(least), 0)
    levels = (np.arange(len(least)) + 0.5) / len(least) * shares.sum()
    return values[np.searchsorted(shares.cumsum(), levels)]
