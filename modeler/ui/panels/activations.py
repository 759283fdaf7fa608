"""The Activations panel: the latest steps in words, and both lists of the simulation queue."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from modeler.debugger.recent_steps import StepRecord
from modeler.debugger.session import Session
from modeler.debugger.time_format import format_time
from modeler.engine.reporting.token_reports import ActivationReport, suspended_activations
from modeler.engine.tokens.token import PAUSED
from modeler.model.figures import rounded
from modeler.ui.panels.base import LivePanel
from modeler.ui.panels.export import Cell
from modeler.ui.panels.table_rows import Column
from modeler.ui.panels.tables import Table
from modeler.ui.run import Runner
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import column, label, row

_MOST, _MOST_WHILE_RUNNING = 1000, 50
_WHOLE = "{:.0f}".format
_COLUMNS = (
    Column("Time", 9, format_time),
    Column("Type", 12),
    Column("Element", 17),
    Column("Case", 7, _WHOLE),
    Column("Priority", 6, rounded),
)
_STEP_COLUMNS = (Column("Time", 9, format_time), Column("What happened", 30))


def _cells(due: ActivationReport) -> Sequence[Cell]:
    return [due.time, due.type.replace("_", " "), due.element, due.case, due.priority]


def _step_cells(record: StepRecord | None) -> Sequence[Cell]:
    return (record.time, str(record)) if record else (None, "Step (F6) or run slowly, and each step is told here.")


class ActivationsPanel(LivePanel):
    """The panel that tells the latest steps in words, and lists the active and suspended activations."""

    def __init__(self, window: Window, runner: Runner) -> None:
        super().__init__(window, runner)
        self.steps = Table[StepRecord | None]("Steps", _STEP_COLUMNS, _step_cells)
        self.active = Table[ActivationReport]("Active activations", _COLUMNS, _cells)
        self.suspended = Table[ActivationReport]("Suspended activations", _COLUMNS, _cells)
        self.suspended.setColumnHidden(0, True)
        self.steps.horizontalHeader().hide()
        self.steps.setMinimumHeight(self.steps.verticalHeader().defaultSectionSize())
        self._titles = [label("", "muted"), label("", "muted")]
        lists, whole = QSplitter(), QSplitter(Qt.Orientation.Vertical)
        for title, table in zip(self._titles, (self.active, self.suspended), strict=True):
            title.setIndent(4)
            title.setMinimumWidth(40)
            table.filter.setFixedSize(150, 22)
            heading = row(None, title, table.filter)
            heading.setContentsMargins(0, 2, 4, 0)
            column(side := QWidget(), table, spacing=0).insertLayout(0, heading)
            lists.addWidget(side)
            table.rearranged.connect(self.renew)
        for place, part in enumerate((self.steps, lists)):
            whole.addWidget(part)
            whole.setStretchFactor(place, 1 + place)
        whole.setSizes([62, 124])
        column(self, whole)
        for table in (self.active, self.suspended):
            table.chosen.connect(self._select)
        runner.history_replayed.connect(self.renew)
        self.steps.opened.connect(lambda record: runner.seek(record.time) if record else None)

    def refresh(self, session: Session) -> None:
        playback, most = session.now, _MOST_WHILE_RUNNING if self.runner.is_running else _MOST
        active, suspended = playback.view.active_activations(most), suspended_activations(playback.paused, most)
        waiting = playback.paused.some_tokens(most, 0) if suspended else []
        paused = {token.id for token in waiting if token.state == PAUSED}
        suspended = [replace(due, type="paused") if due.token in paused else due for due in suspended]
        self.steps.show_latest(list(playback.recent_steps.records) or [None])
        for table, found in ((self.active, active), (self.suspended, suspended)):
            table.show_items([due for due in found if table.matches(f"{due.type} {due.element} {due.case}")])
        due = playback.view.due_count
        self._titles[0].setText(f"Active: {due:,}" + (f", the first {most:,} shown" if due > most else ""))
        self._titles[1].setText(f"Suspended: {'the first ' if len(suspended) == most else ''}{len(suspended):,}")
        if not playback.recent_steps.records:
            self.runner.ask_for_recent_steps()

    def _select(self, due: ActivationReport) -> None:
        if due.token:
            self.runner.select_token(due.token)
