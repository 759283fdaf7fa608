"""Which blocks use which zones, resources and materials."""

from collections.abc import Iterator

from modeler.model.elements.base import Element


def names_used(element: Element) -> Iterator[str]:
    for request in getattr(element, "resources", ()):
        yield from filter(None, (request.resource, *getattr(request, "any_of", ())))
    for portion in (*getattr(element, "consumes", ()), *getattr(element, "produces", ())):
        yield portion.material
    if setup := getattr(element, "setup", None):
        yield from names_used(setup)
    for failure in getattr(element, "failures", ()):
        yield from names_used(failure)
    if zone := getattr(element, "zone", None):
        yield zone
