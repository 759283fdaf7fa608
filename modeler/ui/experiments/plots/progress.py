"""How a figure settles during a run, and how a search closes in on the best."""

from collections.abc import Sequence
from itertools import accumulate
from math import inf

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from modeler.analysis.experiments.optimiser import Trial
from modeler.analysis.experiments.variants import format_values
from modeler.analysis.experiments.warmup_advice import WarmupAdvice
from modeler.model.figures import rounded
from modeler.ui.experiments.plots.base import FindingsPlot, numbers, pen
from modeler.ui.panels.export import Cell
from modeler.ui.widgets.theme import theme


class WelchPlot(FindingsPlot):
    """Plots a figure's mean over time and its moving average, with the advised warm-up shaded."""

    def __init__(self) -> None:
        super().__init__("Welch plot")
        self.key.setColumnCount(3)

    def show_advice(self, advice: WarmupAdvice, across: str, up: str) -> None:
        def drawing() -> None:
            means = f"Mean of {advice.replications:,} replications"
            self.plot(advice.times, numbers(advice.means), pen=pen("accent", alpha=0.35), connect="finite", name=means)
            smoothed = numbers(advice.smoothed)
            self.plot(
                advice.times,
                smoothed,
                pen=pen("accent", width=1.6),
                antialias=True,
                connect="finite",
                name="Moving average",
            )
            if advice.warmup is not None and advice.steady_mean is not None:
                steady = pen("text", Qt.PenStyle.DashLine)
                self.plot([advice.warmup, advice.times[-1]], [advice.steady_mean] * 2, pen=steady, name="Steady mean")
            if advice.warmup:
                shade = theme.colour("warning", 0.16)
                self.addItem(pg.LinearRegionItem((0, advice.warmup), movable=False, brush=shade, pen=pg.mkPen(None)))
                text = {"position": 0.97, "color": theme.colour("warning"), "anchors": [(0, 0.5)] * 2}
                title = f"Warm-up {rounded(advice.warmup)}"
                self.addItem(pg.InfiniteLine(advice.warmup, pen=pen("warning"), label=title, labelOpts=text))
            known = [mean for mean in advice.means if mean is not None]
            self.show_area(0, advice.times[-1], min([0, *known]), 1.18 * max([0, *known]) or 1)

        rows: list[Sequence[Cell]] = [
            (across, up, "Moving average"),
            *zip(advice.times, advice.means, advice.smoothed, strict=True),
        ]
        self.draw(drawing, lambda: rows, across, up)


class SearchPlot(FindingsPlot):
    """Plots the objective of each of the optimiser's trials, and the best so far."""

    def __init__(self) -> None:
        super().__init__("The objective in each trial")
        self.across.is_whole = True

    def show_trials(self, trials: Sequence[Trial], means: Sequence[float | None], sign: int, title: str) -> None:
        """Plots the trials' means. `sign` is 1 if lower is better, else -1."""

        def drawing() -> None:
            costs = (
                sign * m if trial.feasible and m is not None else inf for trial, m in zip(trials, means, strict=True)
            )
            best = numbers([None if cost == inf else sign * cost for cost in accumulate(costs, min)])
            if np.isfinite(best).any():
                steps = np.repeat(np.arange(1, len(best) + 1), 2)[1:], np.repeat(best, 2)[:-1]
                self.plot(*steps, pen=pen("success", width=2), connect="finite", name="Best so far")
            for feasible, name, colour, symbol in (
                (True, "Trial", "accent", "o"),
                (False, "Misses a constraint", "muted", "x"),
            ):
                found = [(at + 1, m) for at, m in enumerate(means) if m is not None and trials[at].feasible == feasible]
                if found:
                    tips = [f"{format_values(trials[at - 1].variables)}: {rounded(mean)}" for at, mean in found]
                    x, y = zip(*found, strict=True)
                    self.add_points(x, y, tips, size=8, pen=None, brush=theme.colour(colour), symbol=symbol, name=name)
            self._frame([mean for mean in means if mean is not None], len(trials))

        self.draw(drawing, lambda: [("Trial", title), *enumerate(means, 1)], "Trial", title)

    def _frame(self, means: Sequence[float], trials: int) -> None:
        """Sets the axes to leave out outliers: an overloaded system can cost a thousand times the best."""
        if not means:
            return
        first, middle, third = np.percentile(means, (10, 50, 70))
        reach = 4 * (third - first) or inf
        low, high = max(min(means), middle - reach), min(max(means), middle + reach)
        span = high - low or 1
        self.show_area(0.5, trials + 0.5, low - 0.06 * span, high + 0.3 * span)
