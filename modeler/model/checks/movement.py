"""Places, paths and the table of distances, and the settings of what travels."""

from collections.abc import Iterator
from functools import partial

from modeler.expressions.catalogue import UNIT_PROPERTIES
from modeler.model.checks.faults import error, quoted, setting, warning
from modeler.model.checks.known_names import KnownNames, requested
from modeler.model.edits.travel import with_travelling
from modeler.model.elements.blocks import Activity, Transport
from modeler.model.elements.places import PLACE
from modeler.model.elements.resources import Resource
from modeler.model.problems import Fix, Problem
from modeler.model.travelling import count_of_units, travelling_resources
from modeler.model.ways import length_of, place_name

_MOST_FAULTY_CELLS = 5


def problems(known: KnownNames) -> Iterator[Problem]:
    model, travelling = known.model, travelling_resources(known.model)
    if model.places and PLACE in model.variables:
        yield error(model, ("variables", PLACE), f'In a model with places, "{PLACE}" is a label. Rename the variable.')
    yield from _paths(known)
    yield from _distances(known)
    for resource in model.resources:
        if resource.speed is not None and resource.home is None:
            yield error(resource, ("home",), "Its units travel, so choose the place where they start.")
        yield from _unit_labels(known, resource)
    for block in model.blocks:
        if isinstance(block, Transport):
            yield from _transport(known, block)
        elif isinstance(block, Activity) and block.place is None and travelling:
            requests = (*block.resources, *(block.setup.resources if block.setup else ()))
            if names := [name for name in requested(requests) if name in travelling]:
                message = f"It has no place, so {quoted(names, ' and '.join)} will start here without travelling."
                fix = setting("Have them come to the token", {block.id: {("place",): PLACE}})
                yield warning(block, ("place",), message, fix)


def _paths(known: KnownNames) -> Iterator[Problem]:
    model = known.model
    for path in model.paths:
        if not {path.from_, path.to} <= model.place_named.keys():
            continue
        if path.from_ == path.to:
            yield error(path, ("to",), "A path joins two different places.")
        elif path.length is None and length_of(model, path) is None:
            lacking = path.to if model.place_named[path.from_].at else path.from_
            yield error(path, ("length",), f'Give it a length, or put "{lacking}" on the floor plan.')
        elif length_of(model, path) is None and isinstance(path.length, str):
            yield error(path, ("length",), "A length is made of numbers and variables, and is 0 or more.")


def _distances(known: KnownNames) -> Iterator[Problem]:
    model = known.model
    table = model.by_name.get(model.distances or "")
    if table is None or (grid := known.data.tables.get(table.id)) is None:
        return
    places, origins = model.place_named, [place_name(row[0]) for row in grid.rows if row]
    for name in [name for name in dict.fromkeys((*grid.columns[1:], *origins)) if name not in places][
        :_MOST_FAULTY_CELLS
    ]:
        yield warning(
            table, (), f'It gives the distances, but there is no place "{name}".{known.suggest(name, places)}'
        )
    faults = [
        f'The distance from "{place_name(row[0])}" to "{goal}" must be a number, 0 or more, or empty. It is "{cell}".'
        for row in grid.rows
        if row and place_name(row[0]) in places
        for goal, cell in zip(grid.columns[1:], row[1:], strict=False)
        if goal in places and (cell < 0 if isinstance(cell, int | float) else str(cell).strip(" -–—"))
    ]
    yield from (error(table, (), message) for message in faults[:_MOST_FAULTY_CELLS])


def _unit_labels(known: KnownNames, resource: Resource) -> Iterator[Problem]:
    if not resource.unit_labels:
        return
    units = count_of_units(known.model, resource)
    for name, values in resource.unit_labels.items():
        if name in UNIT_PROPERTIES:
            yield error(resource, ("unit_labels", name), f'Every unit has a property "{name}". Choose another name.')
        elif isinstance(values, tuple) and (len(values) < units or not values):
            yield error(
                resource, ("unit_labels", name), f"It needs a value for each of {units:g} units, and has {len(values)}."
            )


def _transport(known: KnownNames, block: Transport) -> Iterator[Problem]:
    carrier = known.model.by_name.get(block.by or "")
    if block.by is None:
        if block.speed is None:
            yield error(block, ("speed",), "Choose a resource to carry the token, or give the speed at which it goes.")
        for name in ("where", "order_by", "max_wait"):
            if getattr(block, name) is not None:
                fix = setting("Remove it", {block.id: {(name,): None}})
                yield error(block, (name,), "This applies only if a resource carries the token.", fix)
    elif isinstance(carrier, Resource) and carrier.speed is None and block.speed is None:
        fix = Fix("Let it travel at walking pace", partial(with_travelling, carrier.id))
        yield error(block, ("by",), f'"{carrier.name}" has no speed. Give it one, and a place to start from.', fix)
