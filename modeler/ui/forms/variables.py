"""Turning a number into a variable, which scenarios can then change."""

import re
from contextlib import suppress

from msgspec.structs import replace

from modeler.expressions.parser import format_name
from modeler.expressions.words import Word, respelt, words
from modeler.model.edits.naming import free_name
from modeler.model.elements.base import Element
from modeler.model.fields import Pairs
from modeler.model.model import Model
from modeler.ui.forms.draft import Place
from modeler.ui.forms.text_conversion import read_number


def number_in(text: str, cursor: int = 0) -> Word | None:
    """The number at the cursor in an expression, or else its first number."""
    numbers = [word for word in words(text) if word.kind == "number"]
    return next((word for word in numbers if word.start <= cursor <= word.end), numbers[0] if numbers else None)


def make_variable(place: Place, text: str, cursor: int = 0) -> None:
    """Replaces a number in `text`, which the field at `place` shows, by a new variable with that value."""
    if (number := number_in(text, cursor)) is None:
        return
    draft, name, step = place.draft, _name_for(place), object()

    reading, digits = format_name(name), re.sub("(?i)workdays?", "", number.value)
    if digits != number.value:  # Only this field knows how long a workday is, so the variable counts them.
        reading = f"{reading} * 1 workday" if number.value == text.strip() else f"({reading} * 1 workday)"

    def declare(model: Model) -> Model:
        value = read_number(digits, model.unit_seconds)
        return replace(model, variables=Pairs({**model.variables, name: value}))

    with suppress(ValueError):  # Too large a number, which the field says already.
        draft.edit(f"Make the variable {name}", declare, step)
        place.set(respelt(text, [number], reading), step)


def _name_for(place: Place) -> str:
    draft, model = place.draft, place.draft.model
    owner = draft.owner.label if isinstance(draft.owner, Element) and len(draft.ids) == 1 else ""
    stem = "_".join(re.findall(r"\w+", f"{owner} {place.path[-1]}".lower())).strip("_")
    return free_name(stem, {*model.variables, *draft.scope.labels, *(each.name for each in model.responses)}, "_")
