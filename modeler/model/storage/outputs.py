"""Finds outputs that would overwrite a model, an input or each other, or that cannot be written."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from modeler.atomic_write import is_stream
from modeler.model.edits.relocating import data_files
from modeler.model.model import Model
from modeler.model.pictures import picture_files
from modeler.model.problems import ModelError
from modeler.model.storage.reading import read_file

MODEL_SUFFIX = ".pflow"


def data_paths(model: Model, folder: Path) -> list[Path]:
    return [folder / name for _, _, name in (*data_files(model), *picture_files(model))]


def output_fault(outputs: Iterable[Path], inputs: Sequence[Path], may_replace_model: bool = False) -> str | None:
    """Says why these files must not be written, if there is a reason. Links and other spellings are seen through."""
    written: dict[object, Path] = {}
    for output in outputs:
        try:
            if fault := _write_fault(output):
                return f"Cannot write {output}: {fault}."
            if overwrites(output, inputs):
                return f"{output} is the file that is being read. Give the output another name."
            if (identity := _identity(output)) in written and output != Path(os.devnull):
                return f"{written[identity]} and {output} are the same file. Give each output a name of its own."
            if not may_replace_model and is_model_file(output):
                return f"{output} is a model, which would be lost. Give the output another name."
        except OSError as error:
            return f"Cannot write {output}: {error.strerror}."
        written[identity] = output
    return None


def overwrites(output: Path, inputs: Iterable[Path]) -> bool:
    """Whether the output is one of these files, under any name."""
    for path in inputs:
        with suppress(OSError, ValueError):  # Either may be missing, and a model may name an impossible file.
            if path.is_file() and output.samefile(path):
                return True
    return False


def is_model_file(path: Path) -> bool:
    """Whether there is a file that reads as a model, or that is named like one and so may be a damaged one."""
    if not path.is_file() or not path.stat().st_size:
        return False
    try:
        read_file(path)
    except ModelError:
        return MODEL_SUFFIX in (path.suffix.lower(), path.resolve().suffix.lower())
    return True


def _write_fault(path: Path) -> str | None:
    target = Path(os.path.realpath(path))
    if path.is_dir():
        return "it is a folder"
    if is_stream(path):
        return None
    if not target.parent.is_dir():
        return f"there is no folder {target.parent}"
    if not all(os.access(place, os.W_OK) for place in (target, target.parent) if os.path.lexists(place)):
        return "it or its folder is read-only"
    return None


def _identity(path: Path) -> object:
    """A value that is equal for all the names of a file, even of one that is yet to be made."""
    if path.exists():
        status = path.stat()
        return status.st_dev, status.st_ino
    target = Path(os.path.realpath(path))
    return _identity(target.parent), target.name if sys.platform == "linux" else target.name.casefold()


def results_beside(model_path: Path) -> Path:
    """Where a model's results are kept: for clinic.pflow, in clinic.pflow.results."""
    return model_path.with_name(f"{model_path.name}.results")
