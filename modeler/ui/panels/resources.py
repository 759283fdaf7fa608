"""The Resources panel: the utilization, overtime, cost and states of each pool and its units."""

from collections.abc import Iterator, Sequence

from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QCheckBox

from modeler.debugger.session import Session
from modeler.debugger.unit_states import possible_states, row_figures, row_title, rows_of, unit_count
from modeler.model.equipment import costs_money
from modeler.model.figure_specs import spec_of
from modeler.model.figures import figure_unit
from modeler.model.model import Model
from modeler.ui.panels.base import LivePanel
from modeler.ui.panels.export import Cell, add_exports, show_menu
from modeler.ui.panels.gantt import Gantt, GanttHeader
from modeler.ui.panels.plotting.state_patterns import StateLegend
from modeler.ui.run import Runner
from modeler.ui.shell.window import Window
from modeler.ui.widgets.controls import Combo, column, label, named, row, scrolling

_HOUR = 3600
_SPANS = [
    ("Chart: whole run", None),
    ("Chart: last week", 168 * _HOUR),
    ("Chart: last day", 24 * _HOUR),
    ("Chart: last 8 h", 8 * _HOUR),
    ("Chart: last hour", _HOUR),
    ("Chart: last 5 min", 300),
]


class ResourcesPanel(LivePanel):
    """The panel that shows what the units of each pool spend their time on, and when."""

    def __init__(self, window: Window, runner: Runner) -> None:
        super().__init__(window, runner)
        self.gantt, self.legend = Gantt(runner), StateLegend()
        self._header, self._none = GanttHeader(self.gantt), label("The model has no resources.", "muted")
        self._each_unit = QCheckBox("Each unit", self._header)
        named(self._each_unit, "each_unit", "A row for each unit")
        self._each_unit.toggled.connect(self._expand_all)
        self._model: Model | None = None
        self._states: list[str] = []
        self._each_unit.setGeometry(14, 0, 110, self._header.height())
        self._span = Combo("span", "The time that the Gantt chart shows", self._show_span)
        self._span.offer(_SPANS, None)
        self._span.setFixedSize(140, 22)
        top = row(None, self._none, self.legend, self._span)
        top.setStretch(1, 1)
        top.setContentsMargins(16, 4, 10, 0)
        layout = column(self, self._header, scrolling(self.gantt), spacing=2)
        layout.insertLayout(0, top)

    def _expand_all(self, is_wanted: bool) -> None:
        session = self.runner.session
        self.gantt.expanded = {pool.name for pool in session.now.view.pools()} if session and is_wanted else set()
        self.renew()

    def _show_span(self, seconds: int | None) -> None:
        self.gantt.span_seconds = seconds
        self.renew()

    def refresh(self, session: Session) -> None:
        pools, model = session.now.view.pools(), session.snapshot.expanded
        if model is not self._model:
            self._model, self._states = model, possible_states(model)
            has_shifts = any("overtime" in session.now.view.pool_figures(pool) for pool in pools)
            has_costs = any(map(costs_money, model.resources))
            queues = [(*session.now.view.path_of(pool), "waiting_when_open") for pool in pools]
            waiting = ["waiting_when_open"] * any(map(session.now.readings.leaf, queues))
            self.gantt.figures = ["utilization", *waiting, *["overtime"] * has_shifts, *["cost"] * has_costs]
            self.legend.show_states(self._states if pools else [], has_shifts)
        self._none.setVisible(not pools)
        self._header.setVisible(bool(pools))
        self._span.setVisible(bool(pools))
        self._each_unit.setVisible(any(unit_count(pool) > 1 for pool in pools))
        self._header.update()
        self.gantt.renew(session)

    def lines(self) -> Iterator[Sequence[Cell]]:
        if not (session := self.runner.session):
            return
        keys = self.gantt.figures
        yield [
            "Resource",
            *(_heading(session.snapshot.model, key) for key in keys),
            *(f"Share of {spec_of(f'states.{state}').title}" for state in self._states),
        ]
        for shown in rows_of(session.now, self.gantt.expanded):
            figures = row_figures(session.now, shown)
            yield (row_title(session.now, shown), *map(figures.get, keys), *map(figures["states"].get, self._states))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        show_menu(self, lambda menu: add_exports(menu, self, self.lines))


def _heading(model: Model, key: str) -> str:
    unit = figure_unit(model, ("resources", "", key)).strip("%")
    return spec_of(key).title.capitalize() + (f" ({unit})" if unit else "")
