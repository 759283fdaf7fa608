"""Writes BPMN, reports and event logs."""

from functools import partial
from pathlib import Path
from typing import Any

from modeler.analysis.experiments.comparison import Comparison
from modeler.atomic_write import open_atomically, write_atomically
from modeler.exchange.reports.report import Report
from modeler.exchange.tasks import reports as report_tasks
from modeler.model.problems import ModelError
from modeler.model.snapshot import Snapshot
from modeler.ui.exchange.pdf import to_pdf
from modeler.ui.files.file_dialogs import Cancelled, choose_file_to_write, export, writing
from modeler.ui.run import Runner
from modeler.ui.shell.window import Window
from modeler.ui.tasks.background import wait_for
from modeler.ui.tasks.progress_dialog import snapshot_of
from modeler.ui.tasks.task_runner import Task


def export_bpmn(window: Window) -> None:
    from modeler.exchange.bpmn.exporter.exporting import not_exported, to_bpmn

    window.flushing.emit()
    if path := choose_file_to_write(window, "Export the diagram", "BPMN diagram", ".bpmn"):
        with writing(window, path):
            write_atomically(path, to_bpmn(window.document.model))
            window.tell(f"Exported {path.name}. {not_exported(window.document.model)}")


def _runnable(window: Window) -> Snapshot | None:
    window.flushing.emit()
    try:
        return snapshot_of(window)
    except ModelError as error:
        window.warn("The model has to run for this, and it has errors.", error.summary)
        return None


def _running(snapshot: Snapshot) -> str:
    count = snapshot.model.run.replications
    return f"Running {count:,} replications…" if count > 1 else "Running the model…"


def _finished_run(window: Window, snapshot: Snapshot) -> Report | None:
    """The run on the canvas, if that is the whole of what the model asks for."""
    session = window.part(Runner).session
    if not session or session.snapshot != snapshot or snapshot.model.run.replications > 1:
        return None
    results = session.final_results
    return Report(snapshot.model, results) if results and session.replication == 1 else None


def _comparison(window: Window) -> Comparison | None:
    from modeler.ui.experiments.compare_page import ComparePage

    page = window.findChild(ComparePage)
    return page.findings if isinstance(page, ComparePage) and not page.is_stale and not page.is_running else None


def export_report(window: Window, kind: str, suffix: str) -> None:
    if not (snapshot := _runnable(window)) or not (
        path := choose_file_to_write(window, "Export a report", kind, suffix)
    ):
        return
    comparison = _comparison(window)
    snapshot = report_tasks.snapshot_to_report(snapshot, comparison)
    held = report_tasks.Held(_finished_run(window, snapshot), comparison)
    doing = "Writing the report…" if held.run else _running(snapshot)
    with writing(window, path):
        if suffix == ".pdf":
            paper = _answer(window, doing, partial(report_tasks.report_for_paper, snapshot, held))
            content = to_pdf(paper)
        else:
            content = _answer(window, doing, partial(report_tasks.report_for_file, snapshot, held, suffix))
        write_atomically(path, content)
        window.tell(f"Exported {path}")


def export_event_log(window: Window) -> None:
    def write(snapshot: Snapshot, path: Path) -> None:
        with open_atomically(path) as file:
            _answer(window, _running(snapshot), partial(report_tasks.write_event_log, snapshot, Path(file.name)))

    if snapshot := _runnable(window):
        export(window, "Export an event log", "CSV", ".csv", partial(write, snapshot))


def _answer(window: Window, doing: str, task: Task) -> Any:
    """The answer of a task in another process. Raises `Cancelled` if there is none; the user then knows why."""
    for answer in wait_for(window, doing, task):
        return answer
    raise Cancelled
