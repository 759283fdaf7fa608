"""Finds the hours of the week in which things happen. Times are seconds from a Monday at 00:00."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from modeler.exchange.logs.discovery.arrays import percentile, run_starts, share
from modeler.exchange.logs.log import Flags, Floats, Indexes

SLOT, HOUR, DAY, WEEK = 300, 3600, 86400, 7 * 86400
SLOTS_PER_HOUR, SLOTS_PER_DAY, SLOTS_PER_WEEK = HOUR // SLOT, DAY // SLOT, WEEK // SLOT
INSTANT = 0.001

_STRAY = 30
"""A stretch is closed although things happen in it, if they are this many times rarer than in open hours."""
_MISSING_IN_HOURS, _MISSING_IN_DAY, _MISSING_ON_WEEKEND = 10, 6, 3
"""How many events must be missing from some hours, a weekday, and a Saturday or Sunday for it to count as closed."""
_FEWEST_REPEATS = 3
_MOST_HOLIDAYS = 0.15


@dataclass(frozen=True)
class Calendar:
    """Weekly opening hours, in slots of five minutes from Monday 00:00, and whole days that are closed besides."""

    slots: bytes = bytes([1]) * SLOTS_PER_WEEK
    holidays: tuple[int, ...] = ()
    includes_ends: bool = False
    """Whether work can still start at the very moment of closing."""

    @cached_property
    def is_open(self) -> Flags:
        return np.frombuffer(self.slots, bool)

    def contains(self, times: Floats) -> Flags:
        is_open = self.is_open[slot_of(times)]
        if self.includes_ends:
            is_open |= self.is_open[slot_of(times - INSTANT)]
        return is_open & ~np.isin(_whole(times, DAY), self.holidays) if self.holidays else is_open

    def working(self, times: Floats) -> Floats:
        """The open seconds from time 0 to each time."""
        if self == ALWAYS:
            return times
        seconds = self._without_holidays(times)
        if self.holidays:
            edges, lost = self._holiday_seconds
            seconds = seconds - np.interp(seconds, edges.ravel(), lost.ravel())
        return seconds

    def clock(self, working: Floats, side: Literal["left", "right"]) -> Floats:
        """The earliest or the latest time up to which there are so many open seconds."""
        if self == ALWAYS:
            return working
        if self.holidays:
            edges, lost = self._holiday_seconds
            working = working + np.append(0, lost[:, 1])[np.searchsorted((edges - lost)[:, 0], working, side)]
        opens = np.flatnonzero(self.is_open)
        whole = (np.ceil(working / SLOT) - 1 if side == "left" else working // SLOT).astype(np.int64)
        weeks, slot = np.divmod(whole, len(opens))
        return np.asarray(weeks * WEEK + (opens[slot] - whole) * SLOT + working)

    def next_open(self, times: Floats) -> Floats:
        return self.clock(self.working(times), "right")

    def holidays_without(self, times: Floats) -> tuple[int, ...]:
        """Those of its holidays on which none of the times falls."""
        return tuple(np.setdiff1d(self.holidays, times // DAY).astype(int).tolist())

    def last_open(self, times: Floats) -> Floats:
        return self.clock(self.working(times), "left")

    def openings(self, first: float, last: float) -> Floats:
        """The times at which it opens, in the weeks from that of `first` to that of `last`."""
        slots = np.flatnonzero(self.is_open & ~np.roll(self.is_open, 1))
        times = np.add.outer(WEEK * np.arange(first // WEEK, last // WEEK + 1), SLOT * slots).ravel()
        return np.asarray(times[self.contains(times)])

    @cached_property
    def _holiday_seconds(self) -> tuple[Floats, Floats]:
        """At the start and the end of each holiday: the weekly open seconds so far, and those lost to holidays."""
        edges = self._without_holidays(DAY * np.add.outer(self.holidays, (0.0, 1.0)))
        lengths = edges[:, 1] - edges[:, 0]
        return edges, np.stack((lengths.cumsum() - lengths, lengths.cumsum()), axis=1)

    def closed_between(self, starts: Floats, ends: Floats) -> Floats:
        return np.round(ends - starts - (self.working(ends) - self.working(starts)), 3)

    def _without_holidays(self, times: Floats) -> Floats:
        so_far, whole = SLOT * np.append(0, self.is_open.cumsum()), _whole(times, SLOT)
        weeks = whole // SLOTS_PER_WEEK
        slots = whole - weeks * SLOTS_PER_WEEK
        return np.asarray(weeks * so_far[-1] + so_far[slots] + (times - whole * SLOT) * self.is_open[slots])


ALWAYS = Calendar()


def slot_of(times: Floats) -> Indexes:
    return _whole(times, SLOT) % SLOTS_PER_WEEK


def _whole(times: Floats, seconds: int) -> Indexes:
    """`times // seconds`, which numpy takes far longer over."""
    return np.floor(times / seconds).astype(np.int64)


def times_covered(first: float, last: float) -> Floats:
    """How often each slot of the week lies between two times."""
    begin, end = int(first // SLOT), int(last // SLOT) + 1
    weeks, rest = divmod(end - begin, SLOTS_PER_WEEK)
    return np.asarray(weeks + np.roll(np.arange(SLOTS_PER_WEEK) < rest, begin % SLOTS_PER_WEEK), float)


def find_calendar(times: Floats) -> Calendar:
    """The hours outside which there are too few of the times for that to be chance.

    The hours that all days share are found first, as they have the most evidence, and then each weekday's exceptions.
    """
    if not len(times):
        return ALWAYS
    used = np.unique(_before_closing(times) // SLOT) * SLOT
    counts = np.bincount(slot_of(used), minlength=SLOTS_PER_WEEK).reshape(7, -1).astype(float)
    covered = times_covered(used[0], used[-1]).reshape(7, -1)
    is_open = np.tile(_daily_hours(counts.sum(axis=0), covered.sum(axis=0)), (7, 1))
    rate = counts[is_open].sum() / covered[is_open].sum()
    for day, hours in enumerate(is_open):
        missing = rate * covered[day, hours].sum() - _STRAY / 2 * counts[day, hours].sum()
        if missing >= (_MISSING_ON_WEEKEND if day >= 5 else _MISSING_IN_DAY):
            hours[:] = False
    if not is_open.any():
        return ALWAYS
    rate = counts[is_open].sum() / max(covered[is_open].sum(), 1)
    for day, hours in enumerate(is_open):
        if hours.any() and covered[day, hours].min() >= _FEWEST_REPEATS:
            shortest = max(2 * SLOTS_PER_HOUR, _beyond_rhythm(counts[day]))
            stretches = _stretches(hours * (rate * covered[day] - _STRAY * counts[day]), 2 * _MISSING_IN_HOURS)
            hours &= _outside([(a, b) for a, b in stretches if b - a >= shortest], counts[day], hours)
            run = run_starts(hours.astype(np.int64)).cumsum()
            hours &= ((np.bincount(run, counts[day]) > 0) | (np.bincount(run) > SLOTS_PER_HOUR))[run]
    return Calendar(is_open.tobytes()) if counts[is_open].any() else ALWAYS


def _before_closing(times: Floats) -> Floats:
    """The times, with those that were just rounded up to the first moment of an empty slot put before it."""
    slots, is_round = slot_of(times) % SLOTS_PER_DAY, times.round(3) % SLOT == 0
    within = np.bincount(slots[~is_round], minlength=SLOTS_PER_DAY)
    is_closing = (np.roll(within, 1) >= _MISSING_IN_HOURS) & (within == 0)
    return np.where(is_round & is_closing[slots], times - 1, times)


def with_holidays(calendar: Calendar, times: Floats) -> Calendar:
    """Closes the few dates without any of the times, where that weekday otherwise has many."""
    days, counts = np.unique(times // DAY, return_counts=True)
    if calendar == ALWAYS or days[-1] - days[0] > 20 * len(days):
        return calendar
    usual = np.array([percentile(counts[days % 7 == day], 10) for day in range(7)])
    usual *= calendar.is_open.reshape(7, -1).any(axis=1)
    busy = np.arange(int(days[0]), int(days[-1]))
    busy = busy[usual[busy % 7] >= _MISSING_IN_HOURS]
    is_empty = ~np.isin(busy, days)
    return replace(calendar, holidays=tuple(busy[is_empty].tolist())) if share(is_empty) <= _MOST_HOLIDAYS else calendar


def _daily_hours(counts: Floats, covered: Floats) -> Flags:
    is_open, busiest = np.ones(SLOTS_PER_DAY, bool), int(counts.argmax())
    shortest = max(SLOTS_PER_HOUR // 2, _beyond_rhythm(counts))
    if np.median(covered) < _FEWEST_REPEATS:
        shortest = max(shortest, 6 * SLOTS_PER_HOUR)
    for _ in range(2):  # The first pass takes the rate of the whole day, and the second that of the open hours.
        scores = counts[is_open].sum() / covered[is_open].sum() * covered - _STRAY * counts
        scores[busiest] = -_STRAY * counts.sum()
        stretches = _stretches(np.roll(scores, -busiest), _MISSING_IN_HOURS)
        closed = [(a + busiest, b + busiest) for a, b in stretches if b - a >= shortest]
        closed = [stretch for stretch in closed if not _is_lull(counts, *stretch)]
        is_open = _outside(closed, counts, np.ones(SLOTS_PER_DAY, bool))
    return is_open


def _is_lull(counts: Floats, begin: int, end: int) -> bool:
    """Whether a short empty stretch of the day is no more than chance, given how little happens on one side of it."""
    before, after = (counts.take(range(at, at + end - begin), mode="wrap").sum() for at in (2 * begin - end, end))
    return bool(end - begin < 2 * SLOTS_PER_HOUR and min(before, after) < _MISSING_IN_HOURS)


def _beyond_rhythm(counts: Floats) -> int:
    """A length in slots that the gaps between things that come at regular times do not reach."""
    used = np.flatnonzero(counts)
    return int(2.5 * np.median(np.diff(used, append=used[0] + len(counts)))) if len(used) else 0


def _stretches(scores: Floats, least: float, offset: int = 0) -> Iterator[tuple[int, int]]:
    """The stretches whose scores add up to at least so much, as (first, past the last), the highest first."""
    sums = np.append(0, scores.cumsum())
    gains = sums - np.minimum.accumulate(sums)
    if gains[end := int(gains.argmax())] >= least:
        begin = end - int(sums[end::-1].argmin())
        yield offset + begin, offset + end
        yield from _stretches(scores[:begin], least, offset)
        yield from _stretches(scores[end:], least, offset + end)


def _outside(closed: list[tuple[int, int]], counts: Floats, hours: Flags) -> Flags:
    """The slots of a day outside the closed stretches.

    Those shrink to round times, by no more than the longest gap that the open hours have anyway.
    """
    is_closed = ~hours
    for begin, end in closed:
        is_closed[np.arange(begin, end) % SLOTS_PER_DAY] = True
    used = np.flatnonzero((counts > 0) | is_closed)
    slack = max(int(np.diff(used).max(initial=1)) - 1, 1)
    grids = (SLOTS_PER_HOUR, SLOTS_PER_HOUR // 2, SLOTS_PER_HOUR // 4, 1)
    is_open = np.ones(SLOTS_PER_DAY, bool)
    for begin, end in closed:
        later = next(-begin % grid for grid in grids if -begin % grid <= slack)
        earlier = next(end % grid for grid in grids if end % grid <= slack)
        is_open[np.arange(begin + later, end - earlier) % SLOTS_PER_DAY] = False
    return is_open
