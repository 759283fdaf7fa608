"""Reads a model's responses from the statistics of a replication."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from modeler.analysis.results.headline import is_lower_bound
from modeler.analysis.results.summary import value_if_absent
from modeler.engine.reporting.figure_tree import CASE_FIGURES
from modeler.engine.simulation import Simulation
from modeler.expressions.parser import parse
from modeler.expressions.usage import usage_of
from modeler.model.calendar_periods import period_fault
from modeler.model.checks.experiments import response_faults
from modeler.model.checks.faults import Fault, error
from modeler.model.elements.experiments import Response
from modeler.model.fields import FigurePath
from modeler.model.figure_specs import spec_of
from modeler.model.figures import NAMED_SECTIONS, figure_at, split_period, steps_of
from modeler.model.model import Model
from modeler.model.problems import ModelError, suggest
from modeler.model.responses import formula_value, response_for, responses_of
from modeler.model.snapshot import Snapshot

_SECTIONS = "|".join(("cases", "costs", *NAMED_SECTIONS, "by", "over"))


def read_responses(
    model: Model, responses: Iterable[Response], statistics: dict[str, Any]
) -> tuple[dict[str, float | None], set[str]]:
    """Reads the headline's statistics. Also returns the names of the responses that rest on cases that could not end.

    A formula of such a response has no value, since it need not be a lower bound too.
    """
    values: dict[str, float | None] = {}
    lower_bounds: set[str] = set()
    for response in responses:
        name, formula = response.name, response.formula
        if formula and not lower_bounds.isdisjoint(usage_of(parse(formula)).names):
            values[name] = None
            lower_bounds.add(name)
        elif formula:
            values[name] = formula_value(model, formula, values)
        else:
            values[name] = _read(statistics, response.figure)
            if is_lower_bound(statistics, response.figure):
                lower_bounds.add(name)
    return values, lower_bounds


def _read(statistics: dict[str, Any], figure: FigurePath) -> float | None:
    if figure[-1] in (branch := figure_at(statistics, figure[:-1]) or {}):
        value: float | None = branch[figure[-1]]
        return value
    if (period := split_period(figure)[0]) and figure_at(statistics, period) is None:
        return None
    return value_if_absent(figure[-1], spec_of(steps_of(figure).figure).is_tally)


def figures_offered(snapshot: Snapshot) -> dict[str, Any]:
    """The statistics at time 0. Partitions and label values are not among them yet. Raises `RunError`."""
    with Simulation(snapshot) as simulation:
        return simulation.results().statistics


def require(snapshot: Snapshot, faults: Iterable[Fault] = (), others: Iterable[Snapshot] = ()) -> None:
    """Raises `ModelError` with these faults and those of the responses, before any time is spent on running.

    It is enough that one of the `others`, which are variants of the snapshot, has a response's figure.
    """
    found = list(response_faults(snapshot.model))
    if not found:
        found = list(_missing_figures(snapshot))
        for other in others:
            missing = dict(_missing_figures(other)) if found else {}
            found = [fault for fault in found if fault[0] in missing]
    if problems := [error(snapshot.model, *fault) for fault in (*found, *faults)]:
        raise ModelError(problems)


def _missing_figures(snapshot: Snapshot) -> Iterator[Fault]:
    responses = snapshot.model.responses
    offered = figures_offered(snapshot) if responses else {}
    for index, response in enumerate(responses):
        if response.figure and (fault := figure_fault(offered, response.figure)):
            yield ("responses", index, "figure"), fault


def figure_fault(offered: Mapping[str, Any], figure: FigurePath) -> str | None:
    """Why a path leads to no single number among the `offered` figures, or None if it does.

    A partition has the figures of its subset, and a label's value some of those of the whole model.
    """
    if figure[0] == "over":
        period, rest = split_period(figure)
        if not period or not rest or rest[0] == "over":
            return "Name a period, its key and a figure, as in over.hour.9.cases.cycle_time.mean."
        return period_fault(*period[1:]) or figure_fault(offered, rest)
    if figure[0] == "by" and len(figure) > 3 and figure[1] in offered.get("by", ()):
        if figure[3] in ("tallies", "service_levels") or figure[-2] in (*CASE_FIGURES, "wait"):
            return figure_fault(offered, figure[3:])
        return "Only the times and cost of cases, waits, tallies and service levels are broken down by a label."
    if figure[0] == "costs" and "costs" not in offered:
        return "Nothing in the model costs money. Give a resource a wage, or an activity a cost."
    partition = next((place for kind, place in steps_of(figure).names if kind == "partitions"), None)
    if partition and figure_at(offered, figure[:partition]) is not None:
        figure = figure[: partition - 1] + figure[partition + 1 :]
    branch: Any = offered
    for place, step in enumerate(figure):
        if not isinstance(branch, Mapping) or step not in branch:
            known = list(branch) if isinstance(branch, Mapping) else []
            advice = suggest(step, known) or (f" It has {', '.join(known)}." if 0 < len(known) < 15 else "")
            return f'There is no figure "{step}" in {".".join(figure[:place]) or "the statistics"}.{advice}'
        branch = branch[step]
    if isinstance(branch, Mapping):
        return f"{'.'.join(figure)} is several numbers. Add one of: {', '.join(branch)}."
    return None


def dotted_figure(model: Model, text: str) -> FigurePath | None:
    """Reads "blocks.Unload.wait.mean". None if the text is no such path."""
    if not re.match(rf"({_SECTIONS})\.", text):
        return None
    names = sorted((name for name in (*model.by_name, *model.variables) if "." in name), key=len, reverse=True)
    whole = "|".join((*map(re.escape, names), r"\d+\.\d+"))
    return tuple(re.findall(rf"(?:{whole})(?=\.|$)|[^.]+", text))


def with_responses(model: Model, wanted: Iterable[tuple[str, str]]) -> tuple[Response, ...]:
    """The model's responses, then the `wanted` ones: each a name, which may be empty, and a dotted path or formula."""
    responses, wanted = model.responses, list(wanted)
    if not responses and any(dotted_figure(model, text) is None for _, text in wanted):
        given = {name for name, _ in wanted}
        responses = tuple(r for r in responses_of(model) if r.name not in given and any(r.name in t for _, t in wanted))
    for name, text in wanted:
        if figure := dotted_figure(model, text):
            guess = response_for(model, figure, responses)
            response = Response(name=name or guess.name, figure=figure, better=guess.better)
        else:
            response = Response(name=name or text, formula=text)
        responses += (response,)
    return responses
