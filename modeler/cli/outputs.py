"""Finds fault with the files that a run is to write, before it starts."""

from pathlib import Path

from modeler.cli.failures import InputError
from modeler.cli.models import refuse_to_overwrite
from modeler.model.fields import File, walk
from modeler.model.model import Model


def check_outputs(file: Path, model: Model, logs: list[Path], reports: list[Path]) -> None:
    outputs = [*logs, *reports]
    for report in reports:
        if report.suffix.lower() not in (".html", ".htm", ".xlsx"):
            raise InputError(f"--report {report}: the name must end in .html or .xlsx.")
    if len({output.resolve() for output in outputs}) < len(outputs):
        raise InputError("Give each output a name of its own.")
    fields = (entry for element in model.elements() for entry in walk(element)) if outputs else ()
    inputs = [file, *(file.parent / value for _, field, value in fields if field.has(File))]
    for output in outputs:
        if not output.parent.is_dir():
            raise InputError(f"Cannot write {output}: there is no folder {output.parent}.")
        for source in filter(Path.exists, inputs):
            refuse_to_overwrite(output, source)
