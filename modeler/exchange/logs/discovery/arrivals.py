"""Finds how cases arrive: in which hours, and whether by gaps or at rates that change with the hour."""

from typing import NamedTuple

import numpy as np
from scipy import stats

from modeler.exchange.logs.discovery.arrays import share
from modeler.exchange.logs.discovery.calendars import (
    ALWAYS,
    DAY,
    HOUR,
    SLOT,
    SLOTS_PER_HOUR,
    WEEK,
    Calendar,
    find_calendar,
    slot_of,
    times_covered,
)
from modeler.exchange.logs.log import Floats

_RUN = 8
"""Regularity is judged on the time that this many arrivals take, as queues build up over several."""
_REGULAR = 0.6
_UNEVEN, _BY_CHANCE = 0.08, 0.001
"""Rates are used if they differ from their mean by this share of it, with at most this chance of being noise."""


class Gaps(NamedTuple):
    """Arrivals one after another, while a calendar is open."""

    calendar: Calendar
    seconds: Floats
    shape: float | None
    """That of a gamma distribution to use instead, if long gaps tend to follow short ones, as with appointments."""


class Profile(NamedTuple):
    """Random arrivals, with an expected number for each period of a day or a week."""

    begins: float
    period: int
    counts: Floats


def find_arrivals(times: Floats, common: Calendar, has_dates: bool) -> Gaps | Profile:
    """`common` is when the process is at work. Arrivals keep those hours too, if they fill them."""
    times = np.sort(times)
    calendar = Calendar(find_calendar(times).slots) if has_dates else ALWAYS
    if calendar != ALWAYS:
        holidays = np.setdiff1d(common.holidays, times // DAY).astype(int)
        calendar = Calendar(calendar.slots, tuple(holidays.tolist()))
        unused = (common.is_open & ~calendar.is_open).sum() / calendar.is_open.sum()
        if common.contains(times).all() and unused * len(times) < 3:
            calendar = Calendar(common.slots, common.holidays)
    working = calendar.working(times)
    gaps = np.maximum(np.diff(working), 0)
    if len(gaps) < 5 * _RUN or not gaps.any():
        return Gaps(calendar, gaps, None)
    spread = float((working[_RUN:] - working[:-_RUN]).var() / _RUN / gaps.mean() ** 2)
    if spread < _REGULAR:
        is_correlated = 0.01 < spread < 0.7 * gaps.var() / gaps.mean() ** 2
        return Gaps(calendar, gaps, 1 / spread if is_correlated else None)
    return (has_dates and _profile(times, calendar)) or Gaps(calendar, gaps, None)


def _profile(times: Floats, calendar: Calendar) -> Profile | None:
    covered = times_covered(times[0], times[-1]).reshape(7, -1)
    for day in calendar.holidays:
        covered[day % 7] -= times[0] < day * DAY < times[-1]
    covered = np.maximum(covered.ravel(), 0) * calendar.is_open * SLOT / HOUR
    hours = covered.reshape(7, 24, -1).sum(axis=2)
    counts = np.bincount(slot_of(times) // SLOTS_PER_HOUR, minlength=7 * 24).reshape(7, 24) * (hours > 0)
    if not counts.any() or share(hours.sum(axis=0) >= 2) == 0:
        return _single_day(times)
    even = hours * len(times) / hours.sum()
    by_hour = _factors(counts.sum(axis=0), even.sum(axis=0))
    by_day = _factors(counts.sum(axis=1), (even * by_hour).sum(axis=1))
    factors = np.outer(by_day, by_hour)
    factors = factors * _factors(counts.ravel(), (even * factors).ravel()).reshape(7, 24)
    if np.ptp(factors) == 0:
        return None
    slots = factors.ravel().repeat(SLOTS_PER_HOUR) * calendar.is_open
    slots *= len(times) / (slots * covered).sum() * SLOT / HOUR
    changes = np.flatnonzero(np.diff(calendar.is_open)) + 1
    size = next((size for size in (12, 6) if not (changes % size).any()), 3)
    periods = slots.reshape(-1, size).sum(axis=1).reshape(7, -1)
    if (periods == periods[0]).all():
        return Profile(times[0] // DAY * DAY, size * SLOT, periods[0])
    return Profile(times[0] // WEEK * WEEK, size * SLOT, periods.ravel())


def _single_day(times: Floats) -> Profile | None:
    """The rates of a log that is too short for any hour to come twice."""
    edges = np.arange(times[0] // HOUR, times[-1] // HOUR + 2) * HOUR
    if len(edges) > 7 * 24:
        return None
    counts, even = np.histogram(times, edges)[0], np.diff(np.clip(edges, times[0], times[-1]))
    factors = _factors(counts, even * len(times) / even.sum())
    return Profile(edges[0], HOUR, factors * len(times) / (factors @ even) * HOUR) if np.ptp(factors) else None


def _factors(counts: np.ndarray, expected: Floats) -> Floats:
    """The ratios of counts to what was expected, drawn towards 1 by as much as chance explains of their spread."""
    factors, has = np.ones(len(counts)), expected > 0
    misfit, freedom = ((counts[has] - expected[has]) ** 2 / expected[has]).sum(), has.sum() - 1
    variance = (misfit - freedom) / max(expected.sum(), 1)
    if freedom > 0 and stats.chi2.sf(misfit, freedom) < _BY_CHANCE and variance > _UNEVEN**2:
        weight = expected[has] / (expected[has] + 1 / variance)
        factors[has] = 1 + weight * (counts[has] / expected[has] - 1)
    return factors
