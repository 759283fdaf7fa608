"""What a part holds when a form adds it: values that run, wherever there are such."""

from collections.abc import Iterable
from typing import Any, Literal, get_args, get_origin

import msgspec

from modeler.expressions.parser import format_name
from modeler.model.checks.faults import Owner
from modeler.model.edits.naming import numbered
from modeler.model.edits.presets import PRESETS, UNDRAWN, create
from modeler.model.elements.base import Element, Request
from modeler.model.elements.blocks import Activity, Appointments, Rates, Setup
from modeler.model.elements.collections import Batch, Gate, Group
from modeler.model.elements.resources import Failure, RegularOrder, Resource
from modeler.model.elements.schedules import DAYS, Period, Shift
from modeler.model.elements.zones import Calculation, Constraint, Zone
from modeler.model.fields import Expression, Field, Part, RefersTo, fields_of
from modeler.model.figures import whole_if_possible
from modeler.model.model import SECTIONS, Model
from modeler.ui.forms.draft import Place
from modeler.ui.forms.wording import kind_title

WRAP_UP: dict[str, Any] = {"wrap_up": True, "planned": False, "basis": "count", "in_progress": "finish"}
"""Wrap-up starts as a stop after each piece of work."""


def usual_times(state: str, basis: str) -> dict[str, Any]:
    """The `every` and `repair` that a stop starts with, by the state in which it puts a unit."""
    if state == "wrap_up":
        return {"every": 1 if basis == "count" else "1 h", "repair": "2 min"}
    planned = state == "maintenance"
    every = 500 if basis == "count" else "7 d" if planned else "exponential(8 h)"
    return {"every": every, "repair": "2 h" if planned else "exponential(30 min)"}


_VALUES: dict[type[Part], dict[str, Any]] = {
    Batch: {"size": 2},
    Group: {"size": 2},
    Gate: {"open": True},
    Failure: usual_times("down", "busy"),
    RegularOrder: {"every": "1 d", "quantity": 10},
    Shift: {"days": DAYS[5:], "from_": "08:00", "to": "12:00"},
}


def hourly_rates(model: Model) -> Rates:
    return Rates(period=1 if model.time_unit == "days" else 3600 // model.unit_seconds, counts=(10, 20, 10))


def usual_appointments(model: Model) -> Appointments:
    every: Expression = 15 if model.time_unit == "minutes" else "15 min"
    return Appointments(schedule=model.schedules[0].name if model.schedules else "", every=every)


def working_day(model: Model) -> dict[str, Any]:
    hour = 3600 / model.unit_seconds
    return {"periods": (Period(from_=0, to=whole_if_possible(8 * hour)),), "cycle": whole_if_possible(24 * hour)}


def add_new(model: Model, section: str, near: Owner) -> tuple[Model, Element]:
    """Adds an element to a section, as the palette or the outline would, on the page of `near`."""
    kind = SECTIONS[section][0]
    templates = (*UNDRAWN, *(preset.template for preset in PRESETS.values()))
    template = next((template for template in templates if type(template) is kind), None) or kind(name=kind_title(kind))
    assert isinstance(template, Element)
    model, element_id = create(model, template, page=getattr(near, "page", None))
    return model, model.by_id[element_id]


def _reference(model: Model, place: Place, field: Field, taken: Iterable[Any]) -> tuple[Model, str]:
    """The first element that is not in the list yet, or else a new one."""
    reference, taken = field.mark(RefersTo), set(taken)
    assert reference is not None
    element = next((other for other in getattr(model, reference.section) if other.name not in taken), None)
    if element is None and len(SECTIONS[reference.section]) == 1:
        model, element = add_new(model, reference.section, place.draft.owner)
    return model, element.name if element else ""


def new_item(model: Model, place: Place) -> tuple[Model, Any]:
    """A new item for the list at `place`, and the model with whatever the item needs to refer to."""
    field = place.field
    if field.item_parts:
        return new_part(model, place, field.item_parts[0], place.value)
    if field.mark(RefersTo):
        return _reference(model, place, field, place.value)
    if get_origin(field.item_type) is Literal:
        choices = get_args(field.item_type)
        return model, next((choice for choice in choices if choice not in place.value), choices[0])
    unused = (name for name in sorted(place.draft.scope.labels_set) if name not in place.value)
    return model, next(unused, "") if field.item_type is str else 0


def new_part(model: Model, place: Place, kind: type[Part], siblings: tuple[Part, ...] = ()) -> tuple[Model, Part]:
    values, owner = dict(_VALUES.get(kind, {})), place.draft.owner
    some_label = next(map(format_name, sorted(place.draft.scope.labels_set)), 1)
    if kind is Calculation:
        values["value"] = some_label
    elif kind is Setup:
        values |= {"by": some_label, "duration": 5, "on": _only_machine(model, owner)}
    elif kind is Failure and isinstance(owner, Resource) and owner.category == "people":
        values |= {**WRAP_UP, **usual_times("wrap_up", "count")}
    elif kind is Constraint and isinstance(owner, Zone) and owner.subsets:
        subset = owner.subsets[-1]
        total = subset.calculations[-1].name if subset.calculations else None
        values |= {"subset": subset.name, "calculation": total, "limit": 100 if total else 5}
    for field in fields_of(kind):
        is_needed = field.default is msgspec.NODEFAULT or (kind is Request and field.name == "resource")
        if is_needed and field.name not in values:
            others = [getattr(sibling, field.name, None) for sibling in siblings]
            if field.mark(RefersTo):
                model, values[field.name] = _reference(model, place, field, others)
            elif field.name == "name":
                values["name"] = numbered(f"{kind_title(kind)} ", set(map(str, others)))
            else:
                values[field.name] = _blank(field)
    return model, kind(**values)


def _only_machine(model: Model, owner: Owner) -> str | None:
    """The one machine among an activity's resources, where a changeover would not set it up by default."""
    assert isinstance(owner, Activity)
    used = (model.by_name.get(request.resource or "") for request in owner.resources)
    machines = [each.name for each in used if isinstance(each, Resource) and each.category == "machine"]
    return machines[0] if len(machines) == 1 and (owner.capacity is not None or len(owner.resources) > 1) else None


def _blank(field: Field) -> Any:
    if field.choices:
        return field.choices[0]
    return () if field.item_type else "" if field.annotation is str else 1
