"""Percentiles of the observations of all replications together.

One replication may have only a handful of waits in an hour of a weekday. Their 90th percentile is then too low, and so
is its mean over any number of replications.
"""

from collections.abc import Iterator
from math import sqrt
from typing import Any

from modeler.analysis.results.intervals import t_quantile
from modeler.engine.reporting.results import OBSERVATIONS, Results
from modeler.engine.statistics.tallies import Tally
from modeler.model.fields import FigurePath
from modeler.model.figures import figure_at, percent_in

_SECTIONS = 10


class _Pool:
    """The observations of one tally: all of them, and in sections that each hold every tenth replication."""

    def __init__(self) -> None:
        self._whole, self._sections = Tally(1.0), dict[int, Tally]()

    def add(self, replication: int, observations: list[tuple[float, float]]) -> None:
        section = self._sections.setdefault(replication % _SECTIONS, Tally(1.0))
        for value, count in observations:
            for _ in range(int(count)):
                self._whole.observe(value)
                section.observe(value)

    def percentile(self, percent: float) -> tuple[float, float | None]:
        """The percentile, and the half-width of its 95% interval by sectioning."""
        (value,), count = self._whole.percentiles([percent]), len(self._sections)
        squares = sum((each.percentiles([percent])[0] - value) ** 2 for each in self._sections.values())
        return value, t_quantile(count - 1) * sqrt(squares / count / (count - 1)) if count > 1 else None


class PooledPercentiles:
    """Pools each tally that comes with its observations in every replication. The others have enough of their own."""

    def __init__(self) -> None:
        self._pools: dict[FigurePath, _Pool | None] = {}

    def take_observations(self, replication: int, results: Results) -> None:
        """Takes the observations out of a replication's results."""
        for path, tally in _tallies(results.statistics, ()):
            if (observations := tally.pop(OBSERVATIONS)) is None:
                self._pools[path] = None
            elif observations and (pool := self._pools.setdefault(path, _Pool())):
                pool.add(replication, observations)

    def put_into(self, means: Results) -> None:
        """Replaces the means of the replications' percentiles, and their half-widths."""
        for path, pool in self._pools.items():
            if pool:
                values, half_widths = figure_at(means.statistics, path), figure_at(means.half_widths, path)
                for measure in values:
                    if (percent := percent_in(measure)) is not None:
                        values[measure], half_widths[measure] = pool.percentile(percent)


def _tallies(tree: dict[str, Any], path: FigurePath) -> Iterator[tuple[FigurePath, dict[str, Any]]]:
    if not isinstance(tree.get(OBSERVATIONS, {}), dict):
        yield path, tree
        return
    for name, branch in tree.items():
        if isinstance(branch, dict):
            yield from _tallies(branch, (*path, name))
