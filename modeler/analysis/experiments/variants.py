"""Runs variants of a model side by side, on the same random numbers. Every kind of experiment is built on this."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import msgspec

from modeler.analysis.execution.jobs import Job
from modeler.analysis.execution.workers import Progress, Workers
from modeler.analysis.experiments.comparison import Comparison, Estimate, Outcome, StepWait, estimate
from modeler.analysis.replications import run_for
from modeler.analysis.results.breakdowns import with_periods_of
from modeler.analysis.results.headline import headline
from modeler.analysis.results.responses import read_responses
from modeler.analysis.results.summary import Summary
from modeler.engine.reporting.results import Results
from modeler.engine.reporting.waits import first_listed
from modeler.engine.simulation import Simulation
from modeler.model.elements.blocks import Activity, Conveyor, Transport
from modeler.model.elements.experiments import BASE, Response, Scenario
from modeler.model.fields import FigurePath
from modeler.model.figures import figure_at, figure_owner
from modeler.model.model import Model
from modeler.model.plain_words import format_duration
from modeler.model.problems import ModelError, Problem, describe_as
from modeler.model.responses import responses_of
from modeler.model.scenarios.applying import applied
from modeler.model.scenarios.picked_numbers import picks_of, values_of, with_values
from modeler.model.scenarios.responses import lacks_owner
from modeler.model.snapshot import Snapshot, take_snapshot

DEFAULT_REPLICATIONS = 10

R = TypeVar("R")
OnResult = Callable[[Callable[[], R]], None]
"""Called after each new result, with a function that returns the findings so far, since those take time to work out."""


def ignore_result(_: object) -> None:
    """An `OnResult` for a caller that wants only the end result."""


def replications_of(model: Model) -> int:
    """How many replications an experiment runs. One gives no interval, so the usual 1 is read as "not set"."""
    return model.run.replications if model.run.replications > 1 else DEFAULT_REPLICATIONS


def stage(progress: Progress, start: float, end: float) -> Progress:
    """A progress callback for a part of the work, which maps 0 to 1 onto `start` to `end` of the whole."""
    return lambda done: progress(start + (end - start) * (done or 0))


def variant_of(snapshot: Snapshot, scenario: Scenario) -> Snapshot:
    """The snapshot to run for a scenario. Raises `ModelError` if that clashes with the base or fails its check."""
    base = snapshot.model
    if not scenario.changes and picks_of(base).keys().isdisjoint(scenario.variables):
        return replace(snapshot, model=with_values(base, scenario.variables))
    model, clashes = applied(base, scenario)
    model = with_values(model, scenario.variables)
    where = describe_as("scenario", scenario.name)
    if stopping := [Problem(clash.message, where) for clash in clashes if clash.kind != "value"]:
        raise ModelError(stopping)
    try:
        variant = take_snapshot(model, snapshot.data.folder)
    except ModelError as error:
        raise ModelError(Problem(str(each), where) for each in error.problems if each.severity == "error") from None
    data = snapshot.data if variant.data == snapshot.data else variant.data  # The same data is sent to workers once.
    return Snapshot(model, data, tuple(Problem(clash.message, where, severity="warning") for clash in clashes))


def format_values(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


class Variant:
    """One scenario, and what its replications have given so far. Only `values` and `unfinished` grow with them."""

    def __init__(
        self,
        name: str,
        snapshot: Snapshot,
        keeps_figures: bool = False,
        responses: tuple[Response, ...] = (),
        keeps_waits: bool = False,
    ) -> None:
        self.name, self.snapshot, self.keeps_figures = name, snapshot, keeps_figures
        self.responses = responses or responses_of(snapshot.model)
        steps = (
            block
            for block in snapshot.model.blocks
            if keeps_waits and isinstance(block, Activity | Transport | Conveyor)
        )
        self._steps = [Response(name=step.id, figure=("blocks", step.name, "wait", "mean")) for step in steps]
        self._waits: dict[str, list[float | None]] = {step.name: [] for step in self._steps}
        self._unending_waits: set[str] = set()
        self.values: dict[str, list[float | None]] = {response.name: [] for response in self.responses}
        self.lower_bounds: set[str] = set()
        """The responses that, in some replication, rest on cases that could not end."""
        self.unfinished: list[float] = []
        """How many cases could not end, in each replication."""
        self.summary = Summary()
        self.absent = {response for response in self.responses if response.figure[:1] not in ((), ("over",))}
        """The responses of a partition or label value that has not turned up, and so may be misspelt."""
        self.ownerless = {
            place for place, each in enumerate(self.responses) if lacks_owner(snapshot.expanded, each.figure)
        }
        """The places among the responses of those whose element this scenario does not have."""

    def job(self, replication: int) -> Job[Results]:
        figures = [response.figure for response in (*self.responses, *self._steps) if response.figure]
        measure = Simulation.run if self.keeps_figures else partial(run_for, figures)
        return Job(with_periods_of(self.snapshot, figures), replication, measure, self.name)

    def add(self, replication: int, results: Results) -> None:
        statistics = headline(results).statistics
        values, lower_bounds = read_responses(self.snapshot.model, self.responses, statistics)
        for name, value in values.items():
            self.values[name].append(value)
        self.lower_bounds |= lower_bounds
        waits, unending = read_responses(self.snapshot.model, self._steps, statistics)
        for key, value in waits.items():
            self._waits[key].append(value)
        self._unending_waits |= unending
        self.unfinished.append(results.all_cases.unfinished if results.all_cases else 0)
        self.absent = {each for each in self.absent if figure_at(statistics, each.figure[:-1]) is None}
        bare = msgspec.structs.replace(results, statistics={}, all_cases=None)
        self.summary.add(replication, results if self.keeps_figures else bare)

    def estimates(self) -> dict[str, Estimate]:
        return {name: estimate(values, name in self.lower_bounds) for name, values in self.values.items()}

    def outcome(self, varied: Sequence[str] = ()) -> Outcome:
        results, given = self.summary.results(), values_of(self.snapshot.model)
        return Outcome(
            name=self.name,
            variables={name: given.get(name) for name in varied},
            replications=results.replications,
            responses=self.estimates(),
            differences={},
            values={name: list(values) for name, values in self.values.items()},
            warnings=results.warnings,
            statistics=results.statistics,
            half_widths=results.half_widths or {},
            all_cases=results.all_cases,
            end_time=results.end_time,
            waits={
                key: StepWait(estimate(values, key in self._unending_waits), list(values))
                for key, values in self._waits.items()
            },
        )


def run_variants(
    variants: Sequence[Variant], numbers: range, workers: Workers, progress: Progress | None = None
) -> Iterator[Variant]:
    """Gives each variant whenever it has a new replication. They take turns, so that all fill in together."""
    jobs = (variant.job(number) for number in numbers for variant in variants)
    for index, (job, results) in enumerate(workers.perform(jobs, len(numbers) * len(variants), progress)):
        variant = variants[index % len(variants)]
        variant.add(job.replication, results)
        yield variant


def compare(
    variants: Sequence[Variant], notes: Sequence[str] = (), first_replication: int = 1, baseline: str = BASE
) -> Comparison:
    base = variants[0].snapshot.model
    values = [values_of(variant.snapshot.model) for variant in variants]
    varied = [name for name, value in values[0].items() if any(each.get(name, value) != value for each in values)]
    outcomes = [variant.outcome(varied) for variant in variants]
    notes = [*notes, *_gaps(variants, outcomes), *_lengths(base, variants[0].responses, outcomes)]
    found = Comparison(base.run.seed, variants[0].responses, baseline, outcomes, notes, first_replication)
    return found.against(baseline)


def _lengths(model: Model, responses: Sequence[Response], outcomes: Sequence[Outcome]) -> Iterator[str]:
    """Says so if letting cases finish has made runs of one length unequal, and a response depends on that."""
    done = sorted((each for each in outcomes if each.replications), key=lambda each: each.end_time)
    totals = [f'"{each.name}"' for each in responses if _is_over_time(each.figure)]
    if model.run.until is not None and totals and done and (more := done[-1].longer_than(done[0])):
        advice = ' To compare over one period, turn off "Let cases finish".' if model.run.drain else ""
        yield (
            f'The runs of "{done[-1].name}" last {format_duration(model, more)} longer than those of "{done[0].name}",'
            f" which by itself changes {first_listed(totals, 3)}.{advice}"
        )


def _is_over_time(figure: FigurePath) -> bool:
    """Whether a figure changes with the length of a run in which the same work is done."""
    of_resource = figure[:1] == ("resources",) and figure[-1] in ("utilization", "wages", "cost")
    return of_resource or (figure[:1] == ("costs",) and figure[-1] in ("total", "wages", "per_case", "per_good_case"))


def _gaps(variants: Sequence[Variant], outcomes: Sequence[Outcome]) -> Iterator[str]:
    total = sum(outcome.replications for outcome in outcomes)
    for place, response in enumerate(variants[0].responses):
        name = response.name
        without = [each.name for each in variants if place in each.ownerless]
        if without:
            has_value = any(outcome.responses[name].count for outcome in outcomes if outcome.name in without)
            where = first_listed(without, 5)
            effect = "counts as 0" if has_value else "has no value"
            yield f'There is no "{figure_owner(response.figure)}" in {where}, so "{name}" {effect} there.'
        elif total and all(variant.responses[place] in variant.absent for variant in variants):
            yield f'"{name}" is of {figure_owner(response.figure)}, which never turned up. Is it spelt as in the model?'
        elif stuck := [outcome.name for outcome in outcomes if outcome.responses[name].at_least]:
            where = f" in {first_listed(stuck, 5)}" if len(outcomes) > 1 else ""
            yield f'There is no verdict on "{name}"{where}: some cases cannot end, so it is only a lower bound.'
        elif lacking := total - sum(outcome.responses[name].count for outcome in outcomes):
            yield f'"{name}" had no value in {lacking:,} of {total:,} replications, which are left out of its mean.'
