"""`modeler import`."""

from pathlib import Path
from typing import Annotated

import typer

from modeler.cli.options import log_columns as options
from modeler.cli.options.fit_reports import FitReports, check_fit_reports, write_fit_reports
from modeler.cli.options.output_files import check_outputs
from modeler.cli.options.table_reading import Dates, Decimal, Encoding, HourClock, SheetName
from modeler.cli.terminal.failures import InputError
from modeler.cli.terminal.progress import progress_bar
from modeler.exchange.imported import LOG_SUFFIXES, Imported, plain_stem
from modeler.exchange.logs.columns import LogColumns
from modeler.model.elements.base import ReadAs
from modeler.model.storage.outputs import is_model_file
from modeler.model.storage.writing import save


def command(
    file: Annotated[
        Path,
        typer.Argument(help="A BPMN, draw.io or Visio diagram, or a CSV, XLSX or XES event log.", metavar="FILE"),
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="The model to write. By default FILE.pflow.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace the model if there is one already.")] = False,
    scenario: Annotated[
        str | None, typer.Option(metavar="NAME", help="In BPMN: the BPSim scenario that becomes the base.")
    ] = None,
    page: Annotated[str | None, typer.Option(metavar="NAME", help="In a drawing: the page's name or number.")] = None,
    branches: Annotated[
        str | None,
        typer.Option(metavar="all|one", help="In a drawing: how many unlabelled arrows from a step are taken."),
    ] = None,
    case: options.CaseColumn = None,
    activity: options.ActivityColumn = None,
    start: options.StartColumn = None,
    end: options.EndColumn = None,
    resource: options.ResourceColumn = None,
    second_resource: options.SecondResourceColumn = None,
    third_resource: options.FurtherResourceColumn = None,
    fourth_resource: options.FurtherResourceColumn = None,
    transition: options.TransitionColumn = None,
    enabled: options.EnabledColumn = None,
    group: options.GroupColumn = None,
    duration: options.DurationColumn = None,
    zone: options.Zone = None,
    reports: FitReports = None,
    sheet: SheetName = None,
    dates: Dates = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    hours: HourClock = None,
) -> None:
    """Make a model that runs from a diagram or an event log, and list what was assumed or left out."""
    output = output or file.parent / f"{plain_stem(file.name)}.pflow"
    check_outputs([output], file, may_replace_model=True)
    if not replace and is_model_file(output):
        raise InputError(f"{output} exists. Choose another name with -o, or add --replace.")
    if file.suffix.lower() in LOG_SUFFIXES:
        check_fit_reports(reports, file)
        further = second_resource, third_resource, fourth_resource
        columns = LogColumns(case, activity, start, end, resource, transition, enabled, group, duration, *further)
        how = ReadAs(sheet=sheet, dates=dates, decimal=decimal, encoding=encoding, hours=hours)
        imported = _import_log(file, how, columns, zone)
    elif reports:
        raise InputError("--report is for event logs. For a model's report, use modeler run.")
    else:
        from modeler.exchange.diagrams import import_diagram

        imported = import_diagram(file, scenario, page, branches)
    save(imported.model, output)
    if imported.validation:
        write_fit_reports(imported.validation, reports)
    _print_import_log(imported)
    print(f"Wrote {output}: {imported.summary}.")


def _import_log(file: Path, how: ReadAs, chosen: LogColumns, zone: str | None) -> Imported:
    from modeler.exchange.logs.events import load_log
    from modeler.exchange.logs.importing import model_from_log
    from modeler.exchange.logs.log import part_of

    with progress_bar("Importing") as show:
        log, columns = load_log(file, how, chosen, zone, part_of(show, 0, 0.4))
        imported = model_from_log(log, part_of(show, 0.4, 1))
    print("Columns:", columns)
    return imported


def _print_import_log(imported: Imported) -> None:
    for remark in imported.remarks:
        print(remark)
    for option, values, taken in imported.choices:
        others = ", ".join(f'"{value}"' for value in values if value != taken)
        print(f'Imported with --{option} "{taken}". It can also be: {others}.')
    if imported.validation:
        from modeler.cli.terminal.documents import print_document
        from modeler.exchange.logs.validation.content import validation_document

        print_document(validation_document(imported.validation))
    if imported.limits:
        print("\nLimits of the method:", *imported.limits, sep="\n- ", end="\n\n")
