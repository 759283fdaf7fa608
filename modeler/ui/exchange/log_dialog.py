"""The preview of an event log, where its columns are chosen."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from modeler.exchange.logs.columns import LogColumns
from modeler.exchange.tasks.previews import Preview, preview_log
from modeler.model.elements.base import ReadAs
from modeler.ui.exchange.table_dialog import TableDialog, plain_table, show_cells, titled
from modeler.ui.tasks.task_runner import Task
from modeler.ui.widgets.controls import Combo, row

_ROLES = {
    "case": "Case",
    "activity": "Activity",
    "start": "Start time",
    "end": "End or only time",
    "resource": "Resource",
    "transition": "Start or complete",
}


class LogDialog(TableDialog):
    """Previews an event log, and lets the user say which columns hold the case, the activity, the times and so on."""

    def __init__(self, parent: QWidget, path: Path) -> None:
        super().__init__(parent, "Model from an event log", path, ReadAs(), "event-logs")
        self.ok.setText("Make the model")
        self.columns: LogColumns | None = None
        self._sheet_of_columns: str | None = None
        self._combos = {role: Combo(role, title, partial(self._choose, role)) for role, title in _ROLES.items()}
        self.cells = plain_table("cells", "The log's first rows")
        self.body.addLayout(row(None, *(titled(_ROLES[role], combo) for role, combo in self._combos.items())))
        self.body.addWidget(self.cells)

    def task(self) -> Task:
        if self.how.sheet != self._sheet_of_columns:
            self.columns, self._sheet_of_columns = None, self.how.sheet
        return partial(preview_log, self.path, self.how, self.columns)

    def show_preview(self, preview: Preview) -> None:
        self.columns = preview.found
        for role, combo in self._combos.items():
            entries = [("None", None), *((heading, heading) for heading in preview.columns)]
            combo.offer(entries, getattr(self.columns, role, None))
        show_cells(self.cells, preview)

    def _choose(self, role: str, heading: str | None) -> None:
        self.columns = replace(self.columns or LogColumns(), **{role: heading})
        self.refresh()
