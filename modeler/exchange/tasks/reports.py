"""Runs a model for the window's reports and event logs, in another process."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec

from modeler.analysis.execution.workers import Workers
from modeler.analysis.experiments.comparison import Comparison
from modeler.analysis.experiments.scenarios import compare_scenarios
from modeler.analysis.experiments.variants import replications_of
from modeler.analysis.replications import replicate
from modeler.engine.reporting.results import Results
from modeler.exchange.logs.writing import event_log_watcher
from modeler.exchange.reports import report_content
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


def snapshot_to_report(snapshot: Snapshot, comparison: Comparison | None) -> Snapshot:
    """The snapshot with the replications that all of a report rests on. A comparison may have more than the model."""
    if not comparison:
        return snapshot
    model = snapshot.model
    count = max(scenario.replications for scenario in comparison.scenarios)
    run = msgspec.structs.replace(model.run, replications=max(count, replications_of(model)))
    return replace(snapshot, model=msgspec.structs.replace(model, run=run))


def _report(snapshot: Snapshot, held: Held) -> Report:
    """The report of a snapshot from `snapshot_to_report`. A comparison that was stopped early is run again in full."""
    if held.run:
        return held.run
    model, comparison = snapshot.model, held.comparison
    each: list[Results] = []
    with Workers() as workers:
        results = replicate(snapshot, workers, lambda replication: each.append(replication.results))
        if comparison and any(scenario.replications != results.replications for scenario in comparison.scenarios):
            fixed = replace(snapshot, model=msgspec.structs.replace(model, precision=None))
            comparison = compare_scenarios(fixed, workers, baseline=comparison.baseline, keeps_figures=False)
    return Report(model, results, each, comparison=comparison)


def report_for_file(snapshot: Snapshot, held: Held, suffix: str) -> bytes:
    return report_content(snapshot, _report(snapshot, held), suffix)


def report_for_paper(snapshot: Snapshot, held: Held) -> Paper:
    from modeler.exchange.reports.page import to_html

    pictures: list[tuple[str, bool]] = []

    def place(svg: str, is_diagram: bool) -> str:
        pictures.append((svg, is_diagram))
        return f"<picture-{len(pictures) - 1}>"

    report = with_run_history(_report(snapshot, held), snapshot)
    return Paper(report.title, to_html(report, place), pictures)


def write_event_log(snapshot: Snapshot, path: Path) -> None:
    """Writes to a file that the window has opened with `open_atomically`, as this process may be killed."""
    with path.open("w", encoding="utf-8", newline="") as file:
        replicate(snapshot, watchers=[event_log_watcher(file)])
