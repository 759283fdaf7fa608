"""From a `Model` to its file: stable order, no defaults, and one element to a line, so that diffs are small."""

import json
from pathlib import Path
from typing import Any

from modeler.atomic_write import write_atomically
from modeler.model.elements.base import Element
from modeler.model.elements.flows import Flow
from modeler.model.fields import FileData, Pairs, Part, fields_of, tag_of
from modeler.model.model import FORMAT, SECTIONS, Model

_WIDTH = 160
_LAST = ("description", "page", "position", "size", "bends", "id")


def to_data(model: Model) -> dict[str, Any]:
    """A model as the JSON data of its file, which `reading.from_data` takes."""
    data: dict[str, Any] = {"format": FORMAT, **plain(model)}
    data.setdefault("blocks", [])
    for flow, default_id in zip(data.get("flows", ()), model.default_flow_ids(), strict=True):
        if flow["id"] == default_id:
            del flow["id"]
    return data


def plain(value: Any) -> Any:
    """A part, or any value of one, as JSON data."""
    if isinstance(value, Part):
        kind = type(value)
        data = {tag_field: tag_of(kind)} if (tag_field := kind.__struct_config__.tag_field) else {}
        for field in fields_of(kind):
            if (item := getattr(value, field.name)) != field.default:
                data[field.key] = plain(item)
        if isinstance(value, Element):
            if value.id == value.default_id and not isinstance(value, Flow):
                data.pop("id", None)
            data |= {key: data.pop(key) for key in _LAST if key in data}
        return data
    if isinstance(value, FileData):
        return dict(value)
    if isinstance(value, Pairs):
        return {name: plain(item) for name, item in value.items()}
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value


def to_text(model: Model) -> str:
    lines = [f'  "{key}": {format_json(value, "  ", key in SECTIONS)}' for key, value in to_data(model).items()]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def format_json(data: Any, indent: str = "", spread: bool = False) -> str:
    """Data as JSON text: on one line where that is short, else an item to a line."""
    text = json.dumps(data, ensure_ascii=False)
    if not data or not isinstance(data, dict | list) or (len(text) <= _WIDTH and not spread):
        return text
    inner = indent + "  "
    if isinstance(data, dict):
        items = [f"{format_json(key, inner)}: {format_json(value, inner)}" for key, value in data.items()]
    else:
        items = [format_json(item, inner) for item in data]
    return f"{text[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{text[-1]}"


def save(model: Model, path: Path | str) -> None:
    """Writes a model's file. Raises `OSError`, and then leaves any old file as it was."""
    write_atomically(Path(path), to_text(model).encode())
