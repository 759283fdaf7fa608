"""Digests of all that affects results: the model but for its looks, its data files, and the program."""

import hashlib
import json
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import modeler
from modeler.debugger.model_changes import telling_fields
from modeler.model.data.file_cache import Read
from modeler.model.elements import experiments
from modeler.model.fields import File, Pairs, Part, fields_of
from modeler.model.model import Model

_CALCULATING_PACKAGES = ("expressions", "tables", "model", "engine", "analysis")


class Origin(NamedTuple):
    """A model, and the state of its data files at one moment, as `reads_of` gives it."""

    model: Model
    reads: Mapping[Any, Read]


class Fingerprints(NamedTuple):
    """Results are current while the fingerprint for their kind stays the same."""

    run: str
    experiment: str


def fingerprints(origin: Origin) -> Fingerprints | None:
    """It reads the data files whole. None if one cannot be read, or has changed since `origin`."""
    try:
        files = [_content_digest(read) for read in origin.reads.values()]
    except (OSError, ValueError):
        return None
    model = origin.model
    of_run = {name: _essence(getattr(model, name)) for name in telling_fields(Model) if name != "name"}
    run = _digest([program_version(), files, of_run])
    return Fingerprints(run, _digest([run, [_essence(getattr(model, name)) for name in experiments.FIELDS]]))


@cache
def program_version() -> str:
    """The version, with a digest of the source where there is any, since a checkout changes under one version."""
    root, digest = Path(modeler.__file__).parent, hashlib.sha256()
    for package in _CALCULATING_PACKAGES:
        for path in sorted((root / package).rglob("*.py")):
            digest.update(path.read_text(encoding="utf-8").encode())
    return f"{modeler.__version__}+{digest.hexdigest()[:12]}"


def _content_digest(read: Read) -> str:
    if not read.path.is_file():
        raise FileNotFoundError(read.path)
    with read.path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if Read.of(read.path, read.how, read.meaning, *read.details) != read:
        raise OSError(f"{read.path} has changed")
    return digest


def _essence(value: Any) -> Any:
    """A value as plain data, without looks. A file counts by its content and not by its path, which Save As changes."""
    if isinstance(value, Part):
        kind, files = type(value), _file_fields(type(value))
        values = ((name, getattr(value, name)) for name in telling_fields(kind))
        return [kind.__name__, *(bool(item) if name in files else _essence(item) for name, item in values)]
    if isinstance(value, Pairs):
        return [[name, _essence(item)] for name, item in value.items()]
    if isinstance(value, tuple | list):
        return [_essence(item) for item in value]
    # The model's file writes 2.0 as 2, and JSON has no infinity.
    return (int(value) if value.is_integer() else [repr(value)]) if isinstance(value, float) else value


@cache
def _file_fields(kind: type[Part]) -> Collection[str]:
    return {field.name for field in fields_of(kind) if field.has(File)}


def _digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()
