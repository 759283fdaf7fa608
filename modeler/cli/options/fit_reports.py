"""The option that writes how well a model fits an event log to a file."""

from pathlib import Path
from typing import Annotated

import typer

from modeler.atomic_write import write_atomically
from modeler.cli.options.output_files import check_outputs
from modeler.cli.terminal.failures import InputError
from modeler.exchange.logs.validation.findings import Validation
from modeler.exchange.reports import DOCUMENT_FORMATS, suffix_fault

FitReports = Annotated[
    list[Path] | None,
    typer.Option("--report", metavar="FILE", help="Write the fit to the log: FILE.pptx, .docx, .pdf or .html."),
]


def check_fit_reports(paths: list[Path] | None, log_file: Path) -> None:
    for path in paths or ():
        if fault := suffix_fault(path.suffix, DOCUMENT_FORMATS):
            raise InputError(f"--report {path}: {fault}")
    check_outputs(paths or (), log_file)


def write_fit_reports(found: Validation, paths: list[Path] | None) -> None:
    from modeler.exchange.logs.validation.content import validation_report

    for path in paths or ():
        write_atomically(path, validation_report(found, path.suffix))
