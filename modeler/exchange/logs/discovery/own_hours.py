"""Finds the hours of single members of a pool, such as part-timers, where they are fewer than the pool's."""

from dataclasses import replace

import numpy as np

from modeler.exchange.logs.discovery.arrays import members_by_key
from modeler.exchange.logs.discovery.calendars import INSTANT, SLOTS_PER_WEEK, WEEK, Calendar, slot_of
from modeler.exchange.logs.discovery.jobs import Jobs
from modeler.exchange.logs.discovery.shifts import calendar_of_work
from modeler.exchange.logs.log import Floats, Indexes

_FEWEST, _FEWEST_WEEKS, _MOST_MEMBERS = 100, 3, 100
_FAIR_SHARE, _MOST_HOURS = 0.5, 0.95


def find_own_hours(start: Floats, end: Floats, person: Indexes, calendar: Calendar) -> dict[int, Calendar]:
    """The calendars of those who take a fair share of a pool's work in some of its hours, and none in the others.

    Someone who only helps out when it is busy does not.
    """
    found, slots = {}, slot_of(start)
    members = members_by_key(person)
    for member, at in members.items() if 1 < len(members) <= _MOST_MEMBERS else ():
        if len(at) < _FEWEST or np.ptp(start[at]) < _FEWEST_WEEKS * WEEK:
            continue
        own = calendar_of_work(start[at], end[at], np.zeros(len(at), bool))
        is_open = own.is_open & calendar.is_open
        meanwhile = is_open[slots] & (start >= start[at].min()) & (start <= start[at].max())
        is_fair = len(at) >= _FAIR_SHARE * meanwhile.sum() / max(len(np.unique(person[meanwhile])), 1)
        if is_fair and 0 < is_open.sum() <= _MOST_HOURS * calendar.is_open.sum():
            found[member] = replace(calendar, slots=is_open.tobytes())
    return found


def left_for_later(own: dict[int, Calendar], start: Floats, end: Floats, person: Indexes, calendar: Calendar) -> Floats:
    """For work that lay with a member who was off while the pool was open: the seconds outside that member's hours."""
    seconds = np.zeros(len(start))
    for member, hours in own.items():
        at = np.flatnonzero(person == member)
        closed = hours.closed_between(start[at], end[at])
        is_left = hours.contains(end[at] - INSTANT) & (closed > calendar.closed_between(start[at], end[at]) + INSTANT)
        seconds[at] = closed * is_left
    return seconds


def on_duty(own: dict[int, Calendar], jobs: Jobs) -> Indexes:
    """For each slot of the week: how many members work then, each counted for the share of the weeks that they did."""
    weeks, units = (jobs.clock_start // WEEK).astype(np.int64), np.zeros(SLOTS_PER_WEEK)
    for member, at in members_by_key(jobs.person).items():
        units += own.get(member, jobs.calendar).is_open * len(np.unique(weeks[at])) / len(np.unique(weeks))
    return np.maximum(units.round().astype(np.int64), 1)
