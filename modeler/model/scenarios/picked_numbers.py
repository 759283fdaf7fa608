"""Numbers in the fields of elements that a sweep or the optimiser varies, without their being variables."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from modeler.expressions.words import Word, respelt, words
from modeler.model.edits.elements import replaced
from modeler.model.elements.base import Element
from modeler.model.elements.experiments import Sweep
from modeler.model.fields import Drawn, Field, Pairs, Path, RefersTo, fields_of, value_at, walk, with_value
from modeler.model.model import Model
from modeler.model.problems import format_path

_NUMERAL = re.compile(r"[\d.]+(?:[eE][-+]?\d+)?")


def _numerals(text: str) -> list[Word]:
    return [word for word in words(text) if word.kind == "number" and _NUMERAL.match(word.value)]


def numbers_in(element: Element) -> Iterator[tuple[Sweep, float]]:
    """Each number of an element, with a sweep that picks it and has only that value."""
    for path, field, value in walk(element):
        if isinstance(value, str) and field.is_expression and not field.mark(RefersTo):
            numbers = [float(found[0]) for word in _numerals(value) if (found := _NUMERAL.match(word.value))]
        else:
            numbers = [value] if type(value) in (int, float) and not field.has(Drawn) else []
        for place, number in enumerate(numbers, 1):
            title = f"{element.label} {_title(element, path, field)}" + (f" {place}" if len(numbers) > 1 else "")
            where = {"element": element.id, "field": format_path(path)}
            yield Sweep(variable=title, from_=number, to=number, number=place, **where), number


def _title(element: Element, path: Path, field: Field) -> str:
    top = next(each for each in fields_of(type(element)) if each.name == path[0])
    steps = [str(step + 1) for step in path[1:] if isinstance(step, int)]
    last = [str(path[-1])] if field.annotation is Pairs else [field.title.lower()] if field.name != top.name else []
    return " ".join((top.title.lower(), *steps, *last))


def picked_value(model: Model, sweep: Sweep) -> float | None:
    """The number that a sweep picks, or None if the model no longer has it."""
    element = model.by_id.get(sweep.element)
    found = numbers_in(element) if element else ()
    return next((value for each, value in found if (each.field, each.number) == (sweep.field, sweep.number)), None)


def picks_of(model: Model) -> dict[str, Sweep]:
    """The sweeps and ranges that pick a number, by the name that they give it."""
    return {sweep.variable: sweep for sweep in (*model.sweeps, *model.optimisation.ranges) if sweep.element}


def values_of(model: Model) -> dict[str, Any]:
    """The values of the variables and of the picked numbers."""
    return {**model.variables, **{name: picked_value(model, sweep) for name, sweep in picks_of(model).items()}}


def with_values(model: Model, values: Mapping[str, Any]) -> Model:
    """The model with other values of variables and of picked numbers, by their names."""
    picks = picks_of(model)
    for name, value in values.items():
        if name in picks and picked_value(model, picks[name]) is not None:
            model = replaced(model, [_with_number(model.by_id[picks[name].element], picks[name], value)])
    variables = {name: value for name, value in values.items() if name not in picks}
    return replace(model, variables=Pairs({**model.variables, **variables}))


def _with_number(element: Element, sweep: Sweep, number: float) -> Element:
    path = next(path for path, _, _ in walk(element) if format_path(path) == sweep.field)
    if not isinstance(text := value_at(element, path), str):
        return with_value(element, path, number)
    word = _numerals(text)[sweep.number - 1]
    return with_value(element, path, respelt(text, [word], _NUMERAL.sub(f"{number:.12g}", word.value, count=1)))
