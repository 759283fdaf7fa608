"""Which blocks use which zones, resources and materials."""

from collections.abc import Iterator

from modeler.expressions.parser import ExpressionError, parse
from modeler.expressions.tree import Call, Text
from modeler.model.elements.base import Element


def texts_chosen(expression: str) -> list[str]:
    """The texts among which an expression chooses by `if`, `discrete` and `list`. Empty if it can give others."""
    try:
        waiting = [parse(expression)]
    except ExpressionError:
        return []
    texts = []
    while waiting:
        match waiting.pop():
            case Text(text):
                texts.append(text)
            case Call("if", arguments):
                waiting += arguments[:0:-1]
            case Call("list", arguments):
                waiting += arguments[::-1]
            case Call("discrete", arguments):
                waiting += arguments[::2][::-1]
            case _:
                return []
    return list(dict.fromkeys(texts))


def names_used(element: Element) -> Iterator[str]:
    for request in getattr(element, "resources", ()):
        yield from filter(None, (request.resource, *getattr(request, "any_of", ())))
        yield from texts_chosen(request.resource or "")
    for portion in (*getattr(element, "consumes", ()), *getattr(element, "produces", ())):
        yield portion.material
    if setup := getattr(element, "setup", None):
        yield from names_used(setup)
    for failure in getattr(element, "failures", ()):
        yield from names_used(failure)
    if zone := getattr(element, "zone", None):
        yield zone
