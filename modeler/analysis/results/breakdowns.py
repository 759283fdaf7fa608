"""One figure broken down by the calendar, by a label's values or by both, whatever the model itself asks for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from msgspec import structs

from modeler.analysis.execution.jobs import Job
from modeler.analysis.execution.workers import Workers
from modeler.analysis.replications import ANY_KEY, run_for
from modeler.analysis.results.headline import headline
from modeler.analysis.results.pooled_percentiles import PooledPercentiles
from modeler.analysis.results.summary import Summary
from modeler.engine.reporting.figure_tree import CASE_FIGURES
from modeler.engine.reporting.results import Results
from modeler.model.calendar_periods import PERIOD_TITLES, CalendarPeriod
from modeler.model.elements.dashboards import Pin
from modeler.model.fields import FigurePath
from modeler.model.figures import figure_at, split_period, steps_of
from modeler.model.natural_order import natural_key
from modeler.model.snapshot import Snapshot

_LONGEST_BREAK = 2
"""So many empty hours between busy ones are still shown, as a lunch break is."""


class Breakdown(NamedTuple):
    """A figure, which may end in a measure, with the kind of period and the label that it is broken down by."""

    figure: FigurePath
    over: CalendarPeriod | None = None
    by: str | None = None

    def path(self, period: str = ANY_KEY, value: str = ANY_KEY) -> FigurePath:
        """The path to the figure in one period and for one value of the label. By default it stands for all."""
        return (*self._branch(period), *(("by", self.by, value) if self.by else ()), *self.figure)

    def _branch(self, period: str) -> FigurePath:
        return ("over", self.over, period) if self.over else ()

    def signs_of_work(self, period: str = ANY_KEY) -> list[FigurePath]:
        """The paths to the counts that tell whether anything happened in a period, where the figure is."""
        names = steps_of(self.figure).names
        owner = self.figure[: names[0][1] + 1] if names and names[0][0] in ("blocks", "resources", "zones") else ()
        own = [(*owner, count) for count in ("input", "output", "request_input") if owner]
        return [(*self._branch(period), *path) for path in (("cases", "created"), ("cases", "finished"), *own)]


def breakdown_of(pin: Pin) -> Breakdown:
    """A heat map is by hour and weekday. Bars and a table are by hour, unless the pin says otherwise."""
    if pin.show == "heat_map":
        return Breakdown(pin.figure, "weekday_hour")
    return Breakdown(pin.figure, pin.over or (None if pin.by else "hour"), pin.by)


def without_measure(figure: FigurePath) -> FigurePath:
    return figure[:-1] if steps_of(figure).measure else figure


def is_kept_by_label(figure: FigurePath) -> bool:
    """Whether a run can break this figure down by a label's values."""
    section, key = figure[0], steps_of(figure).figure.removeprefix("cases.")
    keys = {"cases": CASE_FIGURES, "blocks": ("wait", "cycle_time")}
    return section in ("tallies", "service_levels") or key in keys.get(section, ())


def measure_breakdowns(snapshot: Snapshot, breakdowns: Sequence[Breakdown], workers: Workers | None = None) -> Results:
    """Runs the model's replications, and returns `headline` results with only what these breakdowns need.

    Breaking figures down draws no random number, so these are the same replications as in any other run.
    Raises `ReplicationError` and `WorkerError`.
    """
    labels = (*snapshot.model.statistics_by, *(each.by for each in breakdowns if each.by))
    model = structs.replace(
        snapshot.model,
        statistics_over=tuple(dict.fromkeys(each.over for each in breakdowns if each.over)),
        statistics_by=tuple(dict.fromkeys(labels)),
    )
    paths = [path for each in breakdowns for path in (each.path(), *each.signs_of_work())]
    total, summary, pooled = model.run.replications, Summary(), PooledPercentiles()
    measure = partial(run_for, list(dict.fromkeys(paths)), with_observations=True)
    jobs = (Job(replace(snapshot, model=model), number + 1, measure) for number in range(total))
    for job, results in (workers or Workers(jobs=1)).perform(jobs, total):
        pooled.take_observations(job.replication, shown := structs.replace(headline(results), all_cases=None))
        summary.add(job.replication, shown)
    pooled.put_into(means := summary.results())
    return means


def breakdown_study(breakdowns: Sequence[Breakdown], snapshot: Snapshot, workers: Workers, _: object) -> Results:
    """`measure_breakdowns` as a study for `Background`, once its first argument is given."""
    return measure_breakdowns(snapshot, breakdowns, workers)


def with_periods_of(snapshot: Snapshot, figures: Sequence[FigurePath]) -> Snapshot:
    """The snapshot to run for these figures: it is broken down over each kind of period that they name."""
    own, named = snapshot.model.statistics_over, {figure[1] for figure in figures if split_period(figure)[0]}
    if not (added := [kind for kind in PERIOD_TITLES if kind in named and kind not in own]):
        return snapshot
    return replace(snapshot, model=structs.replace(snapshot.model, statistics_over=(*own, *added)))


def values_of(statistics: dict[str, Any], breakdown: Breakdown, periods: Sequence[str]) -> list[str]:
    """The label's values for which the figure has been observed in any of these periods, in order."""
    if not breakdown.by:
        return [""]
    found = {
        value
        for period in periods
        for value in figure_at(statistics, breakdown.path(period)[: -len(breakdown.figure) - 1]) or ()
        if number_at(statistics, breakdown.path(period, value))[1] is not None
    }
    return sorted(found, key=natural_key)


def number_at(statistics: dict[str, Any], path: FigurePath) -> tuple[FigurePath, float | None]:
    """The number that a path leads to, with its whole path: that of the mean, if it ends at a level or a tally."""
    found = figure_at(statistics, path)
    return ((*path, "mean"), found.get("mean")) if isinstance(found, dict) else (path, found)


def periods_of(statistics: dict[str, Any], breakdown: Breakdown) -> list[str]:
    """The keys of the periods that are worth showing, in order: not the hours and days in which nothing happens."""
    if not breakdown.over:
        return [""]
    keys = sorted(figure_at(statistics, ("over", breakdown.over)) or (), key=natural_key)

    def is_used(key: str) -> bool:
        paths = [breakdown.path(key, value) for value in values_of(statistics, breakdown, [key])]
        found = [pair for pair in (number_at(statistics, path) for path in paths) if pair[1] is not None]
        if found and any(figure_at(statistics, path) for path in breakdown.signs_of_work(key)):
            return True
        # A level lasts through the night without anything happening.
        return any(number for path, number in found if figure_at(statistics, (*path[:-1], "current")) is None)

    runs = [(used, list(run)) for used, run in groupby(keys, is_used)]
    longest = {"hour": _LONGEST_BREAK, "week": len(keys), "month": len(keys)}.get(breakdown.over, 0)
    kept = (run for at, (used, run) in enumerate(runs) if used or (0 < at < len(runs) - 1 and len(run) <= longest))
    return [key for run in kept for key in run] or keys
