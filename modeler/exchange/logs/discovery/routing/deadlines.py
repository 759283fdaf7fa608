"""Finds deadlines and reminders: steps that come a fixed time after an earlier one, unless the case is far enough."""

from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.discovery.arrays import evenly, highest_before, percentile, run_starts, share
from modeler.exchange.logs.discovery.calendars import ALWAYS, INSTANT, SLOTS_PER_DAY, Calendar
from modeler.exchange.logs.discovery.conditions.attributes import Attributes
from modeler.exchange.logs.discovery.routing.parallel import find_parallel_sections
from modeler.exchange.logs.discovery.routing.punctuality import FEWEST, Anchor, Timing, find_timings, is_on_time
from modeler.exchange.logs.log import Flags, Floats, Indexes, Log

_WEEKDAYS = Calendar(bytes([1]) * 5 * SLOTS_PER_DAY + bytes(2 * SLOTS_PER_DAY))
_MOST_SAMPLED, _MOST_TRIED, _MOST_ATTRIBUTES, _FEWEST_REPEATS = 500, 3, 8, 4
_MOST_EXPIRED, _STRAY, _BRIEF = 0.9, 0.05, 0.01
_FEW_GO_ON, _MOST_GO_ON = 0.1, 0.7
"""The shares of late cases that go on with the timed work: at most after a deadline, and at least after a reminder."""


class Repeats(NamedTuple):
    """How a reminder comes again."""

    seconds: Floats
    most: int | None


class Deadline(NamedTuple):
    """A time limit on part of the process. Activities are given by their indexes in the log."""

    after: Anchor
    step: int
    """The activity that cases come to when it runs out."""
    calendar: Calendar
    """The time that counts."""
    seconds: Floats
    rows: Indexes
    """The events of `step` that it caused, which came after `seconds`."""
    attribute: str | None
    """The heading of the attribute that its length depends on."""
    kinds: Indexes
    """For each of `rows`: its category of that attribute."""
    interrupts: bool
    """False for a reminder, after which the case goes on as before."""
    until_end: frozenset[int]
    """The activities during which it can still run out."""
    until_start: frozenset[int]
    """The activities at whose start it has been met."""
    repeats: Repeats | None

    @property
    def timed(self) -> frozenset[int]:
        return self.until_end | self.until_start

    def ran_out(self, log: Log) -> Floats:
        """For each case: when it ran out, or NaN."""
        times = np.full(len(log.firsts), np.nan)
        times[log.case[self.rows]] = log.due[self.rows]
        return times

    def broke_off(self, log: Log) -> Flags:
        """For each piece of work: whether it ended as the deadline ran out."""
        ran_out = self.ran_out(log)[log.case]
        return np.asarray((log.start < ran_out - INSTANT) & (np.abs(log.end - ran_out) <= INSTANT))


def find_deadlines(log: Log, office: Calendar) -> list[Deadline]:
    """`office` is when the staff are at work. Those that run from a reminder are left to be found once it is gone."""
    calendars = list(dict.fromkeys((ALWAYS, office, _WEEKDAYS) if log.has_dates else (ALWAYS,)))
    attributes = [each for each in Attributes(log).all if each.categories][:_MOST_ATTRIBUTES]
    counts, candidates = np.bincount(log.activity, minlength=len(log.activity_names)), []
    parallel = find_parallel_sections(log.case, log.activity, log.due, log.end, log.activity_names)
    branches = [frozenset(branch.activities) for section in parallel for branch in section if not branch.is_multiple]
    sections = [frozenset(each for branch in section for each in branch.activities) for section in parallel]
    for step in np.flatnonzero(counts >= FEWEST).tolist():
        rows = np.flatnonzero((log.activity == step) & ~log.aborted)
        rows = rows[run_starts(log.case[rows])]
        if FEWEST <= len(rows) <= _MOST_EXPIRED * len(log.firsts) and not _is_usual_in_branch(log, rows, branches):
            joins = [each for each in sections if step not in each]
            timings = find_timings(log, rows[evenly(len(rows), _MOST_SAMPLED)], joins, calendars, attributes)
            timings = [
                each
                for each in timings
                if not each.after or len(rows) <= _MOST_EXPIRED * counts[list(each.after)].max()
            ]
            candidates += [(step, rows, timings[:_MOST_TRIED])] * bool(timings)
    found: list[Deadline] = []
    for step, rows, timings in sorted(candidates, key=lambda each: len(each[1])):  # Later ones come to fewer cases.
        tests = (_DeadlineTest(log, timing, step, rows, branches) for timing in timings)
        tried = (test.deadline([each.step for each in found]) for test in tests)
        found += [deadline] if (deadline := next(filter(None, tried), None)) else []
    reminders = {each.step for each in found if not each.interrupts}
    return [each for each in reversed(found) if reminders.isdisjoint(each.after)]


def _is_usual_in_branch(log: Log, rows: Indexes, branches: list[frozenset[int]]) -> bool:
    """Whether these events of one step come after nearly all work at an earlier step of their parallel branch."""
    step, places = log.activity[rows[0]], np.full(len(log.firsts), -1)
    places[log.case[rows]] = rows
    earlier = (each for branch in branches if step in branch for each in branch if each != step)
    work = (np.flatnonzero((log.activity == each) & (log.end > log.start)) for each in earlier)
    return any(share(places[log.case[each]] > each) > _MOST_EXPIRED for each in work)


class _DeadlineTest:
    """Tests whether a step's timing is that of a deadline. Its arrays have an entry for each piece of work."""

    def __init__(self, log: Log, timing: Timing, step: int, rows: Indexes, branches: list[frozenset[int]]) -> None:
        self.log, self.timing, self.step = log, timing, step
        self.places = np.arange(len(log))
        is_arrival, is_first = not timing.after, self.places == log.firsts[log.case]
        self.is_anchor = is_first if is_arrival else np.isin(log.activity, list(timing.after))
        self.anchor = np.maximum.accumulate(np.where(self.is_anchor, self.places, -1))
        """The latest row at which the time began to count."""
        self.is_timed = (self.anchor >= log.firsts[log.case]) & (~self.is_anchor | is_arrival)
        if branch := next((each for each in branches if timing.after and timing.after <= each), None):
            self.is_timed &= np.isin(log.activity, [*branch, step])  # Other branches go on regardless.
        ends = np.where(self.is_anchor, log.end, log.start.min())
        latest_end = np.maximum(highest_before(log.case, ends), ends)
        self.began = log.arrivals[log.case] if is_arrival else latest_end
        start, end = (timing.calendar.working(each) - timing.counted_from(self.began) for each in (log.start, log.end))
        rows = rows[self.is_timed[rows]]
        usual = timing.usual_times(log.case[rows], start[rows])[timing.kinds(log.case)]
        self.start, self.end = start / usual, end / usual
        """This and `end` are shares of the time that the case had, or NaN if that is not known."""
        self.rows = rows[is_on_time(self.start[rows])]
        self.limit = (1 + _BRIEF) * percentile(self.start[self.rows], 99)
        expiry = np.full(len(log), len(log))
        expiry[self.anchor[self.rows]] = self.rows
        self.expiry = np.where(self.is_timed, expiry[self.anchor], len(log))
        """The row at which the time ran out, or else the log's length."""

    def deadline(self, later: list[int]) -> Deadline | None:
        """`later` has the steps of other deadlines, which cases may come to after a reminder."""
        log, rows, timing, has_expired = self.log, self.rows, self.timing, self.expiry < len(self.log)
        calendar = timing.calendar
        if len(rows) < FEWEST:
            return None
        inside = np.unique(log.activity[has_expired & (self.places < self.expiry)])
        is_beyond = self.is_timed & ~np.isin(log.activity, inside)
        # The work that cases which were in time reached while the time ran.
        is_reached = self.is_timed & ~has_expired & (highest_before(self.anchor, is_beyond.astype(float)) < 1)
        reached, late_starts, late_ends = (
            np.bincount(log.activity[is_reached & flags], minlength=len(log.activity_names))
            for flags in (is_reached, self.start > self.limit, self.end > self.limit)
        )
        is_met_in_time = (reached > 0) & (late_starts <= _STRAY * len(rows))
        is_met_in_time[inside], is_met_in_time[self.step] = True, False
        is_timed_work = is_met_in_time[log.activity]
        is_going_on = has_expired & (is_timed_work | np.isin(log.activity, later))
        goes_on = len(np.unique(self.anchor[is_going_on & (self.end > self.limit)])) / len(rows)
        is_brief = np.median((self.end - self.start)[rows]) <= _BRIEF * self.limit
        interrupts, reminds = goes_on <= _FEW_GO_ON, goes_on >= _MOST_GO_ON and is_brief
        if late_starts[inside].sum() > 2 * _STRAY * len(rows) or not (interrupts or reminds):
            return None
        if not (timing.cuts_across or (is_brief and self._is_race(is_reached & is_timed_work, interrupts))):
            return None
        timed = frozenset(np.flatnonzero(is_met_in_time).tolist()) - timing.after
        until_start = frozenset(each for each in timed if each not in inside and late_ends[each] > late_starts[each])
        seconds = calendar.working(log.due[rows]) - calendar.working(self.began[rows])
        heading, kinds = timing.attribute.heading if timing.attribute else None, timing.kinds(log.case[rows])
        until_end, repeats = timed - until_start, None if interrupts else self._repeats()
        return Deadline(
            timing.after,
            self.step,
            calendar,
            seconds,
            rows,
            heading,
            kinds,
            interrupts,
            until_end,
            until_start,
            repeats,
        )

    def _repeats(self) -> Repeats | None:
        """They are limited if several more would be expected, at the rate at which they had dwindled."""
        rows = np.flatnonzero((self.log.activity == self.step) & (self.expiry <= self.places))
        is_first = run_starts(self.anchor[rows])
        gaps = np.diff(self.timing.calendar.working(self.log.due[rows]))[~is_first[1:]]
        if (gaps > INSTANT).sum() < _FEWEST_REPEATS:
            return None
        counts = np.diff(np.flatnonzero(is_first), append=len(rows))
        before_last, last = ((counts >= counts.max() - back).sum() for back in (1, 0))
        return Repeats(
            gaps[gaps > INSTANT], int(counts.max()) - 1 if last**2 / before_last >= _FEWEST_REPEATS else None
        )

    def _is_race(self, is_in_time: Flags, interrupts: bool) -> bool:
        """Whether other cases only just made it. A time that ends most cases is a plain delay, as for notice."""
        only_just = is_in_time & (self.start > self.limit / 2) & (self.start < (1 - _STRAY) * self.limit)
        is_usual_end = interrupts and len(self.rows) > self.is_anchor.sum() / max(len(self.timing.after), 1) / 2
        return only_just.sum() >= max(3, _STRAY * len(self.rows)) and not is_usual_end
