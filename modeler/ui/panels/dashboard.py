"""The Dashboard panel: the figures that are pinned in the model."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QMenu, QTabBar

from modeler.analysis.results.breakdowns import without_measure
from modeler.debugger.default_charts import subject_of
from modeler.debugger.session import Session
from modeler.model.elements.dashboards import BREAKDOWN_SHOWS, Dashboard, Pin
from modeler.model.fields import Path, with_value
from modeler.model.report_parts import rename_dashboard
from modeler.ui.panels.base import LivePanel
from modeler.ui.panels.breakdown import show_breakdown
from modeler.ui.panels.export import add_exports, show_menu
from modeler.ui.panels.plotting.breakdown_choice import Choice, add_breakdowns, choice_of
from modeler.ui.panels.plotting.card_grid import CardGrid
from modeler.ui.panels.plotting.pinning import SHOWS, choose_dashboard, current_dashboard, shows_for
from modeler.ui.run import Runner
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import column, icon_button, label, row
from modeler.ui.widgets.icons import icon
from modeler.ui.widgets.input_dialog import ask_for_text
from modeler.ui.widgets.messages import as_written


class DashboardPanel(LivePanel):
    """The panel that shows and edits the model's dashboards of pinned figures."""

    rest_seconds = 0.08

    def __init__(self, window: Window, runner: Runner) -> None:
        super().__init__(window, runner)
        self.card_grid, self._tabs = CardGrid(runner), QTabBar()
        self._advice = label(
            "Pin any figure here: right-click a chart, or a row of the Statistics.", "muted", wrap=True
        )
        self._advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._tabs.setAccessibleName("Dashboards")
        self._tabs.setExpanding(False)
        self._tabs.currentChanged.connect(self._turn_to)
        more = icon_button("more", "Add, rename or export a dashboard", "dashboard_menu", self._open_menu)
        main, across = column(None, self._tabs, self.card_grid, self._advice, spacing=0), row(self, spacing=0)
        across.addLayout(main, 1)
        across.addWidget(more, 0, Qt.AlignmentFlag.AlignTop)
        self.card_grid.menu_opening.connect(self._offer)
        self.document.changed.connect(self.renew)

    @property
    def _dashboards(self) -> tuple[Dashboard, ...]:
        return self.document.model.dashboards

    @property
    def _pins(self) -> tuple[Pin, ...]:
        return self._dashboards[current_dashboard(self.main)].pins if self._dashboards else ()

    def refresh(self, session: Session) -> None:
        names = [as_written(dashboard.name) for dashboard in self._dashboards]
        with QSignalBlocker(self._tabs):
            if names != [self._tabs.tabText(place) for place in range(self._tabs.count())]:
                while self._tabs.count():
                    self._tabs.removeTab(0)
                for name in names:
                    self._tabs.addTab(name)
            self._tabs.setCurrentIndex(current_dashboard(self.main))
        self._tabs.setVisible(len(names) > 1)
        self.card_grid.setVisible(bool(self._pins))
        self._advice.setVisible(not self._pins)
        self.card_grid.show_subjects([subject_of(pin) for pin in self._pins], session)

    def _turn_to(self, place: int) -> None:
        choose_dashboard(self.main, place)
        self.renew()

    def _set(self, title: str, path: Path, value: object) -> None:
        self.document.edit(title, lambda model: with_value(model, ("dashboards", *path), value))

    def _offer(self, menu: QMenu, place: int) -> None:
        pins, dashboard, session = self._pins, current_dashboard(self.main), self.runner.session
        pin, others = pins[place], pins[:place] + pins[place + 1 :]
        change = partial(self._set, "Change a pin", (dashboard, "pins", place))

        def break_down(choice: Choice) -> None:
            if session := self.runner.session:
                change(choice.pin(session, pin.figure))

        if pin.show == "time" and self.document.model.schedules:
            text = "Show closed hours" if pin.skips_closed else "Leave out closed hours"
            menu.addAction(text, partial(change, replace(pin, skips_closed=not pin.skips_closed)))
        if pin.show in BREAKDOWN_SHOWS:
            menu.addAction(icon("fit"), "Enlarge", partial(show_breakdown, self.main, pin.figure, choice_of(pin)))
        if session:
            add_breakdowns(menu, self, session, pin, break_down)
            whole = without_measure(pin.figure) if pin.show in BREAKDOWN_SHOWS else pin.figure
            for show in shows_for(session.now.readings, whole):
                entry = menu.addAction(f"Show {SHOWS[show]}", partial(change, Pin(figure=whole, show=show)))
                entry.setEnabled(show != pin.show)
        menu.addSeparator()
        for side, to in (("left", place - 1), ("right", place + 1)):
            move = partial(self._set, "Move a pin", (dashboard, "pins"), (*others[:to], pin, *others[to:]))
            menu.addAction(icon(side), f"Move {side}", move).setEnabled(0 <= to < len(pins))
        menu.addAction(icon("remove"), "Unpin", partial(self._set, "Unpin", (dashboard, "pins"), others))
        menu.addSeparator()

    def _open_menu(self) -> None:
        def fill(menu: QMenu) -> None:
            dashboards, place = self._dashboards, current_dashboard(self.main)
            menu.addAction(icon("add"), "New dashboard…", self._add)
            menu.addAction(icon("edit"), "Rename…", self._rename).setEnabled(bool(dashboards))
            delete = partial(self._set, "Delete a dashboard", (), dashboards[:place] + dashboards[place + 1 :])
            menu.addAction(icon("delete"), "Delete", delete).setEnabled(bool(dashboards))
            menu.addSeparator()
            add_exports(
                menu,
                self.card_grid.widget(),
                lambda: (line for card in self.card_grid.cards for line in (*card.lines(), ())),
            )

        show_menu(self, fill)

    def _add(self) -> None:
        if name := ask_for_text(
            self, "New dashboard", "Its name:", f"Dashboard {len(self._dashboards) + 1}", str.strip
        ):
            choose_dashboard(self.main, len(self._dashboards))
            self._set("Add a dashboard", (), (*self._dashboards, Dashboard(name=name)))

    def _rename(self) -> None:
        place = current_dashboard(self.main)
        if name := ask_for_text(self, "Rename the dashboard", "Its name:", self._dashboards[place].name, str.strip):
            self.document.edit("Rename a dashboard", lambda model: rename_dashboard(model, place, name))
