"""`modeler run`."""

import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, TextIO

import typer

from modeler.analysis.execution.workers import Workers
from modeler.analysis.replications import Replication, Watcher, replicate
from modeler.atomic_write import open_atomically, write_atomically
from modeler.cli.options.model_file import ModelFile, open_checked
from modeler.cli.options.output_files import check_outputs
from modeler.cli.options.overrides import Jobs, Replications, Scheduler, Seed, Settings, Until, Warmup, overridden
from modeler.cli.terminal.failures import InputError
from modeler.cli.terminal.printing import print_json
from modeler.cli.terminal.progress import progress_bar
from modeler.engine.errors import RunError
from modeler.engine.reporting.results import Results
from modeler.engine.simulation import Simulation
from modeler.engine.trace import HEADER, Trace, byte_order_mark
from modeler.exchange.reports import suffix_fault
from modeler.model.snapshot import Snapshot


def command(
    file: ModelFile,
    as_json: Annotated[bool, typer.Option("--json", help="Print every figure as JSON.")] = False,
    trace: Annotated[Path | None, typer.Option(metavar="FILE", help="Write each token's events as CSV.")] = None,
    event_log: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the work of each case as CSV, for process mining.")
    ] = None,
    reports: Annotated[
        list[Path] | None,
        typer.Option("--report", metavar="FILE", help="Write a report: FILE.pptx, .docx, .pdf, .html or .xlsx."),
    ] = None,
    scenario: Annotated[str | None, typer.Option(metavar="NAME", help="Run this scenario, not the base.")] = None,
    until: Until = None,
    warmup: Warmup = None,
    seed: Seed = None,
    replications: Replications = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    settings: Settings = None,
) -> None:
    """Run a model, without the window, and print its results."""
    adjust = partial(overridden, settings=settings, until=until, warmup=warmup, seed=seed, replications=replications)
    snapshot = open_checked(file, adjust, scenario=scenario)
    for path in reports or ():
        if fault := suffix_fault(path.suffix):
            raise InputError(f"--report {path}: {fault}")
    check_outputs([trace, event_log, *(reports or ())], file, snapshot.model)
    each: list[Results] = []

    def finished(replication: Replication) -> None:
        if reports:
            each.append(replication.results)
        which = f"Replication {replication.number}, " if snapshot.model.run.replications > 1 else ""
        for time, text in replication.console:
            print(f"{which}{time:g}: {text}", file=sys.stderr)

    with ExitStack() as stack:
        watchers: list[Watcher] = []
        if trace:
            lines = stack.enter_context(_open_log(trace))
            lines.write(byte_order_mark(snapshot.model) + HEADER)
            watchers.append(partial(_tracing, lines))
        if event_log:
            from modeler.exchange.logs.writing import event_log_watcher

            watchers.append(event_log_watcher(stack.enter_context(_open_log(event_log)), snapshot.model))
        workers = stack.enter_context(Workers(jobs, scheduler, stack.enter_context(progress_bar())))
        results = replicate(snapshot, workers, finished, watchers)
    if reports:
        with progress_bar() as progress, Workers(jobs, scheduler, progress) as workers:
            _write_reports(reports, snapshot, workers, results, each)
    if as_json:
        print_json(results)
    else:
        from modeler.cli.terminal.run_tables import print_results

        print_results(snapshot.expanded, results)


def _write_reports(
    paths: list[Path], snapshot: Snapshot, workers: Workers, results: Results, each: list[Results]
) -> None:
    from modeler.exchange.reports.formats import report_content
    from modeler.exchange.reports.gathering import Held, gather

    report = gather(snapshot, workers, Held(results, each))
    for path in paths:
        write_atomically(path, report_content(report, path.suffix))


@contextmanager
def _open_log(path: Path) -> Iterator[TextIO]:
    """Opens a trace or an event log. After a run error its rows are kept, since they help to find the cause."""
    # By default SIGTERM ends the process at once, which would leave a large hidden file behind.
    handler = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with open_atomically(path, keep_on=(RunError,)) as file:
            yield file
    finally:
        signal.signal(signal.SIGTERM, handler)


@contextmanager
def _tracing(lines: TextIO, simulation: Simulation, replication: int) -> Iterator[Trace]:
    tracer = simulation.trace(lines)
    try:
        yield tracer
    finally:
        tracer.flush()
