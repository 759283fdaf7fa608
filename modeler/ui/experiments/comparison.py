"""A comparison of scenarios, as a table of all responses beside an interval plot of one."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from modeler.analysis.experiments.comparison import Comparison, Outcome
from modeler.analysis.experiments.variants import format_values
from modeler.analysis.results.wording import (
    HOW_TO_READ,
    format_change,
    format_estimate,
    format_replications,
    heading_of,
    judgement,
    remarks,
    scale_of,
    unit_of,
)
from modeler.model.elements.experiments import Response
from modeler.model.model import Model
from modeler.model.scenarios.picked_numbers import values_of
from modeler.ui.experiments.fields import TextCombo
from modeler.ui.experiments.plots.intervals import Interval, IntervalPlot, SweepPlot
from modeler.ui.experiments.tables import Cell, FindingsTable, side_by_side
from modeler.ui.widgets.controls import column, framed, label, row
from modeler.ui.widgets.messages import plain_tip

_COLOURS = {"better": "success", "worse": "error", "higher": "accent", "lower": "accent"}
_DIFFERENCES, _MEANS, _SWEEP = "Differences", "Means", "Along the sweep"
_MOST_TO_READ_SINGLY = 12


class ComparisonView(QWidget):
    """Shows a comparison of scenarios as a table of all responses beside a plot of one.

    `rebase` is given for the model's own scenarios: then the user may choose the baseline, and see its sweeps.
    """

    def __init__(self, rebase: Callable[[str], None] | None = None) -> None:
        super().__init__()
        self._model = Model()
        self._found: Comparison | None = None
        self.table = FindingsTable("comparison", "Scenarios and responses", lines=2)
        self.plot, self.sweep_plot, self._plots = IntervalPlot(), SweepPlot(), QStackedWidget()
        self._plots.addWidget(self.plot)
        self._plots.addWidget(self.sweep_plot)
        self.response = TextCombo("comparison:response", "The response to plot", self._draw)
        self._mode = TextCombo("comparison:mode", "What to plot", self._draw)
        self._baseline = TextCombo("comparison:baseline", "The scenario to compare with", rebase or str)
        self._caption, self.remarks = label("", "muted"), label("", "warning", wrap=True)
        self._caption.setToolTip(plain_tip(HOW_TO_READ))
        self._caption.setMinimumWidth(40)
        self._baseline.setEnabled(rebase is not None)
        self.table.selectionModel().currentColumnChanged.connect(self._follow)
        self._baseline_title = label("Compare with", "muted")
        top = row(None, self._caption)
        top.addStretch()
        top.addWidget(self._baseline_title)
        top.addWidget(self._baseline)
        self._caption.setMinimumHeight(self._baseline.sizeHint().height())
        choices = row(None, self.response, self._mode)
        choices.addStretch()
        left, right = column(None, framed(self.table)), column(None, framed(self._plots))
        left.insertLayout(0, top)
        right.insertLayout(0, choices)
        self.remarks.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = column(self)
        layout.addWidget(side_by_side(left, right), 1)
        layout.addWidget(self.remarks)

    def show_comparison(self, model: Model, found: Comparison, response: str | None = None) -> None:
        self._model, self._found, scenarios = model, found, found.scenarios
        self._caption.setText(f"Means of {format_replications(found)}, with 95% intervals")
        self.response.offer_texts([each.name for each in found.responses], response)
        has_sweep = model.sweeps and self._baseline.isEnabled()
        modes = [_DIFFERENCES, _MEANS] if len(scenarios) > 1 else [_MEANS]
        if has_sweep:
            modes.insert(0, _SWEEP)
        self._mode.offer_texts(modes, None if len(modes) == self._mode.count() else _first_mode(modes, len(scenarios)))
        self._baseline.offer_texts([scenario.name for scenario in scenarios], found.baseline)
        for widget in (self._baseline_title, self._baseline):
            widget.setVisible(len(scenarios) > 1 and self._baseline.isEnabled())
        said = remarks(found, most=2)
        self.remarks.setText("\n".join(said))
        self.remarks.setVisible(bool(said))
        headings = ["Scenario", *(heading_of(model, each) for each in found.responses)]

        def cell(place: int, at: int) -> Cell:
            scenario = scenarios[place]
            return response_cell(model, scenario, found.responses[at - 1]) if at else name_cell(scenario, found)

        self.table.show_rows(headings, len(scenarios), cell)
        self._draw()

    def _follow(self, index: QModelIndex) -> None:
        if index.column() > 0:
            self.response.setCurrentIndex(index.column() - 1)
            self._draw()

    def _draw(self, _: object = None) -> None:
        if not (found := self._found):
            return
        response, mode = found.responses[self.response.currentIndex()], self._mode.currentText()
        unit = unit_of(self._model, response)
        title = "Difference from the baseline" if mode == _DIFFERENCES else response.name
        title += f" ({unit})" if unit else ""
        self._plots.setCurrentWidget(self.sweep_plot if mode == _SWEEP else self.plot)
        if mode == _SWEEP:
            self._draw_sweep(found, response, title)
        else:
            intervals = (self._interval(scenario, response, mode == _DIFFERENCES) for scenario in found.scenarios)
            base = found[found.baseline].responses[response.name].known_mean
            mark = 0 if mode == _DIFFERENCES else base and base * scale_of(unit)
            self.plot.show_intervals([each for each in intervals if each], title, mark)

    def _draw_sweep(self, found: Comparison, response: Response, title: str) -> None:
        """The longest sweep runs across, and each combination of the others is a curve."""
        across, *others = sorted(self._model.sweeps, key=lambda sweep: -sweep.size)
        curves: dict[str, dict[float, Interval]] = {}
        for scenario in found.scenarios[1 + len(self._model.scenarios) :]:
            if interval := self._interval(scenario, response, False):
                values = {**values_of(self._model), **scenario.variables}
                name = format_values({sweep.variable: values[sweep.variable] for sweep in others})
                curves.setdefault(name, {})[values[across.variable]] = interval
        self.sweep_plot.show_curves(curves, across.variable, title)

    def _interval(self, scenario: Outcome, response: Response, of_difference: bool) -> Interval | None:
        change, unit = scenario.differences.get(response.name), unit_of(self._model, response)
        shown = change if of_difference else scenario.responses[response.name]
        if not shown or shown.known_mean is None:
            return None
        verdict, scale = judgement(response, change) if change else "baseline", scale_of(unit)
        return Interval(
            scenario.name,
            shown.known_mean * scale,
            (shown.half_width or 0) * scale,
            colour=_COLOURS.get(verdict, "muted" if change else "text"),
            is_hollow=bool(change and not change.significant),
            tip=f"{scenario.name}: {format_estimate(shown, unit, of_difference)}, {verdict}".rstrip(", "),
        )


def response_cell(model: Model, scenario: Outcome, response: Response) -> Cell:
    found, change = scenario.responses[response.name], scenario.differences.get(response.name)
    unit = unit_of(model, response)
    if not change or not (verdict := judgement(response, change)):
        return Cell(format_estimate(found, unit) or "–", found.known_mean)
    remark = f"{format_estimate(change, unit, signed=True)} {verdict}" if change.significant else verdict
    tip = f"{scenario.name}: {format_change(model, response, change)}."
    return Cell(format_estimate(found, unit), found.known_mean, remark, _COLOURS.get(verdict, "muted"), tip)


def name_cell(scenario: Outcome, found: Comparison) -> Cell:
    is_baseline = scenario.name == found.baseline and len(found.scenarios) > 1
    values = "\n".join(f"{name} = {value}" for name, value in scenario.variables.items())
    return Cell(scenario.name, remark="baseline" if is_baseline else "", tip=f"{scenario.name}\n{values}".strip())


def _first_mode(modes: list[str], scenarios: int) -> str:
    return _DIFFERENCES if _DIFFERENCES in modes and scenarios <= _MOST_TO_READ_SINGLY else modes[0]
