"""The page that searches for the best values of some variables."""

from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QTabWidget, QWidget

from modeler.analysis.execution.background import Study
from modeler.analysis.experiments.optimiser import Optimum, optimise
from modeler.analysis.results.wording import format_estimate, heading_of, scale_of, unit_of
from modeler.model.fields import with_value
from modeler.model.model import Model
from modeler.model.responses import response_named, responses_of
from modeler.model.scenarios.picked_numbers import values_of, with_values
from modeler.ui.experiments.fields import NumberBox, TextCombo
from modeler.ui.experiments.grids import ConstraintCells, Grid, SweepCells
from modeler.ui.experiments.study_page import Page
from modeler.ui.experiments.tables import Cell, FindingsTable, side_by_side
from modeler.ui.forms.text_conversion import format_value
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import column, framed, label


class OptimisePage(Page[Optimum]):
    """The page on which the optimiser is set up and run, and its trials and best values are shown."""

    title = "Optimise"
    start_text = "Search"
    about = (
        "Searches the ranges for the values that give the best response while meeting the constraints. The winner is"
        " then measured again on fresh random numbers, so that luck cannot flatter it.\n\nTo weigh staff against"
        " waiting, add a formula to the responses."
    )

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        document, complain = self.document, self.notice.say
        ranges, limits = (
            SweepCells(document, ("optimisation", "ranges")),
            ConstraintCells(document, ("optimisation", "constraints")),
        )
        grids = [
            Grid("Ranges", ranges, "Add the variables that the search may change.", complain),
            Grid("Constraints", limits, "A constraint is a limit that the winner must keep.", complain),
        ]
        for grid in grids:
            self.add_setup(grid, 1)
        self._goal = TextCombo("optimisation.goal", "Goal", partial(self._set, "goal"))
        self._objective = TextCombo("optimisation.objective", "Objective", partial(self._set, "objective"))
        self._trials = NumberBox(document, ("optimisation", "trials"), "Trials", complain)
        self._trials.setFixedWidth(58)
        for widget in (label("to"), self._goal, self._objective, label("in at most"), self._trials, label("trials")):
            self.controls.addWidget(widget)

    def study(self) -> Study:
        return optimise

    def gist(self, model: Model) -> Model:
        """Ignores scenarios, sweeps, precision and the searched variables, so applying the best outdates nothing."""
        model = with_values(model, {each.variable: 0 for each in model.optimisation.ranges})
        return replace(model, scenarios=(), sweeps=(), precision=None)

    def _set(self, field: str, value: str) -> None:
        self.document.edit(f"Change the {field}", lambda model: with_value(model, ("optimisation", field), value))

    def refresh(self) -> None:
        super().refresh()
        model = self.document.model
        self._goal.offer_texts(("minimise", "maximise"), model.optimisation.goal)
        self._objective.offer_responses(model, model.optimisation.objective)
        self._trials.refresh()
        if found := self.findings:
            best = found.best or {}
            is_new = best.keys() <= values_of(model).keys() and with_values(model, best) != model
            self.verdict.say(found.verdict, "Use these values" if is_new else "", partial(self._apply, best))

    def _apply(self, values: dict[str, Any]) -> None:
        self.document.edit("Use the best values", lambda model: with_values(model, values))

    def make_results(self) -> QWidget:
        from modeler.ui.experiments.comparison import ComparisonView
        from modeler.ui.experiments.plots.progress import SearchPlot

        self.table, self.plot = FindingsTable("trials", "Trials", text_columns=0), SearchPlot()
        self.confirmation, self.tabs = ComparisonView(), QTabWidget()
        search = side_by_side(column(None, framed(self.table)), column(None, framed(self.plot)))
        self.tabs.setAccessibleName("Findings")
        for tab, title in ((search, "Trials"), (self.confirmation, "Confirmation")):
            tab.setContentsMargins(0, 8, 0, 0)
            self.tabs.addTab(tab, title)
        return self.tabs

    def show_findings(self, model: Model, found: Optimum) -> None:
        objective, sign = response_named(model, found.objective), 1 if model.optimisation.goal == "minimise" else -1
        responses = sorted(responses_of(model), key=lambda response: response != objective)
        variables = [each.variable for each in model.optimisation.ranges]
        means = [trial.responses[objective.name].known_mean for trial in found.trials]
        ranked = sorted(range(len(means)), key=lambda at: (not found.trials[at].feasible, sign * (means[at] or 0)))
        judged = ["Constraints"] if model.optimisation.constraints else []

        def cell(place: int, at: int) -> Cell:
            trial = found.trials[number := ranked[place]]
            cells = [
                Cell(str(number + 1), number),
                *(Cell(format_value(value), value) for value in trial.variables.values()),
            ]
            cells += [Cell("met" if trial.feasible else "missed") for _ in judged]
            if at < len(cells):
                return cells[at]
            response = responses[at - len(cells)]
            return Cell(
                format_estimate(mean := trial.responses[response.name], unit_of(model, response)), mean.known_mean
            )

        headings = ["Trial", *variables, *judged, *(heading_of(model, response) for response in responses)]
        self.table.show_rows(headings, len(ranked), cell)
        scale = scale_of(unit_of(model, objective))
        self.plot.show_trials(
            found.trials, [mean and mean * scale for mean in means], sign, heading_of(model, objective)
        )
        self.tabs.setTabVisible(1, found.confirmation is not None)
        if found.confirmation:
            self.confirmation.show_comparison(model, found.confirmation, objective.name)
