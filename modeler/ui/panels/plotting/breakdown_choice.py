"""How a figure is to be broken down: the choice itself, and the bar and the menus in which it is made."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QMenu, QToolButton, QWidget

from modeler.analysis.results.breakdowns import breakdown_of, is_kept_by_label, without_measure
from modeler.debugger.session import Session
from modeler.engine.statistics.levels import Level
from modeler.engine.statistics.tallies import Tally
from modeler.model.calendar_periods import PERIOD_TITLES, CalendarPeriod
from modeler.model.elements.dashboards import BREAKDOWN_SHOWS, Pin
from modeler.model.fields import FigurePath
from modeler.model.figures import measure_title, percent_in, steps_of
from modeler.model.natural_order import natural_key
from modeler.ui.shell.menus import Menu
from modeler.ui.widgets.controls import Combo, named, row
from modeler.ui.widgets.input_dialog import ask_for_text
from modeler.ui.widgets.messages import as_written

T = TypeVar("T")

_OF_LEVEL = ("mean", "max", "min")
_OF_TALLY = ("mean", "p50", "p90", "p95", "max", "min", "count")
_OTHER = "Other percentile…"
_BUTTONS: dict[CalendarPeriod | None, str] = {
    None: "Over time",
    "hour": "Hour",
    "weekday": "Weekday",
    "weekday_hour": "Heat map",
    "day": "Day",
    "week": "Week",
    "month": "Month",
}


class Choice(NamedTuple):
    """By what figures are broken down, which measure of them is shown, and whether as a table."""

    over: CalendarPeriod | None = None
    by: str | None = None
    measure: str = "mean"
    as_table: bool = False

    @property
    def breaks_down(self) -> bool:
        return bool(self.over or self.by)

    def pin(self, session: Session, figure: FigurePath) -> Pin:
        """A figure as it is chosen. One that lacks the measure keeps to its mean."""
        figure, measures = without_measure(figure), measures_of(session, [figure])
        is_known = self.measure in measures or (percent_in(self.measure) is not None and "p50" in measures)
        figure = (*figure, self.measure if is_known else "mean") if measures else figure
        if self.over == "weekday_hour" and not self.as_table and not self.by:
            return Pin(figure=figure, show="heat_map")
        return Pin(figure=figure, show="table" if self.as_table else "bars", over=self.over, by=self.by)

    def with_period(self, over: CalendarPeriod | None) -> "Choice":
        """A heat map has no room for the values of a label."""
        return self._replace(over=over, by=None if over == "weekday_hour" else self.by)

    def with_label(self, by: str | None) -> "Choice":
        return self._replace(by=by, over=None if by and self.over == "weekday_hour" else self.over)


def choice_of(pin: Pin) -> Choice:
    _, over, by = breakdown_of(pin) if pin.show in BREAKDOWN_SHOWS else (None, None, None)
    return Choice(over, by, steps_of(pin.figure).measure or "mean", pin.show == "table")


def measures_of(session: Session, figures: Iterable[FigurePath]) -> Sequence[str]:
    """The usual measures that any of the figures has. A single number, such as a count, has none."""
    leaves = [session.now.readings.leaf(without_measure(figure)) for figure in figures]
    if any(isinstance(leaf, Tally) for leaf in leaves):
        return _OF_TALLY
    return _OF_LEVEL if any(isinstance(leaf, Level) for leaf in leaves) else ()


def labels_of(session: Session) -> list[str]:
    return sorted(session.now.view.label_names, key=natural_key)


def _read_percentile(text: str) -> str:
    measure = f"p{text.strip().removesuffix('%').strip().replace(',', '.')}"
    if not (percent := percent_in(measure)):
        raise ValueError("Give a number above 0 and up to 100, such as 75 or 99.5.")
    return f"p{percent:g}"


def _choose_measure(parent: QWidget, choice: Choice, chosen: Callable[[Choice], object], measure: str) -> None:
    question = "The percentage of observations that are at or below the value:"
    answer = ask_for_text(parent, "Percentile", question, "75", _read_percentile) if measure == _OTHER else measure
    chosen(choice._replace(measure=answer or choice.measure))


def _measure_entries(measures: Sequence[str], current: str) -> list[tuple[str, str]]:
    others = [current] * (current not in measures) + [_OTHER] if "p50" in measures else []
    return [(measure_title(measure).capitalize(), measure) for measure in (*measures, *others)]


def add_breakdowns(menu: QMenu, owner: QWidget, session: Session, pin: Pin, chosen: Callable[[Choice], object]) -> None:
    """Adds the entries that break a pin's figure down, or change how it is."""
    choice = choice_of(pin)

    def submenu(title: str, entries: Sequence[tuple[str, T]], current: object, take: Callable[[T], object]) -> None:
        menu.addMenu(inner := Menu(title, menu)).setEnabled(bool(entries))
        for text, value in entries:
            entry = inner.addAction(text, partial(take, value))
            entry.setCheckable(choice.breaks_down)
            entry.setChecked(value == current)

    periods: list[tuple[str, CalendarPeriod | None]] = [("Whole run", None)] if choice.by else []
    periods += [(title.capitalize(), kind) for kind, title in PERIOD_TITLES.items()]
    submenu("By the calendar", periods, choice.over, lambda kind: chosen(choice.with_period(kind)))
    labels: list[tuple[str, str | None]] = [("All together", None)] if choice.by and choice.over else []
    labels += [(as_written(name), name) for name in labels_of(session) if is_kept_by_label(pin.figure)]
    submenu("By label", labels, choice.by, lambda name: chosen(choice.with_label(name)))
    if choice.breaks_down:
        measures = _measure_entries(measures_of(session, [pin.figure]), choice.measure)
        submenu("Measure", measures, choice.measure, partial(_choose_measure, owner, choice, chosen))
        other = "Show as a chart" if choice.as_table else "Show as a table"
        menu.addAction(other, partial(chosen, choice._replace(as_table=not choice.as_table)))
    menu.addSeparator()


class BreakdownBar(QWidget):
    """A row with a button for each kind of period, and the label, the measure and the form of a breakdown."""

    changed = Signal()

    def __init__(self, whole_run: str = _BUTTONS[None]) -> None:
        """`whole_run` is the text of the button for no period, while no label is chosen."""
        super().__init__()
        self.choice, self._whole_run = Choice(), whole_run
        self._offered: object = None
        self.buttons = {kind: self._button(kind, text) for kind, text in _BUTTONS.items()}
        self._label = Combo(
            "breakdown:label", "Break down by a label", lambda by: self.choose(self.choice.with_label(by))
        )
        self._measure = Combo(
            "breakdown:measure", "Measure", lambda measure: _choose_measure(self, self.choice, self.choose, measure)
        )
        self._table = QCheckBox("Table")
        named(self._table, "breakdown:table", "Show as a table")
        self._table.toggled.connect(lambda is_on: self.choose(self.choice._replace(as_table=is_on)))
        self.line = row(self, *self.buttons.values(), spacing=1)
        for combo in (self._label, self._measure):
            combo.setFixedSize(136, 22)
            self.line.addSpacing(6)
            self.line.addWidget(combo)
        self.line.addSpacing(8)
        self.line.addWidget(self._table)
        self.line.setContentsMargins(6, 3, 6, 0)

    def _button(self, kind: CalendarPeriod | None, text: str) -> QToolButton:
        button = QToolButton()
        button.setText(text)
        button.setCheckable(True)
        button.setFixedHeight(22)
        button.setStyleSheet("padding: 0 4px")
        button.setToolTip(f"By {PERIOD_TITLES[kind]}" if kind else "Not by the calendar")
        named(button, f"breakdown:{kind or 'none'}", button.toolTip())
        button.clicked.connect(lambda: self.choose(self.choice.with_period(kind)))
        return button

    def choose(self, choice: Choice) -> None:
        self.choice, self._offered = choice, None
        self.changed.emit()

    def offer(self, labels: Sequence[str], measures: Sequence[str]) -> None:
        """Shows the choice among these labels and measures. A label that is not among them is given up."""
        if self._offered == (self.choice, labels, measures):
            return
        choice = self.choice = self.choice if self.choice.by in labels else self.choice.with_label(None)
        self._offered = (choice, labels, measures)
        for kind, button in self.buttons.items():
            button.setChecked(kind == choice.over)
        self.buttons[None].setText("Whole run" if choice.by else self._whole_run)
        self._label.offer(
            [("No label" if choice.by else "By label", None), *((f"By {n}", n) for n in labels)], choice.by
        )
        self._label.setVisible(bool(labels))
        entries = _measure_entries(measures, choice.measure)
        self._measure.offer(entries, choice.measure if any(m == choice.measure for _, m in entries) else "mean")
        self._measure.setVisible(choice.breaks_down and bool(measures))
        self._table.setVisible(choice.breaks_down)
        with QSignalBlocker(self._table):
            self._table.setChecked(choice.as_table)
