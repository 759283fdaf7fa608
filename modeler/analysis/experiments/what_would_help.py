"""Answers "What would help?": tries a little more of each thing that holds the model back, and ranks them."""

import dataclasses
from math import inf

from msgspec import Struct
from msgspec.structs import replace

from modeler.analysis.execution.workers import Workers
from modeler.analysis.experiments.added_capacity import Relief, as_declared, reliefs_for
from modeler.analysis.experiments.comparison import Comparison, Difference, Outcome, Row
from modeler.analysis.experiments.variants import (
    OnResult,
    Variant,
    compare,
    ignore_result,
    replications_of,
    run_variants,
    stage,
)
from modeler.analysis.results.responses import require
from modeler.analysis.results.wording import format_change
from modeler.model.checks.experiments import response_name_faults
from modeler.model.edits.naming import free_name
from modeler.model.elements.experiments import BASE, Response
from modeler.model.elements.resources import Resource
from modeler.model.equipment import has_costs
from modeler.model.model import Model
from modeler.model.responses import TOTAL_COST, loss_figures, response_named, with_figures
from modeler.model.snapshot import Snapshot

MOST_TRIED = 20


class Suggestion(Struct, frozen=True):
    """One addition of capacity that was tried, and its effect on the response that is ranked by."""

    name: str
    """The name of the suggestion's scenario in the comparison."""
    sentence: str
    helps: bool
    """Whether it makes the response significantly better. For the cycle time, losing fewer cases counts first."""
    difference: Difference
    relief: Relief
    cost: Difference | None = None
    """The change in the total cost. None if nothing in the model costs money."""


class Ranking(Struct, frozen=True):
    """The answer to "What would help?": the additions that were tried, ranked by one response."""

    response: str
    verdict: str
    suggestions: list[Suggestion]
    """The additions, the most helpful first."""
    comparison: Comparison

    def rows(self) -> list[Row]:
        return self.comparison.rows()


def what_would_help(
    snapshot: Snapshot, workers: Workers, on_result: OnResult[Ranking] = ignore_result, response: str = ""
) -> Ranking:
    """Tries additions of capacity and ranks them by the response of that name, by default the first."""
    model, numbers = snapshot.model, range(1, replications_of(snapshot.model) + 1)
    require(snapshot, response_name_faults(model, (), response))
    model = with_figures(model, [TOTAL_COST] if has_costs(model) else [])
    snapshot = dataclasses.replace(snapshot, model=model)
    judge, base = response_named(model, response), Variant(BASE, snapshot, keeps_figures=True)
    for _ in run_variants([base], numbers, workers, stage(workers.progress, 0, 0.2)):
        pass
    found = as_declared(reliefs_for(snapshot.expanded, base.summary.results().statistics), snapshot.expansion)
    reliefs: dict[str, Relief] = {}
    for relief in found[:MOST_TRIED]:
        reliefs[free_name(relief.title, set(reliefs))] = relief
    variants = [
        Variant(name, dataclasses.replace(snapshot, model=relief.apply(model))) for name, relief in reliefs.items()
    ]
    notes = []
    if len(found) > MOST_TRIED:
        notes.append(f"Of {len(found)} candidates, the {MOST_TRIED} with the longest queues were tried.")
    raised = (model.by_id[relief.element_id] for relief in reliefs.values())
    unpaid = list(dict.fromkeys(each.name for each in raised if isinstance(each, Resource) and not each.wage))
    if unpaid and has_costs(model):
        notes.append(f"Without a wage, one more {' or '.join(unpaid)} costs nothing while it is idle.")

    def ranking() -> Ranking:
        return _rank(model, judge, reliefs, compare([base, *variants], notes))

    for _ in run_variants(variants, numbers, workers, stage(workers.progress, 0.2, 1)):
        on_result(ranking)
    return ranking()


def _changes_nothing(outcome: Outcome) -> bool:
    """Whether every response equals the baseline's, as when a limit that is never reached is raised."""
    return not any(change.mean or change.half_width or change.at_least for change in outcome.differences.values())


def _rank(model: Model, judge: Response, reliefs: dict[str, Relief], comparison: Comparison) -> Ranking:
    sign = -1 if judge.better == "higher" else 1
    figures = loss_figures(model)
    losses = [each for each in comparison.responses if each.figure in figures and each != judge]
    total_cost = next((each for each in comparison.responses if each.figure == TOTAL_COST), None)
    suggestions = []
    for outcome in comparison.scenarios[1:]:
        if outcome.replications == comparison[BASE].replications and _changes_nothing(outcome):
            continue
        change = outcome.differences[judge.name]
        helps = change.significant and sign * (change.mean or 0) < 0
        sentence = f"{outcome.name}: {format_change(model, judge, change)}"
        for loss in losses:
            if (fewer := outcome.differences[loss.name]).significant:
                sentence += f"; {format_change(model, loss, fewer)}"
                if judge.figure[:2] == ("cases", "cycle_time") and not change.at_least:
                    # Losing cases shortens the mean, and serving them lengthens it.
                    helps = (fewer.mean or 0) < 0
        cost = outcome.differences[total_cost.name] if total_cost else None
        if total_cost and cost and total_cost != judge:
            sentence += f"; {format_change(model, total_cost, cost)}"
        suggestions.append(Suggestion(outcome.name, sentence, helps, change, reliefs[outcome.name], cost))
    suggestions.sort(key=lambda s: (not s.helps, inf if s.difference.mean is None else sign * s.difference.mean))
    if comparison[BASE].responses[judge.name].at_least:
        verdict = f'There is no verdict on "{judge.name}", since some cases cannot end. See the warnings for why.'
    elif not suggestions:
        verdict = "No single resource, capacity, stock or zone limit holds these responses back."
    elif suggestions[0].helps:
        verdict = f"{suggestions[0].sentence}."
    else:
        verdict = f'No single addition makes "{judge.name}" significantly better.'
    outcomes = {outcome.name: outcome for outcome in comparison.scenarios}
    ranked = [
        replace(outcomes[BASE], statistics={}, half_widths={}, all_cases=None),
        *(outcomes[s.name] for s in suggestions),
    ]
    return Ranking(judge.name, verdict, suggestions, replace(comparison, scenarios=ranked))
