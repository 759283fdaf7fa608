"""Finds the rates at which cases arrive in each period of the day or the week."""

from datetime import date
from functools import partial
from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrivals.demand import find_demand, shrunk_ratios
from modeler.exchange.logs.discovery.calendars import (
    ALWAYS,
    DAY,
    HOUR,
    SLOT,
    SLOTS_PER_HOUR,
    WEEK,
    Calendar,
    slot_of,
    times_covered,
)
from modeler.exchange.logs.log import Floats

_UNEVEN = 0.08
"""Hours or weekdays have their own rates if those differ from their mean by this share of it."""
QUARTER_HOUR = 3
"""In slots."""
_factors = partial(shrunk_ratios, least=_UNEVEN)


class Profile(NamedTuple):
    """Random arrivals, with an expected number for each period of a day or a week."""

    begins: float
    period: int
    counts: Floats
    calendar: Calendar = ALWAYS
    """Whole periods, where nothing arrives on holidays."""
    demand: Floats | None = None
    """A factor for each day, from that of the first arrival on."""


def find_profile(times: Floats, calendar: Calendar, dispersion: float | None, origin: date) -> Profile | None:
    """None if the rate is steady and gaps would do. `dispersion` is their squared coefficient of variation.

    Without it the cases come at set times, and the rates follow those to five minutes.
    """
    covered = times_covered(times[0], times[-1]).reshape(7, -1)
    for day in calendar.holidays:
        covered[day % 7] -= times[0] < day * DAY < times[-1]
    covered = np.maximum(covered.ravel(), 0) * calendar.is_open * SLOT / HOUR
    seen = covered.reshape(7, 24, -1).sum(axis=2)
    counts = np.bincount(slot_of(times) // SLOTS_PER_HOUR, minlength=7 * 24).reshape(7, 24) * (seen > 0)
    if not counts.any() or not (seen.sum(axis=0) >= 2).any():
        return _single_day(times)
    even = seen * len(times) / seen.sum()
    by_hour = _factors(counts.sum(axis=0), even.sum(axis=0))
    by_day = _factors(counts.sum(axis=1), (even * by_hour).sum(axis=1))
    factors = np.outer(by_day, by_hour)
    factors = factors * _factors(counts.ravel(), (even * factors).ravel()).reshape(7, 24)
    slots = factors.ravel().repeat(SLOTS_PER_HOUR) * calendar.is_open
    by_slot = _by_slot(times, slots * covered) if dispersion is None else np.ones(1)
    slots *= np.resize(by_slot, len(slots))
    slots *= len(times) / (slots * covered).sum() * SLOT / HOUR
    is_even = dispersion is not None and np.ptp(factors) == 0
    demand = find_demand(times, slots, calendar.holidays, max(dispersion or 1, 1) if is_even else 1, origin)
    if is_even and demand is None:
        return None
    changes = np.flatnonzero(np.diff(calendar.is_open)) + 1
    size = 1 if np.ptp(by_slot) else next((size for size in (12, 6) if not (changes % size).any()), QUARTER_HOUR)
    periods = slots.reshape(-1, size).sum(axis=1).reshape(7, -1)
    hours = Calendar((periods > 0).repeat(size).tobytes(), calendar.holidays) if calendar.holidays else ALWAYS
    if (periods == periods[0]).all():
        return Profile(times[0] // DAY * DAY, size * SLOT, periods[0], hours, demand)
    return Profile(times[0] // WEEK * WEEK, size * SLOT, periods.ravel(), hours, demand)


def _by_slot(times: Floats, usual: Floats) -> Floats:
    """A factor for each slot of the day, on arrivals that are in proportion to `usual` in each slot."""
    expected = usual.reshape(7, -1).sum(axis=0) * len(times) / usual.sum()
    return _factors(np.bincount(slot_of(times) % len(expected), minlength=len(expected)), expected)


def _single_day(times: Floats) -> Profile | None:
    """The rates of a log that is too short for any hour to come twice."""
    edges = np.arange(times[0] // HOUR, times[-1] // HOUR + 2) * HOUR
    if len(edges) > 7 * 24:
        return None
    counts, even = np.histogram(times, edges)[0], np.diff(np.clip(edges, times[0], times[-1]))
    factors = _factors(counts, even * len(times) / even.sum())
    return Profile(edges[0], HOUR, factors * len(times) / (factors @ even) * HOUR) if np.ptp(factors) else None
