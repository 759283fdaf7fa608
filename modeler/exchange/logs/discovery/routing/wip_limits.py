"""Finds limits on work in progress: parts of the process that take in a case only as another leaves."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import networkx as nx
import numpy as np

from modeler.exchange.logs.discovery.arrays import latest_up_to, percentile, run_starts, share, under_way
from modeler.exchange.logs.discovery.calendars import DAY, SLOT
from modeler.exchange.logs.log import NOBODY, TOGETHER, Flags, Floats, Indexes, Log

_MOST_SEARCHED, _MOST_PAIRS, _FEWEST = 30_000, 6, 20
_AT_ONCE = 0.005
"""One event follows another at once within this share of the usual work."""
_OFTEN, _FAR_COMMONER = 0.1, 5
"""Of the cases that enter at the limit, at least this share do so as another leaves, and so much more than below it."""
_RARE, _VARIED, _ALWAYS_FULL = 0.02, 0.05, 0.97
_PLAINER = 0.98
"""Of two parts with about as much evidence, the one with fewer activities is taken."""


class WipLimit(NamedTuple):
    """The most cases that can be in a part of the process, whether they wait or are worked on."""

    activities: frozenset[int]
    cases: int
    until_next_start: bool
    """Whether a case keeps its place until its next work starts, and not just until its work here ends."""
    is_closed: bool
    """Whether the part is the whole process and is always full, so that the log shows no demand but its own."""

    def admitted(self, log: Log) -> Floats:
        """For each piece of work: the earliest that the limit let its case in, or -inf."""
        stays = _stays(log, self.activities, self.until_next_start)
        times = np.full(len(stays.enters), -np.inf)
        times[np.argsort(stays.enters, kind="stable")[self.cases :]] = np.sort(stays.leaves)[: -self.cases]
        admitted = np.full(len(log), -np.inf)
        admitted[stays.rows] = np.minimum(times, stays.enters)[stays.of_rows]
        return admitted


class _Stays(NamedTuple):
    """The passages of cases through a part of the process."""

    rows: Indexes
    of_rows: Indexes
    """For each of `rows`: its stay."""
    firsts: Indexes
    enters: Floats
    leaves: Floats


def _stays(log: Log, activities: frozenset[int], until_next_start: bool) -> _Stays:
    is_inside = np.isin(log.activity, list(activities))
    rows = np.flatnonzero(is_inside)
    is_first = run_starts(log.case, is_inside.astype(np.int64))[rows]
    places = np.flatnonzero(is_first)
    enters = np.minimum.reduceat(log.due[rows], places)
    leaves = np.maximum.reduceat(_leaving_times(log, until_next_start)[rows], places)
    return _Stays(rows, is_first.cumsum() - 1, rows[places], enters, leaves)


def _leaving_times(log: Log, until_next_start: bool) -> Floats:
    goes_on = np.append(log.case[1:] == log.case[:-1], False) & until_next_start
    return np.where(goes_on, np.maximum(np.roll(log.start, -1), log.end), log.end)


def find_wip_limits(log: Log, sections: list[list[int]]) -> list[WipLimit]:
    """Limits on parts that have no activity in common. A part has all of a parallel section's activities, or none."""
    if not log.has_durations:
        return []
    search = _LimitSearch(log.only(log.case <= log.case[min(len(log), _MOST_SEARCHED) - 1]))
    tested: list[tuple[int, WipLimit]] = []
    for until_next_start in (False, True):
        parts = (
            part.union(*(each for each in sections if part & set(each))) for part in search.parts(until_next_start)
        )
        tested += filter(None, (search.test(part, until_next_start) for part in dict.fromkeys(parts)))
    found: list[WipLimit] = []
    for _, limit in sorted(tested, key=lambda each: -each[0] * _PLAINER ** len(each[1].activities)):
        found += [limit] * all(limit.activities.isdisjoint(other.activities) for other in found)
    return found


class _LimitSearch:
    """Proposes and tests parts of the process, by the work that begins just as another case's ends."""

    def __init__(self, log: Log) -> None:
        self._log, lengths = log, log.end - log.start
        self._tolerance = max(_AT_ONCE * percentile(lengths[lengths > 0], 50), log.resolution / 2, 0.002)
        freed = latest_up_to(
            _teams(log)[log.activity], np.where(lengths > 0, log.end, log.due.min() - DAY), log.due + 1e-3
        )
        self._is_handover = log.due - freed <= self._tolerance
        """For each piece of work: whether the resources that do it had just ended other work."""

    def parts(self, until_next_start: bool) -> Iterator[frozenset[int]]:
        """The activities from one that often begins as another case leaves one, up to that one, and unions of those.

        Then the whole process, with its first step and without.
        """
        log = self._log
        leaver = self._just_before(_leaving_times(log, until_next_start), log.due, log.case, log.case)
        parts: dict[tuple[int, int], frozenset[int]] = {}
        for at in (~self._is_handover, self._is_handover & (log.activity != log.activity[leaver])):
            rows = np.flatnonzero(at & (leaver >= 0))
            pairs = Counter(zip(log.activity[rows].tolist(), log.activity[leaver[rows]].tolist(), strict=True))
            for pair, count in pairs.most_common(_MOST_PAIRS):
                if count >= _FEWEST / 2 and (part := self._between(*pair)):
                    parts[pair] = part
        yield from parts.values()
        for first, _ in parts:
            yield frozenset[int]().union(*(part for pair, part in parts.items() if pair[0] == first))
        yield (everything := frozenset(log.activity.tolist()))
        yield everything - {int(np.bincount(log.activity[log.firsts]).argmax())} or everything

    def _just_before(self, leaves: Floats, enters: Floats, leavers: Indexes, entrants: Indexes) -> Indexes:
        """For each entry: the index of another case's departure that it follows at once, or -1."""
        order = np.argsort(leaves, kind="stable")
        place = np.searchsorted(leaves[order], enters + 1e-3, "right") - 1
        found = order[np.maximum(place - (leavers[order[place]] == entrants), 0)]
        return np.where((np.abs(enters - leaves[found]) <= self._tolerance) & (leavers[found] != entrants), found, -1)

    def _between(self, first: int, last: int) -> frozenset[int]:
        log, rows = self._log, np.arange(len(self._log))
        begins = np.minimum.reduceat(np.where(log.activity == first, rows, len(log)), log.firsts)
        ends = np.maximum.reduceat(np.where(log.activity == last, rows, -1), log.firsts)
        counts = np.bincount(log.activity[(rows >= begins[log.case]) & (rows <= ends[log.case])])
        return frozenset(np.flatnonzero(counts > _RARE * (begins <= ends).sum()).tolist())

    def test(self, part: frozenset[int], until_next_start: bool) -> tuple[int, WipLimit] | None:
        """The limit on a part, if it has one, after the number of entries that show it."""
        log, stays = self._log, _stays(self._log, part, until_next_start)
        lengths, cases = stays.leaves - stays.enters, log.case[stays.firsts]
        if lengths.std() <= _VARIED * lengths.mean():
            return None
        content = under_way(stays.enters, np.maximum(stays.leaves - 1e-3, stays.enters), stays.enters)
        most, is_handover = int(percentile(content, 99.5)), self._is_handover[stays.firsts]
        follows: Flags = self._just_before(stays.leaves, stays.enters, cases, cases) >= 0
        is_named = log.resource[stays.rows] != NOBODY
        start, end = (times[stays.rows[is_named | ~is_named.any()]] for times in (log.start, log.end))
        # Busy resources cannot explain a content that is higher than all the work that they ever had in hand.
        is_higher = content > under_way(start, end - 1e-3, start).max()
        # A queue between two steps raises it too, but then each higher content is rarer than the one below.
        is_commoner = (content == most).sum() >= (content == most - 1).sum()
        counts = ~is_handover | (is_higher & is_commoner & (not until_next_start))
        at_limit, below = (follows[counts & flags] for flags in (content == most, content < most))
        if not most or at_limit.sum() < _FEWEST or share(at_limit) < max(_OFTEN, _FAR_COMMONER * share(below)):
            return None
        is_whole = len(stays.rows) == len(log) and bool(np.isnan(log.scheduled[stays.firsts]).all())
        is_full = share((follows | is_handover | (stays.enters % SLOT == 0))[most:]) >= _ALWAYS_FULL
        return int(at_limit.sum()), WipLimit(part, most, until_next_start, is_whole and is_full)


def _teams(log: Log) -> Indexes:
    """A number for each activity, which those share that have any resource in common."""
    graph: nx.Graph[int | str] = nx.empty_graph(len(log.activity_names))
    for activity, resource in set(zip(log.activity.tolist(), log.resource.tolist(), strict=True)):
        if resource != NOBODY:
            graph.add_edges_from((activity, name) for name in log.resource_names[resource].split(TOGETHER))
    teams = np.zeros(len(log.activity_names), np.int64)
    for number, members in enumerate(nx.connected_components(graph)):
        teams[[each for each in members if isinstance(each, int)]] = number
    return teams
