"""Runs one task in the background, behind a progress dialog."""

from typing import Any

from PySide6.QtWidgets import QWidget

from modeler.exchange.tasks import Failure
from modeler.ui.tasks.progress_dialog import ProgressDialog
from modeler.ui.tasks.task_runner import Task, TaskRunner
from modeler.ui.widgets.messages import show_modal, warn


def wait_for(parent: QWidget, doing: str, task: Task) -> list[Any]:
    """Runs a task behind a progress dialog. Returns a list of its answer, or [] if it failed or was cancelled."""
    dialog, answers = ProgressDialog(parent, doing), list[Any]()

    def answered(answer: Any) -> None:
        answers.append(answer)
        dialog.accept()

    runner = TaskRunner(dialog)
    runner.progressed.connect(dialog.show_progress)
    runner.ask(task, answered)
    show_modal(dialog)
    runner.stop()
    if answers and isinstance(answers[0], Failure):
        warn(parent, answers.pop().message)
    return answers
