"""Advises a warm-up by MSER-5, and gives the curves of a Welch plot."""

from dataclasses import dataclass, replace
from math import ceil, floor, log10

import msgspec
import numpy as np

from modeler.analysis.execution.jobs import Job, OnProgress
from modeler.analysis.execution.workers import Workers
from modeler.analysis.experiments.comparison import Row
from modeler.analysis.experiments.variants import OnResult, ignore_result, replications_of
from modeler.analysis.results.periods import Numbers, PeriodTotals
from modeler.analysis.results.responses import figure_fault, figures_offered
from modeler.engine.errors import RunError
from modeler.engine.simulation import Simulation, Status
from modeler.model.elements.blocks import Source
from modeler.model.fields import FigurePath, with_value
from modeler.model.figures import figure_at, rounded
from modeler.model.model import Model
from modeler.model.problems import ModelError, Problem
from modeler.model.responses import response_for
from modeler.model.snapshot import Snapshot
from modeler.model.steady_state import why_overloaded, why_terminating

CASES_UNDER_WAY = ("cases", "content")

_WINDOWS, _BATCH = 500, 5
_FEWEST_BATCHES = 10
_WELCH_REACH = 12
_UNSETTLED = 0.45
"""MSER may cut at most half. A cut so near that means that it would rather have cut more."""
_DRIFT = 0.7
"""The correlation with time past which what is left is no steady state. MSER alone misses slow growth."""
_LONG_RUN_SAMPLES, _STEPS_PER_SAMPLE = 400, 1000


class WarmupAdvice(msgspec.Struct, frozen=True):
    """The warm-up that is advised for a model, judged by one figure, and the curves of its Welch plot."""

    figure: FigurePath
    replications: int
    warmup: float | None
    """The advised length of the warm-up. None if the model is terminating or overloaded, or has not settled."""
    verdict: str
    steady_mean: float | None
    times: list[float]
    """The end of each period of the run."""
    means: list[float | None]
    """The figure's mean in each period, over all replications."""
    smoothed: list[float | None]
    """Welch's moving average of `means`."""
    is_terminating: bool = False
    """Whether the model stands for one period with a start and an end, of which nothing should be left out."""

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
    ending = why_terminating(model, snapshot.data)
    if ending and not model.run.until:
        return _terminating(WarmupAdvice(figure, 0, None, "", None, [], [], []), ending)
    if not model.run.until:
        raise ModelError([Problem("Advice on the warm-up needs a run of a fixed length.", path=("run", "until"))])
    if fault := figure_fault(figures_offered(snapshot), (*figure, "mean")):
        raise ModelError(
            [Problem(f"The warm-up is judged by a figure that has a mean, such as cases.content. {fault}")]
        )
    cold = replace(snapshot, model=with_value(model, ("run", "warmup"), 0))
    measure = PeriodTotals(figure, [model.run.until * (index + 1) / _WINDOWS for index in range(_WINDOWS)])
    total, done, sums = replications_of(model), 0, np.zeros((_WINDOWS, 2))

    # Those who stay on offer more hours than their shifts, so only the longer run can tell whether they keep up.
    stays = any(resource.at_shift_end == "stay" for resource in model.resources)
    overload = None if stays else why_overloaded(_without_finite_arrivals(snapshot), snapshot.data)

    def advice() -> WarmupAdvice:
        found = _advice(measure, sums, done, model)
        return _terminating(found, ending) if ending else _overloaded(found, overload) if overload else found

    for _, totals in workers.perform((Job(cold, number + 1, measure) for number in range(total)), total):
        sums, done = sums + totals, done + 1
        on_result(advice)
    if advice().warmup is not None:
        endless = replace(cold, model=with_value(cold.model, ("run", "until"), None))
        [(_, grows)] = workers.perform([Job(endless, 1, _KeepsGrowing(model.run.until))], 1)
        overload = "in a longer run, the cases under way keep growing" if grows else None
    return advice()


def _without_finite_arrivals(snapshot: Snapshot) -> Model:
    """The model without the tokens of sources that stop, such as a backlog. Their work is no lasting load."""
    model = snapshot.model
    for index, block in enumerate(model.blocks):
        if isinstance(block, Source):
            alone = msgspec.structs.replace(model, blocks=(with_value(block, ("counted",), True),), resources=())
            if why_terminating(alone, snapshot.data):
                model = with_value(model, ("blocks", index, "quantity"), 0)
    return model


def _terminating(found: WarmupAdvice, reason: str) -> WarmupAdvice:
    verdict = (
        f"Use no warm-up: {reason}. Such a process has no steady state, and its start is part of what is measured."
    )
    return msgspec.structs.replace(found, warmup=None, steady_mean=None, verdict=verdict, is_terminating=True)


def _overloaded(found: WarmupAdvice, reason: str) -> WarmupAdvice:
    verdict = (
        f"No warm-up can be advised: {reason}. A queue that grows without end has no steady state, so waits depend on"
        " how long the model runs."
    )
    return msgspec.structs.replace(found, warmup=None, steady_mean=None, verdict=verdict)


@dataclass(frozen=True)
class _KeepsGrowing:
    """A job's measure that runs on past the model's end, and tells whether the cases under way grow without end.

    A short run of a slightly overloaded queue looks settled. In a long one, only a stable queue keeps coming back down.
    A model that is too large to get far in the steps allowed has enough cases for MSER to judge it.
    """

    until: float

    def __call__(self, simulation: Simulation, on_progress: OnProgress) -> bool:
        content, samples, usual = figure_at(simulation.view.figures(), CASES_UNDER_WAY), list[float](), 0.0
        try:
            while len(samples) < _LONG_RUN_SAMPLES:
                status = simulation.advance(_STEPS_PER_SAMPLE, until=None if usual else self.until)
                if status is Status.FINISHED:
                    return False
                usual = usual or (content.high + 10 if status is Status.RESTING else 0)
                if usual and content.current > 50 * usual:
                    return True
                samples.append(content.current)
                on_progress(simulation)
        except RunError:  # The model need not be valid past its end, as where it looks up the hour in a table.
            return False
        first, *_, last = np.array_split(samples, 4)
        return bool(simulation.time > 4 * self.until and last.min() > 2 * first.mean() + 10)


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
