"""Faults of scenarios, responses and the optimisation. They stop only the study that needs them, and no other run."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from math import prod

from modeler.expressions.constants import ARITHMETIC
from modeler.expressions.parser import ExpressionError, parse
from modeler.expressions.tree import Call, Name, Number, nodes
from modeler.model.checks.faults import Fault, error
from modeler.model.checks.known_names import KnownNames
from modeler.model.checks.values import call_fault, name_fault
from modeler.model.elements.base import table_of
from modeler.model.elements.experiments import BASE, MOST_SCENARIOS, Response, Sweep
from modeler.model.fields import Path, Value
from modeler.model.figures import ELEMENT_SECTIONS, steps_of
from modeler.model.model import Model
from modeler.model.problems import Problem, describe, suggest
from modeler.model.responses import FORMULA_FUNCTIONS, responses_of
from modeler.model.scenarios.picked_numbers import picked_value

MOST_TRIALS = 10_000


def problems(known: KnownNames) -> Iterator[Problem]:
    model = known.model
    for fault in chain(response_faults(model), scenario_faults(model), optimisation_faults(model)):
        yield replace(error(model, *fault), severity="warning")


def response_faults(model: Model) -> Iterator[Fault]:
    earlier: set[str] = set()
    for index, response in enumerate(model.responses):
        place = ("responses", index)
        if fault := name_fault(response.name):
            yield (*place, "name"), fault
        elif response.name in earlier or response.name in model.variables:
            yield (*place, "name"), f'There is a response or variable "{response.name}" already.'
        if bool(response.figure) == bool(response.formula):
            yield place, f'"{response.name}" needs either a figure or a formula.'
        elif fault := _figure_fault(model, response) or formula_fault(model, response.formula or "0", earlier):
            yield (*place, "formula" if response.formula else "figure"), fault
        earlier.add(response.name)


def _figure_fault(model: Model, response: Response) -> str | None:
    for section, place in steps_of(response.figure).names[:1]:
        name = response.figure[place]
        if response.figure[place - 2 : place] == ("costs", "by_activity") and any(
            flow.label == name for flow in model.flows
        ):
            return None
        changes = (change for scenario in model.scenarios for change in scenario.changes)
        if any(name == (each.label if each.action == "remove" else each.values.get("name")) for each in changes):
            return None
        is_element = section in (*ELEMENT_SECTIONS, "lanes")
        if is_element and any(map(table_of, getattr(model, section))):
            return None  # A row may have that name. The check, which reads the expanded model, tells.
        if is_element and name not in (names := [element.name for element in getattr(model, section)]):
            kind = section.removesuffix("s")
            lack = f'"{response.name}" is a figure of the {kind} "{name}", and there is none.'
            return lack + suggest(name, names)
    return None


def formula_fault(model: Model, formula: str, earlier: set[str]) -> str | None:
    try:
        tree = parse(formula)
    except ExpressionError as fault:
        return f"This cannot be read: {fault}."
    for node in nodes(tree):
        if isinstance(node, Name):
            if node.name not in earlier and _kind(model.variables.get(node.name, "")) != "a number":
                advice = "" if node.name in model.variables else suggest(node.name, [*earlier, *model.variables])
                return f'"{node.name}" is no response above this one, and no variable that holds a number.{advice}'
        elif isinstance(node, Call) and node.function in FORMULA_FUNCTIONS:
            if message := call_fault(node, model.unit_seconds):
                return message
        elif not isinstance(node, Number) and not (isinstance(node, Call) and node.function in ARITHMETIC):
            return f"A formula is made of numbers, names, + - * / ^ and {', '.join(FORMULA_FUNCTIONS)}."
    return None


def scenario_faults(model: Model) -> Iterator[Fault]:
    """The faults of the model's scenarios, sweeps and precision."""
    taken = {BASE}
    for index, scenario in enumerate(model.scenarios):
        if not scenario.name.strip() or scenario.name in taken:
            clash = f'There is a scenario "{scenario.name}" already.'
            yield ("scenarios", index, "name"), clash if scenario.name.strip() else "It needs a name."
        taken.add(scenario.name)
        for name, value in scenario.variables.items():
            if fault := value_fault(model, name, value):
                yield ("scenarios", index, "variables", name), fault
    faults = list(_sweep_faults(model, ("sweeps",), model.sweeps))
    yield from faults
    swept = prod(sweep.size for sweep in model.sweeps) if model.sweeps and not faults else 0
    if (count := len(model.scenarios) + swept) > MOST_SCENARIOS:
        path = ("sweeps" if swept else "scenarios",)
        yield path, f"That makes {count:,} scenarios, and the limit is {MOST_SCENARIOS:,}. Optimising can search more."
    if model.precision:
        yield from response_name_faults(model, ("precision", "response"), model.precision.response)
        if not model.precision.percent > 0:
            yield ("precision", "percent"), "It must be more than 0."
        if model.precision.most < 2:
            yield ("precision", "most"), "An interval needs at least 2 replications."


def optimisation_faults(model: Model) -> Iterator[Fault]:
    search, place = model.optimisation, ("optimisation",)
    yield from _sweep_faults(model, (*place, "ranges"), search.ranges)
    yield from response_name_faults(model, (*place, "objective"), search.objective)
    for index, constraint in enumerate(search.constraints):
        here, least, most = (*place, "constraints", index), constraint.at_least, constraint.at_most
        yield from response_name_faults(model, (*here, "response"), constraint.response)
        if least is None and most is None:
            yield here, f'Say what "{constraint.response}" must be at least, or at most.'
        elif least is not None and most is not None and least > most:
            yield here, f"Nothing is at least {least:g} and at most {most:g}."
    if not 1 <= search.trials <= MOST_TRIALS:
        yield (*place, "trials"), f"It must be from 1 to {MOST_TRIALS:,}."


def value_fault(model: Model, variable: str, value: Value) -> str | None:
    if variable not in model.variables:
        return f'There is no variable "{variable}".{suggest(variable, model.variables)}'
    held, given = _kind(model.variables[variable]), _kind(value)
    return None if held == given else f'"{variable}" holds {held}, and this is {given}.'


def _kind(value: Value) -> str:
    return "text" if isinstance(value, str) else "a list" if isinstance(value, tuple) else "a number"


def _pick_fault(model: Model, sweep: Sweep) -> str | None:
    if sweep.variable in model.variables:
        return f'There is a variable "{sweep.variable}" too. Rename it.'
    if picked_value(model, sweep) is None:
        owner = describe(element) if (element := model.by_id.get(sweep.element)) else f'"{sweep.element}"'
        return f'"{sweep.variable}" is a number in the field "{sweep.field}" of {owner}, which is no longer there.'
    return None


def _sweep_faults(model: Model, place: Path, sweeps: tuple[Sweep, ...]) -> Iterator[Fault]:
    for index, sweep in enumerate(sweeps):
        if fault := _pick_fault(model, sweep) if sweep.element else value_fault(model, sweep.variable, 0):
            yield (*place, index, "variable"), fault
        elif any(other.variable == sweep.variable for other in sweeps[:index]):
            yield (*place, index, "variable"), f'"{sweep.variable}" is there twice.'
        if not sweep.step > 0:
            yield (*place, index, "step"), "The step must be more than 0."
        if not sweep.to >= sweep.from_:
            yield (*place, index, "to"), f"It ends at {sweep.to:g}, before it starts at {sweep.from_:g}."


def response_name_faults(model: Model, path: Path, name: str) -> Iterator[Fault]:
    if name and name not in (names := [response.name for response in responses_of(model)]):
        yield path, f'There is no response "{name}".{suggest(name, names) or " There are: " + "; ".join(names) + "."}'
