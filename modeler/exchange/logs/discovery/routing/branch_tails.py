"""Finds the steps that end a parallel branch, but come so late that they seem to follow the join."""

import numpy as np
from scipy.stats import rankdata

from modeler.exchange.logs.discovery.arrays import run_starts, share
from modeler.exchange.logs.log import Floats, Indexes

_FEWEST, _MOSTLY, _NEARLY_ALL = 20, 0.7, 0.97
_PLAIN = 3.5
"""In standard deviations of what chance gives."""


def with_tails(
    sections: list[list[list[int]]], line: Indexes, column: Indexes, begins: Floats, ends: Floats
) -> list[list[list[int]]]:
    """The sections, with each branch extended by the activities that wait for it alone.

    `line` and `column` have the trace and the activity of each piece of work, in order. `begins` and `ends` have the
    times of each activity's first work in each trace, or NaN.
    """
    sections = [[list(branch) for branch in section] for section in sections]
    before = np.where(run_starts(line), -1, np.roll(column, 1))
    enough = np.maximum(_MOSTLY * np.bincount(column), _FEWEST)
    for section in (each for each in sections if len(each) > 1):
        while True:
            taken = {each for other in sections for branch in other for each in branch}
            follows = np.isin(before, [each for branch in section for each in branch]) | (before == column)
            followers = np.flatnonzero(np.bincount(column, follows) >= enough)
            found = [
                (_evidence(section, branch, step, begins, ends), step, branch)
                for step in followers.tolist()
                for branch in section
                if step not in taken
            ]
            evidence, step, branch = max(found, default=(0, 0, []))
            if evidence < _PLAIN:
                break
            branch.append(step)
    return sections


def _evidence(section: list[list[int]], branch: list[int], step: int, begins: Floats, ends: Floats) -> float:
    """How plainly a step waits for one branch, and not for the join.

    Then the lag of the other branches shortens its wait after the join, and else it lengthens its wait after the
    branch. A step that comes only with an optional branch is taken to belong to it unless the waits plainly deny that.
    """
    others = [each for other in section if other is not branch for each in other]
    own_end, other_end = (np.fmax.reduce(ends[:, each], axis=1) for each in (branch, others))
    has_step = ~np.isnan(begins[:, step])
    if share(own_end[has_step] <= begins[has_step, step]) < _NEARLY_ALL:
        return 0
    both = has_step & ~np.isnan(own_end + other_end)
    lag, since_branch = np.maximum(other_end - own_end, 0)[both], (begins[:, step] - own_end)[both]
    evidence = -(_correlation(lag, since_branch) + _correlation(lag, since_branch - lag)) * both.sum() ** 0.5 / 2
    has_branch = ~np.isnan(own_end)
    without_branch = has_step[~has_branch & ~np.isnan(other_end)]
    expected = len(without_branch) * share(has_step[has_branch])
    is_exclusive = expected >= _FEWEST and without_branch.sum() <= (1 - _NEARLY_ALL) * expected
    return float(max(evidence, _PLAIN) if is_exclusive and evidence > -_PLAIN else evidence)


def _correlation(one: Floats, other: Floats) -> float:
    """Of their ranks, or 0 if that cannot be told."""
    is_measurable = len(one) >= _FEWEST and np.ptp(one) > 0 and np.ptp(other) > 0
    return float(np.corrcoef(rankdata(one), rankdata(other))[0, 1]) if is_measurable else 0
