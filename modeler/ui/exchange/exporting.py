"""Writes BPMN, reports and event logs."""

from functools import partial
from pathlib import Path
from typing import Any

from modeler.analysis.experiments.comparison import Comparison
from modeler.atomic_write import open_atomically, write_atomically
from modeler.engine.reporting.results import Results
from modeler.exchange.reports import FORMATS
from modeler.exchange.reports.gathering import Held, replications_for
from modeler.exchange.tasks import reports as report_tasks
from modeler.model.fields import with_value
from modeler.model.problems import ModelError
from modeler.model.snapshot import Snapshot
from modeler.ui.exchange.report_dialog import ReportDialog
from modeler.ui.files.file_dialogs import Cancelled, choose_file_to_write, export, writing
from modeler.ui.run import Runner
from modeler.ui.run.keeper import Keeper
from modeler.ui.shell.window import Window
from modeler.ui.tasks.background import wait_for
from modeler.ui.tasks.progress_dialog import snapshot_of
from modeler.ui.tasks.task_runner import Task
from modeler.ui.widgets.messages import show_modal


def export_bpmn(window: Window) -> None:
    from modeler.exchange.bpmn.exporter import exporting

    window.flushing.emit()
    if path := choose_file_to_write(window, "Export the diagram", "BPMN diagram", ".bpmn"):
        with writing(window, path):
            content, omissions = exporting.export_bpmn(window.document.model)
            write_atomically(path, content)
            window.tell(f"Exported {path.name}.")
            if omissions:
                window.warn(f"{path.name} does not hold all of the model.", "\n\n".join(omissions))


def runnable(window: Window) -> Snapshot | None:
    window.flushing.emit()
    try:
        return snapshot_of(window)
    except ModelError as error:
        window.warn("The model has to run for this, and it has errors.", error.summary)
        return None


def _running(count: int) -> str:
    return f"Running {count:,} replications…" if count > 1 else "Running the model…"


def _finished_run(window: Window, snapshot: Snapshot) -> Results | None:
    """The run on the canvas, if that is the whole of what the model asks for."""
    session = window.part(Runner).session
    if not session or session.snapshot != snapshot or snapshot.model.run.replications > 1:
        return None
    return session.final_results if session.replication == 1 else None


def _comparison(window: Window) -> Comparison | None:
    from modeler.ui.experiments.compare_page import ComparePage

    page = window.findChild(ComparePage)
    if isinstance(page, ComparePage) and page.findings and not page.is_stale and not page.is_running:
        return page.findings
    kept = window.part(Keeper).experiment
    return kept.found if kept else None


def compose_report(window: Window) -> None:
    window.flushing.emit()
    window.document.show_scenario(None)
    dialog = ReportDialog(window, window.document.model)
    if show_modal(dialog):
        plan = dialog.plan()
        window.document.edit("Compose the report", lambda model: with_value(model, ("report",), plan))
        if dialog.wants_export:
            export_report(window, dialog.suffix)


def export_report(window: Window, suffix: str) -> None:
    """A report is of the base with all its scenarios, whichever is on show."""
    window.flushing.emit()
    window.document.show_scenario(None)
    if not (snapshot := runnable(window)) or not (
        path := choose_file_to_write(window, "Export a report", FORMATS[suffix], suffix)
    ):
        return
    held = Held(_finished_run(window, snapshot), comparison=_comparison(window))
    count = replications_for(snapshot.model, held)
    doing = "Writing the report…" if held.results and count == 1 else _running(count)
    with writing(window, path):
        write_atomically(path, answer_of(window, doing, partial(report_tasks.report_for_file, snapshot, held, suffix)))
        window.tell(f"Exported {path}")


def export_event_log(window: Window) -> None:
    def write(snapshot: Snapshot, path: Path) -> None:
        with open_atomically(path) as file:
            answer_of(
                window,
                _running(snapshot.model.run.replications),
                partial(report_tasks.write_event_log, snapshot, Path(file.name)),
            )

    if snapshot := runnable(window):
        export(window, "Export an event log", "CSV", ".csv", partial(write, snapshot))


def answer_of(window: Window, doing: str, task: Task) -> Any:
    """The answer of a task in another process. Raises `Cancelled` if there is none; the user then knows why."""
    for answer in wait_for(window, doing, task):
        return answer
    raise Cancelled
