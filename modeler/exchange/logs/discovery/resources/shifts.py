"""Finds when a pool works, what it does at closing time, and how much of each piece of work was working time."""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import run_starts, share
from modeler.exchange.logs.discovery.calendars import (
    ALWAYS,
    HOUR,
    INSTANT,
    SLOT,
    SLOTS_PER_HOUR,
    Calendar,
    find_calendar,
    slot_of,
)
from modeler.exchange.logs.log import Flags, Floats, Indexes, Log

NIGHT = 4 * HOUR
"""The shortest closed time that is more than a break."""
_HARDLY_ANY, _FEW = 0.003, 0.02


class Hours(NamedTuple):
    """When a pool works, and what it does with work that is left at closing time."""

    calendar: Calendar = ALWAYS
    at_shift_end: Literal["suspend", "finish", "stay"] = "finish"


def calendar_of_work(start: Floats, end: Floats, continues: Flags) -> Calendar:
    """The hours in which work starts, and also ends if it pauses outside them.

    Work that `continues` the work before it may do so after closing.
    """
    calendar = find_calendar(start[~continues])
    if not _pauses(calendar, start, end):
        return calendar
    may_be_closing = (start.round(3) % SLOT == 0) & (end - start > NIGHT)
    may_be_opening = (end.round(3) % SLOT == 0) & (
        (end - start > NIGHT) | ~calendar.contains(end - INSTANT) & calendar.contains(end)
    )
    calendar = find_calendar(np.append(start[~may_be_closing], end[(end > start) & ~may_be_opening] - INSTANT))
    starts = start[may_be_closing]
    return replace(
        calendar, includes_ends=bool((calendar.contains(starts - INSTANT) & ~calendar.contains(starts)).sum() > 2)
    )


def find_hours(log: Log, rows: Indexes, enabled: Floats, start: Floats, common: Calendar) -> Hours:
    """A pool keeps the hours that are `common` to the log, unless it works outside them or leaves work waiting.

    It keeps those of the common holidays on which it starts nothing. `start` is when a unit took up each of `rows`.
    """
    end = log.end[rows]
    closed_days = common.holidays_without(start)
    own = replace(calendar_of_work(start, end, log.continues[rows]), holidays=closed_days)
    common = replace(common, holidays=closed_days)
    until = end if (pauses := _pauses(own, start, end)) else start
    kept_waiting = own.closed_between(enabled, until) > common.closed_between(enabled, until) + INSTANT
    kept_waiting &= own.contains(start)
    paused = pauses and not _pauses(common, start, end)
    works_outside = share(~common.contains(start)) > 0.05 + share(~own.contains(start))
    calendar = own if works_outside or paused or kept_waiting.sum() > max(2, _HARDLY_ANY * len(start)) else common
    if calendar.is_open.all():
        return Hours()
    left_overnight = (calendar.closed_between(enabled, end) >= NIGHT) & calendar.contains(end - INSTANT)
    started_late = ~calendar.contains(start) & (start > enabled)
    if 10 * left_overnight.sum() <= max(started_late.sum(), 0.01 * len(start)):
        calendar = _without_lulls(calendar, enabled, start)
        shorter = _without_overtime(calendar, start, find_calendar(log.arrivals))
        # Where cases stay overnight, nothing says for how long to stay on for work that has yet to come.
        comes_late = share(calendar.contains(enabled) & ~shorter.contains(enabled)) > _HARDLY_ANY
        return Hours(calendar if comes_late and not empties_daily(log, shorter) else shorter, "stay")
    return Hours(calendar, "suspend" if _pauses(calendar, start, end) else "finish")


def empties_daily(log: Log, calendar: Calendar) -> bool:
    """Whether hardly any case is under way through a night of the calendar."""
    return share(calendar.closed_between(log.case_starts, log.case_ends) >= NIGHT) <= _FEW


def _without_lulls(calendar: Calendar, enabled: Floats, start: Floats) -> Calendar:
    """Opens the gaps within a day, if hardly any work waited for one to end."""
    stretch = run_starts(calendar.is_open.astype(np.int64)).cumsum()
    is_gap = (
        ~calendar.is_open & (np.bincount(stretch)[stretch] * SLOT < NIGHT) & (stretch > 1) & (stretch < stretch[-1])
    )
    filled = replace(calendar, slots=(calendar.is_open | is_gap).tobytes())
    waited = calendar.closed_between(enabled, start) - filled.closed_between(enabled, start)
    return calendar if share(calendar.contains(start) & (waited > HOUR / 4)) > _HARDLY_ANY else filled


def _without_overtime(calendar: Calendar, start: Floats, arriving: Calendar) -> Calendar:
    """Closes with the arrivals, if work goes on for less than an hour after them and only dwindles."""
    is_open, counts = calendar.is_open, np.bincount(slot_of(start), minlength=len(calendar.is_open))
    tail = np.zeros(len(is_open), bool)
    for closing in np.flatnonzero(~is_open & np.roll(is_open, 1)).tolist():
        last_hour = closing - np.arange(1, SLOTS_PER_HOUR + 1)
        tail[last_hour[: arriving.is_open[last_hour].argmax()]] = True
    if not (tail := tail & is_open).any():
        return calendar
    dwindles = counts[tail].mean() < counts[is_open & ~tail].mean() / 2
    return replace(calendar, slots=(is_open & ~tail).tobytes()) if dwindles else calendar


def working_seconds(hours: Hours, start: Floats, end: Floats) -> Floats:
    """The length of each piece of work without the closed time in which it was paused."""
    closed = hours.calendar.closed_between(start, end)
    is_paused: Flags = closed > max(NIGHT, 3 * float(np.median(end - start)))
    if hours.at_shift_end == "suspend":
        is_paused |= hours.calendar.contains(end - INSTANT)
    return np.maximum(end - start - closed * is_paused, 0)


def _pauses(calendar: Calendar, start: Floats, end: Floats) -> bool:
    """Whether work that runs into closed time mostly ends in open hours, and not in the closed time."""
    runs_on = calendar.contains(start) & (calendar.closed_between(start, end) > 0)
    return share(calendar.contains(end[runs_on] - INSTANT)) > max(0.6, (1 + share(calendar.is_open)) / 2)
