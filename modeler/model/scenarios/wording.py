"""The values of fields in words, for lists of differences and for clashes."""

from typing import Any

from msgspec.structs import replace

from modeler.model.elements.base import Element
from modeler.model.elements.resources import Resource
from modeler.model.fields import Duration, Field, Pairs, Part, fields_of, tag_of
from modeler.model.model import Model

DRAWING = frozenset(("position", "size", "bends"))
"""The fields that only say where something is drawn. A scenario keeps them, but they count as no difference."""
_MOST_ITEMS = 8
_SHORT_UNITS = {"seconds": "s", "minutes": "min", "hours": "h", "days": "d"}


def spelt_out(element: Element) -> Element:
    """A resource with its default number of units written in. Any other element stays as it is."""
    is_implied = isinstance(element, Resource) and element.units is None and not element.allocations
    return replace(element, units=1) if is_implied else element


def value_in_words(model: Model, field: Field, value: Any) -> str:
    if value is None or value in ("", ()) or value == Pairs():
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:.10g} {_SHORT_UNITS[model.time_unit]}" if field.has(Duration) else f"{value:.10g}"
    if isinstance(value, Part):
        return _part_in_words(model, value)
    if isinstance(value, Pairs):
        return ", ".join(f"{name} = {value_in_words(model, field, item)}" for name, item in value.items())
    if isinstance(value, tuple):
        items = [value_in_words(model, field, item) for item in value[:_MOST_ITEMS]]
        more = f" and {len(value) - _MOST_ITEMS:,} more" if len(value) > _MOST_ITEMS else ""
        return ("; " if isinstance(value[0], tuple | Pairs) else ", ").join(items) + more
    return " ".join(str(value).replace("_", " ").split() if field.choices else str(value).split())


def _part_in_words(model: Model, part: Part) -> str:
    """Its first field or its type, with the others that are set in brackets, as in "Nurse (units 2)"."""
    given = [(f, value) for f in fields_of(type(part)) if (value := getattr(part, f.name)) != f.default]
    words = [f"{field.title.lower()} {value_in_words(model, field.within(part), value)}" for field, value in given]
    if type(part).__struct_config__.tag_field or not given:
        head = tag_of(type(part)).replace("_", " ")
    elif given[0][0] == fields_of(type(part))[0] and isinstance(given[0][1], str):
        head, words = given[0][1], words[1:]
    else:
        return f"({', '.join(words)})"
    return f"{head} ({', '.join(words)})" if words else head
