"""Runs variants of a model side by side, on the same random numbers. Every kind of experiment is built on this."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import msgspec

from modeler.analysis.execution.jobs import Job
from modeler.analysis.execution.workers import Progress, Workers
from modeler.analysis.experiments.comparison import Comparison, Estimate, Outcome, estimate
from modeler.analysis.replications import run_for
from modeler.analysis.results.breakdowns import with_periods_of
from modeler.analysis.results.headline import headline
from modeler.analysis.results.responses import read_responses
from modeler.analysis.results.summary import Summary
from modeler.engine.reporting.results import Results
from modeler.engine.reporting.waits import listed
from modeler.engine.simulation import Simulation
from modeler.model.elements.experiments import BASE, Scenario
from modeler.model.fields import Pairs
from modeler.model.figures import figure_at, figure_owner
from modeler.model.model import Model
from modeler.model.responses import responses_of
from modeler.model.snapshot import Snapshot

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


def with_variables(model: Model, values: Mapping[str, Any]) -> Model:
    return msgspec.structs.replace(model, variables=Pairs({**model.variables, **values}))


def variant_of(snapshot: Snapshot, scenario: Scenario) -> Snapshot:
    """The snapshot to run for a scenario."""
    return replace(snapshot, model=with_variables(snapshot.model, scenario.variables))


def format_values(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


class Variant:
    """One scenario, and what its replications have given so far. Only `values` and `unfinished` grow with them."""

    def __init__(self, name: str, snapshot: Snapshot, keeps_figures: bool = False) -> None:
        self.name, self.snapshot, self.keeps_figures = name, snapshot, keeps_figures
        self.responses = responses_of(snapshot.model)
        self.values: dict[str, list[float | None]] = {response.name: [] for response in self.responses}
        self.lower_bounds: set[str] = set()
        """The responses that, in some replication, rest on cases that could not end."""
        self.unfinished: list[float] = []
        """How many cases could not end, in each replication."""
        self.summary = Summary()
        self.absent = {response for response in self.responses if response.figure[:1] not in ((), ("over",))}
        """The responses of a partition or label value that has not turned up, and so may be misspelt."""

    def job(self, replication: int) -> Job[Results]:
        figures = [response.figure for response in self.responses if response.figure]
        measure = Simulation.run if self.keeps_figures else partial(run_for, figures)
        return Job(with_periods_of(self.snapshot, figures), replication, measure, self.name)

    def add(self, replication: int, results: Results) -> None:
        statistics = headline(results).statistics
        values, lower_bounds = read_responses(self.snapshot.model, self.responses, statistics)
        for name, value in values.items():
            self.values[name].append(value)
        self.lower_bounds |= lower_bounds
        self.unfinished.append(results.all_cases.unfinished if results.all_cases else 0)
        self.absent = {each for each in self.absent if figure_at(statistics, each.figure[:-1]) is None}
        bare = msgspec.structs.replace(results, statistics={}, all_cases=None)
        self.summary.add(replication, results if self.keeps_figures else bare)

    def estimates(self) -> dict[str, Estimate]:
        return {name: estimate(values, name in self.lower_bounds) for name, values in self.values.items()}

    def outcome(self, varied: Sequence[str] = ()) -> Outcome:
        results = self.summary.results()
        return Outcome(
            name=self.name,
            variables={name: self.snapshot.model.variables[name] for name in varied},
            replications=results.replications,
            responses=self.estimates(),
            differences={},
            values={name: list(values) for name, values in self.values.items()},
            warnings=results.warnings,
            statistics=results.statistics,
            half_widths=results.half_widths or {},
            all_cases=results.all_cases,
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
    varied = [
        name
        for name, value in base.variables.items()
        if any(variant.snapshot.model.variables[name] != value for variant in variants)
    ]
    outcomes = [variant.outcome(varied) for variant in variants]
    notes = [*notes, *_gaps(variants, outcomes)]
    found = Comparison(base.run.seed, variants[0].responses, baseline, outcomes, notes, first_replication)
    return found.against(baseline)


def _gaps(variants: Sequence[Variant], outcomes: Sequence[Outcome]) -> Iterator[str]:
    total = sum(outcome.replications for outcome in outcomes)
    for response in variants[0].responses:
        name = response.name
        if total and all(response in variant.absent for variant in variants):
            yield f'"{name}" is of {figure_owner(response.figure)}, which never turned up. Is it spelt as in the model?'
        elif stuck := [outcome.name for outcome in outcomes if outcome.responses[name].at_least]:
            where = f" in {listed([*stuck[:5], 'others'] if stuck[5:] else stuck)}" if len(outcomes) > 1 else ""
            yield f'There is no verdict on "{name}"{where}: some cases cannot end, so it is only a lower bound.'
        elif lacking := total - sum(outcome.responses[name].count for outcome in outcomes):
            yield f'"{name}" had no value in {lacking:,} of {total:,} replications, which are left out of its mean.'
