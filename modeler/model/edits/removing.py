"""Deleting elements, so that what is left hangs together."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from modeler.model.edits.changeovers import without_subjects
from modeler.model.edits.elements import replaced
from modeler.model.edits.queue_limits import with_queue_limits
from modeler.model.elements.base import Element, Shape
from modeler.model.elements.blocks import Activity, Release
from modeler.model.elements.flows import Flow
from modeler.model.model import SECTIONS, Model, Process, section_of


def removed(model: Model, ids: Iterable[str]) -> Model:
    """Deletes elements.

    Flows are rejoined across deleted blocks that had one way on. Requests for a deleted resource or material go with
    it.
    """
    doomed = set(ids)
    pages = {element.name for key in doomed if isinstance(element := model.by_id[key], Process)}
    doomed.update(shape.id for shape in model.elements() if isinstance(shape, Shape) and shape.page in pages)
    gone: dict[str, set[str]] = {section: set() for section in SECTIONS}
    for key in doomed:
        gone[section_of(model.by_id[key])].add(model.by_id[key].name)
    lists = {section: tuple(e for e in getattr(model, section) if e.id not in doomed) for section in SECTIONS}
    for section, names in gone.items():
        names.difference_update(element.name for element in lists[section])  # A faulty file may have a name twice.
    lists["flows"] = tuple(_healed(model, lists["flows"], gone["blocks"], doomed))
    lists["paths"] = tuple(path for path in lists["paths"] if not {path.from_, path.to} & gone["places"])
    following = (flow.to for flow in model.flows if flow.id in doomed or flow.from_ in gone["blocks"])
    model = with_queue_limits(model, replace(model, **lists), *following)
    if gone["resources"] or gone["materials"] or gone["lanes"]:
        model = replaced(model, [_without_uses(element, gone) for element in model.elements()])
    return model


def _healed(model: Model, flows: tuple[Flow, ...], gone: set[str], doomed: set[str]) -> Iterator[Flow]:
    plain = {(flow.from_, flow.to, flow.outlet) for flow in flows}
    for flow in flows:
        if flow.from_ in gone:
            continue
        if flow.to not in gone:
            yield flow
        elif (target := _beyond(model, flow.to, gone, doomed)) and target != flow.from_:
            is_choice = flow.when is not None or flow.chance is not None
            if is_choice or (flow.from_, target, flow.outlet) not in plain:
                yield replace(flow, to=target, bends=())


def _beyond(model: Model, name: str, gone: set[str], doomed: set[str]) -> str | None:
    for _ in gone:
        onward = [flow for flow in model.flows_from[name] if flow.outlet == "out"]
        if len(onward) != 1 or onward[0].id in doomed:
            return None
        if (name := onward[0].to) not in gone:
            return name
    return None


def _without_uses(element: Element, gone: dict[str, set[str]]) -> Element:
    changes: dict[str, object] = {}
    uses = (("resources", "resource"), ("consumes", "material"), ("produces", "material"), ("allocations", "lane"))
    for field, key in uses:
        items = getattr(element, field) if field in element.__struct_fields__ else ()
        kept = tuple(item for item in items if getattr(item, key) not in gone[f"{key}s"])
        # A Release block with an empty list would give back everything, so that is left for the check to point out.
        if kept != items and (kept or not isinstance(element, Release)):
            changes[field] = kept
    if getattr(element, "lane", None) in gone["lanes"]:
        changes["lane"] = None
    element = replace(element, **changes) if changes else element
    return without_subjects(element, gone["resources"]) if isinstance(element, Activity) else element
