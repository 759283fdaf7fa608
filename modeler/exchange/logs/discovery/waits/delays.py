"""Estimates outside delays: the part of a wait that no busy resource or closed hour explains."""

import numpy as np
from scipy.stats import rankdata

from modeler.exchange.logs.discovery.arrays import evenly, run_starts
from modeler.exchange.logs.discovery.calendars import ALWAYS, Calendar
from modeler.exchange.logs.discovery.conditions.attributes import Attributes
from modeler.exchange.logs.discovery.conditions.decision_trees import explain_amount
from modeler.exchange.logs.discovery.conditions.divisions import Division, Sample
from modeler.exchange.logs.discovery.resources.staffing import Staffing
from modeler.exchange.logs.discovery.routing.graph import Edge, Node, Routes
from modeler.exchange.logs.discovery.waits.censoring import drawn_within, uncensored, with_tail
from modeler.exchange.logs.discovery.waits.delay_bounds import DelayBounds
from modeler.exchange.logs.log import Flags, Floats, Indexes

_FEWEST, _MOST_WAITS = 50, 5000
_SHARED = 0.75


class Delays:
    """The outside delays on the edges of the process graph."""

    def __init__(self, routes: Routes, staffing: Staffing, bounds: DelayBounds, case: Indexes) -> None:
        self._routes, self._staffing, self._bounds, self._case = routes, staffing, bounds, case
        self._shared = np.zeros(len(case))
        """For the first work of each parallel branch: the delay that came before the split."""
        for split in {source for source, _ in routes.steps if source.kind == "split"}:
            self._find_shared(split, case)

    def by_group(self, edge: Edge, attributes: Attributes) -> tuple[Division, dict[int, Floats]] | None:
        """A sample for each group of cases, if an attribute explains the delay on an edge, or else its rank."""
        rows = self._routes.steps[edge].rows
        sample, seconds = Sample(self._case[rows]), self._bounds.least[rows]
        tried = (explain_amount(attributes.all, attributes.used, sample, each) for each in (seconds, rankdata(seconds)))
        if len(rows) < _FEWEST or not (found := next(filter(None, tried), None)):
            return None
        division = found.division
        groups = division.groups(Sample(np.arange(self._case[-1] + 1)).values)
        return division, {
            each: self.sample(edge, groups == each) for each in np.unique(groups[self._case[rows]]).tolist()
        }

    def sample(self, edge: Edge, cases: Flags | None = None) -> Floats:
        """Seconds that stand for the delay on an edge, for all cases or those that are marked.

        Work that started while a unit was free shows its delay exactly. Work that came out of a queue only shows that
        its delay ended while all were busy. That time counts to its end, or the bound would depend on the delay itself.
        A wait that a deadline ended shows only the least that it can have been.
        """
        rows, target = self._routes.steps[edge].rows, edge[1]
        if target.kind != "activity" and (target.kind != "split" or edge[0].kind == "branch"):
            return np.zeros(0)
        cut = self._routes.cut_short.get(edge, np.zeros((0, 3)))
        if cases is not None:
            rows, cut = rows[cases[self._case[rows]]], cut[cases[cut[:, 2].astype(np.int64)]]
        kept = min(1, _MOST_WAITS / max(len(rows) + len(cut), 1))
        rows, cut = rows[evenly(len(rows), round(kept * len(rows)))], cut[evenly(len(cut), round(kept * len(cut)))]
        bounds = self._bounds.least, self._bounds.most
        least, most = (np.maximum(each[rows] - self._shared[rows], 0) for each in bounds)
        if target.kind == "split":
            least = most = self._shared[rows]
        unbiased = most + self._bounds.still_full[rows] * (target.kind != "split")
        if len(cut) and (firsts := [edge[1] for edge in self._first_edges(target)] or [target])[0].kind == "activity":
            last_free = np.max([self._staffing.last_free(each.number, cut[:, 1]) for each in firsts], axis=0)
            at_least = np.maximum(last_free - cut[:, 0], 0)
            return with_tail(np.append(least, at_least), np.append(unbiased, np.full(len(cut), np.inf)))
        if target.kind == "split":
            return least
        delays = uncensored(least, unbiased)
        delays = np.minimum(np.sort(delays), np.sort(most)) if (unbiased > most).any() else delays
        calendar = self._staffing.calendar_of(target.number)
        return delays * _scale(delays, self._routes.ready[rows], drawn_within(delays, least, most), calendar)

    def _find_shared(self, split: Node, case: Indexes) -> None:
        """Branches that are held up for about equally long were held up before they parted."""
        steps, edges = self._routes.steps, self._first_edges(split)
        if not len(rows := np.concatenate([np.zeros(0, np.int64), *(steps[edge].rows for edge in edges)])):
            return
        rows = np.sort(rows)
        is_first = run_starts(case[rows], self._routes.ready[rows])
        longest = np.maximum.reduceat(self._bounds.least[rows], np.flatnonzero(is_first))
        shared = np.minimum(longest, np.minimum.reduceat(self._bounds.most[rows], np.flatnonzero(is_first)))
        if shared.sum() > _SHARED * longest.sum():
            self._shared[rows] = shared[is_first.cumsum() - 1]

    def _first_edges(self, node: Node) -> list[Edge]:
        """For a split: the edges to the first activities of its branches."""
        steps = self._routes.steps if node.kind == "split" else {}
        return [edge for edge in steps if (node, edge[0]) in steps and edge[1].kind == "activity"]


def _scale(delays: Floats, ready: Floats, own: Floats, calendar: Calendar) -> float:
    """The factor by which delays must shrink, if as drawn at random they end in closed hours more than in the log.

    `own` has a likely delay for each of the log's times in `ready`.
    """
    if calendar == ALWAYS or not delays.any():
        return 1
    count = len(delays)
    times = np.resize(ready, max(count, _MOST_WAITS // count * count))
    drawn = np.random.default_rng(0).permutation(np.resize(delays, len(times)))

    def added(factor: float) -> float:
        return float(np.mean(calendar.next_open(times + factor * drawn) - times - factor * drawn))

    logged = float(np.mean(calendar.next_open(ready + own + 0.01) - ready - own))
    mean = float(delays.mean())
    if np.ptp(delays) <= 0.1 * mean or added(1) - logged <= 0.03 * mean:
        return 1
    factors = np.linspace(0.5, 1, 26)
    return float(min(factors, key=lambda factor: abs(added(factor) - logged - (1 - factor) * mean)))
