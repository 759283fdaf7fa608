"""The Charts panel: what is worth seeing of the selection, over time or broken down, with nothing to set up."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QMenu, QSizePolicy

from modeler.analysis.results.breakdowns import is_kept_by_label
from modeler.debugger.default_charts import main_figures, subject_of, subjects_for
from modeler.debugger.session import Session
from modeler.model.elements.dashboards import BREAKDOWN_SHOWS
from modeler.ui.panels.base import LivePanel
from modeler.ui.panels.breakdown import offer_breakdowns, show_breakdown
from modeler.ui.panels.plotting.breakdown_choice import BreakdownBar, labels_of, measures_of
from modeler.ui.panels.plotting.card_grid import CardGrid
from modeler.ui.panels.plotting.chart_cards import BreakdownCard
from modeler.ui.panels.plotting.pinning import add_pins, add_to_dashboard
from modeler.ui.run import Runner
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import column, named
from modeler.ui.widgets.icons import icon

_MOST_BREAKDOWNS, _LEAST_HEIGHT = 3, 230


class ChartsPanel(LivePanel):
    """The panel that shows the default charts of the selected elements."""

    rest_seconds = 0.08

    def __init__(self, window: Window, runner: Runner) -> None:
        super().__init__(window, runner)
        self.card_grid, self.bar = CardGrid(runner), BreakdownBar()
        self._skips_closed = QCheckBox("Leave out closed hours")
        named(self._skips_closed, "skips_closed", "Leave out closed hours")
        self.bar.line.addWidget(self._skips_closed)
        self.bar.line.addStretch()
        self.bar.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.card_grid.menu_opening.connect(self._offer)
        column(self, self.bar, self.card_grid, spacing=0)
        for signal in (self.document.selection_changed, self.bar.changed, self._skips_closed.toggled):
            signal.connect(self.renew)
        self.bar.changed.connect(self._make_room)

    def _make_room(self) -> None:
        """Raises a panel that is too low for a breakdown to be read."""
        if self.bar.choice.breaks_down and (lacking := _LEAST_HEIGHT - self.height()) > 0:
            dock = self.main.workspace.docks["Panels"]
            self.main.workspace.resizeDocks([dock], [dock.height() + lacking], Qt.Orientation.Vertical)

    def refresh(self, session: Session) -> None:
        model, labels = session.snapshot.expanded, labels_of(session)
        selected = session.snapshot.expansion.selected(self.document.selection)
        figures = main_figures(model, selected) if self.bar.choice.breaks_down else []
        if self.bar.choice.by in labels:
            figures = list(filter(is_kept_by_label, figures)) or [("cases", "cycle_time")]
        fitting = min(max(self.width() // BreakdownCard.least_width, 1), _MOST_BREAKDOWNS)
        figures = figures[: max(fitting, min(len(selected), 2 * _MOST_BREAKDOWNS))]
        self.bar.offer(labels, measures_of(session, figures))
        choice, skips = self.bar.choice, self._skips_closed.isChecked()
        self._skips_closed.setVisible(bool(model.schedules) and not choice.breaks_down)
        if choice.breaks_down:
            subjects = [subject_of(choice.pin(session, figure)) for figure in figures]
        else:
            subjects = [s._replace(skips_closed=skips and s.show == "time") for s in subjects_for(model, selected)]
        self.card_grid.show_subjects(subjects, session)

    def _offer(self, menu: QMenu, place: int) -> None:
        subject, window, choice = self.card_grid.cards[place].subject, self.main, self.bar.choice
        if subject.show in BREAKDOWN_SHOWS:
            menu.addAction(icon("pin"), "Pin to the dashboard", lambda: add_to_dashboard(window, subject.pins))
            menu.addAction(icon("fit"), "Enlarge", lambda: show_breakdown(window, subject.paths[0], choice))
            menu.addSeparator()
        elif session := self.runner.session:
            offer_breakdowns(menu, window, session, subject.paths[-1])
            add_pins(menu, window, session.now.readings, subject.paths, subject.skips_closed)
