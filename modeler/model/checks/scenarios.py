"""Clashes between scenarios and their base, and errors that only a scenario has. Neither stops a run of the base."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from modeler.model.data.loader import Data, load_data
from modeler.model.edits.naming import free_name
from modeler.model.edits.renaming import rename
from modeler.model.elements.experiments import Scenario
from modeler.model.fields import FileData
from modeler.model.model import Model
from modeler.model.problems import Fix, Problem
from modeler.model.scenarios.applying import Clash, applied
from modeler.model.scenarios.editing import editing, scenario_named, with_scenario

_MOST_ERRORS = 5


def problems(model: Model, data: Data, check: Callable[[Model, Data], list[Problem]]) -> Iterator[Problem]:
    """The clashes of each scenario, and what `check` finds in its variant."""
    for scenario in (each for each in model.scenarios if each.changes):
        yield from clash_problems(model, scenario)
        if (variant := applied(model, scenario).model) != replace(model, scenarios=()):
            errors = [
                each for each in check(variant, load_data(variant, data.folder, True)) if each.severity == "error"
            ]
            yield from (_problem(model, scenario, str(error)) for error in errors[:_MOST_ERRORS])


def clash_problems(model: Model, scenario: Scenario) -> list[Problem]:
    return [
        _problem(model, scenario, clash.message, *_fixes(scenario.name, clash))
        for clash in applied(model, scenario).clashes
    ]


def _problem(model: Model, scenario: Scenario, message: str, *fixes: Fix) -> Problem:
    path = ("scenarios", model.scenarios.index(scenario), "changes")
    return Problem(f'Scenario "{scenario.name}": {message}', path=path, severity="warning", fixes=fixes)


def _fixes(name: str, clash: Clash) -> Iterator[Fix]:
    if clash.kind == "name":
        yield Fix("Rename the scenario's", partial(_with_own_renamed, name, clash), is_of_base=True)
    elif clash.key:
        yield Fix("Keep the scenario's value", partial(_without, name, clash, ("was",)), is_of_base=True)
        yield Fix("Use the base's value", partial(_without, name, clash, ("was", "values")), is_of_base=True)
    else:
        yield Fix("Drop this change", partial(_without, name, clash, ()), is_of_base=True)


def _without(name: str, clash: Clash, sides: tuple[str, ...], model: Model) -> Model:
    """Takes the clash's field out of these sides of its change. Without sides, it drops the change."""
    scenario, old = scenario_named(model, name), clash.change
    rest = {side: FileData({k: v for k, v in getattr(old, side).items() if k != clash.key}) for side in sides}
    changes = (replace(old, **rest) if each == old else each for each in scenario.changes if sides or each != old)
    kept = tuple(each for each in changes if each.action != "set" or each.values)
    return with_scenario(model, name, replace(scenario, changes=kept))


def _with_own_renamed(name: str, clash: Clash, model: Model) -> Model:
    state, taken = editing(model, name), model.by_id[clash.key].name
    variant = rename(state.model, clash.change.element, free_name(taken, {*state.model.by_name, *model.by_name}))
    return state.edited(rename(variant, clash.key, taken)).base
