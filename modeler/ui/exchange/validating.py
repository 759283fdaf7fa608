"""Compares the open model with an event log that the user chooses."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from modeler.exchange.logs.validation.findings import Validation
from modeler.exchange.tasks import Watched
from modeler.exchange.tasks.importing import validate_against
from modeler.ui.exchange.exporting import runnable
from modeler.ui.exchange.log_dialog import LOGS, LogDialog
from modeler.ui.exchange.validation_dialog import ValidationDialog
from modeler.ui.files.file_dialogs import choose_file_to_read
from modeler.ui.shell.window import Window
from modeler.ui.tasks.background import wait_for
from modeler.ui.widgets.controls import Combo, column, label, ok_and_cancel, scrolling
from modeler.ui.widgets.messages import show_modal

_MOST_MATCHED = 200


def choose_log(window: Window) -> None:
    if path := choose_file_to_read(window, "Validate against an event log", LOGS, window.document.folder):
        validate_model(window, path)


def validate_model(window: Window, path: Path) -> None:
    if not (snapshot := runnable(window)):
        return
    if not (log := LogDialog(window, path, is_for_validation=True)).ask():
        return
    task, matches = partial(validate_against, snapshot, path, log.how, log.chosen, log.zone), dict[str, str]()
    while answers := wait_for(window, f"Comparing the model with {path.name}…", Watched(partial(task, matches))):
        found = answers[0]
        may_match = bool(matches or (found.only_in_log and found.only_in_model))
        while True:
            if not show_modal(ValidationDialog(window, found, "Match activities…" if may_match else "", False)):
                return
            if show_modal(matching := MatchDialog(window, found)):
                matches = matching.matches
                break


class MatchDialog(QDialog):
    """Lets the user say which activity of the model each one of the log stands for."""

    def __init__(self, parent: QWidget, found: Validation) -> None:
        super().__init__(parent)
        self.setWindowTitle("Match activities")
        self.matches = dict.fromkeys(found.only_in_log, "") | found.matches
        names = dict.fromkeys([*found.only_in_model, *found.matches.values()])
        form = QFormLayout(content := QWidget())
        form.addRow(label("In the log", "heading"), label("In the model", "heading"))
        for logged, modelled in list(self.matches.items())[:_MOST_MATCHED]:
            combo = Combo(logged, logged, partial(self.matches.__setitem__, logged))
            combo.offer([("None", ""), *((name, name) for name in names)], modelled)
            form.addRow(label(logged[:60]), combo)
        column(self, scrolling(content), ok_and_cancel(self), spacing=12).setContentsMargins(16, 14, 16, 12)
        self.resize(620, min(120 + 36 * len(self.matches), 600))
