"""The Statistics panel: every figure of the results, one to a row."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QMenu

from modeler.debugger.kept.baselines import baseline_value, caveat, difference
from modeler.debugger.kept.results_file import Baseline, Kept
from modeler.debugger.session import Session
from modeler.debugger.time_format import format_made
from modeler.engine.reporting.results import Results
from modeler.model.fields import FigurePath
from modeler.model.figures import (
    ELEMENT_SECTIONS,
    figure_at,
    figure_owner,
    figure_paths,
    figure_title,
    figure_unit,
    figure_words,
    rounded,
    steps_of,
)
from modeler.model.model import Model
from modeler.model.plain_words import format_duration, in_own_words
from modeler.ui.panels.base import LivePanel
from modeler.ui.panels.breakdown import offer_breakdowns, show_breakdown
from modeler.ui.panels.export import Cell, show_menu
from modeler.ui.panels.plotting.breakdown_choice import Choice
from modeler.ui.panels.plotting.pinning import add_pins
from modeler.ui.panels.table_rows import Column
from modeler.ui.panels.tables import Table
from modeler.ui.run import Runner
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import label, named, text_button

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
_AFTER_MEAN = 5
_WITH_BASELINE = (
    *_COLUMNS[:_AFTER_MEAN],
    Column("Baseline", 7.5, rounded),
    Column("Difference", 7.5, lambda change: f"+{rounded(change)}" if change > 0 else rounded(change)),
    *_COLUMNS[_AFTER_MEAN:],
)
"""The two further columns are of the mean or, where there is none, of the value."""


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
        self._baseline: Baseline | None = None
        self._note = self.table.fill_panel(self, self._only_selected, by_hour, self._pin)
        self.caveat = label("", "muted", wrap=True)
        self.caveat.setContentsMargins(8, 2, 8, 2)
        self.caveat.hide()
        if layout := self.layout():
            layout.addWidget(self.caveat)
        for signal in (self.table.rearranged, self._only_selected.toggled, self.document.selection_changed):
            signal.connect(self._list_again)
        self.table.menu_opening.connect(self._offer_pins)
        self.table.opened.connect(self._reveal)

    def refresh(self, session: Session) -> None:
        readings, model, time = session.now.readings, session.snapshot.model, session.now.time
        self._list(model, readings.tree, readings.paths, session.final_results)
        start = session.now.view.measured_from
        note = f"From {format_duration(model, start)} to {format_duration(model, time)}, one replication"
        note += in_own_words(model, ", without open cases")
        self._note.setText(f"{note}, still warming up" if time < model.run.warmup else note)
        self._note.setToolTip(self._note.text())

    def show_kept(self, kept: Kept[Results]) -> None:
        model, statistics = self.document.model, kept.found.statistics
        self._list(model, statistics, partial(figure_paths, statistics, ()), kept.found)
        self._note.setText(
            in_own_words(model, f"Kept from {format_made(kept.made)}, one replication, without open cases")
        )

    def _list(
        self, model: Model, tree: object, all_paths: Callable[[bool], Iterable[FigurePath]], final: Results | None
    ) -> None:
        """Lists the figures of a tree. Only those of a finished run are set beside the baseline."""
        self._baseline = self.keeper.baseline if final else None
        self.table.set_columns(_WITH_BASELINE if self._baseline else _COLUMNS)
        self.caveat.setText(caveat(self._baseline, model, final) if self._baseline and final else "")
        self.caveat.setVisible(self._baseline is not None)
        if self._listed[0] is not tree:
            names = {each.label for each in self.document.expansion.selected(self.document.selection)}
            paths = list(all_paths("unit" in self.table.words or self._only_selected.isChecked()))
            if self._only_selected.isChecked() and names:
                paths = [path for path in paths if any(path[place] in names for _, place in steps_of(path).names)]
            if self.table.words:
                paths = [
                    path
                    for path in paths
                    if self.table.matches(f"{_owner(model, path)} {figure_title(path)} {path[0]}")
                ]
            self._listed = (tree, paths)
        self.table.show_items(self._listed[1])

    def forget(self) -> None:
        self._listed = (None, [])

    def _list_again(self) -> None:
        self.forget()
        self.renew()

    def _cells(self, path: FigurePath) -> Sequence[Cell]:
        if session := self.runner.session:
            model, value = session.snapshot.model, session.now.readings.value(path, session.now.time)
        else:
            model, value = self.document.model, self.keeper.run and figure_at(self.keeper.run.found.statistics, path)
        values = value if isinstance(value, dict) else {"current": value}
        unit = figure_unit(model, path)
        numbers = [values.get(measure) for measure in MEASURES]
        if self._baseline:
            now = values.get("mean" if isinstance(value, dict) else "current")
            before = baseline_value(self._baseline, model, (*path, "mean") if isinstance(value, dict) else path)
            numbers[2:2] = before, None if now is None or before is None else difference(now, before)
        if unit == "%":
            numbers = [number and 100 * number for number in numbers]
        unit = in_own_words(model, unit) if unit in ("cases", "tokens") else unit
        return [_owner(model, path), figure_words(path) or "value", unit, *numbers]

    def _offer_pins(self, menu: QMenu) -> None:
        if session := self.runner.session:
            paths = self.table.selected()[:50]
            if not paths:
                menu.addAction("Select figures in the table first").setEnabled(False)
            else:
                offer_breakdowns(menu, self.main, session, paths[0])
            add_pins(menu, self.main, session.now.readings, paths)
        else:
            menu.addAction("Run the model to pin its figures").setEnabled(False)

    def _break_down(self) -> None:
        if paths := self.table.selected():
            show_breakdown(self.main, paths[0], Choice("hour"))
        else:
            self.main.tell("Select a figure in the table first.")

    def _reveal(self, path: FigurePath) -> None:
        by_name = self.document.expansion.model.by_name
        names = [path[place] for kind, place in steps_of(path).names if kind in ELEMENT_SECTIONS]
        if names and names[0] in by_name:
            self.document.reveal(by_name[names[0]].id)


def _owner(model: Model, path: FigurePath) -> str:
    """What a figure belongs to. Those of all cases go by the model's own word."""
    owner = figure_owner(path)
    is_of_cases = all(kind in ("label", "value") for kind, _ in steps_of(path).names)
    return owner.replace("Cases", in_own_words(model, "Cases"), 1) if is_of_cases and owner[:5] == "Cases" else owner
