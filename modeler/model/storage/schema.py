"""The JSON Schema of a model's file. It describes the shape that the reader accepts, not what the check asks for."""

from collections.abc import Iterator
from typing import Any

import msgspec

from modeler.model.fields import Field, FileData, Pairs, Part, fields_of
from modeler.model.model import FORMAT, Model
from modeler.model.storage.writing import plain


def kinds_in(kind: type[Part]) -> Iterator[type[Part]]:
    """The kind itself and every kind of part inside it, some more than once."""
    yield kind
    for field in fields_of(kind):
        for inner in (*field.parts, *field.item_parts):
            yield from kinds_in(inner)


def _pairs(kind: type) -> dict[str, Any]:
    if kind is FileData:
        return {"type": "object"}
    assert kind is Pairs
    return {"type": "object", "additionalProperties": {"type": ["number", "boolean", "string", "array", "null"]}}


def json_schema() -> dict[str, Any]:
    definitions: dict[str, Any] = {}
    for kind in dict.fromkeys(kinds_in(Model)):
        properties, tag = {}, kind.__struct_config__
        if tag.tag_field:
            properties[tag.tag_field] = {"const": tag.tag}
        for field in fields_of(kind):
            properties[field.key] = {"description": field.help, **_shape(field)}
            if field.default not in (msgspec.NODEFAULT, None) and plain(field.default) not in ("", [], {}):
                properties[field.key]["default"] = plain(field.default)
        required = [field.key for field in fields_of(kind) if field.default is msgspec.NODEFAULT]
        definitions[kind.__name__] = {
            "description": summary_of(kind),
            "type": "object",
            "properties": properties,
            "required": [*filter(None, [tag.tag_field]), *required],
            "additionalProperties": False,
        }
    root = definitions.pop(Model.__name__)
    root["properties"] = {
        "format": {"description": "The version of the format.", "const": FORMAT},
        **root["properties"],
    }
    heading = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "Process Modeler model"}
    return {**heading, **root, "required": ["format", "blocks"], "$defs": definitions}


def _shape(field: Field) -> dict[str, Any]:
    """The schema of a field's value. Parts become references, as msgspec would describe them without their help."""
    options: list[dict[str, Any]] = [{"$ref": f"#/$defs/{kind.__name__}"} for kind in field.parts or field.item_parts]
    shape = options[0] if len(options) == 1 else {"anyOf": options}
    if field.item_parts:
        shape = {"type": "array", "items": shape}
    elif not field.parts:
        shape = msgspec.json.schema(field.annotation, schema_hook=_pairs)
    if field.optional:
        shape = {"anyOf": [*shape.get("anyOf", [shape]), {"type": "null"}]}
    if all(list(option) == ["type"] for option in shape.get("anyOf", [{}])):
        return {"type": [option["type"] for option in shape["anyOf"]]}
    return shape


def summary_of(kind: type[Part]) -> str:
    return " ".join((kind.__doc__ or "").split())
