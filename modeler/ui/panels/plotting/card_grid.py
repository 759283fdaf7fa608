"""Cards side by side, in as many rows as they need."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QWidget

from modeler.debugger.default_charts import Subject
from modeler.debugger.session import Session
from modeler.model.elements.dashboards import BREAKDOWN_SHOWS, Show
from modeler.model.opening_times import Stretch
from modeler.model.snapshot import Snapshot
from modeler.ui.panels.plotting.cards import Card, Tile
from modeler.ui.panels.plotting.chart_cards import BreakdownCard, HistogramCard, TimeChart
from modeler.ui.run import Runner
from modeler.ui.widgets.theme import styled

_KINDS: dict[Show, type[Card]] = {
    "time": TimeChart,
    "histogram": HistogramCard,
    "tile": Tile,
    **dict.fromkeys(BREAKDOWN_SHOWS, BreakdownCard),
}
_CARD_HEIGHT = 150


class CardGrid(QScrollArea):
    """A scrolling grid with a card for each subject, in as many columns as fit."""

    menu_opening = Signal(object, int)
    """Emitted with a card's menu and the card's index, so that entries can be added."""

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner
        self.cards: list[Card] = []
        self._unused: list[Card] = []
        """Cards that are kept for reuse, since making a chart takes longer than a frame."""
        self._turn = self._columns = 0
        self._zoomed: tuple[Snapshot | None, Stretch | None] = (None, None)
        """The span that all time charts show, if not the whole run, after the snapshot of the run that it is for."""
        content = styled(QFrame(), "panel")
        self._grid = QGridLayout(content)
        self._grid.setContentsMargins(6, 6, 6, 6)
        self._grid.setSpacing(6)
        self.setWidget(content)
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_subjects(self, subjects: Sequence[Subject], session: Session) -> None:
        """Shows a card for each subject. While the model runs, each call refreshes one visible card, in turn."""
        due = self.cards
        if list(subjects) != [card.subject for card in self.cards]:
            self._unused = self.cards + self._unused
            due = self.cards = [self._card_for(subject) for subject in subjects]
            self._arrange()
        elif self._runner.is_running:
            seen = [card for card in self.cards if not card.visibleRegion().isEmpty()]
            self._turn += 1
            due = [seen[self._turn % len(seen)]] if seen else []
        self._refresh(due, session)

    def _refresh(self, cards: Sequence[Card], session: Session) -> None:
        for card in cards:
            if isinstance(card, TimeChart):
                card.span = self._zoomed[1] if self._zoomed[0] is session.snapshot else None
            card.refresh(session)

    def _zoom(self, span: Stretch | None) -> None:
        self._zoomed = (self._runner.snapshot, span)
        if session := self._runner.session:
            self._refresh([card for card in self.cards if isinstance(card, TimeChart)], session)

    def _card_for(self, subject: Subject) -> Card:
        kind = _KINDS[subject.show]
        if card := next((each for each in self._unused if type(each) is kind), None):
            self._unused.remove(card)
        else:
            card = kind(self._runner)
            if isinstance(card, TimeChart):
                card.zoomed.connect(self._zoom)
            card.menu_opening.connect(partial(self._offer, card))
        card.show_subject(subject)
        return card

    def _offer(self, card: Card, menu: QWidget) -> None:
        self.menu_opening.emit(menu, self.cards.index(card))

    def _wanted_columns(self) -> int:
        widths = [card.least_width for card in self.cards] or [Card.least_width]
        most = max(self.width() * len(widths) // sum(widths), 1)
        rows = max(-(-len(self.cards) // most), min(self.height() // (2 * _CARD_HEIGHT - 60), len(self.cards) // 2), 1)
        return max(-(-len(self.cards) // rows), 1)

    def _arrange(self) -> None:
        self._columns = columns = self._wanted_columns()
        for card in self._unused:
            self._grid.removeWidget(card)
            card.hide()
        for place in range(max(self._grid.columnCount(), columns)):
            stretch = max((card.stretch for card in self.cards[place::columns]), default=1)
            self._grid.setColumnStretch(place, stretch if place < columns else 0)
        for place, card in enumerate(self.cards):
            self._grid.removeWidget(card)
            self._grid.addWidget(card, *divmod(place, columns))
            card.setMinimumHeight(_CARD_HEIGHT if len(self.cards) > columns else 100)
            card.show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._wanted_columns() != self._columns:
            self._arrange()
