"""Finds how cases arrive: in which hours, and whether by gaps or at rates that change with the hour."""

from typing import NamedTuple

import numpy as np
from scipy import stats

from modeler.exchange.logs.discovery.arrays import members_by_key, share
from modeler.exchange.logs.discovery.arrivals.groups import are_scheduled, find_groups, on_time
from modeler.exchange.logs.discovery.arrivals.rates import QUARTER_HOUR, Profile, find_profile
from modeler.exchange.logs.discovery.calendars import (
    ALWAYS,
    INSTANT,
    SLOT,
    Calendar,
    find_calendar,
    slot_of,
)
from modeler.exchange.logs.discovery.waits.fixed_times import find_moments
from modeler.exchange.logs.log import Floats, Indexes, Log

_RUN = 8
"""Regularity is judged on the time that this many arrivals take, as queues build up over several."""
_REGULAR = 0.6
_BY_CHANCE = 0.01


class Gaps(NamedTuple):
    """Arrivals one after another, while a calendar is open."""

    calendar: Calendar
    seconds: Floats
    shape: float | None
    """That of a gamma distribution to use instead, if long gaps tend to follow short ones, as with appointments."""


class Arrivals(NamedTuple):
    """When groups of cases arrive, and how many each of the log's had."""

    timing: Gaps | Profile
    sizes: Indexes


def find_arrivals(times: Floats, common: Calendar, log: Log) -> Arrivals:
    """`common` is when the process is at work."""
    times = np.sort(times)
    moments = find_moments(times) if log.has_dates and len(np.unique(times // SLOT)) < len(times) / 2 else None
    if moments and (found := _at_moments(times, Calendar(moments.slots, common.holidays_without(times)), log)):
        return found
    calendar = _hours(times, common) if log.has_dates else ALWAYS
    firsts = find_groups(calendar.working(times), log.resolution) if share(calendar.is_open) > 1 / 24 else None
    if firsts is None:
        firsts = np.arange(len(times))
    elif log.has_dates and are_scheduled(times, firsts, calendar):
        rounds = find_profile(on_time(times, firsts), calendar, None, log.origin)
        return Arrivals(rounds or _timing(times, calendar, log), np.ones(len(times), np.int64))
    return Arrivals(_timing(times[firsts], calendar, log), np.diff(firsts, append=len(times)))


def _at_moments(times: Floats, moments: Calendar, log: Log) -> Arrivals | None:
    """A group at each of a few fixed times. If sizes depend on the time or the date, rates in those quarter hours."""
    numbers = (moments.working(times + INSTANT) // SLOT).astype(np.int64)
    sizes = np.bincount(numbers - numbers[0])
    slots = slot_of(moments.clock(SLOT * (numbers[0] + 0.5 + np.arange(len(sizes))), "right"))
    groups = [sizes[at] for at in members_by_key(slots).values()]
    is_varied = sizes[1:].std() > 0 and sizes[:-1].std() > 0
    by_time = is_varied and len(groups) > 1 and stats.kruskal(*groups).pvalue < _BY_CHANCE
    if not (by_time or (is_varied and stats.pearsonr(sizes[1:], sizes[:-1]).pvalue < _BY_CHANCE)):
        return Arrivals(Gaps(moments, np.full(len(sizes), float(SLOT)), None), sizes)
    quarters = moments.is_open.reshape(-1, QUARTER_HOUR).any(axis=1).repeat(QUARTER_HOUR)
    profile = find_profile(times, Calendar(quarters.tobytes(), moments.holidays), None, log.origin)
    return profile and Arrivals(profile, np.ones(len(times), np.int64))


def _hours(times: Floats, common: Calendar) -> Calendar:
    """Arrivals keep the `common` hours, if they fill them."""
    if (calendar := Calendar(find_calendar(times).slots)) == ALWAYS:
        return calendar
    unused = (common.is_open & ~calendar.is_open).sum() / calendar.is_open.sum()
    if common.contains(times).all() and unused * len(times) < 3:
        return Calendar(common.slots, common.holidays)
    return Calendar(calendar.slots, common.holidays_without(times))


def _timing(times: Floats, calendar: Calendar, log: Log) -> Gaps | Profile:
    working = calendar.working(times)
    gaps = np.maximum(np.diff(working), 0)
    if len(gaps) < 5 * _RUN or not gaps.any():
        return Gaps(calendar, gaps, None)
    spread = float((working[_RUN:] - working[:-_RUN]).var() / _RUN / gaps.mean() ** 2)
    if spread < _REGULAR:
        is_correlated = 0.01 < spread < 0.7 * gaps.var() / gaps.mean() ** 2
        return Gaps(calendar, gaps, 1 / spread if is_correlated else None)
    profile = find_profile(times, calendar, float(gaps.var() / gaps.mean() ** 2), log.origin) if log.has_dates else None
    return profile or Gaps(calendar, gaps, None)
