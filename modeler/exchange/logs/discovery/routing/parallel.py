"""Finds the activities of a case that go on side by side, and groups them into branches."""

from typing import NamedTuple

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from modeler.exchange.logs.discovery.arrays import evenly, highest_before, run_starts
from modeler.exchange.logs.discovery.routing.branch_tails import add_tails, followers, with_tails
from modeler.exchange.logs.log import Flags, Floats, Indexes

_MOST_TRACES = 4000
_IN_COMPANY, _INDEPENDENT, _MANY, _FEW = 0.5, 0.8, 30, 5
_PLAIN_OVERLAP, _SOME_OVERLAP, _EITHER_ORDER, _SOME_FIRST = 0.3, 0.05, 0.15, 0.02
_SLIGHT = 0.05
"""An overlap of up to this share of the shorter work is put down to how the times were taken."""


class Branch(NamedTuple):
    """Activities that follow one another, beside those of other branches."""

    activities: list[int]
    is_multiple: bool
    """Whether a case goes through it several times at once."""


def find_parallel_sections(
    trace: Indexes, activity: Indexes, begin: Floats, end: Floats, names: list[str]
) -> list[list[Branch]]:
    """The sets of branches that run in parallel. A trace is one case's way through this part of the process.

    Entries are in the order of trace and start. Work is under way from `begin` to `end`. `names` are the activities'.
    """
    if not len(trace):
        return []
    traces = np.unique(trace)
    rows = np.flatnonzero(np.isin(trace, traces[evenly(len(traces), _MOST_TRACES)]))
    activities, column = np.unique(activity[rows], return_inverse=True)
    line = np.unique(trace[rows], return_inverse=True)[1]
    counts = np.zeros((line.max() + 1, len(activities)), np.int64)
    np.add.at(counts, (line, column), 1)
    first = np.full(counts.shape, len(line))
    np.minimum.at(first, (line, column), np.arange(len(line)))
    begins, ends = (np.append(times[rows], np.nan)[first] for times in (begin, end))
    strength = _concurrency(first, counts, begins, ends)
    repeats = _repeats_at_once(line, column, counts, begin[rows], end[rows])
    strength[repeats] = 0
    sections = [_taken_together(section, line, column, repeats) for section in _sections(strength, repeats)]
    names = [names[each] for each in activities]
    sections = with_tails(sections, line, column, begins, ends, names)
    for section in (each for each in sections if len(each) > 1):
        taken = [each for other in sections for branch in other for each in branch]
        late = np.setdiff1d(followers(section, line, column), taken).astype(np.int64)
        add_tails(section, _far_apart(late, first, counts, begins, ends), begins, ends, names)
    return [
        [Branch(activities[branch].tolist(), bool(repeats[branch].any())) for branch in section]
        for section in sections
        if len(section) > 1 or repeats[section[0]].any()
    ]


def _far_apart(late: Indexes, first: Indexes, counts: Indexes, begins: Floats, ends: Floats) -> list[list[int]]:
    """Of the steps that follow a section: runs that come in either order, after waits too long for an overlap."""
    begins, ends = begins[:, late], ends[:, late]
    is_whole = ~np.isnan(begins).any(axis=1)
    if len(late) < 2 or is_whole.sum() < _MANY:
        return []
    if np.median((ends - begins)[is_whole].sum(axis=1)) > _SOME_OVERLAP * np.median(np.ptp(begins[is_whole], axis=1)):
        return []
    strength = _concurrency(first[:, late], counts[:, late], begins, begins)
    found = max(_sections(strength, np.zeros(strength.shape, bool)), key=len, default=[])
    return [late[run].tolist() for run in found]


def _taken_together(section: list[list[int]], line: Indexes, column: Indexes, repeats: Flags) -> list[list[int]]:
    """The section without branches that mostly come alone, and after another step than it usually follows."""
    branch_of = np.full(len(repeats), -1)
    for number, branch in enumerate(section):
        branch_of[branch] = number
    is_inside = branch_of[column] >= 0
    passage = run_starts(line, is_inside.astype(np.int64)).cumsum()[is_inside]
    has = np.zeros((passage.max() + 1, len(section)), bool)
    has[passage, branch_of[column[is_inside]]] = True
    firsts = np.flatnonzero(is_inside)[run_starts(passage)]
    before = np.full(len(has), -1)
    before[passage[run_starts(passage)]] = np.where(run_starts(line)[firsts], -1, column[firsts - 1])
    is_shared = has.sum(axis=1) > 1
    usual = np.bincount(before[is_shared] + 1, minlength=len(repeats) + 1) > _IN_COMPANY * is_shared.sum()
    in_company = has[is_shared | usual[before + 1]].sum(axis=0) >= _IN_COMPANY * has.sum(axis=0)
    in_company[has.sum(axis=0).argmax()] = True
    return [branch for branch, is_kept in zip(section, in_company, strict=True) if is_kept or repeats[branch].any()]


def _concurrency(first: Indexes, counts: Indexes, begins: Floats, ends: Floats) -> Floats:
    """For each pair of activities: how strongly their first occurrences show them to be parallel, or 0 if not.

    The arrays have a row for each trace and a column for each activity. `first` has the places of those occurrences.
    """
    size, slack = counts.shape[1], _SLIGHT * (ends - begins)
    together, overlap, before = np.zeros((3, size, size))
    for one in range(size):
        has = counts[:, one] > 0
        both = counts[has] > 0
        common = np.minimum(ends[has, one, None] - begins[has], ends[has] - begins[has, one, None])
        overlaps = common > np.minimum(slack[has], slack[has, one, None])
        together[one], overlap[one] = both.sum(axis=0), overlaps.sum(axis=0)
        before[one] = (both & ~overlaps & (first[has, one, None] < first[has])).sum(axis=0)
    overlap, before = overlap / np.maximum(together, 1), before / np.maximum(together, 1)
    occurs = (counts > 0).sum(axis=0)
    is_single, is_instant = (counts > 1).sum(axis=0) <= 0.2 * occurs, (ends > begins).sum(axis=0) < 0.5 * occurs
    # Work in either order that never overlaps is one thing after another, unless the log cannot show an overlap.
    could_overlap = (overlap >= _SOME_OVERLAP) | (has_instant := np.logical_or.outer(is_instant, is_instant))
    # The result of an outside wait beside other work may seldom come first, but in series it never would.
    rarer = np.minimum(before, before.T) + overlap
    now_and_then = (rarer >= _SOME_FIRST) & (rarer * together >= _MANY / 2)
    has_met = has_instant | (np.minimum(overlap, rarer - overlap) * together >= _FEW)
    either_order = ((rarer >= _EITHER_ORDER) & could_overlap) | (now_and_then & (rarer < _EITHER_ORDER) & has_met)
    is_parallel = (overlap >= _PLAIN_OVERLAP) | (either_order & np.outer(is_single, is_single))
    # Optional branches may mostly come alone, if they meet about as often as by chance, and then plainly overlap.
    are_optional = together >= np.maximum(_MANY, _INDEPENDENT * np.outer(occurs, occurs) / len(counts))
    are_optional &= overlap >= 2 * _PLAIN_OVERLAP
    is_parallel &= together >= min(5, len(counts))
    is_parallel &= are_optional | (together >= _IN_COMPANY * np.minimum.outer(occurs, occurs))
    np.fill_diagonal(is_parallel, False)
    return np.where(is_parallel, together * (1 - np.maximum(before, before.T)), 0)


def _repeats_at_once(line: Indexes, column: Indexes, counts: Indexes, begin: Floats, end: Floats) -> Flags:
    """For each pair of activities: whether both are in a branch that a trace goes through several times at once."""
    order = np.lexsort((begin, column, line))
    group = run_starts(line[order], column[order]).cumsum()
    overlapping = order[(begin[order] < highest_before(group, end[order])) & (end > begin)[order]]
    overlaps = np.zeros(counts.shape, bool)
    overlaps[line[overlapping], column[overlapping]] = True
    repeats = np.zeros((counts.shape[1],) * 2, bool)
    for one in np.flatnonzero(overlaps.sum(axis=0) >= np.maximum(_PLAIN_OVERLAP * (counts > 0).sum(axis=0), 3)):
        several = counts[overlaps[:, one]]
        as_often = (several == several[:, one, None]).mean(axis=0) >= 0.75
        repeats |= np.outer(as_often, as_often)
    return repeats


def _sections(strength: Floats, repeats: Flags) -> list[list[list[int]]]:
    """Splits each connected set of parallel activities into branches, so that all pairs across branches are parallel.

    Where there is no such split, the weakest relation is dropped until there is.
    """
    sections, waiting = [], _components((strength > 0) | repeats, list(range(len(strength))))
    while waiting:
        nodes = waiting.pop()
        branches = _components(strength == 0, nodes)
        inner = strength[np.ix_(nodes, nodes)]
        if len(branches) > 1 or (repeats[nodes].any() and not inner.any()):
            sections.append(branches)
        elif inner.any():
            weakest = nodes[int(np.where(inner.any(axis=0), inner.sum(axis=0), np.inf).argmin())]
            strength[weakest], strength[:, weakest] = 0, 0
            waiting += _components((strength > 0) | repeats, nodes)
    return sections


def _components(linked: NDArray[np.bool_], nodes: list[int]) -> list[list[int]]:
    graph = nx.from_numpy_array(linked[np.ix_(nodes, nodes)])
    return [[nodes[at] for at in sorted(found)] for found in nx.connected_components(graph)]
