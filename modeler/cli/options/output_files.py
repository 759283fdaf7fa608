"""Finds fault with the files that a command is to write, before it starts its work."""

from collections.abc import Iterable
from pathlib import Path

from modeler.atomic_write import is_stream
from modeler.cli.terminal.failures import InputError
from modeler.model.model import Model
from modeler.model.storage.outputs import data_paths, output_fault, overwrites


def check_outputs(
    outputs: Iterable[Path | None], file: Path, model: Model | None = None, may_replace_model: bool = False
) -> None:
    """Raises `InputError` for a bad output. `file` is what the command reads, and `model` what it holds, if a model."""
    inputs = [file, *(data_paths(model, file.parent) if model else ())]
    paths = [path for path in outputs if path]
    if fault := output_fault(paths, inputs, may_replace_model):
        raise InputError(fault)
    for path in paths:
        if overwrites(path, [Path("/dev/stdout")]) and not is_stream(path):
            raise InputError(f"{path} is where the command's printed output goes. Give each a file of its own.")
