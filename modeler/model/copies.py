"""Spells out the copies of each process. Only the engine reads that model: checks and results use the usual names."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from modeler.expressions.parser import format_text
from modeler.model.elements.base import Element, Shape, SharedAsset
from modeler.model.elements.blocks import Activity, Block, Pull
from modeler.model.elements.flows import Flow
from modeler.model.equipment import sets_up_places
from modeler.model.fields import Path, RefersTo, walk, with_value
from modeler.model.fixed_values import fixed
from modeler.model.model import ASSET_SECTIONS, Model

_SECTIONS = ("blocks", "flows", *ASSET_SECTIONS)
_BEFORE_NUMBER, _AFTER_NUMBER = " (copy ", ")"


class Place(NamedTuple):
    """Which copy an element is in, from 1, and the element as the model declares it."""

    process: str
    number: int
    usual: Element


@dataclass(frozen=True)
class Copies:
    """A model with a separate element for each copy. The first copy keeps the id, and so the random numbers."""

    model: Model
    places: Mapping[str, Place] = field(default_factory=dict)
    """By the id of each element that is in a copy."""
    members: Mapping[str, list[Element]] = field(default_factory=dict)
    """The copies of an element, in order, by its usual id."""
    names: Mapping[str, list[str]] = field(default_factory=dict)
    """Their names, by its usual name."""

    def usual(self, element: Element) -> Element:
        return place.usual if (place := self.places.get(element.id)) else element

    def ids_of(self, usual_id: str, copy: int | None = None) -> list[str]:
        """The ids that an element has in each copy, or in one. If it has no such copy, in those that it has."""
        ids = [each.id for each in self.members.get(usual_id, ())] or [usual_id]
        return ids if copy is None else ids[copy - 1 : copy] or ids

    def usual_id(self, element_id: str) -> str:
        return place.usual.id if (place := self.places.get(element_id)) else element_id

    @cached_property
    def usual_labels(self) -> dict[str, str]:
        """The usual label of each element that is in a copy, by its own."""
        return {self.model.by_id[key].label: place.usual.label for key, place in self.places.items()}

    def are_apart(self, element_id: str, other_id: str) -> bool:
        """Whether two elements are in different copies of one process."""
        one, other = self.places.get(element_id), self.places.get(other_id)
        return one is not None and other is not None and one.process == other.process and one.number != other.number

    def own(self, name: str, place: Place | None) -> str | None:
        """The name of the element that a usual name means in a copy. None if it is not of that process."""
        if place is None or name not in self.names:
            return None
        own = self.names[name][min(place.number, len(self.names[name])) - 1]
        return own if self.places[self.model.by_name[own].id].process == place.process else None


def copy_name(name: str, number: int) -> str:
    return f"{name}{_BEFORE_NUMBER}{number}{_AFTER_NUMBER}"


def copy_counts(model: Model) -> dict[str, float]:
    """How many copies each process has, of those that have any. Only the check makes sure that they are whole."""
    return {process.name: fixed(model, process.copies) for process in model.processes if process.copies is not None}


def page_of(model: Model, element: Element) -> str | None:
    """The page of a shape, or of a flow."""
    shape = model.by_name.get(element.from_) if isinstance(element, Flow) else element
    return shape.page if isinstance(shape, Shape) else None


def copied_process(model: Model, element: Element | None) -> str | None:
    """The process in each of whose copies there is such an element, if any."""
    page = page_of(model, element) if isinstance(element, Block | Flow | SharedAsset) else None
    return page if getattr(model.by_name.get(page or ""), "copies", None) is not None else None


def copies_of(model: Model, element: Element) -> float:
    """How many there are of an element: 1, unless it is in a process with copies."""
    return copy_counts(model)[process] if (process := copied_process(model, element)) else 1


def with_copies(model: Model, schedules: Mapping[str, Mapping[Path, list[str]]]) -> Copies:
    """Spells out the copies of a model that has passed its check. One without any is returned as it is.

    `schedules` are those that differ between copies, as in `Expansion.schedules_of_copies`.
    """
    if not (counts := copy_counts(model)):
        return Copies(model)
    places: dict[str, Place] = {}
    members: dict[str, list[Element]] = defaultdict(list)

    def spelt_out(element: Element) -> Iterator[Element]:
        if (process := copied_process(model, element)) is None:
            yield _with_source_named(model, element)
            return
        element_here = _with_source_named(model, element)
        own = list(_own_references(model, element_here, process))
        for number in range(1, round(counts[process]) + 1):
            name = element.name and copy_name(element.name, number)
            made = replace(element_here, name=name, id=element.id if number == 1 else copy_name(element.id, number))
            for path, value in own:
                made = with_value(made, path, copy_name(value, number))
            for path, names in schedules.get(element.id, {}).items():
                made = with_value(made, path, names[number - 1])
            places[made.id] = Place(process, number, element)
            members[element.id].append(made)
            yield made

    lists = {section: tuple(new for old in getattr(model, section) for new in spelt_out(old)) for section in _SECTIONS}
    names = {name: [each.name for each in made] for key, made in members.items() if (name := model.by_id[key].name)}
    return Copies(replace(model, **lists), places, dict(members), names)


def _own_references(model: Model, element: Element, process: str) -> Iterator[tuple[tuple[str | int, ...], str]]:
    """The fields that name an element of the same process, which then mean that of the same copy."""
    for path, declared, value in walk(element):
        is_set_up = path == ("setup", "on") and isinstance(element, Activity) and not sets_up_places(element)
        is_element = declared.mark(RefersTo) not in (None, RefersTo("places"))
        if (is_element or is_set_up) and copied_process(model, model.by_name.get(value)) == process:
            yield path, value


def _with_source_named(model: Model, element: Element) -> Element:
    """Makes of a Pull block's `from` and `copy` one expression for the name of the block in that copy."""
    if not isinstance(element, Pull) or element.copy is None:
        return element
    name = format_text(element.from_) if isinstance(model.by_name.get(element.from_), Block) else element.from_
    return replace(element, from_=f'text({name}, "{_BEFORE_NUMBER}", {element.copy}, "{_AFTER_NUMBER}")', copy=None)
