"""What is set up for a model when something in it first travels, and changes to the labels of units."""

from msgspec.structs import replace

from modeler.model.edits.elements import Names, added, replaced
from modeler.model.elements.blocks import Source, Transport
from modeler.model.elements.places import Place
from modeler.model.elements.resources import Resource
from modeler.model.fields import Pairs
from modeler.model.model import Model

_FIRST_PLACES = (Place(name="Start", at=(0, 0)), Place(name="Destination", at=(30, 0)))


def walking_speed(model: Model) -> int:
    """About the pace of a walk, which is a metre or three feet a second."""
    return model.unit_seconds * (3 if model.length_unit.lower() in ("ft", "feet") else 1)


def with_places(model: Model) -> Model:
    """Gives a model that has no places two, and starts its tokens at the first."""
    if model.places:
        return model
    places = list(map(Names(model).fresh, _FIRST_PLACES))
    sources = [replace(each, place=places[0].name) for each in model.blocks if isinstance(each, Source)]
    return added(replaced(model, sources), *places)


def travelling(model: Model, resource: Resource) -> Resource:
    """The resource with a speed and a home, where it lacks them. The model must have places."""
    return replace(resource, speed=resource.speed or walking_speed(model), home=resource.home or model.places[0].name)


def with_travelling(resource_id: str, model: Model) -> Model:
    model, resource = with_places(model), model.by_id[resource_id]
    assert isinstance(resource, Resource)
    return replaced(model, [travelling(model, resource)])


def carried_by(block: Transport, name: str | None) -> Transport:
    """The block with another carrier, or none. What applied only to the other way of moving is dropped."""
    if name is None:
        return replace(block, by=None, where=None, order_by=None, max_wait=None)
    return replace(block, by=name, speed=None if block.by is None else block.speed)


def with_unit_like(resource: Resource, like: int, at: int) -> Resource:
    """Inserts the labels of the unit at index `like` at index `at`. It leaves the number of units as it is."""
    labels = (
        (name, (*values[:at], values[like], *values[at:]) if isinstance(values, tuple) else values)
        for name, values in resource.unit_labels.items()
    )
    return replace(resource, unit_labels=Pairs(labels))
