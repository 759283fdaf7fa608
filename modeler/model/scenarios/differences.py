"""What differs between two models whose elements have the same ids, in words."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from modeler.expressions.tree import Text
from modeler.model.checks.element_facts import Facts, facts_of
from modeler.model.elements.base import Element
from modeler.model.elements.flows import Flow
from modeler.model.fields import Part, field_named, fields_of
from modeler.model.model import SECTIONS, Model
from modeler.model.problems import describe, describe_as
from modeler.model.scenarios.applying import VARIABLES, renamed
from modeler.model.scenarios.recording import aligned, differing_fields
from modeler.model.scenarios.wording import DRAWING, spelt_out, value_in_words

Kind = Literal["added", "removed", "changed"]
FLOW_ORDER = "flow_order"
"""Stands for a field where the flows that leave a block are in another order."""
_SETTINGS = ("time_unit", "start", "currency", "case_name", "statistics_by", "statistics_over")


class FieldDifference(Struct, frozen=True):
    """One field that differs: its name, its title, and both values in words."""

    field: str
    title: str
    before: str
    after: str

    def __str__(self) -> str:
        if self.before == self.after:  # They differ further on than the words go.
            return f"{self.title}: other values"
        if self.field in ("from_", "to"):  # An arrow here would read as a flow.
            return f'It was {self.title.lower()} "{self.before}"'
        return f"{self.title}: {self.before} → {self.after}" if self.title else f"{self.before} → {self.after}"


class ModelDifference(Struct, frozen=True):
    """An element, a variable or the settings, and how the second model differs from the first in that."""

    kind: Kind
    section: str
    """A list of the model such as "blocks", or "variables", or "settings"."""
    id: str
    """The element's id, or the variable's name."""
    subject: str
    """It in words, such as `Activity "Approve"`."""
    fields: tuple[FieldDifference, ...] = ()
    is_implied: bool = False
    """Whether it is of a flow that only leads to, from or past a block that was added or removed."""
    users: tuple[str, ...] = ()
    """For a changed variable, schedule or table, which no diagram shows: the ids of the elements that use it."""

    @property
    def marked(self) -> tuple[str, ...]:
        """The ids of the elements on which a diagram marks it."""
        return self.users if self.users or self.section == VARIABLES else (self.id,)

    def __str__(self) -> str:
        details = f". {'; '.join(map(str, self.fields))}" if self.fields else ""
        return f"{self.kind.capitalize()}: {self.subject}{details}"


def differences(before: Model, after: Model) -> list[ModelDifference]:
    """What was removed, added and changed. Moving a shape is no difference, nor is a mention of what was renamed."""
    start, found = aligned(before, after), list[ModelDifference]()
    reordered = dict(_flow_orders(start, after))
    for section in SECTIONS:
        gone = (element for element in getattr(before, section) if element.id not in start.by_id)
        found += [ModelDifference("removed", section, element.id, describe(element)) for element in gone]
        for element in getattr(after, section):
            if (old := start.by_id.get(element.id)) is None:
                found.append(ModelDifference("added", section, element.id, describe(element)))
                continue
            name = before.by_id[element.id].name
            if old is element and name == element.name and element.id not in reordered:
                continue
            fields = (
                [FieldDifference("name", "Name", name or "none", element.name or "none")] if name != old.name else []
            )
            fields += [*_fields(before, after, old, element), *reordered.get(element.id, ())]
            if fields:
                found.append(ModelDifference("changed", section, element.id, describe(element), tuple(fields)))
    found = [replace(each, is_implied=True) if _is_implied(each, before, after) else each for each in found]
    found += [*_variables(before, after), *_settings(start, after)]
    return [_with_users(each, after) for each in found]


def _with_users(difference: ModelDifference, model: Model) -> ModelDifference:
    if difference.kind != "changed" or difference.section not in (VARIABLES, "schedules", "tables"):
        return difference
    is_variable = difference.section == VARIABLES
    name = difference.id if is_variable else model.by_id[difference.id].name

    def uses(facts: Facts) -> bool:
        if is_variable:
            return any(name in (*use.usage.names, *use.usage.item_names) for use in facts.uses)
        quoted = (each for use in facts.uses for call in use.usage.calls for each in call.arguments[:1])
        is_quoted = any(isinstance(each, Text) and each.value == name for each in quoted)
        return is_quoted or any(each[2:] == (difference.section, name) for each in facts.references)

    users = (facts.owner.id for facts in facts_of(model) if isinstance(facts.owner, Element) and uses(facts))
    return replace(difference, users=tuple(users))


def _is_implied(difference: ModelDifference, before: Model, after: Model) -> bool:
    if difference.section != "flows" or any(each.field not in ("from_", "to") for each in difference.fields):
        return False
    for model, other in ((before, after), (after, before)):
        if isinstance(flow := model.by_id.get(difference.id), Flow):
            ends = (model.by_name.get(name) for name in (flow.from_, flow.to))
            if any(end and end.id not in other.by_id for end in ends):
                return True
    return False


def _field(before: Model, after: Model, old: Part, new: Part, name: str) -> FieldDifference:
    field = field_named(type(new), name)
    sides = ((before, old), (after, new))
    return FieldDifference(name, field.title, *(value_in_words(m, field.within(p), getattr(p, name)) for m, p in sides))


def _fields(before: Model, after: Model, old: Element, new: Element) -> Iterator[FieldDifference]:
    old, new = spelt_out(old), spelt_out(new)
    names = (field.name for field in differing_fields(old, new) if field.name not in DRAWING)
    return (_field(before, after, old, new, name) for name in names)


def _flow_orders(start: Model, after: Model) -> Iterator[tuple[str, list[FieldDifference]]]:
    for name, flows in after.flows_from.items() if start.flows != after.flows else ():
        if len(flows) > 1 and name in after.by_name:
            targets = {flow.id: flow.to for flow in flows}
            old = [flow.id for flow in start.flows_from.get(name, ()) if flow.id in targets]
            if old != (new := [key for key in targets if key in old]):
                orders = (", ".join(targets[key] for key in keys) for keys in (old, new))
                yield after.by_name[name].id, [FieldDifference(FLOW_ORDER, "Order of its flows", *orders)]


def _variables(before: Model, after: Model) -> Iterator[ModelDifference]:
    field = field_named(Model, VARIABLES)
    for name in dict.fromkeys((*before.variables, *after.variables)):
        old, new, subject = before.variables.get(name), after.variables.get(name), describe_as("variable", name)
        if old is None or new is None:
            yield ModelDifference("added" if old is None else "removed", VARIABLES, name, subject)
        elif old != new:
            words = (value_in_words(after, field, value) for value in (old, new))
            yield ModelDifference("changed", VARIABLES, name, subject, (FieldDifference("value", "", *words),))


def _settings(before: Model, after: Model) -> Iterator[ModelDifference]:
    places: list[tuple[Part, Part, str]] = [(before, after, name) for name in _SETTINGS]
    places += [(before.run, after.run, field.name) for field in fields_of(type(after.run))]
    fields = [_field(before, after, a, b, name) for a, b, name in places if getattr(a, name) != getattr(b, name)]
    if fields:
        yield ModelDifference("changed", "settings", "", "Model settings", tuple(fields))


def with_names_of(model: Model, other: Model) -> Model:
    """The model with its elements called as those with the same ids are in the other."""
    pairs = ((element, other.by_id.get(element.id, element)) for element in model.elements())
    return renamed(model, {ours.id: theirs.name for ours, theirs in pairs if ours.name != theirs.name})
