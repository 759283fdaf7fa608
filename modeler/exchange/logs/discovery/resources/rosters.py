"""Finds when the single members of a pool are on duty: their own hours, their days off, and turnover."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key, run_starts, under_way
from modeler.exchange.logs.discovery.calendars import (
    DAY,
    INSTANT,
    SLOT,
    SLOTS_PER_WEEK,
    WEEK,
    Calendar,
    slot_of,
)
from modeler.exchange.logs.discovery.resources.shifts import calendar_of_work
from modeler.exchange.logs.log import Flags, Floats, Indexes

_FEWEST, _FEWEST_WEEKS, _MOST_MEMBERS = 100, 3, 100
_FAIR_SHARE, _MOST_HOURS = 0.5, 0.95
_FEWEST_SPELLS, _FEW_SPELLS = 3, 8
_MISSED = 7
"""A member is off for a time in which they would have started this much work."""
_SELDOM_TOGETHER, _SMALL_TEAM, _LONGER_THAN_LEAVE = 0.6, 15, 21


class Leave(NamedTuple):
    """Whole days for which members are away."""

    seconds: Floats
    """The length of each spell, by the clock."""
    share: float
    """Of the members' days."""
    is_staggered: bool
    """Whether members are away together less than by chance."""


class Vacancies(NamedTuple):
    """How many members had yet to join or had left."""

    counts: Indexes
    days: Indexes
    """The dates on which each count but the first begins."""


@dataclass(frozen=True)
class Roster:
    """Who is on duty when."""

    hours: dict[int, Calendar]
    """Of the members who have fewer than the pool."""
    units: Indexes
    """For each slot of the week: the members who work then, if none is away."""
    away: Floats
    """A row for each day that a member missed or was not employed, with the start and the end of their hours."""
    leave: Leave | None
    vacancies: Vacancies | None

    def on_duty(self, times: Floats) -> Indexes:
        return self.units[slot_of(times)] - under_way(self.away[:, 0], self.away[:, 1], times)

    def days_off(self, member: int, calendar: Calendar) -> Floats:
        """As `away`, for one member's leave. `calendar` is the pool's."""
        hours = self.hours.get(member, calendar)
        return _hours_on(hours, np.setdiff1d(hours.holidays, calendar.holidays).astype(np.int64))

    def left_for_later(self, start: Floats, end: Floats, person: Indexes, calendar: Calendar) -> Floats:
        """For work that lay with a member who was off while the pool was open: the seconds outside their hours."""
        seconds = np.zeros(len(start))
        for member, hours in self.hours.items():
            at = np.flatnonzero(person == member)
            closed, for_all = (each.closed_between(start[at], end[at]) for each in (hours, calendar))
            seconds[at] = closed * (hours.contains(end[at] - INSTANT) & (closed > for_all + INSTANT))
        return seconds


class _Starts(NamedTuple):
    """Those of a pool's work, in rising order."""

    times: Floats
    slots: Indexes
    dates: Indexes
    person: Indexes

    def only(self, at: Indexes | slice) -> "_Starts":
        return _Starts(self.times[at], self.slots[at], self.dates[at], self.person[at])


def find_roster(start: Floats, end: Floats, person: Indexes, calendar: Calendar) -> Roster | None:
    """None if all members keep the pool's hours, as far as its work shows."""
    members = members_by_key(person)
    if not 1 < len(members) <= _MOST_MEMBERS:
        return None
    hours, units, days_off = {}, np.zeros(SLOTS_PER_WEEK), []
    pool = _Starts(start, slot_of(start), (start // DAY).astype(np.int64), person).only(np.argsort(start))
    all_dates, vacant = np.unique(pool.dates), []
    for member, at in members.items():
        own, (first, last) = calendar, pool.times.searchsorted((start[at].min(), start[at].max()))
        weight = min(1, (np.ptp(start[at]) + WEEK) / (np.ptp(start) + DAY))
        if len(at) >= _FEWEST and np.ptp(start[at]) >= _FEWEST_WEEKS * WEEK:
            meanwhile = pool.only(slice(first, last + 1))
            own = _own_hours(start[at], end[at], meanwhile, calendar)
            dates, is_off = _days_off(start[at], end[at], meanwhile.dates[own.is_open[meanwhile.slots]])
            days_off.append((own, dates, is_off))
            if (fewer := replace(own, holidays=(*own.holidays, *dates[is_off].tolist()))) != calendar:
                hours[member] = replace(fewer, holidays=tuple(sorted(set(fewer.holidays))))
            if own == calendar and len(members) <= _SMALL_TEAM:
                outside = (all_dates[all_dates < dates[0]], all_dates[all_dates > dates[-1]])
                vacant += [each for each in outside if len(each) and np.ptp(each) >= _LONGER_THAN_LEAVE]
                weight = 1
        units += own.is_open * weight
    away = [*(_hours_on(own, dates[off]) for own, dates, off in days_off), *(_hours_on(calendar, x) for x in vacant)]
    if not (hours or vacant):
        return None
    leave = _leave([(dates, is_off) for _, dates, is_off in days_off])
    is_full_time = all(own == calendar for own, _, is_off in days_off if is_off.any())
    if leave and len(leave.seconds) <= _FEW_SPELLS and is_full_time and any(all_dates[-1] in each for each in vacant):
        # Leave at other dates would fall into a vacancy, which a team avoids.
        vacant, leave = [*vacant, *(dates[is_off] for _, dates, is_off in days_off)], None
    counts = np.maximum(units.round().astype(np.int64), 1)
    return Roster(hours, counts, np.concatenate(away), leave, _vacancies(vacant, all_dates) if vacant else None)


def _vacancies(vacant: list[Indexes], dates: Indexes) -> Vacancies:
    counts = np.sum([np.isin(dates, each) for each in vacant], axis=0)
    firsts = np.flatnonzero(run_starts(counts))
    return Vacancies(counts[firsts], dates[firsts[1:]])


def _own_hours(start: Floats, end: Floats, pool: _Starts, calendar: Calendar) -> Calendar:
    """The pool's hours without the stretches in which a member misses much work.

    Someone who only helps out when it is busy, and so takes no fair share at other times, keeps the pool's.
    """
    slots = pool.slots
    is_off = calendar.is_open & ~calendar_of_work(start, end, np.zeros(len(start), bool)).is_open
    meanwhile = ~is_off[slots]
    share = len(start) / max(meanwhile.sum(), 1)
    stretch = run_starts(is_off.astype(np.int64)).cumsum()
    stretch[(stretch == stretch[-1]) & is_off[0] & is_off[-1]] = stretch[0]  # Sunday runs on into Monday.
    is_off &= share * np.bincount(stretch[slots], minlength=stretch.max() + 1)[stretch] >= _MISSED
    is_open = calendar.is_open & ~is_off
    is_fair = share * np.count_nonzero(np.bincount(pool.person[meanwhile])) >= _FAIR_SHARE
    is_fewer = 0 < is_open.sum() <= _MOST_HOURS * calendar.is_open.sum()
    return replace(calendar, slots=is_open.tobytes()) if is_fair and is_fewer else calendar


def _days_off(start: Floats, end: Floats, pool_dates: Indexes) -> tuple[Indexes, Flags]:
    """The dates on which the pool worked in a member's hours, and those in spells in which the member missed much."""
    firsts = np.flatnonzero(run_starts(pool_dates))
    dates, counts = pool_dates[firsts], np.diff(firsts, append=len(pool_dates))
    is_off = ~np.isin(dates, np.append(start, end) // DAY)
    spell = run_starts(is_off.astype(np.int64)).cumsum()
    share = len(start) / max(counts[~is_off].sum(), 1)
    return dates, is_off & (share * np.bincount(spell, counts)[spell] >= _MISSED)


def _hours_on(calendar: Calendar, dates: Indexes) -> Floats:
    is_open = calendar.is_open.reshape(7, -1)[dates % 7]
    slots = np.column_stack((is_open.argmax(axis=1), is_open.shape[1] - is_open[:, ::-1].argmax(axis=1)))
    return np.asarray(dates[:, None] * DAY + slots * SLOT, float)


def _leave(members: list[tuple[Indexes, Flags]]) -> Leave | None:
    """A spell lasts until the member's next working day, so that weekends count in the same share as other days."""
    spells = [np.zeros(0)]
    for dates, is_off in members:
        firsts = np.flatnonzero(run_starts(is_off.astype(np.int64)))
        spells.append(np.diff(dates[firsts], append=dates[-1:] + 1)[is_off[firsts]] * float(DAY))
    if len(seconds := np.concatenate(spells)) < _FEWEST_SPELLS:
        return None
    dates, is_off = (np.concatenate(each) for each in zip(*members, strict=True))
    together = np.bincount(dates - dates.min(), is_off)[dates[is_off] - dates.min()] - 1
    by_chance = (len(members) - 1) * is_off.mean()
    return Leave(seconds, float(is_off.mean()), bool(together.mean() < _SELDOM_TOGETHER * by_chance))
