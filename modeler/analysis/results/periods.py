"""Measures a level or a tally period by period, as differences of its running totals."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from modeler.analysis.execution.jobs import OnProgress
from modeler.engine.simulation import SLICE_SECONDS, Simulation, Status
from modeler.engine.statistics.levels import Level
from modeler.engine.statistics.tallies import Tally
from modeler.model.fields import FigurePath
from modeler.model.figures import figure_at

Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class PeriodTotals:
    """A job's measure that gives a row for each period: a level's integral and ticks, or a tally's sum and count."""

    figure: FigurePath
    ends: list[float]

    def __call__(self, simulation: Simulation, on_progress: OnProgress) -> Numbers:
        leaf, totals = figure_at(simulation.view.figures(), self.figure), [(0.0, 0.0)]
        for index, end in enumerate(self.ends):
            while simulation.advance(until=end, seconds=SLICE_SECONDS) is Status.BUSY:
                on_progress(simulation)
            if index % 10 == 0:
                on_progress(simulation)
            if isinstance(leaf, Level):
                now = min(simulation.now(end), simulation.view.ticks(end))
                totals.append((leaf.integral(now), now))
            else:
                leaf = leaf or figure_at(simulation.view.figures(), self.figure)  # A partition may turn up late.
                count = leaf.count() if isinstance(leaf, Tally) else 0
                totals.append((leaf.moments()[2] * count if count else 0.0, count))
        return np.diff(np.array(totals, dtype=np.float64), axis=0)
