"""The manual's reference, made from the declarations. `python -m modeler.model.reference` writes it and the schema."""

import json
from collections.abc import Iterable, Iterator
from typing import get_args

import msgspec

from modeler.assets import DOCS
from modeler.expressions import catalogue, parser
from modeler.model.checks.values import MAX_AMOUNT, MAX_MICROSECONDS
from modeler.model.elements.base import Element, Shape
from modeler.model.elements.blocks import Block
from modeler.model.fields import (
    Ahead,
    Clockless,
    Condition,
    CountIf,
    Duration,
    Field,
    File,
    Fixed,
    Label,
    OnlyIf,
    Pairs,
    Part,
    QueueRule,
    Range,
    RefersTo,
    Tokenless,
    WaitedOn,
    fields_of,
    tag_of,
)
from modeler.model.model import Model
from modeler.model.rows.expansion import MAX_ROWS, MAX_STOPS_TESTED
from modeler.model.storage import reading
from modeler.model.storage.schema import json_schema, kinds_in, summary_of
from modeler.model.storage.writing import format_json, plain

_INTRODUCTION = """\
# Reference

Every element, field and function. This page and the file's [JSON Schema](model.schema.json) are generated from the
program's declarations by `python -m modeler.model.reference`.

Each field has a title, which forms, reports and the Problems panel show, and a name in the file, which the command
line's messages use.

| A field that holds | Takes |
|---|---|
| expression | A number or an [expression](expressions.md). It can read the token unless it says *no token*. |
| time | A value in the model's time unit, never negative. |
| condition | An expression that is true or false. |
| *no draws*, *no clock* | An expression that is waited on, and so cannot draw a number, or read the clock. |
| *fixed* | Arithmetic on numbers, and on variables as they start. It is worked out before the run. |
| *ahead* | It is worked out long before it matters, so it may draw, but not read what changes during a run. |
| queue rule | `fifo`, `lifo`, or `ORDER BY` with [sort keys](expressions.md#queue-rules). |
"""
_PLAIN = {bool: "true or false", int: "whole number", float: "number", str: "text"}


def _title(kind: type[Part]) -> str:
    return tag_of(kind).replace("_", " ").capitalize()


def _anchor(kind: type[Part]) -> str:
    return tag_of(kind).replace("_", "-")


def _table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [list(headings), ["---"] * len(list(headings)), *rows]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def _value(field: Field) -> str:
    if kinds := field.parts or field.item_parts:
        return (
            " or ".join(f"[{_title(kind).lower()}](#{_anchor(kind)})" for kind in kinds)
            if len(kinds) < 9
            else "[block](#blocks)"
        )
    if choices := field.choices or [choice for choice in get_args(field.item_type) if isinstance(choice, str)]:
        return ", ".join(f"`{choice}`" for choice in choices)
    if reference := field.mark(RefersTo):
        return f"name in `{reference.section}`" + (", or expression" if field.is_expression else "")
    marked = {QueueRule: "queue rule", Label: "label", File: "path", Condition: "condition"}
    if kind := next((word for mark, word in marked.items() if field.has(mark)), None):
        return kind
    if field.is_expression:
        return "time expression" if field.has(Duration) else "expression"
    bare = field.item_type or field.annotation
    return "time" if field.has(Duration) else _PLAIN.get(bare) or _compound(field)


def _compound(field: Field) -> str:
    if field.item_type is Pairs:
        return "names with values"
    return "two numbers" if get_args(field.item_type or field.annotation) == (float, float) else "values"


def _holds(field: Field) -> str:
    container = "list of " if field.item_type else "names with " if field.annotation is Pairs else ""
    words = [container + _value(field)]
    if allowed := field.mark(Range):
        if allowed.whole and field.annotation is not int:
            words.append("whole")
        words.append(f"above {allowed.above:g}" if allowed.least is None else f"{allowed.least:g} or more")
        if allowed.most is not None:
            words.append(f"at most {allowed.most:g}")
    limits = {
        Tokenless: "*no token*",
        WaitedOn: "*no draws*",
        Clockless: "*no clock*",
        Fixed: "*fixed*",
        Ahead: "*ahead*",
    }
    words += [word for mark, word in limits.items() if field.has(mark)]
    for kind, phrase in ((CountIf, "a count"), (OnlyIf, "only")):
        if test := field.mark(kind):
            words.append(f"{phrase} if `{test.sibling}` is `{test.value}`")
    return ", ".join(words)


def _default(field: Field) -> str:
    if field.default is msgspec.NODEFAULT:
        return "required"
    value = plain(field.default)
    return "" if value in (None, "", [], {}) else f"`{json.dumps(value).strip(chr(34))}`"


def _fields(fields: Iterable[Field]) -> str:
    rows = [(field.title, f"`{field.key}`", _holds(field), _default(field), field.help) for field in fields]
    return _table(("Field", "In the file", "Holds", "Default", "Meaning"), rows) if rows else ""


def _section(kind: type[Part], level: str = "###") -> Iterator[str]:
    yield f"{level} {_title(kind)}\n"
    tag, outlets = kind.__struct_config__, kind(name="").outlets if issubclass(kind, Block) else ()
    yield summary_of(kind) + (f" Its `{tag.tag_field}` is `{tag.tag}`." if tag.tag_field else "") + "\n"
    if len(outlets) > 1:
        yield f"Outlets: {', '.join(f'`{outlet}`' for outlet in outlets)}.\n"
    common = fields_of(Shape) if issubclass(kind, Element) else ()
    if table := _fields(field for field in fields_of(kind) if field not in common):
        yield table


def _language() -> Iterator[str]:
    yield "## Functions\n"
    for family in get_args(catalogue.Family):
        functions = (function for function in catalogue.FUNCTIONS.values() if function.family == family)
        yield f"### {family}\n"
        yield _table(("Function", "Gives"), ((f"`{f.signature}`", f.help + _optional(f)) for f in functions))
    yield "### Properties of a token\n"
    yield _table(("Property", "Gives"), ((f"`token.{n}`", text) for n, text in catalogue.TOKEN_PROPERTIES.items()))
    yield "### Names in a custom check\n"
    yield _table(("Name", "Gives"), ((f"`{name}`", text) for name, text in catalogue.CUSTOM_CHECK_NAMES.items()))


def _optional(function: catalogue.Function) -> str:
    names = " and ".join(f"`{name}`" for name in function.parameters[-function.optional :])
    return f" {names} may be left out." if function.optional else ""


def _limits() -> Iterator[str]:
    yield "## Limits of a model\n"
    limits = {
        "Size of the file": f"{reading.MAX_FILE_BYTES // 1_000_000} MB",
        "Blocks": f"{reading.MAX_BLOCKS:,}",
        "Elements of all kinds, flows included": f"{reading.MAX_ELEMENTS:,}",
        "Rows of a table that `for_each` names": f"{MAX_ROWS:,}",
        "Rows that the stops of one shape test, over all its resources": f"{MAX_STOPS_TESTED:,}",
        "Lists within lists": f"{reading.MAX_NESTING} levels",
        "Length of an expression": f"{parser.MAX_LENGTH:,} characters",
        "Operations within each other in an expression": f"{parser.MAX_DEPTH}",
        "The clock": f"{MAX_MICROSECONDS / 1e6 / 86400 / 365.25:,.0f} years, in microseconds",
        "An amount (units, stock, a calculation)": f"{MAX_AMOUNT:,.0f}",
    }
    yield _table(("What", "At most"), limits.items())


def reference() -> str:
    kinds = list(dict.fromkeys(kinds_in(Model)))[1:]
    pieces = [_INTRODUCTION, *_section(Model, "##"), "## Every element\n"]
    pieces += ["Each has these fields; `position` and `page` only if it has a shape.\n", _fields(fields_of(Shape))]
    chapters: dict[str, list[type[Part]]] = {
        "Blocks": [kind for kind in kinds if issubclass(kind, Block)],
        "Other elements": [kind for kind in kinds if issubclass(kind, Element) and not issubclass(kind, Block)],
        "Parts of elements and of the model": [kind for kind in kinds if not issubclass(kind, Element)],
    }
    for title, members in chapters.items():
        pieces += [f"## {title}\n", *(piece for kind in members for piece in _section(kind))]
    return "\n".join([*pieces, *_language(), *_limits()])


def generated_files() -> dict[str, str]:
    return {
        "reference.md": reference(),
        "model.schema.json": format_json(json_schema()) + "\n",
    }


if __name__ == "__main__":
    for name, text in generated_files().items():
        (DOCS / name).write_text(text, encoding="utf-8", newline="\n")
