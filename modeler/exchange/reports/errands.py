"""Runs a model for the window's reports and event logs, in another process."""

from pathlib import Path
from typing import NamedTuple

from modeler.analysis.execution.workers import Workers
from modeler.analysis.replications import replicate
from modeler.engine.reporting.results import Results
from modeler.exchange.logs.writing import event_log_watcher
from modeler.exchange.reports import write_reports
from modeler.exchange.reports.report import Report, course_of_first_replication
from modeler.model.snapshot import Snapshot


class Paper(NamedTuple):
    title: str
    html: str
    """Each picture in it is the text `<picture-N>`."""
    pictures: list[tuple[str, bool]]
    """As SVG, each with whether it is a diagram."""


def _run(snapshot: Snapshot) -> tuple[Results, list[Results]]:
    each: list[Results] = []
    with Workers() as workers:
        return replicate(snapshot, workers, lambda replication: each.append(replication.results)), each


def write_report(snapshot: Snapshot, path: Path) -> None:
    write_reports(snapshot, *_run(snapshot), [path])


def report_for_paper(snapshot: Snapshot) -> Paper:
    from modeler.exchange.reports.page import to_html

    pictures: list[tuple[str, bool]] = []

    def place(svg: str, is_diagram: bool) -> str:
        pictures.append((svg, is_diagram))
        return f"<picture-{len(pictures) - 1}>"

    report = Report(snapshot.model, *_run(snapshot), course_of_first_replication(snapshot))
    return Paper(report.title, to_html(report, place), pictures)


def write_event_log(snapshot: Snapshot, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        replicate(snapshot, watchers=[event_log_watcher(file)])
