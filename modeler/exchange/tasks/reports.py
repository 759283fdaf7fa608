"""Runs a model for the window's reports and event logs, in another process."""

from pathlib import Path

from modeler.analysis.execution.workers import Workers
from modeler.analysis.replications import replicate
from modeler.exchange.logs.writing import event_log_watcher
from modeler.exchange.reports.formats import report_content
from modeler.exchange.reports.gathering import Held, gather
from modeler.model.snapshot import Snapshot


def report_for_file(snapshot: Snapshot, held: Held, suffix: str) -> bytes:
    with Workers() as workers:
        report = gather(snapshot, workers, held)
    return report_content(report, suffix)


def write_event_log(snapshot: Snapshot, path: Path) -> None:
    """Writes to a file that the window has opened with `open_atomically`, as this process may be killed."""
    with path.open("w", encoding="utf-8", newline="") as file:
        replicate(snapshot, watchers=[event_log_watcher(file, snapshot.model)])
