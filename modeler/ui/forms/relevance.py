"""Which fields a form offers: those that are set, and those that would have an effect and suit the element."""

from modeler.model.copies import copied_process, copy_counts
from modeler.model.elements.base import Portion, Request, table_of
from modeler.model.elements.blocks import Activity, Conveyor, Pull, Sink, Source, Split, Subprocess, Transport
from modeler.model.elements.collections import Gathering, Join
from modeler.model.elements.flows import Flow
from modeler.model.elements.resources import Failure, Resource
from modeler.model.elements.zones import Zone
from modeler.model.fields import Part, field_named
from modeler.model.losses import loss_sinks
from modeler.model.stock import feeds_store_or_pull
from modeler.ui.forms.draft import Place

_UNSUITED: dict[str | None, tuple[str, ...]] = {
    "machine": ("overtime_wage", "late_breaks", "allocations"),
}
"""The fields of a resource that each category leaves out."""


def is_set(part: Part, name: str) -> bool:
    return bool(getattr(part, name) != field_named(type(part), name).default)


def applies(place: Place) -> bool:
    """Whether a field has any effect, given the others."""
    part, name = place.part, place.field.name
    if not place.field.applies_to(part):
        return False
    if name == "for_each":
        return bool(place.draft.model.tables)
    if isinstance(part, Failure | Portion) and name == "where":
        return bool(part.for_each or table_of(place.draft.owner))
    if isinstance(part, Source) and name == "schedule":
        return part.every is not None or part.rates is not None
    if isinstance(part, Source) and name == "counted":
        return not place.compact or feeds_store_or_pull(place.draft.model, part)
    if isinstance(part, Zone) and name in ("interrupts", "schedule"):
        return part.max_stay is not None and (name == "interrupts" or bool(place.draft.model.schedules))
    if isinstance(part, Zone) and name in ("repeat_after", "most_repeats"):
        return part.max_stay is not None and not part.interrupts and (name == "repeat_after" or bool(part.repeat_after))
    if isinstance(part, Activity) and name == "leaves_zone":
        return bool(place.draft.model.zones)
    if name in ("place", "home", "distances") or (isinstance(part, Resource) and name == "speed"):
        return bool(place.draft.model.places)
    if isinstance(part, Transport) and name in ("where", "order_by", "max_wait", "priority", "speed"):
        return part.by is not None if name != "speed" else part.by is None or not place.compact
    if isinstance(part, Conveyor) and name in ("from_", "to"):
        return bool(place.draft.model.places)
    if isinstance(part, Subprocess) and name in ("choose", "copy"):
        return part.process in copy_counts(place.draft.model) and (name == "copy" or part.copy is None)
    if isinstance(part, Pull) and name == "copy":
        model = place.draft.model
        source = model.by_name.get(part.from_)
        return copied_process(model, source) is not None if source else bool(part.from_ and copy_counts(model))
    if isinstance(part, Sink) and name == "lost":
        return part.lost or part.name not in loss_sinks(place.draft.model)
    if isinstance(part, Pull) and name == "max":
        return not part.all
    if isinstance(part, Gathering) and name == "enough":
        return part.max_wait is not None
    if isinstance(part, Join):
        return {"match": "flows", "first": "family"}.get(name, part.by) == part.by
    if isinstance(part, Flow):
        origin = place.draft.model.by_name.get(part.from_)
        if part.outlet == "event" and name in ("chance", "repeats", "limit"):
            return name != "chance" and not part.interrupts and (name == "repeats" or part.repeats)
        if name == "is_wait":
            return part.duration is not None
        if name in ("count", "labels", "chance"):
            return isinstance(origin, Split) != (name == "chance")
        return name != "outlet" or len(getattr(origin, "outlets", ())) > 1
    if isinstance(part, Resource):
        has_shifts = bool(part.schedule) or any(allocation.schedule for allocation in part.allocations)
        needs_shifts = name in ("at_shift_end", "late_breaks", "overtime_wage")
        return name not in _UNSUITED.get(part.category, ()) and (has_shifts or not needs_shifts)
    if isinstance(part, Request) and name == "keep_if_blocked":
        owner = place.draft.owner
        return isinstance(owner, Activity) and owner.wait_for_output and place.path[0] == "resources"
    return True
