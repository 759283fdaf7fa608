"""From an edited variant back to the changes that its scenario keeps."""

from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from typing import Any

from msgspec.structs import replace

from modeler.model.checks.experiments import value_fault
from modeler.model.elements.base import Element
from modeler.model.elements.experiments import Change, Scenario
from modeler.model.fields import Field, FileData, Pairs, fields_of
from modeler.model.model import SECTIONS, Model, section_of
from modeler.model.scenarios.applying import VARIABLES, Clash, applied, name_beside, prepared
from modeler.model.scenarios.wording import DRAWING
from modeler.model.storage.writing import plain


def recorded(base: Model, variant: Model, scenario: Scenario, clashes: list[Clash] | None = None) -> Scenario:
    """The scenario with the changes that make `variant` of the base.

    `clashes` are those that the scenario had. They stay until someone resolves them, so nothing is lost.
    """
    clashes = clashes or []
    start, changes = aligned(base, variant), list[Change]()
    for section in SECTIONS:
        changes += [_change("remove", e) for e in getattr(base, section) if e.id not in start.by_id]
        for element in getattr(variant, section):
            old = start.by_id.get(element.id)
            if old is None:
                data = {key: value for key, value in plain(element).items() if key != "id"}
                changes.append(Change(action="add", section=section, element=element.id, values=FileData(data)))
            elif old is not element or element.name != base.by_id[element.id].name:
                changes += _setting(base.by_id[element.id], old, element, variant, clashes)
        changes += _moves(section, start, variant)
    values = {name: value for name, value in scenario.variables.items() if name not in base.variables}
    for name, value in variant.variables.items():
        if value_fault(base, name, value):
            values.pop(name, None)
            changes.append(Change(action="add", section=VARIABLES, element=name, values=FileData({name: plain(value)})))
        elif value != base.variables[name] or scenario.variables.get(name) == value:
            values[name] = value
    lost = (name for name in base.variables if name not in variant.variables)
    changes += [Change(action="remove", section=VARIABLES, element=name) for name in lost]
    changes += [clash.change for clash in clashes if clash.kind == "unusable"]
    return replace(scenario, variables=Pairs(values), changes=tuple(changes))


def aligned(base: Model, variant: Model) -> Model:
    """The base with only the elements that the variant has too, and by the names that they have there."""
    removed, names, others = set[str](), dict[str, str](), variant.by_id
    for element in base.elements():
        if type(other := others.get(element.id)) is not type(element):
            removed.add(element.id)
        elif other and other.name != element.name:
            names[element.id] = other.name
    return prepared(base, removed, names)


def differing_fields(old: Element, new: Element) -> list[Field]:
    fields = () if old is new else fields_of(type(new))
    return [field for field in fields if getattr(old, field.name) != getattr(new, field.name)]


def _change(action: Any, element: Element, **more: Any) -> Change:
    name = "" if element.label == element.id else element.label
    return Change(action=action, section=section_of(element), element=element.id, called=name, **more)


def _setting(original: Element, old: Element, new: Element, variant: Model, clashes: list[Clash]) -> Iterator[Change]:
    fields = differing_fields(old, new)
    values = {field.key: plain(getattr(new, field.name)) for field in fields}
    was = {field.key: plain(getattr(old, field.name)) for field in fields if field.key not in {*DRAWING, "name"}}
    has_made_way = new.name == name_beside(original.name) and original.name in variant.by_name
    if new.name != original.name and not has_made_way:
        values = {"name": new.name} | values
    for kind, change, _, key in clashes:
        if kind == "value" and change.element == new.id and key in was and change.values[key] == values[key]:
            was[key] = change.was[key]
    if values:
        yield _change("set", original, values=FileData(values), was=FileData(was))


def _moves(section: str, start: Model, variant: Model) -> Iterator[Change]:
    """The fewest moves that put a list in the variant's order, which decides among flows and among ties."""
    wanted = [element.id for element in getattr(variant, section)]
    given = [element.id for element in getattr(start, section)] + [key for key in wanted if key not in start.by_id]
    if given != wanted:
        runs = SequenceMatcher(None, given, wanted, autojunk=False).get_matching_blocks()
        in_place = {place for run in runs for place in range(run.b, run.b + run.size)}
        for place, key in enumerate(wanted):
            if place not in in_place:
                yield Change(action="move", section=section, element=key, after=wanted[place - 1] if place else "")


def carried_over(old: Model, new: Model, follow: Callable[[Model], Model]) -> Model:
    """Finishes an edit from `old` to `new` that rewrites a model without changing what it does, such as a renaming.

    `follow` makes that edit in the variant of each scenario, whose changes are then recorded again.
    """
    scenarios = list(new.scenarios)
    for index, scenario in enumerate(old.scenarios):
        if scenario.changes:
            variant, clashes = applied(old, scenario)
            scenarios[index] = recorded(new, follow(variant), scenarios[index], clashes)
    return replace(new, scenarios=tuple(scenarios))
