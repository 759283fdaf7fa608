"""Finds the parallel joins at which a case would be stuck, by playing random cases through a page.

BPMN lets gateways pair up in any way, or not at all. Such a join becomes an inclusive one, which waits only for the
tokens that are under way. No join goes back, so this ends.
"""

import random
from collections import Counter

import networkx as nx

from modeler.exchange.bpmn.importer.draft import Link, Page, Step
from modeler.model.elements.blocks import Split

_CLEAN_PLAYS = 200
_MOST_MOVES = 1_500_000


def infer_joins(page: Page) -> None:
    starts = [step for step in page.steps if step.is_start]
    if not starts or not any(step.joins == "parallel" for step in page.steps):
        return
    graph: nx.DiGraph[Step | Page] = nx.DiGraph((step, link.target) for step in page.steps for link in step.outs)
    graph.add_edges_from((page, start) for start in starts)
    upstream = {step: place for place, step in enumerate(nx.dfs_postorder_nodes(graph, page))}
    dice, moves, clean = random.Random(0), 0, 0
    while clean < _CLEAN_PLAYS and moves < _MOST_MOVES:
        play = _Play(dice, upstream)
        play.run(dice.choice(starts), most_moves=200 + 20 * len(page.steps))
        moves, clean = moves + play.moves, 0 if play.loosened else clean + 1


class _Play:
    """One case, whose tokens are the links that they are on."""

    def __init__(self, dice: random.Random, upstream: dict[Step | Page, int]) -> None:
        self.dice, self.upstream = dice, upstream
        self.moving: list[Link] = []
        self.waiting: dict[Step, Counter[Link]] = {}
        self.moves = 0
        self.loosened = False

    def run(self, start: Step, most_moves: int) -> None:
        self._leave(start)
        while (self.moving or self.waiting) and self.moves < most_moves:
            self.moves += 1
            if self.moving:
                self._arrive(self.moving.pop(self.dice.randrange(len(self.moving))))
            else:
                self._unblock()

    def _arrive(self, link: Link) -> None:
        step = link.target
        if step.joins not in ("parallel", "inclusive"):
            self._leave(step)
            return
        self.waiting.setdefault(step, Counter())[link] += 1
        if len(self.waiting[step]) == len(step.ins):
            self._merge(step)

    def _unblock(self) -> None:
        """Lets a join go on once no token moves: an inclusive one if there is one, and else a parallel one is stuck."""
        step = max(self.waiting, key=lambda step: (step.joins == "inclusive", self.upstream[step]))
        if step.joins == "parallel":
            step.joins, self.loosened = "inclusive", True
            text = "not all its flows always bring a token, so it waits only for those under way."
            step.remarks.append(("Changed", text))
        self._merge(step)

    def _merge(self, step: Step) -> None:
        self.waiting[step] -= Counter(self.waiting[step].keys())
        if not self.waiting[step]:
            del self.waiting[step]
        self._leave(step)

    def _leave(self, step: Step) -> None:
        if step.node.ends_process and not step.outs:
            self.moving.clear()
            self.waiting.clear()
        elif step.kind is Split:
            links = [link for link in step.outs if "when" not in link.fields or self.dice.random() < 0.5]
            self.moving += links or [self.dice.choice(step.outs)]
        elif step.outs:
            self.moving += (link for link in step.outs if link.is_beside and self.dice.random() < 0.5)
            self.moving.append(self.dice.choice([link for link in step.outs if not link.is_beside]))
