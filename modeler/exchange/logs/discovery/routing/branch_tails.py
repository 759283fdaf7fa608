"""Finds the steps that end a parallel branch, but come so late that they seem to follow the join."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.stats import rankdata

from modeler.exchange.logs.discovery.arrays import run_starts, share
from modeler.exchange.logs.log import Flags, Floats, Indexes

_FEWEST, _FEWEST_EARLY, _OFTEN, _MOSTLY, _NEARLY_ALL = 20, 3, 0.15, 0.7, 0.97
_FEWEST_EXPECTED, _HARDLY_EVER = 6, 0.1
_PLAIN, _IMPOSSIBLE = 3.5, -1e6
"""In standard deviations of what chance gives."""


def with_tails(
    sections: list[list[list[int]]], line: Indexes, column: Indexes, begins: Floats, ends: Floats, names: list[str]
) -> list[list[list[int]]]:
    """The sections, with each branch extended by the activities that wait for it alone.

    `line` and `column` have the trace and the activity of each piece of work, in order. `begins` and `ends` have the
    times of each activity's first work in each trace, or NaN.
    """
    sections = [[list(branch) for branch in section] for section in sections]
    for section in (each for each in sections if len(each) > 1):
        while True:
            taken = {each for other in sections for branch in other for each in branch}
            found = [
                (_evidence(section, branch, step, begins, ends) + _by_name(section, branch, step, names), step, branch)
                for step in followers(section, line, column)
                for branch in section
                if step not in taken
            ]
            evidence, step, branch = max(found, default=(0, 0, []))
            if evidence < _PLAIN:
                break
            branch.append(step)
    return sections


def _by_name(section: list[list[int]], branch: list[int], step: int, names: list[str]) -> float:
    """The evidence from a step's name, if one branch alone has its first or last word in the same place."""

    def words(steps: list[int]) -> set[tuple[int, str]]:
        parts = (names[each].casefold().split() for each in steps)
        return {(place, each[place]) for each in parts for place in (0, -1) if each[1:]}

    others = [each for other in section if other is not branch for each in other]
    return _PLAIN if words([step]) & words(branch) - words(others) else 0


def add_tails(section: list[list[int]], tails: list[list[int]], begins: Floats, ends: Floats, names: list[str]) -> None:
    """Extends a different branch by each run of steps. Where the waits hardly tell which, a shared word does."""

    def score(tail: list[int], branch: list[int]) -> float:
        evidence = min(_evidence(section, branch, step, begins, ends) for step in tail)
        return evidence + max(_by_name(section, branch, step, names) for step in tail)

    if 1 < len(tails) <= len(section):
        scores = np.array([[score(tail, branch) for branch in section] for tail in tails])
        if scores[pairs := linear_sum_assignment(scores, maximize=True)].min() > -_PLAIN:
            for tail, branch in zip(*pairs, strict=True):
                section[branch] += tails[tail]


def followers(section: list[list[int]], line: Indexes, column: Indexes) -> list[int]:
    """The activities that come straight after a section's, unless another such comes first."""
    before, counts = np.where(run_starts(line), -1, np.roll(column, 1)), np.bincount(column)
    inside = [each for branch in section for each in branch]
    is_often = np.bincount(column, np.isin(before, inside)) >= np.maximum(_OFTEN * counts, _FEWEST)
    is_mostly = np.bincount(column, np.isin(before, [*inside, *np.flatnonzero(is_often)])) >= _MOSTLY * counts
    return [each for each in np.flatnonzero(is_often & is_mostly).tolist() if each not in inside]


def _evidence(section: list[list[int]], branch: list[int], step: int, begins: Floats, ends: Floats) -> float:
    """How plainly a step waits for one branch, and not for the join.

    Then the lag of the other branches shortens its wait after the join, and else it lengthens its wait after the
    branch. A step that comes only with an optional branch, and mostly does, belongs to it unless the waits deny that.
    """
    others = [each for other in section if other is not branch for each in other]
    own_end, other_end = (np.fmax.reduce(ends[:, each], axis=1) for each in (branch, others))
    has_step = ~np.isnan(begins[:, step])
    if share(own_end[has_step] <= begins[has_step, step]) < _NEARLY_ALL:
        return _IMPOSSIBLE
    both = has_step & ~np.isnan(own_end + other_end) & ~_has_step_between(section, step, own_end, begins)
    lag, since_branch = np.maximum(other_end - own_end, 0)[both], (begins[:, step] - own_end)[both]
    early_by_chance = np.sort(since_branch).searchsorted(lag).sum() / max(len(lag), 1)
    if early_by_chance >= _FEWEST_EXPECTED and (since_branch < lag).sum() <= _HARDLY_EVER * early_by_chance:
        return _IMPOSSIBLE  # In the branch it would often begin before the others end.
    evidence = -(_correlation(lag, since_branch) + _correlation(lag, since_branch - lag)) * both.sum() ** 0.5 / 2
    if (ends[:, step] < other_end).sum() >= _FEWEST_EARLY * (1 + (ends[:, step] < own_end).sum()):
        return float(max(evidence, _PLAIN))  # After the join it could never have been done before the others.
    has_branch = ~np.isnan(own_end)
    without_branch = has_step[~has_branch & ~np.isnan(other_end)]
    expected = len(without_branch) * share(has_step[has_branch])
    is_exclusive = expected >= _FEWEST and without_branch.sum() <= (1 - _NEARLY_ALL) * expected
    is_exclusive &= share(has_step[has_branch]) >= _MOSTLY
    return float(max(evidence, _PLAIN) if is_exclusive and evidence > -_PLAIN else evidence)


def _has_step_between(section: list[list[int]], step: int, branch_end: Floats, begins: Floats) -> Flags:
    """Marks the traces with an optional step between a branch and this one, whose time would count as a wait."""
    outside = np.delete(begins, [step, *(each for branch in section for each in branch)], axis=1)
    is_between = (outside >= branch_end[:, None]) & (outside < begins[:, step, None])
    has_step, counts = ~np.isnan(begins[:, step] + branch_end), is_between.sum(axis=0)
    is_always_between = counts >= _NEARLY_ALL * (~np.isnan(outside[has_step])).sum(axis=0)
    return np.asarray(is_between[:, is_always_between & (counts < _MOSTLY * has_step.sum())].any(axis=1))


def _correlation(one: Floats, other: Floats) -> float:
    """Of their ranks, or 0 if that cannot be told."""
    is_measurable = len(one) >= _FEWEST and np.ptp(one) > 0 and np.ptp(other) > 0
    return float(np.corrcoef(rankdata(one), rankdata(other))[0, 1]) if is_measurable else 0
