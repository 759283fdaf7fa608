"""Advises a warm-up by MSER-5, and gives the curves of a Welch plot."""

from dataclasses import replace
from math import ceil, floor, log10

import msgspec
import numpy as np

from modeler.analysis.execution.jobs import Job
from modeler.analysis.execution.workers import Workers
from modeler.analysis.experiments.comparison import Row
from modeler.analysis.experiments.variants import OnResult, ignore_result, replications_of
from modeler.analysis.results.periods import Numbers, PeriodTotals
from modeler.analysis.results.responses import figure_fault, figures_offered
from modeler.model.fields import FigurePath, with_value
from modeler.model.figures import rounded
from modeler.model.model import Model
from modeler.model.problems import ModelError, Problem
from modeler.model.responses import response_for
from modeler.model.snapshot import Snapshot

CASES_UNDER_WAY = ("cases", "content")

_WINDOWS, _BATCH = 500, 5
_FEWEST_BATCHES = 10
_WELCH_REACH = 12
_UNSETTLED = 0.45
"""MSER may cut at most half. A cut so near that means that it would rather have cut more."""
_DRIFT = 0.7
"""The correlation with time past which what is left is no steady state. MSER alone misses slow growth."""


class WarmupAdvice(msgspec.Struct, frozen=True):
    """The warm-up that is advised for a model, judged by one figure, and the curves of its Welch plot."""

    figure: FigurePath
    replications: int
    warmup: float | None
    """The advised length of the warm-up. None if the figure has not settled."""
    verdict: str
    steady_mean: float | None
    times: list[float]
    """The end of each period of the run."""
    means: list[float | None]
    """The figure's mean in each period, over all replications."""
    smoothed: list[float | None]
    """Welch's moving average of `means`."""

    def rows(self) -> list[Row]:
        columns = zip(self.times, self.means, self.smoothed, strict=True)
        return [{"time": time, "mean": mean, "smoothed": smoothed} for time, mean, smoothed in columns]


def advise_warmup(
    snapshot: Snapshot,
    workers: Workers,
    on_result: OnResult[WarmupAdvice] = ignore_result,
    figure: FigurePath = CASES_UNDER_WAY,
) -> WarmupAdvice:
    """Runs the model without a warm-up and advises one. `figure` is a level or a tally, with or without "mean"."""
    model, figure = snapshot.model, figure[:-1] if figure[-1] == "mean" else figure
    if not model.run.until:
        raise ModelError([Problem("Advice on the warm-up needs a run of a fixed length.", path=("run", "until"))])
    if fault := figure_fault(figures_offered(snapshot), (*figure, "mean")):
        raise ModelError(
            [Problem(f"The warm-up is judged by a figure that has a mean, such as cases.content. {fault}")]
        )
    cold = replace(snapshot, model=with_value(model, ("run", "warmup"), 0))
    measure = PeriodTotals(figure, [model.run.until * (index + 1) / _WINDOWS for index in range(_WINDOWS)])
    total, done, sums = replications_of(model), 0, np.zeros((_WINDOWS, 2))

    def advice() -> WarmupAdvice:
        return _advice(measure, sums, done, model)

    for _, totals in workers.perform((Job(cold, number + 1, measure) for number in range(total)), total):
        sums, done = sums + totals, done + 1
        on_result(advice)
    return advice()


def mser(batches: Numbers) -> int:
    """How many batch means to leave out so that the mean of the rest has the least standard error."""
    scores = [batches[cut:].var() / (len(batches) - cut) for cut in range(len(batches) // 2 + 1)]
    noise = 1e-24 * float(np.mean(batches**2))
    return next(cut for cut, score in enumerate(scores) if score <= min(scores) + noise)


def _drifts(batches: Numbers) -> bool:
    varies = np.ptp(batches) > 0.02 * abs(batches.mean())
    return bool(varies and abs(np.corrcoef(batches, np.arange(len(batches)))[0, 1]) > _DRIFT)


def _advice(measure: PeriodTotals, sums: Numbers, replications: int, model: Model) -> WarmupAdvice:
    batches = sums.reshape(-1, _BATCH, 2).sum(axis=1)
    filled, title = np.flatnonzero(batches[:, 1]), f'"{response_for(model, (*measure.figure, "mean"), ()).name}"'
    warmup, steady = None, None
    if len(filled) < _FEWEST_BATCHES:
        verdict = f"{title} has too few values to judge by. Try another figure, or a longer run."
    elif (cut := mser(values := batches[filled, 0] / batches[filled, 1])) >= _UNSETTLED * len(values) or _drifts(
        values[cut:]
    ):
        verdict = (
            f"{title} has not settled by the middle of the run. Either the run is too short, or there is no steady"
            " state, as when a queue grows without end."
        )
    else:
        warmup = _rounded_up(measure.ends[filled[cut] * _BATCH - 1]) if cut else 0
        steady = _mean(batches[filled[cut] :])
        verdict = f"Leave out the first {rounded(warmup)} {model.time_unit}." if cut else "No warm-up is needed."
        verdict += f" {title} {'then settles' if cut else 'stays'} at about {rounded(steady or 0)}."
    # As in Welch's method, the average reaches no further ahead than it can reach back.
    reaches = (min(index, _WELCH_REACH) for index in range(_WINDOWS))
    smoothed = [_mean(sums[index - reach : index + reach + 1]) for index, reach in enumerate(reaches)]
    means = [_mean(sums[index : index + 1]) for index in range(_WINDOWS)]
    return WarmupAdvice(measure.figure, replications, warmup, verdict, steady, measure.ends, means, smoothed)


def _mean(sums: Numbers) -> float | None:
    total, weight = sums.sum(axis=0)
    return float(total / weight) if weight else None


def _rounded_up(time: float) -> float:
    """The time, rounded up to two significant digits."""
    unit = 10.0 ** (floor(log10(time)) - 1)
    return float(f"{ceil(time / unit - 1e-9) * unit:.3g}")
