"""From an experiment to one of its replications."""

from typing import Any

from modeler.analysis.execution.jobs import Job
from modeler.ui.run import Runner
from modeler.ui.shell.window import MODEL_VIEW, Window


def open_in_debugger(window: Window, job: Job[Any], steps: int | None = None) -> None:
    has_own_diagram = any(each.name == job.scenario and each.changes for each in window.document.base.scenarios)
    window.show_view(MODEL_VIEW)
    window.document.show_scenario(job.scenario if has_own_diagram else None)
    title = ", ".join(filter(None, (job.scenario, f"replication {job.replication}")))
    window.part(Runner).open_run(job.snapshot, job.replication, title, steps)
