"""Adding and replacing elements, and names for new ones."""

import re
from collections.abc import Iterable
from typing import TypeVar

from msgspec.structs import replace

from modeler.model.elements.base import Element
from modeler.model.model import Model, section_of

E = TypeVar("E", bound=Element)


class Names:
    """Hands out names and ids that a model does not have yet, nor any of its scenarios."""

    def __init__(self, *models: Model) -> None:
        self._names = {name for model in models for name in model.by_name}
        self._places = {name for model in models for name in model.place_named}
        self._ids = {element_id for model in models for element_id in model.by_id}
        for change in (change for model in models for scenario in model.scenarios for change in scenario.changes):
            self._ids.add(change.element)
            if change.action == "add" and isinstance(name := change.values.get("name"), str):
                (self._places if change.section == "places" else self._names).add(name)
        self._last: dict[str, int] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def name(self, wanted: str, is_place: bool = False) -> str:
        stem, taken = re.sub(r" \d+$", "", wanted), self._places if is_place else self._names
        while wanted in taken:
            self._last[stem] = self._last.get(stem, 1) + 1
            wanted = f"{stem} {self._last[stem]}"
        taken.add(wanted)
        return wanted

    def id(self, name: str) -> str:
        """Hands out an id: the name itself, or with a number if an element that was since renamed still has that id."""
        found, number = name, 1
        while found in self._ids:
            number += 1
            found = f"{name}~{number}"
        self._ids.add(found)
        return found

    def fresh(self, element: E) -> E:
        if element.name or element.needs_name:
            element = replace(element, name=self.name(element.name, element.has_own_names))
        return replace(element, id=self.id(element.default_id))


def _by_section(elements: Iterable[Element]) -> dict[str, list[Element]]:
    sections: dict[str, list[Element]] = {}
    for element in elements:
        sections.setdefault(section_of(element), []).append(element)
    return sections


def added(model: Model, *elements: Element) -> Model:
    return replace(model, **{name: (*getattr(model, name), *new) for name, new in _by_section(elements).items()})


def replaced(model: Model, elements: Iterable[Element]) -> Model:
    """Returns the model with each of these elements in place of the one that has its id."""
    sections = {}
    for section, changed in _by_section(elements).items():
        by_id = {element.id: element for element in changed}
        sections[section] = tuple([by_id.get(element.id, element) for element in getattr(model, section)])
    return replace(model, **sections) if sections else model


def with_unique_ids(model: Model) -> Model:
    """Gives elements that share an id in a faulty file their own, since the canvas knows elements by id."""
    if len(model.by_id) == sum(1 for _ in model.elements()):
        return model
    names, seen, sections = Names(model), set[str](), {}
    for section, elements in _by_section(model.elements()).items():
        unique = []
        for element in elements:
            unique.append(replace(element, id=names.id(element.id)) if element.id in seen else element)
            seen.add(element.id)
        sections[section] = tuple(unique)
    return replace(model, **sections)
