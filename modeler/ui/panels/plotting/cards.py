"""A figure on a card: over time, as a histogram, or as one large number."""

from collections.abc import Iterator, Sequence
from html import escape

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QFrame, QLabel, QMenu, QSizePolicy

from modeler.debugger.default_charts import Subject
from modeler.debugger.session import Session
from modeler.model.fields import FigurePath
from modeler.model.figures import (
    figure_owner,
    figure_title,
    figure_unit,
    figure_words,
    format_figure,
    is_money,
    rounded,
)
from modeler.model.model import Model
from modeler.model.money import format_money
from modeler.ui.panels.export import Cell, add_exports, show_menu
from modeler.ui.widgets.controls import column, icon_button, label, row
from modeler.ui.widgets.messages import plain_tip
from modeler.ui.widgets.theme import styled

MISSING = "not in this run so far"


class Card(QFrame):
    """The base of charts and tiles: a frame with a title, a legend and a menu, which shows one subject."""

    menu_opening = Signal(object)
    moment_chosen = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.subject = Subject(())
        self.title, self.legend = label("", "heading"), styled(QLabel(), "muted")
        self.legend.setTextFormat(Qt.TextFormat.RichText)
        self.legend.setStyleSheet("font-size: 11px")
        for shown in (self.title, self.legend):
            shown.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            shown.setFixedHeight(17)
        more = icon_button("more", "Pin, copy or export", "card_menu", self._open_menu)
        more.setFixedSize(24, 20)
        self.body = column(self, spacing=0)
        self.body.setContentsMargins(9, 4, 4, 3)
        self.body.addLayout(row(None, self.title, more))
        self.body.addWidget(self.legend)
        self.setMinimumSize(170, 110)
        styled(self, "card")

    def show_subject(self, subject: Subject) -> None:
        self.subject = subject
        title = figure_title(subject.paths[0]) if len(subject.paths) == 1 else _shared_title(subject.paths)
        self.title.setToolTip(plain_tip(title))
        self.setAccessibleName(title)
        self.resizeEvent(None)

    def resizeEvent(self, event: object) -> None:
        self._show_title(self.accessibleName())

    def _show_title(self, title: str) -> None:
        self.title.setText(self.title.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, self.width() - 44))

    def refresh(self, session: Session) -> None:
        raise NotImplementedError

    def lines(self) -> Iterator[Sequence[Cell]]:
        raise NotImplementedError

    def fill_menu(self, menu: QMenu) -> None:
        self.menu_opening.emit(menu)
        add_exports(menu, self, self.lines)

    def _open_menu(self) -> None:
        show_menu(self, self.fill_menu)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._open_menu()


def _shared_title(paths: Sequence[FigurePath]) -> str:
    owners, words = (list(dict.fromkeys(map(part, paths))) for part in (figure_owner, figure_words))
    said = " and ".join(words) if len(words) < 3 else ", ".join(words)
    return f"{owners[0]}: {said}" if len(owners) == 1 else said.capitalize()


def names_of(paths: Sequence[FigurePath]) -> list[str]:
    """What tells the figures of one chart apart."""
    part = figure_words if len(set(map(figure_owner, paths))) == 1 else figure_owner
    return [part(path) or "value" for path in paths]


class Tile(Card):
    """A card that shows a figure as one large number."""

    def __init__(self) -> None:
        super().__init__()
        self._caption = ""
        self.number, self.details = label(), label("", "muted", wrap=True)
        self.number.setStyleSheet("font-size: 30px; font-weight: 600")
        self.number.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.body.addWidget(self.number)
        self.body.addWidget(self.details)
        self._values: dict[str, Cell] = {}

    def refresh(self, session: Session) -> None:
        path, model = self.subject.paths[0], session.snapshot.model
        value = session.now.readings.value(path, session.now.time)
        self._values = value if isinstance(value, dict) else {"value": value}
        number = value["mean"] if isinstance(value, dict) else value
        is_amount = is_money(path) and number is not None
        self.number.setText(format_money(model, number) if is_amount else format_figure(path, number) or "–")
        self._caption = _caption(model, path, value)
        self.resizeEvent(None)
        others = [key for key in ("current", "p95", "max", "count") if self._values.get(key) is not None]
        words = {"current": "now", "p95": "95% ≤"}
        facts = (f"{words.get(key, key)} {rounded(value[key])}" for key in others)
        self.details.setText(" · ".join(fact.replace(" ", "\N{NO-BREAK SPACE}") for fact in facts))

    def resizeEvent(self, event: object) -> None:
        """Moves the figure's name to the second line if the title has no room for it."""
        super().resizeEvent(event)
        words = ""
        if self.subject.paths and self.title.text() != self.accessibleName():
            words = figure_words(self.subject.paths[0])
            self._show_title(figure_owner(self.subject.paths[0]))
        self.legend.setText(escape(", ".join(filter(None, (words, self._caption)))))

    def lines(self) -> Iterator[Sequence[Cell]]:
        yield ["Figure", *self._values]
        yield [self.accessibleName(), *self._values.values()]


def _caption(model: Model, path: FigurePath, value: object) -> str:
    if value is None:
        return MISSING
    measure = "mean" if isinstance(value, dict) else ""
    return ", ".join(filter(None, (measure, "" if is_money(path) else figure_unit(model, path).strip("%"))))
