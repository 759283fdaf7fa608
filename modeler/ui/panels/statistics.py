"""The Statistics panel: every figure of the results, one to a row."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QMenu

from modeler.debugger.session import Session
from modeler.debugger.time_format import format_time
from modeler.model.fields import FigurePath
from modeler.model.figures import (
    ELEMENT_SECTIONS,
    figure_owner,
    figure_title,
    figure_unit,
    figure_words,
    rounded,
    steps_of,
)
from modeler.ui.panels.base import LivePanel
from modeler.ui.panels.breakdown import offer_breakdowns, show_breakdown
from modeler.ui.panels.export import Cell, show_menu
from modeler.ui.panels.plotting.breakdown_choice import Choice
from modeler.ui.panels.plotting.pinning import add_pins
from modeler.ui.panels.table_rows import Column
from modeler.ui.panels.tables import Table
from modeler.ui.run import Runner
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import named, text_button

MEASURES = {
    "current": "Value",
    "mean": "Mean",
    "min": "Min",
    "max": "Max",
    "count": "Count",
    "stdev": "St. dev.",
    "p50": "Median",
    "p90": "90%",
    "p95": "95%",
}
"""The heading of each measure's column. A single number, such as a count, goes under "Value"."""
_COLUMNS = (
    Column("Of", 15, key=figure_owner),
    Column("Figure", 16, key=figure_words),
    Column("Unit", 7),
    *(Column(title, 7.5, rounded) for title in MEASURES.values()),
)


class StatisticsPanel(LivePanel):
    """The panel that lists every figure of the run in a table, from which figures can be pinned."""

    def __init__(self, window: Window, runner: Runner) -> None:
        super().__init__(window, runner)
        self.table = Table[FigurePath]("Statistics", _COLUMNS, self._cells)
        self._only_selected = QCheckBox("Selection only")
        named(self._only_selected, "only_selected", "Only figures of the selection")
        self._pin = text_button("Pin", "pin", lambda: show_menu(self, self._offer_pins), "pin")
        self._pin.setToolTip("Put the selected figures on the dashboard")
        by_hour = text_button("Break down", "break_down", self._break_down, "chart")
        by_hour.setToolTip("Show the selected figure by hour, weekday, day, week, month or label")
        self._listed: tuple[object, list[FigurePath]] = (None, [])
        self._note = self.table.fill_panel(self, self._only_selected, by_hour, self._pin)
        for signal in (self.table.rearranged, self._only_selected.toggled, self.document.selection_changed):
            signal.connect(self._list_again)
        self.table.menu_opening.connect(self._offer_pins)
        self.table.opened.connect(self._reveal)

    def refresh(self, session: Session) -> None:
        readings, model, time = session.now.readings, session.snapshot.model, session.now.time
        if self._listed[0] is not readings.tree:
            names = {each.label for key in self.document.selection if (each := model.by_id.get(key))}
            paths = list(readings.paths(with_units="unit" in self.table.words or self._only_selected.isChecked()))
            if self._only_selected.isChecked() and names:
                paths = [path for path in paths if any(path[place] in names for _, place in steps_of(path).names)]
            if self.table.words:
                paths = [path for path in paths if self.table.matches(f"{figure_title(path)} {path[0]}")]
            self._listed = (readings.tree, paths)
        self.table.show_items(self._listed[1])
        start = session.now.view.measured_from
        note = (
            f"From {format_time(start)} to {format_time(time)} {model.time_unit}, one replication, without open cases"
        )
        self._note.setText(f"{note}, still warming up" if time < model.run.warmup else note)
        self._note.setToolTip(self._note.text())

    def forget(self) -> None:
        self._listed = (None, [])

    def _list_again(self) -> None:
        self.forget()
        self.renew()

    def _cells(self, path: FigurePath) -> Sequence[Cell]:
        session = self.runner.session
        value = session.now.readings.value(path, session.now.time) if session else None
        values = value if isinstance(value, dict) else {"current": value}
        unit = figure_unit(session.snapshot.model, path) if session else ""
        if unit == "%" and value is not None:
            values = {"current": 100 * value}
        return [figure_owner(path), figure_words(path) or "value", unit, *map(values.get, MEASURES)]

    def _offer_pins(self, menu: QMenu) -> None:
        if session := self.runner.session:
            paths = self.table.selected()[:50]
            if not paths:
                menu.addAction("Select figures in the table first").setEnabled(False)
            else:
                offer_breakdowns(menu, self.main, session, paths[0])
            add_pins(menu, self.main, session.now.readings, paths)

    def _break_down(self) -> None:
        if paths := self.table.selected():
            show_breakdown(self.main, paths[0], Choice("hour"))
        else:
            self.main.tell("Select a figure in the table first.")

    def _reveal(self, path: FigurePath) -> None:
        by_name = self.document.model.by_name
        names = [path[place] for kind, place in steps_of(path).names if kind in ELEMENT_SECTIONS]
        if names and names[0] in by_name:
            self.document.reveal(by_name[names[0]].id)
