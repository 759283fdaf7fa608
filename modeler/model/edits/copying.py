"""Copying elements with the shared things that they need, and pasting them into any model."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from modeler.expressions.words import words
from modeler.model.data.loader import Data
from modeler.model.edits.elements import Names, added
from modeler.model.edits.renaming import rename_many
from modeler.model.edits.time_units import in_unit
from modeler.model.elements.base import Element, Shape
from modeler.model.elements.blocks import Activity, Block
from modeler.model.elements.flows import Flow
from modeler.model.elements.places import Path
from modeler.model.equipment import sets_up_places
from modeler.model.fields import Pairs, QueueRule, RefersTo, walk
from modeler.model.model import Model, Process, section_of
from modeler.model.reachability import reached
from modeler.model.rows.expansion import expand

_TO_PLACE = RefersTo("places")


class Clipping(NamedTuple):
    """Copied elements, as a small model of their own."""

    model: Model
    chosen: frozenset[str]
    """The ids of what was selected. The rest is needed by it, and is pasted only into a model that lacks it."""


def _words(element: Element) -> Iterator[str]:
    """Every name that an element's expressions may mean."""
    for path, field, value in walk(element):
        if isinstance(value, str) and field.holds_expressions:
            yield from (word.value for word in words(value, field.has(QueueRule)))
        if path[0] == "set":
            yield from (str(path[-1]), *(word.value for word in words(str(path[-1]))))


def _references(element: Element) -> Iterator[str]:
    """The names of the elements that it refers to, but for places."""
    for path, field, value in walk(element):
        if field.mark(RefersTo) not in (None, _TO_PLACE) and path[0] not in ("page", "lane"):
            yield value
    if isinstance(element, Activity) and element.setup and element.setup.on and not sets_up_places(element):
        yield element.setup.on


def _places(model: Model, element: Element) -> Iterator[str]:
    """The ids of the places that it names. A name that is worked out may be that of any."""
    for _, field, value in walk(element):
        if field.mark(RefersTo) == _TO_PLACE:
            yield from (
                place.id for place in ([model.place_named[value]] if value in model.place_named else model.places)
            )


def clip(model: Model, ids: Iterable[str]) -> Clipping:
    chosen = frozenset(key for key in ids if not isinstance(model.by_id[key], Flow))
    read: set[str] = set()
    expansion = expand(model, Data())
    by_name = {name: model.by_id[expansion.declared_id(each.id)] for name, each in expansion.model.by_name.items()}

    def needs(key: str) -> Iterator[str]:
        element = model.by_id[key]
        if isinstance(element, Process):
            yield from (e.id for e in model.elements() if isinstance(e, Shape) and e.page == element.name)
        flows = model.flows_from[element.name] if isinstance(element, Block) else []
        for holder in (element, *(f for f in flows if key not in chosen or model.by_name.get(f.to, f).id in chosen)):
            read.update(found := set(_words(holder)))
            named = (name for each in (holder, *expansion.members(holder.id)) for name in _references(each))
            shared = filter(None, map(by_name.get, found.union(named)))
            yield from (other.id for other in shared if not isinstance(other, Block | Flow))
            yield from _places(model, holder)

    kept = reached(chosen, needs)
    places = {place.name for place in model.places if place.id in kept}
    kept |= {path.id for path in model.paths if {path.from_, path.to} <= places}
    elements = [element for element in model.elements() if element.id in kept]
    blocks = {element.name for element in elements if isinstance(element, Block)}
    flows = [flow for flow in model.flows if flow.from_ in blocks and flow.to in blocks]
    variables = Pairs((name, value) for name, value in model.variables.items() if name in read)
    return Clipping(added(Model(time_unit=model.time_unit, variables=variables), *elements, *flows), chosen)


def paste(model: Model, clipping: Clipping, page: str | None) -> tuple[Model, list[str]]:
    """Adds a clipping to a model, and returns the new ids of the chosen elements too.

    They keep their positions; the shared things that come with them have none.
    """
    converted = in_unit(clipping.model, model.time_unit, _given_otherwise(model, clipping.model))
    piece = _lacking(model, clipping._replace(model=converted))
    piece = _renamed(piece, model)
    names, own_pages = Names(model), {process.name for process in piece.processes}
    elements, chosen = [], []
    for element in piece.elements():
        was_chosen = element.id in clipping.chosen
        element = replace(element, id="" if isinstance(element, Flow) else names.id(element.default_id))
        if isinstance(element, Shape) and element.page not in own_pages:
            element = replace(element, page=page, position=element.position if was_chosen else None)
        if (lane := getattr(element, "lane", None)) and lane not in model.by_name and lane not in piece.by_name:
            element = replace(element, lane=None)
        elements.append(element)
        if was_chosen:
            chosen.append(element.id)
    lacking = [(name, value) for name, value in piece.variables.items() if name not in model.variables]
    return added(replace(model, variables=Pairs([*model.variables.items(), *lacking])), *elements), chosen


def _given_otherwise(model: Model, piece: Model) -> set[str]:
    """The variables and tables for which the piece will read other values than its own."""
    variables = {name for name, value in piece.variables.items() if model.variables.get(name, value) != value}
    tables = {(table.name, table.rows) for table in piece.tables}
    return variables | {table.name for table in model.tables if (table.name, table.rows) not in tables}


def _lacking(model: Model, clipping: Clipping) -> Model:
    """The clipping without the shared things that the model has already, and without their pages."""

    def is_there(element: Element) -> bool:
        if isinstance(element, Path):
            return element.id not in clipping.chosen and all(
                is_there(piece.place_named[end]) for end in (element.from_, element.to)
            )
        other = None if isinstance(element, Block | Flow) else model.named_in(section_of(element)).get(element.name)
        return element.id not in clipping.chosen and other is not None and section_of(other) == section_of(element)

    piece = clipping.model
    pages = {process.name for process in piece.processes if is_there(process)}
    kept = [
        element
        for element in piece.elements()
        if element.id in clipping.chosen
        or not (isinstance(element, Flow) or is_there(element) or getattr(element, "page", None) in pages)
    ]
    blocks = {element.name for element in kept if isinstance(element, Block)}
    return added(Model(variables=piece.variables), *kept, *(flow for flow in piece.flows if flow.from_ in blocks))


def _renamed(piece: Model, model: Model) -> Model:
    """The piece with new names where the model has the same."""
    names = Names(model, piece)
    taken = (element for element in piece.elements() if element.name in model.named_in(section_of(element)))
    return rename_many(piece, {element.id: names.name(element.name, element.has_own_names) for element in taken})
