"""Numbers in the fields of elements that a sweep or the optimiser varies, without their being variables."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from modeler.expressions.words import Word, respelt, words
from modeler.model.edits.elements import replaced
from modeler.model.elements.base import Element
from modeler.model.elements.experiments import Sweep
from modeler.model.fields import Drawn, Field, Pairs, Path, Quick, RefersTo, fields_of, value_at, walk, with_value
from modeler.model.model import Model
from modeler.model.problems import format_path
from modeler.model.scenarios.wording import spelt_out

_NUMERAL = re.compile(r"[\d.]+(?:[eE][-+]?\d+)?")


def _numerals(text: str) -> list[Word]:
    return [word for word in words(text) if word.kind == "number" and _NUMERAL.match(word.value)]


def _numbers_in(element: Element) -> Iterator[tuple[Sweep, Field]]:
    """Each number of an element, as a sweep that picks it and has only that value, with its field."""
    for path, field, value in walk(spelt_out(element)):
        if isinstance(value, str) and field.is_expression and not field.mark(RefersTo):
            numbers = [float(found[0]) for word in _numerals(value) if (found := _NUMERAL.match(word.value))]
        else:
            numbers = [value] if type(value) in (int, float) and not field.has(Drawn) else []
        for place, number in enumerate(numbers, 1):
            title = f"{element.label} {_title(element, path, field)}" + (f" {place}" if len(numbers) > 1 else "")
            yield (
                Sweep(
                    variable=title, from_=number, to=number, element=element.id, field=format_path(path), number=place
                ),
                field,
            )


def numbers_to_offer(element: Element) -> Iterator[Sweep]:
    """The numbers of an element that are worth varying: those that were set, and those of its main fields."""
    return (sweep for sweep, field in _numbers_in(element) if field.has(Quick) or sweep.from_ != field.default)


def sweep_around(sweep: Sweep) -> Sweep:
    """A sweep over a few values around the first of this one."""
    value = float(sweep.from_)
    if value.is_integer() and 0 <= value < 15:
        return replace(sweep, from_=max(value - 1, min(value, 1)), to=value + 2, step=1)
    step = float(f"{abs(value) / 10:.1g}")
    start, end = (float(f"{value + steps * step:.12g}") for steps in (-2, 2))
    return replace(sweep, from_=start, to=end, step=step)


def _title(element: Element, path: Path, field: Field) -> str:
    top = next(each for each in fields_of(type(element)) if each.name == path[0])
    steps = [str(step + 1) for step in path[1:] if isinstance(step, int)]
    last = [str(path[-1])] if field.annotation is Pairs else [field.title.lower()] if field.name != top.name else []
    return " ".join((top.title.lower(), *steps, *last))


def picked_value(model: Model, sweep: Sweep) -> float | None:
    """The number that a sweep picks, or None if the model no longer has it."""
    element = model.by_id.get(sweep.element)
    found = _numbers_in(element) if element else ()
    return next((each.from_ for each, _ in found if (each.field, each.number) == (sweep.field, sweep.number)), None)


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
    element = spelt_out(element)
    path = next(path for path, _, _ in walk(element) if format_path(path) == sweep.field)
    if not isinstance(text := value_at(element, path), str):
        return with_value(element, path, number)
    word = _numerals(text)[sweep.number - 1]
    return with_value(element, path, respelt(text, [word], _NUMERAL.sub(f"{number:.12g}", word.value, count=1)))
