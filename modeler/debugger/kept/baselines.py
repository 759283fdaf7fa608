"""A run beside the baseline. Each is a single run, so a difference is stated and never judged."""

from math import isclose

from modeler.debugger.kept.results_file import Baseline
from modeler.debugger.time_format import format_made
from modeler.engine.reporting.results import Results
from modeler.model.fields import FigurePath
from modeler.model.figures import figure_at, figure_unit
from modeler.model.model import SECONDS_PER, Model


def time_factor(baseline: Baseline, model: Model) -> float:
    """What turns a time of the baseline into the model's unit."""
    return SECONDS_PER[baseline.time_unit] / model.unit_seconds


def baseline_value(baseline: Baseline, model: Model, path: FigurePath) -> float | None:
    """A number of the baseline's statistics, without open cases, in the model's units. None if it has no such."""
    value = figure_at(baseline.results.statistics, path)
    if not isinstance(value, int | float):
        return None
    return value * time_factor(baseline, model) if figure_unit(model, path) == model.time_unit else value


def difference(value: float, before: float) -> float:
    """The difference, without errors of rounding."""
    return 0 if isclose(value, before) else value - before


def caveat(baseline: Baseline, model: Model, results: Results) -> str:
    """What the baseline is, and how far a difference from it can be trusted."""
    text = f"The baseline is the run of {format_made(baseline.made)}."
    measured = (baseline.results.end_time - baseline.warmup) * time_factor(baseline, model)
    if not isclose(measured, results.end_time - model.run.warmup, rel_tol=0.01):
        text += " The two differ in length, which changes counts and totals."
    return f"{text} Between single runs, a difference may be chance; an experiment tells."
