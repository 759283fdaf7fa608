"""Options that say what an experiment is to do, in place of what its model says."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec.structs import replace

from modeler.analysis.results.responses import with_responses
from modeler.cli.options.overrides import number_in
from modeler.cli.terminal.failures import InputError
from modeler.model.elements.experiments import BASE, Precision, Requirement, Scenario, Sweep
from modeler.model.model import Model
from modeler.model.problems import suggest
from modeler.model.scenarios.other_files import names_for, seen_beside, with_file_as_scenario
from modeler.model.storage.reading import load

_RANGE = re.compile(r"(?P<variable>[^=]+)=(?P<from_>.+?)\.\.(?P<to>[^:]+)(?::(?P<step>.+))?")
_LIMIT = re.compile(r"(.+?)\s*([<>])=?(.+)")


def with_more_responses(model: Model, texts: list[str] | None) -> Model:
    parts = (text.rpartition("=") for text in texts or ())
    return replace(model, responses=with_responses(model, ((name.strip(), what.strip()) for name, _, what in parts)))


def scenario_called(model: Model, name: str) -> Scenario:
    """The scenario that --scenario names, which may be the base."""
    known = {scenario.name: scenario for scenario in (Scenario(name=BASE), *model.scenarios)}
    if name not in known:
        raise InputError(f'--scenario: the model has no scenario "{name}".{suggest(name, known)}')
    return known[name]


def with_files(model: Model, files: list[Path], adjust: Callable[[Model], Model]) -> Model:
    """The model of the first file, with the others in place of its scenarios and sweeps."""
    model = replace(model, scenarios=(), sweeps=())
    for file, name in list(zip(files, names_for(files), strict=True))[1:]:
        other = seen_beside(load(file), file.parent, files[0].parent)
        model = with_file_as_scenario(model, adjust(other), name)
    return model


def with_scenarios(model: Model, names: list[str] | None, sweeps: list[str] | None) -> Model:
    """Applies --scenario and --sweep. Either option leaves out the scenarios and sweeps that are not given."""
    if not names and not sweeps:
        return model
    for name in names or ():
        scenario_called(model, name)
    scenarios = tuple(scenario for scenario in model.scenarios if scenario.name in (names or ()))
    return replace(model, scenarios=scenarios, sweeps=tuple(_sweeps(model, "--sweep", sweeps)))


def with_precision(model: Model, within: str | None, response: str | None, most: int | None) -> Model:
    if within is None and model.precision is None:
        if most:
            raise InputError("--most needs --within.")
        return model
    old = model.precision or Precision()
    percent = old.percent if within is None else number_in(model, "--within", within.rstrip("% "))
    return replace(
        model, precision=Precision(response=response or old.response, percent=percent, most=most or old.most)
    )


def with_optimisation(
    model: Model,
    ranges: list[str] | None,
    minimise: str | None,
    maximise: str | None,
    limits: list[str] | None,
    trials: int | None,
) -> Model:
    if minimise and maximise:
        raise InputError("Give either --minimise or --maximise. A limit on another response goes in --require.")
    old = model.optimisation
    search = replace(
        old,
        ranges=tuple(_sweeps(model, "--range", ranges)) or old.ranges,
        goal="maximise" if maximise else "minimise" if minimise else old.goal,
        objective=minimise or maximise or old.objective,
        constraints=tuple(_requirement(model, text) for text in limits or ()) or old.constraints,
        trials=trials or old.trials,
    )
    return replace(model, optimisation=search)


def _sweeps(model: Model, option: str, texts: list[str] | None) -> Iterator[Sweep]:
    for text in texts or ():
        if not (found := _RANGE.fullmatch(text)):
            raise InputError(f'{option} needs VARIABLE=FROM..TO or VARIABLE=FROM..TO:STEP, not "{text}".')
        start, end, step = (number_in(model, option, found[part] or "1") for part in ("from_", "to", "step"))
        yield Sweep(variable=found["variable"].strip(), from_=start, to=end, step=step)


def _requirement(model: Model, text: str) -> Requirement:
    if not (found := _LIMIT.fullmatch(text.strip())):
        raise InputError(f'--require needs RESPONSE<=NUMBER or RESPONSE>=NUMBER, not "{text}".')
    name, sign, number = found.groups()
    limit = number_in(model, "--require", number.removesuffix("%")) / (100 if number.endswith("%") else 1)
    return Requirement(response=name, at_most=limit) if sign == "<" else Requirement(response=name, at_least=limit)
