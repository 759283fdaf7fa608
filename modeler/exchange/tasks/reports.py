"""Runs a model for the window's reports and event logs, in another process."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from modeler.analysis.execution.workers import Workers
from modeler.analysis.experiments.comparison import Comparison
from modeler.analysis.replications import replicate
from modeler.engine.reporting.results import Results
from modeler.exchange.logs.writing import event_log_watcher
from modeler.exchange.reports import write_report
from modeler.exchange.reports.report import Report, with_run_history
from modeler.model.snapshot import Snapshot


class Paper(NamedTuple):
    """A report for printing: its HTML, with the pictures kept apart."""

    title: str
    html: str
    """The report's HTML, in which each picture is the text `<picture-N>`."""
    pictures: list[tuple[str, bool]]
    """Each picture as SVG, with whether it is a diagram."""


class Held(NamedTuple):
    """Results that the window already has for the present model, and that a report need not work out again."""

    run: Report | None = None
    comparison: Comparison | None = None


def _report(snapshot: Snapshot, held: Held) -> Report:
    if held.run:
        return replace(held.run, comparison=held.comparison)
    each: list[Results] = []
    with Workers() as workers:
        results = replicate(snapshot, workers, lambda replication: each.append(replication.results))
    return Report(snapshot.model, results, each, comparison=held.comparison)


def report_to_file(snapshot: Snapshot, held: Held, path: Path) -> None:
    write_report(snapshot, _report(snapshot, held), path)


def report_for_paper(snapshot: Snapshot, held: Held) -> Paper:
    from modeler.exchange.reports.page import to_html

    pictures: list[tuple[str, bool]] = []

    def place(svg: str, is_diagram: bool) -> str:
        pictures.append((svg, is_diagram))
        return f"<picture-{len(pictures) - 1}>"

    report = with_run_history(_report(snapshot, held), snapshot)
    return Paper(report.title, to_html(report, place), pictures)


def write_event_log(snapshot: Snapshot, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        replicate(snapshot, watchers=[event_log_watcher(file)])
