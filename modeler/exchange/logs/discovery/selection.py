"""Which of a log's activities a model gets, and which cases the log cuts off."""

from dataclasses import replace

import numpy as np
from scipy.special import rel_entr

from modeler.exchange.imported import Remark
from modeler.exchange.logs.discovery.arrays import highest_before, members_by_key
from modeler.exchange.logs.discovery.calendars import Calendar
from modeler.exchange.logs.discovery.routing.broken_off import with_broken_off_work
from modeler.exchange.logs.discovery.routing.deadlines import Deadline, find_deadlines
from modeler.exchange.logs.log import NOBODY, Flags, Floats, Indexes, Log

_MOST_ACTIVITIES, _FEW_ACTIVITIES, _RARE = 60, 12, 0.002
_MOST_LISTED = 20
_FEWEST_CASES = 20
_FAR_COMMONER, _EVIDENCE = 4, 12
"""The second is the logarithm of a likelihood ratio."""


def markers_in(log: Log) -> dict[str, int]:
    """The activities called "start" and "end", where they take no time and each case has them once."""
    named = {name.lower(): number for number, name in enumerate(log.activity_names) if name.lower() in ("start", "end")}
    rows = {name: log.activity == number for name, number in named.items()}
    return {
        name: named[name]
        for name, at in rows.items()
        if at.sum() == len(log.firsts) and (log.end[at] == log.start[at]).all()
    }


def with_modelled_activities(log: Log, office: Calendar) -> tuple[Log, list[Remark]]:
    """Leaves out markers, rare activities and timers other than deadlines, and says which."""
    size, timers = len(log.activity_names), _timers_in(log)
    if timers:
        steps = {each.step for each in find_deadlines(_as_instants(log, timers), office)}
        log, timers = _as_instants(log, timers & steps), timers - steps
    counts = np.bincount(log.activity, minlength=size)
    markers = markers_in(log)
    is_kept, kept, present = np.zeros(size, bool), 0, int(np.count_nonzero(counts))
    left_out: list[tuple[str, str]] = []
    for activity in np.argsort(-counts, kind="stable")[:present].tolist():
        name, count = log.activity_names[activity], int(counts[activity])
        if activity in markers.values() and present > 2:
            left_out.append((name, "it only marks each case's beginning or end."))
        elif activity in timers:
            left_out.append((name, "it runs beside other work, needs nobody and is mostly called off, like a timer."))
        elif kept >= (_FEW_ACTIVITIES if count < _RARE * len(log) else _MOST_ACTIVITIES):
            left_out.append((name, f"it is only {count:,} of {len(log):,} events."))
        else:
            is_kept[activity], kept = True, kept + 1
    if not left_out or not kept:
        return log, []
    remarks = [Remark("Left out", f'Activity "{name}"', why) for name, why in left_out[:_MOST_LISTED]]
    if more := len(left_out[_MOST_LISTED:]):
        text = f"all that are left out are {1 - counts[is_kept].sum() / len(log):.1%} of the events."
        remarks.append(Remark("Left out", f"{more:,} more activities", text))
    return log.only(is_kept[log.activity]), remarks


def without_reminders(log: Log, office: Calendar) -> tuple[Log, list[Deadline]]:
    """The log without the steps of reminders, which are off the cases' way, and its reminders and other deadlines.

    It gains the work that those broke off.
    """
    reminders: list[Deadline] = []
    while True:
        found = find_deadlines(log, office)
        if not (more := [each for each in found if not each.interrupts]):
            whole = with_broken_off_work(log, found, office)
            return whole, reminders + (found if whole is log else find_deadlines(whole, office))
        log, reminders = log.only(~np.isin(log.activity, [each.step for each in more])), reminders + more


def _timers_in(log: Log) -> set[int]:
    """The activities that need nobody, mostly run beside other work, and are mostly called off."""
    overlaps = log.start < highest_before(log.case, log.end)
    counts, aborted, staffed, beside = (
        np.bincount(log.activity, flags)
        for flags in (np.ones(len(log)), log.aborted, log.resource != NOBODY, overlaps | np.roll(overlaps, -1))
    )
    return set(np.flatnonzero((aborted > counts / 2) & (staffed == 0) & (beside > counts / 2)).tolist())


def _as_instants(log: Log, timers: set[int]) -> Log:
    """The log in which these timers have only an event of no length each time that they go off."""
    is_timer = np.isin(log.activity, list(timers))
    start, scheduled = np.where(is_timer, log.end, log.start), np.where(is_timer, np.nan, log.scheduled)
    return replace(log, start=start, scheduled=scheduled).only(~(is_timer & log.aborted))


def unfinished_cases(log: Log) -> Flags:
    """For each case: whether it has open work, or was probably still under way when the log ends."""
    order = np.lexsort((log.end, log.case))
    return log.is_open | _cut_off(log.case, log.activity[order], log.end[order])


def begun_before(log: Log) -> Flags:
    """For each case: whether it had probably begun before the log does."""
    return _cut_off(log.case[-1] - log.case[::-1], log.activity[::-1], -log.start[::-1])[::-1]


def _cut_off(case: Indexes, activity: Indexes, time: Floats) -> Flags:
    """Whether each case's last event is more likely to have a successor past the log's end than to have none.

    Both chances are taken from the earlier half of the same activity's events, which had the most time to go on.
    A backlog waits longer than those did, and shows as too many of the latest events without a successor.
    """
    is_last = np.append(case[1:] != case[:-1], True)
    is_cut = np.zeros(int(case[-1]) + 1, bool)
    if len(is_cut) < _FEWEST_CASES:
        return is_cut
    gap, left = np.diff(time, append=0), time.max() - time
    for rows in members_by_key(activity).values():
        early, lasts = rows[left[rows] >= np.median(left[rows])], rows[is_last[rows]]
        gaps = np.sort(gap[early[~is_last[early]]])
        longer = len(gaps) - np.searchsorted(gaps, left[lasts], "right")
        is_cut[case[lasts]] = longer > len(early) - len(gaps)
        latest = rows[np.argsort(left[rows], kind="stable")[: len(rows) - len(early)]]
        backlog = latest[: _backlog_reach(is_last[latest], (len(early) - len(gaps) + 1) / (len(early) + 2))]
        is_cut[case[backlog[is_last[backlog]]]] = True
    return is_cut


def _backlog_reach(is_last: Flags, usual: float) -> int:
    """Among how many of an activity's latest events, given latest first, a case's last is far commoner than usual."""
    counts = np.arange(1, len(is_last) + 1)
    shares = is_last.cumsum() / counts
    evidence = counts * (rel_entr(shares, usual) + rel_entr(1 - shares, 1 - usual)) * (shares > _FAR_COMMONER * usual)
    return int(evidence.argmax()) + 1 if evidence.max(initial=0) > _EVIDENCE else 0
