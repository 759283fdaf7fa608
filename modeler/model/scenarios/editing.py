"""Editing a model through one of its scenarios, and managing the scenarios."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from modeler.model.checks.experiments import value_fault
from modeler.model.edits.mentions import ValueKind, mentions_of_value
from modeler.model.edits.naming import free_name
from modeler.model.edits.renaming import RenameError, rename_value
from modeler.model.edits.time_units import in_unit
from modeler.model.elements.experiments import BASE, Scenario
from modeler.model.fields import fields_of, walk
from modeler.model.model import SECTIONS, Model
from modeler.model.problems import ModelError, Problem, describe_as
from modeler.model.scenarios.applying import OWN_FIELDS, Clash, applied
from modeler.model.scenarios.differences import with_names_of
from modeler.model.scenarios.recording import aligned, recorded
from modeler.model.scenarios.responses import lacks_owner

FORMER_BASE = "Former base"
_COMMON_FIELDS = [field.name for field in fields_of(Model) if field.name not in (*OWN_FIELDS, "scenarios")]


class Editing(NamedTuple):
    """A whole model, and the one of its scenarios that is being edited, if any."""

    base: Model
    scenario: str | None
    model: Model
    """What is on show: the base itself, or the scenario's variant."""
    clashes: tuple[Clash, ...] = ()

    def edited(self, model: Model) -> "Editing":
        """The state after an edit has made `model` of what is on show.

        What is common to all scenarios, such as the run settings and the names of variables, is changed in the base.
        """
        if self.scenario is None:
            return Editing(model, None, model)
        base = self._with_common_edits(model)
        old = scenario_named(base, self.scenario)
        new = recorded(base, model, old, list(self.clashes))
        return Editing(with_scenario(base, old.name, new), new.name, _for_editor(model, new), self.clashes)

    def _with_common_edits(self, model: Model) -> Model:
        base, before = self.base, self.model
        if model.time_unit != before.time_unit and any(getattr(model, s) != getattr(before, s) for s in SECTIONS):
            base = in_unit(base, model.time_unit)
        for kind, old, new in _renamed_values(before, model):
            with suppress(RenameError):
                base = rename_value(base, kind, old, new)
        start = aligned(base, model)
        if names := [name for name in _COMMON_FIELDS if getattr(model, name) != getattr(start, name)]:
            source = with_names_of(replace(model, scenarios=()), base)
            base = replace(base, **{name: getattr(source, name) for name in names})
        return base


def _renamed_values(before: Model, after: Model) -> Iterator[tuple[ValueKind, str, str]]:
    """The variables that an edit has renamed, and the labels and tallies if something common to all mentions them."""
    if len(before.variables) == len(after.variables):
        pairs = zip(before.variables, after.variables, strict=True)
        yield from (("variable", a, b) for a, b in pairs if a not in after.variables and b not in before.variables)
    if any(getattr(before, name) != getattr(after, name) for name in _COMMON_FIELDS):
        olds, news = ({path: v for path, _, v in walk(each.without_elements())} for each in (before, after))
        texts = {old: new for path, old in olds.items() if isinstance(old, str) and (new := news.get(path, old)) != old}
        kinds: tuple[ValueKind, ...] = ("label", "tally")
        for (old, new), kind in product(texts.items(), kinds):
            had, has = (any(m.element_id for m in mentions_of_value(each, kind, old)) for each in (before, after))
            if had and not has and isinstance(new, str) and old not in before.variables:
                yield kind, old, new


def editing(base: Model, name: str | None) -> Editing:
    """Starts to edit the scenario of that name, or the base if there is none."""
    if all(scenario.name != name for scenario in base.scenarios) or name is None:
        return Editing(base, None, base)
    model, clashes = applied(base, scenario := scenario_named(base, name))
    return Editing(base, name, _for_editor(model, scenario), tuple(clashes))


def _for_editor(variant: Model, scenario: Scenario) -> Model:
    """The variant with a scenario that lists what has been removed, so that no new element gets one of those ids."""
    gone = [each for each in scenario.changes if each.action == "remove" and each.section in SECTIONS]
    gone = [each for each in gone if each.element not in variant.by_id]
    scenarios = (Scenario(name=scenario.name, changes=tuple(gone)),) if gone else ()
    return variant if scenarios == variant.scenarios else replace(variant, scenarios=scenarios)


def scenario_named(model: Model, name: str) -> Scenario:
    return next(scenario for scenario in model.scenarios if scenario.name == name)


def with_scenario(model: Model, name: str, new: Scenario | None) -> Model:
    """The model with `new` in place of the scenario of that name, or without it."""
    old = scenario_named(model, name)
    return replace(model, scenarios=tuple(filter(None, (new if each is old else each for each in model.scenarios))))


def free_scenario_name(model: Model, wanted: str) -> str:
    return free_name(wanted, {BASE, *(scenario.name for scenario in model.scenarios)})


def as_base(model: Model, name: str) -> Model:
    """Makes a scenario the base. The old base becomes a scenario, and each other one stays the model that it was."""
    chosen = scenario_named(model, name)
    base = applied(model, chosen).model
    former = Scenario(name=free_scenario_name(model, FORMER_BASE))
    others = ((each, applied(model, each)) for each in (former, *model.scenarios) if each is not chosen)
    return replace(base, scenarios=tuple(recorded(base, variant, each, clashes) for each, (variant, clashes) in others))


def on_its_own(model: Model, scenario: Scenario, strictly: bool = False) -> Model:
    """A scenario as a model for a file of its own, without the responses of elements that it does not have.

    `strictly` raises `ModelError` if a change does not fit the base.
    """
    name, (variant, clashes) = scenario.name, applied(model, scenario)
    faults = [clash.message for clash in clashes if clash.kind != "value"]
    faults += filter(None, (value_fault(model, *each) for each in scenario.variables.items()))
    if strictly and faults:
        raise ModelError(Problem(fault, describe_as("scenario", name)) for fault in faults)
    responses = tuple(each for each in variant.responses if not lacks_owner(variant, each.figure))
    return replace(variant, name=f"{model.name}: {name}" if model.name else name, responses=responses)
