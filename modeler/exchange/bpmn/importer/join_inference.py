"""Infers how each join must wait, by playing random cases through a page.

BPMN lets gateways pair up in any way, or not at all. A join by family is right only where it closes one split, so
each starts as that and is loosened when a case shows otherwise: a parallel join first to one token from each flow,
and any join at last to a plain merge. No join goes back, so this ends.
"""

from __future__ import annotations

import random
from dataclasses import dataclass, field

import networkx as nx

from modeler.exchange.bpmn.importer.draft import Link, Page, Step
from modeler.model.elements.blocks import Decide, ProcessStart, Source, Split

_CLEAN_PLAYS = 80
_MOST_MOVES = 1_500_000


@dataclass(eq=False)
class _Family:
    outer: _Family | None
    depth: int
    living: int


@dataclass(eq=False)
class _Token:
    number: int
    link: Link
    family: _Family | None


@dataclass
class _Findings:
    depths: dict[Step, set[int]] = field(default_factory=dict)
    merged: dict[Step, list[int]] = field(default_factory=dict)
    """For each join, how many tokens it merged each time."""


def infer_joins(page: Page) -> dict[Step, set[int]]:
    """Sets how each join waits. Returns, for each end, the numbers of splits that tokens were still inside there."""
    starts = [step for step in page.steps if step.kind in (Source, ProcessStart)]
    joins = [step for step in page.steps if step.joins]
    if not joins and not any(step.kind is Split for step in page.steps):
        return {}
    graph: nx.DiGraph[Step | Page] = nx.DiGraph((step, link.target) for step in page.steps for link in step.outs)
    graph.add_edges_from((page, start) for start in starts)
    upstream = {step: place for place, step in enumerate(nx.dfs_postorder_nodes(graph, page))}
    dice, found, moves, clean = random.Random(0), _Findings(), 0, 0
    while clean < _CLEAN_PLAYS and moves < _MOST_MOVES:
        play = _Play(dice, found, upstream)
        play.run(dice.choice(starts), most_moves=200 + 20 * len(page.steps))
        moves, clean = moves + play.moves, clean + 1
        for step, counts in found.merged.items() if clean == _CLEAN_PLAYS else ():
            if len(counts) > _CLEAN_PLAYS / 2 and max(counts) == 1:
                play.make_merge(step, "no two tokens of a case come to it together, so it is a plain merge.")
        if play.loosened:
            clean, found = 0, _Findings()
    for step in joins:
        if step.needs_all and step not in found.merged:
            step.joins = "flows"
    return found.depths


class _Play:
    def __init__(self, dice: random.Random, found: _Findings, upstream: dict[Step | Page, int]) -> None:
        self.dice, self.found, self.upstream = dice, found, upstream
        self.moving: list[_Token] = []
        self.waiting: dict[Step, list[_Token]] = {}
        self.moves = self.made = 0
        self.loosened = False

    def run(self, start: Step, most_moves: int) -> None:
        self._leave(start, _Token(0, start.outs[0], None))
        while (self.moving or self.waiting) and self.moves < most_moves:
            self.moves += 1
            if self.moving:
                index = self.dice.randrange(len(self.moving))
                self.moving[index], self.moving[-1] = self.moving[-1], self.moving[index]
                self._arrive(self.moving.pop())
            else:
                self._unblock()

    def _arrive(self, token: _Token) -> None:
        step = token.link.target
        if not step.joins:
            self._leave(step, token)
            return
        self.waiting.setdefault(step, []).append(token)
        if not step.needs_all or len(self.waiting[step]) < len(step.ins):
            return
        firsts = {other.link: other for other in reversed(self.waiting[step])}
        if len(firsts) == len(step.ins):
            if step.joins == "family" and not _is_family(list(firsts.values())):
                step.joins, self.loosened = "flows", True
            self._merge(step, list(firsts.values()))

    def _unblock(self) -> None:
        """Lets a join go on once no token moves.

        This is when BPMN's inclusive join goes on, and where its parallel join is stuck.
        """
        for step, tokens in self.waiting.items():
            for family in dict.fromkeys(token.family for token in tokens):
                members = [token for token in tokens if token.family is family]
                is_outer = any(other.family is _outer(family) for other in tokens if family)
                if (
                    not step.needs_all
                    and not is_outer
                    and (_is_family(members) or (family is None and len(members) == 1))
                ):
                    self._merge(step, members)
                    return
        step = max(self.waiting, key=self.upstream.__getitem__)
        if step.needs_all:
            step.joins, step.needs_all, self.loosened = "family", False, True
            step.remarks.append(
                ("Changed", "not all its flows always bring a token, so it waits only for those under way.")
            )
        else:
            self.make_merge(step, "it pairs with no split, so tokens pass it without waiting for each other.")

    def make_merge(self, step: Step, why: str) -> None:
        step.kind, step.joins, step.remarks, self.loosened = Decide, None, [("Changed", why)], True
        self.moving += self.waiting.pop(step, ())

    def _merge(self, step: Step, tokens: list[_Token]) -> None:
        survivor, *others = sorted(tokens, key=lambda token: token.number)
        self.found.merged.setdefault(step, []).append(len(tokens))
        gone = set(tokens)
        self.waiting[step] = [token for token in self.waiting[step] if token not in gone]
        if not self.waiting[step]:
            del self.waiting[step]
        for token in others:
            _end(token)
        if step.joins == "family":
            survivor.family = _outer(survivor.family)
        self._leave(step, survivor)

    def _leave(self, step: Step, token: _Token) -> None:
        if not step.outs:
            self.found.depths.setdefault(step, set()).add(_depth(token))
            _end(token)
        elif step.kind is Split:
            links = [link for link in step.outs if "when" not in link.fields or self.dice.random() < 0.5]
            links = [
                link for link in links or [self.dice.choice(step.outs)] for _ in range(1 + ("count" in link.fields))
            ]
            family = _Family(token.family, _depth(token) + 1, len(links))
            numbers = [token.number, *range(self.made + 1, self.made + len(links))]
            self.made += len(links)
            self.moving += (_Token(number, link, family) for number, link in zip(numbers, links, strict=True))
        else:
            token.link = self.dice.choice(step.outs)
            self.moving.append(token)


def _depth(token: _Token) -> int:
    return token.family.depth if token.family else 0


def _outer(family: _Family | None) -> _Family | None:
    return family and family.outer


def _is_family(tokens: list[_Token]) -> bool:
    family = tokens[0].family
    return family is not None and family.living == len(tokens) and all(token.family is family for token in tokens)


def _end(token: _Token) -> None:
    """Takes a token out of its family. A family counts as one member of the family around it."""
    family = token.family
    while family:
        family.living -= 1
        family = None if family.living else family.outer
