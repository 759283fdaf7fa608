"""Fits the process graph to its deadlines: a case that ran out of time was on its way elsewhere."""

import numpy as np

from modeler.exchange.logs.discovery.arrays import percentile
from modeler.exchange.logs.discovery.routing.deadlines import Deadline
from modeler.exchange.logs.discovery.routing.graph import Edge, Node, Routes, Steps
from modeler.exchange.logs.log import Flags, Floats, Indexes, Log

_UNSEEN = 0.01
"""The share of an edge's steps that may take longer than any in the log did."""


def add_deadlines(routes: Routes, log: Log, deadlines: list[Deadline]) -> None:
    """Adds all but those that lead into a parallel section from outside it."""
    for deadline in deadlines:
        if routes.is_in_section(routes.anchor_of(deadline)) or not routes.is_in_section(
            Node("activity", deadline.step)
        ):
            routes.deadlines.append(deadline)
            if deadline.interrupts:
                expired = _ExpiredCases(routes, log, deadline)
                for edge in list(routes.steps):
                    expired.take_out_of(edge)


class _ExpiredCases:
    """Takes out the steps by which a deadline's cases seem to skip work, and shares them among the steps to it."""

    def __init__(self, routes: Routes, log: Log, deadline: Deadline) -> None:
        self._routes, self._log, self._deadline = routes, log, deadline
        self._step, self._ran_out = Node("activity", deadline.step), deadline.ran_out(log)
        begins_in_branch = routes.is_in_section(routes.anchor_of(deadline))
        self._cut_after = deadline.timed | deadline.after if begins_in_branch else deadline.timed
        """The activities after which its cases may seem to go straight to a join."""
        unlogged = deadline.until_end - set(log.activity[deadline.broke_off(log)].tolist())
        self._unlogged_work = {
            Node("activity", each): _longest((log.end - log.start)[log.activity == each]) for each in unlogged
        }
        """Where the log has no work that the deadline broke off: the seconds that such work may have lasted."""

    def take_out_of(self, edge: Edge) -> None:
        routes, log, (source, target) = self._routes, self._log, edge
        steps = routes.steps[edge]._replace(cases=routes.steps[edge].cases[: len(routes.steps[edge].rows)])
        if target == self._step and self._onward(source):
            is_cut = np.isin(steps.rows, self._deadline.rows)
            is_waiting = is_cut & self._has_done(source)[steps.cases]
            self._share_out(source, steps.cases[is_waiting], routes.ready[steps.rows[is_waiting]])
        elif target == self._step and source.kind == "activity" and source.number in self._deadline.until_end:
            is_cut = np.isin(steps.rows, self._deadline.rows)  # They would have ended after this work.
        elif target.kind == "join" and source.kind == "activity" and source.number in self._cut_after:
            is_cut = self._ran_out[steps.cases] >= log.end[steps.rows]
            self._share_out(source, steps.cases[is_cut], log.end[steps.rows[is_cut]])
        elif target in routes.copies and not self._deadline.timed.isdisjoint(routes.sections.get(source, ())):
            is_cut = ~np.isnan(self._ran_out[steps.cases])
            is_cut &= not is_cut.all()
            routes.copies[target] = routes.copies[target][~is_cut]
        else:
            return
        cases = routes.steps[edge].cases  # Cases that were shared out come last, and have no rows.
        routes.steps[edge] = Steps(np.delete(cases, np.flatnonzero(is_cut)), steps.rows[~is_cut])

    def _onward(self, node: Node) -> list[Node]:
        return [to for source, to in self._routes.steps if source == node and to != self._step and to.kind != "end"]

    def _has_done(self, node: Node) -> Flags:
        """For each case: False if it has less work in this join's section than nearly all that were in time."""
        counts = np.bincount(self._log.case, np.isin(self._log.activity, self._routes.sections.get(node, ())))
        return counts >= percentile(counts[np.isnan(self._ran_out) & (counts > 0)], 10)

    def _share_out(self, source: Node, cases: Indexes, since: Floats) -> None:
        """Gives each case one of the edges from a node, as likely as that is to take longer than the case waited."""
        routes, log, onward, until = self._routes, self._log, self._onward(source), self._ran_out[cases]
        weights = np.zeros((len(cases), len(onward)))
        for column, target in enumerate(onward):
            rows = routes.steps[source, target].rows
            waits = np.full(len(rows), np.inf) if target.kind == "join" else log.start[rows] - routes.ready[rows]
            longer = len(waits) - np.searchsorted(np.sort(waits), until - since)
            weights[:, column] = longer + _UNSEEN * (len(waits) + _UNSEEN)
        drawn = np.random.default_rng(0).random(len(cases)) * weights.sum(axis=1)
        taken = (weights.cumsum(axis=1) < drawn[:, None]).sum(axis=1)
        for column, target in enumerate(onward):
            edge, at = (source, target), taken == column
            if target.kind != "join" and at.any():
                routes.steps[edge] = routes.steps[edge]._replace(cases=np.append(routes.steps[edge].cases, cases[at]))
                cut = np.stack((since[at], until[at] - self._unlogged_work.get(target, 0), cases[at]), axis=1)
                routes.cut_short[edge] = np.concatenate((routes.cut_short.get(edge, cut[:0]), cut))


def _longest(seconds: Floats) -> float:
    """About the longest of an activity's work, without the pieces that paused overnight."""
    return min(percentile(seconds, 99), 4 * percentile(seconds, 50))
