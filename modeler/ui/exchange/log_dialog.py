"""The preview of an event log, where its columns are chosen."""

from dataclasses import astuple, replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtWidgets import QGridLayout, QWidget

from modeler.exchange.imported import LOG_SUFFIXES
from modeler.exchange.logs.columns import LogColumns
from modeler.exchange.logs.reading.resource_roles import RESOURCE_ROLES
from modeler.exchange.logs.reading.zones import zone_names
from modeler.exchange.tasks.previews import Preview, preview_log
from modeler.model.elements.base import ReadAs
from modeler.ui.exchange.table_dialog import TableDialog, plain_table, show_cells, titled
from modeler.ui.tasks.task_runner import Task
from modeler.ui.widgets.controls import Combo

LOGS = f"Event logs (*{' *'.join(suffix for suffix in LOG_SUFFIXES if suffix != '.xls')})"

_ROLES = {
    "case": "Case",
    "activity": "Activity",
    "start": "Start time",
    "end": "End or only time",
    "duration": "Duration",
    "transition": "Start or complete",
    "enabled": "Time when ready",
    "resource": "Resource",
    "group": "Role or pool",
    "second_resource": "Second resource",
    "third_resource": "Third resource",
    "fourth_resource": "Fourth resource",
}
_OF_RESOURCES = (*RESOURCE_ROLES, "group")
_IN_A_ROW = 6


class LogDialog(TableDialog):
    """Previews an event log, and lets the user say which columns hold the case, the activity, the times and so on."""

    def __init__(self, parent: QWidget, path: Path, is_for_validation: bool = False) -> None:
        title = "Validate against an event log" if is_for_validation else "Model from an event log"
        super().__init__(parent, title, path, ReadAs(), "event-logs")
        self.ok.setText("Compare" if is_for_validation else "Make the model")
        self.columns: LogColumns | None = None
        self._sheet_of_columns: str | None = None
        roles = [role for role in _ROLES if not is_for_validation or role not in _OF_RESOURCES]
        self._combos = {role: Combo(role, _ROLES[role], partial(self._choose, role)) for role in roles}
        self.cells = plain_table("cells", "The log's first rows")
        self.body.addLayout(grid := QGridLayout())
        self.zone: str | None = None
        zones = Combo("zone", "Time zone", self._choose_zone)
        zones.offer([("As the file shows", None), *((name, name) for name in zone_names())], None)
        self._controls = {role: titled(_ROLES[role], combo) for role, combo in self._combos.items()}
        controls = list(self._controls.values())
        controls.insert(list(_ROLES).index("resource"), titled("Time zone", zones))
        for place, control in enumerate(controls):
            grid.addWidget(control, *divmod(place, _IN_A_ROW))
            grid.setColumnStretch(place % _IN_A_ROW, 1)
        self.body.addWidget(self.cells)

    @property
    def chosen(self) -> LogColumns:
        """The columns as they are shown, so that none is guessed again."""
        return LogColumns(*(heading or "" for heading in astuple(self.columns or LogColumns())))

    def task(self) -> Task:
        if self.how.sheet != self._sheet_of_columns:
            self.columns, self._sheet_of_columns = None, self.how.sheet
        return partial(preview_log, self.path, self.how, self.columns, self.zone)

    def show_preview(self, preview: Preview) -> None:
        self.columns = preview.found
        for role, combo in self._combos.items():
            entries = [("None", None), *((heading, heading) for heading in preview.columns)]
            combo.offer(entries, getattr(self.columns, role, None))
        for before, role in pairwise(each for each in RESOURCE_ROLES[1:] if each in self._controls):
            self._controls[role].setVisible(any(getattr(self.columns, each, None) for each in (before, role)))
        show_cells(self.cells, preview)

    def _choose_zone(self, zone: str | None) -> None:
        self.zone = zone
        self.refresh()

    def _choose(self, role: str, heading: str | None) -> None:
        self.columns = replace(self.columns or LogColumns(), **{role: heading})
        self.refresh()
