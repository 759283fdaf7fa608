"""The responses of a model: those that it gets by default, their formulas, and their names."""

import math
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Any

from msgspec.structs import replace

from modeler.expressions.constants import constant
from modeler.expressions.parser import format_name, parse
from modeler.expressions.tree import Call, Name, Tree
from modeler.expressions.words import respelt, words
from modeler.model.calendar_periods import period_phrase
from modeler.model.edits.naming import free_name
from modeler.model.elements.experiments import Response
from modeler.model.elements.resources import Resource
from modeler.model.equipment import has_costs
from modeler.model.fields import FigurePath
from modeler.model.figure_specs import spec_of
from modeler.model.figures import figure_owner, figure_words, split_period, steps_of
from modeler.model.losses import loss_sinks
from modeler.model.model import Model
from modeler.model.rows.cells import Sheet
from modeler.model.scenarios.wording import DRAWING
from modeler.model.stock import case_branches, mixed_cases

FORMULA_FUNCTIONS: dict[str, Callable[..., float]] = {
    "min": lambda *numbers: min(numbers),
    "max": lambda *numbers: max(numbers),
    "abs": abs,
    "sqrt": math.sqrt,
    "floor": math.floor,
    "ceil": math.ceil,
}
TOTAL_COST = ("costs", "total")
_MOST_DEFAULTS_OF_A_KIND = 3


def responses_of(model: Model) -> tuple[Response, ...]:
    if model.responses:
        return model.responses
    branches, is_mixed = case_branches(model), any(mixed_cases(model))
    of_cases = (("cycle_time", "mean"), ("finished",), ("content", "mean"))
    figures: list[FigurePath] = [(*cases, *figure) for _, cases in branches for figure in of_cases]
    figures += [("service_levels", level.name, "share") for level in model.service_levels[:_MOST_DEFAULTS_OF_A_KIND]]
    figures += [("resources", resource.name, "utilization") for resource in watched_resources(model)]
    if has_costs(model):
        figures += [TOTAL_COST, ("costs", "per_good_case")] if loss_sinks(model) and not is_mixed else [TOTAL_COST]
    figures += [] if is_mixed else _cost_of_a_case(model)
    figures += loss_figures(model)[:_MOST_DEFAULTS_OF_A_KIND]
    responses: tuple[Response, ...] = ()
    for figure in figures:
        responses += (response_for(model, figure, responses),)
    return responses


def _cost_of_a_case(model: Model) -> list[FigurePath]:
    if _has_wages(model):
        return [("costs", "per_case")]
    is_charged = any(resource.cost_per_hour or resource.cost_per_use for resource in model.resources)
    return [("cases", "cost", "mean")] if is_charged else []


def watched_resources(model: Model) -> list[Resource]:
    """The first few resources, and the first few that a scenario changes. Each row of a shape counts as one."""
    changed = {
        each.element for scenario in model.scenarios for each in scenario.changes if each.values.keys() - DRAWING
    }
    single = [each for resource in model.resources for each in _first_rows(model, resource)]
    in_question = [resource for resource in single if resource.id in changed]
    return list(dict.fromkeys((*single[:_MOST_DEFAULTS_OF_A_KIND], *in_question[:_MOST_DEFAULTS_OF_A_KIND])))


def _first_rows(model: Model, resource: Resource) -> list[Resource]:
    """The resource, or else one named after each of its table's first rows. The rows of a file are not known here."""
    if resource.for_each is None:
        return [resource]
    tables = (each for each in model.tables if each.name == resource.for_each and each.file is None and each.columns)
    rows = (row for table in tables for row in Sheet(table.name, table.columns, table.rows).rows)
    schedule = resource.schedule if resource.schedule in model.by_name else None
    named = islice((row.name for row in rows if row.name), _MOST_DEFAULTS_OF_A_KIND)
    return [replace(resource, name=name, for_each=None, schedule=schedule) for name in named]


def _has_wages(model: Model) -> bool:
    return any(resource.wage or resource.overtime_wage for resource in model.resources)


def with_figures(model: Model, figures: Iterable[FigurePath]) -> Model:
    """The model with a response added for each of these figures that has none."""
    responses = responses_of(model)
    for figure in figures:
        if all(response.figure != figure for response in responses):
            responses += (response_for(model, figure, responses),)
    return model if responses == responses_of(model) else replace(model, responses=responses)


def loss_figures(model: Model) -> list[FigurePath]:
    """The number of cases at each sink where they are lost.

    Such cases are soon over, so a model that loses more of them has a shorter cycle time.
    """
    return [("blocks", name, "cycle_time", "count") for name in loss_sinks(model)]


def response_for(model: Model, figure: FigurePath, others: tuple[Response, ...]) -> Response:
    """A response for a figure, with a name that is free and a guess at which way is better."""
    period, whole_run = split_period(figure)
    if period and whole_run:
        plain = response_for(model, whole_run, ())
        name = f"{plain.name} {period_phrase(*period[1:])}"
        return replace(plain, name=free_name(name, {*model.variables, *(o.name for o in others)}), figure=figure)
    steps, owner, what = steps_of(figure), figure_owner(figure), figure_words(figure).removesuffix(", mean")
    is_loss = figure[2:] == ("cycle_time", "count") and figure in loss_figures(model)
    if is_loss:
        name = f"Lost to {owner}"
    elif figure[0] == "cases":
        cost = "cost per case without wages" if _has_wages(model) else "cost per case"
        what = what.replace("content", "cases under way").replace("cost without wages", cost)
        name = f"cases {what}" if what in ("finished", "created", "lost") else what
    elif figure[0] == "costs" and not steps.names:
        per_case = "cost per case" if _has_wages(model) else "total cost per case"
        name = {"total": "total cost", "wages": what, "per finished case": per_case}.get(what, f"cost {what}")
    else:
        name = owner if what in ("mean", "share") else f"{owner} {what}"
    name = name[0].upper() + name[1:].replace("[", "(").replace("]", ")")
    better = "neither" if steps.measure == "count" and not is_loss else spec_of(steps.figure).better
    return Response(name=free_name(name, {*model.variables, *(o.name for o in others)}), figure=figure, better=better)


def response_named(model: Model, name: str) -> Response:
    """The model's response of that name, or its first if the name is empty."""
    return next(response for response in responses_of(model) if name in ("", response.name))


def formula_value(model: Model, formula: str, known: Mapping[str, Any]) -> float | None:
    """A formula's value. None if something that it needs has no value, or the arithmetic is not defined."""

    def value(tree: Tree) -> float | None:
        return constant(tree, model.unit_seconds, leaf)

    def leaf(tree: Tree) -> float | None:
        if isinstance(tree, Name):
            found = known[tree.name] if tree.name in known else model.variables.get(tree.name)
            return found if isinstance(found, int | float) else None
        assert isinstance(tree, Call)
        arguments = [value(argument) for argument in tree.arguments]
        try:
            return None if None in arguments else FORMULA_FUNCTIONS[tree.function](*arguments)
        except (ValueError, OverflowError):
            return None

    result = value(parse(formula))
    return result if result is not None and math.isfinite(result) else None


def rename_response(model: Model, old: str, new: str) -> Model:
    """The model with a response renamed, also in formulas, the precision and the optimisation."""

    def follow(name: str) -> str:
        return new if name == old else name

    def rewritten(formula: str) -> str:
        return respelt(formula, [word for word in words(formula) if word[:2] == ("name", old)], format_name(new))

    search, precision = model.optimisation, model.precision
    constraints = tuple(replace(each, response=follow(each.response)) for each in search.constraints)
    return replace(
        model,
        responses=tuple(
            replace(each, name=follow(each.name), formula=each.formula and rewritten(each.formula))
            for each in responses_of(model)
        ),
        precision=precision and replace(precision, response=follow(precision.response)),
        optimisation=replace(search, objective=follow(search.objective), constraints=constraints),
    )
