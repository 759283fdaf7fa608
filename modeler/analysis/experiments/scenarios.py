"""Compares a model's scenarios and sweeps."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from math import ceil, inf

from modeler.analysis.execution.workers import Workers
from modeler.analysis.experiments.comparison import Comparison, Values, estimate
from modeler.analysis.experiments.variants import (
    DEFAULT_REPLICATIONS,
    OnResult,
    Variant,
    compare,
    format_values,
    ignore_result,
    replications_of,
    run_variants,
    stage,
    variant_of,
)
from modeler.analysis.results.responses import require
from modeler.model.checks.experiments import scenario_faults
from modeler.model.edits.naming import free_name
from modeler.model.elements.experiments import BASE, Precision, Scenario
from modeler.model.fields import Pairs
from modeler.model.model import Model
from modeler.model.problems import ModelError, Problem, suggest
from modeler.model.responses import response_named
from modeler.model.scenarios.responses import common_responses, responses_in
from modeler.model.snapshot import Snapshot

_MOST_GROWTH = 4
"""An early estimate of the variance is rough, so each stage at most multiplies the replications by this."""


def scenarios_of(model: Model) -> list[Scenario]:
    """The base, the model's scenarios, and each combination of the values of its sweeps."""
    scenarios = [Scenario(name=BASE), *model.scenarios]
    taken = {scenario.name for scenario in scenarios}
    axes = ([(sweep.variable, sweep.value(index)) for index in range(sweep.size)] for sweep in model.sweeps)
    for values in map(Pairs, product(*axes) if model.sweeps else ()):
        scenarios.append(Scenario(name=free_name(format_values(values), taken), variables=values))
        taken.add(scenarios[-1].name)
    return scenarios


def compare_scenarios(
    snapshot: Snapshot,
    workers: Workers,
    on_result: OnResult[Comparison] = ignore_result,
    baseline: str = "",
    keeps_figures: bool = True,
    base_name: str = BASE,
) -> Comparison:
    """Runs the scenarios and compares them with the baseline.

    Without `keeps_figures` it reads only the responses, which is quicker. Raises `ModelError`, `ReplicationError` and
    `WorkerError`, as all studies do.
    """
    model, precision = snapshot.model, snapshot.model.precision
    variants = _variants(snapshot, keeps_figures, base_name)
    clashes = [
        str(each) for v in variants if v.snapshot.warnings is not snapshot.warnings for each in v.snapshot.warnings
    ]
    if (baseline := baseline or base_name) not in (names := [variant.name for variant in variants]):
        raise ModelError([Problem(f'There is no scenario "{baseline}" to compare with.{suggest(baseline, names)}')])
    found = partial(_compare, variants, clashes, baseline)
    done, wanted = 0, replications_of(model)
    if precision:
        # Stopping on a handful of replications that happen to agree would make the interval too narrow.
        wanted = min(max(wanted, DEFAULT_REPLICATIONS), precision.most)
    expected = wanted
    while True:
        progress = stage(workers.progress, done / expected, wanted / expected)
        for _ in run_variants(variants, range(done + 1, wanted + 1), workers, progress):
            on_result(found)
        done = wanted
        if not precision:
            return found()
        name = response_named(model, precision.response).name
        if any(name in variant.lower_bounds for variant in variants):
            return found()
        widest, scenario = max((_percent(variant.values[name]), variant.name) for variant in variants)
        if widest <= precision.percent or done >= precision.most:
            return found([_verdict(precision, name, done, widest, scenario)])
        shortfall = widest / precision.percent
        expected = max(ceil(min(done * shortfall * shortfall, precision.most)), done + 1)
        wanted = min(expected, _MOST_GROWTH * done)


def _variants(snapshot: Snapshot, keeps_figures: bool, base_name: str) -> list[Variant]:
    model = snapshot.model
    if faults := list(scenario_faults(model)):
        require(snapshot, faults)
    scenarios = scenarios_of(model)
    snapshots = [variant_of(snapshot, scenario) for scenario in scenarios]
    restructured = [each for each, scenario in zip(snapshots, scenarios, strict=True) if scenario.changes]
    require(snapshot, others=restructured)
    responses = common_responses(model, [each.expanded for each in (snapshot, *restructured)])
    return [
        Variant(
            scenario.name if place else base_name,
            variant,
            keeps_figures,
            responses_in(variant.model, model, responses) if scenario.changes else responses,
            keeps_waits=bool(model.scenarios) and place <= len(model.scenarios),
        )
        for place, (scenario, variant) in enumerate(zip(scenarios, snapshots, strict=True))
    ]


def _compare(variants: list[Variant], clashes: list[str], baseline: str, notes: Sequence[str] = ()) -> Comparison:
    return compare(variants, [*notes, *clashes], baseline=baseline)


def _percent(values: Values) -> float:
    found = estimate(values)
    if found.half_width == 0:
        return 0
    return 100 * found.half_width / abs(found.mean) if found.half_width and found.mean else inf


def _verdict(precision: Precision, name: str, done: int, widest: float, scenario: str) -> str:
    if widest <= precision.percent:
        return f'"{name}" is within {precision.percent:g}% in every scenario after {done:,} replications.'
    lack = f"it is within {widest:.2g}%" if widest < inf else "it has no mean, or a mean of 0"
    missed = f'"{name}" is not within {precision.percent:g}% after {done:,} replications, the most allowed'
    return f'{missed}: in "{scenario}" {lack}.'
