"""Replays each case to find the process graph: what follows what, with splits and joins around parallel branches."""

from typing import Literal

import networkx as nx
import numpy as np

from modeler.exchange.logs.discovery.arrays import highest_before, members_by_key, run_starts
from modeler.exchange.logs.discovery.routing.deadlines import Deadline
from modeler.exchange.logs.discovery.routing.expiry import add_deadlines
from modeler.exchange.logs.discovery.routing.graph import END, START, Node, Routes, Steps
from modeler.exchange.logs.discovery.routing.optional_branches import add_combinations
from modeler.exchange.logs.discovery.routing.parallel import Branch, find_parallel_sections
from modeler.exchange.logs.log import Flags, Floats, Indexes, Log

_FEW_FLOWS, _RARE_FLOW = 36, 0.03
_MUCH_TIME = 0.003
"""An edge is kept, however rare, if the waits on it are this share of all cases' time."""


def find_routes(log: Log, is_unfinished: Flags, began_before: Flags, deadlines: list[Deadline]) -> Routes:
    """The steps by which cases that the log cuts off seem to begin or end are not counted."""
    replay = _Replay(log, began_before)
    cases = np.arange(len(log.firsts))
    replay.walk(np.arange(len(log)), log.case, cases, log.arrivals, START, END)
    routes = replay.routes
    for (source, target), steps in routes.steps.items():
        counts = ~(is_unfinished[steps.cases] & (target.kind in ("end", "join")))
        counts &= ~(began_before[steps.cases] & (source == START))
        routes.steps[source, target] = Steps(steps.cases[counts], steps.rows[counts])
    add_deadlines(routes, log, deadlines)
    add_combinations(routes, replay.taken, ~is_unfinished & ~began_before)
    _drop_rare_edges(routes, log)
    return routes


class _Replay:
    def __init__(self, log: Log, began_before: Flags) -> None:
        self.log, self.begin = log, log.due
        self.routes = Routes(log.start.copy(), began_before)
        self.taken: dict[Node, Flags] = {}
        """For each branch: which passages through its section had work in it."""
        self.nodes = [Node("activity", number) for number in range(len(log.activity_names))]

    def walk(self, rows: Indexes, trace: Indexes, cases: Indexes, ready: Floats, entry: Node, exit_: Node) -> None:
        """Adds the steps from `entry` to `exit_`. Each trace has an entry in `cases` and `ready`, and any rows."""
        log, activity = self.log, self.log.activity[rows]
        enters = np.arange(len(log.activity_names))
        sections = {}
        for section in find_parallel_sections(trace, activity, self.begin[rows], log.end[rows], log.activity_names):
            split = self._add("split")
            sections[split] = section, self._add("join")
            enters[activities := [each for branch in section for each in branch.activities]] = split
            if entry == START:
                self.routes.sections |= dict.fromkeys(self.nodes[split : split + 2], activities)
        # A visit is one piece of work, or one passage through a parallel section.
        is_work = enters[activity] == activity
        is_first = run_starts(trace, enters[activity]) | is_work
        firsts, visit = np.flatnonzero(is_first), is_first.cumsum() - 1
        of_trace, node = trace[firsts], enters[activity[firsts]]
        ends = np.maximum.reduceat(log.end[rows], firsts) if len(rows) else np.zeros(0)
        could_begin = np.minimum(np.maximum(highest_before(of_trace, ends), ready[of_trace]), log.start[rows[firsts]])
        self.routes.ready[rows[firsts]] = could_begin
        leaves = node + np.isin(node, list(sections))  # A join comes straight after its split.
        first, last = self._number(entry), self._number(exit_)
        final = np.full(len(cases), first)
        is_final = np.roll(run_starts(of_trace), -1)
        final[of_trace[is_final]] = leaves[is_final]
        self._note(np.where(run_starts(of_trace), first, np.roll(leaves, 1)), node, cases[of_trace], rows[firsts])
        last_rows = np.zeros(len(cases), np.int64)
        last_rows[of_trace[is_final]] = rows[firsts[is_final]]
        self._note(final, np.full(len(cases), last), cases, last_rows)
        for split, (section, join) in sections.items():
            visits = np.flatnonzero(node == split)
            for branch in section:
                inside = np.isin(activity, branch.activities)
                passage = np.searchsorted(visits, visit[inside])
                self._branch(branch, rows[inside], passage, cases[of_trace[visits]], could_begin[visits], split, join)

    def _branch(
        self, branch: Branch, rows: Indexes, trace: Indexes, cases: Indexes, ready: Floats, split: int, join: int
    ) -> None:
        entry = self.nodes[self._add("branch")]
        self.routes.steps[self.nodes[split], entry] = Steps(cases, np.zeros(len(cases), np.int64))
        self.taken[entry] = np.bincount(trace, minlength=len(cases)) > 0
        if branch.is_multiple:
            # The nth to end of each activity are taken to be the same copy.
            order = np.lexsort((self.log.end[rows], self.log.activity[rows], trace))
            rows, trace, places = rows[order], trace[order], np.arange(len(rows))
            copy = places - np.maximum.accumulate(places * run_starts(trace, self.log.activity[rows]))
            copies = np.ones(len(cases), np.int64)
            np.maximum.at(copies, trace, copy + 1)
            self.routes.copies[entry] = copies
            trace = (copies.cumsum() - copies)[trace] + copy
            order = np.lexsort((rows, trace))
            rows, trace, cases, ready = rows[order], trace[order], cases.repeat(copies), ready.repeat(copies)
        self.walk(rows, trace, cases, ready, entry, self.nodes[join])

    def _add(self, kind: Literal["split", "branch", "join"]) -> int:
        self.nodes.append(Node(kind, len(self.nodes)))
        return len(self.nodes) - 1

    def _number(self, node: Node) -> int:
        if node not in self.nodes:
            self.nodes.append(node)
        return self.nodes.index(node)

    def _note(self, sources: Indexes, targets: Indexes, cases: Indexes, rows: Indexes) -> None:
        for key, at in members_by_key(sources * len(self.nodes) + targets).items():
            source, target = divmod(key, len(self.nodes))
            self.routes.steps[self.nodes[source], self.nodes[target]] = Steps(cases[at], rows[at])


def _drop_rare_edges(routes: Routes, log: Log) -> None:
    """Leaves out edges that would clutter the diagram. Each node keeps a way from the start and a way to the end."""
    counts = {edge: len(steps.cases) for edge, steps in routes.steps.items()}
    graph: nx.DiGraph[Node] = nx.DiGraph()
    graph.add_weighted_edges_from((*edge, 1 / (count or 1e-6)) for edge, count in counts.items())
    graph.add_weighted_edges_from((*edge, 0) for edge in routes.early_exits() if not counts.get(edge))
    needed = {(way[-2], way[-1]) for way in nx.shortest_path(graph, START, weight="weight").values() if way[1:]}
    needed |= {(way[0], way[1]) for way in nx.shortest_path(graph, target=END, weight="weight").values() if way[1:]}
    needed -= {edge for edge in routes.early_exits() if not counts.get(edge)}
    waits, whole = log.start - routes.ready, (log.case_ends - log.case_starts).sum()
    needed |= {
        edge
        for edge, steps in routes.steps.items()
        if edge[1].kind == "activity" and waits[steps.rows].sum() > _MUCH_TIME * whole
    }
    onward = dict.fromkeys(graph, 0)
    for (source, target), count in counts.items():
        onward[source] += count * (source != target)
    rare = [
        edge
        for edge, count in counts.items()
        if edge not in needed and count < (1 if len(counts) <= _FEW_FLOWS else max(2, _RARE_FLOW * onward[edge[0]]))
    ]
    for edge in rare:
        del routes.steps[edge]
    routes.rare_flows = sum(counts[edge] > 0 for edge in rare)
    routes.rare_share = sum(counts[edge] for edge in rare) / max(sum(counts.values()), 1)
