"""Finds parallel sections whose optional branches are not taken regardless of each other."""

import numpy as np

from modeler.exchange.logs.discovery.routing.graph import Combinations, Node, Routes
from modeler.exchange.logs.log import Flags

_FEWEST, _MOST_BRANCHES, _DEPENDENT = 30, 4, 0.05


def add_combinations(routes: Routes, taken: dict[Node, Flags], is_whole: Flags) -> None:
    """Replaces the edges that skip such branches. `taken` marks, for each branch, the passages that had work in it.

    Only cases that are `is_whole` count. A process with deadlines is left alone, as those make cases seem to skip work.
    """
    for split in {source for source, _ in routes.steps if source.kind == "split" and not routes.deadlines}:
        branches = [target for source, target in routes.steps if source == split]
        cases = routes.steps[split, branches[0]].cases
        marks = {each: taken[each][is_whole[cases]] for each in branches}
        optional = [each for each in branches if marks[each].any() and not marks[each].all()]
        if not 2 <= len(optional) <= _MOST_BRANCHES or is_whole[cases].sum() < _FEWEST:
            continue
        bits = 1 << np.arange(len(optional))
        codes, chances = bits @ [marks[each] for each in optional], np.array([marks[each].mean() for each in optional])
        by_chance = np.where(np.arange(2 * bits[-1])[:, None] & bits, chances, 1 - chances).prod(axis=1)
        distance = np.abs(np.bincount(codes, minlength=len(by_chance)) / len(codes) - by_chance).sum() / 2
        if distance > _DEPENDENT and routes.copies.keys().isdisjoint(optional):
            routes.combinations[split] = Combinations(optional, cases[is_whole[cases]], codes)
            for edge in [edge for edge in routes.steps if edge[0] in optional and edge[1].kind == "join"]:
                del routes.steps[edge]
