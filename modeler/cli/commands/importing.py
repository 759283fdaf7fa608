"""`modeler import`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from modeler.cli.options.output_files import check_outputs
from modeler.cli.options.table_reading import Dates, Decimal, Encoding, HourClock, SheetName
from modeler.cli.terminal.failures import InputError
from modeler.exchange.imported import LOG_SUFFIXES, Imported
from modeler.exchange.logs.columns import LogColumns
from modeler.model.elements.base import ReadAs
from modeler.model.storage.outputs import is_model_file
from modeler.model.storage.writing import save


def _column(holds: str) -> Any:
    return typer.Option(metavar="HEADING", help=f"In an event log: the column that holds {holds}.")


def command(
    file: Annotated[
        Path, typer.Argument(help="A BPMN, draw.io or Visio diagram, or an event log as CSV or XLSX.", metavar="FILE")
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
    case: Annotated[str | None, _column("the case")] = None,
    activity: Annotated[str | None, _column("the activity")] = None,
    start: Annotated[str | None, _column("the start time")] = None,
    end: Annotated[str | None, _column("the end time, or the only time")] = None,
    resource: Annotated[str | None, _column("the resource")] = None,
    transition: Annotated[str | None, _column('"start" or "complete"')] = None,
    sheet: SheetName = None,
    dates: Dates = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    hours: HourClock = None,
) -> None:
    """Make a model that runs from a diagram or an event log, and list what was assumed or left out."""
    output = output or file.parent / f"{file.stem.removesuffix('.drawio')}.pflow"
    check_outputs([output], file, may_replace_model=True)
    if not replace and is_model_file(output):
        raise InputError(f"{output} exists. Choose another name with -o, or add --replace.")
    if file.suffix.lower() in LOG_SUFFIXES:
        columns = LogColumns(case, activity, start, end, resource, transition)
        how = ReadAs(sheet=sheet, dates=dates, decimal=decimal, encoding=encoding, hours=hours)
        imported = _import_log(file, how, columns)
    else:
        from modeler.exchange.diagrams import import_diagram

        imported = import_diagram(file, scenario, page, branches)
    save(imported.model, output)
    _print_import_log(imported)
    print(f"Wrote {output}: {imported.summary}.")


def _import_log(file: Path, how: ReadAs, chosen: LogColumns) -> Imported:
    from modeler.exchange.logs.comparison import compared
    from modeler.exchange.logs.events import load_log

    log, columns = load_log(file, how, chosen)
    print("Columns:", columns)
    return compared(log)


def _print_import_log(imported: Imported) -> None:
    for remark in imported.remarks:
        print(remark)
    for option, values, taken in imported.choices:
        others = ", ".join(f'"{value}"' for value in values if value != taken)
        print(f'Imported with --{option} "{taken}". It can also be: {others}.')
    if imported.comparison:
        print(f"\n{f'Cycle time ({imported.model.time_unit})':<24}{'Log':>12}{'Simulated':>12}")
        for row in imported.comparison:
            print(f"{row.figure:<24}{row.logged:>12,.1f}{row.simulated:>12,.1f}{row.difference:>8}")
        print("\nLimits of the method:", *imported.limits, sep="\n- ", end="\n\n")
