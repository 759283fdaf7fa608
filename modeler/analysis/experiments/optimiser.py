"""Finds the best values of some variables in three stages, each on random numbers of its own.

The best of many noisy trials owes something to luck. So a search is followed by a final among the best few, and the
winner of that is measured once more, on replications that had no part in choosing it.
"""

import dataclasses
from collections.abc import Callable, Iterator
from math import inf, prod
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec import Struct

from modeler.analysis.execution.workers import Workers
from modeler.analysis.experiments.comparison import (
    Comparison,
    Estimate,
    Outcome,
    Row,
    paired_difference,
    row_of,
)
from modeler.analysis.experiments.search_sampler import Point, Score, search
from modeler.analysis.experiments.variants import (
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
from modeler.analysis.results.wording import format_change, format_estimate, format_response, scale_of, unit_of
from modeler.model.checks.experiments import optimisation_faults
from modeler.model.elements.experiments import BASE, Requirement, Scenario
from modeler.model.fields import Pairs
from modeler.model.figures import is_money, rounded
from modeler.model.model import Model
from modeler.model.responses import loss_figures, response_named, with_figures
from modeler.model.snapshot import Snapshot

_FINALISTS = 5
_LONGER = 2
"""The final and the confirmation have this many times the replications of a trial."""


class Trial(Struct, frozen=True):
    """One combination of values that the search tried, its responses, and whether it met the constraints."""

    variables: dict[str, Any]
    responses: dict[str, Estimate]
    feasible: bool


class Optimum(Struct, frozen=True):
    """What an optimisation has found: its trials and, once it has ended, the winner and a verdict."""

    objective: str
    trials: list[Trial]
    """The trials, in the order in which they were run."""
    best: dict[str, Any] | None = None
    """The winner's values. None while the search goes on, and if nothing met the constraints."""
    confirmed: bool = False
    """Whether the winner met the constraints on fresh random numbers, and no runner-up beat it significantly."""
    verdict: str = ""
    confirmation: Comparison | None = None
    """The base, the winner and the runner-up, compared on fresh random numbers."""

    def rows(self) -> list[Row]:
        rows = []
        for number, trial in enumerate(self.trials, 1):
            means = {name: found.mean for name, found in trial.responses.items()}
            rows.append(row_of({"trial": number, "feasible": trial.feasible}, trial.variables | means, {}))
        return rows


def optimise(snapshot: Snapshot, workers: Workers, on_result: OnResult[Optimum] = ignore_result) -> Optimum:
    model, settings = snapshot.model, snapshot.model.optimisation
    lack = [(("optimisation", "ranges"), "Say which variables may change, and from what to what.")]
    require(snapshot, optimisation_faults(model) if settings.ranges else lack)
    objective, length = response_named(model, settings.objective).name, replications_of(model)
    guard = _guard_of(model)
    if guard:
        snapshot = dataclasses.replace(snapshot, model=with_figures(model, loss_figures(model)))
    budget = min(settings.trials, prod(each.size for each in settings.ranges))
    work = budget + _LONGER * (min(budget, _FINALISTS) + 3)
    trials: list[Trial] = []
    scores: dict[Point, Score] = {}

    def values(point: Point) -> dict[str, Any]:
        return {each.variable: each.value(index) for each, index in zip(settings.ranges, point, strict=True)}

    def variant(point: Point) -> Variant:
        scenario = Scenario(name=format_values(values(point)), variables=Pairs(values(point)))
        return Variant(scenario.name, variant_of(snapshot, scenario))

    def run(variants: list[Variant], start: int, count: int, work_done: int) -> Iterator[Variant]:
        progress = stage(workers.progress, work_done / work, (work_done + len(variants) * count / length) / work)
        ran = run_variants(variants, range(start + 1, start + count + 1), workers, progress)
        return (each for each in ran if each.summary.count == count)

    def base_on(start: int, count: int, work_done: int) -> Variant | None:
        """The model as it is, on the random numbers of a stage, if the guard needs it."""
        if not guard:
            return None
        base, progress = Variant(BASE, snapshot), stage(workers.progress, work_done / work, work_done / work)
        list(run_variants([base], range(start + 1, start + count + 1), workers, progress))
        return base

    def score(tried: Variant, base: Variant | None) -> Score:
        shortfall, cost = _score(model, tried.estimates())
        return Score(shortfall + (_excess(guard.counts, tried, base) if guard and base else 0), cost)

    base = base_on(0, length, 0)
    for points in search(settings.ranges, settings.trials, model.run.seed, scores):
        # A few at a time, so that trials fill in as they finish and the workers still have enough to do.
        for group in (points[at : at + 4] for at in range(0, len(points), 4)):
            for point, done in zip(group, run(list(map(variant, group)), 0, length, len(scores)), strict=True):
                scores[point] = score(done, base)
                trials.append(Trial(values(point), done.estimates(), not scores[point].shortfall))
                on_result(lambda: Optimum(objective, list(trials)))
    finalists = {point: variant(point) for point in sorted(scores, key=scores.__getitem__)[:_FINALISTS]}
    list(run(list(finalists.values()), length, _LONGER * length, budget))
    base = base_on(length, _LONGER * length, budget + _LONGER * len(finalists))
    final = {point: score(each, base) for point, each in finalists.items()}
    best, *others = sorted(final, key=final.__getitem__)
    start = (1 + _LONGER) * length
    fresh = [Variant(BASE, snapshot), *map(variant, [best, *others[:1]])]
    list(run(fresh, start, _LONGER * length, budget + _LONGER * len(finalists)))
    confirmation = compare(fresh, first_replication=start + 1)
    if finalists[best].lower_bounds and final[best].shortfall == inf:
        verdict = f"No verdict: in the best of the {len(trials):,} combinations tried, some cases cannot end."
        return Optimum(objective, trials, None, False, verdict, confirmation)
    is_decisive = any(
        scores[point] != _score(model, trial.responses) for point, trial in zip(scores, trials, strict=True)
    )
    note = f" Only those count that {guard.rule} than the model as it is." if guard and is_decisive else ""
    if final[best].shortfall:
        verdict = f"None of the {len(trials):,} combinations tried meets the constraints. Nearest is {fresh[1].name}."
        return Optimum(objective, trials, None, False, verdict + note, confirmation)
    is_rival_out = guard and len(fresh) > 2 and _excess(guard.counts, fresh[2], fresh[0])
    holds, verdict = _verdict(model, *confirmation.scenarios[1 : 2 if is_rival_out else 3])
    if guard and _excess(guard.counts, fresh[1], fresh[0]):
        holds, note = False, f" Not confirmed: it should {guard.rule} than the model as it is."
    elif guard and _excess(_lost, fresh[1], fresh[0]):
        note += " It loses more cases than the model as it is. To limit that, add a constraint on them."
    return Optimum(objective, trials, values(best), holds, verdict + note, confirmation)


class _Guard(NamedTuple):
    """A number of cases that must not be significantly higher than in the base, and that rule in words."""

    counts: Callable[[Variant], list[float]]
    rule: str


def _guard_of(model: Model) -> _Guard | None:
    """Turning everyone away gives the shortest cycle time, and having no staff the lowest cost."""
    settings, sinks = model.optimisation, [figure[:2] for figure in loss_figures(model)]
    if settings.goal != "minimise":
        return None
    objective = response_named(model, settings.objective).figure
    is_limited = any(response_named(model, each.response).figure[:2] in sinks for each in settings.constraints)
    if objective[:2] == ("cases", "cycle_time") and sinks and not is_limited:
        return _Guard(_lost, "lose no more cases")
    return _Guard(attrgetter("unfinished"), "leave no more cases stuck") if is_money(objective) else None


def _lost(variant: Variant) -> list[float]:
    """How many cases gave up or were turned away, in each replication."""
    figures = loss_figures(variant.snapshot.model)
    names = {each.figure: each.name for each in variant.responses if each.figure in figures}.values()
    return [sum(filter(None, counts)) for counts in zip(*(variant.values[name] for name in names), strict=True)]


def _excess(counts: Callable[[Variant], list[float]], tried: Variant, base: Variant) -> float:
    """How much higher a count is than in the base, as a share of that. 0 unless the difference is significant."""
    more = paired_difference(counts(tried), usual := counts(base))
    return max(more.mean or 0, 0) / (sum(usual) / len(usual) or 1) if more.significant else 0


def _score(model: Model, found: dict[str, Estimate]) -> Score:
    settings = model.optimisation
    mean = found[response_named(model, settings.objective).name].known_mean
    if mean is None:
        return Score(inf, inf)
    shortfall = sum(
        _shortfall(each, found[response_named(model, each.response).name].known_mean) for each in settings.constraints
    )
    return Score(shortfall, mean if settings.goal == "minimise" else -mean)


def _shortfall(constraint: Requirement, value: float | None) -> float:
    """How far a value breaks a constraint, as a share of the limit, so that different units add up."""
    if value is None:
        return inf
    limits = ((constraint.at_most, 1), (constraint.at_least, -1))
    return sum(max(sign * (value - limit), 0) / (abs(limit) or 1) for limit, sign in limits if limit is not None)


def _verdict(model: Model, winner: Outcome, rival: Outcome | None = None) -> tuple[bool, str]:
    settings, objective = model.optimisation, response_named(model, model.optimisation.objective)
    measured = format_response(model, objective, winner.responses[objective.name])
    sentences = [f"Best: {winner.name}.", f"On fresh random numbers, {objective.name} is {measured}."]
    holds = not _score(model, winner.responses).shortfall
    sentences += filter(None, (_doubt(model, constraint, winner) for constraint in settings.constraints))
    if rival and not (score := _score(model, rival.responses)).shortfall:
        change = rival.less(winner, objective.name)
        if not change.significant:
            sentences.append(f"The runner-up, {rival.name}, is not significantly different.")
        elif score.cost < _score(model, winner.responses).cost:
            holds = False
            sentences.append(f"Not confirmed: {rival.name} did better, with {format_change(model, objective, change)}.")
        else:
            sentences.append(f"The runner-up, {rival.name}, has {format_change(model, objective, change)}.")
    return holds, " ".join(sentences)


def _doubt(model: Model, constraint: Requirement, winner: Outcome) -> str | None:
    response = response_named(model, constraint.response)
    found, unit = winner.responses[response.name], unit_of(model, response)
    if found.at_least:
        return f"Not confirmed: {response.name} is unknown, since some cases cannot end."
    if found.mean is None:
        return f"Not confirmed: {response.name} had no value."
    mean, reach = found.mean, found.half_width or 0
    limits = [limit for limit in (constraint.at_least, constraint.at_most) if limit is not None]
    limit = rounded(min(limits, key=lambda limit: abs(limit - mean)) * scale_of(unit))
    if _shortfall(constraint, mean):
        return f"Not confirmed: {response.name} is {format_estimate(found, unit)}, beyond its limit of {limit}."
    if _shortfall(constraint, mean - reach) or _shortfall(constraint, mean + reach):
        return f"{response.name} is {format_estimate(found, unit)}, too near its limit of {limit} to be sure."
    return None
