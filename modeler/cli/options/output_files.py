"""Finds fault with the files that a run is to write, before it starts."""

from pathlib import Path

from modeler.cli.options.model_file import refuse_to_overwrite
from modeler.cli.terminal.failures import InputError
from modeler.model.edits.relocating import data_files
from modeler.model.model import Model


def check_outputs(file: Path, model: Model, logs: list[Path], reports: list[Path]) -> None:
    outputs = [*logs, *reports]
    for report in reports:
        if report.suffix.lower() not in (".html", ".htm", ".xlsx"):
            raise InputError(f"--report {report}: the name must end in .html or .xlsx.")
    if len({output.resolve() for output in outputs}) < len(outputs):
        raise InputError("Give each output a name of its own.")
    inputs = [file, *(file.parent / name for _, _, name in data_files(model))]
    for output in outputs:
        if not output.parent.is_dir():
            raise InputError(f"Cannot write {output}: there is no folder {output.parent}.")
        for source in filter(Path.exists, inputs):
            refuse_to_overwrite(output, source)
