"""Waiting for what another process does, while the window stays alive."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from modeler.model.data.loader import reads_of
from modeler.model.snapshot import Snapshot, take_snapshot
from modeler.ui.shell.window import Window
from modeler.ui.tasks.case_question import CaseQuestion
from modeler.ui.tasks.data_reader import reader
from modeler.ui.widgets.controls import column, label, text_button
from modeler.ui.widgets.messages import show_modal


class ProgressDialog(QDialog):
    """A dialog with a busy bar and a Cancel button. Accept it when the work is done."""

    def __init__(self, parent: QWidget, doing: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Process Modeler")
        self.setMinimumWidth(380)
        bar = self._bar = QProgressBar()
        bar.setTextVisible(False)
        bar.setRange(0, 0)
        bar.setFixedHeight(8)
        bar.setAccessibleName(doing)
        layout = column(self, label(doing, wrap=True), bar, spacing=12)
        layout.setContentsMargins(18, 18, 18, 14)
        layout.addWidget(text_button("Cancel", "cancel", self.reject, flat=False), 0, Qt.AlignmentFlag.AlignRight)
        self.setFocus()  # With the focus on Cancel, a stray space bar would end a long run.

    def show_progress(self, done: float) -> None:
        self._bar.setRange(0, 1000)
        self._bar.setValue(round(1000 * done))


def snapshot_of(window: Window) -> Snapshot | None:
    """A snapshot of the window's model. None if the user cancels it. Raises `ModelError`."""
    document = window.document
    if not (window.findChild(CaseQuestion) or CaseQuestion(window)).settle():
        return None
    while slow := [read for read in reads_of(document.model, document.folder).values() if read.is_slow]:
        dialog = ProgressDialog(window, f"Reading {slow[0].path.name}…")
        reader.finished.connect(dialog.accept)
        reader.start(slow[0])
        is_done = show_modal(dialog)
        reader.finished.disconnect(dialog.accept)
        if not is_done:
            return None
    return take_snapshot(document.model, document.folder)
