"""A run's figures by path, and as points for charts."""

from collections.abc import Iterable, Iterator, Mapping
from math import inf
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from modeler.engine.reporting.figure_tree import Figures
from modeler.engine.reporting.results import Results
from modeler.engine.simulation import Simulation
from modeler.engine.statistics import history
from modeler.engine.statistics.levels import Level
from modeler.engine.statistics.tallies import Tally
from modeler.model.fields import FigurePath
from modeler.model.figures import figure_at, is_of_unit

Numbers = NDArray[np.float64]

_MOST_SAMPLES = 600
_DETAILED_ACTIVATIONS, _POINTS_IN_ALL, _FEWEST_POINTS = 10_000, 12_000, 50


class Series(NamedTuple):
    """A figure over time. Where a point stands for many, `values` is their last (a level) or their mean (a tally)."""

    times: Numbers
    values: Numbers
    lows: Numbers
    highs: Numbers


class Samples(NamedTuple):
    """All that `Readings` has noted of a run so far."""

    by_path: dict[FigurePath, list[tuple[float, float]]]
    spacing: float
    taken: int
    coarsened: float
    due: float


class Unread(Mapping[str, Any]):
    """Statistics that are worked out only where one looks. Working out all of a large model takes seconds."""

    def __init__(self, simulation: Simulation, figures: Figures, time: float) -> None:
        self._simulation, self._figures, self._time = simulation, figures, time

    def __getitem__(self, key: str) -> Any:
        found = self._figures[key]
        if isinstance(found, dict):
            return Unread(self._simulation, found, self._time)
        return self._simulation.read(found, self._time)

    def __iter__(self) -> Iterator[str]:
        return iter(self._figures)

    def __len__(self) -> int:
        return len(self._figures)


class Readings:
    """Reads the figures of a run in progress, as values, series and distributions.

    Levels and tallies keep their own history. Other figures have one only if they are `sampled`.
    """

    def __init__(self, simulation: Simulation, sampled: Iterable[FigurePath] = ()) -> None:
        self._simulation, self._view = simulation, simulation.view
        self._tree: Figures = {}
        self._size = -1
        self._samples: dict[FigurePath, list[tuple[float, float]]] = {
            path: [] for path in sampled if not self.keeps_history(path)
        }
        self._spacing, self._taken, self._coarsened = 0.0, 0, 0.0
        self.due = 0.0 if self._samples else inf
        """When the next sample is to be taken."""

    @property
    def tree(self) -> Figures:
        """All the run's live figures. It is the same object until a partition, a unit or a label's value turns up."""
        if self._size != (size := self._view.tree_size):
            self._size, self._tree = size, self._view.figures()
        return self._tree

    def leaf(self, path: FigurePath) -> Any:
        """The live figure at a path. None if the run has no such figure, or not yet."""
        if len(path) > 2 and path[0] == "blocks" and (of_block := self._view.block_figures(path[1])):
            # The tree's figures of a block that takes no time are not live.
            found = figure_at(of_block, path[2:])
        elif (found := figure_at(self._tree, path)) is None:
            found = figure_at(self.tree, path)
        return None if isinstance(found, dict) else found

    def value(self, path: FigurePath, time: float) -> Any:
        """A figure's value, as the results would give it. The path may go on into a level or a tally."""
        if (leaf := self.leaf(path)) is not None:
            return self._simulation.read(leaf, time)
        return (
            None
            if (whole := self.leaf(path[:-1])) is None
            else figure_at(self._simulation.read(whole, time), path[-1:])
        )

    def glance(self, time: float) -> Results:
        """Results that are good until the run goes on. They may lack the latest partitions and values of labels."""
        simulation = self._simulation
        statistics = cast(Figures, Unread(simulation, self._tree or self.tree, time))
        return Results(time, self._view.activations, 1, simulation.warnings(), statistics)

    def keeps_history(self, path: FigurePath) -> bool:
        return isinstance(self.leaf(path), Level | Tally)

    def coarsen(self) -> None:
        """Makes the histories of a long run share a budget of points, since each costs as much as an activation."""
        view = self._view
        if view.fired > _DETAILED_ACTIVATIONS and view.clock > 1.3 * self._coarsened:
            self._coarsened = view.clock
            self._simulation.limit_histories(_POINTS_IN_ALL, _FEWEST_POINTS)

    def sample(self) -> None:
        """Takes a sample of each sampled figure. The run must be at rest at `due`."""
        for path, samples in self._samples.items():
            if isinstance(value := self.value(path, self.due), int | float):
                samples.append((self.due, value))
        self._taken += 1
        if self._taken >= _MOST_SAMPLES:
            self._taken, self._spacing = _MOST_SAMPLES // 2, 2 * self.due / _MOST_SAMPLES
            for samples in self._samples.values():
                del samples[1::2]
        self.due = max(self.due + self._spacing, self._view.in_units(self._view.next_ticks))

    def samples(self) -> Samples:
        by_path = {path: list(samples) for path, samples in self._samples.items()}
        return Samples(by_path, self._spacing, self._taken, self._coarsened, self.due)

    def restore(self, samples: Samples) -> None:
        """Follows the run to the checkpoint at which it had these samples."""
        by_path, self._spacing, self._taken, self._coarsened, self.due = samples
        self._samples = {path: list(each) for path, each in by_path.items()}
        self._tree, self._size = {}, -1

    def series(self, path: FigurePath, time: float) -> Series:
        if isinstance(leaf := self.leaf(path), Level | Tally):
            return self.series_of(leaf, time)
        now = [(time, value)] if isinstance(value := self.value(path, time), int | float) else []
        times, values = np.array([*self._samples.get(path, ()), *now], dtype=float).reshape(-1, 2).T
        return Series(times, values, values, values)

    def series_of(self, leaf: Level | Tally, time: float) -> Series:
        """The history of a level or a tally as a series. A level's series is extended to `time`."""
        numbers = memoryview(leaf.history.points(leaf.latest_point())) if leaf.history else ()
        points = np.array(numbers).reshape(-1, history.FIELDS)
        ticks = self._view.ticks(1)
        times, lows, highs = points[:, history.TIME] / ticks, points[:, history.LOW], points[:, history.HIGH]
        if isinstance(leaf, Tally):
            means = points[:, history.SUM] / points[:, history.COUNT]
            return Series(times, *(each / leaf.scale for each in (means, lows, highs)))
        columns = (np.append(each, [leaf.current] * 2) / leaf.scale for each in (points[:, history.LAST], lows, highs))
        changed = self._view.in_units(leaf.changed)
        return Series(np.append(times, [changed, max(time, changed)]), *columns)

    def distribution(self, path: FigurePath, time: float) -> tuple[Numbers, Numbers]:
        """Values and their weights, since the warm-up: a tally's observations, or the times that a level has lasted."""
        if isinstance(leaf := self.leaf(path), Tally):
            values, weights = np.array(leaf.weighted(), dtype=float).reshape(-1, 2).T
        else:
            times, values, *_ = self.series(path, time)
            start = self._view.measured_from
            values, weights = values[:-1], np.diff(np.maximum(times, start))
        return values[weights > 0], weights[weights > 0]

    def paths(self, with_units: bool = False) -> Iterator[FigurePath]:
        """The path of every figure. Those of single units, which are many, on request."""
        return _paths(self.tree, (), with_units)


def _paths(branch: Figures, start: FigurePath, with_units: bool) -> Iterator[FigurePath]:
    for key, value in branch.items():
        if not isinstance(value, dict):
            yield (*start, key)
        elif with_units or not is_of_unit((*start, key)):
            yield from _paths(value, (*start, key), with_units)
