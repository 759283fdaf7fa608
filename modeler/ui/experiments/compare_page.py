"""The page on which scenarios and sweeps are compared."""

from bisect import bisect_right
from itertools import accumulate
from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QTabWidget, QWidget

from modeler.analysis.execution.background import Study
from modeler.analysis.execution.jobs import Job
from modeler.analysis.experiments.comparison import Comparison, Estimate
from modeler.analysis.experiments.scenarios import compare_scenarios, scenarios_of
from modeler.analysis.experiments.variants import variant_of
from modeler.analysis.replications import whole_run
from modeler.analysis.results.wording import format_estimate, heading_of, unit_of
from modeler.model.elements.experiments import BASE, Optimisation, Precision
from modeler.model.fields import with_value
from modeler.model.model import Model
from modeler.ui.experiments.debugging import open_in_debugger
from modeler.ui.experiments.fields import NumberBox, TextCombo
from modeler.ui.experiments.figure_table import Column, Figures
from modeler.ui.experiments.grids import Grid, SweepCells
from modeler.ui.experiments.scenarios import ScenarioCells
from modeler.ui.experiments.study_page import Page
from modeler.ui.experiments.tables import Cell, FindingsTable
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import column, framed, label, named, text_button
from modeler.ui.widgets.icons import icon

_HINT = (
    "Here a scenario gives variables other values.\n"
    "To change anything else, choose it in the toolbar of the Model view, and edit the diagram."
)
_MOST_SOURCES_OF_FIGURES = 10
"""Scenarios differ in their figures only by their partitions, so a few are enough to list the figures."""


class ComparePage(Page[Comparison]):
    """The Experiments page on which scenarios and sweeps are set up, run and compared."""

    title = "Compare"
    start_text = "Run experiment"
    about = (
        "A single run depends on luck. An experiment runs the model and each of its scenarios many times, on the same"
        " random numbers, and tells which differences are more than chance."
    )

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        document, complain = self.document, self.notice.say
        self.add_setup(Grid("Scenarios", ScenarioCells(document, ("scenarios",)), _HINT, complain), 5)
        self.add_setup(
            Grid("Sweeps", SweepCells(document, ("sweeps",)), "A sweep tries each value of a range.", complain), 3
        )
        self._until = QCheckBox("until")
        named(self._until, "precision", "Run until a response is known well enough")
        self._until.clicked.connect(lambda on: self._set_precision((), Precision() if on else None))
        self._response = TextCombo(
            "precision.response", "Which response", lambda name: self._set_precision(("response",), name)
        )
        self._boxes = [
            NumberBox(
                document,
                ("precision", "percent"),
                "Precision",
                complain,
                lambda m: (m.precision or Precision()).percent,
            ),
            NumberBox(
                document,
                ("precision", "most"),
                "Most replications",
                complain,
                lambda m: (m.precision or Precision()).most,
            ),
        ]
        self._boxes[0].setFixedWidth(42)
        self._boxes[1].setFixedWidth(58)
        self._precision = [
            self._response,
            label("is within"),
            self._boxes[0],
            label("%, or for"),
            self._boxes[1],
            label("replications"),
        ]
        self.controls.addSpacing(8)
        for widget in (self._until, *self._precision):
            self.controls.addWidget(widget)
        self._baseline = BASE
        self._wanted: str | None = None
        """The scenario whose diagram is to be shown as soon as there are findings."""
        self._is_new = True
        """Whether no findings of the latest run have been shown yet."""
        self._setup_switch = text_button("", "setup", lambda: self.show_setup(not self.is_setup_shown))
        self.controls.addWidget(self._setup_switch)
        self.show_setup(True)
        document.loaded.connect(self._start_afresh)

    def _start_afresh(self) -> None:
        self._is_new = True
        self.show_setup(True)

    def start(self) -> None:
        self._is_new = self._is_new or not self.is_running
        super().start()

    def start_for(self, scenario: str | None) -> None:
        self._abandon()
        self._wanted, self._baseline = scenario, BASE
        self.start()

    def show_setup(self, is_shown: bool) -> None:
        """Hiding the grids, and the responses beside the page, leaves more room for the findings."""
        self.is_setup_shown = is_shown
        for grid in self._grids:
            grid.setVisible(is_shown)
        self._setup_switch.setText("Hide the setup" if is_shown else "Show the setup")
        self._setup_switch.setAccessibleName(self._setup_switch.text())
        self._setup_switch.setIcon(icon("up" if is_shown else "down", "accent"))
        self.state_changed.emit()

    def study(self) -> Study:
        return compare_scenarios

    def gist(self, model: Model) -> Model:
        return replace(model, optimisation=Optimisation())

    def refresh(self) -> None:
        super().refresh()
        precision = self.document.model.precision
        self._until.setChecked(precision is not None)
        self._response.offer_responses(self.document.model, precision.response if precision else "")
        for box in self._boxes:
            box.refresh()
        for widget in self._precision:
            widget.setEnabled(precision is not None)

    def latest_figures(self) -> list[dict[str, Any]]:
        is_fresh = self.findings and not self.is_stale
        count = _MOST_SOURCES_OF_FIGURES if any(each.changes for each in self.document.model.scenarios) else 1
        return [each.statistics for each in self.findings.scenarios[:count]] if self.findings and is_fresh else []

    def _set_precision(self, path: tuple[str, ...], value: object) -> None:
        self.document.edit("Change the precision", lambda model: with_value(model, ("precision", *path), value))

    def make_results(self) -> QWidget:
        from modeler.ui.experiments.comparison import ComparisonView
        from modeler.ui.experiments.diagrams import DiagramsView

        self.diagrams = DiagramsView(self.main, self._rebase)
        self.comparison, self.figures = ComparisonView(self._rebase), Figures()
        self.replications = FindingsTable("replications", "Replications")
        self.replications.doubleClicked.connect(self._watch)
        listed = QWidget()
        column(
            listed, label("Double-click a replication to watch it in the debugger.", "muted"), framed(self.replications)
        )
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Findings")
        titles = ("Responses", "Diagrams", "All figures", "Replications")
        for tab, title in zip((self.comparison, self.diagrams, self.figures, listed), titles, strict=True):
            tab.setContentsMargins(0, 8, 0, 0)
            self.tabs.addTab(tab, title)
        self.tabs.currentChanged.connect(lambda: self._rebase(self._baseline))
        return self.tabs

    def _rebase(self, baseline: str) -> None:
        self._baseline = baseline
        if self.findings and self.snapshot:
            self.show_findings(self.snapshot.model, self.findings)

    def show_findings(self, model: Model, found: Comparison) -> None:
        if self._baseline != found.baseline and any(self._baseline == each.name for each in found.scenarios):
            found = self.findings = found.against(self._baseline)
        if self._is_new:
            self._is_new = False
            self.tabs.setTabVisible(self.tabs.indexOf(self.diagrams), bool(model.scenarios))
            if self._wanted or any(scenario.changes for scenario in model.scenarios):
                self.tabs.setCurrentWidget(self.diagrams)
                self.show_setup(False)
        if self.tabs.currentWidget() is self.diagrams:
            self.diagrams.show_comparison(model, found, not self.is_running, self._wanted)
            self._wanted = None
        elif self.tabs.currentWidget() is self.comparison:
            self.comparison.show_comparison(model, found)
        elif self.tabs.currentWidget() is self.figures:
            shown = ((each.name, each.headline()) for each in found.scenarios)
            columns = [Column(name, each.statistics, each.half_widths or {}) for name, each in shown]
            self.figures.show_figures(model, [each.statistics for each in columns[:_MOST_SOURCES_OF_FIGURES]], columns)
        else:
            self._list_replications(model, found)

    def rows(self, found: Comparison) -> list[dict[str, Any]]:
        """The rows of the tab on show."""
        if self.tabs.currentWidget() in (self.comparison, self.diagrams):
            return found.rows()
        return found.figure_rows() if self.tabs.currentWidget() is self.figures else found.replication_rows()

    def _list_replications(self, model: Model, found: Comparison) -> None:
        starts = self._starts = [0, *accumulate(scenario.replications for scenario in found.scenarios)]

        def cell(place: int, at: int) -> Cell:
            which, index = self._replication_at(place)
            scenario = found.scenarios[which]
            if at < 2:
                return Cell(str(index + 1), index) if at else Cell(scenario.name)
            response = found.responses[at - 2]
            value = scenario.values[response.name][index]
            return Cell(format_estimate(Estimate(value, None, 1), unit_of(model, response)), value)

        headings = ["Scenario", "Replication", *(heading_of(model, each) for each in found.responses)]
        self.replications.show_rows(headings, starts[-1], cell)

    def _replication_at(self, place: int) -> tuple[int, int]:
        which = bisect_right(self._starts, place) - 1
        return which, place - self._starts[which]

    def _watch(self) -> None:
        if self.findings and self.snapshot and (place := self.replications.current_row()) is not None:
            which, index = self._replication_at(place)
            scenario = self.findings.scenarios[which]
            variant = variant_of(self.snapshot, scenarios_of(self.snapshot.model)[which])
            open_in_debugger(self.main, Job(variant, index + 1, whole_run, scenario.name))
