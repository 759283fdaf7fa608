"""Finds how demand changes from date to date, as with a trend, a season, the month's end or busy days."""

from datetime import date, timedelta

import numpy as np
from scipy import fft, ndimage, stats

from modeler.exchange.logs.discovery.calendars import DAY
from modeler.exchange.logs.log import Floats, Indexes

_UNEVEN, _BY_CHANCE = 0.04, 0.001
"""Dates differ if they do so by this share of their mean, with at most this chance of being noise."""
_STEPS, _MONTHS, _DEVIATIONS = (28, 7, 1), 85, 5
_PLAIN, _NEIGHBOURS = 9, 15
"""A frequency with this many times the usual power of so many around it is judged by its own."""


def find_demand(
    times: Floats, slots: Floats, holidays: tuple[int, ...], dispersion: float, origin: date
) -> Floats | None:
    """A factor on the usual arrivals for each day from that of the first, if days or weeks differ beyond chance.

    `slots` has the usual arrivals in each slot of the week. By chance, a count's variance is `dispersion` times it.
    A peak on the same days of each month is found first. `origin` is the date of time 0.
    """
    days = np.arange(times[0] // DAY, times[-1] // DAY + 1)
    expected = slots.reshape(7, -1).sum(axis=1)[days.astype(np.int64) % 7] * ~np.isin(days, holidays)
    expected[[0, -1]] = 0  # The log may cover only part of these days.
    counts = np.bincount((times // DAY - days[0]).astype(np.int64)) * (is_open := expected > 0)
    expected *= counts.sum() / max(expected.sum(), 1)
    of_month = np.array([(origin + timedelta(day)).day for day in days.tolist()])
    rows = (of_month, *(np.arange(len(days)) // step for step in _STEPS))
    sums = ([np.bincount(row, each) / dispersion for each in (counts, expected)] for row in rows)
    if not any(_rate_variance(seen, usual, _UNEVEN) for seen, usual in sums):
        return None
    factors = _monthly_peak(of_month, counts, expected) if len(days) >= _MONTHS else np.ones(len(days))
    deviation = np.sqrt(monthly := (expected * factors)[is_open])
    factors[is_open] *= np.maximum(1 + _without_noise((counts[is_open] - monthly) / deviation) / deviation, 0)
    return np.asarray(factors * expected.sum() / (factors @ expected))


def _monthly_peak(of_month: Indexes, counts: Indexes, expected: Floats) -> Floats:
    """Factors for the run of days of the month that is most plainly busier than the rest, if one is."""
    runs = np.array([(of_month - first) % 31 < length for first in range(31) for length in range(1, 16)])
    seen, usual = runs @ counts, runs @ expected
    scores = (seen - usual) / np.sqrt(np.maximum(usual * (1 - usual / expected.sum()), 1))
    if scores[best := scores.argmax()] < _DEVIATIONS or seen[best] == counts.sum():
        return np.ones(len(counts))
    others = (counts.sum() - seen[best]) / (expected.sum() - usual[best])
    return np.asarray(np.where(runs[best], seen[best] / usual[best], others))


def _without_noise(values: Floats) -> Floats:
    """Spectral subtraction: with new noise of variance 1, the result varies as the values do, at every frequency."""
    spectrum = fft.dct(values, norm="ortho")
    usual = np.ones(len(values))
    for _ in range(3):
        usual = np.maximum(ndimage.uniform_filter1d(np.minimum(spectrum**2, _PLAIN * usual), _NEIGHBOURS), 1)
    power = np.where(spectrum**2 > _PLAIN * usual, spectrum**2, usual)
    return np.asarray(fft.idct(spectrum * np.sqrt(1 - 1 / power), norm="ortho"))


def _rate_variance(counts: np.ndarray, expected: Floats, least: float) -> float:
    """The variance of the ratios of Poisson counts to what was expected, beyond chance, or 0 under `least` squared."""
    has = expected > 0
    misfit, freedom = ((counts[has] - expected[has]) ** 2 / expected[has]).sum(), has.sum() - 1
    variance = float((misfit - freedom) / max(expected.sum(), 1))
    return variance if freedom > 0 and stats.chi2.sf(misfit, freedom) < _BY_CHANCE and variance > least**2 else 0


def shrunk_ratios(counts: np.ndarray, expected: np.ndarray, least: float) -> Floats:
    """The ratios of counts to what was expected, drawn towards 1 until their spread is no more than is real.

    The best estimate of each would be nearer to 1, but would flatten the peaks that make queues.
    `least` is as for `_rate_variance`.
    """
    signal = expected * _rate_variance(counts, expected, least)
    return np.asarray(1 + np.sqrt(signal / (signal + 1)) * (counts / np.maximum(expected, 1e-9) - 1))
