"""Runs all that a report needs, on one set of replications."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from modeler.analysis.execution.workers import Workers
from modeler.analysis.experiments.comparison import Comparison
from modeler.analysis.experiments.scenarios import compare_scenarios
from modeler.analysis.experiments.variants import replications_of
from modeler.analysis.replications import replicate
from modeler.analysis.results.headline import headline
from modeler.engine.reporting.results import Results
from modeler.exchange.charts.pins import charts_of_pins
from modeler.exchange.reports.content.pinned import pins_of
from modeler.exchange.reports.report import Report
from modeler.model.equipment import has_costs
from modeler.model.fields import FigurePath
from modeler.model.model import Model
from modeler.model.report_parts import report_parts
from modeler.model.responses import TOTAL_COST, responses_of, watched_resources, with_figures
from modeler.model.snapshot import Snapshot
from modeler.model.stock import case_branches


class Held(NamedTuple):
    """What has been run already. A report uses it if it is of the replications that the report rests on."""

    results: Results | None = None
    each: Sequence[Results] = ()
    comparison: Comparison | None = None


def compares_scenarios(model: Model) -> bool:
    return any(part.shown and part.kind in ("scenarios", "changes") for part in report_parts(model))


def replications_for(model: Model, held: Held) -> int:
    """How many replications a report runs, unless the model's `precision` asks for more."""
    if not compares_scenarios(model):
        return model.run.replications
    done = (each.replications for each in held.comparison.scenarios) if held.comparison else ()
    return max([replications_of(model), *done])


def gather(snapshot: Snapshot, workers: Workers, held: Held) -> Report:
    """Raises `ModelError`, `RunError` and `WorkerError`."""
    snapshot, comparison = _with_replications(snapshot, replications_for(snapshot.model, held)), None
    if compares_scenarios(snapshot.model):
        comparison = _comparison(snapshot, workers, held.comparison)
        snapshot = _with_replications(snapshot, comparison.scenarios[0].replications)
    model, results, each = snapshot.model, held.results, list(held.each)
    if results is None or results.replications != model.run.replications:
        each = []
        results = replicate(snapshot, workers, lambda replication: each.append(replication.results))
    shown = headline(results)
    pins = list(dict.fromkeys(pin for part in report_parts(model) if part.shown for pin in pins_of(model, shown, part)))
    charts = dict(zip(pins, charts_of_pins(snapshot, pins, results, workers), strict=True))
    return Report(model, results, each, comparison, charts, snapshot.expanded, snapshot)


def _with_replications(snapshot: Snapshot, count: int) -> Snapshot:
    run = structs.replace(snapshot.model.run, replications=count)
    return replace(snapshot, model=structs.replace(snapshot.model, run=run))


def _comparison(snapshot: Snapshot, workers: Workers, held: Comparison | None) -> Comparison:
    model = with_figures(snapshot.model, _further_figures(snapshot.model))
    if held:
        is_whole = all(each.replications == model.run.replications for each in held.scenarios)
        if is_whole and set(responses_of(model)) <= set(held.responses):
            return held
        model = structs.replace(model, precision=None)
    baseline = held.baseline if held else ""
    return compare_scenarios(replace(snapshot, model=model), workers, baseline=baseline, keeps_figures=False)


def _further_figures(model: Model) -> list[FigurePath]:
    """What a manager asks of every scenario. Of these, an author who chose the responses gets only the cost."""
    cost: list[FigurePath] = [TOTAL_COST] if has_costs(model) else []
    staying = [each.name for each in watched_resources(model) if each.schedule and each.at_shift_end != "suspend"]
    overtimes = [("resources", name, "overtime") for name in staying]
    return cost if model.responses else [*cost, (*case_branches(model)[0][1], "cycle_time", "p90"), *overtimes]
