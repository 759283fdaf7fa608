"""The window in which one figure is broken down, with room for a large chart."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMenu

from modeler.analysis.results.breakdowns import is_kept_by_label
from modeler.debugger.default_charts import main_figures, subject_of
from modeler.debugger.session import Session
from modeler.model.elements.dashboards import Pin
from modeler.model.fields import FigurePath
from modeler.model.figures import figure_title
from modeler.ui.panels.base import LivePanel
from modeler.ui.panels.plotting.breakdown_choice import BreakdownBar, Choice, add_breakdowns, labels_of, measures_of
from modeler.ui.panels.plotting.chart_cards import BreakdownCard
from modeler.ui.panels.plotting.pinning import add_to_dashboard
from modeler.ui.run import Runner
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import column, label, row, text_button


class BreakdownPanel(LivePanel):
    """One figure's breakdown, below the bar that chooses it."""

    def __init__(self, window: Window, figure: FigurePath, choice: Choice) -> None:
        super().__init__(window, runner := window.part(Runner))
        self.figure, self.bar, self.card = figure, BreakdownBar("Whole run"), BreakdownCard(runner)
        self.bar.choice = choice
        self.bar.line.addStretch()
        self.bar.changed.connect(self.renew)
        self._note = label("", "warning")
        self._pin = text_button("Pin to the dashboard", "pin", self._add_pin, "pin")
        below = row(None, self._note, self._pin)
        below.setStretch(0, 1)
        layout = column(self, self.bar, self.card)
        layout.setStretch(1, 1)
        layout.addLayout(below)
        layout.setContentsMargins(8, 6, 8, 6)
        runner.state_changed.connect(self._say_if_outdated)
        self._say_if_outdated()

    def refresh(self, session: Session) -> None:
        if not self.bar.choice.breaks_down:
            self.bar.choice = self.bar.choice.with_period("hour")
        self.bar.offer(labels_of(session) if is_kept_by_label(self.figure) else [], measures_of(session, [self.figure]))
        self.bar.buttons[None].setEnabled(bool(self.bar.choice.by))
        if (subject := subject_of(self.bar.choice.pin(session, self.figure))) != self.card.subject:
            self.card.show_subject(subject)
        self.card.refresh(session)

    def _say_if_outdated(self) -> None:
        has_run = self.runner.snapshot is not None
        self.bar.setEnabled(has_run)
        if not has_run:
            self.card.show_subject(self.card.subject) if self.card.subject.paths else None
            self.card.show_chart(None, "Run the model to see this figure.")
        self._note.setText("The model has changed. Run it again to renew this." if self.runner.is_stale else "")

    def _add_pin(self) -> None:
        add_to_dashboard(self.main, self.card.subject.pins)


def show_breakdown(window: Window, figure: FigurePath, choice: Choice) -> None:
    """Opens a window with the breakdown, which stays beside the model until it is closed."""
    dialog = QDialog(window)
    dialog.setWindowTitle(figure_title(figure))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    column(dialog, BreakdownPanel(window, figure, choice))
    window.document.loaded.connect(dialog.close)
    window.closing.connect(dialog.close)
    dialog.resize(900, 540)
    dialog.show()


def offer_breakdowns(menu: QMenu, window: Window, session: Session, figure: FigurePath) -> None:
    """Adds the entries that open a breakdown of a figure."""
    add_breakdowns(menu, window, session, Pin(figure=figure), lambda choice: show_breakdown(window, figure, choice))


def break_down_selection(window: Window) -> None:
    """Shows the main figure of the selection by hour. It opens a run if there is none."""
    runner = window.part(Runner)
    if runner.snapshot is None:
        runner.seek(0)
    if snapshot := runner.snapshot:
        selected = snapshot.expansion.selected(window.document.selection)
        show_breakdown(window, main_figures(snapshot.expanded, selected)[0], Choice("hour"))
