"""From an experiment to one of its replications."""

from typing import Any

from modeler.analysis.execution.jobs import Job
from modeler.ui.run import Runner
from modeler.ui.shell.window import Window


def open_in_debugger(window: Window, job: Job[Any], steps: int | None = None) -> None:
    title = ", ".join(filter(None, (job.scenario, f"replication {job.replication}")))
    window.part(Runner).open_run(job.snapshot, job.replication, title, steps)
