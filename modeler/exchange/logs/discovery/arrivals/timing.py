"""Finds how cases arrive: in which hours, and whether by gaps or at rates that change with the hour."""

from typing import NamedTuple

import numpy as np
from scipy import stats

from modeler.exchange.logs.discovery.arrays import members_by_key, share
from modeler.exchange.logs.discovery.arrivals.demand import find_demand, rate_variance
from modeler.exchange.logs.discovery.arrivals.groups import are_scheduled, find_groups, on_time
from modeler.exchange.logs.discovery.calendars import (
    ALWAYS,
    DAY,
    HOUR,
    INSTANT,
    SLOT,
    SLOTS_PER_HOUR,
    WEEK,
    Calendar,
    find_calendar,
    slot_of,
    times_covered,
)
from modeler.exchange.logs.discovery.waits.fixed_times import find_moments
from modeler.exchange.logs.log import Floats, Indexes, Log

_RUN = 8
"""Regularity is judged on the time that this many arrivals take, as queues build up over several."""
_REGULAR = 0.6
_UNEVEN = 0.08
"""Hours or weekdays have their own rates if those differ from their mean by this share of it."""
_QUARTER_HOUR, _BY_CHANCE = 3, 0.01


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
    calendar: Calendar = ALWAYS
    """Whole periods, where nothing arrives on holidays."""
    demand: Floats | None = None
    """A factor for each day, from that of the first arrival on."""


class Arrivals(NamedTuple):
    """When groups of cases arrive, and how many each of the log's had."""

    timing: Gaps | Profile
    sizes: Indexes


def find_arrivals(times: Floats, common: Calendar, log: Log) -> Arrivals:
    """`common` is when the process is at work."""
    times = np.sort(times)
    moments = find_moments(times) if log.has_dates and len(np.unique(times // SLOT)) < len(times) / 2 else None
    if moments and (found := _at_moments(times, Calendar(moments.slots, common.holidays_without(times)))):
        return found
    calendar = _hours(times, common) if log.has_dates else ALWAYS
    firsts = find_groups(calendar.working(times), log.resolution) if share(calendar.is_open) > 1 / 24 else None
    if firsts is not None and log.has_dates and are_scheduled(times, firsts, calendar):
        punctual = on_time(times, firsts)
        if profile := _profile(punctual, calendar, None):
            return Arrivals(profile, np.ones(len(times), np.int64))
    firsts = np.arange(len(times)) if firsts is None else firsts
    return Arrivals(_timing(times[firsts], calendar, log.has_dates), np.diff(firsts, append=len(times)))


def _at_moments(times: Floats, moments: Calendar) -> Arrivals | None:
    """A group at each of a few fixed times. If sizes depend on the time or the date, rates in those quarter hours."""
    numbers = (moments.working(times + INSTANT) // SLOT).astype(np.int64)
    sizes = np.bincount(numbers - numbers[0])
    slots = slot_of(moments.clock(SLOT * (numbers[0] + 0.5 + np.arange(len(sizes))), "right"))
    groups = [sizes[at] for at in members_by_key(slots).values()]
    is_varied = sizes[1:].std() > 0 and sizes[:-1].std() > 0
    by_time = is_varied and len(groups) > 1 and stats.kruskal(*groups).pvalue < _BY_CHANCE
    if not (by_time or (is_varied and stats.pearsonr(sizes[1:], sizes[:-1]).pvalue < _BY_CHANCE)):
        return Arrivals(Gaps(moments, np.full(len(sizes), float(SLOT)), None), sizes)
    quarters = moments.is_open.reshape(-1, _QUARTER_HOUR).any(axis=1).repeat(_QUARTER_HOUR)
    profile = _profile(times, Calendar(quarters.tobytes(), moments.holidays), None)
    return profile and Arrivals(profile, np.ones(len(times), np.int64))


def _hours(times: Floats, common: Calendar) -> Calendar:
    """Arrivals keep the `common` hours, if they fill them."""
    if (calendar := Calendar(find_calendar(times).slots)) == ALWAYS:
        return calendar
    unused = (common.is_open & ~calendar.is_open).sum() / calendar.is_open.sum()
    if common.contains(times).all() and unused * len(times) < 3:
        return Calendar(common.slots, common.holidays)
    return Calendar(calendar.slots, common.holidays_without(times))


def _timing(times: Floats, calendar: Calendar, has_dates: bool) -> Gaps | Profile:
    working = calendar.working(times)
    gaps = np.maximum(np.diff(working), 0)
    if len(gaps) < 5 * _RUN or not gaps.any():
        return Gaps(calendar, gaps, None)
    spread = float((working[_RUN:] - working[:-_RUN]).var() / _RUN / gaps.mean() ** 2)
    if spread < _REGULAR:
        is_correlated = 0.01 < spread < 0.7 * gaps.var() / gaps.mean() ** 2
        return Gaps(calendar, gaps, 1 / spread if is_correlated else None)
    return (has_dates and _profile(times, calendar, float(gaps.var() / gaps.mean() ** 2))) or Gaps(calendar, gaps, None)


def _profile(times: Floats, calendar: Calendar, dispersion: float | None) -> Profile | None:
    """None if the rate is steady and gaps would do. `dispersion` is their squared coefficient of variation.

    Without it the cases come at set times, and the rates follow those to a quarter of an hour.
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
    by_quarter = _by_quarter(times, slots * covered) if dispersion is None else np.ones(1)
    slots *= np.resize(by_quarter.repeat(_QUARTER_HOUR), len(slots))
    slots *= len(times) / (slots * covered).sum() * SLOT / HOUR
    is_even = dispersion is not None and np.ptp(factors) == 0
    demand = find_demand(times, slots, calendar.holidays, max(dispersion or 1, 1) if is_even else 1)
    if is_even and demand is None:
        return None
    changes = np.flatnonzero(np.diff(slots) if np.ptp(by_quarter) else np.diff(calendar.is_open)) + 1
    size = next((size for size in (12, 6) if not (changes % size).any()), _QUARTER_HOUR)
    periods = slots.reshape(-1, size).sum(axis=1).reshape(7, -1)
    hours = Calendar((periods > 0).repeat(size).tobytes(), calendar.holidays) if calendar.holidays else ALWAYS
    if (periods == periods[0]).all():
        return Profile(times[0] // DAY * DAY, size * SLOT, periods[0], hours, demand)
    return Profile(times[0] // WEEK * WEEK, size * SLOT, periods.ravel(), hours, demand)


def _by_quarter(times: Floats, usual: Floats) -> Floats:
    """A factor for each quarter hour of the day, on arrivals that are in proportion to `usual` in each slot."""
    expected = usual.reshape(7, -1, _QUARTER_HOUR).sum(axis=(0, 2)) * len(times) / usual.sum()
    return _factors(np.bincount(slot_of(times) // _QUARTER_HOUR % len(expected), minlength=len(expected)), expected)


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
    signal = expected * rate_variance(counts, expected, _UNEVEN)
    return np.asarray(1 + signal / (signal + 1) * (counts / np.maximum(expected, 1e-9) - 1))
