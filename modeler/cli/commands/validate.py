"""`modeler validate`."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from modeler.cli.options import log_columns as options
from modeler.cli.options.fit_reports import FitReports, check_fit_reports, write_fit_reports
from modeler.cli.options.model_file import ModelFile, open_checked
from modeler.cli.options.output_files import check_outputs
from modeler.cli.options.overrides import Seed, Settings, Until, Warmup, overridden
from modeler.cli.options.table_reading import Dates, Decimal, Encoding, HourClock, SheetName
from modeler.cli.terminal.failures import InputError
from modeler.cli.terminal.printing import print_json
from modeler.cli.terminal.progress import progress_bar
from modeler.model.elements.base import ReadAs


def command(
    file: ModelFile,
    log_file: Annotated[Path, typer.Argument(help="The event log: CSV, XLSX or XES, or one packed.", metavar="LOG")],
    reports: FitReports = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every figure as JSON.")] = False,
    matches: Annotated[
        list[str] | None,
        typer.Option("--match", metavar="LOGGED=MODELLED", help="An activity's names in the log and the model."),
    ] = None,
    scenario: Annotated[str | None, typer.Option(metavar="NAME", help="Run this scenario, not the base.")] = None,
    until: Until = None,
    warmup: Warmup = None,
    seed: Seed = None,
    settings: Settings = None,
    case: options.CaseColumn = None,
    activity: options.ActivityColumn = None,
    start: options.StartColumn = None,
    end: options.EndColumn = None,
    transition: options.TransitionColumn = None,
    enabled: options.EnabledColumn = None,
    duration: options.DurationColumn = None,
    zone: options.Zone = None,
    sheet: SheetName = None,
    dates: Dates = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    hours: HourClock = None,
) -> None:
    """Run a model, and compare its cycle times, arrivals and waits with those of an event log."""
    from modeler.cli.terminal.documents import print_document
    from modeler.exchange.logs.columns import LogColumns
    from modeler.exchange.logs.events import load_log
    from modeler.exchange.logs.log import part_of
    from modeler.exchange.logs.validation.comparison import validate
    from modeler.exchange.logs.validation.content import validation_document

    adjust = partial(overridden, settings=settings, until=until, warmup=warmup, seed=seed, replications=None)
    snapshot, chosen = open_checked(file, adjust, scenario=scenario), dict(map(_match, matches or ()))
    check_fit_reports(reports, log_file)
    check_outputs(reports or (), file, snapshot.model)
    how = ReadAs(sheet=sheet, dates=dates, decimal=decimal, encoding=encoding, hours=hours)
    columns = LogColumns(case, activity, start, end, transition=transition, enabled=enabled, duration=duration)
    with progress_bar("Comparing") as show:
        log, columns = load_log(log_file, how, columns, zone, part_of(show, 0, 0.4))
        found = validate(snapshot, log, chosen, part_of(show, 0.4, 1))
    write_fit_reports(found, reports)
    print("Columns:", columns, file=sys.stderr if as_json else sys.stdout)
    if as_json:
        print_json(found)
    else:
        print_document(validation_document(found))


def _match(text: str) -> tuple[str, str]:
    logged, equals, modelled = text.rpartition("=")
    if not equals:
        raise InputError(f'--match {text}: write the name in the log, "=", and the name in the model.')
    return logged.strip(), modelled.strip()
