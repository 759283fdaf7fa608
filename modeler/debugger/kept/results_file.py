"""The file of kept results: JSON, with a mark that says whose it is and a checksum that tells damage."""

import errno
import hashlib
import os
from datetime import datetime
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from modeler.analysis.experiments.comparison import Comparison
from modeler.atomic_write import write_atomically
from modeler.engine.reporting.results import Results
from modeler.model.model import TimeUnit

T = TypeVar("T")

_MARK = b'{"kept_by":"Process Modeler"'
_MOST_BYTES = 256 * 2**20


class Kept(msgspec.Struct, Generic[T], frozen=True):
    """What a run or an experiment found, when it was made, and the fingerprint of what it was made from."""

    found: T
    made: datetime
    fingerprint: str


class Baseline(msgspec.Struct, frozen=True):
    """A run to compare later ones with. It outlives edits of the model, and so says what its figures are in."""

    results: Results
    made: datetime
    program: str
    time_unit: TimeUnit
    warmup: float


class Contents(msgspec.Struct, frozen=True):
    """All that the file holds. In each list the latest comes first."""

    runs: list[Kept[Results]] = []
    experiments: list[Kept[Comparison]] = []
    baseline: Baseline | None = None


class _File(msgspec.Struct):
    kept_by: str
    checksum: str
    contents: msgspec.Raw


def read_contents(path: Path) -> Contents:
    """Empty contents for a file that is missing, damaged, or of another format."""
    try:
        if not is_ours(path) or path.stat().st_size > _MOST_BYTES:
            return Contents()
        file = msgspec.json.decode(path.read_bytes(), type=_File)
        if hashlib.sha256(file.contents).hexdigest() != file.checksum:
            return Contents()
        return msgspec.json.decode(file.contents, type=Contents)
    except (OSError, ValueError, RecursionError, msgspec.MsgspecError):
        return Contents()


def write_contents(path: Path, contents: Contents) -> None:
    """Raises `OSError`; in particular `FileExistsError` if something that is not ours has the name."""
    if not is_ours(path):
        if contents == Contents():
            return
        if os.path.lexists(path):
            raise FileExistsError(errno.EEXIST, "another file has that name", str(path))
    encoded = msgspec.json.encode(contents)
    file = _File("Process Modeler", hashlib.sha256(encoded).hexdigest(), msgspec.Raw(encoded))
    write_atomically(path, msgspec.json.encode(file))


def is_ours(path: Path) -> bool:
    """Whether it is a file of kept results, even a damaged one. A link is not: it may lead to another model's."""
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_MARK)) == _MARK
