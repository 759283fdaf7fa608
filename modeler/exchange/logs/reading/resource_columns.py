"""Tells from the times of a log's work whether a column names resources."""

import re
from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.log import Flags, Floats, Indexes

PEOPLE = re.compile(
    r"\b(\w+(olog|op|ap|et|nt|ac|n)ist|doctor|physician|surgeon|nurse|driver|crew|inspector|clerk|mechanic|engineer)\b"
)
EQUIPMENT = re.compile(
    r"\b(machine|room|theat(re|er)|bay|bed|chair|dock|door|vehicle|forklift|crane|tool|equipment|instrument|scanner)\b"
)
"""What the heading of a further resource may say. It is one if its values each do one thing at a time."""

_FEWEST_TIMED = 100
_ROUNDING = 60
"""The seconds by which rounding may make one person's work overlap."""
_HARDLY_ANY, _OFTEN = 0.05, 0.15


class TimedRows(NamedTuple):
    """For each row: its times, and a number for its activity."""

    start: Floats
    end: Floats
    activity: Indexes


def does_one_thing_at_a_time(values: Indexes, work: TimedRows, is_likely: bool = False) -> bool:
    """Whether the rows of each value hardly overlap in time although others do, as with the work of one person.

    A value's rows with the same start and end are a batch, and count once. Negative values are empty cells. An
    activity that has one value alone may be an exception, as is an analyser that takes many samples at once.
    If the column `is_likely` by its heading, others need not overlap, so it may name a single person. So it may
    if its one value often goes straight from one piece of work to the next, as a single booth does.
    """
    start, end = work.start, work.end - np.minimum((work.end - work.start) / 4, _ROUNDING)
    timed = np.flatnonzero((end > start) & (values >= 0))
    timed = timed[np.unique(np.column_stack((values, start, end))[timed], axis=0, return_index=True)[1]]

    def overlapping(rows: Indexes, groups: Indexes) -> float:
        order = np.lexsort((start[rows], groups))
        return float(np.mean((np.diff(groups[order]) == 0) & (start[rows[order[1:]]] < end[rows[order[:-1]]])))

    def is_shown_by(rows: Indexes) -> bool:
        if len(rows) < max(_FEWEST_TIMED, (end > start).sum() / 20) or len(np.unique(values[rows])) > len(rows) / 10:
            return False
        by_chance = overlapping(rows, np.random.default_rng(0).permutation(values[rows]))
        share = overlapping(rows, values[rows])
        at_once = np.isin(work.start[rows], work.end[rows]).mean()
        is_alone = is_likely or (not np.ptp(values[rows]) and at_once > _OFTEN)
        return (by_chance > _HARDLY_ANY and share < by_chance / 5) or bool(is_alone and share < _HARDLY_ANY / 5)

    activities, counts = np.unique_counts(np.unique(np.column_stack((work.activity, values))[timed], axis=0)[:, 0])
    return is_shown_by(timed) or is_shown_by(timed[np.isin(work.activity[timed], activities[counts > 1])])


def work_apart(first: Indexes, second: Indexes, work: TimedRows) -> bool:
    """Whether a fair share of the work names a resource in only one of two columns, as when a machine runs alone."""
    return bool(np.mean(((first < 0) != (second < 0))[work.end > work.start]) > _HARDLY_ANY)


def is_waited_for(values: Indexes, others: list[Indexes], work: TimedRows, is_kept: bool) -> bool:
    """Whether work often starts just as its value in one column became free, though those in the others were before.

    No other value may have been free, unless a case keeps its value between its steps, when it only seems so.
    """

    def follows_at_once(column: Indexes) -> Flags:
        order, found = np.lexsort((work.start, column)), np.zeros(len(column), bool)
        found[order[1:]] = (np.diff(column[order]) == 0) & (np.abs(work.start[order[1:]] - work.end[order[:-1]]) <= 1)
        return found & (column >= 0)

    alone = follows_at_once(values) & ~np.any([follows_at_once(each) for each in others], axis=0)
    timed = np.flatnonzero((values >= 0) & (work.end > work.start))
    start, end = work.start[timed], work.end[timed]
    busy = np.sort(start).searchsorted(start) - np.sort(end).searchsorted(start - 1)
    return bool((alone[timed] & (is_kept | (busy >= len(np.unique(values[timed]))))).mean() > _HARDLY_ANY)


def are_paired(first: Indexes, second: Indexes) -> bool:
    """Whether the second of two columns only says the first again, as with a person's name or own desk."""
    has_second = second >= 0
    if np.mean(first[has_second] < 0) > _HARDLY_ANY:
        return False
    return tells(first[has_second], second[has_second]) and tells(second, first)


def tells(one: Indexes, other: Indexes) -> bool:
    """Whether a column's value nearly always says what another's is, in the rows that have both."""
    pairs, counts = np.unique(np.column_stack((one, other))[(one >= 0) & (other >= 0)], axis=0, return_counts=True)
    commonest = sum(counts[pairs[:, 0] == each].max() for each in np.unique(pairs[:, 0]))
    return bool(commonest > (1 - 2 * _HARDLY_ANY) * counts.sum())
