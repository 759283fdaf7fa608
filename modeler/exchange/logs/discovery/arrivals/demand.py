"""Finds how demand changes from date to date, as with a trend, a season, the month's end or busy days."""

import numpy as np
from scipy import fft, ndimage, stats

from modeler.exchange.logs.discovery.calendars import DAY
from modeler.exchange.logs.log import Floats

_UNEVEN, _BY_CHANCE = 0.04, 0.001
"""Dates differ if they do so by this share of their mean, with at most this chance of being noise."""
_STEPS = (28, 7, 1)
_PLAIN, _NEIGHBOURS = 9, 15
"""A frequency with this many times the usual power of so many around it is judged by its own."""


def find_demand(times: Floats, slots: Floats, holidays: tuple[int, ...], dispersion: float) -> Floats | None:
    """A factor on the usual arrivals for each day from that of the first, if days or weeks differ beyond chance.

    `slots` has the usual arrivals in each slot of the week. By chance, a count's variance is `dispersion` times it.
    """
    days = np.arange(times[0] // DAY, times[-1] // DAY + 1)
    expected = slots.reshape(7, -1).sum(axis=1)[days.astype(np.int64) % 7] * ~np.isin(days, holidays)
    expected[[0, -1]] = 0  # The log may cover only part of these days.
    counts = np.bincount((times // DAY - days[0]).astype(np.int64)) * (is_open := expected > 0)
    expected *= counts.sum() / max(expected.sum(), 1)
    rows = (np.arange(len(days)) // step for step in _STEPS)
    sums = ([np.bincount(row, each) / dispersion for each in (counts, expected)] for row in rows)
    if not any(rate_variance(seen, usual, _UNEVEN) for seen, usual in sums):
        return None
    factors, deviation = np.ones(len(days)), np.sqrt(expected[is_open])
    factors[is_open] = np.maximum(1 + _without_noise((counts - expected)[is_open] / deviation) / deviation, 0)
    return np.asarray(factors * expected.sum() / (factors @ expected))


def _without_noise(values: Floats) -> Floats:
    """Spectral subtraction: with new noise of variance 1, the result varies as the values do, at every frequency."""
    spectrum = fft.dct(values, norm="ortho")
    usual = np.ones(len(values))
    for _ in range(3):
        usual = np.maximum(ndimage.uniform_filter1d(np.minimum(spectrum**2, _PLAIN * usual), _NEIGHBOURS), 1)
    power = np.where(spectrum**2 > _PLAIN * usual, spectrum**2, usual)
    return np.asarray(fft.idct(spectrum * np.sqrt(1 - 1 / power), norm="ortho"))


def rate_variance(counts: np.ndarray, expected: Floats, least: float) -> float:
    """The variance of the ratios of Poisson counts to what was expected, beyond chance, or 0 under `least` squared."""
    has = expected > 0
    misfit, freedom = ((counts[has] - expected[has]) ** 2 / expected[has]).sum(), has.sum() - 1
    variance = float((misfit - freedom) / max(expected.sum(), 1))
    return variance if freedom > 0 and stats.chi2.sf(misfit, freedom) < _BY_CHANCE and variance > least**2 else 0
