"""How far it is from one place to another, and which way that goes."""

import math
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from modeler.model.data.data_files import Grid
from modeler.model.elements.places import Path
from modeler.model.fixed_values import fixed
from modeler.model.model import Model
from modeler.model.reachability import reached


def straight_line(model: Model, origin: str, goal: str) -> float | None:
    """The distance between two places in a straight line, or None unless both have coordinates."""
    first, second = (getattr(model.place_named.get(name), "at", None) for name in (origin, goal))
    return math.dist(first, second) if first and second else None


def length_of(model: Model, path: Path) -> float | None:
    """A path's length, or None if it has no usable one."""
    length = straight_line(model, path.from_, path.to) if path.length is None else fixed(model, path.length)
    return length if length is not None and length >= 0 else None


class Ways:
    """The distances between a model's places: from its table, else over its paths, or else in a straight line.

    `tables` holds the model's tables by id. The ways from a place are worked out when they are first asked for.
    """

    def __init__(self, model: Model, tables: Mapping[str, Grid]) -> None:
        self.model = model
        table = model.by_name.get(model.distances or "")
        self.grid = tables.get(table.id) if table else None
        self._shortest: dict[str, tuple[dict[str, list[str]], dict[str, float]]] = {}
        self._reached: dict[str, set[str]] = {}

    def distance(self, origin: str, goal: str) -> float | None:
        """None if there is no way."""
        if (cell := self._cell(origin, goal)) is not None:
            return cell
        if origin == goal:
            return 0.0
        return self._from(origin)[1].get(goal) if self.model.paths else straight_line(self.model, origin, goal)

    def has_way(self, origin: str, goal: str) -> bool:
        """Whether there is a distance. It searches for no shortest way, so a check can ask this cheaply."""
        if origin == goal or self._cell(origin, goal) is not None:
            return True
        if not self.model.paths:
            return straight_line(self.model, origin, goal) is not None
        if origin not in self._reached:
            found = reached([origin], lambda name: self._lengths.get(name, ()))
            is_mutual = not any(path.one_way for path in self.model.paths)
            self._reached.update(dict.fromkeys(found if is_mutual else [origin], found))
        return goal in self._reached[origin]

    def way(self, origin: str, goal: str) -> tuple[str, ...]:
        """The places that are passed, with both ends. Where no paths join them, it is just the ends."""
        before = self._from(origin)[0] if self.model.paths else {}
        if origin == goal or goal not in before:
            return (origin, goal)
        passed = [goal]
        while passed[-1] != origin:
            passed.append(before[passed[-1]][0])
        return tuple(reversed(passed))

    def why_none(self, origin: str, goal: str) -> str:
        """A sentence that says that there is no way, and what would give one."""
        causes = [f'the table "{self.model.distances}" has no such distance'] if self.model.distances else []
        if self.model.paths:
            is_one_way = self.has_way(goal, origin)
            causes.append("the paths lead only the other way" if is_one_way else "no paths join them")
        else:
            lacking = goal if self.model.place_named[origin].at else origin
            causes.append(f'"{lacking}" has no position on the floor plan')
        return f'There is no way from "{origin}" to "{goal}": {", and ".join(causes)}.'

    def _cell(self, origin: str, goal: str) -> float | None:
        row, column = self._rows.get(origin), self._columns.get(goal)
        cell = row[column] if row and column and column < len(row) else None
        return float(cell) if isinstance(cell, int | float) else None

    @cached_property
    def _rows(self) -> dict[str, Any]:
        return {place_name(row[0]): row for row in reversed(self.grid.rows) if row} if self.grid else {}

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.grid.columns) if number} if self.grid else {}

    @cached_property
    def _lengths(self) -> dict[str, dict[str, float]]:
        """The length of the shortest single path from each place to each of its neighbours."""
        lengths: dict[str, dict[str, float]] = defaultdict(dict)
        for path in self.model.paths:
            if (length := length_of(self.model, path)) is not None:
                for start, end in ((path.from_, path.to), (path.to, path.from_))[: 1 if path.one_way else 2]:
                    lengths[start][end] = min(length, lengths[start].get(end, math.inf))
        return lengths

    @cached_property
    def _graph(self) -> Any:
        import networkx  # It takes as long to import as a short run does.

        graph: Any = networkx.DiGraph()
        graph.add_nodes_from(self.model.place_named)
        for start, ends in self._lengths.items():
            graph.add_weighted_edges_from((start, end, length) for end, length in ends.items())
        return graph

    def _from(self, origin: str) -> tuple[dict[str, list[str]], dict[str, float]]:
        """For each place that can be reached: the places just before it on the shortest ways, and its distance."""
        import networkx

        if origin not in self._shortest:
            is_known = origin in self._graph
            found = networkx.dijkstra_predecessor_and_distance(self._graph, origin) if is_known else ({}, {})
            self._shortest[origin] = found
        return self._shortest[origin]


def place_name(value: object) -> str:
    """The name of the place that a cell or a label stands for. Places such as floors may be named by numbers."""
    return f"{value:.15g}" if isinstance(value, int | float) else str(value)
