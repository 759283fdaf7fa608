"""Takes back one difference of a variant from its base."""

from contextlib import suppress

from msgspec.structs import replace

from modeler.model.edits.elements import replaced
from modeler.model.edits.naming import free_name
from modeler.model.edits.removing import removed
from modeler.model.edits.renaming import RenameError, rename
from modeler.model.elements.base import Element, Shape
from modeler.model.elements.flows import Flow
from modeler.model.fields import Pairs
from modeler.model.model import Model, Process, section_of
from modeler.model.scenarios.applying import VARIABLES, renamed
from modeler.model.scenarios.differences import FLOW_ORDER, ModelDifference, with_names_of


def reverted(base: Model, variant: Model, difference: ModelDifference, field: str = "") -> Model:
    """The variant as the base has it, in one element or variable, or in only one field of a changed element."""
    key = difference.id
    if difference.section == VARIABLES:
        values = {**variant.variables, key: base.variables.get(key)}
        return replace(variant, variables=Pairs((name, value) for name, value in values.items() if value is not None))
    if difference.kind == "added":
        return removed(variant, [key])
    source = _source(replace(base, scenarios=()), variant)
    if difference.kind == "removed":
        return _restored(source, variant, source.by_id[key])
    names = [each.field for each in difference.fields if field in ("", each.field)]
    values = {name: getattr(source.by_id[key], name) for name in names if name not in ("name", FLOW_ORDER)}
    variant = replaced(variant, [replace(variant.by_id[key], **values)])
    for end in (values[name] for name in ("from_", "to") if name in values and values[name] in source.by_name):
        variant = _restored(source, variant, source.by_name[end])
    if FLOW_ORDER in names:
        own = {flow.id: flow for flow in variant.flows_from[variant.by_id[key].name] if flow.id in source.by_id}
        ordered = iter([own[flow.id] for flow in source.flows if flow.id in own])
        variant = replace(variant, flows=tuple(next(ordered) if flow.id in own else flow for flow in variant.flows))
    if "name" in names:
        with suppress(RenameError):
            return rename(variant, key, base.by_id[key].name)
    return variant


def _source(base: Model, variant: Model) -> Model:
    """The base with the variant's names. What the variant lacks gets a name that is free there."""
    taken = {*variant.by_name, *base.by_name}
    lost = (each for each in base.elements() if each.id not in variant.by_id and each.name in variant.by_name)
    return with_names_of(renamed(base, {each.id: free_name(each.name, taken) for each in lost}), variant)


def _restored(source: Model, variant: Model, element: Element) -> Model:
    """Puts an element back in its place. A block brings its flows, a flow its ends, and a process its page."""
    if element.id in variant.by_id:
        return variant
    section = section_of(element)
    originals, elements = getattr(source, section), list(getattr(variant, section))
    earlier = {each.id for each in originals[: originals.index(element)]}
    elements.insert(max((place for place, each in enumerate(elements, 1) if each.id in earlier), default=0), element)
    variant = replace(variant, **{section: tuple(elements)})
    if isinstance(element, Flow):
        needed = [source.by_name[end] for end in (element.from_, element.to) if end in source.by_name]
    elif isinstance(element, Process):
        needed = [each for each in source.elements() if isinstance(each, Shape) and each.page == element.name]
    else:
        flows = (*source.flows_to.get(element.name, ()), *source.flows_from.get(element.name, ()))
        rejoined = ((flow, variant.by_id.get(flow.id)) for flow in flows if flow.to == element.name)
        variant = replaced(
            variant, [replace(own, to=f.to, bends=f.bends) for f, own in rejoined if isinstance(own, Flow)]
        )
        needed = [flow for flow in flows if flow.from_ in variant.by_name and flow.to in variant.by_name]
    for other in needed:
        variant = _restored(source, variant, other)
    return variant
