"""The inputs of a model, in words."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from modeler import __version__
from modeler.exchange.reports.document import Cell, Item, Paragraph, Table
from modeler.exchange.reports.report import Report
from modeler.model.elements.base import Element
from modeler.model.elements.flows import Flow
from modeler.model.fields import Drawn, Part, fields_of, tag_of
from modeler.model.model import Model, Note
from modeler.model.storage.writing import plain

_LONGEST_LIST = 24


class Assumption(NamedTuple):
    """One row in a report's table of the model's inputs."""

    kind: str
    name: str
    settings: str
    notes: str


def assumption_items(report: Report) -> Iterator[Item]:
    model = report.model
    if model.description:
        yield Paragraph(model.description)
    rows = [
        [Cell(f"{kind}: {name}" if name else kind), Cell(settings, notes)]
        for kind, name, settings, notes in assumptions(model)
    ]
    yield Paragraph(f"Times without a unit are in {model.time_unit}. Made with Process Modeler {__version__}.", "note")
    if rows:
        yield Table("", ["Element", "Settings and notes"], rows, is_text=True)


def assumptions(model: Model) -> Iterator[Assumption]:
    """Every input of the model, and its author's notes."""
    if settings := _settings(model.run):
        yield Assumption("Run", "", settings, "")
    for name, value in model.variables.items():
        yield Assumption("Variable", name, _format_value(value), "")
    for element in model.elements():
        settings = "" if isinstance(element, Note) else _settings(element)
        if notes := (element.text if isinstance(element, Note) else element.description) or settings:
            name = f"{element.from_} → {element.to}" if isinstance(element, Flow) else element.name
            name = "" if isinstance(element, Note) else name
            kind = tag_of(type(element)).replace("_", " ").capitalize()
            yield Assumption(kind, name, settings, "" if notes == settings else notes)


def _settings(part: Part) -> str:
    own = ("name", "description") if isinstance(part, Element) else ()
    fields = (field for field in fields_of(type(part)) if field.name not in own and not field.has(Drawn))
    values = ((field, getattr(part, field.name)) for field in fields)
    return "; ".join(f"{field.title}: {_format_value(value)}" for field, value in values if value != field.default)


def _format_value(value: Any) -> str:
    if isinstance(value, Part):
        kind = f"{tag_of(type(value))} " if value.__struct_config__.tag else ""
        return f"{kind}({settings})" if (settings := _settings(value)) else kind.strip()
    if isinstance(value, tuple):
        rest = f", and {len(value) - _LONGEST_LIST:,} more" if len(value) > _LONGEST_LIST else ""
        items = (
            f"({_format_value(item)})" if isinstance(item, tuple) else _format_value(item)
            for item in value[:_LONGEST_LIST]
        )
        return ", ".join(items) + rest
    if isinstance(data := plain(value), dict):
        return "(" + ", ".join(f"{name} = {_format_value(item)}" for name, item in value.items()) + ")"
    return "yes" if data is True else "no" if data is False else "" if data is None else str(data)
