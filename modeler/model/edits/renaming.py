"""Renaming, with every reference following. Each function raises `RenameError` rather than make two names alike."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

import msgspec

from modeler.expressions.catalogue import DEFAULT_LABELS, TOKEN_PROPERTIES
from modeler.model.checks.element_facts import facts_of
from modeler.model.checks.faults import Owner
from modeler.model.checks.values import name_fault
from modeler.model.edits.changeovers import with_same_subject
from modeler.model.edits.mentions import (
    Mention,
    ValueKind,
    mentions_in_figures,
    mentions_of_element,
    mentions_of_unit_label,
    mentions_of_value,
    references_and_texts,
    with_key,
)
from modeler.model.elements.base import Element
from modeler.model.elements.resources import Resource
from modeler.model.elements.zones import Zone
from modeler.model.fields import Path, value_at, with_value
from modeler.model.model import SECTIONS, Model, section_of
from modeler.model.problems import describe


class RenameError(ValueError):
    """A new name is refused. The message says why, in a sentence for the user."""


def rename(model: Model, element_id: str, new_name: str) -> Model:
    element, new_name = model.by_id[element_id], new_name.strip()
    if new_name == element.name:
        return model
    if not new_name and element.needs_name:
        raise RenameError("It needs a name.")
    if other := model.named_in(section := section_of(element)).get(new_name):
        raise RenameError(f"{describe(other)} has this name already.")
    # Where two elements have one name, renaming one of them leaves the references to the other.
    alike = (other for other in model.elements() if other.has_own_names == element.has_own_names)
    is_shared = sum(other.name == element.name for other in alike) > 1
    mentions = () if is_shared else mentions_of_element(model, element)
    renamed = _rewritten(model, [*mentions, Mention(element, ("name",), str)], new_name)

    def follow(variant: Model) -> Model:
        from modeler.model.scenarios.applying import name_beside

        if (own := variant.by_id[element_id]).name not in (element.name, name_beside(element.name)):
            return variant  # The scenario has given it a name of its own.
        is_taken = variant.named_in(section).get(new_name, own) is not own
        return rename(variant, element_id, name_beside(new_name) if is_taken else new_name)

    return in_scenarios_too(model, renamed, follow)


def rename_many(model: Model, new_names: dict[str, str]) -> Model:
    """Gives elements, by their ids, names that are free, in a model that has no scenarios and names no figures.

    `rename` reads the whole model each time, so those that only plain references name are done all at once.
    """
    references, texts = references_and_texts(model)
    mentions, others = [], []
    for element_id, new in new_names.items():
        if (element := model.by_id[element_id]).name in texts:
            others.append(element_id)
        else:
            found = [Mention(element, ("name",)), *references.get((section_of(element), element.name), ())]
            mentions += [Mention(each.owner, each.path, partial(_fixed, new)) for each in found]
    model = _rewritten(model, mentions, "")
    for element_id in others:
        model = rename(model, element_id, new_names[element_id])
    return model


def _fixed(name: str, _asked: str) -> str:
    return name


def in_scenarios_too(old: Model, new: Model, follow: Callable[[Model], Model]) -> Model:
    """Carries a rewriting over to what scenarios add and set, unless they lack its subject or have the name already."""
    if not any(change.values for scenario in old.scenarios for change in scenario.changes):
        return new
    from modeler.model.scenarios.recording import carried_over  # Applying a scenario itself renames.

    def attempt(variant: Model) -> Model:
        with suppress(RenameError, LookupError):
            return follow(variant)
        return variant

    return carried_over(old, new, attempt)


def rename_value(model: Model, kind: ValueKind, old: str, new: str) -> Model:
    if (new := new.strip()) == old:
        return model
    if reason := why_not_value_name(model, kind, new):
        raise RenameError(reason)
    renamed = _rewritten(model, mentions_of_value(model, kind, old), new)
    return in_scenarios_too(model, renamed, lambda variant: rename_value(variant, kind, old, new))


def why_not_value_name(model: Model, kind: ValueKind, name: str) -> str | None:
    """Why a variable, label or tally cannot get this name, which it does not have yet."""
    if fault := name_fault(name):
        return fault
    if kind == "tally":
        return f'There is a tally "{name}" already.' if any(mentions_of_value(model, kind, name)) else None
    if name in model.variables:
        return f'There is a variable "{name}" already.'
    if kind == "variable" and any(name == response.name for response in model.responses):
        return f'There is a response "{name}" already.'
    is_set = any(name == label for facts in facts_of(model) for _, label in facts.sets)
    is_column = any(name in row for block in model.blocks for row in getattr(block, "rows", None) or ())
    if is_set or is_column or (kind == "variable" and name in DEFAULT_LABELS):
        return f'There is a label "{name}" already.'
    return f'Every token has a property "{name}".' if kind == "label" and name in TOKEN_PROPERTIES else None


def readers_follow(model: Model, kind: ValueKind, old: str, new: str) -> bool:
    """Whether changing a name where it is set means renaming it: it is set only there, and the new name is free."""
    if kind == "label" and (old in model.variables or old in DEFAULT_LABELS):
        return False
    origins = [
        m for m in mentions_of_value(model, kind, old) if m.rewrite is None or m.is_in_key or m.path == ("rows",)
    ]
    return len(origins) == 1 and why_not_value_name(model, kind, new) is None


def rename_unit_label(model: Model, resource_id: str, old: str, new: str) -> Model:
    resource = model.by_id[resource_id]
    if not isinstance(resource, Resource) or old not in resource.unit_labels:
        raise LookupError(old)
    _refuse_clash(old, new, resource.unit_labels)
    renamed = _rewritten(model, mentions_of_unit_label(model, resource, old), new)
    return in_scenarios_too(model, renamed, lambda variant: rename_unit_label(variant, resource_id, old, new))


def rename_subset(model: Model, zone: Zone, index: int, new: str) -> Model:
    old, new = zone.subsets[index].name, new.strip()
    _refuse_clash(old, new, (subset.name for subset in zone.subsets))
    paths: list[Path] = [("subsets", index, "name")]
    paths += [("constraints", place, "subset") for place, rule in enumerate(zone.constraints) if rule.subset == old]
    figures = mentions_in_figures(model, [("zones", zone.name), ("subsets", old)])
    renamed = _rewritten(model, [*(Mention(zone, path, str) for path in paths), *figures], new)
    return in_scenarios_too(model, renamed, lambda variant: rename_subset(variant, _same(variant, zone), index, new))


def rename_calculation(model: Model, zone: Zone, subset_index: int, index: int, new: str) -> Model:
    subset = zone.subsets[subset_index]
    old, new = subset.calculations[index].name, new.strip()
    _refuse_clash(old, new, (calculation.name for calculation in subset.calculations))
    paths: list[Path] = [("subsets", subset_index, "calculations", index, "name")]
    for place, constraint in enumerate(zone.constraints):
        if (constraint.subset, constraint.calculation) == (subset.name, old):
            paths.append(("constraints", place, "calculation"))
    figures = mentions_in_figures(model, [("zones", zone.name), ("subsets", subset.name), ("calculations", old)])
    renamed = _rewritten(model, [*(Mention(zone, path, str) for path in paths), *figures], new)
    return in_scenarios_too(
        model, renamed, lambda variant: rename_calculation(variant, _same(variant, zone), subset_index, index, new)
    )


def _same(variant: Model, zone: Zone) -> Zone:
    """The zone as a scenario has it. Raises `LookupError` if it is gone there, or has other subsets."""
    own = variant.by_id[zone.id]
    if not isinstance(own, Zone) or [each.name for each in own.subsets] != [each.name for each in zone.subsets]:
        raise LookupError(zone.id)
    return own


def _refuse_clash(old: str, new: str, taken: Iterable[str]) -> None:
    if not new:
        raise RenameError("It needs a name.")
    if new != old and new in taken:
        raise RenameError(f'"{new}" is there already.')


def _rewritten(model: Model, mentions: Iterable[Mention], new: str) -> Model:
    """Writes the new name at each mention.

    Elements without a mention stay the same objects, so the canvas and the check pass over them.
    """
    changed: dict[int, Owner] = {}
    for mention in mentions:
        owner, path = changed.get(id(mention.owner), mention.owner), mention.path
        if mention.rewrite is None or mention.is_in_key:
            key = new if mention.rewrite is None else mention.rewrite(new)
            owner = with_value(owner, path[:-1], with_key(value_at(owner, path[:-1]), str(path[-1]), key))
        else:
            owner = with_value(owner, path, mention.rewrite(new))
        changed[id(mention.owner)] = owner
    sections: dict[str, tuple[Element, ...]] = {section: getattr(model, section) for section in SECTIONS}
    lists = {
        section: tuple(with_same_subject(each, changed[id(each)]) if id(each) in changed else each for each in elements)
        for section, elements in sections.items()
        if any(id(element) in changed for element in elements)
    }
    own_fields = changed.get(id(model), model)
    assert isinstance(own_fields, Model)
    return msgspec.structs.replace(own_fields, **lists)
