"""A figure on a card, and the card that shows it as one large number."""

from collections.abc import Iterator
from html import escape

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QFrame, QLabel, QMenu, QSizePolicy

from modeler.debugger.default_charts import Subject
from modeler.debugger.session import Session
from modeler.exchange.charts.description import Chart, Row
from modeler.exchange.charts.tiles import run_tile
from modeler.exchange.charts.titles import chart_title
from modeler.model.figures import figure_owner, figure_words
from modeler.model.model import Model
from modeler.ui.panels.export import add_exports, show_menu
from modeler.ui.panels.plotting.pictures import ChartSlide
from modeler.ui.run import Runner
from modeler.ui.widgets.controls import column, icon_button, label, row
from modeler.ui.widgets.messages import plain_tip
from modeler.ui.widgets.theme import styled

MISSING = "not in this run so far"


class Card(QFrame):
    """The base of charts and tiles: a frame with a title, a legend and a menu, which shows one subject."""

    menu_opening = Signal(object)
    least_width = 205
    """The width below which a grid starts another row of cards."""
    stretch = 2
    """Its share of a row's width."""

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self.runner, self.subject = runner, Subject(())
        self.buttons_width = 24
        self.chart: Chart | None = None
        """The description of what is shown."""
        self.title, self.legend = label("", "heading"), styled(QLabel(), "muted")
        self.legend.setTextFormat(Qt.TextFormat.RichText)
        self.legend.setStyleSheet("font-size: 11px")
        for shown in (self.title, self.legend):
            shown.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            shown.setFixedHeight(17)
        more = icon_button("more", "Break down, pin, copy or export", "card_menu", self._open_menu)
        more.setFixedSize(24, 20)
        self.heading = row(None, self.title, more, spacing=0)
        self.body = column(self, spacing=0)
        self.body.setContentsMargins(9, 4, 4, 3)
        self.body.addLayout(self.heading)
        self.body.addWidget(self.legend)
        self.setMinimumSize(170, 110)
        styled(self, "card")

    def show_subject(self, subject: Subject) -> None:
        self.subject, self.chart = subject, None
        self.set_title(chart_title(self.model, *subject.paths))

    @property
    def model(self) -> Model:
        """The model that is being run, or an empty one."""
        return self.runner.snapshot.model if self.runner.snapshot else Model()

    def set_title(self, title: str) -> None:
        self.title.setToolTip(plain_tip(title))
        self.setAccessibleName(title)
        self.resizeEvent(None)

    def resizeEvent(self, event: object) -> None:
        self._show_title(self.accessibleName())

    def _show_title(self, title: str) -> None:
        room = self.width() - self.buttons_width - 20
        self.title.setText(self.title.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, room))

    def refresh(self, session: Session) -> None:
        raise NotImplementedError

    def lines(self) -> Iterator[Row]:
        return self.chart.rows() if self.chart else iter(())

    def fill_menu(self, menu: QMenu) -> None:
        self.menu_opening.emit(menu)
        if self.chart:
            add_exports(menu, self, self.chart.rows, ChartSlide(self.chart))

    def _open_menu(self) -> None:
        show_menu(self, self.fill_menu)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._open_menu()


class Tile(Card):
    """A card that shows a figure as one large number."""

    stretch = 1

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self._caption = ""
        self.number, self.details = label(), label("", "muted", wrap=True)
        self.number.setStyleSheet("font-size: 30px; font-weight: 600")
        self.number.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.body.addWidget(self.number)
        self.body.addWidget(self.details)

    def refresh(self, session: Session) -> None:
        path = self.subject.paths[0]
        self.chart = tile = run_tile(session.snapshot.model, session.now.readings, path, session.now.time)
        self.number.setText(tile.text or "–")
        measure = "" if tile.title == chart_title(session.snapshot.model, path) else "mean"
        self._caption = ", ".join(filter(None, (measure, tile.caption))) if tile.text else MISSING
        self.resizeEvent(None)
        facts = tile.details.split(" · ")
        self.details.setText(" · ".join(f.replace(" ", "\N{NO-BREAK SPACE}") if len(f) < 20 else f for f in facts))

    def resizeEvent(self, event: object) -> None:
        """Moves the figure's name to the second line if the title has no room for it."""
        super().resizeEvent(event)
        words = ""
        if self.subject.paths and self.title.text() != self.accessibleName():
            words = figure_words(self.subject.paths[0])
            self._show_title(figure_owner(self.subject.paths[0]))
        self.legend.setText(escape(", ".join(filter(None, (words, self._caption)))))
