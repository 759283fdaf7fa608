"""Digests of all that affects results: the model but for its looks, its data files, and the program."""

import hashlib
import json
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

import modeler
from modeler.debugger.model_changes import telling_fields
from modeler.model.data.file_cache import Read
from modeler.model.elements import experiments
from modeler.model.fields import File, Part, fields_of
from modeler.model.model import Model
from modeler.model.scenarios.inputs import is_of_scenario, without_looks

_CALCULATING_PACKAGES = ("expressions", "tables", "model", "engine", "analysis")


class Origin(NamedTuple):
    """A model, and the state of its data files at one moment, as `reads_of` or `reads_with_scenarios` gives it."""

    model: Model
    reads: Mapping[Any, Read]


class Fingerprints:
    """Works out fingerprints: results are current while theirs stays the same.

    It reads each data file whole, once. A fingerprint is empty if a file cannot be read, or has changed since.
    """

    def __init__(self) -> None:
        self._contents: dict[Read, str] = {}

    def of_run(self, origin: Origin) -> str:
        reads = [read for key, read in origin.reads.items() if not is_of_scenario(key)]
        return self._of(origin.model, reads, ())

    def of_experiment(self, origin: Origin) -> str:
        model = replace(origin.model, scenarios=without_looks(origin.model.scenarios))
        return self._of(model, origin.reads.values(), experiments.FIELDS)

    def _of(self, model: Model, reads: Collection[Read], further_fields: Collection[str]) -> str:
        try:
            for read in reads:
                if read not in self._contents:
                    self._contents[read] = _content_digest(read)
        except (OSError, ValueError):
            return ""
        names = [name for name in (*telling_fields(Model), *further_fields) if name != "name"]
        files = [self._contents[read] for read in reads]
        return _digest([program_version(), files, {name: _essence(getattr(model, name)) for name in names}])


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
    if isinstance(value, Mapping):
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
