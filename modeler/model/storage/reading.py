"""From a model's file to a `Model`, listing every fault of shape on the way."""

import json
import math
import re
from collections import Counter
from functools import cache
from pathlib import Path as FilePath
from typing import Any, NamedTuple

import msgspec

from modeler.model.elements.base import Element
from modeler.model.fields import Field, FileData, Pairs, Part, Path, Value, fields_of, tag_of
from modeler.model.model import FORMAT, SECTIONS, Model
from modeler.model.problems import ModelError, Problem, describe_as, suggest

MAX_FILE_BYTES = 100_000_000
MAX_NESTING = 32
MAX_BLOCKS = 50_000
MAX_ELEMENTS = 250_000
_MOST_FAULTS = 1000

_IN_WORDS = {
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "an object",
    "null": "nothing",
}


class Reading(NamedTuple):
    """The result of reading a model's file: as much of the model as could be read, and the problems on the way."""

    model: Model
    problems: list[Problem]


def load(path: FilePath | str) -> Model:
    """Reads a whole model, which may still fail its check. Raises `ModelError` rather than leave anything out."""
    return _whole(read_file(path))


def from_data(data: object) -> Model:
    """Reads a whole model from what `json.load` would give. Raises `ModelError` rather than leave anything out."""
    return _whole(read_data(data))


def _whole(reading: Reading) -> Model:
    if reading.problems:
        raise ModelError(reading.problems)
    return reading.model


def read_file(path: FilePath | str) -> Reading:
    """Reads as much of a model's file as it can. Raises `ModelError` if nothing of it can be read."""
    path = FilePath(path)
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise ValueError(f"it is larger than {MAX_FILE_BYTES // 1_000_000} MB")
        return read_data(json.loads(content, object_pairs_hook=_object, parse_constant=_finite, parse_float=_finite))
    except OSError as error:
        cause = error.strerror or str(error)
    except json.JSONDecodeError as error:
        cause = f"it is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}"
    except UnicodeDecodeError as error:
        cause = f"line {content.count(10, 0, error.start) + 1} is not UTF-8 text. Save the file as UTF-8"
    except RecursionError:
        cause = "it is nested too deeply"
    except ValueError as error:
        cause = str(error)
    raise ModelError([Problem(f"Cannot read {path}: {cause}.")])


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        owner = f' in "{found["name"]}"' if "name" in found else ""
        raise ValueError(f'"{Counter(key for key, _ in pairs).most_common(1)[0][0]}" is given twice{owner}')
    return found


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a usable number")
    return number


def size_fault(blocks: int, elements: int) -> str | None:
    for count, limit, things in ((blocks, MAX_BLOCKS, "blocks"), (elements, MAX_ELEMENTS, "elements, flows included")):
        if count > limit:
            return f"The model has {count:,} {things}, and the limit is {limit:,}."
    return None


def read_data(data: object) -> Reading:
    if not isinstance(data, dict) or "format" not in data:
        raise ModelError([Problem('This is not a model: it has no "format" field. A model has "format": 1.')])
    if (version := data["format"]) != FORMAT:
        is_newer = isinstance(version, int) and version > FORMAT
        advice = "It needs a newer Process Modeler." if is_newer else f'Write "format": {FORMAT}, without quotes.'
        raise ModelError([Problem(f"The file has format {version!r}, and this version reads {FORMAT}. {advice}")])
    counts = {section: len(items) for section in SECTIONS if isinstance(items := data.get(section), list)}
    if fault := size_fault(counts.get("blocks", 0), sum(counts.values())):
        raise ModelError([Problem(fault)])
    reader = _Reader()
    if "blocks" not in data:
        reader.report("", ("blocks",), "This field is required.")
    model = reader.part((Model,), {key: value for key, value in data.items() if key != "format"}, "", ())
    return Reading(model, reader.problems)


def read_part(kinds: tuple[type[Part], ...], data: object) -> Any:
    """Reads one part, of one of these kinds. Raises `ModelError`."""
    reader = _Reader()
    return reader.faultless(reader.part(kinds, data, "", ()))


def read_value(field: Field, data: object) -> Any:
    """Reads the value of one field. Raises `ModelError`."""
    reader = _Reader()
    return reader.faultless(reader.value(field, data, "", (field.key,)))


def _literal(value: object) -> Value:
    if isinstance(value, list | tuple):
        return tuple(map(_literal, value))
    if not isinstance(value, int | float | str):
        raise ValueError("Expected a number, text or a list")
    return value


def _mapping(kind: type, data: object) -> Pairs | FileData:
    if not isinstance(data, dict):
        raise ValueError("Expected an object of names and values")
    if kind is FileData:
        return FileData(data)
    return Pairs((name, _literal(value)) for name, value in data.items() if value is not None)


@cache
def _fields_by_key(kind: type[Part]) -> dict[str, Field]:
    return {field.key: field for field in fields_of(kind)}


def _why_unusable(value: object, depth: int = 0) -> str | None:
    """Why a JSON value cannot be used, or None.

    JSON allows any depth, whole numbers that no float holds, and escapes that are no characters.
    """
    if isinstance(value, dict | list):
        if depth >= MAX_NESTING:
            return f"It is nested too deeply: the limit is {MAX_NESTING} levels."
        inner = (*value, *value.values()) if isinstance(value, dict) else value
        return next((reason for item in inner if (reason := _why_unusable(item, depth + 1))), None)
    if isinstance(value, str):
        return "It holds a broken character." if not value.isascii() and re.search("[\ud800-\udfff]", value) else None
    return "It holds too large a whole number." if isinstance(value, int) and abs(value) >= 2**63 else None


class _Reader:
    """Reads parts field by field, because msgspec stops at its first error. A faulty value is read as `UNSET`."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []

    def report(self, element: str, path: Path, message: str) -> Any:
        self.problems.append(Problem(message, element, path=path))
        if len(self.problems) >= _MOST_FAULTS:
            raise ModelError([*self.problems, Problem(f"Reading stopped after {_MOST_FAULTS:,} faults.")])
        return msgspec.UNSET

    def faultless(self, value: Any) -> Any:
        if self.problems:
            raise ModelError(self.problems)
        return value

    def part(self, kinds: tuple[type[Part], ...], data: object, element: str, path: Path) -> Any:
        if not isinstance(data, dict):
            return self.report(element, path, "Expected an object in { }.")
        kind, tag_field = kinds[0], kinds[0].__struct_config__.tag_field
        by_tag = {tag_of(option): option for option in kinds} if tag_field else {}
        tag = str(data.get(tag_field, ""))
        if issubclass(kind, Element) and (name := data.get("name") or _ends(data)):
            element, path = describe_as(tag if tag in by_tag else "block" if by_tag else tag_of(kind), name), ()
        if tag_field:
            if tag not in by_tag:
                advice = suggest(tag, by_tag) or f" It must be one of: {', '.join(by_tag)}."
                return self.report(element, (*path, tag_field), f'"{tag}" is not known.{advice}')
            kind = by_tag[tag]
        fields, values = _fields_by_key(kind), {}
        for key, value in data.items():
            if field := fields.get(key):
                if (read := self.value(field, value, element, (*path, key))) is not msgspec.UNSET:
                    values[field.name] = read
            elif key != tag_field:
                self.report(element, (*path, key), f"There is no such field.{suggest(key, fields)}")
        missing = [
            field for field in fields.values() if field.default is msgspec.NODEFAULT and field.name not in values
        ]
        for field in missing:
            if field.key not in data:
                self.report(element, (*path, field.key), "This field is required.")
        return msgspec.UNSET if missing else kind(**values)

    def value(self, field: Field, data: object, element: str, path: Path) -> Any:
        if data is None and field.optional:
            return None
        if kinds := field.parts:
            return self.part(kinds, data, element, path)
        if (kinds := field.item_parts) and isinstance(data, list):
            items = [self.part(kinds, item, element, (*path, index)) for index, item in enumerate(data)]
            return tuple(item for item in items if item is not msgspec.UNSET)
        if reason := _why_unusable(data):
            return self.report(element, path, reason)
        try:
            value = msgspec.convert(data, field.annotation, dec_hook=_mapping)
        except msgspec.ValidationError as error:
            return self.report(element, path, _in_words(str(error), field, data))
        if field.is_expression and isinstance(value, Pairs) and any(isinstance(v, tuple) for v in value.values()):
            return self.report(element, path, 'Write a list as an expression: "list(1, 2)".')
        return value


def _ends(data: dict[str, Any]) -> str:
    return f"{data['from']} → {data['to']}" if "from" in data and "to" in data else ""


def _in_words(message: str, field: Field, data: object) -> str:
    if field.choices:
        advice = suggest(str(data), field.choices) or f" It must be one of: {', '.join(field.choices)}."
        return f'"{data}" is not known.{advice}'
    message = re.sub(r" - at `\$\[(\d+)\].*`", lambda at: f" in item {int(at[1]) + 1}", message)
    words = re.sub(r"`(.*?)`", lambda kinds: " or ".join(_IN_WORDS.get(k, k) for k in kinds[1].split(" | ")), message)
    return words.replace("Invalid enum value", "Unknown value") + "."
