"""Tells from the times of a log's work whether a column names resources."""

from typing import NamedTuple

import numpy as np

from modeler.exchange.logs.log import Floats, Indexes

_FEWEST_TIMED = 100
_ROUNDING = 60
"""The seconds by which rounding may make one person's work overlap."""
_HARDLY_ANY = 0.05


class TimedRows(NamedTuple):
    """For each row: its times, and a number for its activity."""

    start: Floats
    end: Floats
    activity: Indexes


def does_one_thing_at_a_time(values: Indexes, work: TimedRows, is_likely: bool = False) -> bool:
    """Whether the rows of each value hardly overlap in time although others do, as with the work of one person.

    A value's rows with the same start and end are a batch, and count once. Negative values are empty cells. An
    activity that has one value alone may be an exception, as is an analyser that takes many samples at once.
    If the column `is_likely` by its heading, others need not overlap, so it may name a single person.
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
        return (by_chance > _HARDLY_ANY and share < by_chance / 5) or (is_likely and share < _HARDLY_ANY / 5)

    activities, counts = np.unique_counts(np.unique(np.column_stack((work.activity, values))[timed], axis=0)[:, 0])
    return is_shown_by(timed) or is_shown_by(timed[np.isin(work.activity[timed], activities[counts > 1])])


def work_apart(first: Indexes, second: Indexes, work: TimedRows) -> bool:
    """Whether a fair share of the work names a resource in only one of two columns, as when a machine runs alone."""
    return bool(np.mean(((first < 0) != (second < 0))[work.end > work.start]) > _HARDLY_ANY)


def are_paired(first: Indexes, second: Indexes) -> bool:
    """Whether the second of two columns only says the first again, as with a person's name or own desk."""
    if np.mean(first[second >= 0] < 0) > _HARDLY_ANY:
        return False
    pairs, counts = np.unique(np.column_stack((first, second))[second >= 0], axis=0, return_counts=True)
    commonest = [sum(counts[column == each].max() for each in np.unique(column)) for column in pairs.T]
    return bool(min(commonest) > (1 - 2 * _HARDLY_ANY) * counts.sum())
